//! Transforms, clips, the 2D camera, and pictures larger than the driver's limit.

use crate::fixture::*;
use crate::support::*;
use glisk::prelude::*;
use glisk::{Event, GlLevel, OffscreenOptions, Touch};

const SIZE: [u32; 2] = [64, 64];

/// Draws one of each kind of 2D content, within 64 pixels of the origin.
pub fn draw_2d_sample(canvas: &mut Canvas) {
    let checks = Image::from_fn([4, 4], |x, y| Color::hsv((x * 40 + y * 90) as f32, 1.0, 1.0));
    let values = Vec::from_iter((0..48).map(|i| f64::from(i * i % 17)));
    let dusk = Gradient::new([0, 0], [64, 64], Color::BLUE, Color::ORANGE);
    canvas.rounded_rect([1, 1, 62, 62], 9, &dusk);
    canvas.field(Grid::new(&values, [8, 6]), [4.5, 30.0, 50.0, 28.0], &ColorScale::default());
    canvas.image(&checks.into(), [22, 6, 22, 18]).rotation(0.3);
    canvas.circle([30.3, 31.7], 9, Color::TOMATO);
    canvas.polygon(&[[10, 8], [50, 20], [12, 26], [40, 4]], Color::LIME.alpha(0.5));
    canvas.polyline(&[[6, 50], [58, 44], [20, 30]], Stroke::new(5, WHITE.alpha(0.5)).round());
    canvas.circle([32, 32], 27, Stroke::new(1.5, Color::GOLD).dashed(5, 3));
    canvas.points(&[[31.6, 12.2], [33.1, 55.0]]).radius(4).colors(&[Color::CYAN, Color::RED]);
    canvas.arrows(&[[8, 60]], &[[56, 8]]).width(2);
    canvas.text("Glisk", [14, 22]);
}

#[test]
fn all_levels_draw_the_same_picture() {
    let [(_, first), others @ ..] = pictures([192, 128], |canvas| {
        draw_2d_sample(canvas);
        draw_2d_sample(canvas.translate([110, -10]).rotate(0.4).scale(1.7));
    });
    for (level, image) in others {
        assert_alike(level.name(), &image, &first, 3, 0);
    }
}

#[test]
fn a_picture_over_the_drivers_limit_has_no_seams() {
    for level in crate::support::LEVELS {
        let long = if level == GlLevel::Es2 { 2100 } else { 4200 };
        let tile = if level == GlLevel::Es2 { 1050 } else { 1400 };
        let expected = picture(level, SIZE, draw_2d_sample);
        for [x, y] in [[1, 0], [0, 1]] {
            let (size, corner) =
                ([64.max(long * x), 64.max(long * y)], [x, y].map(|i| i * (tile - 32)));
            let whole = picture(level, size, |canvas| draw_2d_sample(canvas.translate(corner)));
            let part = Image::from_fn(SIZE, |x, y| whole.pixel(x + corner[0], y + corner[1]));
            assert_alike("tiles", &part, &expected, 6, 2);
            assert!((covered_area(&whole) - covered_area(&part)).abs() < 0.01);
        }
    }
}

#[test]
fn a_scale_factor_is_a_finer_picture_of_the_same_thing() {
    for level in crate::support::LEVELS {
        let options = OffscreenOptions { gl: Some(level), scale_factor: 1.5, ..Default::default() };
        let mut fine = Offscreen::with_options(SIZE, options).unwrap();
        draw_2d_sample(&mut fine);
        assert_eq!(fine.size(), dvec2(64.0, 64.0));
        let scaled = picture(level, [96, 96], |canvas| draw_2d_sample(canvas.scale(1.5)));
        assert_alike("scale factor", fine.pixels().unwrap(), &scaled, 0, 0);
    }
}

#[test]
fn transforms_nest_and_end_with_their_scope() {
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|canvas| {
            let mut outer = canvas.scope();
            outer.translate([40, 10]).scale(2);
            outer.scope().rotate(std::f64::consts::FRAC_PI_2).rect([2, 1, 10, 4], Color::RED);
            outer.rect([1, 1, 3, 3], Color::LIME);
            drop(outer);
            canvas.rect([1, 1, 3, 3], Color::BLUE);
        });
        let rects = [
            ([30, 14, 8, 20], Color::RED),
            ([42, 12, 6, 6], Color::LIME),
            ([1, 1, 3, 3], Color::BLUE),
        ];
        let reference = formula(SIZE, |p| {
            rects
                .iter()
                .find(|(rect, _)| Rect::from(*rect).contains(p))
                .map_or(Color::BLACK, |r| r.1)
        });
        assert_alike("nested", &image, &reference, 0, 0);
    }
}

/// Returns functions that each paint the whole picture white with a different call.
fn floods() -> [fn(&mut Canvas); 8] {
    const ALL: [i32; 4] = [-99, -99, 300, 300];
    [
        |c| c.clear(WHITE),
        |c| c.rect(ALL, WHITE),
        |c| c.polygon(&Rect::from(ALL).corners(), WHITE),
        |c| _ = c.text("█", [0, 0]).size(900).centered(),
        |c| _ = c.image(&Image::from_fn([1, 1], |_, _| WHITE).into(), ALL),
        |c| _ = c.points(&[[0, 0]]).radius(200),
        |c| _ = c.lines(&[[-200, 0]], &[[200, 0]]).width(400),
        |c| _ = c.field(Grid::new(&[1], [1, 1]), ALL, &ColorScale::new(Colormap::Gray, 0..=1)),
    ]
}

#[test]
fn axis_aligned_clips_nest_and_end_with_their_scope() {
    let reference = formula(SIZE, |p| {
        let inside = Rect::between([20, 12], [40, 30]).contains(p) || p.y > 60.0;
        Color::gray(f32::from(inside))
    });
    for mut fixture in Fixture::each(SIZE) {
        for flood in floods() {
            let image = fixture.draw(|canvas| {
                flood(
                    canvas.scope().clip([8, 12, 32, 40]).translate([10, 0]).clip([10, 0, 99, 30]),
                );
                flood(canvas.scope().clip([0, 0, 9, 9]).clip([20, 20, 9, 9]));
                canvas.rect([0, 60, 64, 4], WHITE);
            });
            assert_alike("axis-aligned clip", &image, &reference, 0, 0);
        }
    }
}

#[test]
fn rotated_clips_are_antialiased_and_nest() {
    let square = Rect::new(-20, -20, 40, 40);
    let rotated = |angle| {
        let corners = square.corners().map(|p| DVec2::from_angle(angle).rotate(p) + 32.0);
        skia_fill(SIZE, &skia_path(&[&corners], true), FillRule::NonZero)
    };
    let (first, second) = (rotated(0.3), rotated(1.0));
    let both = Image::from_fn(SIZE, |x, y| {
        Color::gray(f32::from(first.pixel(x, y).r) * f32::from(second.pixel(x, y).r) / 65025.0)
    });
    for mut fixture in Fixture::each(SIZE) {
        for flood in floods() {
            let image = fixture.draw(|c| flood(c.translate([32, 32]).rotate(0.3).clip(square)));
            assert_alike("rotated clip", &image, &first, 16, 0);
        }
        let image = fixture.draw(|canvas| {
            floods()[1](
                canvas.translate([32, 32]).rotate(0.3).clip(square).rotate(0.7).clip(square),
            );
        });
        assert_alike("rotated clips", &image, &both, 16, 0);
    }
    let error = error_of(|c| (0..5).for_each(|_| _ = c.rotate(0.1).clip([0, 0, 9, 9])));
    assert!(error.contains("at most 4 rotated clips"), "{error}");
}

#[test]
fn a_clip_that_is_not_a_rectangle_shows_nothing() {
    for mut fixture in Fixture::each(SIZE) {
        for (width, angle) in [(0.0, 0.0), (0.0, 0.5), (f64::NAN, 0.0), (f64::NAN, 0.5)] {
            let image =
                fixture.draw(|c| c.rotate(angle).clip([20.0, 5.0, width, 20.0]).clear(WHITE));
            assert_eq!(covered_area(&image), 0.0, "a width of {width} at {angle}");
        }
    }
}

#[test]
fn a_camera_has_y_up_and_sizes_in_pixels_or_world_units() {
    let camera = Camera2D::fit([0, 0, 4, 2], [0, 0, 64, 48]);
    assert_eq!(camera.to_screen([0, 0]), dvec2(0.0, 40.0));
    assert_eq!(camera.to_world([64, 8]), dvec2(4.0, 2.0));
    for mut fixture in Fixture::each(SIZE) {
        let mut covers = |draw: &dyn Fn(&mut Canvas)| {
            covered_bounds(&fixture.draw(|c| draw(&mut c.view(&camera))), 127)
        };
        assert_eq!(covers(&|c| c.rect([0, 0, 1, 1], WHITE)), Rect::new(0, 24, 16, 16));
        assert_eq!(covers(&|c| c.circle([2, 1], 99, WHITE)), Rect::new(0, 0, 64, 48));
        assert_eq!(covers(&|c| c.line([1, 1], [3, 1], Stroke::new(2, WHITE))).height(), 2.0);
        let world = Stroke::new(Size::World(0.5), WHITE);
        assert_eq!(covers(&|c| c.line([1, 1], [3, 1], world)).height(), 8.0);
        assert_eq!(covers(&|c| _ = c.points(&[[2, 1]]).radius(3)), Rect::new(29, 21, 6, 6));
        assert_eq!(covers(&|c| _ = c.points(&[[2, 1]]).radius(Size::World(0.5))).width(), 16.0);
    }
}

#[test]
fn a_camera_follows_the_drag_the_wheel_and_a_pinch() {
    let mut camera = Camera2D::fit([0, 0, 4, 4], [0, 0, 400, 400]);
    let mut input = Input::new([800.0, 400.0]);
    let mut step = |camera: &mut Camera2D, events: &[Event]| {
        input.begin_frame(0.0);
        events.iter().for_each(|event| input.push(event.clone()));
        camera.update(&input);
    };
    let (to, finger) =
        (|x, y| Event::PointerMoved(dvec2(x, y)), |id, x| Touch { id, position: dvec2(x, 200.0) });
    let lies_at =
        |camera: &Camera2D, world, pixel| camera.to_screen(world).abs_diff_eq(pixel, 1e-9);
    let grabbed = camera.to_world([100, 100]);
    step(&mut camera, &[to(100.0, 100.0), Event::ButtonDown(Button::Left)]);
    step(&mut camera, &[to(130.0, 80.0)]);
    step(&mut camera, &[Event::ButtonUp(Button::Left)]);
    assert!(lies_at(&camera, grabbed, dvec2(130.0, 80.0)));
    step(&mut camera, &[Event::Wheel(dvec2(0.0, 3.0))]);
    assert!(camera.scale.x > 140.0 && lies_at(&camera, grabbed, dvec2(130.0, 80.0)));

    let before = camera;
    step(&mut camera, &[to(600.0, 100.0), Event::ButtonDown(Button::Left)]);
    step(&mut camera, &[to(500.0, 90.0), Event::Wheel(DVec2::Y), Event::ButtonUp(Button::Left)]);
    assert_eq!(camera, before, "gestures outside the viewport are not the camera's");

    let held = [150, 250].map(|x| camera.to_world([x, 200]));
    step(&mut camera, &[Event::TouchDown(finger(1, 150.0)), Event::TouchDown(finger(2, 250.0))]);
    step(&mut camera, &[Event::TouchMoved(finger(1, 120.0)), Event::TouchMoved(finger(2, 320.0))]);
    assert!(lies_at(&camera, held[0], dvec2(120.0, 200.0)));
    assert!(lies_at(&camera, held[1], dvec2(320.0, 200.0)));
}

#[test]
fn detail_a_billion_from_zero_does_not_move() {
    let draw = |canvas: &mut Canvas, origin: DVec2| {
        let at = |x: f64, y: f64| origin + dvec2(x, y) / 64.0;
        let camera = Camera2D::fit(Rect::between(at(0.0, 0.0), at(64.0, 64.0)), canvas.area());
        let (mut world, pen) = (canvas.view(&camera), Stroke::new(2, WHITE));
        let area = Rect::between(at(4.25, 4.5), at(30.0, 20.0));
        world.field(Grid::new(&[0, 1, 2, 3], [2, 2]), area, &ColorScale::default());
        world.circle(
            at(40.25, 40.5),
            0.1,
            &Gradient::new(at(34.0, 0.0), at(46.0, 0.0), WHITE, Color::RED),
        );
        world.polyline(&[at(3.0, 60.0), at(20.5, 30.25), at(60.0, 58.0)], pen);
        world.polygon(&[at(40.0, 3.0), at(60.0, 9.5), at(50.0, 12.0), at(44.0, 25.0)], WHITE);
        world.points(&[at(10.25, 40.75)]).radius(3);
        world.lines(&[at(2.0, 25.0)], &[at(62.0, 28.5)]);
        world.marks(&Marks::points(&[at(55.25, 35.75), at(55.0, 45.5)]));
        world.text("1e9", at(20.0, 62.0));
    };
    for mut fixture in Fixture::each(SIZE) {
        let near = fixture.draw(|canvas| draw(canvas, DVec2::ZERO));
        let far = fixture.draw(|canvas| draw(canvas, dvec2(1e9, -1e9)));
        assert_alike("far from zero", &far, &near, 1, 0);
    }
}

#[test]
fn a_deep_zoom_on_an_edge_finds_it_in_place() {
    // Each shape's edge passes through (0.6, 0.8), at right angles to that vector.
    let (spot, along) = (dvec2(0.6, 0.8), dvec2(0.8, -0.6));
    let (a, b, pen) = (spot - along, spot + along, Stroke::new(6, WHITE));
    let rotation = DAffine2::from_angle(spot.to_angle());
    let solids: [&dyn Fn(&mut Canvas); 5] = [
        &|c| c.circle([0, 0], 1, WHITE),
        &|c| c.triangle(a, b, [0, 0], WHITE),
        &|c| c.sector([0, 0], 1, 0.0..2.0, WHITE),
        &|c| c.transform(rotation).rect([-1, -1, 2, 2], WHITE),
        &|c| {
            _ = c
                .transform(rotation)
                .image(&Image::from_fn([2, 2], |_, _| WHITE).into(), [-1, -1, 2, 2])
        },
    ];
    let lines: [&dyn Fn(&mut Canvas); 5] = [
        &|c| c.circle([0, 0], 1, pen),
        &|c| c.line(a, b, pen),
        &|c| c.arrow(a, b, pen),
        &|c| c.polyline(&[DVec2::ZERO, a, b], pen),
        &|c| _ = c.lines(&[a], &[b]).width(6),
    ];
    let outside = |p: DVec2| (p - 32.0).dot(dvec2(0.6, -0.8)) as f32;
    let solid = formula(SIZE, |p| Color::gray(0.5 - outside(p)));
    let line = formula(SIZE, |p| Color::gray(3.5 - outside(p).abs()));
    for mut fixture in Fixture::each(SIZE) {
        for zoom in [1e5, 1e7, 1e11] {
            let camera = Camera2D {
                center: spot,
                scale: DVec2::splat(zoom),
                viewport: Rect::new(0, 0, 64, 64),
                fitted: None,
            };
            let cases = solids
                .iter()
                .map(|draw| (draw, &solid))
                .chain(lines.iter().map(|draw| (draw, &line)));
            // The last of each kind is positioned in f32, which is accurate only up to a million
            // pixels.
            for (i, (draw, reference)) in cases.enumerate().filter(|(i, _)| i % 5 < 4 || zoom < 1e6)
            {
                let image = fixture.draw(|canvas| draw(&mut canvas.view(&camera)));
                assert_alike(&format!("zoom {zoom:e} shape {i}"), &image, reference, 28, 0);
            }
        }
    }
}
