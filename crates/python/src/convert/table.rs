//! Converts the data of an axis: numbers, dates, durations or categories. `glisk/_tables.py` knows
//! how pandas and xarray hold them.

use super::{Convert, Object, Values};
use crate::error::raise;
use glisk::{Error, Origin};
use numpy::{PyArray1, PyUntypedArray, prelude::*};
use pyo3::{prelude::*, sync::PyOnceLock};
use rustc_hash::FxHashMap;

/// Calls a function of `glisk._tables`.
pub fn tables<'py>(function: &str, argument: &Object<'py>) -> PyResult<Object<'py>> {
    module(argument.py())?.call_method1(function, (argument,))
}

fn module(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(MODULE.get_or_try_init(py, || py.import("glisk._tables").map(Bound::unbind))?.bind(py))
}

/// Puts a pandas Series in the order of the one that it belongs to.
pub fn aligned<'py>(column: &Object<'py>, like: &Object<'py>) -> PyResult<Object<'py>> {
    if is_plain(like) {
        Ok(column.clone())
    } else {
        module(like.py())?.call_method1("aligned", (column, like))
    }
}

/// The origin that keeps a DataArray's greatest coordinate on top, if that is its first row.
pub fn origin_of(grid: &Object) -> PyResult<Option<Origin>> {
    Ok((!is_plain(grid) && tables("has_falling_rows", grid)?.is_truthy()?).then_some(Origin::Upper))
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
    /// For dates with a time zone: the seconds by which the first one's clock is ahead of UTC.
    pub offset: Option<i32>,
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
        let (kind, numbers, names, offset): (String, Object, Vec<String>, Option<i32>) =
            found.extract()?;
        self.offset = self.offset.or(offset);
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

    /// Returns the places of limits or ticks, which are numbers or of the axis's own kind, and whether
    /// they were numbers. On an axis of dates they may be strings, and are read by its clock.
    pub fn places(&mut self, items: &Object, name: &str) -> PyResult<(Vec<f64>, bool)> {
        let is_dates = self.kind.ends_with("dates");
        let parse =
            |it| super::name_argument(it, name, "dates such as \"2024-01-31 12:00\"", items);
        let items = if is_dates { &tables("parse_dates", items).map_err(parse)? } else { items };
        let (kind, places) = self.read(items, name)?;
        let is_naive = kind == "dates" && self.kind == "zoned dates";
        if ![&*self.kind, "numbers"].contains(&&*kind) && !is_naive && !self.kind.is_empty() {
            return Err(raise(Error::argument(
                name,
                format!("holds {kind}, but its axis has {}", self.kind),
            )));
        }
        let offset = f64::from(self.offset.filter(|_| is_naive).unwrap_or(0));
        Ok((places.0.to_vec(name)?.into_iter().map(|it| it - offset).collect(), kind == "numbers"))
    }

    /// Converts a pair of limits. One that is `None` becomes infinite, which leaves it open.
    pub fn range(
        &mut self,
        limits: &Option<Object>,
        name: &str,
    ) -> PyResult<Option<std::ops::RangeInclusive<f64>>> {
        let Some(limits) = limits else { return Ok(None) };
        let end = |index: usize, place: f64| {
            if limits.get_item(index).is_ok_and(|it| it.is_none()) { f64::INFINITY } else { place }
        };
        match self.places(limits, name)?.0[..] {
            [first, last] => Ok(Some(end(0, first)..=end(1, last))),
            _ => Err(super::wrong_value(name, "a start and an end", limits)),
        }
    }
}
