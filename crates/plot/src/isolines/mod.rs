//! Traces contours as polylines, on all cores.
//!
//! Each task finds the segments in its own cells, and links them into pieces. The few pieces are
//! then linked across the seams between tasks, and the lines that they form are shared out again to
//! be put together and simplified.

mod bands;
mod link;
mod march;
mod outline;

use crate::cells::Topology;
use crate::polylines::Polylines;
use crate::scratch::resize_stale;
use crate::simplify::simplify;
use bands::{Run, for_each_run};
use glam::{DMat2, DVec2};
use glisk_core::{check_memory, parallel, recycle, reserve};
use glisk_paint::{Result, Scalar};
use link::{Ends, Linker, least};
pub(crate) use march::Marcher;
use std::ops::Range;

/// The fewest cells for a task to search.
const TASK_CELLS: usize = 1 << 16;

/// The contour tracer's buffers.
#[derive(Default)]
pub(crate) struct Isolines {
    /// Each value's band. Only triangles need them all at once.
    bands: Vec<u32>,
    tasks: Vec<Task>,
    /// The ends of all the tasks' pieces.
    ends: Vec<Ends>,
    /// For each piece, the index of its task and its range of that task's points.
    pieces: Vec<(usize, Range<usize>)>,
    linker: Linker,
    /// The indices of each line's pieces, one line after another.
    chains: Vec<u32>,
    lines: Vec<Line>,
    /// The points of each of `lines`.
    polylines: Polylines,
}

/// What one task finds in its cells.
#[derive(Default)]
struct Task {
    runs: [Vec<Run>; 2],
    segments: Vec<Ends>,
    linker: Linker,
    pieces: Vec<(Ends, Range<usize>)>,
    points: Vec<DVec2>,
}

struct Line {
    is_closed: bool,
    level: u32,
    /// Its range of [`Isolines::chains`].
    chain: Range<usize>,
    point_count: usize,
}

impl Isolines {
    /// Finds the [`lines`](Self::lines). With `to_pixels`, they are simplified for the screen.
    pub fn trace<T: Scalar>(
        &mut self,
        marcher: &Marcher<T>,
        topology: Topology,
        to_pixels: Option<DMat2>,
    ) -> Result<()> {
        self.find_segments(marcher, topology).inspect_err(|_| *self = Self::default())?;
        parallel::for_each(self.tasks.iter_mut(), |task| task.link_segments(marcher));
        self.link_pieces();
        self.assemble_lines(to_pixels);
        Ok(())
    }

    /// Returns each line's points and the index of its level. Open lines come first. A closed line
    /// ends with its first point.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[DVec2])> {
        let levels = self.lines.iter().map(|line| line.level as usize);
        levels.zip(self.polylines.iter()).filter(|(_, points)| points.len() > 1)
    }

    fn find_segments<T: Scalar>(&mut self, marcher: &Marcher<T>, topology: Topology) -> Result<()> {
        let parts = match topology {
            _ if topology.cell_count() == 0 => parallel::ranges(0, 1),
            Topology::Quads([columns, rows]) => {
                // A task reads one more row of values than it has of cells.
                parallel::ranges(rows - 1, (TASK_CELLS / columns).max(4))
            }
            Topology::Triangles(triangles) => {
                self.classify_all(marcher)?;
                parallel::ranges(triangles.len(), TASK_CELLS / 4)
            }
        };
        self.tasks.resize_with(parts.len(), Task::default);
        let march = |(Task { runs, segments, .. }, part): (&mut Task, Range<usize>)| {
            recycle(segments);
            match topology {
                Topology::Quads([columns, _]) => marcher.march_rows(columns, part, runs, segments),
                Topology::Triangles(all) => {
                    marcher.march_triangles(&all[part], &self.bands, segments)
                }
            }
        };
        parallel::fold(self.tasks.iter_mut().zip(parts), march, Ok(()), Result::and)?;
        // Each segment later becomes a point of a line and a few shapes: about 256 bytes.
        let count = self.tasks.iter().map(|task| task.segments.len()).sum();
        check_memory("contours: levels", count, 256)
    }

    /// Fills `bands`.
    fn classify_all<T: Scalar>(&mut self, marcher: &Marcher<T>) -> Result<()> {
        let count = marcher.values.values.len();
        let more = count.saturating_sub(self.bands.len());
        reserve("contours: grid", &mut self.bands, more)?;
        resize_stale(&mut self.bands, count);
        let length = parallel::part_length(count, TASK_CELLS);
        parallel::for_each(self.bands.chunks_mut(length).enumerate(), |(part, bands)| {
            let (range, mut start) = (part * length..part * length + bands.len(), 0);
            for_each_run(marcher.values, range, marcher.levels, |Run { band, end }| {
                bands[start..end].fill(band);
                start = end;
            });
        });
        Ok(())
    }

    /// Fills `lines` and `chains` from the tasks' pieces.
    fn link_pieces(&mut self) {
        let Self { tasks, ends, pieces, linker, chains, lines, .. } = self;
        recycle(ends);
        recycle(pieces);
        recycle(chains);
        recycle(lines);
        for (index, task) in tasks.iter().enumerate() {
            ends.extend(task.pieces.iter().map(|piece| piece.0));
            pieces.extend(task.pieces.iter().map(|piece| (index, piece.1.clone())));
        }
        linker.for_each_chain(ends, |chain| {
            let [first, last] = [0, chain.len() - 1].map(|at| ends[chain[at] as usize]);
            lines.push(Line {
                is_closed: first.from == last.to,
                level: first.level,
                chain: chains.len()..chains.len() + chain.len(),
                point_count: chain.iter().map(|&piece| pieces[piece as usize].1.len()).sum(),
            });
            chains.extend_from_slice(chain);
        });
        lines.sort_unstable_by_key(|line| (line.is_closed, line.level, line.chain.start));
    }

    /// Fills `polylines`.
    fn assemble_lines(&mut self, to_pixels: Option<DMat2>) {
        let Self { tasks, pieces, chains, lines, polylines, .. } = self;
        let point_counts = lines.iter().map(|line| line.point_count);
        polylines.fill(point_counts, tasks.len() > 1, |line, points| {
            let pieces = chains[lines[line].chain.clone()].iter().map(|&it| &pieces[it as usize]);
            let joined = pieces.flat_map(|(task, range)| &tasks[*task].points[range.clone()]);
            // Points repeat where pieces meet, and where a level passes through a value.
            let mut last = None;
            let distinct = joined.copied().filter(|&point| last.replace(point) != Some(point));
            match to_pixels {
                Some(to_pixels) => simplify(distinct, to_pixels, points),
                None => points.extend(distinct),
            }
        });
    }
}

impl Task {
    /// Fills `pieces` and `points` from the segments.
    fn link_segments<T: Scalar>(&mut self, marcher: &Marcher<T>) {
        let Self { segments, linker, pieces, points, .. } = self;
        recycle(pieces);
        recycle(points);
        linker.for_each_chain(segments, |chain| {
            // A loop's first point sets the phase of its dashes, and must not depend on where the
            // seams are. So a piece starts at each edge that may prove to be a loop's least.
            let (before, after) = chain.split_at(least(segments, chain));
            for chain in [before, after] {
                let (Some(&first), Some(&last)) = (chain.first(), chain.last()) else { continue };
                let ends = Ends { to: segments[last as usize].to, ..segments[first as usize] };
                let edges = chain.iter().map(|&segment| segments[segment as usize].to);
                let start = points.len();
                points.push(marcher.crossing(ends.level, ends.from));
                points.extend(edges.map(|edge| marcher.crossing(ends.level, edge)));
                pieces.push((ends, start..points.len()));
            }
        });
    }
}
