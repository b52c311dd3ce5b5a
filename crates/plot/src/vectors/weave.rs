//! Covers part of the screen with evenly spaced streamlines, by Jobard and Lefer's method: a line
//! starts one spacing to the side of an earlier one, and ends when it comes within half a spacing
//! of any. All lengths are in pixels, so the work follows the picture's size and not the grid's.

use glam::DVec2;
use glisk_paint::Rect;
use glisk_paint::list::recycle;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub position: DVec2,
    /// Downstream, of length 1.
    pub direction: DVec2,
    pub speed: f64,
}

/// A place that a line has passed, in a list with the others of its bin.
struct Footprint {
    position: DVec2,
    /// Counts steps along a line, and leaps between lines.
    clock: i64,
    earlier: Option<u32>,
}

#[derive(Default)]
pub(super) struct Weave {
    samples: Vec<Sample>,
    lines: Vec<Range<usize>>,
    footprints: Vec<Footprint>,
    /// The latest footprint in each square of one spacing.
    bins: Vec<Option<u32>>,
    bin_counts: [usize; 2],
    area: Rect,
    spacing: f64,
    step: f64,
}

impl Weave {
    /// `field` gives the flow at a position, or `None` where there is none.
    pub fn cover(&mut self, area: Rect, spacing: f64, field: impl Fn(DVec2) -> Option<Sample>) {
        (self.area, self.spacing, self.step) = (area, spacing, (spacing / 4.0).min(3.0));
        self.bin_counts = (area.size() / spacing).to_array().map(|bins| bins as usize + 1);
        recycle(&mut self.samples);
        recycle(&mut self.lines);
        recycle(&mut self.footprints);
        recycle(&mut self.bins);
        let [columns, rows] = self.bin_counts;
        self.bins.resize(columns * rows, None);
        let field = |position| area.contains(position).then(|| field(position)).flatten();
        // The first line passes through the middle. The lattice reaches what no line leads to.
        let lattice = (0..columns * rows).map(|bin| {
            let place = DVec2::new((bin % columns) as f64, (bin / columns) as f64) + 0.5;
            (area.min + place * spacing).min(area.max)
        });
        let mut next = 0;
        for seed in [area.center()].into_iter().chain(lattice) {
            self.grow(seed, &field);
            while let Some(&Sample { position, direction, .. }) = self.samples.get(next) {
                for side in [spacing, -spacing] {
                    self.grow(position + direction.perp() * side, &field);
                }
                next += 2;
            }
        }
    }

    /// Each line, running downstream. A closed one ends with its first sample.
    pub fn lines(&self) -> impl Iterator<Item = &[Sample]> {
        self.lines.iter().map(|line| &self.samples[line.clone()])
    }

    /// Adds the line through `seed`, if there is room for one worth seeing.
    fn grow(&mut self, seed: DVec2, field: &impl Fn(DVec2) -> Option<Sample>) {
        if !self.area.contains(seed) || self.is_crowded(seed, 0.95 * self.spacing, -1 << 40) {
            return;
        }
        let Some(first) = field(seed) else { return };
        let (start, footprints) = (self.samples.len(), self.footprints.len());
        let clock = (self.lines.len() as i64) << 32;
        self.add(first, clock);
        let closed = self.follow(first, clock, -1, field);
        self.samples[start..].reverse();
        if !closed {
            self.follow(first, clock, 1, field);
        }
        if (self.samples.len() - start) as f64 * self.step > self.spacing {
            return self.lines.push(start..self.samples.len());
        }
        self.samples.truncate(start);
        while let Some(print) = self.footprints[footprints..].last() {
            let (bin, earlier) = (self.bin_index(print.position), print.earlier);
            self.bins[bin] = earlier;
            self.footprints.pop();
        }
    }

    /// Follows the flow from `first`, backwards if `way` is -1. True if it came round to `first`.
    fn follow(
        &mut self,
        first: Sample,
        mut clock: i64,
        way: i64,
        field: &impl Fn(DVec2) -> Option<Sample>,
    ) -> bool {
        let (step, gap) = (self.step * way as f64, self.spacing / 2.0);
        let onward = |sample: &Sample| advance(*sample, step, field);
        let (mut here, mut earlier) = (first, [DVec2::NAN; 2]);
        // A line's own footprints crowd it too, so it must end.
        while let Some(next) = glide(here, earlier, step, field).or_else(|| onward(&here)) {
            clock += way;
            if self.is_crowded(next.position, gap, clock) {
                let ahead = std::iter::successors(Some(next), onward);
                let is_home = |sample: Sample| {
                    let offset = first.position - sample.position;
                    offset.length() <= self.step && offset.perp_dot(first.direction).abs() < 0.5
                };
                let reach = self.own_steps() as usize;
                let home = ahead.clone().take(reach).position(is_home);
                // Only a line that has been away can come back, and only on its first leg.
                let away = (clock as i32).unsigned_abs() as usize > reach && way < 0;
                let Some(steps) = home.filter(|_| away) else { return false };
                ahead.take(steps + 1).chain([first]).for_each(|sample| self.add(sample, clock));
                return true;
            }
            self.add(next, clock);
            (here, earlier) = (next, [here.direction, earlier[0]]);
        }
        false
    }

    /// A line's last so many footprints are near it because it has just made them.
    fn own_steps(&self) -> i64 {
        (0.8 * self.spacing / self.step) as i64 + 1
    }

    fn add(&mut self, sample: Sample, clock: i64) {
        let bin = self.bin_index(sample.position);
        let earlier = self.bins[bin].replace(self.footprints.len() as u32);
        self.footprints.push(Footprint { position: sample.position, clock, earlier });
        self.samples.push(sample);
    }

    fn bin(&self, position: DVec2) -> [usize; 2] {
        let bin = (position - self.area.min) / self.spacing;
        [0, 1].map(|axis| (bin[axis] as u32 as usize).min(self.bin_counts[axis] - 1))
    }

    fn bin_index(&self, position: DVec2) -> usize {
        let [column, row] = self.bin(position);
        row * self.bin_counts[0] + column
    }

    fn is_crowded(&self, position: DVec2, distance: f64, clock: i64) -> bool {
        let ([left, top], [right, bottom]) =
            (self.bin(position - distance), self.bin(position + distance));
        let own_steps = self.own_steps();
        for row in top..=bottom {
            for &latest in &self.bins[row * self.bin_counts[0]..][left..=right] {
                let mut next = latest;
                while let Some(print) = next.map(|index| &self.footprints[index as usize]) {
                    let near = print.position.distance_squared(position) < distance * distance;
                    if near && (print.clock - clock).abs() > own_steps {
                        return true;
                    }
                    next = print.earlier;
                }
            }
        }
        false
    }
}

/// One Adams step, which samples the flow once, given the directions one and two steps before
/// `from`. `None` unless the line bends gently enough for it to be right to 0.003 pixels.
#[inline]
fn glide(
    from: Sample,
    [last, older]: [DVec2; 2],
    step: f64,
    field: impl Fn(DVec2) -> Option<Sample>,
) -> Option<Sample> {
    let guess = from.position + (23.0 * from.direction - 16.0 * last + 5.0 * older) * (step / 12.0);
    let next = field(guess)?;
    let correction = (next.direction - older - 3.0 * (from.direction - last)) * (step * 0.375);
    (correction.length_squared() < 1e-5).then_some(Sample { position: guess + correction, ..next })
}

/// One Runge-Kutta step of the fourth order. `None` at an edge, or where the flow turns back.
fn advance(from: Sample, step: f64, field: impl Fn(DVec2) -> Option<Sample>) -> Option<Sample> {
    let toward = |direction: DVec2, share: f64| {
        field(from.position + direction * (step * share))
            .filter(|sample| sample.direction.dot(from.direction) > 0.0)
    };
    let second = toward(from.direction, 0.5)?.direction;
    let third = toward(second, 0.5)?.direction;
    let fourth = toward(third, 1.0)?.direction;
    toward(from.direction + 2.0 * (second + third) + fourth, 1.0 / 6.0)
}
