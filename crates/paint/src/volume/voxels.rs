//! A volume's values, in the form that a 3D texture takes.

use super::Grid3;
use crate::list::{Array, Mapping, NAN_VALUE, sanitize_value};
use crate::scale::finite_range;
use crate::{Result, Scalar};
use bytemuck::cast_slice;
use glisk_core::{check_memory, parallel};
use twox_hash::XxHash3_128;

/// How [`Voxels`] are stored. Small integers stay small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VoxelFormat {
    /// A byte, where 255 is read as 1.
    Unorm8,
    /// Two bytes, where 65,535 is read as 1.
    Unorm16,
    /// A float, which is [`NAN_VALUE`] for NaN.
    Float,
}

impl VoxelFormat {
    /// The size of one voxel.
    pub fn bytes(self) -> usize {
        1 << self as usize
    }

    /// The stored number that is read as 1.
    pub fn unit(self) -> f32 {
        [u8::MAX.into(), u16::MAX.into(), 1.0][self as usize]
    }
}

/// A copy of a 3D array. Its axes are in the order of its values.
#[derive(Clone, Debug)]
pub struct Voxels {
    /// The number of cells along each axis, from the one that changes fastest.
    pub size: [usize; 3],
    /// What `data` holds.
    pub format: VoxelFormat,
    /// The voxels' bytes, padded to whole floats.
    pub data: Array,
    /// Whether any is NaN.
    pub has_gaps: bool,
    /// A hash of all the above. A consumer that has these voxels already need not read them.
    pub fingerprint: u128,
    /// A voxel is read as `(value - offset) * gain`.
    offset: f64,
    gain: f64,
}

/// Fills an array, and returns the hash of each part and whether that has NaN.
pub(super) type Fill<'a> = &'a dyn Fn(&mut [f32]) -> Vec<(u128, bool)>;

impl Voxels {
    /// The most cells in a volume.
    pub const MAX_CELLS: usize = 1 << 31;

    /// Copies a valid grid, on all cores, into the array of that many floats which `store` makes.
    pub(super) fn new<T: Scalar>(
        grid: Grid3<T>,
        store: impl FnOnce(usize, Fill) -> Result<(Array, Vec<(u128, bool)>)>,
    ) -> Result<Self> {
        let (values, size) = (grid.values, grid.stored_size());
        let (format, offset, gain) = encoding(values);
        let factor = gain * f64::from(format.unit());
        let integer =
            move |value: T| (value.to_f64() as i32 - offset as i32) * factor.round() as i32;
        let fill = |floats: &mut [f32]| match format {
            VoxelFormat::Unorm8 => copy(values, floats, |it| integer(it) as u8, |_| false),
            VoxelFormat::Unorm16 => copy(values, floats, |it| integer(it) as u16, |_| false),
            VoxelFormat::Float => {
                let convert = |value: T| match T::SINGLE {
                    true => sanitize_value(value.to_f64() as f32),
                    false => sanitize_value(((value.to_f64() - offset) * gain) as f32),
                };
                copy(values, floats, convert, |voxel| voxel == NAN_VALUE)
            }
        };
        let (data, parts) = store((values.len() * format.bytes()).div_ceil(4), &fill)?;
        let shape = size.into_iter().chain([format.bytes()]).map(|number| number as u128);
        let hashes = Vec::from_iter(parts.iter().map(|part| part.0).chain(shape));
        let fingerprint = XxHash3_128::oneshot(cast_slice(&hashes));
        let has_gaps = parts.iter().any(|part| part.1);
        Ok(Self { size, format, data, has_gaps, fingerprint, offset, gain })
    }

    /// As [`new`](Self::new), in an array of its own.
    pub(super) fn retained<T: Scalar>(grid: Grid3<T>) -> Result<Self> {
        Self::new(grid, |length, fill| {
            check_memory("volume", length, size_of::<f32>())?;
            Ok(Array::retained(length, fill))
        })
    }

    /// Fills `output` with numbers in proportion to how far the values from `first` on are above
    /// `level`. The voxels must be retained.
    pub(crate) fn read(&self, first: usize, level: f64, output: &mut [f32]) {
        fn read<T: Scalar>(voxels: &[T], level: f64, output: &mut [f32]) {
            for (to, voxel) in output.iter_mut().zip(voxels.iter().map(|it| it.to_f64())) {
                *to = if voxel == f64::from(NAN_VALUE) { f32::NAN } else { (voxel - level) as f32 };
            }
        }
        let floats = &*self.data.floats(&[]);
        let level = (level - self.offset) * self.gain * f64::from(self.format.unit());
        match self.format {
            VoxelFormat::Unorm8 => read::<u8>(&cast_slice(floats)[first..], level, output),
            VoxelFormat::Unorm16 => read::<u16>(&cast_slice(floats)[first..], level, output),
            VoxelFormat::Float => read(&floats[first..], level, output),
        }
    }

    /// Returns `mapping` for voxels as they are read, and what to add to one before it is applied.
    pub(super) fn adapt(&self, mapping: Mapping) -> (Mapping, f64) {
        let Self { offset, gain, .. } = *self;
        match mapping.log {
            true => (Mapping { start: mapping.start + gain.log2(), ..mapping }, offset * gain),
            false => {
                let start = (mapping.start - offset) * gain;
                (Mapping { start, gain: mapping.gain / gain, log: false }, 0.0)
            }
        }
    }
}

/// Returns the format, offset and gain that lose least of `values`.
fn encoding<T: Scalar>(values: &[T]) -> (VoxelFormat, f64, f64) {
    let format = match size_of::<T>() {
        1 if T::INTEGER => VoxelFormat::Unorm8,
        2 if T::INTEGER => VoxelFormat::Unorm16,
        _ if T::SINGLE => return (VoxelFormat::Float, 0.0, 1.0),
        _ => VoxelFormat::Float,
    };
    let [low, high] = finite_range(values, f64::NEG_INFINITY);
    if format != VoxelFormat::Float {
        // Filtering may keep no more bits than the format has, so a narrow range is spread out.
        let unit = f64::from(format.unit());
        return (format, low, (unit / (high - low).max(1.0)).floor() / unit);
    }
    let offset = if low <= high && high - low < low.abs() / 256.0 { low } else { 0.0 };
    let magnitude = (low - offset).abs().max((high - offset).abs());
    let fits = !magnitude.is_normal() || (1e-18..1e18).contains(&magnitude);
    (format, offset, if fits { 1.0 } else { magnitude.recip() })
}

/// Converts `values` into `floats`, and hashes each part while that is still in the cache.
#[inline(always)]
fn copy<T: Scalar, V: bytemuck::Pod + Send>(
    values: &[T],
    floats: &mut [f32],
    convert: impl Fn(T) -> V + Sync,
    is_gap: impl Fn(V) -> bool + Sync,
) -> Vec<(u128, bool)> {
    let (voxels, length) =
        (bytemuck::cast_slice_mut(floats), parallel::TASK_BYTES / 2 / size_of::<T>());
    let parts = values.chunks(length).zip(voxels[..values.len()].chunks_mut(length));
    parallel::map(parts, |(values, voxels): (&[T], &mut [V])| {
        let mut has_gaps = false;
        for (voxel, &value) in voxels.iter_mut().zip(values) {
            *voxel = convert(value);
            has_gaps |= is_gap(*voxel);
        }
        (XxHash3_128::oneshot(cast_slice(voxels)), has_gaps)
    })
}
