//! OpenEXR: the first layer that has colour or luminance. Its blocks are decoded on all cores.

use super::{Decoder, MAX_IMAGE_PIXELS};
use crate::ParseResult;
use exr::block::UncompressedBlock;
use exr::block::chunk::Chunk;
use exr::block::reader::Reader;
use exr::math::Vec2;
use exr::meta::MetaData;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use glisk_core::{lock, parallel};
use image::{ColorType, DynamicImage, Rgb32FImage, Rgba32FImage};
use std::io::Cursor;
use std::ops::Range;
use std::sync::Mutex;

/// The limit on a layer's data, in bytes. All its channels are decompressed, though few are kept.
const MAX_LAYER_BYTES: u64 = 16 * MAX_IMAGE_PIXELS;

pub fn open(bytes: &[u8]) -> ParseResult<Decoder<'_>> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(describe)?;
    let is_image = |header: &Header| {
        !header.deep && (["R", "G", "B"].iter().all(|name| has(header, name)) || has(header, "Y"))
    };
    let layer = reader.headers().iter().position(is_image);
    let layer = layer.ok_or("the OpenEXR image has no channels called R, G and B, or Y")?;
    let header = &reader.headers()[layer];
    let Vec2(width, height) = header.layer_size;
    let layer_bytes =
        (width as u64 * height as u64).saturating_mul(header.channels.bytes_per_pixel as u64);
    if layer_bytes > MAX_LAYER_BYTES {
        return Err(format!(
            "its {width}x{height} pixels take {layer_bytes} bytes, over the limit of {MAX_LAYER_BYTES}"
        ));
    }
    // Each thread has a block in up to four forms at once.
    let threads = parallel::pool().map_or(1, |pool| pool.current_num_threads());
    let block_bytes = (header.max_block_byte_size() as u64).saturating_mul(threads as u64);
    let Vec2(width, height) = header.shared_attributes.display_window.size;
    let (size, has_alpha) = ([width as u32, height as u32], has(header, "A"));
    Ok(Decoder {
        size,
        color_type: if has_alpha { ColorType::Rgba32F } else { ColorType::Rgb32F },
        scratch_bytes: 4 * block_bytes.min(layer_bytes),
        orientation: None,
        icc_profile: None,
        read: Box::new(move || read(reader, layer, size, has_alpha).map_err(describe)),
    })
}

fn has(header: &Header, name: &str) -> bool {
    header.channels.list.iter().any(|channel| channel.name == *name)
}

fn describe(error: exr::error::Error) -> String {
    match error {
        exr::error::Error::NotSupported(feature) => format!("OpenEXR's {feature} is not read"),
        other => format!("the OpenEXR image is damaged: {other}"),
    }
}

fn read(
    reader: Reader<Cursor<&[u8]>>,
    layer: usize,
    [width, height]: [u32; 2],
    has_alpha: bool,
) -> exr::error::Result<DynamicImage> {
    let (meta, channels) = (reader.meta_data().clone(), 3 + usize::from(has_alpha));
    let is_wanted = |_: &MetaData, _, block: exr::block::BlockIndex| {
        block.layer == layer && block.level == Vec2(0, 0)
    };
    let samples = Mutex::new(vec![0.0; width as usize * height as usize * channels]);
    let read_chunk = |chunk: exr::error::Result<Chunk>| {
        let chunk = chunk?;
        if chunk.layer_index != layer {
            return Err(exr::error::Error::Invalid("a block is of another layer".into()));
        }
        let block = UncompressedBlock::decompress_chunk(chunk, &meta, false)?;
        copy_block(&block, &meta.headers[layer], channels, &mut lock(&samples));
        Ok(())
    };
    parallel::fold(reader.filter_chunks(false, is_wanted)?, read_chunk, Ok(()), Result::and)?;
    let samples = std::mem::take(&mut *lock(&samples));
    Ok(match has_alpha {
        true => {
            let mut rgba = Rgba32FImage::from_raw(width, height, samples).unwrap_or_default();
            rgba.pixels_mut().for_each(|pixel| pixel.0 = super::unpremultiply(pixel.0));
            rgba.into()
        }
        false => Rgb32FImage::from_raw(width, height, samples).unwrap_or_default().into(),
    })
}

/// Copies the part of a block that lies in the display window to `output`, the whole window.
fn copy_block(block: &UncompressedBlock, header: &Header, channels: usize, output: &mut [f32]) {
    let window = header.shared_attributes.display_window;
    let (Vec2(width, height), corner) = (window.size, header.own_attributes.layer_position);
    let left = i64::from(corner.0) - i64::from(window.position.0);
    let top = i64::from(corner.1) - i64::from(window.position.1);
    for line in block.lines(&header.channels) {
        let channel = &header.channels.list[line.location.channel];
        let slots: Range<usize> = match channel.name.bytes() {
            b"R" => 0..1,
            b"G" => 1..2,
            b"B" => 2..3,
            b"A" => 3..4,
            b"Y" if !has(header, "R") => 0..3,
            _ => continue,
        };
        let Vec2(x, y) = line.location.position;
        let (x, y) = (left + x as i64, top + y as i64);
        if !(0..height as i64).contains(&y) {
            continue;
        }
        let row = output[y as usize * width * channels..][..width * channels].chunks_mut(channels);
        let values = line.value.chunks_exact(channel.sample_type.bytes_per_sample());
        for (pixel, bytes) in row.skip(x.max(0) as usize).zip(values.skip((-x).max(0) as usize)) {
            pixel[slots.clone()].fill(match channel.sample_type {
                SampleType::F16 => half::f16::from_ne_bytes(bytes.as_chunks().0[0]).to_f32(),
                SampleType::F32 => f32::from_ne_bytes(bytes.as_chunks().0[0]),
                SampleType::U32 => u32::from_ne_bytes(bytes.as_chunks().0[0]) as f32,
            });
        }
    }
}
