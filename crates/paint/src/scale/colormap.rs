//! Colour maps: 256 colours in a row.

use super::stops::{self, Stops};
use crate::{Color, Error, Filter, Image, Result, Texture, Wrap};
use std::{str::FromStr, sync::OnceLock};

/// The colours that stand for numbers from low to high. The named ones match matplotlib's.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the maps' usual names")]
pub enum Colormap {
    #[default]
    Viridis,
    Magma,
    Inferno,
    Plasma,
    Cividis,
    Turbo,
    Jet,
    Coolwarm,
    Gray,
    Hot,
    /// Made by [`Colormap::from_stops`].
    Custom(Ramp),
}

/// The colours of a [`Colormap::Custom`].
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp(Texture);

const BUILT_IN: [(&str, Colormap, Stops); 10] = [
    ("viridis", Colormap::Viridis, stops::VIRIDIS),
    ("magma", Colormap::Magma, stops::MAGMA),
    ("inferno", Colormap::Inferno, stops::INFERNO),
    ("plasma", Colormap::Plasma, stops::PLASMA),
    ("cividis", Colormap::Cividis, stops::CIVIDIS),
    ("turbo", Colormap::Turbo, stops::TURBO),
    ("jet", Colormap::Jet, stops::JET),
    ("coolwarm", Colormap::Coolwarm, stops::COOLWARM),
    ("gray", Colormap::Gray, stops::GRAY),
    ("hot", Colormap::Hot, stops::HOT),
];

impl Colormap {
    /// The names of the built-in maps.
    pub fn names() -> [&'static str; 10] {
        BUILT_IN.map(|(name, ..)| name)
    }

    /// A map through colours at rising positions from 0 to 1. Make it once and keep it.
    pub fn from_stops(stops: &[(f32, Color)]) -> Result<Self> {
        let in_range = stops.iter().all(|stop| (0.0..=1.0).contains(&stop.0));
        if stops.len() < 2 || !in_range || !stops.is_sorted_by_key(|stop| stop.0) {
            let positions: Vec<f32> = stops.iter().map(|stop| stop.0).collect();
            let expected = "expected two or more rising positions from 0 to 1";
            return Err(Error::argument(
                "colormap stops",
                format!("{expected}, got {positions:?}"),
            ));
        }
        Ok(Self::Custom(Ramp(ramp(stops))))
    }

    /// A map through evenly spaced colours.
    pub fn from_colors(colors: &[Color]) -> Result<Self> {
        let position = |index: usize| index as f32 / (colors.len() - 1) as f32;
        let stops: Vec<_> = colors.iter().enumerate().map(|(i, &c)| (position(i), c)).collect();
        Self::from_stops(&stops)
    }

    /// The colour at a `fraction` of 0 to 1.
    pub fn color(&self, fraction: f64) -> Color {
        let entry = ((fraction * 256.0) as u32).min(255);
        self.texture().current().image().map_or(Color::TRANSPARENT, |image| image.pixel(entry, 0))
    }

    /// Its 256 colours, premultiplied, with channels of 0 to 255.
    #[doc(hidden)]
    pub fn premultiplied(&self) -> [glam::Vec4; 256] {
        let texture = self.texture().current();
        let colors = texture.image().map_or(&[Color::TRANSPARENT; 256][..], Image::pixels);
        std::array::from_fn(|entry| glam::Vec4::from(colors[entry].to_premultiplied()) * 255.0)
    }

    /// The map as a picture of 256 by 1 pixels.
    #[doc(hidden)]
    pub fn texture(&self) -> &Texture {
        static TEXTURES: [OnceLock<Texture>; 10] = [const { OnceLock::new() }; 10];
        if let Self::Custom(Ramp(texture)) = self {
            return texture;
        }
        let index = BUILT_IN.iter().position(|(_, map, _)| map == self).unwrap_or_default();
        TEXTURES[index].get_or_init(|| {
            let stop = |&(entry, rgb): &(u8, u32)| (f32::from(entry) / 255.0, Color::hex(rgb));
            ramp(&BUILT_IN[index].2.iter().map(stop).collect::<Vec<_>>())
        })
    }
}

fn ramp(stops: &[(f32, Color)]) -> Texture {
    let image = Image::from_fn([256, 1], |entry, _| {
        let position = entry as f32 / 255.0;
        let next = stops.partition_point(|stop| stop.0 < position).clamp(1, stops.len() - 1);
        let ((from, first), (to, second)) = (stops[next - 1], stops[next]);
        first.mix(second, ((position - from) / (to - from).max(1e-6)).clamp(0.0, 1.0))
    });
    Texture::new(image).with_filter(Filter::Nearest).with_wrap(Wrap::Clamp)
}

impl FromStr for Colormap {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace("grey", "gray");
        let found = BUILT_IN.into_iter().find(|(known, ..)| *known == wanted);
        found.map(|(_, map, _)| map).ok_or_else(|| {
            let known = Self::names().join(", ");
            Error::argument("colormap", format!("unknown name {name:?}; choose from {known}"))
        })
    }
}
