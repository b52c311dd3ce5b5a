//! Converts the data of an axis: numbers, dates, durations or categories. `glisk/_tables.py` knows
//! how pandas and xarray hold them.

use super::{Convert, Object, Values};
use crate::error::raise;
use glisk::Error;
use numpy::{PyArray1, PyUntypedArray, prelude::*};
use pyo3::{prelude::*, sync::PyOnceLock};
use rustc_hash::FxHashMap;

/// Calls a function of `glisk._tables`.
pub fn tables<'py>(function: &str, argument: &Object<'py>) -> PyResult<Object<'py>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let py = argument.py();
    let module = MODULE.get_or_try_init(py, || py.import("glisk._tables").map(Bound::unbind))?;
    module.bind(py).call_method1(function, (argument,))
}

/// Whether it is a numpy array of real numbers, which needs nothing of `glisk._tables`.
fn is_plain(value: &Object) -> bool {
    value.cast::<PyUntypedArray>().is_ok_and(|array| b"biuf".contains(&array.dtype().kind()))
}

/// Returns a column's name and units, which may be empty.
pub fn label_of(value: &Object) -> PyResult<String> {
    if is_plain(value) { Ok(String::new()) } else { tables("label", value)?.extract() }
}

/// Returns the coordinates along each dimension, if it has any.
pub fn coordinates_of<'py>(value: &Object<'py>) -> PyResult<Vec<Object<'py>>> {
    if is_plain(value) { Ok(Vec::new()) } else { tables("coordinates", value)?.extract() }
}

/// What has been put on one axis.
#[derive(Default)]
pub struct AxisData {
    /// As `glisk._tables.axis` names it. It is empty at first.
    pub kind: String,
    pub categories: Vec<String>,
    places: FxHashMap<String, usize>,
    /// The label that all its columns share. It is `None` at first.
    pub label: Option<String>,
}

impl AxisData {
    /// Returns the places of a column's items, and takes its name for the axis's label.
    pub fn add<'py>(&mut self, column: &Object<'py>, name: &str) -> PyResult<Values<'py>> {
        let (kind, values) = self.read(column, name)?;
        if self.kind.is_empty() {
            self.kind = kind;
        } else if self.kind != kind && values.count() > 0 {
            let problem = format!("holds {kind}, but its axis already has {}", self.kind);
            return Err(raise(Error::argument(name, problem)));
        }
        let label = label_of(column)?;
        self.label = Some(if self.label.as_ref().is_none_or(|it| *it == label) {
            label
        } else {
            String::new()
        });
        Ok(values)
    }

    /// Returns what a column holds, and the places of its items.
    pub fn read<'py>(
        &mut self,
        column: &Object<'py>,
        name: &str,
    ) -> PyResult<(String, Values<'py>)> {
        if is_plain(column) {
            return Ok(("numbers".into(), Values::convert(column, name)?));
        }
        let column = super::gpu::to_cpu(column)?;
        let found = tables("axis", &column)
            .map_err(|it| super::name_argument(it, name, "a column of values", &column))?;
        let (kind, numbers, names): (String, Object, Vec<String>) = found.extract()?;
        let values = Values::convert(&numbers, name)?;
        if names.is_empty() {
            return Ok((kind, values));
        }
        let places = Vec::from_iter(names.into_iter().map(|name| {
            *self.places.entry(name).or_insert_with_key(|name| {
                self.categories.push(name.clone());
                self.categories.len() - 1
            })
        }));
        let place = |code: f64| if code.is_nan() { code } else { places[code as usize] as f64 };
        let shared =
            PyArray1::from_iter(column.py(), values.0.to_vec(name)?.into_iter().map(place));
        Ok((kind, Values::convert(&shared, name)?))
    }

    /// Converts a pair of limits.
    pub fn range(
        &mut self,
        limits: &Option<Object>,
        name: &str,
    ) -> PyResult<Option<std::ops::RangeInclusive<f64>>> {
        let Some(limits) = limits else { return Ok(None) };
        match self.read(limits, name)?.1.0.to_vec(name)?[..] {
            [start, end] => Ok(Some(start..=end)),
            _ => Err(super::wrong_value(name, "a start and an end", limits)),
        }
    }
}
