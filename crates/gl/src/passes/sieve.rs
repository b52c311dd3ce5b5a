//! Finds the triangles of a dense mesh that can paint something.
//!
//! llvmpipe shades three vertices and sets up each triangle, on one thread, before it learns that the
//! triangle faces away or falls between samples. Finding that out here takes a fifth of the time.
//! Every doubt is settled by keeping the triangle, so the picture is the same.

use super::smooth::JITTERS;
use crate::device::PIECE;
use glam::{DMat4, DVec2, DVec3, Vec2, Vec3, Vec4, Vec4Swizzles, dvec2};
use glisk_paint::Bounds;
use glisk_paint::list::{Instance, recycle};

/// Smaller meshes take the driver under a millisecond.
pub(super) const LEAST_TRIANGLES: usize = 16_384;
/// How far the driver may put a corner from where it is found here, in pixels. A quarter of this is
/// its snapping to 1/256 of a pixel, and half is allowed for rounding.
const SLACK: f64 = 1.0 / 128.0;
/// Beyond this many periods, `f32` rounds a place by more than is allowed.
const FARTHEST: f32 = 8192.0;

/// Four samples that repeat along x and y.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    /// In pixels.
    period: f64,
    /// In periods, with y up.
    samples: [DVec2; 4],
}

impl Pattern {
    /// The centres of a square of four pixels.
    pub const CENTERS: Self = Self {
        period: 2.0,
        samples: [dvec2(0.25, 0.25), dvec2(0.75, 0.25), dvec2(0.25, 0.75), dvec2(0.75, 0.75)],
    };

    pub fn multisampled() -> Self {
        Self { period: 1.0, samples: JITTERS.map(|jitter| dvec2(0.5 - jitter.x, 0.5 + jitter.y)) }
    }
}

/// How one copy of a mesh is drawn.
pub(super) struct Sight<'a> {
    pub instance: &'a Instance,
    pub clip_from_view: DMat4,
    /// The framebuffer's, in pixels.
    pub size: [u32; 2],
    pub pattern: Pattern,
    /// Whether triangles that run clockwise are drawn, and those that run counter-clockwise.
    pub windings: [bool; 2],
}

#[derive(Default)]
pub struct Sieve {
    /// Each vertex in the framebuffer, in periods. NaN where the driver might disagree.
    places: Vec<Vec2>,
    kept: Vec<[u32; 3]>,
}

impl Sieve {
    pub fn recycle(&mut self) {
        recycle(&mut self.places);
    }

    /// Places `positions`, which lie in `bounds`, and then those of them that `repeats` names.
    pub(super) fn place(
        &mut self,
        sight: &Sight,
        positions: &[Vec3],
        repeats: &[u32],
        bounds: Bounds,
    ) {
        let Instance { origin, axes, .. } = *sight.instance;
        let [x, y, z] = axes.map(|axis| axis.as_dvec3());
        let to_view = DMat4::from_cols(
            x.extend(0.0),
            y.extend(0.0),
            z.extend(0.0),
            origin.as_dvec3().extend(1.0),
        );
        let half = (glisk_paint::xy(sight.size) / 2.0).extend(0.0);
        let to_pixels =
            DMat4::from_translation(half) * DMat4::from_scale(half) * sight.clip_from_view;
        // Rounding grows with the largest terms that are added up, and shrinks with the distance.
        let farthest = bounds.min.abs().max(bounds.max.abs()).extend(1.0);
        let terms = to_pixels.abs() * (to_view.abs() * farthest);
        let rounding = (terms.xy() + terms.w * 2.0 * half.truncate()).max_element()
            * 4.0
            * f64::from(f32::EPSILON);
        let nearest = (rounding / (SLACK / 2.0)) as f32;
        let to_periods = DMat4::from_scale(DVec3::splat(1.0 / sight.pattern.period));
        let matrix = (to_periods * to_pixels * to_view).as_mat4();
        self.places.clear();
        self.places.reserve(positions.len() + repeats.len());
        self.places.extend(positions.iter().map(|position| {
            let point = matrix * position.extend(1.0);
            let place = (point / point.wwww()).xy();
            if point.w > nearest && place.abs().max_element() < FARTHEST {
                place
            } else {
                Vec2::NAN
            }
        }));
        repeats.iter().for_each(|&vertex| self.places.push(self.places[vertex as usize]));
    }

    /// Gives `draw` those of `triangles` that may cover a sample, in order, a piece at a time.
    pub(super) fn sift(
        &mut self,
        sight: &Sight,
        triangles: impl Iterator<Item = [u32; 3]>,
        mut draw: impl FnMut(&[[u32; 3]]),
    ) {
        let Pattern { period, samples } = sight.pattern;
        let test = Test {
            samples: [0, 1].map(|axis| Vec4::from_array(samples.map(|at| at[axis] as f32))),
            slack: (SLACK / period) as f32,
            size: (glisk_paint::xy(sight.size) / period).as_vec2(),
            windings: sight.windings,
        };
        self.kept.resize(PIECE, [0; 3]);
        let (places, kept, mut count) = (&self.places[..], &mut self.kept[..PIECE], 0);
        for triangle in triangles {
            // Whether a small triangle stays is too random for a branch.
            kept[count] = triangle;
            count += usize::from(test.may_paint(triangle.map(|corner| places[corner as usize])));
            if count == PIECE {
                draw(&kept[..std::mem::take(&mut count)]);
            }
        }
        if count > 0 {
            draw(&kept[..count]);
        }
    }
}

/// All in periods.
struct Test {
    /// The four samples' x, and their y.
    samples: [Vec4; 2],
    slack: f32,
    size: Vec2,
    windings: [bool; 2],
}

impl Test {
    #[inline(always)]
    fn may_paint(&self, [a, b, c]: [Vec2; 3]) -> bool {
        // Adding this leaves no fraction.
        const SHIFT: f32 = 1.5 * (1 << 23) as f32;
        let (low, high) = (a.min(b).min(c) - self.slack, a.max(b).max(c) + self.slack);
        let (extent, area) = (high - low, (b - a).perp_dot(c - a));
        // An area is wrong by no more than this for each corner that has moved by the slack.
        let doubt = self.slack * (extent.x + extent.y);
        if area.is_nan() {
            return true;
        }
        let faces_away = !self.windings[usize::from(area > 0.0)] && area.abs() > 2.0 * doubt;
        if faces_away || !(high.cmpge(Vec2::ZERO) & low.cmple(self.size)).all() {
            return false;
        }
        // Under a period across, it can cover only the repeat of each sample nearest its middle.
        let middle = (low + high) * 0.5;
        let nearest = |samples: Vec4, middle: f32| (middle - samples + SHIFT) - SHIFT + samples;
        let (x, y) = (nearest(self.samples[0], middle.x), nearest(self.samples[1], middle.y));
        let side =
            |from: Vec2, to: Vec2| (y - from.y) * (to.x - from.x) - (x - from.x) * (to.y - from.y);
        let sides = [side(a, b), side(b, c), side(c, a)].map(|side| side * area.signum());
        let inside = sides[0].min(sides[1]).min(sides[2]).cmpge(Vec4::splat(-doubt));
        inside.any() | (extent.max_element() >= 1.0)
    }
}
