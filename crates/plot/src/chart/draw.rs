//! Chooses a chart's ranges, lays it out and draws it.
//!
//! On a logarithmic axis, every coordinate in this file is the log10 of the data value.

use super::decimate::{Decimator, PixelColumns};
use super::legend::Legend;
use super::series::{Kind, SampleStore, Series};
use crate::axes::{AxesStyle, view_limits};
use crate::axis::{Axis, TickLabels};
use crate::layout::Layout;
use crate::numbers::{
    TASK_NUMBERS, check_at_least, min_max, nonsingular, ordered, parallel_min_max,
};
use crate::scratch::{Scratch, resize_stale, scratch};
use crate::ticks::TickSequence;
use glam::{DVec2, dvec2};
use glisk_core::{parallel, recycle};
use glisk_paint::{Camera2D, Canvas, Extent, Rect, Result, convert};
use smallvec::SmallVec;
use std::ops::{Range, RangeInclusive};

/// A chart's data and options, as [`ChartCall`](crate::ChartCall) collects them.
pub(super) struct Chart<'a> {
    pub canvas: &'a mut Canvas,
    rect: Rect,
    pub style: AxesStyle<'a>,
    pub series: SmallVec<[Series<'a>; 16]>,
    /// At least one for each series.
    pub stores: Scratch<Vec<SampleStore>>,
    pub has_legend: Option<bool>,
    pub span: Option<f64>,
    pub camera: Option<Camera2D>,
}

impl<'a> Chart<'a> {
    pub fn new(canvas: &'a mut Canvas, rect: Rect) -> Self {
        Self {
            style: AxesStyle::filling(canvas, rect),
            canvas,
            rect,
            series: SmallVec::new(),
            stores: scratch!(Vec<SampleStore>),
            has_legend: None,
            span: None,
            camera: None,
        }
    }

    /// Returns the camera of the data, unless there was no room to draw.
    pub fn draw(&mut self) -> Result<Option<Camera2D>> {
        self.stores[self.series.len()..].iter_mut().for_each(SampleStore::recycle);
        check_at_least("chart: text_size", self.style.theme.font_size, 1.0)?;
        check_at_least("chart: span", self.span.unwrap_or(1.0), 1e-300)?;
        if let Some(camera) = &self.camera {
            camera.validate()?;
        }
        if self.rect.is_empty() || !self.rect.size().is_finite() {
            return Ok(None);
        }
        self.place_bars();
        let limits =
            |chart: &Self, axis: usize, automatic: &dyn Fn() -> [f64; 2]| match &chart.camera {
                Some(camera) => Ok(view_limits(camera)[axis]),
                None => chart.style.limits("chart", axis, || {
                    chart.category_limits(axis).unwrap_or_else(automatic)
                }),
            };
        let x_limits = limits(self, 0, &|| self.auto_x_limits())?;
        let (left, right) = ordered(x_limits[0]..=x_limits[1]);
        let mut points = scratch!(Vec<Vec<DVec2>>);
        self.collect_points([left, right], &mut points);
        let y_limits = limits(self, 1, &|| {
            let in_view = Some(self.y_range(&points, left..=right)).filter(|it| !it[0].is_nan());
            self.nice_y_limits(
                in_view.unwrap_or_else(|| self.y_range(&points, f64::MIN..=f64::MAX)),
            )
        })?;

        let (style, limits) = (self.style, [x_limits, y_limits]);
        // A lone series that an axis already names needs no legend.
        let repeats_label = matches!(&self.series[..], [only] if style.labels.contains(&only.name));
        let series = if self.has_legend.unwrap_or(!repeats_label) { &self.series[..] } else { &[] };
        let plot_for = |legend: f64| match self.camera {
            Some(camera) => camera.viewport,
            None => Layout { legend, ..Layout::new(self.rect, limits) }.plot(self.canvas, &style),
        };
        let mut plot = plot_for(0.0);
        // The y axis's note shares the legend's last row.
        let note = style.theme.text_width(style.build_axes(plot, limits)[1].note());
        let indent = if note > 0.0 { note + style.theme.font_size } else { 0.0 };
        let legend =
            Legend { series, theme: style.theme, width: self.rect.max.x - plot.min.x - indent };
        if legend.height() > 0.0 {
            plot = plot_for(legend.height());
        }
        if !plot.is_empty() {
            let (axes, gap) =
                (style.build_axes(plot, limits), AxesStyle::HEADER_GAP * style.theme.font_size);
            legend.draw(self.canvas, plot.min + dvec2(indent, -gap - legend.height()));
            style.draw_grid(self.canvas, &axes);
            style.draw_frame(self.canvas, plot, &axes, legend.height());
        } else if self.camera.is_none() {
            // With no room for labels, the data still show.
            plot = self.rect.inset(1);
        }
        if plot.is_empty() {
            return Ok(None);
        }
        self.draw_data(plot, limits, &mut points);
        let [start, end] = [0, 1].map(|end| dvec2(x_limits[end], y_limits[end]));
        Ok(Some(Camera2D::stretch(Extent { start, end }, plot)))
    }

    fn draw_data(
        &mut self,
        plot: Rect,
        [x_limits, y_limits]: [[f64; 2]; 2],
        points: &mut [Vec<DVec2>],
    ) {
        // Halving first keeps the differences from overflowing.
        let [start, end] = [0, 1].map(|end| dvec2(x_limits[end], y_limits[end]) / 2.0);
        let to_pixels = |point: DVec2| {
            let t = (point / 2.0 - start) / (end - start);
            dvec2(plot.min.x, plot.max.y) + t * plot.size() * dvec2(1.0, -1.0)
        };
        let (log, below_view) = (self.style.log, 2.0 * (start.min(end) - (end - start).abs()));
        let data_to_pixels = |point: DVec2| {
            let scaled = |axis: usize| match point[axis] {
                value if !log[axis] => value,
                ..=0.0 => below_view[axis],
                value => value.log10(),
            };
            to_pixels(dvec2(scaled(0), scaled(1)))
        };
        let (mut inside, all) = (self.canvas.scope(), || self.series.iter().zip(&*self.stores));
        inside.clip(plot.inset(-1));
        for (series, store) in all() {
            series.draw_area(
                inside.scope().clip(plot),
                plot,
                &store.samples,
                &data_to_pixels,
                self.series.len() == 1,
            );
        }
        for ((series, store), points) in all().zip(points) {
            let length = parallel::part_length(points.len(), TASK_NUMBERS);
            parallel::for_each(points.chunks_mut(length), |part| {
                part.iter_mut().for_each(|it| *it = to_pixels(*it))
            });
            series.draw_errors(
                &mut inside,
                &store.samples,
                &data_to_pixels,
                self.style.theme.color,
            );
            series.draw(&mut inside, points);
        }
    }

    /// Gives bars their widths, and moves those of several series apart.
    fn place_bars(&mut self) {
        /// The share of the distance between neighbouring places that their bars fill.
        const FILL: f64 = 0.8;
        for axis in 0..2 {
            let is_bars = |series: &Series| matches!(series.kind, Kind::Bars { axis: own, .. } if own == axis);
            let mut bars = Vec::from_iter(
                self.series.iter_mut().zip(&mut *self.stores).filter(|it| is_bars(it.0)),
            );
            let places =
                bars.iter().flat_map(|(_, store)| &store.samples).map(|sample| sample[axis]);
            let mut places = Vec::from_iter(places.filter(|place| place.is_finite()));
            places.sort_unstable_by(f64::total_cmp);
            self.style.ticks[axis].suit(&places);
            let gaps = places.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
            let pitch = match self.style.ticks[axis] {
                TickLabels::Categories(_) => 1.0,
                _ => gaps.reduce(f64::min).unwrap_or(1.0),
            };
            // Gaps of under a pixel would show as false stripes.
            let span = places.last().zip(places.first()).map_or(0.0, |(last, first)| last - first);
            let is_dense = pitch / span
                * self.camera.map_or(self.rect, |it| it.viewport).size()[axis]
                * self.canvas.scale_factor()
                < 5.0;
            let count = bars.len() as f64;
            let width = pitch / count * if is_dense { 1.0 } else { FILL };
            for (index, (series, store)) in bars.iter_mut().enumerate() {
                series.kind = Kind::Bars { axis, width };
                store
                    .samples
                    .iter_mut()
                    .for_each(|it| it[axis] += (index as f64 + 0.5 - count / 2.0) * width);
            }
        }
    }

    /// Categories fill their axis. Upright, they are read from the top.
    fn category_limits(&self, axis: usize) -> Option<[f64; 2]> {
        let TickLabels::Categories(names @ [_, ..]) = self.style.ticks[axis] else { return None };
        let [first, last] = [-0.6, names.len() as f64 - 0.4];
        Some(if axis == 0 { [first, last] } else { [last, first] })
    }

    /// Calls `visit` with the ends of every bar, band and error bar, as data values.
    fn for_each_extreme(&self, mut visit: impl FnMut(DVec2)) {
        for (series, store) in self.series.iter().zip(&*self.stores) {
            series.for_each_extreme(&store.samples, &mut visit);
        }
    }

    /// Returns the least and greatest y of what lies in a range of x.
    fn y_range(&self, points: &[Vec<DVec2>], xs: RangeInclusive<f64>) -> [f64; 2] {
        let series_limits = points.iter().flat_map(|points| {
            let heights = |part: Range<usize>| {
                points[part].iter().filter(|it| xs.contains(&it.x)).map(|it| it.y)
            };
            parallel_min_max(points.len(), heights, false)
        });
        let mut limits = min_max(series_limits, false);
        self.for_each_extreme(|point| {
            let [x, y] = [0, 1]
                .map(|axis| if self.style.log[axis] { point[axis].log10() } else { point[axis] });
            if xs.contains(&x) && y.is_finite() {
                limits = [limits[0].min(y), limits[1].max(y)];
            }
        });
        limits
    }

    /// Returns x limits that hold all the data, or the last `span` of it.
    fn auto_x_limits(&self) -> [f64; 2] {
        let log = self.style.log[0];
        let series_limits = self.series.iter().zip(&*self.stores).flat_map(|(series, store)| {
            let mut limits = [f64::INFINITY, f64::NEG_INFINITY];
            let mut include = |DVec2 { x, .. }| {
                if x.is_finite() && (!log || x > 0.0) {
                    limits = [limits[0].min(x), limits[1].max(x)];
                }
            };
            series.for_each_extreme(&store.samples, &mut include);
            series.source(store).for_each_sample(
                |block| {
                    let [first, last] = block.x_range.map(DVec2::splat);
                    // Bars have moved since their blocks were summarised.
                    let is_current = !matches!(series.kind, Kind::Bars { .. });
                    (is_current && (!log || first.x > 0.0)).then_some([first, first, last, last])
                },
                include,
            );
            limits
        });
        let [mut low, mut high] = min_max(series_limits, log);
        if let Some(span) = self.span {
            low = low.max(high - span);
            high = low + span;
        }
        let [low, high] = nonsingular([low, high].map(|end| if log { end.log10() } else { end }));
        let are_lines =
            self.series.iter().all(|it| it.kind == Kind::Line && it.errors[1].is_empty());
        let margin = if are_lines { 0.0 } else { high * 0.03 - low * 0.03 };
        let starts_bars = low == 0.0
            && self.series.iter().any(|it| matches!(it.kind, Kind::Bars { axis: 1, .. }));
        [if starts_bars { low } else { low - margin }, high + margin]
    }

    /// Fills `points` with the points to draw for each series. Lines are decimated.
    fn collect_points(&self, x_limits: [f64; 2], points: &mut Vec<Vec<DVec2>>) {
        let log = self.style.log;
        let scaled = |number: f64, axis: usize| if log[axis] { log10(number) } else { number };
        let to_axis_space = |point: DVec2| dvec2(scaled(point.x, 0), scaled(point.y, 1));
        let zoom = self.canvas.current_transform().matrix2.x_axis.length();
        let pixels = self.rect.width() * zoom * self.canvas.scale_factor();
        let columns = PixelColumns::new(x_limits, pixels.clamp(1.0, 1e6));
        points.resize_with(points.len().max(self.series.len()), Vec::new);
        points[self.series.len()..].iter_mut().for_each(recycle);
        for ((series, store), points) in self.series.iter().zip(&*self.stores).zip(points) {
            if series.kind != Kind::Line {
                resize_stale(points, store.samples.len());
                parallel::for_each(convert::parts(&store.samples, points), |(samples, points)| {
                    points.iter_mut().zip(samples).for_each(|(to, &it)| *to = to_axis_space(it));
                });
            } else {
                recycle(points);
                let mut decimator = Decimator::new(columns, points);
                series.source(store).for_each_sample(
                    |block| {
                        // A log axis drops values of zero or less. If the summary has one, it does
                        // not hold the lowest visible value.
                        let summary_valid =
                            !log[1] || block.summary.iter().all(|point| point.y > 0.0);
                        let is_subpixel = columns.is_subpixel(block.x_range.map(|x| scaled(x, 0)));
                        (summary_valid && is_subpixel).then_some(block.summary)
                    },
                    |sample| decimator.add(to_axis_space(sample)),
                );
                decimator.finish();
            }
        }
    }

    /// Returns round y limits that contain `limits`, and so stay the same while the data changes a
    /// little.
    fn nice_y_limits(&self, limits: [f64; 2]) -> [f64; 2] {
        let [mut low, high] = nonsingular(limits);
        // On a log axis, the lowest bar needs some length.
        if self.style.log[1]
            && self.series.iter().any(|it| matches!(it.kind, Kind::Bars { .. } | Kind::Histogram))
        {
            low -= 0.1;
        }
        if self.style.log[1] && high - low >= 1.0 {
            return [low.floor(), high.ceil().min(308.0)];
        }
        let em = self.style.theme.font_size;
        let max_steps = Axis::max_steps(self.rect.height() - 4.0 * em, Axis::LABEL_PITCH * em);
        let steps = TickSequence::new(low..=high, max_steps);
        // A peak that touched the frame would look cut off.
        let margin = high * 0.01 - low * 0.01;
        let (low, high) = (if low == 0.0 { low } else { low - margin }, high + margin);
        let half = steps.map_or(1.0, TickSequence::step) / 2.0;
        [((low / half).floor() * half).max(f64::MIN), ((high / half).ceil() * half).min(f64::MAX)]
    }
}

/// Inlined, it would be computed for every sample of a linear axis too, and then discarded.
#[inline(never)]
fn log10(number: f64) -> f64 {
    number.log10()
}
