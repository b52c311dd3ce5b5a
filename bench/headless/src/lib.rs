//! Bare GL, for the baselines: one program that draws triangles of plain colours into memory.

use bench_scenes::Result;
use glow::*;

/// A colour attribute, at location 0, goes from the vertex shader to the picture.
const PLAIN_COLOR: &str = "in lowp vec4 color; out lowp vec4 pixel;
    void main() { pixel = color; }";

/// Needs desktop GL 3.3 or GL ES 3.0.
pub struct Bare {
    /// The context, in which the program, a vertex array and the framebuffer are bound.
    pub gl: Context,
    size: [i32; 2],
    /// The picture's framebuffer, and the one drawn into. They differ if that is multisampled.
    framebuffers: [Option<Framebuffer>; 2],
}

impl Bare {
    /// `vertex_main` sets `gl_Position` from the attributes `corner` (1) and `center` (2).
    ///
    /// # Safety
    /// `gl` must be current for as long as the result is used.
    pub unsafe fn new(
        gl: Context,
        size: [u32; 2],
        samples: i32,
        vertex_main: &str,
    ) -> Result<Self> {
        let size @ [width, height] = size.map(|side| side as i32);
        let version = if gl.version().is_embedded { "300 es" } else { "330 core" };
        let vertex_shader = format!(
            "layout(location = 0) in vec4 paint;
            layout(location = 1) in vec3 corner;
            layout(location = 2) in vec2 center;
            out lowp vec4 color;
            void main() {{ color = paint; {vertex_main} }}"
        );
        // SAFETY: the context is current, and no memory is passed but strings.
        unsafe {
            let program = gl.create_program()?;
            for (kind, source) in [(VERTEX_SHADER, &*vertex_shader), (FRAGMENT_SHADER, PLAIN_COLOR)]
            {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(shader, &format!("#version {version}\n{source}"));
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program).into());
            }
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            gl.viewport(0, 0, width, height);

            let attach = |point, format, samples| -> Result<()> {
                let buffer = Some(gl.create_renderbuffer()?);
                gl.bind_renderbuffer(RENDERBUFFER, buffer);
                gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, width, height);
                gl.framebuffer_renderbuffer(FRAMEBUFFER, point, RENDERBUFFER, buffer);
                Ok(())
            };
            let target = |samples| -> Result<_> {
                let framebuffer = Some(gl.create_framebuffer()?);
                gl.bind_framebuffer(FRAMEBUFFER, framebuffer);
                attach(COLOR_ATTACHMENT0, RGBA8, samples).map(|()| framebuffer)
            };
            let picture = target(0)?;
            let framebuffers = [picture, if samples > 0 { target(samples)? } else { picture }];
            attach(DEPTH_ATTACHMENT, DEPTH_COMPONENT24, samples)?;
            Ok(Self { gl, size, framebuffers })
        }
    }

    /// Uploads the attribute at `location`, of `N` bytes or floats, into a buffer that is made if
    /// there is none yet.
    pub fn upload<T: bytemuck::Pod, const N: usize>(
        &self,
        buffer: &mut Option<Buffer>,
        location: u32,
        values: &[[T; N]],
    ) -> Result<()> {
        let (gl, bytes) = (&self.gl, size_of::<T>() == 1);
        // SAFETY: the context is current, and glow passes the slice with its length.
        unsafe {
            if buffer.is_none() {
                *buffer = Some(gl.create_buffer()?);
            }
            gl.bind_buffer(ARRAY_BUFFER, *buffer);
            let values = bytemuck::cast_slice(values.as_flattened());
            gl.buffer_data_u8_slice(ARRAY_BUFFER, values, STREAM_DRAW);
            let kind = if bytes { UNSIGNED_BYTE } else { FLOAT };
            gl.vertex_attrib_pointer_f32(location, N as i32, kind, bytes, 0, 0);
            gl.enable_vertex_attrib_array(location);
        }
        Ok(())
    }

    /// Waits until the picture is complete.
    pub fn finish(&self) -> Result<()> {
        let (gl, [w, h], [picture, drawn]) = (&self.gl, self.size, self.framebuffers);
        // SAFETY: the context is current, and no memory is passed.
        let error = unsafe {
            if drawn != picture {
                gl.bind_framebuffer(DRAW_FRAMEBUFFER, picture);
                gl.blit_framebuffer(0, 0, w, h, 0, 0, w, h, COLOR_BUFFER_BIT, NEAREST);
                gl.bind_framebuffer(DRAW_FRAMEBUFFER, drawn);
            }
            gl.finish();
            gl.get_error()
        };
        if error == NO_ERROR { Ok(()) } else { Err(format!("GL error {error:#x}").into()) }
    }

    /// Writes the picture as a PNG.
    pub fn save(self, path: &std::path::Path) -> Result<()> {
        let [width, height] = self.size;
        let mut pixels = vec![0; 4 * width as usize * height as usize];
        // SAFETY: the context is current, and `pixels` has room for the whole picture.
        unsafe {
            self.gl.bind_framebuffer(READ_FRAMEBUFFER, self.framebuffers[0]);
            let room = PixelPackData::Slice(Some(&mut pixels));
            self.gl.read_pixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, room);
        }
        let upright: Vec<u8> = pixels.rchunks(4 * width as usize).flatten().copied().collect();
        let image = glisk::Image::new(self.size.map(|side| side as u32), upright)?;
        Ok(glisk::Save::save(&image, path)?)
    }
}
