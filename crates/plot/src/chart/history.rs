//! The recent samples of a signal, for a strip chart.

use glam::DVec2;
use glisk_paint::{Scalar, xy};
use std::collections::VecDeque;

const BLOCK: usize = 64;

/// The latest samples of a signal. Drawing them takes about as long for a million as for a
/// hundred thousand, and shows every spike.
///
/// ```
/// # use {glisk_paint::*, glisk_plot::*};
/// # let mut canvas = Canvas::new([480.0, 320.0], 1.0);
/// let mut voltage = History::new(1_000_000);
/// voltage.push(0.001, 3.3);
/// canvas.strip_chart(&voltage, canvas.area()).span(10.0).y_label("V");
/// ```
#[derive(Clone, Debug)]
pub struct History {
    samples: VecDeque<DVec2>,
    capacity: usize,
    /// Summaries of the last whole blocks, which the `loose` samples follow.
    blocks: VecDeque<Block>,
    loose: usize,
}

/// What matters of `BLOCK` samples when they share a pixel column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// The least and greatest time.
    pub times: [f64; 2],
    /// The first sample, the lowest and highest in the order they came, and the last.
    pub outline: [DVec2; 4],
}

impl History {
    /// Keeps the last `capacity` samples. Memory is taken as they come, 18 bytes each.
    pub fn new(capacity: usize) -> Self {
        Self { samples: VecDeque::new(), capacity, blocks: VecDeque::new(), loose: 0 }
    }

    /// Adds a sample, and forgets the oldest if there is no room. NaN leaves a gap.
    pub fn push(&mut self, time: impl Scalar, value: impl Scalar) {
        if self.capacity == 0 {
            return;
        }
        if self.samples.len() == self.capacity {
            self.samples.pop_front();
        }
        self.samples.push_back(xy((time, value)));
        self.loose = (self.loose + 1).min(self.samples.len());
        if self.blocks.len() * BLOCK + self.loose > self.samples.len() {
            self.blocks.pop_front();
        }
        if self.loose == BLOCK {
            let start = self.samples.len() - BLOCK;
            self.blocks.push_back(Block::new(&std::array::from_fn(|i| self.samples[start + i])));
            self.loose = 0;
        }
    }

    /// Forgets every sample.
    pub fn clear(&mut self) {
        self.samples.clear();
        self.blocks.clear();
        self.loose = 0;
    }

    /// How many samples there are.
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    /// Each time and value, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = DVec2> + ExactSizeIterator {
        self.samples.iter().copied()
    }

    /// Visits the samples in order, but only what `summary` gives for a block if it gives anything.
    pub(super) fn walk(
        &self,
        summary: impl Fn(&Block) -> Option<[DVec2; 4]>,
        mut visit: impl FnMut(DVec2),
    ) {
        let mut start = self.samples.len() - self.loose - self.blocks.len() * BLOCK;
        self.samples.range(..start).copied().for_each(&mut visit);
        for block in &self.blocks {
            match summary(block) {
                Some(outline) => outline.into_iter().for_each(&mut visit),
                None => self.samples.range(start..start + BLOCK).copied().for_each(&mut visit),
            }
            start += BLOCK;
        }
        self.samples.range(start..).copied().for_each(visit);
    }
}

impl Block {
    fn new(samples: &[DVec2; BLOCK]) -> Self {
        let finite = (0..BLOCK).filter(|&i| samples[i].is_finite());
        let by_value = |&a: &usize, &b: &usize| samples[a].y.total_cmp(&samples[b].y);
        let [low, high] = [finite.clone().min_by(by_value), finite.max_by(by_value)]
            .map(Option::unwrap_or_default);
        Self {
            times: crate::cells::extent(samples.iter().map(|sample| sample.x), false),
            outline: [0, low.min(high), low.max(high), BLOCK - 1].map(|i| samples[i]),
        }
    }
}
