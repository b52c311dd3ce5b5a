//! What many classes have in common.

use crate::convert::{Object, Options};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;

/// Gives a class read-only attributes, each an expression of the Rust value that it wraps.
macro_rules! getters {
    ($class:ty, |$inner:ident| { $($(#[doc = $doc:tt])* $name:ident: $type:ty = $value:expr,)* }) => {
        #[pymethods]
        impl $class {
            $($(#[doc = $doc])*
            #[getter]
            fn $name(&self) -> $type {
                let $inner = &self.0;
                $value
            })*
        }
    };
}
pub(crate) use getters;

/// Reads `object.name = value` as the one option of that name.
pub fn attribute<'py, T: Options<'py>>(name: &str, value: &Object<'py>) -> PyResult<T> {
    let mut options = T::default();
    if options.set(name, value)? {
        return Ok(options);
    }
    let known = T::names().join(", ");
    Err(PyAttributeError::new_err(format!("cannot set '{name}'; these can be set: {known}")))
}

/// Copies each option that was given to the field of the same name.
macro_rules! assign {
    ($target:expr, $options:expr; $($name:ident),*) => {
        $(if let Some(value) = $options.$name { $target.$name = value.into(); })*
    };
}
pub(crate) use assign;
