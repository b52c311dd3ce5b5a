//! [`Shapes`], which keeps what controls draw until the panel's end, when there is a canvas.

use super::theme::{CORNER_RADIUS, TEXT_SIZE};
use glisk_paint::glam::{DVec2, dvec2};
use glisk_paint::{Align, Canvas, Color, Font, Rect, Stroke, VAlign};
use std::ops::Range;

enum Shape {
    Rect { rect: Rect, radius: f64, color: Color },
    Tick { rect: Rect, color: Color },
    Text { bytes: Range<usize>, at: DVec2, align: Align, color: Color, math: bool },
    Paragraph { bytes: Range<usize>, rect: Rect, align: Align, color: Color },
    PushClip(Rect),
    PopClip,
}

/// Its lengths are in panel units.
#[derive(Default)]
pub(super) struct Shapes {
    shapes: Vec<Shape>,
    /// The text of all the shapes.
    text: String,
}

impl Shapes {
    pub fn clear(&mut self) {
        self.shapes.clear();
        self.text.clear();
    }

    pub fn rounded_rect(&mut self, rect: Rect, radius: f64, color: Color) {
        self.shapes.push(Shape::Rect { rect, radius, color });
    }

    /// Adds the background of a control.
    pub fn frame(&mut self, rect: Rect, color: Color) {
        self.rounded_rect(rect, CORNER_RADIUS, color);
    }

    pub fn tick(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Tick { rect, color });
    }

    /// Adds a line whose middle is level with `at`.
    pub fn text(&mut self, text: &str, at: DVec2, align: Align, color: Color) {
        let bytes = self.store(text);
        self.shapes.push(Shape::Text { bytes, at, align, color, math: true });
    }

    /// As [`text`](Self::text), for what the user typed. It starts at `at`, and has no formulas.
    pub fn typed_text(&mut self, text: &str, at: DVec2, color: Color) {
        let bytes = self.store(text);
        self.shapes.push(Shape::Text { bytes, at, align: Align::Left, color, math: false });
    }

    /// Adds a line in `rect`. If it is too long, it ends in an ellipsis.
    pub fn label(&mut self, font: &Font, text: &str, rect: Rect, align: Align, color: Color) {
        let fits = |text: &str| font.measure(text, TEXT_SIZE).x <= rect.width() + 0.01;
        let at = dvec2(rect.min.x + rect.width() * 0.5 * f64::from(align as u8), rect.center().y);
        if fits(text) {
            return self.text(text, at, align, color);
        }
        let cut = |end: usize| format!("{}…", &text[..end]);
        let graphemes = font.graphemes(text);
        let kept = graphemes.partition_point(|it| fits(&cut(it.bytes.end)));
        let end = graphemes[..kept].last().map_or(0, |it| it.bytes.end);
        self.text(&cut(end), at, align, color);
    }

    /// Adds text that is wrapped to `rect`.
    pub fn paragraph(&mut self, text: &str, rect: Rect, align: Align, color: Color) {
        let bytes = self.store(text);
        self.shapes.push(Shape::Paragraph { bytes, rect, align, color });
    }

    pub fn clipped(&mut self, rect: Rect, add: impl FnOnce(&mut Self)) {
        self.shapes.push(Shape::PushClip(rect));
        add(self);
        self.shapes.push(Shape::PopClip);
    }

    fn store(&mut self, text: &str) -> Range<usize> {
        self.text.push_str(text);
        self.text.len() - text.len()..self.text.len()
    }

    pub fn draw(&self, canvas: &mut Canvas, font: &Font) {
        for shape in &self.shapes {
            match *shape {
                Shape::Rect { rect, radius, color } => canvas.rounded_rect(rect, radius, color),
                Shape::Tick { rect, color } => {
                    let corners = [[0.0, 0.5], [0.5, 1.0], [1.0, 0.0]];
                    let corners = corners.map(|at| rect.min + DVec2::from(at) * rect.size());
                    canvas.polyline(&corners, Stroke::new(1.8, color).round());
                }
                Shape::Text { ref bytes, at, align, color, math } => {
                    let mut call = canvas.text(&self.text[bytes.clone()], at);
                    call.math(math);
                    call.font(font).size(TEXT_SIZE).color(color).align(align, VAlign::Middle);
                }
                Shape::Paragraph { ref bytes, rect, align, color } => {
                    let x = if align == Align::Right { rect.max.x } else { rect.min.x };
                    let mut call = canvas.text(&self.text[bytes.clone()], [x, rect.min.y]);
                    call.font(font).size(TEXT_SIZE).color(color).align(align, VAlign::Top);
                    call.wrap(rect.width());
                }
                Shape::PushClip(rect) => {
                    canvas.push();
                    canvas.clip(rect);
                }
                Shape::PopClip => canvas.pop(),
            }
        }
    }
}
