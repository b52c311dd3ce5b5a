//! The 3D calls.

use crate::data::{Data, checks, hills};
use crate::{Case, case};
use glisk::prelude::*;

const CALLS: [usize; 2] = [100, 2_000];
const MANY: [usize; 2] = [10_000, 1_000_000];

fn each(canvas: &mut Canvas, data: &Data, mut draw: impl FnMut(&mut Scene, usize, Vec3, Color)) {
    let mut scene = canvas.scene(Camera::default());
    data.each(|i, _, color| draw(&mut scene, i, data.places[i], color));
}

pub const CASES: &[Case] = &[
    case("cylinders", CALLS, |c, d| {
        each(c, d, |s, _, at, color| _ = s.cylinder(at, at + 0.05, 0.02).color(color))
    }),
    case("tori", CALLS, |c, d| {
        each(c, d, |s, _, at, color| _ = s.torus(at, 0.04, 0.015).color(color))
    }),
    case("textured-cubes", CALLS, |c, d| {
        let texture = d.kept(|| checks(Color::RED));
        each(c, d, |s, i, at, _| {
            _ = s.cube(at, 0.05).rotation(Quat::from_rotation_y(d.values[i])).texture(texture)
        });
    }),
    case("translucent-cubes", CALLS, |c, d| {
        each(c, d, |s, _, at, color| _ = s.cube(at, 0.05).color(color.alpha(0.5)))
    }),
    case("shadowed-cubes", CALLS, |c, d| {
        each(c, d, |s, i, at, color| {
            if i == 0 {
                s.light(Light::directional([-1, -2, -1]).shadow());
                s.plane([0.0, -1.3, 0.0], [8, 8]);
            }
            s.cube(at, 0.05).color(color);
        });
    }),
    case("different-meshes", CALLS, |c, d| {
        let meshes = d.kept(|| (0..d.count).map(|_| Mesh::icosahedron()).collect::<Vec<_>>());
        each(c, d, |s, i, at, color| _ = s.mesh(&meshes[i]).scale(0.03).position(at).color(color));
    }),
    case("instances", [10_000, 100_000], |c, d| {
        let (mesh, places) = d.kept(|| {
            (
                Mesh::octahedron(),
                d.places.iter().map(|&at| Mat4::from_translation(at)).collect::<Vec<_>>(),
            )
        });
        c.scene(Camera::default()).mesh(mesh).scale(0.01).instances(places, &d.colors);
    }),
    case("moving-surface", MANY, |c, d| {
        let (mesh, heights) = d.kept(|| (Mesh::default(), d.cells(|at| 0.3 * hills(at))));
        let moved = mesh.update(|data| {
            data.set_surface(Grid::new(heights, d.sides()), [-2, -2, 4, 4])
                .expect("the grid is square")
        });
        c.check(moved);
        c.scene(Camera::default()).mesh(mesh).color_by(&ColorScale::default());
    }),
    case("3d-points", MANY, |c, d| {
        _ = c.scene(Camera::default()).points(&d.places).radius(1).colors(&d.colors)
    }),
    case("3d-spheres", MANY, |c, d| {
        _ = c.scene(Camera::default()).spheres(&d.places).radius(0.008).colors(&d.colors)
    }),
];
