//! Films from pictures.

use crate::convert::{Object, args};
use crate::error::unlocked;
use glisk::{Error, Image, Recorder};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// Writes a .mp4 (with ffmpeg), .gif or .apng film, or numbered pictures such as frame-%04d.png.
/// `fps` defaults to 60, or 50 for a GIF. Use it in a `with` block, or call `close`.
#[pyclass(name = "Recorder", module = "glisk", frozen)]
pub struct PyRecorder {
    /// `None` once closed. It is locked only with the GIL released.
    recorder: Mutex<Option<Recorder>>,
    process: u32,
}

impl PyRecorder {
    /// A forked child has no encoding thread, and the file is its parent's.
    fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }
}

#[pymethods]
impl PyRecorder {
    #[new]
    #[pyo3(signature = (path, fps=None))]
    fn new(py: Python, path: &Object, fps: Option<&Object>) -> PyResult<Self> {
        args!(path: PathBuf, fps: f64);
        let fps = fps.unwrap_or_else(|| Recorder::default_fps(&path));
        let recorder = unlocked(py, || Recorder::create(path, fps))?;
        Ok(Self { recorder: Mutex::new(Some(recorder)), process: std::process::id() })
    }

    /// Adds a frame: an Offscreen's picture, or an array of shape (height, width, 3 or 4).
    fn push(&self, py: Python, frame: &Object) -> PyResult<()> {
        if self.is_inherited() {
            return Err(PyRuntimeError::new_err(
                "this recorder was inherited through a fork; start workers with `spawn`, and \
                 have them return their pixels",
            ));
        }
        args!(frame: Image);
        unlocked(py, || match &mut *self.recorder.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(recorder) => recorder.push(&frame),
            None => Err(Error::Display("this recorder is closed".into())),
        })
    }

    /// Completes the film. Closing twice does nothing.
    fn close(&self, py: Python) -> PyResult<()> {
        if self.is_inherited() {
            return Ok(());
        }
        unlocked(py, || {
            let recorder = self.recorder.lock().unwrap_or_else(PoisonError::into_inner).take();
            recorder.map_or(Ok(()), Recorder::finish)
        })
    }

    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    /// An exception, Ctrl-C included, keeps the frames so far, and is the one that is reported.
    #[pyo3(signature = (*exception))]
    fn __exit__(&self, py: Python, exception: &Bound<PyTuple>) -> PyResult<()> {
        let closed = self.close(py);
        if exception.iter().all(|part| part.is_none()) {
            return closed;
        }
        closed.unwrap_or_else(glisk::warn);
        Ok(())
    }
}

impl Drop for PyRecorder {
    fn drop(&mut self) {
        if self.is_inherited() {
            std::mem::forget(std::mem::take(&mut self.recorder));
        }
    }
}
