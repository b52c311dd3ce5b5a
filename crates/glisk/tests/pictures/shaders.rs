//! The user's own shaders.

use crate::support::*;
use crate::tracer::*;
use glisk::GlLevel;
use glisk::prelude::*;

type Options<'a> = &'a dyn Fn(&mut glisk::ShadedCall);

const PLAIN: &str = "attribute vec3 position; uniform float depth;
    void main() { gl_Position = vec4(position.xy, depth, 1.0); }";
const TINT: &str =
    "precision mediump float; uniform vec4 tint; void main() { gl_FragColor = tint; }";

/// Returns a quad that fills clip space, with an attribute that runs from 0 at the top left to 1.
fn fullscreen_quad() -> Mesh {
    let corners = MeshData::new(&[[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]);
    let shares = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    corners.indices(&[0, 1, 2, 2, 3, 0]).attribute("share", &shares).build().unwrap()
}

fn failure(canvas: &mut Offscreen, draw: impl FnOnce(&mut Canvas)) -> String {
    draw(canvas);
    canvas.flush().expect_err("the drawing should fail").to_string()
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(message.contains(part), "no {part:?} in: {message}"));
}

fn ramp(pixel: DVec2) -> Option<Color> {
    let share = (pixel / middle() / 2.0).as_vec2();
    Some(Color::from_floats(share.x, share.y, 0.25, 1.0))
}

#[test]
fn es_1_source_with_its_own_attributes_runs_at_every_level() {
    let vertex = "attribute vec3 position; attribute vec2 share; varying vec2 at;
        void main() { at = share; gl_Position = vec4(position, 1.0); }";
    let fragment = "precision mediump float; varying vec2 at; uniform float blue;
        void main() { gl_FragColor = vec4(at, blue, 1.0); }";
    at_each_level(|canvas| {
        for shader in [
            Shader::new(vertex, fragment),
            Shader::new(
                &format!("\u{feff}#version 100\r\n{vertex}\r\n"),
                &format!("// A note.\n#version 100\n{fragment}"),
            ),
            Shader::new(vertex, &fragment.replace("gl_FragColor", "gl_FragData[0]")),
            Shader::new(
                vertex,
                &format!(
                    "float round(float x) {{ return x; }}\n{}",
                    fragment.replace("blue,", "round(blue),")
                ),
            ),
            // `smooth` is a valid name in ES 1.00, and a keyword in later versions.
            Shader::new(
                &vertex.replace(" at;", " smooth;").replace(" at ", " smooth "),
                &fragment.replace(" at;", " smooth;").replace("(at", "(smooth"),
            ),
        ] {
            let image = render(canvas, |canvas| {
                _ = canvas.shaded(&shader, &fullscreen_quad()).uniform("blue", 0.25)
            });
            expect("es 1.00", &image, 1, ramp);
        }
    });
}

#[test]
fn source_with_a_version_runs_where_it_can_and_is_refused_elsewhere() {
    at_each_level(|canvas| {
        for (version, levels) in
            [("330 core", &[GlLevel::Gl3][..]), ("300 es", &[GlLevel::Gl3, GlLevel::Es3])]
        {
            let shader = Shader::new(
                &format!("#version {version}\nlayout(location = 0) in vec3 position; layout(location = 5) in vec2 share;
                    out vec2 at; void main() {{ at = share; gl_Position = vec4(position, 1); }}"),
                &format!("#version {version}\nprecision highp float; in vec2 at; layout(location = 0) out vec4 result;
                    void main() {{ result = vec4(at, float(1 << 2) / 16.0, 1); }}"),
            );
            let draw = |canvas: &mut Canvas| _ = canvas.shaded(&shader, &fullscreen_quad());
            let level = canvas.gl().level;
            match levels.contains(&level) {
                true => expect(version, &render(canvas, draw), 1, ramp),
                false => {
                    assert_says(&failure(canvas, draw), &[version, level.name(), "GLSL ES 1.00"])
                }
            }
        }
    });
}

#[test]
fn an_effect_fills_its_rectangle_and_knows_its_size() {
    let shader = Shader::effect(
        "uniform vec2 u_size; vec4 effect(vec2 uv) { return vec4(uv, u_size.y / 160.0, 1.0); }",
    );
    let rect = Rect::new(10, 20, 60, 40);
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| _ = canvas.effect(&shader, rect));
        expect("effect", &image, 1, |pixel| {
            ramp((pixel - rect.min) / rect.size() * middle() * 2.0).filter(|_| rect.contains(pixel))
        });
    });
}

#[test]
fn every_kind_of_uniform_arrives() {
    let texture = Texture::new(Image::from_fn([1, 2], |_, y| {
        [Color::rgb(51, 102, 153), Color::BLACK][y as usize]
    }));
    let cases: [(&str, &str, Options); 10] = [
        ("float a", "vec3(1, 2, 3) * a", &|call| _ = call.uniform("a", 0.2)),
        ("int a", "vec3(1, 2, 3) / float(a)", &|call| _ = call.uniform("a", 5)),
        ("bool a", "vec3(0.2, 0.4, 0.6) * float(a)", &|call| _ = call.uniform("a", true)),
        ("vec3 a", "a", &|call| _ = call.uniform("a", Color::rgb(51, 102, 153))),
        ("ivec2 a", "vec3(1, a) * 0.2", &|call| _ = call.uniform("a", [2, 3])),
        ("mat4 a", "a[3].xyz", &|call| {
            _ = call.uniform("a", DMat4::from_translation(dvec3(0.2, 0.4, 0.6)))
        }),
        ("float a[3]", "vec3(a[0], a[1], a[2])", &|call| {
            _ = call.uniform("a", &[0.2, 0.4, 0.6][..])
        }),
        ("vec2 a[2]", "vec3(a[0], a[1].x)", &|call| {
            _ = call.uniform("a", &[vec2(0.2, 0.4), vec2(0.6, 0.0)][..])
        }),
        ("struct S { vec2 b; float c; } a", "vec3(a.b, a.c)", &|call| {
            _ = call.uniform("a.b", [0.2, 0.4]).uniform("a.c", 0.6)
        }),
        ("sampler2D a", "texture2D(a, vec2(0.5, 0.25)).rgb", &|call| {
            _ = call.uniform("a", &texture)
        }),
    ];
    at_each_level(|canvas| {
        for (declaration, color, set) in cases {
            let shader = Shader::effect(&format!(
                "uniform {declaration};\nvec4 effect(vec2 uv) {{ return vec4({color}, 1.0); }}"
            ));
            let image = render(canvas, |canvas| set(&mut canvas.effect(&shader, [0, 0, 8, 8])));
            assert!(distance(image.pixel(4, 4), Color::rgb(51, 102, 153)) <= 1, "{declaration}");
        }
    });
}

#[test]
fn a_uniform_holds_for_its_own_draw_only() {
    let shader = Shader::effect(
        "uniform float red; vec4 effect(vec2 uv) { return vec4(red, 0.0, 1.0, 1.0); }",
    );
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            canvas.effect(&shader, [0, 0, 8, 8]).uniform("red", 1);
            canvas.effect(&shader, [8, 0, 8, 8]);
        });
        assert_eq!([image.pixel(4, 4), image.pixel(12, 4)], [Color::MAGENTA, Color::BLUE]);
    });
}

#[test]
fn a_wrong_name_or_type_is_an_error_that_lists_what_exists() {
    let shader = Shader::new(PLAIN, TINT);
    let listed = Shader::effect(
        "struct Lamp { float power; }; uniform Lamp lamp; uniform float weights[2], spare;
        vec4 effect(vec2 uv) { return vec4(weights[0], weights[1], lamp.power, 1.0); }",
    );
    let needs_attribute = Shader::new(
        "attribute vec2 place; void main() { gl_Position = vec4(place, 0.0, 1.0); }",
        TINT,
    );
    at_each_level(|canvas| {
        let mut pair = |set: Options| {
            failure(canvas, |canvas| set(&mut canvas.shaded(&shader, &fullscreen_quad())))
        };
        assert_says(&pair(&|call| _ = call.uniform("tnit", 1.0)), &["`tnit`", "depth", "tint"]);
        assert_says(
            &pair(&|call| _ = call.uniform("tint", [1.0, 2.0])),
            &["`tint`", "vec2", "vec4 tint", "float depth"],
        );
        assert_says(&pair(&|call| _ = call.uniform("tint.x", 1.0)), &["`tint.x`", "tint"]);
        let mut effect =
            |set: Options| failure(canvas, |canvas| set(&mut canvas.effect(&listed, [0, 0, 8, 8])));
        assert_says(
            &effect(&|call| _ = call.uniform("lamp.powr", 1.0)),
            &["`lamp.powr`", "lamp.power"],
        );
        assert_says(
            &effect(&|call| _ = call.uniform("weights[1]", 1.0)),
            &["`weights[1]`", "slice"],
        );
        assert_says(&effect(&|call| _ = call.uniform("lamp", 1.0)), &["`lamp`", "lamp.power"]);
        assert_says(
            &failure(canvas, |canvas| _ = canvas.shaded(&needs_attribute, &fullscreen_quad())),
            &["`place`", "position", "share"],
        );
        render(canvas, |canvas| _ = canvas.effect(&listed, [0, 0, 8, 8]).uniform("spare", 1.0));
    });
}

#[test]
fn a_compile_error_names_the_users_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let [vertex, fragment] =
        ["my shader.vert", "my shader.frag"].map(|name| folder.path().join(name));
    std::fs::write(&vertex, PLAIN).unwrap();
    at_each_level(|canvas| {
        for head in
            ["// A note.", "#version 100", "#extension GL_OES_standard_derivatives : enable"]
        {
            std::fs::write(
                &fragment,
                format!("{head}\r\n\r\nvoid main() {{\r\n  gl_FragColor = oops;\r\n}}\r\n"),
            )
            .unwrap();
            let shader = Shader::load(&vertex, &fragment).unwrap();
            assert_says(
                &failure(canvas, |canvas| _ = canvas.shaded(&shader, &fullscreen_quad())),
                &["my shader.frag:4: ", "oops"],
            );
        }
        let shader = Shader::new("\nvoid main() { gl_Position = oops; }", TINT);
        assert_says(
            &failure(canvas, |canvas| _ = canvas.shaded(&shader, &fullscreen_quad())),
            &["vertex shader:2: "],
        );
        for (source, part) in
            [("", "effect"), ("vec4 effect(vec2 uv) { return vec4(1.0);", "at its end")]
        {
            assert_says(
                &failure(canvas, |canvas| _ = canvas.effect(&Shader::effect(source), [0, 0, 8, 8])),
                &[part],
            );
        }
    });
    assert_says(&Shader::load(&vertex, "absent.frag").unwrap_err().to_string(), &["absent.frag"]);
}

#[test]
fn files_reload_on_save_and_a_broken_edit_keeps_the_last_good_program() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wave.glsl");
    let save = |color: &str| {
        std::fs::write(&path, format!("vec4 effect(vec2 uv) {{\n  return {color};\n}}\n")).unwrap()
    };
    at_each_level(|canvas| {
        save("vec4(1, 0, 0, 1)");
        let shader = Shader::load_effect(&path).unwrap();
        let mut reloaded_color = || {
            std::thread::sleep(std::time::Duration::from_millis(110));
            render(canvas, |canvas| _ = canvas.effect(&shader, [0, 0, 8, 8])).pixel(4, 4)
        };
        assert_eq!(reloaded_color(), Color::RED);
        save("oops");
        assert_eq!(reloaded_color(), Color::RED);
        assert_says(&shader.error().unwrap(), &["wave.glsl:2: "]);
        std::fs::remove_file(&path).unwrap();
        assert_eq!(reloaded_color(), Color::RED);
        save("vec4(0, 0, 1, 1)");
        assert_eq!((reloaded_color(), shader.error()), (Color::BLUE, None));
        // A script draws as soon as it has saved.
        std::thread::sleep(std::time::Duration::from_millis(110));
        save("vec4(0, 1, 0, 1)");
        let picture = render(canvas, |canvas| _ = canvas.effect(&shader, [0, 0, 8, 8]));
        assert_eq!(picture.pixel(4, 4), Color::LIME);
    });
}

#[test]
fn culling_the_depth_test_and_blending_switch_for_a_draw() {
    let (shader, mesh) = (Shader::new(PLAIN, TINT), fullscreen_quad());
    let half_blue = Color::BLUE.alpha(0.5);
    at_each_level(|canvas| {
        let mut over_red = |depth: f64, set: Options| {
            render(canvas, |canvas| {
                canvas.shaded(&shader, &mesh).uniform("tint", Color::RED).depth_test(true);
                set(canvas
                    .shaded(&shader, &mesh)
                    .uniform("tint", half_blue)
                    .uniform("depth", depth));
            })
        };
        for (image, color) in [
            (over_red(0.5, &|_| {}), Color::BLUE),
            (over_red(0.5, &|call| _ = call.depth_test(true)), Color::RED),
            (over_red(-0.5, &|call| _ = call.depth_test(true)), Color::BLUE),
            (over_red(0.0, &|call| _ = call.cull(Cull::Back)), Color::BLUE),
            (over_red(0.0, &|call| _ = call.cull(Cull::Front)), Color::RED),
            (over_red(0.0, &|call| _ = call.blend(Blend::Normal)), Color::rgb(127, 0, 128)),
            (over_red(0.0, &|call| _ = call.blend(Blend::Add)), Color::rgb(255, 0, 128)),
        ] {
            assert_pixel(&image, [30, 20], color, 1);
        }
    });
}

#[test]
fn on_the_canvas_later_draws_paint_over_earlier_ones_that_have_no_depth() {
    let (shader, mesh) = (Shader::new(PLAIN, TINT), fullscreen_quad());
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            canvas.shaded(&shader, &mesh).uniform("tint", Color::RED);
            canvas.shaded(&shader, &mesh).uniform("tint", Color::BLUE).depth_test(true);
        });
        assert_pixel(&image, [30, 20], Color::BLUE, 0);
    });
}

#[test]
fn in_a_scene_a_shader_gets_the_matrices_and_shares_the_depth() {
    let shader = Shader::new(
        "attribute vec3 position, normal; uniform mat4 u_model, u_view, u_projection; uniform mat3 u_normal_matrix;
        varying vec3 facing;
        void main() { facing = u_normal_matrix * normal; gl_Position = u_projection * u_view * u_model * vec4(position, 1.0); }",
        "varying vec3 facing; void main() { gl_FragColor = vec4(normalize(facing).zzz, 1.0); }",
    );
    let (center, sphere) = (dvec3(0.3, 0.0, 0.0), dvec3(-0.3, 0.4, 0.3));
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Eye::ABOVE.camera());
            scene
                .scope()
                .translate(center)
                .scale(-1.4)
                .shaded(&shader, &Mesh::cube())
                .cull(Cull::Back);
            scene.sphere(sphere, 0.6).color(Color::RED).unlit();
        });
        Eye::ABOVE.expect("shaded scene", &image, 2, |ray| {
            let cube = hit_sdf(ray, |point| (point - center).abs().max_element() - 0.7);
            let (hit, own) = nearest([(cube, true), (hit_sphere(ray, sphere, 0.6), false)])?;
            Some(if own {
                Color::gray(hit.normal.dot(Eye::ABOVE.position.normalize()) as f32)
            } else {
                Color::RED
            })
        });
    });
}

#[test]
fn a_layer_reads_as_a_texture_does() {
    let copy = Shader::effect(
        "uniform sampler2D map; vec4 effect(vec2 uv) { return texture2D(map, uv); }",
    );
    let (size, all) = ([64, 48], [0, 0, 64, 48]);
    let paint = |canvas: &mut Canvas, top: Color| {
        canvas.rect([0, 0, 64, 10], top);
        canvas.circle([20, 30], 12, Color::WHITE.alpha(0.4));
    };
    for level in crate::support::LEVELS {
        let (mut canvas, layer, second) = (offscreen(level, size), Layer::new(), Layer::new());
        // The second pass checks that the shader sees changes to the layer.
        for top in [Color::RED, Color::LIME.alpha(0.5)] {
            canvas.clear(Color::BLUE);
            canvas.layer(&layer).clear(Color::TRANSPARENT);
            paint(&mut canvas.layer(&layer), top);
            canvas.layer(&second).clear(Color::TRANSPARENT);
            canvas.layer(&second).effect(&copy, all).uniform("map", &layer);
            canvas.effect(&copy, all).uniform("map", &second);
            let copied = canvas.pixels().unwrap().clone();
            canvas.clear(Color::BLUE);
            paint(&mut canvas, top);
            assert_alike("layer in an effect", &copied, canvas.pixels().unwrap(), 1, 0);
        }
    }
}
