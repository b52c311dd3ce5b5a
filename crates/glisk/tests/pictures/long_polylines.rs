//! Polylines of many thousands of points, which the GPU expands.

use crate::fixture::{WHITE, dimmed, skia_stroke};
use crate::support::{assert_alike, assert_all_differ, distance, offscreen, picture, pictures};
use glisk::GlLevel;
use glisk::prelude::*;
use tiny_skia as skia;

const SIZE: [u32; 2] = [160, 120];
/// A polyline of this many points is long under either tuning.
const LONG: usize = 32_768;

/// The same line, with its last point repeated until it counts as long.
fn lengthened(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mut points = points.to_vec();
    points.resize(LONG.max(points.len()), points[points.len() - 1]);
    points
}

fn with_skia(points: &[[f64; 2]], stroke: Stroke) -> Image {
    let mut path = skia::PathBuilder::new();
    for run in points.split(|point| point[0].is_nan()) {
        path.move_to(run[0][0] as f32, run[0][1] as f32);
        run[1..].iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
    }
    dimmed(&skia_stroke(SIZE, &path.finish().unwrap(), stroke), f64::from(stroke.color.a) / 255.0)
}

/// A noisy trace with `count` samples across the picture, and a spike of one sample each way.
fn trace(count: usize) -> Vec<[f64; 2]> {
    let mut random = fastrand::Rng::with_seed(5);
    let mut sample = |i: usize| {
        let x = 160.0 * i as f64 / count as f64;
        [x, 60.0 + 25.0 * (x / 15.0).sin() + 12.0 * (random.f64() - 0.5)]
    };
    let mut points = Vec::from_iter((0..count).map(&mut sample));
    (points[count / 4][1], points[count / 2][1]) = (5.0, 115.0);
    points
}

#[test]
fn every_join_and_cap_matches_another_rasteriser() {
    let nan = [f64::NAN; 2];
    let points = [
        [15.0, 20.0],
        [60.0, 14.0],
        [100.0, 22.0],
        [70.0, 50.0],
        [140.0, 55.0],
        [140.0, 20.0],
        nan,
        [20.0, 60.0],
        [50.0, 105.0],
        [56.0, 65.0],
        [90.0, 100.0],
        [400.0, 90.0],
        [120.0, 75.0],
    ];
    for level in crate::support::LEVELS {
        let mut canvas = offscreen(level, SIZE);
        for (join, cap) in
            [(Join::Miter, Cap::Butt), (Join::Round, Cap::Square), (Join::Bevel, Cap::Round)]
        {
            for color in [WHITE, WHITE.alpha(0.5)] {
                let stroke = Stroke::new(9, color).join(join).cap(cap);
                canvas.clear(Color::BLACK);
                canvas.polyline(&lengthened(&points), stroke);
                let name = format!("long polyline {level:?} {join:?} {}", color.a);
                assert_alike(&name, canvas.pixels().unwrap(), &with_skia(&points, stroke), 56, 8);
            }
        }
    }
}

#[test]
fn a_dense_curve_is_the_ring_that_it_traces() {
    let angle = |i: i32| f64::from(i) / 100_000.0 * 1.001 * std::f64::consts::TAU;
    let points = Vec::from_iter(
        (0..100_000).map(|i| [80.0 + 45.0 * angle(i).cos(), 60.0 + 45.0 * angle(i).sin()]),
    );
    let expected = Image::from_fn(SIZE, |x, y| {
        let radius = (x as f32 + 0.5 - 80.0).hypot(y as f32 + 0.5 - 60.0);
        Color::gray(0.5 * (3.5 - (radius - 45.0).abs()).clamp(0.0, 1.0))
    });
    for (level, image) in
        pictures(SIZE, |it| it.polyline(&points, Stroke::new(6, WHITE.alpha(0.5))))
    {
        assert_alike(&format!("dense ring {level:?}"), &image, &expected, 4, 0);
    }
}

#[test]
fn a_fine_trace_fills_its_envelope_and_keeps_its_spikes() {
    let points = trace(300_000);
    // The range of y within `reach` of a column's centre.
    let envelope = |x: u32, reach: f64| {
        let index = |x: f64| ((x / 160.0 * 300_000.0) as usize).min(points.len());
        let near = &points[index(f64::from(x) + 0.5 - reach)..index(f64::from(x) + 0.5 + reach)];
        near.iter().fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it[1]), high.max(it[1])])
    };
    for (level, image) in pictures(SIZE, |it| it.polyline(&points, Stroke::new(2, WHITE))) {
        for x in 0..SIZE[0] {
            let ([low, high], [lowest, highest]) = (envelope(x, 0.4), envelope(x, 1.6));
            for y in 0..SIZE[1] {
                let (center, red) = (f64::from(y) + 0.5, image.pixel(x, y).r);
                assert!(
                    red == 255 || !(low + 0.5..high - 0.5).contains(&center),
                    "{level:?} {x} {y}"
                );
                assert!(
                    red == 0 || (lowest - 0.7..highest + 0.7).contains(&center),
                    "{level:?} {x} {y}"
                );
            }
        }
        // Each spike is on a boundary between pixels.
        assert!(
            [(39, 6), (40, 6), (79, 113), (80, 113)]
                .iter()
                .all(|&(x, y)| image.pixel(x, y).r > 230)
        );
    }
}

#[test]
fn a_fine_trace_looks_as_it_does_with_no_point_left_out() {
    // One crest, with its samples as dense as in a whole trace.
    let points = &trace(40_000)[4000..8000];
    for join in [Join::Miter, Join::Round] {
        let stroke = Stroke::new(3, WHITE.alpha(0.6)).join(join);
        let reduced = picture(GlLevel::Gl3, SIZE, |canvas| canvas.polyline(points, stroke));
        assert_alike(
            &format!("reduced trace {join:?}"),
            &reduced,
            &with_skia(points, stroke),
            40,
            2,
        );
    }
}

#[test]
fn a_long_polyline_uploads_no_more_than_its_points() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut at = [80.0f32, 60.0];
    let walk = Vec::from_iter((0..70_000).map(|_| {
        at = at.map(|it| (it + 4.0 * (random.f32() - 0.5)).clamp(0.0, 120.0));
        at
    }));
    for level in crate::support::MODERN_LEVELS {
        let mut canvas = offscreen(level, SIZE);
        for color in [WHITE, WHITE.alpha(0.5), WHITE, WHITE.alpha(0.5)] {
            canvas.polyline(&walk, Stroke::new(1, color));
            canvas.wait().unwrap();
            let (uploaded, input) = (canvas.take_counts().bytes_uploaded, 8 * walk.len() as u64);
            assert!((input * 9 / 10..input * 11 / 10).contains(&uploaded), "{uploaded}");
        }
        canvas.polyline(&trace(300_000), Stroke::new(1, WHITE));
        canvas.wait().unwrap();
        assert!(canvas.take_counts().bytes_uploaded < 100_000);
    }
}

#[test]
fn a_hairline_has_the_ink_of_its_area_and_fills_a_dense_trace() {
    let stroke = Stroke::new(0.5, WHITE);
    let wave = |i: usize| [160.0 * i as f64 / LONG as f64, 60.0 + 30.0 * (i as f64 / 2e3).sin()];
    let wave = Vec::from_iter((0..LONG).map(wave));
    let length: f64 = wave.windows(2).map(|w| (w[1][0] - w[0][0]).hypot(w[1][1] - w[0][1])).sum();
    for (level, image) in pictures(SIZE, |it| it.polyline(&wave, stroke)) {
        let ink: f64 = image.pixels().iter().map(|pixel| f64::from(pixel.r) / 255.0).sum();
        assert!((ink / (0.5 * length) - 1.0).abs() < 0.05, "{level:?}: {ink} for {length}");
    }
    for count in [10_000, LONG - 1, LONG, 300_000] {
        let image = picture(GlLevel::Gl3, SIZE, |it| it.polyline(&trace(count), stroke));
        // The middle of the band, at its crest.
        assert!(image.pixel(23, 85).r >= 250, "{count}: {:?}", image.pixel(23, 85));
    }
}

#[test]
fn a_deep_zoom_keeps_the_precision_of_f64() {
    // The two points on either side of the view are a billion pixels from it.
    let points = Vec::from_iter(
        (-20_000..20_000).map(|i| [1e6 + f64::from(i) + 0.5, 1e6 + 0.5 * f64::from(i) + 0.25]),
    );
    let expected =
        picture(GlLevel::Gl3, SIZE, |it| it.line([-120, -40], [280, 160], Stroke::new(4, WHITE)));
    let stroke = Stroke::new(Size::World(2e-9), WHITE);
    let draw = |it: &mut Canvas| {
        it.translate([80, 60]).scale(2e9).translate([-1e6, -1e6]).polyline(&points, stroke)
    };
    for (level, image) in pictures(SIZE, draw) {
        assert_alike(&format!("zoomed polyline {level:?}"), &image, &expected, 70, 0);
    }
}

#[test]
fn lone_points_in_a_short_polyline_are_dots_too() {
    let gap = [f64::NAN; 2];
    let dots = [[30.0, 30.0], gap, [90.0, 60.0], gap, gap, [120.0, 100.0]];
    let squares = picture(GlLevel::Gl3, SIZE, |it| {
        [0, 2, 5]
            .map(|i| dots[i])
            .iter()
            .for_each(|[x, y]| it.rect([x - 5.0, y - 5.0, 10.0, 10.0], WHITE))
    });
    for (level, image) in
        pictures(SIZE, |it| it.polyline(&dots, Stroke::new(10, WHITE).cap(Cap::Square)))
    {
        assert_alike(&format!("lone points {level:?}"), &image, &squares, 1, 0);
    }
}

#[test]
fn lone_points_are_dots_and_options_apply() {
    let dots = lengthened(&[[30.0, 30.0], [f64::NAN, 0.0], [f64::INFINITY, 0.0], [90.5, 60.5]]);
    for (_, image) in
        pictures(SIZE, |it| it.polyline(&dots, Stroke::new(10, WHITE).cap(Cap::Round)))
    {
        let discs = picture(GlLevel::Gl3, SIZE, |it| {
            [dots[0], dots[3]].iter().for_each(|at| it.circle(at, 5, WHITE))
        });
        assert!(image.pixels().iter().zip(discs.pixels()).all(|(a, b)| distance(*a, *b) <= 4));
    }
    let (points, gray) =
        (lengthened(&[[10.0, 10.0], [150.0, 40.0], [20.0, 100.0]]), Color::gray(0.4));
    let over_gray = |canvas: &mut Canvas, blend| {
        canvas.clear(gray);
        canvas.blend(blend).polyline(&points, Stroke::new(6, gray));
    };
    assert_all_differ(
        SIZE,
        &[
            ("nothing", &|_| ()),
            ("plain", &|it| it.polyline(&points, Stroke::new(1, WHITE))),
            ("hairline", &|it| it.polyline(&points, Stroke::new(0.4, WHITE))),
            ("dashed", &|it| it.polyline(&points, Stroke::new(1, WHITE).dashed(4, 4))),
            ("clipped", &|it| it.clip([0, 0, 80, 120]).polyline(&points, Stroke::new(1, WHITE))),
            ("normal", &|it| over_gray(it, Blend::Normal)),
            ("added", &|it| over_gray(it, Blend::Add)),
        ],
    );
}
