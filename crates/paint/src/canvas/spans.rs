//! Fills by exact area, as runs of pixels of equal coverage. It costs a record for each pixel along
//! the edge, and is right however thin or tangled the shape.

use super::stroke::patch;
use crate::list::{Patch, Shape, recycle};
use crate::{Color, FillRule};
use glam::{Vec2, vec2};

/// A row, a column, and how much more of each pixel is covered from that column on.
type Step = (i32, i32, f32);

#[derive(Default)]
pub(super) struct Spans(Vec<Step>);

impl Spans {
    /// It is exact unless a pixel holds parts of `edges` that wind differently, as at a crossing.
    pub fn fill(
        &mut self,
        edges: impl Iterator<Item = [Vec2; 2]>,
        rule: FillRule,
        color: Color,
        shapes: &mut Vec<Shape>,
    ) {
        recycle(&mut self.0);
        edges.for_each(|edge| self.add_edge(edge));
        self.0.sort_unstable_by_key(|&(row, column, _)| (i64::from(row) << 32) + i64::from(column));
        for steps in self.0.chunk_by(|a, b| a.0 == b.0) {
            let (top, mut coverage) = (steps[0].0 as f32, 0f32);
            let (mut left, mut alpha) = (0.0, 0);
            for pixel in steps.chunk_by(|a, b| a.1 == b.1) {
                coverage += pixel.iter().map(|step| step.2).sum::<f32>();
                let turns = coverage.abs();
                let covered = match rule {
                    FillRule::EvenOdd if turns > 1.0 => 1.0 - (turns % 2.0 - 1.0).abs(),
                    _ => turns.min(1.0),
                };
                let next = (covered * f32::from(color.a) + 0.5) as u8;
                if next == alpha {
                    continue;
                }
                let right = pixel[0].1 as f32;
                if alpha > 0 {
                    let [upper, lower] = [top, top + 1.0].map(|y| [vec2(left, y), vec2(right, y)]);
                    shapes.push(patch(Patch::Solid, upper, lower, Color { a: alpha, ..color }));
                }
                (left, alpha) = (right, next);
            }
        }
    }

    fn add_edge(&mut self, [from, to]: [Vec2; 2]) {
        let (top, bottom, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
        let x_at = |y: f32| top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y));
        for (row, [upper, lower]) in cells(top.y, bottom.y).filter(|_| top.y < bottom.y) {
            let (ends, height) = ([x_at(upper), x_at(lower)], (lower - upper) * sign);
            let (left, right) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            for (column, [start, end]) in cells(left, right) {
                let part =
                    if left < right { height * (end - start) / (right - left) } else { height };
                let before = (start + end) / 2.0 - column as f32;
                self.0.extend([
                    (row, column, part * (1.0 - before)),
                    (row, column + 1, part * before),
                ]);
            }
        }
    }
}

/// Each unit cell from `start` to `end`, with the part that lies in it.
fn cells(start: f32, end: f32) -> impl Iterator<Item = (i32, [f32; 2])> {
    let floor = |x: f32| x as i32 - i32::from((x as i32 as f32) > x);
    (floor(start)..=floor(end))
        .map(move |cell| (cell, [start.max(cell as f32), end.min(cell as f32 + 1.0)]))
}
