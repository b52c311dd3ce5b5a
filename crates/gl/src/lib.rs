//! Plays a [`DrawList`](glisk_paint::list::DrawList) to OpenGL 3.3 core, ES 3.0 or ES 2.0. This
//! crate knows nothing of windows or files: it is given a context that is current.
//!
//! `device` is the only caller of GL, `resources` keeps the GPU's copies of things, `passes` has a
//! file for each kind of drawing, and `shaders` holds the GLSL.
#![deny(unsafe_code)]

mod device;
mod passes;
mod readback;
mod renderer;
mod resources;
mod shaders;
mod surface;

pub use device::{Counts, GlInfo};
pub use renderer::{Output, Renderer};
