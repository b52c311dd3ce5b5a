//! Scalar fields. One larger than a texture is drawn in tiles that overlap by a cell, so that
//! interpolation runs across their seams.

use super::Painter;
use crate::device::{Blending, Format, GlTexture, Raster};
use crate::shaders::{Family, Feature, Uniform, Variant};
use glam::DVec2;
use glisk_paint::list::{Clip, FieldColors, FieldDraw, cell_pixels, snapped};
use glisk_paint::{Blend, Filter, Rect, Result, xy};
use std::ops::Range;

impl Painter<'_> {
    pub(super) fn field(&mut self, field: &FieldDraw) -> Result<()> {
        let capabilities = self.device.capabilities;
        let linear = field.filter == Filter::Linear;
        let hard = snapped(Rect::between([0, 0], field.size), field.placement);
        if let Some(pixels) = hard {
            self.confine(Clip { rect: self.clip.rect.intersection(pixels), ..self.clip });
        }
        let (variant, opaque) = match &field.colors {
            FieldColors::Mapped { scale, has_gaps, .. } => (
                Variant::new(Family::Field)
                    .with(Feature::Packed, !capabilities.float_textures)
                    .with(
                        Feature::Interpolate,
                        linear && (*has_gaps || !capabilities.float_filtering),
                    )
                    .with(Feature::Gaps, *has_gaps),
                scale.ramp.data.is_opaque() && !has_gaps,
            ),
            FieldColors::Averaged { opaque } => {
                (Variant::new(Family::Field).with(Feature::Averaged, true), *opaque)
            }
        };
        // Then every pixel is painted over or left alone, and nothing need blend.
        let solid =
            hard.is_some() && opaque && self.clip.turned == 0 && self.blend == Blend::Normal;
        let by_hand = variant.has(Feature::Interpolate);
        self.use_variant(variant.with(Feature::Solid, solid))?;
        if let FieldColors::Mapped { scale, mask_color, .. } = &field.colors {
            self.set_scale(scale);
            self.device.set(Uniform::Color, &mask_color.to_floats());
        }
        self.device.set_raster(Raster::flat(if solid {
            Blending::Replace
        } else {
            Blending::Over
        }));
        let limit = self.device.info.max_texture_size as usize;
        let spans = |length: usize| {
            let step = if length <= limit { limit } else { limit - 2 };
            (0..length).step_by(step).map(move |start| start..(start + step).min(length))
        };
        for (columns, rows) in spans(field.size[1])
            .flat_map(|rows| spans(field.size[0]).map(move |columns| (columns, rows.clone())))
        {
            self.field_tile(
                field,
                [columns, rows],
                hard.is_some(),
                if linear && !by_hand { GlTexture::LINEAR } else { GlTexture::NEAREST },
            );
        }
        Ok(())
    }

    fn field_tile(
        &mut self,
        field: &FieldDraw,
        own: [Range<usize>; 2],
        hard_edges: bool,
        sampler: glisk_paint::Sampler,
    ) {
        let (cell_pixels, size) = (cell_pixels(field.placement), xy(field.size));
        // The field's own edges get half a pixel more to fade across, and its seams do not. Hard
        // edges lie a pixel further out, and the clip cuts them.
        let beyond = f64::from(hard_edges);
        let [start, end] = [xy([own[0].start, own[1].start]), xy([own[0].end, own[1].end])];
        let fringe =
            |edge: glam::BVec2| DVec2::select(edge, (0.499 + beyond) / cell_pixels, DVec2::ZERO);
        let drawn = Rect {
            min: start - fringe(start.cmpeq(DVec2::ZERO)),
            max: end + fringe(end.cmpeq(size)),
        };
        let drawn =
            drawn.intersection(self.clip.rect.inset(-1).transformed(field.placement.inverse()));
        if drawn.is_empty() {
            return;
        }
        let [columns, rows] = [0, 1].map(|axis| {
            own[axis].start.saturating_sub(1)..(own[axis].end + 1).min(field.size[axis])
        });
        let (first, stored) =
            (xy([columns.start, rows.start]), [columns.len() as u32, rows.len() as u32]);
        let cells = &self.list.floats[field.cells.clone()]
            [rows.start * field.size[0]..rows.end * field.size[0]];
        let averaged = matches!(field.colors, FieldColors::Averaged { .. });
        let floats = self.device.capabilities.float_textures && !averaged;
        let as_they_are = ((floats || averaged) && columns.len() == field.size[0])
            .then(|| bytemuck::cast_slice(cells));
        if as_they_are.is_none() {
            let staging = &mut self.resources.staging;
            staging.clear();
            for row in cells.chunks_exact(field.size[0]).map(|row| &row[columns.clone()]) {
                match floats || averaged {
                    true => staging.extend_from_slice(bytemuck::cast_slice(row)),
                    false => staging.extend(row.iter().flat_map(|&fraction| fixed_point(fraction))),
                }
            }
        }
        let texture = self.resources.field_tile(
            self.device,
            stored,
            if floats { Format::Float } else { Format::Rgba },
            as_they_are,
        );
        self.device.set_texture(Uniform::Texture0, texture, sampler);
        self.device.set(Uniform::Cells, &stored.map(|side| side as f32));
        let [a, b, c, d] = drawn.corners().map(|cell| {
            let (pixel, uv) = (field.placement.transform_point2(cell), (cell - first) / xy(stored));
            let (before, after) =
                (cell * cell_pixels + 2.0 * beyond, (size - cell) * cell_pixels + 2.0 * beyond);
            [pixel.x, pixel.y, uv.x, uv.y, before.x, before.y, after.x, after.y]
                .map(|number| number as f32)
        });
        self.device.draw_quad(&[a, b, d, c]);
    }
}

/// The bytes of a signed 16.16 number. Adding a large constant leaves it in the low bits of a
/// double, which unlike a cast can be done several at a time.
#[inline]
fn fixed_point(fraction: f32) -> [u8; 4] {
    const SHIFT: f64 = 1.5 * (1u64 << 36) as f64;
    ((f64::from(fraction) + SHIFT).to_bits() as u32).to_le_bytes()
}
