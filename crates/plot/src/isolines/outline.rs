//! Closes contour lines into the outlines of the regions between two levels. Where a region meets
//! the edge of the mesh or of a gap in it, that edge is part of its outline.

use super::Isolines;
use super::link::Edge;
use super::march::Marcher;
use crate::cells::Topology;
use crate::simplify::simplify;
use glam::{DMat2, DVec2};
use glisk_paint::{Path, Scalar};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

impl<T: Scalar> Marcher<'_, T> {
    /// The sides of cells that have no cell beyond them. Each runs as marching goes round its cell.
    pub fn boundary(&self, topology: Topology) -> Vec<Edge> {
        let is_known = |index: usize| self.values.get(index).is_finite();
        match topology {
            Topology::Quads([columns, rows]) if topology.cell_count() > 0 => {
                let (mut edges, mut above) = (Vec::new(), vec![false; columns]);
                for row in 0..rows {
                    let mut has_left = false;
                    for (column, has_above) in above.iter_mut().enumerate() {
                        let at = row * columns + column;
                        let corners = [at, at + 1, at + columns, at + columns + 1];
                        let is_cell = row + 1 < rows
                            && column + 1 < columns
                            && corners.into_iter().all(is_known);
                        let [at, right, below, _] = corners.map(|index| index as u32);
                        if is_cell != std::mem::replace(has_above, is_cell) {
                            edges.push(if is_cell { [at, right] } else { [right, at] });
                        }
                        if is_cell != std::mem::replace(&mut has_left, is_cell) {
                            edges.push(if is_cell { [below, at] } else { [at, below] });
                        }
                    }
                }
                edges
            }
            Topology::Quads(_) => Vec::new(),
            Topology::Triangles(triangles) => {
                let mut open = FxHashSet::default();
                for corners in
                    triangles.iter().filter(|it| it.iter().all(|&index| is_known(index as usize)))
                {
                    let [a, b, c] = self
                        .counterclockwise(corners.map(|index| index as usize))
                        .map(|it| it as u32);
                    for [from, to] in [[a, b], [b, c], [c, a]] {
                        _ = open.remove(&[to, from]) || open.insert([from, to]);
                    }
                }
                open.into_iter().collect()
            }
        }
    }

    /// The part of `edge` on which the values are at least level `low`, and under level `high`.
    fn clip_edge(&self, edge: Edge, [low, high]: [u32; 2]) -> Option<[DVec2; 2]> {
        let values = edge.map(|index| self.values.get(index as usize));
        let [least, limit] = [low, high].map(|level| self.levels[level as usize]);
        let falling = if values[0] >= values[1] { edge } else { [edge[1], edge[0]] };
        let end = |side: usize| match values[side] {
            value if value < least => self.crossing(low, falling),
            value if value >= limit => self.crossing(high, falling),
            _ => (self.position)(edge[side] as usize),
        };
        (values[0].max(values[1]) >= least && values[0].min(values[1]) < limit)
            .then(|| [end(0), end(1)])
    }
}

impl Isolines {
    /// Returns the region between two of the levels that were traced, simplified for the screen.
    pub fn region<T: Scalar>(
        &self,
        marcher: &Marcher<T>,
        boundary: &[Edge],
        levels: [usize; 2],
        to_pixels: DMat2,
    ) -> Path {
        let sides =
            boundary.iter().filter_map(|&edge| marcher.clip_edge(edge, levels.map(|it| it as u32)));
        let sides = Vec::from_iter(sides);
        // The higher level's lines have the region on their other side, so they are walked backwards.
        let lines = self.lines().filter(|(level, _)| levels.contains(level));
        let lines = lines.map(|(level, line)| (line, level == levels[1]));
        let pieces = Vec::from_iter(lines.chain(sides.iter().map(|side| (&side[..], false))));
        let end = |(line, is_reversed): (&[DVec2], bool), is_last: bool| {
            let point = line[if is_last == is_reversed { 0 } else { line.len() - 1 }];
            (point + 0.0).to_array().map(f64::to_bits)
        };
        let mut starting: FxHashMap<_, SmallVec<[usize; 1]>> = FxHashMap::default();
        (0..pieces.len())
            .for_each(|index| starting.entry(end(pieces[index], false)).or_default().push(index));

        let (mut path, mut ring, mut simplified) = (Path::new(), Vec::new(), Vec::new());
        for &first in &pieces {
            let mut at = end(first, false);
            while let Some(next) = starting.get_mut(&at).and_then(SmallVec::pop) {
                let ((line, is_reversed), start) = (pieces[next], ring.len());
                ring.extend_from_slice(line);
                if is_reversed {
                    ring[start..].reverse();
                }
                at = end(pieces[next], true);
            }
            simplified.clear();
            simplify(ring.drain(..).filter(|point| point.is_finite()), to_pixels, &mut simplified);
            path = if simplified.len() > 3 { path.polygon(&simplified) } else { path };
        }
        path
    }
}
