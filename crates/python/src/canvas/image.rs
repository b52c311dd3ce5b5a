//! Images and sprites on the canvas.

use super::PyCanvas;
use crate::assets::TextureSource;
use crate::convert::{
    Colors, Convert, Keywords, Located, Object, Pixels, Rows, Values, apply, args, either, options,
    parse,
};
use crate::error::raise;
use glisk::{Color, Filter, Placement, Rect, Texture, glam::DVec2};
use pyo3::prelude::*;

options! {
    struct ImageOptions { source: Rect, tint: Color, interpolation: Filter }
}
options! {
    struct ImageTransform { rotation: f64, flip_x: bool, flip_y: bool }
}
options! {
    struct SpriteOptions<'py> {
        size: DVec2,
        sources: Rows<'py, 4>,
        scales: Values<'py>,
        rotations: Values<'py>,
        tints: Colors<'py>,
    }
}

/// Converts a rectangle, or only its top left corner.
pub fn placement(rect: &Object) -> PyResult<Placement> {
    match rect.len() {
        Ok(2) => DVec2::convert(rect, "rect").map(Placement::Corner),
        _ => Rect::convert(rect, "rect").map(Placement::Rect),
    }
}

#[pymethods]
impl PyCanvas {
    /// Draws a Texture, Layer, Offscreen, array of pixels or pygame Surface over `rect`. If `rect` is only a corner
    /// (x, y), the image keeps its own size. An array is uploaded on every call, so use a Texture
    /// for one that does not change.
    ///
    /// Options: source (the part to draw, in the image's pixels), tint, interpolation ("linear",
    /// "nearest"), rotation (radians about its centre), flip_x and flip_y.
    #[pyo3(signature = (texture, rect, **options))]
    fn image(&self, texture: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let (image, transform): (ImageOptions, ImageTransform) = parse("image", options)?;
        args!(texture: TextureSource<Located<Pixels>>);
        let texture = match texture {
            TextureSource::Texture(texture) => Located::Cpu(texture),
            TextureSource::Pixels(Located::Gpu(pixels)) => Located::Gpu(pixels),
            TextureSource::Pixels(Located::Cpu(pixels)) => {
                let texture = self.0.draw(|canvas| pixels.to_frame_texture(canvas, "texture"))?;
                Located::Cpu(texture.map_err(raise)?)
            }
        };
        let size = match &texture {
            Located::Cpu(texture) => texture.size(),
            Located::Gpu(pixels) => [pixels.shape[1], pixels.shape[0]].map(|side| side as u32),
        };
        let rect = placement(rect)?;
        self.draw(|canvas| {
            let mut call = match &texture {
                Located::Cpu(texture) => canvas.image(texture, rect),
                Located::Gpu(pixels) => canvas.gpu_image(&pixels.array, size, rect),
            };
            apply!(call, image; source, tint);
            apply!(call, transform; rotation);
            image.interpolation.map(|filter| call.filter(filter));
            call.flip(transform.flip_x == Some(true), transform.flip_y == Some(true));
        })
    }

    /// Draws `texture` centred on each of `centers`, of shape (n, 2).
    ///
    /// Options: size (of one sprite), source, tint and interpolation; and sources (of shape
    /// (n, 4)), scales, rotations and tints, which have an entry for each sprite.
    #[pyo3(signature = (texture, centers, **options))]
    fn sprites(
        &self,
        texture: &Object,
        centers: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (image, sprites): (ImageOptions, SpriteOptions) = parse("sprites", options)?;
        args!(texture: Texture, centers: Rows<2>);
        self.draw(|canvas| {
            either!(centers.get(), centers => {
                let mut call = canvas.sprites(&texture, centers);
                apply!(call, image; source, tint);
                apply!(call, sprites; size);
                image.interpolation.map(|filter| call.filter(filter));
                sprites.sources.as_ref().map(|all| either!(all.get(), all => call.sources(all)));
                sprites.scales.as_ref().map(|all| either!(all.get(), all => call.scales(all)));
                sprites.rotations.as_ref().map(|all| either!(all.get(), all => call.rotations(all)));
                sprites.tints.as_ref().map(|tints| call.tints(tints.get()));
            })
        })
    }
}
