//! A triangle given vertex by vertex in every frame, as between `glBegin` and `glEnd`.

use glisk::prelude::*;

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut window = Window::open("Immediate", [800, 480])?;
    while let Some(Frame { canvas, .. }) = window.next_frame_async().await? {
        canvas.clear(Color::gray(0.2));
        let camera = Camera::perspective([0, 0, 5], [0, 0, 0]).fov(45f64.to_radians());
        canvas
            .scene(camera)
            .triangles(|pen| {
                pen.color(Color::RED).vertex([0, 1, 0]);
                pen.color(Color::LIME).vertex([-1, -1, 0]);
                pen.color(Color::BLUE).vertex([1, -1, 0]);
            })
            .unlit();
    }
    Ok(())
}
