//! Saves and restores the state of a context that another toolkit, the host, owns.

use super::capabilities::MAX_TEXTURE_UNITS;
use super::host_attributes::HostAttributes;
use super::{Device, Framebuffer};
use glisk_paint::{GlLevel, Result};
use glow::HasContext;
use std::num::NonZeroU32;

/// For `glEnable`: those of every level, then those that ES 2.0 lacks, then desktop GL's own.
#[rustfmt::skip]
const FLAGS: [u32; 12] = [
    glow::BLEND, glow::DEPTH_TEST, glow::CULL_FACE, glow::SCISSOR_TEST, glow::DITHER, glow::STENCIL_TEST,
    glow::POLYGON_OFFSET_FILL, glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::RASTERIZER_DISCARD,
    glow::PROGRAM_POINT_SIZE, glow::FRAMEBUFFER_SRGB, glow::PRIMITIVE_RESTART,
];

/// For `glPixelStore`: those of every level, then those that ES 2.0 lacks.
#[rustfmt::skip]
const PIXEL_STORE: [u32; 10] = [
    glow::UNPACK_ALIGNMENT, glow::PACK_ALIGNMENT,
    glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS,
    glow::UNPACK_IMAGE_HEIGHT, glow::UNPACK_SKIP_IMAGES,
    glow::PACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS,
];

/// Each binding point with the name that queries it: those of every level, then the pixel buffers.
const BUFFERS: [[u32; 2]; 4] = [
    [glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING],
    [glow::ELEMENT_ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER_BINDING],
    [glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING],
    [glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING],
];

/// How many entries of each table a level has.
struct TableLengths {
    flags: usize,
    pixel_store: usize,
    buffers: usize,
}

impl TableLengths {
    const ES2: Self = Self { flags: 8, pixel_store: 2, buffers: 2 };

    fn at(level: GlLevel) -> Self {
        let all =
            Self { flags: FLAGS.len(), pixel_store: PIXEL_STORE.len(), buffers: BUFFERS.len() };
        match level {
            GlLevel::Gl3 => all,
            GlLevel::Es3 => Self { flags: 9, ..all },
            GlLevel::Es2 => Self::ES2,
        }
    }
}

/// What is bound on one texture unit.
#[derive(Clone, Copy, Default)]
struct TextureUnit {
    texture: Option<glow::Texture>,
    texture_3d: Option<glow::Texture>,
    multisample_texture: Option<glow::Texture>,
    sampler: Option<glow::Sampler>,
}

pub struct HostState {
    pub draw_framebuffer: Framebuffer,
    read_framebuffer: Framebuffer,
    renderbuffer: Option<glow::Renderbuffer>,
    flags: [bool; FLAGS.len()],
    pixel_store: [i32; PIXEL_STORE.len()],
    buffers: [Option<glow::Buffer>; BUFFERS.len()],
    units: [TextureUnit; MAX_TEXTURE_UNITS],
    active_unit: u32,
    program: Option<glow::Program>,
    vertex_array: Option<glow::VertexArray>,
    attributes: HostAttributes,
    viewport: [i32; 4],
    scissor: [i32; 4],
    /// In the order of the arguments of `glBlendFuncSeparate`.
    blend_factors: [u32; 4],
    /// For colour and for alpha.
    blend_equations: [u32; 2],
    blend_color: [f32; 4],
    clear_color: [f32; 4],
    color_mask: [bool; 4],
    clear_depth: f32,
    depth_range: [f32; 2],
    depth_func: u32,
    depth_mask: bool,
    /// The factor and the units.
    polygon_offset: [f32; 2],
    /// Desktop GL only.
    polygon_mode: Option<u32>,
    cull_face: u32,
    front_face: u32,
}

/// # Safety
/// `name` must have at most `N` values.
unsafe fn get_integers<const N: usize>(gl: &glow::Context, name: u32) -> [i32; N] {
    let mut values = [0; N];
    // SAFETY: the caller promises that there is room.
    unsafe { gl.get_parameter_i32_slice(name, &mut values) };
    values
}

/// # Safety
/// `name` must have at most `N` values.
unsafe fn get_floats<const N: usize>(gl: &glow::Context, name: u32) -> [f32; N] {
    let mut values = [0.0; N];
    // SAFETY: the caller promises that there is room.
    unsafe { gl.get_parameter_f32_slice(name, &mut values) };
    values
}

impl Device {
    /// Saves the host's state. What the renderer never sets is then reset to GL's defaults.
    pub fn save_host_state(&mut self) -> Result<HostState> {
        let (gl, level) = (&self.gl, self.info.level);
        let (lengths, es2) = (TableLengths::at(level), level == GlLevel::Es2);
        // SAFETY: each name is read into as many values as it has.
        let state = unsafe {
            // The host's errors are not ours to report.
            gl.get_error();
            let get = |name| gl.get_parameter_i32(name) as u32;
            let object = |name, exists: bool| NonZeroU32::new(if exists { get(name) } else { 0 });
            let framebuffer =
                |name, exists| Framebuffer(object(name, exists).map(glow::NativeFramebuffer));
            HostState {
                attributes: if es2 { self.save_host_attributes()? } else { Default::default() },
                draw_framebuffer: framebuffer(glow::FRAMEBUFFER_BINDING, true),
                read_framebuffer: framebuffer(glow::READ_FRAMEBUFFER_BINDING, !es2),
                renderbuffer: object(glow::RENDERBUFFER_BINDING, true)
                    .map(glow::NativeRenderbuffer),
                flags: std::array::from_fn(|i| i < lengths.flags && gl.is_enabled(FLAGS[i])),
                pixel_store: std::array::from_fn(|i| {
                    if i < lengths.pixel_store { get(PIXEL_STORE[i]) as i32 } else { 0 }
                }),
                buffers: std::array::from_fn(|i| {
                    object(BUFFERS[i][1], i < lengths.buffers).map(glow::NativeBuffer)
                }),
                // This comes before `units`, which changes it.
                active_unit: get(glow::ACTIVE_TEXTURE),
                units: std::array::from_fn(|unit| {
                    if unit as u32 >= self.limits.texture_units {
                        return TextureUnit::default();
                    }
                    gl.active_texture(glow::TEXTURE0 + unit as u32);
                    let multisample =
                        object(glow::TEXTURE_BINDING_2D_MULTISAMPLE, self.resolves_in_shader());
                    TextureUnit {
                        texture: object(glow::TEXTURE_BINDING_2D, true).map(glow::NativeTexture),
                        texture_3d: object(glow::TEXTURE_BINDING_3D, !es2).map(glow::NativeTexture),
                        multisample_texture: multisample.map(glow::NativeTexture),
                        sampler: object(glow::SAMPLER_BINDING, !es2).map(glow::NativeSampler),
                    }
                }),
                program: object(glow::CURRENT_PROGRAM, true).map(glow::NativeProgram),
                vertex_array: object(glow::VERTEX_ARRAY_BINDING, !es2).map(glow::NativeVertexArray),
                viewport: get_integers(gl, glow::VIEWPORT),
                scissor: get_integers(gl, glow::SCISSOR_BOX),
                blend_factors: [
                    glow::BLEND_SRC_RGB,
                    glow::BLEND_DST_RGB,
                    glow::BLEND_SRC_ALPHA,
                    glow::BLEND_DST_ALPHA,
                ]
                .map(get),
                blend_equations: [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].map(get),
                blend_color: get_floats(gl, glow::BLEND_COLOR),
                clear_color: get_floats(gl, glow::COLOR_CLEAR_VALUE),
                color_mask: get_floats(gl, glow::COLOR_WRITEMASK).map(|on| on != 0.0),
                clear_depth: gl.get_parameter_f32(glow::DEPTH_CLEAR_VALUE),
                depth_range: get_floats(gl, glow::DEPTH_RANGE),
                depth_func: get(glow::DEPTH_FUNC),
                depth_mask: get(glow::DEPTH_WRITEMASK) != 0,
                polygon_offset: [glow::POLYGON_OFFSET_FACTOR, glow::POLYGON_OFFSET_UNITS]
                    .map(|name| gl.get_parameter_f32(name)),
                // Some drivers give two values, for front and back faces.
                polygon_mode: (level == GlLevel::Gl3)
                    .then(|| get_integers::<2>(gl, glow::POLYGON_MODE)[0] as u32),
                cull_face: get(glow::CULL_FACE_MODE),
                front_face: get(glow::FRONT_FACE),
            }
        };
        self.reset_to_defaults();
        Ok(state)
    }

    fn reset_to_defaults(&self) {
        let (gl, level) = (&self.gl, self.info.level);
        let (lengths, es2) = (TableLengths::at(level), TableLengths::ES2);
        // SAFETY: no memory is passed.
        unsafe {
            if level != GlLevel::Es2 {
                (0..self.limits.texture_units).for_each(|unit| gl.bind_sampler(unit, None));
            }
            FLAGS[..lengths.flags].iter().for_each(|&flag| gl.disable(flag));
            // The renderer itself sets the entries that ES 2.0 has.
            for &name in &PIXEL_STORE[es2.pixel_store..lengths.pixel_store] {
                gl.pixel_store_i32(name, 0);
            }
            for &[binding, _] in &BUFFERS[es2.buffers..lengths.buffers] {
                gl.bind_buffer(binding, None);
            }
            gl.color_mask(true, true, true, true);
            gl.clear_depth(1.0);
            gl.depth_range(0.0, 1.0);
            if level == GlLevel::Gl3 {
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
            }
        }
    }

    pub fn restore_host_state(&mut self, state: &HostState) {
        let (gl, level) = (&self.gl, self.info.level);
        let (lengths, es2) = (TableLengths::at(level), level == GlLevel::Es2);
        for (&flag, on) in FLAGS[..lengths.flags].iter().zip(state.flags) {
            self.set_enabled(flag, on);
        }
        self.restore_host_attributes(&state.attributes);
        // SAFETY: no memory is passed.
        unsafe {
            for (&name, value) in PIXEL_STORE[..lengths.pixel_store].iter().zip(state.pixel_store) {
                gl.pixel_store_i32(name, value);
            }
            for (unit, saved) in (0..self.limits.texture_units).zip(state.units) {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, saved.texture);
                if self.resolves_in_shader() {
                    gl.bind_texture(glow::TEXTURE_2D_MULTISAMPLE, saved.multisample_texture);
                }
                if !es2 {
                    gl.bind_texture(glow::TEXTURE_3D, saved.texture_3d);
                    gl.bind_sampler(unit, saved.sampler);
                }
            }
            gl.active_texture(state.active_unit);
            gl.use_program(state.program);
            gl.bind_framebuffer(glow::FRAMEBUFFER, state.draw_framebuffer.0);
            if !es2 {
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, state.read_framebuffer.0);
                gl.bind_vertex_array(state.vertex_array);
            }
            for (&[binding, _], buffer) in BUFFERS[..lengths.buffers].iter().zip(state.buffers) {
                // A vertex array object holds its own index buffer.
                if es2 || binding != glow::ELEMENT_ARRAY_BUFFER {
                    gl.bind_buffer(binding, buffer);
                }
            }
            gl.bind_renderbuffer(glow::RENDERBUFFER, state.renderbuffer);
            let [x, y, width, height] = state.viewport;
            gl.viewport(x, y, width, height);
            let [x, y, width, height] = state.scissor;
            gl.scissor(x, y, width, height);
            let [source_rgb, destination_rgb, source_alpha, destination_alpha] =
                state.blend_factors;
            gl.blend_func_separate(source_rgb, destination_rgb, source_alpha, destination_alpha);
            gl.blend_equation_separate(state.blend_equations[0], state.blend_equations[1]);
            let [r, g, b, a] = state.blend_color;
            gl.blend_color(r, g, b, a);
            let [r, g, b, a] = state.clear_color;
            gl.clear_color(r, g, b, a);
            let [r, g, b, a] = state.color_mask;
            gl.color_mask(r, g, b, a);
            gl.clear_depth(state.clear_depth.into());
            gl.polygon_offset(state.polygon_offset[0], state.polygon_offset[1]);
            gl.depth_range(state.depth_range[0].into(), state.depth_range[1].into());
            if let Some(mode) = state.polygon_mode {
                gl.polygon_mode(glow::FRONT_AND_BACK, mode);
            }
            gl.depth_func(state.depth_func);
            gl.depth_mask(state.depth_mask);
            gl.cull_face(state.cull_face);
            gl.front_face(state.front_face);
        }
    }
}
