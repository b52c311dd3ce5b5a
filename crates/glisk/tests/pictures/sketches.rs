//! Multiplying, layers of floats, Shadertoy's effects, sprite sheets, and the forms that tutorials
//! give meshes and shaders in.

use crate::fixture::*;
use crate::support::*;
use glisk::GlLevel;
use glisk::prelude::*;

const SIZE: [u32; 2] = [32, 24];

#[test]
fn every_kind_of_drawing_multiplies_and_the_mode_ends_with_its_scope() {
    let (below, color) = (Color::rgb(200, 100, 50), Color::rgb(128, 255, 51));
    let texture = Texture::new(Image::from_fn([2, 2], |_, _| color));
    let effect = Shader::effect("uniform vec4 c; vec4 effect(vec2 uv) { return c; }");
    let scale = ColorScale::auto(Colormap::from_colors(&[color; 2]).unwrap());
    let zigzag = [[0, 12], [32, 12], [16, 0], [16, 24]];
    let kinds: [&dyn Fn(&mut Canvas); 9] = [
        &|c| c.circle([16, 12], 8, color),
        &|c| c.polygon(&[[2, 2], [30, 2], [30, 22], [16, 18], [2, 22]], color),
        &|c| c.polyline(&zigzag, Stroke::new(6, color)),
        &|c| _ = c.text("█", [16, 12]).size(30).color(color).centered(),
        &|c| _ = c.image(&texture, [8, 4, 16, 16]),
        &|c| _ = c.points(&[[16, 12]]).radius(6).color(color),
        &|c| _ = c.field(Grid::new(&[0, 1], [2, 1]), [8, 4, 16, 16], &scale),
        &|c| _ = c.effect(&effect, [8, 4, 16, 16]).uniform("c", color),
        &|c| _ = c.scene(Camera::default()).cube([0, 0, 0], 1.5).color(color).unlit(),
    ];
    for mut fixture in Fixture::each_tuning(SIZE) {
        for (index, draw) in kinds.iter().enumerate() {
            println!("kind {index}");
            let image = fixture.draw(|canvas| {
                canvas.rect([0, 0, 32, 24], below);
                draw(canvas.scope().blend(Blend::Multiply));
                canvas.rect([31, 23, 1, 1], Color::BLUE);
            });
            assert_pixel(&image, [16, 12], Color::rgb(100, 100, 10), 1);
            assert_pixel(&image, [0, 0], below, 0);
            assert_pixel(&image, [31, 23], Color::BLUE, 0);
        }
        let image = fixture.draw(|canvas| {
            canvas.clear(Color::TRANSPARENT);
            canvas.rect([0, 0, 16, 24], below);
            canvas.blend(Blend::Multiply).rect([0, 0, 32, 24], Color::BLACK.alpha(0.5));
        });
        assert_pixel(&image, [8, 8], Color::rgb(100, 50, 25), 1);
        assert_eq!(image.pixel(24, 8).a, 0);
    }
}

#[test]
fn a_layer_of_floats_keeps_small_steps_and_any_four_numbers() {
    let step = Shader::effect(
        "uniform sampler2D last;
        vec4 effect(vec2 uv) { return texture2D(last, uv) + vec4(0.0002, -3.0, 5.0 * uv.y, -1.0); }",
    );
    let show = Shader::effect(
        "uniform sampler2D last; vec4 effect(vec2 uv) {
            vec4 sum = texture2D(last, uv) / vec4(0.04, -600.0, 500.0, -100.0);
            return vec4(sum.r, sum.g, sum.b * sum.a, 1.0);
        }",
    );
    for mut fixture in Fixture::each(SIZE) {
        let layers = [(); 2].map(|()| Layer::float(SIZE));
        let canvas = fixture.canvas.canvas();
        for turn in 0..100 {
            let mut layer = canvas.layer(&layers[turn % 2]);
            layer.effect(&step, [0, 0, 32, 24]).uniform("last", &layers[1 - turn % 2]).blend(None);
        }
        canvas.effect(&show, [0, 0, 32, 24]).uniform("last", &layers[1]);
        match fixture.canvas.pixels() {
            Ok(image) => {
                let expected =
                    formula(SIZE, |at| Color::from_floats(0.5, 0.5, at.y as f32 / 24.0, 1.0));
                assert_alike("floats", image, &expected, 1, 0);
            }
            Err(error) => {
                assert!(fixture.level == GlLevel::Es2 && error.to_string().contains("floats"))
            }
        }
    }
}

#[test]
fn faint_shapes_pile_up_and_fade_exactly_in_floats_whatever_the_scale_factor() {
    let options = glisk::OffscreenOptions { scale_factor: 2.0, ..Default::default() };
    let (mut canvas, floats) =
        (Offscreen::with_options([8, 8], options).unwrap(), Layer::float([4, 4]));
    let mut layer = canvas.layer(&floats);
    (0..200).for_each(|_| layer.rect([0, 0, 4, 4], Color::rgba(255, 128, 0, 2)));
    layer.fade(0.25);
    assert_eq!((layer.size(), floats.size()), (dvec2(4.0, 4.0), [4, 4]));
    drop(layer);
    canvas.image(&floats, [0, 0, 8, 8]);
    let share = 0.75 * (1.0 - (253.0f32 / 255.0).powi(200));
    assert_pixel(
        canvas.pixels().unwrap(),
        [8, 8],
        Color::from_floats(share, share / 2.0, 0.0, 1.0),
        1,
    );
}

#[test]
fn a_shadertoy_effect_has_its_clock_its_pointer_and_y_up() {
    let toy = Shader::effect(
        "void mainImage( out vec4 fragColor, in vec2 fragCoord ) {
            fragColor = vec4(fragCoord / iResolution.xy, iTime / 10.0, 0.0);
            if (distance(fragCoord, iMouse.xy) < 0.1) fragColor = vec4(1.0);
            if (distance(fragCoord, abs(iMouse.zw)) < 0.1) fragColor = vec4(iMouse.z, iMouse.w, 0.0, 1.0);
        }",
    );
    let mut input = Input::new(SIZE);
    input.begin_frame(0.0);
    input.push(Event::PointerMoved(dvec2(10.5, 6.5)));
    input.push(Event::ButtonDown(Button::Left));
    input.begin_frame(4.0);
    input.push(Event::PointerMoved(dvec2(20.5, 9.5)));
    for mut fixture in Fixture::each(SIZE) {
        let image = fixture.draw(|canvas| {
            canvas.set_shader_input(&input);
            canvas.effect(&toy, [0, 0, 32, 24]);
        });
        let expected = formula(SIZE, |at| match at.as_uvec2().to_array() {
            [20, 9] => Color::WHITE,
            [10, 6] => Color::RED,
            _ => Color::from_floats(at.x as f32 / 32.0, 1.0 - at.y as f32 / 24.0, 0.4, 1.0),
        });
        assert_alike("shadertoy", &image, &expected, 1, 0);
        let later =
            fixture.draw(|canvas| _ = canvas.effect(&toy, [0, 0, 32, 24]).uniform("iTime", 10));
        assert_eq!(later.pixel(0, 0).b, 255);
    }
}

#[test]
fn a_shadertoy_effect_may_rely_on_what_the_site_gives_it() {
    let channel = Texture::new(Image::from_fn([32, 24], |_, _| Color::RED));
    let expected = formula(SIZE, |at| match at.x < 8.0 {
        true => Color::BLACK,
        false => Color::from_floats((at.x as f32 - 8.0) / 32.0, 1.0 - at.y as f32 / 24.0, 0.0, 1.0),
    });
    for source in [
        "void mainImage(out vec4 o, vec2 u) {
            vec2 sum, step = u / iChannelResolution[1].xy / 4.0;
            for (int i; i < 4; i++) sum += step;
            o.xy += sum;
        }",
        "#define mainImage(o, u) o.xy = gl_FragCoord.xy / vec2(32, 24) + iChannelTime[0] * iFrameRate",
        "vec4 effect(vec2 u) { return vec4(u / vec2(32, 24), 0, 1); }
        void mainImage(out vec4 o, vec2 u) { o = effect(u); }",
        "uniform sampler2D iChannel1;
        void mainImage(out vec4 o, vec2 u) { o = vec4(u / vec2(32, 24), 0, 1); }
        vec4 effect(vec2 uv) { vec4 o; mainImage(o, vec2(uv.x, 1.0 - uv.y) * 24.0); return o; }",
    ] {
        for mut fixture in Fixture::each(SIZE) {
            let image = fixture.draw(|canvas| {
                canvas
                    .effect(&Shader::effect(source), [8, 0, 24, 24])
                    .uniform("iChannel1", &channel);
            });
            assert_alike(source, &image, &expected, 1, 0);
        }
    }
}

#[test]
fn a_shadertoy_channel_shows_upright_in_the_language_of_each_level() {
    let picture = formula(SIZE, |at| Color::rgb(8 * at.x as u8, 10 * at.y as u8, 0));
    let texture = Texture::new(picture.clone());
    for mut fixture in Fixture::each(SIZE) {
        let reads =
            ["texture(iChannel0, at / iResolution.xy)", "texelFetch(iChannel0, ivec2(at) % 99, 0)"];
        for read in &reads[..if fixture.level == GlLevel::Es2 { 1 } else { 2 }] {
            let toy =
                Shader::effect(&format!("void mainImage(out vec4 o, vec2 at) {{ o = {read}; }}"));
            let image =
                fixture.draw(|c| _ = c.effect(&toy, [0, 0, 32, 24]).uniform("iChannel0", &texture));
            assert_alike(read, &image, &picture, 1, 0);
        }
    }
    let broken = Shader::effect("\nvoid mainImage(out vec4 o, vec2 at) { o = wrong; }");
    assert!(error_of(|canvas| _ = canvas.effect(&broken, [0, 0, 8, 8])).contains("effect:2:"));
}

#[test]
fn each_sprite_has_its_own_source_as_an_image_placed_by_its_corner_does() {
    let sheet =
        Texture::new(formula([16, 8], |at| Color::rgb(16 * at.x as u8, 32 * at.y as u8, 99)));
    let (sources, tints) =
        ([[0, 0, 8, 8], [8, 2, 6, 4], [4, 4, 2, 2]], [WHITE, Color::GOLD, WHITE]);
    let sprites = |canvas: &mut Canvas| {
        canvas.sprites(&sheet, &[[6, 6], [11, 8], [21, 21]]).sources(&sources).tints(&tints);
    };
    for mut fixture in Fixture::each(SIZE) {
        let images = fixture.draw(|canvas| {
            canvas.image(&sheet, [2, 2]).source(sources[0]);
            canvas.image(&sheet, (8, 6.0)).source(sources[1]).tint(tints[1]);
            canvas.image(&sheet, [20, 20, 2, 2]).source(sources[2]);
        });
        assert_eq!(images.pixel(2, 3), Color::rgb(0, 32, 99));
        assert_alike("sources", &fixture.draw(sprites), &images, 0, 0);
    }
    let mut canvas = Canvas::new([32.0, 24.0], 1.0);
    sprites(&mut canvas);
    assert_eq!(batch_lengths(&mut canvas), [3]);
    assert!(error_of(|c| _ = c.sprites(&sheet, &[[1, 1]]).sources(&sources)).contains("sources"));
}

#[test]
fn a_tutorials_arrays_names_and_matrices_give_the_scenes_own_picture() {
    let (corners, indices) = ([-1.0f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.5], [0u16, 1, 2]);
    let colors = [1.0f32, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];
    let flat = MeshData::new(&corners).indices(&indices).colors(&colors);
    let points = MeshData::new(corners.as_chunks::<3>().0).indices(&[0, 1, 2]);
    assert_eq!(flat, points.clone().colors(&[Color::RED, Color::LIME, Color::BLUE]));
    assert_eq!(flat, points.colors(colors.as_chunks::<3>().0));
    let (mesh, camera) = (flat.build().unwrap(), Camera::perspective([1, 1, 3], [0, 0, 0]));
    let transform = "uniform mat4 view, projection;
        void main() { tint = aColor; gl_Position = projection * view * vec4(NAME, 1.0); }";
    let old = format!("attribute vec3 NAME, aColor; varying vec3 tint; {transform}");
    let new = format!(
        "#version 330 core\nlayout (location = 0) in vec3 NAME; in vec3 aColor; out vec3 tint; {transform}"
    );
    let shaders = [
        Shader::new(
            &old.replace("NAME", "aPos"),
            "varying vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }",
        ),
        Shader::new(
            &new.replace("NAME", "corner"),
            "#version 330 core\nin vec3 tint; out vec4 o; void main() { o = vec4(tint, 1.0); }",
        ),
    ];
    for mut fixture in Fixture::each(SIZE) {
        let expected = fixture.draw(|canvas| _ = canvas.scene(camera).mesh(&mesh).unlit());
        for shader in &shaders[..if fixture.level == GlLevel::Gl3 { 2 } else { 1 }] {
            let image = fixture.draw(|canvas| {
                let mut call = canvas.shaded(shader, &mesh);
                call.uniform("view", camera.view())
                    .uniform("projection", camera.projection_matrix(SIZE));
            });
            assert_alike("tutorial", &image, &expected, 2, 3);
        }
    }
    for (data, name) in [
        (MeshData::new(&corners[..8]), "positions"),
        (MeshData::new(&corners).colors(&colors[..8]), "colors"),
        (MeshData::new(&corners).indices(&[0, 1, -1]), "indices"),
    ] {
        assert!(data.build().unwrap_err().to_string().contains(name));
    }
}

#[test]
fn arc_to_rounds_a_corner_either_way() {
    let corners = [[28, 4], [28, 20], [4, 20], [4, 4], [28, 4]];
    for mut fixture in Fixture::each(SIZE) {
        let expected = fixture.draw(|canvas| canvas.rounded_rect([4, 4, 24, 16], 6, WHITE));
        for flip in [false, true] {
            let corners = corners.map(|[x, y]| [if flip { 32 - x } else { x }, y]);
            let path = corners
                .windows(2)
                .fold(Path::new().move_to([16, 4]), |path, it| path.arc_to(it[0], it[1], 6));
            assert_alike(
                "arc_to",
                &fixture.draw(|canvas| canvas.path(&path, WHITE)),
                &expected,
                28,
                0,
            );
        }
    }
    let start = || Path::new().move_to([0, 0]);
    assert_eq!(start().arc_to([5, 0], [9, 0], 3), start().line_to([5, 0]));
}

#[test]
fn text_takes_any_kind_of_string() {
    let (mut fixture, owned) = (Fixture::each(SIZE).next().unwrap(), String::from("12"));
    let expected = fixture.draw(|canvas| _ = canvas.text("12", [2, 2]));
    assert!(fixture.draw(|canvas| _ = canvas.text(format!("{}2", 1), [2, 2])) == expected);
    assert!(fixture.draw(|canvas| _ = canvas.text(owned, [2, 2])) == expected);
}
