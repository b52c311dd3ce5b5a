//! Places evenly spaced streamlines by Jobard and Lefer's method, which seeds each line one spacing
//! to the side of an earlier one. All lengths are in pixels, so the cost depends on the picture's
//! size and not on the grid's.
//!
//! Each line depends on all those before it, so the cores share the work by speculating. For a
//! generation of lines, tasks draft the lines beside each, unaware of one another. The calling
//! thread then takes the seeds in their usual order, and keeps as much of each draft as is still
//! clear. The lines are exactly those that it would have found alone.

use super::line_set::{Draft, Line, LineSet};
use crate::integrator::{Flow, FlowSample};
use crate::scratch::scratch;
use glam::DVec2;
use glisk_core::{parallel, recycle};
use glisk_paint::{Rect, xy};
use std::ops::Range;

/// The fewest samples, over the whole area, that are worth starting threads for.
const MIN_SHARED_SAMPLES: f64 = 8192.0;
/// Drafting nearly doubles the work, so fewer threads than this gain nothing by it.
const MIN_DRAFTING_THREADS: usize = 4;
/// The fewest samples in a generation that is worth drafting.
const MIN_DRAFTED_SAMPLES: usize = 256;
const SIDES: [f64; 2] = [1.0, -1.0];

#[derive(Default)]
pub(super) struct StreamlinePlacer {
    placed: LineSet,
    /// One for each side of each line of a generation.
    tasks: Vec<Task>,
}

/// What was drafted on one side of a line.
#[derive(Default)]
struct Task {
    seeds: Vec<Seed>,
    samples: Vec<FlowSample>,
}

enum Seed {
    /// A line of an earlier generation is too near.
    Taken,
    /// It may be free. It has a draft unless the task thought otherwise.
    Open(Option<Line>),
}

impl StreamlinePlacer {
    /// Fills `area` with streamlines.
    pub fn place_lines(&mut self, area: Rect, spacing: f64, flow: impl Flow) {
        self.placed.reset(area, spacing);
        let threads = || parallel::pool().map_or(1, |pool| pool.current_num_threads());
        self.fill(self.is_large() && threads() >= MIN_DRAFTING_THREADS, flow);
    }

    /// Returns whether there is enough work on the lines to share it among the cores.
    pub fn is_large(&self) -> bool {
        let LineSet { area, spacing, step, .. } = self.placed;
        area.size().element_product() / (spacing * step) >= MIN_SHARED_SAMPLES
    }

    fn fill(&mut self, speculate: bool, flow: impl Flow) {
        let LineSet { area, spacing, .. } = self.placed;
        let flow = |position| area.contains(position).then(|| flow(position)).flatten();
        // Seed the first line at the centre. A lattice of further seeds reaches the regions that no
        // earlier line leads to.
        let [columns, rows] = self.placed.grid.bin_counts;
        let lattice = (0..columns * rows).map(|bin| {
            (area.min + (xy([bin % columns, bin / columns]) + 0.5) * spacing).min(area.max)
        });
        for seed in [area.center()].into_iter().chain(lattice) {
            let mut first = self.placed.lines.len();
            self.placed.add_line(seed, &flow, None, Draft::default());
            while first < self.placed.lines.len() {
                let generation = first..self.placed.lines.len();
                first = generation.end;
                self.add_lines_beside(generation, speculate, &flow);
            }
        }
        self.tasks.truncate(2 * self.placed.lines.len());
    }

    /// Returns each line's samples in downstream order. A closed line ends with its first sample.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[FlowSample]> {
        (0..self.placed.lines.len()).map(|index| self.line(index))
    }

    pub fn line(&self, index: usize) -> &[FlowSample] {
        &self.placed.samples[self.placed.lines[index].samples.clone()]
    }

    /// Adds the next generation. `parents` are the latest lines.
    fn add_lines_beside(&mut self, parents: Range<usize>, speculate: bool, flow: &impl Flow) {
        let Self { placed, tasks } = self;
        let seen = placed.samples.len();
        let is_drafted =
            speculate && seen - placed.lines[parents.start].samples.start >= MIN_DRAFTED_SAMPLES;
        if is_drafted {
            let count = 2 * parents.len();
            tasks.resize_with(tasks.len().max(count), Task::default);
            parallel::for_each(tasks[..count].iter_mut().enumerate(), |(index, task)| {
                task.draft(placed, parents.start + index / 2, SIDES[index % 2], flow)
            });
        }
        for (rank, parent) in parents.enumerate() {
            for (number, sample) in seeding_samples(&placed.lines[parent]).enumerate() {
                for (side, sign) in SIDES.into_iter().enumerate() {
                    let task = is_drafted.then(|| &tasks[2 * rank + side]);
                    let draft = match task.map(|task| (&task.seeds[number], &task.samples)) {
                        Some((Seed::Taken, _)) => continue,
                        Some((Seed::Open(Some(line)), samples)) => Draft::new(line, samples, seen),
                        _ => Draft::default(),
                    };
                    placed.add_line(seed_beside(placed, sample, sign), flow, None, draft);
                }
            }
        }
    }
}

impl Task {
    fn draft(&mut self, placed: &LineSet, parent: usize, side: f64, flow: &impl Flow) {
        let mut drafts = scratch!(LineSet);
        drafts.reset(placed.area, placed.spacing);
        recycle(&mut self.seeds);
        self.seeds.extend(seeding_samples(&placed.lines[parent]).map(|sample| {
            let seed = seed_beside(placed, sample, side);
            if !placed.is_free(seed) {
                return Seed::Taken;
            }
            Seed::Open(drafts.add_line(seed, flow, Some(placed), Draft::default()).cloned())
        }));
        recycle(&mut self.samples);
        self.samples.extend_from_slice(&drafts.samples);
    }
}

/// Returns the indices of the samples beside which seeds are tried: every other one.
fn seeding_samples(line: &Line) -> impl Iterator<Item = usize> + use<> {
    (line.samples.start.next_multiple_of(2)..line.samples.end).step_by(2)
}

fn seed_beside(placed: &LineSet, sample: usize, side: f64) -> DVec2 {
    let FlowSample { position, direction, .. } = placed.samples[sample];
    position + direction.perp() * (side * placed.spacing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn speculation_changes_no_line() {
        let flows: [fn(DVec2) -> DVec2; 5] = [
            |at| (at - 2.0).perp(),
            |at| (at - 2.0).perp() - (at - 2.0) * 0.05,
            |at| dvec2((4.0 * at.y).cos() + 0.4 * at.x, (3.0 * at.x).sin()),
            |at| dvec2(at.x.mul_add(4.0, 1.0).sin() * (at.y * 4.0).cos(), -(at.x * 4.0).cos()),
            |at| DVec2::from_angle((at.x * 9.0).sin() * 3.0 + (at.y * 7.0).sin() * 3.0),
        ];
        let mut placer = StreamlinePlacer::default();
        for (flow, spacing) in flows.into_iter().flat_map(|flow| [(flow, 5.0), (flow, 14.0)]) {
            let [alone, shared] = [false, true].map(|speculate| {
                placer.placed.reset(Rect::between([0, 0], [600, 400]), spacing);
                placer.tasks.clear();
                placer.fill(speculate, |position| {
                    let direction = flow(position / 100.0).try_normalize()?;
                    Some(FlowSample { position, direction, speed: 1.0 })
                });
                assert_eq!(placer.tasks.is_empty(), !speculate);
                let positions = |line: &[FlowSample]| line.iter().map(|it| it.position).collect();
                placer.lines().map(positions).collect::<Vec<Vec<_>>>()
            });
            assert!(alone.len() > 10 && alone == shared);
        }
    }
}
