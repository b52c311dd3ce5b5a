//! Paths.

use crate::convert::{Object, Rows, args, either};
use glisk::{FillRule, Path, glam::DVec2};
use pyo3::prelude::*;

/// A shape made of lines and curves, for `Canvas.path`. It may have several contours. Each method
/// adds to the path and returns it. `fill_rule` is "evenodd" (the default) or "nonzero".
#[pyclass(name = "Path", module = "glisk")]
pub struct PyPath(pub Path);

type Chained<'py> = PyResult<PyRefMut<'py, PyPath>>;

fn extend(mut path: PyRefMut<'_, PyPath>, add: impl FnOnce(Path) -> Path) -> Chained<'_> {
    path.0 = add(std::mem::take(&mut path.0));
    Ok(path)
}

#[pymethods]
impl PyPath {
    #[new]
    #[pyo3(signature = (fill_rule=None))]
    fn new(fill_rule: Option<&Object>) -> PyResult<Self> {
        args!(fill_rule: FillRule);
        Ok(Self(Path::new().fill_rule(fill_rule.unwrap_or_default())))
    }

    /// Parses the `d` of an SVG path, such as "M8 5v14l11-7z". It fills by the non-zero rule.
    #[staticmethod]
    fn from_svg(data: &Object) -> PyResult<Self> {
        args!(data: String);
        Path::from_svg(&data).map(Self).map_err(crate::error::raise)
    }

    /// Starts a new contour.
    fn move_to<'py>(this: PyRefMut<'py, Self>, point: &Object) -> Chained<'py> {
        args!(point: DVec2);
        extend(this, |path| path.move_to(point))
    }

    /// Adds a straight line.
    fn line_to<'py>(this: PyRefMut<'py, Self>, point: &Object) -> Chained<'py> {
        args!(point: DVec2);
        extend(this, |path| path.line_to(point))
    }

    /// Adds a quadratic Bezier curve.
    fn quad_to<'py>(this: PyRefMut<'py, Self>, control: &Object, end: &Object) -> Chained<'py> {
        args!(control: DVec2, end: DVec2);
        extend(this, |path| path.quad_to(control, end))
    }

    /// Adds a cubic Bezier curve.
    fn cubic_to<'py>(
        this: PyRefMut<'py, Self>,
        first: &Object,
        second: &Object,
        end: &Object,
    ) -> Chained<'py> {
        args!(first: DVec2, second: DVec2, end: DVec2);
        extend(this, |path| path.cubic_to(first, second, end))
    }

    /// Adds a line towards `corner`, and an arc of `radius` that ends heading for `next`.
    fn arc_to<'py>(
        this: PyRefMut<'py, Self>,
        corner: &Object,
        next: &Object,
        radius: &Object,
    ) -> Chained<'py> {
        args!(corner: DVec2, next: DVec2, radius: f64);
        extend(this, |path| path.arc_to(corner, next, radius))
    }

    /// Joins the contour's end to its start.
    fn close(this: PyRefMut<'_, Self>) -> Chained<'_> {
        extend(this, Path::close)
    }

    /// Adds a circle as a closed contour.
    fn circle<'py>(this: PyRefMut<'py, Self>, center: &Object, radius: &Object) -> Chained<'py> {
        args!(center: DVec2, radius: f64);
        extend(this, |path| path.circle(center, radius))
    }

    /// Adds a closed contour through `points`: an outline, or a hole in one.
    fn polygon<'py>(this: PyRefMut<'py, Self>, points: &Object) -> Chained<'py> {
        args!(points: Rows<2>);
        extend(this, |path| either!(points.get(), points => path.polygon(points)))
    }
}
