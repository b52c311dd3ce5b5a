//! Keys, pointer and touches.

use super::PyEvent;
use crate::convert::{Object, Pair, args};
use crate::home::Handle;
use glisk::{Button, Input, Rect, Switch};
use pyo3::prelude::*;
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

/// What the user is doing, as of its window's latest frame.
///
/// Keys go by name: "a", "7", "space", "left", "enter", "shift", "f1" and so on. Buttons are
/// "mouse_left" (or a finger), "mouse_right" and "mouse_middle".
#[pyclass(name = "Input", module = "glisk", frozen)]
pub struct PyInput(pub Arc<Handle>);

impl PyInput {
    pub fn read<T>(&self, read: impl FnOnce(&Input) -> T) -> PyResult<T> {
        self.0.with(|surface| Ok(read(surface.window().input())))
    }
}

#[pymethods]
impl PyInput {
    /// Whether a key or button is held.
    fn down(&self, key: &Object) -> PyResult<bool> {
        args!(key: Switch);
        self.read(|input| input.down(key))
    }

    /// Whether a key or button went down since the frame before.
    fn pressed(&self, key: &Object) -> PyResult<bool> {
        args!(key: Switch);
        self.read(|input| input.pressed(key))
    }

    /// Whether a key or button came up since the frame before.
    fn released(&self, key: &Object) -> PyResult<bool> {
        args!(key: Switch);
        self.read(|input| input.released(key))
    }

    /// While `button` ("mouse_left" by default) is held: where it went down, and
    /// this frame's movement. Otherwise None.
    #[pyo3(signature = (button=None))]
    fn drag(&self, button: Option<&Object>) -> PyResult<Option<(Pair, Pair)>> {
        args!(button: Button);
        let drag = self.read(|input| input.drag(button.unwrap_or(Button::Left)))?;
        Ok(drag.map(|drag| (drag.start.into(), drag.delta.into())))
    }

    /// Whether a click, or a tap by any finger, began inside `rect` and ended there since the frame
    /// before: all that a button of your own needs. Under a transform, pass `canvas.on_screen(rect)`.
    fn tapped(&self, rect: &Object) -> PyResult<bool> {
        args!(rect: Rect);
        self.read(|input| input.tapped(rect))
    }

    /// Whether letting go now would tap `rect`, so that it should look pressed.
    fn holding(&self, rect: &Object) -> PyResult<bool> {
        args!(rect: Rect);
        self.read(|input| input.holding(rect))
    }

    /// Keeps drags, pinches and the wheel inside `rect` from reaching cameras in this frame.
    fn claim(&self, rect: &Object) -> PyResult<()> {
        args!(rect: Rect);
        self.read(|input| input.claim(rect))
    }
}

macro_rules! readings {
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

readings! { |input|
    /// Where the mouse or the first finger is.
    pointer: Pair = input.pointer().into(),
    /// How far the pointer moved since the frame before.
    pointer_delta: Pair = input.pointer_delta().into(),
    /// Notches that the wheel turned; positive y is away from the user.
    wheel: Pair = input.wheel().into(),
    /// Each finger's position, by an id that it keeps until it lifts.
    touches: BTreeMap<u64, Pair> = input.touches().iter().map(|one| (one.id, one.position.into())).collect(),
    /// This frame's zoom factor from two fingers or a trackpad; 1 if there is none.
    pinch: f64 = input.pinch(),
    /// The middle of the pinch.
    pinch_center: Pair = input.pinch_center().into(),
    /// How far the middle of the pinch moved.
    pinch_pan: Pair = input.pinch_pan().into(),
    /// What was typed since the frame before.
    text: String = input.text().into(),
    /// Files dropped on the window since the frame before.
    dropped_files: Vec<PathBuf> = input.dropped_files().to_vec(),
    /// Everything that happened since the frame before, in order.
    events: Vec<PyEvent> = input.events().iter().cloned().map(PyEvent).collect(),
}
