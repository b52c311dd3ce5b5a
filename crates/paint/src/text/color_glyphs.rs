//! Glyphs with colours of their own, such as emoji. They are drawn as images.

use super::{Face, colr};
use crate::canvas::{Raster, RasterKey};
use crate::list::GlyphRun;
use crate::{Canvas, Color, Image, Rect, Texture};
use glam::{DAffine2, DMat2, dvec2};
use skrifa::font::glyph::bitmap::{BitmapGlyph, BitmapSource, Pixels};
use std::sync::Arc;

/// A colour glyph of more pixels to the em is enlarged from this size.
const MAX_SIZE: f64 = 1024.0;
/// A bitmap with a longer side, in pixels, is taken to be damaged.
const MAX_BITMAP_SIDE: u32 = 2048;

impl Canvas {
    /// Draws the colour glyphs of `run`, which is at the end of the list's glyphs, and removes them.
    #[cold]
    pub(super) fn take_color_glyphs(&mut self, face: &Arc<Face>, run: &mut GlyphRun) {
        let glyphs = self.list.glyphs.split_off(run.glyphs.start);
        let quarter_pixels = (run.size.min(MAX_SIZE) * 4.0).round() as u32;
        let (size, foreground) = (quarter_pixels as f32 / 4.0, Color { a: 255, ..run.color });
        for glyph in glyphs {
            let origin = run.origin + run.axes.x_axis * run.size * f64::from(glyph.x);
            let near = Rect { min: origin - 4.0 * run.size, max: origin + 4.0 * run.size };
            if !near.overlaps(self.state.clip_rect()) {
                continue;
            }
            let key =
                RasterKey::Glyph { face: face.id(), glyph: glyph.id, quarter_pixels, foreground };
            let draw = || {
                colr::paint(face, glyph.id, size, foreground)
                    .or_else(|| bitmap(face, glyph.id, size))
            };
            let Some(raster) = self.rasters.get(key, draw) else {
                self.list.glyphs.push(glyph);
                continue;
            };
            // On whole pixels and at its own size, the image is not blurred.
            let to_pixels = match run.axes == DMat2::IDENTITY && run.size <= MAX_SIZE {
                true => DAffine2::from_translation(origin.round()),
                false => {
                    DAffine2::from_mat2_translation(run.axes * (run.size / f64::from(size)), origin)
                }
            };
            self.draw_raster(&raster, to_pixels, Color { a: run.color.a, ..Color::WHITE });
        }
        run.glyphs.end = self.list.glyphs.len();
    }
}

/// Reads a glyph from a `CBDT` or `sbix` table, and places it for an em of `size`.
fn bitmap(face: &Face, glyph: u16, size: f32) -> Option<Raster> {
    let found = face.instance.bitmap_strikes().select_bitmap(glyph.into(), Some(size))?;
    let (extents, scale) = (found.extents(), f64::from(size * face.unit));
    let min = dvec2(extents.x_bearing.into(), (-extents.y_bearing).into()) * scale;
    let rect = Rect { min, max: min + dvec2(extents.width.into(), extents.height.into()) * scale };
    let image = decode(&found).filter(|_| found.source() != BitmapSource::Ebdt)?;
    Some(Raster { texture: Texture::new(image), rect })
}

fn decode(glyph: &BitmapGlyph) -> Option<Image> {
    let pixmap = match glyph.pixels() {
        Pixels::Png(file) => {
            // The PNG's own width and height follow its signature and the name of its first chunk.
            let sides =
                file.get(16..24)?.as_chunks().0.iter().map(|side| u32::from_be_bytes(*side));
            sides.max().filter(|&side| side <= MAX_BITMAP_SIDE)?;
            tiny_skia::Pixmap::decode_png(file).ok()?
        }
        Pixels::Bgra(bgra) => {
            let rgba = bgra.data().as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]);
            let size = tiny_skia::IntSize::from_wh(bgra.width(), bgra.height())?;
            tiny_skia::Pixmap::from_vec(rgba.collect(), size)?
        }
        Pixels::Mask(_) => return None,
    };
    Some(crate::canvas::straight_image(&pixmap))
}
