//! What physically based materials reflect, and what glass lets through.

use crate::support::*;
use crate::tracer::*;
use glisk::prelude::*;
use std::f64::consts::PI;
use std::sync::LazyLock;

/// Light that is linear in the direction. Its mean under a cosine lobe has 2/3 of that slope.
fn sloping_light(direction: DVec3) -> DVec3 {
    0.4 + 0.35 * direction
}

fn panorama(light: impl Fn(DVec3) -> DVec3) -> Environment {
    let pixel = |index: u32| {
        let longitude = (f64::from(index % 128) + 0.5) / 64.0 * PI - PI;
        let latitude = PI / 2.0 - (f64::from(index / 128) + 0.5) / 64.0 * PI;
        let direction =
            DQuat::from_rotation_y(-longitude) * DQuat::from_rotation_x(latitude) * -DVec3::Z;
        light(direction).as_vec3().to_array()
    };
    Environment::new([128, 64], &Vec::from_iter((0..128 * 64).map(pixel))).unwrap()
}

static SLOPING: LazyLock<Environment> = LazyLock::new(|| panorama(sloping_light));

fn ball(
    canvas: &mut Offscreen,
    eye: Eye,
    material: &Material,
    environment: Option<&Environment>,
) -> Image {
    render(canvas, |canvas| {
        let mut scene = canvas.scene(eye.camera());
        environment.into_iter().for_each(|it| scene.environment(it));
        scene.sphere([0, 0, 0], 1.3).material(material);
    })
}

#[test]
fn a_mirror_shows_the_panorama_at_its_intensity_and_rotation() {
    let mirror = Material::pbr(Color::WHITE, 1, 0);
    at_each_level(|canvas| {
        for (intensity, rotation) in [(1.0, 0.0), (3.0, 1.0)] {
            let environment = SLOPING.clone().intensity(intensity).rotation(rotation);
            Eye::ABOVE.expect(
                "mirror",
                &ball(canvas, Eye::ABOVE, &mirror, Some(&environment)),
                3,
                |ray| {
                    let reflected =
                        ray.direction.reflect(hit_sphere(ray, DVec3::ZERO, 1.3)?.normal);
                    let light = sloping_light(DQuat::from_rotation_y(-rotation) * reflected);
                    Some(encoded(pbr_neutral(light * intensity)))
                },
            );
        }
    });
}

#[test]
fn a_matt_surface_shows_the_irradiance_even_of_a_small_bright_sun() {
    let (matt, sun) = (Material::pbr(Color::WHITE, 0, 1), dvec3(0.6, 0.0, 0.8));
    // A lobe of cos^n has 2 pi / (n + 1) steradians.
    let sunny = panorama(|direction| {
        DVec3::splat(0.2 + 0.5 * 1001.0 / 2.0 * direction.dot(sun).max(0.0).powi(1000))
    });
    at_each_level(|canvas| {
        let normal = |ray| Some(hit_sphere(ray, DVec3::ZERO, 1.3)?.normal);
        Eye::ABOVE.expect("sloping", &ball(canvas, Eye::ABOVE, &matt, Some(&SLOPING)), 3, |ray| {
            Some(encoded(pbr_neutral(sloping_light(normal(ray)? * 2.0 / 3.0))))
        });
        Eye::ABOVE.expect("sunny", &ball(canvas, Eye::ABOVE, &matt, Some(&sunny)), 7, |ray| {
            Some(encoded(pbr_neutral(DVec3::splat(0.2 + 0.5 * normal(ray)?.dot(sun).max(0.0)))))
        });
    });
}

#[test]
fn in_even_light_every_white_material_is_as_bright_as_that_light() {
    let even = Environment::new([1, 1], &[[0.5; 3]]).unwrap();
    at_each_level(|canvas| {
        for (metallic, roughness) in [(0.0, 0.1), (1.0, 0.3), (1.0, 0.7), (0.0, 0.9)] {
            let image = ball(
                canvas,
                Eye::FRONT,
                &Material::pbr(Color::WHITE, metallic, roughness),
                Some(&even),
            );
            let expected = encoded(pbr_neutral(DVec3::splat(0.5)));
            Eye::FRONT.expect("furnace", &image, 2, |ray| {
                hit_sphere(ray, DVec3::ZERO, 1.3).map(|_| expected)
            });
        }
    });
}

#[test]
fn the_top_of_a_panorama_is_the_cameras_up_and_blinn_phong_ignores_it() {
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Camera::perspective([0, -4, 0], [0, 0, 0]).up([0, 0, 1]));
            scene.environment(&SLOPING);
            scene.sphere([0, 0, 0], 1.3).material(&Material::pbr(Color::WHITE, 1, 0));
        });
        assert!(image.pixel(48, 20).g > image.pixel(48, 52).g + 80);
        let [with, without] =
            [Some(&*SLOPING), None].map(|it| ball(canvas, Eye::ABOVE, &Material::default(), it));
        assert_alike("Blinn-Phong", &with, &without, 0, 0);
    });
}

#[test]
fn in_the_studio_a_metal_box_has_distinct_faces_and_chrome_has_contrast() {
    at_each_level(|canvas| {
        for eye in [Eye::ABOVE, Eye::at([2.6, 1.4, 2.6]), Eye::at([3.2, 2.4, 1.6])] {
            let image = render(canvas, |canvas| {
                let metal = Material::pbr(Color::WHITE, 1, 0.2);
                canvas.scene(eye.camera()).cube([0, 0, 0], 1.6).material(&metal);
            });
            let faces = DVec3::AXES
                .map(|axis| eye.pixel((axis * 0.8).into()))
                .map(|[x, y]| image.pixel(x, y));
            assert!((0..3).all(|i| distance(faces[i], faces[(i + 1) % 3]) >= 15), "{faces:?}");
        }
        let contrast = |image: Image| {
            let levels = (28..68)
                .flat_map(|x| (18..54).map(move |y| (x, y)))
                .map(|(x, y)| image.pixel(x, y).g);
            levels.clone().max().unwrap() - levels.min().unwrap()
        };
        let [chrome, rough] = [0.0, 1.0].map(|it| {
            contrast(ball(canvas, Eye::FRONT, &Material::pbr(Color::WHITE, 1, it), None))
        });
        assert!(chrome > 180 && rough < 110, "{chrome} and {rough}");
    });
}

#[test]
fn glass_lets_through_what_its_transmission_and_its_map_say() {
    let half =
        Texture::new(Image::from_fn([2, 1], |x, _| [Color::BLACK, Color::WHITE][x as usize]));
    let glass = Material::glass(Color::WHITE);
    let cases = [
        (glass.clone(), [0.96; 2]),
        (Material { transmission: 0.5, ..glass.clone() }, [0.48; 2]),
        (Material { alpha: AlphaMode::Opaque, ..Material::glass(Color::GRAY) }, [0.96 * 0.216; 2]),
        (
            Material { transmission_map: Some(half.with_filter(Filter::Nearest).into()), ..glass },
            [0.0, 0.96],
        ),
    ];
    at_each_level(|canvas| {
        for (material, passed) in &cases {
            let image = render(canvas, |canvas| {
                let mut scene =
                    canvas.scene(Camera::orthographic([0, 5, 0], [0, 0, 0], 3).up([0, 0, -1]));
                scene.ambient_level(0);
                scene.light(Light::headlight().intensity(0));
                scene.plane([0, 1, 0], [4, 4]).material(material);
                scene.plane([0, 0, 0], [4, 4]).color(Color::RED).unlit();
            });
            assert_pixel(&image, [24, 36], encoded(DVec3::X * passed[0]), 2);
            assert_pixel(&image, [72, 36], encoded(DVec3::X * passed[1]), 2);
        }
    });
}

#[test]
fn glass_keeps_its_highlights_and_its_hue() {
    at_each_level(|canvas| {
        let clear = ball(canvas, Eye::FRONT, &Material::glass(Color::WHITE), None);
        assert!(clear.pixel(48, 40).g < 30 && clear.pixels().iter().any(|pixel| pixel.g > 90));
        let green = ball(canvas, Eye::FRONT, &Material::glass(Color::LIME), None).pixel(48, 40);
        assert!(green.g > green.r + 60, "{green:?}");
    });
}

#[test]
fn a_bad_panorama_is_refused() {
    let error = |size, pixels: &[[f32; 3]]| Environment::new(size, pixels).unwrap_err().to_string();
    assert!(error([2, 2], &[[1.0; 3]]).contains("environment: pixels"));
    assert!(error([0, 0], &[]).contains("got none"));
    assert!(error([1, 1], &[[1.0, f32::NAN, 1.0]]).contains("got NaN"));
    let dim = SLOPING.clone().intensity(-1);
    assert!(
        error_of(|canvas| canvas.scene(Camera::default()).environment(&dim)).contains("intensity")
    );
}
