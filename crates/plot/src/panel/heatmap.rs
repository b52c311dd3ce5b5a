//! A field as a whole panel.

use super::{Panel, panel_options};
use crate::contours::{MAX_AUTO_LEVELS, enclosing_levels, padded};
use crate::{Bins, Plot, StretchedGrid, TickLabels};
use glam::dvec2;
use glisk_paint::{
    Camera2D, Canvas, Color, ColorScale, Colormap, Error, Extent, Filter, Grid, Origin, Rect,
    Result, Scalar,
};

/// The options of [`Plot::heatmap`]. It draws when dropped.
pub struct HeatmapCall<'a, T: Scalar> {
    panel: Panel<'a>,
    grid: Grid<'a, T>,
    scale: &'a ColorScale,
    coordinates: [Option<Vec<f64>>; 2],
    origin: Option<Origin>,
    filter: Option<Filter>,
    levels: Option<Bins<'a>>,
}

impl<'a, T: Scalar> HeatmapCall<'a, T> {
    pub(crate) fn new(
        canvas: &'a mut Canvas,
        grid: Grid<'a, T>,
        rect: Rect,
        scale: &'a ColorScale,
    ) -> Self {
        let panel = Panel::new(canvas, rect);
        Self {
            panel,
            grid,
            scale,
            coordinates: [None, None],
            origin: None,
            filter: None,
            levels: None,
        }
    }

    /// Sets the columns' places: the centre of each, all their edges, or just the two outer edges.
    /// They may rise or fall, and need not be evenly spaced. By default they are 0, 1, 2 and so on.
    pub fn xs<X: Scalar>(&mut self, xs: &[X]) -> &mut Self {
        self.coordinates[0] = Some(xs.iter().map(|x| x.to_f64()).collect());
        self
    }

    /// As [`xs`](Self::xs), for the rows.
    pub fn ys<Y: Scalar>(&mut self, ys: &[Y]) -> &mut Self {
        self.coordinates[1] = Some(ys.iter().map(|y| y.to_f64()).collect());
        self
    }

    /// Sets the edge at which the first row is drawn. By default y rises upwards if there are
    /// [`ys`](Self::ys), and otherwise the first row is on top.
    pub fn origin(&mut self, origin: Origin) -> &mut Self {
        self.origin = Some(origin);
        self
    }

    /// Sets whether cells are crisp or interpolated, as for [`Canvas::field`]. Along categories they
    /// are crisp by default.
    pub fn filter(&mut self, filter: Filter) -> &mut Self {
        self.filter = Some(filter);
        self
    }

    /// Draws filled contours: about that many, or those between a list of rising levels.
    pub fn levels(&mut self, levels: impl Into<Bins<'a>>) -> &mut Self {
        self.levels = Some(levels.into());
        self
    }

    panel_options!();

    /// The edges of the columns or of the rows, in the camera's coordinates.
    fn edges(&self, axis: usize) -> Result<Vec<f64>> {
        let (count, name) = (self.grid.size[axis], ["heatmap: x", "heatmap: y"][axis]);
        let given = self.coordinates[axis]
            .clone()
            .unwrap_or_else(|| (0..count).map(|it| it as f64).collect());
        let scaled = |place: f64| if self.panel.style.log[axis] { place.log10() } else { place };
        let edges: Vec<f64> = match *Vec::from_iter(given.into_iter().map(scaled)) {
            [center] if count == 1 => vec![center - 0.5, center + 0.5],
            ref centers if centers.len() == count => {
                let beyond =
                    |end: usize, next: usize| centers[end] + (centers[end] - centers[next]) / 2.0;
                let between = centers.windows(2).map(|pair| pair[0].midpoint(pair[1]));
                let is_monotonic = centers.is_sorted() || centers.iter().rev().is_sorted();
                let first = if is_monotonic { beyond(0, 1) } else { f64::NAN };
                [first].into_iter().chain(between).chain([beyond(count - 1, count - 2)]).collect()
            }
            ref edges if edges.len() == count + 1 => edges.into(),
            [first, last] => {
                (0..=count).map(|it| first + (last - first) * it as f64 / count as f64).collect()
            }
            ref other => {
                let problem = format!(
                    "expected {count} centres, {} edges or 2 ends, got {}",
                    count + 1,
                    other.len()
                );
                return Err(Error::argument(name, problem));
            }
        };
        let is_monotonic = edges.is_sorted() || edges.iter().rev().is_sorted();
        let problem = "must be finite, and only rise or only fall; on a log axis, above zero";
        (is_monotonic && (edges[count] - edges[0]).is_normal())
            .then_some(edges)
            .ok_or_else(|| Error::argument(name, problem))
    }

    /// Where each column's or row's value lies, between the two outer `edges`.
    fn centers(&self, axis: usize, edges: &[f64]) -> Vec<f64> {
        let given = self.coordinates[axis].as_ref().filter(|it| it.len() + 1 == edges.len());
        let center = |index: usize| match given {
            Some(given) if self.panel.style.log[axis] => given[index].log10(),
            Some(given) => given[index],
            None => edges[index].midpoint(edges[index + 1]),
        };
        let last = edges.len() - 1;
        [edges[0]].into_iter().chain((0..last).map(center)).chain([edges[last]]).collect()
    }

    fn contour_levels(&self, fitted: &ColorScale) -> Result<Vec<f64>> {
        let mut levels = Vec::new();
        match self.levels {
            Some(Bins::Count(count)) => enclosing_levels(fitted, count, &mut levels)?,
            Some(Bins::Edges(given))
                if (2..=MAX_AUTO_LEVELS).contains(&given.len()) && given.is_sorted() =>
            {
                levels.extend(given)
            }
            Some(_) => {
                let problem = format!("expected 2 to {MAX_AUTO_LEVELS} levels that rise");
                return Err(Error::argument("heatmap: levels", problem));
            }
            None => {}
        }
        Ok(levels)
    }

    fn render(&mut self) -> Result<Camera2D> {
        let (grid, style) = (self.grid, self.panel.style);
        grid.validate("heatmap: grid")?;
        self.scale.validate()?;
        if grid.values.is_empty() {
            return Err(Error::argument("heatmap: grid", "has no cells"));
        }
        let [xs, ys] = [self.edges(0)?, self.edges(1)?];
        let [start, end] = [dvec2(xs[0], ys[0]), dvec2(xs[grid.size[0]], ys[grid.size[1]])];
        let (cells, mut world) =
            (Extent { start, end }, Extent { start: start.min(end), end: start.max(end) });
        let default = if self.coordinates[1].is_some() { Origin::LeastY } else { Origin::Upper };
        match self.origin.unwrap_or(default) {
            Origin::Upper => (world.start.y, world.end.y) = (end.y, start.y),
            Origin::Lower => (world.start.y, world.end.y) = (start.y, end.y),
            Origin::LeastY => {}
        }
        for axis in 0..2 {
            let whole = [world.start[axis], world.end[axis]];
            [world.start[axis], world.end[axis]] = style.limits("heatmap", axis, || whole)?;
            match &self.coordinates[axis] {
                Some(given) if given.len() == grid.size[axis] => {
                    self.panel.style.ticks[axis].suit(given)
                }
                Some(_) => {}
                None => self.panel.style.ticks[axis].suit(&[0.0]),
            }
        }
        let is_plain = |axis: usize| {
            !style.log[axis]
                && !matches!(
                    style.ticks[axis],
                    TickLabels::Dates | TickLabels::ZonedDates(_) | TickLabels::Durations
                )
        };
        let is_compact = (0.25..=4.0).contains(&(world.size().x / world.size().y).abs());
        self.panel.equal_aspect.get_or_insert(is_plain(0) && is_plain(1) && is_compact);

        let fitted = self.scale.fit(grid.values);
        let levels = self.contour_levels(&fitted)?;
        let scale = if levels.is_empty() { &fitted } else { self.scale };
        let camera = self.panel.camera("heatmap", world, scale, &levels)?;
        self.draw_cells(&camera, cells, [&xs, &ys], &fitted)?;
        self.panel.draw_labels(&camera, scale, &levels);
        Ok(camera)
    }

    fn draw_cells(
        &mut self,
        camera: &Camera2D,
        cells: Extent,
        [xs, ys]: [&[f64]; 2],
        fitted: &ColorScale,
    ) -> Result<()> {
        let (grid, scale) = (self.grid, self.scale);
        let has_categories =
            self.panel.style.ticks.iter().any(|it| matches!(it, TickLabels::Categories(_)));
        let filter = self.filter.unwrap_or(if has_categories {
            Filter::Nearest
        } else {
            Filter::for_grid_of::<T>()
        });
        // On uneven coordinates, a border that repeats the outer values reaches the outer edges.
        let is_uneven = !is_even(xs) || !is_even(ys);
        let points = match is_uneven && (self.levels.is_some() || filter != Filter::Nearest) {
            true => {
                Some((padded(grid.values, grid.size)?, self.centers(0, xs), self.centers(1, ys)))
            }
            false => None,
        };
        let points = points.as_ref().map(|(values, xs, ys)| {
            StretchedGrid::new(Grid::new(values, [xs.len(), ys.len()]), xs, ys)
        });
        let background =
            Some(self.panel.canvas.background()).filter(|it| it.a == 255).unwrap_or(Color::WHITE);
        let mut view = self.panel.canvas.view(camera);
        let Some(levels) = self.levels else {
            match points {
                Some(points) => _ = view.mesh_field(points, fitted).filter(filter),
                None if is_uneven => _ = view.mesh_field(StretchedGrid::new(grid, xs, ys), fitted),
                None => _ = view.field(grid, cells, fitted).filter(filter),
            }
            return Ok(());
        };
        let fill = |view: &mut Canvas, levels: Bins, scale: &ColorScale| match points {
            Some(points) => {
                _ = view.mesh_contours(points).bins(levels).color_by(scale).filled(true)
            }
            None => _ = view.contours(grid, cells).bins(levels).color_by(scale).filled(true),
        };
        if scale.nan_color.a > 0 && grid.values.iter().any(|it| !it.to_f64().is_finite()) {
            // The gaps are what a band of every value leaves uncovered.
            view.rect(Rect::between(cells.start, cells.end), scale.nan_color);
            fill(
                &mut view,
                Bins::Count(1),
                &ColorScale::auto(Colormap::from_colors(&[background; 2])?),
            );
        }
        fill(&mut view, levels, scale);
        Ok(())
    }
}

/// Whether each edge is within a fiftieth of a cell of where even spacing would put it.
fn is_even(edges: &[f64]) -> bool {
    let step = (edges[edges.len() - 1] - edges[0]) / (edges.len() - 1) as f64;
    edges
        .iter()
        .zip(0..)
        .all(|(edge, index)| ((edge - edges[0]) / step - f64::from(index)).abs() < 0.02)
}

impl<T: Scalar> Drop for HeatmapCall<'_, T> {
    fn drop(&mut self) {
        (!self.panel.is_drawn).then(|| self.finish());
    }
}
