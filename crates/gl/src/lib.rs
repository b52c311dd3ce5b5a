//! Draws a [`DrawList`](glisk_paint::list::DrawList) with OpenGL 3.3 core, ES 3.0 or ES 2.0, after
//! [`glisk_prepare`] has turned it into ops. This crate knows nothing of windows or files: it is
//! given a context that is current.
//!
//! Each module imports only from the rows below its own.
//!
//! | Module | Job |
//! |---|---|
//! | `renderer` | Runs a frame: has the list prepared, picks each op's framebuffer, and presents the picture. |
//! | `passes`, `readback` | Turn ops into draw calls; copy the picture to an image. |
//! | `resources` | Keeps the GPU's copies of textures, meshes and programs. |
//! | `shaders`, `destination` | Hold the GLSL; map the picture's pixels to a framebuffer's. |
//! | `device` | Makes every GL call, and knows what the driver can and cannot do. |
//! | `compat`, `software` | Hold the CPU code that only ES 2.0, or only a software renderer, needs. |
//! | `samples`, `tuning` | Define the multisampling pattern and the [`Tuning`] setting. |
#![deny(unsafe_code)]

mod compat;
mod destination;
mod device;
mod passes;
mod readback;
mod renderer;
mod resources;
mod samples;
mod shaders;
mod software;
mod tuning;

pub use device::{Counts, Framebuffer, GlInfo};
pub use readback::{DepthAndIds, PendingPicture};
pub use renderer::{Output, Renderer};
pub use tuning::Tuning;
