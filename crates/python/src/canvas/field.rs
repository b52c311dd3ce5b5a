//! Fields on even grids, with their contours and colour bars.

use super::PyCanvas;
use crate::convert::{
    Convert, Floats, Keywords, Mask, Object, Table, Text, apply, args, either, options, parse,
};
use crate::error::raise;
use crate::scale::{PyColorScale, ScaleOptions};
use glisk::{
    Cells, Color, ColorScale, ContoursCall, Filter, Origin, Plot, Rect, Size, glam::DVec2,
};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

options! {
    pub struct Solid<'py> { mask: Mask<'py>, mask_color: Color }
}

impl Solid<'_> {
    /// Which cells are solid, and their colour.
    pub fn over(&self, values: &Floats) -> PyResult<Option<(&[bool], Color)>> {
        Ok(Mask::over(&self.mask, values)?.zip(self.mask_color.or(Some(Color::GRAY))))
    }
}

options! {
    struct Placing { origin: Origin }
}
options! {
    struct Sampling { interpolation: Filter }
}
options! {
    struct Bar { label: Text, ink: Color, text_size: f64 }
}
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
        args!(grid: Table, rect: Rect);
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
    /// Colours `grid`, of shape (rows, columns), over `rect`. Row 0 is at the top in pixels, as
    /// with imshow, and at the bottom under a Camera2D, as with pcolormesh.
    ///
    /// `cmap` is a name, a list of colours, a matplotlib Colormap or a ColorScale. Options: vmin,
    /// vmax, log, symmetric, nan_color (for NaN and masked numbers), interpolation ("linear",
    /// "nearest"), origin ("upper", "lower"), and mask with mask_color for solid cells.
    #[pyo3(signature = (grid, rect, cmap=None, **options))]
    fn field(
        &self,
        grid: &Object,
        rect: &Object,
        cmap: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (scale, sampling, placing, solid): (ScaleOptions, Sampling, Placing, Solid) =
            parse("field", options)?;
        args!(grid: Table, rect: Rect);
        let (scale, solid) = (scale.with_cmap(cmap)?.scale()?, solid.over(&grid.0)?);
        self.draw(|canvas| {
            either!(grid.get(), grid => {
                let mut call = canvas.field(grid, rect, &scale);
                apply!(call, placing; origin);
                sampling.interpolation.map(|filter| call.filter(filter));
                solid.map(|(mask, color)| call.mask(mask, color));
            })
        })
    }

    /// The number that `field` shows at `point`, in the current coordinates; None outside `rect`.
    /// Its option is origin.
    #[pyo3(signature = (grid, rect, point, **options))]
    fn value_at(
        &self,
        grid: &Object,
        rect: &Object,
        point: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Option<f64>> {
        let Placing { origin } = parse("value_at", options)?;
        args!(grid: Table, rect: Rect, point: DVec2);
        let origin = origin.unwrap_or_default();
        self.0.draw(
            |canvas| either!(grid.get(), grid => canvas.grid_value(grid, rect, origin, point)),
        )
    }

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

    /// Fills `rect` with a ColorScale's colours, and labels them beside it. Both ends of the scale
    /// must be set, or fitted with `ColorScale.fit`. Options: label, ink and text_size.
    #[pyo3(signature = (scale, rect, **options))]
    fn color_bar(&self, scale: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let bar: Bar = parse("color_bar", options)?;
        args!(scale: PyRef<PyColorScale>, rect: Rect);
        let scale = &scale.0;
        if scale.min.is_none() || scale.max.is_none() {
            let problem = "has no range to show; pass scale.fit(values), or give it vmin and vmax";
            return Err(raise(glisk::Error::argument("color_bar: scale", problem)));
        }
        self.draw(|canvas| {
            let mut call = canvas.color_bar(scale, rect);
            apply!(call, bar; ink, text_size; &label);
        })
    }
}
