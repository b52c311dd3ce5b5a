//! Turns lines and curves into contours of straight segments, in device pixels.

use crate::list::recycle;
use crate::path::Step;
use crate::{Path, Point, Rect, xy};
use glam::{DAffine2, DVec2};
use std::ops::Range;

/// How far a segment may stray from its curve, in pixels.
pub(super) const TOLERANCE: f64 = 0.05;

#[derive(Default)]
pub(crate) struct Outline {
    transform: DAffine2,
    /// Nothing outside this shows, so curves there may be coarse.
    pub(super) visible: Rect,
    points: Vec<DVec2>,
    /// Where each contour ends in `points`, and whether it is closed.
    ends: Vec<(usize, bool)>,
    /// Which points lie within a curve, and so are not corners. It stops at the last that does.
    smooth: Vec<bool>,
    /// Whether this frame has begun one.
    used: bool,
}

impl Outline {
    pub(super) fn begin(&mut self, transform: DAffine2, visible: Rect) {
        (self.transform, self.visible, self.used) = (transform, visible, true);
        recycle(&mut self.points);
        recycle(&mut self.ends);
        recycle(&mut self.smooth);
    }

    /// Ends a frame. True if it had no use for the memory of an earlier, huge outline.
    pub(super) fn end_frame(&mut self) -> bool {
        !std::mem::take(&mut self.used) && self.points.capacity() > 1 << 16
    }

    pub(super) fn contours(&self) -> impl Iterator<Item = (&[DVec2], bool)> {
        self.ends.iter().scan(0, |start, &(end, closed)| {
            Some((&self.points[std::mem::replace(start, end)..end], closed))
        })
    }

    /// Whether the point at `index`, counting through all the contours, lies within a curve.
    #[inline]
    pub(super) fn is_smooth(&self, index: usize) -> bool {
        self.smooth.get(index) == Some(&true)
    }

    pub fn end_contour(&mut self, closed: bool) {
        if self.ends.last().map_or(0, |last| last.0) < self.points.len() {
            self.ends.push((self.points.len(), closed));
        }
    }

    pub fn lines<P: Point<2>>(&mut self, points: &[P]) {
        let transform = self.transform;
        self.points.extend(points.iter().map(|&point| transform.transform_point2(xy(point))));
    }

    pub fn arc(&mut self, center: DVec2, radii: DVec2, angles: Range<f64>) {
        let center = self.transform.transform_point2(center);
        let (x, y) =
            (self.transform.matrix2.x_axis * radii.x, self.transform.matrix2.y_axis * radii.y);
        let at = |angle: f64| {
            let (sin, cos) = angle.sin_cos();
            center + x * cos + y * sin
        };
        self.points.push(at(angles.start));
        self.curve(&at, angles, x.length().hypot(y.length()));
    }

    pub fn path(&mut self, path: &Path) {
        let transform = self.transform;
        for step in &path.steps {
            match *step {
                Step::Move(point) => {
                    self.end_contour(false);
                    self.lines(&[point]);
                }
                Step::Line(point) => self.lines(&[point]),
                Step::Cubic(controls) => {
                    let a = self.points.last().copied().unwrap_or_default();
                    let [b, c, d] = controls.map(|point| transform.transform_point2(point));
                    let at = |t: f64| {
                        let middle = b.lerp(c, t);
                        a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
                    };
                    let bend = 6.0 * (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
                    self.curve(&at, 0.0..1.0, bend);
                }
                Step::Close => self.end_contour(true),
            }
        }
        self.end_contour(false);
    }

    /// Adds the curve after its first point. `bend` bounds its second derivative.
    fn curve(&mut self, at: &impl Fn(f64) -> DVec2, range: Range<f64>, bend: f64) {
        self.smooth.resize(self.points.len(), false);
        self.flatten(at, range, bend);
        self.smooth.resize(self.points.len().saturating_sub(1).max(self.smooth.len()), true);
    }

    fn flatten(&mut self, at: &impl Fn(f64) -> DVec2, Range { start, end }: Range<f64>, bend: f64) {
        let sag = bend * (end - start).powi(2) / 8.0;
        // Round a vast stroke the view is vast too, and `f32` holds no finer detail than this.
        let tolerance = TOLERANCE.max(self.visible.width() * 1e-6);
        let steps = (sag / tolerance).sqrt().ceil();
        if steps <= 64.0 {
            self.points
                .extend((1..=steps as usize).map(|i| at(start + (end - start) * i as f64 / steps)));
            return;
        }
        // A deep zoom makes curves huge. Halving finds the part in view without visiting the rest.
        let around = Rect::between(at(start), at(end)).inset(-sag);
        if sag < 1e18 && around.overlaps(self.visible) {
            let middle = (start + end) / 2.0;
            self.flatten(at, start..middle, bend);
            self.flatten(at, middle..end, bend);
        } else {
            self.points.push(at(end));
        }
    }
}

/// The part of a segment that lies in `rect`. Ends that are inside come back exactly.
pub(super) fn clip_segment(mut start: DVec2, mut end: DVec2, rect: Rect) -> Option<[DVec2; 2]> {
    if !(end - start).is_finite() {
        return None;
    }
    for side in Side::all(rect) {
        match (side.holds(start), side.holds(end)) {
            (true, true) => {}
            (false, false) => return None,
            (true, false) => end = side.crossing(start, end),
            (false, true) => start = side.crossing(end, start),
        }
    }
    Some([start, end])
}

/// One of the four half planes whose common part is a rectangle.
#[derive(Clone, Copy)]
pub(super) struct Side {
    axis: usize,
    limit: f64,
    sign: f64,
}

impl Side {
    pub fn all(rect: Rect) -> [Self; 4] {
        let side = |axis: usize, corner: DVec2, sign| Self { axis, limit: corner[axis], sign };
        [
            side(0, rect.min, 1.0),
            side(1, rect.min, 1.0),
            side(0, rect.max, -1.0),
            side(1, rect.max, -1.0),
        ]
    }

    pub fn holds(self, point: DVec2) -> bool {
        (point[self.axis] - self.limit) * self.sign >= 0.0
    }

    pub fn crossing(self, a: DVec2, b: DVec2) -> DVec2 {
        // Measuring from the nearer end keeps the precision when the other is very far away.
        let distance = |point: DVec2| (point[self.axis] - self.limit).abs();
        let (near, far) = if distance(a) <= distance(b) { (a, b) } else { (b, a) };
        let mut point = near + (far - near) * (distance(near) / (distance(near) + distance(far)));
        point[self.axis] = self.limit;
        point
    }
}
