//! Bakes several images into one texture, where a file combines more than a material can.

use super::Builder;
use crate::{MAX_IMAGE_PIXELS, check_memory};
use glisk_core::Version;
use glisk_paint::glam::{UVec2, Vec2};
use glisk_paint::list::TextureData;
use glisk_paint::{Color, Image, Texture};
use image::{ImageBuffer, Rgba, imageops};
use rayon::prelude::*;
use std::sync::Arc;

/// The pixels of a decoded texture, to sample.
pub struct Source(Arc<Version<TextureData>>);

impl Source {
    pub fn new(texture: &Texture) -> Self {
        Self(texture.current())
    }

    pub fn size(&self) -> UVec2 {
        self.0.size().into()
    }

    /// Returns the colour at `uv`, which is clamped, for a texture of `baked_size` pixels. An image
    /// of another size is interpolated.
    #[inline]
    pub fn sample(&self, uv: Vec2, baked_size: UVec2) -> Color {
        let Some(image) = self.0.image() else { return Color::WHITE };
        let (size, uv) = (UVec2::from(image.size()), uv.clamp(Vec2::ZERO, Vec2::ONE));
        if size == baked_size {
            let pixel = (uv * size.as_vec2()).as_uvec2().min(size - 1);
            return image.pixel(pixel.x, pixel.y);
        }
        ImageBuffer::<Rgba<u8>, _>::from_raw(size.x, size.y, image.bytes())
            .and_then(|pixels| imageops::sample_bilinear(&pixels, uv.x, uv.y))
            .map_or(Color::WHITE, |pixel| pixel.0.into())
    }
}

impl Builder {
    /// Makes a texture from the colour at each pixel's centre, in texture coordinates. Returns
    /// `None`, with a warning, if the model's baked textures would be too large.
    pub fn bake(
        &mut self,
        size: UVec2,
        color_at: impl Fn(Vec2) -> Color + Sync,
    ) -> Option<Texture> {
        let pixels = size.as_u64vec2().element_product();
        let fits = match self.baked_pixels.saturating_add(pixels) {
            ..=MAX_IMAGE_PIXELS => check_memory("pixels", 4 * pixels),
            _ => Err(format!("they would be over the limit of {MAX_IMAGE_PIXELS} pixels")),
        };
        fits.map_err(|why| self.warn(format!("some textures are not combined: {why}"))).ok()?;
        self.baked_pixels += pixels;
        let mut image = Image::new(size.into(), vec![0; 4 * pixels as usize]).ok()?;
        image.pixels_mut().par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = color_at((Vec2::new(x as f32, y as f32) + 0.5) / size.as_vec2());
            }
        });
        Some(Texture::new(image))
    }
}
