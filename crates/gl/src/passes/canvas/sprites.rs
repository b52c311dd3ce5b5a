//! Draws sprites straight from a bulk call's arrays. The vertex shader builds each one's record.

use super::shapes::run_variant;
use crate::device::{Attribute, Component, PipelineState, PrimitiveMode};
use crate::passes::Painter;
use crate::passes::arrays::{ArrayUse, VertexArray};
use crate::passes::uniforms::affine_rows;
use crate::shaders::{Feature, Uniform, location};
use glam::DAffine2;
use glisk_paint::Result;
use glisk_paint::list::{SpriteArray, SpriteLayout, is_axis_aligned};
use glisk_prepare::BatchData;

const CENTER: &[Attribute] = &[Attribute::new(location::MARK_START, 2, Component::Float, 0)];
const SCALE: &[Attribute] = &[Attribute::new(location::MARK_SIZE, 1, Component::Float, 0)];
const ANGLE: &[Attribute] = &[Attribute::new(location::SPRITE_ANGLE, 1, Component::Float, 0)];
const TINT: &[Attribute] = &[Attribute::new(location::SPRITE_TINT, 4, Component::Unorm8, 0)];

impl Painter<'_> {
    pub(super) fn draw_sprite_array(
        &mut self,
        batch: BatchData,
        array: &SpriteArray,
    ) -> Result<()> {
        let run = batch.array_run(array, self.device.limits.sprite_size as f32);
        self.use_variant(
            run_variant(batch, &run, 0..1)
                .with(Feature::Arrays, true)
                .with(Feature::Sizes, array.scales.is_some())
                .with(Feature::OwnAxes, array.rotations.is_some())
                .with(Feature::OwnColors, array.tints.is_some()),
        )?;
        self.set_image_textures(&batch, 0..1)?;
        self.set_sprite_layout(array.layout);
        let shared = batch.records[0];
        self.device.set_uniform(Uniform::SpriteSource, bytemuck::cast_slice(&shared.geometry[3..]));
        self.device.set_uniform(Uniform::SpriteBlend, &[shared.blend.into()]);
        self.device.set_uniform(Uniform::Color, &shared.color.to_floats());
        self.device.set_pipeline(PipelineState::for_2d(self.blending()));

        let inline = &self.list.floats;
        let arrays = [
            (Some(&array.centers), CENTER),
            (array.scales.as_ref(), SCALE),
            (array.rotations.as_ref(), ANGLE),
            (array.tints.as_ref(), TINT),
        ];
        let arrays = arrays.map(|(it, attributes)| Some(VertexArray::new(it?, inline, attributes)));
        let streams =
            self.array_streams(&arrays, ArrayUse { quads: !run.point_sprites, repeated: false })?;
        let mode = if run.point_sprites { PrimitiveMode::Sprite } else { PrimitiveMode::Quad };
        self.device.draw_primitives(&streams, array.count, mode);
        Ok(())
    }

    fn set_sprite_layout(&mut self, layout: SpriteLayout) {
        let SpriteLayout { to_pixels, half_size } = layout;
        let origin = layout.origin_near(self.clip.rect.center()).as_vec2();
        let rows = affine_rows(to_pixels * DAffine2::from_translation(origin.as_dvec2()));
        let [x, y] = half_size.as_vec2().to_array();
        let is_aligned = is_axis_aligned(to_pixels.matrix2);
        self.device.set_uniform(Uniform::Origin, &origin.to_array());
        self.device.set_uniform(Uniform::SpriteToPixels, rows.as_flattened());
        self.device.set_uniform(Uniform::SpriteSize, &[x, y, is_aligned.into()]);
    }
}
