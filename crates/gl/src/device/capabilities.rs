//! What the driver can do, and how much. At the ES 2.0 level both are held to a Raspberry Pi 3's,
//! whatever the driver offers.

use crate::samples;
use glisk_paint::{Error, GlLevel, Result};
use glow::HasContext;

/// The most texture units that are used at any level.
pub(super) const MAX_TEXTURE_UNITS: usize = 16;

const PI_3_TEXTURE_SIZE: u32 = 2048;
const PI_3_TEXTURE_UNITS: u32 = 8;
const PI_3_ATTRIBUTES: u32 = 8;

/// Each extension that can reverse the rows of a read, with the parameter that it adds.
const REVERSE_ROWS: [(&str, u32); 2] =
    [("GL_MESA_pack_invert", 0x8758), ("GL_ANGLE_pack_reverse_row_order", 0x93A4)];

/// Features that some contexts lack.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// Instanced draws, and vertex array objects.
    pub instancing: bool,
    /// vc4 advertises 32-bit indices and cuts them to 16, so ES 2.0 never uses them.
    pub u32_indices: bool,
    pub float_textures: bool,
    /// Linear filtering of 32-bit float textures.
    pub float_filtering: bool,
    /// Drawing into 16-bit float textures.
    pub half_float_targets: bool,
    /// Multisampled 16-bit float renderbuffers, which ES does not promise.
    pub half_float_multisampling: bool,
    /// Drawing into 32-bit float textures.
    pub float_targets: bool,
    /// Blending into them.
    pub float_blending: bool,
    /// Repeating and mipmapping of textures whose sides are not powers of two.
    pub npot_textures: bool,
    pub multisampling: bool,
    /// Reading single samples in a shader.
    pub multisample_textures: bool,
    /// Writing `gl_FragDepth`.
    pub fragment_depth: bool,
    /// Promising that `gl_FragDepth` only moves a fragment away, which keeps the early depth test.
    pub conservative_depth: bool,
    pub depth_textures: bool,
    /// `#version 300 es` shaders on desktop GL.
    pub es3_shaders: bool,
    pub timer_queries: bool,
    pub fences: bool,
    pub occlusion_queries: bool,
    /// Buffers that stay mapped while the GPU uses them. It is never set on ES, whose GPUs tend to
    /// map memory that the CPU does not cache and reads slowly.
    pub persistent_mapping: bool,
    /// `glInvalidateFramebuffer`, which tells a tile-based GPU not to store an attachment.
    pub invalidation: bool,
    /// The name for `glPixelStore` that makes `glReadPixels` put the top row first.
    pub reverse_rows: Option<u32>,
}

/// The largest sizes and counts that a context allows.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The longest side of a 2D texture or a target, in pixels.
    pub texture_size: u32,
    /// The longest side of a 3D texture. 0 if there are none.
    pub texture_3d_size: u32,
    /// The largest buffer that a shader can read as a texture, in bytes. 0 if it cannot.
    pub buffer_texture_bytes: usize,
    pub color_attachments: usize,
    pub texture_units: u32,
    pub vertex_attributes: u32,
    /// The side of a point sprite, in pixels.
    pub sprite_size: f64,
    /// Bits in a target's depth buffer: 16 or 24.
    pub depth_bits: u32,
}

const IS_WEBGL: bool = cfg!(target_family = "wasm");

/// WebGL's names lack the `GL_`.
pub(super) fn has_extension(gl: &glow::Context, name: &str) -> bool {
    gl.supported_extensions().contains(if IS_WEBGL { &name["GL_".len()..] } else { name })
}

fn integer(gl: &glow::Context, name: u32) -> u32 {
    // SAFETY: every name that this file asks for has one value.
    unsafe { gl.get_parameter_i32(name) as u32 }
}

/// Refuses a context that Glisk cannot draw with at `level`.
pub(super) fn check_requirements(gl: &glow::Context, level: GlLevel) -> Result<()> {
    // SAFETY: both of these name strings.
    let [renderer, version] =
        [glow::RENDERER, glow::VERSION].map(|name| unsafe { gl.get_parameter_string(name) });
    if !level.runs_on(&version) {
        return Err(Error::Gl(format!(
            "the level {} does not match this context, which is {version}",
            level.name()
        )));
    }
    // SAFETY: glow gives room for the answer.
    let has =
        |kind| unsafe { gl.get_shader_precision_format(glow::FRAGMENT_SHADER, kind) }.is_some();
    // If even medium precision is not reported, the query is broken, so the driver is accepted.
    if level == GlLevel::Es2 && has(glow::MEDIUM_FLOAT) && !has(glow::HIGH_FLOAT) {
        return Err(Error::Gl(format!(
            "{renderer} has no high precision in fragment shaders, which Glisk needs to place \
             pixels; set LIBGL_ALWAYS_SOFTWARE=1 to draw on the CPU instead"
        )));
    }
    Ok(())
}

impl Capabilities {
    pub(super) fn query(gl: &glow::Context, level: GlLevel) -> Self {
        let has = |extension: &str| has_extension(gl, extension);
        // A browser answers a fence or a query only after the program has returned to it.
        let can_wait = gl.version().major >= 3 && !IS_WEBGL;
        let has_samples = |name| integer(gl, name) as usize >= samples::COUNT;
        let (es2, desktop) = (level == GlLevel::Es2, level == GlLevel::Gl3);
        let float_targets = desktop || (!es2 && has("GL_EXT_color_buffer_float"));
        let half_float_targets = float_targets || (!es2 && has("GL_EXT_color_buffer_half_float"));
        let half_float_samples = || {
            let mut most = [0];
            let (target, format) = (glow::RENDERBUFFER, glow::RGBA16F);
            // SAFETY: glow passes the slice with its length.
            unsafe { gl.get_internal_format_i32_slice(target, format, glow::SAMPLES, &mut most) };
            most[0] as usize
        };
        Self {
            instancing: !es2,
            u32_indices: !es2,
            float_textures: !es2,
            float_filtering: desktop || (!es2 && has("GL_OES_texture_float_linear")),
            half_float_targets,
            half_float_multisampling: desktop
                || (half_float_targets && half_float_samples() >= samples::COUNT),
            float_targets,
            float_blending: desktop || (float_targets && has("GL_EXT_float_blend")),
            npot_textures: !es2 || has("GL_OES_texture_npot"),
            multisampling: !es2 && has_samples(glow::MAX_SAMPLES),
            multisample_textures: desktop && has_samples(glow::MAX_COLOR_TEXTURE_SAMPLES),
            fragment_depth: !es2 || has("GL_EXT_frag_depth"),
            conservative_depth: desktop && has("GL_ARB_conservative_depth"),
            depth_textures: !es2 || has("GL_OES_depth_texture"),
            es3_shaders: has("GL_ARB_ES3_compatibility"),
            timer_queries: desktop,
            // These two do not affect what is drawn, so they are used at any level that has them.
            fences: can_wait,
            occlusion_queries: can_wait,
            persistent_mapping: desktop && has("GL_ARB_buffer_storage"),
            invalidation: !es2 && (!desktop || has("GL_ARB_invalidate_subdata")),
            reverse_rows: REVERSE_ROWS.iter().find(|it| has(it.0)).map(|it| it.1),
        }
    }
}

impl Limits {
    /// `size`, scaled down in proportion if it is too large for a texture.
    pub fn fit_texture(&self, size: [u32; 2]) -> [u32; 2] {
        let (longest, limit) = (u64::from(size[0].max(size[1])), u64::from(self.texture_size));
        size.map(|side| (u64::from(side) * limit / longest.max(limit)).max(1) as u32)
    }

    pub(super) fn query(gl: &glow::Context, level: GlLevel) -> Self {
        let integer = |name| integer(gl, name);
        let mut sprite_sizes = [0.0; 2];
        let name = match level {
            GlLevel::Gl3 => glow::POINT_SIZE_RANGE,
            GlLevel::Es3 | GlLevel::Es2 => glow::ALIASED_POINT_SIZE_RANGE,
        };
        // SAFETY: both names have two values.
        unsafe { gl.get_parameter_f32_slice(name, &mut sprite_sizes) };
        let sprite_size = sprite_sizes[1].into();
        let texture_size =
            integer(glow::MAX_TEXTURE_SIZE).min(integer(glow::MAX_RENDERBUFFER_SIZE));
        let texture_units = integer(glow::MAX_TEXTURE_IMAGE_UNITS);
        if level == GlLevel::Es2 {
            return Self {
                texture_size: texture_size.min(PI_3_TEXTURE_SIZE),
                texture_3d_size: 0,
                buffer_texture_bytes: 0,
                color_attachments: 1,
                texture_units: texture_units.min(PI_3_TEXTURE_UNITS),
                vertex_attributes: PI_3_ATTRIBUTES,
                sprite_size,
                depth_bits: if has_extension(gl, "GL_OES_depth24") { 24 } else { 16 },
            };
        }
        let color_attachments =
            integer(glow::MAX_COLOR_ATTACHMENTS).min(integer(glow::MAX_DRAW_BUFFERS));
        Self {
            texture_size,
            texture_3d_size: integer(glow::MAX_3D_TEXTURE_SIZE),
            buffer_texture_bytes: match level {
                GlLevel::Gl3 => (integer(glow::MAX_TEXTURE_BUFFER_SIZE) as usize).saturating_mul(4),
                GlLevel::Es3 | GlLevel::Es2 => 0,
            },
            color_attachments: color_attachments as usize,
            texture_units: texture_units.min(MAX_TEXTURE_UNITS as u32),
            vertex_attributes: integer(glow::MAX_VERTEX_ATTRIBS),
            sprite_size,
            depth_bits: 24,
        }
    }
}
