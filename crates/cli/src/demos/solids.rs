//! Every solid, light and kind of material. Drag to look around.

use glisk::prelude::*;
use std::f64::consts::{PI, TAU};

#[rustfmt::skip]
const NAMES: [[&str; 7]; 3] = [
    ["cuboid", "cylinder", "cone", "polygon", "arrow", "polyline", "axes"],
    ["cube", "icosahedron", "octahedron", "torus", "wireframe", "surface", "triangle"],
    ["ring", "matte", "glossy", "metal", "glass", "emission", "texture"],
];
const PALETTE: [u32; 7] = [0xff6b6b, 0xffa94d, 0xffd95e, 0x4fd8a8, 0x4db8ff, 0x9d8cff, 0xff85c0];

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let resources = Resources::new()?;
    let mut orbit = Orbit::new([0.0, 0.25, 0.3], 26.5);
    (orbit.yaw, orbit.pitch) = (0.0, 0.7);

    let mut window = Window::open("Solids", [960, 540])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        // A narrow window needs a wider field of view to show whole rows.
        orbit.fov = (0.53 * canvas.size().min_element() / canvas.size().x).max(0.3);
        orbit.update(input);
        let (mut scene, time) = (canvas.scene(orbit.camera()), input.time());
        scene.background(Color::hex(0x070912), Color::hex(0x161b30));
        scene.ambient(Color::hex(0x9099b8), Color::hex(0x625660));
        scene.light(Light::directional([0.6, -1.0, -0.6]).intensity(0.75).shadow());
        scene.light(Light::headlight().intensity(0.08));
        scene
            .plane([0, 0, 0], [30, 24])
            .texture(&resources.floor)
            .material(&Material::matte(Color::WHITE));

        for (row, names) in NAMES.iter().enumerate() {
            for (column, name) in names.iter().enumerate() {
                let mut place = scene.scope();
                place.translate([1.78 * (column as f64 - 3.0), 0.0, 3.45 * (row as f64 - 1.0)]);
                place.label(name, [0.0, 0.0, 0.85]).size(13).color(Color::hex(0xdfe6ff));
                resources.draw(&mut place, name, Color::hex(PALETTE[(column + 2 * row) % 7]), time);
            }
        }
    }
    Ok(())
}

/// Resources that are created once and drawn in every frame.
struct Resources {
    star: [DVec2; 10],
    helix: [DVec3; 120],
    ripple: Mesh,
    checkerboard: Texture,
    floor: Texture,
}

impl Resources {
    fn new() -> glisk::Result<Self> {
        let ray = |i: usize| DVec2::from_angle(PI / 2.0 + TAU * i as f64 / 10.0);
        let coil =
            |i: f64| dvec3(0.45 * (i * 0.25).cos(), 0.05 + i / 100.0, 0.45 * (i * 0.25).sin());
        let heights: [f64; 33 * 33] = std::array::from_fn(|i| {
            let radius = dvec2((i % 33) as f64, (i / 33) as f64).distance(DVec2::splat(16.0));
            0.25 + 0.5 * (radius * 0.45).cos() * (-radius * radius * 0.012).exp()
        });
        let check = |x, y| if (x / 16 + y / 16) % 2 == 0 { Color::WHITE } else { Color::TOMATO };
        let spotlight = |x, y| {
            let out = (vec2(x as f32, y as f32) / 128.0 - 1.0).length_squared();
            Color::hex(0x101426).mix(Color::hex(0x56638f), (-4.0 * out).exp())
        };
        Ok(Self {
            star: std::array::from_fn(|i| ray(i) * [0.7, 0.32][i % 2]),
            helix: std::array::from_fn(|i| coil(i as f64)),
            ripple: Mesh::surface(Grid::new(&heights, [33, 33]), [-0.6, -0.6, 1.2, 1.2])?,
            checkerboard: Texture::new(Image::from_fn([256, 128], check)),
            floor: Texture::new(Image::from_fn([256, 256], spotlight)),
        })
    }

    fn draw(&self, scene: &mut Scene, name: &str, color: Color, time: f64) {
        let (center, top) = ([0.0, 0.6, 0.0], [0.0, 1.25, 0.0]);
        let (tilt, plasma) = (DQuat::from_rotation_x(0.9), ColorScale::auto(Colormap::Plasma));
        let glossy = Material { specular: Color::WHITE, shininess: 150.0, ..Material::new(color) };
        let material = match name {
            "matte" => Material::matte(color),
            "glossy" => glossy,
            "metal" => Material::pbr(Color::hex(0xffd27a), 1.0, 0.3),
            "glass" => Material::glass(Color::hex(0xb8f4ff)),
            "emission" => {
                Material { emission: Color::hex(0xffc878), ..Material::matte(Color::GRAY) }
            }
            "texture" => Material::textured(&self.checkerboard),
            _ => Material::new(color),
        };
        scene.rotate_y(0.5 * (0.5 * time).sin() - 0.5);
        match name {
            "emission" => {
                scene.light(Light::point(center).color(Color::ORANGE).intensity(16).reach(0.45))
            }
            "glass" => _ = scene.octahedron(center, 0.35),
            "polyline" => _ = scene.polyline(&self.helix).width(2.5).color(color),
            "wireframe" => _ = scene.icosahedron(center, 0.68).color(color).wireframe(1.5),
            "surface" => _ = scene.mesh(&self.ripple).scale(1.2).color_by(&plasma),
            "axes" => {
                scene.grid(1, 0.25);
                scene.axes(0.75);
            }
            _ => {}
        }
        let mut solid = match name {
            "cuboid" => scene.cuboid(center, [0.9, 1.2, 0.55]),
            "cylinder" => scene.cylinder([0, 0, 0], top, 0.48),
            "cone" => scene.cone([0, 0, 0], top, 0.58),
            "polygon" => scene.translate(center).rotate_x(-0.3).polygon(&self.star, 0.25),
            "arrow" => scene.arrow([0, 0, 0], [0.0, 1.45, 0.0], 0.18),
            "cube" => scene.cube([0.0, 0.45, 0.0], 0.9),
            "icosahedron" => scene.icosahedron(center, 0.68),
            "octahedron" => scene.octahedron([0.0, 0.7, 0.0], 0.7),
            "torus" => scene.translate(center).rotate(tilt).torus([0, 0, 0], 0.48, 0.2),
            "triangle" => scene.triangle([-0.6, 0.0, 0.2], [0.6, 0.0, 0.2], top),
            "ring" => scene.translate(center).rotate(tilt).ring([0, 0, 0], 0.32..0.62),
            "matte" | "glossy" | "metal" | "glass" | "emission" | "texture" => {
                scene.sphere(center, 0.6)
            }
            _ => return,
        };
        solid.material(&material);
    }
}
