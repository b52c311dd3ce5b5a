//! Fills contours: solid triangles half a pixel inside the edge, and a fringe that fades across it.
//!
//! The shrunken contours are triangulated afresh. Moving the vertices of the first triangulation
//! would fold its slivers over each other, which shows in a translucent fill. A shape with no room
//! for a fringe, such as one with needles or crossings, is filled as [`Spans`] instead.

use super::outline::{Outline, Side};
use super::spans::Spans;
use super::stroke::patch;
use super::{Contours, Triangulator};
use crate::list::{Patch, Shape, recycle};
use crate::{Color, FillRule};
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// Points nearer than this to the one before add nothing visible, in pixels.
const LEAST_STEP: f32 = 0.05;
/// The cosine of the sharpest turn that a fringe can follow: a corner of 35 degrees.
const SHARPEST_TURN: f32 = -0.82;
/// The most corners in a contour that is filled by its ears, the cost of which grows with the square.
const MOST_EARS: usize = 64;
/// A jagged shape with more corners than this is not untangled first. The time for that grows faster
/// than the corners do, and it mends only the pixels at which the outline crosses itself.
const MOST_UNTANGLED: usize = 4096;

#[derive(Default)]
struct Ears {
    clipper: earcut::Earcut<f32>,
    corners: Vec<u16>,
}

#[derive(Default)]
pub(crate) struct Filler {
    ears: Ears,
    pub triangulator: Triangulator,
    pub contours: Contours,
    inner: Contours,
    spans: Spans,
    clipped: [Vec<DVec2>; 2],
}

impl Filler {
    pub(super) fn fill(
        &mut self,
        outline: &Outline,
        rule: FillRule,
        color: Color,
        shapes: &mut Vec<Shape>,
    ) {
        if !self.gather(outline) {
            return;
        }
        let convex = self.contours.len() == 1 && make_convex_positive(&mut self.contours.points);
        let (start, mut touches_itself) = (shapes.len(), false);
        if !convex {
            if self.fill_simple(color, shapes) {
                return;
            }
            let jagged = self.contours.points.len() > MOST_UNTANGLED && !self.fringe(color, shapes);
            shapes.truncate(start);
            if jagged {
                return self.fill_spans(rule, color, shapes);
            }
            self.triangulator.run(&self.contours, rule);
            touches_itself = self.triangulator.border(&mut self.contours);
        }
        if touches_itself || !self.fill_with_fringe(convex, color, shapes) {
            shapes.truncate(start);
            self.fill_spans(FillRule::NonZero, color, shapes);
        }
    }

    fn fill_spans(&mut self, rule: FillRule, color: Color, shapes: &mut Vec<Shape>) {
        self.spans.fill(self.contours.iter().flat_map(edges).map(Into::into), rule, color, shapes);
    }

    /// Adds every contour's fringe, and sets `inner`. False if some part has no room for one.
    fn fringe(&mut self, color: Color, shapes: &mut Vec<Shape>) -> bool {
        self.inner.clear();
        self.contours.iter().all(|contour| add_fringe(contour, color, &mut self.inner, shapes))
    }

    /// Fills one short contour by clipping its ears, which is five times as fast as the general way.
    /// False if it is anything else, or its shrunken sides cross.
    fn fill_simple(&mut self, color: Color, shapes: &mut Vec<Shape>) -> bool {
        if self.contours.len() > 1 || self.contours.points.len() > MOST_EARS {
            return false;
        }
        let contour = &mut self.contours.points;
        if twice_area(contour) < 0.0 {
            contour.reverse();
        }
        let fringed = self.fringe(color, shapes);
        let points = &self.inner.points;
        if !fringed || twice_area(points) <= 0.0 || meets_itself(points) {
            return false;
        }
        let Ears { clipper, corners } = &mut self.ears;
        clipper.earcut_slice(bytemuck::cast_slice(points), &[], corners);
        shapes.extend(corners.as_chunks::<3>().0.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| points[usize::from(corner)]);
            patch(Patch::Solid, [a, b], [c, c], color)
        }));
        true
    }

    /// False if some part is too thin or too sharp.
    fn fill_with_fringe(&mut self, convex: bool, color: Color, shapes: &mut Vec<Shape>) -> bool {
        if !self.fringe(color, shapes) {
            return false;
        }
        let points = &self.inner.points;
        if convex {
            shapes.extend((1..points.len().saturating_sub(1)).step_by(2).map(|i| {
                let last = points[(i + 2).min(points.len() - 1)];
                patch(Patch::Solid, [points[i], points[0]], [points[i + 1], last], color)
            }));
            return true;
        }
        self.triangulator.run(&self.inner, FillRule::NonZero);
        // Where a part is under a pixel thick, its shrunken sides cross or change places.
        let mut surplus = -self.inner.iter().map(twice_area).sum::<f64>();
        for [a, b, c] in self.triangulator.triangles() {
            surplus += twice_area(&[a, b, c]);
            shapes.push(patch(Patch::Solid, [a, b], [c, c], color));
        }
        self.triangulator.vertex_count() == points.len() && surplus < 0.1
    }

    /// Takes the visible part of the outline. False if there is none, or a point is not finite.
    fn gather(&mut self, outline: &Outline) -> bool {
        self.contours.clear();
        for (mut points, _) in outline.contours() {
            if !points.iter().all(|&point| outline.visible.contains(point)) {
                if !points.iter().all(|point| point.abs().cmplt(DVec2::splat(1e300)).all()) {
                    return false;
                }
                let [kept, spare] = &mut self.clipped;
                recycle(kept);
                kept.extend_from_slice(points);
                for side in Side::all(outline.visible) {
                    clip_contour(kept, side, spare);
                    std::mem::swap(kept, spare);
                }
                points = kept;
            }
            points.iter().for_each(|point| self.contours.add(point.as_vec2(), LEAST_STEP));
            self.contours.close(LEAST_STEP);
        }
        self.contours.len() > 0
    }
}

fn clip_contour(points: &[DVec2], side: Side, kept: &mut Vec<DVec2>) {
    recycle(kept);
    for (from, to) in edges(points) {
        if side.holds(from) != side.holds(to) {
            kept.push(side.crossing(from, to));
        }
        if side.holds(to) {
            kept.push(to);
        }
    }
}

/// A closed contour's edges, starting with the one that ends at its first point.
fn edges<P: Copy>(points: &[P]) -> impl Iterator<Item = (P, P)> + Clone {
    points.last().into_iter().chain(points).copied().zip(points.iter().copied())
}

/// 1 or -1, the way a convex contour turns, and 0 for any other.
fn is_convex(points: &[Vec2]) -> i32 {
    let [.., a, b] = *points else { return 0 };
    let (mut before, mut turns, mut reversals, mut heading) = (b - a, [false; 2], 0, 0.0);
    for (from, to) in edges(points) {
        let after = to - from;
        let turn = before.perp_dot(after);
        turns[0] |= turn > 1e-4;
        turns[1] |= turn < -1e-4 || (turn <= 1e-4 && before.dot(after) < 0.0);
        // A star turns one way throughout, but goes round more than once.
        if after.x != 0.0 {
            reversals += usize::from(after.x * heading < 0.0);
            heading = after.x;
        }
        before = after;
    }
    if reversals <= 2 { i32::from(turns[0]) - i32::from(turns[1]) } else { 0 }
}

/// Whether any two edges that are not neighbours cross or touch.
fn meets_itself(points: &[Vec2]) -> bool {
    let parts = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
    };
    // Each edge's least corner and the negative of its greatest. Few boxes meet, and they also tell
    // apart edges that lie along one line.
    let mut boxes = [Vec4::ZERO; MOST_EARS];
    for (own, (a, b)) in boxes.iter_mut().zip(edges(points)) {
        *own = (a.min(b), -a.max(b)).into();
    }
    edges(points).enumerate().any(|(i, edge)| {
        let (limits, end) = (-boxes[i].zwxy(), points.len() - usize::from(i == 0));
        boxes[..end].iter().enumerate().skip(i + 2).any(|(j, other)| {
            other.cmple(limits).all() && {
                let other = (points[j - 1], points[j]);
                parts(edge, other) && parts(other, edge)
            }
        })
    })
}

fn make_convex_positive(points: &mut [Vec2]) -> bool {
    let turn = is_convex(points);
    if turn < 0 {
        points.reverse();
    }
    turn != 0
}

fn twice_area(contour: &[Vec2]) -> f64 {
    edges(contour).map(|(from, to)| from.as_dvec2().perp_dot(to.as_dvec2())).sum()
}

/// Adds the fringe of one contour, and the contour half a pixel inside it. False if a corner is too
/// sharp, or an edge so short that its fringe would fold over.
fn add_fringe(
    contour: &[Vec2],
    color: Color,
    inner: &mut Contours,
    shapes: &mut Vec<Shape>,
) -> bool {
    let normal = |from: Vec2, to: Vec2| (to - from).perp().normalize();
    let miter = |before: Vec2, after: Vec2| {
        let cos = before.dot(after);
        (cos > SHARPEST_TURN).then(|| (before + after) * (0.5 / (1.0 + cos)))
    };
    let &[first, .., second_last, last] = contour else { return false };
    let mut before = normal(last, first);
    let Some(mut start) = miter(normal(second_last, last), before) else { return false };
    for (i, (from, to)) in edges(contour).enumerate() {
        let after = normal(to, contour.get(i + 1).copied().unwrap_or(first));
        let fits = |end: &Vec2| (*end - start).dot(to - from).abs() < from.distance_squared(to);
        let Some(end) = miter(before, after).filter(fits) else { return false };
        shapes.push(patch(
            Patch::Fringe,
            [from + start, to + end],
            [from - start, to - end],
            color,
        ));
        inner.add(to + end, 0.0);
        (start, before) = (end, after);
    }
    inner.close(0.0);
    true
}
