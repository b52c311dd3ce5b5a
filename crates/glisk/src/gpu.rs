//! Connects a renderer to a display's context, and to a canvas.

use glisk_display::Context;
use glisk_gl::{Renderer, Tuning};
use glisk_paint::list::DrawList;
use glisk_paint::{Canvas, Result};

/// Creates a renderer for `context`. The caller must make the context current before each use.
#[allow(unsafe_code)]
pub(crate) fn renderer_for(context: &Context, tuning: Tuning) -> Result<Renderer> {
    context.make_current()?;
    #[cfg(target_family = "wasm")]
    return Renderer::for_webgl(context.webgl(), tuning);
    #[cfg(not(target_family = "wasm"))]
    // SAFETY: the context is current and cannot leave this thread. `Presenter` and `Offscreen` make
    // it current again before they call the renderer, and drop the renderer first.
    unsafe {
        Renderer::new(|name| context.proc_address(name), context.level(), tuning)
    }
}

/// Renders a canvas's draw list by calling `draw`. It first reloads any shader whose files have
/// changed and measures any GPU arrays, and afterwards tells each shader whether it compiled.
pub(crate) fn render(
    renderer: &mut Renderer,
    canvas: &mut Canvas,
    draw: impl FnOnce(&mut Renderer, &DrawList) -> Result<()>,
) -> Result<()> {
    canvas.reload_shaders();
    let measured = canvas.measure_gpu_arrays(|array, numbers| renderer.measure(array, numbers));
    let drawn = measured.and(draw(renderer, canvas.finish()));
    renderer.take_compile_results().for_each(|result| canvas.report_compiled(result));
    drawn
}

/// Frees the GPU memory that would outlive `context`. Call it before dropping the renderer.
pub(crate) fn release_shared(renderer: &mut Renderer, context: &Context) {
    if renderer.is_sharing() && context.make_current().is_ok() {
        renderer.release();
    }
    #[cfg(feature = "cuda")]
    if !context.is_forked() {
        glisk_cuda::free_spare_memory();
    }
}
