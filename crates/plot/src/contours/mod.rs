//! Contours, as lines or filled.

mod filled;

pub(crate) use filled::{band_colors, enclosing_levels};

use crate::Bins;
use crate::cells::{Cells, MaskedValues, Sampling, Topology};
use crate::isolines::{Isolines, Marcher};
use crate::scratch::{Scratch, scratch};
use crate::simplify::device_matrix;
use crate::theme::default_foreground;
use crate::ticks::{TickSequence, Ticks};
use glam::{DAffine2, DMat2, DVec2};
use glisk_paint::{
    Canvas, Color, ColorScale, Error, Extent, Grid, Join, Origin, Result, Scalar, Size, Stroke, xy,
};

pub(crate) const MAX_AUTO_LEVELS: usize = 1000;

/// A [`Grid`] that covers a rectangle. [`Plot::contours`](crate::Plot::contours) creates it.
pub struct PlacedGrid<'a, T> {
    grid: Grid<'a, T>,
    rect: Extent,
    from_cells: DAffine2,
}

impl<'a, T> PlacedGrid<'a, T> {
    pub(crate) fn new(canvas: &Canvas, grid: Grid<'a, T>, rect: Extent, origin: Origin) -> Self {
        Self { from_cells: canvas.grid_transform(grid.size, rect, origin), grid, rect }
    }
}

impl<T: Scalar> Cells for PlacedGrid<'_, T> {
    type Value = T;

    fn values(&self) -> &[T] {
        self.grid.values
    }

    fn layout(&self) -> Result<(Topology<'_>, Sampling)> {
        self.grid.validate("contours: grid")?;
        Ok((Topology::Quads(self.grid.size), Sampling::Points))
    }

    fn point(&self, index: usize) -> DVec2 {
        let columns = self.grid.size[0];
        self.from_cells.transform_point2(xy([index % columns, index / columns]) + 0.5)
    }

    fn cell_transform(&self) -> Option<DAffine2> {
        Some(self.from_cells)
    }
}

/// The options of [`Plot::contours`](crate::Plot::contours) and
/// [`Plot::mesh_contours`](crate::Plot::mesh_contours). It draws when dropped.
pub struct ContoursCall<'a, C: Cells> {
    canvas: &'a mut Canvas,
    cells: C,
    levels: Scratch<Vec<f64>>,
    /// How many levels to choose automatically, or `None` if the user gave the levels.
    count: Option<usize>,
    stroke: Stroke,
    /// The colour that the user set.
    color: Option<Color>,
    filled: bool,
    scale: Option<&'a ColorScale>,
    mask: Option<&'a [bool]>,
    /// Whether `trace` was called, in which case nothing is drawn on drop.
    traced: bool,
}

impl<T: Scalar> ContoursCall<'_, PlacedGrid<'_, T>> {
    /// Sets where the grid's first row is drawn, as for [`Canvas::field`].
    pub fn origin(&mut self, origin: Origin) -> &mut Self {
        self.cells = PlacedGrid::new(self.canvas, self.cells.grid, self.cells.rect, origin);
        self
    }
}

impl<'a, C: Cells> ContoursCall<'a, C> {
    pub(crate) fn new(canvas: &'a mut Canvas, cells: C) -> Self {
        let stroke = Stroke::new(1, default_foreground(canvas)).join(Join::Round);
        let (levels, count) = (scratch!(Vec<f64>), Some(12));
        Self {
            canvas,
            cells,
            levels,
            count,
            stroke,
            color: None,
            filled: false,
            scale: None,
            mask: None,
            traced: false,
        }
    }

    /// Sets the values at which to draw lines. They may be in any order.
    pub fn levels<L: Scalar>(&mut self, levels: &[L]) -> &mut Self {
        self.levels.clear();
        self.levels.extend(levels.iter().map(|level| level.to_f64()));
        self.count = None;
        self
    }

    /// Chooses up to about `count` levels at round numbers. The default is 12. The levels span the
    /// colour scale's range if there is a scale, and otherwise the range of the values.
    pub fn count(&mut self, count: usize) -> &mut Self {
        self.count = Some(count);
        self
    }

    pub(crate) fn bins(&mut self, levels: Bins) -> &mut Self {
        match levels {
            Bins::Count(count) => self.count(count),
            Bins::Edges(levels) => self.levels(levels),
        }
    }

    /// Fills the band between each level and the next instead of drawing lines. With a scale
    /// that has a range, a band has the colour of its middle value. Values outside a list of [`levels`](Self::levels) are left unpainted.
    pub fn filled(&mut self, filled: bool) -> &mut Self {
        self.filled = filled;
        self
    }

    /// Sets the colour of every line. The default contrasts with the colour that the canvas was
    /// last cleared to.
    pub fn color(&mut self, color: Color) -> &mut Self {
        (self.stroke.color, self.color) = (color, Some(color));
        self
    }

    /// Colours each line by its level.
    pub fn color_by(&mut self, scale: &'a ColorScale) -> &mut Self {
        self.scale = Some(scale);
        self
    }

    /// Sets the width of the lines. The default is 1 pixel.
    pub fn width(&mut self, width: impl Into<Size>) -> &mut Self {
        self.stroke.width = width.into();
        self
    }

    /// Draws dashes of length `dash`, separated by gaps of length `gap`.
    pub fn dashed(&mut self, dash: impl Scalar, gap: impl Scalar) -> &mut Self {
        self.stroke = self.stroke.dashed(dash, gap);
        self
    }

    /// Masks the values for which `solid` is true. Lines end before them, as they do before NaN.
    pub fn mask(&mut self, solid: &'a [bool]) -> &mut Self {
        self.mask = Some(solid);
        self
    }

    /// Calls `visit` with each line's level and points, instead of drawing. A closed line ends with
    /// its first point.
    pub fn trace(&mut self, mut visit: impl FnMut(f64, &[DVec2])) -> Result<()> {
        self.traced = true;
        self.for_each_line(None, |_, _, level, line| visit(level, line))
    }

    /// With `to_pixels`, the lines are simplified for the screen.
    fn for_each_line(
        &mut self,
        to_pixels: Option<DMat2>,
        mut visit: impl FnMut(&mut Canvas, Stroke, f64, &[DVec2]),
    ) -> Result<()> {
        let (scale, stroke) = (self.settle_levels(choose_levels)?, self.stroke);
        let levels = &self.levels;
        with_points(&self.cells, self.mask, |values, topology, position| {
            let mut isolines = scratch!(Isolines);
            isolines.trace(&Marcher { values, position, levels }, topology, to_pixels)?;
            for (level, line) in isolines.lines() {
                let color = scale.as_ref().map_or(stroke.color, |it| it.color(levels[level]));
                visit(self.canvas, Stroke { color, ..stroke }, levels[level], line);
            }
            Ok(())
        })
    }

    /// Leaves `levels` finite and rising. Returns the scale, fitted to the values, if there is one.
    fn settle_levels(
        &mut self,
        choose: fn(&ColorScale, usize, &mut Vec<f64>) -> Result<()>,
    ) -> Result<Option<ColorScale>> {
        self.cells.layout()?;
        let values = MaskedValues::new(self.cells.values(), self.mask, "contours: mask")?;
        self.scale.map_or(Ok(()), ColorScale::validate)?;
        let scale = self.scale.map(|scale| values.fit(scale));
        if let Some(count) = self.count {
            let scale = scale.clone().unwrap_or_else(|| values.fit(&ColorScale::default()));
            choose(&scale, count, &mut self.levels)?;
        }
        if let Some(bad) = self.levels.iter().find(|level| !level.is_finite()) {
            return Err(Error::argument("contours: levels", format!("must be finite, got {bad}")));
        }
        self.levels.sort_unstable_by(f64::total_cmp);
        self.levels.dedup();
        Ok(scale)
    }

    fn fill(&mut self) -> Result<()> {
        self.settle_levels(enclosing_levels)?;
        let (levels, count) = (&mut *self.levels, self.count);
        let Some(last) =
            levels.len().checked_sub(1).filter(|last| (1..MAX_AUTO_LEVELS + 3).contains(last))
        else {
            let problem = format!("filled contours need 2 to {MAX_AUTO_LEVELS} different levels");
            return Err(Error::argument("contours: levels", problem));
        };
        let colors: Vec<Color> = match (self.scale, self.color) {
            (None, Some(color)) => vec![color; last],
            (scale, _) => band_colors(scale.unwrap_or(&ColorScale::default()), levels).collect(),
        };
        // Automatic levels leave no value out. The last band of a list includes its upper level.
        (levels[0], levels[last]) = match count {
            Some(_) => (f64::MIN, f64::MAX),
            None => (levels[0], levels[last].next_up().min(f64::MAX)),
        };
        let (levels, canvas) = (&levels[..], &mut *self.canvas);
        let mut draw = |values: MaskedValues<C::Value>, topology: Topology, position: Position| {
            filled::draw(canvas, &Marcher { values, position, levels }, topology, &colors)
        };
        match (self.cells.cell_transform(), self.cells.layout()?) {
            // A border that repeats the outer values takes the fill to the edge of the cells.
            (Some(from_cells), (Topology::Quads(size), _)) if !size.contains(&0) => {
                let (values, mask) = (
                    padded(self.cells.values(), size)?,
                    self.mask.map(|it| padded(it, size)).transpose()?,
                );
                let [columns, rows] = size.map(|side| side + 2);
                let center = |index: usize| {
                    (xy([index % columns, index / columns]) - 0.5).clamp(DVec2::ZERO, xy(size))
                };
                let values = MaskedValues { values: &values, mask: mask.as_deref() };
                draw(values, Topology::Quads([columns, rows]), &|it| {
                    from_cells.transform_point2(center(it))
                })
            }
            _ => with_points(&self.cells, self.mask, draw),
        }
    }
}

impl<C: Cells> Drop for ContoursCall<'_, C> {
    fn drop(&mut self) {
        let to_pixels = Some(device_matrix(self.canvas));
        let result = match self.filled {
            _ if self.traced => return,
            true => self.fill(),
            false => self.for_each_line(to_pixels, |canvas, stroke, _, line| match line {
                [first, _, .., last] if first == last => canvas.polygon(&line[1..], stroke),
                _ => canvas.polyline(line, stroke),
            }),
        };
        self.canvas.check(result);
    }
}

/// The place of the value with an index.
type Position<'a> = &'a (dyn Fn(usize) -> DVec2 + Sync);

/// Calls `trace` with the values, and the mesh of the points at which they lie.
fn with_points<C: Cells>(
    cells: &C,
    mask: Option<&[bool]>,
    trace: impl FnOnce(MaskedValues<C::Value>, Topology, Position) -> Result<()>,
) -> Result<()> {
    // Cell values lie at the cells' centres, which form a grid with one less column and row.
    let (topology, corner_columns) = match cells.layout()? {
        (topology, Sampling::Points) => (topology, None),
        (Topology::Quads(size), _) => (Topology::Quads(size.map(|n| n - 1)), Some(size[0])),
        (Topology::Triangles(_), _) => {
            let problem = "needs a value at each point, not one for each triangle";
            return Err(Error::argument("mesh_contours: mesh", problem));
        }
    };
    let position = |index: usize| match corner_columns {
        None => cells.point(index),
        Some(columns) => {
            let first = index + index / (columns - 1);
            [0, 1, columns, columns + 1].iter().map(|i| cells.point(first + i) / 4.0).sum()
        }
    };
    trace(MaskedValues { values: cells.values(), mask }, topology, &position)
}

/// Returns a grid with its outer rows and columns repeated.
pub(crate) fn padded<T: Copy>(values: &[T], [columns, rows]: [usize; 2]) -> Result<Vec<T>> {
    let mut padded = Vec::new();
    glisk_core::reserve("contours: grid", &mut padded, (columns + 2) * (rows + 2))?;
    for row in [0].into_iter().chain(0..rows).chain([rows - 1]) {
        let row = &values[row * columns..][..columns];
        [&row[..1], row, &row[columns - 1..]]
            .into_iter()
            .for_each(|part| padded.extend_from_slice(part));
    }
    Ok(padded)
}

/// Fills `levels` with round numbers strictly inside a fitted scale's range. The limits are left
/// out, because a contour at the minimum or maximum would be a single point.
fn choose_levels(scale: &ColorScale, count: usize, levels: &mut Vec<f64>) -> Result<()> {
    if !(1..=MAX_AUTO_LEVELS).contains(&count) {
        let problem = format!("expected 1 to {MAX_AUTO_LEVELS}, got {count}");
        return Err(Error::argument("contours: count", problem));
    }
    levels.clear();
    if scale.log {
        levels.extend(Ticks::log(scale.range(), count).iter().map(|tick| tick.value));
    } else {
        levels.extend(
            TickSequence::new(scale.range(), count).into_iter().flat_map(TickSequence::values),
        );
    }
    levels.retain(|&level| Some(level) != scale.min && Some(level) != scale.max);
    Ok(())
}
