//! Contour lines.

use super::PyCanvas;
use super::field::OriginOption;
use crate::convert::{
    Array2D, Convert, Keywords, Mask, Object, apply, args, either, options, parse,
};
use crate::error::raise;
use crate::scale::ScaleOptions;
use glisk::{Cells, Color, ColorScale, ContoursCall, Extent, Plot, Size, glam::DVec2};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

options! {
    pub struct ContourOptions<'py> {
        levels: Levels,
        color: Color,
        width: Size,
        dash: [f64; 2],
        mask: Mask<'py>,
        filled: bool,
    }
}

/// The contour levels: a list of values or, as in matplotlib, how many to choose automatically.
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

impl Levels {
    pub fn bins(&self) -> glisk::Bins<'_> {
        match self {
            Self::Count(count) => (*count).into(),
            Self::At(levels) => levels[..].into(),
        }
    }
}

impl ContourOptions<'_> {
    pub fn apply<'a, C: Cells>(
        &self,
        call: &mut ContoursCall<'a, C>,
        mask: Option<&'a [bool]>,
        scale: &'a Option<ColorScale>,
    ) {
        apply!(call, self; color, width, filled);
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
pub type PointArray<'py> = Bound<'py, PyArray2<f64>>;

pub fn point_array<'py>(py: Python<'py>, points: &[DVec2]) -> PyResult<PointArray<'py>> {
    PyArray1::from_slice(py, bytemuck::cast_slice(points)).reshape([points.len(), 2])
}

impl PyCanvas {
    /// Draws the contours, or with `trace` returns them instead.
    fn draw_or_trace_contours(
        &self,
        call: &str,
        (grid, rect): (&Object, &Object),
        options: Option<&Keywords>,
        trace: bool,
    ) -> PyResult<Vec<(f64, Vec<DVec2>)>> {
        let (lines, origin_option, scale): (ContourOptions, OriginOption, ScaleOptions) =
            parse(call, options)?;
        let origin_option = origin_option.or_that_of(grid)?;
        args!(grid: Array2D, rect: Extent);
        let (mask, scale, mut found) =
            (Mask::checked(&lines.mask, &grid.0)?, scale.optional_scale()?, vec![]);
        let traced = self.0.draw(|canvas| {
            either!(grid.get(), grid => {
                let mut call = canvas.contours(grid, rect);
                apply!(call, origin_option; origin);
                lines.apply(&mut call, mask, &scale);
                trace.then(|| call.trace(|level, line| found.push((level, line.to_vec()))))
            })
        })?;
        traced.transpose().map(|_| found).map_err(raise)
    }
}

#[pymethods]
impl PyCanvas {
    /// Draws contour lines of `grid`, which covers `rect` as it does in `field`.
    ///
    /// Options: levels (a list, or an approximate count), color, width, dash, mask, origin, and
    /// filled (True fills the bands between the levels).
    /// Giving any of cmap, vmin, vmax, log and symmetric colours each line by its level.
    #[pyo3(signature = (grid, rect, **options))]
    fn contours(&self, grid: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        self.draw_or_trace_contours("contours", (grid, rect), options, false).map(drop)
    }

    /// Returns the lines that `contours` would draw, as a list of (level, points).
    #[pyo3(signature = (grid, rect, **options))]
    fn trace_contours<'py>(
        &self,
        grid: &Object<'py>,
        rect: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Vec<(f64, PointArray<'py>)>> {
        let lines = self.draw_or_trace_contours("trace_contours", (grid, rect), options, true)?;
        lines.iter().map(|(level, line)| Ok((*level, point_array(grid.py(), line)?))).collect()
    }
}
