//! The built-in solids, each of unit size.

use super::{CheckedMesh, Mesh, MeshData};
use crate::shared::Shared;
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

const SEGMENTS: u32 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solid {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Plane,
    Icosahedron,
    Octahedron,
    Triangle,
}

impl Solid {
    #[inline]
    pub fn mesh(self) -> &'static Mesh {
        static MESHES: [OnceLock<Mesh>; 8] = [const { OnceLock::new() }; 8];
        MESHES[self as usize].get_or_init(|| match self {
            Self::Cube => Mesh::cube(),
            Self::Sphere => Mesh::sphere(),
            Self::Cylinder => Mesh::cylinder(),
            Self::Cone => Mesh::cone(),
            Self::Plane => Mesh::plane(),
            Self::Icosahedron => Mesh::icosahedron(),
            Self::Octahedron => Mesh::octahedron(),
            Self::Triangle => {
                let corners = MeshData::new(&[Vec3::ZERO, Vec3::X, Vec3::Y]);
                finish(corners.uvs(&[Vec2::Y, Vec2::ONE, Vec2::ZERO]), false, false)
            }
        })
    }
}

impl Mesh {
    /// A cube of side 1 about the origin. Each face has four vertices of its own, and shows the
    /// whole of a texture: +z, +x, -z, -x, +y and -y in that order.
    pub fn cube() -> Self {
        let mut data = MeshData::default();
        for normal in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            add_square(&mut data, normal * 0.5, normal);
        }
        finish(data, true, true)
    }

    /// A square of side 1 about the origin, facing up.
    pub fn plane() -> Self {
        let mut data = MeshData::default();
        add_square(&mut data, Vec3::ZERO, Vec3::Y);
        finish(data, false, true)
    }

    /// A sphere of radius 1, mapped like a globe with the middle of the picture towards +z.
    pub fn sphere() -> Self {
        let mut data = MeshData::default();
        add_lathe(&mut data, SEGMENTS / 2, |v| [vec2((v * PI).sin(), (v * PI).cos()); 2]);
        finish(data, true, true)
    }

    /// A cylinder of radius 1 from y = 0 to y = 1.
    pub fn cylinder() -> Self {
        let mut data = MeshData::default();
        add_lathe(&mut data, 1, |v| [vec2(1.0, 1.0 - v), Vec2::X]);
        add_disc(&mut data, 1.0, Vec2::Y, 0.0);
        add_disc(&mut data, 0.0, Vec2::NEG_Y, 0.0);
        finish(data, true, true)
    }

    /// A cone with a base of radius 1 at y = 0, and its tip at y = 1.
    pub fn cone() -> Self {
        let mut data = MeshData::default();
        // Rings that crowd towards the tip keep the shading from showing the facets.
        add_lathe(&mut data, 6, |v| [vec2(v * v, 1.0 - v * v), Vec2::ONE.normalize()]);
        data.uvs.iter_mut().for_each(|uv| uv.y *= uv.y);
        add_disc(&mut data, 0.0, Vec2::NEG_Y, 0.0);
        finish(data, true, true)
    }

    /// A torus of radius 1 round the y axis, whose tube has radius `tube`.
    pub fn torus(tube: f32) -> Self {
        let mut data = MeshData::default();
        add_lathe(&mut data, SEGMENTS / 2, |v| {
            let normal = -vec2((v * TAU).cos(), -(v * TAU).sin());
            [Vec2::X + normal * tube, normal]
        });
        finish(data, true, true)
    }

    /// A flat ring facing up, from radius `inner` to 1.
    pub fn ring(inner: f32) -> Self {
        let mut data = MeshData::default();
        add_disc(&mut data, 0.0, Vec2::Y, inner);
        finish(data, false, true)
    }

    /// A regular icosahedron whose corners are 1 from the origin.
    pub fn icosahedron() -> Self {
        let golden = (1.0 + 5f32.sqrt()) / 2.0;
        let pairs =
            [vec2(1.0, golden), vec2(1.0, -golden), vec2(-1.0, golden), vec2(-1.0, -golden)];
        polyhedron(
            pairs
                .map(|p| {
                    [vec3(0.0, p.x, p.y), vec3(p.x, p.y, 0.0), vec3(p.y, 0.0, p.x)]
                        .map(Vec3::normalize)
                })
                .as_flattened(),
        )
    }

    /// A regular octahedron whose corners are 1 from the origin.
    pub fn octahedron() -> Self {
        polyhedron(Vec3::AXES.map(|axis| [axis, -axis]).as_flattened())
    }
}

fn finish(data: MeshData, closed: bool, quads: bool) -> Mesh {
    let mut mesh = CheckedMesh { data, ..CheckedMesh::default() };
    mesh.check().expect("built-in solids are consistent");
    let (data, normals) = (&mesh.data, &mesh.data.normals);
    let flat = |[a, b, c]: [u32; 3]| {
        [b, c].iter().all(|&other| normals[other as usize] == normals[a as usize])
    };
    let faceted = normals.is_empty() || data.triangles().all(flat);
    Mesh(Shared::new(CheckedMesh { closed, quads, faceted, ..mesh }))
}

/// Adds a sheet of quads whose vertex at each UV `vertex` gives as a position and a normal.
fn add_sheet(data: &mut MeshData, [columns, rows]: [u32; 2], vertex: impl Fn(Vec2) -> [Vec3; 2]) {
    let first = data.positions.len() as u32;
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        let [position, normal] = vertex(uv);
        data.positions.push(position);
        data.normals.push(normal);
        data.uvs.push(uv);
    }
    data.indices
        .extend(super::surface::grid_indices([columns + 1, rows + 1]).map(|index| first + index));
}

fn add_square(data: &mut MeshData, center: Vec3, normal: Vec3) {
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
    add_sheet(data, [1, 1], |uv| {
        [center + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y), normal]
    });
}

/// Sweeps a profile round y. `profile` gives a point and its normal as radius and height.
fn add_lathe(data: &mut MeshData, rows: u32, profile: impl Fn(f32) -> [Vec2; 2]) {
    add_sheet(data, [SEGMENTS, rows], |uv| {
        // The seam's two sides must be the very same points.
        let (sin, cos) = (uv.x.fract() * TAU).sin_cos();
        profile(uv.y).map(|point| vec3(-sin * point.x, point.y, -cos * point.x))
    });
}

fn add_disc(data: &mut MeshData, height: f32, normal: Vec2, inner: f32) {
    let first = data.positions.len();
    let radii = if normal.y > 0.0 { [inner, 1.0] } else { [1.0, inner] };
    add_lathe(data, 1, |v| [vec2(radii[v as usize], height), normal]);
    for (uv, position) in data.uvs.iter_mut().zip(&data.positions).skip(first) {
        *uv = vec2(position.x, position.z * normal.y) * 0.5 + 0.5;
    }
}

/// The solid whose faces are all the triples of `corners` that are each other's nearest.
fn polyhedron(corners: &[Vec3]) -> Mesh {
    let edge =
        corners[1..].iter().map(|corner| corner.distance(corners[0])).fold(f32::MAX, f32::min);
    let adjacent = |a: Vec3, b: Vec3| a.distance(b) < edge * 1.01;
    let mut data = MeshData::default();
    for (i, &a) in corners.iter().enumerate() {
        for (j, &b) in corners.iter().enumerate().skip(i + 1).filter(|(_, b)| adjacent(a, **b)) {
            for &c in corners[j + 1..].iter().filter(|c| adjacent(a, **c) && adjacent(b, **c)) {
                data.positions.extend(if a.dot(b.cross(c)) > 0.0 { [a, b, c] } else { [a, c, b] });
                data.uvs.extend([vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(0.5, 0.0)]);
            }
        }
    }
    finish(data, true, false)
}
