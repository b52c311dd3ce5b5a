//! The formats that every build reads: PNG, JPEG, BMP, TGA, GIF and Radiance.

use super::{Decoder, TRUNCATED};
use crate::ParseResult;
use image::codecs::hdr::HdrDecoder;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::io::{Cursor, ErrorKind};

const EXPECTED: &str =
    "expected a PNG, JPEG, WebP, TIFF, BMP, TGA, GIF, KTX2, Radiance or OpenEXR image";

pub fn open(bytes: &[u8]) -> ParseResult<Decoder<'_>> {
    // A Radiance file names its writer after this, and only the lenient decoder takes any name.
    if bytes.starts_with(b"#?") {
        let decoder = HdrDecoder::new_nonstrict(bytes).map_err(describe)?;
        let copy_bytes = decoder.total_bytes();
        return Ok(Decoder { scratch_bytes: copy_bytes, ..wrap(decoder) });
    }
    let format = image::guess_format(bytes).ok();
    // TGA has no signature, and its first bytes can match the signature of an ICO file.
    let format = format.filter(|&format| format != ImageFormat::Ico);
    if let Some(format) = format.filter(|format| !format.reading_enabled()) {
        return Err(format!("{EXPECTED}, got {format:?}"));
    }
    let reader = ImageReader::with_format(Cursor::new(bytes), format.unwrap_or(ImageFormat::Tga));
    reader.into_decoder().map(wrap).map_err(|error| match format {
        Some(_) => describe(error),
        None => EXPECTED.into(),
    })
}

fn wrap<'a>(mut decoder: impl ImageDecoder + 'a) -> Decoder<'a> {
    let (width, height) = decoder.dimensions();
    let is_rgb = decoder.color_type() == ColorType::Rgb8;
    Decoder {
        size: [width, height],
        color_type: if is_rgb { ColorType::Rgba8 } else { decoder.color_type() },
        scratch_bytes: 0,
        orientation: decoder.orientation().ok(),
        icc_profile: decoder.icc_profile().ok().flatten(),
        read: Box::new(move || {
            if !is_rgb {
                return DynamicImage::from_decoder(decoder).map_err(describe);
            }
            read_rgb([width, height], |rgb| decoder.read_image(rgb).map_err(describe))
        }),
    }
}

fn describe(error: image::ImageError) -> String {
    match error {
        image::ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            TRUNCATED.into()
        }
        other => other.to_string(),
    }
}

/// Has `fill` write RGB pixels, and returns them as RGBA. Most textures are RGB, and expanding them
/// in place avoids a second buffer.
pub fn read_rgb(
    [width, height]: [u32; 2],
    fill: impl FnOnce(&mut [u8]) -> ParseResult<()>,
) -> ParseResult<DynamicImage> {
    let count = width as usize * height as usize;
    let mut rgba = vec![0; count * 4];
    fill(&mut rgba[..count * 3])?;
    expand_rgb_to_rgba(&mut rgba);
    Ok(RgbaImage::from_raw(width, height, rgba).unwrap_or_default().into())
}

/// Expands the RGB pixels in the first three quarters of `bytes` to opaque RGBA, in place. It works
/// backwards in blocks, so that no pixel is overwritten before it is read.
fn expand_rgb_to_rgba(bytes: &mut [u8]) {
    const BLOCK_PIXELS: usize = 1024;
    // The extra byte lets the last pixel be read as a `u32`, like the others.
    let mut rgb = [0; BLOCK_PIXELS * 3 + 1];
    let count = bytes.len() / 4;
    for start in (0..count).step_by(BLOCK_PIXELS).rev() {
        let end = count.min(start + BLOCK_PIXELS);
        rgb[..(end - start) * 3].copy_from_slice(&bytes[start * 3..end * 3]);
        for (rgba, pixel) in
            bytes[start * 4..end * 4].as_chunks_mut().0.iter_mut().zip(0..BLOCK_PIXELS)
        {
            let word = u32::from_le_bytes(std::array::from_fn(|channel| rgb[pixel * 3 + channel]));
            *rgba = (word | 0xff00_0000).to_le_bytes();
        }
    }
}
