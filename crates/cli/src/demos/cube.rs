//! A spinning cube with a colour at each corner: a mesh, a camera and a transform. It prints the
//! GL driver, and then the frame rate every two seconds.

use glisk::prelude::*;
use std::io::{Write, stdout};

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut window = Window::open("cube", [800, 480])?;
    let gl = &window.control().info().gl;
    let note = if gl.software { "\nThis is a software renderer: the CPU does the drawing." } else { "" };
    // Unlike `println!`, this does not panic on a closed pipe.
    let _ = writeln!(stdout(), "Renderer: {}\nVersion: {}{note}", gl.renderer, gl.version);

    let (cube, mut reported) = (mesh()?, glisk::Instant::now());
    while let Some(Frame { canvas, input, control }) = window.next_frame_async().await? {
        draw(canvas, &cube, input.time());

        if reported.elapsed().as_secs() >= 2 {
            reported = glisk::Instant::now();
            let stats = control.take_statistics();
            let _ = writeln!(stdout(), "{:.1} fps, {:.2} ms a frame", stats.fps, stats.frame_ms.mean);
        }
    }
    Ok(())
}

#[rustfmt::skip]
pub fn mesh() -> glisk::Result<Mesh> {
    let corners = [
        [-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1],
        [-1, -1,  1], [1, -1,  1], [1, 1,  1], [-1, 1,  1],
    ];
    let colors = [
        Color::RED, Color::LIME, Color::BLUE, Color::YELLOW,
        Color::MAGENTA, Color::CYAN, Color::WHITE, Color::gray(0.3),
    ];
    let faces = [[0, 1, 2, 3], [4, 5, 6, 7], [0, 4, 7, 3], [1, 5, 6, 2], [3, 2, 6, 7], [0, 1, 5, 4]];
    let triangles = faces.map(|[a, b, c, d]| [a, b, c, a, c, d]);
    MeshData::new(&corners).colors(&colors).indices(triangles.as_flattened()).build()
}

pub fn draw(canvas: &mut Canvas, cube: &Mesh, time: f64) {
    canvas.clear(Color::from_floats(0.12, 0.12, 0.14, 1.0));
    let camera = Camera::perspective([0, 0, 0], [0, 0, -1]).fov(60f64.to_radians()).depth(0.1, 100);
    let mut scene = canvas.scene(camera);
    scene.translate([0, 0, -5]).rotate_y(time).rotate_x(0.7 * time);
    scene.mesh(cube).unlit();
}
