//! Compares lit pixels with the lighting formulas, and checks each property of a material.

use crate::support::*;
use crate::tracer::*;
use glisk::Pbr;
use glisk::prelude::*;
use std::f64::consts::PI;

const SUN: DVec3 = dvec3(0.48, 0.8, 0.36);
const LAMP: DVec3 = dvec3(-1.5, 0.8, 1.5);
const FLOOR: DVec3 = dvec3(0.0, -0.7, 0.0);

/// Draws a ray-traced sphere and a mesh, under every kind of light at once.
fn draw_lit_scene(canvas: &mut Canvas, material: &Material, ambient: [Color; 2]) {
    let mut scene = canvas.scene(Eye::ABOVE.camera());
    scene.ambient(ambient[0], ambient[1]);
    scene.light(Light::directional(-SUN * 3.0).intensity(0.5));
    scene.light(Light::point(LAMP).color(Color::ORANGE).intensity(0.9).reach(2));
    scene.light(Light::headlight().color(Color::SKY_BLUE).intensity(0.2));
    scene.sphere([0, 0, 0], 1).material(material);
    scene.plane(FLOOR, [4, 4]).material(material);
}

fn hit_lit_scene(ray: glisk::Ray) -> Option<SurfaceHit> {
    Some(nearest([(hit_sphere(ray, DVec3::ZERO, 1.0), ()), (hit_floor(ray, FLOOR, 2.0), ())])?.0)
}

/// Sums `reflected(to_light)` over the lights of [`draw_lit_scene`], weighted by Lambert's law.
fn direct_light(hit: SurfaceHit, reflected: impl Fn(DVec3) -> DVec3) -> DVec3 {
    let falloff = 1.0 + (LAMP.distance(hit.point) / 2.0).powi(2);
    let lights = [
        (SUN, DVec3::splat(0.5)),
        ((LAMP - hit.point).normalize(), linear(Color::ORANGE) * 0.9 / falloff),
        (Eye::ABOVE.position.normalize(), linear(Color::SKY_BLUE) * 0.2),
    ];
    lights
        .map(|(towards, power)| power * hit.normal.dot(towards).max(0.0) * reflected(towards))
        .iter()
        .sum()
}

#[test]
fn lit_pixels_follow_blinn_phong() {
    let material = Material {
        ambient: Color::rgb(255, 200, 230),
        specular: Color::rgb(150, 170, 120),
        shininess: 20.0,
        emission: Color::rgb(10, 30, 50),
        ..Material::new(Color::rgb(200, 150, 120))
    };
    let [sky, ground] = [Color::rgb(90, 110, 150), Color::rgb(80, 50, 30)];
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| draw_lit_scene(canvas, &material, [sky, ground]));
        Eye::ABOVE.expect("Blinn-Phong", &image, 2, |ray| {
            let (hit, diffuse) = (hit_lit_scene(ray)?, linear(material.color));
            let ambient = linear(ground).lerp(linear(sky), 0.5 + 0.5 * hit.normal.y);
            let direct = direct_light(hit, |to_light| {
                let n_dot_h = hit.normal.dot((to_light + hit.to_eye).normalize()).max(0.0);
                diffuse + linear(material.specular) * n_dot_h.powi(20)
            });
            Some(encoded(
                linear(material.emission) + ambient * linear(material.ambient) * diffuse + direct,
            ))
        });
    });
}

/// The BRDF from appendix B of the glTF 2.0 specification.
fn gltf_brdf(
    hit: SurfaceHit,
    to_light: DVec3,
    color: DVec3,
    metallic: f64,
    roughness: f64,
) -> DVec3 {
    let (halfway, alpha2) = ((to_light + hit.to_eye).normalize(), roughness.powi(4));
    let distribution =
        alpha2 / (PI * (hit.normal.dot(halfway).powi(2) * (alpha2 - 1.0) + 1.0).powi(2));
    let masking = |v: DVec3| {
        let cos = hit.normal.dot(v).abs();
        1.0 / (cos + (alpha2 + (1.0 - alpha2) * cos * cos).sqrt())
    };
    let f0 = DVec3::splat(0.04).lerp(color, metallic);
    let fresnel = f0 + (1.0 - f0) * (1.0 - hit.to_eye.dot(halfway).abs()).powi(5);
    (1.0 - fresnel) * color * (1.0 - metallic) / PI
        + fresnel * distribution * masking(to_light) * masking(hit.to_eye)
}

#[test]
fn metallic_roughness_follows_the_gltf_formula() {
    at_each_level(|canvas| {
        for (metallic, roughness) in [(0.0, 0.6), (1.0, 0.5), (0.4, 0.9)] {
            let material = Material::pbr(Color::GOLD, metallic, roughness);
            let image =
                render(canvas, |canvas| draw_lit_scene(canvas, &material, [Color::BLACK; 2]));
            Eye::ABOVE.expect("glTF", &image, 3, |ray| {
                let (hit, gold) = (hit_lit_scene(ray)?, linear(Color::GOLD));
                let brdf = |to_light| gltf_brdf(hit, to_light, gold, metallic, roughness);
                Some(encoded(pbr_neutral(direct_light(hit, brdf) * PI)))
            });
        }
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn by_default_no_side_is_near_black() {
    let mut canvas = offscreen(glisk::GlLevel::Es2, SIZE);
    for position in [[0.0, 0.0, 4.0], [0.0, -4.0, 0.1], [-3.0, 2.0, -2.0]] {
        let image = render(&mut canvas, |canvas| {
            canvas.clear(Color::WHITE);
            canvas.scene(Eye::at(position).camera()).sphere([0, 0, 0], 1).color(Color::SILVER);
        });
        let darkest = image.pixels().iter().map(|pixel| pixel.g).min().unwrap();
        assert!((80..140).contains(&darkest), "{darkest} from {position:?}");
    }
}

#[test]
fn every_property_of_a_material_changes_the_picture() {
    let stripes = |a: Color, b: Color| {
        Some(Texture::new(Image::from_fn([8, 1], |x, _| if x % 2 == 0 { a } else { b })).into())
    };
    let (dim, tilt) = (
        stripes(Color::gray(0.2), Color::WHITE),
        stripes(Color::hex(0x3080e0), Color::hex(0xd080e0)),
    );
    let base = || Material::new(Color::TOMATO);
    let metal = |map| Some(Pbr { metallic: 1.0, roughness: 0.7, map });
    let fading = stripes(Color::WHITE.alpha(0.2), Color::WHITE);
    let materials = [
        ("default", base()),
        ("color", Material::new(Color::TEAL)),
        ("ambient", Material { ambient: Color::GRAY, ..base() }),
        ("specular", Material { specular: Color::WHITE, ..base() }),
        ("shininess", Material { shininess: 4.0, ..base() }),
        ("emission", Material { emission: Color::BLUE, ..base() }),
        ("emission_map", Material { emission: Color::BLUE, emission_map: dim.clone(), ..base() }),
        ("opacity", Material { opacity: 0.5, ..base() }),
        ("two_sided", Material { opacity: 0.5, two_sided: false, ..base() }),
        ("unlit", Material { unlit: true, ..base() }),
        ("metal", Material { pbr: metal(None), ..base() }),
        ("metal map", Material { pbr: metal(dim.clone()), ..base() }),
        ("texture", Material { texture: dim.clone(), ..base() }),
        ("blend", Material { texture: fading.clone(), ..base() }),
        ("mask", Material { texture: fading, alpha: AlphaMode::Mask(0.5), ..base() }),
        ("normal_map", Material { normal_map: tilt.clone(), ..base() }),
        ("normal_scale", Material { normal_map: tilt, normal_scale: 0.4, ..base() }),
        ("occlusion_map", Material { occlusion_map: dim.clone(), ..base() }),
        ("occlusion_strength", Material { occlusion_map: dim, occlusion_strength: 0.5, ..base() }),
    ];
    let draws = materials.each_ref().map(|(_, material)| {
        |canvas: &mut Canvas| {
            _ = canvas.scene(Camera::default()).torus([0, 0, 0], 1, 0.6).material(material)
        }
    });
    let variants: Vec<_> = materials
        .iter()
        .zip(&draws)
        .map(|((name, _), draw)| (*name, draw as &dyn Fn(&mut Canvas)))
        .collect();
    assert_all_differ([48, 36], &variants);
}

#[test]
fn the_back_of_a_two_sided_surface_is_lit_and_that_of_a_one_sided_is_absent() {
    let corners = [dvec3(-1.0, -1.0, 0.0), dvec3(0.0, 1.0, -0.5), dvec3(1.0, -1.0, -0.4)];
    at_each_level(|canvas| {
        let mut draw = |[a, b, c]: [DVec3; 3], two_sided| {
            render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::FRONT.camera());
                light_by_axes(&mut scene);
                scene.triangle(a, b, c).material(&Material { two_sided, ..MATTE_WHITE });
            })
        };
        let front = [corners[2], corners[1], corners[0]];
        for image in [draw(corners, true), draw(front, true), draw(front, false)] {
            Eye::FRONT
                .expect("sides", &image, 2, |ray| hit_triangle(ray, corners).map(lit_by_axes));
        }
        assert_eq!(covered_area(&draw(corners, false)), 0.0);
    });
}

#[test]
fn many_small_planes_are_lit_from_either_side_as_one_alone_is() {
    let draw = |canvas: &mut Canvas, height: f64, places: &[f64]| {
        let mut scene = canvas.scene(Camera::perspective([0.0, height, 20.0], [0, 0, 0]).fov(0.2));
        places.iter().for_each(|&x| _ = scene.plane([x, 0.0, 0.0], [0.8, 0.8]).color(Color::TEAL));
    };
    for (level, height) in crate::support::LEVELS.into_iter().zip([15.0, -15.0, -15.0]) {
        let [one, many] = [&[0.0][..], &[0.0, 1.5]]
            .map(|places| picture(level, [64, 64], |canvas| draw(canvas, height, places)));
        assert_ne!(one.pixel(32, 32), Color::BLACK);
        assert_pixel(&many, [32, 32], one.pixel(32, 32), 2);
    }
}

#[test]
fn normals_survive_uneven_and_mirrored_scales() {
    let rotation = DQuat::from_rotation_z(0.5);
    let one_sided = Material { two_sided: false, ..MATTE_WHITE };
    at_each_level(|canvas| {
        for factors in [dvec3(1.5, 0.6, 1.0), dvec3(-1.5, 0.6, 1.0), dvec3(-1.5, -0.6, 1.0)] {
            let image = render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::ABOVE.camera());
                light_by_axes(&mut scene);
                scene.sphere([0, 0, 0], 1).stretch(factors).rotation(rotation).material(&one_sided);
            });
            let field =
                |point: DVec3| ((rotation.inverse() * point / factors).length() - 1.0) * 0.6;
            Eye::ABOVE.expect("ellipsoid", &image, 5, |ray| hit_sdf(ray, field).map(lit_by_axes));
        }
    });
}

#[test]
fn a_normal_map_tilts_towards_the_top_of_its_picture_under_a_mirror_too() {
    let map = Texture::new(Image::from_fn([1, 1], |_, _| Color::rgb(189, 204, 210)));
    let material = Material { normal_map: Some(map.into()), ..MATTE_WHITE };
    at_each_level(|canvas| {
        for mirror in [1.0, -1.0] {
            let image = render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::FRONT.camera());
                light_by_axes(&mut scene);
                scene.cube([0, 0, 0], 1).stretch([mirror, 1.0, 1.0]).material(&material);
            });
            let normal = dvec3(0.48 * mirror, 0.6, 0.64);
            assert_pixel(&image, [48, 36], encoded(0.15 + 0.8 * normal.max(DVec3::ZERO)), 2);
        }
    });
}

#[test]
fn translucent_things_blend_from_far_to_near_in_whatever_order_they_come() {
    let layers = [(-1.0, Color::RED), (0.0, Color::LIME), (1.0, Color::BLUE)];
    let unlit = Material { two_sided: false, ..Material::unlit(Color::WHITE) };
    at_each_level(|canvas| {
        for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
            let (centers, colors) =
                (order.map(|i| [0.0, 0.0, layers[i].0]), order.map(|i| layers[i].1.alpha(0.5)));
            let mixed = render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::FRONT.camera());
                scene.cube(centers[0], 0.5).material(&unlit).color(colors[0]);
                scene.sphere(centers[1], 0.3).material(&unlit).color(colors[1]);
                scene.cube(centers[2], 0.5).material(&unlit).color(colors[2]);
            });
            let spheres = render(canvas, |canvas| {
                canvas
                    .scene(Eye::FRONT.camera())
                    .spheres(&centers)
                    .radius(0.3)
                    .colors(&colors)
                    .material(&unlit);
            });
            let points = render(canvas, |canvas| {
                canvas.scene(Eye::FRONT.camera()).points(&centers).radius(5).colors(&colors);
            });
            for image in [mixed, spheres, points] {
                assert_pixel(&image, [48, 36], Color::rgb(32, 64, 128), 2);
            }
        }
    });
}

#[test]
fn shadows_fall_where_rays_to_the_light_are_blocked() {
    let (sphere, block) = (dvec3(-0.6, 0.3, 0.3), dvec3(0.8, 0.0, 0.4));
    let hit_casters = |ray| {
        let cube = hit_sdf(ray, |point| (point - block).abs().max_element() - 0.3);
        nearest([(hit_sphere(ray, sphere, 0.5), ()), (cube, ())]).map(|hit| hit.0)
    };
    let to_light = dvec3(0.0, 0.8, -0.6);
    at_each_level(|canvas| {
        for bulk in [false, true] {
            let image = render(canvas, |canvas| {
                let mut scene = canvas.scene(Eye::ABOVE.camera());
                scene.ambient_level(0.1);
                scene.light(Light::headlight().color(Color::BLUE).intensity(0.1));
                scene.light(Light::directional(-to_light).intensity(0.7).shadow());
                scene.plane(FLOOR, [400, 400]).material(&MATTE_WHITE);
                scene.cube(block, 0.6).material(&MATTE_WHITE);
                match bulk {
                    true => _ = scene.spheres(&[sphere]).radius(0.5).material(&MATTE_WHITE),
                    false => _ = scene.sphere(sphere, 0.5).material(&MATTE_WHITE),
                }
            });
            Eye::ABOVE.expect("shadow", &image, 4, |ray| {
                let (hit, ()) =
                    nearest([(hit_casters(ray), ()), (hit_floor(ray, FLOOR, 200.0), ())])?;
                let blocker = hit_casters(glisk::Ray {
                    origin: hit.point + hit.normal * 1e-3,
                    direction: to_light,
                });
                let sun =
                    if blocker.is_some() { 0.0 } else { 0.7 * hit.normal.dot(to_light).max(0.0) };
                let headlight = 0.1 * hit.normal.dot(Eye::ABOVE.position.normalize()).max(0.0);
                Some(encoded(0.1 + sun + DVec3::Z * headlight))
            });
        }
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_planar_mesh_casts_a_shadow_on_a_translucent_floor() {
    let image = picture(glisk::GlLevel::Es2, SIZE, |canvas| {
        let mut scene = canvas.scene(Eye::ABOVE.camera());
        scene.ambient_level(0);
        scene.light(Light::directional([0, -1, 0]).shadow());
        scene.plane([0, 0, 0], [10, 10]).material(&MATTE_WHITE).opacity(0.8);
        scene.ring([0, 9, 0], 0.5..1.0);
    });
    assert_pixel(&image, Eye::ABOVE.pixel([0.0; 3]), Color::gray(0.8), 1);
    assert_pixel(&image, Eye::ABOVE.pixel([0.75, 0.0, 0.0]), Color::BLACK, 1);
}

#[test]
fn something_out_of_view_still_casts_its_shadow() {
    at_each_level(|canvas| {
        let image = render(canvas, |canvas| {
            let mut scene = canvas.scene(Eye::ABOVE.camera());
            scene.ambient_level(0);
            scene.light(Light::directional([0, -1, 0]).shadow());
            scene.plane([0, 0, 0], [10, 10]).material(&MATTE_WHITE);
            scene.sphere([0, 30, 0], 0.5);
            scene.cube([-1.2, 20.0, 0.0], 0.5);
        });
        assert_pixel(&image, Eye::ABOVE.pixel([0.0; 3]), Color::BLACK, 1);
        assert_pixel(&image, Eye::ABOVE.pixel([-1.2, 0.0, 0.0]), Color::BLACK, 1);
        assert_pixel(&image, Eye::ABOVE.pixel([1.0, 0.0, 0.0]), Color::WHITE, 1);
    });
}
