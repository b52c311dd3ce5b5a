//! The controls themselves: one call each.

use super::Controls;
use super::theme::{FONT, GAP, PADDING, ROW};
use egui::emath::{Numeric, smart_aim};
use egui::{Align2, Button, Color32, Rect, Response, Sense, Ui, Vec2, Widget, vec2};
use std::ops::RangeInclusive;

/// The least width of a slider in a panel wide enough for several, in pixels.
const COLUMN: f32 = 220.0;
const KNOB_RADIUS: f32 = 7.0;

impl Controls {
    /// A slider for any kind of number. True if the user changed `value`.
    pub fn slider<T: Numeric>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
    ) -> bool {
        self.any_slider(label, value, range, false)
    }

    /// A [`slider`](Self::slider) on which equal ratios are equally far apart.
    pub fn log_slider<T: Numeric>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
    ) -> bool {
        self.any_slider(label, value, range, true)
    }

    /// A box to tick. True if the user changed `value`.
    pub fn checkbox(&mut self, label: &str, value: &mut bool) -> bool {
        let room = |ui: &Ui, _| vec2(width(ui, label) + ui.spacing().icon_width + 2.0 * GAP, ROW);
        let Some((ui, rect)) = self.place(room) else { return false };
        put(ui, rect, egui::Checkbox::new(value, label)).changed()
    }

    /// A button. True in the frame in which it is clicked or tapped.
    pub fn button(&mut self, label: &str) -> bool {
        self.any_button(label, false)
    }

    /// A button for each of `options`, of which the one at `selected` is lit. True if the user
    /// chose another. `label` may be empty.
    pub fn choice(
        &mut self,
        label: &str,
        selected: &mut usize,
        options: &[impl AsRef<str>],
    ) -> bool {
        if *selected >= options.len() {
            let problem = format!("option {selected} is selected, but there are {}", options.len());
            self.fail(&format!("choice {label:?}"), problem);
            return false;
        }
        // The label and its options start a new row together, unless they fit in this one.
        if let Some(layout) = self.open.as_mut().filter(|layout| layout.pen.x > 0.0) {
            let buttons = options.iter().map(|option| button_size(&layout.ui, option.as_ref()).x);
            let all = width(&layout.ui, label) + buttons.map(|width| width + GAP).sum::<f32>();
            if layout.pen.x + all > layout.area.width() - 2.0 * PADDING {
                layout.pen.x = f32::INFINITY;
            }
        }
        if !label.is_empty()
            && let Some((ui, rect)) = self.place(|ui, _| vec2(width(ui, label) + 2.0, ROW))
        {
            put(ui, rect, egui::Label::new(label));
        }
        let before = *selected;
        for (index, option) in options.iter().enumerate() {
            if self.any_button(option.as_ref(), index == before) {
                *selected = index;
            }
        }
        *selected != before
    }

    /// Text on a row of its own, wrapped to the panel's width.
    pub fn label(&mut self, text: &str) {
        let wrap =
            |ui: &Ui, row| ui.painter().layout(text.into(), FONT, ui.visuals().text_color(), row);
        if let Some((ui, rect)) = self.place(|ui, row| vec2(row, wrap(ui, row).size().y)) {
            ui.painter().galley(rect.min, wrap(ui, rect.width()), Color32::PLACEHOLDER);
        }
    }

    fn any_button(&mut self, label: &str, lit: bool) -> bool {
        let Some((ui, rect)) = self.place(|ui, _| button_size(ui, label)) else { return false };
        put(ui, rect, Button::new(label).selected(lit).min_size(rect.size())).clicked()
    }

    /// egui's own slider misses a tap that is over within a frame, and its track is thin for a finger.
    fn any_slider<T: Numeric>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
        log: bool,
    ) -> bool {
        let [start, end] = [range.start().to_f64(), range.end().to_f64()];
        let along = |number: f64| if log { number.ln() } else { number };
        let ends = along(start)..=along(end);
        if !(ends.end() - ends.start()).is_finite() {
            let need = if log { "ends above zero" } else { "finite ends" };
            self.fail(&format!("slider {label:?}"), format!("needs {need}, got {start} to {end}"));
            return false;
        }
        let column = |_: &Ui, row: f32| {
            let columns = ((row + GAP) / (COLUMN + GAP)).floor().max(1.0);
            vec2(((row + GAP) / columns - GAP).floor(), ROW + 4.0)
        };
        let Some((ui, rect)) = self.place(column) else { return false };
        let response = ui.allocate_rect(rect, Sense::click_and_drag());
        let track = rect.x_range().shrink(KNOB_RADIUS.min(rect.width() / 4.0));
        let number_at = |x: f32| match f64::from((x - track.min) / track.span()) {
            ..=0.0 => start,
            1.0.. => end,
            share if log => egui::lerp(ends.clone(), share).exp(),
            share => egui::lerp(ends.clone(), share),
        };
        let before = *value;
        let pointer = pointer_on(&response);
        if let Some(pointer) = pointer {
            // The roundest number under the pointer.
            let number = smart_aim::best_in_range_f64(
                number_at(pointer.x - 0.5),
                number_at(pointer.x + 0.5),
            );
            *value = T::from_f64(if T::INTEGRAL { number.round() } else { number });
        }

        let share = egui::emath::inverse_lerp(ends.clone(), along(value.to_f64()))
            .filter(|it| !it.is_nan());
        let knob = egui::pos2(
            egui::lerp(track, share.unwrap_or(0.0).clamp(0.0, 1.0) as f32),
            rect.max.y - KNOB_RADIUS - 1.0,
        );
        let (painter, look) = (ui.painter(), ui.style().interact(&response));
        let rail = Rect::from_x_y_ranges(rect.x_range(), knob.y - 2.0..=knob.y + 2.0);
        painter.rect_filled(rail, 2, look.bg_fill);
        painter.rect_filled(rail.with_max_x(knob.x), 2, ui.visuals().selection.bg_fill);
        painter.circle_filled(knob, KNOB_RADIUS, look.text_color());
        let step = (number_at(knob.x + 0.5) - number_at(knob.x - 0.5)).abs();
        let readout = readout(value.to_f64(), if T::INTEGRAL { 1.0 } else { step });
        let readout =
            painter.text(rect.right_top(), Align2::RIGHT_TOP, readout, FONT, look.text_color());
        put(
            ui,
            readout.with_min_x(rect.min.x).with_max_x((readout.min.x - GAP).max(rect.min.x)),
            egui::Label::new(label),
        );
        pointer.is_some() && *value != before
    }
}

/// Where the pointer that pressed a control is, up to the frame of its release. egui leaves that
/// frame out if the pointer did all its moving in it.
fn pointer_on(response: &Response) -> Option<egui::Pos2> {
    let (context, held) = (&response.ctx, response.is_pointer_button_down_on());
    let was_held =
        context.data_mut(|data| std::mem::replace(data.get_temp_mut_or(response.id, false), held));
    let released_at = context.input(|input| {
        input.pointer.interact_pos().filter(|_| was_held && input.pointer.primary_released())
    });
    response.interact_pointer_pos().or(released_at)
}

/// `number`, with the digits that tell it from one `step` away.
fn readout(number: f64, step: f64) -> String {
    let place =
        |number: f64| if number.is_normal() { number.abs().log10().floor() as i32 } else { 0 };
    let text = if (-4..7).contains(&place(number)) && place(step) > -9 {
        format!("{number:.*}", (-place(step)).max(0) as usize)
    } else {
        format!("{number:.*e}", (place(number) - place(step)).clamp(0, 15) as usize)
    };
    text.replace('-', "−")
}

fn width(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(text.into(), FONT, Color32::PLACEHOLDER).size().x
}

fn button_size(ui: &Ui, label: &str) -> Vec2 {
    vec2((width(ui, label) + 2.0 * PADDING + 1.0).max(ROW), ROW)
}

/// Adds a widget at the left of `rect`, answering to the pointer over all its height.
fn put(ui: &mut Ui, rect: Rect, widget: impl Widget) -> Response {
    let layout = egui::Layout::left_to_right(egui::Align::Center).with_cross_justify(true);
    ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout)).add(widget)
}
