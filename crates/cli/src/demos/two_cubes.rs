//! Two cubes that spin at different speeds. Dragging with the mouse or a finger rotates them.

use glisk::prelude::*;

const RADIANS_PER_PIXEL: f64 = 0.01;

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut window = Window::open("Two cubes", [800, 480])?;
    let mut dragged = DQuat::IDENTITY;

    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        if let Some(drag) = input.drag(Button::Left) {
            let axis = dvec3(drag.delta.y, drag.delta.x, 0.0);
            dragged = DQuat::from_scaled_axis(axis * RADIANS_PER_PIXEL) * dragged;
        }
        canvas.clear(Color::from_floats(0.12, 0.12, 0.14, 1.0));
        let camera = Camera::perspective([0, 0, 8], [0, 0, 0]).viewport(canvas.area().fit([5, 3]));
        let mut scene = canvas.scene(camera);
        for (x, speed, color) in [(-2.2, 0.6, Color::TOMATO), (2.2, -1.1, Color::SKY_BLUE)] {
            let angle = speed * input.time();
            let spin = DQuat::from_rotation_y(angle) * DQuat::from_rotation_x(0.7 * angle);
            scene.cube([x, 0.0, 0.0], 2.2).rotation(dragged * spin).color(color);
        }
    }
    Ok(())
}
