//! The contact sheet: one picture that shows every thumbnail with its name.

use super::plan::Job;
use super::threads::lock;
use crate::asset::ViewOptions;
use glisk::glam::{DVec2, UVec2};
use glisk::prelude::*;
use glisk::{Error, Result};
use image::{RgbaImage, imageops};
use std::sync::Mutex;

/// Sizes in pixels. The first three limit the longer side of a cell and of the whole sheet.
const MAX_CELL: f64 = 256.0;
const MIN_CELL: f64 = 48.0;
const MAX_SHEET: f64 = 8192.0;
const LABEL_HEIGHT: f64 = 24.0;
const LABEL_SIZE: f64 = 13.0;
const GAP: f64 = 4.0;

pub struct ContactSheet {
    columns: usize,
    cell: UVec2,
    thumbnails: Mutex<Vec<Option<Image>>>,
}

impl ContactSheet {
    pub fn new(count: usize, picture: [u32; 2]) -> Result<Self> {
        let columns = (count as f64).sqrt().ceil();
        let side = (MAX_SHEET / columns - LABEL_HEIGHT - GAP).min(MAX_CELL);
        if side < MIN_CELL {
            let capacity = (MAX_SHEET / (MIN_CELL + LABEL_HEIGHT + GAP)).floor().powi(2);
            return Err(Error::argument(
                "--sheet",
                format!("holds {capacity} models at most, got {count}"),
            ));
        }
        let picture = UVec2::from(picture).as_dvec2();
        let cell = (picture * (side / picture.max_element()).min(1.0)).as_uvec2().max(UVec2::ONE);
        Ok(Self { columns: columns as usize, cell, thumbnails: Mutex::new(vec![None; count]) })
    }

    pub fn put(&self, index: usize, picture: Image) {
        let [width, height] = picture.size();
        let large = RgbaImage::from_raw(width, height, picture.into_bytes()).unwrap_or_default();
        let small = imageops::thumbnail(&large, self.cell.x, self.cell.y);
        lock(&self.thumbnails)[index] = Image::new(self.cell.into(), small.into_raw()).ok();
    }

    pub fn draw<'a>(
        self,
        canvas: &'a mut Offscreen,
        jobs: &[Job],
        options: &ViewOptions,
    ) -> Result<&'a Image> {
        let cell = self.cell.as_dvec2();
        let step = cell + DVec2::new(GAP, LABEL_HEIGHT + GAP);
        let grid = DVec2::new(self.columns as f64, jobs.len().div_ceil(self.columns) as f64);
        canvas.reset((step * grid + GAP).as_uvec2().into())?;
        let background = options.background();
        canvas.clear(background.mix(Color { a: background.a, ..Color::BLACK }, 0.25));
        let thumbnails = std::mem::take(&mut *lock(&self.thumbnails));
        for (index, (job, thumbnail)) in jobs.iter().zip(thumbnails).enumerate() {
            let corner = step
                * DVec2::new((index % self.columns) as f64, (index / self.columns) as f64)
                + GAP;
            let rect = Rect { min: corner, max: corner + cell };
            match thumbnail {
                Some(thumbnail) => _ = canvas.image(&thumbnail.into(), rect),
                None => {
                    _ = canvas
                        .text("failed", rect.center())
                        .size(LABEL_SIZE)
                        .color(Color::TOMATO)
                        .centered()
                }
            }
            let label = ellipsize(&job.name.to_string_lossy(), cell.x);
            let center = [rect.center().x, rect.max.y + LABEL_HEIGHT / 2.0];
            canvas
                .text(&label, center)
                .math(false)
                .size(LABEL_SIZE)
                .color(options.ink())
                .centered();
        }
        canvas.pixels()
    }
}

/// Shortens `name` from the start, with an ellipsis, until it fits in `width` pixels.
fn ellipsize(name: &str, width: f64) -> String {
    let name = name.replace(char::is_control, " ");
    let ends = name.char_indices().skip(1).map(|(start, _)| format!("…{}", &name[start..]));
    let mut choices = std::iter::once(name.clone()).chain(ends);
    choices.find(|label| Font::default().measure(label, LABEL_SIZE).x <= width).unwrap_or_default()
}
