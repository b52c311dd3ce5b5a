//! More points than can be drawn one by one, as a picture of how many fall in each pixel.

use super::{Panel, panel_options};
use crate::numbers::check_at_least;
use glam::{DVec2, dvec2};
use glisk_core::{check_length, check_memory, parallel};
use glisk_paint::{
    Camera2D, Canvas, Color, ColorScale, Error, Extent, Filter, Grid, Rect, Result, Scalar,
};
use std::ops::RangeInclusive;

/// The options of [`Plot::density`](crate::Plot::density). It draws when dropped.
pub struct DensityCall<'a, T: Scalar> {
    panel: Panel<'a>,
    coordinates: [&'a [T]; 2],
    scale: &'a ColorScale,
    ranges: [Option<[f64; 2]>; 2],
    bin_size: f64,
}

impl<'a, T: Scalar> DensityCall<'a, T> {
    pub(crate) fn new(
        canvas: &'a mut Canvas,
        coordinates: [&'a [T]; 2],
        rect: Rect,
        scale: &'a ColorScale,
    ) -> Self {
        Self {
            panel: Panel::new(canvas, rect),
            coordinates,
            scale,
            ranges: [None; 2],
            bin_size: 1.0,
        }
    }

    /// Sets the x values at the left and right edges. The default range holds all the points.
    pub fn x_range(&mut self, range: RangeInclusive<impl Scalar>) -> &mut Self {
        self.ranges[0] = Some([range.start().to_f64(), range.end().to_f64()]);
        self
    }

    /// Sets the y values at the bottom and top edges.
    pub fn y_range(&mut self, range: RangeInclusive<impl Scalar>) -> &mut Self {
        self.ranges[1] = Some([range.start().to_f64(), range.end().to_f64()]);
        self
    }

    /// Sets the side of a bin, in logical pixels. The default is 1, and the least is a device pixel.
    pub fn bin_size(&mut self, pixels: impl Scalar) -> &mut Self {
        self.bin_size = pixels.to_f64();
        self
    }

    panel_options!();

    /// An axis's range, in the camera's coordinates.
    fn limits(&self, axis: usize) -> Result<[f64; 2]> {
        let log = self.panel.style.log[axis];
        let whole = || {
            ColorScale { log, ..Default::default() }
                .fit(self.coordinates[axis])
                .range()
                .into_inner()
                .into()
        };
        let given: [f64; 2] = self.ranges[axis].unwrap_or_else(whole);
        let limits = given.map(|end| if log { end.log10() } else { end });
        let problem = || {
            format!(
                "needs finite ends that differ, and are above zero on a log axis; got {given:?}"
            )
        };
        let name = ["density: x_range", "density: y_range"][axis];
        (limits[1] - limits[0])
            .is_normal()
            .then_some(limits)
            .ok_or_else(|| Error::argument(name, problem()))
    }

    fn render(&mut self) -> Result<Camera2D> {
        let [xs, ys] = self.coordinates;
        check_length("density: ys", ys.len(), xs.len(), "xs")?;
        check_at_least("density: bin_size", self.bin_size, 0.0)?;
        self.scale.validate()?;
        let [[left, right], [bottom, top]] = [self.limits(0)?, self.limits(1)?];
        let world = Extent { start: dvec2(left, bottom), end: dvec2(right, top) };
        // The counts depend on the layout, so that leaves room for the longest likely labels.
        let widest = self.scale.fit(&[1, xs.len().clamp(10, 100_000)]);
        let camera = self.panel.camera("density", world, &widest, &[])?;
        let (plot, canvas) = (camera.viewport, &mut *self.panel.canvas);
        if plot.is_empty() {
            return Ok(camera);
        }
        let pixels = plot.size() * canvas.scale_factor();
        let size = (pixels / (self.bin_size * canvas.scale_factor()).max(1.0))
            .round()
            .clamp(DVec2::ONE, DVec2::splat(8192.0));
        let [start, end] =
            [[plot.min.x, plot.max.y], [plot.max.x, plot.min.y]].map(|it| camera.to_world(it));
        let binner = Binner { view: Extent { start, end }, size, log: self.panel.style.log };
        let counts = binner.count(xs, ys)?;
        let fitted = self.scale.fit(&counts);
        // With one point to a bin, the range would be made up.
        let scale = if fitted.min == fitted.max {
            self.scale.fit(&[1.0, fitted.max.unwrap_or(1.0).max(2.0)])
        } else {
            fitted
        };
        let scale = ColorScale { nan_color: Color::TRANSPARENT, ..scale };
        let grid = Grid::new(&counts, size.to_array().map(|side| side as usize));
        canvas.view(&camera).field(grid, binner.view, &scale).filter(Filter::Nearest);
        self.panel.finish(&camera, &scale, &[]);
        Ok(camera)
    }
}

impl<T: Scalar> Drop for DensityCall<'_, T> {
    fn drop(&mut self) {
        (!self.panel.is_drawn).then(|| self.camera());
    }
}

#[derive(Clone, Copy)]
struct Binner {
    view: Extent,
    /// The numbers of columns and rows.
    size: DVec2,
    log: [bool; 2],
}

impl Binner {
    /// Returns the points in each bin, or NaN where there are none.
    fn count<T: Scalar>(&self, xs: &[T], ys: &[T]) -> Result<Vec<f32>> {
        let bins = self.size.element_product() as usize;
        // Each task has a grid of its own, so there is at most one for each core.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let length = xs.len().div_ceil(cores).clamp(bins.max(1 << 18), u32::MAX as usize);
        check_memory("density: rect", bins, size_of::<u32>() * (xs.len() / length + 2))?;
        let add = |mut sum: Vec<f32>, part: Vec<u32>| {
            sum.iter_mut().zip(part).for_each(|(sum, count)| *sum += count as f32);
            sum
        };
        let parts = xs.chunks(length).zip(ys.chunks(length));
        let mut counts =
            parallel::fold(parts, |(xs, ys)| self.count_part(xs, ys), vec![0.0; bins], add);
        counts.iter_mut().for_each(|count| *count = if *count == 0.0 { f32::NAN } else { *count });
        Ok(counts)
    }

    /// Returns one more count than there are bins, for the points outside them.
    fn count_part<T: Scalar>(&self, xs: &[T], ys: &[T]) -> Vec<u32> {
        /// Finding a chunk's bins before counting them lets that loop use SIMD.
        const CHUNK: usize = 512;
        /// Adding it rounds to a whole number, which is then in the low bits.
        const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
        /// The share of a bin by which the view is widened, so that it holds the points on its edges.
        const MARGIN: f64 = 1e-4;
        let (Self { view, size, log }, outside) = (*self, self.size.element_product());
        let gain = (size - 2.0 * MARGIN) / view.size();
        let bin = |x: f64, y: f64| {
            let (x, y) = (
                (x - view.start.x) * gain.x + (MARGIN - 0.5),
                (y - view.start.y) * gain.y + (MARGIN - 0.5),
            );
            let is_inside = (x > -0.5) & (x < size.x - 0.5) & (y > -0.5) & (y < size.y - 0.5);
            let index = (y + ROUNDER - ROUNDER) * size.x + (x + ROUNDER);
            (if is_inside { index } else { outside + ROUNDER }).to_bits() as u32
        };
        let scaled =
            |value: T, axis: usize| if log[axis] { value.to_f64().log10() } else { value.to_f64() };
        let (mut counts, mut bins) = (vec![0u32; outside as usize + 1], [0u32; CHUNK]);
        for (xs, ys) in xs.chunks(CHUNK).zip(ys.chunks(CHUNK)) {
            let points = bins.iter_mut().zip(xs.iter().zip(ys));
            match log {
                [false, false] => points.for_each(|(to, (x, y))| *to = bin(x.to_f64(), y.to_f64())),
                _ => points.for_each(|(to, (&x, &y))| *to = bin(scaled(x, 0), scaled(y, 1))),
            }
            bins[..xs.len()].iter().for_each(|&bin| counts[bin as usize] += 1);
        }
        counts
    }
}
