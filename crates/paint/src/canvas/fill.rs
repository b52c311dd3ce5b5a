//! Fills contours: solid triangles half a pixel inside the edge, and a fringe that fades across it.
//!
//! The shrunken contours are triangulated afresh. Moving the vertices of the first triangulation
//! would fold its slivers over each other, which shows in a translucent fill.

use super::outline::{Outline, Side};
use super::stroke::patch;
use super::{Contours, Triangulator};
use crate::list::{Patch, Shape, recycle};
use crate::{Color, FillRule};
use glam::{DVec2, Vec2};

/// Points nearer than this to the one before add nothing visible, in pixels.
const LEAST_STEP: f32 = 0.05;

#[derive(Default)]
pub(crate) struct Filler {
    pub triangulator: Triangulator,
    pub contours: Contours,
    inner: Contours,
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
        if !convex {
            self.triangulator.run(&self.contours, rule);
            self.triangulator.border(&mut self.contours, LEAST_STEP);
        }
        // A shape under a pixel thick has no room to shrink, and fades instead.
        let thickness = thickness(&self.contours).min(1.0);
        let color = Color { a: (f32::from(color.a) * thickness + 0.5) as u8, ..color };
        if color.a == 0 {
            return;
        }
        self.inner.clear();
        for contour in self.contours.iter() {
            add_fringe(contour, thickness / 2.0, color, &mut self.inner, shapes);
        }
        if convex && is_convex(&self.inner.points) != 0 {
            let points = &self.inner.points;
            shapes.extend((1..points.len().saturating_sub(1)).step_by(2).map(|i| {
                let last = points[(i + 2).min(points.len() - 1)];
                patch(Patch::Solid, [points[i], points[0]], [points[i + 1], last], color)
            }));
        } else {
            self.triangulator.run(&self.inner, FillRule::NonZero);
            shapes.extend(
                self.triangulator
                    .triangles()
                    .map(|[a, b, c]| patch(Patch::Solid, [a, b], [c, c], color)),
            );
        }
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
        turns[1] |= turn < -1e-4;
        // A star turns one way throughout, but goes round more than once.
        if after.x != 0.0 {
            reversals += usize::from(after.x * heading < 0.0);
            heading = after.x;
        }
        before = after;
    }
    if reversals <= 2 { i32::from(turns[0]) - i32::from(turns[1]) } else { 0 }
}

fn make_convex_positive(points: &mut [Vec2]) -> bool {
    let turn = is_convex(points);
    if turn < 0 {
        points.reverse();
    }
    turn != 0
}

/// The mean thickness: exact for a long thin strip.
fn thickness(contours: &Contours) -> f32 {
    let (mut twice_area, mut perimeter) = (0.0, f32::MIN_POSITIVE);
    for contour in contours.iter() {
        for (from, to) in edges(contour) {
            twice_area += (from - contour[0]).perp_dot(to - from);
            perimeter += from.distance(to);
        }
    }
    twice_area / perimeter
}

/// Adds the fringe of one contour, and the contour `inset` pixels inside it.
fn add_fringe(
    contour: &[Vec2],
    inset: f32,
    color: Color,
    inner: &mut Contours,
    shapes: &mut Vec<Shape>,
) {
    let count = contour.len();
    let corner = |i: usize| {
        let point = contour[i];
        let before = point - contour[if i == 0 { count - 1 } else { i - 1 }];
        let after = contour[if i + 1 == count { 0 } else { i + 1 }] - point;
        let lengths = [before.length(), after.length()];
        let normals = [before.perp() / lengths[0], after.perp() / lengths[1]];
        let miter = (normals[0] + normals[1]) / (1.0 + normals[0].dot(normals[1])).max(1e-6);
        // A needle's mitre is endless. It may run into the needle, but not far out of its tip.
        let (room, tip) = ((lengths[0].min(lengths[1]) / 2.0).max(1.0), 2.0);
        let (inward, outward) =
            if before.perp_dot(after) > 0.0 { (room, tip) } else { (tip, room) };
        [
            point + (miter * inset).clamp_length_max(inward),
            point - (miter * (1.0 - inset)).clamp_length_max(outward),
        ]
    };
    let mut from = corner(count - 1);
    for i in 0..count {
        let to = corner(i);
        shapes.push(patch(Patch::Fringe, [from[0], to[0]], [from[1], to[1]], color));
        inner.add(to[0], 0.0);
        from = to;
    }
    inner.close(0.0);
}
