//! Text, laid out as runs of glyphs.

use crate::Color;
use glam::{DMat2, DVec2};
use std::ops::Range;

/// Glyphs on one baseline, in one face, size and colour.
#[derive(Clone, Debug)]
pub struct GlyphRun {
    /// An index into [`DrawList::faces`](super::DrawList::faces).
    pub face: usize,
    /// A range of [`DrawList::glyphs`](super::DrawList::glyphs).
    pub glyphs: Range<usize>,
    /// The start of the baseline.
    pub origin: DVec2,
    /// The text's rightward and downward directions. An em along each is that axis times `size`.
    pub axes: DMat2,
    /// The size of an em, in device pixels.
    pub size: f64,
    /// The colour.
    pub color: Color,
    /// Its whole line, as a range of [`DrawList::text`](super::DrawList::text). It is empty if each
    /// glyph shows just its own `character`.
    pub text: Range<u32>,
}

impl GlyphRun {
    /// Its origin with the baseline on a whole pixel, if that runs along a row or a column. This is
    /// where a renderer that hints glyphs puts it.
    pub fn snapped_origin(&self) -> DVec2 {
        let across = self.axes.y_axis.abs().round();
        let is_aligned = super::is_axis_aligned(self.axes) && across.element_sum() == 1.0;
        if is_aligned {
            self.origin + (self.origin.round() - self.origin) * across
        } else {
            self.origin
        }
    }
}

/// A glyph, and its position in its run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its index in the face.
    pub id: u16,
    /// Where its characters start in its run's `text`, in bytes.
    pub cluster: u16,
    /// The character that it shows, or the first of several.
    pub character: char,
    /// Its distance along the baseline from the run's origin, in ems.
    pub x: f32,
}
