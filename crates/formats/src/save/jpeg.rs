//! JPEG, encoded on every core.
//!
//! A restart marker resets all of a decoder's state. So bands of rows are encoded as separate
//! pictures, and their scans are joined by those markers under one header.

use glisk_paint::Image;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use std::io::{self, Write};
use std::thread;

const QUALITY: u8 = 92;
/// The side of a block, in pixels.
const BLOCK: usize = 8;
/// About how many blocks make a band. It is fixed, so that every machine writes the same file.
const BAND_BLOCKS: usize = 512;

const MARKER: u8 = 0xff;
const START_OF_FRAME: u8 = 0xc0;
const FIRST_RESTART: u8 = 0xd0;
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;

pub fn write(image: &Image, file: &mut dyn Write) -> io::Result<()> {
    let [Ok(width), Ok(height)] = image.size().map(u16::try_from) else {
        return Err(io::Error::other("a JPEG is at most 65535 pixels a side; save a .png"));
    };
    let (across, row_bytes) = (usize::from(width).div_ceil(BLOCK), usize::from(width) * 4);
    let down = BAND_BLOCKS.div_ceil(across);
    let encode = |band: &[u8]| {
        let mut picture = Vec::new();
        let mut encoder = Encoder::new(&mut picture, QUALITY);
        // Thin coloured lines would bleed if colour were stored more coarsely than brightness.
        encoder.set_sampling_factor(SamplingFactor::F_1_1);
        encoder.set_restart_interval((across * down) as u16);
        let rows = (band.len() / row_bytes) as u16;
        encoder.encode(band, width, rows, ColorType::Rgba).map_err(io::Error::other)?;
        Ok(picture)
    };
    let mut spare = Vec::new();
    let bytes = image.premultiplied_bytes(&mut spare);
    let bands: Vec<_> = bytes.chunks(row_bytes * down * BLOCK).collect();
    let mut pictures = on_every_core(&bands, encode)?;

    let (frame, scan) =
        (segment(&pictures[0], START_OF_FRAME), segment(&pictures[0], START_OF_SCAN));
    pictures[0][frame.start + 5..][..2].copy_from_slice(&height.to_be_bytes());
    file.write_all(&pictures[0][..scan.end])?;
    for (number, picture) in pictures.iter().enumerate() {
        let is_last = number + 1 == pictures.len();
        let ending =
            [MARKER, if is_last { END_OF_IMAGE } else { FIRST_RESTART + number as u8 % 8 }];
        file.write_all(&picture[scan.end..picture.len() - ending.len()])?;
        file.write_all(&ending)?;
    }
    Ok(())
}

/// The threads are new ones, because a pool's would be missing in a forked process.
fn on_every_core(
    bands: &[&[u8]],
    encode: impl Fn(&[u8]) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<Vec<Vec<u8>>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let (own, rest) = bands.split_at(bands.len().div_ceil(cores));
    let work = |run: &[&[u8]]| run.iter().map(|band| encode(band)).collect::<io::Result<Vec<_>>>();
    thread::scope(|scope| {
        let start = |run| thread::Builder::new().spawn_scoped(scope, move || work(run));
        let others = rest.chunks(own.len()).map(start).collect::<io::Result<Vec<_>>>()?;
        let mut pictures = work(own)?;
        for other in others {
            pictures.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(pictures)
    })
}

/// Where the header of one of the encoder's pictures has the segment of `kind`.
fn segment(picture: &[u8], kind: u8) -> std::ops::Range<usize> {
    let mut at = 2;
    loop {
        let end = at + 2 + usize::from(u16::from_be_bytes([picture[at + 2], picture[at + 3]]));
        if picture[at + 1] == kind {
            return at..end;
        }
        at = end;
    }
}
