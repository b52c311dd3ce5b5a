//! The [`Display`] trait, and the types and helpers that its implementations share.

use crate::context::Context;
use glisk_core::{Error, Event, GlLevel, Image, Rect, Result, Rotation, glam::DVec2};
use std::{fmt, path::PathBuf, sync::Arc, time::Duration};

/// The settings with which to open a display. Each kind of display reads the fields that apply to
/// it.
#[derive(Clone, Debug, Default)]
pub struct DisplayConfig {
    /// A desktop window's title.
    pub title: String,
    /// The size of a window in logical pixels, before rotation.
    pub size: [u32; 2],
    /// The resolution of a KMS or fbdev screen. `None` selects its preferred mode.
    pub mode: Option<[u32; 2]>,
    /// The GL level. `None` selects the best that the driver supports.
    pub level: Option<GlLevel>,
    /// The rotation of the picture on the screen. Input is rotated to match.
    pub rotation: Rotation,
    /// Whether a desktop window starts by covering its monitor.
    pub fullscreen: bool,
    /// The path of a DRM card or a framebuffer device, or the number of a GPU.
    pub device: Option<PathBuf>,
    /// The name of a KMS connector, such as `HDMI-A-1`.
    pub connector: Option<String>,
    /// The top two rows of the affine matrix from touch panel coordinates to screen coordinates,
    /// both from 0 to 1.
    pub calibration: Option<[f64; 6]>,
    /// The device pixels in a logical pixel, on a display with no screen of its own.
    pub scale_factor: Option<f64>,
    /// Whether a remote viewer must leave the picture's size as it is.
    pub keeps_size: bool,
}

impl DisplayConfig {
    /// The longest side that GL drivers support, in pixels.
    pub const MAX_SIDE: u32 = 16384;

    /// Returns `size` in device pixels, on a display with no screen of its own.
    pub fn pixel_size(&self) -> Result<[u32; 2]> {
        let scale = |side| (f64::from(side) * self.scale_factor.unwrap_or(1.0)).round().max(1.0);
        match self.size.map(|side| scale(side) as u32) {
            [width, height] if width.max(height) > Self::MAX_SIDE => Err(Error::argument(
                "scale_factor",
                format!("makes the picture {width}x{height}, over {} a side", Self::MAX_SIDE),
            )),
            size => Ok(size),
        }
    }
}

/// How frames reach a display, which decides where they must be rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PresentMode {
    /// Frames are rendered to the context's window surface, with the display's rotation applied,
    /// and shown by a buffer swap.
    Swap,
    /// Frames are rendered offscreen and unrotated, read back, and passed to [`Display::present`].
    Readback,
    /// Frames are rendered offscreen and never shown.
    Discard,
}

/// What [`Display::poll`] found, apart from input events. If several apply, it reports the
/// greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum PollResult {
    /// Nothing needs a response.
    #[default]
    Idle,
    /// The screen's contents were lost or its size changed, so even an idle program should draw.
    Redraw,
    /// The user closed the window.
    Closed,
}

/// The cost of presenting one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct PresentStats {
    /// The time spent waiting for the screen's refresh.
    pub waited: Duration,
    /// The bytes copied to a [`PresentMode::Readback`] display, or `None` for other displays.
    pub bytes_sent: Option<u64>,
}

/// A handle that interrupts a display's wait for input, from any thread.
#[derive(Clone)]
pub struct Waker(Arc<dyn Fn() + Send + Sync>);

impl Waker {
    /// Creates a waker that calls `wake`.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake))
    }

    /// Interrupts the current wait, or the next one if none is in progress.
    pub fn wake(&self) {
        (self.0)();
    }
}

impl fmt::Debug for Waker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Waker")
    }
}

/// A window or screen that shows frames, together with its input devices.
pub trait Display {
    /// Returns the GL context to draw with.
    fn context(&self) -> &Context;

    /// Returns a short description for users, such as `X11 window` or `KMS /dev/dri/card1
    /// HDMI-A-1`.
    fn name(&self) -> String;

    /// Returns how frames reach this display.
    fn present_mode(&self) -> PresentMode;

    /// Returns the size in device pixels, before rotation. Neither side is zero.
    fn size(&self) -> [u32; 2];

    /// Returns the picture's rotation: the requested one, combined with the panel's orientation.
    fn rotation(&self) -> Rotation;

    /// Waits up to `timeout` for something to happen, and appends any input to `events`. Positions
    /// are in logical pixels of the rotated picture. It may return early with no events.
    fn poll(&mut self, timeout: Duration, events: &mut Vec<Event>) -> Result<PollResult>;

    /// Is called just before a frame is rendered.
    fn prepare(&mut self) {}

    /// Shows the frame, at the next refresh if `vsync` is set. Only [`PresentMode::Readback`]
    /// displays read `pixels`. The context must be current.
    fn present(&mut self, pixels: &Image, vsync: bool) -> Result<PresentStats>;

    /// Returns a handle that makes [`poll`](Self::poll) return early.
    fn waker(&self) -> Waker;

    /// Returns the number of device pixels in a logical pixel.
    fn scale_factor(&self) -> f64 {
        1.0
    }

    /// Returns the time from one refresh to the next, if it is known.
    fn refresh_period(&self) -> Option<Duration> {
        None
    }

    /// Returns whether [`present`](Self::present) is expected to wait for the refresh when `vsync`
    /// is set.
    fn has_vsync(&self) -> bool {
        false
    }

    /// Returns where the caller should draw a mouse cursor, on displays that do not draw their own.
    fn cursor(&self) -> Option<DVec2> {
        None
    }

    /// Sets a desktop window's title.
    fn set_title(&mut self, _title: &str) {}

    /// Switches a desktop window to or from fullscreen.
    fn set_fullscreen(&mut self, _fullscreen: bool) {}

    /// Returns whether the user or the system has ended fullscreen since the last call.
    fn has_left_fullscreen(&self) -> bool {
        false
    }

    /// Shows or hides the mouse cursor, on displays that draw their own.
    fn set_cursor_visible(&mut self, _visible: bool) {}

    /// Turns on the input method for a text field whose caret is at a rectangle of the picture, in
    /// logical pixels, or with `None` turns it off.
    fn set_text_input(&mut self, _caret: Option<Rect>) {}

    /// Returns the text on the desktop's clipboard, if there is a desktop and its clipboard has any.
    fn clipboard(&mut self) -> Option<String> {
        None
    }

    /// Puts `text` on the desktop's clipboard.
    fn set_clipboard(&mut self, _text: &str) {}

    /// Powers a screen down or up, where that is possible.
    fn set_blank(&mut self, _blank: bool) {}
}

/// Converts a point on the screen, from 0 to 1 on each axis, to pixels of the rotated picture.
#[cfg(any(all(feature = "desktop", not(target_family = "wasm")), target_os = "linux"))]
pub(crate) fn screen_to_picture_pixel(point: DVec2, screen: [u32; 2], rotation: Rotation) -> DVec2 {
    DVec2::from(rotation.screen_to_picture(point.into()))
        * DVec2::from(rotation.rotate_size(screen).map(f64::from))
}

/// Chooses the `Key` to report, from a key's `label` in the current layout and the `physical` key
/// at its position on a US keyboard.
///
/// The label is used if it is a Latin letter, or other ASCII at the position of a US letter.
/// Otherwise the physical key is used.
pub fn resolve_key(
    label: Option<char>,
    physical: Option<glisk_core::Key>,
) -> Option<glisk_core::Key> {
    let is_letter = |key: glisk_core::Key| matches!(key.name().as_bytes(), [b'a'..=b'z']);
    match label.filter(char::is_ascii_graphic) {
        Some(label) if label.is_ascii_alphabetic() || physical.is_some_and(is_letter) => {
            glisk_core::Key::from_char(label)
        }
        _ => physical,
    }
}
