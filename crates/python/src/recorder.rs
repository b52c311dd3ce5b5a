//! Films from pictures.

use crate::busy::Busy;
use crate::convert::{Object, args};
use crate::ending::Outer;
use crate::error::unlocked;
use glisk::{Ending, Error, Image, Recorder};
use pyo3::exceptions::{PyRuntimeError, PySystemExit};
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
    outer: Outer,
}

impl PyRecorder {
    /// A forked child has no encoding thread, and the file is its parent's.
    fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }

    fn end(&self, py: Python, ending: Ending) -> PyResult<()> {
        if self.is_inherited() {
            return Ok(());
        }
        let _busy = Busy::begin()?;
        unlocked(py, || {
            let recorder = self.recorder.lock().unwrap_or_else(PoisonError::into_inner).take();
            recorder.map_or(Ok(()), |mut recorder| recorder.end(ending))
        })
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
        Ok(Self {
            recorder: Mutex::new(Some(recorder)),
            process: std::process::id(),
            outer: Outer::now(py)?,
        })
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
        let _busy = Busy::begin()?;
        unlocked(py, || match &mut *self.recorder.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(recorder) => recorder.push(&frame),
            None => Err(Error::Display("this recorder is closed".into())),
        })
    }

    /// Completes the film. Closing twice does nothing. While an exception is being handled, it
    /// leaves an earlier file as it was, as a `with` block would.
    fn close(&self, py: Python) -> PyResult<()> {
        let exception = self.outer.later_exception(py)?;
        self.end(py, exception.as_ref().map_or(Ending::Finished, crate::ending::after))
    }

    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    /// An exception keeps the frames so far, and is the one that is reported. Unless it is Ctrl-C,
    /// an earlier file stays, and the new one gets another name.
    #[pyo3(signature = (*exception))]
    fn __exit__(&self, py: Python, exception: &Bound<PyTuple>) -> PyResult<()> {
        let Some(exception) = crate::ending::exception(exception) else {
            return self.end(py, Ending::Finished);
        };
        // While Python exits, this thread is refused, and the exit completes the film.
        if let Err(error) = self.end(py, crate::ending::after(&exception))
            && !error.is_instance_of::<PySystemExit>(py)
        {
            glisk::warn(error);
        }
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
