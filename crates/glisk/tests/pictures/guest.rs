//! Drawing in a GL context that another toolkit owns.

use glisk::prelude::*;
use glisk::{GlLevel, Guest};
use glow::HasContext;

const SIDE: i32 = 32;

#[rustfmt::skip]
const STATE: [u32; 27] = [
    glow::BLEND, glow::DEPTH_TEST, glow::CULL_FACE, glow::SCISSOR_TEST, glow::STENCIL_TEST, glow::DITHER,
    glow::VIEWPORT, glow::SCISSOR_BOX, glow::CURRENT_PROGRAM, glow::ACTIVE_TEXTURE, glow::TEXTURE_BINDING_2D,
    glow::ARRAY_BUFFER_BINDING, glow::ELEMENT_ARRAY_BUFFER_BINDING, glow::FRAMEBUFFER_BINDING,
    glow::RENDERBUFFER_BINDING, glow::BLEND_SRC_RGB, glow::BLEND_DST_ALPHA, glow::BLEND_EQUATION_RGB,
    glow::DEPTH_FUNC, glow::DEPTH_WRITEMASK, glow::DEPTH_RANGE, glow::CULL_FACE_MODE, glow::FRONT_FACE,
    glow::COLOR_CLEAR_VALUE, glow::COLOR_WRITEMASK, glow::UNPACK_ALIGNMENT, glow::PACK_ALIGNMENT,
];

/// A program that draws a green triangle in the bottom left corner, with its state set only once.
struct Host(glow::Context);

impl Host {
    fn new(gl: glow::Context, level: GlLevel) -> Self {
        let (version, attribute, output) = match level {
            GlLevel::Gl3 => ("330 core", "in", "out vec4 color;"),
            _ => ("100", "attribute", "#define color gl_FragColor"),
        };
        let vertex = format!(
            "#version {version}\n{attribute} vec2 at; void main() {{ gl_Position = vec4(at, 0.0, 1.0); }}"
        );
        let fragment = format!(
            "#version {version}\n{output}\nvoid main() {{ color = vec4(0.0, 1.0, 0.0, 1.0); }}"
        );
        let corners = [-1f32, -1.0, -1.0, 1.0, 1.0, -1.0].map(f32::to_ne_bytes);
        // SAFETY: the test's context is current, and the only memory passed is a slice.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            for (format, place) in [
                (glow::RGBA8, glow::COLOR_ATTACHMENT0),
                (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT),
            ] {
                let buffer = gl.create_renderbuffer().ok();
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, SIDE, SIDE);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, place, glow::RENDERBUFFER, buffer);
            }
            let program = gl.create_program().unwrap();
            for (stage, source) in
                [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)]
            {
                let shader = gl.create_shader(stage).unwrap();
                gl.shader_source(shader, &source);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            gl.use_program(Some(program));
            if level != GlLevel::Es2 {
                gl.bind_vertex_array(gl.create_vertex_array().ok());
            }
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, gl.create_buffer().ok());
            gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, corners.as_flattened(), glow::STATIC_DRAW);
            gl.enable_vertex_attrib_array(0);
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.active_texture(glow::TEXTURE1);
            gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
            gl.clear_color(0.0, 0.0, 1.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);

            // None of this state may affect the guest's drawing.
            gl.viewport(0, 0, 8, 8);
            gl.scissor(0, 0, 9, 9);
            [glow::SCISSOR_TEST, glow::CULL_FACE, glow::STENCIL_TEST]
                .into_iter()
                .for_each(|switch| gl.enable(switch));
            gl.front_face(glow::CW);
            gl.depth_func(glow::GREATER);
            gl.depth_mask(false);
            gl.depth_range(1.0, 0.0);
            gl.color_mask(false, true, true, true);
            gl.blend_func(glow::DST_COLOR, glow::ZERO);
            gl.blend_equation(glow::FUNC_SUBTRACT);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 8);
        }
        Self(gl)
    }

    fn state(&self) -> [[f32; 4]; STATE.len()] {
        STATE.map(|name| {
            let mut value = [0.0; 4];
            // SAFETY: none of the names has more than four values.
            unsafe { self.0.get_parameter_f32_slice(name, &mut value) };
            value
        })
    }

    /// Draws the triangle, and reads the picture, with the bottom row first.
    fn draw(&self) -> Image {
        let mut bytes = vec![0; (SIDE * SIDE * 4) as usize];
        // SAFETY: the buffer holds three vertices, and `bytes` the whole picture.
        unsafe {
            self.0.draw_arrays(glow::TRIANGLES, 0, 3);
            let into = glow::PixelPackData::Slice(Some(&mut bytes));
            self.0.read_pixels(0, 0, SIDE, SIDE, glow::RGBA, glow::UNSIGNED_BYTE, into);
            assert_eq!(self.0.get_error(), glow::NO_ERROR);
        }
        Image::new([SIDE as u32; 2], bytes).unwrap()
    }
}

#[test]
fn a_guest_draws_over_its_host_and_leaves_the_state_as_it_was() {
    let texture = Texture::new(Image::from_fn([3, 3], |_, _| Color::TOMATO));
    for level in crate::support::LEVELS {
        let context = glisk_display::Headless::context(Some(level)).unwrap();
        // SAFETY: the context is current until the end of this pass.
        let gl =
            unsafe { glow::Context::from_loader_function_cstr(|name| context.proc_address(name)) };
        let host = Host::new(gl, level);
        let before = host.state();
        // SAFETY: as above.
        let mut guest = unsafe { Guest::new(|name| context.proc_address(name), level) }.unwrap();
        let draw = |canvas: &mut Canvas| {
            canvas.circle([28, 4], 3, Color::GOLD);
            let mut scene = canvas.scene(Camera::perspective([0, 0, 5], [0, 0, 0]));
            scene.cube([0, 0, 0], 1).texture(&texture).unlit();
            scene.cuboid([0, 0, -1], [2.0, 0.5, 0.5]).unlit();
        };
        guest.draw([SIDE as u32; 2], 1.0, draw).unwrap();
        assert_eq!(host.state(), before, "{level:?}");
        guest.release();
        assert_eq!(host.state(), before, "{level:?} after release");

        let image = host.draw();
        let seen = [[16, 16], [28, 28], [28, 4], [2, 2]].map(|[x, y]| image.pixel(x, y));
        assert_eq!(seen, [Color::TOMATO, Color::GOLD, Color::BLUE, Color::LIME], "{level:?}");
    }
}

#[test]
fn a_renderer_takes_a_ready_context() {
    for level in crate::support::LEVELS {
        let context = glisk_display::Headless::context(Some(level)).unwrap();
        // SAFETY: the context is current until the end of this pass.
        let mut renderer = unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| context.proc_address(name));
            glisk_gl::Renderer::from_context(gl, level, glisk::Tuning::Auto).unwrap()
        };
        let (mut canvas, mut image) = (Canvas::new([8.0, 8.0], 1.0), Image::default());
        canvas.circle([4, 4], 3, Color::GOLD);
        let list = canvas.finish();
        renderer.render(list, Default::default()).unwrap();
        renderer.read_pixels(&mut image).unwrap();
        assert_eq!(image.pixel(4, 4), Color::GOLD, "{level:?}");
        if level == GlLevel::Es2 {
            let refusal = renderer.render_as_guest(list).unwrap_err().to_string();
            assert!(refusal.contains("from a loader"), "{refusal}");
        }
    }
}
