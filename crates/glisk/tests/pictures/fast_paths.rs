//! The renderer's fast paths draw the same pictures as its general ones.

use crate::support::*;
use glisk::GlLevel;
use glisk::prelude::*;

const SIZE: [u32; 2] = [200, 150];

#[test]
fn the_automatic_level_draws_sprites_as_the_core_profile_does() {
    let draw = |canvas: &mut Canvas| {
        let mut random = fastrand::Rng::with_seed(3);
        let mut place = || vec2(random.f32() * 220.0 - 10.0, random.f32() * 170.0 - 10.0);
        let places: Vec<_> = (0..200).map(|_| place()).collect();
        for (i, &at) in places.iter().enumerate() {
            let color = Color::hsv(i as f32 * 7.0, 0.7, 1.0).alpha(0.7);
            canvas.circle(at, 0.3 + i as f32 / 30.0, color);
            canvas.line(at, at + vec2(9.0, i as f32 / 20.0), color);
            canvas.text("jW", at + 5.0).size(11);
        }
        canvas.points(&places).radius(1.7);
        let centers: Vec<_> = places.iter().map(|at| (*at / 50.0 - 1.5).extend(0.0)).collect();
        canvas.scene(Camera::default()).spheres(&centers).radius(0.08);
    };
    let mut automatic = Offscreen::new(SIZE).unwrap();
    draw(&mut automatic);
    let core = picture(GlLevel::Gl3, SIZE, draw);
    assert!(covered_area(&core) > 5000.0);
    assert_alike("automatic level", automatic.pixels().unwrap(), &core, 1, 0);
}

#[test]
fn small_solids_lit_per_vertex_look_as_if_lit_pixel_by_pixel() {
    let draw = |canvas: &mut Canvas, per_pixel: bool| {
        let mut scene = canvas.scene(Camera::perspective([0, 0, 30], [0, 0, 0]).fov(0.5));
        scene.light(Light::headlight().intensity(0.6));
        if per_pixel {
            // This adds no light, but any point light disables per-vertex lighting.
            scene.light(Light::point([0, 0, 0]).intensity(0));
        }
        for i in 0..35 {
            let rotation = Quat::from_axis_angle(vec3(1.0, 2.0, 0.5).normalize(), i as f32 * 0.09);
            scene
                .cube([i % 7 * 2 - 6, i / 7 * 2 - 4, 0], 1.1)
                .rotation(rotation)
                .color(Color::TEAL);
        }
    };
    for level in crate::support::LEVELS {
        let [fast, exact] =
            [false, true].map(|per_pixel| picture(level, SIZE, |canvas| draw(canvas, per_pixel)));
        assert_alike("corner lighting", &fast, &exact, 2, 0);
    }
}
