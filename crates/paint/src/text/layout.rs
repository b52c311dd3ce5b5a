//! [`Layouter`], which lays out lines in one font by the quickest route.

use super::font::{Font, FontData};
use super::pairs::PairTable;
use super::shape::{Line, Shaper};
use crate::list::Glyph;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::{Arc, Weak};

/// A canvas's [`Layouter`] for each font that it has drawn with.
#[derive(Default)]
pub(crate) struct Layouters {
    layouters: Vec<(Weak<FontData>, Layouter)>,
    last_used: usize,
}

impl Layouters {
    #[inline]
    pub(super) fn get(&mut self, font: &Font) -> &mut Layouter {
        if !self.layouters.get(self.last_used).is_some_and(|(data, _)| is_of(data, font)) {
            self.last_used = self.find(font);
        }
        &mut self.layouters[self.last_used].1
    }

    #[inline(never)]
    fn find(&mut self, font: &Font) -> usize {
        self.layouters.iter().position(|(data, _)| is_of(data, font)).unwrap_or_else(|| {
            self.layouters.retain(|(data, _)| data.strong_count() > 0);
            self.layouters.push((Arc::downgrade(&font.0), Layouter::new(font)));
            self.layouters.len() - 1
        })
    }
}

#[inline]
fn is_of(data: &Weak<FontData>, font: &Font) -> bool {
    data.as_ptr() == Arc::as_ptr(&font.0)
}

pub(super) struct Layouter {
    pairs: PairTable,
    shaper: Shaper,
    lines: TextCache<Line>,
    /// For lines that are measured once, which would only crowd the cache.
    trial: Line,
    /// By paragraph: the width that it was last wrapped to, and the result.
    pub wrapped: TextCache<(f64, String)>,
}

impl Layouter {
    pub fn new(font: &Font) -> Self {
        let (lines, trial, wrapped) = Default::default();
        Self {
            pairs: PairTable::new(&font.0.face),
            shaper: Shaper::new(font),
            lines,
            trial,
            wrapped,
        }
    }

    /// Appends the glyphs of the first line of `text`, if it takes the fast path. Returns its width
    /// in ems, and the text after its line break.
    #[inline]
    pub fn append_plain_line<'t>(
        &mut self,
        text: &'t str,
        glyphs: &mut Vec<Glyph>,
    ) -> Option<(f32, Option<&'t str>)> {
        // The array is a local while it grows, so that its length stays in a register.
        let (length, mut grown) = (glyphs.len(), std::mem::take(glyphs));
        let line = self.pairs.lay_out(&mut self.shaper, text, |glyph| grown.push(glyph));
        *glyphs = grown;
        if line.is_none() {
            glyphs.truncate(length);
        }
        line
    }

    pub fn shaped(&mut self, text: &str) -> &Line {
        let (line, is_known) = self.lines.entry(text);
        if !is_known {
            self.shaper.shape_line(text, line);
        }
        line
    }

    /// The width of one line, in ems.
    pub fn width(&mut self, text: &str) -> f32 {
        self.plain_width(text).unwrap_or_else(|| self.shaped(text).width)
    }

    /// Like [`width`](Self::width), for a line that is unlikely to be seen again.
    pub fn trial_width(&mut self, text: &str) -> f32 {
        self.plain_width(text).unwrap_or_else(|| {
            self.shaper.shape_line(text, &mut self.trial);
            self.trial.width
        })
    }

    fn plain_width(&mut self, text: &str) -> Option<f32> {
        self.pairs.lay_out(&mut self.shaper, text, |_| ()).map(|(width, _)| width)
    }
}

/// A direct-mapped cache. Its entries' memory is used again, so that it stops allocating.
#[derive(Default)]
pub(super) struct TextCache<T>(Vec<(String, T)>);

impl<T: Default> TextCache<T> {
    const SLOTS: usize = 2048;
    /// Texts of more bytes than this share a few slots, which bounds the memory.
    const LONG: usize = 256;
    const LONG_SLOTS: usize = 32;

    /// Returns the value for `text`, and whether it is already that text's. The default value must
    /// be right for an empty text.
    pub fn entry(&mut self, text: &str) -> (&mut T, bool) {
        self.0.resize_with(Self::SLOTS, Default::default);
        let slots = if text.len() > Self::LONG { Self::LONG_SLOTS } else { Self::SLOTS };
        let (key, value) = &mut self.0[FxBuildHasher.hash_one(text) as usize % slots];
        let is_known = key == text;
        if !is_known {
            text.clone_into(key);
        }
        (value, is_known)
    }
}
