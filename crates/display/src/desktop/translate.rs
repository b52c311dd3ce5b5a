//! Translates winit's events to Glisk's.

use crate::display::{resolve_key, screen_to_picture_pixel};
use glisk_core::{
    Button, Event, Key, Rotation, Touch,
    glam::{DVec2, dvec2},
};
use winit::{
    dpi::PhysicalPosition,
    event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent},
    keyboard::{self, KeyCode, NamedKey, PhysicalKey},
    platform::modifier_supplement::KeyEventExtModifierSupplement,
};

/// Logical pixels of trackpad scrolling that count as one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// The window state that is needed to convert positions to the picture's logical pixels.
pub(super) struct EventTranslator {
    pub size: [u32; 2],
    pub scale_factor: f64,
    pub rotation: Rotation,
}

impl EventTranslator {
    pub fn translate(&self, event: WindowEvent, events: &mut Vec<Event>) {
        let translated = match event {
            // Skip synthetic events. They report keys held as focus arrives, which were meant for
            // another window.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let pressed = event.state.is_pressed();
                events.extend(key(&event).map(if pressed { Event::KeyDown } else { Event::KeyUp }));
                let text = event.text_with_all_modifiers().filter(|_| pressed).unwrap_or("");
                return events.extend(text.chars().filter(|c| !c.is_control()).map(Event::Text));
            }
            WindowEvent::Ime(Ime::Preedit(text, _)) => Event::Composing(text),
            WindowEvent::Ime(Ime::Disabled) => Event::Composing(String::new()),
            WindowEvent::Ime(Ime::Commit(text)) => {
                return events.extend(text.chars().filter(|c| !c.is_control()).map(Event::Text));
            }
            WindowEvent::CursorMoved { position, .. } => {
                Event::PointerMoved(self.to_logical(position))
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => Button::Left,
                    MouseButton::Right => Button::Right,
                    MouseButton::Middle => Button::Middle,
                    _ => return,
                };
                if state.is_pressed() { Event::ButtonDown(button) } else { Event::ButtonUp(button) }
            }
            WindowEvent::MouseWheel { delta, .. } => Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(x, y) => dvec2(x.into(), y.into()),
                MouseScrollDelta::PixelDelta(pixels) => {
                    dvec2(pixels.x, pixels.y) / (self.scale_factor * PIXELS_PER_NOTCH)
                }
            }),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                Event::Zoom(delta.exp())
            }
            WindowEvent::Touch(finger) => {
                let touch = Touch { id: finger.id, position: self.to_logical(finger.location) };
                match finger.phase {
                    TouchPhase::Started => Event::TouchDown(touch),
                    TouchPhase::Moved => Event::TouchMoved(touch),
                    TouchPhase::Ended | TouchPhase::Cancelled => Event::TouchUp(touch),
                }
            }
            WindowEvent::DroppedFile(path) => Event::FileDropped(path),
            WindowEvent::Focused(false) => Event::FocusLost,
            _ => return,
        };
        events.push(translated);
    }

    fn to_logical(&self, pixel: PhysicalPosition<f64>) -> DVec2 {
        let (pixel, size) = (dvec2(pixel.x, pixel.y), DVec2::from(self.size.map(f64::from)));
        // Without rotation, skip the conversion so that whole pixels stay exact.
        let rotated = match self.rotation {
            Rotation::None => pixel,
            rotation => screen_to_picture_pixel(pixel / size, self.size, rotation),
        };
        rotated / self.scale_factor
    }
}

fn key(event: &KeyEvent) -> Option<Key> {
    match event.key_without_modifiers() {
        keyboard::Key::Character(text) => resolve_key(text.chars().next(), physical_key(event)),
        // People often remap Caps Lock to one of these two keys.
        keyboard::Key::Named(NamedKey::Escape) => Some(Key::Escape),
        keyboard::Key::Named(NamedKey::Control) => Some(Key::Control),
        _ => physical_key(event),
    }
}

fn physical_key(event: &KeyEvent) -> Option<Key> {
    let PhysicalKey::Code(code) = event.physical_key else { return None };
    macro_rules! by_key_code {
        ($($same:ident)*; $($($code:ident)|+ => $key:ident),*) => {
            match code {
                $(KeyCode::$same => Some(Key::$same),)*
                $($(KeyCode::$code)|+ => Some(Key::$key),)*
                _ => None,
            }
        };
    }
    by_key_code! {
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Escape Space Tab Backspace Insert Delete Home End
        PageUp PageDown CapsLock Backslash Semicolon Quote Backquote Comma;
        KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H,
        KeyI => I, KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P,
        KeyQ => Q, KeyR => R, KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X,
        KeyY => Y, KeyZ => Z,
        Digit0 | Numpad0 => Digit0, Digit1 | Numpad1 => Digit1, Digit2 | Numpad2 => Digit2,
        Digit3 | Numpad3 => Digit3, Digit4 | Numpad4 => Digit4, Digit5 | Numpad5 => Digit5,
        Digit6 | Numpad6 => Digit6, Digit7 | Numpad7 => Digit7, Digit8 | Numpad8 => Digit8,
        Digit9 | Numpad9 => Digit9,
        ArrowLeft => Left, ArrowRight => Right, ArrowUp => Up, ArrowDown => Down,
        ShiftLeft | ShiftRight => Shift, ControlLeft | ControlRight => Control,
        AltLeft | AltRight => Alt, SuperLeft | SuperRight => Super, Enter | NumpadEnter => Enter,
        Minus | NumpadSubtract => Minus, Equal | NumpadEqual => Equals, NumpadAdd => Plus,
        Period | NumpadDecimal => Period, Slash | NumpadDivide => Slash,
        NumpadMultiply => Asterisk, BracketLeft => LeftBracket, BracketRight => RightBracket
    }
}
