//! Draws egui's shapes with canvas calls, so they batch with the rest and are as sharp.

use super::theme::{PADDING, Theme};
use egui::epaint::{ClippedShape, ColorMode, TextShape};
use egui::{Color32, Pos2, Shape};
use glisk_paint::{Align, Canvas, Color, Rect, Stroke, VAlign};

/// `seen` is the part of the controls' height that is in view, from 0 to 1. It leaves a clip set.
pub(super) fn panel(
    canvas: &mut Canvas,
    area: egui::Rect,
    theme: Theme,
    seen: [f32; 2],
    shapes: &[ClippedShape],
) {
    canvas.clip(rect(area));
    canvas.rounded_rect(rect(area), 8, theme.panel.alpha(0.94));
    canvas.rounded_rect(rect(area).inset(0.5), 7.5, Stroke::new(1, theme.shade(0.1)));
    shapes.iter().for_each(|clipped| shape(canvas, &clipped.shape));
    if seen[1] < 1.0 || seen[0] > 0.0 {
        let [top, bottom] = seen.map(|share| egui::lerp(area.y_range().shrink(PADDING), share));
        let thumb = Rect::between([area.max.x - 5.5, top], [area.max.x - 2.5, bottom]);
        canvas.rounded_rect(thumb, 1.5, theme.shade(0.45));
    }
}

fn shape(canvas: &mut Canvas, drawn: &Shape) {
    match drawn {
        Shape::Vec(shapes) => shapes.iter().for_each(|each| shape(canvas, each)),
        Shape::Rect(it) => canvas.rounded_rect(rect(it.rect), it.corner_radius.nw, color(it.fill)),
        Shape::Circle(it) => canvas.circle(point(it.center), it.radius, color(it.fill)),
        Shape::Path(it) => {
            if let ColorMode::Solid(ink) = it.stroke.color {
                let points: Vec<_> = it.points.iter().copied().map(point).collect();
                canvas.polyline(&points, Stroke::new(it.stroke.width, color(ink)).round());
            }
        }
        Shape::Text(it) => text(canvas, it),
        // No control makes any other shape, or outlines these.
        _ => {}
    }
}

fn text(canvas: &mut Canvas, shape: &TextShape) {
    let Some(section) = shape.galley.job.sections.first() else { return };
    let own = Some(section.format.color).filter(|own| *own != Color32::PLACEHOLDER);
    let ink = color(shape.override_text_color.or(own).unwrap_or(shape.fallback_color));
    for row in &shape.galley.rows {
        let Some(first) = row.glyphs.first() else { continue };
        let (line, start) = (row.text(), shape.pos + row.pos.to_vec2() + first.pos.to_vec2());
        let mut call = canvas.text(&line, point(start));
        call.size(section.format.font_id.size).color(ink).align(Align::Left, VAlign::Baseline);
    }
}

fn point(position: Pos2) -> [f32; 2] {
    position.into()
}

fn rect(rect: egui::Rect) -> Rect {
    Rect::between(point(rect.min), point(rect.max))
}

fn color(color: Color32) -> Color {
    color.to_srgba_unmultiplied().into()
}
