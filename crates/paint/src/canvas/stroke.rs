//! Strokes contours as patches that know their distance from the centre line.
//!
//! Along a gentle curve neighbouring patches share corners, so they neither gap nor overlap. A
//! sharp corner is two square ends and a wedge, which overlap on its inner side; a translucent
//! stroke is then drawn as a union (see [`Batch::unions`](crate::list::Batch::unions)).

use super::batch::{HUGE, Placement};
use super::outline::{Outline, TOLERANCE, clip_segment};
use crate::list::{Patch, Shape, ShapeKind, recycle};
use crate::{Cap, Color, Join, Stroke};
use glam::{DVec2, Vec2};
use std::f32::consts::{PI, TAU};

/// Points nearer than this to the one before add nothing visible, in pixels.
const LEAST_STEP: f32 = 0.2;
/// The longest mitre, in half widths from the corner, as in SVG.
const MITER_LIMIT: f32 = 4.0;
/// How far the two sides of a sharp corner run on under its wedge, in pixels. GL rounds corners to
/// a sixteenth of a pixel at worst, which would open pinholes where they only met.
const LAP: f32 = 1.0 / 16.0;

#[derive(Default)]
pub(super) struct Stroker {
    /// The visible, unbroken stretch being gathered.
    run: Vec<Knot>,
    dash: Vec<Knot>,
    /// Whether the next dash is the first of a closed contour.
    at_seam: bool,
    /// That dash, held back in case the last one runs on into it.
    first_dash: Vec<Knot>,
}

/// A point, and whether it lies within a curve, where any join is round.
type Knot = (Vec2, bool);

struct Pen<'a> {
    half: f32,
    /// Half the width and the antialiased half pixel.
    reach: f32,
    join: Join,
    cap: Cap,
    color: Color,
    /// Dash and gap, in pixels.
    pattern: Option<[f64; 2]>,
    shapes: &'a mut Vec<Shape>,
    /// Whether to find out if patches can overlap, which costs a little.
    watch_overlaps: bool,
    overlaps: bool,
    /// Radians turned so far.
    turning: f32,
    /// The direction of a dash that has no length.
    heading: Vec2,
}

impl Stroker {
    /// Appends the stroke's patches, and says whether they may overlap. `unit` is the pixels in
    /// one of the stroke's units.
    pub fn stroke(
        &mut self,
        outline: &Outline,
        stroke: Stroke,
        (unit, width): (f64, f64),
        watch_overlaps: bool,
        shapes: &mut Vec<Shape>,
    ) -> bool {
        let pattern = stroke.dash.map(|dash| dash.map(|length| length * unit));
        let (width, mut color) = hairline(unit * width, stroke.color);
        // Dashes too fine to tell apart show as a solid line: a paler one, unless caps fill the gaps.
        let finest = (width * if stroke.cap == Cap::Butt { 1e-3 } else { 0.05 }).max(1.0);
        let too_fine = pattern.filter(|[dash, gap]| dash + gap < finest && *gap > 0.0);
        if let (Some([dash, gap]), Cap::Butt) = (too_fine, stroke.cap) {
            color.a = (f64::from(color.a) * dash / (dash + gap)) as u8;
        }
        let pattern = pattern.filter(|[dash, gap]| dash + gap >= finest && *gap > 0.0);
        let half = (width / 2.0) as f32;
        let (join, cap, reach) = (stroke.join, stroke.cap, half + 0.5);
        // A corner that falls in a gap is never visited, so dashes cannot count their turning.
        let bends = outline.contours().any(|(points, closed)| closed || points.len() > 2);
        let overlaps =
            outline.contours().count() > 1 || (pattern.is_some() && (bends || cap != Cap::Butt));
        let mut pen = Pen {
            half,
            reach,
            join,
            cap,
            color,
            pattern,
            shapes,
            watch_overlaps,
            overlaps,
            turning: 0.0,
            heading: Vec2::X,
        };
        let mut start = 0;
        for (points, closed) in outline.contours() {
            self.contour(points, closed, outline, |i| outline.is_smooth(start + i), &mut pen);
            start += points.len();
            // Without turning this far a line cannot come back to itself.
            pen.overlaps |= pen.turning > if closed { TAU + 0.1 } else { PI };
        }
        pen.overlaps
    }

    /// Splits a contour where it leaves the view or, if it is open, is not finite.
    fn contour(
        &mut self,
        points: &[DVec2],
        closed: bool,
        outline: &Outline,
        smooth: impl Fn(usize) -> bool,
        pen: &mut Pen,
    ) {
        let visible = outline.visible;
        recycle(&mut self.run);
        // A closed contour that is cut open starts out of view, so that its seam does not show.
        let outside = points.iter().position(|&point| !visible.contains(point));
        if outside.is_none() && pen.pattern.is_none() {
            for (i, point) in points.iter().enumerate() {
                add_point(&mut self.run, (point.as_vec2(), smooth(i)));
            }
            return pen.run(&mut self.run, closed);
        }
        if closed && !points.iter().all(|point| point.is_finite()) {
            return;
        }
        let first = outside.filter(|_| closed && pen.pattern.is_none()).unwrap_or(0);
        self.at_seam = closed && visible.contains(points[0]);
        let (mut from, mut travelled, mut run_start) = (points[first], 0.0, 0.0);
        for i in (first + 1..points.len()).chain(0..first + usize::from(closed)) {
            let to = points[i];
            let inside = clip_segment(from, to, visible);
            if let Some([start, end]) = inside {
                if self.run.is_empty() {
                    run_start = travelled + from.distance(start);
                    self.run.push((start.as_vec2(), false));
                }
                add_point(&mut self.run, (end.as_vec2(), smooth(i)));
            }
            if inside.is_none_or(|[_, end]| end != to) {
                pen.overlaps |= !self.run.is_empty();
                self.flush(run_start, false, pen);
            }
            if pen.pattern.is_some() && from.distance(to).is_finite() {
                travelled += from.distance(to);
            }
            from = to;
        }
        self.flush(run_start, true, pen);
        pen.run(&mut self.first_dash, false);
        self.first_dash.clear();
    }

    /// Strokes the gathered run, which starts `travelled` pixels along its contour, and may be
    /// its `last`.
    fn flush(&mut self, travelled: f64, last: bool, pen: &mut Pen) {
        match pen.pattern {
            Some([dash, gap]) if !self.run.is_empty() => {
                let phase = travelled % (dash + gap);
                let mut down = phase <= dash;
                let mut left = if down { dash - phase } else { dash + gap - phase };
                self.dash.clear();
                self.dash.push(self.run[0]);
                for pair in self.run.windows(2) {
                    let length = f64::from(pair[0].0.distance(pair[1].0));
                    pen.heading = (pair[1].0 - pair[0].0).normalize_or(pen.heading);
                    while left < length {
                        let point = (pair[0].0.lerp(pair[1].0, (left / length) as f32), false);
                        if down {
                            add_point(&mut self.dash, point);
                            match std::mem::take(&mut self.at_seam) {
                                true => self.first_dash.extend_from_slice(&self.dash),
                                false => pen.run(&mut self.dash, false),
                            }
                        }
                        self.dash.clear();
                        self.dash.push(point);
                        down = !down;
                        left += if down { dash } else { gap };
                    }
                    left -= length;
                    add_point(&mut self.dash, pair[1]);
                }
                if down && last {
                    self.first_dash.drain(..).for_each(|point| add_point(&mut self.dash, point));
                }
                if down {
                    // One dash may go the whole way round.
                    pen.run(&mut self.dash, last && self.at_seam);
                }
                self.at_seam = false;
            }
            _ => pen.run(&mut self.run, false),
        }
        self.run.clear();
    }
}

/// The width and colour at which to draw a line: one under a pixel wide is a paler one of a pixel.
/// At its true width it would break up into steps.
#[inline]
pub(super) fn hairline(width: f64, color: Color) -> (f64, Color) {
    if width > 0.0 && width < 1.0 {
        return (1.0, Color { a: (f64::from(color.a) * width + 0.5) as u8, ..color });
    }
    (width, color)
}

#[inline]
fn add_point(points: &mut Vec<Knot>, point: Knot) {
    match points.last_mut() {
        Some(last) if last.0.distance_squared(point.0) < LEAST_STEP * LEAST_STEP => {
            last.1 &= point.1
        }
        _ => points.push(point),
    }
}

#[derive(Clone, Copy)]
struct Segment {
    direction: Vec2,
    length: f32,
}

impl Segment {
    #[inline]
    fn between(from: Vec2, to: Vec2) -> Self {
        let length = from.distance(to);
        Self { direction: (to - from) / length, length }
    }
}

/// The two corners of a patch's end, left and right.
type Rib = [Vec2; 2];

impl Pen<'_> {
    fn run(&mut self, points: &mut Vec<Knot>, closed: bool) {
        while closed
            && points.len() > 1
            && points[0].0.distance(points[points.len() - 1].0) < LEAST_STEP
        {
            points.pop();
        }
        let (&[(first, _), ..], &[.., (last, _)]) = (&points[..], &points[..]) else { return };
        let count = points.len();
        if count == 1 && self.cap == Cap::Butt {
            return;
        }
        // Most dashes are one straight piece.
        if count == 2 && self.cap == Cap::Butt && self.half < HUGE as f32 {
            let bar = Placement::bar(first.as_dvec2(), last.as_dvec2(), f64::from(self.half) * 2.0);
            return self.shapes.push(bar.shape(ShapeKind::Box, self.color));
        }
        let closed = closed && count > 2;
        let mut segment = match count {
            1 => Segment { direction: self.heading, length: 0.0 },
            _ => Segment::between(first, points[1].0),
        };
        let [seam, mut rib] = match closed {
            true => self.corner(points[0], Segment::between(last, first), segment),
            false => [self.end(first, -segment.direction, segment.length); 2],
        };
        if !closed {
            rib.reverse();
        }
        for i in 1..count - usize::from(!closed) {
            let next =
                Segment::between(points[i].0, points[if i + 1 == count { 0 } else { i + 1 }].0);
            let [arriving, leaving] = self.corner(points[i], segment, next);
            self.patch(Patch::Span, rib, arriving);
            (rib, segment) = (leaving, next);
        }
        let end = if closed { seam } else { self.end(last, segment.direction, segment.length) };
        self.patch(Patch::Span, rib, end);
    }

    /// Adds the cap that faces `outward`, and gives the rib at which the line meets it.
    fn end(&mut self, point: Vec2, outward: Vec2, room: f32) -> Rib {
        let side = outward.perp() * self.reach;
        let rib = |at: Vec2| [at + side, at - side];
        if self.cap == Cap::Round {
            // The line stops short, so that the fan's centre is a corner of its neighbour too.
            let back = outward * (room / 4.0).min(2.0 * LAP);
            let inner = rib(point - back);
            self.patch(Patch::Notch, inner, [point; 2]);
            self.fan(point, inner, side, -PI);
            return inner;
        }
        let beyond = if self.cap == Cap::Square { self.half } else { 0.0 };
        let inner = rib(point + outward * (beyond - 0.5).max(-room / 2.0));
        self.patch(Patch::End, inner, rib(point + outward * (beyond + 0.5)));
        inner
    }

    /// Adds any join, and gives the ribs at which the line arrives and leaves.
    #[inline]
    fn corner(&mut self, (point, smooth): Knot, before: Segment, after: Segment) -> [Rib; 2] {
        let (cos, sin) =
            (before.direction.dot(after.direction), before.direction.perp_dot(after.direction));
        if self.watch_overlaps {
            self.turning += sin.atan2(cos).abs();
        }
        let sides = [before, after].map(|segment| segment.direction.perp() * self.reach);
        // The mitre's length in half widths, squared, is 2 / (1 + cos).
        let join = if smooth { Join::Round } else { self.join };
        let longest =
            if join == Join::Miter { MITER_LIMIT } else { 1.0 + TOLERANCE as f32 / self.half };
        let mitred = (1.0 + cos) * longest.min(MITER_LIMIT).powi(2) >= 2.0;
        let miter = (sides[0] + sides[1]) / (1.0 + cos);
        let fits = self.reach * sin.abs() <= (1.0 + cos) * 0.5 * before.length.min(after.length);
        if mitred && fits {
            return [[point + miter, point - miter]; 2];
        }
        self.overlaps = true;
        let outer = if sin > 0.0 { -1.0 } else { 1.0 };
        let [from, to] = sides.map(|side| side * outer);
        let mut lap = LAP;
        if mitred {
            self.wedge(point, [from, miter * outer, to].map(|spoke| point + spoke));
        } else if join == Join::Round {
            self.fan(point, [point + from, point + to], from, -outer * sin.atan2(cos).abs());
        } else if cos > -0.5 || self.half < 1.0 {
            self.wedge(point, [from, to, to].map(|spoke| point + spoke));
        } else {
            // So flat a wedge has no room to fade across, so the corner ends as a cap does.
            let outward = (before.direction - after.direction).normalize();
            let back = (0.5 + 0.5 * from.dot(outward) / self.reach) / before.direction.dot(outward);
            let rib = [point + from - before.direction * back, point + to + after.direction * back];
            let (c, root) =
                ([rib[0].distance(rib[1]) / 2.0 - 0.5, 0.0], point - outward * 1.2 * back);
            let beyond = [(Patch::Notch, [root; 2]), (Patch::End, rib.map(|at| at + outward))];
            let color = self.color;
            self.shapes
                .extend(beyond.map(|(kind, far)| Shape { c, ..patch(kind, rib, far, color) }));
            lap = (LAP - back).max(-before.length.min(after.length) / 2.0);
        }
        let rib = |at: Vec2, side: Vec2| [at + side, at - side];
        [
            rib(point + before.direction * lap, sides[0]),
            rib(point - after.direction * lap, sides[1]),
        ]
    }

    /// Fills a turn of `angle` radians, which starts along `spoke`, between two corners.
    fn fan(&mut self, center: Vec2, [mut from, to]: [Vec2; 2], mut spoke: Vec2, angle: f32) {
        let step = (8.0 * TOLERANCE as f32 / self.reach).sqrt();
        let wedges = (angle.abs() / (2.0 * step)).ceil().clamp(1.0, 256.0);
        let turn = Vec2::from_angle(angle / (2.0 * wedges));
        for left in (0..wedges as usize).rev() {
            let middle = turn.rotate(spoke);
            spoke = turn.rotate(middle);
            let next = if left == 0 { to } else { center + spoke };
            self.wedge(center, [from, center + middle, next]);
            from = next;
        }
    }

    fn wedge(&mut self, center: Vec2, [from, middle, to]: [Vec2; 3]) {
        self.patch(Patch::Wedge, [from, center], [middle, to]);
    }

    #[inline]
    fn patch(&mut self, kind: Patch, first: Rib, second: Rib) {
        self.shapes.push(Shape { c: [self.half, 0.0], ..patch(kind, first, second, self.color) });
    }
}

#[inline]
pub(super) fn patch(kind: Patch, [a, b]: Rib, [c, d]: Rib, color: Color) -> Shape {
    let (kind, detail) = (ShapeKind::Patch as u8, kind as u8);
    Shape {
        a: [a.x, a.y, b.x, b.y],
        b: [c.x, c.y, d.x, d.y],
        color,
        kind,
        detail,
        ..Shape::default()
    }
}
