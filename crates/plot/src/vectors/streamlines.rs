//! Draws a vector field as evenly spaced streamlines.

use super::grid::VectorGrid;
use super::placer::StreamlinePlacer;
use super::view::{Placement, VectorView, vector_options};
use crate::integrator::FlowSample;
use crate::polylines::Polylines;
use crate::scratch::{Scratch, scratch};
use crate::simplify::{device_matrix, simplify};
use glam::DVec2;
use glisk_core::recycle;
use glisk_paint::{Canvas, Color, ColorScale, Extent, Origin, Result, Scalar, Size, Stroke, xy};

/// The most samples along a line from one arrowhead to the next.
const HEAD_INTERVAL: usize = 70;

/// The options of [`Plot::streamlines`](crate::Plot::streamlines). It draws when dropped.
pub struct StreamlinesCall<'a, T: Scalar> {
    canvas: &'a mut Canvas,
    view: VectorView<'a, T>,
    arrowheads: bool,
    /// Whether `trace` was called, in which case nothing is drawn on drop.
    traced: bool,
}

impl<'a, T: Scalar> StreamlinesCall<'a, T> {
    pub(crate) fn new(canvas: &'a mut Canvas, grid: VectorGrid<'a, T>, rect: Extent) -> Self {
        let view = VectorView::new(canvas, grid, rect, 18.0);
        Self { canvas, view, arrowheads: true, traced: false }
    }

    vector_options!();

    /// Shows or hides the arrowheads that mark the direction of flow. They are shown by default.
    pub fn arrowheads(&mut self, shown: bool) -> &mut Self {
        self.arrowheads = shown;
        self
    }

    /// Calls `visit` with each line's points in downstream order, instead of drawing. A closed line
    /// ends with its first point.
    pub fn trace(&mut self, mut visit: impl FnMut(&[DVec2])) -> Result<()> {
        self.traced = true;
        let from_pixels = self.canvas.current_transform().inverse();
        let mut points = scratch!(Vec<DVec2>);
        for line in self.place_lines()?.iter().flat_map(|placer| placer.lines()) {
            points.clear();
            points.extend(line.iter().map(|sample| from_pixels.transform_point2(sample.position)));
            visit(&points);
        }
        Ok(())
    }

    fn place_lines(&self) -> Result<Option<Scratch<StreamlinePlacer>>> {
        let names = ["streamlines: mask", "streamlines: spacing"];
        Ok(self.view.placement(self.canvas, names)?.map(|placement| {
            let mut placer = scratch!(StreamlinePlacer);
            let view = &self.view;
            placer.place_lines(placement.visible, view.spacing, |at| sample(view, &placement, at));
            placer
        }))
    }

    fn draw(&mut self) -> Result<()> {
        let VectorView { width, color, .. } = self.view;
        let (to_pixels, arrowheads) = (self.canvas.current_transform(), self.arrowheads);
        let head_size = 4.0
            + 2.0
                * match width {
                    Size::Pixels(width) => width,
                    Size::World(width) => width * to_pixels.matrix2.determinant().abs().sqrt(),
                };
        let Some(placer) = self.place_lines()? else { return Ok(()) };
        let (scale, from_pixels) = (self.view.fitted_scale(), to_pixels.inverse());
        let to_canvas = |pixel: DVec2| from_pixels.transform_point2(pixel);
        let mut work = scratch!((Vec<DVec2>, Vec<DVec2>, Vec<f64>));
        let (starts, ends, speeds) = &mut *work;
        recycle(starts);
        recycle(ends);
        recycle(speeds);
        if let Some(scale) = &scale {
            for pair in placer.lines().flat_map(|line| line.windows(2)) {
                // Overlap the segments a little. Antialiased ends that only met would leave a pale
                // seam.
                starts.push(to_canvas(pair[0].position - pair[0].direction * 0.3));
                ends.push(to_canvas(pair[1].position + pair[1].direction * 0.3));
                speeds.push(pair[0].speed.midpoint(pair[1].speed));
            }
            self.canvas.lines(starts, ends).width(width).color_by(speeds, scale);
        }
        let mut polylines = scratch!(Polylines);
        let (placer, device_matrix) = (&*placer, device_matrix(self.canvas));
        let plain_lines = placer.lines().take(if scale.is_none() { usize::MAX } else { 0 });
        polylines.fill(plain_lines.map(<[_]>::len), placer.is_large(), |line, simplified| {
            let points = placer.line(line).iter().map(|sample| to_canvas(sample.position));
            simplify(points, device_matrix, simplified);
        });
        let mut polylines = polylines.iter();
        for line in placer.lines() {
            if let Some(points) = polylines.next() {
                self.canvas.polyline(points, Stroke::new(width, color));
            }
            let heads =
                if arrowheads && line.len() > 12 { line.len().div_ceil(HEAD_INTERVAL) } else { 0 };
            for sample in (0..heads).map(|i| line[(2 * i + 1) * line.len() / (2 * heads)]) {
                let along = sample.direction * head_size;
                let [tip, left, right] = [
                    along * 0.6,
                    along.perp() * 0.42 - along * 0.6,
                    along.perp() * -0.42 - along * 0.6,
                ]
                .map(|offset| to_canvas(sample.position + offset));
                let color = scale.as_ref().map_or(color, |scale| scale.color(sample.speed));
                self.canvas.triangle(tip, left, right, color);
            }
        }
        Ok(())
    }
}

impl<T: Scalar> Drop for StreamlinesCall<'_, T> {
    fn drop(&mut self) {
        if !self.traced {
            let result = self.draw();
            self.canvas.check(result);
        }
    }
}

/// Samples the flow at a pixel position, by bilinear interpolation between cell centres. Masked
/// and NaN cells get no weight. Returns `None` inside such a cell, or outside the grid.
#[inline]
fn sample<T: Scalar>(
    view: &VectorView<T>,
    placement: &Placement,
    position: DVec2,
) -> Option<FlowSample> {
    let (in_cells, size) = (placement.pixels_to_cells.transform_point2(position), view.grid.size);
    if !(in_cells.cmpge(DVec2::ZERO) & in_cells.cmple(xy(size))).all() {
        return None;
    }
    let from_centers = (in_cells - 0.5).max(DVec2::ZERO);
    let first = [from_centers.x as u32 as usize, from_centers.y as u32 as usize];
    let t = from_centers - xy(first);
    let at = |right: bool, down: bool| {
        let column = (first[0] + usize::from(right)).min(size[0] - 1);
        view.vector((first[1] + usize::from(down)).min(size[1] - 1) * size[0] + column)
    };
    let (mut sum, mut total) = (DVec2::ZERO, 0.0);
    for (right, down) in [(false, false), (true, false), (false, true), (true, true)] {
        let weight = if right { t.x } else { 1.0 - t.x } * if down { t.y } else { 1.0 - t.y };
        let vector = at(right, down);
        if vector.is_finite() {
            (sum, total) = (sum + vector * weight, total + weight);
        } else if (t.x >= 0.5, t.y >= 0.5) == (right, down) {
            return None;
        }
    }
    let (direction, speed) = placement.direction_and_speed(sum)?;
    Some(FlowSample { position, direction, speed: speed / total })
}
