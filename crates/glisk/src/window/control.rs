//! [`Control`], through which a program changes and queries its window from inside the loop.

use super::presenter::Presenter;
use crate::stats::{FrameStats, Meter, Statistics};
use crate::{Settings, StatsMode, Vsync};
use glisk_display::{Display, PresentMode, Waker};
use glisk_gl::GlInfo;
use glisk_paint::{Error, Scalar};
use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

/// Describes the display and GL driver that a window is using.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DisplayInfo {
    /// The display's name, such as `X11 window`, `KMS /dev/dri/card1 HDMI-A-1`, `fbdev /dev/fb0`,
    /// `web`, `notebook` or `headless`.
    pub display: String,
    /// Whether frames are rendered without being shown on a screen.
    pub headless: bool,
    /// The GL driver.
    pub gl: GlInfo,
    /// The size of the screen or window in device pixels, before rotation.
    pub size: [u32; 2],
    /// The picture's rotation on the screen: the `rotate` setting combined with the panel's
    /// orientation.
    pub rotation: crate::Rotation,
    /// The refresh rate in hertz, if the screen reports one.
    pub refresh_rate: Option<f64>,
}

/// Changes and queries a [`Window`](crate::Window). Changes take effect when the frame is shown.
///
/// ```no_run
/// # use glisk::prelude::*;
/// # let mut window = Window::open("Clock", [320, 240])?;
/// while let Some(Frame { canvas, input, control }) = window.next_frame()? {
///     canvas.text(&format!("{:.0} s", input.time()), [20, 20]);
///     if input.pressed(Key::S) {
///         control.screenshot("clock.png");
///     }
///     control.idle(1.0);
/// }
/// # Ok::<(), glisk::Error>(())
/// ```
pub struct Control {
    pub(super) vsync: Vsync,
    pub(super) fps: Option<f64>,
    pub(super) overlay: bool,
    pub(super) blank: bool,
    pub(super) quit: bool,
    pub(super) idle: Option<Duration>,
    pub(super) screenshots: Vec<PathBuf>,
    pub(super) error: Option<Error>,
    pub(super) meter: Meter,
    pub(super) last_frame: FrameStats,
    title: String,
    title_changed: bool,
    fullscreen: bool,
    fullscreen_changed: bool,
    cursor: bool,
    cursor_changed: bool,
    info: DisplayInfo,
    waker: Waker,
    woken: Arc<AtomicBool>,
}

impl Control {
    pub(super) fn new(title: &str, settings: &Settings, presenter: &Presenter) -> Self {
        let (woken, wake_display) = (Arc::new(AtomicBool::new(false)), presenter.display.waker());
        let flag = woken.clone();
        let mut control = Self {
            vsync: settings.vsync,
            fps: settings.fps,
            overlay: settings.stats == StatsMode::Overlay,
            blank: false,
            quit: false,
            idle: None,
            screenshots: Vec::new(),
            error: None,
            meter: Meter::new(),
            last_frame: FrameStats::default(),
            title: title.into(),
            title_changed: false,
            fullscreen: settings.fullscreen,
            fullscreen_changed: false,
            cursor: settings.cursor,
            cursor_changed: !settings.cursor,
            info: DisplayInfo {
                display: presenter.display.name(),
                headless: presenter.display.present_mode() == PresentMode::Discard,
                gl: presenter.renderer.info().clone(),
                rotation: presenter.display.rotation(),
                size: [0, 0],
                refresh_rate: None,
            },
            waker: Waker::new(move || {
                if !flag.swap(true, SeqCst) {
                    wake_display.wake();
                }
            }),
            woken,
        };
        control.update_info(presenter);
        control
    }

    /// Ends the loop after this frame.
    pub fn quit(&mut self) {
        self.quit = true;
    }

    /// Saves this frame, once it is complete, as a `.png` or `.jpg`.
    pub fn screenshot(&mut self, path: impl Into<PathBuf>) {
        self.screenshots.push(path.into());
    }

    /// Sleeps after this frame until input arrives, the window needs redrawing, a
    /// [`waker`](Self::waker) is used, or `seconds` have passed. `seconds` may be infinite.
    /// Headless and recording windows never sleep.
    pub fn idle(&mut self, seconds: impl Scalar) {
        match seconds.to_f64() {
            seconds if seconds.is_nan() => {
                self.record_error("idle", "expected seconds, got NaN".into())
            }
            seconds => {
                let wait = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
                self.idle = Some(self.idle.map_or(wait, |earlier| earlier.min(wait)));
            }
        }
    }

    /// Returns a handle that ends [`idle`](Self::idle) from another thread, such as one that reads
    /// a sensor.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Caps the frame rate; 0 removes the cap. A recording keeps the rate that it began with.
    pub fn set_fps(&mut self, fps: impl Scalar) {
        let fps = Some(fps.to_f64()).filter(|&fps| fps != 0.0);
        match fps.map_or(Ok(()), crate::settings::check_rate) {
            Ok(()) => self.fps = fps,
            Err(problem) => self.record_error("fps", problem),
        }
    }

    /// Returns the frame rate cap, if there is one.
    pub fn fps(&self) -> Option<f64> {
        self.fps
    }

    /// Sets whether frames wait for the screen's refresh.
    pub fn set_vsync(&mut self, vsync: Vsync) {
        self.vsync = vsync;
    }

    /// Returns the vsync mode.
    pub fn vsync(&self) -> Vsync {
        self.vsync
    }

    /// Sets the title of a desktop window or a web page.
    pub fn set_title(&mut self, title: &str) {
        if title != self.title {
            title.clone_into(&mut self.title);
            self.title_changed = true;
        }
    }

    /// Returns the window's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Makes a desktop window enter or leave fullscreen.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.fullscreen_changed |= fullscreen != self.fullscreen;
        self.fullscreen = fullscreen;
    }

    /// Returns the state last requested by [`set_fullscreen`](Self::set_fullscreen) or the setting.
    /// It becomes false when a browser leaves fullscreen.
    pub fn fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// Shows or hides the mouse cursor over the picture.
    pub fn set_cursor(&mut self, visible: bool) {
        self.cursor_changed |= visible != self.cursor;
        self.cursor = visible;
    }

    /// Whether the mouse cursor shows.
    pub fn cursor(&self) -> bool {
        self.cursor
    }

    /// Blanks or restores the screen. A blanked screen shows black, and is powered down where that
    /// is possible. Input still arrives, so the program can restore it on a touch.
    pub fn set_blank(&mut self, blank: bool) {
        self.blank = blank;
    }

    /// Whether the screen is blanked.
    pub fn blank(&self) -> bool {
        self.blank
    }

    /// Shows or hides the frame statistics overlay.
    pub fn set_overlay(&mut self, overlay: bool) {
        self.overlay = overlay;
    }

    /// Whether the frame statistics overlay is shown.
    pub fn overlay(&self) -> bool {
        self.overlay
    }

    /// Returns the display's name, size and GL driver.
    pub fn info(&self) -> &DisplayInfo {
        &self.info
    }

    /// Returns the statistics of the previous frame. This is cheap enough to call in every frame.
    pub fn last_frame(&self) -> FrameStats {
        self.last_frame
    }

    /// Returns a summary of the frames since the start, or since the last
    /// [`take_statistics`](Self::take_statistics).
    pub fn statistics(&self) -> Statistics {
        self.meter.summary()
    }

    /// Returns the same summary as [`statistics`](Self::statistics), and resets it.
    pub fn take_statistics(&mut self) -> Statistics {
        self.meter.take()
    }

    /// Keeps the first invalid argument of a frame, for `Window::next_frame` to return.
    fn record_error(&mut self, name: &str, problem: String) {
        self.error.get_or_insert(Error::argument(name, problem));
    }

    /// Returns whether the waker was used since the last call.
    pub(super) fn take_wake(&self) -> bool {
        self.woken.swap(false, SeqCst)
    }

    /// Sends a changed title, cursor or fullscreen state to the display.
    pub(super) fn apply(&mut self, display: &mut dyn Display) {
        if std::mem::take(&mut self.title_changed) {
            display.set_title(&self.title);
        }
        if std::mem::take(&mut self.cursor_changed) {
            display.set_cursor_visible(self.cursor);
        }
        if std::mem::take(&mut self.fullscreen_changed) {
            display.set_fullscreen(self.fullscreen);
        }
    }

    pub(super) fn update_info(&mut self, presenter: &Presenter) {
        self.fullscreen &= !presenter.display.has_left_fullscreen();
        self.info.size = presenter.display.size();
        self.info.refresh_rate = presenter.display.refresh_period().map(|p| 1.0 / p.as_secs_f64());
    }
}
