//! An icosahedron lit from the eye, beside a spinning triangle that is lit on both sides.

use glisk::prelude::*;

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let red = Material::matte(Color::RED);
    let gold = Material { two_sided: true, ..Material::matte(Color::GOLD) };

    let mut window = Window::open("Icosahedron", [320, 480])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        canvas.clear(Color::from_floats(0.12, 0.12, 0.14, 1.0));
        let camera = Camera::perspective([0, 0, 4], [0, 0, 0]).horizontal_fov(70f64.to_radians());
        let mut scene = canvas.scene(camera);
        scene.ambient_level(0.4);
        scene.light(Light::headlight().intensity(0.6));

        let tumble = DQuat::from_scaled_axis(dvec3(0.3, 0.5, 0.1) * input.time());
        scene.icosahedron([-1.05, 0.0, 0.0], 1.3).rotation(tumble).material(&red);
        scene.translate([1.4, 0.0, 0.0]).rotate_y(input.time());
        scene.triangle([0.0, 1.0, 0.0], [-0.85, -0.8, 0.0], [0.85, -0.8, 0.0]).material(&gold);
    }
    Ok(())
}
