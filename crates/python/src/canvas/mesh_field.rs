//! Fields on stretched grids, curvilinear grids and triangles.

use super::PyCanvas;
use super::{contours::Isolines, field::Sampling, field::Solid};
use crate::convert::{
    Convert, Floats, Indices, Keywords, Mask, Object, args, either, options, parse, shape_text,
};
use crate::error::raise;
use crate::scale::ScaleOptions;
use glisk::glam::DVec2;
use glisk::{Cells, Color, CurvilinearGrid, Grid, Plot, Size, StretchedGrid, TriangleMesh};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

options! {
    struct Places<'py> { x: Object<'py>, y: Object<'py>, points: Floats<'py>, triangles: Indices<'py> }
}
options! {
    struct Edges { edge_width: Size, edge_color: Color }
}

enum Layout<'py> {
    Stretched(Vec<f64>, Vec<f64>),
    Curvilinear(Floats<'py>),
    Triangles(Floats<'py>, Indices<'py>),
}

impl<'py> Places<'py> {
    fn layout(self, values: &Floats) -> PyResult<Layout<'py>> {
        let on_grid = self.triangles.is_none();
        let (dimensions, shape) = if on_grid { (2, "(rows, columns)") } else { (1, "(n,)") };
        values.expect(values.shape().len() == dimensions, "values", shape)?;
        let (name, points) = match (self.x, self.y, self.points) {
            (None, None, Some(points)) => ("points", points),
            (Some(x), Some(y), None) => {
                let (xs, ys) = (Floats::convert(&x, "x")?, Floats::convert(&y, "y")?);
                if on_grid && xs.shape().len() == 1 && ys.shape().len() == 1 {
                    return Ok(Layout::Stretched(xs.to_vec("x")?, ys.to_vec("y")?));
                }
                ys.expect(xs.shape() == ys.shape(), "y", &shape_text(xs.shape()))?;
                ("x, y", xs.paired(ys, "y")?)
            }
            _ => return Err(PyTypeError::new_err("give either x and y, or points")),
        };
        let Some(triangles) = self.triangles else {
            let [rows, columns] = [0, 1].map(|axis| values.shape()[axis]);
            let shapes = [0, 1].map(|more| [rows + more, columns + more, 2]);
            let expected = shapes.map(|shape| shape_text(&shape)).join(" or ");
            points.expect(shapes.iter().any(|shape| shape == points.shape()), name, &expected)?;
            return Ok(Layout::Curvilinear(points));
        };
        points.expect(matches!(points.shape(), [_, 2]), name, "(n, 2)")?;
        Ok(Layout::Triangles(points, triangles))
    }
}

/// Runs `$body` with `$cells` as whichever of Rust's three kinds the layout is.
macro_rules! with_cells {
    ($values:ident, $layout:ident, $cells:ident => $body:expr) => {
        either!($values.flat(), numbers => {
            let grid = || Grid::new(numbers, [$values.shape()[1], $values.shape()[0]]);
            match &$layout {
                Layout::Stretched(xs, ys) => {
                    let $cells = StretchedGrid::new(grid(), xs, ys);
                    $body
                }
                Layout::Curvilinear(points) => either!(points.rows::<2>(), points => {
                    let $cells = CurvilinearGrid::new(grid(), points);
                    $body
                }),
                Layout::Triangles(points, triangles) => either!(points.rows::<2>(), points => {
                    let triangles = triangles.get().as_chunks().0;
                    let per_triangle = numbers.len() != points.len() && numbers.len() == triangles.len();
                    let make = if per_triangle { TriangleMesh::per_triangle } else { TriangleMesh::new };
                    let $cells = make(numbers, points, triangles);
                    $body
                }),
            }
        })
    };
}

#[pymethods]
impl PyCanvas {
    /// Colours values on cells of any shape, as pcolormesh and tripcolor do.
    ///
    /// For `values` of shape (rows, columns), give x and y (1D or 2D), or points of shape (rows,
    /// columns, 2). With one more row and column they are the cells' corners. With triangles, of
    /// shape (n, 3), `values` has an entry for each point or each triangle. Other options: cmap,
    /// vmin, vmax, log, symmetric, nan_color, mask, mask_color, edge_width, edge_color, and for a
    /// grid interpolation, as in `field`.
    #[pyo3(signature = (values, cmap=None, **options))]
    fn mesh_field(
        &self,
        values: &Object,
        cmap: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (places, scale, solid, (edges, sampling)): (
            Places,
            ScaleOptions,
            Solid,
            (Edges, Sampling),
        ) = parse("mesh_field", options)?;
        args!(values: Floats);
        let (layout, solid) = (places.layout(&values)?, solid.over(&values)?);
        let scale = scale.with_cmap(cmap)?.scale()?;
        let width = edges.edge_width.or(edges.edge_color.map(|_| Size::Pixels(1.0)));
        self.draw(|canvas| {
            with_cells!(values, layout, cells => {
                let mut call = canvas.mesh_field(cells, &scale);
                call.filter(sampling.interpolation.unwrap_or(values.default_filter()));
                solid.map(|(mask, color)| call.mask(mask, color));
                width.map(|width| call.edges(width, edges.edge_color.unwrap_or(Color::BLACK)));
            })
        })
    }

    /// The number that `mesh_field` shows at `point`; None if no cell lies there. It takes x, y,
    /// points, triangles and interpolation as that does, and looks at every cell.
    #[pyo3(signature = (values, point, **options))]
    fn mesh_value_at(
        &self,
        values: &Object,
        point: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Option<f64>> {
        let (places, sampling): (Places, Sampling) = parse("mesh_value_at", options)?;
        args!(values: Floats, point: DVec2);
        let layout = places.layout(&values)?;
        let filter = sampling.interpolation.unwrap_or(values.default_filter());
        with_cells!(values, layout, cells => cells.layout().map(|_| cells.filtered_value_at(point, filter)))
            .map_err(raise)
    }

    /// Lines of equal value on what `mesh_field` colours. It takes x, y, points and triangles as
    /// that does, and the options of `contours`.
    #[pyo3(signature = (values, **options))]
    fn mesh_contours(&self, values: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let (places, lines, scale): (Places, Isolines, ScaleOptions) =
            parse("mesh_contours", options)?;
        args!(values: Floats);
        let (layout, scale) = (places.layout(&values)?, scale.given()?);
        let mask = Mask::over(&lines.mask, &values)?;
        self.draw(|canvas| {
            with_cells!(values, layout, cells => {
                lines.apply(&mut canvas.mesh_contours(cells), mask, &scale)
            })
        })
    }
}
