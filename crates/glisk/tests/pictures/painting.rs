//! Translucency, hairlines, gradients, blending, paint order and backgrounds.

use crate::fixture::*;
use crate::support::*;
use glisk::prelude::*;

const SIZE: [u32; 2] = [64, 64];
const HALF: Color = Color::rgba(255, 255, 255, 128);

#[test]
fn a_translucent_stroke_is_even_where_it_turns_and_crosses() {
    for mut fixture in Fixture::each(SIZE) {
        for (seed, mut rng) in seeds(40) {
            let count = rng.usize(3..9);
            let extent = if rng.bool() { 38.0 } else { 8.0 };
            let corners = points(&mut rng, count, 32.0 - extent, 32.0 + extent);
            let width = between(&mut rng, 1.0, 12.0);
            let mut pen = Stroke::new(width, HALF)
                .join([Join::Miter, Join::Round, Join::Bevel][rng.usize(..3)])
                .cap([Cap::Butt, Cap::Round, Cap::Square][rng.usize(..3)]);
            pen.dash = (rng.u8(..4) == 0).then_some([9.0, 3.0]);
            let closed = rng.bool();
            let image = fixture.draw(|canvas| match closed {
                true => canvas.polygon(&corners, pen),
                false => canvas.polyline(&corners, pen),
            });
            assert!(brightest(&image) <= 129, "seed {seed} reaches {}", brightest(&image));
            if extent > 8.0 && pen.dash.is_none() {
                let reference =
                    dimmed(&skia_stroke(SIZE, &skia_path(&[&corners], closed), pen), 0.5);
                // The tolerance is half that for opaque edges, except for a few pixels at each
                // crossing. In a stroke under two pixels wide, the tip of a sharp turn is not
                // antialiased.
                let (name, thin) = (format!("translucent stroke {seed}"), width < 2.0);
                assert_alike(&name, &image, &reference, 14, if thin { 40 } else { 2 * count });
                assert_alike(&name, &image, &reference, if thin { 64 } else { 52 }, 0);
                let lost = (covered_area(&image) - covered_area(&reference)).abs();
                assert!(lost < if thin { 4.0 } else { 1.5 }, "{name}: {lost} pixels");
            }
        }
    }
}

#[test]
fn translucent_curves_and_arrows_are_even() {
    let pen = Stroke::new(9, HALF);
    let hairpin = Path::new().move_to([5, 30]).cubic_to([70, 26], [70, 38], [5, 34]);
    let shapes: [&dyn Fn(&mut Canvas); 7] = [
        &|canvas| canvas.arc([32, 32], 20, 0.0..6.1, pen.round()),
        &|canvas| canvas.arc([32, 32], 3, 0.0..3.0, pen.cap(Cap::Square)),
        &|canvas| canvas.ellipse([32, 32], [25, 3], pen),
        &|canvas| canvas.polygon(&[[5, 30], [60, 30], [60, 35], [5, 35]], pen),
        &|canvas| canvas.path(&hairpin, pen),
        &|canvas| canvas.arrow([5, 5], [60, 50], pen),
        &|canvas| canvas.circle([32, 32], 20, pen.round().dashed(6, 3)),
    ];
    for mut fixture in Fixture::each(SIZE) {
        for (i, shape) in shapes.iter().enumerate() {
            assert_eq!(brightest(&fixture.draw(shape)), 128, "shape {i}");
        }
    }
}

#[test]
fn a_translucent_fill_is_even_however_thin_or_crossed() {
    for mut fixture in Fixture::each(SIZE) {
        for (seed, mut rng) in seeds(60) {
            let (count, squash) = (rng.usize(3..30), dvec2(1.0, rng.f64().powi(2)));
            let corners = points(&mut rng, count, -34.0, 34.0).into_iter();
            let corners = Vec::from_iter(corners.map(|p| p * squash + 32.0));
            let image = fixture.draw(|canvas| canvas.polygon(&corners, HALF));
            assert!(brightest(&image) <= 129, "seed {seed} reaches {}", brightest(&image));
        }
    }
}

#[test]
fn separate_translucent_strokes_add_up_however_many_there_are() {
    let zigzag = [[8, 20], [56, 32], [8, 44]];
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|canvas| {
            canvas.blend(Blend::Add);
            (0..250).for_each(|_| canvas.polyline(&zigzag, Stroke::new(8, Color::rgb(1, 1, 1))));
        });
        assert_eq!(brightest(&image), 250);
        assert_pixel(&image, [50, 32], Color::rgb(250, 250, 250), 0);
    }
}

#[test]
fn hairlines_have_coverage_in_proportion_to_their_width() {
    for mut fixture in Fixture::each(SIZE) {
        for (width, angle) in [(0.05, 0.0), (0.1, 0.4), (0.3, 0.785), (0.6, 1.3), (1.0, 2.0)] {
            let extent = DVec2::from_angle(angle) * 25.0;
            let (a, b, pen) = (32.3 - extent, 32.3 + extent, Stroke::new(width, WHITE));
            let dense = Vec::from_iter((0..=500).map(|i| a.lerp(b, f64::from(i) / 500.0)));
            let ways: [Variant; 5] = [
                ("line", &|canvas| canvas.line(a, b, pen)),
                ("polyline", &|canvas| canvas.polyline(&[a, a.midpoint(b), b], pen)),
                ("dense polyline", &|canvas| canvas.polyline(&dense, pen)),
                ("lines", &|canvas| _ = canvas.lines(&[a], &[b]).width(width)),
                ("circle", &|canvas| canvas.circle([32, 32], 50.0 / std::f64::consts::TAU, pen)),
            ];
            for (name, draw) in ways {
                let share = covered_area(&fixture.draw(draw)) / (50.0 * width);
                assert!((0.85..1.2).contains(&share), "{name} of {width} has {share} of its area");
            }
        }
    }
}

#[test]
fn a_dense_noisy_line_keeps_its_spike() {
    let mut rng = fastrand::Rng::with_seed(1);
    let sample = |i: u32| dvec2(f64::from(i) * 0.0032, 50.0 + between(&mut rng, -2.0, 2.0));
    let mut samples = Vec::from_iter((0..20_000).map(sample));
    samples[10_150].y = 10.0;
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|canvas| canvas.polyline(&samples, Stroke::new(1, WHITE)));
        assert!(image.pixel(32, 12).r > 200 && image.pixel(10, 50).r == 255);
        assert_eq!(covered_bounds(&image, 127), Rect::between([0, 10], [64, 52]));
    }
}

#[test]
fn gradients_follow_their_stops_under_any_transform() {
    let gradient = Gradient::new([8, 0], [40, 16], Color::RED, Color::BLUE).stop(0.25, Color::LIME);
    let sheared = DAffine2::from_cols_array(&[1.2, 0.3, -0.6, 0.9, 20.0, 4.0]);
    let everything = Rect::new(-200, -200, 400, 400);
    for mut fixture in Fixture::each(SIZE) {
        for transform in [DAffine2::IDENTITY, sheared] {
            let reference = formula(SIZE, |pixel| {
                let from_start = transform.inverse().transform_point2(pixel) - dvec2(8.0, 0.0);
                match (from_start.dot(dvec2(32.0, 16.0)) / 1280.0).clamp(0.0, 1.0) as f32 {
                    t @ ..0.25 => Color::RED.mix(Color::LIME, t * 4.0),
                    t => Color::LIME.mix(Color::BLUE, (t - 0.25) / 0.75),
                }
            });
            let wide = Stroke::new(400, WHITE).gradient(&gradient);
            let ways: [&dyn Fn(&mut Canvas); 4] = [
                &|canvas| canvas.rect(everything, &gradient),
                &|canvas| canvas.circle([0, 0], 300, &gradient),
                &|canvas| canvas.polygon(&everything.corners(), &gradient),
                &|canvas| canvas.polyline(&[[-300, 0], [0, 0], [300, 0]], wide),
            ];
            for draw in ways {
                let image = fixture.draw(|canvas| draw(canvas.transform(transform)));
                assert_alike("gradient", &image, &reference, 1, 0);
            }
        }
    }
}

#[test]
fn a_gradient_to_transparent_has_no_dark_middle_and_ends_with_its_shape() {
    let fade = Gradient::new([0, 0], [64, 0], Color::RED, Color::TRANSPARENT);
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|canvas| {
            canvas.clear(WHITE);
            canvas.rect([0, 0, 64, 32], &fade);
            canvas.rect([0, 32, 64, 32], Color::TEAL);
        });
        let reference = formula(SIZE, |p| match p.y < 32.0 {
            true => Color::RED.mix(WHITE, p.x as f32 / 64.0),
            false => Color::TEAL,
        });
        assert_alike("fading gradient", &image, &reference, 1, 0);
    }
}

#[test]
fn every_kind_of_drawing_blends_normally_or_adds() {
    let (under, paint) = (Color::rgb(100, 40, 200), Color::rgba(200, 100, 50, 128));
    let texture = Texture::new(Image::from_fn([2, 2], |_, _| paint));
    let scale = ColorScale::auto(Colormap::from_colors(&[paint, paint]).unwrap());
    let ways: [&dyn Fn(&mut Canvas); 8] = [
        &|canvas| canvas.circle([32, 32], 20, paint),
        &|canvas| canvas.polygon(&[[0, 0], [64, 0], [40, 30], [64, 64], [0, 64]], paint),
        &|canvas| canvas.polyline(&[[0, 0], [32, 32], [0, 20]], Stroke::new(9, paint).round()),
        &|canvas| _ = canvas.text("█", [32, 32]).size(40).color(paint).centered(),
        &|canvas| _ = canvas.image(&texture, [0, 0, 64, 64]),
        &|canvas| _ = canvas.points(&[[32, 32]]).radius(9).color(paint),
        &|canvas| _ = canvas.lines(&[[0, 0]], &[[64, 64]]).width(9).colors(&[paint]),
        &|canvas| _ = canvas.field(Grid::new(&[1.0], [1, 1]), [0, 0, 64, 64], &scale),
    ];
    let sums = [(Blend::Normal, Color::rgb(150, 70, 125)), (Blend::Add, Color::rgb(200, 90, 225))];
    for mut fixture in Fixture::each(SIZE) {
        for (draw, (blend, sum)) in ways.iter().flat_map(|draw| sums.map(|sum| (draw, sum))) {
            let image = fixture.draw(|canvas| {
                canvas.clear(under);
                draw(canvas.blend(blend));
            });
            assert_pixel(&image, [32, 32], sum, 1);
        }
    }
}

#[test]
fn later_calls_paint_over_earlier_ones_of_any_kind() {
    type Draw = fn(&mut Canvas, Color);
    let ways: [Draw; 8] = [
        |canvas, color| canvas.circle([8, 8], 6, color),
        |canvas, color| canvas.rect([0, 0, 16, 16], &Gradient::new([0, 0], [1, 0], color, color)),
        |canvas, color| _ = canvas.text("█", [8, 8]).color(color).centered(),
        |canvas, color| {
            _ = canvas.image(&Image::from_fn([1, 1], |_, _| color).into(), [0, 0, 16, 16])
        },
        |canvas, color| _ = canvas.points(&[[8, 8]]).radius(5).color(color),
        |canvas, color| canvas.scope().clip([4, 4, 8, 8]).clear(color),
        |canvas, color| {
            let scale = ColorScale::auto(Colormap::from_colors(&[color, color]).unwrap());
            canvas.field(Grid::new(&[0.0], [1, 1]), [0, 0, 16, 16], &scale);
        },
        |canvas, color| {
            canvas.polyline(&[[0, 8], [16, 8], [0, 9]], Stroke::new(6, Color { a: 254, ..color }));
        },
    ];
    for mut fixture in Fixture::each([16, 16]) {
        for (first, second) in ways.iter().flat_map(|a| ways.iter().map(move |b| (a, b))) {
            let image = fixture.draw(|canvas| {
                second(canvas, Color::LIME);
                first(canvas, Color::RED);
                second(canvas, Color::BLUE);
            });
            assert_pixel(&image, [8, 8], Color::BLUE, 1);
        }
    }
}

#[test]
fn a_picture_that_stops_being_opaque_reads_back_with_straight_alpha() {
    let spoilers: [fn(&mut Canvas); 3] = [
        |canvas| canvas.clear(Color::RED.alpha(0.5)),
        |canvas| canvas.scope().clip([0, 0, 6, 6]).clear(Color::RED.alpha(0.5)),
        |canvas| canvas.fade(0.5),
    ];
    for level in crate::support::LEVELS {
        let mut canvas = offscreen(level, [8, 8]);
        for spoil in spoilers {
            canvas.clear(Color::RED);
            assert_pixel(canvas.pixels().unwrap(), [2, 2], Color::RED, 0);
            spoil(&mut canvas);
            canvas.flush().unwrap();
            canvas.rect([7, 7, 1, 1], WHITE);
            assert_pixel(canvas.pixels().unwrap(), [2, 2], Color::RED.alpha(0.5), 1);
        }
    }
}

#[test]
fn a_transparent_background_reads_back_with_straight_alpha() {
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|canvas| {
            canvas.clear(Color::TRANSPARENT);
            canvas.rect([0.0, 0.0, 8.5, 8.0], Color::ORANGE);
            canvas.rect([16, 0, 16, 8], Color::RED.alpha(0.5));
            canvas.rect([24, 0, 16, 8], Color::BLUE.alpha(0.5));
        });
        assert_pixel(&image, [50, 50], Color::TRANSPARENT, 0);
        assert_pixel(&image, [4, 4], Color::ORANGE, 0);
        assert_pixel(&image, [8, 4], Color::ORANGE.alpha(0.5), 2);
        assert_pixel(&image, [20, 4], Color::RED.alpha(0.5), 1);
        assert_pixel(&image, [28, 4], Color::rgba(85, 0, 170, 192), 2);
    }
}

#[test]
fn every_stroke_option_changes_the_picture() {
    let pen = Stroke::new(8, WHITE);
    let with = |pen: Stroke| move |c: &mut Canvas| c.polyline(&[[10, 50], [32, 14], [54, 50]], pen);
    assert_all_differ(
        SIZE,
        &[
            ("plain", &with(pen)),
            ("width", &with(Stroke::new(5, WHITE))),
            ("round join", &with(pen.join(Join::Round))),
            ("bevel", &with(pen.join(Join::Bevel))),
            ("round cap", &with(pen.cap(Cap::Round))),
            ("square cap", &with(pen.cap(Cap::Square))),
            ("dashes", &with(pen.dashed(6, 4))),
            ("dots", &with(pen.round().dashed(0, 12))),
            ("fine dashes", &with(pen.dashed(0.2, 0.2))),
        ],
    );
}

#[test]
fn a_point_that_is_not_finite_leaves_a_gap_in_a_polyline() {
    let (first, second) = ([[4.0, 10.0], [28.0, 20.0]], [[36.0, 20.0], [60.0, 50.0]]);
    let pen = Stroke::new(3, WHITE).round();
    for mut fixture in Fixture::each(SIZE) {
        let apart = fixture.draw(|c| [first, second].iter().for_each(|part| c.polyline(part, pen)));
        for bad in [f64::NAN, f64::INFINITY] {
            let broken = [&first[..], &[[32.0, bad]], &second].concat();
            assert_alike(
                "gap",
                &fixture.draw(|canvas| canvas.polyline(&broken, pen)),
                &apart,
                0,
                0,
            );
        }
    }
}

#[test]
fn shapes_that_are_not_finite_are_skipped_and_spoil_nothing() {
    let texture = Texture::new(Image::from_fn([2, 2], |_, _| WHITE));
    let good = |canvas: &mut Canvas| {
        canvas.circle([20, 20], 9, Color::RED.alpha(0.5));
        canvas.text("ok", [30, 30]);
    };
    let (pen, scale) = (Stroke::new(3, WHITE), ColorScale::default());
    for mut fixture in Fixture::each(SIZE) {
        let expected = fixture.draw(|canvas| (0..2).for_each(|_| good(canvas)));
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            let (p, q, r) = ([bad, 9.0], [30.0, 40.0], [50.0, 9.0]);
            let (rect, wide) = ([9.0, bad, 20.0, 20.0], [9.0, 9.0, bad, 20.0]);
            let curve = Path::new().move_to(q).quad_to(p, r);
            let ways: [&dyn Fn(&mut Canvas); 26] = [
                &|c| c.circle(p, 5, WHITE),
                &|c| c.circle(q, bad, WHITE),
                &|c| c.circle(q, bad, pen),
                &|c| c.ellipse(q, p, WHITE),
                &|c| c.rect(rect, WHITE),
                &|c| c.rect(wide, WHITE),
                &|c| c.rect(wide, pen),
                &|c| c.rounded_rect(wide, 3, WHITE),
                &|c| c.line(p, q, pen),
                &|c| c.line(r, q, Stroke::new(bad, WHITE)),
                &|c| c.arrow(p, q, pen),
                &|c| c.triangle(p, q, r, WHITE),
                &|c| c.triangle(q, r, p, pen),
                &|c| c.polygon(&[p, q, r], WHITE),
                &|c| c.path(&curve, WHITE),
                &|c| c.path(&curve, pen),
                &|c| c.arc(p, 9, 0..2, pen),
                &|c| c.ring(q, 3.0..bad, WHITE),
                &|c| c.sector(q, bad, 0..2, pen),
                &|c| _ = c.text("x", p),
                &|c| _ = c.image(&texture, wide),
                &|c| _ = c.sprites(&texture, &[p]),
                &|c| _ = c.points(&[p]),
                &|c| _ = c.points(&[q]).radii(&[bad]),
                &|c| _ = c.arrows(&[p, q], &[q, p]),
                &|c| _ = c.field(Grid::new(&[1.0], [1, 1]), wide, &scale),
            ];
            for (i, draw) in ways.iter().enumerate() {
                let image = fixture.draw(|canvas| {
                    good(canvas);
                    draw(canvas);
                    good(canvas);
                });
                assert_alike(&format!("call {i} with {bad}"), &image, &expected, 0, 0);
            }
        }
    }
}

#[test]
fn bad_paint_names_its_cause() {
    let plain = Gradient::new([0, 0], [9, 9], WHITE, WHITE);
    let crowded = (0..15).fold(plain, |gradient, _| gradient.stop(0.5, WHITE));
    assert!(error_of(|c| c.rect([0, 0, 9, 9], &crowded)).contains("has 17 stops; the most is 16"));
    let backwards = Stroke::new(1, WHITE).dashed(-1, 2);
    assert!(error_of(|c| c.line([0, 0], [9, 9], backwards)).contains("stroke: dash"));
}

#[test]
fn a_gradient_replaces_a_strokes_colour_and_keeps_its_alpha() {
    let red = Gradient::new([0, 0], [32, 0], Color::RED, Color::RED);
    let pen = Stroke::new(8, Color::LIME.alpha(0.5));
    for (_, image) in
        pictures([32, 32], |canvas| canvas.line([0, 16], [32, 16], pen.gradient(&red)))
    {
        assert_pixel(&image, [16, 16], Color::rgb(128, 0, 0), 1);
    }
}

#[test]
fn an_arrow_has_its_strokes_dashes() {
    let pen = Stroke::new(4, WHITE).dashed(10, 10);
    for (_, image) in pictures([80, 32], |canvas| canvas.arrow([0, 16], [80, 16], pen)) {
        for (x, color) in [(5, WHITE), (15, Color::BLACK), (25, WHITE), (70, WHITE)] {
            assert_pixel(&image, [x, 16], color, 1);
        }
    }
}

#[test]
fn a_circle_in_a_path_is_a_round_hole() {
    let washer = Path::new().circle([32, 32], 30).circle([32, 32], 12);
    for (_, image) in pictures([64, 64], |canvas| canvas.path(&washer, WHITE)) {
        assert!(
            (covered_area(&image) / (std::f64::consts::PI * (900.0 - 144.0)) - 1.0).abs() < 0.005
        );
    }
}
