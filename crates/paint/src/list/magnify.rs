//! Enlarges a list, so that parts of a picture can be rendered at a printer's resolution.

use super::{DrawList, MarksDraw, Parallelogram, PathStyle, Primitive, Shape, StrokeStyle};
use crate::{Rect, Size};
use glam::{DAffine2, DAffine3, DVec2, DVec3};

impl DrawList {
    /// Returns a copy that draws the same picture with `factor` times as many pixels along each side.
    pub fn magnified(&self, factor: f64) -> Self {
        let (mut list, single) = (self.clone(), factor as f32);
        let scale = DAffine2::from_scale(DVec2::splat(factor));
        list.size = list.size.map(|side| (f64::from(side) * factor).round() as u32);
        list.scale_factor *= factor;
        for clip in list.targets.iter_mut().map(|target| &mut target.clip) {
            clip.rect = Rect {
                min: (clip.rect.min * factor).round(),
                max: (clip.rect.max * factor).round(),
            };
            for band in clip.bands.as_flattened_mut() {
                (band.offset, band.half_width) = (band.offset * single, band.half_width * single);
            }
        }
        for it in &mut list.primitives {
            *it = Primitive::new(it.shape().magnified(single), it.color, it.blend());
        }
        for command in &mut list.commands {
            if let super::Action::Primitives(run) = &mut command.action {
                run.max_extent *= single;
            }
        }
        list.path_data.magnify(factor);
        for path in &mut list.paths {
            if let PathStyle::Stroke(style) = &mut path.style {
                style.magnify(factor);
            }
        }
        for line in &mut list.polylines {
            line.to_pixels = scale * line.to_pixels;
            line.style.magnify(factor);
        }
        list.gradients.iter_mut().for_each(|gradient| gradient.slope /= single);
        for run in &mut list.glyph_runs {
            (run.origin, run.size) = (run.snapped_origin() * factor, run.size * factor);
        }
        list.images.iter_mut().for_each(|image| image.min_extent *= factor);
        list.sprites.iter_mut().for_each(|it| it.placement = it.placement.magnified(single));
        list.sprite_arrays
            .iter_mut()
            .for_each(|it| it.layout.to_pixels = scale * it.layout.to_pixels);
        for (marks, to_pixels) in &mut list.marks {
            *to_pixels = DAffine3::from_scale(DVec3::splat(factor)) * *to_pixels;
            if let Some(Size::Pixels(size) | Size::World(size)) = &mut marks.size {
                *size *= factor;
            }
        }
        for field in &mut list.fields {
            field.placement = scale * field.placement;
            field.averaging.iter_mut().for_each(|it| it.placement = scale * it.placement);
        }
        let is_print = (factor / list.limits.print_scale - 1.0).abs() < 1e-9;
        for (index, detailed) in list.print_fields.drain(..).filter(|_| is_print) {
            list.fields[index] = detailed;
        }
        list.effects.iter_mut().for_each(|effect| effect.placement = scale * effect.placement);
        for scene in &mut list.scenes {
            scene.viewport = scene.viewport.transformed(scale);
            scene.unit_pixel_size /= factor;
            scene.lines.iter_mut().for_each(|line| line.width *= single);
            for (marks, _) in &mut scene.marks {
                if let MarksDraw { size: Some(Size::Pixels(size)), .. } = marks {
                    *size *= factor;
                }
            }
        }
        list
    }
}

impl StrokeStyle {
    fn magnify(&mut self, factor: f64) {
        self.width *= factor;
        self.dash = self.dash.map(|lengths| lengths.map(|length| length * factor));
    }
}

impl Parallelogram {
    fn magnified(self, factor: f32) -> Self {
        Self {
            center: self.center * factor,
            x_axis: self.x_axis * factor,
            y_axis: self.y_axis * factor,
        }
    }
}

impl Shape {
    fn magnified(mut self, factor: f32) -> Self {
        match &mut self {
            Self::Disc { center, radius } => {
                (*center, *radius) = (*center * factor, *radius * factor)
            }
            Self::Parallelogram(rect) | Self::Ellipse(rect) => *rect = rect.magnified(factor),
            Self::Line { center, to_end, half_width } => {
                (*center, *to_end, *half_width) =
                    (*center * factor, *to_end * factor, *half_width * factor)
            }
            Self::RoundedRect { rect, radius, border } => {
                (*rect, *radius, *border) =
                    (rect.magnified(factor), *radius * factor, *border * factor)
            }
            Self::Triangle(corners) => corners.iter_mut().for_each(|corner| *corner *= factor),
            Self::Sector { center, outer_radius: outer, inner_radius: inner, .. } => {
                (*center, *outer, *inner) = (*center * factor, *outer * factor, *inner * factor)
            }
        }
        self
    }
}
