//! Joins a window to `glisk/_notebook.py`, which shows it in a cell's output.

use crate::error::raise;
use glisk_remote::{Hub, Stream, Update, Viewer};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Whether this process is a Jupyter kernel.
pub fn is_running(py: Python) -> PyResult<bool> {
    let Ok(app) = py.import("sys")?.getattr("modules")?.get_item("ipykernel.kernelapp") else {
        return Ok(false);
    };
    app.getattr("IPKernelApp")?.call_method0("initialized")?.extract()
}

/// Shows the window whose frames go to `hub`, and returns its `Inline`.
pub fn show(py: Python, hub: Arc<Hub>) -> PyResult<Py<PyAny>> {
    let viewer = Viewer::join(&hub).expect("it is the hub's first viewer");
    let notebook = Notebook { stream: Stream::new(viewer.clone(), true).into(), viewer, hub };
    Ok(py.import("glisk._notebook")?.call_method1("Inline", (notebook,))?.unbind())
}

/// A window's pictures and input, for any thread to use.
#[pyclass(name = "_Notebook", module = "glisk._glisk", frozen)]
pub struct Notebook {
    hub: Arc<Hub>,
    viewer: Arc<Viewer>,
    stream: Mutex<Stream>,
}

#[pymethods]
impl Notebook {
    /// The widget's JavaScript.
    #[classattr]
    #[pyo3(name = "SCRIPT")]
    fn script() -> String {
        glisk_remote::widget_script()
    }

    /// Waits until the widget is ready for a picture and there is one. Returns None after the last.
    fn next_picture<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyBytes>> {
        let picture = py.detach(|| {
            let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
            loop {
                match stream.next(Duration::from_secs(3600)) {
                    Update::Picture(picture) => return Some(picture),
                    Update::Title(_) | Update::Timeout => {}
                    Update::End => return None,
                }
            }
        });
        picture.map(|picture| PyBytes::new(py, &picture))
    }

    /// Acts on a message from the widget.
    fn receive(&self, message: &str) -> PyResult<()> {
        self.viewer.receive(message).map_err(raise)
    }

    /// How many frames the window has shown.
    #[getter]
    fn frame_count(&self) -> u64 {
        self.hub.frame_count()
    }

    /// Closes the window when it next looks for input.
    fn request_close(&self) {
        self.hub.request_close();
    }

    /// Whether the window has closed.
    #[getter]
    fn closed(&self) -> bool {
        self.hub.is_closed()
    }

    /// Returns the newest frame as a PNG file, with its logical size.
    fn snapshot<'py>(&self, py: Python<'py>) -> Option<(Bound<'py, PyBytes>, [f64; 2])> {
        py.detach(|| self.hub.snapshot()).map(|(png, size)| (PyBytes::new(py, &png), size))
    }
}
