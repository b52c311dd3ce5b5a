//! The only caller of GL. It offers safe calls, skips those that change nothing, and gives what
//! ES 2.0 lacks one fallback each.
//!
//! Every `unsafe` block here rests on one promise, made to [`Device::new`]: the context is current.
//! Beyond that, each says why the driver will not read or write outside the memory it is given.
#![allow(unsafe_code)]

mod backlog;
mod buffer;
mod capabilities;
mod draw;
mod guest;
mod host_attributes;
mod program;
mod state;
mod target;
mod texture;
mod timer;
mod vertices;

pub use backlog::PIECE;
pub use buffer::Buffer;
pub use capabilities::{Capabilities, GlInfo};
pub use draw::{Cover, Indices};
pub use program::{ActiveUniform, BuildError, ProgramId, UniformType};
pub use state::{Blending, Depth, PixelRect, Raster};
pub use target::{Target, TargetKind};
pub use texture::{Format, GlTexture};
pub use vertices::{Attribute, Component, Source, Stream, repeat_for_corners};

use glisk_paint::{Error, GlLevel, Result};
use glow::HasContext;
use std::ffi::{CStr, c_void};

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
    pub capabilities: Capabilities,
    pub info: GlInfo,
    pub counts: Counts,
    state: state::Cache,
    programs: program::Programs,
    vertices: vertices::Vertices,
    timer: timer::Timer,
    backlog: backlog::Backlog,
    pointer_calls: host_attributes::PointerCalls,
    /// Whether the last target bound was the context's own surface.
    was_window: bool,
    /// The first object that the driver refused to make.
    failure: Option<String>,
}

impl Device {
    /// # Safety
    /// The context that `loader` serves must be current now, and during every later call.
    pub unsafe fn new(
        mut loader: impl FnMut(&CStr) -> *const c_void,
        level: GlLevel,
    ) -> Result<Self> {
        // glow panics where there is no context, so ask first.
        let get_string = loader(c"glGetString");
        // SAFETY: the loader gives GL's functions, and this is the type of glGetString.
        let current = !get_string.is_null()
            && unsafe {
                let get_string: unsafe extern "system" fn(u32) -> *const u8 =
                    std::mem::transmute(get_string);
                !get_string(glow::VERSION).is_null()
            };
        if !current {
            return Err(Error::Gl(
                "no GL context is current; make one current before making a renderer".into(),
            ));
        }
        // SAFETY: the loader gives GL's functions.
        let pointer_calls = unsafe { host_attributes::PointerCalls::load(&mut loader) };
        // SAFETY: a context is current.
        let gl = unsafe { glow::Context::from_loader_function_cstr(loader) };
        let (capabilities, info) = capabilities::query(&gl, level)?;
        if info.software {
            backlog::keep_freed_memory();
        }
        let (state, programs, vertices, timer, backlog) = Default::default();
        Ok(Self {
            gl,
            capabilities,
            info,
            counts: Counts::default(),
            state,
            programs,
            vertices,
            timer,
            backlog,
            pointer_calls,
            was_window: false,
            failure: None,
        })
    }

    /// Counts a new object, or keeps the reason that there is none.
    fn created<T>(&mut self, object: Result<T, String>) -> Option<T> {
        let object = object.map_err(|problem| self.failure = Some(problem)).ok()?;
        self.counts.objects_created += 1;
        self.counts.live_objects += 1;
        Some(object)
    }

    /// Reports what has gone wrong since the last check. It can stall a threaded driver.
    pub fn check(&mut self) -> Result<()> {
        // SAFETY: no memory is passed.
        let next = || unsafe { self.gl.get_error() };
        let (first, failure) = (next(), self.failure.take());
        if first != glow::NO_ERROR {
            // A driver may hold several errors, and those left would be blamed on a later frame.
            (0..8).find(|_| next() == glow::NO_ERROR);
        }
        let problem = match first {
            glow::NO_ERROR => failure,
            glow::OUT_OF_MEMORY => {
                Some("it is out of memory; use smaller or fewer pictures and meshes".into())
            }
            code => Some(format!("error {code:#06x}")),
        };
        problem.map_or(Ok(()), |problem| {
            Err(Error::Gl(format!("the GL driver ({}) failed: {problem}", self.info.renderer)))
        })
    }

    /// Waits until everything is drawn.
    pub fn wait(&self) {
        // SAFETY: no memory is passed.
        unsafe { self.gl.finish() }
    }

    /// Deletes the device's own objects.
    pub fn release(&mut self) {
        self.release_programs();
        self.release_vertices();
        self.release_timer();
        self.release_backlog();
    }
}
