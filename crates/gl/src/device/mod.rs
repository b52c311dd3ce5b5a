//! The only caller of GL. It offers safe calls on typed handles, and skips redundant state changes.
//!
//! What is known about the driver is in four separate places: [`Capabilities`] (what it can do),
//! [`Limits`] (how much), [`Workarounds`] (what it does wrongly or slowly) and the state cache.
//!
//! Every `unsafe` block here relies on the promise made to [`Device::new`]: the context is current.
//! Beyond that, each says why the driver will not read or write outside the memory it is given.
#![allow(unsafe_code)]

mod buffer;
mod capabilities;
mod draw;
mod flush;
mod format;
#[cfg(not(target_family = "wasm"))]
mod host_attributes;
#[cfg(not(target_family = "wasm"))]
mod host_state;
#[cfg(not(target_family = "wasm"))]
mod loader;
mod mapping;
mod occlusion_query;
mod program;
mod read;
mod state;
mod target;
#[cfg(test)]
pub mod tests;
mod texels;
mod texture;
mod timer;
mod uniform;
mod vertices;
mod workarounds;

pub use buffer::{Buffer, BufferKind, BufferUsage};
pub use capabilities::{Capabilities, Limits};
pub use draw::{IndexType, Indices, PrimitiveMode};
pub use format::Format;
pub use mapping::Fence;
pub use program::{BuildError, ProgramId, ProgramInterface, ProgramSource, Stage};
pub use read::{ReadBuffer, ReadMapping};
pub use state::{Blending, Depth, PipelineState, PixelRect};
pub use target::{DepthBuffer, Framebuffer, Multisampling, RenderTarget, TargetDescriptor};
pub use texture::{GpuTexture, TextureDescriptor, TextureKind};
pub use uniform::{ActiveUniform, UniformSlot, UniformType};
pub use vertices::{Attribute, Component, Source, StepMode, Stream};
pub use workarounds::{GlInfo, Workarounds};

use crate::software::throttle::Throttle;
use crate::tuning::Tuning;
use glisk_paint::{Error, GlLevel, Result};
use glow::HasContext;

/// What the renderer has asked of the driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Draw calls.
    pub draw_calls: u64,
    /// Bytes of vertices, indices and pixels sent.
    pub bytes_uploaded: u64,
    /// Buffers, textures, framebuffers and programs made.
    pub objects_created: u64,
    /// Uniforms looked up by name.
    pub uniform_lookups: u64,
    /// GL objects that exist now.
    pub live_objects: u64,
}

pub struct Device {
    gl: glow::Context,
    pub info: GlInfo,
    pub capabilities: Capabilities,
    pub limits: Limits,
    pub workarounds: Workarounds,
    pub counts: Counts,
    state: state::StateCache,
    programs: program::Programs,
    vertices: vertices::VertexState,
    timer: timer::Timer,
    throttle: Throttle,
    /// Signals when the work before the last throttling flush is done.
    flush_fence: Option<Fence>,
    /// `None` if the device was not made from a loader.
    #[cfg(not(target_family = "wasm"))]
    pointer_functions: Option<host_attributes::PointerFunctions>,
    /// What [`Device::draw_texels`] attaches its target to.
    texel_framebuffer: Option<glow::Framebuffer>,
    /// Whether the last framebuffer bound was the window's.
    window_was_bound: bool,
    /// Why an object could not be created or filled, until `check_errors` reports it.
    failure: Option<String>,
}

impl Device {
    /// # Safety
    /// The context must be current now, and during every later call.
    pub unsafe fn new(gl: glow::Context, level: GlLevel, tuning: Tuning) -> Result<Self> {
        capabilities::check_requirements(&gl, level)?;
        let limits = Limits::query(&gl, level);
        let info = GlInfo::query(&gl, level, limits.texture_size);
        let capabilities = Capabilities::query(&gl, level);
        let workarounds = Workarounds::new(&info, tuning);
        let (counts, state, programs, vertices, timer, throttle) = Default::default();
        Ok(Self {
            gl,
            info,
            capabilities,
            limits,
            workarounds,
            counts,
            state,
            programs,
            vertices,
            timer,
            throttle,
            flush_fence: None,
            #[cfg(not(target_family = "wasm"))]
            pointer_functions: None,
            texel_framebuffer: None,
            window_was_bound: false,
            failure: None,
        })
    }

    /// Counts a new object, or records why it could not be created.
    fn track<T>(&mut self, object: Result<T, String>) -> Option<T> {
        let object = object.map_err(|problem| self.failure = Some(problem)).ok()?;
        self.counts.objects_created += 1;
        self.counts.live_objects += 1;
        Some(object)
    }

    /// The error for a descriptor that asks for a `feature` which this context lacks.
    pub fn unsupported(&self, feature: &str) -> Error {
        let GlInfo { level, renderer, .. } = &self.info;
        Error::Gl(format!("this {} context ({renderer}) does not support {feature}", level.name()))
    }

    /// Reports what has gone wrong since the last check. It can stall a threaded driver.
    pub fn check_errors(&mut self) -> Result<()> {
        self.take_problem().map_or(Ok(()), |problem| {
            Err(Error::Gl(format!("the GL driver ({}) failed: {problem}", self.info.renderer)))
        })
    }

    fn take_problem(&mut self) -> Option<String> {
        // SAFETY: no memory is passed.
        let next = || unsafe { self.gl.get_error() };
        let (first, failure) = (next(), self.failure.take());
        if first != glow::NO_ERROR {
            // A driver may hold several errors. Any left over would be blamed on a later frame.
            (0..8).find(|_| next() == glow::NO_ERROR);
        }
        match first {
            glow::NO_ERROR => failure,
            glow::OUT_OF_MEMORY => {
                Some("it is out of memory; use smaller or fewer pictures and meshes".into())
            }
            code => Some(format!("error {code:#06x}")),
        }
    }

    /// Deletes the objects that the device made for its own use.
    pub fn release(&mut self) {
        self.release_vertices();
        self.release_timer();
        self.release_texel_framebuffer();
        self.flush_fence.take().into_iter().for_each(|fence| self.wait_for(fence));
    }
}
