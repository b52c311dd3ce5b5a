//! How a program ended, as far as its outputs are concerned.

use glisk::Ending;
use pyo3::exceptions::{PyGeneratorExit, PyKeyboardInterrupt, PySystemExit};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// Ctrl-C, `sys.exit(0)` and a generator that is closed stop a program without its failing.
pub fn after(exception: &Bound<PyAny>) -> Ending {
    let exits_well = || {
        let code = exception.getattr("code");
        code.is_ok_and(|code| code.is_none() || code.eq(0).unwrap_or(false))
    };
    let stopped = exception.is_none()
        || exception.is_instance_of::<PyKeyboardInterrupt>()
        || exception.is_instance_of::<PyGeneratorExit>()
        || (exception.is_instance_of::<PySystemExit>() && exits_well());
    if stopped { Ending::Finished } else { Ending::Failed }
}

/// The exception among the arguments of `__exit__`, if there is one.
pub fn exception<'py>(arguments: &Bound<'py, PyTuple>) -> Option<Bound<'py, PyAny>> {
    arguments.get_item(1).ok().filter(|exception| !exception.is_none())
}

/// The exception that was being handled when an output was opened, which says nothing of its fate.
pub struct Outer(Py<PyAny>);

impl Outer {
    pub fn now(py: Python) -> PyResult<Self> {
        Ok(Self(py.import("sys")?.call_method0("exc_info")?.get_item(1)?.unbind()))
    }

    /// The exception that a `finally` or `except` block is handling, if it has come since.
    pub fn later_exception<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let current = Self::now(py)?.0.into_bound(py);
        Ok(Some(current).filter(|current| !current.is_none() && !current.is(&self.0)))
    }
}
