//! How much a volume's narrowest features stand out. Rays that are far apart may miss those.

use super::{VoxelView, with_voxels};
use glisk_core::parallel;
use glisk_paint::list::VoxelFormat;

/// A feature is narrow if it ends within this many cells on both sides.
const REACH: usize = 2;

/// Returns the most by which a voxel is above, or below, both of those two cells away along an axis.
/// It is in the units that a shader reads.
pub fn prominence(view: VoxelView) -> f32 {
    let [width, height, depth] = view.size;
    let measure_row = |row: usize| {
        let inside = |index: usize, length: usize| index >= REACH && index + REACH < length;
        // Each axis's stride, and the voxels of the row that have neighbours along it.
        let axes = [
            (1, REACH, width.saturating_sub(2 * REACH)),
            (width, 0, if inside(row % height, height) { width } else { 0 }),
            (width * height, 0, if inside(row / height, depth) { width } else { 0 }),
        ];
        let along = |(stride, skipped, count): (usize, usize, usize)| {
            let first = row * width + skipped;
            let starts = [first - REACH * stride, first, first + REACH * stride];
            with_voxels!(view.format, view.floats, it => highest(starts.map(|at| &it[at..][..count])))
        };
        axes.into_iter().filter(|axis| axis.2 > 0).map(along).fold(0.0, f32::max)
    };
    let tasks = parallel::ranges(height * depth, parallel::TASK_BYTES.div_ceil(4 * width));
    let measure = |rows: std::ops::Range<usize>| rows.map(measure_row).fold(0.0, f32::max);
    parallel::fold(tasks, measure, 0.0, f32::max) / view.format.unit()
}

fn highest<T: Copy + Into<f32>>([before, middle, after]: [&[T]; 3]) -> f32 {
    const LANES: usize = 8;
    // Unlike `min` and `max`, these are vectorised.
    let min = |a: f32, b: f32| if b < a { b } else { a };
    let max = |a: f32, b: f32| if b > a { b } else { a };
    let height = |&before: &T, &middle: &T, &after: &T| {
        let [before, middle, after] = [before, middle, after].map(Into::into);
        max(middle - max(before, after), min(before, after) - middle)
    };
    let [a, b, c] = [before, middle, after].map(|voxels| voxels.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for ((a, b), c) in a.0.iter().zip(b.0).zip(c.0) {
        (0..LANES).for_each(|i| lanes[i] = max(lanes[i], height(&a[i], &b[i], &c[i])));
    }
    (0..b.1.len()).map(|i| height(&a.1[i], &b.1[i], &c.1[i])).chain(lanes).fold(0.0, max)
}
