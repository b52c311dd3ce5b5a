//! Normals and tangents for meshes that come without them.

use super::MeshData;
use glam::{Mat3A, Vec3, Vec3A, Vec3Swizzles, Vec4};

/// Beyond this many faces at one creased vertex each face keeps its own normal, which avoids a
/// cost that grows with the square.
const MOST_SMOOTHED_FACES: usize = 256;

/// Computed normals. A vertex on a crease needs several, and so is copied.
#[derive(Clone, Debug, Default)]
pub struct Normals {
    /// One for each position, then one for each copy.
    pub normals: Vec<Vec3>,
    /// The position that each copy repeats.
    pub copies: Vec<u32>,
    /// The indices, with the copies in use; empty if there are none.
    pub indices: Vec<u32>,
}

/// A triangle's edges, shrunk or grown to about unit size so that their products stay in range.
#[inline(always)]
fn edges(corners: [Vec3; 3]) -> [Vec3A; 3] {
    let [a, b, c] = corners.map(Vec3A::from);
    let scale = (b - a).abs().max((c - a).abs()).max_element().recip();
    [(b - a) * scale, (c - b) * scale, (a - c) * scale]
}

/// A triangle's unit normal, or zero.
#[inline(always)]
fn face_normal([ab, _, ca]: [Vec3A; 3]) -> Vec3 {
    ca.cross(ab).normalize_or_zero().into()
}

/// The angles at the corners. Weighting by them makes normals independent of how faces are split.
#[inline(always)]
fn corner_angles([ab, bc, ca]: [Vec3A; 3]) -> [f32; 3] {
    // A lane for each corner: the edge that leaves it, and the one that arrives.
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_cols(ab, bc, ca).transpose();
    let squares = x * x + y * y + z * z;
    let dots = x * x.zxy() + y * y.zxy() + z * z.zxy();
    let cos = -dots / (squares * squares.zxy()).max(Vec3A::splat(f32::MIN_POSITIVE)).map(f32::sqrt);
    // A cubic arc cosine (Abramowitz and Stegun 4.4.45), good to 1e-4.
    let t = cos.abs().min(Vec3A::ONE);
    let acute = (1.0 - t).map(f32::sqrt)
        * (1.570_728_8 + t * (-0.212_114_4 + t * (0.074_261 - t * 0.018_729_3)));
    Vec3A::select(cos.cmplt(Vec3A::ZERO), std::f32::consts::PI - acute, acute)
        .max(Vec3A::splat(1e-4))
        .into()
}

impl MeshData {
    /// Normals from the faces, sharp where they differ by more than the crease angle. The indices
    /// must be in range.
    #[doc(hidden)]
    pub fn compute_normals(&self) -> Normals {
        let corners = |triangle: [u32; 3]| triangle.map(|vertex| self.positions[vertex as usize]);
        if self.indices.is_empty() {
            let normals =
                self.triangles().flat_map(|triangle| [face_normal(edges(corners(triangle))); 3]);
            return Normals { normals: normals.collect(), ..Normals::default() };
        }
        let triangles = self.indices.as_chunks::<3>().0;
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        let add_face = |&triangle: &[u32; 3]| {
            let edges = edges(corners(triangle));
            let face = face_normal(edges);
            if face != Vec3::ZERO {
                for (vertex, angle) in triangle.into_iter().zip(corner_angles(edges)) {
                    normals[vertex as usize] += face * angle;
                }
            }
            face
        };
        let faces: Vec<Vec3> = triangles.iter().map(add_face).collect();
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());

        // Faces all within half the angle of their mean are within the angle of each other.
        let crease = self.crease_angle.clamp(1e-3, std::f32::consts::PI);
        let (mut creased, near) = (vec![false; normals.len()], (crease / 2.0).cos());
        for (triangle, &face) in
            triangles.iter().zip(&faces).filter(|(_, face)| **face != Vec3::ZERO)
        {
            triangle.iter().for_each(|&vertex| {
                creased[vertex as usize] |= face.dot(normals[vertex as usize]) < near
            });
        }
        let mut result = Normals { normals, ..Normals::default() };
        self.split_creases(&faces, &creased, crease.cos() - 1e-6, &mut result);
        result
    }

    fn split_creases(
        &self,
        faces: &[Vec3],
        creased: &[bool],
        least_cos: f32,
        result: &mut Normals,
    ) {
        let on_crease = |&(corner, &vertex): &(usize, &u32)| {
            creased[vertex as usize] && faces[corner / 3] != Vec3::ZERO
        };
        let mut corners: Vec<[u32; 2]> = self
            .indices
            .iter()
            .enumerate()
            .filter(on_crease)
            .map(|(corner, &vertex)| [vertex, corner as u32])
            .collect();
        corners.sort_unstable();
        let (mut around, mut made) = (Vec::new(), Vec::<(Vec3, u32)>::new());
        for fan in corners.chunk_by(|a, b| a[0] == b[0]) {
            let vertex = fan[0][0];
            around.clear();
            around.extend(fan.iter().map(|&[_, corner]| {
                let (face, corner) = (corner as usize / 3, corner as usize % 3);
                let points = [0, 1, 2].map(|i| self.positions[self.indices[face * 3 + i] as usize]);
                (faces[face], corner_angles(edges(points))[corner])
            }));
            made.clear();
            for (&[_, corner], &(face, _)) in fan.iter().zip(&around) {
                let smoothed = if around.len() <= MOST_SMOOTHED_FACES { &around[..] } else { &[] };
                let alike = smoothed.iter().filter(|(other, _)| other.dot(face) >= least_cos);
                let normal =
                    alike.map(|(other, angle)| *other * *angle).sum::<Vec3>().normalize_or(face);
                let known =
                    made.iter().take(MOST_SMOOTHED_FACES).find(|(other, _)| *other == normal);
                let index = known.map(|known| known.1).unwrap_or_else(|| {
                    let index = if made.is_empty() { vertex } else { result.copy(vertex) };
                    result.normals[index as usize] = normal;
                    made.push((normal, index));
                    index
                });
                if index != vertex {
                    if result.indices.is_empty() {
                        result.indices.clone_from(&self.indices);
                    }
                    result.indices[corner as usize] = index;
                }
            }
        }
    }
}

impl Normals {
    fn copy(&mut self, vertex: u32) -> u32 {
        self.copies.push(vertex);
        self.normals.push(Vec3::ZERO);
        self.normals.len() as u32 - 1
    }
}

/// For each position, the direction in which u grows, and the sign that makes
/// `cross(normal, tangent)` point up the picture. The shader makes it square to the normal.
pub(super) fn tangents(data: &MeshData) -> Vec<Vec4> {
    let mut sums = vec![Vec4::ZERO; data.positions.len()];
    for triangle in data.triangles().take_while(|_| !data.uvs.is_empty()) {
        let [a, b, c] = triangle.map(|vertex| data.positions[vertex as usize]);
        let [at, bt, ct] = triangle.map(|vertex| data.uvs[vertex as usize]);
        let turn = (bt - at).perp_dot(ct - at).signum();
        let tangent =
            (((b - a) * (ct.y - at.y) - (c - a) * (bt.y - at.y)) * turn).normalize_or_zero();
        // v grows down the picture, so an unmirrored triangle turns the negative way in UV.
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += tangent.extend(-turn));
    }
    sums.iter()
        .map(|sum| sum.truncate().normalize_or(Vec3::X).extend(1f32.copysign(sum.w)))
        .collect()
}
