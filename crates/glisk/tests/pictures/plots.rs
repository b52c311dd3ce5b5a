//! Checks where plots put their pixels, and that every option changes the picture.

use crate::support::*;
use glisk::prelude::*;

const SIZE: [u32; 2] = [320, 240];
const AREA: [i32; 4] = [0, 0, 320, 240];
const CELLS: [usize; 2] = [16, 12];

fn sampled<T>(formula: impl Fn(DVec2) -> T) -> Vec<T> {
    (0..16 * 12).map(|i| formula(dvec2(f64::from(i % 16) - 7.5, f64::from(i / 16) - 3.0))).collect()
}

/// Returns the bounding box of the pixels that are mostly red.
fn red_extent(image: &Image) -> Rect {
    let all = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]));
    let red = |&[x, y]: &[u32; 2]| image.pixel(x, y).r.saturating_sub(image.pixel(x, y).b) > 100;
    Rect::around(all.filter(red))
}

#[test]
fn meshes_show_a_plane_exactly_on_large_offsets() {
    // The view is 0.0032 by 0.0024, at 1e9 from the origin.
    let (xs, ys) =
        ([0.0, 0.2, 0.9, 3.2].map(|x| 1e9 + x * 1e-3), [0.0, 1.7, 2.4].map(|y| 1e9 + y * 1e-3));
    let points: Vec<_> = ys.iter().flat_map(|&y| xs.map(|x| dvec2(x, y))).collect();
    let plane = |at: DVec2| 101_325.0 + (at - 1e9).dot(dvec2(0.2, 0.1));
    let values: Vec<_> = points.iter().copied().map(plane).collect();
    let triangles: Vec<_> = [0, 1, 2, 4, 5, 6]
        .into_iter()
        .flat_map(|i| [[i, i + 1, i + 5], [i, i + 4, i + 5]])
        .collect();
    let (grid, scale) = (Grid::new(&values, [4, 3]), ColorScale::auto(Colormap::Viridis));
    let camera = Camera2D::stretch(Rect::around(points.iter().copied()), AREA);
    let fitted = scale.fit(&values);
    let expected = Image::from_fn(SIZE, |x, y| {
        fitted.color(plane(camera.to_world(dvec2(x.into(), y.into()) + 0.5)))
    });
    let draws: [&dyn Fn(&mut Canvas); 3] = [
        &|c| _ = c.view(&camera).mesh_field(StretchedGrid::new(grid, &xs, &ys), &scale),
        &|c| _ = c.view(&camera).mesh_field(CurvilinearGrid::new(grid, &points), &scale),
        &|c| {
            _ = c.view(&camera).mesh_field(TriangleMesh::new(&values, &points, &triangles), &scale)
        },
    ];
    for (kind, draw) in draws.into_iter().enumerate() {
        for (level, image) in pictures(SIZE, draw) {
            assert_alike(&format!("plane {kind} {level:?}"), &image, &expected, 4, 0);
        }
    }
}

#[test]
fn cells_are_flat_and_show_nan_and_masks() {
    let scale = ColorScale::auto(Colormap::Gray).log();
    let values = [1.0, 10.0, 100.0, f32::NAN, -1.0, 1e9];
    let mesh = StretchedGrid::new(Grid::new(&values, [3, 2]), &[0, 20, 100, 320], &[0, 40, 240]);
    let solid = [false, false, false, false, false, true];
    for (_, image) in pictures(SIZE, |c| _ = c.mesh_field(mesh, &scale).mask(&solid, Color::TEAL)) {
        for (pixel, color) in [
            ([19, 39], Color::BLACK),
            ([20, 0], Color::GRAY),
            ([100, 39], Color::WHITE),
            ([19, 40], Color::MAGENTA),
            ([99, 239], Color::MAGENTA),
            ([100, 40], Color::TEAL),
        ] {
            assert_pixel(&image, pixel, color, 2);
        }
    }
}

#[test]
fn a_large_mesh_is_whole_and_later_meshes_cover_it() {
    let (xs, values) = (Vec::from_iter(0..=320), Vec::from_iter((0..320 * 240).map(|i| i % 251)));
    let fine = StretchedGrid::new(Grid::new(&values, [320, 240]), &xs, &xs[..=240]);
    let patch = |ends: &'static [i32; 2]| StretchedGrid::new(Grid::new(&[0], [1, 1]), ends, ends);
    let [gray, jet] = [Colormap::Gray, Colormap::Jet].map(|map| ColorScale::new(map, 0..=255));
    let expected = Image::from_fn(SIZE, |x, y| match x.max(y) {
        ..20 => gray.color(0),
        20..40 => jet.color(0),
        _ => gray.color((y * 320 + x) % 251),
    });
    for (level, image) in pictures(SIZE, |c| {
        c.mesh_field(fine, &gray);
        c.mesh_field(patch(&[0, 40]), &jet);
        c.mesh_field(patch(&[0, 20]), &gray);
    }) {
        assert_alike(&format!("large mesh {level:?}"), &image, &expected, 2, 0);
    }
}

#[test]
fn an_arrow_is_centred_on_its_cell_and_points_the_way_of_its_vector() {
    let camera = Camera2D::stretch([1e9, 0.0, 2.0, 1.0], AREA);
    let vectors = VectorGrid::new(&[0.0, f32::NAN], &[3.0, 0.0], [2, 1]);
    for (_, image) in pictures(SIZE, |c| {
        c.view(&camera).quiver(vectors, camera.visible()).reference(6).width(4).color(Color::RED);
    }) {
        // The vector is half the reference length, which is drawn as 0.9 of the 160 pixels between
        // arrows.
        let arrow = red_extent(&image);
        assert!(
            arrow.center().abs_diff_eq(dvec2(79.5, 120.0), 1.5)
                && (arrow.height() - 71.0).abs() < 3.0,
            "{arrow:?}"
        );
        assert!(image.pixel(84, 96).r > 200 && image.pixel(84, 144).r == 0, "the head is on top");
    }
}

#[test]
fn grid_lines_lie_at_their_ticks_and_bars_run_upwards() {
    let camera = Camera2D::stretch([101_324.5, -1.0, 1.0, 2.0], [60.0, 20.3, 160.6, 160.0]);
    let scale = ColorScale::new(Colormap::Plasma, 1.0..=1e4).log();
    for (_, image) in pictures(SIZE, |c| {
        c.axes(&camera).grid(true);
        c.color_bar(&scale, [250, 20, 12, 200]);
    }) {
        let zero = camera.to_screen([101_325.0, 0.0]).as_uvec2();
        assert!(image.pixel(zero.x, 25).r > 20 && image.pixel(zero.x + 1, 25).r == 0);
        assert!(image.pixel(65, zero.y).r > 20 && image.pixel(65, zero.y - 1).r == 0);
        for (y, value) in [(219, 1.0), (170, 10.0), (70, 1e3), (20, 1e4)] {
            assert_pixel(&image, [255, y], scale.color(value), 4);
            assert!((y - 1..=y + 1).any(|y| image.pixel(265, y).r > 100), "a tick at {value}");
        }
    }
}

#[test]
fn one_sample_in_a_million_shows_at_its_full_height() {
    let values: Vec<f32> = (0..1_000_000).map(|i| if i == 250_003 { 0.75 } else { 0.0 }).collect();
    let mut history = History::new(values.len());
    values.iter().enumerate().for_each(|(time, &value)| history.push(time, value));
    let camera = Camera2D::stretch([0.0, 0.1, 1e6, 0.9], [60, 20, 240, 180]);
    let draws: [&dyn Fn(&mut Canvas); 2] =
        [&|c| _ = c.strip_chart(&history, AREA).color(Color::RED).camera(&camera), &|c| {
            _ = c.chart(AREA).values("", &values).color(Color::RED).camera(&camera)
        }];
    for (_, image) in draws.into_iter().flat_map(|draw| pictures(SIZE, draw)) {
        let spike = red_extent(&image);
        assert!(
            spike.min.abs_diff_eq(dvec2(119.5, 70.0), 1.0) && spike.width() <= 2.0,
            "{spike:?}"
        );
    }
}

#[test]
fn labels_stand_out_on_dark_and_light_and_stay_inside() {
    for background in [Color::BLACK, Color::WHITE] {
        let image = picture(glisk::GlLevel::Gl3, [480, 320], |c| {
            c.clear(background);
            let figure = Figure::with_color_bar(c.area());
            let camera = Camera2D::stretch([-9e5, -9e5, 7e5, 7e5], figure.plot);
            c.axes(&camera).title("Title").x_label("gy").y_label("gy");
            c.color_bar(&ColorScale::new(Colormap::Gray, -0.0009..=-0.0001), figure.bar)
                .label("gy");
        });
        let stands_out = |x, y| distance(image.pixel(x, y), background) > 150;
        assert!(
            (0..70)
                .flat_map(|x| (0..320).map(move |y| (x, y)))
                .filter(|&(x, y)| stands_out(x, y))
                .count()
                > 200
        );
        assert!((0..320).all(|y| !stands_out(0, y) && !stands_out(479, y)));
        assert!((0..480).all(|x| !stands_out(x, 0) && !stands_out(x, 319)));
    }
}

/// Asserts that the call draws something different with each of the options, and with none.
macro_rules! assert_options_show {
    (|$canvas:ident| $call:expr, $($option:ident($($argument:expr),*)),* $(,)?) => {
        assert_all_differ(SIZE, &[
            ("nothing", &|_| {}),
            ("the defaults", &|$canvas| _ = $call),
            $((stringify!($option), &|$canvas| _ = $call.$option($($argument),*))),*
        ])
    };
}

#[test]
fn every_option_of_the_field_views_shows() {
    let (values, solid) = (sampled(DVec2::length), sampled(|at| at.x > 0.0));
    let (grid, scale) = (Grid::new(&values, CELLS), ColorScale::default());
    assert_options_show!(
        |c| c.contours(grid, AREA),
        levels(&[2.5]),
        count(3),
        color(Color::RED),
        color_by(&scale),
        width(3),
        dashed(4, 4),
        mask(&solid),
        origin(Origin::Lower),
    );
    let points = sampled(|at| at * 15.0 + at.perp() * 3.0 + 120.0);
    let mesh = CurvilinearGrid::new(grid, &points);
    assert_options_show!(
        |c| c.mesh_field(mesh, &scale),
        mask(&solid, Color::RED),
        edges(1, Color::RED)
    );
    assert_options_show!(|c| c.mesh_contours(mesh), count(3));
    let swirl = sampled(|at| at.perp().to_array());
    let vectors = VectorGrid::from_pairs(&swirl, CELLS);
    assert_options_show!(
        |c| c.quiver(vectors, AREA),
        spacing(60),
        width(3),
        color(Color::RED),
        color_by(&scale),
        mask(&solid),
        origin(Origin::Lower),
        reference(4),
    );
    assert_options_show!(
        |c| c.streamlines(vectors, AREA),
        spacing(40),
        width(3),
        color(Color::RED),
        color_by(&scale),
        mask(&solid),
        origin(Origin::Lower),
        arrowheads(false),
    );
}

#[test]
fn every_option_of_axes_bars_and_charts_shows() {
    let camera = Camera2D::stretch([0, 0, 3, 3], Figure::new(AREA).plot);
    assert_options_show!(
        |c| c.axes(&camera),
        title("T"),
        x_label("x"),
        y_label("y"),
        grid(true),
        log_x(),
        log_y(),
        ink(Color::RED),
        text_size(16),
    );
    let scale = ColorScale::new(Colormap::Jet, 0..=1);
    assert_options_show!(
        |c| c.color_bar(&scale, [40, 20, 12, 200]),
        label("p"),
        ink(Color::RED),
        text_size(16)
    );
    let (xs, ys, mut history) = ([1, 20, 300], [5.0, 90.0, 2.0], History::new(9));
    [(9, 9), (200, 50)].into_iter().for_each(|(time, value)| history.push(time, value));
    assert_options_show!(
        |c| c.chart(AREA).line("a", &xs, &ys),
        values("b", &ys),
        points("b", &xs, &ys),
        history("b", &history),
        color(Color::RED),
        width(4),
        dashed(4, 4),
        x_range(0..=50),
        y_range(100.0..=0.0),
        span(100),
        camera(&camera),
        title("T"),
        x_label("x"),
        y_label("y"),
        grid(true),
        legend(false),
        log_x(),
        log_y(),
        ink(Color::RED),
        text_size(16),
    );
}

#[test]
#[cfg(feature = "controls")]
fn every_control_and_its_state_shows() {
    let panel = |canvas: &mut Canvas, add: fn(&mut Controls) -> bool| {
        add(&mut Controls::new().panel(canvas, &Input::default(), AREA));
    };
    assert_all_differ(
        SIZE,
        &[
            ("low", &|c| panel(c, |p| p.slider("a", &mut 2, 1..=9))),
            ("high", &|c| panel(c, |p| p.slider("a", &mut 7, 1..=9))),
            ("log", &|c| panel(c, |p| p.log_slider("a", &mut 2, 1..=9))),
            ("off", &|c| panel(c, |p| p.checkbox("a", &mut false))),
            ("on", &|c| panel(c, |p| p.checkbox("a", &mut true))),
            ("button", &|c| panel(c, |p| p.button("a"))),
            ("first", &|c| panel(c, |p| p.choice("a", &mut 0, &["b", "c"]))),
            ("second", &|c| panel(c, |p| p.choice("a", &mut 1, &["b", "c"]))),
            ("label", &|c| Controls::new().panel(c, &Input::default(), AREA).label("a")),
            ("other label", &|c| Controls::new().panel(c, &Input::default(), AREA).label("b")),
        ],
    );
}

#[test]
fn steady_plots_allocate_nothing() {
    let (values, swirl) = (sampled(DVec2::length), sampled(|at| at.perp().to_array()));
    let (points, solid) = (sampled(|at| at * 15.0 + 120.0), sampled(|at| at.x > 3.0));
    let (grid, vectors) = (Grid::new(&values, CELLS), VectorGrid::from_pairs(&swirl, CELLS));
    let (scale, camera) =
        (ColorScale::default().fit(&values), Camera2D::fit([1e9, 0.0, 1.0, 1e-9], AREA));
    let (mut canvas, mut history) = (Canvas::new([320.0, 240.0], 1.0), History::new(500));
    (0..500).for_each(|time| history.push(time, time % 7));
    let mut frame = || {
        canvas.begin_frame(SIZE, 1.0);
        canvas.contours(grid, AREA).color_by(&scale);
        canvas
            .mesh_field(CurvilinearGrid::new(grid, &points), &scale)
            .mask(&solid, Color::RED)
            .edges(1, Color::RED);
        canvas.quiver(vectors, AREA);
        canvas.streamlines(vectors, AREA);
        canvas.axes(&camera).title("T");
        canvas.color_bar(&scale, [200, 20, 12, 200]);
        canvas.strip_chart(&history, AREA).values("a", &values);
        assert!(!canvas.finish().commands.is_empty());
    };
    (0..3).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
}

#[test]
fn a_field_fills_a_fitted_figure_after_any_resize() {
    let mut canvas = offscreen(glisk::GlLevel::Gl3, SIZE);
    let red = ColorScale::auto(Colormap::from_colors(&[Color::RED; 2]).unwrap());
    for size in [[2.2, 0.41], [0.03, 0.07], [7.0, 3.0], [1.0, 1.0], [30.0, 1.1]] {
        let world = Rect::between([0, 0], size);
        let mut camera = Camera2D::fit(world, [0, 0, 1, 1]);
        for width in 300..=320 {
            let figure = Figure::new([0, 0, width, width - 80]).fit(size);
            camera.set_viewport(figure.plot);
            canvas.clear(Color::BLACK);
            canvas.view(&camera).field(Grid::new(&[1.0], [1, 1]), world, &red);
            let covered = crate::fixture::covered_bounds(canvas.pixels().unwrap(), 180);
            assert_eq!(covered, figure.plot, "{size:?} in {width}");
        }
    }
}

#[test]
fn a_resize_keeps_the_zoom_and_all_of_a_fitted_world() {
    let (world, wide, tall) = ([0.0, 0.0, 0.4, 0.1], [0, 0, 800, 600], [0, 0, 400, 600]);
    let mut camera = Camera2D::fit(world, wide);
    camera.zoom(3, [400, 300]);
    camera.set_viewport(tall);
    assert!(camera.scale.abs_diff_eq(DVec2::splat(3000.0), 1e-9), "{camera:?}");
    // This camera's two scales happen to be equal, but it must still stretch.
    let mut camera = Camera2D::stretch([0, 0, 8, 6], wide);
    camera.set_viewport(tall);
    assert_eq!(camera.visible(), Rect::new(0, 0, 8, 6));
}

#[test]
fn a_heatmap_zooms_and_pans_within_its_data() {
    let (mut canvas, mut input) = (Canvas::new([400.0, 200.0], 1.0), Input::new([400, 200]));
    let mut frame = |events: &[Event]| {
        input.begin_frame(0.0);
        events.iter().for_each(|event| input.push(event.clone()));
        canvas.begin_frame([400, 200], 1.0);
        canvas.update_views(&input);
        let (grid, scale) = (Grid::new(&[0; 16], [4, 4]), ColorScale::default());
        [0, 200].map(|x| {
            canvas.heatmap(grid, [x, 0, 200, 200], &scale).xs(&[0, 1]).ys(&[0, 1]).finish()
        })
    };
    let whole = frame(&[]);
    let pointer = whole[1].to_screen([0.25, 0.75]);
    let [left, zoomed] = frame(&[Event::PointerMoved(pointer), Event::Zoom(4.0)]);
    assert_eq!(left, whole[0]);
    assert!(zoomed.visible().min.abs_diff_eq(dvec2(0.1875, 0.5625), 1e-9));
    frame(&[Event::ButtonDown(Button::Left)]);
    let [_, dragged] = frame(&[Event::PointerMoved(pointer + dvec2(900.0, 0.0))]);
    assert!(dragged.visible().min.abs_diff_eq(dvec2(0.0, 0.5625), 1e-9));
    assert_eq!(frame(&[Event::PointerMoved(pointer), Event::Zoom(0.01)]), whole);
}
