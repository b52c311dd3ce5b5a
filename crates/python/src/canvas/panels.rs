//! Whole panels in one call.

use super::PyCanvas;
use super::axes::{AxesOptions, apply_axes};
use super::contours::Levels;
use super::field::{FilterOption, OriginOption};
use crate::camera::PyCamera2D;
use crate::convert::{
    Array2D, AxisData, Keywords, Object, Text, apply, args, coordinates_of, either, label_of,
    options, parse,
};
use crate::scale::ScaleOptions;
use glisk::{Filter, Origin, Plot, Rect};
use pyo3::prelude::*;

/// Matplotlib's words for whether a unit is as long along y as along x.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Equal,
    Auto,
}

options! {
    struct PanelOptions<'py> { label: Text, aspect: Aspect, color_bar: bool, xlim: Object<'py>, ylim: Object<'py> }
}
options! {
    struct HeatmapOptions<'py> { x: Object<'py>, y: Object<'py>, levels: Levels }
}
options! {
    struct DensityOptions { bin_size: f64 }
}

#[pymethods]
impl PyCanvas {
    /// Fills `rect` with the 2D array `values` as a field, with axes and a colour bar. In a window it pans and
    /// zooms. It returns the Camera2D of the data, for drawing over it.
    ///
    /// A DataArray or a DataFrame brings its own coordinates and names. Options: x and y (the
    /// centres, the edges or the two ends of the columns and rows); levels (a count or a list, for
    /// filled contours); xlim and ylim; color_bar (False hides it) and its label; aspect ("equal" or "auto"); origin,
    /// interpolation and those of the colour scale, as in `field`; and those of `axes`.
    #[pyo3(signature = (values, rect, cmap=None, **options))]
    fn heatmap(
        &self,
        values: &Object,
        rect: &Object,
        cmap: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<PyCamera2D> {
        type Look = (OriginOption, FilterOption, ScaleOptions);
        let (axes, panel, own, (origin, filter, scale)): (
            AxesOptions,
            PanelOptions,
            HeatmapOptions,
            Look,
        ) = parse("heatmap", options)?;
        let (mut coordinates, name) = (coordinates_of(values)?, label_of(values)?);
        let is_table = values.hasattr("iloc")?;
        args!(values: Array2D, rect: Rect);
        let grid = values;
        let (scale, mut data) = (scale.with_cmap(cmap)?.scale()?, <[AxisData; 2]>::default());
        let (x, y) = (coordinates.pop(), coordinates.pop());
        let xs = own.x.or(x).map(|x| data[0].add(&x, "x")).transpose()?;
        let ys = own.y.or(y).map(|y| data[1].add(&y, "y")).transpose()?;
        // A table's rows run downwards.
        let origin = origin.origin.or((data[1].kind == "categories").then_some(Origin::Upper));
        let is_crisp = is_table || grid.0.default_filter() == Filter::Nearest;
        let filter = filter.interpolation.or(is_crisp.then_some(Filter::Nearest));
        let (xlim, ylim) =
            (data[0].range(&panel.xlim, "xlim")?, data[1].range(&panel.ylim, "ylim")?);
        let axes = axes.resolve(data)?;
        let ticks = axes.ticks();
        let draw = |canvas: &mut glisk::Canvas| {
            either!(grid.get(), values => {
                let mut call = canvas.heatmap(values, rect, &scale);
                apply_axes!(call, axes, ticks);
                call.label(panel.label.as_deref().unwrap_or(&name));
                apply!(call, panel; color_bar);
                filter.map(|filter| call.filter(filter));
                xlim.map(|range| call.x_range(range));
                ylim.map(|range| call.y_range(range));
                panel.aspect.map(|aspect| call.equal_aspect(aspect == Aspect::Equal));
                origin.map(|origin| call.origin(origin));
                own.levels.as_ref().map(|levels| call.levels(levels.bins()));
                xs.as_ref().map(|xs| either!(xs.get(), xs => call.xs(xs)));
                ys.as_ref().map(|ys| either!(ys.get(), ys => call.ys(ys)));
                call.finish()
            })
        };
        self.0.draw(draw).map(PyCamera2D)
    }

    /// Fills `rect` with a picture of how many of the points `x`, `y` fall in each pixel, with axes
    /// and a colour bar. It pans, zooms and returns a camera as `heatmap` does.
    ///
    /// Options: bin_size (in pixels); xlim, ylim, color_bar, label and aspect, as in `heatmap`; those of the
    /// colour scale, which is logarithmic by default; and those of `axes`.
    #[pyo3(signature = (x, y, rect, cmap=None, **options))]
    fn density(
        &self,
        x: &Object,
        y: &Object,
        rect: &Object,
        cmap: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<PyCamera2D> {
        let (axes, panel, own, scale): (AxesOptions, PanelOptions, DensityOptions, ScaleOptions) =
            parse("density", options)?;
        args!(rect: Rect);
        let mut scale = scale.with_cmap(cmap)?;
        if scale.vmin.or(scale.cmap.as_ref().and_then(|it| it.min)).is_none_or(|min| min > 0.0) {
            scale.log.get_or_insert(true);
        }
        let (scale, [mut across, mut up]) = (scale.scale()?, <[AxisData; 2]>::default());
        let (mut x, mut y) = (across.add(x, "x")?.0, up.add(y, "y")?.0);
        let (points, xlim, ylim) = (
            x.unify(&mut y, "y")?,
            across.range(&panel.xlim, "xlim")?,
            up.range(&panel.ylim, "ylim")?,
        );
        let axes = axes.resolve([across, up])?;
        let ticks = axes.ticks();
        let draw = |canvas: &mut glisk::Canvas| {
            either!(points, (x, y) => {
                let mut call = canvas.density(x, y, rect, &scale);
                apply_axes!(call, axes, ticks);
                apply!(call, own; bin_size);
                apply!(call, panel; color_bar);
                call.label(panel.label.as_deref().unwrap_or("points"));
                panel.aspect.map(|aspect| call.equal_aspect(aspect == Aspect::Equal));
                xlim.map(|range| call.x_range(range));
                ylim.map(|range| call.y_range(range));
                call.finish()
            })
        };
        self.0.draw(draw).map(PyCamera2D)
    }
}
