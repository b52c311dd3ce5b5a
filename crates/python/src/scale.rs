//! Colour maps and scales.

use crate::class::{assign, getters};
use crate::convert::{
    Colors, Convert, Floats, Keywords, Mask, Object, Options, Rgba, args, either, options, parse,
    rgba, wrong_value,
};
use crate::error::raise;
use glisk::{Color, ColorScale, Colormap};
use pyo3::prelude::*;
use pyo3::types::PyString;

/// The number of samples taken from a colour map, which is the width of a map's texture.
const SAMPLES: u32 = 256;

fn fractions() -> impl Iterator<Item = f64> {
    (0..SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES - 1))
}

/// Accepts any form of `cmap`: a ColorScale, a name, a list of colours or a matplotlib Colormap.
impl Convert<'_> for ColorScale {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        if let Ok(scale) = value.cast::<PyColorScale>() {
            return Ok(scale.get().0.clone());
        }
        if let Ok(text) = value.cast::<PyString>() {
            return text
                .to_str()
                .ok()
                .and_then(|name| name.parse().ok())
                .map(Self::auto)
                .ok_or_else(|| {
                    let names = Colormap::names().join(", ");
                    let others = "or a list of colours or a matplotlib Colormap";
                    wrong_value(
                        name,
                        format!("one of {names} (with _r to reverse), {others}"),
                        value,
                    )
                });
        }
        let colors = match value.is_callable() {
            true => value.call1((numpy::PyArray1::from_iter(value.py(), fractions()),))?,
            false => value.clone(),
        };
        let map = Colormap::from_colors(Colors::convert(&colors, name)?.get());
        let mut scale =
            map.map(Self::auto).map_err(|_| wrong_value(name, "two colours or more", value))?;
        if let Some(get_bad) = value.getattr_opt("get_bad")? {
            scale.nan_color = Color::convert(&get_bad.call0()?, name)?;
        }
        Ok(scale)
    }
}

options! {
    /// The keywords of every call that colours by value.
    pub struct ScaleOptions {
        cmap: ColorScale,
        vmin: f64,
        vmax: f64,
        log: bool,
        symmetric: bool,
        nan_color: Color,
    }
}

impl ScaleOptions {
    /// Sets `cmap` from a positional argument.
    pub fn with_cmap(mut self, cmap: Option<&Object>) -> PyResult<Self> {
        cmap.map(|cmap| self.set("cmap", cmap)).transpose().map(|_| self)
    }

    /// Returns the scale, or `None` if no keyword asked for colouring by value.
    pub fn optional_scale(self) -> PyResult<Option<ColorScale>> {
        let ends = self.vmin.or(self.vmax).is_some() || self.log.or(self.symmetric).is_some();
        (self.cmap.is_some() || ends).then(|| self.scale()).transpose()
    }

    pub fn scale(self) -> PyResult<ColorScale> {
        let mut scale = self.cmap.unwrap_or_default();
        assign!(scale, self; log, symmetric, nan_color);
        (scale.min, scale.max) = (self.vmin.or(scale.min), self.vmax.or(scale.max));
        let problem = |error| match error {
            glisk::Error::Argument { problem, .. } => glisk::Error::argument("vmin, vmax", problem),
            other => other,
        };
        scale.validate().map(|()| scale).map_err(|error| raise(problem(error)))
    }
}

/// Maps values to colours: a colour map, and the values at its ends. Pass it as `cmap` to share one
/// scale between a field, marks and a colour bar.
///
/// `cmap` is a name (viridis by default), a list of colours or a matplotlib Colormap. If `vmin` or
/// `vmax` is None, it comes from the data. Options: log, symmetric (about zero) and nan_color.
#[pyclass(name = "ColorScale", module = "glisk", frozen)]
pub struct PyColorScale(pub ColorScale);

getters!(PyColorScale, |scale| {
    /// The value at the map's start, or None if it comes from the data.
    vmin: Option<f64> = scale.min,
    /// The value at the map's end, or None if it comes from the data.
    vmax: Option<f64> = scale.max,
});

#[pymethods]
impl PyColorScale {
    #[new]
    #[pyo3(signature = (cmap=None, vmin=None, vmax=None, **options))]
    fn new(
        cmap: Option<&Object>,
        vmin: Option<&Object>,
        vmax: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let options: ScaleOptions = parse("ColorScale", options)?;
        args!(cmap: ColorScale, vmin: f64, vmax: f64);
        ScaleOptions { cmap, vmin, vmax, ..options }.scale().map(Self)
    }

    /// Creates a scale from `stops`, a list of (position, colour) with positions rising from 0 to
    /// 1.
    #[staticmethod]
    fn from_stops(stops: &Object) -> PyResult<Self> {
        args!(stops: Vec<(f32, Color)>);
        Colormap::from_stops(&stops).map(|map| Self(ColorScale::auto(map))).map_err(raise)
    }

    /// Returns a copy whose unset `vmin` and `vmax` are taken from `values`, so that a colour bar
    /// can show it. Values where `mask` is true are ignored, as they are in `Canvas.field`.
    #[pyo3(signature = (values, mask=None))]
    fn fit(&self, values: &Object, mask: Option<&Object>) -> PyResult<Self> {
        args!(values: Floats, mask: Mask);
        let masked = Mask::checked(&mask, &values)?;
        Ok(Self(either!(values.flat(), values => match masked {
            Some(masked) => self.0.fit_masked(values, masked),
            None => self.0.fit(values),
        })))
    }

    /// Returns the colour of `value`, as four integers from 0 to 255.
    fn color(&self, value: &Object) -> PyResult<Rgba> {
        args!(value: f64);
        Ok(rgba(self.0.color(value)))
    }
}
