//! Volumes, against the integral along each ray.

use crate::support::*;
use glisk::prelude::*;
use glisk::{GlLevel, Tuning, VolumeCall, xyz};

pub const BOX: [[f64; 3]; 2] = [[-1.0; 3], [1.0; 3]];
const SIZE: [u32; 2] = [64, 64];
const CENTER: [u32; 2] = [32, 32];

/// The values of `field` at the centres of the cells that fill [`BOX`].
pub fn sampled<T>(size: [usize; 3], field: impl Fn(DVec3) -> T) -> Vec<T> {
    let [columns, rows, layers] = size;
    let cell = |i: usize| xyz([i % columns, i / columns % rows, i / columns / rows]);
    let center = |i| (cell(i) + 0.5) / xyz(size) * 2.0 - 1.0;
    (0..columns * rows * layers).map(center).map(field).collect()
}

/// It looks along -z, and a unit is 16 pixels.
fn front() -> Camera {
    Camera::orthographic([0, 0, 10], [0, 0, 0], 4)
}

fn one_color(color: Color) -> ColorScale {
    ColorScale::new(Colormap::from_colors(&[color, color]).unwrap(), 0..=1)
}

fn gray_ramp() -> ColorScale {
    ColorScale::new(Colormap::from_colors(&[Color::BLACK, Color::WHITE]).unwrap(), 0..=1)
}

/// Fills [`BOX`] with smoke of `color`, of which each unit lets half of the light through.
fn smoke<'a>(scene: &'a mut Scene, color: Color) -> VolumeCall<'a> {
    let mut call = scene.volume(Grid3::new(&[1.0; 8], [2, 2, 2]), BOX, &one_color(color));
    call.opacity([0.5]).thickness(1);
    call
}

/// What that smoke absorbs over `length`.
fn absorbed(length: f64) -> f64 {
    1.0 - 0.5f64.powf(length)
}

fn rgb(color: DVec3) -> Color {
    let [r, g, b] = color.to_array().map(|channel| (channel * 255.0).round() as u8);
    Color::rgb(r, g, b)
}

fn expect_center(expected: DVec3, draw: impl Fn(&mut Canvas)) {
    for level in crate::support::MODERN_LEVELS {
        assert_pixel(&picture(level, SIZE, &draw), CENTER, rgb(expected), 2);
    }
}

#[test]
fn a_gaussian_has_its_integral_whatever_the_step_and_resolution() {
    let density = |at: DVec3| 0.8 * (-at.length_squared() / 0.2).exp();
    let camera = Camera::perspective([2.0, 1.5, 3.0], [0, 0, 0]);
    let expected = Image::from_fn(SIZE, |x, y| {
        let ray = camera.ray(dvec2(x.into(), y.into()) + 0.5, SIZE);
        let points = (0..700).map(|i| ray.origin + ray.direction.normalize() * f64::from(i) * 0.01);
        let inside = points.filter(|at| at.abs().max_element() < 1.0);
        let light: f64 = inside.map(|at| (1.0 - density(at)).powf(0.01 / 0.5)).product();
        rgb(DVec3::splat(1.0 - light))
    });
    for level in crate::support::MODERN_LEVELS {
        for (size, step) in [([48; 3], 1.0), ([48; 3], 0.3), ([48; 3], 2.5), ([96, 40, 64], 1.0)] {
            let values = sampled(size, density);
            let image = picture(level, SIZE, |canvas| {
                let (mut scene, scale) = (canvas.scene(camera), one_color(Color::WHITE));
                let mut call = scene.volume(Grid3::new(&values, size), BOX, &scale);
                call.opacity([0.0, 1.0]).thickness(0.5).step(step);
            });
            assert_alike(&format!("gaussian {size:?} {step}"), &image, &expected, 3, 0);
        }
    }
}

#[test]
fn near_colours_hide_far_ones() {
    let map = Colormap::from_colors(&[Color::BLUE, Color::RED]).unwrap();
    let (near, far) = (absorbed(1.0), absorbed(2.0) - absorbed(1.0));
    for (z, expected) in [(1.0, dvec3(near, 0.0, far)), (-1.0, dvec3(far, 0.0, near))] {
        expect_center(expected, |canvas| {
            let values = sampled([1, 1, 64], |at| u8::from(at.z > 0.0));
            let (grid, scale) = (Grid3::new(&values, [1, 1, 64]), ColorScale::auto(map.clone()));
            let mut scene = canvas.scene(front());
            let mut call = scene.volume(grid, [[-1.0, -1.0, -z], [1.0, 1.0, z]], &scale);
            call.opacity([0.5]).thickness(1).filter(Filter::Nearest);
        });
    }
}

#[test]
fn the_maximum_along_each_ray_is_shown() {
    let mut random = fastrand::Rng::with_seed(3);
    let values = Vec::from_iter((0..32 * 32 * 40).map(|_| random.f64().powi(40) * 0.9 + 0.1));
    let expected = Image::from_fn(SIZE, |x, y| match (x.wrapping_sub(16), 47u32.wrapping_sub(y)) {
        (column @ 0..32, row @ 0..32) => {
            let ray = values.iter().skip((row * 32 + column) as usize).step_by(32 * 32);
            rgb(DVec3::splat(ray.copied().fold(0.0, f64::max)))
        }
        _ => Color::BLACK,
    });
    for level in crate::support::MODERN_LEVELS {
        let image = picture(level, SIZE, |canvas| {
            let mut scene = canvas.scene(front());
            let mut call = scene.volume(Grid3::new(&values, [32, 32, 40]), BOX, &gray_ramp());
            call.mode(VolumeMode::Max).filter(Filter::Nearest).step(0.9);
        });
        assert_alike("maximum", &image, &expected, 1, 0);
    }
}

#[test]
fn an_opaque_surface_ends_the_ray() {
    for z in [-1.5, -0.6, 0.3, 1.5f64] {
        let hidden = absorbed((1.0 - z).clamp(0.0, 2.0));
        expect_center(dvec3(hidden, 0.0, 1.0 - hidden), |canvas| {
            let mut scene = canvas.scene(front());
            smoke(&mut scene, Color::RED);
            scene.cuboid([0.0, 0.0, z - 0.05], [1.0, 1.0, 0.1]).color(Color::BLUE).unlit();
        });
    }
}

#[test]
fn translucent_surfaces_blend_at_their_depth() {
    let sheets = [(0.5, DVec3::Y), (-0.25, DVec3::Z)];
    let (mut expected, mut light, mut last) = (DVec3::ZERO, 1.0, 1.0);
    for (z, color) in sheets.into_iter().chain([(-1.0, DVec3::ZERO)]) {
        expected.x += light * absorbed(last - z);
        light *= (1.0 - absorbed(last - z)) / 2.0;
        (expected, last) = (expected + color * light, z);
    }
    expect_center(expected, |canvas| {
        let mut scene = canvas.scene(front());
        for (z, color) in sheets {
            let mut sheet = scene.triangle([-3.0, -3.0, z], [3.0, -3.0, z], [0.0, 3.0, z]);
            sheet.color(rgb(color)).opacity(0.5).unlit();
        }
        smoke(&mut scene, Color::RED);
    });
}

#[test]
fn marks_and_shaders_are_hidden_by_what_is_before_them() {
    let shader = Shader::new(
        "attribute vec3 position; uniform mat4 u_projection, u_model_view;
        void main() { gl_Position = u_projection * u_model_view * vec4(position, 1.0); }",
        "void main() { gl_FragColor = vec4(0.0, 0.0, 1.0, 1.0); }",
    );
    let things: [&dyn Fn(&mut Scene); 3] = [
        &|scene| _ = scene.points(&[[0.0, 0.0, 0.5]]).radius(6).color(Color::BLUE),
        // A line is drawn half its width and two pixels nearer than its axis.
        &|scene| scene.line([-2.0, 0.0, 0.125], [2.0, 0.0, 0.125], Stroke::new(8, Color::BLUE)),
        &|scene| _ = scene.shaded(&shader, &Mesh::cube()),
    ];
    for thing in things {
        expect_center(dvec3(absorbed(0.5), 0.0, 1.0 - absorbed(0.5)), |canvas| {
            let mut scene = canvas.scene(front());
            smoke(&mut scene, Color::RED);
            thing(&mut scene);
        });
    }
}

#[test]
fn box_axes_lie_behind_a_volume() {
    let draw = |has_axes: bool, has_speck: bool| {
        picture(GlLevel::Gl3, [200, 200], |canvas| {
            let mut scene = canvas.scene(Camera::perspective([3, 2, 4], [0, 0, 0]));
            smoke(&mut scene, Color::RED);
            has_axes.then(|| scene.box_axes(BOX));
            // Anything inside the volume makes the scene take the general path.
            has_speck.then(|| scene.cube([0, 0, 0], 1e-4));
        })
    };
    assert!(differing(&draw(true, false), &draw(false, false), 4) > 500);
    assert_alike("box axes", &draw(true, false), &draw(true, true), 12, 40);
}

#[test]
fn clip_planes_and_the_eye_shorten_the_ray() {
    expect_center(DVec3::X * absorbed(0.75), |canvas| {
        let mut scene = canvas.scene(front());
        smoke(&mut scene, Color::RED)
            .clip([0.0, 0.0, 0.25], [0, 0, 1])
            .clip([0.0, 0.0, -0.5], [0, 0, -3]);
    });
    expect_center(DVec3::ZERO, |canvas| {
        smoke(&mut canvas.scene(front()), Color::RED).clip([-0.5, 0.0, 0.0], [1, 0, 0]);
    });
    expect_center(DVec3::X * absorbed(1.2), |canvas| {
        smoke(&mut canvas.scene(Camera::perspective([0.0, 0.0, 0.2], [0, 0, -1])), Color::RED);
    });
}

#[test]
fn nan_is_empty() {
    let values = sampled([8, 8, 64], |at| if at.z > -0.5 || at.x < -0.5 { f32::NAN } else { 1.0 });
    for (mode, shown) in [(VolumeMode::Blend, absorbed(0.5)), (VolumeMode::Max, 0.5)] {
        for level in crate::support::MODERN_LEVELS {
            let image = picture(level, SIZE, |canvas| {
                let (mut scene, scale) = (canvas.scene(front()), one_color(Color::WHITE));
                let mut call = scene.volume(Grid3::new(&values, [8, 8, 64]), BOX, &scale);
                call.opacity([0.5]).thickness(1).mode(mode);
            });
            assert_pixel(&image, CENTER, rgb(DVec3::splat(shown)), 3);
            assert_pixel(&image, [19, 32], Color::BLACK, 0);
        }
    }
}

#[test]
fn volumes_in_one_place_mix_and_one_behind_another_is_hidden() {
    expect_center(dvec3(absorbed(2.0), 0.0, absorbed(4.0) - absorbed(2.0)), |canvas| {
        let mut scene = canvas.scene(front());
        smoke(&mut scene, Color::RED);
        smoke(scene.translate([0, 0, -3]), Color::BLUE);
    });
    let image = picture(GlLevel::Gl3, SIZE, |canvas| {
        let mut scene = canvas.scene(front());
        smoke(&mut scene, Color::RED);
        smoke(&mut scene, Color::BLUE);
    });
    assert_pixel(&image, CENTER, rgb(dvec3(0.5, 0.0, 0.5) * absorbed(4.0)), 4);
}

#[test]
fn every_type_and_order_of_values_gives_one_picture() {
    const CELLS: [usize; 3] = [12, 9, 7];
    fn draw<T: glisk::Scalar>(level: GlLevel, grid: Grid3<T>) -> Image {
        picture(level, SIZE, |canvas| {
            let scale = ColorScale::auto(Colormap::Viridis);
            canvas.scene(Camera::default()).volume(grid, BOX, &scale).opacity([0.0, 0.5]);
        })
    }
    let field = |at: DVec3| (100.0 + 60.0 * at.x + 30.0 * at.y * at.z).round();
    let reversed = sampled([7, 9, 12], |at| field(dvec3(at.z, at.y, at.x)));
    for level in crate::support::MODERN_LEVELS {
        let expected = draw(level, Grid3::new(&sampled(CELLS, field), CELLS));
        assert!(covered_area(&expected) > 50.0);
        for (name, image) in [
            ("u8", draw(level, Grid3::new(&sampled(CELLS, |at| field(at) as u8), CELLS))),
            ("i16", draw(level, Grid3::new(&sampled(CELLS, |at| field(at) as i16 - 99), CELLS))),
            ("offset", draw(level, Grid3::new(&sampled(CELLS, |at| field(at) + 1e12), CELLS))),
            ("tiny", draw(level, Grid3::new(&sampled(CELLS, |at| field(at) * 1e-60), CELLS))),
            ("order", draw(level, Grid3::new(&reversed, CELLS).with_order([2, 1, 0]))),
        ] {
            assert_alike(name, &image, &expected, 3, 0);
        }
    }
}

#[test]
fn a_logarithmic_scale_places_values_by_their_exponent() {
    expect_center(DVec3::splat(0.75), |canvas| {
        let scale = ColorScale { min: Some(1e-2), max: Some(1e2), ..gray_ramp() }.log();
        let grid = Grid3::new(&[10.0, 10.0, 0.0], [1, 1, 3]);
        canvas.scene(front()).volume(grid, BOX, &scale).mode(VolumeMode::Max);
    });
}

#[test]
fn by_default_the_background_is_clear_and_the_structure_shows() {
    let blob = |at: DVec3| (-at.length_squared() / 0.1).exp();
    let fields: [&dyn Fn(DVec3) -> f64; 3] =
        [&blob, &|at| 300.0 - blob(at), &|at| blob(at) - blob(at - dvec3(0.0, 0.7, 0.0))];
    for field in fields {
        let values = sampled([32; 3], field);
        let image = picture(GlLevel::Gl3, SIZE, |canvas| {
            let scale = ColorScale { min: None, max: None, ..one_color(Color::WHITE) };
            canvas.scene(front()).volume(Grid3::new(&values, [32; 3]), BOX, &scale);
        });
        assert!(image.pixel(32, 32).r > 200);
        assert_pixel(&image, [19, 45], Color::BLACK, 0);
    }
}

#[test]
fn a_lit_ball_is_brightest_towards_the_light() {
    let values = sampled([32; 3], |at| 1.0 - at.length());
    let image = picture(GlLevel::Gl3, SIZE, |canvas| {
        let mut scene = canvas.scene(front());
        scene.light(Light::directional([-1, 0, 0]));
        let mut call = scene.volume(Grid3::new(&values, [32; 3]), BOX, &one_color(Color::WHITE));
        call.opacity([(0.2, 0.0), (0.25, 1.0)]).thickness(0.01).lit(true);
    });
    assert!(image.pixel(42, 32).r > image.pixel(22, 32).r + 100);
}

#[test]
fn a_cut_face_is_not_lit_by_the_noise_inside_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let values = Vec::from_iter((0..4096).map(|_| 0.6 + 0.2 * random.f64()));
    expect_center(DVec3::ONE, |canvas| {
        let mut scene = canvas.scene(front());
        let mut call = scene.volume(Grid3::new(&values, [16; 3]), BOX, &one_color(Color::WHITE));
        call.opacity([(0.2, 0.0), (0.3, 1.0)]).lit(true).clip([0, 0, 0], [0, 0, 1]);
    });
}

#[test]
fn opacity_stops_may_lie_beyond_the_colour_scale() {
    expect_center(DVec3::splat(absorbed(2.0)), |canvas| {
        let mut scene = canvas.scene(front());
        let mut call = scene.volume(Grid3::new(&[3.0], [1; 3]), BOX, &gray_ramp());
        call.opacity([(2.0, 0.0), (4.0, 1.0)]).thickness(1);
    });
}

#[test]
fn a_volume_over_the_drivers_limit_still_shows() {
    let values = sampled([70_000, 2, 2], |at| f32::from(u8::from(at.x > 0.0)));
    for level in crate::support::MODERN_LEVELS {
        let image = picture(level, SIZE, |canvas| {
            let (mut scene, scale) = (canvas.scene(front()), one_color(Color::WHITE));
            let mut call = scene.volume(Grid3::new(&values, [70_000, 2, 2]), BOX, &scale);
            call.opacity([0.0, 0.5]).thickness(1);
        });
        assert_pixel(&image, [33, 32], rgb(DVec3::splat(absorbed(2.0))), 2);
        assert_pixel(&image, [30, 32], Color::BLACK, 0);
    }
}

#[test]
fn a_volume_uploads_only_when_it_changes() {
    let mut values = sampled([96; 3], |at| at.x as f32);
    let fixed = Volume::new(Grid3::new(&values, [96; 3])).unwrap();
    let mut canvas = offscreen(GlLevel::Gl3, SIZE);
    let mut uploads = |draw: &dyn Fn(&mut Scene)| {
        canvas.clear(Color::BLACK);
        draw(&mut canvas.scene(front()));
        canvas.flush().unwrap();
        canvas.take_counts().bytes_uploaded / (4 * 96 * 96 * 96)
    };
    let scale = ColorScale::default();
    assert_eq!([0; 3].map(|_| uploads(&|it| _ = it.volume(&fixed, BOX, &scale))), [1, 0, 0]);
    let counts = [0.5, 0.5, 0.25, 0.25].map(|value| {
        values[54_321] = value;
        uploads(&|scene| _ = scene.volume(Grid3::new(&values, [96; 3]), BOX, &scale))
    });
    assert_eq!(counts, [1, 0, 1, 0]);
}

#[test]
fn coarse_rays_give_the_picture_of_all_the_rays() {
    let values = sampled([24; 3], |at| (at * 4.0).map(f64::sin).element_product() as f32);
    for mode in [VolumeMode::Blend, VolumeMode::Max] {
        let [coarse, full] = [Tuning::Software, Tuning::Gpu].map(|tuning| {
            let mut canvas = tuned(GlLevel::Gl3, tuning, [300, 200]);
            let mut scene = canvas.scene(Camera::default());
            scene.volume(Grid3::new(&values, [24; 3]), BOX, &gray_ramp()).mode(mode);
            canvas.pixels().unwrap().clone()
        });
        assert_alike("coarse rays", &coarse, &full, 4, 30);
    }
}

#[test]
fn a_picture_in_tiles_has_no_seams() {
    let image = picture(GlLevel::Gl3, [20_000, 2], |canvas| {
        let mut scene = canvas.scene(Camera::orthographic([0, 0, 10], [0, 0, 0], 1e-4));
        smoke(&mut scene, Color::RED);
        scene.cuboid([0, 0, -1], [4, 4, 2]).color(Color::BLUE).unlit();
    });
    let expected = Image::from_fn([20_000, 2], |_, _| rgb(dvec3(0.5, 0.0, 0.5)));
    assert_alike("tiles", &image, &expected, 2, 0);
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn es2_says_that_it_has_no_volumes() {
    let mut canvas = offscreen(GlLevel::Es2, SIZE);
    smoke(&mut canvas.scene(front()), Color::RED);
    assert!(canvas.flush().unwrap_err().to_string().contains("volumes, which need ES 3.0"));
}

#[test]
fn bad_arguments_are_named() {
    type SetOption<'a> = &'a dyn Fn(&mut VolumeCall);
    let options: [(&str, SetOption); 7] = [
        ("step", &|call| _ = call.step(0)),
        ("thickness", &|call| _ = call.thickness(f64::NAN)),
        ("opacity", &|call| _ = call.opacity(2.0)),
        ("empty", &|call| _ = call.opacity([0.0; 0])),
        ("rising order", &|call| _ = call.opacity([(1.0, 0.0), (0.0, 1.0)])),
        ("normal", &|call| _ = call.clip([0, 0, 0], [0, 0, 0])),
        ("7 planes", &|call| (0..7).for_each(|i| _ = call.clip([i, 0, 0], [1, 0, 0]))),
    ];
    for (word, set) in options {
        let error = error_of(|canvas| set(&mut smoke(&mut canvas.scene(front()), Color::RED)));
        assert!(error.contains("volume") && error.contains(word), "{error}");
    }
    for (size, bounds, words) in [
        ([2, 2, 3], BOX, "needs 12 values, got 8"),
        ([usize::MAX; 3], BOX, "got 8"),
        ([2, 2, 2], [[0.0; 3], [1.0, 0.0, 1.0]], "bounds"),
    ] {
        let (grid, scale) = (Grid3::new(&[0; 8], size), ColorScale::default());
        let error = error_of(|canvas| _ = canvas.scene(front()).volume(grid, bounds, &scale));
        assert!(error.contains(words), "{error}");
    }
}
