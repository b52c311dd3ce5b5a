//! Streamlines that keep their distance: each ends when it comes within half a spacing of any line.

use super::sample_grid::SampleGrid;
use crate::integrator::{Flow, FlowSample, adams_step, rk4_step};
use glam::DVec2;
use glisk_core::recycle;
use glisk_paint::Rect;
use std::ops::Range;

/// Indices into [`LineSet::samples`].
#[derive(Clone)]
pub(super) struct Line {
    /// All its samples, in downstream order. A closed line ends with its first sample.
    pub samples: Range<usize>,
    /// The samples upstream of the seed, except those that close a loop. The seed follows them.
    upstream: Range<usize>,
}

/// A line that was traced ahead of its turn, against only the first `entries_seen` samples of the
/// set that it is added to.
#[derive(Clone, Copy, Default)]
pub(super) struct Draft<'a> {
    upstream: &'a [FlowSample],
    downstream: &'a [FlowSample],
    entries_seen: usize,
}

impl<'a> Draft<'a> {
    pub fn new(line: &Line, samples: &'a [FlowSample], entries_seen: usize) -> Self {
        let downstream = &samples[line.upstream.end + 1..line.samples.end];
        Self { upstream: &samples[line.upstream.clone()], downstream, entries_seen }
    }
}

#[derive(Default)]
pub(super) struct LineSet {
    pub samples: Vec<FlowSample>,
    pub lines: Vec<Line>,
    /// A sample's step id is its line's index times 2^32, plus the signed number of steps from the
    /// seed. Two ids are close only for nearby samples of the same line.
    pub grid: SampleGrid,
    pub area: Rect,
    pub spacing: f64,
    pub step: f64,
}

impl LineSet {
    pub fn reset(&mut self, area: Rect, spacing: f64) {
        (self.area, self.spacing, self.step) = (area, spacing, (spacing / 4.0).min(3.0));
        recycle(&mut self.samples);
        recycle(&mut self.lines);
        self.grid.reset(area, spacing);
    }

    /// Returns whether `seed` is in the area, and far enough from every line to start another.
    pub fn is_free(&self, seed: DVec2) -> bool {
        self.area.contains(seed) && !self.grid.is_taken(seed, 0.95 * self.spacing)
    }

    /// Adds the streamline through `seed`, unless the seed is not free or the result is no longer
    /// than one spacing. It also stays clear of `others`. A `draft` only saves time.
    pub fn add_line(
        &mut self,
        seed: DVec2,
        flow: &impl Flow,
        others: Option<&Self>,
        draft: Draft,
    ) -> Option<&Line> {
        let first = self.is_free(seed).then(|| flow(seed))??;
        let is_clear = |sample: &&FlowSample| {
            !self.grid.has_near(sample.position, self.spacing / 2.0, draft.entries_seen, |_| true)
        };
        let (upstream, downstream) = (draft.upstream.iter().rev(), draft.downstream.iter());
        let clear_upstream = upstream.clone().take_while(is_clear).count();
        let clear_downstream = downstream.clone().take_while(is_clear).count();

        let start = self.samples.len();
        self.add_sample(first, self.seed_id());
        let closing = self.integrate(first, -1, upstream.take(clear_upstream), flow, others);
        self.samples[start..].reverse();
        let upstream = start + closing..self.samples.len() - 1;
        if closing == 0 {
            // The draft's downstream part is only known to be clear of its own upstream part.
            let known = if upstream.len() > draft.upstream.len() { 0 } else { clear_downstream };
            self.integrate(first, 1, downstream.take(known), flow, others);
        }
        if (self.samples.len() - start) as f64 * self.step > self.spacing {
            self.lines.push(Line { samples: start..self.samples.len(), upstream });
            return self.lines.last();
        }
        self.samples.truncate(start);
        self.grid.truncate(start);
        None
    }

    /// Integrates from `first`: downstream if `sign` is 1, and upstream if it is -1. `known` are
    /// the first steps, which need no test. Returns how many samples it added to close a loop.
    fn integrate<'a>(
        &mut self,
        first: FlowSample,
        sign: i64,
        known: impl Iterator<Item = &'a FlowSample>,
        flow: &impl Flow,
        others: Option<&Self>,
    ) -> usize {
        let (step, distance, recent) = (self.step * sign as f64, self.spacing / 2.0, self.recent());
        let (mut here, mut history, mut step_id) = (first, [DVec2::NAN; 2], self.seed_id());
        for &next in known {
            step_id += sign;
            self.add_sample(next, step_id);
            (here, history) = (next, [here.direction, history[0]]);
        }
        // This loop ends, because a line also stops near its own earlier samples.
        while let Some(next) =
            adams_step(here, history, step, flow).or_else(|| rk4_step(here, step, flow))
        {
            step_id += sign;
            let at = next.position;
            if others.is_some_and(|others| others.grid.has_near(at, distance, 0, |_| true))
                || self.grid.has_near(at, distance, 0, |id| (id - step_id).abs() > recent)
            {
                // A loop can close only after the line has left its seed, and only in the upstream
                // pass, which runs first.
                let may_close = self.seed_id() - step_id > recent;
                return if may_close { self.close_loop(first, next, step_id, flow) } else { 0 };
            }
            self.add_sample(next, step_id);
            (here, history) = (next, [here.direction, history[0]]);
        }
        0
    }

    /// If `first` is a few steps upstream of `next`, adds the samples that lead to it. Returns how
    /// many.
    fn close_loop(
        &mut self,
        first: FlowSample,
        next: FlowSample,
        step_id: i64,
        flow: &impl Flow,
    ) -> usize {
        let step = self.step;
        let ahead = std::iter::successors(Some(next), |&sample| rk4_step(sample, -step, flow));
        let is_at_seed = |sample: FlowSample| {
            let offset = first.position - sample.position;
            offset.length() <= step && offset.perp_dot(first.direction).abs() < 0.5
        };
        let Some(steps) = ahead.clone().take(self.recent() as usize).position(is_at_seed) else {
            return 0;
        };
        ahead.take(steps + 1).chain([first]).for_each(|sample| self.add_sample(sample, step_id));
        steps + 2
    }

    /// Returns how many of a line's latest samples the distance test ignores. They are always close
    /// to its tip.
    fn recent(&self) -> i64 {
        (0.8 * self.spacing / self.step) as i64 + 1
    }

    /// Returns the step id of the seed of the line being added.
    fn seed_id(&self) -> i64 {
        (self.lines.len() as i64) << 32
    }

    #[inline]
    fn add_sample(&mut self, sample: FlowSample, step_id: i64) {
        self.grid.push(sample.position, step_id);
        self.samples.push(sample);
    }
}
