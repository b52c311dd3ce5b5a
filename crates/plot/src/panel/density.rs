//! More points than can be drawn one by one, as a picture of how many fall in each pixel.

use super::{Panel, panel_options};
use crate::numbers::check_at_least;
use glam::{DVec2, dvec2};
use glisk_core::{check_length, check_memory, parallel};
use glisk_paint::{
    Camera2D, Canvas, Color, ColorScale, Extent, Filter, Grid, Rect, Result, Scalar,
};

/// The options of [`Plot::density`](crate::Plot::density). It draws when dropped.
pub struct DensityCall<'a, T: Scalar> {
    panel: Panel<'a>,
    coordinates: [&'a [T]; 2],
    scale: &'a ColorScale,
    bin_size: f64,
}

impl<'a, T: Scalar> DensityCall<'a, T> {
    pub(crate) fn new(
        canvas: &'a mut Canvas,
        coordinates: [&'a [T]; 2],
        rect: Rect,
        scale: &'a ColorScale,
    ) -> Self {
        Self { panel: Panel::new(canvas, rect), coordinates, scale, bin_size: 1.0 }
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
        self.panel.style.limits("density", axis, || {
            let fitted = ColorScale { log, ..Default::default() }.fit(self.coordinates[axis]);
            <[f64; 2]>::from(fitted.range().into_inner())
                .map(|end| if log { end.log10() } else { end })
        })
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
        self.panel.draw_labels(&camera, &scale, &[]);
        Ok(camera)
    }
}

impl<T: Scalar> Drop for DensityCall<'_, T> {
    fn drop(&mut self) {
        (!self.panel.is_drawn).then(|| self.finish());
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
        let [columns, rows] = self.size.to_array().map(|side| side as usize);
        let bins = columns * rows;
        // Each task has a grid of its own, so there is at most one for each core.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let length = xs.len().div_ceil(cores).clamp(bins.max(1 << 18), u32::MAX as usize);
        check_memory("density: rect", bins, 5 * (xs.len() / length + 2))?;
        let add = |mut sum: Vec<f32>, part: Vec<u32>| {
            for (sums, row) in sum.chunks_mut(columns).zip(part.chunks(columns + 2).skip(1)) {
                sums.iter_mut().zip(&row[1..]).for_each(|(sum, &count)| *sum += count as f32);
            }
            sum
        };
        let parts = xs.chunks(length).zip(ys.chunks(length));
        let mut counts =
            parallel::fold(parts, |(xs, ys)| self.count_part(xs, ys), vec![0.0; bins], add);
        counts.iter_mut().for_each(|count| *count = if *count == 0.0 { f32::NAN } else { *count });
        Ok(counts)
    }

    /// Returns the counts with a border of one bin, which takes the points outside the view.
    fn count_part<T: Scalar>(&self, xs: &[T], ys: &[T]) -> Vec<u32> {
        /// Finding a chunk's bins before counting them lets that loop use SIMD.
        const CHUNK: usize = 512;
        /// Adding it rounds to a whole number, which is then in the low bits.
        const ROUNDER: f32 = (1 << 23) as f32;
        let Self { view, size, log } = *self;
        // The view is widened by a few roundings of `f32`, so that it holds the points on its edges.
        let margin = size * 4e-7;
        let gain = (size - 2.0 * margin) / view.size();
        // From an origin that an `f32` holds, `f32` points need no wider arithmetic.
        let fits_f32 = size_of::<T>() == 4
            && (1e-30..1e30).contains(&gain.abs().min_element())
            && log == [false; 2];
        let origin = if fits_f32 { view.start.as_vec2().as_dvec2() } else { view.start };
        let offset = ((origin - view.start) * gain + margin + 0.5).as_vec2();
        let (last, stride) = ((size + 1.0).as_vec2(), size.x as u32 + 2);
        let bin = |x: f32, y: f32| {
            let index = |place: f32, axis: usize| {
                // NaN fails the first comparison.
                let place = if place + offset[axis] > 0.0 { place + offset[axis] } else { 0.0 };
                (if place < last[axis] { place } else { last[axis] } + ROUNDER).to_bits() & 0x3fff
            };
            index(y, 1) * (stride & 0x3fff) + index(x, 0)
        };
        let narrow = |value: T, axis: usize| {
            (value.to_f64() - f64::from(origin[axis] as f32)) as f32 * gain[axis] as f32
        };
        let wide = |value: f64, axis: usize| ((value - origin[axis]) * gain[axis]) as f32;
        let scaled = |value: T, axis: usize| {
            wide(if log[axis] { value.to_f64().log10() } else { value.to_f64() }, axis)
        };
        // A byte for each bin stays in the cache. It carries into `counts`.
        let mut low_bytes = vec![0u8; (size + 2.0).element_product() as usize];
        let (mut counts, mut bins) = (vec![0u32; low_bytes.len()], [0u32; CHUNK]);
        for (xs, ys) in xs.chunks(CHUNK).zip(ys.chunks(CHUNK)) {
            let points = bins.iter_mut().zip(xs.iter().zip(ys));
            match log {
                _ if fits_f32 => {
                    points.for_each(|(to, (&x, &y))| *to = bin(narrow(x, 0), narrow(y, 1)))
                }
                [false, false] => points
                    .for_each(|(to, (x, y))| *to = bin(wide(x.to_f64(), 0), wide(y.to_f64(), 1))),
                _ => points.for_each(|(to, (&x, &y))| *to = bin(scaled(x, 0), scaled(y, 1))),
            }
            for &bin in &bins[..xs.len()] {
                let low = &mut low_bytes[bin as usize];
                *low = low.wrapping_add(1);
                if *low == 0 {
                    counts[bin as usize] += 256;
                }
            }
        }
        counts.iter_mut().zip(low_bytes).for_each(|(count, low)| *count += u32::from(low));
        counts
    }
}
