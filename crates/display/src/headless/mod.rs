//! GL contexts that need no window or screen.

#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(all(unix, not(target_os = "macos")), path = "egl.rs")]
#[cfg(not(target_family = "wasm"))]
mod platform;
#[cfg(all(unix, not(target_os = "macos")))]
mod ranking;
mod selector;

pub use selector::parse_gpu_index;

use crate::context::Context;
use crate::display::{Display, DisplayConfig, PollResult, PresentMode, PresentStats, Waker};
use glisk_core::{Event, GlLevel, Image, Result, Rotation};
use std::{path::Path, time::Duration};

/// A display that shows nothing and has no input.
pub struct Headless {
    context: Context,
    size: [u32; 2],
    scale_factor: f64,
    rotation: Rotation,
}

impl Headless {
    /// Creates a context for offscreen rendering and makes it current. It uses a GPU if there is
    /// one, and needs no display server. A `level` of `None` selects the best that the driver
    /// supports.
    ///
    /// ```
    /// let context = glisk_display::Headless::context(None)?;
    /// println!("{} at level {}", context.renderer()?, context.level().name());
    /// # Ok::<(), glisk_core::Error>(())
    /// ```
    pub fn context(level: Option<GlLevel>) -> Result<Context> {
        Self::context_on(None, level)
    }

    /// Like [`context`](Self::context), but on the GPU that `device` names by its path or its
    /// number. Only EGL can choose a GPU, so macOS and Windows ignore `device`.
    #[cfg(not(target_family = "wasm"))]
    pub fn context_on(device: Option<&Path>, level: Option<GlLevel>) -> Result<Context> {
        crate::context::check_not_forked()?;
        #[cfg(not(any(windows, target_os = "macos")))]
        let device = &platform::candidates(device)?;
        platform::open(device, level).map_err(|cause| {
            let fix = crate::advice::INSTALL_GL;
            glisk_core::Error::Gl(match level {
                None => format!("no OpenGL driver works ({cause}); {fix}"),
                Some(level) => format!(
                    "no OpenGL driver offers {} ({cause}); leave the GL level on auto, or {fix}",
                    level.name()
                ),
            })
        })
    }

    /// Creates a context on a canvas that is not in the page.
    #[cfg(target_family = "wasm")]
    pub fn context_on(_device: Option<&Path>, level: Option<GlLevel>) -> Result<Context> {
        Context::new(&crate::browser::create_canvas(), level)
    }

    /// Opens a headless display of the requested size.
    pub fn open(config: &DisplayConfig) -> Result<Self> {
        Ok(Self {
            size: config.pixel_size()?,
            scale_factor: config.scale_factor.unwrap_or(1.0),
            rotation: config.rotation,
            context: Self::context_on(config.device.as_deref(), config.level)?,
        })
    }
}

impl Display for Headless {
    fn context(&self) -> &Context {
        &self.context
    }

    fn name(&self) -> String {
        "headless".into()
    }

    fn present_mode(&self) -> PresentMode {
        PresentMode::Discard
    }

    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn scale_factor(&self) -> f64 {
        self.scale_factor
    }

    fn rotation(&self) -> Rotation {
        self.rotation
    }

    fn poll(&mut self, timeout: Duration, _events: &mut Vec<Event>) -> Result<PollResult> {
        std::thread::sleep(timeout);
        Ok(PollResult::Idle)
    }

    fn present(&mut self, _pixels: &Image, _vsync: bool) -> Result<PresentStats> {
        Ok(PresentStats::default())
    }

    fn waker(&self) -> Waker {
        Waker::new(|| {})
    }
}
