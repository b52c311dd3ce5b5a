//! Draws batches of 2D records: shapes, glyphs, images, and the patches and masks of paths.
//!
//! The records are the vertex data, with no conversion. Each is one quad or one point sprite.

use crate::device::{
    Attribute, Component, Depth, GpuTexture, PipelineState, PrimitiveMode, Stream,
};
use crate::passes::Painter;
use crate::shaders::constants::DEPTH_STEPS_PER_UNION;
use crate::shaders::{Family, Feature, Uniform, Variant, location};
use crate::software::{mask_runs, texture_runs};
use glam::Vec4;
use glisk_paint::{Color, Gradient, Result};
use glisk_prepare::{Batch, BatchData, BatchRun, GradientRecord, Kind, Record, limits};
use std::mem::offset_of;
use std::ops::Range;

const GEOMETRY: usize = offset_of!(Record, geometry);
const RECORD_ATTRIBUTES: [Attribute; 5] = [
    Attribute::new(location::GEOMETRY_0, 4, Component::Float, GEOMETRY),
    Attribute::new(location::GEOMETRY_1, 4, Component::Float, GEOMETRY + size_of::<Vec4>()),
    Attribute::new(location::GEOMETRY_2, 2, Component::Float, GEOMETRY + 2 * size_of::<Vec4>()),
    Attribute::new(location::COLOR, 4, Component::Unorm8, offset_of!(Record, color)),
    Attribute::new(location::FLAGS, 4, Component::Uint8, offset_of!(Record, kind)),
];

const GRADIENT_ATTRIBUTES: [Attribute; 2] = [
    Attribute::new(
        location::GRADIENT_PLANE,
        4,
        Component::Float,
        offset_of!(GradientRecord, slope),
    ),
    Attribute::new(
        location::GRADIENT_END,
        4,
        Component::Unorm8,
        offset_of!(GradientRecord, last_color),
    ),
];

/// Each part of `shapes.glsl`, and the kinds of record that need it.
const KIND_FEATURES: [(Feature, &[Kind]); 9] = [
    (Feature::Discs, &[Kind::Disc]),
    (Feature::Rects, &[Kind::Parallelogram, Kind::Line]),
    (Feature::RoundedRects, &[Kind::RoundedRect, Kind::Ellipse]),
    (Feature::Glyphs, &[Kind::Glyph]),
    (Feature::Images, &[Kind::Image]),
    (Feature::Triangles, &[Kind::Triangle]),
    (Feature::Patches, &[Kind::Patch]),
    (Feature::Sectors, &[Kind::Sector]),
    (Feature::Masks, &[Kind::Mask]),
];

/// An element of `u_texture_info`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct TextureInfo {
    /// In UV.
    half_texel: [f32; 2],
    /// -1 for a layer, which is stored bottom row first. Otherwise 1.
    v_direction: f32,
    /// 1 or 0.
    mipmapped: f32,
}

impl Painter<'_> {
    pub(in crate::passes) fn draw_batch(&mut self, batch: BatchData) -> Result<()> {
        if let Some(index) = batch.sprite_array {
            return self.draw_sprite_array(batch, &self.list.sprite_arrays[index]);
        }
        if self.device.workarounds.split_batches_by_texture
            && texture_runs::has_mixed_samplers(&batch)
        {
            return texture_runs::for_each_run(batch.records, |records, slot| {
                let run = BatchRun { records, kinds: batch.kinds, point_sprites: false };
                self.draw_run(batch, run, slot..slot + 1)
            });
        }
        let mut runs = batch.runs(self.device.limits.sprite_size as f32);
        runs.try_for_each(|run| self.draw_run(batch, run, 0..limits::TEXTURES_PER_BATCH))
    }

    /// Draws a part of `batch`, with the textures in `slots`: all of them, or one.
    fn draw_run(&mut self, batch: BatchData, run: BatchRun, slots: Range<usize>) -> Result<()> {
        if self.device.workarounds.split_draws_round_masks {
            let draw = |part| self.draw_records(batch, part, slots.clone());
            return mask_runs::for_each_run(batch.records, run, draw);
        }
        self.draw_records(batch, run, slots)
    }

    /// As [`draw_run`](Self::draw_run), in one draw call.
    fn draw_records(&mut self, batch: BatchData, run: BatchRun, slots: Range<usize>) -> Result<()> {
        if run.records.is_empty() {
            return Ok(());
        }
        let unions = batch.unions > 0 && self.device.capabilities.fragment_depth;
        let variant = run_variant(batch, &run, slots.clone()).with(Feature::Unions, unions);
        self.use_variant(variant)?;
        if unions {
            let first_depth = self.reserve_union_depths(batch.unions);
            self.device.set_uniform(Uniform::UnionDepth, &[first_depth]);
        }
        let has_gradients = !batch.gradient_stops.is_empty();
        if has_gradients {
            self.set_gradient_stops(batch.gradient_stops);
        }
        if let Some(page) = batch.page.filter(|_| variant.has(Feature::Glyphs)) {
            let texture =
                self.resources.atlas.texture(self.device, self.prepared.atlas_pages, page)?;
            let sampler =
                if batch.transformed_glyphs { GpuTexture::LINEAR } else { GpuTexture::NEAREST };
            self.device.set_texture(Uniform::Atlas, texture, sampler);
        }
        if let Some(page) = batch.mask_page.filter(|_| variant.has(Feature::Masks)) {
            let texture =
                self.resources.masks.texture(self.device, self.prepared.mask_pages, page)?;
            self.device.set_texture(Uniform::Masks, texture, GpuTexture::NEAREST);
        }
        if variant.has(Feature::Images) {
            self.set_image_textures(&batch, slots)?;
        }
        let depth = if unions { Depth::TestAndWrite } else { Depth::Off };
        self.device.set_pipeline(PipelineState { depth, ..PipelineState::for_2d(self.blending()) });
        let records = Stream::of(&batch.records[run.records.clone()], &RECORD_ATTRIBUTES);
        let gradients = has_gradients.then(|| {
            Stream::of(&batch.gradient_records[run.records.clone()], &GRADIENT_ATTRIBUTES)
        });
        let mode = if run.point_sprites { PrimitiveMode::Sprite } else { PrimitiveMode::Quad };
        self.device.draw_primitives(&[Some(records), gradients], run.records.len(), mode);
        Ok(())
    }

    pub(super) fn set_image_textures(&mut self, batch: &Batch, slots: Range<usize>) -> Result<()> {
        let mut infos = [TextureInfo::default(); limits::TEXTURES_PER_BATCH];
        for (slot, source) in batch.textures[slots].iter().flatten().enumerate() {
            let size = source.data.size();
            infos[slot] = TextureInfo {
                half_texel: size.map(|side| 0.5 / side as f32),
                v_direction: if source.data.is_layer() { -1.0 } else { 1.0 },
                mipmapped: source.sampler.mipmaps.into(),
            };
            let (texture, sampler) = self.resources.texture(self.device, source, true)?;
            // Filtering would then change nothing, and takes a software renderer twice as long.
            let texel_per_pixel = !batch.resampled_images && texture.size() == size;
            let sampler = if texel_per_pixel { GpuTexture::NEAREST } else { sampler };
            self.device.set_texture(Uniform::TEXTURES[slot], texture, sampler);
        }
        self.device.set_uniform(Uniform::TextureInfo, bytemuck::cast_slice(&infos));
        Ok(())
    }

    /// Gives `count` unions depths nearer than any so far. Clears the depth buffer if it is full.
    /// Returns the depth steps that earlier unions have used.
    pub(super) fn reserve_union_depths(&mut self, count: usize) -> f32 {
        if self.unions_in_depth.is_none_or(|earlier| earlier + count > limits::UNIONS_PER_BATCH) {
            self.clear_depth();
        }
        let earlier = self.unions_in_depth.unwrap_or(0);
        self.unions_in_depth = Some(earlier + count);
        (earlier * DEPTH_STEPS_PER_UNION) as f32
    }

    /// The shader takes the first and last colours from each shape, and only the inner ones from
    /// here.
    fn set_gradient_stops(&mut self, stops: &[(f32, Color)]) {
        let (mut colors, mut spans) =
            ([[0.0; 4]; Gradient::MAX_STOPS], [[0.0; 2]; Gradient::MAX_STOPS]);
        let mut previous = 0.0;
        for (i, &(position, color)) in stops.iter().enumerate() {
            colors[i] = color.to_premultiplied();
            spans[i] = [previous, 1.0 / (position - previous).max(1e-6)];
            previous = position;
        }
        self.device.set_uniform(Uniform::StopColors, colors.as_flattened());
        self.device.set_uniform(Uniform::StopSpans, spans.as_flattened());
    }
}

/// The variant of `shapes.glsl` with only what `run` needs.
pub(super) fn run_variant(batch: BatchData, run: &BatchRun, slots: Range<usize>) -> Variant {
    let mut variant = Variant::new(Family::Shapes);
    for (feature, kinds) in KIND_FEATURES {
        variant = variant.with(feature, run.kinds.has_any(kinds));
    }
    let axis_aligned = (run.kinds.has_only(&[Kind::Glyph]) && !batch.transformed_glyphs)
        || (run.kinds.has_only(&[Kind::Image]) && !batch.resampled_images);
    variant = variant
        .with(Feature::OneKind, variant.features.count_ones() == 1)
        .with(Feature::AxisAligned, axis_aligned)
        .with(Feature::Sprite, run.point_sprites);
    variant.stops = batch.gradient_stops.len() as u8;
    if variant.has(Feature::Images) {
        variant.textures = batch.textures[slots].iter().flatten().count() as u8;
    }
    variant
}
