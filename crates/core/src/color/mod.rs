//! Colours, and the sRGB transfer function.

mod names;

use crate::{Error, Result, Scalar, xyz};
use std::{str::FromStr, sync::LazyLock};

/// An sRGB colour with straight (not premultiplied) alpha and eight bits per channel. Each of
/// CSS's names is a constant, such as `Color::CORNFLOWER_BLUE`.
///
/// ```
/// # use glisk_core::Color;
/// assert_eq!("#ff8000".parse::<Color>()?, Color::rgb(255, 128, 0));
/// assert_eq!(Color::hex(0xff8000), Color::from_floats(1.0, 0.5, 0.0, 1.0));
/// # Ok::<(), glisk_core::Error>(())
/// ```
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Color {
    /// Red, 0 to 255.
    pub r: u8,
    /// Green, 0 to 255.
    pub g: u8,
    /// Blue, 0 to 255.
    pub b: u8,
    /// Alpha: 0 is transparent and 255 is opaque.
    pub a: u8,
}

impl Color {
    /// Creates an opaque colour from channels of 0 to 255.
    #[inline]
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// Creates a colour from channels of 0 to 255.
    #[inline]
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// Creates an opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self::rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    /// Creates a colour from sRGB channels and alpha of 0 to 1. Values outside that range are
    /// clamped.
    pub const fn from_floats(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r: to_byte(r), g: to_byte(g), b: to_byte(b), a: to_byte(a) }
    }

    /// Creates a colour from linear RGB and alpha of 0 to 1, which is how glTF stores colours.
    pub fn from_linear([r, g, b, a]: [f32; 4]) -> Self {
        Self::from_floats(linear_to_srgb(r), linear_to_srgb(g), linear_to_srgb(b), a)
    }

    /// Creates an opaque grey. A `level` of 0 is black, and 1 is white.
    pub const fn gray(level: f32) -> Self {
        Self::from_floats(level, level, level, 1.0)
    }

    /// Creates an opaque colour from a hue in degrees, and a saturation and value of 0 to 1.
    pub fn hsv(hue: impl Scalar, saturation: impl Scalar, value: impl Scalar) -> Self {
        let [hue, saturation, value] = xyz((hue, saturation, value)).as_vec3().into();
        csscolorparser::Color::from_hsva(hue, saturation, value, 1.0).to_rgba8().into()
    }

    /// Returns this colour with its alpha replaced by `opacity`, which runs from 0 to 1.
    #[inline]
    pub fn alpha(self, opacity: impl Scalar) -> Self {
        Self { a: to_byte(opacity.to_f64() as f32), ..self }
    }

    /// Interpolates in sRGB between this colour, at a `fraction` of 0, and `other`, at 1.
    pub fn mix(self, other: Self, fraction: impl Scalar) -> Self {
        let (from, to, fraction) = (self.to_floats(), other.to_floats(), fraction.to_f64() as f32);
        let [r, g, b, a] = [0, 1, 2, 3].map(|i| from[i] + (to[i] - from[i]) * fraction);
        Self::from_floats(r, g, b, a)
    }

    /// Returns true if black text is more legible on this colour than white text.
    pub fn is_light(self) -> bool {
        let [r, g, b, _] = self.to_linear();
        0.2126 * r + 0.7152 * g + 0.0722 * b > 0.18
    }

    /// Returns true if every alpha is 255. It has no early exit, so that it vectorises.
    #[doc(hidden)]
    pub fn are_opaque(colors: &[Self]) -> bool {
        let words = bytemuck::cast_slice::<_, [u8; 4]>(colors).iter();
        words.fold(u32::MAX, |all, &color| all & u32::from_le_bytes(color)) >> 24 == 255
    }

    /// Returns red, green, blue and alpha, from 0 to 255.
    #[inline]
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Returns sRGB red, green, blue and alpha, from 0 to 1.
    pub fn to_floats(self) -> [f32; 4] {
        self.to_array().map(|channel| f32::from(channel) / 255.0)
    }

    /// Like [`to_floats`](Self::to_floats), but with red, green and blue multiplied by alpha.
    pub fn to_premultiplied(self) -> [f32; 4] {
        let [r, g, b, a] = self.to_floats();
        [r * a, g * a, b * a, a]
    }

    /// Returns linear red, green and blue, and alpha, from 0 to 1.
    pub fn to_linear(self) -> [f32; 4] {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)));
        let [r, g, b] = [self.r, self.g, self.b].map(|channel| LINEAR[usize::from(channel)]);
        [r, g, b, f32::from(self.a) / 255.0]
    }
}

const fn to_byte(fraction: f32) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}

impl From<[u8; 3]> for Color {
    #[inline]
    fn from([r, g, b]: [u8; 3]) -> Self {
        Self::rgb(r, g, b)
    }
}

impl From<[u8; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self::rgba(r, g, b, a)
    }
}

impl FromStr for Color {
    type Err = Error;

    /// Parses a CSS name, `#rgb`, `#rrggbb`, `#rrggbbaa` or a CSS colour function.
    fn from_str(text: &str) -> Result<Self> {
        csscolorparser::parse(text).map(|color| color.to_rgba8().into()).map_err(|_| {
            let expected = "expected a CSS name such as \"tomato\", #rrggbb or #rrggbbaa";
            Error::argument("color", format!("{expected}, got {text:?}"))
        })
    }
}

/// Decodes an sRGB channel of 0 to 1 to linear light.
pub fn srgb_to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

/// Encodes linear light of 0 to 1 as an sRGB channel.
pub fn linear_to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
