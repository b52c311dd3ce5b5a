//! Two triangles that share corners through an index buffer.

use glisk::prelude::*;

const VERTEX: &str = "
    attribute vec3 position;
    attribute vec4 color;
    uniform vec2 fit;
    varying vec4 blended;

    void main() {
        blended = color;
        gl_Position = vec4(position, 1.0);
        gl_Position.xy *= fit;
    }";

const FRAGMENT: &str = "
    varying vec4 blended;

    void main() {
        gl_FragColor = blended;
    }";

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let shader = Shader::new(VERTEX, FRAGMENT);
    let corners = [[-0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, -0.5, 0.0]];
    let colors = [Color::RED, Color::LIME, Color::BLUE, Color::YELLOW];
    let square = MeshData::new(&corners).colors(&colors).indices(&[0, 1, 2, 2, 3, 0]).build()?;

    let mut window = Window::open("Square", [800, 480])?;
    while let Some(Frame { canvas, .. }) = window.next_frame_async().await? {
        canvas.clear(Color::from_floats(0.12, 0.12, 0.14, 1.0));
        // Clip space stretches with the window, so scale it to keep the aspect ratio.
        let fit = canvas.area().fit([800, 480]).size() / canvas.size();
        canvas.shaded(&shader, &square).uniform("fit", fit);
    }
    Ok(())
}
