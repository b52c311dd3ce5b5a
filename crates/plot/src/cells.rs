//! Values on stretched grids, curvilinear grids and triangle meshes.

use glam::DVec2;
use glisk_core::{check_length, parallel};
use glisk_paint::{ColorScale, Error, Filter, Grid, Point, Result, Scalar, xy};
use std::ops::Range;

/// How points are joined into cells.
#[derive(Clone, Copy, Debug)]
pub enum Topology<'a> {
    /// A grid of `[columns, rows]` points, in row-major order.
    Quads([usize; 2]),
    /// Triangles, each given by the indices of three points.
    Triangles(&'a [[u32; 3]]),
}

impl Topology<'_> {
    pub(crate) fn cell_count(self) -> usize {
        match self {
            Self::Quads([columns, rows]) => columns.saturating_sub(1) * rows.saturating_sub(1),
            Self::Triangles(triangles) => triangles.len(),
        }
    }

    /// Returns how many points the cells refer to, which is one more than the largest index.
    pub(crate) fn point_count(self) -> usize {
        match self {
            Self::Quads([columns, rows]) => columns * rows,
            Self::Triangles(triangles) => {
                let indices = triangles.as_flattened();
                let parts = parallel::ranges(indices.len(), parallel::TASK_BYTES / 4);
                let largest = |part: Range<usize>| indices[part].iter().copied().fold(0, u32::max);
                parallel::fold(parts, |part| largest(part) as usize + 1, 0, usize::max)
            }
        }
    }

    /// Calls `visit` with the index of each of `cells`, and the indices of its corners in order
    /// around the cell.
    #[inline(always)]
    pub(crate) fn for_each_cell(self, cells: Range<usize>, mut visit: impl FnMut(usize, &[usize])) {
        match self {
            Self::Quads(_) if cells.is_empty() => {}
            Self::Quads([columns, _]) => {
                let mut row = cells.start / (columns - 1);
                let mut next_row_start = (row + 1) * (columns - 1);
                for cell in cells {
                    if cell == next_row_start {
                        (row, next_row_start) = (row + 1, next_row_start + columns - 1);
                    }
                    let at = cell + row;
                    visit(cell, &[at, at + 1, at + columns + 1, at + columns]);
                }
            }
            Self::Triangles(triangles) => {
                for (cell, &[a, b, c]) in cells.clone().zip(&triangles[cells]) {
                    visit(cell, &[a as usize, b as usize, c as usize]);
                }
            }
        }
    }
}

/// Whether values belong to a mesh's points or to its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// There is a value at each point. Values are interpolated across the cells.
    Points,
    /// There is a value for each cell, which is constant across it.
    Cells,
}

/// Values on cells of any shape: a [`StretchedGrid`], a [`CurvilinearGrid`] or a [`TriangleMesh`].
pub trait Cells: Sync {
    /// The type of the values.
    type Value: Scalar;

    /// Returns the values: one for each point or each cell, as [`layout`](Self::layout) says.
    fn values(&self) -> &[Self::Value];

    /// Returns the mesh's topology and sampling, or an error if its arrays do not match.
    fn layout(&self) -> Result<(Topology<'_>, Sampling)>;

    /// Returns the position of the point at `index`, which the topology refers to.
    fn point(&self, index: usize) -> DVec2;

    /// Returns whether the points of each column share an x, and those of each row a y. Such a grid
    /// is drawn faster.
    fn is_rectilinear(&self) -> bool {
        false
    }

    /// For a grid of equal cells with values at their centres: the transform from those cells.
    #[doc(hidden)]
    fn cell_transform(&self) -> Option<glam::DAffine2> {
        None
    }

    /// Returns the value drawn at `position` with the default filter, or `None` if no cell lies
    /// there. It searches every cell.
    fn value_at(&self, position: impl Point<2>) -> Option<f64> {
        self.filtered_value_at(position, Filter::for_grid_of::<Self::Value>())
    }

    /// Like [`value_at`](Self::value_at), but for a mesh drawn with `filter`.
    #[doc(hidden)]
    fn filtered_value_at(&self, position: impl Point<2>, filter: Filter) -> Option<f64> {
        let ((topology, sampling), point) = filtered_layout(self, filter).ok()?;
        let mut found = None;
        let value = |index: usize| self.values()[index].to_f64();
        topology.for_each_cell(0..topology.cell_count(), |cell, indices| {
            for pair in indices[1..].windows(2) {
                let corners = [indices[0], pair[0], pair[1]];
                let [a, b, c] = corners.map(|corner| point(corner) - xy(position));
                let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
                let weights = areas.map(|area| area / areas.iter().sum::<f64>());
                if weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                    found = Some(match sampling {
                        Sampling::Points => (0..3).map(|i| weights[i] * value(corners[i])).sum(),
                        Sampling::Cells => value(cell),
                    });
                }
            }
        });
        found
    }
}

/// Returns the layout to draw under `filter`, and a function from a point's index to its position.
///
/// With `Filter::Nearest`, a grid of point values becomes its dual grid, which has one cell around
/// each point.
pub(crate) fn filtered_layout<C: Cells + ?Sized>(
    cells: &C,
    filter: Filter,
) -> Result<((Topology<'_>, Sampling), impl Fn(usize) -> DVec2 + Copy + Sync)> {
    let (layout, dual) = match (cells.layout()?, filter) {
        ((Topology::Quads(size), Sampling::Points), Filter::Nearest) if !size.contains(&0) => {
            ((Topology::Quads(size.map(|side| side + 1)), Sampling::Cells), Some(size))
        }
        (layout, _) => (layout, None),
    };
    Ok((layout, move |index| match dual {
        Some(size) => dual_point(cells, size, index),
        None => cells.point(index),
    }))
}

/// Returns a point of the dual grid, which has one more column and row than the original. Dual
/// points on the boundary stay on the original's boundary.
fn dual_point(cells: &(impl Cells + ?Sized), [columns, rows]: [usize; 2], index: usize) -> DVec2 {
    let neighbors = |corner: usize, count: usize| [corner.saturating_sub(1), corner.min(count - 1)];
    let [left, right] = neighbors(index % (columns + 1), columns);
    let middle =
        |row: usize| cells.point(row * columns + left).midpoint(cells.point(row * columns + right));
    let [above, below] = neighbors(index / (columns + 1), rows).map(middle);
    above.midpoint(below)
}

/// A grid whose columns and rows are spaced unevenly.
///
/// ```
/// # use {glisk_paint::*, glisk_plot::*};
/// let layers = StretchedGrid::new(Grid::new(&[5.0, 7.0], [1, 2]), &[0.0, 1.0], &[0.0, 0.1, 1.0]);
/// assert_eq!(layers.value_at([0.5, 0.3]), Some(7.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct StretchedGrid<'a, T, C> {
    grid: Grid<'a, T>,
    xs: &'a [C],
    ys: &'a [C],
}

impl<'a, T: Scalar, C: Scalar> StretchedGrid<'a, T, C> {
    /// Creates a grid from the coordinates of its columns and rows.
    ///
    /// With an x for each column and a y for each row, values lie at the points. With one more of
    /// both, `xs` and `ys` are the cells' edges, and each cell has one colour.
    pub fn new(grid: Grid<'a, T>, xs: &'a [C], ys: &'a [C]) -> Self {
        Self { grid, xs, ys }
    }
}

impl<T: Scalar, C: Scalar> Cells for StretchedGrid<'_, T, C> {
    type Value = T;

    fn values(&self) -> &[T] {
        self.grid.values
    }

    fn layout(&self) -> Result<(Topology<'_>, Sampling)> {
        let ([columns, rows], [xs, ys]) = (self.grid.size, [self.xs.len(), self.ys.len()]);
        self.grid.validate("stretched grid")?;
        quad_layout(self.grid.size, |points| points == [xs, ys]).ok_or_else(|| {
            let need = "need one for each column and row, or one more of both";
            let problem = format!("{columns} x {rows} values {need}; got {xs} and {ys}");
            Error::argument("stretched grid: xs and ys", problem)
        })
    }

    #[inline]
    fn point(&self, index: usize) -> DVec2 {
        xy((self.xs[index % self.xs.len()], self.ys[index / self.xs.len()]))
    }

    fn is_rectilinear(&self) -> bool {
        true
    }
}

/// A grid whose points can lie anywhere, such as one wrapped around a wing.
#[derive(Clone, Copy, Debug)]
pub struct CurvilinearGrid<'a, T, P> {
    grid: Grid<'a, T>,
    points: &'a [P],
}

impl<'a, T: Scalar, P: Point<2>> CurvilinearGrid<'a, T, P> {
    /// Creates a grid from its points, in row-major order.
    ///
    /// With a point for each value, values lie at the points. With one more column and row, the
    /// points are the cells' corners, and each cell has one colour.
    pub fn new(grid: Grid<'a, T>, points: &'a [P]) -> Self {
        Self { grid, points }
    }
}

impl<T: Scalar, P: Point<2>> Cells for CurvilinearGrid<'_, T, P> {
    type Value = T;

    fn values(&self) -> &[T] {
        self.grid.values
    }

    fn layout(&self) -> Result<(Topology<'_>, Sampling)> {
        let ([columns, rows], count) = (self.grid.size, self.points.len());
        self.grid.validate("curvilinear grid")?;
        quad_layout(self.grid.size, |[x, y]| x.checked_mul(y) == Some(count)).ok_or_else(|| {
            let need = "need a point each, or one more column and row of points";
            let problem = format!("{columns} x {rows} values {need}; got {count}");
            Error::argument("curvilinear grid: points", problem)
        })
    }

    #[inline]
    fn point(&self, index: usize) -> DVec2 {
        xy(self.points[index])
    }
}

/// Works out whether a grid of `size` values has them at points or in cells. `matches_point_count`
/// says whether the mesh has the given `[columns, rows]` of points.
fn quad_layout(
    size: [usize; 2],
    matches_point_count: impl Fn([usize; 2]) -> bool,
) -> Option<(Topology<'static>, Sampling)> {
    [(size, Sampling::Points), (size.map(|side| side.saturating_add(1)), Sampling::Cells)]
        .into_iter()
        .find(|&(points, _)| matches_point_count(points))
        .map(|(points, sampling)| (Topology::Quads(points), sampling))
}

/// A mesh of triangles with values. The triangles may have either winding.
///
/// ```
/// # use glisk_plot::*;
/// let mesh = TriangleMesh::new(&[0.0, 4.0, 8.0], &[[0, 0], [1, 0], [0, 1]], &[[0, 1, 2]]);
/// assert_eq!(mesh.value_at([0.25, 0.5]), Some(5.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct TriangleMesh<'a, T, P> {
    values: &'a [T],
    points: &'a [P],
    triangles: &'a [[u32; 3]],
    sampling: Sampling,
}

impl<'a, T: Scalar, P: Point<2>> TriangleMesh<'a, T, P> {
    /// Creates a mesh with a value at each point.
    pub fn new(values: &'a [T], points: &'a [P], triangles: &'a [[u32; 3]]) -> Self {
        Self { values, points, triangles, sampling: Sampling::Points }
    }

    /// Creates a mesh with a value for each triangle.
    pub fn per_triangle(values: &'a [T], points: &'a [P], triangles: &'a [[u32; 3]]) -> Self {
        Self { values, points, triangles, sampling: Sampling::Cells }
    }
}

impl<T: Scalar, P: Point<2>> Cells for TriangleMesh<'_, T, P> {
    type Value = T;

    fn values(&self) -> &[T] {
        self.values
    }

    fn layout(&self) -> Result<(Topology<'_>, Sampling)> {
        let count = self.points.len();
        let (expected, unit) = match self.sampling {
            Sampling::Points => (count, "points"),
            Sampling::Cells => (self.triangles.len(), "triangles"),
        };
        check_length("triangle mesh: values", self.values.len(), expected, unit)?;
        let topology = Topology::Triangles(self.triangles);
        match topology.point_count() {
            needed if needed > count => {
                let problem = format!("index {} is out of range for {count} points", needed - 1);
                Err(Error::argument("triangle mesh: triangles", problem))
            }
            _ => Ok((topology, self.sampling)),
        }
    }

    #[inline]
    fn point(&self, index: usize) -> DVec2 {
        xy(self.points[index])
    }
}

/// Values with an optional mask, which hides those where it is true.
#[derive(Clone, Copy)]
pub(crate) struct MaskedValues<'a, T> {
    pub values: &'a [T],
    pub mask: Option<&'a [bool]>,
}

impl<'a, T: Scalar> MaskedValues<'a, T> {
    /// Checks the mask's length. `name` is the mask's name in the error.
    pub fn new(values: &'a [T], mask: Option<&'a [bool]>, name: &str) -> Result<Self> {
        check_length(name, mask.map_or(values.len(), <[_]>::len), values.len(), "values")?;
        Ok(Self { values, mask })
    }

    /// Returns `scale` with its automatic limits fitted to the unmasked values.
    pub fn fit(self, scale: &ColorScale) -> ColorScale {
        self.mask.map_or_else(|| scale.fit(self.values), |mask| scale.fit_masked(self.values, mask))
    }

    /// Returns the value at `index`, or NaN if it is masked.
    #[inline]
    pub fn get(self, index: usize) -> f64 {
        if self.mask.is_some_and(|mask| mask[index]) {
            f64::NAN
        } else {
            self.values[index].to_f64()
        }
    }
}
