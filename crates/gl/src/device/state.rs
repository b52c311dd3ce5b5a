//! Blending, depth, culling and the scissor, set only when they change.

use super::Device;
use glisk_paint::{Cull, GlLevel};
use glow::HasContext;

/// x, y, width and height in a framebuffer's own pixels, from its bottom left.
pub type PixelRect = [i32; 4];

/// How a premultiplied fragment combines with its pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blending {
    Replace,
    Over,
    Add,
    /// Takes away as much as the fragment's alpha.
    Erase,
    /// Moves this far towards the fragment.
    Mix(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Off,
    /// For what blends. It wins a tie, so that glass standing on a floor does not flicker.
    Test,
    TestAndWrite,
}

/// The fixed state of a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raster {
    pub blending: Blending,
    pub depth: Depth,
    pub cull: Cull,
    /// Whether fronts run clockwise.
    pub mirrored: bool,
}

impl Raster {
    pub const fn flat(blending: Blending) -> Self {
        Self { blending, depth: Depth::Off, cull: Cull::None, mirrored: false }
    }
}

/// What the driver is known to have set. `None` is unknown.
#[derive(Default)]
pub(super) struct Cache {
    raster: Option<Raster>,
    scissor: Option<PixelRect>,
    pub textures: [Option<glow::Texture>; 16],
}

impl Device {
    /// Forgets what is set, since others may share the context, and sets what never changes.
    pub fn begin(&mut self) {
        self.state = Cache::default();
        self.programs.current = None;
        let gl = &self.gl;
        // SAFETY: no memory is passed. With tight rows, a transfer's size is the one checked.
        unsafe {
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.enable(glow::SCISSOR_TEST);
            gl.disable(glow::DITHER);
            gl.depth_func(glow::LESS);
            gl.polygon_offset(-0.25, -4.0);
            if self.capabilities.level == GlLevel::Gl3 {
                gl.enable(glow::PROGRAM_POINT_SIZE);
            }
        }
        self.begin_vertices();
    }

    /// Lets a swap or a blit reach the whole surface.
    pub fn end(&mut self) {
        self.set_enabled(glow::SCISSOR_TEST, false);
        self.end_vertices();
        self.end_backlog();
    }

    pub(super) fn set_enabled(&self, switch: u32, on: bool) {
        // SAFETY: no memory is passed.
        unsafe { if on { self.gl.enable(switch) } else { self.gl.disable(switch) } }
    }

    pub fn set_scissor(&mut self, rect: PixelRect) {
        if self.state.scissor.replace(rect) != Some(rect) {
            // SAFETY: no memory is passed.
            unsafe { self.gl.scissor(rect[0], rect[1], rect[2], rect[3]) }
        }
    }

    pub fn set_raster(&mut self, raster: Raster) {
        let old = self.state.raster.replace(raster);
        if old.map(|old| old.blending) != Some(raster.blending) {
            self.set_blending(raster.blending);
        }
        if old.map(|old| (old.depth, old.cull, old.mirrored))
            != Some((raster.depth, raster.cull, raster.mirrored))
        {
            self.set_enabled(glow::DEPTH_TEST, raster.depth != Depth::Off);
            self.set_enabled(glow::POLYGON_OFFSET_FILL, raster.depth == Depth::Test);
            self.set_enabled(glow::CULL_FACE, raster.cull != Cull::None);
            // SAFETY: no memory is passed.
            unsafe {
                self.gl.depth_mask(raster.depth != Depth::Test);
                self.gl.cull_face(if raster.cull == Cull::Front {
                    glow::FRONT
                } else {
                    glow::BACK
                });
                self.gl.front_face(if raster.mirrored { glow::CW } else { glow::CCW });
            }
        }
    }

    fn set_blending(&self, blending: Blending) {
        use glow::{CONSTANT_ALPHA, ONE, ONE_MINUS_CONSTANT_ALPHA, ONE_MINUS_SRC_ALPHA, ZERO};
        self.set_enabled(glow::BLEND, blending != Blending::Replace);
        let (added, kept, constant) = match blending {
            Blending::Replace => return,
            Blending::Over => (ONE, ONE_MINUS_SRC_ALPHA, 0.0),
            Blending::Add => (ONE, ONE, 0.0),
            Blending::Erase => (ZERO, ONE_MINUS_SRC_ALPHA, 0.0),
            Blending::Mix(share) => (CONSTANT_ALPHA, ONE_MINUS_CONSTANT_ALPHA, share),
        };
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.blend_equation(glow::FUNC_ADD);
            self.gl.blend_func(added, kept);
            self.gl.blend_color(0.0, 0.0, 0.0, constant);
        }
    }

    /// Clears inside the scissor. Clearing both at once spares a tiled GPU a flush.
    pub fn clear(&mut self, color: Option<[f32; 4]>, depth: bool) {
        if depth {
            self.set_raster(Raster::flat(Blending::Over));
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
