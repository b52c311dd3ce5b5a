//! GL contexts that can share a thread, and that refuse to run after a fork.

#[cfg(any(feature = "desktop", not(target_os = "macos")))]
pub(crate) mod glutin_context;
pub(crate) mod native;

use glisk_core::{Error, GlLevel, Result};
use native::NativeContext;
use std::{
    ffi::{CStr, c_void},
    rc::Rc,
    sync::OnceLock,
};

/// The id of the process that first loaded the GL driver.
static DRIVER_PROCESS: OnceLock<u32> = OnceLock::new();

/// A GL context. It cannot leave the thread that created it. A thread may have any number of them.
pub struct Context {
    native: Rc<dyn NativeContext>,
    level: GlLevel,
}

impl Context {
    /// Wraps a platform's context and makes it current.
    pub(crate) fn new(native: Rc<dyn NativeContext>, level: GlLevel) -> Result<Self> {
        let context = Self { native, level };
        context.make_current()?;
        Ok(context)
    }

    /// Makes this context current on this thread. It is very cheap if the context is already
    /// current. It fails in a forked child, where no GL call may be made.
    pub fn make_current(&self) -> Result<()> {
        check_not_forked()?;
        if self.native.is_current() {
            return Ok(());
        }
        native::switch_to(&self.native)
            .map_err(|cause| Error::Gl(format!("the GL context is lost: {cause}")))
    }

    /// Returns the address of a GL function. Some drivers return an address even for a function
    /// that they lack.
    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.native.proc_address(name)
    }

    /// Returns the GL level that the context was created for.
    pub fn level(&self) -> GlLevel {
        self.level
    }

    /// Returns the `GL_RENDERER` string, such as `V3D 4.2`.
    pub fn renderer(&self) -> Result<String> {
        self.make_current().map(|()| self.native.renderer())
    }

    /// Returns how often the context has been lost and restored, or `None` while it is lost. Only a
    /// browser's ever is.
    pub fn generation(&self) -> Option<u32> {
        Some(0)
    }

    /// Returns whether this process is a fork of the one that created the context.
    pub fn is_forked(&self) -> bool {
        check_not_forked().is_err()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if self.is_forked() {
            // Leak the context. Destroying it would wait for driver threads that only the parent
            // has.
            std::mem::forget(self.native.clone());
        } else if self.native.is_current() {
            // The driver does not free a destroyed context while it is current.
            self.native.make_not_current();
        }
    }
}

/// Returns an error in a process that was forked after the GL driver was loaded. Call it before
/// using the driver. The driver's threads do not survive a fork, so even a new context would hang.
pub(crate) fn check_not_forked() -> Result<()> {
    let process = glisk_core::process_id();
    if *DRIVER_PROCESS.get_or_init(|| process) == process {
        return Ok(());
    }
    Err(Error::Gl(
        "this process was forked from one that had used OpenGL, which does not survive a fork; \
         start workers with `spawn` (in Python, `multiprocessing.get_context(\"spawn\")`)"
            .into(),
    ))
}
