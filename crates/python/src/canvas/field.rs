//! Fields on even grids.

use super::PyCanvas;
use crate::convert::{Floats, Keywords, Mask, Object, Table, apply, args, either, options, parse};
use crate::scale::ScaleOptions;
use glisk::{Color, Extent, Filter, Origin, glam::DVec2};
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
    pub struct Placing { origin: Origin }
}
options! {
    pub struct Sampling { interpolation: Filter }
}
#[pymethods]
impl PyCanvas {
    /// Colours `grid`, of shape (rows, columns), over `rect`. Row 0 is at the top in pixels, as
    /// with imshow, and at the bottom under a Camera2D, as with pcolormesh.
    ///
    /// `cmap` is a name, a list of colours, a matplotlib Colormap or a ColorScale. Options: vmin,
    /// vmax, log, symmetric, nan_color (for NaN and masked numbers), interpolation ("linear",
    /// or "nearest", which is the default for integers and booleans), origin ("upper", "lower"), and
    /// mask with mask_color for solid cells. A negative size in `rect` runs that axis backwards.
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
        args!(grid: Table, rect: Extent);
        let (scale, solid) = (scale.with_cmap(cmap)?.scale()?, solid.over(&grid.0)?);
        let grid_filter = grid.0.default_filter();
        self.draw(|canvas| {
            either!(grid.get(), grid => {
                let mut call = canvas.field(grid, rect, &scale);
                apply!(call, placing; origin);
                call.filter(sampling.interpolation.unwrap_or(grid_filter));
                solid.map(|(mask, color)| call.mask(mask, color));
            })
        })
    }

    /// The number in the cell that `field` puts at `point`, in the current coordinates; None outside
    /// `rect`.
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
        args!(grid: Table, rect: Extent, point: DVec2);
        let origin = origin.unwrap_or_default();
        self.0.draw(
            |canvas| either!(grid.get(), grid => canvas.grid_value(grid, rect, origin, point)),
        )
    }
}
