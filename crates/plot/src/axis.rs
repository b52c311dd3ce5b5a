//! The ticks, labels and grid lines of one axis.

use crate::numbers::ordered;
use crate::theme::{Theme, hairline_width, snap_to_pixels};
use crate::ticks::{Ticks, log_multiples, times_power_of_ten};
use glam::{DVec2, dvec2};
use glisk_paint::{Align, Canvas, Color, Rect, VAlign};
use std::borrow::Cow;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

/// The side of the plot's rectangle on which an axis lies.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
    Bottom,
}

/// What the ticks of an axis show.
#[derive(Clone, Copy, Debug, Default)]
pub enum TickLabels<'a> {
    /// Round numbers.
    #[default]
    Numbers,
    /// Round numbers that are whole, such as years or indices.
    Integers,
    /// Dates and times of day. The coordinates are seconds since the start of 1970.
    Dates,
    /// As `Dates`, by a clock that is this many seconds ahead of UTC.
    ZonedDates(i32),
    /// Lengths of time. The coordinates are seconds.
    Durations,
    /// A name at each of 0, 1, 2 and so on.
    Categories(&'a [&'a str]),
    /// Each of these labels, at its coordinate.
    At(&'a [(f64, &'a str)]),
}

impl TickLabels<'_> {
    /// Keeps round numbers from falling between `places` that are all whole.
    pub(crate) fn suit(&mut self, places: &[f64]) {
        if matches!(self, Self::Numbers)
            && !places.is_empty()
            && places.iter().all(|it| it.fract() == 0.0)
        {
            *self = Self::Integers;
        }
    }
}

/// One axis, which maps a range of values onto a side of a rectangle.
pub(crate) struct Axis<'a> {
    rect: Rect,
    side: Side,
    /// The values at `[left, right]` or `[bottom, top]`. If `log` is set, these are their log10.
    limits: [f64; 2],
    log: bool,
    theme: Theme<'a>,
    /// Those that the axis chose itself.
    ticks: Ticks,
    given: TickLabels<'a>,
    /// One label in this many has room.
    stride: usize,
    /// Whether the labels under the plot are turned, to fit.
    is_slanted: bool,
    /// The rectangle that the label must stay in, if there is one.
    room: Option<Rect>,
}

impl<'a> Axis<'a> {
    /// The distance from the frame to a tick label, as a multiple of the font size.
    pub const LABEL_GAP: f64 = 0.65;
    /// The minimum distance between labels on a vertical axis, as a multiple of the font size.
    pub const LABEL_PITCH: f64 = 2.2;

    pub fn new(
        rect: Rect,
        side: Side,
        limits: [f64; 2],
        log: bool,
        given: TickLabels<'a>,
        theme: Theme<'a>,
    ) -> Self {
        let (em, range) = (theme.font_size, limits[0]..=limits[1]);
        let ticks_for = |length: f64, pitch: f64| match (Self::max_steps(length, pitch), given) {
            (_, TickLabels::Categories(_) | TickLabels::At(_)) => Ticks::default(),
            (steps, _) if log => Ticks::log(10f64.powf(limits[0])..=10f64.powf(limits[1]), steps),
            (steps, TickLabels::Dates) => Ticks::dates(range.clone(), steps),
            (steps, TickLabels::ZonedDates(offset)) => {
                Ticks::zoned_dates(range.clone(), steps, offset)
            }
            (steps, TickLabels::Integers) => Ticks::integers(range.clone(), steps),
            (steps, TickLabels::Durations) => Ticks::durations(range.clone(), steps),
            (steps, TickLabels::Numbers) => Ticks::linear(range.clone(), steps),
        };
        let ticks = match side {
            Side::Bottom => Some(ticks_for(rect.width(), 3.6 * em))
                .filter(|ticks| theme.max_label_width(ticks) < 2.6 * em)
                .unwrap_or_else(|| ticks_for(rect.width(), 5.6 * em)),
            _ => ticks_for(rect.height(), Self::LABEL_PITCH * em),
        };
        // Two ticks say little, so a short axis packs its labels closer.
        let denser = (side == Side::Bottom && ticks.iter().len() < 3).then(|| {
            [2.0, 3.6].into_iter().map(|pitch| ticks_for(rect.width(), pitch * em)).find(|ticks| {
                ticks.iter().len() as f64 * (theme.max_label_width(ticks) + 1.2 * em) < rect.width()
            })
        });
        let ticks = denser.flatten().unwrap_or(ticks);
        let mut axis = Self {
            rect,
            side,
            limits,
            log,
            theme,
            ticks,
            given,
            stride: 1,
            is_slanted: false,
            room: None,
        };
        if matches!(given, TickLabels::Categories(_) | TickLabels::At(_)) {
            axis.make_room_for_given();
        } else if side != Side::Bottom {
            // Even two labels may be too many for a very short axis.
            let places = || axis.ticks.iter().map(|tick| axis.to_pixel(tick.value));
            let gap = places()
                .zip(places().skip(1))
                .map(|(a, b)| (a - b).abs())
                .fold(f64::INFINITY, f64::min);
            axis.stride = ((0.9 * em / gap).ceil() as usize).max(1);
        }
        axis
    }

    pub fn within(self, room: Option<Rect>) -> Self {
        Self { room, ..self }
    }

    /// Replaces the ticks with one at each whole coordinate, labelled with one of `levels`.
    pub fn with_levels(self, levels: &[f64]) -> Self {
        let fitting = (self.rect.height() / (1.3 * self.theme.font_size)) as usize;
        Self { ticks: Ticks::ranks(levels, fitting), stride: 1, ..self }
    }

    fn wrapped<'t>(&self, label: &'t str) -> Cow<'t, str> {
        self.theme.wrapped(label, self.room, usize::from(self.side != Side::Bottom))
    }

    /// Slants the user's labels if they would touch. If categories still would, some are left out.
    fn make_room_for_given(&mut self) {
        let (em, theme) = (self.theme.font_size, self.theme);
        if let TickLabels::Categories(_) = self.given {
            let pitch = (self.to_pixel(1.0) - self.to_pixel(0.0)).abs();
            let needed = if self.side == Side::Bottom { 1.4 } else { 1.1 } * em;
            self.stride = ((needed / pitch).ceil() as usize).max(1);
        }
        let spans = || {
            self.labels()
                .map(|(value, label)| (self.to_pixel(value), theme.text_width(label) / 2.0))
        };
        let touch = |(a, b): ((f64, f64), (f64, f64))| (a.0 - b.0).abs() < a.1 + b.1 + 0.3 * em;
        self.is_slanted = self.side == Side::Bottom && spans().zip(spans().skip(1)).any(touch);
    }

    /// Each tick's value and label.
    fn labels(&self) -> impl Iterator<Item = (f64, &str)> {
        let (names, placed): (&[&str], &[(f64, &str)]) = match self.given {
            TickLabels::Categories(names) => (names, &[]),
            TickLabels::At(placed) => (&[], placed),
            _ => (&[], &[]),
        };
        let names = names
            .iter()
            .enumerate()
            .step_by(self.stride)
            .map(|(index, &name)| (index as f64, name));
        let (axis, edges) = (usize::from(self.side != Side::Bottom), self.rect.inset(-0.01));
        let given = names.chain(placed.iter().copied());
        let shown = given
            .filter(move |it| (edges.min[axis]..=edges.max[axis]).contains(&self.to_pixel(it.0)));
        self.ticks.iter().step_by(self.stride).map(|tick| (tick.value, tick.label())).chain(shown)
    }

    pub fn note(&self) -> &str {
        self.ticks.note()
    }

    /// The width of the widest tick label.
    pub fn label_width(&self) -> f64 {
        self.labels().map(|(_, label)| self.theme.text_width(label)).fold(0.0, f64::max)
    }

    /// How far the tick labels reach from where they start, away from the plot.
    pub fn label_extent(&self) -> f64 {
        match self.side {
            Side::Bottom if self.is_slanted => {
                (self.label_width() + 1.4 * self.theme.font_size) * FRAC_1_SQRT_2
            }
            Side::Bottom => {
                self.labels().map(|(_, label)| self.theme.text_height(label)).fold(0.0, f64::max)
            }
            _ => self.label_width(),
        }
    }

    /// The distance from the frame to where the tick labels start.
    fn gap(&self) -> f64 {
        self.theme.font_size * Self::LABEL_GAP * if self.side == Side::Bottom { 0.75 } else { 1.0 }
    }

    /// The margin that it needs, with tick labels of that `extent` and its own `label`.
    pub fn thickness(&self, extent: f64, label: &str) -> f64 {
        let has_row = !label.is_empty() || (self.side == Side::Bottom && !self.note().is_empty());
        self.gap()
            + extent
            + if has_row {
                0.2 * self.theme.font_size + self.theme.text_height(&self.wrapped(label))
            } else {
                0.0
            }
    }

    /// How far a bottom axis's labels reach beyond the plot's left and right edges.
    pub fn overhang(&self) -> [f64; 2] {
        self.labels().fold([0.0; 2], |[left, right], (value, label)| {
            let (x, width) = (self.to_pixel(value), self.theme.text_width(label));
            let [before, after] =
                if self.is_slanted { [width * FRAC_1_SQRT_2, 0.0] } else { [width / 2.0; 2] };
            [left.max(self.rect.min.x - x + before), right.max(x + after - self.rect.max.x)]
        })
    }

    /// Returns how many tick intervals to fit in `length` pixels. Each is at least `pitch` pixels.
    pub fn max_steps(length: f64, pitch: f64) -> usize {
        // On a long axis the count grows at a third of the rate, since many ticks look cluttered.
        (length / pitch).min(5.0 + length / pitch / 3.0) as usize
    }

    /// Returns the pixel coordinate of `value` along the axis.
    pub fn to_pixel(&self, value: f64) -> f64 {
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
        for (value, _) in self.labels() {
            self.draw_mark(canvas, value, [0.0, -length], self.theme.color_with_opacity(0.13));
        }
    }

    /// Draws the tick marks, the tick labels, the [note](Ticks::note) and the axis's `label`.
    pub fn draw(&self, canvas: &mut Canvas, label: &str) {
        let Self { theme, rect, room, .. } = *self;
        let label = &*self.wrapped(label);
        let (start, gap) = (hairline_width(canvas), theme.font_size * Self::LABEL_GAP);
        let align = match self.side {
            Side::Left => (Align::Right, VAlign::Middle),
            Side::Right => (Align::Left, VAlign::Middle),
            Side::Bottom => (Align::Center, VAlign::Top),
        };
        for (value, label) in self.labels() {
            self.draw_mark(canvas, value, [start, gap * 0.6], theme.color_with_opacity(0.6));
            if self.is_slanted {
                let mut call =
                    canvas.text(label, self.point(value, self.gap() + 0.3 * theme.font_size));
                call.font(theme.font).size(theme.font_size).color(theme.color);
                call.align(Align::Right, VAlign::Middle).rotation(-FRAC_PI_4);
            } else {
                theme.draw_text(canvas, label, self.point(value, self.gap()), align.0, align.1);
            }
        }
        let (low, high) = ordered(self.limits[0]..=self.limits[1]);
        let length = rect.size()[usize::from(self.side != Side::Bottom)];
        // A log axis gets minor ticks if it spans a decade, and each decade has over 24 pixels.
        if self.log && self.ticks.iter().len() > 0 && (1.0..length / 24.0).contains(&(high - low)) {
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
        let beyond_labels = self.gap() + self.label_extent() + 0.2 * theme.font_size;
        let (note, above) = (self.ticks.note(), rect.min.y - theme.font_size * 0.6);
        if self.side == Side::Bottom {
            let y = rect.max.y + beyond_labels;
            theme.draw_text(canvas, note, dvec2(rect.max.x, y), Align::Right, VAlign::Top);
            let max_x = rect.max.x
                - theme.text_width(note)
                - theme.text_width(label) / 2.0
                - theme.font_size;
            let x = if note.is_empty() { rect.center().x } else { rect.center().x.min(max_x) };
            let x = theme.center_within(label, x, room, 0);
            return theme.draw_text(canvas, label, dvec2(x, y), Align::Center, VAlign::Top);
        }
        let x = rect.min.x.min(canvas.visible_area().max.x - theme.text_width(note) - 2.0);
        theme.draw_text(canvas, note, dvec2(x, above), Align::Left, VAlign::Baseline);
        let offset = beyond_labels + theme.text_height(label) / 2.0;
        let x = if self.side == Side::Left { rect.min.x - offset } else { rect.max.x + offset };
        theme.draw_vertical_text(
            canvas,
            label,
            dvec2(x, theme.center_within(label, rect.center().y, room, 1)),
        );
    }
}
