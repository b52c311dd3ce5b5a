//! Collects 2D records into batches, and starts a new batch only when it must.

use crate::batch::{Batch, BatchData, BatchGradient};
use crate::limits::{TEXTURES_PER_BATCH, UNIONS_PER_BATCH};
use crate::preparer::{Op, OpKind};
use crate::record::{GradientRecord, KindSet, Record, RecordBlend};
use crate::span::Span;
use glisk_core::recycle;
use glisk_paint::list::{DrawList, PrimitiveRun, TextureData, TextureSnapshot, Version};
use glisk_paint::{Blend, Color, Sampler};
use std::ops::Range;
use std::sync::Arc;

/// A run of at least this many primitives is a batch of its own, drawn straight from the list.
/// Copying a shorter one into its neighbours' batch costs less than another draw call.
const MIN_UNCOPIED_PRIMITIVES: usize = 4096;

#[derive(Default)]
pub(crate) struct Batcher {
    pub ops: Vec<Op>,
    /// The records of every batch that is not drawn straight from the list.
    pub records: Vec<Record>,
    gradient_records: Vec<GradientRecord>,
    batches: Vec<Batch>,
    /// The batch that is being added to. Its records run from `open_start` to the end.
    open: Batch,
    open_start: usize,
    /// How many batches have been opened before it, in any frame.
    open_number: usize,
    /// The index in the list of the target that is being drawn on.
    target: usize,
}

/// What a shape of several records needs of its batch.
#[derive(Clone, Copy)]
pub(crate) struct ShapeNeeds {
    /// An index into the list's gradients.
    pub gradient: Option<usize>,
    /// Whether its records overlap in a way that would show. See [`Batch::unions`].
    pub union: bool,
    /// The page of the mask atlas that its masks are on, if it has any.
    pub mask_page: Option<usize>,
}

impl Batcher {
    /// Draws what follows on that target of the list.
    #[inline(always)]
    pub fn set_target(&mut self, target: usize) {
        if target != self.target {
            self.close();
            self.target = target;
        }
    }

    /// Adds an op that is not a batch.
    pub fn add_op(&mut self, blend: Blend, kind: OpKind) {
        self.close();
        self.ops.push(Op { target: self.target, blend, kind });
    }

    #[inline(always)]
    pub fn add_primitives(&mut self, list: &DrawList, run: &PrimitiveRun) {
        let (kinds, max_extent) = (KindSet(run.kinds), run.max_extent);
        if run.primitives.len() >= MIN_UNCOPIED_PRIMITIVES {
            self.close();
            let records = Span::Original(run.primitives.clone());
            return self.add_batch(Batch { records, kinds, max_extent, ..Batch::default() });
        }
        self.begin_plain();
        // Most of these runs are a few records, for which a loop is faster than a call to `memcpy`.
        list.primitives[run.primitives.clone()].iter().for_each(|&it| self.records.push(it.into()));
        self.note(kinds, max_extent);
    }

    /// Makes the open batch one with no gradients or unions. Records may then be pushed, and must
    /// be reported to [`note`](Self::note).
    #[inline(always)]
    pub fn begin_plain(&mut self) {
        if self.open.unions > 0 || self.open.gradient.is_some() {
            self.close();
        }
    }

    /// Notes that the open batch has records of these `kinds`, no larger than `max_extent`.
    #[inline(always)]
    pub fn note(&mut self, kinds: KindSet, max_extent: f32) {
        self.open.kinds.0 |= kinds.0;
        self.open.max_extent =
            if max_extent > self.open.max_extent { max_extent } else { self.open.max_extent };
    }

    /// As [`begin_plain`](Self::begin_plain), for glyphs from that page of the atlas.
    #[inline(always)]
    pub fn begin_glyphs(&mut self, page: usize, transformed: bool) {
        self.begin_plain();
        if self.open.page.is_some_and(|other| other != page) {
            self.close();
        }
        self.open.page = Some(page);
        self.open.transformed_glyphs |= transformed;
    }

    /// Identifies the open batch.
    #[inline(always)]
    pub fn open_number(&self) -> usize {
        self.open_number
    }

    /// The page of the glyph atlas that the open batch uses.
    #[inline(always)]
    pub fn open_page(&self) -> Option<usize> {
        self.open.page
    }

    /// The open batch's slot for the texture with that revision. If it has none, call
    /// [`add_texture`](Self::add_texture).
    #[inline(always)]
    pub fn find_texture(&self, revision: usize, sampler: Sampler) -> Option<u8> {
        let matches =
            |slot: &TextureSnapshot| slot.data.revision == revision && slot.sampler == sampler;
        self.open.textures.iter().flatten().position(matches).map(|slot| slot as u8)
    }

    /// Whether every texture slot of the open batch is taken.
    pub fn is_out_of_slots(&self) -> bool {
        self.open.textures[TEXTURES_PER_BATCH - 1].is_some()
    }

    /// Gives `data` a slot, in a new batch if need be. A `large` image shares its batch with no
    /// earlier texture, because some GPUs sample every slot for every pixel.
    pub fn add_texture(
        &mut self,
        data: Arc<Version<TextureData>>,
        sampler: Sampler,
        large: bool,
    ) -> u8 {
        let taken = self.open.textures.iter().flatten();
        let mut slot = taken.clone().count();
        // The renderer has one copy of a texture, so two versions or samplers need two draws.
        let clashes = taken.clone().any(|other| other.data.id == data.id);
        if clashes || self.is_out_of_slots() || (large && slot > 0) {
            self.close();
            slot = 0;
        }
        self.open.textures[slot] = Some(TextureSnapshot { data, sampler });
        slot as u8
    }

    /// Notes that the open batch has an image whose texels do not lie exactly on pixels.
    #[inline(always)]
    pub fn note_resampled_image(&mut self, resampled: bool) {
        self.open.resampled_images |= resampled;
    }

    /// Puts the records from `start` on, which the caller has pushed and which make up one shape,
    /// in a batch that meets its `needs`.
    pub fn add_shape(&mut self, list: &DrawList, start: usize, needs: ShapeNeeds) {
        if start == self.records.len() {
            return;
        }
        let stops = needs.gradient.map(|index| list.gradients[index].stops.clone());
        let inner = |stops: &Range<usize>| &list.gradient_stops[stops.start + 1..stops.end - 1];
        let open_stops = self.open.gradient.as_ref().map(|gradient| &gradient.stops);
        if open_stops.map(inner) != stops.as_ref().map(inner)
            || (self.open.unions > 0) != needs.union
            || self.open.unions == UNIONS_PER_BATCH
            || self.open.mask_page.zip(needs.mask_page).is_some_and(|(open, own)| open != own)
        {
            self.close_at(start);
            let first_record = self.gradient_records.len();
            self.open.gradient = stops.map(|stops| BatchGradient { first_record, stops });
        }
        self.open.mask_page = self.open.mask_page.or(needs.mask_page);
        // Measuring the records is left to `BatchData::runs`, which seldom needs to.
        self.note(KindSet::among(&self.records[start..]), f32::INFINITY);
        if needs.union {
            self.make_union(start);
        }
        if let Some(index) = needs.gradient {
            self.apply_gradient(list, start, index);
        }
    }

    /// Numbers the records from `start` on as a union, and puts a depth-only copy before them.
    fn make_union(&mut self, start: usize) {
        let (end, number) = (self.records.len(), self.open.unions as u8);
        self.open.unions += 1;
        self.records[start..].iter_mut().for_each(|record| record.union = number);
        self.records.extend_from_within(start..);
        self.records[start..end].iter_mut().for_each(|it| it.blend = RecordBlend::DepthOnly as u8);
    }

    /// Colours the records from `start` on by one of the list's gradients. They keep their alpha.
    fn apply_gradient(&mut self, list: &DrawList, start: usize, index: usize) {
        let gradient = &list.gradients[index];
        let [first, last_color] =
            [gradient.stops.start, gradient.stops.end - 1].map(|stop| list.gradient_stops[stop].1);
        self.gradient_records.extend(self.records[start..].iter_mut().map(|record| {
            let opacity = f32::from(std::mem::replace(&mut record.color, first).a) / 255.0;
            GradientRecord { slope: gradient.slope, offset: gradient.offset, opacity, last_color }
        }));
    }

    /// Ends the open batch.
    pub fn close(&mut self) {
        self.close_at(self.records.len());
    }

    /// Ends the open batch, which must have one record, as that of a [`Batch::sprite_array`].
    pub fn close_as_sprite_array(&mut self, index: usize) {
        (self.open.sprite_array, self.open.resampled_images) = (Some(index), true);
        self.close();
    }

    /// Ends the open batch before the record at `end`.
    #[inline(never)]
    fn close_at(&mut self, end: usize) {
        let (batch, start) = (std::mem::take(&mut self.open), self.open_start);
        (self.open_start, self.open_number) = (end, self.open_number.wrapping_add(1));
        if start < end {
            self.add_batch(Batch { records: Span::Copied(start..end), ..batch });
        }
    }

    fn add_batch(&mut self, batch: Batch) {
        let kind = OpKind::Batch(self.batches.len());
        self.ops.push(Op { target: self.target, blend: Blend::Normal, kind });
        self.batches.push(batch);
    }

    pub fn batch<'a>(&'a self, list: &'a DrawList, index: usize) -> BatchData<'a> {
        let batch = &self.batches[index];
        let records = batch.records.of(bytemuck::cast_slice(&list.primitives), &self.records);
        let (gradient_records, gradient_stops) = batch.gradient.as_ref().map_or_else(
            Default::default,
            |BatchGradient { first_record, stops }| {
                let gradient_records = &self.gradient_records[*first_record..][..records.len()];
                (gradient_records, &list.gradient_stops[stops.clone()])
            },
        );
        BatchData { batch, records, gradient_records, gradient_stops }
    }

    /// Drops every batch. With `trim`, it also frees memory that is far more than they needed.
    pub fn clear(&mut self, trim: bool) {
        match trim {
            true => recycle(&mut self.records),
            false => self.records.clear(),
        }
        recycle(&mut self.gradient_records);
        recycle(&mut self.batches);
        recycle(&mut self.ops);
        self.open_start = 0;
    }
}

/// Whether painting a pixel twice would look different from painting it once.
pub(crate) fn overlaps_show(
    list: &DrawList,
    color: Color,
    gradient: Option<usize>,
    blend: Blend,
) -> bool {
    let is_translucent = |index: usize| {
        list.gradient_stops[list.gradients[index].stops.clone()].iter().any(|stop| stop.1.a < 255)
    };
    color.a < 255 || gradient.is_some_and(is_translucent) || blend != Blend::Normal
}
