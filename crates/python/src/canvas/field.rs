//! Scalar fields on uniform grids.

use super::PyCanvas;
use crate::convert::{
    Array2D, Convert, Floats, Keywords, Located, Mask, Object, apply, args, default_filter, either,
    options, parse,
};
use crate::scale::ScaleOptions;
use glisk::{Color, Extent, Filter, Origin, glam::DVec2};
use pyo3::prelude::*;

options! {
    pub struct MaskOptions<'py> { mask: Mask<'py>, mask_color: Color }
}

impl MaskOptions<'_> {
    /// Returns the mask, checked against the shape of `values`, and the colour of masked cells.
    pub fn checked(&self, values: &Floats) -> PyResult<Option<(&[bool], Color)>> {
        Ok(Mask::checked(&self.mask, values)?.zip(self.mask_color.or(Some(Color::GRAY))))
    }
}

options! {
    pub struct OriginOption { origin: Origin }
}
options! {
    pub struct FilterOption { interpolation: Filter }
}

impl OriginOption {
    pub fn or_that_of(self, grid: &Object) -> PyResult<Self> {
        Ok(Self { origin: self.origin.or(crate::convert::origin_of(grid)?) })
    }
}

#[pymethods]
impl PyCanvas {
    /// Draws `grid`, of shape (rows, columns), over `rect` through a colour map. Row 0 is at the
    /// top in pixel coordinates, as with imshow, and at the bottom under a Camera2D, as with
    /// pcolormesh. A negative size in `rect` reverses that axis.
    ///
    /// `cmap` is a name, a list of colours, a matplotlib Colormap or a ColorScale. Options: vmin,
    /// vmax, log, symmetric, nan_color (for NaN and a masked array's hidden values), interpolation
    /// ("linear", or "nearest", which is the default for integers and booleans), origin ("upper",
    /// "lower"), and mask (true for cells to fill with mask_color, such as obstacles).
    #[pyo3(signature = (grid, rect, cmap=None, **options))]
    fn field(
        &self,
        grid: &Object,
        rect: &Object,
        cmap: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (scale, filter_option, origin_option, masked): (
            ScaleOptions,
            FilterOption,
            OriginOption,
            MaskOptions,
        ) = parse("field", options)?;
        let origin_option = origin_option.or_that_of(grid)?;
        // A mask needs the values on the CPU.
        let grid = match masked.mask {
            Some(_) => Located::Cpu(Array2D::convert(grid, "grid")?),
            None => Located::convert(grid, "grid")?,
        };
        args!(rect: Extent);
        let (scale, filter) = (scale.with_cmap(cmap)?.scale()?, filter_option.interpolation);
        match grid {
            Located::Gpu(grid) => self.draw(|canvas| {
                let mut call =
                    canvas.gpu_field(&grid.array, [grid.shape[1], grid.shape[0]], rect, &scale);
                apply!(call, origin_option; origin);
                call.filter(filter.unwrap_or(default_filter(grid.is_integer)));
            }),
            Located::Cpu(grid) => {
                let (masked, grid_filter) = (masked.checked(&grid.0)?, grid.0.default_filter());
                self.draw(|canvas| {
                    either!(grid.get(), grid => {
                        let mut call = canvas.field(grid, rect, &scale);
                        apply!(call, origin_option; origin);
                        call.filter(filter.unwrap_or(grid_filter));
                        masked.map(|(mask, color)| call.mask(mask, color));
                    })
                })
            }
        }
    }

    /// Returns the value of the cell that `field` draws at `point`, or None outside `rect`. `point`
    /// is in the current coordinates. The only option is origin.
    #[pyo3(signature = (grid, rect, point, **options))]
    fn value_at(
        &self,
        grid: &Object,
        rect: &Object,
        point: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Option<f64>> {
        let OriginOption { origin } =
            parse::<OriginOption>("value_at", options)?.or_that_of(grid)?;
        args!(grid: Array2D, rect: Extent, point: DVec2);
        let origin = origin.unwrap_or_default();
        self.0.draw(
            |canvas| either!(grid.get(), grid => canvas.grid_value(grid, rect, origin, point)),
        )
    }
}
