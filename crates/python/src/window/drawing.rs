//! The context that `Window.draw` returns.

use super::PyWindow;
use crate::canvas::PyCanvas;
use crate::error::raise;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::sync::atomic::Ordering::Relaxed;

/// One frame of a window, for a `with` block; see `Window.draw`. An exception discards the frame,
/// and leaves the window open.
#[pyclass(module = "glisk", frozen)]
pub struct Drawing(pub(super) Py<PyWindow>);

#[pymethods]
impl Drawing {
    fn __enter__(&self, py: Python) -> PyResult<Py<PyCanvas>> {
        let window = self.0.get();
        window.check_not_drawing()?;
        window.handle.without_gil(py, |owner| owner.window().begin_draw().map_err(raise))?;
        window.is_drawing.store(true, Relaxed);
        Ok(window.canvas.clone_ref(py))
    }

    #[pyo3(signature = (*exception))]
    fn __exit__(&self, py: Python, exception: &Bound<PyTuple>) -> PyResult<()> {
        let (window, complete) = (self.0.get(), crate::outcome::exception(exception).is_none());
        if !window.is_drawing.swap(false, Relaxed) || window.handle.is_closed() {
            return Ok(());
        }
        window.handle.without_gil(py, |owner| owner.window().end_draw(complete).map_err(raise))
    }
}
