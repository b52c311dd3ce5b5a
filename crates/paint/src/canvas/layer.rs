//! Layers: textures that a canvas can draw into.

use super::state::State;
use super::{Canvas, Scope};
use crate::list::TextureData;
use crate::{Error, Point, Sampler, Texture, Wrap, xy};
use glam::{DVec2, UVec2};
use glisk_core::Shared;

/// A texture to draw into, also known as a render target. It starts transparent, and keeps its
/// pixels from frame to frame. It can be used wherever a [`Texture`] can. Each window or offscreen
/// picture has its own copy of the pixels.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let trails = Layer::new();
/// // Each frame:
/// let mut layer = canvas.layer(&trails);
/// layer.fade(0.05);
/// layer.circle([160, 120], 4, Color::GOLD);
/// drop(layer);
/// canvas.image(&trails, canvas.area());
/// ```
#[derive(Clone, Debug)]
pub struct Layer {
    texture: Texture,
    size: Option<DVec2>,
}

impl Layer {
    /// The largest width or height of a layer, in device pixels.
    pub const MAX_SIZE: u32 = 16_384;

    /// Creates a layer with the size of the canvas that draws into it. It is cleared when that size
    /// changes.
    pub fn new() -> Self {
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() };
        Self {
            texture: Texture {
                data: Shared::new(TextureData::Layer { size: [1, 1], is_float: false }),
                sampler,
            },
            size: None,
        }
    }

    /// Creates a layer with a fixed size in logical pixels. Drawing into it is an error unless each
    /// side is between 1 and [`MAX_SIZE`](Self::MAX_SIZE) device pixels.
    pub fn with_size(size: impl Point<2>) -> Self {
        Self { size: Some(xy(size)), ..Self::new() }
    }

    /// Creates a layer of floats, for a simulation in a shader or for many faint shapes. `size` is
    /// in its own pixels, whatever the scale factor. ES 2.0 has no such layers.
    ///
    /// A shader's results are not clamped to 0 to 1, and with blending off its alpha is just a fourth
    /// number. A shader reads the numbers as they were stored.
    pub fn float(size: impl Point<2>) -> Self {
        let mut layer = Self::with_size(size);
        layer.data.replace(TextureData::Layer { size: [1, 1], is_float: true });
        layer.texture.sampler.mipmaps = false;
        layer
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self::new()
    }
}

impl std::ops::Deref for Layer {
    type Target = Texture;

    fn deref(&self) -> &Texture {
        &self.texture
    }
}

impl Canvas {
    /// Starts a scope that draws into `layer`. It begins with no transform or clip, and normal
    /// blending.
    pub fn layer(&mut self, layer: &Layer) -> Scope<'_> {
        let mut scope = self.scope();
        scope.draw_into(layer);
        scope
    }

    /// Like [`layer`](Self::layer), but lasts for the rest of the current scope.
    pub fn draw_into(&mut self, layer: &Layer) -> &mut Self {
        let canvas_size = UVec2::from(self.list.size).as_dvec2().max(DVec2::ONE);
        let is_float = layer.current().is_float();
        let scale_factor = if is_float { 1.0 } else { self.list.scale_factor };
        let wanted = layer.size.map_or(canvas_size, |size| (size * scale_factor).round());
        let valid = layer.size.is_none()
            || (wanted.cmpge(DVec2::ONE) & wanted.cmple(DVec2::splat(Layer::MAX_SIZE.into())))
                .all();
        if !valid {
            let problem =
                format!("each side must be 1 to {} pixels, got {wanted}", Layer::MAX_SIZE);
            self.fail(Error::argument("layer size", problem));
        }
        let size = if valid { wanted.as_uvec2().into() } else { [1, 1] };
        if layer.current().size() != size {
            layer.data.replace(TextureData::Layer { size, is_float });
        }
        self.leave_target();
        self.state = State::new(size, scale_factor, Some(layer.current()));
        self
    }
}
