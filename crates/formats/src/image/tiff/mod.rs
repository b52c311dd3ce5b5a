//! TIFF and BigTIFF: the first page.

mod workarounds;

use super::{Decoder, MAX_IMAGE_PIXELS, unpremultiply};
use crate::ParseResult;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageBuffer, RgbImage, Rgba, RgbaImage};
use std::borrow::Cow;
use std::io::Cursor;
use tiff::TiffError;
use tiff::decoder::{DecodingResult, Limits};
use tiff::tags::{CompressionMethod, SampleFormat, Tag};

type Reader<'a> = tiff::decoder::Decoder<Cursor<Cow<'a, [u8]>>>;

/// What a pixel's samples mean. Alpha may follow them.
enum Model {
    Gray,
    Rgb,
    Cmyk,
    YCbCr,
    /// All the reds, then the greens, then the blues.
    Palette(Vec<u16>),
}

/// How a page stores its pixels.
struct Layout {
    size: [u32; 2],
    /// The rows that each plane stores, including any padding.
    plane_rows: usize,
    model: Model,
    bits: u8,
    channels: usize,
    is_premultiplied: bool,
}

pub fn open(bytes: &[u8]) -> ParseResult<Decoder<'_>> {
    let (mut reader, [width, height]) = workarounds::open(bytes).map_err(describe)?;
    let plane_rows = reader.dimensions().map_err(describe)?.1 as usize;
    let stored = reader.colortype().map_err(describe)?;
    let buffer = reader.image_buffer_layout().map_err(describe)?;
    let model = match stored {
        tiff::ColorType::Gray(_) | tiff::ColorType::Multiband { num_samples: 2, .. } => {
            workarounds::palette(bytes).map_err(describe)?.map_or(Model::Gray, Model::Palette)
        }
        tiff::ColorType::RGB(_) | tiff::ColorType::RGBA(_) => Model::Rgb,
        tiff::ColorType::CMYK(_) | tiff::ColorType::CMYKA(_) => Model::Cmyk,
        tiff::ColorType::YCbCr(_) => Model::YCbCr,
        other => return Err(format!("TIFF's colour type {other:?} is not read")),
    };
    let (bits, channels) = (stored.bit_depth(), usize::from(stored.num_samples()));
    let color_type = match (buffer.sample_format, bits, &model) {
        (SampleFormat::Uint, 1 | 2 | 4 | 8, Model::Gray) => ColorType::La8,
        (SampleFormat::Uint, 16, Model::Gray) => ColorType::La16,
        (SampleFormat::Uint, 1 | 2 | 4 | 8, _) => ColorType::Rgba8,
        (SampleFormat::Uint, 16, _) => ColorType::Rgba16,
        (SampleFormat::IEEEFP, 16 | 32 | 64, _) => ColorType::Rgba32F,
        (format, ..) => return Err(format!("TIFF's {bits}-bit {format:?} samples are not read")),
    };
    check_chunks(&mut reader, bytes)?;
    let extra_samples = reader.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
    let is_premultiplied = extra_samples.first() == Some(&1);
    let layout =
        Layout { size: [width, height], plane_rows, model, bits, channels, is_premultiplied };
    let orientation = reader.get_tag_unsigned(Tag::Orientation).ok();
    Ok(Decoder {
        size: layout.size,
        color_type,
        scratch_bytes: buffer.complete_len as u64,
        orientation: orientation.and_then(Orientation::from_exif),
        icc_profile: reader.get_tag_u8_vec(Tag::IccProfile).ok(),
        read: Box::new(move || {
            // The tags were read within the default limits, and the pixels have been checked.
            let (mut reader, mut samples) =
                (reader.with_limits(Limits::unlimited()), DecodingResult::U8(Vec::new()));
            let buffer = reader.read_image_to_buffer(&mut samples).map_err(describe)?;
            let is_plain =
                matches!(layout.model, Model::Rgb) && buffer.planes == 1 && !is_premultiplied;
            // The usual kind needs no conversion.
            let image = match samples {
                DecodingResult::U8(bytes) if is_plain && channels == 3 => {
                    RgbImage::from_raw(width, height, bytes).map(DynamicImage::from)
                }
                DecodingResult::U8(bytes) if is_plain => {
                    RgbaImage::from_raw(width, height, bytes).map(DynamicImage::from)
                }
                _ => Some(layout.convert(&samples, buffer.planes > 1, color_type)),
            };
            image.ok_or_else(|| "the TIFF image is damaged: it has too few samples".into())
        }),
    })
}

fn describe(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(cause) => format!("this kind of TIFF is not read: {cause}"),
        TiffError::LimitsExceeded => "the TIFF image's tiles or tags are over the limit".into(),
        TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            super::TRUNCATED.into()
        }
        other => format!("the TIFF image is damaged: {other}"),
    }
}

/// Checks the sizes of the strips or tiles, which the image's own size does not bound. The decoder
/// allocates whatever they declare.
fn check_chunks(reader: &mut Reader, file: &[u8]) -> ParseResult<()> {
    /// Writers pad a small image to a whole tile, of up to this many pixels a side.
    const PADDED_SIDE: u32 = 4096;
    let (image_width, image_height) = reader.dimensions().map_err(describe)?;
    let (width, mut height) = reader.chunk_dimensions();
    let mut offsets = Tag::TileOffsets;
    if reader.get_chunk_type() == tiff::decoder::ChunkType::Strip {
        (height, offsets) = (height.min(image_height), Tag::StripOffsets);
    }
    let samples: u64 = reader.get_tag_unsigned(Tag::SamplesPerPixel).unwrap_or(1);
    let is_padded = |tile: u32, side: u32| tile / 2 <= side || tile <= PADDED_SIDE;
    let rows = u64::from(image_height.max(height));
    let padded_samples = (u64::from(image_width.max(width)) * rows).saturating_mul(samples);
    if !is_padded(width, image_width) || !is_padded(height, image_height) {
        return Err(format!("its tiles are {width}x{height}, far larger than the image"));
    }
    if samples > 8 && padded_samples > 4 * MAX_IMAGE_PIXELS {
        return Err(format!(
            "it has {padded_samples} samples, over the limit of {}",
            4 * MAX_IMAGE_PIXELS
        ));
    }
    if reader.get_tag_unsigned(Tag::Compression).ok()
        != Some(CompressionMethod::ModernJPEG.to_u16())
    {
        return Ok(());
    }
    // A JPEG may be padded to whole blocks, of up to 16 pixels a side.
    let fits = |[x, y]: [u32; 2]| x <= width.saturating_add(16) && y <= height.saturating_add(16);
    let offsets = reader.get_tag_u64_vec(offsets).map_err(describe)?;
    match offsets
        .iter()
        .all(|&offset| file.get(offset as usize..).and_then(jpeg_size).is_some_and(fits))
    {
        true => Ok(()),
        false => Err(format!("the TIFF image is damaged: its JPEG data is not {width}x{height}")),
    }
}

/// Returns the width and height in a JPEG's start-of-frame segment.
fn jpeg_size(jpeg: &[u8]) -> Option<[u32; 2]> {
    let mut rest = jpeg.get(2..)?;
    // A few tables and comments may come first.
    for _ in 0..64 {
        let word = |at: usize| Some(u16::from_be_bytes(*rest.get(at..)?.first_chunk()?));
        match word(0)? {
            0xffc0..=0xffc2 => return Some([word(7)?.into(), word(5)?.into()]),
            0xffc4 | 0xffdb | 0xffdd | 0xffe0..=0xfffe => {
                rest = rest.get(2 + usize::from(word(2)?)..)?
            }
            _ => break,
        }
    }
    None
}

impl Layout {
    fn convert(&self, samples: &DecodingResult, is_planar: bool, to: ColorType) -> DynamicImage {
        let (bits, width) = (usize::from(self.bits), self.size[0] as usize);
        // Each row starts on a whole byte.
        let row_samples = width * if is_planar { 1 } else { self.channels };
        let row_samples = (row_samples * bits).next_multiple_of(8) / bits;
        let index = |x: u32, y: u32, channel: usize| match is_planar {
            true => (channel * self.plane_rows + y as usize) * row_samples + x as usize,
            false => y as usize * row_samples + x as usize * self.channels + channel,
        };
        let largest = ((1u32 << bits.min(16)) - 1) as f32;
        let sample = |index: usize| match samples {
            DecodingResult::U8(bytes) => {
                let bit = index as u64 * bits as u64;
                f32::from(bytes[(bit / 8) as usize] << (bit % 8) >> (8 - bits)) / largest
            }
            DecodingResult::U16(words) => f32::from(words[index]) / largest,
            DecodingResult::F16(floats) => floats[index].to_f32(),
            DecodingResult::F32(floats) => floats[index],
            DecodingResult::F64(floats) => floats[index] as f32,
            _ => unreachable!("other types are refused with the header"),
        };
        let pixel = |x, y| {
            let stored =
                |channel| if channel < self.channels { sample(index(x, y, channel)) } else { 1.0 };
            let rgba = self.model.to_rgba(stored, largest);
            if self.is_premultiplied { unpremultiply(rgba) } else { rgba }
        };
        let byte = |x, y| pixel(x, y).map(|value| (value * 255.0 + 0.5) as u8);
        let word = |x, y| pixel(x, y).map(|value| (value * 65535.0 + 0.5) as u16);
        fn gray<T>([gray, _, _, alpha]: [T; 4]) -> image::LumaA<T> {
            image::LumaA([gray, alpha])
        }
        let [width, height] = self.size;
        match to {
            ColorType::La8 => ImageBuffer::from_fn(width, height, |x, y| gray(byte(x, y))).into(),
            ColorType::La16 => ImageBuffer::from_fn(width, height, |x, y| gray(word(x, y))).into(),
            ColorType::Rgba8 => ImageBuffer::from_fn(width, height, |x, y| Rgba(byte(x, y))).into(),
            ColorType::Rgba16 => {
                ImageBuffer::from_fn(width, height, |x, y| Rgba(word(x, y))).into()
            }
            _ => ImageBuffer::from_fn(width, height, |x, y| Rgba(pixel(x, y))).into(),
        }
    }
}

impl Model {
    /// `sample` gives each of a pixel's samples as a fraction of `largest`, and 1 past the last.
    fn to_rgba(&self, sample: impl Fn(usize) -> f32, largest: f32) -> [f32; 4] {
        let first = sample(0);
        match self {
            Self::Gray => [first, first, first, sample(1)],
            Self::Rgb => [first, sample(1), sample(2), sample(3)],
            Self::Cmyk => {
                let [r, g, b] = [0, 1, 2].map(|ink| (1.0 - sample(ink)) * (1.0 - sample(3)));
                [r, g, b, sample(4)]
            }
            // BT.601 over the full range, as in a JPEG.
            Self::YCbCr => {
                let [cb, cr] = [1, 2].map(|channel| sample(channel) - 128.0 / 255.0);
                [
                    first + 1.402 * cr,
                    first - 0.344_136 * cb - 0.714_136 * cr,
                    first + 1.772 * cb,
                    1.0,
                ]
            }
            Self::Palette(colors) => {
                let entry = (first * largest).round() as usize;
                let level = |channel| colors.get(channel * (colors.len() / 3) + entry);
                // Writers widen a byte by 256 or by 257, and the high byte is exact for both.
                let [r, g, b] = [0, 1, 2].map(|at| f32::from(level(at).unwrap_or(&0) >> 8) / 255.0);
                [r, g, b, sample(1)]
            }
        }
    }
}
