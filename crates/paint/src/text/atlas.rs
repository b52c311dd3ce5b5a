//! Glyphs rasterised at the sizes in use, packed into pages.
//!
//! Within a frame pages are only added to, so no glyph that was drawn is ever overwritten. When
//! too many have gathered, the next frame starts with none.

use super::font::Face;
use crate::shared::unique;
use crate::{FillRule, Path};
use etagere::{BucketedAtlasAllocator, size2};
use rustc_hash::FxHashMap;
use swash::GlyphId;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::{Command, Format, PathData, Vector};

/// Places between pixels at which a glyph can start.
pub(super) const SUBPIXELS: usize = 4;
const PAGES_KEPT: usize = 8;
const STRIKES_KEPT: usize = 1024;
const DROPPED_FONTS_KEPT: usize = 15;

/// One square of glyph coverage.
#[derive(Debug)]
pub struct Page {
    /// Changes when the page starts afresh.
    pub id: usize,
    /// One byte a pixel.
    pub pixels: Vec<u8>,
    /// The rows of each glyph, in the order added. A renderer uploads those it has not seen.
    pub additions: Vec<std::ops::Range<usize>>,
}

impl Page {
    /// The length of a side.
    pub const SIZE: usize = 1024;
}

/// A glyph's place on its page, and its offset from the pen. A clear texel surrounds it.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub page: u32,
    /// The middle, in texels.
    pub texel: [f32; 2],
    /// From the pen to the middle.
    pub offset: [f32; 2],
    /// Zero for a blank glyph.
    pub half: [f32; 2],
}

/// A font at one size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StrikeKey {
    pub font: usize,
    pub quarter_pixels: u32,
    /// Hinting sharpens upright text, and distorts any other.
    pub hinted: bool,
}

#[derive(Default)]
pub(crate) struct Atlas {
    packer: Option<BucketedAtlasAllocator>,
    scaler: ScaleContext,
    /// For each strike, the slots by character number and subpixel.
    pub(super) strikes: Vec<Vec<Option<Slot>>>,
    last_strike: Option<(StrikeKey, usize)>,
    strike_numbers: FxHashMap<StrikeKey, usize>,
    fonts: FxHashMap<usize, std::sync::Weak<()>>,
    outlines: FxHashMap<(usize, GlyphId), std::sync::Arc<Path>>,
    /// The characters of the line being drawn: their numbers and offsets.
    pub(super) line: Vec<(u32, f32)>,
}

impl Atlas {
    pub fn begin_frame(&mut self, pages: &mut Vec<Page>) {
        let dropped = self.fonts.values().filter(|font| font.strong_count() == 0).count();
        if dropped > DROPPED_FONTS_KEPT
            || pages.len() > PAGES_KEPT
            || self.strikes.len().max(self.outlines.len()) > STRIKES_KEPT
        {
            pages.clear();
            *self = Self::default();
        }
    }

    #[inline]
    pub(super) fn strike(&mut self, key: StrikeKey) -> usize {
        match self.last_strike {
            Some((last, number)) if last == key => number,
            _ => {
                let number = self.find_strike(key);
                self.last_strike.insert((key, number)).1
            }
        }
    }

    fn find_strike(&mut self, key: StrikeKey) -> usize {
        *self.strike_numbers.entry(key).or_insert_with(|| {
            self.strikes.push(Vec::new());
            self.strikes.len() - 1
        })
    }

    #[cold]
    pub(super) fn rasterize(
        &mut self,
        pages: &mut Vec<Page>,
        face: &Face,
        key: StrikeKey,
        glyph: GlyphId,
        index: usize,
    ) -> Slot {
        self.fonts.entry(face.id).or_insert_with(|| std::sync::Arc::downgrade(&face.alive));
        let size = key.quarter_pixels as f32 / 4.0;
        let mut scaler = self.scaler.builder(face.tables()).size(size).hint(key.hinted).build();
        let shift = Vector::new((index % SUBPIXELS) as f32 / SUBPIXELS as f32, 0.0);
        let image = Render::new(&[Source::Outline])
            .format(Format::Alpha)
            .offset(shift)
            .render(&mut scaler, glyph);
        let image = image.filter(|image| !image.data.is_empty() && image.placement.width > 0);
        let slot = image.and_then(|image| self.pack(pages, &image)).unwrap_or_default();
        let strike = self.strike(key);
        let slots = &mut self.strikes[strike];
        slots.resize(slots.len().max(index + 1), None);
        slots[index] = Some(slot);
        slot
    }

    fn pack(&mut self, pages: &mut Vec<Page>, image: &swash::scale::image::Image) -> Option<Slot> {
        let place = image.placement;
        let padded = size2(place.width as i32 + 2, place.height as i32 + 2);
        let mut space = self.packer.as_mut().and_then(|packer| packer.allocate(padded));
        if space.is_none() {
            let mut packer =
                BucketedAtlasAllocator::new(size2(Page::SIZE as i32, Page::SIZE as i32));
            space = Some(packer.allocate(padded)?);
            self.packer = Some(packer);
            pages.push(Page {
                id: unique(),
                pixels: vec![0; Page::SIZE * Page::SIZE],
                additions: Vec::new(),
            });
        }
        let (corner, number) = (space?.rectangle.min, pages.len() - 1);
        let (page, [left, top]) = (&mut pages[number], [corner.x as usize, corner.y as usize]);
        for (y, row) in image.data.chunks_exact(place.width as usize).enumerate() {
            page.pixels[(top + 1 + y) * Page::SIZE + left + 1..][..row.len()].copy_from_slice(row);
        }
        page.additions.push(top..top + padded.height as usize);
        let middle = [place.width as f32 / 2.0, place.height as f32 / 2.0];
        Some(Slot {
            page: number as u32,
            texel: [left as f32 + 1.0 + middle[0], top as f32 + 1.0 + middle[1]],
            offset: [place.left as f32 + middle[0], middle[1] - place.top as f32],
            half: middle,
        })
    }

    /// A glyph's outline in ems, with y down, for text too large for a page.
    pub(super) fn outline(&mut self, face: &Face, glyph: GlyphId) -> std::sync::Arc<Path> {
        let trace = || {
            let outline =
                self.scaler.builder(face.tables()).build().scale_outline(glyph).unwrap_or_default();
            let em = f32::from(face.tables().metrics(&[]).units_per_em);
            let at = |point: Vector| [point.x / em, -point.y / em];
            let start = Path::new().fill_rule(FillRule::NonZero);
            std::sync::Arc::new(outline.path().commands().fold(
                start,
                |path, command| match command {
                    Command::MoveTo(point) => path.move_to(at(point)),
                    Command::LineTo(point) => path.line_to(at(point)),
                    Command::QuadTo(control, end) => path.quad_to(at(control), at(end)),
                    Command::CurveTo(first, second, end) => {
                        path.cubic_to(at(first), at(second), at(end))
                    }
                    Command::Close => path.close(),
                },
            ))
        };
        self.outlines.entry((face.id, glyph)).or_insert_with(trace).clone()
    }
}
