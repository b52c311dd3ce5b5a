//! Surfaces that are stored as their heights, whose vertices the GPU works out.

use crate::fixture::*;
use crate::support::*;
use glisk::prelude::*;
use glisk::{GlLevel, Light, MeshData, Ray};

const SIZE: [u32; 2] = [128, 96];
const GRID: [usize; 2] = [23, 17];

/// Waves, with holes at a corner, on an edge and inside.
fn heights(phase: f32) -> Vec<f32> {
    let wave = |i| ((i % GRID[0]) as f32 * 0.5 + phase).sin() * ((i / GRID[0]) as f32 * 0.4).cos();
    let mut heights = Vec::from_iter((0..GRID[0] * GRID[1]).map(|i| 0.3 * wave(i)));
    for (index, hole) in [(0, f32::NAN), (9, f32::INFINITY), (170, f32::NAN), (172, -f32::INFINITY)]
    {
        heights[index] = hole;
    }
    heights
}

fn camera() -> Camera {
    Camera::perspective([0.6, 2.2, 2.4], [0; 3])
}

#[test]
fn heights_look_like_the_full_arrays() {
    let checks =
        Texture::new(Image::from_fn([4, 4], |x, y| Color::rgb(x as u8 * 80, y as u8 * 80, 99)));
    let bumps = Texture::new(Image::from_fn([2, 2], |x, y| {
        Color::rgb(40 + 170 * x as u8, 200 - 140 * y as u8, 220)
    }));
    let bumpy = Material { normal_map: Some(bumps.into()), ..Material::default() };
    let one_sided = Material { two_sided: false, ..Material::default() };
    let scale = ColorScale::auto(Colormap::Viridis);
    let places = [[-0.5, 0.0, 0.0], [0.8, 0.3, -1.0]];
    type Style<'a> = &'a dyn Fn(&mut Scene, &Mesh);
    let styles: [(&str, Style); 7] = [
        ("one-sided", &|scene, mesh| _ = scene.mesh(mesh).material(&one_sided)),
        ("by height", &|scene, mesh| _ = scene.mesh(mesh).color_by(&scale)),
        ("textured", &|scene, mesh| _ = scene.mesh(mesh).texture(&checks)),
        ("normal map", &|scene, mesh| _ = scene.mesh(mesh).material(&bumpy)),
        ("translucent", &|scene, mesh| _ = scene.mesh(mesh).opacity(0.6)),
        ("instances", &|scene, mesh| scene.mesh(mesh).scale(0.6).instances_at(&places, &[])),
        ("shadow", &|scene, mesh| {
            scene.light(Light::directional([-1.0, -2.0, 0.3]).shadow());
            scene.plane([0.0, -0.6, 0.0], [5, 5]);
            scene.mesh(mesh);
        }),
    ];
    let (surface, full) = (Mesh::default(), Mesh::default());
    for mut fixture in Fixture::each_tuning(SIZE) {
        for (phase, (name, style)) in (0u8..).zip(styles) {
            // Each style has new heights, and every other has an axis that runs backwards.
            let area = if phase % 2 == 0 { [-1, 1, 2, -2] } else { [-1, -1, 2, 2] };
            let heights = heights(phase.into());
            surface.set_surface(Grid::new(&heights, GRID), area).unwrap();
            full.update(|data: &mut MeshData| {
                data.set_surface(Grid::new(&heights, GRID), area).unwrap()
            })
            .unwrap();
            let [actual, expected] =
                [&surface, &full].map(|mesh| fixture.draw(|c| style(&mut c.scene(camera()), mesh)));
            assert!(covered_area(&expected) > 200.0, "{name}");
            assert_alike(&format!("surface, {name}"), &actual, &expected, 2, 2);
        }
    }
}

#[test]
fn a_hole_removes_the_six_triangles_round_it_from_the_picture_and_from_picking() {
    let mut heights = [0.0; 25];
    heights[12] = f64::NAN;
    let mesh = Mesh::surface(Grid::new(&heights, [5, 5]), [-2, -2, 4, 4]).unwrap();
    // How far a point is outside the hexagon, whose long diagonal runs along x = z.
    let outside = |x: f64, z: f64| x.abs().max(z.abs()).max((x - z).abs()) - 1.0;
    let camera = Camera::perspective([0, 4, 0], [0; 3]).up([0, 0, -1]);
    for mut fixture in Fixture::each_tuning([64, 64]) {
        let image = fixture.draw(|canvas| _ = canvas.scene(camera).mesh(&mesh).unlit());
        let scene = fixture.canvas.scene(camera);
        for (x, y) in (0..64).flat_map(|x| (0..64).map(move |y| (x, y))) {
            let pointer = dvec2(x.into(), y.into()) + 0.5;
            let ray: Ray = scene.ray(pointer);
            let point = ray.at(-ray.origin.y / ray.direction.y);
            let distance = outside(point.x, point.z);
            if distance.abs() > 0.1 && point.abs().max_element() < 1.9 {
                assert_pixel(&image, [x, y], if distance > 0.0 { WHITE } else { Color::BLACK }, 0);
                assert_eq!(scene.pick_mesh(pointer, &mesh).is_some(), distance > 0.0);
            }
        }
    }
}

#[test]
fn each_draw_shows_the_heights_of_its_own_time() {
    let mesh = Mesh::default();
    let both = |canvas: &mut Canvas, second: &Mesh| {
        let mut scene = canvas.scene(camera());
        mesh.set_surface(Grid::new(&heights(0.0), GRID), [-2, -1, 2, 2]).unwrap();
        scene.mesh(&mesh);
        second.set_surface(Grid::new(&heights(2.0)[..99], [11, 9]), [0, -1, 2, 2]).unwrap();
        scene.mesh(second);
    };
    for mut fixture in Fixture::each(SIZE) {
        let [one, two] = [&mesh, &Mesh::default()].map(|it| fixture.draw(|c| both(c, it)));
        assert_alike("surface set twice", &one, &two, 0, 0);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_moving_surface_uploads_only_its_heights() {
    let heights = Vec::from_iter((0..400 * 340).map(|i| (i as f32 * 1e-4).sin()));
    let (mesh, scale) = (Mesh::default(), ColorScale::auto(Colormap::Viridis));
    let draw = |canvas: &mut Canvas| {
        mesh.set_surface(Grid::new(&heights, [400, 340]), [-1, -1, 2, 2]).unwrap();
        canvas.clear(Color::BLACK);
        canvas.scene(camera()).mesh(&mesh).color_by(&scale);
    };
    let expected = picture(GlLevel::Es2, [32, 32], draw);
    for mut fixture in Fixture::each_gpu([32, 32]) {
        fixture.assert_uploads(size_of_val(&heights[..]), draw);
        assert_alike("mapped heights", fixture.canvas.pixels().unwrap(), &expected, 40, 60);
    }
}

#[test]
fn new_values_or_positions_upload_no_other_array() {
    let points = Vec::from_iter((0..900).map(|i| [i % 30, i / 30, 0]));
    let mesh = MeshData::grid(&points, [30, 30]).unwrap().values(&[0.0; 900]).build().unwrap();
    let scale = ColorScale::new(Colormap::Viridis, 0..=1);
    for mut fixture in Fixture::each_gpu([32, 32]) {
        let draw = |canvas: &mut Canvas| _ = canvas.mesh(&mesh).color_by(&scale);
        fixture.assert_uploads(4 * 900, |canvas| {
            mesh.set_values(&[0.75; 900]).unwrap();
            draw(canvas)
        });
        assert_pixel(fixture.canvas.pixels().unwrap(), [9, 9], scale.color(0.75), 2);
        fixture.assert_uploads(12 * 900, |canvas| {
            mesh.set_positions(&points).unwrap();
            draw(canvas)
        });
    }
}
