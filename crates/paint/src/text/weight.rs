//! A font's weight, and the style that it is part of.

use crate::{Error, Scalar};
use std::str::FromStr;

/// How bold a font is, on CSS's scale from 1 to 1000. Any number converts to one.
///
/// ```
/// # use glisk_paint::Weight;
/// assert_eq!("Semi-bold".parse::<Weight>()?, Weight::from(600));
/// # Ok::<(), glisk_paint::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weight(pub(super) u16);

impl Weight {
    /// 300.
    pub const LIGHT: Self = Self(300);
    /// 400.
    pub const NORMAL: Self = Self(400);
    /// 700.
    pub const BOLD: Self = Self(700);

    /// Whether a font with only a regular and a bold face shows it in the bold one.
    pub(super) fn is_bold(self) -> bool {
        self.0 >= 600
    }
}

impl<T: Scalar> From<T> for Weight {
    fn from(number: T) -> Self {
        Self((number.to_f64().round() as u16).clamp(1, 1000))
    }
}

impl FromStr for Weight {
    type Err = Error;

    /// Parses a name from `thin` to `black`, ignoring case, spaces and hyphens.
    fn from_str(text: &str) -> Result<Self, Error> {
        const NAMES: [&str; 9] = [
            "thin",
            "extralight",
            "light",
            "normal",
            "medium",
            "semibold",
            "bold",
            "extrabold",
            "black",
        ];
        let name = text.replace([' ', '-', '_'], "").to_lowercase().replace("regular", "normal");
        let found = NAMES.iter().zip((100..).step_by(100)).find(|(known, _)| **known == name);
        found.map(|(_, number)| Self(number)).ok_or_else(|| {
            let expected = format!("{}, or a number from 1 to 1000", NAMES.join(", "));
            Error::argument("weight", format!("expected {expected}, got {text:?}"))
        })
    }
}

/// What is asked of a font. `None` leaves that as the font has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub weight: Option<Weight>,
    pub italic: Option<bool>,
    /// Without it, the built-in font is made bold by thickening its outlines.
    pub built_in_bold: Option<BuiltInBold>,
}

/// Returns the built-in font's bold file. It comes with each request for a weight, so that a program
/// that makes none is 700 kB smaller.
#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct BuiltInBold(pub fn() -> &'static [u8]);

impl PartialEq for BuiltInBold {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::hash::Hash for BuiltInBold {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Style {
    pub fn with_weight(self, weight: Weight) -> Self {
        Self { weight: Some(weight), built_in_bold: Some(BuiltInBold(dejavu::sans::bold)), ..self }
    }

    /// Takes from `other` what this leaves open.
    pub fn or(self, other: Self) -> Self {
        Self {
            weight: self.weight.or(other.weight),
            italic: self.italic.or(other.italic),
            built_in_bold: self.built_in_bold.or(other.built_in_bold),
        }
    }

    /// How badly a face suits this style. As in CSS, the slant counts most, and a bold request
    /// prefers a bolder face to a lighter one.
    pub fn distance(self, weight: Weight, italic: bool) -> u32 {
        let wanted = self.weight.unwrap_or(Weight::NORMAL);
        let is_wrong_way = weight != wanted && (weight > wanted) != (wanted.0 > 500);
        10_000 * u32::from(italic != self.italic.unwrap_or(false))
            + 150 * u32::from(is_wrong_way)
            + u32::from(weight.0.abs_diff(wanted.0))
    }
}
