//! Marks: points, lines, arrows, spheres and cylinders drawn in bulk, on the canvas or in a scene.

use super::Painter;
use super::arrays::{ArrayUse, VertexArray};
use super::uniforms::mat4;
use crate::device::{Attribute, Component, PrimitiveMode};
use crate::shaders::{Family, Feature, Uniform, Variant, location};
use glam::{DAffine3, DVec3};
use glisk_paint::Result;
use glisk_paint::list::{ARROW_HEAD_PIXELS, ARROW_HEAD_WIDTHS, MarkKind, MarksDraw};

/// In pixels. A larger sprite wastes more on empty pixels than it saves on vertices.
const MAX_SPRITE_SIZE: f64 = 64.0;
/// The pixels that antialiasing and snapping add to a sprite's side.
pub(super) const SPRITE_MARGIN: f64 = 2.0;

impl Painter<'_> {
    /// The primitive for marks of up to `radius` pixels.
    pub(super) fn mark_primitive(&self, kind: MarkKind, radius: f64) -> PrimitiveMode {
        let fits =
            2.0 * radius + SPRITE_MARGIN <= MAX_SPRITE_SIZE.min(self.device.limits.sprite_size);
        match kind {
            MarkKind::Point | MarkKind::Sphere if fits => PrimitiveMode::Sprite,
            _ => PrimitiveMode::Quad,
        }
    }

    /// Draws `marks`, whose inline arrays are ranges of `data`, with the program in use. Precision
    /// is best near `focus`, which is in the marks' own coordinates. `repeated` is as in
    /// [`ArrayUse`].
    pub(super) fn draw_mark_arrays(
        &mut self,
        marks: &MarksDraw,
        data: &[f32],
        to_view: DAffine3,
        focus: DVec3,
        mode: PrimitiveMode,
        repeated: bool,
    ) -> Result<()> {
        let origin = Some(focus.as_vec3()).filter(|origin| origin.is_finite()).unwrap_or_default();
        let model = to_view * DAffine3::from_translation(origin.as_dvec3());
        let arrow_head =
            [ARROW_HEAD_WIDTHS[0], ARROW_HEAD_WIDTHS[1], ARROW_HEAD_PIXELS, ARROW_HEAD_PIXELS];
        self.device.set_uniform(Uniform::Origin, &origin.to_array());
        self.device.set_uniform(Uniform::Model, &mat4(model));
        self.device.set_uniform(Uniform::Color, &marks.color.to_floats());
        self.device.set_uniform(Uniform::ArrowHead, &arrow_head.map(|number| number as f32));
        if let Some(scale) = &marks.scale {
            self.set_color_scale(scale)?;
        }
        let floats = |location, count| [Attribute::new(location, count, Component::Float, 0)];
        let arrays = [
            (Some(&marks.starts), floats(location::MARK_START, marks.dimensions)),
            (marks.ends.as_ref(), floats(location::MARK_END, marks.dimensions)),
            (marks.sizes.as_ref(), floats(location::MARK_SIZE, 1)),
            (marks.colors.as_ref(), [Attribute::new(location::COLOR, 4, Component::Unorm8, 0)]),
            (marks.values.as_ref(), floats(location::VALUE, 1)),
            (marks.ids.as_ref(), [Attribute::new(location::MARK_ID, 4, Component::Unorm8, 0)]),
        ];
        let [start, end] = [arrays[0].1[0], arrays[1].1[0]];
        let segment = [start, Attribute { offset: start.bytes(), ..end }];
        let mut arrays = arrays.each_ref().map(|(array, attributes)| {
            array.map(|array| VertexArray::new(array, data, attributes))
        });
        // A polyline's ends are its starts, from the second on.
        if let [Some(starts), ends, ..] = &mut arrays {
            starts.absorb(ends, &segment);
        }
        let streams =
            self.array_streams(&arrays, ArrayUse { quads: mode == PrimitiveMode::Quad, repeated })?;
        self.device.draw_primitives(&streams, marks.count, mode);
        Ok(())
    }
}

pub(super) fn mark_variant(kind: MarkKind, mode: PrimitiveMode) -> Variant {
    let family = match kind {
        MarkKind::Sphere => Family::Spheres,
        MarkKind::Cylinder => Family::Cylinders,
        MarkKind::Point | MarkKind::Line | MarkKind::Arrow => Family::Marks,
    };
    Variant::new(family)
        .with(Feature::Sprite, mode == PrimitiveMode::Sprite)
        .with(Feature::Hairlines, mode == PrimitiveMode::Hairline)
        .with(Feature::Lines, matches!(kind, MarkKind::Line | MarkKind::Arrow))
        .with(Feature::Arrows, kind == MarkKind::Arrow)
}

/// Adds a feature for each optional array that `marks` has.
pub(super) fn with_optional_arrays(variant: Variant, marks: &MarksDraw) -> Variant {
    variant
        .with(Feature::Sizes, marks.sizes.is_some())
        .with(Feature::Colors, marks.colors.is_some())
        .with(Feature::Values, marks.values.is_some())
}
