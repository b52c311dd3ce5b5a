//! Charts of lines, dots and bars. This file collects the options and data, and `draw`
//! lays them out.

mod block;
mod decimate;
mod draw;
mod fills;
mod histogram;
mod history;
mod legend;
mod series;
#[cfg(test)]
mod tests;

pub use histogram::Bins;
pub use history::History;

use crate::axes::{axes_options, range_options};
use crate::panel::blind_camera;
use draw::Chart;
use glam::{DVec2, dvec2};
use glisk_core::{check_length, check_memory};
use glisk_paint::{Camera2D, Canvas, Color, Error, Rect, Result, Scalar, xy};
use series::{Kind, SampleStore, Series};
use std::ops::Range;

/// The series' colours on dark backgrounds and on light ones. Most colour-blind readers can tell
/// them apart.
const PALETTES: [[u32; 8]; 2] = [
    [0x5ab4f0, 0xffa14a, 0x4fd1a1, 0xf2708a, 0xb79cf5, 0xe8d75a, 0x7fe0e6, 0xb8bfca],
    [0x1268b3, 0xd9660b, 0x0f8f68, 0xc9304f, 0x7a52c7, 0x9c8400, 0x1595a3, 0x5c636e],
];

/// The options of [`Plot::chart`](crate::Plot::chart) and
/// [`Plot::strip_chart`](crate::Plot::strip_chart). It draws when dropped. Series that have a name
/// appear in the legend.
pub struct ChartCall<'a> {
    chart: Chart<'a>,
    /// The first bad argument. If there is one, nothing is drawn.
    error: Option<Error>,
    is_drawn: bool,
}

impl<'a> ChartCall<'a> {
    pub(crate) fn new(canvas: &'a mut Canvas, rect: Rect) -> Self {
        Self { chart: Chart::new(canvas, rect), error: None, is_drawn: false }
    }

    /// Adds a line through the points of `xs` and `ys`. NaN leaves a gap.
    pub fn line<X: Scalar, Y: Scalar>(&mut self, name: &'a str, xs: &[X], ys: &[Y]) -> &mut Self {
        self.record_error(check_length("chart: ys", ys.len(), xs.len(), "xs"));
        self.add_copied(name, xs.len().min(ys.len()), |part| {
            xs[part.clone()].iter().zip(&ys[part]).map(|(&x, &y)| xy((x, y)))
        })
    }

    /// Adds a line through `ys`, at x = 0, 1, 2 and so on.
    pub fn values<Y: Scalar>(&mut self, name: &'a str, ys: &[Y]) -> &mut Self {
        self.add_copied(name, ys.len(), |part| {
            part.clone().zip(&ys[part]).map(|(x, &y)| xy((x, y)))
        })
    }

    /// Adds a dot at each of the points of `xs` and `ys`.
    pub fn points<X: Scalar, Y: Scalar>(&mut self, name: &'a str, xs: &[X], ys: &[Y]) -> &mut Self {
        self.line(name, xs, ys)
            .style_last(|series| (series.kind, series.width) = (Kind::Points, 5.0))
    }

    /// Adds a bar from zero to each of `ys`, at each of `xs`. The bars of several series stand side by
    /// side.
    pub fn bars<X: Scalar, Y: Scalar>(&mut self, name: &'a str, xs: &[X], ys: &[Y]) -> &mut Self {
        self.line(name, xs, ys)
            .style_last(|series| series.kind = Kind::Bars { axis: 0, width: 0.0 })
    }

    /// Adds a bar from zero to each of `xs`, at each of `ys`.
    pub fn horizontal_bars<X: Scalar, Y: Scalar>(
        &mut self,
        name: &'a str,
        xs: &[X],
        ys: &[Y],
    ) -> &mut Self {
        self.line(name, xs, ys)
            .style_last(|series| series.kind = Kind::Bars { axis: 1, width: 0.0 })
    }

    /// Adds a histogram of `values`. `bins` is how many there are, or a list of their edges.
    /// After [`log_x`](Self::log_x), bins of that count are even on the log axis.
    pub fn histogram<'b, T: Scalar>(
        &mut self,
        name: &'a str,
        values: &[T],
        bins: impl Into<Bins<'b>>,
    ) -> &mut Self {
        let counted = histogram::count(values, bins.into(), self.chart.style.log[0]);
        let (edges, counts) =
            counted.map_err(|error| self.record_error(Err(error))).unwrap_or_default();
        // Each edge has two corners: at the height of the bin before it, and of the one after.
        let height =
            |corner: usize| counts.get(corner.wrapping_sub(1) / 2).map_or(0.0, |&it| it as f64);
        let corner = |corner: usize| dvec2(edges[corner / 2], height(corner));
        self.add_copied(name, 2 * edges.len(), |part| part.map(corner));
        self.style_last(|series| series.kind = Kind::Histogram)
    }

    /// Shades a band around the series added last, from `low` to `high` at each of its points.
    pub fn band<T: Scalar>(&mut self, low: &[T], high: &[T]) -> &mut Self {
        let pairs = self.pairs("chart: band", low, high);
        self.style_last(|series| series.band = pairs)
    }

    /// Adds error bars to the series added last. They reach `below` and `above` each of its points.
    pub fn y_errors<T: Scalar>(&mut self, below: &[T], above: &[T]) -> &mut Self {
        self.errors(1, below, above)
    }

    /// As [`y_errors`](Self::y_errors), to the left and the right.
    pub fn x_errors<T: Scalar>(&mut self, below: &[T], above: &[T]) -> &mut Self {
        self.errors(0, below, above)
    }

    fn errors<T: Scalar>(&mut self, axis: usize, below: &[T], above: &[T]) -> &mut Self {
        let pairs = self.pairs("chart: errors", below, above);
        if let Some(bad) = pairs.as_flattened().iter().find(|error| **error < 0.0) {
            let problem =
                format!("are distances from the points, so cannot be negative; got {bad}");
            self.record_error(Err(Error::argument("chart: errors", problem)));
        }
        self.style_last(|series| series.errors[axis] = pairs)
    }

    /// Returns a pair of numbers for each sample of the series added last.
    fn pairs<T: Scalar>(&mut self, name: &str, first: &[T], second: &[T]) -> Vec<[f64; 2]> {
        let store = self.chart.series.len().checked_sub(1).map(|last| &self.chart.stores[last]);
        let count = store.map_or(first.len(), |store| store.samples.len());
        let fits = |numbers: &[T]| check_length(name, numbers.len(), count, "points");
        // A pair takes 16 bytes, and drawing it up to 96 more, after its sample's 32.
        let checked = fits(first).and(fits(second)).and_then(|()| check_memory(name, count, 144));
        if checked.is_err() {
            self.record_error(checked);
            return Vec::new();
        }
        first.iter().zip(second).map(|(first, second)| [first.to_f64(), second.to_f64()]).collect()
    }

    /// Adds a line through the samples of `history`.
    pub fn history(&mut self, name: &'a str, history: &'a History) -> &mut Self {
        self.add_series(name, Some(history)).recycle();
        self
    }

    /// Sets the colour of the series added last.
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.style_last(|series| series.color = color)
    }

    /// Sets the line width or dot diameter of the series added last. The defaults are 1.5 and 5
    /// pixels.
    pub fn width(&mut self, pixels: impl Scalar) -> &mut Self {
        self.style_last(|series| series.width = pixels.to_f64())
    }

    /// Draws the series added last in dashes of length `dash`, separated by gaps of length `gap`.
    pub fn dashed(&mut self, dash: impl Scalar, gap: impl Scalar) -> &mut Self {
        self.style_last(|series| series.dash = Some([dash.to_f64(), gap.to_f64()]))
    }

    range_options!(chart.style);

    /// Shows or hides the legend. By default it shows, unless its one entry is an axis's label.
    pub fn legend(&mut self, shown: bool) -> &mut Self {
        self.chart.has_legend = Some(shown);
        self
    }

    /// Shows only the last `span` units of x. The chart scrolls once its data covers more than
    /// that.
    pub fn span(&mut self, span: impl Scalar) -> &mut Self {
        self.chart.span = Some(span.to_f64());
        self
    }

    /// Takes the plot area and both ranges from `camera`, so that users can pan and zoom.
    pub fn camera(&mut self, camera: &Camera2D) -> &mut Self {
        (self.chart.camera, self.chart.style.room) = (Some(*camera), None);
        self
    }

    axes_options!(chart.style);

    /// Draws the chart now, and returns the camera of its data. Use that to draw over it.
    pub fn finish(&mut self) -> Camera2D {
        self.is_drawn = true;
        let result = self.error.take().map_or_else(|| self.chart.draw(), Err);
        self.chart.canvas.check(result).flatten().unwrap_or_else(blind_camera)
    }

    /// Adds a series of `count` samples. `read` returns those in a range.
    fn add_copied<I: Iterator<Item = DVec2>>(
        &mut self,
        name: &'a str,
        count: usize,
        read: impl Fn(Range<usize>) -> I + Sync,
    ) -> &mut Self {
        let store = self.add_series(name, None);
        // A sample takes 16 bytes. It is copied once here, and twice more in a scatter plot.
        match check_memory("chart: ys", count, 48) {
            Ok(()) => store.fill(count, read),
            error => self.record_error(error),
        }
        self
    }

    /// Returns the series' store, which still holds the samples of an earlier chart.
    fn add_series(&mut self, name: &'a str, history: Option<&'a History>) -> &mut SampleStore {
        let (palette, index) = (
            PALETTES[usize::from(self.chart.canvas.background().is_light())],
            self.chart.series.len(),
        );
        let color = Color::hex(palette[index % palette.len()]);
        // When the colours run out, dashes tell series apart.
        let dash = [None, Some([6.0, 4.0]), Some([2.0, 3.0])][index / palette.len() % 3];
        let (kind, (band, errors)) = (Kind::Line, Default::default());
        let series = Series { name, history, color, width: 1.5, kind, dash, band, errors };
        self.chart.series.push(series);
        if self.chart.stores.len() == index {
            self.chart.stores.push(SampleStore::default());
        }
        &mut self.chart.stores[index]
    }

    fn style_last(&mut self, change: impl FnOnce(&mut Series)) -> &mut Self {
        match self.chart.series.last_mut() {
            Some(series) => change(series),
            None => {
                let problem =
                    "color, width, dashed, band and errors are for the last series; add one first";
                self.record_error(Err(Error::argument("chart", problem)));
            }
        }
        self
    }

    fn record_error(&mut self, result: Result<()>) {
        self.error = self.error.take().or(result.err());
    }
}

impl Drop for ChartCall<'_> {
    fn drop(&mut self) {
        (!self.is_drawn).then(|| self.finish());
    }
}
