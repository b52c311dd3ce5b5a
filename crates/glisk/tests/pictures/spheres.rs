//! Compares spheres with the ray tracer, and checks a scene's other bulk marks.

use crate::support::*;
use crate::tracer::*;
use glisk::OffscreenOptions;
use glisk::prelude::*;

/// Draws `spheres` singly, in bulk and as retained marks, with and without antialiasing. Compares
/// each picture with the ray tracer's.
fn expect_spheres(name: &str, eye: Eye, spheres: &[(DVec3, f64)], floor: Option<f64>) {
    let (centers, radii): (Vec<_>, Vec<_>) = spheres.iter().copied().unzip();
    let retained = Marks::spheres(&centers).sizes(&radii).unwrap();
    let trace = |ray| {
        let spheres = spheres.iter().map(|&(center, radius)| hit_sphere(ray, center, radius));
        let floor = floor.and_then(|height| hit_floor(ray, DVec3::Y * height, 2.0));
        Some(lit_by_axes(nearest(spheres.chain([floor]).map(|hit| (hit, ())))?.0))
    };
    for (level, smooth) in
        crate::support::LEVELS.into_iter().flat_map(|level| [(level, true), (level, false)])
    {
        let options = OffscreenOptions { gl: Some(level), smooth, ..Default::default() };
        let mut canvas = Offscreen::with_options(SIZE, options).unwrap();
        for way in ["single", "bulk", "retained"] {
            let image = render(&mut canvas, |canvas| {
                let mut scene = canvas.scene(eye.camera());
                light_by_axes(&mut scene);
                match way {
                    "single" => spheres.iter().for_each(|sphere| {
                        _ = scene.sphere(sphere.0, sphere.1).material(&MATTE_WHITE)
                    }),
                    "bulk" => _ = scene.spheres(&centers).radii(&radii).material(&MATTE_WHITE),
                    _ => _ = scene.marks(&retained).material(&MATTE_WHITE),
                }
                floor.into_iter().for_each(|height| {
                    _ = scene.plane([0.0, height, 0.0], [4, 4]).material(&MATTE_WHITE)
                });
            });
            eye.expect(&format!("{name} {way} {level:?} {smooth}"), &image, 3, trace);
        }
    }
}

#[test]
fn spheres_meet_each_other_and_meshes_at_the_right_depth() {
    let spheres =
        [(dvec3(-0.4, 0.0, 0.0), 0.8), (dvec3(0.5, 0.1, 0.2), 0.6), (dvec3(0.0, -0.6, 1.0), 0.7)];
    expect_spheres("meeting", Eye::ABOVE, &spheres, Some(-0.2));
}

#[test]
fn spheres_stretch_as_they_should_at_the_edge_of_a_wide_view() {
    // Two have their centres outside the picture.
    let spheres =
        [(dvec3(7.0, 4.0, 0.0), 1.5), (dvec3(-10.0, 0.0, 0.0), 1.5), (dvec3(0.0, -7.5, 0.0), 1.5)];
    expect_spheres("wide", Eye { degrees: 120.0, ..Eye::FRONT }, &spheres, None);
}

#[test]
fn a_sphere_is_right_when_it_nearly_touches_the_eye_or_is_level_with_it() {
    let eye = Eye { degrees: 100.0, ..Eye::FRONT };
    expect_spheres(
        "near",
        eye,
        &[(dvec3(-0.8, -0.3, 3.45), 1.0), (dvec3(1.2, 0.0, 4.1), 1.0)],
        None,
    );
}

#[test]
fn from_inside_a_sphere_its_far_wall_shows() {
    expect_spheres("inside", Eye::FRONT, &[(dvec3(0.5, 0.0, 2.0), 4.0), (DVec3::ZERO, 0.7)], None);
}

#[test]
fn spheres_are_round_in_an_orthographic_view() {
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Camera::orthographic([0, 0, 5], [0, 0, 0], 72));
            light_by_axes(&mut scene);
            scene.spheres(&[[30, 10, -40]]).radius(25).material(&MATTE_WHITE);
        });
        expect("parallel sphere", &image, 3, |pixel| {
            let origin = ((pixel - middle()) * dvec2(1.0, -1.0)).extend(5.0);
            hit_sphere(glisk::Ray { origin, direction: -DVec3::Z }, dvec3(30.0, 10.0, -40.0), 25.0)
                .map(lit_by_axes)
        });
    });
}

#[test]
fn the_last_of_a_hundred_thousand_spheres_is_drawn_in_its_colour() {
    let mut centers = vec![[50.0f32, 0.0, 0.0]; 100_000];
    let mut speeds = vec![0.0f32; 100_000];
    (centers[99_999], speeds[99_999]) = ([0.0; 3], 0.7);
    let scale = ColorScale::new(Colormap::Plasma, 0..=1);
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let unlit = Material::unlit(Color::WHITE);
            canvas
                .scene(Eye::FRONT.camera())
                .spheres(&centers)
                .color_by(&speeds, &scale)
                .material(&unlit);
        });
        assert_pixel(&image, [48, 36], scale.color(0.7), 2);
    });
}

#[test]
fn points_keep_their_size_in_pixels_or_in_the_world_and_hide_behind_meshes() {
    let area = |radius: f64| std::f64::consts::PI * radius * radius;
    at_each_level(|canvas| {
        let mut area_of = |z: f64, radius: Size| {
            covered_area(&render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::FRONT.camera());
                scene.points(&[[0.0, 0.0, z]]).radius(radius);
                scene.cuboid([0, 0, -5], [9.0, 9.0, 0.1]).color(Color::BLUE).unlit();
            }))
        };
        let world = |z: f64| Eye::FRONT.project(dvec3(0.5, 0.0, z)).x - middle().x;
        for z in [1.0, -3.0] {
            assert!((area_of(z, Size::Pixels(6.0)) / area(6.0) - 1.0).abs() < 0.03);
            assert!((area_of(z, Size::World(0.5)) / area(world(z)) - 1.0).abs() < 0.03);
        }
        assert_eq!([area_of(-6.0, Size::Pixels(6.0)), area_of(5.0, Size::Pixels(6.0))], [0.0; 2]);
    });
}

#[test]
fn a_bulk_arrow_has_its_head_at_its_end() {
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            canvas
                .scene(Eye::FRONT.camera())
                .arrows(&[[-1.5, 0.0, 0.0]], &[[1.5, 0.0, 0.0]])
                .width(3);
        });
        let thickness = |x| (0..72).map(|y| f64::from(image.pixel(x, y).r) / 255.0).sum::<f64>();
        let tip = Eye::FRONT.pixel([1.5, 0.0, 0.0])[0];
        assert!((thickness(30) - 3.0).abs() < 0.1 && thickness(tip - 8) > 5.0);
        assert!(thickness(tip) < 1.0 && thickness(tip + 2) == 0.0);
    });
}
