//! Marching squares and marching triangles, which find the contour segments in each cell.
//!
//! Going around a cell, each segment runs from the edge where the values fall through its level to
//! the edge where they rise through it. Neighbouring cells traverse their shared edge in opposite
//! directions, so one segment ends on the edge where the next one starts.

use super::bands::{MISSING, Run, for_each_run};
use super::link::{Edge, Ends};
use crate::cells::MaskedValues;
use glam::DVec2;
use glisk_core::{recycle, reserve};
use glisk_paint::{Result, Scalar};
use std::ops::Range;

/// Values at points, and the levels to trace through them.
pub struct Marcher<'a, T> {
    pub values: MaskedValues<'a, T>,
    pub position: &'a (dyn Fn(usize) -> DVec2 + Sync),
    /// In increasing order.
    pub levels: &'a [f64],
}

impl<T: Scalar> Marcher<'_, T> {
    /// Adds the segments in some `rows` of cells, of a grid with `columns` points in a row. `runs`
    /// is scratch memory.
    pub(super) fn march_rows(
        &self,
        columns: usize,
        rows: Range<usize>,
        [above, below]: &mut [Vec<Run>; 2],
        segments: &mut Vec<Ends>,
    ) -> Result<()> {
        for runs in [&mut *above, &mut *below] {
            recycle(runs);
            reserve("contours: grid", runs, columns)?;
        }
        let find_runs = |row: usize, runs: &mut Vec<Run>| {
            runs.clear();
            for_each_run(self.values, row * columns..(row + 1) * columns, self.levels, |run| {
                runs.push(run)
            });
        };
        find_runs(rows.start, below);
        for row in rows {
            std::mem::swap(above, below);
            find_runs(row + 1, below);
            // `upper` and `lower` are the indices of the runs that hold the cell's left corners.
            let (mut column, mut upper, mut lower) = (0, 0, 0);
            loop {
                let (top_left, bottom_left) = (above[upper], below[lower]);
                if top_left.band == bottom_left.band {
                    column = top_left.end.min(bottom_left.end) - 1;
                }
                if column + 1 == columns {
                    break;
                }
                upper += usize::from(top_left.end == column + 1);
                lower += usize::from(bottom_left.end == column + 1);
                let bands = [top_left.band, above[upper].band, below[lower].band, bottom_left.band];
                let at = row * columns + column;
                self.march_cell([at, at + 1, at + columns + 1, at + columns], bands, segments)?;
                column += 1;
            }
        }
        Ok(())
    }

    /// Adds the segments in `triangles`. `bands` has the band of every value.
    pub(super) fn march_triangles(
        &self,
        triangles: &[[u32; 3]],
        bands: &[u32],
        segments: &mut Vec<Ends>,
    ) -> Result<()> {
        for &[a, b, c] in triangles {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            if bands[a] != bands[b] || bands[a] != bands[c] {
                let corners = self.counterclockwise([a, b, c]);
                self.march_cell(corners, corners.map(|corner| bands[corner]), segments)?;
            }
        }
        Ok(())
    }

    pub(super) fn counterclockwise(&self, [a, b, c]: [usize; 3]) -> [usize; 3] {
        let [first, second, third] = [a, b, c].map(self.position);
        if (second - first).perp_dot(third - first) < 0.0 { [c, b, a] } else { [a, b, c] }
    }

    #[inline(always)]
    fn march_cell<const N: usize>(
        &self,
        corners: [usize; N],
        bands: [u32; N],
        segments: &mut Vec<Ends>,
    ) -> Result<()> {
        let (low, high) = bands.iter().fold((MISSING, 0), |(l, h), &it| (l.min(it), h.max(it)));
        if high == MISSING {
            return Ok(());
        }
        let max_new = 2 * (high - low) as usize;
        if segments.capacity() - segments.len() < max_new {
            reserve("contours: levels", segments, max_new.max(segments.len()))?;
        }
        for level in low..high {
            // Bit `i` stands for corner `i`, or for the side from it to the next. The corners are
            // listed twice, so that a shift goes round the cell.
            let above = (0..N).fold(0u32, |bits, i| bits | u32::from(bands[i] > level) << i);
            let above = above | above << N;
            let (falls, rises) = (above & !(above >> 1), !above & above >> 1);
            let mut add = |fall: usize, rise: usize| {
                let edge =
                    |high: usize, low: usize| [corners[high % N] as u32, corners[low % N] as u32];
                segments.push(Ends { level, from: edge(fall, fall + 1), to: edge(rise + 1, rise) });
            };
            let fall = falls.trailing_zeros() as usize;
            if N == 3 || falls >> (fall + 2) & 1 == 0 {
                add(fall, rises.trailing_zeros() as usize);
                continue;
            }
            // The asymptotic decider: at a saddle, the bilinear interpolant says whether the two
            // high corners are connected.
            let height = |i: usize| self.values.get(corners[i % N]) - self.levels[level as usize];
            let separated = height(fall) * height(fall + 2) < height(fall + 1) * height(fall + 3);
            for fall in [fall, fall + 2] {
                add(fall, if separated { fall + 3 } else { fall + 1 });
            }
        }
        Ok(())
    }

    /// Returns the point at which a level crosses an edge.
    #[inline]
    pub fn crossing(&self, level: u32, [high, low]: Edge) -> DVec2 {
        let (high, low, level) = (high as usize, low as usize, self.levels[level as usize]);
        let height = |index: usize| self.values.values[index].to_f64() / 2.0 - level / 2.0;
        let (from, to) = ((self.position)(high), (self.position)(low));
        from + (to - from) * (height(high) / (height(high) - height(low)))
    }
}
