//! Converts Python objects to Rust values. Each conversion takes its argument's name, so that an
//! error can say which argument was wrong, what was expected and what was given.

mod array;
mod color;
mod enums;
mod geometry;
mod gpu;
mod grid3;
mod ids;
mod numbers;
mod options;
mod pixels;
mod table;

pub(crate) use array::either;
pub use array::{Array2D, Either, Floats, Indices, Mask, Rows, Values, default_filter, numpy};
pub use color::{Rgba, rgba};
pub use geometry::{
    Pair, PixelSize, Sizes, SizesOf, Triple, World, corners, fixed_numbers, rotation,
};
pub use gpu::Located;
pub use grid3::Array3;
pub(crate) use grid3::with_grid;
pub use ids::{Id, Ids};
pub use options::{Keywords, Options, parse};
pub(crate) use options::{apply, options};
pub use pixels::{Colors, Pixels, image_array};
pub use table::{AxisData, aligned, coordinates_of, label_of, origin_of, tables};

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};
use pyo3::{PyClass, pybacked::PyBackedStr};
use std::{fmt::Display, path::PathBuf};

/// Any Python object.
pub type Object<'py> = Bound<'py, PyAny>;

/// A type that an argument can be converted to.
pub trait Convert<'py>: Sized {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self>;
}

/// An argument as PyO3 passes it, required or optional. An optional one converts to an `Option`.
pub trait Argument<'py> {
    type As<T>;
    fn read<T: Convert<'py>>(self, name: &str) -> PyResult<Self::As<T>>;
}

impl<'py> Argument<'py> for &Object<'py> {
    type As<T> = T;

    #[inline]
    fn read<T: Convert<'py>>(self, name: &str) -> PyResult<T> {
        T::convert(self, name)
    }
}

impl<'py> Argument<'py> for Option<&Object<'py>> {
    type As<T> = Option<T>;

    #[inline]
    fn read<T: Convert<'py>>(self, name: &str) -> PyResult<Option<T>> {
        self.map(|value| T::convert(value, name)).transpose()
    }
}

/// Replaces each named argument with its converted value.
macro_rules! args {
    ($($name:ident: $type:ty),+ $(,)?) => {
        $(let $name = $crate::convert::Argument::read::<$type>($name, stringify!($name))?;)+
    };
}
pub(crate) use args;

/// Describes a value briefly, for an error message.
fn describe(value: &Object) -> String {
    if let Ok(array) = value.cast::<PyUntypedArray>() {
        return format!("an array of {} with shape {}", array.dtype(), shape_text(array.shape()));
    }
    let kind = value.get_type().name().map_or("object".into(), |name| name.to_string());
    match value.len() {
        Ok(length) if length > 8 && !value.is_instance_of::<PyString>() => {
            format!("a {kind} of {length} items")
        }
        _ => (value.repr().map(|text| text.to_string()).ok())
            .filter(|text| text.len() <= 80)
            .unwrap_or(format!("a {kind}")),
    }
}

/// Formats a shape as numpy does.
pub fn shape_text(shape: &[usize]) -> String {
    let sides = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    format!("({sides}{})", if shape.len() == 1 { "," } else { "" })
}

#[cold]
pub fn wrong_type(name: &str, expected: impl Display, value: &Object) -> PyErr {
    PyTypeError::new_err(format!("{name}: expected {expected}, got {}", describe(value)))
}

#[cold]
pub fn wrong_value(name: &str, expected: impl Display, value: &Object) -> PyErr {
    PyValueError::new_err(format!("{name}: expected {expected}, got {}", describe(value)))
}

/// Replaces a conversion error with one that names the argument. Other exceptions, such as
/// `KeyboardInterrupt`, pass through.
#[cold]
fn name_argument(error: PyErr, name: &str, expected: impl Display, value: &Object) -> PyErr {
    let py = value.py();
    if error.is_instance_of::<PyTypeError>(py) {
        wrong_type(name, expected, value)
    } else if error.is_instance_of::<PyValueError>(py)
        || error.is_instance_of::<PyOverflowError>(py)
    {
        wrong_value(name, expected, value)
    } else {
        error
    }
}

macro_rules! extracted {
    ($($type:ty: $expected:literal),* $(,)?) => {$(
        impl Convert<'_> for $type {
            #[inline]
            fn convert(value: &Object, name: &str) -> PyResult<Self> {
                value.extract().map_err(|error| name_argument(PyErr::from(error), name, $expected, value))
            }
        }
    )*};
}
extracted!(
    f64: "a number",
    f32: "a number",
    usize: "a whole number of 0 or more",
    PyBackedStr: "a str",
    String: "a str",
    PathBuf: "a path",
);

/// A borrowed `str`.
pub type Text = PyBackedStr;

impl Convert<'_> for bool {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        // Any text would be true, "off" included.
        let truth = value.extract().or_else(|_| value.extract::<i64>().map(|number| number != 0));
        truth.map_err(|_| wrong_type(name, "True or False", value))
    }
}

impl<'py> Convert<'py> for Object<'py> {
    fn convert(value: &Object<'py>, _: &str) -> PyResult<Self> {
        Ok(value.clone())
    }
}

impl<'py, T: PyClass> Convert<'py> for PyRef<'py, T> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let expected = |_| wrong_type(name, format!("a glisk.{}", <T as PyClass>::NAME), value);
        Ok(value.cast::<T>().map_err(expected)?.try_borrow()?)
    }
}

/// Implements `Convert` for the Rust value that a class wraps, by cloning it. Use it only for
/// values that are cheap to clone.
macro_rules! wrapped {
    ($($class:ty: $inner:ty),*) => {$(
        impl $crate::convert::Convert<'_> for $inner {
            fn convert(value: &$crate::convert::Object, name: &str) -> PyResult<Self> {
                Ok(<PyRef<$class> as $crate::convert::Convert>::convert(value, name)?.0.clone())
            }
        }
    )*};
}
pub(crate) use wrapped;

/// The longest sequence that is converted item by item. A limit is needed because a broadcast array
/// or a `range` can be of any length while using no memory.
const MAX_ITEMS: usize = 1 << 24;

impl<'py, T: Convert<'py>> Convert<'py> for Vec<T> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let length = sequence_length(value).ok_or_else(|| wrong_type(name, "a list", value))?;
        if length > MAX_ITEMS {
            return Err(wrong_value(name, format!("at most {MAX_ITEMS} items"), value));
        }
        (0..length).map(|index| T::convert(&value.get_item(index)?, name)).collect()
    }
}

/// Accepts a sequence of exactly two items.
impl<'py, A: Convert<'py>, B: Convert<'py>> Convert<'py> for (A, B) {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        if sequence_length(value) != Some(2) {
            return Err(wrong_type(name, "a pair", value));
        }
        Ok((A::convert(&value.get_item(0)?, name)?, B::convert(&value.get_item(1)?, name)?))
    }
}

/// The entries of a dict with `str` keys.
pub struct Named<T>(pub Vec<(Text, T)>);

impl<'py, T: Convert<'py>> Convert<'py> for Named<T> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let dict = value.cast::<PyDict>().map_err(|_| wrong_type(name, "a dict", value))?;
        // Iterate over a copy, since converting a value can run Python code that changes the dict.
        let entries = dict.copy()?.into_iter().map(|(key, value)| {
            let key = Text::convert(&key, name)?;
            T::convert(&value, &key).map(|value| (key, value))
        });
        entries.collect::<PyResult<_>>().map(Self)
    }
}

/// Returns the length of a sequence, such as a tuple, list, array or pygame vector. Strings, bytes
/// and dicts give `None`.
fn sequence_length(value: &Object) -> Option<usize> {
    let other = value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyDict>();
    value.len().ok().filter(|_| !other)
}

/// Calls `visit` with each item of a sequence, whose length must be in `lengths`. Tuples and lists
/// have fast paths, because nearly every shape call receives them.
#[inline]
fn for_each_item(
    value: &Object,
    name: &str,
    expected: &dyn Display,
    lengths: std::ops::RangeInclusive<usize>,
    mut visit: impl FnMut(usize, &Object) -> PyResult<()>,
) -> PyResult<()> {
    let check = |length| match lengths.contains(&length) {
        true => Ok(0..length),
        false => Err(wrong_value(name, expected, value)),
    };
    let visited = if let Ok(tuple) = value.cast_exact::<PyTuple>() {
        check(tuple.len())?.try_for_each(|index| visit(index, &*tuple.get_borrowed_item(index)?))
    } else if let Ok(list) = value.cast_exact::<PyList>() {
        check(list.len())?.try_for_each(|index| visit(index, &list.get_item(index)?))
    } else {
        let length = sequence_length(value).ok_or_else(|| wrong_type(name, expected, value))?;
        check(length)?.try_for_each(|index| visit(index, &value.get_item(index)?))
    };
    visited.map_err(|error| name_argument(error, name, expected, value))
}
