//! Cylinders in bulk, against a distance field and against the mesh of a single cylinder.

use crate::fixture::{between, seeds};
use crate::support::*;
use crate::tracer::*;
use glisk::prelude::*;

type Cylinder = (DVec3, DVec3, f64);

fn distance_to((start, end, radius): Cylinder, point: DVec3) -> f64 {
    let (axis, offset) = ((end - start).normalize(), point - start.midpoint(end));
    let beyond = dvec2(
        offset.reject_from(axis).length() - radius,
        offset.dot(axis).abs() - start.distance(end) / 2.0,
    );
    beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
}

fn draw(canvas: &mut Canvas, camera: Camera, cylinders: &[Cylinder]) {
    let mut scene = canvas.scene(camera);
    light_by_axes(&mut scene);
    let (starts, (ends, radii)): (Vec<_>, (Vec<_>, Vec<_>)) =
        cylinders.iter().map(|it| (it.0, (it.1, it.2))).unzip();
    scene.cylinders(&starts, &ends).radii(&radii).material(&MATTE_WHITE);
}

fn expect_cylinders(name: &str, eye: Eye, cylinders: &[Cylinder]) {
    let field = |point| cylinders.iter().map(|&it| distance_to(it, point)).fold(f64::MAX, f64::min);
    let side = field(eye.position).signum();
    let expected = eye.trace(|ray| hit_sdf(ray, |point| side * field(point)).map(lit_by_axes));
    at_each_level(|canvas| {
        expected.expect(name, &render(canvas, |it| draw(it, eye.camera(), cylinders)), 6)
    });
}

#[test]
fn cylinders_in_any_direction_meet_at_the_right_depth() {
    for (seed, mut rng) in seeds(4) {
        let mut point = || DVec3::from([(); 3].map(|()| between(&mut rng, -1.3, 1.3)));
        let cylinders = [0.25, 0.4, 0.6].map(|radius| (point(), point(), radius));
        expect_cylinders(&format!("seed {seed}"), Eye::ABOVE, &cylinders);
    }
}

#[test]
fn a_cylinder_is_right_from_its_end_its_side_and_its_inside_and_when_it_passes_the_eye() {
    expect_cylinders("end", Eye::FRONT, &[(-DVec3::Z, DVec3::Z, 0.8)]);
    expect_cylinders("side", Eye::FRONT, &[(-DVec3::Y, DVec3::Y, 0.8)]);
    expect_cylinders("inside", Eye::FRONT, &[(DVec3::ZERO, dvec3(0.2, 0.3, 6.0), 0.8)]);
    expect_cylinders(
        "passing",
        Eye::FRONT,
        &[(dvec3(0.0, -0.5, -2.0), dvec3(0.4, -0.7, 9.0), 0.4)],
    );
}

#[test]
fn a_cylinder_covers_its_area_however_thin_it_is() {
    // A unit is 24 pixels.
    let camera = Camera::orthographic([0, 0, 5], [0, 0, 0], 3);
    let unlit = Material::unlit(Color::WHITE);
    at_each_level(|canvas| {
        for (radius, tilt) in
            [(0.005, 0.0), (0.02, 0.5), (0.1, 0.0), (0.5, 0.9), (0.5, std::f64::consts::FRAC_PI_2)]
        {
            let end = dvec3(0.8 * f64::cos(tilt), 0.6 * f64::cos(tilt), f64::sin(tilt));
            let image = render(canvas, |it| {
                _ = it.scene(camera).cylinders(&[-end], &[end]).radius(radius).material(&unlit)
            });
            let area =
                576.0 * radius * (4.0 * tilt.cos() + std::f64::consts::PI * radius * tilt.sin());
            let covered = covered_area(&image);
            assert!((covered / area - 1.0).abs() < 0.04, "{covered} for {area} at radius {radius}");
        }
    });
}

#[test]
fn cylinders_cast_the_shadow_of_their_mesh_and_can_be_retained() {
    let (start, end) = (dvec3(-0.8, 0.2, 0.0), dvec3(0.6, 0.8, 0.3));
    let retained = Marks::cylinders(&[start], &[end]).unwrap();
    at_each_level(|canvas| {
        let [mesh, bulk] = [false, true].map(|in_bulk| {
            render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::ABOVE.camera());
                scene.light(Light::directional([0.3, -1.0, 0.2]).intensity(0.5).shadow());
                scene.plane([0.0, -0.5, 0.0], [4, 4]);
                match in_bulk {
                    true => _ = scene.marks(&retained).radius(0.3).color(Color::GOLD),
                    false => _ = scene.cylinder(start, end, 0.3).color(Color::GOLD),
                }
            })
        });
        assert_alike("shadow", &bulk, &mesh, 40, 10);
    });
    assert!(error_of(|canvas| _ = canvas.marks(&retained)).contains("cylinders need a 3D scene"));
}

#[test]
fn cylinders_with_no_length_or_no_place_are_left_out() {
    let good = (-DVec3::X, DVec3::X, 0.3);
    let bad = [
        (DVec3::Y, DVec3::Y, 0.3),
        (DVec3::NAN, DVec3::Y, 0.3),
        (DVec3::Y, DVec3::INFINITY, 0.3),
        (DVec3::Y, -DVec3::Y, -1.0),
        good,
    ];
    at_each_level(|canvas| {
        let [alone, mixed] =
            [&[good][..], &bad].map(|all| render(canvas, |it| draw(it, Eye::ABOVE.camera(), all)));
        assert_alike("bad cylinders", &mixed, &alone, 1, 0);
    });
    let error = error_of(|it| {
        _ = it.scene(Camera::default()).cylinders(&[DVec3::X], &[DVec3::Y]).radii(&[1, 2])
    });
    assert!(error.contains("cylinders: radii"), "{error}");
}
