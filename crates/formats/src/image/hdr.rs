//! Images of linear light, for lighting a scene.

use super::{open, upright};
use crate::{Load, ParseResult};
use glisk_paint::{Environment, Error, Result, srgb_to_linear};
use image::DynamicImage;
use std::path::Path;

/// An image of linear light, whose values may exceed 1. It is read with [`Load`].
///
/// Radiance (`.hdr`), OpenEXR and floating-point TIFF files hold linear light already. Any other
/// image is converted from sRGB, or from its ICC profile. Alpha is dropped.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HdrImage {
    /// The width and height in pixels. Neither is 0.
    pub size: [u32; 2],
    /// Red, green and blue, row by row from the top. Every value is finite and not negative.
    pub pixels: Vec<[f32; 3]>,
}

impl Load for HdrImage {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        read(bytes).map_err(|problem| Error::format(path, problem))
    }
}

impl Load for Environment {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        let HdrImage { size, pixels } = HdrImage::from_bytes_at(bytes, path)?;
        Self::new(size, &pixels).map_err(|error| Error::format(path, error.to_string()))
    }
}

fn read(bytes: &[u8]) -> ParseResult<HdrImage> {
    let decoder = open(bytes)?;
    let (orientation, profile) = (decoder.orientation, decoder.profile());
    let stored = decoder.decode_deep(profile, size_of::<[f32; 3]>() as u64)?;
    let is_linear = matches!(stored, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let mut floats = upright(stored, orientation).into_rgb32f();
    let to_light = |value: f32| match is_linear {
        // A half float overflows to infinity in the sun, so that becomes the largest half float.
        true if value == f32::INFINITY => 65504.0,
        true => value.max(0.0),
        false => srgb_to_linear(value),
    };
    floats.iter_mut().for_each(|value| *value = to_light(*value));
    let size = floats.dimensions().into();
    let pixels = bytemuck::try_cast_vec(floats.into_raw());
    // The cast fails if the buffer has spare room for part of a pixel.
    Ok(HdrImage { size, pixels: pixels.unwrap_or_else(|(_, floats)| floats.as_chunks().0.into()) })
}
