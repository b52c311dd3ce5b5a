//! The ticks, labels and grid lines of one axis.

use crate::numbers::ordered;
use crate::theme::{Theme, hairline_width, snap_to_pixels};
use crate::ticks::{Ticks, log_multiples, times_power_of_ten};
use glam::{DVec2, dvec2};
use glisk_paint::{Align, Canvas, Color, Rect, VAlign};

/// The side of the plot's rectangle on which an axis lies.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
    Bottom,
}

/// One axis, which maps a range of values onto a side of a rectangle.
pub(crate) struct Axis<'a> {
    rect: Rect,
    side: Side,
    /// The values at `[left, right]` or `[bottom, top]`. If `log` is set, these are their log10.
    limits: [f64; 2],
    log: bool,
    theme: Theme<'a>,
    pub ticks: Ticks,
}

impl<'a> Axis<'a> {
    /// The distance from the frame to a tick label, as a multiple of the font size.
    pub const LABEL_GAP: f64 = 0.65;
    /// The minimum distance between labels on a vertical axis, as a multiple of the font size.
    pub const LABEL_PITCH: f64 = 2.2;

    pub fn new(rect: Rect, side: Side, limits: [f64; 2], log: bool, theme: Theme<'a>) -> Self {
        let ticks_for =
            |length: f64, pitch: f64| match Self::max_steps(length, pitch * theme.font_size) {
                max_steps if log => {
                    Ticks::log(10f64.powf(limits[0])..=10f64.powf(limits[1]), max_steps)
                }
                max_steps => Ticks::linear(limits[0]..=limits[1], max_steps),
            };
        let ticks = match side {
            Side::Bottom => Some(ticks_for(rect.width(), 3.6))
                .filter(|ticks| theme.max_label_width(ticks) < 2.6 * theme.font_size)
                .unwrap_or_else(|| ticks_for(rect.width(), 5.6)),
            _ => ticks_for(rect.height(), Self::LABEL_PITCH),
        };
        Self { rect, side, limits, log, theme, ticks }
    }

    /// Returns how many tick intervals to fit in `length` pixels. Each is at least `pitch` pixels.
    pub fn max_steps(length: f64, pitch: f64) -> usize {
        // On a long axis the count grows at a third of the rate, since many ticks look cluttered.
        (length / pitch).min(5.0 + length / pitch / 3.0) as usize
    }

    /// Returns the pixel coordinate of `value` along the axis.
    fn to_pixel(&self, value: f64) -> f64 {
        let ([start, end], value) = (self.limits, if self.log { value.log10() } else { value });
        // Halving first keeps the differences from overflowing.
        let fraction = (value / 2.0 - start / 2.0) / (end / 2.0 - start / 2.0);
        match self.side {
            Side::Bottom => self.rect.min.x + fraction * self.rect.width(),
            _ => self.rect.max.y - fraction * self.rect.height(),
        }
    }

    /// Returns the point at `value` along the axis, `offset` pixels outside the rectangle.
    fn point(&self, value: f64, offset: f64) -> DVec2 {
        match self.side {
            Side::Left => dvec2(self.rect.min.x - offset, self.to_pixel(value)),
            Side::Right => dvec2(self.rect.max.x + offset, self.to_pixel(value)),
            Side::Bottom => dvec2(self.to_pixel(value), self.rect.max.y + offset),
        }
    }

    /// Draws a tick mark or grid line at `value`, snapped to device pixels. `offset` holds the
    /// distances of its two ends outside the rectangle, in pixels.
    fn draw_mark(&self, canvas: &mut Canvas, value: f64, offset: [f64; 2], color: Color) {
        let mut line = Rect::between(self.point(value, offset[0]), self.point(value, offset[1]));
        let (axis, width) = (usize::from(self.side != Side::Bottom), hairline_width(canvas));
        line.min[axis] -= width / 2.0;
        line = snap_to_pixels(canvas, line);
        line.max[axis] = line.min[axis] + width;
        canvas.rect(line, color);
    }

    pub fn draw_grid(&self, canvas: &mut Canvas) {
        let length = self.rect.size()[usize::from(self.side == Side::Bottom)];
        for tick in self.ticks.iter() {
            self.draw_mark(canvas, tick.value, [0.0, -length], self.theme.color_with_opacity(0.13));
        }
    }

    /// Draws the tick marks, the tick labels, the [note](Ticks::note) and the axis's `label`.
    pub fn draw(&self, canvas: &mut Canvas, label: &str) {
        let Self { theme, rect, .. } = *self;
        let (start, gap) = (hairline_width(canvas), theme.font_size * Self::LABEL_GAP);
        let align = match self.side {
            Side::Left => (Align::Right, VAlign::Middle),
            Side::Right => (Align::Left, VAlign::Middle),
            Side::Bottom => (Align::Center, VAlign::Top),
        };
        let offset = if self.side == Side::Bottom { gap * 0.75 } else { gap };
        for tick in self.ticks.iter() {
            self.draw_mark(canvas, tick.value, [start, gap * 0.6], theme.color_with_opacity(0.6));
            theme.draw_text(canvas, tick.label(), self.point(tick.value, offset), align.0, align.1);
        }
        let (low, high) = ordered(self.limits[0]..=self.limits[1]);
        let length = rect.size()[usize::from(self.side != Side::Bottom)];
        // A log axis gets minor ticks if it spans a decade, and each decade has over 24 pixels.
        if self.log && (1.0..length / 24.0).contains(&(high - low)) {
            let marks =
                log_multiples(10f64.powf(low), 10f64.powf(high), &[1, 2, 3, 4, 5, 6, 7, 8, 9]);
            for (multiple, exponent) in marks {
                self.draw_mark(
                    canvas,
                    times_power_of_ten(multiple, exponent),
                    [start, gap * 0.4],
                    theme.color_with_opacity(0.4),
                );
            }
        }
        let (note, above) = (self.ticks.note(), rect.min.y - theme.font_size * 0.75);
        if self.side == Side::Bottom {
            let y = rect.max.y + theme.font_size * 1.85;
            theme.draw_text(canvas, note, dvec2(rect.max.x, y), Align::Right, VAlign::Top);
            let max_x = rect.max.x
                - theme.text_width(note)
                - theme.text_width(label) / 2.0
                - theme.font_size;
            let x = if note.is_empty() { rect.center().x } else { rect.center().x.min(max_x) };
            return theme.draw_text(canvas, label, dvec2(x, y), Align::Center, VAlign::Top);
        }
        let x = rect.min.x.min(canvas.visible_area().max.x - theme.text_width(note) - 2.0);
        theme.draw_text(canvas, note, dvec2(x, above), Align::Left, VAlign::Baseline);
        let offset = gap + theme.max_label_width(&self.ticks) + theme.font_size;
        let x = if self.side == Side::Left { rect.min.x - offset } else { rect.max.x + offset };
        theme.draw_vertical_text(canvas, label, dvec2(x, rect.center().y));
    }
}
