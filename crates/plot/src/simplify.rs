//! Drops the points of a curve that lie along the way between others.

use glam::{DMat2, DVec2};
use glisk_paint::Canvas;

/// How far a curve may move, in device pixels.
const TOLERANCE: f64 = 0.08;

/// From the canvas's coordinates to device pixels, less the offset.
pub(crate) fn device_axes(canvas: &Canvas) -> DMat2 {
    canvas.current_transform().matrix2 * canvas.scale_factor()
}

/// Fills `kept` with the ends of `line`, and enough of the rest to keep its shape on screen.
///
/// From the last kept point, each later one allows a wedge of directions that pass close to it. A
/// segment grows while its end stays in all the wedges so far (Zhao and Saalfeld's sleeve).
pub(crate) fn simplify(
    mut line: impl Iterator<Item = DVec2>,
    to_pixels: DMat2,
    kept: &mut Vec<DVec2>,
) {
    kept.clear();
    let Some(mut anchor) = line.next() else { return };
    kept.push(anchor);
    // Zero sides allow every direction.
    let (mut last, mut reach, mut sides) = (None, 0.0, [DVec2::ZERO; 2]);
    for point in line {
        let mut way = to_pixels * (point - anchor);
        let within = sides[0].perp_dot(way) >= 0.0 && way.perp_dot(sides[1]) >= 0.0;
        if let Some(last) = last.filter(|_| !(within && way.length_squared() >= reach)) {
            kept.push(last);
            (anchor, way, sides) = (last, to_pixels * (point - last), [DVec2::ZERO; 2]);
        }
        (last, reach) = (Some(point), way.length_squared());
        let aside = way.perp() * (TOLERANCE / reach.max(TOLERANCE * TOLERANCE).sqrt());
        if sides[0].perp_dot(way - aside) >= 0.0 {
            sides[0] = way - aside;
        }
        if (way + aside).perp_dot(sides[1]) >= 0.0 {
            sides[1] = way + aside;
        }
    }
    kept.extend(last);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(point: DVec2, line: &[DVec2]) -> f64 {
        let to_segment = |ends: &[DVec2]| {
            let way = ends[1] - ends[0];
            let share = ((point - ends[0]).dot(way) / way.length_squared()).clamp(0.0, 1.0);
            point.distance(ends[0] + way * share)
        };
        line.windows(2).map(to_segment).fold(f64::MAX, f64::min)
    }

    #[test]
    fn a_smooth_curve_loses_most_points_and_a_jagged_one_keeps_its_shape() {
        let mut random = fastrand::Rng::with_seed(3);
        let circle = (0..=4000).map(|i| DVec2::from_angle(f64::from(i) / 636.0) * 200.0);
        let walk = (0..2000).scan(DVec2::ZERO, |at, _| {
            *at += DVec2::from_angle(random.f64() * 7.0) * random.f64().powi(4);
            Some(*at)
        });
        let mut kept = Vec::new();
        for (line, most) in [(circle.collect::<Vec<_>>(), 130), (walk.collect(), 2000)] {
            simplify(line.iter().copied(), DMat2::IDENTITY, &mut kept);
            assert!(kept.len() <= most, "{}", kept.len());
            assert_eq!((kept.first(), kept.last()), (line.first(), line.last()));
            assert!(line.iter().all(|&point| distance(point, &kept) <= TOLERANCE * 1.001));
        }
    }

    #[test]
    fn a_gap_keeps_the_points_on_both_sides() {
        let at = |x: i32| if x == 5 { DVec2::NAN } else { DVec2::X * f64::from(x) };
        let mut kept = Vec::new();
        simplify((0..10).map(at), DMat2::IDENTITY, &mut kept);
        assert_eq!(format!("{kept:?}"), format!("{:?}", [0, 4, 5, 6, 9].map(at)));
    }
}
