//! Batches of 2D shapes.
//!
//! A batch is drawn as quads, except for long stretches of small shapes, which go as point
//! sprites. Either way the list's records are the vertex data, with no conversion.

use super::Painter;
use crate::device::{Attribute, Blending, Component, Depth, GlTexture, Raster, Source, Stream};
use crate::shaders::{Family, Feature, Uniform, Variant, location};
use glisk_paint::list::{Batch, Shape, ShapeKind};
use glisk_paint::{Gradient, Result};
use std::mem::offset_of;

const ATTRIBUTES: [Attribute; 5] = [
    Attribute::new(location::FIRST, 4, Component::Float, offset_of!(Shape, a)),
    Attribute::new(location::SECOND, 4, Component::Float, offset_of!(Shape, b)),
    Attribute::new(location::THIRD, 2, Component::Float, offset_of!(Shape, c)),
    Attribute::new(location::COLOR, 4, Component::Fraction, offset_of!(Shape, color)),
    Attribute::new(location::FOURTH, 4, Component::Byte, offset_of!(Shape, kind)),
];

/// Sprites get a draw call of their own only for this many shapes, and a quarter of their batch.
const LEAST_SPRITES: usize = 128;

impl Painter<'_> {
    pub(super) fn shapes(&mut self, number: usize) -> Result<()> {
        let (batch, shapes) = (&self.list.batches[number], self.list.batch_shapes(number));
        let sprites = batch.unions == 0
            && f64::from(self.device.capabilities.max_sprite_size) >= Shape::SPRITE_SIZE + 2.0;
        // The quads not yet drawn start at `drawn`, and have the kinds in `quad_kinds`.
        let (mut drawn, mut quad_kinds, mut next) = (0, 0, 0);
        while next < shapes.len() {
            let (count, kinds) = stretch(&shapes[next..]);
            if sprites && shapes[next].tag == 1 && count >= LEAST_SPRITES.max(shapes.len() / 4) {
                self.shape_run(batch, &shapes[drawn..next], quad_kinds, false)?;
                self.shape_run(batch, &shapes[next..next + count], kinds, true)?;
                (drawn, quad_kinds) = (next + count, 0);
            } else {
                quad_kinds |= kinds;
            }
            next += count;
        }
        self.shape_run(batch, &shapes[drawn..], quad_kinds, false)
    }

    fn shape_run(
        &mut self,
        batch: &Batch,
        shapes: &[Shape],
        kinds: u8,
        sprites: bool,
    ) -> Result<()> {
        if shapes.is_empty() {
            return Ok(());
        }
        let unions = batch.unions > 0 && self.device.capabilities.fragment_depth;
        let mut variant = Variant { features: kinds.into(), ..Variant::new(Family::Shapes) }
            .with(Feature::OneKind, kinds.count_ones() == 1)
            .with(Feature::Upright, kinds == 1 << ShapeKind::Glyph as u8 && !batch.turned_glyphs)
            .with(Feature::Sprite, sprites)
            .with(Feature::Unions, unions);
        variant.stops = batch.gradient.map_or(0, |gradient| gradient.stops().len() as u8);
        if variant.has(Feature::Images) {
            variant.textures = batch.textures.iter().flatten().count() as u8;
        }
        self.use_variant(variant)?;
        if unions {
            self.reserve_unions(batch.unions);
        }
        if let Some(gradient) = &batch.gradient {
            self.set_gradient(gradient);
        }
        if let Some(page) = batch.page.filter(|_| variant.has(Feature::Glyphs)) {
            let texture = self.resources.page(self.device, &self.list.pages, page);
            self.device.set_texture(
                Uniform::Atlas,
                texture,
                if batch.turned_glyphs { GlTexture::LINEAR } else { GlTexture::NEAREST },
            );
        }
        let mut texels = [[0.0; 3]; Batch::TEXTURES];
        for (slot, used) in
            batch.textures.iter().flatten().enumerate().take(variant.textures.into())
        {
            let [width, height] = used.data.size();
            texels[slot] = [
                0.5 / width as f32,
                0.5 / height as f32,
                if used.data.image().is_some() { 1.0 } else { -1.0 },
            ];
            self.set_texture(Uniform::TEXTURES[slot], used, true);
        }
        self.device.set(Uniform::Texels, texels.as_flattened());
        let depth = if unions { Depth::TestAndWrite } else { Depth::Off };
        self.device.set_raster(Raster { depth, ..Raster::flat(Blending::Over) });
        let stream = Stream {
            source: Source::Bytes(bytemuck::cast_slice(shapes)),
            stride: size_of::<Shape>(),
            attributes: &ATTRIBUTES,
        };
        self.device.draw_elements(&[Some(stream)], shapes.len(), sprites);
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

    fn set_gradient(&mut self, gradient: &Gradient) {
        let along = gradient.to - gradient.from;
        let slope = along / along.length_squared();
        // A gradient of no length is its last colour throughout.
        let plane = slope.extend(-slope.dot(gradient.from)).as_vec3();
        self.device.set(
            Uniform::Gradient,
            &if plane.is_finite() { plane.into() } else { [0.0, 0.0, 2.0] },
        );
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

/// How many shapes have the first one's tag, and a bit for each kind among them.
fn stretch(shapes: &[Shape]) -> (usize, u8) {
    // Most stretches are one kind of shape, whose last four bytes can be compared eight at a time.
    let last_word = |shape: &Shape| bytemuck::cast_ref::<_, [u32; 12]>(shape)[11];
    let (first, word) = (&shapes[0], last_word(&shapes[0]));
    let alike = |eight: &&[Shape; 8]| {
        eight.iter().fold(0, |odd, shape| odd | (last_word(shape) ^ word)) == 0
    };
    let mut count = 8 * shapes.as_chunks().0.iter().take_while(alike).count();
    let mut kinds = 1 << (first.kind & 7);
    for shape in shapes[count..].iter().take_while(|shape| shape.tag == first.tag) {
        (count, kinds) = (count + 1, kinds | 1 << (shape.kind & 7));
    }
    (count, kinds)
}
