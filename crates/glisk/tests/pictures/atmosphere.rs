//! Fog and ambient occlusion.

use crate::support::*;
use crate::tracer::*;
use glisk::prelude::*;

#[test]
fn fog_thickens_evenly_with_distance_on_meshes_and_spheres() {
    let (floor, ahead) = (dvec3(0.0, -0.5, 0.0), -Eye::ABOVE.position.normalize());
    at_each_level(|canvas| {
        for alpha in [255, 128] {
            let image = render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::ABOVE.camera());
                scene.plane(floor, [6, 6]).color(Color::RED).unlit();
                scene.sphere([0, 0, 0], 0.8).color(Color::LIME).unlit();
                scene.fog(Color { a: alpha, ..Color::BLUE }, 3..6);
            });
            Eye::ABOVE.expect("fog", &image, 3, |ray| {
                let ball = (hit_sphere(ray, DVec3::ZERO, 0.8), Color::LIME);
                let (hit, color) = nearest([(hit_floor(ray, floor, 3.0), Color::RED), ball])?;
                let thickness = ((hit.point - ray.origin).dot(ahead) / 3.0 - 1.0).clamp(0.0, 1.0);
                Some(color.mix(Color::BLUE, (thickness * f64::from(alpha) / 255.0) as f32))
            });
        }
    });
}

#[test]
fn fog_reaches_points_and_lines_and_only_dims_light_that_is_added() {
    at_each_level(|canvas| {
        for (blend, expected) in [(Blend::Normal, [128, 0, 128]), (Blend::Add, [128, 0, 0])] {
            let image = render(canvas, |canvas| {
                let mut scene =
                    canvas.blend(blend).scene(Camera::orthographic([0, 0, 5], [0, 0, 0], 3));
                scene.fog(Color::BLUE, 4..6);
                scene.points(&[[-1, 0, 0]]).radius(6).color(Color::RED);
                scene.lines(&[[1, -1, 0]], &[[1, 1, 0]]).width(4).color(Color::RED);
            });
            assert_pixel(&image, [24, 36], expected.into(), 3);
            // A line is drawn a little nearer than it is.
            assert_pixel(&image, [72, 36], expected.into(), 24);
        }
    });
}

/// A white floor, with a white wall along the x axis.
fn draw_corner(scene: &mut Scene) {
    scene.plane([0, 0, 0], [9, 9]).unlit();
    scene.cuboid([0, 2, -1], [9, 4, 2]).unlit();
}

#[test]
fn occlusion_darkens_a_corner_and_fades_out_at_its_radius() {
    let eye = Eye::at([0.0, 2.5, 3.0]);
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(eye.camera());
            scene.ambient_occlusion().radius(0.7);
            draw_corner(&mut scene);
        });
        let light = |z| {
            let [x, y] = eye.pixel([0.0, 0.0, z]);
            image.pixel(x, y).r
        };
        let [crease, near, far] = [0.04, 0.3, 1.3].map(light);
        assert!(
            (90..190).contains(&crease) && crease + 20 < near && near < 250 && far == 255,
            "{crease} {near} {far}"
        );
    });
}

#[test]
fn occlusion_leaves_planes_and_convex_things_as_they_are() {
    let cameras = [
        Eye::ABOVE.camera(),
        Eye::at([0.0, 0.3, 4.0]).camera(),
        Camera::orthographic([3, 2, 4], [0, 0, 0], 3),
    ];
    let subjects: [fn(&mut Scene); 4] = [
        |scene| _ = scene.plane([0, 0, 0], [20, 20]),
        |scene| _ = scene.sphere([0, 0, 0], 1.2),
        |scene| _ = scene.spheres(&[[0, 0, 0]]).radius(1.2),
        |scene| _ = scene.cube([0, 0, 0], 1.5),
    ];
    at_each_level(|canvas| {
        for (camera, subject) in
            cameras.into_iter().flat_map(|it| subjects.map(|subject| (it, subject)))
        {
            let [plain, occluded] = [0, 1].map(|strength| {
                render(canvas, |canvas| {
                    let mut scene = canvas.scene(camera);
                    scene.ambient_occlusion().strength(strength);
                    subject(&mut scene);
                })
            });
            assert_alike("convex", &occluded, &plain, 2, 0);
        }
    });
}

#[test]
fn occlusion_darkens_points_but_not_what_is_translucent_or_in_fog() {
    let camera = Camera::orthographic([0, 0, 5], [0, 0, 0], 3);
    let groove: Vec<DVec3> = (0..96 * 72)
        .map(|i| dvec2(f64::from(i % 96) / 24.0 - 2.0, f64::from(i / 96) / 24.0 - 1.5))
        .map(|at| at.extend(at.x.abs().min(0.5) - 0.5))
        .collect();
    at_each_level(|canvas| {
        let mut middle = |extra: fn(&mut Scene)| {
            let image = render(canvas, |canvas| {
                let mut scene = canvas.scene(camera);
                scene.ambient_occlusion();
                scene.points(&groove).radius(1.5).color(Color::LIME);
                extra(&mut scene);
            });
            assert!(image.pixel(90, 36).g > 120);
            image.pixel(48, 36)
        };
        assert!(middle(|_| ()).g < 210);
        assert_eq!(middle(|scene| scene.fog(Color::WHITE, 0..1)), Color::WHITE);
        let pane = middle(|scene| {
            _ = scene
                .triangle([-9, -9, 1], [9, -9, 1], [0, 9, 1])
                .color(Color::RED)
                .opacity(0.4)
                .unlit()
        });
        assert!(pane.r.abs_diff(102) <= 1, "{pane:?}");
    });
}

#[test]
fn a_ball_of_many_atoms_is_darker_on_the_side_away_from_the_light() {
    let mut rng = fastrand::Rng::with_seed(2);
    let atoms = std::iter::repeat_with(|| dvec3(rng.f64(), rng.f64(), rng.f64()) - 0.5);
    let atoms = Vec::from_iter(atoms.take(8000).map(|it| it.normalize() * 1.3));
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Eye::FRONT.camera());
            scene.ambient_occlusion();
            scene.spheres(&atoms).radius(0.07).material(&Material::unlit(Color::WHITE));
        });
        let mean = |[x, y]: [u32; 2]| {
            (0..36).map(|i| u32::from(image.pixel(x + i % 6, y + i / 6).r)).sum::<u32>() / 36
        };
        let [lit, shaded] = [[29, 17], [61, 49]].map(mean);
        assert!(lit > shaded + 60, "{lit} and {shaded}");
    });
}

#[test]
fn occlusion_is_the_same_in_a_viewport_and_under_a_clip() {
    let draw = |canvas: &mut Canvas, camera| {
        let mut scene = canvas.scene(camera);
        scene.ambient_occlusion();
        draw_corner(&mut scene);
    };
    let camera = Eye::ABOVE.camera();
    for (level, alone) in pictures(SIZE, |canvas| draw(canvas, camera)) {
        let inset = picture(level, [140, 100], |canvas| {
            canvas.clip([25, 10, 200, 200]);
            draw(canvas, camera.viewport([20, 10, 96, 72]));
        });
        let cut = |x, y| if x < 5 { alone.pixel(x, y) } else { inset.pixel(x + 20, y + 10) };
        assert_alike("viewport", &Image::from_fn(SIZE, cut), &alone, 3, 0);
    }
}

#[test]
fn each_option_of_occlusion_changes_the_picture_and_bad_numbers_are_named() {
    let with = |set: fn(&mut Scene)| {
        move |canvas: &mut Canvas| {
            let mut scene = canvas.scene(Eye::ABOVE.camera());
            set(&mut scene);
            draw_corner(&mut scene);
        }
    };
    assert_all_differ(
        SIZE,
        &[
            ("none", &with(|_| ())),
            ("default", &with(|it| _ = it.ambient_occlusion())),
            ("radius", &with(|it| _ = it.ambient_occlusion().radius(0.15))),
            ("strength", &with(|it| _ = it.ambient_occlusion().strength(2))),
        ],
    );
    assert!(
        error_of(with(|it| _ = it.ambient_occlusion().radius(-1)))
            .contains("ambient_occlusion: radius")
    );
    assert!(
        error_of(with(|it| _ = it.ambient_occlusion().strength(f64::NAN))).contains("strength")
    );
    assert!(
        error_of(with(|it| it.fog(Color::GRAY, 5.0..5.0))).contains("fog: expected a distance")
    );
}
