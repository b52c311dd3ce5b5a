//! One data series of a chart: its samples and its style.

use super::block::{self, BLOCK_LEN, Block};
use super::history::History;
use crate::numbers::TASK_NUMBERS;
use crate::scratch::resize_stale;
use glam::DVec2;
use glisk_core::{parallel, recycle};
use glisk_paint::{Canvas, Cap, Color, Join, Stroke};
use std::ops::Range;

/// The chart's copy of the slices that one series was given.
#[derive(Default)]
pub(super) struct SampleStore {
    pub samples: Vec<DVec2>,
    blocks: Vec<Block>,
}

impl SampleStore {
    pub fn recycle(&mut self) {
        recycle(&mut self.samples);
        recycle(&mut self.blocks);
    }

    /// Copies and summarises `count` samples, on all cores. `read` returns those in a range.
    pub fn fill<I: Iterator<Item = DVec2>>(
        &mut self,
        count: usize,
        read: impl Fn(Range<usize>) -> I + Sync,
    ) {
        resize_stale(&mut self.samples, count);
        resize_stale(&mut self.blocks, count.div_ceil(BLOCK_LEN));
        let blocks_each = parallel::part_length(self.blocks.len(), TASK_NUMBERS / BLOCK_LEN);
        let length = blocks_each * BLOCK_LEN;
        let parts = self.samples.chunks_mut(length).zip(self.blocks.chunks_mut(blocks_each));
        parallel::for_each(parts.enumerate(), |(part, (samples, blocks))| {
            let given = read(part * length..part * length + samples.len());
            samples.iter_mut().zip(given).for_each(|(sample, given)| *sample = given);
            let whole_blocks = samples.as_chunks().0.iter().map(Block::new);
            blocks.iter_mut().zip(whole_blocks).for_each(|(block, new)| *block = new);
        });
        self.blocks.truncate(count / BLOCK_LEN);
    }
}

/// A series' samples.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Copied(&'a SampleStore),
    History(&'a History),
}

impl Source<'_> {
    /// Visits the samples in order, as [`block::for_each_sample`] describes.
    pub fn for_each_sample(
        self,
        summarize: impl Fn(&Block) -> Option<[DVec2; 4]>,
        visit: impl FnMut(DVec2),
    ) {
        match self {
            Self::Copied(SampleStore { samples, blocks }) => {
                let read = |range: Range<usize>| samples[range].iter();
                let (all, blocks) = (0..samples.len(), (0, blocks.iter()));
                block::for_each_sample(read, all, blocks, summarize, visit);
            }
            Self::History(history) => history.for_each_sample(summarize, visit),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Line,
    Points,
    /// They stand side by side along `axis`, and `width` is in its units.
    Bars {
        axis: usize,
        width: f64,
    },
    /// Its samples are the corners of its outline.
    Histogram,
}

pub(super) struct Series<'a> {
    pub name: &'a str,
    /// Without one, its samples are in the chart's store with the same index as the series.
    pub history: Option<&'a History>,
    pub color: Color,
    /// The line's width or the dots' diameter, in pixels.
    pub width: f64,
    pub kind: Kind,
    pub dash: Option<[f64; 2]>,
    /// The lower and upper y of a band at each sample. It is empty if there is none.
    pub band: Vec<[f64; 2]>,
    /// The same for the errors along x and along y, as distances below and above each sample.
    pub errors: [Vec<[f64; 2]>; 2],
}

impl<'a> Series<'a> {
    pub fn source(&self, store: &'a SampleStore) -> Source<'a> {
        self.history.map_or(Source::Copied(store), Source::History)
    }

    /// Draws its line or its dots.
    pub fn draw(&self, canvas: &mut Canvas, pixels: &[DVec2]) {
        if self.kind == Kind::Points {
            canvas.points(pixels).radius(self.width / 2.0).color(self.color);
        } else if self.kind == Kind::Line {
            let cap = if self.dash.is_some() { Cap::Butt } else { Cap::Round };
            let stroke = Stroke::new(self.width, self.color).join(Join::Bevel).cap(cap);
            canvas.polyline(pixels, Stroke { dash: self.dash, ..stroke });
        }
    }
}
