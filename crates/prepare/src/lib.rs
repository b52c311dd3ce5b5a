//! Prepares a [`DrawList`](glisk_paint::list::DrawList) for a GPU: strokes and fills paths, packs
//! glyphs and small textures into atlases, batches 2D shapes, and culls, groups and sorts 3D objects.
//! Start at [`Preparer`]. This crate knows nothing of GL or of any driver, and never changes the list.
#![forbid(unsafe_code)]

mod array_policy;
mod batch;
mod batcher;
mod image;
pub mod limits;
mod path;
mod polyline;
mod preparer;
mod record;
mod scene;
mod span;
mod text;
pub mod volume;

pub use array_policy::ArrayPolicy;
pub use batch::{Batch, BatchData, BatchRun};
pub use path::{FillStrategy, TOLERANCE as PATH_TOLERANCE};
pub use polyline::PreparedPolyline;
pub use preparer::{Op, OpKind, PreparedList, Preparer};
pub use record::{GradientRecord, Kind, KindSet, Mask, Patch, Record, RecordBlend};
pub use scene::{
    Draw, Drawable, Group, JointMatrix, MeshInstances, PreparedScene, Shadow, Sphere,
    UnorderedRegion,
};
pub use text::AtlasPage;
