//! The queue from the drawing thread to the encoder. A few buffers go round it.

use glisk_paint::Image;
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// One being encoded, one waiting and one being filled.
const BUFFERS: usize = 3;

/// The drawing thread's end.
#[derive(Debug)]
pub struct Queue {
    full: SyncSender<Image>,
    empty: Receiver<Image>,
}

/// The encoder's end.
pub struct Frames {
    full: Receiver<Image>,
    empty: SyncSender<Image>,
    current: Image,
    /// `current` has been measured and not yet handed out.
    peeked: bool,
    /// The size to which frames are fitted, once the encoder has asked for it.
    size: Option<[u32; 2]>,
}

pub fn queue() -> (Queue, Frames) {
    let (send_full, full) = sync_channel(BUFFERS);
    let (send_empty, empty) = sync_channel(BUFFERS);
    for _ in 1..BUFFERS {
        let _ = send_empty.send(Image::default());
    }
    let current = Image::default();
    let frames = Frames { full, empty: send_empty, current, peeked: false, size: None };
    (Queue { full: send_full, empty }, frames)
}

impl Queue {
    /// Sends a copy of `frame`. False if the encoder has stopped.
    pub fn send(&self, frame: &Image) -> bool {
        let Ok(mut buffer) = self.empty.recv() else { return false };
        if buffer.size() == frame.size() {
            buffer.pixels_mut().copy_from_slice(frame.pixels());
        } else {
            buffer = frame.clone();
        }
        self.full.send(buffer).is_ok()
    }
}

impl Frames {
    /// Waits for the first frame, and fits all later ones to its size. It stays in the queue.
    pub fn first(&mut self) -> io::Result<&Image> {
        let size = self.next().ok_or_else(|| io::Error::other("no frame was recorded"))?.size();
        (self.size, self.peeked) = (Some(size), true);
        Ok(&self.current)
    }

    /// Waits for the next frame. `None` ends the film.
    pub fn next(&mut self) -> Option<&Image> {
        if !std::mem::take(&mut self.peeked) {
            let mut frame = self.full.recv().ok()?;
            if let Some(size) = self.size.filter(|&size| size != frame.size()) {
                frame = letterbox(frame, size)?;
            }
            let _ = self.empty.send(std::mem::replace(&mut self.current, frame));
        }
        Some(&self.current)
    }
}

/// Scales `frame` to fit `size` with its proportions kept, between bars of its corner's colour.
fn letterbox(frame: Image, size: [u32; 2]) -> Option<Image> {
    let from = frame.size();
    let [across, down] = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(from[axis]));
    let [width, height] =
        from.map(|length| (f64::from(length) * across.min(down)).round().max(1.0) as u32);
    let mut boxed = RgbaImage::from_pixel(size[0], size[1], Rgba(frame.pixel(0, 0).to_array()));
    let source = RgbaImage::from_raw(from[0], from[1], frame.into_bytes())?;
    let scaled = imageops::resize(&source, width, height, FilterType::Triangle);
    let (left, top) = ((size[0] - width) / 2, (size[1] - height) / 2);
    imageops::replace(&mut boxed, &scaled, left.into(), top.into());
    Image::new(size, boxed.into_raw()).ok()
}
