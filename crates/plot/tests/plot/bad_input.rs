use crate::canvas;
use glisk_paint::*;
use glisk_plot::*;

const AREA: [i32; 4] = [50, 50, 300, 300];
const FOUR: [f64; 4] = [1.0, 2.0, 3.0, 4.0];
const CORNERS: [[i32; 2]; 4] = [[0, 0], [90, 0], [0, 90], [90, 90]];

#[test]
fn a_bad_argument_is_named_and_draws_nothing() {
    let (grid, auto) = (Grid::new(&FOUR, [2, 2]), ColorScale::default());
    let (flow, through_zero) =
        (VectorGrid::new(&FOUR, &FOUR, [2, 2]), ColorScale::new(Colormap::Jet, -1..=1).log());
    let refused = |expected: &str, draw: &dyn Fn(&mut Canvas)| {
        let mut canvas = canvas();
        draw(&mut canvas);
        let message = canvas.take_error().expect(expected).to_string();
        assert!(message.starts_with(expected), "{message}");
        assert!(canvas.finish().ops.is_empty(), "{expected}");
    };
    refused("contours: grid: a size of 3 x 2", &|c| _ = c.contours(Grid::new(&FOUR, [3, 2]), AREA));
    refused("contours: mask: has 1", &|c| _ = c.contours(grid, AREA).mask(&[true]));
    refused("contours: levels", &|c| _ = c.contours(grid, AREA).levels(&[f64::NAN]));
    refused("contours: count", &|c| _ = c.contours(grid, AREA).count(usize::MAX));
    refused("color_bar: scale: has no range", &|c| _ = c.color_bar(&auto, AREA));
    refused("color scale range: a log range", &|c| _ = c.color_bar(&through_zero, AREA));
    refused("stretched grid: xs", &|c| {
        _ = c.mesh_field(StretchedGrid::new(grid, &[0, 1], &[0, 1, 2]), &auto)
    });
    refused("curvilinear grid: points", &|c| {
        _ = c.mesh_field(CurvilinearGrid::new(grid, &CORNERS[1..]), &auto)
    });
    refused("triangle mesh: triangles: index 4", &|c| {
        _ = c.mesh_field(TriangleMesh::new(&FOUR, &CORNERS, &[[0, 1, 4]]), &auto)
    });
    refused("mesh_contours", &|c| {
        _ = c.mesh_contours(TriangleMesh::per_triangle(&[1], &CORNERS, &[[0, 1, 2]]))
    });
    refused("vector grid: v", &|c| _ = c.quiver(VectorGrid::new(&FOUR, &FOUR[1..], [2, 2]), AREA));
    refused("quiver: reference", &|c| _ = c.quiver(flow, AREA).reference(0));
    refused("streamlines: spacing", &|c| _ = c.streamlines(flow, AREA).spacing(0));
    refused("streamlines: mask", &|c| _ = c.streamlines(flow, AREA).mask(&[]));
    refused("chart: ys: has 3 entries for 4", &|c| _ = c.chart(AREA).line("", &FOUR, &FOUR[1..]));
    refused("chart: y_range: a log range", &|c| _ = c.chart(AREA).log_y().y_range(0..=1));
    refused("chart: color", &|c| _ = c.chart(AREA).width(2));
    refused("axes: text_size", &|c| _ = c.axes(&Camera2D::fit(AREA, AREA)).text_size(f64::NAN));
}

#[test]
fn odd_data_and_places_draw_without_error() {
    let odd = [0.0, 7.0, -1e-320, f64::NAN, f64::INFINITY, f64::MAX, f64::MIN];
    let rects =
        [AREA.into(), Rect::default(), Rect::new(0, 0, 1e12, 1e12), Rect::new(f64::NAN, 0, 9, 9)];
    let mut canvas = canvas();
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        for (size, rect) in [[0, 0], [0, 3], [1, 1], [1, 4], [2, 2]]
            .into_iter()
            .flat_map(|size| rects.map(|rect| (size, rect)))
        {
            let values = &[a, b, b, a][..size[0] * size[1]];
            let (grid, flow) = (Grid::new(values, size), VectorGrid::new(values, values, size));
            let (scale, mut history) = (ColorScale::default(), History::new(values.len()));
            values.iter().for_each(|&value| history.push(value, value));
            canvas.discard_drawing();
            canvas.contours(grid, rect);
            canvas
                .mesh_field(CurvilinearGrid::new(grid, &CORNERS[..values.len()]), &scale)
                .edges(1, Color::RED);
            canvas.mesh_field(
                StretchedGrid::new(
                    grid,
                    &[a, b, 1.0][..=size[0]],
                    &[a, b, 1.0, 2.0, 3.0][..=size[1]],
                ),
                &scale,
            );
            canvas.quiver(flow, rect).color_by(&scale);
            canvas.streamlines(flow, rect).spacing(100);
            canvas.color_bar(&scale.fit(values), rect);
            canvas.color_bar(&scale.clone().log().fit(values), rect);
            canvas.chart(rect).values("a", values).points("b", values, values);
            canvas.strip_chart(&history, rect).log_x().log_y();
            assert!(canvas.take_error().map(|error| panic!("{a} {b} {size:?}: {error}")).is_none());
        }
    }
}
