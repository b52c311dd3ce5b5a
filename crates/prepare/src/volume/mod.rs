//! What a ray marcher needs besides a volume's voxels. A renderer asks for each when it has no copy.

mod bricks;
mod order;
mod preintegration;
mod prominence;
mod resample;

pub use bricks::{BRICK_SIDE, Bricks};
pub(crate) use order::are_mixed;
pub use order::{Slab, slabs};
pub use preintegration::preintegrate;
pub use prominence::prominence;
pub use resample::resample;

use glisk_paint::list::VoxelFormat;

/// Runs `$body` with `$voxels` as a slice of the type that `$format` names.
macro_rules! with_voxels {
    ($format:expr, $floats:expr, $voxels:ident => $body:expr) => {
        match $format {
            VoxelFormat::Unorm8 => {
                let $voxels: &[u8] = bytemuck::cast_slice($floats);
                $body
            }
            VoxelFormat::Unorm16 => {
                let $voxels: &[u16] = bytemuck::cast_slice($floats);
                $body
            }
            VoxelFormat::Float => {
                let $voxels: &[f32] = $floats;
                $body
            }
        }
    };
}
use with_voxels;

/// Voxels that are open for reading.
#[derive(Clone, Copy)]
pub struct VoxelView<'a> {
    /// As in [`Voxels`](glisk_paint::list::Voxels).
    pub size: [usize; 3],
    /// As above.
    pub format: VoxelFormat,
    /// Their bytes, padded to whole floats.
    pub floats: &'a [f32],
}
