//! Saves and restores the state of a context that another toolkit owns.

use super::Device;
use super::host_attributes::HostAttributes;
use glisk_paint::GlLevel;
use glow::HasContext;
use std::num::NonZeroU32;

/// Switches on every level, then those that ES 2.0 lacks, then those that only desktop GL has.
#[rustfmt::skip]
const SWITCHES: [u32; 12] = [
    glow::BLEND, glow::DEPTH_TEST, glow::CULL_FACE, glow::SCISSOR_TEST, glow::DITHER, glow::STENCIL_TEST,
    glow::POLYGON_OFFSET_FILL, glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::RASTERIZER_DISCARD,
    glow::PROGRAM_POINT_SIZE, glow::FRAMEBUFFER_SRGB, glow::PRIMITIVE_RESTART,
];

/// The pixel layouts on every level, then those that ES 2.0 lacks.
#[rustfmt::skip]
const LAYOUTS: [u32; 8] = [
    glow::UNPACK_ALIGNMENT, glow::PACK_ALIGNMENT,
    glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS,
    glow::PACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS,
];

pub struct HostState {
    switches: [bool; SWITCHES.len()],
    layouts: [i32; LAYOUTS.len()],
    /// For each unit, its texture and sampler.
    units: [[u32; 2]; 16],
    active_unit: u32,
    program: u32,
    vertex_array: u32,
    /// Vertices, indices, and pixels to unpack and to pack.
    buffers: [u32; 4],
    /// For drawing and for reading.
    pub framebuffers: [u32; 2],
    renderbuffer: u32,
    /// The viewport and the scissor.
    rects: [[i32; 4]; 2],
    /// Four factors and two equations.
    blend: [u32; 6],
    /// The blend colour, the clear colour and the colour mask.
    colors: [[f32; 4]; 3],
    clear_depth: f32,
    depth_range: [f32; 2],
    polygon_offset: [f32; 2],
    /// Desktop GL only. Drivers may give it twice, for fronts and backs.
    polygon_mode: [i32; 2],
    attributes: HostAttributes,
    /// The depth function and mask, the culled face and the front face.
    faces: [u32; 4],
}

const BUFFERS: [[u32; 2]; 4] = [
    [glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING],
    [glow::ELEMENT_ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER_BINDING],
    [glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING],
    [glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING],
];

impl Device {
    /// How many of `SWITCHES`, `LAYOUTS` and `BUFFERS` this level has.
    fn state_counts(&self) -> [usize; 3] {
        match self.capabilities.level {
            GlLevel::Gl3 => [12, 8, 4],
            GlLevel::Es3 => [9, 8, 4],
            GlLevel::Es2 => [8, 2, 2],
        }
    }

    /// Saves the host's state, and puts what the renderer never sets back to GL's defaults.
    pub fn save_host_state(&mut self) -> HostState {
        let (gl, modern) = (&self.gl, self.capabilities.level != GlLevel::Es2);
        let [switches, layouts, buffers] = self.state_counts();
        // SAFETY: each name is read into as many values as it has.
        unsafe {
            // The host's errors are not ours to report.
            gl.get_error();
            let get = |name| gl.get_parameter_i32(name) as u32;
            let modern_only = |name| if modern { get(name) } else { 0 };
            let active_unit = get(glow::ACTIVE_TEXTURE);
            let mut state = HostState {
                switches: std::array::from_fn(|i| i < switches && gl.is_enabled(SWITCHES[i])),
                layouts: std::array::from_fn(
                    |i| if i < layouts { get(LAYOUTS[i]) as i32 } else { 0 },
                ),
                units: Default::default(),
                active_unit,
                program: get(glow::CURRENT_PROGRAM),
                vertex_array: modern_only(glow::VERTEX_ARRAY_BINDING),
                buffers: std::array::from_fn(|i| if i < buffers { get(BUFFERS[i][1]) } else { 0 }),
                framebuffers: [
                    get(glow::FRAMEBUFFER_BINDING),
                    modern_only(glow::READ_FRAMEBUFFER_BINDING),
                ],
                renderbuffer: get(glow::RENDERBUFFER_BINDING),
                rects: Default::default(),
                blend: [
                    glow::BLEND_SRC_RGB,
                    glow::BLEND_DST_RGB,
                    glow::BLEND_SRC_ALPHA,
                    glow::BLEND_DST_ALPHA,
                    glow::BLEND_EQUATION_RGB,
                    glow::BLEND_EQUATION_ALPHA,
                ]
                .map(get),
                colors: Default::default(),
                clear_depth: gl.get_parameter_f32(glow::DEPTH_CLEAR_VALUE),
                depth_range: Default::default(),
                polygon_offset: [glow::POLYGON_OFFSET_FACTOR, glow::POLYGON_OFFSET_UNITS]
                    .map(|name| gl.get_parameter_f32(name)),
                polygon_mode: Default::default(),
                attributes: if modern { Default::default() } else { self.save_host_attributes() },
                faces: [
                    glow::DEPTH_FUNC,
                    glow::DEPTH_WRITEMASK,
                    glow::CULL_FACE_MODE,
                    glow::FRONT_FACE,
                ]
                .map(get),
            };
            for (name, rect) in
                [glow::VIEWPORT, glow::SCISSOR_BOX].into_iter().zip(&mut state.rects)
            {
                gl.get_parameter_i32_slice(name, rect);
            }
            for (name, color) in [glow::BLEND_COLOR, glow::COLOR_CLEAR_VALUE, glow::COLOR_WRITEMASK]
                .into_iter()
                .zip(&mut state.colors)
            {
                gl.get_parameter_f32_slice(name, color);
            }
            for (unit, saved) in (0..self.capabilities.texture_units).zip(&mut state.units) {
                gl.active_texture(glow::TEXTURE0 + unit);
                *saved = [get(glow::TEXTURE_BINDING_2D), modern_only(glow::SAMPLER_BINDING)];
                if modern {
                    gl.bind_sampler(unit, None);
                }
            }
            SWITCHES[..switches].iter().for_each(|&switch| gl.disable(switch));
            LAYOUTS[2..layouts].iter().for_each(|&layout| gl.pixel_store_i32(layout, 0));
            BUFFERS[2..buffers].iter().for_each(|[target, _]| gl.bind_buffer(*target, None));
            gl.color_mask(true, true, true, true);
            gl.clear_depth(1.0);
            gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut state.depth_range);
            gl.depth_range(0.0, 1.0);
            if self.capabilities.level == GlLevel::Gl3 {
                gl.get_parameter_i32_slice(glow::POLYGON_MODE, &mut state.polygon_mode);
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
            }
            state
        }
    }

    pub fn restore_host_state(&mut self, state: &HostState) {
        let (gl, modern) = (&self.gl, self.capabilities.level != GlLevel::Es2);
        let ([switches, layouts, buffers], name) = (self.state_counts(), NonZeroU32::new);
        SWITCHES[..switches]
            .iter()
            .zip(state.switches)
            .for_each(|(&switch, on)| self.set_enabled(switch, on));
        self.restore_host_attributes(&state.attributes);
        let [[x, y, width, height], scissor] = state.rects;
        let [[r, g, b, a], clear, mask] = state.colors;
        // SAFETY: no memory is passed.
        unsafe {
            LAYOUTS[..layouts]
                .iter()
                .zip(state.layouts)
                .for_each(|(&layout, value)| gl.pixel_store_i32(layout, value));
            for (unit, [texture, sampler]) in (0..self.capabilities.texture_units).zip(state.units)
            {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, name(texture).map(glow::NativeTexture));
                if modern {
                    gl.bind_sampler(unit, name(sampler).map(glow::NativeSampler));
                }
            }
            gl.active_texture(state.active_unit);
            gl.use_program(name(state.program).map(glow::NativeProgram));
            gl.bind_framebuffer(
                glow::FRAMEBUFFER,
                name(state.framebuffers[0]).map(glow::NativeFramebuffer),
            );
            if modern {
                gl.bind_framebuffer(
                    glow::READ_FRAMEBUFFER,
                    name(state.framebuffers[1]).map(glow::NativeFramebuffer),
                );
                gl.bind_vertex_array(name(state.vertex_array).map(glow::NativeVertexArray));
            }
            for (&[target, _], buffer) in BUFFERS[..buffers].iter().zip(state.buffers) {
                // A vertex array holds its own indices.
                if !(modern && target == glow::ELEMENT_ARRAY_BUFFER) {
                    gl.bind_buffer(target, name(buffer).map(glow::NativeBuffer));
                }
            }
            gl.bind_renderbuffer(
                glow::RENDERBUFFER,
                name(state.renderbuffer).map(glow::NativeRenderbuffer),
            );
            gl.viewport(x, y, width, height);
            gl.scissor(scissor[0], scissor[1], scissor[2], scissor[3]);
            gl.blend_func_separate(state.blend[0], state.blend[1], state.blend[2], state.blend[3]);
            gl.blend_equation_separate(state.blend[4], state.blend[5]);
            gl.blend_color(r, g, b, a);
            gl.clear_color(clear[0], clear[1], clear[2], clear[3]);
            gl.color_mask(mask[0] != 0.0, mask[1] != 0.0, mask[2] != 0.0, mask[3] != 0.0);
            gl.clear_depth(state.clear_depth.into());
            gl.polygon_offset(state.polygon_offset[0], state.polygon_offset[1]);
            gl.depth_range(state.depth_range[0].into(), state.depth_range[1].into());
            if self.capabilities.level == GlLevel::Gl3 {
                gl.polygon_mode(glow::FRONT_AND_BACK, state.polygon_mode[0] as u32);
            }
            gl.depth_func(state.faces[0]);
            gl.depth_mask(state.faces[1] != 0);
            gl.cull_face(state.faces[2]);
            gl.front_face(state.faces[3]);
        }
    }
}
