//! Batches of 2D shapes.
//!
//! A batch is drawn as quads, except for long stretches of small shapes, which go as point
//! sprites. Either way the list's records are the vertex data, with no conversion.

use super::Painter;
use crate::device::{
    Attribute, Blending, Component, Cover, Depth, GlTexture, Raster, Source, Stream,
};
use crate::shaders::{Family, Feature, Uniform, Variant, location};
use glisk_paint::list::{Batch, Shading, Shape, ShapeKind};
use glisk_paint::{Gradient, Result};
use std::mem::offset_of;
use std::ops::Range;

const ATTRIBUTES: [Attribute; 5] = [
    Attribute::new(location::FIRST, 4, Component::Float, offset_of!(Shape, a)),
    Attribute::new(location::SECOND, 4, Component::Float, offset_of!(Shape, b)),
    Attribute::new(location::THIRD, 2, Component::Float, offset_of!(Shape, c)),
    Attribute::new(location::COLOR, 4, Component::Fraction, offset_of!(Shape, color)),
    Attribute::new(location::FOURTH, 4, Component::Byte, offset_of!(Shape, kind)),
];

const SHADING_ATTRIBUTES: [Attribute; 2] = [
    Attribute::new(location::TANGENT, 4, Component::Float, offset_of!(Shading, plane)),
    Attribute::new(location::VALUE, 4, Component::Fraction, offset_of!(Shading, last)),
];

/// Sprites get a draw call of their own only for this many shapes, and a quarter of their batch.
const LEAST_SPRITES: usize = 128;

const EVERY_SLOT: Range<usize> = 0..Batch::TEXTURES;

impl Painter<'_> {
    pub(super) fn shapes(&mut self, number: usize) -> Result<()> {
        let (batch, shapes) = (&self.list.batches[number], self.list.batch_shapes(number));
        let [large, small] = batch.contents.to_le_bytes();
        if self.device.info.software && !are_read_alike(batch) {
            return self.shapes_by_texture(number, large | small);
        }
        let sprites = batch.unions == 0
            && f64::from(self.device.capabilities.max_sprite_size)
                >= Shape::SQUARE_SPRITE_SIZE + 2.0;
        if !sprites || large == 0 || small == 0 || shapes.len() < LEAST_SPRITES {
            let sprites = sprites && large == 0 && shapes.len() >= LEAST_SPRITES;
            let cover = if sprites { Cover::Sprite } else { Cover::Quad };
            return self.shape_run(number, 0..shapes.len(), large | small, cover, EVERY_SLOT);
        }
        // The quads not yet drawn start at `drawn`, and have the kinds in `quad_kinds`.
        let (mut drawn, mut quad_kinds, mut next) = (0, 0, 0);
        for run in shapes.chunk_by(|a, b| a.tag == b.tag) {
            let kinds = run.iter().fold(0, |kinds, shape| kinds | 1 << (shape.kind & 7));
            if run[0].tag == 1 && run.len() >= LEAST_SPRITES.max(shapes.len() / 4) {
                self.shape_run(number, drawn..next, quad_kinds, Cover::Quad, EVERY_SLOT)?;
                self.shape_run(number, next..next + run.len(), kinds, Cover::Sprite, EVERY_SLOT)?;
                (drawn, quad_kinds) = (next + run.len(), 0);
            } else {
                quad_kinds |= kinds;
            }
            next += run.len();
        }
        self.shape_run(number, drawn..shapes.len(), quad_kinds, Cover::Quad, EVERY_SLOT)
    }

    /// Draws a batch with one texture at a time. A software renderer compiles the program again for
    /// each combination of its textures' properties, and four textures have thousands.
    fn shapes_by_texture(&mut self, number: usize, kinds: u8) -> Result<()> {
        let shapes = self.list.batch_shapes(number);
        let images =
            shapes.iter().enumerate().filter(|(_, shape)| shape.kind == ShapeKind::Image as u8);
        let (mut start, mut slot) = (0, 0);
        for (next, image) in images {
            if usize::from(image.detail) != slot {
                self.shape_run(number, start..next, kinds, Cover::Quad, slot..slot + 1)?;
                (start, slot) = (next, image.detail.into());
            }
        }
        self.shape_run(number, start..shapes.len(), kinds, Cover::Quad, slot..slot + 1)
    }

    /// Draws `part` of the batch `number`, with the textures in `slots`: all, or one.
    fn shape_run(
        &mut self,
        number: usize,
        part: Range<usize>,
        kinds: u8,
        cover: Cover,
        slots: Range<usize>,
    ) -> Result<()> {
        let (list, batch) = (self.list, &self.list.batches[number]);
        if part.is_empty() {
            return Ok(());
        }
        let unions = batch.unions > 0 && self.device.capabilities.fragment_depth;
        let upright = (kinds == 1 << ShapeKind::Glyph as u8 && !batch.turned_glyphs)
            || (kinds == 1 << ShapeKind::Image as u8 && !batch.resampled_images);
        let mut variant = Variant { features: kinds.into(), ..Variant::new(Family::Shapes) }
            .with(Feature::OneKind, kinds.count_ones() == 1)
            .with(Feature::Upright, upright)
            .with(Feature::Sprite, cover == Cover::Sprite)
            .with(Feature::Unions, unions);
        variant.stops = batch.gradient.map_or(0, |(_, gradient)| gradient.stops().len() as u8);
        if variant.has(Feature::Images) {
            variant.textures = batch.textures[slots.clone()].iter().flatten().count() as u8;
        }
        self.use_variant(variant)?;
        if unions {
            self.reserve_unions(batch.unions);
        }
        if let Some((_, gradient)) = &batch.gradient {
            self.set_stops(gradient);
        }
        if let Some(page) = batch.page.filter(|_| variant.has(Feature::Glyphs)) {
            let texture = self.resources.page(self.device, &self.list.pages, page);
            self.device.set_texture(
                Uniform::Atlas,
                texture,
                if batch.turned_glyphs { GlTexture::LINEAR } else { GlTexture::NEAREST },
            );
        }
        let mut texels = [[0.0; 4]; Batch::TEXTURES];
        for (slot, used) in
            batch.textures[slots].iter().flatten().enumerate().take(variant.textures.into())
        {
            let [width, height] = used.data.size();
            texels[slot] = [
                0.5 / width as f32,
                0.5 / height as f32,
                if used.data.image().is_some() { 1.0 } else { -1.0 },
                used.sampler.mipmaps.into(),
            ];
            let (texture, sampler) = self.resources.texture(self.device, used, true);
            // Filtering would change nothing, and takes a software renderer twice as long.
            let exact = !batch.resampled_images && texture.size == [width, height];
            let sampler = if exact { GlTexture::NEAREST } else { sampler };
            self.device.set_texture(Uniform::TEXTURES[slot], texture, sampler);
        }
        self.device.set(Uniform::Texels, texels.as_flattened());
        let depth = if unions { Depth::TestAndWrite } else { Depth::Off };
        self.device.set_raster(Raster { depth, ..Raster::flat(Blending::Over) });
        let stream = Stream {
            source: Source::Bytes(bytemuck::cast_slice(&list.batch_shapes(number)[part.clone()])),
            stride: size_of::<Shape>(),
            attributes: &ATTRIBUTES,
        };
        let shadings = batch.gradient.map(|(first, _)| Stream {
            source: Source::Bytes(bytemuck::cast_slice(&list.shadings[first..][part.clone()])),
            stride: size_of::<Shading>(),
            attributes: &SHADING_ATTRIBUTES,
        });
        self.device.draw_elements(&[Some(stream), shadings], part.len(), cover);
        Ok(())
    }

    /// Gives `count` unions depths nearer than any so far.
    fn reserve_unions(&mut self, count: usize) {
        const DEPTH_STEPS_EACH: f32 = 128.0;
        if self.unions_in_depth.is_none_or(|held| held + count > Batch::UNIONS) {
            self.clear_depth();
        }
        let held = self.unions_in_depth.unwrap_or(0);
        self.unions_in_depth = Some(held + count);
        self.device.set(Uniform::UnionDepth, &[held as f32 * DEPTH_STEPS_EACH]);
    }

    /// The shader takes the first and last colours from each shape, and only those between from here.
    fn set_stops(&mut self, gradient: &Gradient) {
        let (mut colors, mut spans, mut from) =
            ([[0.0; 4]; Gradient::MAX_STOPS], [[0.0; 2]; Gradient::MAX_STOPS], 0.0);
        for (i, &(position, color)) in gradient.stops().iter().enumerate() {
            (colors[i], spans[i]) =
                (color.to_premultiplied(), [from, 1.0 / (position - from).max(1e-6)]);
            from = position;
        }
        self.device.set(Uniform::StopColors, colors.as_flattened());
        self.device.set(Uniform::StopSpans, spans.as_flattened());
    }
}

/// Whether a batch's textures agree in all that llvmpipe compiles into a program.
fn are_read_alike(batch: &Batch) -> bool {
    let mut properties = (batch.textures.iter().flatten())
        .map(|used| (used.sampler, used.data.size().map(u32::is_power_of_two)));
    properties.next().is_none_or(|first| properties.all(|other| other == first))
}
