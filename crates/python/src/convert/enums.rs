//! Converts Python strings to Rust enums.

use super::{Convert, Object, wrong_type, wrong_value};
use crate::canvas::Aspect;
use crate::error::raise;
use glisk::*;
use pyo3::prelude::*;
use pyo3::types::PyString;

macro_rules! string_enums {
    ($($type:ty { $($word:literal => $choice:expr),* })*) => {$(
        impl Convert<'_> for $type {
            fn convert(value: &Object, name: &str) -> PyResult<Self> {
                let expected = || format!("one of {}", [$(concat!("'", $word, "'")),*].join(", "));
                let word = value.cast::<PyString>().map_err(|_| wrong_type(name, expected(), value))?;
                match word.to_str().unwrap_or_default() {
                    $($word => Ok($choice),)*
                    _ => Err(wrong_value(name, expected(), value)),
                }
            }
        }
    )*};
}

string_enums! {
    Align { "left" => Self::Left, "center" => Self::Center, "right" => Self::Right }
    VAlign {
        "top" => Self::Top, "middle" => Self::Middle, "center" => Self::Middle,
        "baseline" => Self::Baseline, "bottom" => Self::Bottom
    }
    Join { "miter" => Self::Miter, "round" => Self::Round, "bevel" => Self::Bevel }
    Cap { "butt" => Self::Butt, "round" => Self::Round, "square" => Self::Square }
    Blend { "normal" => Self::Normal, "add" => Self::Add, "multiply" => Self::Multiply }
    Option<Blend> {
        "normal" => Some(Blend::Normal), "add" => Some(Blend::Add),
        "multiply" => Some(Blend::Multiply), "off" => None
    }
    FillRule { "evenodd" => Self::EvenOdd, "nonzero" => Self::NonZero }
    Filter {
        "nearest" => Self::Nearest, "none" => Self::Nearest,
        "linear" => Self::Linear, "bilinear" => Self::Linear
    }
    Wrap { "repeat" => Self::Repeat, "mirror" => Self::Mirror, "clamp" => Self::Clamp }
    VolumeMode { "blend" => Self::Blend, "max" => Self::Max }
    Unit { "mm" => Self::Millimeter, "in" => Self::Inch }
    Aspect { "equal" => Self::Equal, "auto" => Self::Auto }
    Origin { "upper" => Self::Upper, "lower" => Self::Lower }
    Cull { "none" => Self::None, "back" => Self::Back, "front" => Self::Front }
    Span { "vertical" => Self::Vertical, "horizontal" => Self::Horizontal, "shorter" => Self::Shorter }
    Button { "mouse_left" => Self::Left, "mouse_right" => Self::Right, "mouse_middle" => Self::Middle }
    GlLevel { "gl3" => Self::Gl3, "es3" => Self::Es3, "es2" => Self::Es2 }
    Tuning { "auto" => Self::Auto, "gpu" => Self::Gpu, "software" => Self::Software }
}

/// Accepts a key or button name. Buttons have the prefix "mouse_", because "left" and "right" are
/// the arrow keys.
impl Convert<'_> for Switch {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        let word = super::Text::convert(value, name)?;
        let switch = match word.strip_prefix("mouse_") {
            Some(button) => button.parse().map(Self::Button),
            None => word.parse().map(Self::Key),
        };
        switch.map_err(raise)
    }
}

impl Convert<'_> for Weight {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        if let Ok(word) = value.extract::<&str>() {
            return word.parse().map_err(raise);
        }
        let number = Some(f64::convert(value, name)?).filter(|it| (1.0..=1000.0).contains(it));
        number.map(Self::from).ok_or_else(|| wrong_value(name, "a name, or 1 to 1000", value))
    }
}

impl Convert<'_> for AlphaMode {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        let expected = "'auto', 'opaque', 'blend' or a cut-off of 0 to 1";
        match value.extract::<&str>() {
            Ok("auto") => Ok(Self::Auto),
            Ok("opaque") => Ok(Self::Opaque),
            Ok("blend") => Ok(Self::Blend),
            Ok(_) => Err(wrong_value(name, expected, value)),
            Err(_) => {
                value.extract().map(Self::Mask).map_err(|_| wrong_type(name, expected, value))
            }
        }
    }
}
