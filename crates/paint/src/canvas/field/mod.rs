//! Scalar fields: grids of values, coloured by a colour scale.

mod average;
mod cells;
mod gpu;
mod layout;

use super::Canvas;
use crate::list::{Action, DrawList, FieldColors, FieldDraw, Mapping, ScaleSnapshot};
use crate::{Color, ColorScale, Error, Extent, Filter, GpuArray, Point, Rect, Result, Scalar, xy};
pub(crate) use cells::Cells;
use glam::{DAffine2, DVec2};
use glisk_core::{check_length, check_memory};
use layout::Layout;

/// The edge of its rectangle at which a grid's first row is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// At the rectangle's `y`, which is its smallest y unless its height is negative. That is the
    /// top in pixel coordinates, as in matplotlib's `imshow`, and the bottom under a camera, as in
    /// `pcolormesh`.
    #[default]
    LeastY,
    /// At the top, as seen on the screen.
    Upper,
    /// At the bottom, as seen on the screen.
    Lower,
}

/// A borrowed 2D array of values, stored row by row. Each value belongs to the centre of its cell.
///
/// ```
/// # use glisk_paint::*;
/// let grid = Grid::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [3, 2]);
/// assert_eq!(grid.value_at([250, 150], [0, 0, 300, 200]), Some(6.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a, T> {
    /// The values, row by row.
    pub values: &'a [T],
    /// The number of columns and rows.
    pub size: [usize; 2],
}

impl<'a, T: Scalar> Grid<'a, T> {
    /// Creates a grid whose `size` is `[columns, rows]`.
    pub fn new(values: &'a [T], size: [usize; 2]) -> Self {
        Self { values, size }
    }

    /// Returns an error unless there is exactly one value for each cell. The error refers to the
    /// grid as `name`.
    pub fn validate(&self, name: &str) -> Result<()> {
        let ([columns, rows], length) = (self.size, self.values.len());
        if columns.checked_mul(rows) == Some(length) {
            return Ok(());
        }
        let cells = columns as u128 * rows as u128;
        let problem = format!("a size of {columns} x {rows} needs {cells} values, got {length}");
        Err(Error::argument(name, problem))
    }

    /// Returns the column and row at `point`, or `None` if it is outside the grid. The grid is
    /// taken to cover `rect`, with its first row at the rectangle's `y`.
    pub fn cell_at(&self, point: impl Point<2>, rect: impl Into<Extent>) -> Option<[usize; 2]> {
        let rect = rect.into();
        let cell = (xy(point) - rect.start) / rect.size() * xy(self.size);
        let inside = (cell.cmpge(DVec2::ZERO) & cell.cmplt(xy(self.size))).all();
        inside.then_some([cell.x as usize, cell.y as usize])
    }

    /// Returns the value of the cell that [`cell_at`](Self::cell_at) finds.
    pub fn value_at(&self, point: impl Point<2>, rect: impl Into<Extent>) -> Option<f64> {
        let [column, row] = self.cell_at(point, rect)?;
        self.values.get(row.checked_mul(self.size[0])? + column).map(|value| value.to_f64())
    }
}

/// The options of [`Canvas::field`]. It draws when dropped.
pub struct FieldCall<'a, T: Scalar> {
    canvas: &'a mut Canvas,
    grid: Grid<'a, T>,
    /// If set, it has the values, and `grid` has only the size.
    on_gpu: Option<&'a GpuArray>,
    rect: Extent,
    scale: &'a ColorScale,
    filter: Filter,
    origin: Origin,
    mask: Option<(&'a [bool], Color)>,
}

impl<'a, T: Scalar> FieldCall<'a, T> {
    /// Sets whether cells are drawn as blocks, or values are interpolated between cell centres. The
    /// default is [`Filter::Nearest`] for integers and [`Filter::Linear`] for floats.
    pub fn filter(&mut self, filter: Filter) -> &mut Self {
        self.filter = filter;
        self
    }

    /// Sets the edge at which the first row is drawn. The default is [`Origin::LeastY`].
    pub fn origin(&mut self, origin: Origin) -> &mut Self {
        self.origin = origin;
        self
    }

    /// Masks the cells where `solid` is true, and paints them `color`. Their values do not affect
    /// neighbouring cells. `solid` must have one entry for each cell.
    pub fn mask(&mut self, solid: &'a [bool], color: Color) -> &mut Self {
        self.mask = Some((solid, color));
        self
    }

    /// Returns the value of the cell at `point`, which is in the same coordinates as the field's
    /// rectangle. Unlike [`Grid::value_at`], it respects the [`origin`](Self::origin) set so far.
    pub fn value_at(&self, point: impl Point<2>) -> Option<f64> {
        let (canvas, size, point) = (&self.canvas, self.grid.size, xy(point));
        match self.on_gpu {
            Some(array) => canvas.grid_value(
                Grid::new(&array.to_floats().ok()?, size),
                self.rect,
                self.origin,
                point,
            ),
            None => canvas.grid_value(self.grid, self.rect, self.origin, point),
        }
    }

    /// The transform from cell coordinates to device pixels.
    fn placement(&self) -> DAffine2 {
        self.canvas.state.transform
            * self.canvas.grid_transform(self.grid.size, self.rect, self.origin)
    }

    /// The cells in the clip, with two margins: one pixel, so that a barely visible field keeps its
    /// hard edge, and one cell, for interpolation.
    fn visible_cells(&self) -> Option<Rect> {
        let (placement, clip) = (self.placement(), self.canvas.state.clip_rect());
        let in_view = clip.inset(-1).transformed(placement.inverse());
        let crop = Rect { min: in_view.min.floor() - 1.0, max: in_view.max.ceil() + 1.0 }
            .intersection(Rect { min: DVec2::ZERO, max: xy(self.grid.size) });
        let is_empty = clip.is_empty() || in_view.is_empty() || crop.is_empty();
        (!is_empty && placement.is_finite()).then_some(crop)
    }

    fn record(&mut self) -> Result<()> {
        self.grid.validate("field: grid")?;
        self.scale.validate()?;
        if let Some((mask, _)) = self.mask {
            check_length("field: mask", mask.len(), self.grid.values.len(), "cells")?;
        }
        let (placement, clip) = (self.placement(), self.canvas.state.clip_rect());
        let Some(crop) = self.visible_cells() else { return Ok(()) };
        let scale = match self.mask {
            Some((mask, _)) => self.scale.fit_masked(self.grid.values, mask),
            None => self.scale.fit(self.grid.values),
        };
        let cells = Cells::new(self.grid, self.mask.map(|mask| mask.0), crop, scale.mapping());
        let placement = placement * DAffine2::from_translation(crop.min);
        let mask_color = self.mask.map_or(Color::TRANSPARENT, |mask| mask.1);
        let (list, filter) = (&mut self.canvas.list, self.filter);
        let source = Source { cells, scale, mask_color, filter };
        let field = source.describe(list, placement, clip)?;
        let is_averaged =
            field.averaging.is_some() || matches!(field.colors, FieldColors::Averaged { .. });
        if is_averaged && list.limits.print_scale > 1.0 {
            let magnify = DAffine2::from_scale(DVec2::splat(list.limits.print_scale));
            let detailed = source.describe(list, magnify * placement, clip.transformed(magnify))?;
            list.print_fields.push((list.fields.len(), detailed));
        }
        self.canvas.add_field(field);
        Ok(())
    }
}

/// A field's visible cells, and how they are coloured.
struct Source<'a, T> {
    cells: Cells<'a, T>,
    scale: ColorScale,
    mask_color: Color,
    filter: Filter,
}

impl<T: Scalar> Source<'_, T> {
    /// Stores the cells in `list`, or their averages if they are finer than the pixels.
    fn describe(&self, list: &mut DrawList, placement: DAffine2, clip: Rect) -> Result<FieldDraw> {
        let Self { ref cells, ref scale, mask_color, filter } = *self;
        let (size, inline_floats) = (cells.size, list.floats.len());
        let layout = Layout::new(size, placement, clip, filter);
        let max_steps = layout.max_sampling_steps(&scale.map);
        let deferred = layout.deferred_averaging(list.limits.fine_field);
        if max_steps.is_some() || deferred.is_some() {
            let write = |floats: &mut [f32]| cells.write_all(floats, max_steps, deferred.is_some());
            let (cells, summary) = list.add_array("field: grid", size[0] * size[1], write)?;
            if summary.is_smooth || deferred.is_some() {
                let scale = ScaleSnapshot::new(scale, Mapping::IDENTITY);
                let colors = FieldColors::Mapped { scale, mask_color, has_gaps: summary.has_gaps };
                let averaging = deferred.filter(|_| !summary.is_smooth);
                return Ok(FieldDraw { cells, size, placement, filter, colors, averaging });
            }
            list.floats.truncate(inline_floats);
        }
        let averaging = layout.averaging();
        // Averaging needs a few rows of colours, which matters only for a very long row.
        check_memory("field: grid", size[0], 32)?;
        let palette = average::palette(scale, mask_color);
        averaged_field(list, averaging.size(), averaging.placement, averaging.filter, |texels| {
            average::average(cells, averaging.bins, filter, &palette, texels)
        })
    }
}

/// See [`Canvas::add_averaged_field`].
fn averaged_field(
    list: &mut DrawList,
    size: [usize; 2],
    placement: DAffine2,
    filter: Filter,
    fill: impl FnOnce(&mut [[u8; 4]]) -> bool,
) -> Result<FieldDraw> {
    let fill = |floats: &mut [f32]| fill(bytemuck::cast_slice_mut(floats));
    let (cells, opaque) = list.add_array("field: grid", size[0].saturating_mul(size[1]), fill)?;
    let colors = FieldColors::Averaged { opaque };
    Ok(FieldDraw { cells, size, placement, filter, colors, averaging: None })
}

impl<T: Scalar> Drop for FieldCall<'_, T> {
    fn drop(&mut self) {
        let result = match self.on_gpu {
            Some(array) => self.record_from_gpu(array),
            None => self.record(),
        };
        self.canvas.check(result);
    }
}

impl Canvas {
    /// Returns the transform from a grid's cell coordinates to the current coordinates, as
    /// [`field`](Self::field) places it. The first cell's centre is (0.5, 0.5).
    #[doc(hidden)]
    pub fn grid_transform(&self, size: [usize; 2], mut rect: Extent, origin: Origin) -> DAffine2 {
        let runs_down = rect.size().y * self.state.flip.y > 0.0;
        if origin == if runs_down { Origin::Lower } else { Origin::Upper } {
            (rect.start.y, rect.end.y) = (rect.end.y, rect.start.y);
        }
        DAffine2::from_scale_angle_translation(rect.size() / xy(size), 0.0, rect.start)
    }

    /// Adds an image of `size`. `fill` writes all its premultiplied texels, row by row, and returns
    /// whether they are opaque.
    #[doc(hidden)]
    pub fn add_averaged_field(
        &mut self,
        size: [usize; 2],
        placement: DAffine2,
        filter: Filter,
        fill: impl FnOnce(&mut [[u8; 4]]) -> bool,
    ) -> Result<()> {
        averaged_field(&mut self.list, size, placement, filter, fill).map(|it| self.add_field(it))
    }

    fn add_field(&mut self, field: FieldDraw) {
        self.list.fields.push(field);
        self.add_command(Action::Field(self.list.fields.len() - 1));
    }

    /// Like [`FieldCall::value_at`], but draws nothing.
    #[doc(hidden)]
    pub fn grid_value<T: Scalar>(
        &self,
        grid: Grid<T>,
        rect: Extent,
        origin: Origin,
        point: DVec2,
    ) -> Option<f64> {
        let cell = self.grid_transform(grid.size, rect, origin).inverse().transform_point2(point);
        grid.value_at(cell, Rect::between([0, 0], grid.size))
    }

    /// Draws `grid` over `rect` as a heat map, coloured by `scale`. Values are interpolated before
    /// they are coloured. Where cells are smaller than pixels, each pixel shows the mean colour of
    /// its cells.
    pub fn field<'a, T: Scalar>(
        &'a mut self,
        grid: Grid<'a, T>,
        rect: impl Into<Extent>,
        scale: &'a ColorScale,
    ) -> FieldCall<'a, T> {
        FieldCall {
            canvas: self.checkpoint(),
            grid,
            on_gpu: None,
            rect: rect.into(),
            scale,
            filter: Filter::for_grid_of::<T>(),
            origin: Origin::LeastY,
            mask: None,
        }
    }
}
