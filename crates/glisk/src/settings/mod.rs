//! [`Settings`], which is shared by the builder methods, the `GLISK_*` variables and the command's
//! flags.

mod values;

pub(crate) use values::check_rate;
pub use values::{DisplayKind, StatsMode, Vsync, parse_size};

use glisk_gl::Tuning;
use glisk_paint::{Error, GlLevel, Result, Rotation};
use std::{
    ffi::{OsStr, OsString},
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

/// Describes one setting, which has an environment variable and a flag; see [`Settings::ALL`].
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The name of the field and builder method, such as `size`. A flag has `-` for `_`.
    pub name: &'static str,
    /// The syntax of its value, such as `on|off|adaptive`.
    pub values: &'static str,
    /// One line of help.
    pub help: &'static str,
    apply: fn(&mut Settings, &OsStr) -> Result<(), String>,
}

impl Setting {
    /// Returns the name of its environment variable, such as `GLISK_SIZE`.
    pub fn variable(&self) -> String {
        format!("GLISK_{}", self.name.to_uppercase())
    }

    fn find(name: &str) -> Result<&'static Self> {
        Settings::ALL.iter().find(|setting| setting.name == name).ok_or_else(|| {
            let names: Vec<_> = Settings::ALL.iter().map(|setting| setting.name).collect();
            Error::argument(name, format!("is not a setting; those are {}", names.join(", ")))
        })
    }

    fn apply(&self, settings: &mut Settings, value: &OsStr, source: &str) -> Result<()> {
        (self.apply)(settings, value).map_err(|expected| {
            Error::argument(source, format!("expected {expected}, got {value:?}"))
        })
    }
}

/// Defines [`Settings`] from a table. Each row has the help text, field, type, default, builder
/// argument type, value syntax and parser.
macro_rules! settings {
    ($(#[doc = $help:literal] $name:ident: $type:ty = $default:expr, $argument:ty, $values:literal, $parse:ident;)*) => {
        /// Options for opening and running a [`Window`](crate::Window).
        ///
        /// A program's settings are its defaults: whoever runs it can override each one with a
        /// variable, such as `GLISK_VSYNC=off`.
        ///
        /// ```
        /// use glisk::{Rotation, Settings, Vsync};
        /// let mut settings = Settings::default().vsync(Vsync::Adaptive).fps(30.0);
        /// settings.set("rotate", "90")?;
        /// assert_eq!(settings.rotate, Rotation::Clockwise90);
        /// # Ok::<(), glisk::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Settings {
            $(#[doc = $help] pub $name: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Settings {
            /// Every setting, for programs that offer them as flags or keywords.
            pub const ALL: &[Setting] = &[$(Setting {
                name: stringify!($name),
                values: $values,
                help: $help.trim_ascii(),
                apply: |settings, text| values::$parse(text).map(|value| settings.$name = value.into()),
            },)*];

            $(#[doc = $help]
            #[must_use]
            pub fn $name(mut self, $name: $argument) -> Self {
                self.$name = convert!($name $name);
                self
            })*
        }
    };
}

/// Converts a builder method's argument to its field's type. Paths and strings need an explicit
/// `Some`, because one `into` cannot both convert and wrap them.
macro_rules! convert {
    (device $value:ident) => {
        Some($value.into())
    };
    (connector $value:ident) => {
        Some($value.into())
    };
    (host $value:ident) => {
        Some($value.into())
    };
    (output $value:ident) => {
        Some($value.into())
    };
    ($name:ident $value:ident) => {
        $value.into()
    };
}

settings! {
    /// Where frames are shown
    display: DisplayKind = DisplayKind::Auto, DisplayKind, "auto|window|kms|fbdev|headless|web|notebook", display;
    /// The GL level; es2 holds to a Raspberry Pi 3's limits on any driver
    gl: Option<GlLevel> = None, GlLevel, "auto|gl3|es3|es2", level;
    /// The kind of driver to optimise for; the picture looks the same
    tuning: Tuning = Tuning::Auto, Tuning, "auto|gpu|software", tuning;
    /// The size of the window, or the screen's mode, before rotation
    size: Option<[u32; 2]> = None, [u32; 2], "WxH", size;
    /// Keep the program's own size, scaled to fit the window or screen
    scaled: bool = false, bool, "on|off", switch;
    /// Device pixels in a logical pixel, when headless or on the web; 2 draws twice as finely
    scale_factor: Option<f64> = None, f64, "FACTOR", scale_factor;
    /// Whether frames wait for the screen's refresh
    vsync: Vsync = Vsync::On, Vsync, "on|off|adaptive", vsync;
    /// Antialias live 3D even where that is slow: on a software renderer or ES 2.0
    smooth: bool = false, bool, "on|off", switch;
    /// Degrees to turn picture and touch clockwise
    rotate: Rotation = Rotation::None, Rotation, "0|90|180|270", rotation;
    /// The card or framebuffer, such as /dev/dri/card1 or /dev/fb1; headless, also a GPU's number
    device: Option<PathBuf> = None, impl Into<PathBuf>, "PATH|NUMBER", path;
    /// The card's connector, such as HDMI-A-1
    connector: Option<String> = None, impl Into<String>, "NAME", word;
    /// A touch panel's matrix, as `glisk calibrate` prints it
    calibration: Option<[f64; 6]> = None, [f64; 6], "A,B,C,D,E,F", matrix;
    /// The web display's port
    port: Option<u16> = None, u16, "NUMBER", port;
    /// The address that the web display listens on; 0.0.0.0 lets other machines connect
    host: Option<String> = None, impl Into<String>, "ADDRESS", word;
    /// Whether a desktop window covers its monitor
    fullscreen: bool = false, bool, "on|off", switch;
    /// Whether the mouse cursor shows
    cursor: bool = true, bool, "on|off", switch;
    /// Whether the Escape key ends the loop
    escape: bool = true, bool, "on|off", switch;
    /// The most frames a second, and a recording's rate
    fps: Option<f64> = None, f64, "RATE", rate;
    /// Stop after this many frames
    frames: Option<u64> = None, u64, "COUNT|unlimited", count;
    /// The first frame's clock, in seconds
    time: f64 = 0.0, f64, "SECONDS", seconds;
    /// Save the last frame (.png, .jpg) or record (.gif, .apng, .mp4, frame-%04d.png)
    output: Option<PathBuf> = None, impl Into<PathBuf>, "FILE", path;
    /// Print frame statistics, or show them over the picture
    stats: StatsMode = StatsMode::Off, StatsMode, "on|off|overlay", stats;
}

/// A page has no environment, so the parameters in its address stand for it.
fn read_variable(name: &str) -> Option<OsString> {
    #[cfg(target_family = "wasm")]
    return glisk_display::browser::parameter(name).map(OsString::from);
    #[cfg(not(target_family = "wasm"))]
    std::env::var_os(name)
}

/// Values that override the environment variables; see [`Settings::set_variable`].
static OVERRIDES: Mutex<Vec<(&str, OsString)>> = Mutex::new(Vec::new());

impl Settings {
    /// The value of `frames` that means no limit: the loop runs until the program ends it.
    pub const UNLIMITED: u64 = u64::MAX;

    /// Returns the defaults, overridden by the `GLISK_*` variables.
    pub fn from_env() -> Result<Self> {
        Self::default().with_env()
    }

    /// Returns these settings, overridden by the `GLISK_*` variables. Empty variables are ignored.
    pub fn with_env(mut self) -> Result<Self> {
        let overrides = OVERRIDES.lock().unwrap_or_else(PoisonError::into_inner);
        for setting in Self::ALL {
            let overridden = overrides.iter().rfind(|(name, _)| *name == setting.name);
            let variable = setting.variable();
            let value =
                overridden.map(|(_, value)| value.clone()).or_else(|| read_variable(&variable));
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                setting.apply(&mut self, &value, &variable)?;
            }
        }
        Ok(self)
    }

    /// Sets the setting called `name` by parsing `value`, which has the same syntax as its
    /// variable.
    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> Result<()> {
        Setting::find(name)?.apply(self, value.as_ref(), name)
    }

    /// Overrides the variable for the setting `name` in this process; an empty value unsets it.
    /// This is how a command's flags reach code that only calls
    /// [`Window::open`](crate::Window::open). The real environment is not changed.
    #[doc(hidden)]
    pub fn set_variable(name: &str, value: impl AsRef<OsStr>) -> Result<()> {
        let (setting, value) = (Setting::find(name)?, value.as_ref());
        if !value.is_empty() {
            setting.apply(&mut Self::default(), value, name)?;
        }
        OVERRIDES.lock().unwrap_or_else(PoisonError::into_inner).push((setting.name, value.into()));
        Ok(())
    }

    /// Runs `action`, and then undoes its calls to [`set_variable`](Self::set_variable).
    #[doc(hidden)]
    pub fn with_scoped_variables<T>(action: impl FnOnce() -> T) -> T {
        struct RestoreOverrides(usize);
        impl Drop for RestoreOverrides {
            fn drop(&mut self) {
                OVERRIDES.lock().unwrap_or_else(PoisonError::into_inner).truncate(self.0);
            }
        }
        let _restore =
            RestoreOverrides(OVERRIDES.lock().unwrap_or_else(PoisonError::into_inner).len());
        action()
    }

    /// Checks numbers that were set through the builder against the limits of the text parsers.
    pub(crate) fn validate(&self) -> Result<()> {
        let texts = [
            ("size", self.size.map(|[width, height]| format!("{width}x{height}"))),
            ("calibration", self.calibration.map(|matrix| matrix.map(|n| n.to_string()).join(","))),
            ("scale_factor", self.scale_factor.map(|factor| factor.to_string())),
            ("fps", self.fps.map(|fps| fps.to_string())),
            ("frames", self.frames.map(|frames| frames.to_string())),
            ("time", Some(self.time.to_string())),
        ];
        (texts.into_iter()).try_for_each(|(name, text)| {
            text.map_or(Ok(()), |text| Self::default().set(name, text))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_builder_give_the_same_settings() {
        let mut parsed = Settings::default();
        let texts = [
            ("display", "KMS"),
            ("gl", "es2"),
            ("tuning", "gpu"),
            ("size", " 800 X 480\r"),
            ("scale_factor", "1.5"),
            ("scaled", "on"),
            ("cursor", "off"),
            ("port", "8000"),
            ("host", "0.0.0.0 "),
            ("vsync", "0"),
            ("smooth", "On"),
            ("rotate", "270"),
            ("device", "/dev/dri/card1"),
            ("connector", "HDMI-A-1"),
            ("calibration", "0 1 0, -1 0 1"),
            ("fullscreen", "true"),
            ("escape", "off"),
            ("fps", "29.97"),
            ("frames", "3"),
            ("time", "-1.5"),
            ("output", " my film.gif"),
            ("stats", "overlay"),
        ];
        assert_eq!(texts.len(), Settings::ALL.len());
        texts.iter().for_each(|(name, text)| parsed.set(name, text).unwrap());
        let built = (Settings::default().display(DisplayKind::Kms).gl(GlLevel::Es2))
            .tuning(Tuning::Gpu)
            .size([800, 480])
            .scale_factor(1.5)
            .scaled(true)
            .cursor(false)
            .port(8000)
            .host("0.0.0.0")
            .vsync(Vsync::Off)
            .smooth(true)
            .rotate(Rotation::Clockwise270)
            .device("/dev/dri/card1")
            .connector("HDMI-A-1")
            .calibration([0.0, 1.0, 0.0, -1.0, 0.0, 1.0])
            .fullscreen(true)
            .escape(false)
            .fps(29.97)
            .frames(3)
            .time(-1.5)
            .output(" my film.gif")
            .stats(StatsMode::Overlay);
        assert_eq!(parsed, built);
        built.validate().unwrap();
    }

    #[test]
    fn a_bad_value_is_named_with_what_was_expected() {
        for (name, text, expected) in [
            ("display", "x11", "auto, window, kms, fbdev, headless, web or notebook"),
            ("port", "65536", "1 to 65535"),
            ("scale_factor", "0", "0.1 to 16"),
            ("tuning", "fast", "auto, gpu or software"),
            ("size", "800", "800x480"),
            ("size", "0x10", "1 to 16384"),
            ("size", "99999999999x1", "1 to 16384"),
            ("rotate", "45", "0, 90, 180 or 270"),
            ("fps", "0", "0.01"),
            ("fps", "nan", "0.01"),
            ("frames", "0", "1 or more"),
            ("time", "inf", "seconds"),
            ("calibration", "1 0 0 0 1", "six numbers"),
            ("calibration", "0 0 0 0 0 0", "six numbers"),
        ] {
            let message = Settings::default().set(name, text).unwrap_err().to_string();
            assert!([name, text, expected].iter().all(|part| message.contains(part)), "{message}");
        }
        assert!(Settings::default().fps(f64::NAN).validate().is_err());
        assert!(Settings::default().set("sise", "1x1").unwrap_err().to_string().contains("size"));
    }
}
