//! Blending, depth testing, face culling and the scissor, set only when they change.

use super::capabilities::MAX_TEXTURE_UNITS;
use super::{Device, Framebuffer};
use glisk_paint::{Cull, GlLevel};
use glow::HasContext;

/// A rectangle in a framebuffer's pixels, from its bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// How a premultiplied fragment combines with the pixel in the framebuffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blending {
    Replace,
    /// Porter-Duff "source over".
    Over,
    Add,
    /// Multiplies the pixel by the fragment over white.
    Multiply,
    /// Adds a fragment with straight alpha, but only as much of it as brings the pixel's alpha to 1.
    Saturate,
    /// Multiplies the pixel by one minus the fragment's alpha.
    Erase,
    /// Interpolates from the pixel (0) to the fragment (1).
    Mix(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Off,
    /// For blended draws. A polygon offset wins ties, so glass on a floor does not z-fight.
    Test,
    TestAndWrite,
    /// Gives a fragment the same depth as `Test` does, and writes it.
    OffsetAndWrite,
}

/// The fixed-function state of a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineState {
    pub blending: Blending,
    pub depth: Depth,
    pub cull: Cull,
    /// Whether front faces wind clockwise, as they do under a mirroring transform.
    pub clockwise_front: bool,
}

impl PipelineState {
    /// No depth test and no face culling.
    pub const fn for_2d(blending: Blending) -> Self {
        Self { blending, depth: Depth::Off, cull: Cull::None, clockwise_front: false }
    }
}

/// What the driver is known to have set. `None` is unknown.
#[derive(Clone, Copy, Default)]
pub(super) struct StateCache {
    /// The framebuffer that is drawn into, and its size.
    pub framebuffer: Option<(Framebuffer, [u32; 2])>,
    pub pipeline: Option<PipelineState>,
    pub scissor: Option<PixelRect>,
    /// The texture last bound on each unit.
    pub textures: [Option<glow::Texture>; MAX_TEXTURE_UNITS],
}

impl Device {
    /// Forgets the cached state, since others may share the context, and sets what never changes.
    pub fn begin_frame(&mut self) {
        (self.state, self.throttle, self.programs.current) = Default::default();
        let gl = &self.gl;
        // SAFETY: no memory is passed. Transfers rely on this alignment: rows have no padding.
        unsafe {
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.enable(glow::SCISSOR_TEST);
            gl.disable(glow::DITHER);
            gl.depth_func(glow::LESS);
            gl.polygon_offset(-0.25, -4.0);
            if self.info.level == GlLevel::Gl3 {
                gl.enable(glow::PROGRAM_POINT_SIZE);
            }
        }
        self.begin_vertices();
    }

    /// Turns the scissor off, so that a buffer swap or a blit reaches the whole framebuffer.
    pub fn end_frame(&mut self) {
        self.set_enabled(glow::SCISSOR_TEST, false);
        self.end_vertices();
    }

    pub(super) fn set_enabled(&self, flag: u32, on: bool) {
        // SAFETY: no memory is passed.
        unsafe { if on { self.gl.enable(flag) } else { self.gl.disable(flag) } }
    }

    pub fn set_scissor(&mut self, rect: PixelRect) {
        if self.state.scissor.replace(rect) != Some(rect) {
            // SAFETY: no memory is passed.
            unsafe { self.gl.scissor(rect.x, rect.y, rect.width, rect.height) }
        }
    }

    pub fn set_pipeline(&mut self, pipeline: PipelineState) {
        let PipelineState { blending, depth, cull, clockwise_front } = pipeline;
        let old = self.state.pipeline.replace(pipeline);
        if old.map(|old| old.blending) != Some(blending) {
            self.set_blending(blending);
        }
        if old.map(|old| (old.depth, old.cull, old.clockwise_front))
            != Some((depth, cull, clockwise_front))
        {
            self.set_enabled(glow::DEPTH_TEST, depth != Depth::Off);
            let is_offset = matches!(depth, Depth::Test | Depth::OffsetAndWrite);
            self.set_enabled(glow::POLYGON_OFFSET_FILL, is_offset);
            self.set_enabled(glow::CULL_FACE, cull != Cull::None);
            // SAFETY: no memory is passed.
            unsafe {
                self.gl.depth_mask(depth != Depth::Test);
                self.gl.cull_face(if cull == Cull::Front { glow::FRONT } else { glow::BACK });
                self.gl.front_face(if clockwise_front { glow::CW } else { glow::CCW });
            }
        }
    }

    fn set_blending(&self, blending: Blending) {
        use glow::{CONSTANT_ALPHA, ONE, ONE_MINUS_CONSTANT_ALPHA, ONE_MINUS_SRC_ALPHA, ZERO};
        self.set_enabled(glow::BLEND, blending != Blending::Replace);
        let (source_factor, destination_factor, constant) = match blending {
            Blending::Replace => return,
            Blending::Over => (ONE, ONE_MINUS_SRC_ALPHA, 0.0),
            Blending::Add => (ONE, ONE, 0.0),
            Blending::Multiply => (glow::DST_COLOR, ONE_MINUS_SRC_ALPHA, 0.0),
            Blending::Saturate => (glow::SRC_ALPHA_SATURATE, ONE, 0.0),
            Blending::Erase => (ZERO, ONE_MINUS_SRC_ALPHA, 0.0),
            Blending::Mix(weight) => (CONSTANT_ALPHA, ONE_MINUS_CONSTANT_ALPHA, weight),
        };
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.blend_equation(glow::FUNC_ADD);
            self.gl.blend_func(source_factor, destination_factor);
            self.gl.blend_color(0.0, 0.0, 0.0, constant);
        }
    }

    /// Clears inside the scissor. Clearing colour and depth together spares a tile-based GPU a
    /// flush.
    pub fn clear(&mut self, color: Option<[f32; 4]>, depth: bool) {
        if depth {
            // A clear obeys the depth mask, and this state turns the mask on.
            self.set_pipeline(PipelineState::for_2d(Blending::Over));
        }
        // SAFETY: no memory is passed.
        unsafe {
            if let Some([r, g, b, a]) = color {
                self.gl.clear_color(r, g, b, a);
            }
            self.gl.clear(
                color.map_or(0, |_| glow::COLOR_BUFFER_BIT)
                    | if depth { glow::DEPTH_BUFFER_BIT } else { 0 },
            );
        }
    }
}
