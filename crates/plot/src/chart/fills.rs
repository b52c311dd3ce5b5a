//! Draws the parts of a series that are not its line or its dots: bars, a histogram, a band and
//! error bars.

use super::decimate::{Decimator, PixelColumns};
use super::series::{Kind, Series};
use crate::theme::{hairline_width, snap_to_pixels};
use glam::{DVec2, dvec2};
use glisk_paint::{Canvas, Color, Join, Rect, Stroke};

/// The opacity of a band, and of histograms that may overlap.
const BAND_OPACITY: f32 = 0.25;
const OVERLAP_OPACITY: f32 = 0.5;

/// Takes data to pixels. What a log axis cannot show lies far below its start, and NaN stays NaN.
pub(super) type ToPixels<'a> = &'a dyn Fn(DVec2) -> DVec2;

fn faded(color: Color, opacity: f32) -> Color {
    color.alpha(opacity * f32::from(color.a) / 255.0)
}

/// `point` with its coordinate along `axis` set to `value`.
pub(super) fn with(mut point: DVec2, axis: usize, value: f64) -> DVec2 {
    point[axis] = value;
    point
}

impl Series<'_> {
    /// `plot` is the part that shows. `is_alone` is whether it is its chart's only series.
    pub fn draw_area(
        &self,
        canvas: &mut Canvas,
        plot: Rect,
        samples: &[DVec2],
        to_pixels: ToPixels,
        is_alone: bool,
    ) {
        match self.kind {
            Kind::Bars { axis, width } => {
                let (half, thinnest) =
                    (with(DVec2::ZERO, axis, width / 2.0), 1.0 / canvas.scale_factor());
                let mut bars: Vec<Rect> = Vec::new();
                for &top in samples.iter().filter(|sample| sample.is_finite()) {
                    let bar = Rect::between(
                        to_pixels(with(top, 1 - axis, 0.0) - half),
                        to_pixels(top + half),
                    );
                    // On whole pixels, bars that touch leave no seam.
                    let mut bar = snap_to_pixels(canvas, bar);
                    bar.max[axis] = bar.max[axis].max(bar.min[axis] + thinnest);
                    let span = |bar: &Rect| [bar.min[axis], bar.max[axis]];
                    match bars.last_mut() {
                        // Opaque bars in the same pixels show only as their union.
                        Some(last) if span(last) == span(&bar) && self.color.a == u8::MAX => {
                            (last.min, last.max) = (last.min.min(bar.min), last.max.max(bar.max));
                        }
                        _ => bars.push(bar),
                    }
                }
                bars.into_iter().for_each(|bar| canvas.rect(bar, self.color));
            }
            Kind::Histogram => {
                // Bins may far outnumber pixels. Quarters of a pixel keep a printed outline true.
                let quarters = (4.0 * plot.width() * canvas.scale_factor()).clamp(1.0, 1e6);
                let mut outline = Vec::new();
                let columns = PixelColumns::new([plot.min.x, plot.max.x], quarters);
                let mut decimator = Decimator::new(columns, &mut outline);
                samples.iter().for_each(|&corner| decimator.add(to_pixels(corner)));
                decimator.finish();
                canvas.polygon(
                    &outline,
                    if is_alone { self.color } else { faded(self.color, OVERLAP_OPACITY) },
                );
                if !is_alone {
                    canvas.polyline(
                        &outline,
                        Stroke::new(hairline_width(canvas), self.color).join(Join::Miter),
                    );
                }
            }
            Kind::Line | Kind::Points => {}
        }
        let columns = samples
            .iter()
            .zip(&self.band)
            .map(|(it, ends)| ends.map(|end| to_pixels(dvec2(it.x, end))));
        let mut run: Vec<[DVec2; 2]> = Vec::new();
        for column @ [low, high] in columns.chain([[DVec2::NAN; 2]]) {
            let column_of = |point: DVec2| (point.x * 2.0 * canvas.scale_factor()).floor();
            match run.last_mut() {
                _ if !(low + high).is_finite() => {
                    let outline =
                        run.iter().map(|it| it[0]).chain(run.iter().rev().map(|it| it[1]));
                    (run.len() > 1).then(|| {
                        canvas.polygon(&Vec::from_iter(outline), faded(self.color, BAND_OPACITY))
                    });
                    run.clear();
                }
                // Within half a pixel, only the extremes show.
                Some([last_low, last_high]) if column_of(*last_low) == column_of(low) => {
                    let all = Rect::around([*last_low, *last_high, low, high]);
                    (last_low.y, last_high.y) = if low.y >= high.y {
                        (all.max.y, all.min.y)
                    } else {
                        (all.min.y, all.max.y)
                    };
                }
                _ => run.push(column),
            }
        }
    }

    /// `ink` is their colour on bars, which would hide the series' own.
    pub fn draw_errors(
        &self,
        canvas: &mut Canvas,
        samples: &[DVec2],
        to_pixels: ToPixels,
        ink: Color,
    ) {
        /// Half the length of the line across each end, in pixels.
        const CAP: f64 = 2.5;
        let color = if matches!(self.kind, Kind::Bars { .. }) { ink } else { self.color };
        let count = 3 * (self.errors[0].len() + self.errors[1].len());
        let (mut starts, mut ends) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (axis, errors) in self.errors.iter().enumerate() {
            for (&sample, &[below, above]) in samples.iter().zip(errors) {
                let [low, high] = [-below, above]
                    .map(|error| to_pixels(with(sample, axis, sample[axis] + error)));
                let cap = with(DVec2::splat(CAP), axis, 0.0);
                if (low + high).is_finite() {
                    starts.extend([low, low - cap, high - cap]);
                    ends.extend([high, low + cap, high + cap]);
                }
            }
        }
        if !starts.is_empty() {
            canvas.lines(&starts, &ends).width(1).color(color);
        }
    }

    /// Draws its key in a legend, centred in `rect`.
    pub fn draw_key(&self, canvas: &mut Canvas, rect: Rect) {
        let area = match self.kind {
            Kind::Bars { .. } | Kind::Histogram => Some(self.color),
            _ => (!self.band.is_empty()).then(|| faded(self.color, BAND_OPACITY)),
        };
        area.into_iter().for_each(|color| canvas.rect(snap_to_pixels(canvas, rect), color));
        let points =
            [rect.center(), rect.center().with_x(rect.min.x), rect.center().with_x(rect.max.x)];
        self.draw(canvas, if self.kind == Kind::Points { &points[..1] } else { &points[1..] });
    }

    /// Calls `visit` with each point besides its samples that the chart's ranges should hold.
    pub fn for_each_extreme(&self, samples: &[DVec2], mut visit: impl FnMut(DVec2)) {
        if let Kind::Bars { axis, width } = self.kind {
            for &top in samples {
                visit(with(top, axis, top[axis] + width / 2.0));
                visit(with(with(top, axis, top[axis] - width / 2.0), 1 - axis, 0.0));
            }
        }
        for (sample, ends) in samples.iter().zip(&self.band) {
            ends.iter().for_each(|&end| visit(sample.with_y(end)));
        }
        for (axis, errors) in self.errors.iter().enumerate() {
            for (&sample, &[below, above]) in samples.iter().zip(errors) {
                [-below, above]
                    .into_iter()
                    .for_each(|error| visit(with(sample, axis, sample[axis] + error)));
            }
        }
    }
}
