//! Depth and ids, against the rays through the pixels' centres.

use crate::support::*;
use glisk::GlLevel;
use glisk::prelude::*;

const SIZE: [u32; 2] = [84, 60];

fn pixels() -> impl Iterator<Item = DVec2> {
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| dvec2(x.into(), y.into())))
}

/// It looks along -z from 10 away, and a unit is 10 pixels.
fn front() -> Camera {
    Camera::orthographic([0, 0, 10], [0, 0, 0], 6)
}

/// The id and depth at a point of the [`front`] camera's picture.
fn probe(canvas: &mut Offscreen, x: f64, y: f64) -> (u32, f32) {
    let index = (30.0 - 10.0 * y) as usize * 84 + (42.0 + 10.0 * x) as usize;
    (canvas.ids().unwrap()[index], (canvas.depth().unwrap()[index] * 1e3).round() / 1e3)
}

#[test]
fn a_plane_and_a_sphere_have_their_depth_through_intrinsics() {
    let [[fx, _, cx], [_, fy, cy], _] = [[90.0, 0.0, 35.25], [0.0, 70.0, 33.0], [0.0, 0.0, 1.0]];
    let matrix = [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]];
    let camera = Camera::from_intrinsics(matrix, SIZE).unwrap().look_at([1, 3, 3], [0, 0, 0]);
    let (pose, center) = (camera.pose(), dvec3(0.0, 0.8, 0.0));
    for level in crate::support::MODERN_LEVELS {
        let mut canvas = offscreen(level, SIZE);
        let mut scene = canvas.scene(camera);
        scene.plane([0, 0, 0], [200, 200]).id(u32::MAX);
        scene.spheres(&[center]).radius(Size::World(0.7)).id(70_000);
        let (ids, depth) = (canvas.ids().unwrap().to_vec(), canvas.depth().unwrap());
        assert!(ids.iter().filter(|&&id| id == 70_000).count() > 500);
        for ((pixel, id), &depth) in pixels().zip(ids).zip(depth) {
            // A unit along it is a unit along the camera's axis.
            let ray = pose.transform_vector3(dvec3((pixel.x - cx) / fx, (pixel.y - cy) / fy, 1.0));
            let nearest = (center - camera.eye).dot(ray) / ray.length_squared();
            let spare = 0.49 - center.distance_squared(camera.eye + ray * nearest);
            let expected = match spare > 0.0 {
                true => (70_000, nearest - spare.sqrt() / ray.length()),
                false => (u32::MAX, -camera.eye.y / ray.y),
            };
            let is_right = id == expected.0 && (f64::from(depth) / expected.1 - 1.0).abs() < 1e-4;
            assert!(is_right || spare.abs() < 1e-4, "{pixel}: {id} {depth}, not {expected:?}");
        }
    }
}

#[test]
fn any_perspective_camera_gives_its_intrinsics() {
    let camera = Camera::perspective([1, 2, 3], [0, 0, 0]).fov(1.0);
    let focal = 30.0 / 0.5f64.tan();
    let [[fx, _, cx], [_, fy, cy], _] = camera.intrinsics(SIZE).unwrap();
    assert!((fx - focal).abs() + (fy - focal).abs() + (cx - 41.5).abs() + (cy - 29.5).abs() < 1e-9);
    assert!(front().intrinsics(SIZE).is_err());
    for row in [[1.0, 0.5, 0.0], [0.0; 3], [f64::NAN, 0.0, 0.0]] {
        assert!(Camera::from_intrinsics([row, [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], SIZE).is_err());
    }
}

#[test]
fn edges_are_never_mixed_and_the_colours_are_unchanged() {
    for level in crate::support::MODERN_LEVELS {
        let draw = |canvas: &mut Canvas| {
            canvas.scene(front()).rotate_z(0.4).cube([0, 0, 0], 3).id(200);
        };
        let mut canvas = offscreen(level, SIZE);
        draw(&mut canvas);
        let (ids, depth) = (canvas.ids().unwrap().to_vec(), canvas.depth().unwrap());
        for ((pixel, id), &depth) in pixels().zip(ids).zip(depth) {
            let local = DVec2::from_angle(0.4).rotate(pixel + 0.5 - dvec2(42.0, 30.0));
            match local.abs().max_element() {
                ..14.99 => assert!(id == 200 && (depth - 8.5).abs() < 1e-4),
                15.01.. => assert_eq!((id, depth), (0, f32::INFINITY)),
                _ => {}
            }
        }
        assert_alike("colours", canvas.pixels().unwrap(), &picture(level, SIZE, draw), 0, 0);
    }
}

#[test]
fn each_instance_of_a_bulk_call_has_its_id() {
    // Large calls take other paths than small ones.
    for (level, count) in
        crate::support::MODERN_LEVELS.into_iter().flat_map(|level| [(level, 3), (level, 5000)])
    {
        let row = |y: f64| Vec::from_iter((0..count).map(|i| dvec3(f64::from(i) - 1.0, y, 0.0)));
        let above = |y: f64| Vec::from_iter(row(y).into_iter().map(|at| at + DVec3::Y * 0.6));
        let ids = |first: u32| Vec::from_iter(first..first + count);
        let mut canvas = offscreen(level, SIZE);
        let mut scene = canvas.scene(front());
        scene.cube([0, 0, 0], 0.6).ids(&ids(10)).instances_at(&row(2.0), &[]);
        scene.spheres(&row(1.0)).radius(Size::World(0.4)).ids(&ids(20));
        scene.points(&row(0.0)).radius(3).ids(&ids(30));
        scene.cylinders(&row(-1.3), &above(-1.3)).radius(Size::World(0.3)).ids(&ids(40));
        scene.lines(&row(-2.3), &above(-2.3)).width(5).ids(&ids(50));
        for (first, y) in [(10, 2.0), (20, 1.0), (30, 0.0), (40, -1.0), (50, -2.0)] {
            let found = [-1.0, -0.5, 0.0, 1.0].map(|x| probe(&mut canvas, x, y).0);
            assert_eq!(found, [first, 0, first + 1, first + 2], "{level:?}, {count}");
        }
        assert_eq!([0.0, -2.0].map(|y| probe(&mut canvas, 0.0, y).1), [10.0; 2]);
    }
    let error = error_of(|canvas| _ = canvas.scene(front()).points(&[[0, 0, 0]]).ids(&[1, 2]));
    assert!(error.contains("ids"), "{error}");
}

#[test]
fn only_what_is_at_least_half_opaque_counts() {
    let mut canvas = offscreen(GlLevel::Gl3, SIZE);
    let mut scene = canvas.scene(front());
    scene.cuboid([0, 0, -1], [8, 4, 2]).id(1);
    scene.cube([-2, 0, 2], 1).opacity(0.3).id(2);
    scene.cube([0, 0, 2], 1).opacity(0.7).id(3);
    let (grid, scale) = (Grid3::new(&[1.0], [1, 1, 1]), ColorScale::default());
    scene.volume(grid, [[1, -1, 1], [3, 1, 2]], &scale).opacity([1.0]);
    scene.slice(grid, [[-1, 1, 0], [1, 2, 2]], [0, 0, 1], [0, 0, 1], &scale).id(4);
    canvas.circle([42, 30], 50, Color::RED);
    let found =
        [(-2.0, 0.0), (0.0, 0.0), (2.0, 0.0), (0.0, 1.5)].map(|(x, y)| probe(&mut canvas, x, y));
    assert_eq!(found, [(1, 10.0), (3, 7.5), (1, 10.0), (4, 9.0)]);
}

#[test]
fn they_last_as_long_as_the_picture_does() {
    let mut canvas = offscreen(GlLevel::Gl3, SIZE);
    assert_eq!(probe(&mut canvas, 0.0, 0.0), (0, f32::INFINITY));
    let mesh = Mesh::new(Mesh::cube().current().data().clone()).unwrap();
    canvas.scene(front()).mesh(&mesh).position([-2, 0, 0]).id(1);
    canvas.pixels().unwrap();
    mesh.update(|data| data.positions.fill(Vec3::ZERO)).unwrap();
    // More flushes than are kept.
    for id in 2..100 {
        canvas.scene(front()).cube([2, 0, 0], 2).id(id);
        canvas.flush().unwrap();
    }
    assert_eq!([-2.0, 2.0].map(|x| probe(&mut canvas, x, 0.0)), [(1, 9.5), (99, 9.0)]);
    canvas.scope().clip([42, 0, 42, 60]).clear(Color::BLACK);
    assert_eq!([-2.0, 2.0].map(|x| probe(&mut canvas, x, 0.0).0), [1, 0]);
    canvas.clear(Color::BLACK);
    assert_eq!(probe(&mut canvas, -2.0, 0.0), (0, f32::INFINITY));
}

#[test]
fn a_picture_in_tiles_has_them_too() {
    let mut canvas = offscreen(GlLevel::Gl3, [20_000, 2]);
    let mut scene = canvas.scene(Camera::orthographic([0, 0, 10], [0, 0, 0], 2));
    scene.cuboid([5000, 0, 0], [9000, 4, 2]).id(5);
    let expected =
        (0..40_000).map(|i| if (10_500..19_500).contains(&(i % 20_000)) { 5 } else { 0 });
    assert!(canvas.ids().unwrap().iter().copied().eq(expected));
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn es2_says_that_it_has_none() {
    let error = offscreen(GlLevel::Es2, SIZE).depth().unwrap_err().to_string();
    assert!(error.contains("depth"), "{error}");
}
