//! The glyph atlas: glyphs rasterised at the sizes in use, and packed into square pages.
//!
//! While records refer to the atlas it is only added to, so no glyph that was drawn is overwritten.
//! When it has grown too large, it is emptied between frames.

use etagere::{BucketedAtlasAllocator, size2};
use glam::{Vec2, vec2};
use glisk_core::unique_id;
use glisk_paint::list::{Face, OutlineVerb, Scaler};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};
use zeno::{Command, Mask, Origin, Placement, Vector};

/// The number of positions within a pixel at which a glyph can start.
pub(super) const SUBPIXELS: usize = 4;

/// One square of coverage: of glyphs, or of masks.
#[derive(Debug)]
pub struct AtlasPage {
    /// No other page has this id, even after the atlas has been emptied.
    pub id: usize,
    /// One byte for each pixel. A page of masks has only the rows that are in use.
    pub pixels: Vec<u8>,
    /// The rows of each glyph, in the order added. A renderer uploads those that it has not seen.
    pub additions: Vec<Range<usize>>,
}

impl AtlasPage {
    /// The length of a side, in pixels.
    pub const SIZE: usize = 1024;
}

/// A rasterised glyph. One transparent texel surrounds it on its page.
#[derive(Clone, Copy, Default)]
pub(super) struct AtlasEntry {
    /// From the pen position to the glyph's centre, in pixels.
    pub offset: Vec2,
    /// Half its width and height.
    pub extent: Vec2,
    /// Its centre on its page, in texels.
    pub texel_center: Vec2,
    pub state: EntryState,
}

/// Whether a glyph is rasterised, and on which page. It is one number so that it compares quickly.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct EntryState(u32);

impl EntryState {
    const MISSING: Self = Self(0);
    /// A glyph that paints nothing, such as a space.
    pub const BLANK: Self = Self(1);

    #[inline(always)]
    pub fn on_page(page: usize) -> Self {
        Self(page as u32 + 2)
    }

    fn page(self) -> Option<usize> {
        (self.0 as usize).checked_sub(2)
    }
}

/// Identifies a [`Strike`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StrikeKey {
    pub face: usize,
    /// The size of an em.
    pub quarter_pixels: u32,
    /// Hinting sharpens axis-aligned text, and distorts any other.
    pub hinted: bool,
}

/// The rasterised glyphs of one face at one size.
pub(super) struct Strike {
    key: StrikeKey,
    face: Weak<Face>,
    /// By glyph id, an index into `entries`. It is 0, whose entries are missing, for an unused glyph.
    indices: Vec<u16>,
    /// For each glyph in use, an entry for each subpixel position.
    entries: Vec<[AtlasEntry; SUBPIXELS]>,
}

impl Strike {
    #[inline(always)]
    pub fn get(&self, glyph: u16, subpixel: usize) -> Option<&AtlasEntry> {
        Some(&self.entries.get(usize::from(*self.indices.get(usize::from(glyph))?))?[subpixel])
    }

    fn insert(&mut self, glyph: u16, subpixel: usize, entry: AtlasEntry) {
        self.indices.resize(self.indices.len().max(usize::from(glyph) + 1), 0);
        let index = &mut self.indices[usize::from(glyph)];
        if *index == 0 {
            // A font has at most 65,535 glyphs, but a damaged one can name any id.
            *index = self.entries.len().min(u16::MAX.into()) as u16;
            self.entries.push(Default::default());
        }
        self.entries[usize::from(*index)][subpixel] = entry;
    }
}

#[derive(Default)]
pub(super) struct GlyphAtlas {
    pub pages: Vec<AtlasPage>,
    /// Allocates space on the last page.
    packer: Option<BucketedAtlasAllocator>,
    /// Those of the last few strikes to be added to. Setting up hinting takes longer than a glyph.
    scalers: Vec<(StrikeKey, Scaler)>,
    pub strikes: Vec<Strike>,
    strike_indices: FxHashMap<StrikeKey, usize>,
    last_strike: usize,
}

impl GlyphAtlas {
    pub fn trim(&mut self) {
        const MAX_PAGES: usize = 8;
        const MAX_STRIKES: usize = 1024;
        const MAX_STRIKES_OF_DROPPED_FACES: usize = 15;
        let dropped = self.strikes.iter().filter(|it| it.face.strong_count() == 0).count();
        if dropped > MAX_STRIKES_OF_DROPPED_FACES
            || self.pages.len() > MAX_PAGES
            || self.strikes.len() > MAX_STRIKES
        {
            *self = Self::default();
        }
    }

    /// The index in `strikes` of the one with that key, which is added if it is new.
    #[inline(always)]
    pub fn strike(&mut self, face: &Arc<Face>, key: StrikeKey) -> usize {
        if self.strikes.get(self.last_strike).is_none_or(|strike| strike.key != key) {
            self.last_strike = self.find_strike(face, key);
        }
        self.last_strike
    }

    #[inline(never)]
    fn find_strike(&mut self, face: &Arc<Face>, key: StrikeKey) -> usize {
        *self.strike_indices.entry(key).or_insert_with(|| {
            self.strikes.push(Strike {
                key,
                face: Arc::downgrade(face),
                indices: Vec::new(),
                entries: vec![Default::default()],
            });
            self.strikes.len() - 1
        })
    }

    /// The page that a glyph is on, or `None` if it is blank. It is rasterised if it is missing.
    #[inline(never)]
    pub fn page_of(
        &mut self,
        face: &Arc<Face>,
        strike: usize,
        glyph: u16,
        subpixel: usize,
    ) -> Option<usize> {
        let state = match self.strikes[strike].get(glyph, subpixel) {
            Some(entry) if entry.state != EntryState::MISSING => entry.state,
            _ => self.rasterize(face, strike, glyph, subpixel).state,
        };
        state.page()
    }

    #[cold]
    fn rasterize(
        &mut self,
        face: &Arc<Face>,
        strike: usize,
        glyph: u16,
        subpixel: usize,
    ) -> AtlasEntry {
        const MAX_SCALERS: usize = 8;
        let key @ StrikeKey { quarter_pixels, hinted, .. } = self.strikes[strike].key;
        let scaler =
            self.scalers.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
                self.scalers.truncate(MAX_SCALERS - 1);
                self.scalers
                    .insert(0, (key, Scaler::new(face, quarter_pixels as f32 / 4.0, hinted)));
                0
            });
        // A damaged glyph can be larger than any page, and take minutes to fill.
        let outline = self.scalers[scaler].1.outline(glyph);
        let mask = outline.filter(|it| it.extent() < AtlasPage::SIZE as f32).map(|outline| {
            let path = Vec::from_iter(outline.steps().map(to_command));
            let shift = Vector::new(subpixel as f32 / SUBPIXELS as f32, 0.0);
            let mut mask = Mask::new(&path);
            mask.origin(Origin::BottomLeft).offset(shift).render_offset(shift);
            // zeno measures a mask's placement from its bottom only after `inspect` has sized it.
            mask.inspect(|_, _, _| {}).render()
        });
        let entry = mask
            .filter(|(pixels, placement)| !pixels.is_empty() && placement.width > 0)
            .and_then(|(pixels, placement)| self.pack(&pixels, placement, hinted))
            .unwrap_or(AtlasEntry { state: EntryState::BLANK, ..AtlasEntry::default() });
        self.strikes[strike].insert(glyph, subpixel, entry);
        entry
    }

    /// Copies a glyph's mask to the last page, or to a new one. `None` if it is larger than a page.
    fn pack(&mut self, pixels: &[u8], placement: Placement, snapped: bool) -> Option<AtlasEntry> {
        const SIZE: usize = AtlasPage::SIZE;
        let padded = size2(placement.width as i32 + 2, placement.height as i32 + 2);
        let mut space = self.packer.as_mut().and_then(|packer| packer.allocate(padded));
        if space.is_none() {
            let mut packer = BucketedAtlasAllocator::new(size2(SIZE as i32, SIZE as i32));
            space = Some(packer.allocate(padded)?);
            self.packer = Some(packer);
            let (id, pixels) = (unique_id(), vec![0; SIZE * SIZE]);
            self.pages.push(AtlasPage { id, pixels, additions: Vec::new() });
        }
        let (corner, index) = (space?.rectangle.min, self.pages.len() - 1);
        let (page, [left, top]) = (&mut self.pages[index], [corner.x as usize, corner.y as usize]);
        for (y, row) in pixels.chunks_exact(placement.width as usize).enumerate() {
            page.pixels[(top + 1 + y) * SIZE + left + 1..][..row.len()].copy_from_slice(row);
        }
        page.additions.push(top..top + padded.height as usize);
        let half_size = vec2(placement.width as f32, placement.height as f32) / 2.0;
        Some(AtlasEntry {
            offset: vec2(placement.left as f32, -placement.top as f32) + half_size,
            // Bilinear filtering spreads a glyph by half a texel, unless it is snapped to the pixels.
            extent: half_size + if snapped { 0.0 } else { 0.5 },
            texel_center: vec2(left as f32, top as f32) + 1.0 + half_size,
            state: EntryState::on_page(index),
        })
    }
}

fn to_command((verb, points): (OutlineVerb, &[Vec2])) -> Command {
    let at = |index: usize| Vector::from(points[index].to_array());
    match verb {
        OutlineVerb::Move => Command::MoveTo(at(0)),
        OutlineVerb::Line => Command::LineTo(at(0)),
        OutlineVerb::Quad => Command::QuadTo(at(0), at(1)),
        OutlineVerb::Cubic => Command::CurveTo(at(0), at(1), at(2)),
        OutlineVerb::Close => Command::Close,
    }
}
