//! KTX2 textures: Basis Universal's ETC1S and UASTC, and plain 8-bit pixels. Only the largest mipmap
//! level is read.

use super::Decoder;
use crate::ParseResult;
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::metadata::Orientation;
use image::{ColorType, GrayImage, RgbImage, RgbaImage};
use ktx2::{ColorModel, Format, Header, LevelIndex, Reader, SupercompressionScheme};
use std::borrow::Cow;

const DAMAGED: &str = "the KTX2 texture is damaged";

pub fn open(bytes: &[u8]) -> ParseResult<Decoder<'_>> {
    // `Reader` panics on a format descriptor whose blocks are 256 pixels a side.
    let header = bytes.first_chunk().and_then(|header| Header::from_bytes(header).ok());
    let descriptor = header.and_then(|header| bytes.get(header.index.dfd_byte_offset as usize..));
    if descriptor.and_then(|bytes| bytes.get(16..20)).is_some_and(|sides| sides.contains(&255)) {
        return Err(format!("{DAMAGED}: its blocks are 256 pixels a side"));
    }
    let reader = Reader::new(bytes).map_err(|error| format!("{DAMAGED}: {error}"))?;
    let header = reader.header();
    if header.face_count > 1 || header.layer_count > 1 || header.pixel_depth > 1 {
        return Err("is a KTX2 cube map, array or volume, and only a 2D texture is read".into());
    }
    let color_type = match (header.format, reader.color_model()) {
        (None, Some(ColorModel::ETC1S | ColorModel::UASTC)) => ColorType::Rgba8,
        (Some(Format::R8_UNORM | Format::R8_SRGB), _) => ColorType::L8,
        (Some(Format::R8G8B8_UNORM | Format::R8G8B8_SRGB), _) => ColorType::Rgb8,
        (Some(Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB), _) => ColorType::Rgba8,
        (format, model) => {
            let name = format.map(|format| format!("{format:?}"));
            let name = name.or(model.map(|model| format!("{model:?}")));
            return Err(format!(
                "its KTX2 format is {}, and only ETC1S, UASTC and 8-bit R, RGB and RGBA are read",
                name.as_deref().unwrap_or("unspecified")
            ));
        }
    };
    let size = [header.pixel_width, header.pixel_height.max(1)];
    let [width, height] = size.map(u64::from);
    let level_bytes = match header.format {
        Some(_) => (width * height).saturating_mul(color_type.bytes_per_pixel().into()),
        // UASTC has 16 bytes for each block of 4 x 4 pixels.
        None => (width.div_ceil(4) * height.div_ceil(4)).saturating_mul(16),
    };
    let rows_go_up =
        |(key, value): (&str, &[u8])| key == "KTXorientation" && value.starts_with(b"ru");
    Ok(Decoder {
        size,
        color_type,
        // Zstandard's window, the level, and the level's copy in a file for the transcoder.
        scratch_bytes: level_bytes.saturating_mul(3),
        orientation: reader.key_value_data().any(rows_go_up).then_some(Orientation::FlipVertical),
        icc_profile: None,
        read: Box::new(move || {
            let pixels = match (header.format, reader.color_model()) {
                (Some(_), _) => first_level(&reader, level_bytes)?.into_owned(),
                (None, Some(ColorModel::ETC1S)) => transcode(bytes)?,
                (None, _) => {
                    let level = first_level(&reader, level_bytes)?;
                    transcode(&with_first_level(bytes, header, &level))?
                }
            };
            let image = match color_type {
                ColorType::L8 => GrayImage::from_raw(size[0], size[1], pixels).map(Into::into),
                ColorType::Rgb8 => RgbImage::from_raw(size[0], size[1], pixels).map(Into::into),
                _ => RgbaImage::from_raw(size[0], size[1], pixels).map(Into::into),
            };
            image.ok_or_else(|| DAMAGED.into())
        }),
    })
}

/// Returns the first level without its supercompression. It must have `length` bytes.
fn first_level<'a>(reader: &'a Reader<&[u8]>, length: u64) -> ParseResult<Cow<'a, [u8]>> {
    let stored = reader.levels().next().ok_or(DAMAGED)?.data;
    let level = match reader.header().supercompression_scheme {
        None => Cow::Borrowed(stored),
        Some(SupercompressionScheme::Zstandard) => {
            let mut level = vec![0; length as usize];
            let written = ruzstd::decoding::FrameDecoder::new().decode_all(stored, &mut level);
            level.truncate(written.map_err(|error| match error {
                ruzstd::decoding::errors::FrameDecoderError::TargetTooSmall => {
                    format!("{DAMAGED}: it holds more than the {length} bytes that its size needs")
                }
                other => format!("{DAMAGED}: in its Zstandard data: {other}"),
            })?);
            Cow::Owned(level)
        }
        Some(other) => return Err(format!("KTX2's supercompression {other:?} is not read")),
    };
    match level.len() as u64 {
        found if found == length => Ok(level),
        found => Err(format!("{DAMAGED}: it holds {found} bytes, and its size needs {length}")),
    }
}

/// Returns a copy of the file whose first level is `level`, with no supercompression. The transcoder
/// could undo Zstandard itself, but would allocate whatever length and window the file declares.
fn with_first_level(file: &[u8], header: Header, level: &[u8]) -> Vec<u8> {
    let header = Header { supercompression_scheme: None, ..header };
    let [byte_offset, byte_length] = [file.len(), level.len()].map(|length| length as u64);
    let index = LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length };
    let rest = &file[Header::LENGTH + LevelIndex::LENGTH..];
    [&header.as_bytes(), &index.as_bytes()[..], rest, level].concat()
}

/// Decodes a Basis Universal file to RGBA.
fn transcode(file: &[u8]) -> ParseResult<Vec<u8>> {
    Transcoder::new(file)
        .and_then(|texture| texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE))
        .map_err(|_| format!("{DAMAGED}: its Basis Universal data does not decode"))
}
