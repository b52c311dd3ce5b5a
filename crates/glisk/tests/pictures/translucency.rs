//! Translucent things blend in the order of their depth in each pixel.

use crate::fixture::{Fixture, between, seeds};
use crate::support::*;
use crate::tracer::*;
use fastrand::Rng;
use glisk::glam::DVec4;
use glisk::prelude::*;
use glisk::{GlLevel, Ray};

const COLORS: [Color; 4] = [Color::RED, Color::LIME, Color::BLUE, Color::YELLOW];

fn exact_layers(level: GlLevel) -> usize {
    if level == GlLevel::Es2 { 2 } else { 4 }
}

/// Paints the colours at those distances over black, from the farthest.
fn composite(layers: impl IntoIterator<Item = (Option<f64>, Color)>) -> Option<Color> {
    let mut layers: Vec<_> =
        layers.into_iter().filter_map(|(at, color)| Some((at?, color))).collect();
    layers.sort_by(|a, b| b.0.total_cmp(&a.0));
    let colors = layers.iter().map(|(_, color)| DVec4::from(color.to_floats().map(f64::from)));
    let sum = colors.fold(DVec3::ZERO, |below, color| below.lerp(color.truncate(), color.w));
    (!layers.is_empty()).then(|| sum.to_array().map(|it| (it * 255.0).round() as u8).into())
}

fn distance_of(hit: Option<SurfaceHit>) -> Option<f64> {
    hit.map(|hit| hit.distance)
}

fn translucent(color: Color, a: u8) -> Color {
    Color { a, ..color }
}

type Triangle = ([DVec3; 3], Color);

/// Large triangles that cut through each other.
fn crossing_triangles(rng: &mut Rng, count: usize, alphas: std::ops::Range<u8>) -> Vec<Triangle> {
    let mut triangle = |index: usize| {
        let corners = [[-2.2, -1.3], [2.2, -1.3], [0.0, 1.8]]
            .map(|[x, y]| dvec3(x + between(rng, -0.5, 0.5), y, between(rng, -1.0, 1.0)));
        (corners, translucent(COLORS[index % 4], rng.u8(alphas.clone())))
    };
    (0..count).map(&mut triangle).collect()
}

fn as_one_mesh(triangles: &[Triangle]) -> Mesh {
    let corners: Vec<DVec3> = triangles.iter().flat_map(|it| it.0).collect();
    let colors: Vec<Color> = triangles.iter().flat_map(|it| [it.1; 3]).collect();
    MeshData::new(&corners).colors(&colors).build().unwrap()
}

fn draw_triangles(canvas: &mut Canvas, triangles: &[Triangle]) {
    let mut scene = canvas.scene(Eye::FRONT.camera());
    for &([a, b, c], color) in triangles {
        scene.triangle(a, b, c).color(color).unlit();
    }
}

fn trace_triangles(triangles: &[Triangle], ray: Ray) -> Option<Color> {
    composite(
        triangles.iter().map(|&(corners, color)| (distance_of(hit_triangle(ray, corners)), color)),
    )
}

#[test]
fn crossing_triangles_blend_exactly_as_one_mesh_and_as_separate_objects() {
    for mut fixture in Fixture::each_tuning(SIZE) {
        for (seed, mut rng) in seeds(3) {
            let count = exact_layers(fixture.level).min(2 + seed as usize);
            let triangles = crossing_triangles(&mut rng, count, 60..230);
            let expected = Eye::FRONT.trace(|ray| trace_triangles(&triangles, ray));
            let mesh = as_one_mesh(&triangles);
            let whole =
                fixture.draw(|canvas| _ = canvas.scene(Eye::FRONT.camera()).mesh(&mesh).unlit());
            expected.expect("one mesh", &whole, 4);
            expected.expect(
                "objects",
                &fixture.draw(|canvas| draw_triangles(canvas, &triangles)),
                4,
            );
        }
    }
}

#[test]
fn deeper_layers_do_not_depend_on_the_order_of_calls_and_stay_behind_the_exact_ones() {
    for mut fixture in Fixture::each_tuning(SIZE) {
        for (_, mut rng) in seeds(2) {
            let mut triangles = crossing_triangles(&mut rng, 12, 120..180);
            let mut draw = |triangles: &[Triangle]| {
                let mesh = as_one_mesh(triangles);
                let whole =
                    fixture.draw(|it| _ = it.scene(Eye::FRONT.camera()).mesh(&mesh).unlit());
                [whole, fixture.draw(|canvas| draw_triangles(canvas, triangles))]
            };
            let [first, objects] = draw(&triangles);
            rng.shuffle(&mut triangles);
            let shuffled = draw(&triangles);
            assert_alike("shuffled mesh", &shuffled[0], &first, 4, 0);
            assert_alike("shuffled objects", &shuffled[1], &objects, 4, 0);
            // No more light than this gets through the exact layers.
            let rest = 255.0 * (1.0 - 120.0 / 255.0f64).powi(exact_layers(fixture.level) as i32);
            Eye::FRONT.expect("deep", &first, rest as u8, |ray| trace_triangles(&triangles, ray));
        }
    }
}

#[test]
fn nested_spheres_and_a_ball_above_a_floor_blend_in_order_and_hide_behind_what_is_opaque() {
    let scenes = [
        ([(DVec3::ZERO, 1.2, 100), (dvec3(0.0, 0.0, 0.3), 0.5, 200)], 255),
        ([(dvec3(-1.2, -0.3, -1.0), 0.7, 150), (dvec3(0.8, -0.4, 0.8), 0.6, 150)], 128),
    ];
    let floor_center = dvec3(0.0, -0.5, 0.0);
    at_each_level(|canvas| {
        for ((balls, floor_alpha), in_bulk) in
            scenes.into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let floor = translucent(Color::BLUE, floor_alpha);
            let balls =
                [0, 1].map(|i| (balls[i].0, balls[i].1, translucent(COLORS[i], balls[i].2)));
            let image = render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::ABOVE.camera());
                if in_bulk {
                    (scene.spheres(&balls.map(|it| it.0)).radii(&balls.map(|it| it.1)))
                        .colors(&balls.map(|it| it.2))
                        .material(&Material::unlit(Color::WHITE));
                } else {
                    balls.iter().for_each(|it| _ = scene.sphere(it.0, it.1).color(it.2).unlit());
                }
                scene.plane(floor_center, [4, 4]).color(floor).unlit();
            });
            Eye::ABOVE.expect("balls", &image, 4, |ray| {
                let balls = balls.map(|it| (distance_of(hit_sphere(ray, it.0, it.1)), it.2));
                composite(
                    balls
                        .into_iter()
                        .chain([(distance_of(hit_floor(ray, floor_center, 2.0)), floor)]),
                )
            });
        }
    });
}

#[test]
fn points_blend_in_order_across_calls_and_in_any_number() {
    let [red, blue] = [Color::RED, Color::BLUE].map(|color| translucent(color, 180));
    let expected = |near, far| composite([(Some(1.0), near), (Some(2.0), far)]).unwrap();
    let camera = Camera::orthographic([0, 0, 5], [0, 0, 0], 3);
    for mut fixture in Fixture::each_tuning(SIZE) {
        let image = fixture.draw(|canvas| {
            let mut scene = canvas.scene(camera);
            scene.points(&[[-1, 0, 1], [1, 0, -1]]).radius(9).color(red);
            scene.points(&[[-1, 0, -1], [1, 0, 1]]).radius(9).color(blue);
        });
        assert_pixel(&image, [24, 36], expected(red, blue), 2);
        assert_pixel(&image, [72, 36], expected(blue, red), 2);

        // All but two are out of sight.
        let (mut positions, mut colors) = (vec![[0, 9, 0]; 200_001], vec![blue; 200_001]);
        (positions[0], colors[0], positions[200_000]) = ([0, 0, 1], red, [0, 0, -1]);
        let image = fixture
            .draw(|canvas| _ = canvas.scene(camera).points(&positions).radius(9).colors(&colors));
        assert_pixel(&image, [48, 36], expected(red, blue), 2);
    }
}

#[test]
fn lines_that_pass_through_each_other_swap_places() {
    let colors = [Color::RED, Color::BLUE].map(|color| translucent(color, 180));
    let expected = |near: usize| {
        composite([(Some(1.0), colors[near]), (Some(2.0), colors[1 - near])]).unwrap()
    };
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Camera::orthographic([0, 0, 5], [0, 0, 0], 3));
            scene
                .lines(&[[-2, 0, 1], [-2, 0, -1]], &[[2, 0, -1], [2, 0, 1]])
                .width(9)
                .colors(&colors);
        });
        assert_pixel(&image, [24, 36], expected(0), 2);
        assert_pixel(&image, [72, 36], expected(1), 2);
    });
}

#[test]
fn a_solid_stays_solid_with_an_unused_clear_texel_or_a_blending_mode() {
    let texels =
        |a| Image::from_fn([4, 1], |x, _| translucent(Color::GOLD, if x == 3 { a } else { 255 }));
    let triangles = crossing_triangles(&mut Rng::with_seed(1), 9, 254..255);
    let corners: Vec<DVec3> = triangles.iter().flat_map(|it| it.0).collect();
    let mesh = MeshData::new(&corners).uvs(&vec![[0.3, 0.5]; corners.len()]).build().unwrap();
    at_each_level(|canvas| {
        let mut draw = |a, alpha| {
            let material = Material { alpha, ..Material::textured(&Texture::new(texels(a))) };
            render(canvas, |canvas| {
                _ = canvas.scene(Eye::ABOVE.camera()).mesh(&mesh).material(&material)
            })
        };
        let solid = draw(255, AlphaMode::Opaque);
        assert_alike("unused texel", &draw(128, AlphaMode::Auto), &solid, 1, 0);
        assert_alike("blending mode", &draw(255, AlphaMode::Blend), &solid, 1, 0);
    });
}

#[test]
fn masked_leaves_cover_as_much_when_small_as_when_large() {
    let mut rng = Rng::with_seed(3);
    let is_leaf: Vec<bool> = (0..256 * 256).map(|_| rng.f64() < 0.3).collect();
    let texel =
        |x, y| translucent(Color::RED, 255 * u8::from(is_leaf[(y / 4 * 256 + x / 4) as usize]));
    let texture = Texture::new(Image::from_fn([1024, 1024], texel));
    let material =
        Material { alpha: AlphaMode::Mask(0.5), unlit: true, ..Material::textured(&texture) };
    for (level, image) in pictures([50, 50], |canvas| {
        let camera = Camera::orthographic([0, 5, 0], [0, 0, 0], 2).up([0, 0, -1]);
        canvas.scene(camera).plane([0, 0, 0], [2, 2]).material(&material);
    }) {
        let share = covered_area(&image) / (50.0 * 50.0);
        assert!((share - 0.3).abs() < 0.03, "{share} at {level:?}");
    }
}

#[test]
fn cubes_apart_in_depth_blend_their_faces_in_order_with_two_draws_each() {
    let cubes = [(dvec3(0.2, 0.1, 1.0), Color::RED), (dvec3(-0.3, 0.0, -2.5), Color::BLUE)];
    // Lit from one side, a cube's front and back differ.
    let draw = |scene: &mut Scene, mesh: Option<&Mesh>| {
        light_by_axes(scene);
        for (center, color) in cubes {
            match mesh {
                Some(mesh) => scene.mesh(mesh).position(center).color(color).opacity(0.6),
                None => scene.cube(center, 1.0).color(color).opacity(0.6),
            };
        }
    };
    // This mesh is not known to be convex, so its fragments are ordered in each pixel.
    let mesh = Mesh::cube();
    let mut canvas = offscreen(GlLevel::Gl3, SIZE);
    let [(sorted, few), (layered, many)] = [None, Some(&mesh)].map(|mesh| {
        canvas.take_counts();
        let image = render(&mut canvas, |it| draw(&mut it.scene(Eye::FRONT.camera()), mesh));
        (image, canvas.take_counts().draw_calls)
    });
    let last = middle() * 2.0 - 1.0;
    expect("cubes", &sorted, 4, |at| {
        Some(layered.pixel(at.min(last).x as u32, at.min(last).y as u32))
    });
    assert!(few <= 5 && many > few, "{few} and {many} calls");
}

#[test]
fn only_layers_that_cross_cost_more_passes() {
    let mut canvas = offscreen(GlLevel::Gl3, SIZE);
    let mut calls = |count, alpha, blend| {
        let mut triangles = crossing_triangles(&mut Rng::with_seed(5), count, 0..1);
        triangles.iter_mut().for_each(|it| it.1.a = alpha);
        canvas.take_counts();
        let mesh = as_one_mesh(&triangles);
        canvas.blend(blend).scene(Eye::FRONT.camera()).mesh(&mesh).opacity(if alpha < 255 {
            0.9
        } else {
            1.0
        });
        canvas.wait().unwrap();
        canvas.take_counts().draw_calls
    };
    calls(1, 255, Blend::Normal);
    // The mesh, and the resolve of its samples.
    assert_eq!(calls(40, 255, Blend::Normal), 2);
    assert_eq!(calls(40, 128, Blend::Add), 2);
    let [one, many, more] = [1, 8, 40].map(|count| calls(count, 128, Blend::Normal));
    assert!(one <= 4 && many == more && many <= 10, "{one}, {many} and {more} calls");
}
