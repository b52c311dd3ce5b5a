//! The panel of sliders and buttons.

use crate::canvas::PyCanvas;
use crate::class::getters;
use crate::convert::{Convert, Object, Text, args, wrong_value};
use crate::registry::{CanvasOwner, Handle, no_frame};
use glisk::{Canvas, Controls, Font, Input, Rect};
use pyo3::exceptions::PyRuntimeError;
use pyo3::types::PyTuple;
use pyo3::{IntoPyObjectExt, prelude::*};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The state that a panel of sliders and buttons keeps between frames. Create one for each panel.
/// `scale` enlarges its controls and text: 1.5 suits a finger on a 7-inch screen. `keyboard` has the
/// letters of the on-screen keyboard, row by row, such as ["qwertzuiopü", "asdfghjklöä", "yxcvbnm"].
#[pyclass(name = "Controls", module = "glisk")]
pub struct PyControls(Controls);

getters!(PyControls, |controls| {
    /// Whether the panel will look different in the next frame. If so, draw that frame before
    /// idling.
    is_changing: bool = controls.is_changing(),
});

#[pymethods]
impl PyControls {
    #[new]
    #[pyo3(signature = (scale=None, *, font=None, keyboard=None))]
    fn new(
        scale: Option<&Object>,
        font: Option<&Object>,
        keyboard: Option<&Object>,
    ) -> PyResult<Self> {
        args!(font: Font, keyboard: Vec<String>);
        let scale = scale.map_or(Ok(1.0), |given| {
            let scale =
                Some(f64::convert(given, "scale")?).filter(|n| Controls::SCALES.contains(n));
            scale.ok_or_else(|| wrong_value("scale", "0.25 to 16", given))
        })?;
        let controls = Controls::with_scale(scale).font(&font.unwrap_or_default());
        Ok(Self(keyboard.into_iter().fold(controls, |controls, rows| controls.keyboard(&rows))))
    }

    /// Returns a context manager in which to add this frame's controls. They are laid out in rows
    /// from the top left of `area`, and respond to the input of the canvas's window.
    fn panel(this: Py<Self>, canvas: &Object, area: &Object) -> PyResult<Panel> {
        args!(canvas: PyRef<PyCanvas>, area: Rect);
        Ok(Panel { controls: this, handle: canvas.0.clone(), area, open: false })
    }
}

/// Adds one frame's controls; see `Controls.panel`. Each method takes a control's current value and
/// returns the new one.
#[pyclass(module = "glisk")]
pub struct Panel {
    controls: Py<PyControls>,
    handle: Arc<Handle>,
    area: Rect,
    open: bool,
}

impl Panel {
    fn add<T>(&self, py: Python, add: impl FnOnce(&mut Controls) -> T) -> PyResult<T> {
        if !self.open {
            return Err(PyRuntimeError::new_err("add controls inside `with controls.panel(...)`"));
        }
        Ok(add(&mut self.controls.try_borrow_mut(py)?.0))
    }
}

#[pymethods]
impl Panel {
    fn __enter__(mut this: PyRefMut<'_, Self>) -> PyResult<PyRefMut<'_, Self>> {
        let (mut controls, area) = (this.controls.bind(this.py()).try_borrow_mut()?, this.area);
        this.handle.with(|owner| match owner {
            CanvasOwner::Window(window) => (window.frame().ok_or_else(no_frame))
                .map(|frame| controls.0.begin(frame.canvas, frame.input, area)),
            CanvasOwner::Offscreen(canvas) => {
                controls.0.begin(canvas, &Input::new(canvas.size()), area);
                Ok(())
            }
        })?;
        this.open = true;
        Ok(this)
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, py: Python, _exception: &Bound<PyTuple>) -> PyResult<()> {
        self.open = false;
        let PyControls(controls) = &mut *self.controls.try_borrow_mut(py)?;
        if self.handle.is_closed() {
            // A "quit" button may close the window inside the block.
            controls.end(&mut Canvas::new([1.0; 2], 1.0));
            return Ok(());
        }
        self.handle.draw(|canvas| controls.end(canvas))
    }

    /// Adds a slider over `range`, a (minimum, maximum) pair. The result is an integer if `value`
    /// and both ends are integers. With `log`, the scale is logarithmic.
    #[pyo3(signature = (label, value, range, *, log=false))]
    fn slider(
        &self,
        label: &Object,
        value: &Object,
        range: &Object,
        log: bool,
    ) -> PyResult<Py<PyAny>> {
        let py = label.py();
        args!(label: Text);
        macro_rules! slide {
            ($value:expr, $range:expr) => {{
                let (mut value, range) = ($value, $range);
                let slider = if log { Controls::log_slider } else { Controls::slider };
                self.add(py, |controls| slider(controls, &label, &mut value, range))?;
                value.into_py_any(py)
            }};
        }
        match (value.extract::<i64>(), range.extract::<[i64; 2]>()) {
            (Ok(integer), Ok([min, max])) => slide!(integer, min..=max),
            _ => slide!(f64::convert(value, "value")?, RangeInclusive::convert(range, "range")?),
        }
    }

    /// Adds a checkbox, and returns whether it is ticked.
    fn checkbox(&self, py: Python, label: &Object, value: &Object) -> PyResult<bool> {
        args!(label: Text, value: bool);
        let mut value = value;
        self.add(py, |controls| controls.checkbox(&label, &mut value)).map(|_| value)
    }

    /// Adds a button. Returns True in the frame in which it is clicked or tapped.
    fn button(&self, py: Python, label: &Object) -> PyResult<bool> {
        args!(label: Text);
        self.add(py, |controls| controls.button(&label))
    }

    /// Adds a button for each of `options`, with `selected` highlighted. Returns the chosen option.
    fn choice(
        &self,
        py: Python,
        label: &Object,
        selected: &Object,
        options: &Object,
    ) -> PyResult<String> {
        let chosen = String::convert(selected, "selected")?;
        args!(label: Text, options: Vec<String>);
        let index = options.iter().position(|option| *option == chosen);
        let mut index =
            index.ok_or_else(|| wrong_value("selected", "one of the options", selected))?;
        self.add(py, |controls| controls.choice(&label, &mut index, &options))?;
        Ok(options[index].clone())
    }

    /// Adds a field for one line of text, and returns its text. While it has the focus, the window's
    /// Input reports no keys. With only a touch screen, a keyboard shows.
    fn text_field(&self, py: Python, label: &Object, text: &Object) -> PyResult<String> {
        args!(label: Text, text: String);
        let mut text = text;
        self.add(py, |controls| controls.text_field(&label, &mut text)).map(|_| text)
    }

    /// Whether the user ended the text field that was added last with Enter, in this frame.
    #[getter]
    fn entered(&self, py: Python) -> PyResult<bool> {
        self.add(py, |controls| controls.entered())
    }

    /// Adds text on a row of its own.
    fn label(&self, py: Python, text: &Object) -> PyResult<()> {
        args!(text: Text);
        self.add(py, |controls| controls.label(&text))
    }
}
