//! The window and its loop.

mod controls;
mod drawing;
mod event;
mod input;
mod notebook;
mod reports;
mod settings;

pub use controls::{Panel, PyControls};
pub use drawing::Drawing;
pub use event::PyEvent;
pub use input::PyInput;
pub use notebook::Notebook;
pub use reports::{PyDisplayInfo, PyFrameStats, PyGlInfo, PyStatistics, PyTiming};

use crate::canvas::PyCanvas;
use crate::class::attribute;
use crate::convert::{Keywords, Object, Pair, PixelSize, Text, args, options, parse};
use crate::error::raise;
use crate::outcome::OuterException;
use crate::registry::{CanvasOwner, Handle, no_frame};
use glisk::{Control, Settings, Vsync, Waker, Window};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Shows frames in a desktop window, a notebook or a browser, or on a whole screen with no desktop,
/// or writes them to a file.
///
/// Looping over it yields each frame's Canvas. The loop ends at Escape, the close button or `quit`.
/// Ctrl-C completes any recording, then raises KeyboardInterrupt. `async for` lets other tasks run
/// between frames. A program with a loop of its own uses `due` and `draw`.
///
/// Settings: display, gl, tuning, scaled, scale_factor, vsync, smooth, rotate, device, connector,
/// calibration, port, host, fullscreen, cursor, escape,
/// fps, frames, time, output and stats. The variables
/// GLISK_DISPLAY and so on override them.
#[pyclass(name = "Window", module = "glisk", frozen)]
pub struct PyWindow {
    handle: Arc<Handle>,
    canvas: Py<PyCanvas>,
    input: Py<PyInput>,
    waker: Waker,
    outer: OuterException,
    /// Whether a `with window.draw()` block is running.
    is_drawing: AtomicBool,
    /// What shows it in a notebook, if it is in one.
    inline: Option<Py<PyAny>>,
}

impl PyWindow {
    fn check_not_drawing(&self) -> PyResult<()> {
        let problem = "this window's frame is still being drawn; leave `with window.draw()` first";
        if self.is_drawing.load(Relaxed) { Err(PyRuntimeError::new_err(problem)) } else { Ok(()) }
    }

    fn control<T>(&self, visit: impl FnOnce(&mut Control) -> T) -> PyResult<T> {
        self.handle.with(|owner| Ok(visit(owner.window().control())))
    }

    /// Like [`control`](Self::control), but also works after the window has closed.
    fn report<T>(&self, visit: impl FnOnce(&mut Control) -> T) -> PyResult<T> {
        self.handle.with_even_if_closed(|owner| Ok(visit(owner.window().control())))
    }
}

options! {
    struct Attributes<'py> {
        title: Text,
        vsync: Object<'py>,
        fps: Object<'py>,
        fullscreen: bool,
        cursor: bool,
        blank: bool,
        overlay: bool,
    }
}

#[pymethods]
impl PyWindow {
    #[new]
    #[pyo3(signature = (title, size, **settings))]
    fn new(
        py: Python,
        title: &Object,
        size: &Object,
        settings: Option<&Keywords>,
    ) -> PyResult<Self> {
        let settings: Settings = parse("Window", settings)?;
        args!(title: Text, size: PixelSize);
        let hub = notebook::is_running(py)?.then(Arc::default);
        let open = || Window::in_notebook(&title, size.0, settings, hub.clone());
        let handle = Handle::open(py, || Ok(CanvasOwner::Window(open()?.into())))?;
        let is_inline = handle.with(|it| Ok(it.window().control().info().display == "notebook"))?;
        Ok(Self {
            inline: hub.filter(|_| is_inline).map(|hub| notebook::show(py, hub)).transpose()?,
            is_drawing: AtomicBool::new(false),
            canvas: Py::new(py, PyCanvas(handle.clone()))?,
            input: Py::new(py, PyInput(handle.clone()))?,
            waker: handle.with(|owner| Ok(owner.window().control().waker()))?,
            handle,
            outer: OuterException::now(py)?,
        })
    }

    fn __iter__(this: Bound<'_, Self>) -> PyResult<Bound<'_, Self>> {
        this.get().control(|_| ()).map(|()| this)
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Py<PyCanvas>>> {
        self.check_not_drawing()?;
        let next =
            |owner: &mut CanvasOwner| Ok(owner.window().next_frame().map_err(raise)?.is_some());
        let has_frame = !self.handle.is_closed() && self.handle.without_gil(py, next)?;
        Ok(has_frame.then(|| self.canvas.clone_ref(py)))
    }

    fn __aiter__(this: Bound<'_, Self>) -> PyResult<Object<'_>> {
        let (window, py) = (this.get(), this.py());
        window.control(|_| ())?;
        py.import("glisk._async")?.call_method1("frames", (&this, &window.canvas, &window.inline))
    }

    /// Returns the seconds to wait before calling this again, or None once a frame has begun or the
    /// loop has ended.
    fn _poll_next_frame(&self, py: Python) -> PyResult<Option<f64>> {
        self.check_not_drawing()?;
        let poll = |owner: &mut CanvasOwner| owner.window().poll_next_frame().map_err(raise);
        let left =
            if self.handle.is_closed() { None } else { self.handle.without_gil(py, poll)? };
        Ok(left.map(|left| left.as_secs_f64()))
    }

    /// Whether it is time to `draw`, by the wall clock. That is once for each refresh, or at the
    /// `fps` setting, and less often if drawing would take over half of the time. It is False once
    /// the window has closed, and is cheap enough for an inner loop.
    #[getter]
    fn due(&self) -> PyResult<bool> {
        Ok(!self.handle.is_closed() && self.handle.with(|owner| Ok(owner.window().due()))?)
    }

    /// Returns a context that gives a new frame's Canvas, and shows it when the block ends. It never
    /// waits for vsync, a frame cap or a viewer. While recording, each block is one frame of the film.
    ///
    /// Once the user has closed the window, the block still runs but nothing is shown.
    fn draw(this: Py<Self>) -> Drawing {
        Drawing(this)
    }

    /// Whether the window has closed, for any of the reasons for which its loop ends.
    #[getter]
    fn closed(&self) -> PyResult<bool> {
        Ok(self.handle.is_closed() || self.handle.with(|owner| Ok(owner.window().is_closed()))?)
    }

    /// Shows the frame being drawn, completes the output file and releases the display. Closing
    /// twice does nothing, and statistics can still be read afterwards.
    ///
    /// If it is called while an exception is being handled, an existing output file is left
    /// unchanged, as when the exception leaves a `with` block.
    fn close(&self, py: Python) -> PyResult<()> {
        self.handle.close(py, self.outer.later_exception(py)?)
    }

    fn __enter__(this: Bound<'_, Self>) -> PyResult<Bound<'_, Self>> {
        Self::__iter__(this)
    }

    #[pyo3(signature = (*exception))]
    fn __exit__(&self, py: Python, exception: &Bound<PyTuple>) -> PyResult<()> {
        self.handle.close(py, crate::outcome::exception(exception))
    }

    /// Keys, pointer and touches, always as of the latest frame.
    #[getter]
    fn input(&self, py: Python) -> PyResult<Py<PyInput>> {
        self.control(|_| ()).map(|()| self.input.clone_ref(py))
    }

    /// This frame's time, in seconds. It advances by a fixed step when headless or recording.
    #[getter]
    fn time(&self) -> PyResult<f64> {
        self.input.get().read(glisk::Input::time)
    }

    /// Seconds since the previous frame.
    #[getter]
    fn dt(&self) -> PyResult<f64> {
        self.input.get().read(glisk::Input::dt)
    }

    /// This frame's number, from 0.
    #[getter]
    fn frame(&self) -> PyResult<u64> {
        self.input.get().read(glisk::Input::frame)
    }

    /// Width and height in logical pixels.
    #[getter]
    fn size(&self) -> PyResult<Pair> {
        self.input.get().read(|input| input.size().into())
    }

    /// The title of a desktop window or a web page. It can be set.
    #[getter]
    fn title(&self) -> PyResult<String> {
        self.control(|control| control.title().into())
    }

    /// The vsync mode: "on", "off" or "adaptive". It can be set, also to True or False.
    #[getter]
    fn vsync(&self) -> PyResult<&'static str> {
        self.control(|control| match control.vsync() {
            Vsync::On => "on",
            Vsync::Off => "off",
            Vsync::Adaptive => "adaptive",
        })
    }

    /// The frame rate cap, or None for no cap. It can be set.
    #[getter]
    fn fps(&self) -> PyResult<Option<f64>> {
        self.control(|control| control.fps())
    }

    /// Whether a desktop window covers its monitor. It can be set.
    #[getter]
    fn fullscreen(&self) -> PyResult<bool> {
        self.control(|control| control.fullscreen())
    }

    /// Whether the mouse cursor shows. It can be set.
    #[getter]
    fn cursor(&self) -> PyResult<bool> {
        self.control(|control| control.cursor())
    }

    /// Whether the screen is black and, where possible, powered down. It can be set.
    #[getter]
    fn blank(&self) -> PyResult<bool> {
        self.control(|control| control.blank())
    }

    /// Whether frame statistics show over the picture. It can be set.
    #[getter]
    fn overlay(&self) -> PyResult<bool> {
        self.control(|control| control.overlay())
    }

    fn __setattr__(&self, name: &str, value: &Object) -> PyResult<()> {
        let changes: Attributes = attribute(name, value)?;
        let mut settings = Settings::default();
        if changes.vsync.is_some() || changes.fps.is_some() {
            crate::convert::Options::set(&mut settings, name, value)?;
        }
        self.control(|control| {
            changes.title.iter().for_each(|title| control.set_title(title));
            changes.vsync.iter().for_each(|_| control.set_vsync(settings.vsync));
            changes.fullscreen.into_iter().for_each(|on| control.set_fullscreen(on));
            changes.cursor.into_iter().for_each(|on| control.set_cursor(on));
            changes.blank.into_iter().for_each(|on| control.set_blank(on));
            changes.overlay.into_iter().for_each(|on| control.set_overlay(on));
            if name == "fps" {
                control.set_fps(settings.fps.unwrap_or_default());
            }
        })
    }

    /// Ends the loop after this frame.
    fn quit(&self) -> PyResult<()> {
        self.control(Control::quit)
    }

    /// Saves this frame, once it is complete, as a .png or .jpg.
    fn screenshot(&self, path: &Object) -> PyResult<()> {
        args!(path: PathBuf);
        self.handle.with(|owner| {
            owner.window().frame().map(|frame| frame.control.screenshot(path)).ok_or_else(no_frame)
        })
    }

    /// Sleeps after this frame until input arrives, `wake` is called or `seconds` have passed.
    /// Headless and recording windows never sleep.
    #[pyo3(signature = (seconds=None))]
    fn idle(&self, seconds: Option<&Object>) -> PyResult<()> {
        args!(seconds: f64);
        self.control(|control| control.idle(seconds.unwrap_or(f64::INFINITY)))
    }

    /// Ends the sleep that `idle` began. This is the only method that other threads may call.
    fn wake(&self) {
        self.waker.wake();
    }

    /// The display, its size and the GL driver.
    #[getter]
    fn info(&self) -> PyResult<PyDisplayInfo> {
        self.report(|control| PyDisplayInfo(control.info().clone()))
    }

    /// The FrameStats of the previous frame. It is cheap enough to read in every frame.
    #[getter]
    fn last_frame(&self) -> PyResult<PyFrameStats> {
        self.report(|control| PyFrameStats(control.last_frame()))
    }

    /// Returns a summary of the frames since the start, or since the last `take_statistics`.
    fn statistics(&self) -> PyResult<PyStatistics> {
        self.report(|control| PyStatistics(control.statistics()))
    }

    /// Returns the same summary as `statistics`, and resets it.
    fn take_statistics(&self) -> PyResult<PyStatistics> {
        self.report(|control| PyStatistics(control.take_statistics()))
    }
}
