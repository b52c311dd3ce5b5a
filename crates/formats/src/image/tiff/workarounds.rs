//! Valid TIFFs that the decoder refuses or misreads. It is given an edited copy of such a file.

use super::Reader;
use crate::MAX_IMAGE_PIXELS;
use std::borrow::Cow;
use std::io::Cursor;
use tiff::decoder::ChunkType;
use tiff::tags::{CompressionMethod, PhotometricInterpretation, PlanarConfiguration, Tag};
use tiff::{TiffError, TiffFormatError, TiffResult};

/// Returns a reader of the first page, whose height may be padded, and the page's true size.
pub fn open(file: &[u8]) -> TiffResult<(Reader<'_>, [u32; 2])> {
    let mut reader = Reader::new(Cursor::new(file.into()))?;
    let (width, height) = reader.dimensions()?;
    let directory = reader.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    let mut copy = Cow::Borrowed(file);
    // It refuses a palette, so the indices are called grey levels.
    if has_palette(&mut reader) {
        let gray = PhotometricInterpretation::BlackIsZero.to_u16().into();
        set_tag(copy.to_mut(), directory, Tag::PhotometricInterpretation, gray);
    }
    // It writes the bottom tiles' padding past the end of every plane but the first.
    let is_planar =
        has(&mut reader, Tag::PlanarConfiguration, PlanarConfiguration::Planar.to_u16());
    if is_planar && reader.get_chunk_type() == ChunkType::Tile {
        let rows = height.checked_next_multiple_of(reader.chunk_dimensions().1);
        let rows = rows.filter(|&rows| u64::from(rows) * u64::from(width) <= MAX_IMAGE_PIXELS);
        set_tag(copy.to_mut(), directory, Tag::ImageLength, rows.ok_or(TiffError::LimitsExceeded)?);
    }
    // It ignores the order of bits, and scanners often put the lowest first.
    let is_jpeg = has(&mut reader, Tag::Compression, CompressionMethod::ModernJPEG.to_u16());
    if has(&mut reader, Tag::FillOrder, 2) && !is_jpeg {
        reverse_bits(&mut reader, copy.to_mut())?;
    }
    if let Cow::Owned(_) = copy {
        reader = Reader::new(Cursor::new(copy))?;
    }
    Ok((reader, [width, height]))
}

/// Returns the page's colour map, if its samples are indices.
pub fn palette(file: &[u8]) -> TiffResult<Option<Vec<u16>>> {
    let mut reader = Reader::new(Cursor::new(file.into()))?;
    has_palette(&mut reader).then(|| reader.get_tag_u16_vec(Tag::ColorMap)).transpose()
}

fn has(reader: &mut Reader, tag: Tag, value: u16) -> bool {
    reader.get_tag_unsigned(tag).ok() == Some(value)
}

fn has_palette(reader: &mut Reader) -> bool {
    has(reader, Tag::PhotometricInterpretation, PhotometricInterpretation::RGBPalette.to_u16())
}

/// Gives a tag of one value, in the directory at the offset `directory`, another of 32 bits.
fn set_tag(file: &mut [u8], directory: usize, tag: Tag, value: u32) {
    const LONG: u16 = 4;
    let (word, value) = match file[0] {
        b'M' => (u16::to_be_bytes as fn(u16) -> [u8; 2], value.to_be_bytes()),
        _ => (u16::to_le_bytes as _, value.to_le_bytes()),
    };
    // The sizes of a directory's count and of an entry, and the offset of an entry's value.
    let (count, entry, offset) = if file[2..4] == word(43) { (8, 20, 12) } else { (2, 12, 8) };
    let mut entries = file[directory + count..].chunks_exact_mut(entry);
    if let Some(entry) = entries.find(|entry| entry.starts_with(&word(tag.to_u16()))) {
        entry[2..4].copy_from_slice(&word(LONG));
        entry[offset..][..4].copy_from_slice(&value);
    }
}

/// Reverses each byte of the strips or tiles.
fn reverse_bits(reader: &mut Reader, file: &mut [u8]) -> TiffResult<()> {
    let [offsets, lengths] = match reader.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let (offsets, lengths) = (reader.get_tag_u64_vec(offsets)?, reader.get_tag_u64_vec(lengths)?);
    let mut chunks = Vec::from_iter(offsets.into_iter().zip(lengths));
    chunks.sort_unstable();
    // Chunks may share their bytes, which must be reversed only once.
    let mut done = 0;
    for (offset, length) in chunks {
        let end = offset.saturating_add(length).max(done);
        let bytes = file.get_mut(offset.max(done) as usize..end as usize);
        let bytes = bytes.ok_or(TiffFormatError::InconsistentSizesEncountered)?;
        bytes.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        done = end;
    }
    Ok(())
}
