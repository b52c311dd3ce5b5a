//! Arcs, sectors and rings.

use super::Canvas;
use super::batch::Placement;
use super::stroke::hairline;
use crate::list::{Shape, ShapeKind};
use crate::{Cap, Color, FillRule, Paint, Point, Scalar, Stroke, xy};
use glam::{DVec2, Vec2};
use std::f64::consts::TAU;
use std::ops::{Range, RangeInclusive};

/// The outer radii, in pixels, of sectors that are one record. The shader's edges are too rough for
/// smaller ones, and the rectangle round a larger one may waste more pixels than an outline costs.
const SIMPLE_RADII: RangeInclusive<f64> = 3.0..=40.0;

impl Canvas {
    /// A line along part of a circle. Angles are radians from x towards y: clockwise, in pixels.
    pub fn arc<'a>(
        &mut self,
        center: impl Point<2>,
        radius: impl Scalar,
        angles: Range<impl Scalar>,
        paint: impl Into<Paint<'a>>,
    ) {
        let (paint, (angles, whole)) = (paint.into(), sweep(angles));
        let (width, color) = hairline(self.state.pixels(paint.pen.width), paint.pen.color);
        let radii = [-0.5, 0.5].map(|side| radius.to_f64() + side * width / self.state.unit);
        let plain = !whole && paint.pen.cap == Cap::Butt && paint.pen.dash.is_none();
        if plain && self.try_sector(xy(center), radii, &angles, color, paint) {
            return;
        }
        self.outlined(Paint { filled: false, ..paint }, FillRule::EvenOdd, |outline| {
            outline.arc(xy(center), DVec2::splat(radius.to_f64()), angles);
            outline.end_contour(whole);
        });
    }

    /// A slice of a pie.
    pub fn sector<'a>(
        &mut self,
        center: impl Point<2>,
        radius: impl Scalar,
        angles: Range<impl Scalar>,
        paint: impl Into<Paint<'a>>,
    ) {
        self.ring_sector(center, 0.0..radius.to_f64(), angles, paint);
    }

    /// The band between two circles.
    pub fn ring<'a>(
        &mut self,
        center: impl Point<2>,
        radii: Range<impl Scalar>,
        paint: impl Into<Paint<'a>>,
    ) {
        let (paint, inner, outer) = (paint.into(), radii.start.to_f64(), radii.end.to_f64());
        if paint.filled && self.state.similar && inner > 0.0 {
            let pen = Stroke::new(crate::Size::World((outer - inner).abs()), paint.pen.color);
            return self.circle(
                center,
                (inner + outer) / 2.0,
                Paint { pen, filled: false, ..paint },
            );
        }
        self.ring_sector(center, radii, 0.0..TAU, paint);
    }

    /// Part of a ring, as on a gauge.
    pub fn ring_sector<'a>(
        &mut self,
        center: impl Point<2>,
        radii: Range<impl Scalar>,
        angles: Range<impl Scalar>,
        paint: impl Into<Paint<'a>>,
    ) {
        let (center, (angles, whole)) = (xy(center), sweep(angles));
        let (paint, radii) = (paint.into(), [radii.start, radii.end].map(Scalar::to_f64));
        if paint.filled && !whole && self.try_sector(center, radii, &angles, paint.pen.color, paint)
        {
            return;
        }
        let [inner, outer] = radii.map(DVec2::splat);
        self.outlined(paint, FillRule::EvenOdd, |outline| {
            outline.arc(center, outer, angles.clone());
            if whole {
                outline.end_contour(true);
            }
            if !(whole && inner.x == 0.0) {
                outline.arc(center, inner, angles.end..angles.start);
                outline.end_contour(true);
            }
        });
    }

    /// Fills part of a ring as one record, if one suits it.
    fn try_sector(
        &mut self,
        center: DVec2,
        radii: [f64; 2],
        angles: &Range<f64>,
        color: Color,
        paint: Paint,
    ) -> bool {
        let (state, [inner, outer]) = (&self.state, radii.map(|radius| radius * self.state.unit));
        let half_angle = (angles.end - angles.start).abs() / 2.0;
        let suits = state.similar
            && SIMPLE_RADII.contains(&outer)
            && (inner == 0.0 || (1.0..outer).contains(&inner))
            && half_angle > 0.0;
        let placement = Placement::round(state.place(center), outer);
        if suits && placement.shows(state) {
            let middle = Vec2::from_angle(((angles.start + angles.end) / 2.0) as f32);
            let middle = (state.transform.matrix2 * middle.as_dvec2() / state.unit).as_vec2();
            let (half, mut shape) =
                (Vec2::from_angle(half_angle as f32), placement.shape(ShapeKind::Sector, color));
            shape.a[3] = inner as f32;
            self.add_shape(
                Shape { b: [middle.x, middle.y, half.x, half.y], ..shape },
                paint.gradient,
            );
        }
        suits
    }
}

/// The angles held to one turn, and whether they make a whole one.
fn sweep(angles: Range<impl Scalar>) -> (Range<f64>, bool) {
    let turn = (angles.end.to_f64() - angles.start.to_f64()).clamp(-TAU, TAU);
    let start = angles.start.to_f64() % TAU;
    (start..start + turn, turn.abs() > TAU - 1e-6)
}
