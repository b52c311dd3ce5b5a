//! What the driver can do, held down to what the GL level promises.

use glisk_paint::{Error, GlLevel, Result};
use glow::HasContext;

/// The longest side of a texture on a Raspberry Pi 3.
const PI_3_TEXTURE_SIZE: u32 = 2048;

/// The driver in use.
#[derive(Clone, Debug)]
pub struct GlInfo {
    /// `GL_RENDERER`.
    pub renderer: String,
    /// `GL_VERSION`.
    pub version: String,
    /// `GL_VENDOR`.
    pub vendor: String,
    /// The level that Glisk draws at.
    pub level: GlLevel,
    /// Whether the CPU does the drawing.
    pub software: bool,
    /// The longest side of a texture. Larger pictures and fields are tiled, and larger textures shrunk.
    pub max_texture_size: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    pub level: GlLevel,
    pub instancing: bool,
    /// vc4 advertises 32-bit indices and cuts them to 16, so ES 2.0 never uses them.
    pub wide_indices: bool,
    pub float_textures: bool,
    pub float_filtering: bool,
    /// Whether a texture of any size can repeat and have mipmaps.
    pub any_texture_size: bool,
    pub multisampling: bool,
    /// Whether a shader averages the samples. llvmpipe compiles its own blit anew in each process.
    pub reads_samples: bool,
    pub fragment_depth: bool,
    pub depth_textures: bool,
    pub depth_24: bool,
    pub es3_shaders: bool,
    pub timer_queries: bool,
    /// Whether a tiled GPU can be told not to store an attachment.
    pub invalidation: bool,
    /// Whether `gl_FragCoord` lacks its half pixel, as on vc4. `None` until that is measured.
    pub whole_frag_coord: Option<bool>,
    pub max_sprite_size: f32,
    pub texture_units: u32,
}

pub fn query(gl: &glow::Context, level: GlLevel) -> Result<(Capabilities, GlInfo)> {
    // SAFETY: each of these names one value.
    let number = |name| unsafe { gl.get_parameter_i32(name) as u32 };
    // SAFETY: each of these names a string.
    let [renderer, version, vendor] = [glow::RENDERER, glow::VERSION, glow::VENDOR]
        .map(|name| unsafe { gl.get_parameter_string(name) });
    let has = |extension: &str| gl.supported_extensions().contains(extension);
    let (es2, desktop) = (level == GlLevel::Es2, level == GlLevel::Gl3);
    if !level.runs_on(&version) {
        return Err(Error::Gl(format!(
            "the level {} does not match this context, which is {version}",
            level.name()
        )));
    }
    // SAFETY: glow gives room for the answer.
    let precision = |kind| unsafe { gl.get_shader_precision_format(glow::FRAGMENT_SHADER, kind) };
    // A driver that cannot report even medium precision is given the benefit of the doubt.
    if es2 && precision(glow::MEDIUM_FLOAT).is_some() && precision(glow::HIGH_FLOAT).is_none() {
        return Err(Error::Gl(format!(
            "{renderer} has no high precision in fragment shaders, which Glisk needs to place \
             pixels; set LIBGL_ALWAYS_SOFTWARE=1 to draw on the CPU instead"
        )));
    }
    let mut sprite_sizes = [0.0; 2];
    // SAFETY: both names give two values.
    unsafe {
        gl.get_parameter_f32_slice(
            if desktop { glow::POINT_SIZE_RANGE } else { glow::ALIASED_POINT_SIZE_RANGE },
            &mut sprite_sizes,
        )
    };
    let software = glisk_paint::is_software_renderer(&renderer);
    let capabilities = Capabilities {
        level,
        instancing: !es2,
        wide_indices: !es2,
        float_textures: !es2,
        float_filtering: desktop || (!es2 && has("GL_OES_texture_float_linear")),
        any_texture_size: !es2 || has("GL_OES_texture_npot"),
        multisampling: !es2 && number(glow::MAX_SAMPLES) >= 4,
        reads_samples: desktop && software && number(glow::MAX_COLOR_TEXTURE_SAMPLES) >= 4,
        fragment_depth: !es2 || has("GL_EXT_frag_depth"),
        depth_textures: !es2 || has("GL_OES_depth_texture"),
        depth_24: !es2 || has("GL_OES_depth24"),
        es3_shaders: has("GL_ARB_ES3_compatibility"),
        // llvmpipe's timer misses the work of its threads.
        timer_queries: desktop && !software,
        invalidation: !es2 && (!desktop || has("GL_ARB_invalidate_subdata")),
        whole_frag_coord: (!es2).then_some(false),
        max_sprite_size: sprite_sizes[1],
        texture_units: number(glow::MAX_TEXTURE_IMAGE_UNITS).min(if es2 { 8 } else { 16 }),
    };
    let limit = number(glow::MAX_TEXTURE_SIZE).min(number(glow::MAX_RENDERBUFFER_SIZE));
    let max_texture_size = if es2 { limit.min(PI_3_TEXTURE_SIZE) } else { limit };
    Ok((capabilities, GlInfo { renderer, version, vendor, level, software, max_texture_size }))
}
