//! Prepares text: as quads that show glyphs from an atlas, rasterised at their exact size on screen,
//! or as filled outlines if it is very large.

mod atlas;
mod emitter;
mod outlines;

pub use atlas::AtlasPage;

use crate::batcher::Batcher;
use crate::path::Tessellator;
use crate::record::{Kind, KindSet};
use atlas::{GlyphAtlas, StrikeKey};
use emitter::GlyphEmitter;
use glam::DMat2;
use glisk_core::{reserve, round};
use glisk_paint::list::{DrawList, GlyphRun};
use glisk_paint::{Blend, Rect, Result};
use outlines::GlyphOutlines;

/// The largest em, in device pixels, that is drawn from the atlas.
const MAX_ATLAS_SIZE: f64 = 160.0;

#[derive(Default)]
pub(crate) struct TextPreparer {
    atlas: GlyphAtlas,
    outlines: GlyphOutlines,
}

impl TextPreparer {
    #[inline(always)]
    pub fn add_run(
        &mut self,
        batcher: &mut Batcher,
        tessellator: &mut Tessellator,
        list: &DrawList,
        run: &GlyphRun,
        clip: impl FnOnce() -> Rect,
        blend: Blend,
    ) -> Result<()> {
        if run.size > MAX_ATLAS_SIZE {
            self.outlines.add_run(batcher, tessellator, list, run, clip(), blend);
            return Ok(());
        }
        let (face, mut glyphs) = (&list.faces[run.face], &list.glyphs[run.glyphs.clone()]);
        if batcher.records.capacity() - batcher.records.len() < glyphs.len() {
            reserve("text", &mut batcher.records, glyphs.len())?;
        }
        // Text along a row or a column of pixels is snapped to them and hinted, which keeps it sharp.
        let is_identity = run.axes == DMat2::IDENTITY;
        let snapped = if is_identity { Some(run.axes) } else { snap_axes(run.axes) };
        let emitter = match snapped {
            Some(axes) => GlyphEmitter::new(run, round::dvec2(run.origin), axes, blend),
            None => GlyphEmitter::new(run, run.origin, run.axes, blend),
        };
        let transformed = !is_identity && snapped != Some(DMat2::IDENTITY);
        let key = StrikeKey {
            face: face.id(),
            quarter_pixels: (run.size * 4.0 + 0.5) as u32,
            hinted: snapped.is_some(),
        };
        let strike = self.atlas.strike(face, key);

        // Usually every glyph is on the batch's page already, and one turn of the loop emits them all.
        let mut page = batcher.open_page();
        loop {
            if let Some(page) = page {
                batcher.begin_glyphs(page, transformed);
                let strike = &self.atlas.strikes[strike];
                if let Some(extent) = emitter.emit(&mut glyphs, strike, page, &mut batcher.records)
                {
                    batcher.note(KindSet::of(&[Kind::Glyph]), extent);
                }
            }
            let [next, rest @ ..] = glyphs else { break };
            page = self.atlas.page_of(face, strike, next.id, emitter.position(next).subpixel);
            if page.is_none() {
                glyphs = rest;
            }
        }
        Ok(())
    }

    pub fn pages(&self) -> &[AtlasPage] {
        &self.atlas.pages
    }

    /// Empties any cache that has grown too large. No record may still refer to the atlas.
    pub fn trim(&mut self) {
        self.atlas.trim();
        self.outlines.trim();
    }
}

/// `axes` rounded to whole numbers, if they run along the rows and columns of pixels.
#[inline]
fn snap_axes(axes: DMat2) -> Option<DMat2> {
    let rounded = DMat2::from_cols(round::dvec2(axes.x_axis), round::dvec2(axes.y_axis));
    (axes.abs_diff_eq(rounded, 1e-6) && rounded.x_axis.dot(rounded.y_axis) == 0.0)
        .then_some(rounded)
}
