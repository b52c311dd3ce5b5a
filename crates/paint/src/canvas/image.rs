//! Draws a texture once, and holds what sprites share with that.

use super::Canvas;
use super::state::State;
use crate::list::{Action, Copies, ImageDraw, Sprite, SpriteLayout, TextureData};
use crate::{Color, Error, Filter, Image, Placement, Rect, Result, Scalar, Texture, xy};
use glam::{DVec2, dvec2};
use glisk_core::ArrayPool;
use rustc_hash::FxHashMap;

/// Looks up the textures that are already in the list, so that drawing one again takes no lock.
#[derive(Default)]
pub(super) struct TextureIndex {
    last: ListedTexture,
    by_revision: FxHashMap<usize, ListedTexture>,
}

#[derive(Clone, Copy, Default)]
struct ListedTexture {
    /// 0 in an empty cache. No texture has that revision.
    revision: usize,
    /// Its index in the list's textures.
    index: usize,
    size: DVec2,
}

impl TextureIndex {
    pub fn clear(&mut self) {
        self.last = ListedTexture::default();
        self.by_revision.clear();
    }
}

impl Canvas {
    /// Adds the current version of `texture` to the list, unless it is already there.
    #[inline]
    fn list_texture(&mut self, texture: &Texture) -> ListedTexture {
        if self.textures.last.revision != texture.data.revision() {
            self.textures.last = self.find_texture(texture);
        }
        self.textures.last
    }

    #[inline(never)]
    fn find_texture(&mut self, texture: &Texture) -> ListedTexture {
        *self.textures.by_revision.entry(texture.data.revision()).or_insert_with(|| {
            let (data, index) = (texture.current(), self.list.textures.len());
            let listed = ListedTexture { revision: data.revision, index, size: xy(data.size()) };
            self.list.textures.push(data);
            listed
        })
    }
}

/// The options that an image and sprites share.
#[derive(Clone, Copy)]
pub(super) struct ImageStyle {
    texture: ListedTexture,
    pub source: Rect,
    pub tint: Color,
    pub filter: Filter,
    mipmaps: bool,
}

impl ImageStyle {
    #[inline]
    pub fn new(canvas: &mut Canvas, texture: &Texture) -> Self {
        let (sampler, texture) = (texture.sampler, canvas.list_texture(texture));
        let source = Rect { min: DVec2::ZERO, max: texture.size };
        Self {
            texture,
            source,
            tint: Color::WHITE,
            filter: sampler.filter,
            mipmaps: sampler.mipmaps,
        }
    }

    /// Returns true if there is something to draw. Drawing a layer into itself is an error.
    #[inline(always)]
    pub fn check(&self, canvas: &mut Canvas) -> bool {
        if canvas.state.target.layer_revision() == Some(self.texture.revision) {
            canvas.fail(Error::argument("image", "a layer cannot be drawn into itself"));
            return false;
        }
        !self.source.is_empty()
    }

    /// Records one copy, if it is in view.
    #[inline(always)]
    pub fn record_one(
        &self,
        canvas: &mut Canvas,
        layout: &SpriteLayout,
        center: DVec2,
        scale: f64,
        angle: f64,
    ) {
        let axes = layout.axes(scale, angle);
        let placement = layout.place(center, axes);
        if placement.shows_within(canvas.state.clip_sides) {
            let index = canvas.list.sprites.len();
            canvas.list.sprites.push(Sprite { placement, tint: self.tint });
            let extent = dvec2(axes.x_axis.length(), axes.y_axis.length());
            self.record(canvas, Copies::Sprites(index..index + 1), extent);
        }
    }

    /// Adds the command that draws `copies`.
    #[inline(always)]
    pub fn record(&self, canvas: &mut Canvas, copies: Copies, min_extent: DVec2) {
        let Self { texture, source, filter, mipmaps, .. } = *self;
        let (list, texture) = (&mut canvas.list, texture.index);
        list.images.push(ImageDraw { texture, source, filter, mipmaps, min_extent, copies });
        canvas.add_command(Action::Image(canvas.list.images.len() - 1));
    }
}

/// The layout of copies that are `size` across in the current coordinates.
#[inline(always)]
pub(super) fn layout(state: &State, size: DVec2) -> SpriteLayout {
    SpriteLayout { to_pixels: state.transform, half_size: size * 0.5 * state.flip }
}

macro_rules! image_options {
    () => {
        /// Draws only this part of the texture, given in the texture's pixels. The default is all
        /// of it.
        pub fn source(&mut self, source: impl Into<Rect>) -> &mut Self {
            self.style.source = source.into();
            self
        }

        /// Multiplies the texture's colour and alpha by `color`. The default is white.
        pub fn tint(&mut self, color: Color) -> &mut Self {
            self.style.tint = color;
            self
        }

        /// Overrides the texture's own filter.
        pub fn filter(&mut self, filter: Filter) -> &mut Self {
            self.style.filter = filter;
            self
        }
    };
}
pub(super) use image_options;

/// The options of [`Canvas::image`]. It draws when dropped.
pub struct ImageCall<'a> {
    canvas: &'a mut Canvas,
    style: ImageStyle,
    placement: Placement,
    angle: f64,
    flip: DVec2,
}

impl ImageCall<'_> {
    image_options!();

    /// Rotates the image about its centre by `angle` radians, from +x towards +y.
    pub fn rotation(&mut self, angle: impl Scalar) -> &mut Self {
        self.angle = angle.to_f64();
        self
    }

    /// Mirrors the image horizontally if `x` is true, and vertically if `y` is true.
    pub fn flip(&mut self, x: bool, y: bool) -> &mut Self {
        self.flip = DVec2::select([x, y].into(), DVec2::NEG_ONE, DVec2::ONE);
        self
    }
}

impl Drop for ImageCall<'_> {
    #[inline]
    fn drop(&mut self) {
        let (canvas, style) = (&mut *self.canvas, &self.style);
        let rect = canvas.place(self.placement, style.source.size());
        let layout = layout(&canvas.state, rect.size() * self.flip);
        if style.check(canvas) {
            style.record_one(canvas, &layout, rect.center(), 1.0, self.angle);
        }
    }
}

impl Canvas {
    /// Creates a texture to draw in this frame only, in memory that the GPU can read. `fill` must
    /// write every pixel, and return whether all are opaque.
    #[doc(hidden)]
    pub fn frame_texture(
        &mut self,
        name: &str,
        size: [u32; 2],
        fill: impl FnOnce(&mut [Color]) -> Result<bool>,
    ) -> Result<Texture> {
        let length = size[0] as usize * size[1] as usize;
        Ok(Texture::from_data(if length < ArrayPool::MIN_LENGTH {
            let mut image = Image::default();
            image.resize(size);
            TextureData::Pixels { opaque: fill(image.pixels_mut())?, image }
        } else {
            let fill = |floats: &mut [f32]| fill(bytemuck::cast_slice_mut(floats));
            let (pixels, opaque) = self.list.pool.create(name, length, fill)?;
            TextureData::Pooled { size, pixels, opaque: opaque? }
        }))
    }

    /// Returns the rectangle of a picture whose own size is `size` logical pixels.
    #[inline]
    pub(crate) fn place(&self, placement: Placement, size: DVec2) -> Rect {
        let State { pixel_scale, world_scale, flip, .. } = self.state;
        match placement {
            Placement::Rect(rect) => rect,
            Placement::Corner(corner) => {
                Rect::between(corner, corner + size * flip * pixel_scale / world_scale)
            }
        }
    }

    /// Draws `texture` stretched over `rect`. Given only a top left corner, it keeps its size in
    /// logical pixels. A 2D camera does not mirror it, although its y points up.
    #[inline]
    pub fn image<'a>(&'a mut self, texture: &Texture, rect: impl Into<Placement>) -> ImageCall<'a> {
        self.checkpoint().image_at_checkpoint(texture, rect)
    }

    #[inline]
    pub(super) fn image_at_checkpoint<'a>(
        &'a mut self,
        texture: &Texture,
        rect: impl Into<Placement>,
    ) -> ImageCall<'a> {
        ImageCall {
            style: ImageStyle::new(self, texture),
            canvas: self,
            placement: rect.into(),
            angle: 0.0,
            flip: DVec2::ONE,
        }
    }
}
