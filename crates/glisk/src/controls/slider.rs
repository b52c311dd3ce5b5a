//! Sliders.

use super::Controls;
use super::theme::{GAP, ROW_HEIGHT};
use glisk_paint::glam::dvec2;
use glisk_paint::{Align, Rect, Scalar};
use std::ops::RangeInclusive;

/// The minimum width of a slider when several share a row, in panel units.
const MIN_WIDTH: f64 = 220.0;
const KNOB_RADIUS: f64 = 7.0;

/// A number that a slider can set: any primitive integer or float.
pub trait SliderValue: Scalar {
    #[doc(hidden)]
    fn from_f64(number: f64) -> Self;
}

macro_rules! slider_values {
    ($($type:ty)*) => {$(
        impl SliderValue for $type {
            fn from_f64(number: f64) -> Self {
                (if Self::INTEGER { number.round() } else { number }) as Self
            }
        }
    )*};
}
slider_values!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Controls {
    /// Adds a slider for any numeric type. Returns true if the user changed `value`.
    pub fn slider<T: SliderValue>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
    ) -> bool {
        self.add_slider(label, value, range, false)
    }

    /// Adds a [`slider`](Self::slider) with a logarithmic scale. Both ends of `range` must be above
    /// zero.
    pub fn log_slider<T: SliderValue>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
    ) -> bool {
        self.add_slider(label, value, range, true)
    }

    fn add_slider<T: SliderValue>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
        log: bool,
    ) -> bool {
        let [start, end] = [range.start().to_f64(), range.end().to_f64()];
        let to_scale = |number: f64| if log { number.ln() } else { number };
        let (first, span) = (to_scale(start), to_scale(end) - to_scale(start));
        if !span.is_finite() {
            let need = if log { "ends above zero" } else { "finite ends" };
            self.fail(&format!("slider {label:?}"), format!("needs {need}, got {start} to {end}"));
            return false;
        }
        let column = |row_width: f64| {
            let columns = ((row_width + GAP) / (MIN_WIDTH + GAP)).floor().max(1.0);
            dvec2(((row_width + GAP) / columns - GAP).floor(), ROW_HEIGHT + 4.0)
        };
        let Some(rect) = self.allocate(column) else { return false };
        let response = self.pointers.respond(rect, true);
        let margin = KNOB_RADIUS.min(rect.width() / 4.0);
        let (left, length) = (rect.min.x + margin, rect.width() - 2.0 * margin);
        let number_at = |x: f64| match (x - left) / length {
            ..=0.0 => start,
            1.0.. => end,
            fraction if log => (first + span * fraction).exp(),
            fraction => first + span * fraction,
        };
        let before = value.to_f64();
        if let Some(at) = response.position {
            *value = T::from_f64(roundest_between(number_at(at.x - 0.5), number_at(at.x + 0.5)));
        }

        let fraction = Some((to_scale(value.to_f64()) - first) / span).filter(|it| !it.is_nan());
        let knob = dvec2(
            left + length * fraction.unwrap_or(0.0).clamp(0.0, 1.0),
            rect.max.y - KNOB_RADIUS - 1.0,
        );
        let step = (number_at(knob.x + 0.5) - number_at(knob.x - 0.5)).abs();
        let readout = format_value(value.to_f64(), if T::INTEGER { 1.0 } else { step });
        let (label_rect, readout_rect) =
            rect.split_y(16).0.split_x(-self.text_width(&readout) - GAP);
        let Self { shapes, theme, font, .. } = self;
        let rail = Rect::new(rect.min.x, knob.y - 2.0, rect.width(), 4);
        shapes.rounded_rect(rail, 2.0, theme.fill(response.is_hovered, response.is_held));
        shapes.rounded_rect(rail.split_x(knob.x - rail.min.x).0, 2.0, theme.accent);
        shapes.rounded_rect(
            Rect::between(knob - KNOB_RADIUS, knob + KNOB_RADIUS),
            KNOB_RADIUS,
            theme.foreground,
        );
        shapes.label(font, label, label_rect, Align::Left, theme.foreground);
        shapes.label(font, &readout, readout_rect, Align::Right, theme.foreground);
        response.position.is_some() && value.to_f64() != before
    }
}

/// The number with the fewest digits from `a` to `b`.
fn roundest_between(a: f64, b: f64) -> f64 {
    let (range, middle) = (a.min(b)..=a.max(b), a.midpoint(b));
    let rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
    [0.0].into_iter().chain(rounded).find(|number| range.contains(number)).unwrap_or(middle)
}

/// Formats `number` with enough digits to tell it from a number that is `step` away.
fn format_value(number: f64, step: f64) -> String {
    let exponent =
        |number: f64| if number.is_normal() { number.abs().log10().floor() as i32 } else { 0 };
    let text = if (-4..7).contains(&exponent(number)) && exponent(step) > -9 {
        format!("{number:.*}", (-exponent(step)).max(0) as usize)
    } else {
        format!("{number:.*e}", (exponent(number) - exponent(step)).clamp(0, 15) as usize)
    };
    text.replace('-', "−")
}
