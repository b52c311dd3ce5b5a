//! Rectangles.

use crate::class::getters;
use crate::convert::{Convert, Object, Pair, Rows, args, either, fixed_numbers};
use glisk::{Extent, Rect, glam::DVec2};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

/// An axis-aligned rectangle. It unpacks as (x, y, width, height), and any call that takes a Rect
/// also takes that tuple.
#[pyclass(name = "Rect", module = "glisk", frozen, eq, sequence)]
#[derive(PartialEq)]
pub struct PyRect(pub Rect);

#[inline]
fn rectangle<T: From<Rect> + From<[f64; 4]>>(value: &Object, name: &str) -> PyResult<T> {
    match value.cast_exact::<PyRect>() {
        Ok(rect) => Ok(rect.get().0.into()),
        Err(_) => fixed_numbers::<4>(value, name, "a rectangle (x, y, width, height)").map(T::from),
    }
}

impl Convert<'_> for Rect {
    #[inline]
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        rectangle(value, name)
    }
}

impl Convert<'_> for Extent {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        rectangle(value, name)
    }
}

getters!(PyRect, |rect| {
    /// The minimum x.
    x: f64 = rect.min.x,
    /// The minimum y, which is the top in pixel coordinates.
    y: f64 = rect.min.y,
    /// The extent along x.
    width: f64 = rect.width(),
    /// The extent along y.
    height: f64 = rect.height(),
    /// Width and height.
    size: Pair = rect.size().into(),
    /// The corner with the minimum x and y.
    min: Pair = rect.min.into(),
    /// The corner with the maximum x and y.
    max: Pair = rect.max.into(),
    /// The centre point.
    center: Pair = rect.center().into(),
});

#[pymethods]
impl PyRect {
    #[new]
    fn new(x: &Object, y: &Object, width: &Object, height: &Object) -> PyResult<Self> {
        args!(x: f64, y: f64, width: f64, height: f64);
        Ok(Self(Rect::new(x, y, width, height)))
    }

    /// Creates a rectangle from two opposite corners.
    #[staticmethod]
    fn between(a: &Object, b: &Object) -> PyResult<Self> {
        args!(a: DVec2, b: DVec2);
        Ok(Self(Rect::between(a, b)))
    }

    /// Creates a rectangle from its centre and size.
    #[staticmethod]
    fn centered(center: &Object, size: &Object) -> PyResult<Self> {
        args!(center: DVec2, size: DVec2);
        Ok(Self(Rect::centered(center, size)))
    }

    /// Returns the bounding rectangle of `points`, of shape (n, 2). Points that are not finite are
    /// ignored.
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

    /// Whether this rectangle and `other` share any point.
    fn overlaps(&self, other: &Object) -> PyResult<bool> {
        args!(other: Rect);
        Ok(self.0.overlaps(other))
    }

    /// Returns the part that this rectangle and `other` both cover.
    fn intersection(&self, other: &Object) -> PyResult<Self> {
        args!(other: Rect);
        Ok(Self(self.0.intersection(other)))
    }

    /// Returns a rectangle that is smaller by `margin` on every side, or larger if it is negative.
    fn inset(&self, margin: &Object) -> PyResult<Self> {
        args!(margin: f64);
        Ok(Self(self.0.inset(margin)))
    }

    /// Splits into left and right parts, `width` from the left edge. A negative width is measured
    /// from the right edge.
    fn split_x(&self, width: &Object) -> PyResult<(Self, Self)> {
        args!(width: f64);
        let (first, rest) = self.0.split_x(width);
        Ok((Self(first), Self(rest)))
    }

    /// Splits into two parts, `height` from the edge with the minimum y. A negative height is
    /// measured from the opposite edge.
    fn split_y(&self, height: &Object) -> PyResult<(Self, Self)> {
        args!(height: f64);
        let (first, rest) = self.0.split_y(height);
        Ok((Self(first), Self(rest)))
    }

    /// Divides the rectangle into equal tiles, at most a million, and returns them row by row.
    fn tiles(&self, columns: &Object, rows: &Object) -> PyResult<Vec<Self>> {
        args!(columns: usize, rows: usize);
        if columns.max(1).saturating_mul(rows) > 1_000_000 {
            let problem = format!("expected at most a million, got {columns} x {rows}");
            return Err(crate::error::raise(glisk::Error::argument("tiles", problem)));
        }
        Ok(self.0.tiles(columns, rows).map(Self).collect())
    }

    /// Returns the largest centred rectangle inside this one with the aspect ratio of `size`.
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
