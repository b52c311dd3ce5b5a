//! Turns the mouse, or a finger on the panel, into egui's one pointer. Keys stay with the program.

use egui::{PointerButton, Pos2};
use glisk_paint::glam::DVec2;
use glisk_paint::{Button, Event, Input};

#[derive(Default)]
pub(super) struct Pointer {
    /// What is pressing on the panel.
    held: Option<Holder>,
    /// Events held back for the next frame, and that frame's number.
    waiting: (Vec<egui::Event>, u64),
}

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Mouse,
    Finger(u64),
}

/// From logical pixels to the units of a panel drawn at `scale`.
pub(super) fn position(point: DVec2, scale: f64) -> Pos2 {
    (point / scale).as_vec2().to_array().into()
}

impl Pointer {
    pub fn translate(
        &mut self,
        input: &Input,
        panel: egui::Rect,
        scale: f64,
        context: &egui::Context,
    ) -> Vec<egui::Event> {
        let (mut events, due) = std::mem::take(&mut self.waiting);
        if !events.is_empty() && due != input.frame() {
            forget(&mut events, context);
        }
        let mut mouse = input.pointer() - input.pointer_delta();
        for event in input.events() {
            let (holder, point, pressed) = match *event {
                Event::PointerMoved(point) => {
                    mouse = point;
                    (Holder::Mouse, point, None)
                }
                Event::ButtonDown(Button::Left) => (Holder::Mouse, mouse, Some(true)),
                Event::ButtonUp(Button::Left) => (Holder::Mouse, mouse, Some(false)),
                Event::TouchDown(touch) => (Holder::Finger(touch.id), touch.position, Some(true)),
                Event::TouchMoved(touch) => (Holder::Finger(touch.id), touch.position, None),
                Event::TouchUp(touch) => (Holder::Finger(touch.id), touch.position, Some(false)),
                _ => continue,
            };
            let pos = position(point, scale);
            if self.held.is_none() && pressed == Some(true) && panel.contains(pos) {
                self.held = Some(holder);
            }
            if self.held.unwrap_or(Holder::Mouse) != holder {
                continue;
            }
            events.push(egui::Event::PointerMoved(pos));
            if let (Some(pressed), Some(_)) = (pressed, self.held) {
                let (button, modifiers) = (PointerButton::Primary, Default::default());
                events.push(egui::Event::PointerButton { pos, button, pressed, modifiers });
                if self.held.take_if(|_| !pressed).is_some_and(|held| held != Holder::Mouse) {
                    events.push(egui::Event::PointerGone);
                }
            }
        }
        // A release is missed if the window loses focus, or the panel is hidden meanwhile.
        let let_go = |holder: &mut Holder| match *holder {
            Holder::Mouse => !input.down(Button::Left),
            Holder::Finger(id) => input.touches().iter().all(|touch| touch.id != id),
        };
        if self.held.take_if(let_go).is_some() {
            forget(&mut events, context);
        }
        self.waiting = (events.split_off(first_move_after_button(&events)), input.frame() + 1);
        events
    }

    pub fn has_waiting_events(&self) -> bool {
        !self.waiting.0.is_empty()
    }
}

fn forget(events: &mut Vec<egui::Event>, context: &egui::Context) {
    context.input_mut(|state| state.pointer = Default::default());
    context.stop_dragging();
    events.clear();
}

/// egui takes a press or release to be wherever the pointer ends the frame, so a quick hand would
/// miss its control. From this index on, events must wait for the next frame.
fn first_move_after_button(events: &[egui::Event]) -> usize {
    let mut button_at = None;
    let moves_on = |event: &egui::Event| match *event {
        egui::Event::PointerButton { pos, .. } => {
            button_at = Some(pos);
            false
        }
        egui::Event::PointerMoved(pos) => button_at.is_some_and(|at| at != pos),
        _ => false,
    };
    events.iter().position(moves_on).unwrap_or(events.len())
}

/// Notches that the wheel turned over the panel, which [`Input::wheel`] leaves out.
pub(super) fn wheel(input: &Input, panel: egui::Rect, scale: f64) -> f32 {
    let turns = input.events().iter().filter(|_| panel.contains(position(input.pointer(), scale)));
    turns.map(|event| if let Event::Wheel(notches) = event { notches.y as f32 } else { 0.0 }).sum()
}
