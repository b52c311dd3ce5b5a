//! Decoding PNG, JPEG, BMP, TGA and GIF images.

mod hdr;

pub use hdr::HdrImage;

use crate::{Load, ParseResult};
use glisk_paint::{Error, Image, Result, Texture};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;
use std::path::Path;

/// The maximum number of pixels in an image file: 16384 x 16384.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 28;

/// Reads the header, checks the size that it declares, and returns a decoder for the pixels.
pub(crate) fn open(bytes: &[u8]) -> ParseResult<impl ImageDecoder + '_> {
    const EXPECTED: &str = "expected a PNG, JPEG, BMP, TGA or GIF image";
    let format = image::guess_format(bytes).ok();
    // TGA has no signature, and its first bytes can match the signature of an ICO file.
    let format = format.filter(|&format| format != ImageFormat::Ico);
    if format == Some(ImageFormat::OpenExr) && !cfg!(feature = "codecs") {
        return Err("reading OpenEXR needs Glisk's cargo feature `codecs`".into());
    }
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

/// Checks that `bytes` of memory can be allocated. A small file can decode to gigabytes, and a
/// failed allocation inside a decoder would abort the process.
pub(crate) fn check_memory(bytes: u64) -> ParseResult<()> {
    glisk_core::check_memory("pixels", bytes.try_into().unwrap_or(usize::MAX), 1)
        .map_err(|_| format!("there is not enough memory for {} MiB of pixels", bytes >> 20))
}

/// Decodes to 8-bit RGBA, without applying the Exif orientation.
pub(crate) fn decode(decoder: impl ImageDecoder) -> ParseResult<Image> {
    let (width, height) = decoder.dimensions();
    let count = width as usize * height as usize;
    let needs_one_buffer = matches!(decoder.color_type(), ColorType::Rgb8 | ColorType::Rgba8);
    check_memory(4 * count as u64 + if needs_one_buffer { 0 } else { decoder.total_bytes() })?;
    let rgba = if decoder.color_type() == ColorType::Rgb8 {
        // Most textures are RGB. Expanding them in place avoids a second buffer.
        let mut rgba = vec![0; count * 4];
        decoder.read_image(&mut rgba[..count * 3]).map_err(|error| error.to_string())?;
        expand_rgb_to_rgba(&mut rgba);
        rgba
    } else {
        let image = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
        image.into_rgba8().into_raw()
    };
    Image::new([width, height], rgba).map_err(|error| error.to_string())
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

/// Cameras store a photograph in the sensor's orientation, with an Exif tag that says how to rotate
/// it.
fn upright(mut image: DynamicImage, orientation: Option<Orientation>) -> DynamicImage {
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    image
}

impl Load for Image {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        let to_error = |problem| Error::format(path, problem);
        let mut decoder = open(bytes).map_err(to_error)?;
        let orientation = decoder.orientation().ok();
        let stored = decode(decoder).map_err(to_error)?;
        let [width, height] = stored.size();
        let pixels = RgbaImage::from_raw(width, height, stored.into_bytes()).unwrap_or_default();
        let oriented = upright(pixels.into(), orientation);
        Self::new([oriented.width(), oriented.height()], oriented.into_bytes())
    }
}

impl Load for Texture {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        Image::from_bytes_at(bytes, path).map(Self::new)
    }
}
