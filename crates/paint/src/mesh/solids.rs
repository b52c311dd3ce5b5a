//! The built-in solids, each of unit size.

use super::{CheckedMesh, Mesh, MeshData};
use crate::Scalar;
use glam::{Vec2, Vec3, vec2, vec3};
use glisk_core::Shared;
use rustc_hash::FxHashMap;
use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

/// A level of detail for curved solids: the number of sides that approximate a circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Detail(u8);

impl Detail {
    /// The number of sides at each level, from the finest.
    pub const SIDES: [u32; 6] = [48, 24, 16, 12, 8, 6];
    /// The level with the most sides.
    pub const FINEST: Self = Self(0);

    /// Returns the level at `index` in [`SIDES`](Self::SIDES), or the coarsest if that is out of
    /// range.
    #[inline]
    pub fn level(index: usize) -> Self {
        Self(index.min(Self::SIDES.len() - 1) as u8)
    }

    fn sides(self) -> u32 {
        Self::SIDES[usize::from(self.0)]
    }
}

/// A built-in solid. See the [`Mesh`] constructor of the same name for its size and position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "as in Mesh")]
pub enum Solid {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Plane,
    Icosahedron,
    Octahedron,
    /// The triangle with corners at the origin, (1, 0, 0) and (0, 1, 0).
    Triangle,
    /// `tube` is the radius of its tube.
    Torus {
        tube: f32,
    },
    /// `width` is the distance from its outer edge to its inner one.
    Ring {
        width: f32,
    },
}

/// Builds and caches the meshes of solids.
#[derive(Default)]
pub struct SolidMeshes {
    /// Tori and rings, keyed by the bits of `tube` or `width` and by their levels of detail. The
    /// other solids have fixed shapes, and are cached for the whole process.
    parametric: FxHashMap<(u32, Detail, Option<Detail>), Mesh>,
}

impl SolidMeshes {
    /// Returns the mesh of `solid`. `detail` is called with the radius of each of the solid's
    /// circles, and chooses that circle's level of detail.
    #[inline(always)]
    pub fn get(&mut self, solid: Solid, detail: impl Fn(f32) -> Detail) -> &Mesh {
        const LEVELS: usize = Detail::SIDES.len();
        static FIXED: [[OnceLock<Mesh>; LEVELS]; 8] =
            [const { [const { OnceLock::new() }; LEVELS] }; 8];
        let (slot, detail) = match solid {
            Solid::Cube => (0, Detail::FINEST),
            Solid::Plane => (1, Detail::FINEST),
            Solid::Icosahedron => (2, Detail::FINEST),
            Solid::Octahedron => (3, Detail::FINEST),
            Solid::Triangle => (4, Detail::FINEST),
            Solid::Sphere => (5, detail(1.0)),
            Solid::Cylinder => (6, detail(1.0)),
            Solid::Cone => (7, detail(1.0)),
            Solid::Torus { tube } => {
                return self.torus_or_ring(tube, detail(1.0 + tube), Some(detail(tube)));
            }
            Solid::Ring { width } => {
                return self.torus_or_ring(width, detail((1.0 - width).abs().max(1.0)), None);
            }
        };
        FIXED[slot][usize::from(detail.0)].get_or_init(|| {
            let mesh = solid.build(detail);
            mesh.0.update(|mesh| mesh.convex = mesh.closed);
            mesh
        })
    }

    /// Returns a torus if `tube` gives a level of detail, and otherwise a ring.
    fn torus_or_ring(&mut self, proportion: f32, around: Detail, tube: Option<Detail>) -> &Mesh {
        const MAX_MESHES: usize = 1024;
        if self.parametric.len() == MAX_MESHES {
            self.parametric.clear();
        }
        // Proportions that differ by under one part in two thousand share a mesh.
        let bits = proportion.to_bits() & !0xfff;
        self.parametric.entry((bits, around, tube)).or_insert_with(|| match tube {
            Some(tube) => torus(f32::from_bits(bits), [around, tube]),
            None => ring(1.0 - f32::from_bits(bits), around),
        })
    }
}

impl Solid {
    /// Whether its mesh depends on the [`Detail`].
    #[inline]
    pub fn is_round(self) -> bool {
        !matches!(
            self,
            Self::Cube | Self::Plane | Self::Icosahedron | Self::Octahedron | Self::Triangle
        )
    }

    fn build(self, detail: Detail) -> Mesh {
        let (mut data, segments) = (MeshData::default(), detail.sides());
        match self {
            Self::Cube => {
                let mut data = Mesh::cube().current().data().clone();
                data.indices[12..30].rotate_right(6);
                let cube = build_mesh(data, true, true);
                cube.0.update(|mesh| mesh.cube = true);
                return cube;
            }
            Self::Torus { tube } => return torus(tube, [detail; 2]),
            Self::Ring { width } => return ring(1.0 - width, detail),
            Self::Plane => return Mesh::plane(),
            Self::Icosahedron => return Mesh::icosahedron(),
            Self::Octahedron => return Mesh::octahedron(),
            Self::Triangle => {
                let corners = MeshData::new(&[Vec3::ZERO, Vec3::X, Vec3::Y]);
                return build_mesh(corners.uvs(&[Vec2::Y, Vec2::ONE, Vec2::ZERO]), false, false);
            }
            Self::Sphere => add_lathe(&mut data, [segments, segments / 2], |v| {
                [vec2((v * PI).sin().max(0.0), (v * PI).cos()); 2]
            }),
            Self::Cylinder => {
                add_lathe(&mut data, [segments, 1], |v| [vec2(1.0, 1.0 - v), Vec2::X]);
                add_disc(&mut data, segments, 1.0, Vec2::Y, 0.0);
                add_disc(&mut data, segments, 0.0, Vec2::NEG_Y, 0.0);
            }
            Self::Cone => {
                // The rows are closer together near the tip, so that a texture does not reveal the
                // facets. A coarse cone has only one row. Its tip has a zero normal, which keeps
                // the shading smooth.
                let is_coarse = segments < Detail::FINEST.sides();
                add_lathe(&mut data, [segments, if is_coarse { 1 } else { segments / 8 }], |v| {
                    [
                        vec2(v * v, 1.0 - v * v),
                        Vec2::ONE.normalize() * if is_coarse { v } else { 1.0 },
                    ]
                });
                data.uvs.iter_mut().for_each(|uv| uv.y *= uv.y);
                add_disc(&mut data, segments, 0.0, Vec2::NEG_Y, 0.0);
            }
        }
        build_mesh(data, true, true)
    }
}

/// Builds a torus of radius 1, given the levels of detail around its axis and around its tube.
fn torus(tube: f32, [around, across]: [Detail; 2]) -> Mesh {
    let (mut data, rows) = (MeshData::default(), across.sides().min(24));
    add_lathe(&mut data, [around.sides(), rows], |v| {
        let normal = -vec2((v * TAU).cos(), -(v * TAU).sin());
        [Vec2::X + normal * tube, normal]
    });
    build_mesh(data, true, true)
}

fn ring(inner: f32, detail: Detail) -> Mesh {
    let mut data = MeshData::default();
    add_disc(&mut data, detail.sides(), 0.0, Vec2::Y, inner);
    build_mesh(data, false, true)
}

impl Mesh {
    /// Creates a cube of side 1, centred on the origin. The faces are in the order +z, +x, -z, -x,
    /// +y, -y. Each has its own four vertices, and shows the whole of a texture.
    pub fn cube() -> Self {
        let mut data = MeshData::default();
        for normal in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            add_square(&mut data, normal * 0.5, normal);
        }
        build_mesh(data, true, true)
    }

    /// Creates a square of side 1 in the xz plane, centred on the origin and facing +y.
    pub fn plane() -> Self {
        let mut data = MeshData::default();
        add_square(&mut data, Vec3::ZERO, Vec3::Y);
        build_mesh(data, false, true)
    }

    /// Creates a sphere of radius 1. A texture wraps it as a map wraps a globe, with its centre at
    /// +z.
    pub fn sphere() -> Self {
        Solid::Sphere.build(Detail::FINEST)
    }

    /// Creates a cylinder of radius 1, from y = 0 to y = 1.
    pub fn cylinder() -> Self {
        Solid::Cylinder.build(Detail::FINEST)
    }

    /// Creates a cone with a base of radius 1 at y = 0, and its tip at y = 1.
    pub fn cone() -> Self {
        Solid::Cone.build(Detail::FINEST)
    }

    /// Creates a torus of radius 1 around the y axis, whose tube has radius `tube`.
    pub fn torus(tube: impl Scalar) -> Self {
        Solid::Torus { tube: tube.to_f64() as f32 }.build(Detail::FINEST)
    }

    /// Creates a ring in the xz plane, facing +y, from radius `inner` to radius 1.
    pub fn ring(inner: impl Scalar) -> Self {
        ring(inner.to_f64() as f32, Detail::FINEST)
    }

    /// Creates a regular icosahedron whose vertices are at a distance of 1 from the origin.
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

    /// Creates a regular octahedron whose vertices are at a distance of 1 from the origin.
    pub fn octahedron() -> Self {
        polyhedron(Vec3::AXES.map(|axis| [axis, -axis]).as_flattened())
    }
}

fn build_mesh(data: MeshData, closed: bool, quads: bool) -> Mesh {
    let mut mesh = CheckedMesh::new(data).expect("built-in solids are consistent");
    let (data, normals) = (mesh.data(), &mesh.data().normals);
    let is_faceted = |[a, b, c]: [u32; 3]| {
        [b, c].iter().all(|&other| normals[other as usize] == normals[a as usize])
    };
    let faceted = normals.is_empty() || data.triangles().all(is_faceted);
    (mesh.closed, mesh.quads, mesh.faceted) = (closed, quads, faceted);
    Mesh(Shared::new(mesh))
}

/// Adds a grid of quads. `vertex` returns the position and normal for each UV.
fn add_quad_grid(
    data: &mut MeshData,
    [columns, rows]: [u32; 2],
    vertex: impl Fn(Vec2) -> [Vec3; 2],
) {
    let first = data.positions.len() as u32;
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        let [position, normal] = vertex(uv);
        data.positions.push(position);
        data.normals.push(normal);
        data.uvs.push(uv);
    }
    let cells = (1..=rows).flat_map(|row| super::grid::row_triangles(row, columns + 1, false));
    // Where a row collapses to a point, as at a pole, half of its triangles have no area.
    let has_area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| data.positions[(first + corner) as usize]);
        a != b && b != c && c != a
    };
    data.indices.extend(cells.filter(has_area).flatten().map(|corner| first + corner));
    // With no indices the mesh would be read as unindexed, so add a degenerate triangle.
    if data.indices.is_empty() {
        data.indices.extend([0; 3]);
    }
}

fn add_square(data: &mut MeshData, center: Vec3, normal: Vec3) {
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
    add_quad_grid(data, [1, 1], |uv| {
        [center + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y), normal]
    });
}

/// Adds a surface of revolution about y. For each v from 0 to 1, `profile` returns a point and its
/// normal, both as (radius, height).
fn add_lathe(data: &mut MeshData, size: [u32; 2], profile: impl Fn(f32) -> [Vec2; 2]) {
    add_quad_grid(data, size, |uv| {
        // `fract` gives both sides of the seam exactly the same positions.
        let (sin, cos) = (uv.x.fract() * TAU).sin_cos();
        profile(uv.y).map(|point| vec3(-sin * point.x, point.y, -cos * point.x))
    });
}

fn add_disc(data: &mut MeshData, segments: u32, height: f32, normal: Vec2, inner: f32) {
    let first = data.positions.len();
    let radii = if normal.y > 0.0 { [inner, 1.0] } else { [1.0, inner] };
    add_lathe(data, [segments, 1], |v| [vec2(radii[v as usize], height), normal]);
    for (uv, position) in data.uvs.iter_mut().zip(&data.positions).skip(first) {
        *uv = vec2(position.x, position.z * normal.y) * 0.5 + 0.5;
    }
}

/// Builds a regular polyhedron with a face for every three `corners` that are mutual neighbours.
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
    build_mesh(data, true, false)
}
