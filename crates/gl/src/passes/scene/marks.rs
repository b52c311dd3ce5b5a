//! Marks in a scene: a bulk call's arrays, or spheres and lines that were drawn one by one.

use super::view::{Pass, View};
use crate::device::{Attribute, Component, PrimitiveMode, Stream};
use crate::passes::Painter;
use crate::passes::fullscreen::WHITE;
use crate::passes::marks::{mark_variant, with_optional_arrays};
use crate::passes::uniforms::mat4;
use crate::shaders::{Feature, Uniform, location};
use glam::DAffine3;
use glisk_paint::list::{Line, MarkKind, MarksDraw, id_halves};
use glisk_paint::{Result, Size};
use glisk_prepare::{Group, Sphere};
use std::mem::offset_of;

const SPHERE_ATTRIBUTES: [Attribute; 3] = [
    Attribute::new(location::MARK_START, 3, Component::Float, offset_of!(Sphere, center)),
    Attribute::new(location::MARK_SIZE, 1, Component::Float, offset_of!(Sphere, radius)),
    Attribute::new(location::COLOR, 4, Component::Float, offset_of!(Sphere, color)),
];

const LINE_ATTRIBUTES: [Attribute; 4] = [
    Attribute::new(location::MARK_START, 3, Component::Float, offset_of!(Line, start)),
    Attribute::new(location::MARK_END, 3, Component::Float, offset_of!(Line, end)),
    Attribute::new(location::MARK_SIZE, 1, Component::Float, offset_of!(Line, width)),
    Attribute::new(location::COLOR, 4, Component::Float, offset_of!(Line, color)),
];

/// What decides the program for some marks.
struct MarkStyle<'a> {
    kind: MarkKind,
    /// Multiplies each mark's own size, and gives its unit.
    size: Size,
    max_own_size: f32,
    /// `None` for marks that were drawn one by one, which each have a size and a colour.
    arrays: Option<&'a MarksDraw>,
}

impl Painter<'_> {
    pub(super) fn draw_scene_marks(
        &mut self,
        view: &View,
        group: &Group,
        marks: &MarksDraw,
        floats: &[f32],
        to_view: DAffine3,
        pass: Pass,
    ) -> Result<()> {
        let (kind, size) = (marks.kind, marks.size.unwrap_or(Size::Pixels(1.0)));
        let style = MarkStyle { kind, size, max_own_size: marks.max_size, arrays: Some(marks) };
        let mode = self.use_scene_mark_program(view, group, style, pass)?;
        // Only one pass needs the ids to be uploaded.
        let marks =
            &MarksDraw { ids: marks.ids.clone().filter(|_| pass == Pass::Ids), ..marks.clone() };
        self.device.set_uniform(Uniform::Id, &id_halves(marks.id));
        let eye = to_view.inverse().translation;
        self.draw_mark_arrays(marks, floats, view.from_camera * to_view, eye, mode, true)
    }

    pub(super) fn draw_spheres(
        &mut self,
        view: &View,
        group: &Group,
        spheres: &[Sphere],
        pass: Pass,
    ) -> Result<()> {
        let max_own_size = spheres.iter().fold(0.0, |max, sphere| sphere.radius.max(max));
        let style = MarkStyle {
            kind: MarkKind::Sphere,
            size: Size::World(1.0),
            max_own_size,
            arrays: None,
        };
        let mode = self.use_scene_mark_program(view, group, style, pass)?;
        self.draw_mark_records(view, Stream::of(spheres, &SPHERE_ATTRIBUTES), spheres.len(), mode);
        Ok(())
    }

    pub(super) fn draw_lines(
        &mut self,
        view: &View,
        group: &Group,
        lines: &[Line],
        pass: Pass,
    ) -> Result<()> {
        let max_own_size = lines.iter().fold(0.0, |max, line| line.width.max(max));
        let style =
            MarkStyle { kind: MarkKind::Line, size: Size::Pixels(1.0), max_own_size, arrays: None };
        let mode = self.use_scene_mark_program(view, group, style, pass)?;
        self.draw_mark_records(view, Stream::of(lines, &LINE_ATTRIBUTES), lines.len(), mode);
        Ok(())
    }

    /// Draws records that are already in the camera's view space.
    fn draw_mark_records(
        &mut self,
        view: &View,
        stream: Stream,
        count: usize,
        mode: PrimitiveMode,
    ) {
        self.device.set_uniform(Uniform::Model, &mat4(view.from_camera));
        self.device.set_uniform(Uniform::Origin, &[0.0; 3]);
        self.device.set_uniform(Uniform::Color, &WHITE);
        self.device.draw_primitives(&[Some(stream)], count, mode);
    }

    /// Sets the program, its uniforms and the pipeline state. Returns the primitive to draw with.
    fn use_scene_mark_program(
        &mut self,
        view: &View,
        group: &Group,
        MarkStyle { kind, size, max_own_size, arrays }: MarkStyle,
        pass: Pass,
    ) -> Result<PrimitiveMode> {
        let (size, in_world_units) = match size {
            Size::Pixels(size) => (size, false),
            Size::World(size) => (size, true),
        };
        let pixels_per_unit =
            if in_world_units { view.max_pixels_per_unit(group.depth[0].into()) } else { 1.0 };
        let max_pixels = size * f64::from(max_own_size) * pixels_per_unit;

        let hard_edges = pass.is_depth_only() || (pass == Pass::Opaque && !self.antialias);
        let hairlines = hard_edges
            && kind == MarkKind::Line
            && max_pixels <= 1.0
            && self.device.capabilities.instancing;
        let mode =
            if hairlines { PrimitiveMode::Hairline } else { self.mark_primitive(kind, max_pixels) };
        let variant = mark_variant(kind, mode)
            .with(Feature::Perspective, view.frustum.perspective)
            .with(Feature::Opaque, pass.writes_depth())
            .with(Feature::RoundEnds, kind == MarkKind::Line && !group.translucent);
        let variant = match arrays {
            Some(marks) => with_optional_arrays(variant, marks)
                .with(Feature::Crowd, view.occlusion.is_some())
                .with(Feature::Arrays, pass == Pass::Ids)
                .with(Feature::OwnIds, pass == Pass::Ids && marks.ids.is_some()),
            None => variant.with(Feature::Sizes, true).with(Feature::Colors, true),
        };
        let material = &view.scene.materials[group.material];
        let lit = kind.is_solid() && view.needs_light(pass, material);
        self.use_lit_variant(variant, view, pass, lit.then_some(material))?;

        // With hard edges, anything smaller would flicker as it moves between pixel centres.
        let min_pixels = match kind {
            _ if !hard_edges => 0.0,
            MarkKind::Point => 0.8,
            _ => 1.0,
        };
        self.device.set_uniform(Uniform::ViewToPixel, &view.view_to_pixel().to_uniform());
        self.device.set_uniform(Uniform::DepthTerms, &view.depth_terms());
        self.device
            .set_uniform(Uniform::MarkSize, &[size as f32, in_world_units.into(), min_pixels]);
        self.device.set_uniform(Uniform::OpaqueThreshold, &[if hard_edges { 0.5 } else { 0.995 }]);
        self.device.set_pipeline(pass.pipeline(view));
        Ok(mode)
    }
}
