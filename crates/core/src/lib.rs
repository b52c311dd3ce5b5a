//! Types and helpers that all of Glisk's crates share: colours, rectangles, images, errors, input
//! state and versioned resources. This crate knows nothing of drawing.
#![forbid(unsafe_code)]

mod args;
mod bounds;
pub mod clipping;
mod color;
mod error;
mod file;
mod gpu_array;
mod image;
mod input;
mod level;
mod memory;
pub mod parallel;
mod pool;
mod rect;
mod resource;
mod rotation;
pub mod round;
mod watch;

pub use args::{Coordinates, Point, Quaternion, Scalar, Size, Transform3, extend_to_3d, xy, xyz};
pub use bounds::Bounds;
pub use color::{Color, linear_to_srgb, srgb_to_linear};
pub use error::{Error, Result, check_length, warn};
pub use file::{read_file, read_file_prefix};
pub use glam;
pub use gpu_array::{Element, GpuArray, GpuMemory, Registration};
pub use image::{Image, copy_pixels};
pub use input::{Button, Drag, Event, Input, Key, KeyboardClaim, Switch, Touch};
pub use level::{GlLevel, is_software_renderer};
pub use memory::{check_memory, recycle, reserve};
pub use pool::{ArrayPool, Block, Memory, PooledArray, PooledFloats};
pub use rect::{Extent, Placement, Rect};
pub use resource::{Shared, Version, lock, unique_id};
pub use rotation::Rotation;
pub use watch::FileWatcher;
/// `std::time::Instant`, or in a browser, where that panics, its equal on the page's clock.
pub use web_time::Instant;

/// Returns `std::process::id()`, or 0 in a browser, where that panics.
pub fn process_id() -> u32 {
    if cfg!(target_family = "wasm") { 0 } else { std::process::id() }
}
