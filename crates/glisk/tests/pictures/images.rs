//! Images, sprites and layers.

use crate::fixture::*;
use crate::support::*;
use glisk::prelude::*;
use std::f64::consts::FRAC_PI_2;

const SIZE: [u32; 2] = [48, 48];
const ALL: [i32; 4] = [0, 0, 48, 48];

fn texel(x: u32, y: u32) -> Color {
    Color::rgb((x * 21) as u8, (y * 21) as u8, ((x * 7 + y * 13) % 5 * 60) as u8)
}

fn plain(color: Color) -> Texture {
    Image::from_fn([2, 2], |_, _| color).into()
}

#[test]
fn an_image_at_its_own_size_is_exact() {
    let image = Image::from_fn(SIZE, texel);
    for mut fixture in Fixture::each(SIZE) {
        assert_alike(
            "exact",
            &fixture.draw(|c| _ = c.image(&image.clone().into(), ALL)),
            &image,
            0,
            0,
        );
    }
}

#[test]
fn many_images_on_whole_pixels_are_exact_whatever_shares_their_batch() {
    let texture = Texture::new(Image::from_fn([64, 64], texel));
    let corner = |i: u32| [(i * 7 % 90) as i32 - 25, (i * 13 % 90) as i32 - 25];
    for [width, height] in [[31, 31], [40, 9], [7, 20]] {
        let reference = Image::from_fn([64, 64], |x, y| {
            let inside =
                (0..200).rev().map(corner).map(|[left, top]| [x as i32 - left, y as i32 - top]);
            let mut inside =
                inside.filter(|[u, v]| (0..width).contains(u) && (0..height).contains(v));
            inside.next().map_or(Color::BLACK, |[u, v]| texel(u as u32 + 3, v as u32 + 5))
        });
        for (mut fixture, stretched) in Fixture::each([64, 64]).zip([false, true, false]) {
            let image = fixture.draw(|canvas| {
                if stretched {
                    canvas.image(&texture, [0, 0, 70, 70]).tint(Color::TRANSPARENT);
                }
                for [x, y] in (0..200).map(corner) {
                    canvas.image(&texture, [x, y, width, height]).source([3, 5, width, height]);
                }
            });
            assert_alike("whole pixels", &image, &reference, 0, 0);
        }
    }
}

#[test]
fn options_crop_rotate_mirror_and_tint_the_texels() {
    let texture = Texture::new(Image::from_fn([12, 12], texel)).with_filter(Filter::Nearest);
    let camera = Camera2D::fit(ALL, ALL);
    type Case<'a> = (&'a dyn Fn(&mut Canvas), fn(u32, u32) -> Color);
    let cases: [Case; 7] = [
        (&|c| _ = c.image(&texture, ALL), texel),
        (&|c| _ = c.view(&camera).image(&texture, ALL), texel),
        (&|c| _ = c.image(&texture, ALL).flip(true, false), |x, y| texel(11 - x, y)),
        (&|c| _ = c.image(&texture, ALL).flip(false, true), |x, y| texel(x, 11 - y)),
        (&|c| _ = c.image(&texture, ALL).rotation(FRAC_PI_2), |x, y| texel(y, 11 - x)),
        (&|c| _ = c.image(&texture, ALL).source([3, 6, 6, 4]), |x, y| texel(3 + x / 2, 6 + y / 3)),
        (&|c| _ = c.image(&texture, ALL).tint(Color::CYAN), |x, y| Color { r: 0, ..texel(x, y) }),
    ];
    for mut fixture in Fixture::each(SIZE) {
        for (i, (draw, reference)) in cases.iter().enumerate() {
            let reference = Image::from_fn(SIZE, |x, y| reference(x / 4, y / 4));
            assert_alike(&format!("image option {i}"), &fixture.draw(draw), &reference, 0, 0);
        }
    }
}

#[test]
fn filtered_images_interpolate_without_bleeding_or_dark_fringes() {
    let row = [Color::RED, Color::BLACK, WHITE, Color::TRANSPARENT];
    let atlas = Texture::new(Image::from_fn([4, 1], |x, _| row[x as usize]));
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|c| _ = c.image(&atlas, ALL).source([1, 0, 2, 1]));
        assert_alike(
            "smooth",
            &image,
            &formula(SIZE, |p| Color::gray((p.x as f32 - 12.0) / 24.0)),
            2,
            0,
        );
        let image = fixture.draw(|canvas| {
            canvas.clear(WHITE);
            canvas.image(&atlas, ALL).source([2, 0, 2, 1]);
        });
        assert_alike("fringe", &image, &formula(SIZE, |_| WHITE), 1, 0);
    }
}

#[test]
fn a_minified_image_averages_in_linear_light() {
    let checks = Texture::new(Image::from_fn([500, 300], |x, y| Color::gray(((x + y) % 2) as f32)));
    let half_light = formula(SIZE, |_| Color::rgb(188, 188, 188));
    for mut fixture in Fixture::each(SIZE) {
        assert_alike("shrunk", &fixture.draw(|c| _ = c.image(&checks, ALL)), &half_light, 3, 0);
    }
}

#[test]
fn an_image_over_the_texture_limit_still_shows() {
    let wide = Texture::new(Image::from_fn([20_000, 2], |x, _| Color::gray(x as f32 / 20_000.0)));
    let ramp = formula(SIZE, |p| Color::gray(p.x as f32 / 48.0));
    for mut fixture in Fixture::each(SIZE) {
        assert_alike("wide", &fixture.draw(|c| _ = c.image(&wide, ALL)), &ramp, 4, 0);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_layer_over_the_texture_limit_keeps_its_shapes_in_place() {
    let layer = Layer::with_size([16_000, 1000]);
    let ramp = Gradient::new([8000, 0], [16_000, 0], Color::BLACK, Color::WHITE);
    let mut fixture =
        Fixture::each([64, 4]).find(|fixture| fixture.level == glisk::GlLevel::Es2).unwrap();
    assert!(fixture.canvas.gl().max_texture_size < 16_000);
    let image = fixture.draw(|canvas| {
        canvas.layer(&layer).rect([8000, 0, 8000, 500], &ramp);
        canvas.layer(&layer).points(&[[2000, 500]]).radius(490).color(Color::RED);
        canvas.image(&layer, canvas.area()).filter(Filter::Nearest);
    });
    assert_pixel(&image, [8, 1], Color::RED, 0);
    assert_pixel(&image, [48, 0], Color::gray(16.5 / 32.0), 2);
    for outside in [[48, 3], [30, 0], [12, 1]] {
        assert_pixel(&image, outside, Color::BLACK, 0);
    }
}

#[test]
fn draw_update_draw_shows_both_versions() {
    for mut fixture in Fixture::each(SIZE) {
        let texture = plain(Color::RED);
        let image = fixture.draw(|canvas| {
            canvas.image(&texture, [0, 0, 16, 48]);
            texture.update(|pixels| pixels.fill(Color::LIME));
            canvas.image(&texture, [16, 0, 16, 48]);
            texture.set(Image::from_fn([3, 5], |_, _| Color::BLUE));
            canvas.image(&texture, [32, 0, 16, 48]);
        });
        let reference =
            formula(SIZE, |p| [Color::RED, Color::LIME, Color::BLUE][p.x as usize / 16]);
        assert_alike("versions", &image, &reference, 0, 0);
    }
}

#[test]
fn many_textures_in_one_frame_keep_their_places() {
    let textures = Vec::from_iter((0..12).map(|i| plain(texel(i, 0))));
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|canvas| {
            for i in 0..144 {
                canvas.image(&textures[i / 2 % 12], [i % 12 * 4, i / 12 * 4, 4, 4]);
            }
        });
        let reference = Image::from_fn(SIZE, |x, y| texel((y / 4 * 12 + x / 4) / 2 % 12, 0));
        assert_alike("many textures", &image, &reference, 0, 0);
    }
}

#[test]
fn many_small_textures_come_to_share_a_draw_call_and_look_the_same() {
    let tile = |i: u32| {
        let tile = Texture::new(Image::from_fn([4, 8], |x, y| texel(x + i, y).alpha(0.8)));
        tile.with_filter(if i < 140 { Filter::Linear } else { Filter::Nearest })
    };
    let tiles: Vec<_> = (0..180).map(tile).collect();
    let draw = |canvas: &mut Canvas| {
        for (i, tile) in tiles.iter().enumerate().cycle().take(2 * tiles.len()) {
            let corner = [(i % 18) as f64 * 7.0 + 0.25, (i / 18) as f64 * 12.0 + 0.25];
            let source = [[0, 0, 4, 8], [1, 2, 2, 4]][i % 2];
            let filter = if i < 90 { Filter::Linear } else { Filter::Nearest };
            canvas
                .image(tile, Rect::new(corner[0], corner[1], 8, 16))
                .source(source)
                .filter(filter);
        }
        // Sampling near or beyond a texture's edge must give that edge, and not a neighbour in the
        // image atlas.
        canvas.image(&tiles[50], [0, 0, 20, 20]).source([-2, -2, 10, 10]);
        canvas.image(&tiles[50], [20, 0, 20, 20]).source([0.0, 0.0, 0.2, 0.2]);
    };
    // With software tuning, the draw calls alternate between the atlases of the two filters.
    let tunings = [(glisk::Tuning::Software, 5), (glisk::Tuning::Gpu, 1)].into_iter();
    for (mut fixture, draw_calls) in tunings.flat_map(|(tuning, calls)| {
        Fixture::each_tuned([128, 128], tuning).map(move |fixture| (fixture, calls))
    }) {
        let first = fixture.draw(draw);
        assert!(fixture.canvas.take_counts().draw_calls >= 90);
        (0..3).for_each(|_| _ = fixture.draw(draw));
        fixture.canvas.take_counts();
        assert_alike("from the atlas", &fixture.draw(draw), &first, 1, 0);
        assert_eq!(fixture.canvas.take_counts().draw_calls, draw_calls);

        let original = tiles[60].current().image().unwrap().clone();
        tiles[60].update(|pixels| pixels.fill(Color::RED));
        assert_pixel(&fixture.draw(draw), [45, 43], Color::RED, 0);
        tiles[60].set(original);
    }
}

#[test]
fn sprites_look_like_single_images_even_over_the_edges() {
    let texture = Texture::new(Image::from_fn([8, 8], texel));
    let mut rng = fastrand::Rng::with_seed(3);
    let centers = points(&mut rng, 200, -6.0, 54.0);
    let [scales, angles] =
        [(); 2].map(|()| Vec::from_iter((0..200).map(|_| 1.0 + rng.f32() * 0.5)));
    let tints = Vec::from_iter((0..200).map(|i| Color::hsv(i as f32 * 9.0, 0.5, 1.0).alpha(0.6)));
    for mut fixture in Fixture::each(SIZE) {
        let bulk = fixture.draw(|canvas| {
            canvas
                .sprites(&texture, &centers)
                .size([9, 7])
                .scales(&scales)
                .rotations(&angles)
                .tints(&tints);
        });
        fixture.draw(|_| {});
        for i in 0..200 {
            let rect = Rect::centered(centers[i], dvec2(9.0, 7.0) * f64::from(scales[i]));
            fixture.canvas.image(&texture, rect).rotation(angles[i]).tint(tints[i]);
            // Flush often, so that each batch is too short to be drawn as point sprites.
            if i % 50 == 49 {
                fixture.canvas.flush().unwrap();
            }
        }
        assert_alike("sprites", &bulk, fixture.canvas.pixels().unwrap(), 12, 4);
        let natural = fixture.draw(|c| _ = c.sprites(&plain(WHITE), &[[10, 20]]));
        assert_eq!(covered_bounds(&natural, 0), Rect::new(9, 19, 2, 2));
    }
    let error = error_of(|c| _ = c.sprites(&texture, &centers).tints(&tints[1..]));
    assert!(error.contains("sprites: tints: has 199 entries for 200 positions"), "{error}");
}

#[test]
fn a_layer_shows_what_drawing_directly_would() {
    for mut fixture in Fixture::each([64, 64]) {
        let layer = Layer::new();
        let direct = fixture.draw(crate::transforms::draw_2d_sample);
        let layered = fixture.draw(|canvas| {
            crate::transforms::draw_2d_sample(&mut canvas.layer(&layer));
            canvas.image(&layer, [0, 0, 64, 64]);
        });
        assert_alike("layer", &layered, &direct, 2, 0);
    }
}

#[test]
fn a_layer_keeps_its_pixels_and_shows_them_as_they_were_at_each_call() {
    for mut fixture in Fixture::each(SIZE) {
        let layer = Layer::with_size([16, 16]);
        fixture.draw(|canvas| canvas.layer(&layer).rect([0, 0, 16, 8], Color::RED));
        let image = fixture.draw(|canvas| {
            canvas.clear(Color::BLUE);
            canvas.image(&layer, [0, 0, 16, 16]);
            canvas.layer(&layer).rect([0, 8, 16, 8], Color::LIME);
            canvas.image(&layer, [16, 0, 16, 16]);
            canvas.image(&layer, [32, 0, 16, 8]).source([0, 8, 16, 8]);
        });
        let cells =
            [[Color::RED, Color::RED, Color::LIME], [Color::BLUE, Color::LIME, Color::BLUE]];
        let reference = formula(SIZE, |p| {
            cells.get(p.y as usize / 8).map_or(Color::BLUE, |row| row[p.x as usize / 16])
        });
        assert_alike("retained layer", &image, &reference, 0, 0);
    }
}

#[test]
fn a_minified_layer_keeps_its_thin_lines() {
    for mut fixture in Fixture::each(SIZE) {
        let layer = Layer::with_size([384, 384]);
        let image = fixture.draw(|canvas| {
            (0..48).for_each(|i| canvas.layer(&layer).rect([i * 8, 0, 2, 384], WHITE));
            canvas.image(&layer, ALL);
        });
        assert!(image.pixels().iter().all(|pixel| (56..150).contains(&pixel.r)));
    }
}

#[test]
fn trails_fade_at_their_rate_and_end_in_nothing() {
    for mut fixture in Fixture::each([8, 8]) {
        for (amount, frames) in [(0.5, 9), (0.05, 70), (0.01, 150)] {
            let layer = Layer::new();
            fixture.draw(|canvas| canvas.layer(&layer).clear(Color::ORANGE));
            let mut step = || {
                fixture.draw(|canvas| {
                    canvas.clear(Color::TRANSPARENT);
                    canvas.layer(&layer).fade(amount);
                    canvas.image(&layer, [0, 0, 8, 8]);
                })
            };
            assert_pixel(&step(), [4, 4], Color::ORANGE.alpha(1.0 - amount), 3);
            assert_pixel(
                &(0..frames).map(|_| step()).last().unwrap(),
                [4, 4],
                Color::TRANSPARENT,
                0,
            );
        }
    }
}

#[test]
fn a_fading_trail_keeps_its_hue() {
    for mut fixture in Fixture::each([8, 8]) {
        for color in [Color::rgb(255, 160, 40), Color::rgb(70, 130, 180), Color::TEAL] {
            for amount in [0.002, 0.01, 0.03] {
                let layer = Layer::new();
                fixture.draw(|canvas| canvas.layer(&layer).clear(color));
                for _ in 0..12 {
                    let image = fixture.draw(|canvas| {
                        canvas.clear(Color::TRANSPARENT);
                        (0..10).for_each(|_| canvas.layer(&layer).fade(amount));
                        canvas.image(&layer, [0, 0, 8, 8]);
                    });
                    let shown = image.pixel(4, 4);
                    let error = f32::from(distance(Color { a: 255, ..shown }, color))
                        * f32::from(shown.a)
                        / 255.0;
                    assert!(error <= 5.0, "{shown:?} from {color:?} at {amount}");
                }
            }
        }
    }
}

#[test]
fn a_layer_that_a_shader_filters_has_no_dark_fringe() {
    let copy =
        Shader::effect("uniform sampler2D t; vec4 effect(vec2 uv) { return texture2D(t, uv); }");
    for mut fixture in Fixture::each([64, 64]) {
        let layer = Layer::with_size([10, 10]);
        let image = fixture.draw(|canvas| {
            canvas.layer(&layer).rect([2, 3, 4, 4], WHITE);
            canvas.clear(WHITE);
            canvas.effect(&copy, [0, 0, 64, 64]).uniform("t", &layer);
        });
        assert_alike("fringe", &image, &formula([64, 64], |_| WHITE), 1, 0);
    }
}

#[test]
fn bad_layers_name_their_cause() {
    let layer = Layer::new();
    assert!(error_of(|c| _ = c.layer(&layer).image(&layer, ALL)).contains("drawn into itself"));
    assert!(error_of(|c| _ = c.layer(&Layer::with_size([0, 9]))).contains("layer size"));
}
