//! Isosurfaces and slices of 3D arrays, against geometry.

use crate::support::*;
use crate::volumes::{BOX, sampled};
use glisk::prelude::*;
use std::collections::HashMap;

fn surface(size: [usize; 3], level: f64, field: impl Fn(DVec3) -> f64) -> MeshData {
    arrays(&Mesh::isosurface(Grid3::new(&sampled(size, field), size), level, BOX).unwrap())
}

fn arrays(mesh: &Mesh) -> MeshData {
    mesh.current().data().clone()
}

/// The edges that no triangle runs along the other way.
fn open_edges(mesh: &MeshData) -> Vec<[Vec3; 2]> {
    let mut uses = HashMap::new();
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        [[a, b], [b, c], [c, a]].into_iter().for_each(|it| *uses.entry(it).or_insert(0) += 1);
    }
    let is_open = |&&[a, b]: &&[u32; 2]| uses.get(&[b, a]) != uses.get(&[a, b]);
    uses.keys().filter(is_open).map(|edge| edge.map(|i| mesh.positions[i as usize])).collect()
}

fn enclosed_volume(mesh: &MeshData) -> f32 {
    let corners =
        mesh.indices.as_chunks().0.iter().map(|it| it.map(|i| mesh.positions[i as usize]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn a_sphere_has_its_radius_normals_and_volume() {
    let mesh = surface([90, 64, 75], -0.7, |at| -at.length());
    for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        assert!((position.length() - 0.7).abs() < 1e-3);
        assert!(normal.distance(position.normalize()) < 0.01);
    }
    let volume = 4.0 / 3.0 * std::f32::consts::PI * 0.7f32.powi(3);
    assert!((enclosed_volume(&mesh) / volume - 1.0).abs() < 0.005);
    assert!(open_edges(&mesh).is_empty());
}

#[test]
fn noise_is_watertight_except_at_the_bounds() {
    // It is large enough for several threads, and small integers often equal the level.
    let (size, random) = ([60, 64, 90], std::cell::RefCell::new(fastrand::Rng::with_seed(5)));
    for level in [1.5, 2.0] {
        let mesh = surface(size, level, |_| random.borrow_mut().u8(..5).into());
        let outer = 1.0 - glisk::xyz(size).recip().as_vec3();
        let open = open_edges(&mesh);
        assert!(open.len() > 1000);
        for [a, b] in open {
            assert!((a.abs().min(b.abs()) - outer).max_element() > -1e-5, "{a} to {b}");
        }
    }
}

#[test]
fn reversed_bounds_and_orders_keep_the_surface_facing_out() {
    let values = sampled([20; 3], |at| 1.0 - at.length());
    for order in [[0, 1, 2], [2, 1, 0]] {
        for bounds in [BOX, [[1.0, -1.0, -1.0], [-1.0, 1.0, 1.0]]] {
            let grid = Grid3::new(&values, [20; 3]).with_order(order);
            let mesh = arrays(&Mesh::isosurface(grid, 0.5, bounds).unwrap());
            assert!(enclosed_volume(&mesh) > 0.5);
            assert!(mesh.positions.iter().zip(&mesh.normals).all(|(at, it)| at.dot(*it) > 0.45));
        }
    }
}

#[test]
fn a_surface_ends_beside_nan_and_may_be_empty() {
    let half = surface([20; 3], 0.6, |at| if at.x > 0.0 { f64::NAN } else { at.length() });
    assert!(half.indices.len() > 300);
    assert!(half.indices.iter().all(|&i| half.positions[i as usize].x < 0.0));
    assert!(half.normals.iter().all(|normal| normal.is_finite()));
    assert!(surface([8; 3], 9.0, DVec3::length).positions.is_empty());
}

#[test]
fn a_volume_has_the_surface_of_its_array() {
    let values = sampled([16; 3], |at| (at.length() * 1000.0) as u16);
    let grid = Grid3::new(&values, [16; 3]);
    let direct = arrays(&Mesh::isosurface(grid, 600.5, BOX).unwrap());
    let kept = arrays(&Volume::new(grid).unwrap().isosurface(600.5, BOX).unwrap());
    assert_eq!(direct.indices, kept.indices);
    assert!(direct.positions.iter().zip(kept.positions).all(|(a, b)| a.distance(b) < 1e-5));
}

#[test]
fn a_second_array_gives_the_vertices_their_values() {
    let (radii, heights) = (sampled([20; 3], DVec3::length), sampled([5, 9, 4], |at| at.y));
    let mesh = Mesh::isosurface(Grid3::new(&radii, [20; 3]), 0.6, BOX).unwrap();
    mesh.sample_values(Grid3::new(&heights, [5, 9, 4]), BOX).unwrap();
    let MeshData { positions, values, .. } = arrays(&mesh);
    assert_eq!(positions.len(), values.len());
    assert!(positions.iter().zip(values).all(|(at, value)| (at.y - value).abs() < 1e-5));
}

#[test]
fn a_bad_array_or_level_is_named() {
    for (size, level, words) in [
        ([2, 2, 3], 0.0, "needs 12 values"),
        ([8, 1, 1], 0.0, "two cells along each axis"),
        ([2, 2, 2], f64::NAN, "level"),
    ] {
        let error = Mesh::isosurface(Grid3::new(&[0; 8], size), level, BOX).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_slanted_slice_has_the_colours_of_its_scale() {
    let field = |at: DVec3| at.dot(dvec3(0.5, 0.2, 0.3));
    let (values, scale) =
        (sampled([12, 10, 14], field), ColorScale::new(Colormap::Viridis, -1..=1));
    let (camera, point, normal) = (Camera::default(), dvec3(0.1, 0.0, 0.2), dvec3(1.0, 2.0, 3.0));
    let draw = |canvas: &mut Canvas| {
        canvas.scene(camera).slice(Grid3::new(&values, [12, 10, 14]), BOX, point, normal, &scale);
    };
    let colors = Vec::from_iter((0..256).map(|i| scale.map.color(f64::from(i) / 255.0)));
    for (level, image) in pictures([160, 120], draw) {
        let mut inside = 0;
        for (x, y) in (0..120).flat_map(|y| (0..160).map(move |x| (x, y))) {
            let ray = camera.ray(dvec2(x.into(), y.into()) + 0.5, [160, 120]);
            let at = ray.at((point - ray.origin).dot(normal) / ray.direction.dot(normal));
            if at.abs().max_element() < 0.9 {
                inside += 1;
                assert_pixel(&image, [x, y], scale.color(field(at)), 3);
                // ES 2.0 antialiases by averaging several pictures.
                assert!(level == glisk::GlLevel::Es2 || colors.contains(&image.pixel(x, y)));
            } else if at.abs().max_element() > 1.1 {
                assert_pixel(&image, [x, y], Color::BLACK, 0);
            }
        }
        assert!(inside > 1000);
    }
}

#[test]
fn labels_and_nan_have_crisp_cells_in_a_slice() {
    let scale = ColorScale::new(Colormap::Viridis, 0..=9);
    let draw = |canvas: &mut Canvas| {
        let mut scene = canvas.scene(Camera::orthographic([0, 0, 9], [0, 0, 0], 2));
        let (labels, gaps) = (Grid3::new(&[0, 9], [2, 1, 1]), [9.0, f64::NAN]);
        scene.slice(labels, [[-1, 0, 0], [1, 1, 1]], [0, 0, 0], [0, 0, 1], &scale);
        scene.slice(
            Grid3::new(&gaps, [2, 1, 1]),
            [[-1, -1, 0], [1, 0, 1]],
            [0, 0, 1],
            [0, 0, 1],
            &scale,
        );
    };
    for (level, image) in pictures([64, 64], draw) {
        let (low, high) = (scale.color(0), scale.color(9));
        for (at, color) in
            [([31, 9], low), ([32, 9], high), ([31, 50], high), ([32, 50], scale.nan_color)]
        {
            assert_pixel(&image, at, color, (level == glisk::GlLevel::Es2).into());
        }
    }
}
