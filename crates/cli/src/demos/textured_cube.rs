//! A cube with an image on one face. It has 24 vertices, so that each face has its own UVs.

use glisk::prelude::*;

/// Each face's normal, up direction and colour.
const FACES: [(Vec3, Vec3, Color); 6] = [
    (Vec3::Z, Vec3::Y, Color::WHITE),
    (Vec3::X, Vec3::Y, Color::TEAL),
    (Vec3::NEG_Z, Vec3::Y, Color::PURPLE),
    (Vec3::NEG_X, Vec3::Y, Color::TOMATO),
    (Vec3::Y, Vec3::NEG_Z, Color::GOLD),
    (Vec3::NEG_Y, Vec3::Z, Color::SKY_BLUE),
];

fn cube() -> glisk::Result<Mesh> {
    let mut data = MeshData::default();
    for (normal, up, color) in FACES {
        let first = data.positions.len() as u32;
        data.indices.extend([0, 1, 2, 2, 3, 0].map(|corner| first + corner));
        for uv in [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)] {
            let (x, y) = (2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y);
            data.positions.push(normal + up.cross(normal) * x + up * y);
            data.colors.push(color);
            // The other faces sample the image's white corner, which leaves their colour unchanged.
            data.uvs.push(if normal == Vec3::Z { uv } else { Vec2::ZERO });
        }
    }
    data.build()
}

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let (cube, picture) = (cube()?, Texture::from_bytes(include_bytes!("picture.bmp"))?);

    let mut window = Window::open("Textured cube", [800, 600])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        canvas.clear(Color::from_floats(0.12, 0.12, 0.14, 1.0));
        let camera = Camera::perspective([0, 0, 6], [0, 0, 0]).fov(45f64.to_radians());
        let mut scene = canvas.scene(camera);
        scene.rotate_about([1.0, 1.0, 0.5], input.time());
        scene.mesh(&cube).texture(&picture).unlit();
    }
    Ok(())
}
