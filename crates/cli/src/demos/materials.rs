//! Physically based materials in the default studio, and translucent things that cross. Drag to look
//! around.

use glisk::prelude::*;

const INK: Color = Color::hex(0xe8ecf5);
/// Each row's name, colour and metalness.
const ROWS: [(&str, Color, f64); 3] = [
    ("chrome", Color::hex(0xf4f5f7), 1.0),
    ("gold", Color::hex(0xffd27a), 1.0),
    ("plastic", Color::hex(0xe0353f), 0.0),
];

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let tile = |x, y| Color::hex(if (x / 64 + y / 64) % 2 == 0 { 0x5d6678 } else { 0x4b5363 });
    let floor = Texture::new(Image::from_fn([2048, 2048], tile));
    let mut orbit = Orbit::new([0.0, 0.0, -0.4], 18.5);
    (orbit.yaw, orbit.pitch) = (0.0, 0.66);

    let mut window = Window::open("Materials", [960, 540])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        // A narrow window needs a wider field of view to show whole rows.
        orbit.fov = (0.76 * canvas.size().min_element() / canvas.size().x).max(0.42);
        orbit.update(input);
        let (mut scene, haze) = (canvas.scene(orbit.camera()), Color::hex(0x181c28));
        scene.background(haze, haze);
        scene.fog(haze, orbit.distance + 3.5..orbit.distance + 9.0);
        scene.ambient_occlusion().radius(0.8);
        scene.light(Light::directional([0.55, -0.75, -0.45]).intensity(0.7).shadow());
        scene.plane([0, 0, 0], [32, 32]).texture(&floor).material(&Material::matte(Color::WHITE));
        draw_rows(&mut scene);
        draw_showpieces(&mut scene, input.time());
    }
    Ok(())
}

fn draw_rows(scene: &mut Scene) {
    for (row, (name, color, metallic)) in (0..).zip(ROWS) {
        let z = 2.1 * f64::from(row) - 4.6;
        scene.label(name, [-5.0, 0.6, z]).size(14).color(INK);
        for column in (0..6).map(f64::from) {
            let material = Material::pbr(color, metallic, column * 0.16);
            scene.sphere([1.55 * column - 3.5, 0.6, z], 0.6).material(&material);
        }
    }
}

fn draw_showpieces(scene: &mut Scene, time: f64) {
    let steel = Material::pbr(Color::hex(0xe4ebf5), 1.0, 0.15);
    for (column, name) in (0..).zip(["steel", "copper", "glass", "opacity"]) {
        let mut place = scene.scope();
        place.translate([2.5 * f64::from(column) - 3.75, 0.0, 2.4]);
        place.label(name, [0.0, 0.0, 0.95]).size(14).color(INK);
        place.translate([0.0, 0.85, 0.0]).rotate_y(0.4 * time + 0.3);
        match name {
            "steel" => _ = place.icosahedron([0, 0, 0], 0.95).material(&steel),
            "copper" => {
                let copper = Material::pbr(Color::hex(0xfab996), 1.0, 0.15);
                place.rotate_x(0.5).torus([0, 0, 0], 0.62, 0.28).material(&copper);
            }
            "glass" => {
                place.cube([0, 0, 0], 0.66).color(Color::hex(0x3ddc97));
                place.sphere([0, 0, 0], 0.85).material(&Material::glass(Color::hex(0xeef8ff)));
            }
            _ => {
                for (axis, color) in DVec3::AXES.into_iter().zip([0xff5470, 0x3ddc97, 0x4db8ff]) {
                    let facing = DQuat::from_rotation_arc(DVec3::Y, axis);
                    let mut sheet = place.plane([0, 0, 0], [1.5, 1.5]);
                    sheet.rotation(facing).color(Color::hex(color)).opacity(0.65).unlit();
                }
            }
        }
    }
}
