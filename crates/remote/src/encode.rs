//! Finds what changed between two frames, and encodes it for `viewer.js`.

use crate::hub::Frame;
use glisk_core::Image;
use std::borrow::Cow;
use std::sync::Arc;

const JPEG_QUALITY: u8 = 85;
/// The side of a JPEG's block of chroma, in pixels. Areas keep to that grid, so that what has not
/// changed is encoded as it was before, and does not shimmer.
const BLOCK: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quality {
    /// JPEG.
    Lossy,
    /// PNG.
    Exact,
}

/// A rectangle of pixels. `max` is just outside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub min: [u32; 2],
    pub max: [u32; 2],
}

impl Area {
    pub fn whole(image: &Image) -> Self {
        Self { min: [0, 0], max: image.size() }
    }

    /// Returns the blocks in which two images of one size differ.
    pub fn changed(old: &Image, new: &Image) -> Option<Self> {
        let [width, height] = new.size();
        let differ = |y: u32, start: u32, end: u32| {
            let [start, end] = [start, end.min(width)].map(|x| 4 * (y * width + x) as usize);
            old.bytes()[start..end] != new.bytes()[start..end]
        };
        let top = (0..height).find(|&y| differ(y, 0, width))?;
        let bottom = (top..height).rfind(|&y| differ(y, 0, width))? + 1;
        let blocks = || (0..width.div_ceil(BLOCK)).map(|block| block * BLOCK);
        let (mut left, mut right) = (width, 0);
        for y in top..bottom {
            if differ(y, 0, left) {
                left = blocks().find(|&x| differ(y, x, x + BLOCK))?;
            }
            if differ(y, right, width) {
                right = width.min(blocks().rev().find(|&x| differ(y, x, x + BLOCK))? + BLOCK);
            }
        }
        let max = [right, bottom.next_multiple_of(BLOCK).min(height)];
        Some(Self { min: [left, top / BLOCK * BLOCK], max })
    }

    pub fn size(self) -> [u32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}

/// A frame's number, and what is wanted of it.
type Key = (u64, Area, Quality);

/// Keeps its last result, which the other viewers of a moving picture usually need too.
#[derive(Default)]
pub(crate) struct Encoder {
    last: Option<(Key, Arc<[u8]>)>,
    /// How many pictures it has encoded.
    pub count: u64,
}

impl Encoder {
    /// Returns a header and then an image file. The header is little-endian: the frame's width and
    /// height and the area's left and top as `u32`, the scale factor as `f32`, and as a `u32`
    /// whether the cursor is hidden.
    pub fn encode(&mut self, frame: &Frame, area: Area, quality: Quality) -> Arc<[u8]> {
        let key = (frame.number, area, quality);
        if let Some((_, bytes)) = self.last.as_ref().filter(|(last, _)| *last == key) {
            return bytes.clone();
        }
        let ([width, height], [left, top]) = (frame.image.size(), area.min);
        let header = [
            width,
            height,
            left,
            top,
            (frame.scale_factor as f32).to_bits(),
            frame.hides_cursor.into(),
        ];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        write_image(&frame.image, area, quality, &mut bytes);
        self.count += 1;
        self.last.insert((key, bytes.into())).1.clone()
    }
}

/// Appends an image file of `area`. Like a screen, it ignores alpha.
pub(crate) fn write_image(image: &Image, area: Area, quality: Quality, output: &mut Vec<u8>) {
    const CANNOT_FAIL: &str =
        "the area has pixels, no side is over 16384, and the output is memory";
    let [width, height] = area.size();
    let [stride, left, right] = [image.size()[0], area.min[0], area.max[0]].map(|x| 4 * x as usize);
    let band = &image.bytes()[stride * area.min[1] as usize..stride * area.max[1] as usize];
    let rows = band.chunks(stride).map(|row| &row[left..right]);
    match quality {
        Quality::Lossy => {
            let rgba = match right - left == stride {
                true => Cow::Borrowed(band),
                false => Vec::from_iter(rows).concat().into(),
            };
            jpeg_encoder::Encoder::new(output, JPEG_QUALITY)
                .encode(&rgba, width as u16, height as u16, jpeg_encoder::ColorType::Rgba)
                .expect(CANNOT_FAIL)
        }
        Quality::Exact => {
            let mut rgb = Vec::with_capacity(width as usize * height as usize);
            rows.for_each(|row| {
                rgb.extend(row.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]))
            });
            let mut encoder = png::Encoder::new(output, width, height);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            let mut writer = encoder.write_header().expect(CANNOT_FAIL);
            writer.write_image_data(rgb.as_flattened()).expect(CANNOT_FAIL)
        }
    }
}
