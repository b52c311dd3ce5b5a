//! Text too large for the atlas, which is filled glyph by glyph as paths.

use crate::batcher::Batcher;
use crate::path::{Fill, Tessellator};
use glam::DAffine2;
use glisk_paint::list::{
    DrawList, Face, GlyphRun, OutlineVerb, PathData, PathDraw, PathStyle, Scaler,
};
use glisk_paint::{Blend, FillRule, Path, Rect};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct GlyphOutlines {
    /// By face id and glyph. They are in ems, with y down.
    outlines: FxHashMap<(usize, u16), Path>,
    /// One glyph's outline in device pixels.
    placed: PathData,
}

impl GlyphOutlines {
    #[inline(never)]
    pub fn add_run(
        &mut self,
        batcher: &mut Batcher,
        tessellator: &mut Tessellator,
        list: &DrawList,
        run: &GlyphRun,
        clip: Rect,
        blend: Blend,
    ) {
        let (face, axes) = (&list.faces[run.face], run.axes * run.size);
        for glyph in &list.glyphs[run.glyphs.clone()] {
            let read = || read_outline(face, glyph.id).unwrap_or_default();
            let outline = self.outlines.entry((face.id(), glyph.id)).or_insert_with(read);
            let origin = run.origin + axes.x_axis * f64::from(glyph.x);
            self.placed.clear();
            let path = PathDraw {
                range: self
                    .placed
                    .add(DAffine2::from_mat2_translation(axes, origin), |it| it.path(outline)),
                style: PathStyle::Fill(FillRule::NonZero),
                color: run.color,
                gradient: None,
            };
            tessellator.add_fill(
                batcher,
                list,
                Fill { data: &self.placed, path: &path, clip, blend },
            );
        }
    }

    pub fn trim(&mut self) {
        const MAX_OUTLINES: usize = 1024;
        if self.outlines.len() > MAX_OUTLINES {
            *self = Self::default();
        }
    }
}

fn read_outline(face: &Face, glyph: u16) -> Option<Path> {
    Some(Scaler::new(face, 1.0, false).outline(glyph)?.steps().fold(
        Path::new(),
        |path, (verb, points)| {
            let at = |index: usize| [points[index].x, -points[index].y];
            match verb {
                OutlineVerb::Move => path.move_to(at(0)),
                OutlineVerb::Line => path.line_to(at(0)),
                OutlineVerb::Quad => path.quad_to(at(0), at(1)),
                OutlineVerb::Cubic => path.cubic_to(at(0), at(1), at(2)),
                OutlineVerb::Close => path.close(),
            }
        },
    ))
}
