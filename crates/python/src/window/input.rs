//! Keys, pointer and touches.

use super::PyEvent;
use crate::convert::{Object, Pair, args};
use crate::registry::Handle;
use glisk::{Button, Input, Rect, Switch};
use pyo3::prelude::*;
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

/// The state of the keyboard, pointer and touches in a window's latest frame.
///
/// Keys are named "a", "7", "space", "left", "enter", "shift", "f1" and so on. Buttons are
/// "mouse_left" (which a finger also presses), "mouse_right" and "mouse_middle".
#[pyclass(name = "Input", module = "glisk", frozen)]
pub struct PyInput(pub Arc<Handle>);

impl PyInput {
    pub fn read<T>(&self, read: impl FnOnce(&Input) -> T) -> PyResult<T> {
        self.0.with(|owner| Ok(read(owner.window().input())))
    }
}

#[pymethods]
impl PyInput {
    /// Whether a text field has the keyboard. Keys and text are then reported only in `events`.
    #[getter]
    fn is_typing(&self) -> PyResult<bool> {
        self.read(Input::is_typing)
    }

    /// Whether a key or button is held.
    fn down(&self, key: &Object) -> PyResult<bool> {
        args!(key: Switch);
        self.read(|input| input.down(key))
    }

    /// Whether a key or button was pressed since the previous frame.
    fn pressed(&self, key: &Object) -> PyResult<bool> {
        args!(key: Switch);
        self.read(|input| input.pressed(key))
    }

    /// Whether a key or button was released since the previous frame.
    fn released(&self, key: &Object) -> PyResult<bool> {
        args!(key: Switch);
        self.read(|input| input.released(key))
    }

    /// Returns (start, delta) while `button` is held, and otherwise None. `start` is where it was
    /// pressed, and `delta` is the movement in this frame. The default button is "mouse_left".
    #[pyo3(signature = (button=None))]
    fn drag(&self, button: Option<&Object>) -> PyResult<Option<(Pair, Pair)>> {
        args!(button: Button);
        let drag = self.read(|input| input.drag(button.unwrap_or(Button::Left)))?;
        Ok(drag.map(|drag| (drag.start.into(), drag.delta.into())))
    }

    /// Whether `rect` was clicked or tapped since the previous frame. The press and the release
    /// must both be inside it, and any finger counts. Use it to make your own buttons. `rect` is in
    /// pixels; under a transform, pass `canvas.on_screen(rect)`.
    fn tapped(&self, rect: &Object) -> PyResult<bool> {
        args!(rect: Rect);
        self.read(|input| input.tapped(rect))
    }

    /// Whether a press that began inside `rect` is still held there, so that a button should be
    /// drawn as pressed.
    fn holding(&self, rect: &Object) -> PyResult<bool> {
        args!(rect: Rect);
        self.read(|input| input.holding(rect))
    }

    /// Stops cameras from responding to drags, pinches and the wheel inside `rect` in this frame.
    fn claim(&self, rect: &Object) -> PyResult<()> {
        args!(rect: Rect);
        self.read(|input| input.claim(rect))
    }
}

macro_rules! input_getters {
    (|$input:ident| $($(#[doc = $doc:tt])* $name:ident: $type:ty = $value:expr,)*) => {
        #[pymethods]
        impl PyInput {
            $($(#[doc = $doc])*
            #[getter]
            fn $name(&self) -> PyResult<$type> {
                self.read(|$input| $value)
            })*
        }
    };
}

input_getters! { |input|
    /// The position of the mouse or the first finger.
    pointer: Pair = input.pointer().into(),
    /// The pointer's movement since the previous frame.
    pointer_delta: Pair = input.pointer_delta().into(),
    /// The wheel's movement in notches; positive y is away from the user.
    wheel: Pair = input.wheel().into(),
    /// A dict from each finger's id to its position. A finger keeps its id until it lifts.
    touches: BTreeMap<u64, Pair> = input.touches().iter().map(|touch| (touch.id, touch.position.into())).collect(),
    /// This frame's zoom factor from two fingers or a trackpad; 1 if there is none.
    pinch: f64 = input.pinch(),
    /// The centre of the pinch.
    pinch_center: Pair = input.pinch_center().into(),
    /// The movement of the pinch's centre since the previous frame.
    pinch_pan: Pair = input.pinch_pan().into(),
    /// The text typed since the previous frame.
    text: String = input.text().into(),
    /// The files dropped on the window since the previous frame.
    dropped_files: Vec<PathBuf> = input.dropped_files().to_vec(),
    /// Every Event since the previous frame, in order.
    events: Vec<PyEvent> = input.events().iter().cloned().map(PyEvent).collect(),
}
