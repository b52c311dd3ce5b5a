//! [`Remote`], the display whose screen is somewhere else.

use crate::hub::{Frame, Hub, Viewport};
use crate::web::{Address, Page};
use glisk_core::{Event, Image, Result, Rotation};
use glisk_display::{
    Context, Display, DisplayConfig, Headless, PollResult, PresentMode, PresentStats, Waker,
};
use std::sync::Arc;
use std::time::Duration;

/// The longest side that a viewer can give the picture, in device pixels.
const MAX_SIDE: f64 = 8192.0;
/// How long closing waits for browsers to take the last picture.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// A display that draws with no screen, for viewers in browsers or in a notebook.
pub struct Remote {
    context: Context,
    hub: Arc<Hub>,
    /// `None` in a notebook.
    page: Option<Page>,
    viewport: Viewport,
    /// The size in logical pixels, unless it follows a viewer's.
    fixed_size: Option<[f64; 2]>,
    fixed_scale_factor: Option<f64>,
    hides_cursor: bool,
    /// Earlier frames, newest first. Their memory is used again once no viewer holds them.
    spare_frames: Vec<Arc<Frame>>,
}

impl Remote {
    /// Serves a page at `address`, and prints how to reach it on standard error.
    pub fn web(config: &DisplayConfig, address: &Address) -> Result<Self> {
        let mut remote = Self::open(config, Arc::default(), config.keeps_size)?;
        remote.page = Some(Page::serve(address, &remote.hub)?);
        Ok(remote)
    }

    /// Shows frames to the viewers that the caller joins to `hub`.
    pub fn notebook(config: &DisplayConfig, hub: Arc<Hub>) -> Result<Self> {
        Self::open(config, hub, true)
    }

    fn open(config: &DisplayConfig, hub: Arc<Hub>, has_fixed_size: bool) -> Result<Self> {
        let scale_factor = config.scale_factor.unwrap_or(1.0);
        // A viewer sees the picture upright, as someone at the rotated screen would.
        let [size, logical_size] =
            [config.pixel_size()?, config.size].map(|size| config.rotation.rotate_size(size));
        hub.set_title(&config.title);
        Ok(Self {
            context: Headless::context_on(config.device.as_deref(), config.level)?,
            hub,
            page: None,
            viewport: Viewport { size, scale_factor },
            fixed_size: has_fixed_size.then_some(logical_size.map(f64::from)),
            fixed_scale_factor: config.scale_factor.or(config.keeps_size.then_some(1.0)),
            hides_cursor: false,
            spare_frames: Vec::new(),
        })
    }

    /// The size and scale factor to draw at, for a viewer that has `offered`.
    fn fit(&self, offered: Viewport) -> Viewport {
        if self.fixed_size.is_some() && self.fixed_scale_factor.is_some() {
            return self.viewport;
        }
        let offered_size = offered.size.map(|side| f64::from(side) / offered.scale_factor);
        let size = self.fixed_size.unwrap_or(offered_size.map(|side| side.min(2.0 * MAX_SIDE)));
        let scale_factor = (self.fixed_scale_factor.unwrap_or(offered.scale_factor))
            .min(MAX_SIDE / size[0].max(size[1]));
        Viewport {
            size: size.map(|side| (side * scale_factor).round().max(1.0) as u32),
            scale_factor,
        }
    }
}

impl Display for Remote {
    fn context(&self) -> &Context {
        &self.context
    }

    fn name(&self) -> String {
        if self.page.is_some() { "web" } else { "notebook" }.into()
    }

    fn present_mode(&self) -> PresentMode {
        PresentMode::Readback
    }

    fn size(&self) -> [u32; 2] {
        self.viewport.size
    }

    fn scale_factor(&self) -> f64 {
        self.viewport.scale_factor
    }

    fn rotation(&self) -> Rotation {
        Rotation::None
    }

    fn poll(&mut self, timeout: Duration, events: &mut Vec<Event>) -> Result<PollResult> {
        let mut state = self.hub.wait_while(timeout, |it| !it.is_woken && it.events.is_empty());
        if state.is_close_requested {
            return Ok(PollResult::Closed);
        }
        state.is_woken = false;
        events.append(&mut state.events);
        let viewport = state.viewport().map_or(self.viewport, |offered| self.fit(offered));
        let is_resized = std::mem::replace(&mut self.viewport, viewport) != viewport;
        Ok(if is_resized { PollResult::Redraw } else { PollResult::Idle })
    }

    fn present(&mut self, pixels: &Image, _vsync: bool) -> Result<PresentStats> {
        let unused = self.spare_frames.iter().position(|frame| Arc::strong_count(frame) == 1);
        let unused = unused.and_then(|index| Arc::into_inner(self.spare_frames.remove(index)));
        let mut image = unused.unwrap_or_default().image;
        image.resize(pixels.size());
        image.pixels_mut().copy_from_slice(pixels.pixels());
        let (scale_factor, number) = (self.scale_factor(), self.hub.frame_count() + 1);
        let previous = self.hub.publish(Arc::new(Frame {
            image,
            scale_factor,
            hides_cursor: self.hides_cursor,
            number,
        }));
        // A viewer holds the frame that it shows and the one that it is being sent.
        self.spare_frames.splice(..0, previous);
        self.spare_frames.truncate(3);
        Ok(PresentStats::default())
    }

    fn waker(&self) -> Waker {
        let hub = Arc::downgrade(&self.hub);
        Waker::new(move || hub.upgrade().into_iter().for_each(|hub| hub.wake()))
    }

    fn set_cursor_visible(&mut self, visible: bool) {
        self.hides_cursor = !visible;
    }

    fn set_title(&mut self, title: &str) {
        self.hub.set_title(title);
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        // A notebook's kernel outlives the window, and sends the last picture in its own time.
        self.hub.close(if self.page.is_some() { CLOSE_TIMEOUT } else { Duration::ZERO });
    }
}
