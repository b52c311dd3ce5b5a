//! The range of values in each small cube of a volume, so that a ray can skip those that add nothing.

use super::{VoxelView, with_voxels};
use glisk_core::parallel;
use glisk_paint::list::{NAN_VALUE, VoxelFormat};

/// In cells. A brick runs between cell centres, so neighbours share a layer of voxels.
pub const BRICK_SIDE: usize = 8;

/// A volume's bricks.
pub struct Bricks {
    /// How many there are along each axis.
    pub size: [usize; 3],
    /// The least and greatest voxel of each, as a shader reads them. NaN counts as less than all.
    pub ranges: Vec<[f32; 2]>,
}

impl Bricks {
    /// Measures the voxels, on all cores.
    pub fn new(view: VoxelView) -> Self {
        let size = view.size.map(|side| (side - 1).div_ceil(BRICK_SIDE).max(1));
        let mut ranges = vec![[NAN_VALUE; 2]; size.iter().product()];
        let rows = parallel::TASK_BYTES
            .div_ceil(view.size[0] * BRICK_SIDE * BRICK_SIDE * view.format.bytes());
        parallel::for_each(ranges.chunks_mut(rows * size[0]).enumerate(), |(task, ranges)| {
            for (row, ranges) in (task * rows..).zip(ranges.chunks_mut(size[0])) {
                let first = [row % size[1], row / size[1]].map(|brick| brick * BRICK_SIDE);
                with_voxels!(view.format, view.floats, it => measure(it, view.size, first, ranges));
                ranges.as_flattened_mut().iter_mut().for_each(|end| *end /= view.format.unit());
            }
        });
        Self { size, ranges }
    }
}

/// Measures the row of bricks whose first voxel is at that y and z.
fn measure<T: Copy + PartialOrd + Into<f32>>(
    voxels: &[T],
    [width, height, depth]: [usize; 3],
    [y, z]: [usize; 2],
    ranges: &mut [[f32; 2]],
) {
    let span = |first: usize, length: usize| first..length.min(first + BRICK_SIDE + 1);
    let row = |y: usize, z: usize| &voxels[(z * height + y) * width..][..width];
    // Unlike `min` and `max`, these are vectorised for floats.
    let (min, max) =
        (|a: T, b: T| if b < a { b } else { a }, |a: T, b: T| if b > a { b } else { a });
    let (mut lows, mut highs) = (row(y, z).to_vec(), row(y, z).to_vec());
    for row in span(z, depth).flat_map(|z| span(y, height).map(move |y| row(y, z))) {
        for ((low, high), &voxel) in lows.iter_mut().zip(&mut highs).zip(row) {
            (*low, *high) = (min(*low, voxel), max(*high, voxel));
        }
    }
    for (x, range) in (0..).step_by(BRICK_SIDE).zip(ranges) {
        let low = lows[span(x, width)].iter().copied().fold(lows[x], min);
        *range = [low.into(), highs[span(x, width)].iter().copied().fold(highs[x], max).into()];
    }
}
