//! Marching squares and triangles, with the pieces joined into lines.
//!
//! Each piece runs from the edge where the values fall through its level to the edge where they
//! rise. Neighbours walk a shared edge in opposite ways, so one piece ends where the next starts.

use crate::cells::{Masked, Topology};
use glam::DVec2;
use glisk_paint::list::recycle;
use glisk_paint::{Result, Scalar, check_memory, reserve};

/// The band of a value that is masked or not finite.
const GAP: u32 = u32::MAX;

/// The numbers of the two values between which a line crosses: the one above its level first.
type Edge = [u32; 2];

struct Piece {
    level: u32,
    from: Edge,
    to: Edge,
    next: Option<u32>,
    follows_another: bool,
    used: bool,
}

#[derive(Default)]
pub(crate) struct Isolines {
    /// For each value, how many levels are at or below it.
    bands: Vec<u32>,
    pieces: Vec<Piece>,
    line: Vec<DVec2>,
}

impl Isolines {
    /// Visits each line with its level. `levels` rise. A closed line ends with its first point.
    pub fn trace<T: Scalar>(
        &mut self,
        values: Masked<T>,
        topology: Topology,
        position: impl Fn(usize) -> DVec2,
        levels: &[f64],
        mut visit: impl FnMut(f64, &[DVec2]),
    ) -> Result<()> {
        recycle(&mut self.bands);
        reserve("contours: grid", &mut self.bands, values.values.len())?;
        self.classify(values, levels);
        self.cut(values, topology, &position, levels)?;
        // Each piece goes on to be a point of a line, and a few shapes.
        check_memory("contours: levels", self.pieces.len(), 256)?;
        self.link();
        let Self { pieces, line, .. } = self;
        // Open lines first, from their starts. Whatever is left goes round in loops.
        for loops in [false, true] {
            for start in 0..pieces.len() {
                let Piece { level, from, follows_another, used, .. } = pieces[start];
                if used || (follows_another && !loops) {
                    continue;
                }
                let level = levels[level as usize];
                let crossing = |edge: Edge| {
                    let [high, low] = edge.map(|index| index as usize);
                    let [above, below] = [high, low].map(|i| values.get(i) / 2.0 - level / 2.0);
                    position(high) + (position(low) - position(high)) * (above / (above - below))
                };
                recycle(line);
                line.push(crossing(from));
                let mut next = Some(start as u32);
                while let Some(piece) = next.map(|i| &mut pieces[i as usize]).filter(|p| !p.used) {
                    line.push(crossing(piece.to));
                    (piece.used, next) = (true, piece.next);
                }
                line.dedup();
                if line.len() > 1 {
                    visit(level, line);
                }
            }
        }
        Ok(())
    }

    fn classify<T: Scalar>(&mut self, values: Masked<T>, levels: &[f64]) {
        // A value is nearly always in the same band as the one before.
        let (mut band, mut low, mut high) = (0, f64::NAN, f64::NAN);
        self.bands.extend(values.iter().map(|value| {
            if !(low <= value && value < high) {
                if !value.is_finite() {
                    return GAP;
                }
                band = levels.partition_point(|&level| level <= value);
                low = if band == 0 { f64::MIN } else { levels[band - 1] };
                high = levels.get(band).copied().unwrap_or(f64::INFINITY);
            }
            band as u32
        }));
    }

    fn cut<T: Scalar>(
        &mut self,
        values: Masked<T>,
        topology: Topology,
        position: impl Fn(usize) -> DVec2,
        levels: &[f64],
    ) -> Result<()> {
        let Self { bands, pieces, .. } = self;
        recycle(pieces);
        let mut room = Ok(());
        let mut cut_cell = |ring: &[usize]| {
            let of_corners = ring.iter().map(|&corner| bands[corner]);
            let (low, high) = of_corners.fold((GAP, 0), |(l, h), band| (l.min(band), h.max(band)));
            if high == GAP || room.is_err() {
                return;
            }
            let most = 2 * (high - low) as usize;
            if pieces.capacity() - pieces.len() < most {
                room = reserve("contours: levels", pieces, most.max(pieces.len()));
                if room.is_err() {
                    return;
                }
            }
            let clockwise = |&[a, b, c]: &[usize; 3]| {
                (position(b) - position(a)).perp_dot(position(c) - position(a)) < 0.0
            };
            let count = ring.len();
            let turned = ring.as_array().is_some_and(clockwise);
            let corner = |i: usize| ring[if turned { count - 1 - i % count } else { i % count }];
            for level in low..high {
                let above = |i: usize| bands[corner(i)] > level;
                let height = |i: usize| values.get(corner(i)) - levels[level as usize];
                for fall in (0..count).filter(|&side| above(side) && !above(side + 1)) {
                    // At a saddle the bilinear surface says whether the high corners are joined.
                    let parted = count == 4
                        && above(fall + 2)
                        && !above(fall + 3)
                        && height(fall) * height(fall + 2) < height(fall + 1) * height(fall + 3);
                    let mut rise = if parted { fall + 3 } else { fall + 1 };
                    while !above(rise + 1) {
                        rise += 1;
                    }
                    let [from, to] = [[fall, fall + 1], [rise + 1, rise]]
                        .map(|edge| edge.map(|i| corner(i) as u32));
                    let (next, follows_another, used) = (None, false, false);
                    pieces.push(Piece { level, from, to, next, follows_another, used });
                }
            }
        };
        topology.for_each_cell(|_, ring| {
            if ring[1..].iter().any(|&corner| bands[corner] != bands[ring[0]]) {
                cut_cell(ring);
            }
        });
        room
    }

    fn link(&mut self) {
        let pieces = &mut self.pieces;
        pieces.sort_unstable_by_key(|piece| (piece.level, piece.from));
        for index in 0..pieces.len() {
            let end = (pieces[index].level, pieces[index].to);
            if let Ok(next) = pieces.binary_search_by_key(&end, |piece| (piece.level, piece.from)) {
                pieces[index].next = Some(next as u32);
                pieces[next].follows_another = true;
            }
        }
    }
}
