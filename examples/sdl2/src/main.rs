//! SDL2 owns the window, the context and the loop. Its own GL calls draw before and after Glisk's,
//! with state that is set only once.

use glisk::{GlLevel, Guest, prelude::*};
use glow::HasContext;
use sdl2::{event::Event, keyboard::Keycode, video::GLProfile};
use std::ffi::CStr;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sdl = sdl2::init()?;
    let video = sdl.video()?;
    video.gl_attr().set_context_profile(GLProfile::Core);
    video.gl_attr().set_context_version(3, 3);
    video.gl_attr().set_context_flags().forward_compatible().set();
    video.gl_attr().set_depth_size(24);
    let window = video.window("SDL2", 800, 480).opengl().resizable().allow_highdpi().build()?;
    let _context = window.gl_create_context()?;
    let load = |name: &CStr| video.gl_get_proc_address(&name.to_string_lossy()).cast();

    // SAFETY: the context is current from here to the end of `main`, for every GL call below.
    let (gl, mut guest) = unsafe {
        let gl = glow::Context::from_loader_function_cstr(load);
        gl.scissor(0, 0, 240, 16);
        (gl, Guest::new(load, GlLevel::Gl3)?)
    };
    // SAFETY: as above.
    let fill = |[r, g, b]: [f32; 3], bar_only: bool| unsafe {
        if bar_only {
            gl.enable(glow::SCISSOR_TEST)
        } else {
            gl.disable(glow::SCISSOR_TEST)
        }
        gl.clear_color(r, g, b, 1.0);
        gl.clear(glow::COLOR_BUFFER_BIT);
    };

    let (mut events, start) = (sdl.event_pump()?, std::time::Instant::now());
    let quits = |event| {
        matches!(event, Event::Quit { .. } | Event::KeyDown { keycode: Some(Keycode::Escape), .. })
    };
    while !events.poll_iter().any(quits) {
        fill([0.1, 0.14, 0.22], false);
        let (width, height) = window.drawable_size();
        let scale_factor = f64::from(width) / f64::from(window.size().0);
        guest.draw([width, height], scale_factor, |canvas| {
            let mut scene = canvas.scene(Camera::default());
            scene.sphere([0, 0, 0], 0.6).color(Color::GOLD);
            scene
                .rotate_x(start.elapsed().as_secs_f64())
                .torus([0, 0, 0], 1.2, 0.3)
                .color(Color::TOMATO);
            canvas.text("Glisk draws this; the host draws the background and the bar", [16, 16]);
        })?;
        fill([0.3, 0.8, 0.5], true);
        window.gl_swap_window();
    }
    Ok(())
}
