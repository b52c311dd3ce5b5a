//! GIF: each frame holds only the pixels that changed, in a palette of its own.

use super::Frames;
use super::palette::Palette;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use glisk_formats::PendingFile;
use glisk_paint::Color;
use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// Delays are whole hundredths of a second, and players stretch any under two.
pub const MAX_FPS: f64 = 50.0;
/// Frames compressed at once, each of which takes memory.
const MOST_THREADS: usize = 4;

pub fn encode(frames: &mut Frames, fps: f64, file: &mut PendingFile) -> io::Result<()> {
    let [Ok(width), Ok(height)] = frames.first()?.size().map(u16::try_from) else {
        return Err(io::Error::other("a GIF is at most 65535 pixels a side; record an .apng"));
    };
    let mut encoder = Encoder::new(file, width, height, &[]).map_err(to_io)?;
    encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;

    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let mut write = |(job, dispose): (JoinHandle<Frame>, DisposalMethod)| {
        let frame = job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        encoder.write_lzw_pre_encoded_frame(&Frame { dispose, ..frame }).map_err(to_io)
    };
    let (mut jobs, mut shown, mut number) = (VecDeque::new(), None::<Arc<[Color]>>, 0.0);
    while let Some(image) = frames.next() {
        let delay = (start(number + 1.0, fps) - start(number, fps)) as u16;
        number += 1.0;
        if delay == 0 {
            continue;
        }
        let pixels: Arc<[Color]> = image.pixels().into();
        // A pixel can turn transparent only if the frame before it is cleared away whole.
        let opaque = image.is_opaque();
        let dispose = if opaque { DisposalMethod::Keep } else { DisposalMethod::Background };
        let before = std::mem::replace(&mut shown, opaque.then(|| pixels.clone()));
        if let (false, Some((_, previous))) = (opaque, jobs.back_mut()) {
            *previous = dispose;
        }
        if jobs.len() == threads {
            jobs.pop_front().map(&mut write).transpose()?;
        }
        let frame = Frame { width, height, delay, ..Frame::default() };
        let job = move || compress(frame, &pixels, before.as_deref().filter(|_| opaque));
        jobs.push_back((thread::Builder::new().spawn(job)?, dispose));
    }
    jobs.into_iter().try_for_each(write)?;
    encoder.into_inner().map(drop).map_err(to_io)
}

/// Fills in `frame`. It lies over the pixels that were `shown`, or else over nothing.
fn compress(frame: Frame<'static>, pixels: &[Color], shown: Option<&[Color]>) -> Frame<'static> {
    let painted = |index: usize| match shown {
        Some(shown) => shown.get(index) != Some(&pixels[index]),
        None => pixels[index].a >= 128,
    };
    let palette = Palette::fit((0..pixels.len()).filter(|&i| painted(i)).map(|i| pixels[i]));
    let clear = palette.colors().len() as u8;
    let index = |i| if painted(i) { palette.index(pixels[i]) } else { clear };
    let colors = palette.colors().iter().chain([&Color::BLACK]);
    let mut frame = Frame {
        transparent: Some(clear),
        palette: Some(colors.flat_map(|color| [color.r, color.g, color.b]).collect()),
        buffer: (0..pixels.len()).map(index).collect(),
        ..frame
    };
    frame.make_lzw_pre_encoded();
    frame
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
