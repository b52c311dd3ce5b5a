//! Turns the mouse, or a finger on the panel, into egui's one pointer. Keys stay with the program.

use egui::{PointerButton, Pos2};
use glisk_paint::glam::DVec2;
use glisk_paint::{Button, Event, Input};

#[derive(Default)]
pub(super) struct Pointer {
    /// What egui believes to be pressing.
    held: Option<Holder>,
}

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Mouse,
    Finger(u64),
}

fn position(point: DVec2) -> Pos2 {
    point.as_vec2().to_array().into()
}

impl Pointer {
    pub fn translate(
        &mut self,
        input: &Input,
        panel: egui::Rect,
        context: &egui::Context,
    ) -> Vec<egui::Event> {
        let (mut events, mut mouse) = (Vec::new(), input.pointer() - input.pointer_delta());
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
            let pos = position(point);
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
            context.input_mut(|state| state.pointer = Default::default());
            context.stop_dragging();
            events.clear();
        }
        events
    }
}

/// Notches that the wheel turned over the panel, which [`Input::wheel`] leaves out.
pub(super) fn wheel(input: &Input, panel: egui::Rect) -> f32 {
    let turns = input.events().iter().filter(|_| panel.contains(position(input.pointer())));
    turns.map(|event| if let Event::Wheel(notches) = event { notches.y as f32 } else { 0.0 }).sum()
}
