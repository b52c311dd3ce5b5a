//! Images of linear light, for lighting a scene.

use super::{check_memory, open, upright};
use crate::{Load, ParseResult};
use glisk_paint::{Error, Result, srgb_to_linear};
use image::{DynamicImage, ImageDecoder};
use std::path::Path;

/// An image of linear light, whose values may exceed 1. It is read with [`Load`].
///
/// Radiance (`.hdr`) and OpenEXR files hold linear light already. Any other image is converted from
/// sRGB. Alpha is dropped, and OpenEXR needs the `codecs` feature.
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

fn read(bytes: &[u8]) -> ParseResult<HdrImage> {
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    check_memory(2 * decoder.total_bytes() + 12 * u64::from(width) * u64::from(height))?;
    let orientation = decoder.orientation().ok();
    let stored = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
    let is_linear = matches!(stored, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let floats = upright(stored, orientation).into_rgb32f();
    let to_light = |value: f32| match is_linear {
        // A half float overflows to infinity in the sun, so that becomes the largest half float.
        true if value == f32::INFINITY => 65504.0,
        true => value.max(0.0),
        false => srgb_to_linear(value),
    };
    let pixels = floats.as_chunks::<3>().0.iter().map(|pixel| pixel.map(to_light)).collect();
    Ok(HdrImage { size: floats.dimensions().into(), pixels })
}
