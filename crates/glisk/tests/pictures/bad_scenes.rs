//! Invalid input to a scene gives an error that names it, and leaves the rest of the scene intact.

use crate::support::*;
use crate::tracer::*;
use glisk::prelude::*;

const CORNERS: [[i32; 3]; 3] = [[0, 0, 0], [1, 0, 0], [0, 1, 0]];

#[test]
fn inconsistent_arrays_are_refused_by_name() {
    let data = || MeshData::new(&CORNERS);
    for (data, expected) in [
        (data().indices(&[0, 1, 3]), "indices: index 3 is out of range for 3 positions"),
        (data().indices(&[0, 1]), "indices: has 2 entries"),
        (MeshData::new(&CORNERS[..2]), "positions: has 2 entries"),
        (data().normals(&CORNERS[..2]), "normals: has 2 entries for 3"),
        (data().colors(&[Color::RED]), "colors: has 1 entry for 3"),
        (data().uvs(&[[0, 0]; 4]), "uvs: has 4 entries for 3"),
        (data().values(&[1, 2]), "values: has 2 entries for 3"),
        (data().attribute("heat", &[[1.0]]), "\"heat\""),
        (data().crease_angle(f64::NAN), "crease_angle"),
    ] {
        let message = data.build().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(
        Mesh::surface(Grid::new(&[0.0; 5], [2, 3]), [0, 0, 1, 1])
            .unwrap_err()
            .to_string()
            .contains("heights")
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_mesh_broken_by_an_update_draws_again_once_mended() {
    let mesh = MeshData::new(&CORNERS).indices(&[0, 1, 2]).build().unwrap();
    let draw = |canvas: &mut Canvas| _ = canvas.scene(Eye::FRONT.camera()).mesh(&mesh);
    assert!(mesh.update(|data| data.indices[2] = 70_000).is_err());
    assert!(error_of(draw).contains("index 70000 is out of range"));
    mesh.update(|data| data.indices[2] = 2).unwrap();
    assert!(covered_area(&picture(glisk::GlLevel::Es2, SIZE, draw)) > 50.0);
}

#[test]
fn a_degenerate_camera_is_named_and_draws_nothing() {
    let mut canvas = offscreen(glisk::GlLevel::Gl3, SIZE);
    let good = Eye::FRONT.camera();
    for (camera, expected) in [
        (Camera::perspective([1, 2, 3], [1, 2, 3]), "eye and target must differ"),
        (Camera::perspective([f64::NAN; 3], [0, 0, 0]), "must be finite"),
        (good.up([0, 0, 1]), "line of sight"),
        (good.fov(60), "radians, got 60"),
        (good.depth(0, 10), "0 < near < far"),
        (good.depth(10, 1), "0 < near < far"),
        (Camera::orthographic([0, 0, 1], [0, 0, 0], 0), "above zero"),
    ] {
        let mut scene = canvas.scene(camera);
        scene.light(Light::directional([0, -1, 0]).shadow());
        scene.cube([0, 0, 0], 1);
        scene.spheres(&CORNERS);
        scene.grid(2, 1);
        let message = canvas.flush().unwrap_err().to_string();
        assert!(message.starts_with("camera: ") && message.contains(expected), "{message}");
        assert_eq!(canvas.take_counts().draw_calls, 0, "{expected}");
    }
}

#[test]
fn bad_arguments_of_a_scene_are_named() {
    let mut canvas = Canvas::new([32.0, 32.0], 1.0);
    type Draw<'a> = &'a dyn Fn(&mut Scene);
    let cases: [(Draw, &str); 10] = [
        (
            &|scene| _ = scene.spheres(&CORNERS).radii(&[1, 2]),
            "spheres: radii: has 2 entries for 3",
        ),
        (&|scene| _ = scene.points(&CORNERS).colors(&[Color::RED]), "points: colors"),
        (&|scene| _ = scene.arrows(&CORNERS, &CORNERS[..1]), "arrows: ends"),
        (
            &|scene| scene.cube([0, 0, 0], 1).instances(&[Mat4::IDENTITY; 2], &[Color::RED]),
            "instances: colors",
        ),
        (&|scene| _ = scene.triangles(|pen| _ = pen.vertex([0, 0, 0])), "multiple of three"),
        (
            &|scene| _ = scene.cube([0, 0, 0], 1).color_by(&ColorScale::auto(Colormap::Jet)),
            "no values",
        ),
        (&|scene| scene.light(Light::directional([0, 0, 0])), "light: "),
        (&|scene| scene.light(Light::point([0, 0, 0]).shadow()), "not a point light"),
        (&|scene| (0..17).for_each(|_| scene.light(Light::headlight())), "16 lights"),
        (&|scene| scene.grid(1e12, 1), "grid: "),
    ];
    for (draw, expected) in cases {
        draw(&mut canvas.scene(Camera::default()));
        let message = canvas.take_error().expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn non_finite_or_zero_sized_objects_leave_the_rest_of_the_scene_alone() {
    let draw = |canvas: &mut Canvas, bad: Option<f64>| {
        let mut scene = canvas.scene(Eye::ABOVE.camera());
        scene.light(Light::directional([-1, -2, 0]).shadow());
        scene.plane([0, -1, 0], [4, 4]);
        scene.cube([0, 0, 0], 1).color(Color::TOMATO);
        let Some(bad) = bad else { return };
        let (origin, nowhere) = ([0.0; 3], [if bad == 0.0 { f64::NAN } else { bad }, 0.0, 0.0]);
        scene.cube(nowhere, 1);
        scene.cube(origin, bad);
        scene.cube(origin, 0.5).rotation([bad; 4]);
        scene.sphere(origin, bad);
        scene.torus(origin, bad, bad);
        scene.ring(origin, bad..bad);
        scene.cylinder(origin, origin, bad);
        scene.arrow(origin, origin, bad);
        scene.triangle(origin, origin, nowhere);
        scene.polygon(&[[bad, 0.0], [0.0, bad], [0.0, 0.0]], 0.1);
        scene.polygon::<[f64; 2]>(&[], 1);
        scene.line(origin, nowhere, Stroke::new(1, Color::WHITE));
        scene.spheres(&[nowhere, origin]).radii(&[1.0, bad]);
        scene.polyline(&[nowhere, origin]);
        scene.polyline::<[f64; 3]>(&[]);
        scene.mesh(&MeshData::new(&[nowhere; 3]).build().unwrap());
        scene.mesh(&Mesh::default()).wireframe(1);
    };
    at_each_level(|canvas| {
        let clean = render(canvas, |canvas| draw(canvas, None));
        for bad in [0.0, f64::NAN, f64::INFINITY] {
            // The shadow map's fit may shift, and the shadow's edge with it.
            assert_alike(
                &format!("bad {bad}"),
                &render(canvas, |canvas| draw(canvas, Some(bad))),
                &clean,
                40,
                20,
            );
        }
    });
}

#[test]
fn a_texture_without_uvs_and_an_effect_without_its_function_are_named() {
    let bare = MeshData::new(&[Vec3::ZERO, Vec3::X, Vec3::Y]).build().unwrap();
    let texture = Texture::new(Image::from_fn([1, 1], |_, _| Color::RED));
    assert!(
        error_of(|canvas| _ = canvas.scene(Camera::default()).mesh(&bare).texture(&texture))
            .contains("no uvs")
    );
    let effect = Shader::effect("void main() {}");
    assert!(
        error_of(|canvas| _ = canvas.effect(&effect, canvas.area()))
            .contains("vec4 effect(vec2 uv)")
    );
}
