//! Points, lines, arrows and spheres in bulk. Each array is a vertex stream of its own.

use super::scene::{Phase, View};
use super::{Painter, affine, pair};
use crate::device::{Attribute, Blending, Component, Cover, Raster, Source, Stream};
use crate::shaders::{Family, Feature, Uniform, Variant, location};
use glam::{DAffine3, DMat3, DVec3};
use glisk_paint::list::{
    Column, Group, HEAD_PIXELS, HEAD_WIDTHS, Instance, MarkKind, MarksDraw, Subject,
};
use glisk_paint::{Result, Size};
use std::mem::offset_of;

/// Larger sprites waste more pixels than their one vertex saves.
const LARGEST_SPRITE: f64 = 64.0;

const INSTANCE_COLOR: Attribute =
    Attribute::new(location::COLOR, 4, Component::Float, offset_of!(Instance, color));
const INSTANCE_START: Attribute =
    Attribute::new(location::FIRST, 3, Component::Float, offset_of!(Instance, origin));
const INSTANCE_END: Attribute =
    Attribute::new(location::SECOND, 3, Component::Float, offset_of!(Instance, axes));
const INSTANCE_SIZE: Attribute =
    Attribute::new(location::THIRD, 1, Component::Float, offset_of!(Instance, axes) + 12);

impl Painter<'_> {
    pub(super) fn flat_marks(&mut self, marks: &MarksDraw, to_pixels: DAffine3) -> Result<()> {
        let size = match marks.size {
            Some(Size::Pixels(size) | Size::World(size)) => size,
            None => 0.0,
        };
        let cover = self.cover(marks.kind, size * f64::from(marks.greatest_size));
        self.use_variant(with_columns(marks_variant(marks.kind, cover), marks))?;
        self.device.set(Uniform::Lens, &[1.0, 1.0, 0.0, 0.0]);
        self.device.set(Uniform::Depth, &[0.0; 3]);
        self.device.set(Uniform::Size, &[size as f32, 0.0, 0.0]);
        self.device.set_raster(Raster::flat(Blending::Over));
        let invertible =
            DAffine3 { matrix3: DMat3 { z_axis: DVec3::Z, ..to_pixels.matrix3 }, ..to_pixels };
        self.draw_columns(
            marks,
            to_pixels,
            invertible.inverse().transform_point3(self.clip.rect.center().extend(0.0)),
            cover,
        );
        Ok(())
    }

    /// Draws a group of a scene whose subject is marks, spheres or lines.
    pub(super) fn scene_marks(
        &mut self,
        view: &View,
        group: &Group,
        instances: &[Instance],
        phase: Phase,
    ) -> Result<()> {
        let (kind, marks) = match &group.subject {
            Subject::Marks(marks, to_view) => (marks.kind, Some((marks, *to_view))),
            Subject::Lines => (MarkKind::Line, None),
            _ => (MarkKind::Sphere, None),
        };
        let (size, in_world) = match marks.and_then(|(marks, _)| marks.size) {
            Some(Size::Pixels(size)) => (size, false),
            Some(Size::World(size)) => (size, true),
            None => (1.0, kind == MarkKind::Sphere),
        };
        let greatest = marks.map_or_else(
            || instances.iter().fold(0.0, |most, instance| instance.axes[1].x.max(most)),
            |(marks, _)| marks.greatest_size,
        );
        let magnified = if in_world { view.magnification(group.depth[0].into()) } else { 1.0 };
        let widest = size * f64::from(greatest) * magnified;
        let hard = phase == Phase::Shadow || (phase == Phase::Opaque && !self.smooth);
        let hairlines =
            hard && kind == MarkKind::Line && widest <= 1.0 && self.device.capabilities.instancing;
        let cover = if hairlines { Cover::Hairline } else { self.cover(kind, widest) };
        let variant = marks_variant(kind, cover)
            .with(Feature::Perspective, view.lens.perspective)
            .with(Feature::Solid, phase.is_solid())
            .with(Feature::RoundEnds, kind == MarkKind::Line && !group.translucent);
        let variant = marks.map_or(
            variant.with(Feature::Sizes, true).with(Feature::Colors, true),
            |(marks, _)| with_columns(variant, marks),
        );
        let look = &view.scene.looks[group.look];
        self.use_lit(
            variant,
            view,
            Some(look).filter(|_| kind == MarkKind::Sphere && phase != Phase::Shadow),
        )?;

        // With hard edges, anything thinner than this would come and go.
        let least = match kind {
            MarkKind::Point if hard => 0.8,
            _ => f32::from(hard),
        };
        self.device.set(Uniform::Lens, &pair(view.pixel_terms()));
        self.device.set(Uniform::Depth, &view.depth_terms());
        self.device.set(Uniform::Size, &[size as f32, in_world.into(), least]);
        self.device.set(Uniform::SolidFrom, &[if hard { 0.5 } else { 0.995 }]);
        self.device.set_raster(phase.raster(view.scene));
        if let Some((marks, to_view)) = marks {
            self.draw_columns(
                marks,
                view.from_view * to_view,
                to_view.inverse().translation,
                cover,
            );
            return Ok(());
        }
        self.device.set(Uniform::Model, &affine(view.from_view));
        self.device.set(Uniform::Origin, &[0.0; 3]);
        self.device.set(Uniform::Color, &[1.0; 4]);
        let (source, attributes) = (
            Source::Bytes(bytemuck::cast_slice(instances)),
            &[INSTANCE_START, INSTANCE_END, INSTANCE_SIZE, INSTANCE_COLOR],
        );
        self.device.draw_elements(
            &[Some(Stream { source, stride: size_of::<Instance>(), attributes })],
            instances.len(),
            cover,
        );
        Ok(())
    }

    fn cover(&self, kind: MarkKind, radius: f64) -> Cover {
        let largest = LARGEST_SPRITE.min(self.device.capabilities.max_sprite_size.into());
        let round = matches!(kind, MarkKind::Point | MarkKind::Sphere);
        if round && 2.0 * radius + 2.0 <= largest { Cover::Sprite } else { Cover::Quad }
    }

    /// `near` is the stored position at which precision matters most.
    fn draw_columns(&mut self, marks: &MarksDraw, transform: DAffine3, near: DVec3, cover: Cover) {
        let origin = Some(near.as_vec3()).filter(|origin| origin.is_finite()).unwrap_or_default();
        self.device.set(Uniform::Origin, &origin.to_array());
        self.device.set(
            Uniform::Model,
            &affine(transform * DAffine3::from_translation(origin.as_dvec3())),
        );
        self.device.set(Uniform::Color, &marks.color.to_floats());
        self.device.set(
            Uniform::Head,
            &[HEAD_WIDTHS[0], HEAD_WIDTHS[1], HEAD_PIXELS, HEAD_PIXELS].map(|number| number as f32),
        );
        if let Some(scale) = &marks.scale {
            self.set_scale(scale);
        }
        let floats = |location, count| [Attribute::new(location, count, Component::Float, 0)];
        let columns = [
            (Some(&marks.starts), floats(location::FIRST, marks.dimensions), marks.dimensions * 4),
            (marks.ends.as_ref(), floats(location::SECOND, marks.dimensions), marks.dimensions * 4),
            (marks.sizes.as_ref(), floats(location::THIRD, 1), 4),
            (
                marks.colors.as_ref(),
                [Attribute::new(location::COLOR, 4, Component::Fraction, 0)],
                4,
            ),
            (marks.values.as_ref(), floats(location::VALUE, 1), 4),
        ];
        let streams = columns.each_ref().map(|(column, attributes, stride)| {
            let source = match (*column)? {
                Column::Frame(range) => {
                    Source::Bytes(bytemuck::cast_slice(&self.list.floats[range.clone()]))
                }
                Column::Kept(kept) => Source::Buffer(self.resources.column(
                    self.device,
                    kept,
                    *stride,
                    cover == Cover::Quad,
                )),
            };
            Some(Stream { source, stride: *stride, attributes })
        });
        self.device.draw_elements(&streams, marks.count, cover);
    }
}

fn marks_variant(kind: MarkKind, cover: Cover) -> Variant {
    Variant::new(if kind == MarkKind::Sphere { Family::Spheres } else { Family::Marks })
        .with(Feature::Sprite, cover == Cover::Sprite)
        .with(Feature::Hairlines, cover == Cover::Hairline)
        .with(Feature::Lines, matches!(kind, MarkKind::Line | MarkKind::Arrow))
        .with(Feature::Arrows, kind == MarkKind::Arrow)
}

fn with_columns(variant: Variant, marks: &MarksDraw) -> Variant {
    variant
        .with(Feature::Sizes, marks.sizes.is_some())
        .with(Feature::Colors, marks.colors.is_some())
        .with(Feature::Values, marks.values.is_some())
}
