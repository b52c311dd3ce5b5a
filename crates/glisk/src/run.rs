//! The start of a program that runs both natively and in a browser.

use glisk_paint::Result;

/// Runs a program that awaits [`Window::next_frame_async`](crate::Window::next_frame_async).
///
/// Natively it returns when the program ends. In a browser it returns at once, and the program goes
/// on from the page's event loop. An error or a panic is then shown on the page.
///
/// ```no_run
/// use glisk::prelude::*;
///
/// glisk::run(async {
///     let mut window = Window::open("Anywhere", [800, 480])?;
///     while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
///         canvas.circle(input.pointer(), 40, Color::TOMATO);
///     }
///     Ok(())
/// })?;
/// # Ok::<(), glisk::Error>(())
/// ```
pub fn run(program: impl Future<Output = Result<()>> + 'static) -> Result<()> {
    #[cfg(not(target_family = "wasm"))]
    return pollster::block_on(program);
    #[cfg(target_family = "wasm")]
    {
        use glisk_display::browser::{show_error, spawn};
        std::panic::set_hook(Box::new(|panic| show_error(&panic.to_string())));
        spawn(async { program.await.unwrap_or_else(|error| show_error(&error.to_string())) });
        Ok(())
    }
}

/// Returns the bytes of the file at `path`. In a browser it downloads them, and `path` is an address,
/// which may be relative to the page.
pub async fn fetch(path: &str) -> Result<Vec<u8>> {
    #[cfg(not(target_family = "wasm"))]
    return glisk_core::read_file(path.as_ref(), u64::MAX);
    #[cfg(target_family = "wasm")]
    glisk_display::browser::fetch(path).await
}
