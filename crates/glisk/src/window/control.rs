//! What a program can ask of its window from inside the loop.

use super::stage::Stage;
use crate::stats::{FrameStats, Meter, Statistics};
use crate::{Settings, StatsMode, Vsync};
use glisk_display::{Display, Target, Waker};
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

/// What a window turned out to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DisplayInfo {
    /// Such as `X11 window`, `KMS /dev/dri/card1 HDMI-A-1`, `fbdev /dev/fb0` or `headless`.
    pub display: String,
    /// Whether nobody sees the frames.
    pub headless: bool,
    /// The GL driver.
    pub gl: GlInfo,
    /// The screen's or window's device pixels, before rotation.
    pub size: [u32; 2],
    /// How the picture is turned on them: by the setting, and for a panel that is mounted turned.
    pub rotation: crate::Rotation,
    /// Refreshes a second, if the screen says.
    pub refresh_rate: Option<f64>,
}

/// Requests to a [`Window`](crate::Window). They take effect when the frame is shown.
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
    info: DisplayInfo,
    waker: Waker,
    woken: Arc<AtomicBool>,
}

impl Control {
    pub(super) fn new(title: &str, settings: &Settings, stage: &Stage) -> Self {
        let (woken, wake_display) = (Arc::new(AtomicBool::new(false)), stage.display.waker());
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
            info: DisplayInfo {
                display: stage.display.name(),
                headless: stage.display.target() == Target::Nowhere,
                gl: stage.renderer.info().clone(),
                rotation: stage.display.rotation(),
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
        control.follow(stage);
        control
    }

    /// Makes this frame the last.
    pub fn quit(&mut self) {
        self.quit = true;
    }

    /// Saves this frame, once it is complete, as a `.png` or `.jpg`.
    pub fn screenshot(&mut self, path: impl Into<PathBuf>) {
        self.screenshots.push(path.into());
    }

    /// After this frame, sleeps until there is input, the window needs redrawing, a
    /// [`waker`](Self::waker) wakes, or `seconds` have passed, which may be infinite. Headless and
    /// recording windows never sleep.
    pub fn idle(&mut self, seconds: impl Scalar) {
        match seconds.to_f64() {
            seconds if seconds.is_nan() => self.refuse("idle", "expected seconds, got NaN".into()),
            seconds => {
                let wait = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
                self.idle = Some(self.idle.map_or(wait, |earlier| earlier.min(wait)));
            }
        }
    }

    /// A handle with which another thread, such as one that reads a sensor, ends [`idle`](Self::idle).
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Caps the frame rate; 0 lifts the cap. A recording keeps the rate that it began with.
    pub fn set_fps(&mut self, fps: impl Scalar) {
        let fps = Some(fps.to_f64()).filter(|&fps| fps != 0.0);
        match fps.map_or(Ok(()), crate::settings::check_rate) {
            Ok(()) => self.fps = fps,
            Err(problem) => self.refuse("fps", problem),
        }
    }

    /// The frame cap, if there is one.
    pub fn fps(&self) -> Option<f64> {
        self.fps
    }

    /// Chooses whether frames wait for the screen's refresh.
    pub fn set_vsync(&mut self, vsync: Vsync) {
        self.vsync = vsync;
    }

    /// Whether frames wait for the screen's refresh.
    pub fn vsync(&self) -> Vsync {
        self.vsync
    }

    /// Renames a desktop window.
    pub fn set_title(&mut self, title: &str) {
        if title != self.title {
            title.clone_into(&mut self.title);
            self.title_changed = true;
        }
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Makes a desktop window cover its monitor, or stop.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.fullscreen_changed |= fullscreen != self.fullscreen;
        self.fullscreen = fullscreen;
    }

    /// What [`set_fullscreen`](Self::set_fullscreen) or the setting last asked for.
    pub fn fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// Shows black instead of what is drawn, and powers the screen down where that is possible.
    /// Input still comes, so a touch can end it.
    pub fn set_blank(&mut self, blank: bool) {
        self.blank = blank;
    }

    /// Whether the screen is blanked.
    pub fn blank(&self) -> bool {
        self.blank
    }

    /// Shows frame statistics over the picture, or stops.
    pub fn set_overlay(&mut self, overlay: bool) {
        self.overlay = overlay;
    }

    /// Whether frame statistics are shown over the picture.
    pub fn overlay(&self) -> bool {
        self.overlay
    }

    /// The display, its size and the GL driver.
    pub fn info(&self) -> &DisplayInfo {
        &self.info
    }

    /// What the frame before this one took. Cheap enough for every frame.
    pub fn last_frame(&self) -> FrameStats {
        self.last_frame
    }

    /// A summary of the frames since the start, or since [`take_statistics`](Self::take_statistics).
    pub fn statistics(&self) -> Statistics {
        self.meter.summary()
    }

    /// The same summary, after which counting starts again.
    pub fn take_statistics(&mut self) -> Statistics {
        self.meter.take()
    }

    fn refuse(&mut self, name: &str, problem: String) {
        self.error.get_or_insert(Error::argument(name, problem));
    }

    pub(super) fn take_wake(&self) -> bool {
        self.woken.swap(false, SeqCst)
    }

    pub(super) fn apply(&mut self, display: &mut dyn Display) {
        if std::mem::take(&mut self.title_changed) {
            display.set_title(&self.title);
        }
        if std::mem::take(&mut self.fullscreen_changed) {
            display.set_fullscreen(self.fullscreen);
        }
    }

    pub(super) fn follow(&mut self, stage: &Stage) {
        self.info.size = stage.display.size();
        self.info.refresh_rate = stage.display.refresh_period().map(|p| 1.0 / p.as_secs_f64());
    }
}
