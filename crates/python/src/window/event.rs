//! Input as a list of events.

use crate::class::getters;
use crate::convert::Pair;
use glisk::{Button, Event};
use pyo3::prelude::*;
use std::path::PathBuf;

/// One input event. Attributes that do not apply to its `type` are None.
#[pyclass(name = "Event", module = "glisk", frozen)]
pub struct PyEvent(pub Event);

getters!(PyEvent, |event| {
    /// The kind of event: key_down, key_up, text, composing, pasted, pointer_moved,
    /// button_down, button_up, wheel,
    /// zoom, touch_down, touch_moved, touch_up, file_dropped, resized or focus_lost.
    r#type: &'static str = match event {
        Event::KeyDown(_) => "key_down",
        Event::KeyUp(_) => "key_up",
        Event::Text(_) => "text",
        Event::Composing(_) => "composing",
        Event::Pasted(_) => "pasted",
        Event::PointerMoved(_) => "pointer_moved",
        Event::ButtonDown(_) => "button_down",
        Event::ButtonUp(_) => "button_up",
        Event::Wheel(_) => "wheel",
        Event::Zoom(_) => "zoom",
        Event::TouchDown(_) => "touch_down",
        Event::TouchMoved(_) => "touch_moved",
        Event::TouchUp(_) => "touch_up",
        Event::FileDropped(_) => "file_dropped",
        Event::Resized(_) => "resized",
        Event::FocusLost => "focus_lost",
        _ => "other",
    },
    /// The key's or button's name, as `Input.down` takes it.
    key: Option<&'static str> = match event {
        Event::KeyDown(key) | Event::KeyUp(key) => Some(key.name()),
        Event::ButtonDown(button) | Event::ButtonUp(button) => Some(match button {
            Button::Left => "mouse_left",
            Button::Right => "mouse_right",
            Button::Middle => "mouse_middle",
        }),
        _ => None,
    },
    /// The character typed, or the text that is being composed or was pasted.
    text: Option<String> = match event {
        Event::Text(character) => Some(character.to_string()),
        Event::Composing(text) | Event::Pasted(text) => Some(text.clone()),
        _ => None,
    },
    /// The position of the pointer or finger.
    position: Option<Pair> = match event {
        Event::PointerMoved(position) => Some((*position).into()),
        Event::TouchDown(touch) | Event::TouchMoved(touch) | Event::TouchUp(touch) => {
            Some(touch.position.into())
        }
        _ => None,
    },
    /// The finger's id.
    touch: Option<u64> = match event {
        Event::TouchDown(touch) | Event::TouchMoved(touch) | Event::TouchUp(touch) => Some(touch.id),
        _ => None,
    },
    /// The wheel's movement along x and y, in notches.
    wheel: Option<Pair> = if let Event::Wheel(notches) = event { Some((*notches).into()) } else { None },
    /// A trackpad's zoom factor.
    zoom: Option<f64> = if let Event::Zoom(factor) = event { Some(*factor) } else { None },
    /// The window's new size.
    size: Option<Pair> = if let Event::Resized(size) = event { Some((*size).into()) } else { None },
    /// The path of the dropped file.
    path: Option<PathBuf> = if let Event::FileDropped(path) = event { Some(path.clone()) } else { None },
});

#[pymethods]
impl PyEvent {
    fn __repr__(&self) -> String {
        format!("<Event {:?}>", self.0)
    }
}
