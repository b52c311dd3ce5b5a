//! Animated PNG: lossless, with alpha.

use super::Frames;
use glisk_formats::PendingFile;
use std::io::{self, Seek, Write};

pub fn encode(frames: &mut Frames, fps: f64, file: &mut PendingFile) -> io::Result<()> {
    let size = frames.first()?.size();
    let mut writer = start(&mut *file, size, i32::MAX as u32, fps)?;
    let mut count = 0;
    while let Some(frame) = frames.next() {
        writer.write_image_data(frame.bytes())?;
        count += 1;
    }
    writer.finish()?;

    // The header holds the number of frames, which is known only now.
    let mut header = Vec::new();
    drop(start(&mut header, size, count, fps)?);
    const END_CHUNK_BYTES: usize = 12;
    file.rewind()?;
    file.write_all(&header[..header.len() - END_CHUNK_BYTES])
}

fn start<W: Write>(file: W, size: [u32; 2], count: u32, fps: f64) -> io::Result<png::Writer<W>> {
    let mut encoder = png::Encoder::new(file, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(count, 0)?;
    // The delay is a fraction of two 16-bit numbers, so 29.97 frames a second is 100 / 2997.
    let numerator = if fps < 650.0 { 100.0 } else { 1.0 };
    encoder.set_frame_delay(numerator as u16, (fps * numerator).round() as u16)?;
    Ok(encoder.write_header()?)
}
