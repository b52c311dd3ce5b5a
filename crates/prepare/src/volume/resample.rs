//! Converts voxels that a renderer cannot hold as they are.

use super::{VoxelView, with_voxels};
use glisk_core::{parallel, reserve};
use glisk_paint::Result;
use glisk_paint::list::{NAN_VALUE, VoxelFormat};

/// Returns floats for a volume of `size`, which is no larger than that of `view`. Each is the mean
/// of the voxels that it replaces, or with `keeps_max` the greatest. NaN is left out.
pub fn resample(view: VoxelView, size: [usize; 3], keeps_max: bool) -> Result<Vec<f32>> {
    let (mut floats, [width, height, _]) = (Vec::new(), view.size);
    reserve("volume", &mut floats, size.iter().product())?;
    floats.resize(size.iter().product(), 0.0);
    let span = |axis: usize, index: usize| {
        let edge =
            |index: usize| (index as u64 * view.size[axis] as u64 / size[axis] as u64) as usize;
        edge(index)..edge(index + 1)
    };
    parallel::for_each(floats.chunks_mut(size[0]).enumerate(), |(row, floats)| {
        let (ys, zs) = (span(1, row % size[1]), span(2, row / size[1]));
        for (x, float) in floats.iter_mut().enumerate() {
            let rows = zs.clone().flat_map(|z| ys.clone().map(move |y| (z * height + y) * width));
            let indices = rows.flat_map(|row| span(0, x).map(move |x| row + x));
            *float = with_voxels!(view.format, view.floats, it => combine(it, indices, keeps_max))
                / view.format.unit();
        }
    });
    Ok(floats)
}

fn combine<T: Copy + Into<f32>>(
    voxels: &[T],
    indices: impl Iterator<Item = usize>,
    keeps_max: bool,
) -> f32 {
    let values = indices.map(|index| voxels[index].into()).filter(|&value| value != NAN_VALUE);
    let (sum, count, max) = values.fold((0.0, 0.0, NAN_VALUE), |(sum, count, max), value: f32| {
        (sum + f64::from(value), count + 1.0, max.max(value))
    });
    if keeps_max || count == 0.0 { max } else { (sum / count) as f32 }
}
