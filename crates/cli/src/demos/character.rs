//! One skinned glTF model, drawn three times. Space cross-fades each copy to its next clip.

use glisk::prelude::*;

const CLIPS: [&str; 3] = ["walk", "wave", "dance"];
const FADE_SECONDS: f64 = 0.4;

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let astronaut = Model::from_bytes(include_bytes!("character.glb"))?;
    let mut window = Window::open("character", [960, 540])?;
    let mut orbit = Orbit { yaw: 0.0, pitch: 0.2, fov: 0.42, ..Orbit::new([0.0, 0.72, 0.0], 6.6) };
    let floor = Material::matte(Color::hex(0x56648c));
    let (mut shift, mut shifted_at) = (0, f64::MIN);

    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        let time = input.time();
        if input.pressed(Key::Space) {
            (shift, shifted_at) = (shift + 1, time);
        }
        let fade = ((time - shifted_at) / FADE_SECONDS).min(1.0);
        orbit.update(input);

        let mut scene = canvas.scene(orbit.camera());
        scene.background(Color::hex(0x0d1226), Color::hex(0x2c3759));
        scene.light(Light::directional([0.5, -1.0, -0.8]).intensity(0.75).shadow());
        scene.light(Light::directional([-1.0, -0.2, 0.7]).color(Color::SKY_BLUE).intensity(0.5));
        for place in 0..3 {
            let x = (place as f64 - 1.0) * 1.5;
            let (before, clip) = (CLIPS[(place + shift + 2) % 3], CLIPS[(place + shift) % 3]);
            scene.cylinder([x, -0.08, 0.0], [x, 0.0, 0.0], 0.66).material(&floor);
            scene.model(&astronaut).position([x, 0.0, 0.0]).animate(before, time).blend(clip, time, fade);
            scene.label(clip, [x, -0.22, 0.66]).size(18).centered();
        }
        canvas.text("Drag to orbit. Space changes the clips.", [16, 12]).size(14).color(Color::SILVER);
    }
    Ok(())
}
