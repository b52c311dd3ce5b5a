//! Identifies the driver, and decides what to do differently for it. No other file in this crate
//! may test a driver's name, or ask whether it is a software renderer.

use crate::tuning::Tuning;
use glisk_paint::GlLevel;
use glow::HasContext;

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
    /// The longest side of a texture. Larger pictures and fields are tiled, and larger textures
    /// shrunk.
    pub max_texture_size: u32,
}

impl GlInfo {
    pub(super) fn query(gl: &glow::Context, level: GlLevel, max_texture_size: u32) -> Self {
        /// A browser gives its own name for the usual two.
        const UNMASKED: [u32; 2] = [0x9246, 0x9245];
        let is_masked = super::capabilities::has_extension(gl, "GL_WEBGL_debug_renderer_info");
        let [renderer, vendor] = if is_masked { UNMASKED } else { [glow::RENDERER, glow::VENDOR] };
        // SAFETY: each of these names a string.
        let [renderer, version, vendor] =
            [renderer, glow::VERSION, vendor].map(|name| unsafe { gl.get_parameter_string(name) });
        let software = glisk_core::is_software_renderer(&renderer);
        Self { renderer, version, vendor, level, software, max_texture_size }
    }

    /// The major version, if the driver is Mesa's.
    fn mesa_version(&self) -> Option<u32> {
        self.version.split_once("Mesa ")?.1.split('.').next()?.parse().ok()
    }
}

/// The first group of fields are faults of the driver in use, and ignore the [`Tuning`]. The second
/// are speed strategies for software renderers, which the tuning turns on or off.
#[derive(Clone, Copy, Debug)]
pub struct Workarounds {
    /// vc4 gives `gl_FragCoord` without its half pixel. `None` until a probe has been drawn.
    pub frag_coord_is_integer: Option<bool>,
    /// In Mesa 22, a clear right after switching between the window and a target leaves
    /// `gl_FragCoord` flipped as for the previous framebuffer.
    pub stale_flip_after_framebuffer_switch: bool,
    /// llvmpipe's timer queries miss the work of its threads.
    pub timer_misses_work: bool,
    /// llvmpipe queues hundreds of megabytes of work, unless it is made to wait.
    pub queues_unbounded_work: bool,
    /// llvmpipe in Mesa 22.3 reads other contexts' queues with no lock, and so can crash when two
    /// threads draw at once. Mesa 25 has the lock.
    pub contexts_race: bool,
    /// Multisampling takes several times as long, so it is done only on request. This changes the
    /// picture, which a tuning must not.
    pub multisampling_is_slow: bool,

    /// Split long draws, and flush after each chunk, so that set-up and rasterising overlap.
    pub draw_in_chunks: bool,
    /// Overwrite a buffer's storage instead of orphaning it. A GPU may still be reading the old
    /// storage. A software renderer has finished with it, and would spend time zeroing the new.
    pub reuse_buffer_storage: bool,
    /// Keep large arrays on the heap. Mapped memory saves a copy only where a GPU fetches from it.
    pub keep_arrays_on_heap: bool,
    /// Cull and sort each of an array's instances or sprites, unless that would save nothing.
    pub expand_arrays_on_cpu: bool,
    /// Have the canvas average fields whose cells are smaller than pixels. ES drivers need this
    /// under any tuning, since an embedded GPU is no faster at it than its CPU.
    pub average_fields_on_cpu: bool,
    /// Make all mipmaps on the CPU. ES 2.0 needs this under any tuning, since it cannot draw them.
    pub make_mipmaps_on_cpu: bool,
    /// Stroke a polyline of fewer points on the CPU. Joins that a shader makes cost more in each
    /// pixel, which pays only once a line is dense enough to be thinned.
    pub min_polyline_points: usize,
    /// Clear depth only when a draw needs it. A tile-based GPU clears it free with the colour.
    pub clear_depth_lazily: bool,
    /// Read a film's frames at once. Only a GPU can copy them while the program goes on.
    pub read_back_at_once: bool,
    /// Average samples in a shader, because llvmpipe compiles its blit again in each process.
    pub resolve_in_shader: bool,
    /// See `software::texture_runs`.
    pub split_batches_by_texture: bool,
    /// See `software::mask_runs`.
    pub split_draws_round_masks: bool,
    /// Fills are mostly masks, and not meshes. See `software::compositor`.
    pub composite_masks: bool,
    /// See `software::cubes`.
    pub trace_small_cubes: bool,
    /// See `software::coarse_rays`. It moves a volume's colours by a few steps in 255, so no tuning
    /// turns it on for a GPU.
    pub march_coarsely_first: bool,
    /// See `software::culler`. It relies on llvmpipe's sample positions and sub-pixel precision,
    /// so no tuning turns it on for another driver.
    pub cull_triangles_on_cpu: bool,
}

impl Workarounds {
    pub(super) fn new(driver: &GlInfo, tuning: Tuning) -> Self {
        let tuned_for_software = match tuning {
            Tuning::Auto => driver.software,
            Tuning::Gpu => false,
            Tuning::Software => true,
        };
        // Under a browser, it is in another process and behind a translator.
        let is_llvmpipe =
            driver.renderer.contains("llvmpipe") && !driver.version.starts_with("WebGL");
        Self {
            // vc4 offers only ES 2.0.
            frag_coord_is_integer: (driver.level != GlLevel::Es2).then_some(false),
            stale_flip_after_framebuffer_switch: driver.version.contains("Mesa"),
            timer_misses_work: driver.software,
            queues_unbounded_work: driver.software,
            contexts_race: is_llvmpipe && driver.mesa_version().is_none_or(|major| major < 25),
            multisampling_is_slow: driver.software,

            draw_in_chunks: tuned_for_software,
            reuse_buffer_storage: tuned_for_software,
            keep_arrays_on_heap: tuned_for_software,
            expand_arrays_on_cpu: tuned_for_software,
            average_fields_on_cpu: tuned_for_software || driver.level != GlLevel::Gl3,
            make_mipmaps_on_cpu: tuned_for_software || driver.level == GlLevel::Es2,
            min_polyline_points: if tuned_for_software { 1 << 15 } else { 0 },
            clear_depth_lazily: tuned_for_software,
            read_back_at_once: tuned_for_software,
            resolve_in_shader: tuned_for_software,
            split_batches_by_texture: tuned_for_software,
            split_draws_round_masks: tuned_for_software,
            composite_masks: tuned_for_software,
            trace_small_cubes: tuned_for_software,
            march_coarsely_first: tuned_for_software && driver.software,
            cull_triangles_on_cpu: tuned_for_software && is_llvmpipe,
        }
    }
}
