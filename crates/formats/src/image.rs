//! PNG, JPEG, BMP, TGA and GIF.

use crate::{Load, Parsed};
use glisk_paint::{Error, Image, Result, Texture};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;
use std::path::Path;

/// The most pixels that an image file may hold: 16384 x 16384.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 28;

/// Reads the header, and checks the size that it declares.
pub(crate) fn open(bytes: &[u8]) -> Parsed<impl ImageDecoder + '_> {
    const EXPECTED: &str = "expected a PNG, JPEG, BMP, TGA or GIF image";
    let format = image::guess_format(bytes).ok();
    // TGA has no signature, and its first bytes can equal those of an icon.
    let format = format.filter(|&format| format != ImageFormat::Ico);
    if let Some(format) = format.filter(|format| !format.reading_enabled()) {
        return Err(format!("{EXPECTED}, got {format:?}"));
    }
    let reader = ImageReader::with_format(Cursor::new(bytes), format.unwrap_or(ImageFormat::Tga));
    let decoder = reader.into_decoder().map_err(|error| match format {
        Some(_) => error.to_string(),
        None => EXPECTED.into(),
    })?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(format!("the image is {width}x{height}, which is no pixels"));
    }
    if pixels > MAX_IMAGE_PIXELS || decoder.total_bytes() > MAX_IMAGE_PIXELS * 4 {
        return Err(format!(
            "the image is {width}x{height}, over the limit of {MAX_IMAGE_PIXELS} pixels \
             (half that at 16 bits); scale it down"
        ));
    }
    Ok(decoder)
}

/// A small file can decode to gigabytes, and a decoder that cannot have them ends the process.
pub(crate) fn check_memory(bytes: u64) -> Parsed<()> {
    glisk_paint::check_memory("pixels", bytes.try_into().unwrap_or(usize::MAX), 1)
        .map_err(|_| format!("there is not enough memory for {} MiB of pixels", bytes >> 20))
}

/// Decodes the rows in the order in which they are stored.
pub(crate) fn decode(decoder: impl ImageDecoder) -> Parsed<Image> {
    let (width, height) = decoder.dimensions();
    let count = width as usize * height as usize;
    let is_direct = matches!(decoder.color_type(), ColorType::Rgb8 | ColorType::Rgba8);
    check_memory(4 * count as u64 + if is_direct { 0 } else { decoder.total_bytes() })?;
    let rgba = if decoder.color_type() == ColorType::Rgb8 {
        // The usual texture, widened in place to save a second buffer.
        let mut rgba = vec![0; count * 4];
        decoder.read_image(&mut rgba[..count * 3]).map_err(|error| error.to_string())?;
        widen(&mut rgba);
        rgba
    } else {
        let image = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
        image.into_rgba8().into_raw()
    };
    Image::new([width, height], rgba).map_err(|error| error.to_string())
}

/// Spreads the RGB at the start of `bytes` over all of it, as opaque RGBA.
fn widen(bytes: &mut [u8]) {
    const RUN: usize = 1024;
    // With a spare byte, the last pixel too can be read as a whole word.
    let mut narrow = [0; RUN * 3 + 1];
    let count = bytes.len() / 4;
    for start in (0..count).step_by(RUN).rev() {
        let end = count.min(start + RUN);
        narrow[..(end - start) * 3].copy_from_slice(&bytes[start * 3..end * 3]);
        for (wide, at) in bytes[start * 4..end * 4].as_chunks_mut().0.iter_mut().zip(0..RUN) {
            let word = u32::from_le_bytes(std::array::from_fn(|channel| narrow[at * 3 + channel]));
            *wide = (word | 0xff00_0000).to_le_bytes();
        }
    }
}

impl Load for Image {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        let failed = |problem| Error::format(path, problem);
        let mut decoder = open(bytes).map_err(failed)?;
        // Cameras store a photograph as the sensor saw it, and note which way is up.
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let stored = decode(decoder).map_err(failed)?;
        let [width, height] = stored.size();
        let pixels = RgbaImage::from_raw(width, height, stored.into_bytes()).unwrap_or_default();
        let mut upright = DynamicImage::from(pixels);
        upright.apply_orientation(orientation);
        Self::new([upright.width(), upright.height()], upright.into_bytes())
    }
}

impl Load for Texture {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        Image::from_bytes_at(bytes, path).map(Self::new)
    }
}
