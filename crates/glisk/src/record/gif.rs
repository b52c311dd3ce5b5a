//! GIF: each frame holds only the pixels that changed, in a palette of its own.

use super::Frames;
use super::palette::Palette;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use glisk_formats::PendingFile;
use glisk_paint::Color;
use std::io;

/// Delays are whole hundredths of a second, and players stretch any under two.
pub const MAX_FPS: f64 = 50.0;

pub fn encode(frames: &mut Frames, fps: f64, file: &mut PendingFile) -> io::Result<()> {
    let first = frames.first()?;
    // A pixel cannot turn transparent again unless every frame starts afresh.
    let opaque = first.is_opaque();
    let [Ok(width), Ok(height)] = first.size().map(u16::try_from) else {
        return Err(io::Error::other("a GIF is at most 65535 pixels a side; record an .apng"));
    };
    let mut encoder = Encoder::new(file, width, height, &[]).map_err(to_io)?;
    encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;

    let (mut palette, mut shown, mut indices) = (Palette::default(), Vec::new(), Vec::new());
    let mut number = 0.0;
    while let Some(image) = frames.next() {
        let delay = (start(number + 1.0, fps) - start(number, fps)) as u16;
        number += 1.0;
        if delay == 0 {
            continue;
        }
        let pixels = image.pixels();
        let painted = |index: usize| match opaque {
            true => shown.get(index) != Some(&pixels[index]),
            false => pixels[index].a >= 128,
        };
        palette.fit((0..pixels.len()).filter(|&index| painted(index)).map(|index| pixels[index]));
        let clear = palette.colors().len() as u8;
        indices.clear();
        indices.extend(
            (0..pixels.len()).map(|i| if painted(i) { palette.index(pixels[i]) } else { clear }),
        );
        let colors = palette.colors().iter().chain([&Color::BLACK]);
        let frame = Frame {
            width,
            height,
            delay,
            dispose: if opaque { DisposalMethod::Keep } else { DisposalMethod::Background },
            transparent: Some(clear),
            palette: Some(colors.flat_map(|color| [color.r, color.g, color.b]).collect()),
            buffer: indices.as_slice().into(),
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(to_io)?;
        shown.clear();
        shown.extend_from_slice(pixels);
    }
    encoder.into_inner().map(drop).map_err(to_io)
}

/// When frame `number` starts, in hundredths of a second. Rounding the starts rather than the
/// delays keeps the film's length. Above the highest rate some frames get no time at all.
fn start(number: f64, fps: f64) -> f64 {
    if fps <= MAX_FPS {
        (number * 100.0 / fps).round()
    } else {
        (number * MAX_FPS / fps).ceil() * 2.0
    }
}

fn to_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
