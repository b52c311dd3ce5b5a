//! Colour maps, each stored as a table of 256 colours.

use super::named::{Definition, NAMED};
use super::stops::{self, Stops};
use crate::{Color, Error, Filter, Image, Result, Texture, Wrap};
use std::{str::FromStr, sync::OnceLock};

/// A sequence of colours that represents values from low to high. The named maps match
/// matplotlib's, and many more of those parse from their names, as in `"RdBu_r".parse()`.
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
    /// A map created by [`Colormap::from_stops`] or [`Colormap::from_colors`].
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

const NAME_COUNT: usize = BUILT_IN.len() + NAMED.len();

impl Colormap {
    /// Returns the names that parse as maps. The suffix `_r` reverses any of them.
    pub fn names() -> [&'static str; NAME_COUNT] {
        let name = |index: usize| {
            BUILT_IN.get(index).map_or_else(|| NAMED[index - BUILT_IN.len()].0, |it| it.0)
        };
        std::array::from_fn(name)
    }

    /// The map with that index in [`names`](Self::names). Each is made once, since it is a texture.
    fn numbered(index: usize, is_reversed: bool) -> &'static Self {
        static MAPS: [[OnceLock<Colormap>; 2]; NAME_COUNT] =
            [const { [const { OnceLock::new() }; 2] }; NAME_COUNT];
        MAPS[index][usize::from(is_reversed)].get_or_init(|| {
            let texture = match index.checked_sub(BUILT_IN.len()).map(|index| &NAMED[index].1) {
                _ if is_reversed => table(|entry| {
                    Self::numbered(index, false).color(1.0 - f64::from(entry) / 255.0)
                }),
                None => return BUILT_IN[index].1.clone(),
                Some(Definition::Stops(stops)) => texture_from_entries(stops),
                Some(Definition::Classes(all)) => {
                    table(|entry| Color::hex(all[(2 * entry as usize + 1) * all.len() / 512]))
                }
                Some(Definition::Even(all)) => {
                    let stop =
                        |(index, &rgb)| (index as f32 / (all.len() - 1) as f32, Color::hex(rgb));
                    texture_from_stops(&Vec::from_iter(all.iter().enumerate().map(stop)))
                }
            };
            Self::Custom(Ramp(texture))
        })
    }

    /// Creates a map that interpolates between colours at the given positions. Returns an error
    /// unless there are at least two stops, in ascending order from 0 to 1.
    ///
    /// Each call creates a new texture, so create the map once and reuse it.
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
        Ok(Self::Custom(Ramp(texture_from_stops(stops))))
    }

    /// Creates a map that interpolates between evenly spaced colours. Returns an error if there are
    /// fewer than two.
    pub fn from_colors(colors: &[Color]) -> Result<Self> {
        let position = |index: usize| index as f32 / (colors.len() - 1) as f32;
        let stops: Vec<_> = colors.iter().enumerate().map(|(i, &c)| (position(i), c)).collect();
        Self::from_stops(&stops)
    }

    /// Returns the colour at `fraction` of the way along the map, which is clamped to 0 to 1.
    pub fn color(&self, fraction: f64) -> Color {
        let entry = ((fraction * 256.0) as u32).min(255);
        self.texture().current().image().map_or(Color::TRANSPARENT, |image| image.pixel(entry, 0))
    }

    /// Returns the map's 256 colours, premultiplied, with channels of 0 to 255.
    #[doc(hidden)]
    pub fn premultiplied(&self) -> [glam::Vec4; 256] {
        let texture = self.texture().current();
        let colors = texture.image().map_or(&[Color::TRANSPARENT; 256][..], Image::pixels);
        std::array::from_fn(|entry| glam::Vec4::from(colors[entry].to_premultiplied()) * 255.0)
    }

    /// Returns the map as a texture of 256 by 1 pixels.
    #[doc(hidden)]
    pub fn texture(&self) -> &Texture {
        static TEXTURES: [OnceLock<Texture>; 10] = [const { OnceLock::new() }; 10];
        if let Self::Custom(Ramp(texture)) = self {
            return texture;
        }
        let index = BUILT_IN.iter().position(|(_, map, _)| map == self).unwrap_or_default();
        TEXTURES[index].get_or_init(|| texture_from_entries(BUILT_IN[index].2))
    }
}

fn texture_from_entries(stops: Stops) -> Texture {
    let stop = |&(entry, rgb): &(u8, u32)| (f32::from(entry) / 255.0, Color::hex(rgb));
    texture_from_stops(&Vec::from_iter(stops.iter().map(stop)))
}

fn texture_from_stops(stops: &[(f32, Color)]) -> Texture {
    table(|entry| {
        let position = entry as f32 / 255.0;
        let next = stops.partition_point(|stop| stop.0 < position).clamp(1, stops.len() - 1);
        let ((from, first), (to, second)) = (stops[next - 1], stops[next]);
        first.mix(second, ((position - from) / (to - from).max(1e-6)).clamp(0.0, 1.0))
    })
}

fn table(color: impl Fn(u32) -> Color) -> Texture {
    let image = Image::from_fn([256, 1], |entry, _| color(entry));
    Texture::new(image).with_filter(Filter::Nearest).with_wrap(Wrap::Clamp)
}

impl FromStr for Colormap {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (wanted, is_reversed) =
            name.trim().strip_suffix("_r").map_or((name.trim(), false), |it| (it, true));
        let wanted = if wanted.eq_ignore_ascii_case("grey") { "gray" } else { wanted };
        let found = Self::names().iter().position(|known| known.eq_ignore_ascii_case(wanted));
        found.map(|index| Self::numbered(index, is_reversed).clone()).ok_or_else(|| {
            let known = Self::names().join(", ");
            Error::argument(
                "colormap",
                format!("unknown name {name:?}; choose from {known}, with _r to reverse"),
            )
        })
    }
}
