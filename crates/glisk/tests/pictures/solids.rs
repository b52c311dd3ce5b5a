//! Compares each solid with its equation, and checks transforms and materials.

use crate::support::*;
use crate::tracer::*;
use glisk::GlLevel;
use glisk::prelude::*;

type Draw = for<'a> fn(&'a mut Scene) -> glisk::ObjectCall<'a>;
/// A signed distance function: a lower bound on the distance to a solid, negative inside it.
type Sdf = fn(DVec3) -> f64;

fn box_sdf(point: DVec3, half: [f64; 3]) -> f64 {
    (point.abs() - DVec3::from(half)).max_element()
}

fn cylinder_sdf(across: f64, along: f64, radius: f64, half: f64) -> f64 {
    (across - radius).max(along.abs() - half)
}

/// A cone whose base is at 0 along its axis.
fn cone_sdf(across: f64, along: f64, radius: f64, height: f64) -> f64 {
    (dvec2(across - radius, along).dot(dvec2(height, radius).normalize())).max(-along)
}

fn icosahedron(point: DVec3) -> f64 {
    let (golden, inradius) = ((1.0 + 5f64.sqrt()) / 2.0, 0.794_654_472);
    let (long, short) = (golden, golden.recip());
    let faces =
        [DVec3::ONE, dvec3(short, 0.0, long), dvec3(long, short, 0.0), dvec3(0.0, long, short)];
    faces.map(|face| point.abs().dot(face.normalize())).into_iter().fold(0.0, f64::max) - inradius
}

const L_SHAPE: [[f64; 2]; 6] =
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 1.0]];

fn l_shape(point: DVec3, depth: f64) -> f64 {
    let point = point - DVec3::Z * depth / 2.0;
    let half = depth.abs() / 2.0;
    box_sdf(point + DVec3::X * 0.5, [0.5, 1.0, half])
        .min(box_sdf(point + DVec3::Y * 0.5, [1.0, 0.5, half]))
}

fn from_y(point: DVec3) -> f64 {
    point.x.hypot(point.z)
}

const SOLIDS: [(&str, Draw, Sdf); 13] = [
    ("cube", |s| s.cube([0.2, 0.0, 0.0], 1.4), |p| box_sdf(p - DVec3::X * 0.2, [0.7; 3])),
    ("cuboid", |s| s.cuboid([0, 0, 0], [2.0, 0.6, 1.2]), |p| box_sdf(p, [1.0, 0.3, 0.6])),
    ("sphere", |s| s.sphere([0, 0, 0], 1.1), |p| p.length() - 1.1),
    (
        "cylinder",
        |s| s.cylinder([-1, 0, 0], [1, 0, 0], 0.6),
        |p| cylinder_sdf(p.y.hypot(p.z), p.x, 0.6, 1.0),
    ),
    ("cone", |s| s.cone([0, 1, 0], [0, -1, 0], 0.9), |p| cone_sdf(from_y(p), 1.0 - p.y, 0.9, 2.0)),
    ("torus", |s| s.torus([0, 0, 0], 0.9, 0.45), |p| (from_y(p) - 0.9).hypot(p.y) - 0.45),
    (
        "ring",
        |s| s.ring([0, 0, 0], 0.5..1.3),
        |p| cylinder_sdf((from_y(p) - 0.9).abs(), p.y, 0.4, 0.0),
    ),
    ("plane", |s| s.plane([0, 0, 0], [2.4, 1.2]), |p| box_sdf(p, [1.2, 0.0, 0.6])),
    ("icosahedron", |s| s.icosahedron([0, 0, 0], 1), icosahedron),
    (
        "octahedron",
        |s| s.octahedron([0, 0, 0], 1.2),
        |p| (p.abs().element_sum() - 1.2) / 3f64.sqrt(),
    ),
    (
        "arrow",
        |s| s.arrow([-1.4, 0.0, 0.0], [1.4, 0.0, 0.0], 0.3),
        |p| {
            cylinder_sdf(p.y.hypot(p.z), p.x + 0.7, 0.3, 0.7).min(cone_sdf(
                p.y.hypot(p.z),
                p.x,
                0.75,
                1.4,
            ))
        },
    ),
    ("flat polygon", |s| s.polygon(&L_SHAPE, 0), |p| l_shape(p, 0.0)),
    ("extruded polygon", |s| s.polygon(&L_SHAPE, -0.6), |p| l_shape(p, -0.6)),
];

/// Back faces are culled, so a face with the wrong winding would be missing.
#[test]
fn each_solid_has_the_outline_normals_and_winding_of_its_equation() {
    let one_sided = Material { two_sided: false, ..MATTE_WHITE };
    let mut canvases = crate::support::LEVELS.map(|level| offscreen(level, SIZE));
    for (name, draw, field) in SOLIDS {
        let planar = ["ring", "plane", "flat polygon"].contains(&name);
        for eye in
            [Eye::ABOVE, Eye::at([-1.5, -2.0, -3.0])].into_iter().take(if planar { 1 } else { 2 })
        {
            let traced = eye.trace(|ray| hit_sdf(ray, field).map(lit_by_axes));
            for canvas in &mut canvases {
                let image = render(canvas, |canvas| {
                    let mut scene = canvas.scene(eye.camera());
                    light_by_axes(&mut scene);
                    draw(&mut scene).material(&one_sided);
                });
                traced.expect(name, &image, 6);
            }
        }
    }
}

#[test]
fn a_polygon_is_the_same_whichever_way_round_it_is_given() {
    let mut canvas = offscreen(GlLevel::Gl3, SIZE);
    let mut reversed = L_SHAPE;
    reversed.reverse();
    let [given, reversed] = [L_SHAPE, reversed].map(|outline| {
        let one_sided = Material { two_sided: false, ..MATTE_WHITE };
        render(&mut canvas, |canvas| {
            _ = canvas.scene(Eye::ABOVE.camera()).polygon(&outline, 0.5).material(&one_sided)
        })
    });
    assert_alike("reversed polygon", &reversed, &given, 1, 0);
}

#[test]
fn every_solid_shows_a_texture() {
    let halves =
        Image::from_fn([4, 4], |x, y| if (x + y) % 2 == 0 { Color::RED } else { Color::BLUE });
    let texture = Texture::new(halves).with_filter(Filter::Nearest);
    at_each_level(|canvas| {
        for (name, draw, _) in SOLIDS {
            let image = render(canvas, |canvas| {
                _ = draw(&mut canvas.scene(Eye::ABOVE.camera())).texture(&texture).unlit()
            });
            for color in [Color::RED, Color::BLUE] {
                let count = image.pixels().iter().filter(|pixel| **pixel == color).count();
                assert!(count > 80, "{name} shows {count} pixels of {color:?}");
            }
        }
    });
}

#[test]
fn nested_transforms_compose_and_end_with_their_scope() {
    let rotation = DQuat::from_rotation_x(0.4);
    let inner = DAffine3::from_translation(dvec3(0.6, 0.0, 0.0))
        * DAffine3::from_rotation_y(0.7)
        * DAffine3::from_scale(DVec3::splat(0.5))
        * DAffine3::from_rotation_translation(rotation, dvec3(0.0, 1.0, 0.0));
    let field = |point: DVec3| {
        let nested = 0.5 * box_sdf(inner.inverse().transform_point3(point), [1.0, 0.5, 0.75]);
        nested.min(box_sdf(point + DVec3::X, [0.3; 3]))
    };
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Eye::ABOVE.camera());
            light_by_axes(&mut scene);
            let mut arm = scene.scope();
            arm.translate([0.6, 0.0, 0.0]).rotate_y(0.7);
            let unnormalised = (rotation * 3.0).to_array();
            arm.scope()
                .scale(0.5)
                .cuboid([0, 1, 0], [2.0, 1.0, 1.5])
                .rotation(unnormalised)
                .material(&MATTE_WHITE);
            scene.cube([0, 0, 0], 1).scale(0.6).position([-1, 0, 0]).material(&MATTE_WHITE);
        });
        Eye::ABOVE.expect("nested", &image, 2, |ray| hit_sdf(ray, field).map(lit_by_axes));
    });
}

#[test]
fn vertex_colours_given_one_by_one_interpolate_as_given() {
    let corners = [dvec3(0.0, 1.4, 0.0), dvec3(-1.8, -1.4, 0.0), dvec3(1.8, -1.4, 0.0)];
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let give = |pen: &mut glisk::Vertices| {
                pen.color(Color::RED).vertex(corners[0]).color(Color::LIME).vertex(corners[1]);
                pen.color(Color::BLUE).vertex(corners[2]);
            };
            canvas.scene(Eye::FRONT.camera()).triangles(give).unlit();
        });
        let to_weights =
            glisk::glam::DMat3::from_cols_array_2d(&corners.map(|c| [c.x, c.y, 1.0])).inverse();
        Eye::FRONT.expect("immediate", &image, 2, |ray| {
            let weights = (to_weights * hit_triangle(ray, corners)?.point.with_z(1.0)).as_vec3();
            Some(Color::from_floats(weights.x, weights.y, weights.z, 1.0))
        });
    });
}

/// Asserts that the image is white within `width / 2` pixels of any segment, as `eye` projects it.
/// Pixels within `uncertainty` pixels of the edges of two lines are not checked.
#[track_caller]
fn expect_lines(
    name: &str,
    image: &Image,
    eye: Eye,
    segments: &[[DVec3; 2]],
    width: f64,
    uncertainty: f64,
) {
    expect(name, image, 2, |pixel| {
        let outside = |ends: &[DVec3; 2]| {
            let [a, b] = ends.map(|end| eye.project(end));
            let along = ((pixel - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            pixel.distance(a.lerp(b, along)) - width / 2.0
        };
        let within = |margin: f64| segments.iter().filter(|ends| outside(ends) <= margin).count();
        // The tip of the gap between two lines is too fine for the tracer's edge detection, so
        // return a colour that varies enough to count as an edge.
        if within(-uncertainty) == 0 && within(uncertainty) > 1 {
            return Some(Color::gray(pixel.x.fract() as f32));
        }
        (within(0.0) > 0).then_some(Color::WHITE)
    });
}

#[test]
fn lines_polylines_and_wireframes_join_their_projected_ends() {
    let path = [dvec3(-1.0, 0.0, 1.0), dvec3(0.0, 1.0, 0.0), dvec3(1.0, -0.5, -1.0)];
    let segments = [[path[0], path[1]], [path[1], path[2]]];
    let corners = Bounds::between([-0.7; 3], [0.7; 3]).corners();
    let edges: Vec<_> = (0..8)
        .flat_map(|i| [1, 2, 4].map(|bit| [corners[i], corners[i | bit]]))
        .filter(|[a, b]| a != b)
        .collect();
    let eye = Eye::ABOVE;
    at_each_level(|canvas| {
        let single = render(canvas, |canvas| {
            let mut scene = canvas.scene(eye.camera());
            segments.iter().for_each(|[a, b]| scene.line(*a, *b, Stroke::new(5, Color::WHITE)));
        });
        let joined =
            render(canvas, |canvas| _ = canvas.scene(eye.camera()).polyline(&path).width(5));
        let bulk = render(canvas, |canvas| {
            _ = canvas.scene(eye.camera()).lines(&path[..2], &path[1..]).width(5)
        });
        for image in [single, joined, bulk] {
            expect_lines("lines", &image, eye, &segments, 5.0, 0.0);
        }
        let cage = render(canvas, |canvas| {
            _ = canvas.scene(eye.camera()).cube([0, 0, 0], 1.4).wireframe(4)
        });
        expect_lines("wireframe", &cage, eye, &edges, 4.0, 0.5);
    });
}

#[test]
fn a_line_that_passes_the_eye_is_clipped_and_not_mirrored() {
    let [far, behind] = [dvec3(0.3, -0.5, -2.0), dvec3(0.3, -0.5, 9.0)];
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            canvas.scene(Eye::FRONT.camera()).line(far, behind, Stroke::new(5, Color::WHITE))
        });
        expect_lines("passing line", &image, Eye::FRONT, &[[far, far.with_z(3.9)]], 5.0, 0.0);
    });
}

#[test]
fn a_line_on_a_floor_keeps_its_width_and_one_under_it_is_hidden() {
    let ends = [dvec3(-1.0, 0.0, 0.5), dvec3(1.0, 0.0, 0.0)];
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let (mut scene, stroke) =
                (canvas.scene(Eye::ABOVE.camera()), Stroke::new(4, Color::WHITE));
            scene.plane([0, 0, 0], [9, 9]).color(Color::BLACK).unlit();
            scene.line(ends[0], ends[1], stroke);
            scene.line(ends[0] - DVec3::Y * 0.5, ends[1] - DVec3::Y * 0.5, stroke);
        });
        expect_lines("line on a floor", &image, Eye::ABOVE, &[ends], 4.0, 0.0);
    });
}

#[test]
fn the_grid_and_axes_lie_where_they_say() {
    let eye = Eye::at([1.0, 3.0, 3.0]);
    at_each_level(|canvas| {
        let grid = render(canvas, |canvas| {
            let mut scene = canvas.scene(eye.camera());
            scene.plane([0, 0, 0], [9, 9]).color(Color::BLUE).unlit();
            scene.grid(2, 1);
        });
        let red = |point| grid.pixel(eye.pixel(point)[0], eye.pixel(point)[1]).r;
        assert!(red([1.0, 0.0, 0.5]) > 20 && red([-0.5, 0.0, 0.0]) > 40, "it shows on a floor");
        assert_eq!([red([0.5, 0.0, 0.5]), red([1.5, 0.0, 0.0])], [0, 0]);
        let axes = render(canvas, |canvas| canvas.scene(eye.camera()).axes(1.5));
        for (channel, axis) in DVec3::AXES.into_iter().enumerate() {
            let [x, y] = eye.pixel((axis * 1.3).into());
            let color = axes.pixel(x, y).to_array();
            assert_eq!((0..3).max_by_key(|&i| color[i]), Some(channel), "{color:?}");
        }
    });
}

#[test]
fn a_background_goes_behind_the_scene_even_if_given_last() {
    let thirds = Texture::new(Image::from_fn([12, 3], |x, _| {
        if (4..8).contains(&x) { Color::TEAL } else { Color::RED }
    }));
    at_each_level(|canvas| {
        let gradient = render(canvas, |canvas| {
            let mut scene = canvas.scene(Eye::FRONT.camera());
            scene.cube([0, 0, 0], 1).color(Color::LIME).unlit();
            scene.background(Color::RED, Color::BLUE);
        });
        assert_pixel(&gradient, [48, 36], Color::LIME, 0);
        assert_pixel(&gradient, [5, 17], Color::RED.mix(Color::BLUE, 17.5 / 72.0), 2);
        let cropped =
            render(canvas, |canvas| canvas.scene(Eye::FRONT.camera()).background_image(&thirds));
        [[14, 2], [82, 70]]
            .into_iter()
            .for_each(|pixel| assert_pixel(&cropped, pixel, Color::TEAL, 1));
    });
}

#[test]
fn a_thousand_solids_in_turn_take_few_draw_calls() {
    at_each_level(|canvas| {
        render(canvas, |canvas| {
            let mut scene = canvas.scene(Eye::FRONT.camera());
            for i in 0..333 {
                let (center, color) =
                    ([f64::from(i) / 333.0, 0.0, 0.0], Color::hsv(i as f32, 1.0, 1.0));
                scene.cube(center, 0.02).color(color);
                scene.sphere(center, 0.02).color(color);
                scene.octahedron(center, 0.02).color(color);
            }
        });
        // ES 2.0 has no instancing, and antialiases by drawing the scene four times.
        let max_calls = if canvas.gl().level == GlLevel::Es2 { 250 } else { 6 };
        let calls = canvas.take_counts().draw_calls;
        assert!(calls <= max_calls, "{calls} calls at {:?}", canvas.gl().level);
    });
}

/// ES 2.0 antialiases differently, which can put one of a pixel's four samples on the other side of
/// an edge. That extra tolerance applies only near edges.
#[test]
fn all_levels_draw_a_busy_scene_alike() {
    let checks =
        Texture::new(Image::from_fn([30, 30], |x, y| Color::gray(((x / 5 + y / 5) % 2) as f32)));
    let [(_, first), others @ ..] =
        pictures([160, 120], |canvas| {
            let mut scene = canvas.scene(Camera::default());
            scene.background(Color::SKY_BLUE, Color::WHITE);
            scene.light(Light::directional([-1, -2, -1]).intensity(0.6).shadow());
            scene.plane([0, -1, 0], [5, 5]).texture(&checks);
            for (i, (_, draw, _)) in SOLIDS.into_iter().enumerate() {
                let mut place = scene.scope();
                place.rotate_y(i as f64 * 0.483).translate([1.6, -0.4, 0.0]).scale(0.3);
                draw(&mut place)
                    .color(Color::hsv(i as f32 * 27.0, 0.7, 1.0))
                    .opacity(if i % 4 == 0 { 0.6 } else { 1.0 });
            }
            scene.axes(1);
            scene.icosahedron([0, 0, 0], 0.6).wireframe(1);
        });
    for (level, image) in others {
        let name = format!("busy scene {level:?}");
        assert_alike(&name, &image, &first, if level == GlLevel::Es2 { 48 } else { 2 }, 0);
        assert_alike(&name, &image, &first, 8, 460);
        for (x, y) in (1..159).flat_map(|x| (1..119).map(move |y| (x, y))) {
            let own = first.pixel(x, y);
            let round = (0..9).map(|i| first.pixel(x - 1 + i % 3, y - 1 + i / 3));
            let contrast = round.map(|other| distance(own, other)).max().unwrap();
            assert_pixel(&image, [x, y], own, 4 + contrast / 2);
        }
    }
}

#[test]
fn a_translucent_face_lying_on_a_floor_shows_evenly() {
    let draw = |canvas: &mut Canvas| {
        let mut scene = canvas.scene(Camera::perspective([0.3, 2.0, 1.0], [0, 0, 0]));
        scene.plane([0, 0, 0], [19, 17]).unlit().color(Color::BLUE);
        scene.rotate_y(0.4).plane([0, 0, 0], [7, 7]).unlit().color(Color::RED).opacity(0.5);
    };
    let even = Image::from_fn([64, 64], |_, _| Color::rgb(128, 0, 127));
    for (_, image) in pictures([64, 64], draw) {
        assert_alike("glass on a floor", &image, &even, 2, 0);
    }
}

#[test]
fn many_small_cubes_drawn_by_their_near_faces_look_like_whole_ones() {
    let whole = Mesh::cube();
    let draw = |canvas: &mut Canvas, camera: Camera, own: bool| {
        let (mut scene, mut rng) = (canvas.scene(camera), fastrand::Rng::with_seed(2));
        for _ in 0..60 {
            let [place, rotation, sides] = [9.0, 3.0, 1.2]
                .map(|extent| (dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * extent);
            let mut cube = if own { scene.mesh(&whole) } else { scene.cube([0, 0, 0], 1) };
            cube.stretch(sides).rotation(DQuat::from_scaled_axis(rotation)).position(place);
        }
    };
    let eye = [20, 30, 50];
    for camera in [Camera::perspective(eye, [0; 3]).fov(0.4), Camera::orthographic(eye, [0; 3], 24)]
    {
        let [halves, wholes] = [false, true]
            .map(|own| picture(GlLevel::Gl3, [128, 128], |canvas| draw(canvas, camera, own)));
        assert!(covered_area(&wholes) > 50.0);
        assert_alike("cubes", &halves, &wholes, 3, 8);
    }
}

#[test]
fn a_thin_wireframe_has_the_coverage_of_its_edges_drawn_once() {
    let camera = Camera::perspective([3, 4, 5], [0, 0, 0]);
    let corner =
        |i: u32| DVec3::from_array([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 }));
    let cage = picture(GlLevel::Gl3, [160, 120], |c| {
        _ = c.scene(camera).cube([0, 0, 0], 2).wireframe(0.5)
    });
    let edges = picture(GlLevel::Gl3, [160, 120], |canvas| {
        let mut scene = canvas.scene(camera);
        for (i, bit) in
            (0..8).flat_map(|i| [1, 2, 4].map(|bit| (i, bit))).filter(|(i, bit)| i & bit == 0)
        {
            scene.line(corner(i), corner(i | bit), Stroke::new(0.5, Color::WHITE));
        }
    });
    assert_alike("thin cage", &cage, &edges, 3, 0);
}
