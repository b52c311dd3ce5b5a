//! Mesh fields whose cells are about a pixel wide, which are rasterised on the CPU.

use crate::support::*;
use glisk::prelude::*;
use glisk::{GlLevel, OffscreenOptions};

const SIZE: [u32; 2] = [240, 180];
const POINTS: [usize; 2] = [230, 170];

fn on_grid<T>([columns, rows]: [usize; 2], formula: impl Fn(DVec2) -> T) -> Vec<T> {
    let fraction =
        |i: usize| glisk::xy([i % columns, i / columns]) / (glisk::xy([columns, rows]) - 1.0);
    (0..columns * rows).map(|i| formula(fraction(i))).collect()
}

fn triangles() -> Vec<[u32; 3]> {
    let [columns, rows] = POINTS.map(|count| count as u32);
    let cells = (0..columns * (rows - 1)).filter(|i| i % columns != columns - 1);
    cells.flat_map(|i| [[i, i + 1, i + columns + 1], [i, i + columns, i + columns + 1]]).collect()
}

/// Maps the unit square to a slanted patch with wavy sides.
fn warp(at: DVec2) -> DVec2 {
    dvec2(20.0 + 180.0 * at.x + 8.0 * (at.y * 7.0).sin(), 10.0 + 130.0 * at.y + 30.0 * at.x)
}

#[test]
fn a_plane_is_exact_on_a_large_offset_and_uploads_only_its_pixels() {
    // The mesh extends past every side of the view, and its coordinates decrease along both axes.
    let along = |count: usize, length: f64| -> Vec<f64> {
        let fraction = |i: usize| 1.0 - i as f64 / (count - 1) as f64;
        (0..count).map(|i| 1e9 + (fraction(i).powf(1.3) * 1.2 - 0.1) * length).collect()
    };
    let (xs, ys) = (along(POINTS[0], 2.4), along(POINTS[1], 1.8));
    let points: Vec<_> = ys.iter().flat_map(|&y| xs.iter().map(move |&x| dvec2(x, y))).collect();
    let plane = |at: DVec2| (at - 1e9).dot(dvec2(2.0, 1.0));
    let (values, triangles) = (Vec::from_iter(points.iter().copied().map(plane)), triangles());
    let (grid, scale) = (Grid::new(&values, POINTS), ColorScale::new(Colormap::Viridis, 0..=7));
    let camera = Camera2D::stretch([1e9, 1e9, 2.4, 1.8], [0, 0, SIZE[0], SIZE[1]]);
    let expected = Image::from_fn(SIZE, |x, y| {
        scale.color(plane(camera.to_world(dvec2(x.into(), y.into()) + 0.5)))
    });
    let draws: [&dyn Fn(&mut Canvas); 3] = [
        &|c| _ = c.mesh_field(StretchedGrid::new(grid, &xs, &ys), &scale),
        &|c| _ = c.mesh_field(CurvilinearGrid::new(grid, &points), &scale),
        &|c| _ = c.mesh_field(TriangleMesh::new(&values, &points, &triangles), &scale),
    ];
    for level in crate::support::LEVELS {
        let mut canvas = offscreen(level, SIZE);
        for (kind, draw) in draws.into_iter().enumerate() {
            canvas.reset(SIZE).unwrap();
            draw(&mut canvas.view(&camera));
            let name = format!("fine plane {kind} {level:?}");
            assert_alike(&name, canvas.pixels().unwrap(), &expected, 4, 0);
            assert!(
                canvas.take_counts().bytes_uploaded < u64::from(SIZE[0] * SIZE[1]) * 5,
                "{name}"
            );
        }
    }
}

/// Compares a mesh field rasterised on the CPU with the same field drawn as triangles. Additive
/// blending forces triangles, and gives the same colours on black. `scale_factor` must make every
/// cell at least a pixel wide.
#[track_caller]
fn assert_as_triangles(name: &str, scale_factor: f64, draw: impl Fn(&mut Canvas)) {
    let options = OffscreenOptions { scale_factor, ..Default::default() };
    let mut canvas = Offscreen::with_options(SIZE, options).unwrap();
    let [(sampled, few), (drawn, many)] = [Blend::Normal, Blend::Add].map(|blend| {
        canvas.reset(SIZE).unwrap();
        draw(canvas.blend(blend));
        (canvas.pixels().unwrap().clone(), canvas.take_counts().bytes_uploaded)
    });
    assert!(covered_area(&drawn) > 2000.0 && few < many, "{name}: {few} and {many} bytes");
    // Sampling misses a notch in the outline that contains no pixel centre.
    assert_alike(name, &sampled, &drawn, 6, 8);
}

#[test]
fn outlines_holes_and_masks_look_as_they_do_in_triangles() {
    let hill = |at: DVec2| (at.x * 5.0).sin() + at.y;
    let holed = |at: DVec2| if at.distance(dvec2(0.3, 0.4)) < 0.1 { f64::NAN } else { hill(at) };
    let scale = ColorScale { nan_color: Color::TRANSPARENT, ..ColorScale::auto(Colormap::Gray) };
    let (points, triangles) = (on_grid(POINTS, warp), triangles());
    let [xs, ys] =
        [0, 1].map(|axis| Vec::from_iter((0..POINTS[axis]).map(|i| 9.5 + i as f64 * 0.9)));
    for size in [POINTS, POINTS.map(|count| count - 1)] {
        let (values, solid) = (on_grid(size, holed), on_grid(size, |at| at.x + at.y > 1.5));
        let (grid, stretched) =
            (Grid::new(&values, size), |grid| StretchedGrid::new(grid, &xs, &ys));
        assert_as_triangles("curvilinear", 2.0, |c| {
            c.mesh_field(CurvilinearGrid::new(grid, &points), &scale).mask(&solid, Color::BLACK);
        });
        assert_as_triangles("stretched", 1.5, |c| _ = c.mesh_field(stretched(grid), &scale));
        assert_as_triangles("rotated and clipped", 1.5, |c| {
            c.clip([5, 7, 200, 160]).rotate(0.1).mesh_field(stretched(grid), &scale);
        });
    }
    let values = on_grid(POINTS, holed);
    assert_as_triangles("triangles", 2.0, |c| {
        c.mesh_field(TriangleMesh::new(&values, &points, &triangles), &scale);
    });
}

#[test]
fn large_flat_cells_among_fine_ones_keep_antialiased_borders() {
    // The last two columns and rows take two fifths of each side.
    let stretch = |fraction: f64| fraction * 0.6 + 0.4 * ((fraction - 0.988) / 0.012).max(0.0);
    let points = on_grid([170; 2], |at| warp(at.map(stretch)));
    let values = on_grid([169; 2], |at| if at.min_element() > 0.999 { 1.0 } else { 0.3 });
    let mesh = CurvilinearGrid::new(Grid::new(&values, [169; 2]), &points);
    let scale = ColorScale::new(Colormap::Gray, 0..=1);
    assert_as_triangles("large cells", 3.5, |c| _ = c.mesh_field(mesh, &scale));
}

#[test]
fn a_mask_has_its_colour_and_a_translucent_map_is_painted_once() {
    let (points, values) = (on_grid(POINTS, warp), on_grid(POINTS, |_| 0.5));
    let solid = on_grid(POINTS, |at| at.x > 0.6);
    let mesh = CurvilinearGrid::new(Grid::new(&values, POINTS), &points);
    for white in [Color::WHITE, Color::WHITE.alpha(0.5)] {
        let scale = ColorScale::new(Colormap::from_colors(&[white; 2]).unwrap(), 0..=1);
        let image = picture(GlLevel::Gl3, SIZE, |c| {
            _ = c.mesh_field(mesh, &scale).mask(&solid, Color::BLUE)
        });
        assert_pixel(&image, [170, 100], Color::BLUE, 0);
        assert_eq!(image.pixels().iter().map(|pixel| pixel.r).max(), Some(white.a));
    }
}
