//! A per-thread registry that owns every window and offscreen canvas.
//!
//! A GL context must be used and destroyed on the thread that created it, and never in a forked
//! child. Python, however, passes objects between threads and may garbage-collect them on any. So
//! each thread owns its contexts here, and Python objects hold only a [`Handle`].

use crate::error::raise;
use crate::shutdown::ActiveCall;
use glisk::{Canvas, Offscreen, Recorder, Window};
use glisk_formats::Outcome;
use pyo3::exceptions::PyRuntimeError;
use pyo3::{prelude::*, sync::PyOnceLock, types::IntoPyDict};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread::{self, ThreadId};

/// A window or an offscreen canvas, with its GL context.
pub enum CanvasOwner {
    Window(Box<Window>),
    Offscreen(Box<Offscreen>),
}

impl CanvasOwner {
    #[inline]
    pub fn canvas(&mut self) -> PyResult<&mut Canvas> {
        match self {
            Self::Offscreen(offscreen) => Ok(offscreen),
            Self::Window(window) => window.frame().map(|frame| frame.canvas).ok_or_else(no_frame),
        }
    }

    pub fn window(&mut self) -> &mut Window {
        match self {
            Self::Window(window) => window,
            Self::Offscreen(_) => unreachable!("only a window's handle is asked for one"),
        }
    }

    /// Completes a window's output. After an `exception` the unfinished frame is discarded, so that
    /// no film ends on a half-drawn picture.
    fn close(&mut self, outcome: Outcome, exception: bool) -> glisk::Result<()> {
        let Self::Window(window) = self else { return Ok(()) };
        if let Some(frame) = window.frame().filter(|_| exception) {
            frame.canvas.discard_drawing();
        }
        window.close_after(outcome)
    }
}

#[cold]
pub fn no_frame() -> PyErr {
    PyRuntimeError::new_err(
        "no frame is being drawn, or the window is closed; draw inside `for canvas in window` or \
         `with window.draw()`",
    )
}

struct Entry {
    owner: Rc<RefCell<CanvasOwner>>,
    handle: Weak<Handle>,
}

thread_local! {
    /// [`ThreadGuard`] empties this before the thread ends. A thread-local destructor would run too
    /// late, when the driver's and the window system's thread-local state may be gone.
    static REGISTRY: ManuallyDrop<RefCell<BTreeMap<usize, Entry>>> =
        const { ManuallyDrop::new(RefCell::new(BTreeMap::new())) };
}

/// Removes this thread's entries that match `predicate`. Dropping the result destroys them.
fn remove_entries(predicate: impl Fn(usize, &Entry) -> bool) -> Vec<(usize, Entry)> {
    REGISTRY.with(|registry| {
        registry.borrow_mut().extract_if(.., |key, entry| predicate(*key, entry)).collect()
    })
}

/// Destroys this thread's entries whose handles have been dropped, on whichever thread.
fn remove_orphans() {
    remove_entries(|_, entry| entry.handle.strong_count() == 0);
}

/// Identifies a registry entry. Any thread may hold and drop a handle, but only the thread that
/// opened it may use it.
pub struct Handle {
    key: usize,
    thread: ThreadId,
    process: u32,
    closed: AtomicBool,
}

impl Handle {
    /// Creates a window or offscreen canvas with the GIL released, and registers it on this thread.
    pub fn open(
        py: Python<'_>,
        make: impl FnOnce() -> glisk::Result<CanvasOwner> + Send,
    ) -> PyResult<Arc<Self>> {
        static KEYS: AtomicUsize = AtomicUsize::new(0);
        ThreadGuard::install(py)?;
        let _active = ActiveCall::begin()?;
        crate::error::without_gil(py, || {
            remove_orphans();
            let owner = Rc::new(RefCell::new(make()?));
            let handle = Arc::new(Self {
                key: KEYS.fetch_add(1, Relaxed),
                thread: thread::current().id(),
                process: std::process::id(),
                closed: AtomicBool::new(false),
            });
            let entry = Entry { owner, handle: Arc::downgrade(&handle) };
            REGISTRY.with(|registry| registry.borrow_mut().insert(handle.key, entry));
            Ok(handle)
        })
    }

    /// Borrows the owner, even after `close`. `visit` must run no Python code, which could borrow
    /// it again.
    #[inline]
    pub fn with_even_if_closed<T>(
        &self,
        visit: impl FnOnce(&mut CanvasOwner) -> PyResult<T>,
    ) -> PyResult<T> {
        let owner = REGISTRY.with(|registry| Some(registry.borrow().get(&self.key)?.owner.clone()));
        let owner = owner.ok_or_else(|| self.access_error())?;
        let mut owner = owner.borrow_mut();
        visit(&mut owner)
    }

    /// Borrows the owner, or raises if it is closed.
    #[inline]
    pub fn with<T>(&self, visit: impl FnOnce(&mut CanvasOwner) -> PyResult<T>) -> PyResult<T> {
        if self.is_closed() { Err(self.access_error()) } else { self.with_even_if_closed(visit) }
    }

    /// Like [`with`](Self::with), but releases the GIL. The work stays on this thread.
    pub fn without_gil<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut CanvasOwner) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let _active = ActiveCall::begin()?;
        let result = py.detach(|| self.with(work));
        py.check_signals()?;
        result
    }

    /// Runs `draw` on the canvas, and raises any error that it recorded, so that a bad argument is
    /// reported by the call that passed it.
    #[inline]
    pub fn draw<T>(&self, draw: impl FnOnce(&mut Canvas) -> T) -> PyResult<T> {
        self.with(|owner| {
            let canvas = owner.canvas()?;
            let result = draw(canvas);
            canvas.take_error().map_or(Ok(result), |error| Err(raise(error)))
        })
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// Completes a window's output, or frees an offscreen canvas. A window stays in the registry,
    /// so that its statistics can still be read.
    pub fn close(&self, py: Python<'_>, exception: Option<Bound<PyAny>>) -> PyResult<()> {
        // A forked child that exits its parent's `with` block must not close the parent's window.
        if self.is_closed() || self.process != std::process::id() {
            return Ok(());
        }
        let outcome = exception.as_ref().map(crate::outcome::from_exception);
        self.without_gil(py, |owner| {
            self.closed.store(true, Relaxed);
            if let CanvasOwner::Offscreen(_) = owner {
                remove_entries(|key, _| key == self.key);
            }
            owner.close(outcome.unwrap_or(Outcome::Finished), outcome.is_some()).map_err(raise)
        })
    }

    #[cold]
    fn access_error(&self) -> PyErr {
        PyRuntimeError::new_err(if self.process != std::process::id() {
            "this window or picture was inherited through a fork, which OpenGL does not survive; \
             start workers with `multiprocessing.get_context(\"spawn\")` and make it there"
        } else if self.thread != thread::current().id() && !self.is_closed() {
            "this window or picture belongs to another thread; use it only on the thread that \
             made it, or make one on each"
        } else {
            "this window or picture is closed"
        })
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        remove_orphans();
    }
}

/// Empties a thread's registry when that thread ends. It is stored in a `threading.local`, which
/// Python clears on the ending thread itself.
#[pyclass(frozen)]
struct ThreadGuard(ThreadId);

impl ThreadGuard {
    fn install(py: Python<'_>) -> PyResult<()> {
        static LOCAL: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let make = || py.import("threading")?.call_method0("local").map(Bound::unbind);
        let local = LOCAL.get_or_try_init(py, make)?.bind(py);
        if !local.hasattr("guard")? {
            local.setattr("guard", Self(thread::current().id()))?;
        }
        Ok(())
    }
}

impl Drop for ThreadGuard {
    fn drop(&mut self) {
        if self.0 == thread::current().id() {
            remove_entries(|_, _| true);
        }
    }
}

/// Completes the outputs that are still open at exit, including those of daemon threads.
#[pyfunction]
fn close_at_exit(py: Python<'_>) -> PyResult<()> {
    ActiveCall::wait_for_all(py);
    // `sys.last_value` is not set by `sys.exit`, so without it the outcome is unknown.
    let exception = py.import("sys")?.getattr_opt("last_value")?;
    let outcome = exception.as_ref().map_or(Outcome::Dropped, crate::outcome::from_exception);
    for (_, entry) in remove_entries(|_, _| true) {
        let closed = entry.owner.borrow_mut().close(outcome, exception.is_some());
        closed.unwrap_or_else(glisk_core::warn);
    }
    py.detach(|| Recorder::end_all(outcome));
    Ok(())
}

/// Leaks the entries in a forked child. The parent still uses their contexts, displays and files,
/// so the child must not destroy them.
#[pyfunction]
fn forget_in_child() {
    std::mem::forget(remove_entries(|_, _| true));
    ActiveCall::forget_all();
}

/// Registers the handlers for interpreter exit and for `fork`.
pub fn install_hooks(py: Python<'_>) -> PyResult<()> {
    py.import("atexit")?.call_method1("register", (wrap_pyfunction!(close_at_exit, py)?,))?;
    if let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? {
        let hook = [("after_in_child", wrap_pyfunction!(forget_in_child, py)?)];
        register.call((), Some(&hook.into_py_dict(py)?))?;
    }
    Ok(())
}
