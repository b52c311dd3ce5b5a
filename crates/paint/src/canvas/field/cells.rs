//! Reads the visible cells of a grid as fractions of the colour map.

use super::Grid;
use crate::list::{FieldDraw, Mapping};
use crate::{Rect, Scalar};
use std::ops::Range;

pub(super) struct Cells<'a, T> {
    grid: Grid<'a, T>,
    solid: Option<&'a [bool]>,
    mapping: Mapping,
    /// The first visible column and row, and how many there are.
    first: [usize; 2],
    pub size: [usize; 2],
}

impl<'a, T: Scalar> Cells<'a, T> {
    pub fn new(grid: Grid<'a, T>, solid: Option<&'a [bool]>, crop: Rect, mapping: Mapping) -> Self {
        let [first, size] = [crop.min, crop.size()].map(|it| it.to_array().map(|n| n as usize));
        Self { grid, solid, mapping, first, size }
    }

    fn indices(&self, row: usize) -> Range<usize> {
        let start = (self.first[1] + row) * self.grid.size[0] + self.first[0];
        start..start + self.size[0]
    }

    /// Appends `store` of each fraction in a row, or `masked` for a solid cell. True if any is solid.
    #[inline(always)]
    pub fn append_row<F: Copy>(
        &self,
        row: usize,
        into: &mut Vec<F>,
        store: impl Fn(f32) -> F,
        masked: F,
    ) -> bool {
        let (start, mut any_solid) = (into.len(), false);
        self.mapping.extend(into, &self.grid.values[self.indices(row)], store);
        let solid = self.solid.map_or(&[][..], |solid| &solid[self.indices(row)]);
        for (cell, &solid) in into[start..].iter_mut().zip(solid) {
            *cell = if solid { masked } else { *cell };
            any_solid |= solid;
        }
        any_solid
    }

    /// Appends every row as [`FieldDraw`] has them, and says whether there are gaps. It gives up,
    /// with `None`, at a cell that differs from its neighbour along x or y by more than `steps`.
    pub fn append_all(&self, floats: &mut Vec<f32>, [across, down]: [f32; 2]) -> Option<bool> {
        let (width, mut has_gaps) = (self.size[0], false);
        for row in 0..self.size[1] {
            has_gaps |= self.append_row(row, floats, |fraction| fraction, FieldDraw::MASKED);
            let row_start = floats.len() - width;
            let (before, new) = floats.split_at_mut(row_start);
            if row > 0 && down.is_finite() {
                // Being close to the row before also shows that it is in range.
                are_close(new, &before[row_start - width..], down).then_some(())?;
            } else if !new.iter().fold(true, |all, cell| all & (cell.abs() <= FieldDraw::LIMIT)) {
                let solid = self.solid.map(|solid| &solid[self.indices(row)]);
                for (column, cell) in new.iter_mut().enumerate() {
                    has_gaps |= cell.is_nan();
                    if solid.is_none_or(|solid| !solid[column]) {
                        *cell = sanitize(*cell);
                    }
                }
            }
            (across.is_infinite() || are_close(&new[1..], new, across)).then_some(())?;
        }
        Some(has_gaps)
    }
}

/// Replaces NaN and huge fractions by numbers that a shader can use.
#[inline(always)]
pub(super) fn sanitize(fraction: f32) -> f32 {
    match fraction.is_nan() {
        true => FieldDraw::NAN,
        false => fraction.clamp(-FieldDraw::LIMIT, FieldDraw::LIMIT),
    }
}

/// False if there is a NaN.
fn are_close(a: &[f32], b: &[f32], step: f32) -> bool {
    a.iter().zip(b).fold(true, |all, (a, b)| all & ((a - b).abs() <= step))
}
