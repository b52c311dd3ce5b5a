//! Updates the input state from events.

use super::{Button, ButtonPress, Drag, Event, Input, Pinch, Switch, Touch};
use glam::DVec2;

impl Input {
    /// Starts a frame at `time` seconds, and clears the previous frame's changes. Then
    /// [`push`](Self::push) the new frame's events.
    pub fn begin_frame(&mut self, time: f64) {
        self.dt = if self.frames_begun == 0 { 0.0 } else { time - self.time };
        self.time = time;
        self.frames_begun += 1;
        (self.pressed, self.released) = (0, 0);
        (self.pointer_delta, self.wheel, self.pinch) = (DVec2::ZERO, DVec2::ZERO, None);
        self.presses.iter_mut().for_each(|press| press.drag.delta = DVec2::ZERO);
        self.taps.clear();
        self.text.clear();
        self.dropped_files.clear();
        self.events.clear();
        std::mem::swap(self.claims.get_mut(), &mut self.previous_claims);
        self.claims.get_mut().clear();
        self.previous_keyboard_claim = self.keyboard_claim.take();
    }

    /// Applies an event to this frame.
    pub fn push(&mut self, event: Event) {
        match event {
            Event::KeyDown(key) => {
                self.has_keyboard = true;
                self.press(key.into());
            }
            Event::Composing(_) | Event::Pasted(_) => {}
            Event::KeyUp(key) => self.release(Switch::from(key).bit()),
            Event::Text(character) => self.text.push(character),
            Event::PointerMoved(position) => self.move_pointer(position),
            Event::ButtonDown(button) => self.press(button.into()),
            Event::ButtonUp(button) => self.release_button(button),
            Event::Wheel(notches) => self.wheel += notches,
            Event::Zoom(factor) => self.add_pinch(factor, DVec2::ZERO),
            Event::TouchDown(touch) => self.begin_touch(touch),
            Event::TouchMoved(touch) => self.move_touch(touch),
            Event::TouchUp(touch) => self.end_touch(touch),
            Event::FileDropped(ref path) => self.dropped_files.push(path.clone()),
            Event::Resized(size) => self.size = size,
            Event::FocusLost => {
                self.release(u128::MAX);
                self.touches.clear();
                self.touch_starts.clear();
                self.primary_touch = None;
            }
        }
        self.events.push(event);
    }

    fn press(&mut self, switch: Switch) {
        if self.is_physically_down(switch) {
            return;
        }
        self.down |= switch.bit();
        self.pressed |= switch.bit();
        if let Switch::Button(button) = switch {
            let start = self.pointer();
            let drag = Drag { start, delta: DVec2::ZERO };
            self.presses[button as usize] =
                ButtonPress { drag, claimed: self.is_claimed(start).into() };
        }
    }

    fn release_button(&mut self, button: Button) {
        if button == Button::Left && self.down(button) {
            self.taps.push(self.left_press_endpoints());
        }
        self.release(Switch::from(button).bit());
    }

    fn release(&mut self, switches: u128) {
        self.released |= self.down & switches;
        self.down &= !switches;
    }

    fn move_pointer(&mut self, position: DVec2) {
        let delta = position - self.pointer.replace(position).unwrap_or(position);
        self.pointer_delta += delta;
        for button in [Button::Left, Button::Right, Button::Middle] {
            if self.down(button) && self.touches.len() < 2 {
                self.presses[button as usize].drag.delta += delta;
            }
        }
    }

    fn begin_touch(&mut self, touch: Touch) {
        self.remove_touch(touch.id);
        if self.touches.is_empty() {
            self.primary_touch = Some(touch.id);
            self.touches_claimed.set(self.is_claimed(touch.position));
            self.pointer = Some(touch.position);
            self.press(Button::Left.into());
        }
        self.touches.push(touch);
        self.touch_starts.push(touch.position);
    }

    /// Removes a touch, and returns the position at which it began.
    fn remove_touch(&mut self, id: u64) -> Option<DVec2> {
        let index = self.touches.iter().position(|touch| touch.id == id)?;
        self.touches.remove(index);
        Some(self.touch_starts.remove(index))
    }

    fn move_touch(&mut self, touch: Touch) {
        let before = self.first_two_touches();
        let Some(known) = self.touches.iter_mut().find(|other| other.id == touch.id) else {
            return;
        };
        *known = touch;
        if let (Some([a, b]), Some([c, d])) = (before, self.first_two_touches()) {
            // Clamp the distances, because fingers within a pixel of each other give an extreme
            // ratio.
            let zoom = c.distance(d).max(1.0) / a.distance(b).max(1.0);
            self.add_pinch(zoom, c.midpoint(d) - a.midpoint(b));
        }
        if self.primary_touch == Some(touch.id) {
            self.move_pointer(touch.position);
        }
    }

    fn end_touch(&mut self, touch: Touch) {
        self.move_touch(touch);
        let start = self.remove_touch(touch.id);
        self.taps.extend(start.map(|start| [start, touch.position]));
        if self.primary_touch.take_if(|id| *id == touch.id).is_some() {
            self.release(Switch::from(Button::Left).bit());
        }
    }

    fn add_pinch(&mut self, zoom: f64, pan: DVec2) {
        let pinch = self.pinch.get_or_insert(Pinch { zoom: 1.0, pan: DVec2::ZERO });
        pinch.zoom *= zoom;
        pinch.pan += pan;
    }
}
