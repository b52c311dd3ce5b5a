//! Marches the cubes of a few planes of a grid. Each plane's values are compared with the level
//! into rows of bits, so that 64 cubes which the surface misses are passed over at once.

use super::cases::CASES;
use crate::Result;
use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use glisk_core::reserve;
use std::ops::Range;

/// A vertex stays this share of its edge away from each end, so that no two of them coincide.
const MIN_SHARE: f32 = 1.0 / 2048.0;

/// What all the slabs share. Axes are in the order of the values.
pub(super) struct Field<'a> {
    pub size: [usize; 3],
    /// Writes the values of the plane at an index, minus the level.
    pub read_plane: &'a (dyn Fn(usize, &mut [f32]) + Sync),
    /// From a value's indices to its position.
    pub placement: Affine3A,
    /// From a gradient to a normal.
    pub to_normal: Mat3A,
    pub is_mirrored: bool,
}

/// The part of a surface that one task makes. Its indices start at 0, and run on into the vertices
/// that the next part begins with.
#[derive(Default)]
pub(super) struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub indices: Vec<u32>,
}

#[derive(Default)]
struct Plane {
    values: Vec<f32>,
    /// A bit for each value that is above the level. Each row ends in a word of zeros.
    above: Vec<u64>,
    /// The same for those that are not NaN.
    valid: Vec<u64>,
}

/// A thread's memory.
#[derive(Default)]
pub(super) struct Marcher {
    /// By index, modulo their number. Gradients need the planes on either side.
    planes: [Plane; 4],
    /// For even and odd planes, the vertex on each point's edge along x, y and z.
    vertices: [Vec<[u32; 3]>; 2],
    size: [usize; 3],
    words: usize,
}

impl Marcher {
    /// Makes the cubes that start in the planes of `layers`.
    pub fn march(&mut self, field: &Field, layers: Range<usize>) -> Result<Part> {
        let [width, height, depth] = field.size;
        (self.size, self.words) = (field.size, width.div_ceil(64) + 1);
        self.vertices.iter_mut().try_for_each(|it| resize(it, width * height))?;
        (layers.start.saturating_sub(1)..layers.start + 2).try_for_each(|z| self.load(field, z))?;
        let mut part = Part::default();
        self.add_vertices(field, layers.start, 0..2, true, &mut part)?;
        for z in layers.clone() {
            if z + 2 < depth {
                self.load(field, z + 2)?;
            }
            self.add_vertices(field, z, 2..3, true, &mut part)?;
            let is_own = z + 1 < layers.end || z + 2 == depth;
            self.add_vertices(field, z + 1, 0..2, is_own, &mut part)?;
            self.add_triangles(z, field.is_mirrored, &mut part.indices)?;
        }
        Ok(part)
    }

    fn load(&mut self, field: &Field, z: usize) -> Result<()> {
        let ([width, height, _], words) = (self.size, self.words);
        let Plane { values, above, valid } = &mut self.planes[z % 4];
        resize(values, width * height)?;
        resize(above, words * height)?;
        resize(valid, words * height)?;
        (field.read_plane)(z, values);
        for (y, row) in values.chunks(width).enumerate() {
            for (word, values) in (y * words..).zip(row.chunks(64)) {
                above[word] = bits(values, |value| value > 0.0);
                valid[word] = bits(values, |value| !value.is_nan());
            }
        }
        Ok(())
    }

    /// The `above` and `valid` bits of 64 points, each moved by the bits of `corner`.
    #[inline(always)]
    fn corner_bits(&self, [word, y, z]: [usize; 3], corner: usize) -> [u64; 2] {
        let (plane, index) =
            (&self.planes[(z + corner / 4) % 4], (y + corner / 2 % 2) * self.words + word);
        [&plane.above, &plane.valid].map(|row| match corner % 2 {
            0 => row[index],
            _ => row[index] >> 1 | row[index + 1] << 63,
        })
    }

    /// Numbers the vertices on the edges along `axes` from plane `z`. Unless they are this part's
    /// own, the next part makes them.
    fn add_vertices(
        &mut self,
        field: &Field,
        z: usize,
        axes: Range<usize>,
        is_own: bool,
        part: &mut Part,
    ) -> Result<()> {
        let ([width, height, _], mut count) = (self.size, part.positions.len());
        for axis in axes {
            for y in 0..height - usize::from(axis == 1) {
                reserve("isosurface", &mut part.positions, width)?;
                reserve("isosurface", &mut part.normals, width)?;
                for word in 0..self.words - 1 {
                    let [from, to] = [0, 1 << axis].map(|it| self.corner_bits([word, y, z], it));
                    for x in set_bits((from[0] ^ to[0]) & from[1] & to[1]).map(|it| 64 * word + it)
                    {
                        self.vertices[z % 2][y * width + x][axis] = count as u32;
                        count += 1;
                        if is_own {
                            self.add_vertex(field, [x, y, z], axis, part);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_vertex(&self, field: &Field, from: [usize; 3], axis: usize, part: &mut Part) {
        let to = [0, 1, 2].map(|other| from[other] + usize::from(other == axis));
        let [(start, first), (end, last)] = [from, to].map(|point| self.value_and_gradient(point));
        let share = start / (start - end);
        let share = if share.is_nan() { 0.5 } else { share.clamp(MIN_SHARE, 1.0 - MIN_SHARE) };
        let point = Vec3A::from(from.map(|index| index as i32 as f32)) + Vec3A::AXES[axis] * share;
        part.positions.push(field.placement.transform_point3a(point).into());
        let normal = |gradient: Vec3A| {
            (field.to_normal * (gradient / gradient.abs().max_element())).try_normalize()
        };
        // Beside NaN, or in a layer that is one cell thick, only the edge itself has a direction.
        let along = || normal(Vec3A::AXES[axis] * if end > 0.0 { 1.0 } else { -1.0 });
        part.normals
            .push(normal(first.lerp(last, share)).or_else(along).unwrap_or(Vec3A::Y).into());
    }

    /// The gradient is one-sided at the grid's faces, and beside NaN.
    #[inline(always)]
    fn value_and_gradient(&self, [x, y, z]: [usize; 3]) -> (f32, Vec3A) {
        let ([width, height, depth], index) = (self.size, y * self.size[0] + x);
        let value = |is_inside: bool, plane: usize, index: usize| {
            if is_inside { self.planes[plane % 4].values[index] } else { f32::NAN }
        };
        let center = Vec3A::splat(value(true, z, index));
        let before = Vec3A::new(
            value(x > 0, z, index.wrapping_sub(1)),
            value(y > 0, z, index.wrapping_sub(width)),
            value(z > 0, z + 3, index),
        );
        let after = Vec3A::new(
            value(x + 1 < width, z, index + 1),
            value(y + 1 < height, z, index + width),
            value(z + 1 < depth, z + 1, index),
        );
        let [back, ahead] = [center - before, after - center];
        let or = |first: Vec3A, other: Vec3A| Vec3A::select(first.is_nan_mask(), other, first);
        (center.x, or(back, ahead) + or(ahead, back))
    }

    fn add_triangles(&self, z: usize, is_mirrored: bool, indices: &mut Vec<u32>) -> Result<()> {
        /// Five triangles.
        const MAX_INDICES_PER_CUBE: usize = 15;
        let ([width, height, _], cases) = (self.size, &*CASES);
        for y in 0..height - 1 {
            reserve("isosurface", indices, width * MAX_INDICES_PER_CUBE)?;
            for word in 0..self.words - 1 {
                let corners: [_; 8] = std::array::from_fn(|it| self.corner_bits([word, y, z], it));
                let crossed = corners.iter().fold(0, |all, it| all | it[0] ^ corners[0][0]);
                for bit in set_bits(corners.iter().fold(crossed, |all, it| all & it[1])) {
                    let case =
                        corners.iter().rev().fold(0, |case, it| case << 1 | it[0] >> bit & 1);
                    let first = y * width + 64 * word + bit;
                    for &[a, b, c] in &cases[case as usize] {
                        let edges = if is_mirrored { [a, c, b] } else { [a, b, c] };
                        indices.extend(edges.map(usize::from).map(|edge| {
                            let point = first + edge % 2 + edge / 2 % 2 * width;
                            self.vertices[(z + edge / 4) % 2][point][edge / 8]
                        }));
                    }
                }
            }
        }
        Ok(())
    }
}

fn resize<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> Result<()> {
    reserve("isosurface", buffer, length - buffer.len())?;
    buffer.resize(length, T::default());
    Ok(())
}

/// A bit for each of up to 64 values that passes `test`.
#[inline(always)]
fn bits(values: &[f32], test: impl Fn(f32) -> bool) -> u64 {
    /// Multiplying by this gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    // Comparing into bytes is vectorised, and comparing into bits is not.
    let mut bytes = [0; 64];
    bytes.iter_mut().zip(values).for_each(|(byte, &value)| *byte = u8::from(test(value)));
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56;
    bytes.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
