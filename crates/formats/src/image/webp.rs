//! WebP, lossy and lossless. An animation gives its first frame.

use super::{Decoder, TRUNCATED, common};
use crate::ParseResult;
use image::ColorType;
use image::metadata::Orientation;
use image_webp::{DecodingError, WebPDecoder};
use std::io::Cursor;

pub fn open(bytes: &[u8]) -> ParseResult<Decoder<'_>> {
    // The decoder pads a lossy image that ends early. The header's size leaves out its first 8
    // bytes, and counts a byte of padding that some writers omit.
    let declared = bytes.get(4..8).and_then(|size| size.try_into().ok()).map(u32::from_le_bytes);
    if declared.is_none_or(|size| u64::from(size) + 8 > bytes.len() as u64 + 1) {
        return Err(TRUNCATED.into());
    }
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(describe)?;
    // A metadata chunk is allocated at the length that it declares.
    decoder.set_memory_limit(bytes.len());
    let (width, height) = decoder.dimensions();
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    // Lossy alpha is a lossless image beside the YUV planes. An animation adds a frame and a canvas.
    let scratch_per_pixel = match (decoder.is_animated(), decoder.has_alpha()) {
        (true, _) => 15,
        (false, true) => 7,
        (false, false) => 4,
    };
    Ok(Decoder {
        size: [width, height],
        color_type: ColorType::Rgba8,
        scratch_bytes: u64::from(width) * u64::from(height) * scratch_per_pixel,
        // Some writers keep the prefix that Exif has in a JPEG.
        orientation: Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif)),
        icc_profile: decoder.icc_profile().ok().flatten(),
        read: Box::new(move || {
            if !decoder.has_alpha() {
                return common::read_rgb([width, height], |rgb| {
                    decoder.read_image(rgb).map_err(describe)
                });
            }
            let mut rgba = image::RgbaImage::new(width, height);
            decoder.read_image(&mut rgba).map_err(describe).map(|()| rgba.into())
        }),
    })
}

fn describe(error: DecodingError) -> String {
    format!("the WebP image is damaged: {error}")
}
