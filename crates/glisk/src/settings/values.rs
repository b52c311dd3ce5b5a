//! The types of the settings' values, and their parsers. A parser's error describes the text that
//! it expected.

use super::Settings;
use glisk_gl::Tuning;
use glisk_paint::{Error, GlLevel, Result, Rotation};
use std::{ffi::OsStr, ops::RangeInclusive, path::PathBuf, str::FromStr};

const MAX_SIDE: u32 = glisk_display::DisplayConfig::MAX_SIDE;
const SCALE_FACTORS: RangeInclusive<f64> = 0.1..=16.0;
/// The valid frame rates, in frames a second.
const RATES: RangeInclusive<f64> = 0.01..=100_000.0;

/// Where frames are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DisplayKind {
    /// Tries a desktop window, a notebook, KMS and then a framebuffer. With an output file it is
    /// headless.
    #[default]
    Auto,
    /// A window on X11, Wayland, macOS or Windows.
    Window,
    /// A whole Linux screen with no desktop, driven through kernel mode setting.
    Kms,
    /// A Linux framebuffer device.
    Fbdev,
    /// No screen. Frames are rendered but not shown.
    Headless,
    /// A page that the program serves to browsers. It needs the feature `web`.
    Web,
    /// The output of a Jupyter cell, from Python.
    Notebook,
}

/// Whether frames wait for the screen's refresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vsync {
    /// Every frame sleeps until the refresh, so there is no tearing.
    #[default]
    On,
    /// Frames are drawn as fast as possible.
    Off,
    /// Frames wait for the refresh, but one that took longer than a refresh period is shown at
    /// once.
    Adaptive,
}

/// How frame statistics are reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StatsMode {
    /// Statistics are available only from [`Control::statistics`](crate::Control::statistics).
    #[default]
    Off,
    /// Statistics are printed to standard error, every two seconds and at the end.
    On,
    /// Statistics are drawn over the picture's top left corner.
    Overlay,
}

/// Parses a size such as `800x480`.
pub fn parse_size(text: &str) -> Result<[u32; 2]> {
    parse("size", text, size)
}

fn parse<T>(name: &str, text: &str, parser: fn(&OsStr) -> Result<T, String>) -> Result<T> {
    parser(text.as_ref())
        .map_err(|expected| Error::argument(name, format!("expected {expected}, got {text:?}")))
}

macro_rules! from_str {
    ($($type:ty: $parser:ident),*) => {$(
        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                parse(stringify!($parser), text, $parser)
            }
        }
    )*};
}

from_str!(DisplayKind: display, Vsync: vsync, StatsMode: stats);

fn normalize(text: &OsStr) -> String {
    text.to_string_lossy().trim().to_lowercase()
}

fn one_of<T: Copy>(text: &OsStr, choices: &[(&str, T)]) -> Result<T, String> {
    let text = normalize(text);
    let alias = match text.as_str() {
        "1" | "true" | "yes" => "on",
        "0" | "false" | "no" => "off",
        text => text,
    };
    let found = choices.iter().find(|(name, _)| *name == text || *name == alias);
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        format!("{} or {}", names[..names.len() - 1].join(", "), names[names.len() - 1])
    })
}

pub(super) fn display(text: &OsStr) -> Result<DisplayKind, String> {
    use DisplayKind::*;
    one_of(
        text,
        &[
            ("auto", Auto),
            ("window", Window),
            ("kms", Kms),
            ("fbdev", Fbdev),
            ("headless", Headless),
            ("web", Web),
            ("notebook", Notebook),
        ],
    )
}

pub(super) fn level(text: &OsStr) -> Result<Option<GlLevel>, String> {
    let [gl3, es3, es2] = GlLevel::ALL.map(|level| (level.name(), Some(level)));
    one_of(text, &[("auto", None), gl3, es3, es2])
}

pub(super) fn tuning(text: &OsStr) -> Result<Tuning, String> {
    one_of(text, &[("auto", Tuning::Auto), ("gpu", Tuning::Gpu), ("software", Tuning::Software)])
}

pub(super) fn vsync(text: &OsStr) -> Result<Vsync, String> {
    one_of(text, &[("on", Vsync::On), ("off", Vsync::Off), ("adaptive", Vsync::Adaptive)])
}

pub(super) fn rotation(text: &OsStr) -> Result<Rotation, String> {
    use Rotation::*;
    one_of(text, &[("0", None), ("90", Clockwise90), ("180", Clockwise180), ("270", Clockwise270)])
}

pub(super) fn stats(text: &OsStr) -> Result<StatsMode, String> {
    use StatsMode::*;
    one_of(text, &[("on", On), ("off", Off), ("overlay", Overlay)])
}

pub(super) fn switch(text: &OsStr) -> Result<bool, String> {
    one_of(text, &[("on", true), ("off", false)])
}

pub(super) fn size(text: &OsStr) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    (normalize(text).split_once(['x', '×']))
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| format!("a size such as 800x480, with sides from 1 to {MAX_SIDE}"))
}

pub(super) fn scale_factor(text: &OsStr) -> Result<f64, String> {
    (normalize(text).parse().ok().filter(|factor| SCALE_FACTORS.contains(factor))).ok_or_else(
        || format!("a number from {} to {}", SCALE_FACTORS.start(), SCALE_FACTORS.end()),
    )
}

pub(super) fn port(text: &OsStr) -> Result<u16, String> {
    normalize(text).parse().map_err(|_| "a port from 1 to 65535, or 0 for any".into())
}

pub(super) fn path(text: &OsStr) -> Result<PathBuf, String> {
    Ok(text.into())
}

pub(super) fn word(text: &OsStr) -> Result<String, String> {
    Ok(text.to_string_lossy().trim().into())
}

pub(super) fn matrix(text: &OsStr) -> Result<[f64; 6], String> {
    let numbers: Option<Vec<f64>> = (normalize(text).replace(',', " ").split_whitespace())
        .map(|number| number.parse().ok().filter(|number: &f64| number.is_finite()))
        .collect();
    (numbers.and_then(|numbers| <[f64; 6]>::try_from(numbers).ok()))
        .filter(|[a, b, _, d, e, _]| a * e != b * d)
        .ok_or_else(|| "the six numbers that `glisk calibrate` prints".into())
}

pub(super) fn rate(text: &OsStr) -> Result<f64, String> {
    (normalize(text).parse().ok().filter(|rate| RATES.contains(rate)))
        .ok_or_else(|| format!("frames a second, from {} to {}", RATES.start(), RATES.end()))
}

/// Checks that a frame rate is in range. It allocates only on failure, so it can be called in every
/// frame.
pub(crate) fn check_rate(fps: f64) -> Result<(), String> {
    if RATES.contains(&fps) {
        return Ok(());
    }
    rate(fps.to_string().as_ref())
        .map(drop)
        .map_err(|expected| format!("expected {expected}, got {fps}"))
}

pub(super) fn count(text: &OsStr) -> Result<u64, String> {
    match &*normalize(text) {
        "unlimited" | "inf" => Ok(Settings::UNLIMITED),
        count => (count.parse().ok().filter(|&count| count > 0))
            .ok_or_else(|| "a count of 1 or more, or unlimited".into()),
    }
}

pub(super) fn seconds(text: &OsStr) -> Result<f64, String> {
    (normalize(text).parse().ok().filter(|time: &f64| time.is_finite()))
        .ok_or_else(|| "a number of seconds".into())
}
