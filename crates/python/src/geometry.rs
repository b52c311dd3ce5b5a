//! Rectangles.

use crate::class::getters;
use crate::convert::{Object, Pair, Rows, args, either};
use glisk::{Rect, glam::DVec2};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

/// An upright rectangle. It unpacks as (x, y, width, height), and any call that takes one also
/// takes that tuple.
#[pyclass(name = "Rect", module = "glisk", frozen, eq)]
#[derive(PartialEq)]
pub struct PyRect(pub Rect);

getters!(PyRect, |rect| {
    /// The least x.
    x: f64 = rect.min.x,
    /// The least y: the top, in pixels.
    y: f64 = rect.min.y,
    /// The extent along x.
    width: f64 = rect.width(),
    /// The extent along y.
    height: f64 = rect.height(),
    /// Width and height.
    size: Pair = rect.size().into(),
    /// The corner with the least coordinates.
    min: Pair = rect.min.into(),
    /// The opposite corner.
    max: Pair = rect.max.into(),
    /// The middle.
    center: Pair = rect.center().into(),
});

#[pymethods]
impl PyRect {
    #[new]
    fn new(x: &Object, y: &Object, width: &Object, height: &Object) -> PyResult<Self> {
        args!(x: f64, y: f64, width: f64, height: f64);
        Ok(Self(Rect::new(x, y, width, height)))
    }

    /// From two opposite corners.
    #[staticmethod]
    fn between(a: &Object, b: &Object) -> PyResult<Self> {
        args!(a: DVec2, b: DVec2);
        Ok(Self(Rect::between(a, b)))
    }

    /// From its middle and size.
    #[staticmethod]
    fn centered(center: &Object, size: &Object) -> PyResult<Self> {
        args!(center: DVec2, size: DVec2);
        Ok(Self(Rect::centered(center, size)))
    }

    /// The rectangle round the finite ones of `points`, of shape (n, 2).
    #[staticmethod]
    fn around(points: &Object) -> PyResult<Self> {
        args!(points: Rows<2>);
        Ok(Self(either!(points.get(), points => Rect::around(points))))
    }

    /// Whether `point` is inside or on the edge.
    fn contains(&self, point: &Object) -> PyResult<bool> {
        args!(point: DVec2);
        Ok(self.0.contains(point))
    }

    /// Whether the two share any point.
    fn overlaps(&self, other: &Object) -> PyResult<bool> {
        args!(other: Rect);
        Ok(self.0.overlaps(other))
    }

    /// The part that both cover.
    fn intersection(&self, other: &Object) -> PyResult<Self> {
        args!(other: Rect);
        Ok(Self(self.0.intersection(other)))
    }

    /// Smaller by `margin` on every side, or larger if it is negative.
    fn inset(&self, margin: &Object) -> PyResult<Self> {
        args!(margin: f64);
        Ok(Self(self.0.inset(margin)))
    }

    /// The first `width` and the rest. A negative width counts from the far side.
    fn split_x(&self, width: &Object) -> PyResult<(Self, Self)> {
        args!(width: f64);
        let (first, rest) = self.0.split_x(width);
        Ok((Self(first), Self(rest)))
    }

    /// The first `height` and the rest. A negative height counts from the far side.
    fn split_y(&self, height: &Object) -> PyResult<(Self, Self)> {
        args!(height: f64);
        let (first, rest) = self.0.split_y(height);
        Ok((Self(first), Self(rest)))
    }

    /// Cuts it into equal tiles, at most a million, and lists them row by row.
    fn tiles(&self, columns: &Object, rows: &Object) -> PyResult<Vec<Self>> {
        args!(columns: usize, rows: usize);
        if columns.max(1).saturating_mul(rows) > 1_000_000 {
            let problem = format!("expected at most a million, got {columns} x {rows}");
            return Err(crate::error::raise(glisk::Error::argument("tiles", problem)));
        }
        Ok(self.0.tiles(columns, rows).map(Self).collect())
    }

    /// The largest rectangle with the proportions of `size` that fits, centred.
    fn fit(&self, size: &Object) -> PyResult<Self> {
        args!(size: DVec2);
        Ok(Self(self.0.fit(size)))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (self.x(), self.y(), self.width(), self.height()).into_pyobject(py)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.__getnewargs__(py)?.try_iter()
    }

    fn __len__(&self) -> usize {
        4
    }

    fn __getitem__<'py>(&self, index: &Object<'py>) -> PyResult<Object<'py>> {
        self.__getnewargs__(index.py())?.as_any().get_item(index)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Rect{}", self.__getnewargs__(py)?))
    }
}
