//! Lines of equal value.

use super::PyCanvas;
use super::field::Placing;
use crate::convert::{Convert, Keywords, Mask, Object, Table, apply, args, either, options, parse};
use crate::error::raise;
use crate::scale::ScaleOptions;
use glisk::{Cells, Color, ColorScale, ContoursCall, Extent, Plot, Size, glam::DVec2};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

options! {
    pub struct Isolines<'py> { levels: Levels, color: Color, width: Size, dash: [f64; 2], mask: Mask<'py> }
}

/// As in matplotlib, an integer is how many levels to choose.
pub enum Levels {
    Count(usize),
    At(Vec<f64>),
}

impl Convert<'_> for Levels {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        match value.len() {
            Ok(_) => Vec::convert(value, name).map(Self::At),
            Err(_) => usize::convert(value, name).map(Self::Count),
        }
    }
}

impl Isolines<'_> {
    pub fn apply<'a, C: Cells>(
        &self,
        call: &mut ContoursCall<'a, C>,
        mask: Option<&'a [bool]>,
        scale: &'a Option<ColorScale>,
    ) {
        apply!(call, self; color, width);
        self.levels.as_ref().map(|levels| match levels {
            Levels::Count(count) => call.count(*count),
            Levels::At(levels) => call.levels(levels),
        });
        self.dash.map(|[dash, gap]| call.dashed(dash, gap));
        mask.map(|mask| call.mask(mask));
        scale.as_ref().map(|scale| call.color_by(scale));
    }
}

/// Points as an array of shape `(n, 2)`.
pub type Line<'py> = Bound<'py, PyArray2<f64>>;

pub fn line_array<'py>(py: Python<'py>, points: &[DVec2]) -> PyResult<Line<'py>> {
    PyArray1::from_slice(py, bytemuck::cast_slice(points)).reshape([points.len(), 2])
}

impl PyCanvas {
    /// Draws the contours, or with `trace` returns them instead.
    fn isolines(
        &self,
        call: &str,
        (grid, rect): (&Object, &Object),
        options: Option<&Keywords>,
        trace: bool,
    ) -> PyResult<Vec<(f64, Vec<DVec2>)>> {
        let (lines, placing, scale): (Isolines, Placing, ScaleOptions) = parse(call, options)?;
        args!(grid: Table, rect: Extent);
        let (mask, scale, mut found) = (Mask::over(&lines.mask, &grid.0)?, scale.given()?, vec![]);
        let traced = self.0.draw(|canvas| {
            either!(grid.get(), grid => {
                let mut call = canvas.contours(grid, rect);
                apply!(call, placing; origin);
                lines.apply(&mut call, mask, &scale);
                trace.then(|| call.trace(|level, line| found.push((level, line.to_vec()))))
            })
        })?;
        traced.transpose().map(|_| found).map_err(raise)
    }
}

#[pymethods]
impl PyCanvas {
    /// Lines of equal value, placed as `field` places the same grid.
    ///
    /// Options: levels (a list, or about how many), color, width, dash, mask and origin. Any of
    /// cmap, vmin, vmax, log and symmetric colours each line by its level.
    #[pyo3(signature = (grid, rect, **options))]
    fn contours(&self, grid: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        self.isolines("contours", (grid, rect), options, false).map(drop)
    }

    /// Returns the lines that `contours` would draw, as a list of (level, points).
    #[pyo3(signature = (grid, rect, **options))]
    fn trace_contours<'py>(
        &self,
        grid: &Object<'py>,
        rect: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Vec<(f64, Line<'py>)>> {
        let lines = self.isolines("trace_contours", (grid, rect), options, true)?;
        lines.iter().map(|(level, line)| Ok((*level, line_array(grid.py(), line)?))).collect()
    }
}
