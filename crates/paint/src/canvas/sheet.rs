//! Copies small textures onto one sheet, so that images from many of them are one batch.
//!
//! It starts only once textures have broken many batches in a frame, and it changes only between
//! frames, so it costs nothing to a program with a few textures or with textures that keep changing.

use crate::list::{TextureData, Version};
use crate::{Color, Image, Texture};
use etagere::{BucketedAtlasAllocator, size2};
use glam::{DVec2, UVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The longest side of a texture that is copied.
const LARGEST: u32 = 128;
/// A frame with fewer breaks than this is not worth a sheet.
const FEW_BREAKS: usize = 8;
/// A sheet that nothing is drawn from is kept for this many frames.
const IDLE_FRAMES: u32 = 120;

#[derive(Default)]
pub(super) struct Sheet {
    copies: Option<(Texture, BucketedAtlasAllocator)>,
    /// By revision.
    places: FxHashMap<usize, Place>,
    /// The small textures that came after this frame's many breaks, by revision.
    wanted: FxHashMap<usize, Arc<Version<TextureData>>>,
    wanted_before: FxHashSet<usize>,
    breaks: usize,
    idle_frames: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub corner: DVec2,
    pub size: DVec2,
    used: bool,
}

impl Sheet {
    pub const SIDE: u32 = 1024;

    /// The sheet itself, which exists once anything has a place.
    #[inline]
    pub fn texture(&self) -> &Texture {
        &self.copies.as_ref().expect("a texture has a place").0
    }

    /// Where the texture of that revision is, if it has been copied.
    #[inline]
    pub fn place(&mut self, revision: usize) -> Option<Place> {
        let place = self.places.get_mut(&revision)?;
        place.used = true;
        Some(*place)
    }

    /// Notes that `texture` took a slot of its own, and whether that broke a batch.
    pub fn note(&mut self, texture: &Arc<Version<TextureData>>, broke: bool) {
        self.breaks += usize::from(broke);
        let small = |image: &Image| image.size().iter().all(|side| (1..=LARGEST).contains(side));
        if self.breaks >= FEW_BREAKS && texture.image().is_some_and(small) {
            self.wanted.entry(texture.revision).or_insert_with(|| texture.clone());
        }
    }

    /// Copies the textures that were wanted, unchanged, in both of the last two frames.
    pub fn begin_frame(&mut self) {
        let used = self.places.values_mut().map(|place| std::mem::take(&mut place.used));
        let (used, known) = (used.filter(|&used| used).count(), self.places.len());
        self.idle_frames = if used == 0 { self.idle_frames.saturating_add(1) } else { 0 };
        let full = self.copy_wanted();
        if (full && used < known / 2) || self.idle_frames > IDLE_FRAMES {
            self.copies = None;
            self.places.clear();
        }
        self.wanted_before.clear();
        self.wanted_before.extend(self.wanted.drain().map(|(revision, _)| revision));
        self.breaks = 0;
    }

    /// True if some found no room.
    fn copy_wanted(&mut self) -> bool {
        let (mut placed, mut full) = (Vec::new(), false);
        for (&revision, texture) in &self.wanted {
            let new =
                self.wanted_before.contains(&revision) && !self.places.contains_key(&revision);
            let Some(image) = texture.image().filter(|_| new) else { continue };
            let (_, packer) = self.copies.get_or_insert_with(|| {
                let blank = Image::from_fn([Self::SIDE; 2], |_, _| Color::TRANSPARENT);
                (blank.into(), BucketedAtlasAllocator::new(size2(1, 1) * Self::SIDE as i32))
            });
            let size = UVec2::from(image.size());
            let Some(space) = packer.allocate(size2(size.x as i32, size.y as i32)) else {
                full = true;
                continue;
            };
            let corner = UVec2::from(space.rectangle.min.to_u32().to_array());
            let place = Place { corner: corner.as_dvec2(), size: size.as_dvec2(), used: false };
            self.places.insert(revision, place);
            placed.push((image, corner));
        }
        if !placed.is_empty() {
            self.idle_frames = 0;
            self.texture().update(|pixels| {
                for (image, corner) in placed {
                    let rows = image.pixels().chunks_exact(image.size()[0] as usize);
                    for (row, y) in rows.zip(corner.y..) {
                        let start = (y * Self::SIDE + corner.x) as usize;
                        pixels[start..][..row.len()].copy_from_slice(row);
                    }
                }
            });
        }
        full
    }
}
