//! The input events that displays report.

use super::{Button, Key};
use glam::DVec2;
use std::path::PathBuf;

/// An input event. Positions are in logical pixels from the top left of the window.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key was pressed. The event is sent again each time the key auto-repeats.
    KeyDown(Key),
    /// A key was released.
    KeyUp(Key),
    /// A character was typed.
    Text(char),
    /// An input method is composing this text for a text field, in place of what it was composing
    /// before. The result arrives as [`Text`](Self::Text).
    Composing(String),
    /// The clipboard's text was pasted in a text field.
    Pasted(String),
    /// The mouse moved to this position.
    PointerMoved(DVec2),
    /// A mouse button was pressed.
    ButtonDown(Button),
    /// A mouse button was released.
    ButtonUp(Button),
    /// The wheel was scrolled by this many notches. Positive y is away from the user.
    Wheel(DVec2),
    /// A trackpad was pinched, by this zoom factor.
    Zoom(f64),
    /// A finger touched the screen.
    TouchDown(Touch),
    /// A finger moved.
    TouchMoved(Touch),
    /// A finger left the screen.
    TouchUp(Touch),
    /// A file was dropped on the window.
    FileDropped(PathBuf),
    /// The window was resized to this size, in logical pixels.
    Resized(DVec2),
    /// The window lost the input focus. Every key, button and touch counts as released.
    FocusLost,
}

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// Identifies the finger for as long as it touches the screen.
    pub id: u64,
    /// Its position in logical pixels.
    pub position: DVec2,
}

/// A movement of the pointer while a button is down. See [`Input::drag`](crate::Input::drag).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drag {
    /// Where the button was pressed, in logical pixels.
    pub start: DVec2,
    /// The movement since the last frame, in logical pixels.
    pub delta: DVec2,
}
