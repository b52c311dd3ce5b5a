//! The `id` option.

use super::array::{contiguous, real_array, slice, wrong_shape};
use super::{Convert, Object, wrong_type, wrong_value};
use numpy::prelude::*;
use pyo3::prelude::*;

const EXPECTED: &str = "a whole number from 0 to 4294967295";

/// One id.
#[derive(Clone, Copy)]
pub struct Id(pub u32);

impl Convert<'_> for Id {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        value.extract().map(Self).map_err(|it| super::name_argument(it, name, EXPECTED, value))
    }
}

/// One id for a whole call, or one for each of its copies.
pub enum Ids {
    All(u32),
    Each(Vec<u32>),
}

impl Convert<'_> for Ids {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        if value.is_exact_instance_of::<pyo3::types::PyInt>() || value.len().is_err() {
            return Id::convert(value, name).map(|id| Self::All(id.0));
        }
        let array = real_array(value, name)?;
        if array.ndim() != 1 {
            return Err(wrong_shape(name, "(n,)", array.shape()));
        }
        if !array.is_empty() && !matches!(array.dtype().kind(), b'i' | b'u') {
            return Err(wrong_type(name, "integers", value));
        }
        crate::error::check_memory(name, array.len(), 12)?;
        let wide = contiguous::<i64>(&array)?;
        let narrow = |&id: &i64| u32::try_from(id).map_err(|_| id);
        slice(&wide).iter().map(narrow).collect::<Result<_, _>>().map(Self::Each).or_else(|bad| {
            Err(wrong_value(name, EXPECTED, bad.into_pyobject(value.py())?.as_any()))
        })
    }
}
