//! Pictures that the CPU draws at their size on screen, and that are kept as textures: colour glyphs
//! and icons.

use super::Canvas;
use crate::{Color, Image, Rect, Texture};
use glam::DAffine2;
use rustc_hash::FxHashMap;

/// When the recent pictures have more pixels than this, the older ones are dropped.
const MAX_RECENT_PIXELS: usize = 8 << 20;
/// What an entry costs besides its pixels, counted as pixels.
const ENTRY_PIXELS: usize = 2048;

#[derive(Clone)]
pub(crate) struct Raster {
    pub texture: Texture,
    /// Where it goes, in device pixels from the origin of what it shows.
    pub rect: Rect,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum RasterKey {
    Glyph {
        face: usize,
        glyph: u16,
        quarter_pixels: u32,
        foreground: Color,
    },
    #[cfg(feature = "svg")]
    Icon(crate::icon::IconKey),
}

/// `None` records that there is no such picture.
#[derive(Default)]
pub(crate) struct Rasters {
    recent: FxHashMap<RasterKey, Option<Raster>>,
    older: FxHashMap<RasterKey, Option<Raster>>,
    recent_pixels: usize,
}

impl Rasters {
    pub fn get(&mut self, key: RasterKey, draw: impl FnOnce() -> Option<Raster>) -> Option<Raster> {
        if let Some(known) = self.recent.get(&key) {
            return known.clone();
        }
        let raster = self.older.remove(&key).unwrap_or_else(draw);
        if self.recent_pixels > MAX_RECENT_PIXELS {
            (self.older, self.recent_pixels) = (std::mem::take(&mut self.recent), 0);
        }
        let [width, height] = raster.as_ref().map_or([0; 2], |it| it.texture.size());
        self.recent_pixels += width as usize * height as usize + ENTRY_PIXELS;
        self.recent.entry(key).or_insert(raster).clone()
    }
}

/// Converts from premultiplied alpha.
pub(crate) fn straight_image(pixmap: &tiny_skia::Pixmap) -> Image {
    Image::from_fn([pixmap.width(), pixmap.height()], |x, y| {
        let color = pixmap.pixels()[(y * pixmap.width() + x) as usize].demultiply();
        [color.red(), color.green(), color.blue(), color.alpha()].into()
    })
}

impl Canvas {
    /// Draws `raster` through `to_pixels`, whatever the canvas's own transform.
    pub(crate) fn draw_raster(&mut self, raster: &Raster, to_pixels: DAffine2, tint: Color) {
        let saved = (self.state.transform, self.state.flip);
        (self.state.transform, self.state.flip) = (to_pixels, glam::DVec2::ONE);
        self.image_at_checkpoint(&raster.texture, raster.rect).tint(tint);
        (self.state.transform, self.state.flip) = saved;
    }
}
