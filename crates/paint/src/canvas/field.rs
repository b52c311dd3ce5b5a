//! Scalar fields: grids of numbers, coloured on the GPU.

use super::Canvas;
use crate::error::check_length;
use crate::list::{Action, FieldDraw, Mapping, ScaleUse};
use crate::{Color, ColorScale, Error, Filter, Point, Rect, Result, Scalar, xy};
use glam::{DAffine2, DVec2};

/// Which edge of its rectangle a grid's first row lies along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The least y: the top in pixels, as `imshow`; the bottom under a camera, as `pcolormesh`.
    #[default]
    LeastY,
    /// The top, as seen.
    Upper,
    /// The bottom, as seen.
    Lower,
}

/// Numbers in rows, each at the centre of its cell.
///
/// ```
/// # use glisk_paint::*;
/// let grid = Grid::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [3, 2]);
/// assert_eq!(grid.value_at([250, 150], [0, 0, 300, 200]), Some(6.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a, T> {
    /// The numbers, row by row.
    pub values: &'a [T],
    /// Columns and rows.
    pub size: [usize; 2],
}

impl<'a, T: Scalar> Grid<'a, T> {
    /// A grid of `[columns, rows]`.
    pub fn new(values: &'a [T], size: [usize; 2]) -> Self {
        Self { values, size }
    }

    /// Checks that the size matches the numbers. `name` is the argument's, for the error.
    pub fn validate(&self, name: &str) -> Result<()> {
        let ([columns, rows], length) = (self.size, self.values.len());
        if columns.checked_mul(rows) == Some(length) {
            return Ok(());
        }
        let cells = columns as u128 * rows as u128;
        let problem = format!("a size of {columns} x {rows} needs {cells} values, got {length}");
        Err(Error::argument(name, problem))
    }

    /// The column and row at `point` when the grid covers `rect` with its first row at the least y.
    pub fn cell_at(&self, point: impl Point<2>, rect: impl Into<Rect>) -> Option<[usize; 2]> {
        let rect = rect.into();
        let cell = (xy(point) - rect.min) / rect.size() * xy(self.size);
        let inside = (cell.cmpge(DVec2::ZERO) & cell.cmplt(xy(self.size))).all();
        inside.then_some([cell.x as usize, cell.y as usize])
    }

    /// The number in the cell at `point`; see [`cell_at`](Self::cell_at).
    pub fn value_at(&self, point: impl Point<2>, rect: impl Into<Rect>) -> Option<f64> {
        let [column, row] = self.cell_at(point, rect)?;
        self.values.get(row.checked_mul(self.size[0])? + column).map(|value| value.to_f64())
    }
}

/// The options of [`Canvas::field`]. It draws when dropped.
pub struct FieldCall<'a, T: Scalar> {
    canvas: &'a mut Canvas,
    grid: Grid<'a, T>,
    rect: Rect,
    scale: &'a ColorScale,
    filter: Filter,
    origin: Origin,
    mask: Option<(&'a [bool], Color)>,
}

impl<'a, T: Scalar> FieldCall<'a, T> {
    /// Crisp cells, or numbers interpolated between cell centres (the default).
    pub fn filter(&mut self, filter: Filter) -> &mut Self {
        self.filter = filter;
        self
    }

    /// Where the first row goes.
    pub fn origin(&mut self, origin: Origin) -> &mut Self {
        self.origin = origin;
        self
    }

    /// Paints `color` in the cells where `solid` is true. Their numbers colour no neighbour.
    pub fn mask(&mut self, solid: &'a [bool], color: Color) -> &mut Self {
        self.mask = Some((solid, color));
        self
    }

    /// The number that shows at `point`, which is in the same coordinates as the field's rectangle.
    /// Unlike [`Grid::value_at`] it follows the [`origin`](Self::origin) set so far.
    pub fn value_at(&self, point: impl Point<2>) -> Option<f64> {
        self.canvas.grid_value(self.grid, self.rect, self.origin, xy(point))
    }

    /// From cell coordinates to device pixels.
    fn placement(&self) -> DAffine2 {
        self.canvas.state.transform
            * self.canvas.grid_transform(self.grid.size, self.rect, self.origin)
    }

    fn record(&mut self) -> Result<()> {
        self.grid.validate("field: grid")?;
        self.scale.validate()?;
        if let Some((solid, _)) = self.mask {
            check_length("field: mask", solid.len(), self.grid.values.len(), "cells")?;
        }
        let placement = self.placement();
        let in_view = self.canvas.state.clip.rect.transformed(placement.inverse());
        // A cell more on each side feeds the interpolation at the edge of the view.
        let crop = Rect { min: in_view.min.floor() - 1.0, max: in_view.max.ceil() + 1.0 }
            .intersection(Rect { min: DVec2::ZERO, max: xy(self.grid.size) });
        if in_view.is_empty() || crop.is_empty() || !placement.is_finite() {
            return Ok(());
        }
        let scale = match self.mask {
            Some((solid, _)) => self.scale.fit_masked(self.grid.values, solid),
            None => self.scale.fit(self.grid.values),
        };
        let (mapping, floats) = (scale.mapping(), &mut self.canvas.list.floats);
        let (start, size) = (floats.len(), [crop.width() as usize, crop.height() as usize]);
        floats.reserve(size[0] * size[1]);
        let mut has_gaps = false;
        for row in crop.min.y as usize..crop.max.y as usize {
            let first = row * self.grid.size[0] + crop.min.x as usize;
            let (cells, row_start) = (first..first + size[0], floats.len());
            mapping.extend(floats, &self.grid.values[cells.clone()], |fraction| fraction);
            has_gaps |= tame(&mut floats[row_start..]);
            if let Some((solid, _)) = self.mask {
                for (cell, &solid) in floats[row_start..].iter_mut().zip(&solid[cells]) {
                    *cell = if solid { FieldDraw::MASKED } else { *cell };
                    has_gaps |= solid;
                }
            }
        }
        let draw = FieldDraw {
            cells: start..floats.len(),
            size,
            placement: placement * DAffine2::from_translation(crop.min),
            filter: self.filter,
            scale: ScaleUse::new(&scale, Mapping::IDENTITY),
            mask_color: self.mask.map_or(Color::TRANSPARENT, |mask| mask.1),
            has_gaps,
        };
        self.canvas.add_op(Action::Field(draw));
        Ok(())
    }
}

/// Replaces NaN and huge fractions by numbers that a shader can use. True if there was a NaN.
fn tame(fractions: &mut [f32]) -> bool {
    if fractions.iter().fold(true, |fine, fraction| fine & (fraction.abs() <= FieldDraw::LIMIT)) {
        return false;
    }
    let mut any_nan = false;
    for fraction in fractions {
        any_nan |= fraction.is_nan();
        let held = fraction.clamp(-FieldDraw::LIMIT, FieldDraw::LIMIT);
        *fraction = if fraction.is_nan() { FieldDraw::NAN } else { held };
    }
    any_nan
}

impl<T: Scalar> Drop for FieldCall<'_, T> {
    fn drop(&mut self) {
        let result = self.record();
        self.canvas.check(result);
    }
}

impl Canvas {
    /// From a grid's columns and rows to the current coordinates, as [`field`](Self::field) places
    /// them. The first cell's centre is (0.5, 0.5).
    #[doc(hidden)]
    pub fn grid_transform(&self, size: [usize; 2], rect: Rect, origin: Origin) -> DAffine2 {
        let flipped = origin == if self.state.y_up { Origin::Upper } else { Origin::Lower };
        let (mut corner, mut cell) = (rect.min, rect.size() / xy(size));
        if flipped {
            (corner.y, cell.y) = (rect.max.y, -cell.y);
        }
        DAffine2::from_scale_angle_translation(cell, 0.0, corner)
    }

    /// [`FieldCall::value_at`], with no drawing.
    #[doc(hidden)]
    pub fn grid_value<T: Scalar>(
        &self,
        grid: Grid<T>,
        rect: Rect,
        origin: Origin,
        point: DVec2,
    ) -> Option<f64> {
        let cell = self.grid_transform(grid.size, rect, origin).inverse().transform_point2(point);
        grid.value_at(cell, Rect::between([0, 0], grid.size))
    }

    /// Colours `grid` by `scale` over `rect`. Numbers are interpolated first and coloured after.
    pub fn field<'a, T: Scalar>(
        &'a mut self,
        grid: Grid<'a, T>,
        rect: impl Into<Rect>,
        scale: &'a ColorScale,
    ) -> FieldCall<'a, T> {
        FieldCall {
            canvas: self,
            grid,
            rect: rect.into(),
            scale,
            filter: Filter::Linear,
            origin: Origin::LeastY,
            mask: None,
        }
    }
}
