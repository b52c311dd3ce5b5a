//! Textures on meshes.

use crate::support::*;
use crate::tracer::*;
use glisk::prelude::*;
use glisk::{GlLevel, OffscreenOptions, Sampler};

/// Draws a quad of `size` pixels at the picture's top left, with UVs from `low` to `high`.
fn draw_quad(canvas: &mut Canvas, texture: &Texture, size: [u32; 2], [low, high]: [f64; 2]) {
    let ([width, height], middle) = (size.map(f64::from), canvas.size() * dvec2(0.5, -0.5));
    let corners = [[0.0, 0.0, 0.0], [0.0, -height, 0.0], [width, -height, 0.0], [width, 0.0, 0.0]];
    let uvs = [[low, low], [low, high], [high, high], [high, low]];
    let mesh = MeshData::new(&corners).uvs(&uvs).indices(&[0, 1, 2, 2, 3, 0]).build().unwrap();
    let camera = Camera::orthographic(middle.extend(1.0), middle.extend(0.0), canvas.size().y);
    canvas.scene(camera).mesh(&mesh).texture(texture).unlit();
}

fn checks(size: [u32; 2], cell: u32) -> Image {
    Image::from_fn(size, |x, y| Color::gray(((x / cell + y / cell) % 2) as f32))
}

#[test]
fn each_wrap_mode_finds_its_texel() {
    let image = Image::from_fn([4, 3], |x, y| Color::rgb(x as u8 * 80, y as u8 * 120, 99));
    type Fold = fn(f64) -> f64;
    let wraps: [(Wrap, Fold); 3] = [
        (Wrap::Repeat, |t| t.rem_euclid(1.0)),
        (Wrap::Mirror, |t| 1.0 - (t.rem_euclid(2.0) - 1.0).abs()),
        (Wrap::Clamp, |t| t.clamp(0.0, 0.999)),
    ];
    let texture = Texture::new(image.clone());
    at_each_level(|canvas| {
        for ((along_u, u), (along_v, v)) in wraps.into_iter().zip(wraps.into_iter().cycle().skip(1))
        {
            let sampler =
                Sampler { filter: Filter::Nearest, wrap: [along_u, along_v], mipmaps: false };
            let drawn = render(canvas, |canvas| {
                draw_quad(canvas, &texture.with_sampler(sampler), SIZE, [-1.0, 2.0])
            });
            expect("wrap", &drawn, 0, |pixel| {
                let uv = pixel / middle() * 1.5 - 1.0;
                Some(image.pixel((u(uv.x) * 4.0) as u32, (v(uv.y) * 3.0) as u32))
            });
        }
    });
}

#[test]
fn a_texture_drawn_small_averages_in_linear_light() {
    let half_light = encoded(DVec3::splat(0.5));
    at_each_level(|canvas| {
        for size in [[256, 256], [300, 202]] {
            let texture = Texture::new(checks(size, 1));
            let image = render(canvas, |canvas| draw_quad(canvas, &texture, [37, 37], [0.0, 1.0]));
            expect("mipmaps", &image, 4, |pixel| {
                (pixel.max_element() < 37.0).then_some(half_light)
            });
        }
    });
}

#[test]
fn mipmap_levels_fade_into_each_other() {
    // These stripes survive in the second mipmap level, and are averaged away in the third.
    let texture = Texture::new(Image::from_fn([128, 128], |x, _| Color::gray((x / 2 % 2) as f32)));
    at_each_level(|canvas| {
        let contrasts = [60, 52, 44, 38, 32].map(|side| {
            let image =
                render(canvas, |canvas| draw_quad(canvas, &texture, [side, side], [0.0, 1.0]));
            let row = (1..side - 1).map(|x| image.pixel(x, 9).r);
            row.clone().max().unwrap() - row.min().unwrap()
        });
        assert!(contrasts.is_sorted_by(|a, b| *a > b + 10) && contrasts[4] < 3, "{contrasts:?}");
    });
}

#[test]
fn a_texture_is_lit_as_srgb() {
    let color = Color::rgb(200, 120, 40);
    let material = Material {
        texture: Some(Texture::new(Image::from_fn([2, 2], |_, _| color)).into()),
        ..MATTE_WHITE
    };
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Eye::FRONT.camera());
            scene.ambient_level(0);
            scene.light(Light::headlight().intensity(0.3));
            scene.cube([0, 0, 0], 1).material(&material);
        });
        assert_pixel(&image, [48, 36], encoded(linear(color) * 0.3), 1);
    });
}

#[test]
fn transparent_texels_leave_no_dark_fringe() {
    let cutout =
        Texture::new(Image::from_fn([2, 1], |x, _| [Color::WHITE, Color::TRANSPARENT][x as usize]));
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            canvas.clear(Color::WHITE);
            draw_quad(canvas, &cutout, SIZE, [0.0, 1.0]);
        });
        expect("fringe", &image, 2, |_| Some(Color::WHITE));
    });
}

#[test]
fn a_texture_larger_than_the_device_allows_is_scaled_down() {
    let quarters = [Color::RED, Color::TEAL, Color::GOLD, Color::BLUE];
    at_each_level(|canvas| {
        let quarter = canvas.gl().max_texture_size / 4 + 25;
        let texture =
            Texture::new(Image::from_fn([quarter * 4, 3], |x, _| quarters[(x / quarter) as usize]));
        let image = render(canvas, |canvas| draw_quad(canvas, &texture, SIZE, [0.0, 1.0]));
        (0..4).for_each(|i| assert_pixel(&image, [12 + 24 * i, 36], quarters[i as usize], 1));
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_cubes_sides_show_a_picture_upright_and_unmirrored() {
    let corners = [Color::RED, Color::LIME, Color::BLUE, Color::GOLD];
    let texture = Texture::new(Image::from_fn([2, 2], |x, y| corners[(y * 2 + x) as usize]))
        .with_filter(Filter::Nearest);
    let mut canvas = offscreen(GlLevel::Es2, SIZE);
    for position in
        [[0.0, 0.0, 4.0], [4.0, 0.0, 0.0], [0.0, 0.0, -4.0], [-4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]
    {
        let camera = Camera::perspective(position, [0, 0, 0]);
        let image = render(&mut canvas, |canvas| {
            _ = canvas.scene(camera).cube([0, 0, 0], 2).texture(&texture).unlit()
        });
        for (pixel, color) in [[38, 26], [58, 26], [38, 46], [58, 46]].into_iter().zip(corners) {
            assert_pixel(&image, pixel, color, 0);
        }
    }
}

#[test]
fn an_updated_texture_and_a_layer_both_show_on_a_mesh() {
    at_each_level(|canvas| {
        let (texture, layer) = (Texture::new(checks([64, 64], 64)), Layer::with_size([16, 16]));
        let image = render(canvas, |canvas| {
            draw_quad(canvas, &texture, [96, 8], [0.0, 9.0]);
            texture.update(|pixels| pixels.fill(Color::TEAL));
            draw_quad(canvas, &texture, [8, 72], [0.0, 9.0]);
            canvas.layer(&layer).rect([0, 0, 16, 8], Color::RED);
            draw_quad(canvas, &layer, [64, 64], [0.0, 1.0]);
        });
        for (pixel, color) in [
            ([80, 4], Color::BLACK),
            ([4, 48], Color::TEAL),
            ([32, 16], Color::RED),
            ([32, 48], Color::BLACK),
        ] {
            assert_pixel(&image, pixel, color, 1);
        }
    });
}

#[test]
#[ignore = "needs GLISK_CORPUS"]
fn real_bitmaps_match_their_references_when_drawn() {
    let corpus =
        std::path::PathBuf::from(std::env::var_os("GLISK_CORPUS").expect("set GLISK_CORPUS"));
    let folder = [corpus.join("real/images"), corpus.join("images")]
        .into_iter()
        .find(|path| path.is_dir())
        .unwrap();
    let pairs = [
        ("pal4rle", "pal4"),
        ("pal8rle", "pal8"),
        ("pal8v5", "pal8"),
        ("rgb16-565", "rgb16-565"),
        ("rgb24", "rgb24"),
        ("rgb32bf", "rgb24"),
    ];
    for level in crate::support::LEVELS {
        // Antialiasing on ES 2.0 averages four shifted pictures, which blurs a texture a little.
        let options = OffscreenOptions {
            gl: Some(level),
            smooth: level != GlLevel::Es2,
            ..Default::default()
        };
        let mut canvas = Offscreen::with_options(SIZE, options).unwrap();
        for ((name, reference), on_mesh) in
            pairs.into_iter().flat_map(|pair| [(pair, true), (pair, false)])
        {
            let texture = Texture::load(folder.join(format!("{name}.bmp"))).unwrap();
            let reference = Image::load(folder.join(format!("reference/{reference}.png"))).unwrap();
            canvas.reset(texture.size()).unwrap();
            match on_mesh {
                true => draw_quad(&mut canvas, &texture, texture.size(), [0.0, 1.0]),
                false => _ = canvas.image(&texture, Rect::between([0, 0], texture.size())),
            }
            assert_alike(&format!("{name} {level:?}"), canvas.pixels().unwrap(), &reference, 1, 0);
        }
    }
}
