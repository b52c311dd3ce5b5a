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
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// As many as a map's texture holds.
const SAMPLES: u32 = 256;

fn fractions() -> impl DoubleEndedIterator<Item = f64> {
    (0..SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES - 1))
}

/// A built-in map, or with matplotlib's `_r` the same one backwards.
fn named(name: &str) -> Option<Colormap> {
    // A custom map is a texture, which should upload once.
    thread_local!(static REVERSED: RefCell<FxHashMap<String, Colormap>> = RefCell::default());
    let Some(forwards) = name.strip_suffix("_r") else { return name.parse().ok() };
    REVERSED.with_borrow_mut(|reversed| {
        if !reversed.contains_key(name) {
            let map: Colormap = forwards.parse().ok()?;
            let colors: Vec<_> = fractions().rev().map(|fraction| map.color(fraction)).collect();
            reversed.insert(name.into(), Colormap::from_colors(&colors).ok()?);
        }
        reversed.get(name).cloned()
    })
}

/// What `cmap` may be: a ColorScale, a name, a list of colours, or a matplotlib colormap.
impl Convert<'_> for ColorScale {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        if let Ok(scale) = value.cast::<PyColorScale>() {
            return Ok(scale.get().0.clone());
        }
        if let Ok(text) = value.cast::<PyString>() {
            return text.to_str().ok().and_then(named).map(Self::auto).ok_or_else(|| {
                let names = Colormap::names().join(", ");
                let others = "or a list of colours or a matplotlib Colormap";
                wrong_value(name, format!("one of {names} (with _r to reverse), {others}"), value)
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
    /// Takes a `cmap` that was passed by position.
    pub fn with_cmap(mut self, cmap: Option<&Object>) -> PyResult<Self> {
        cmap.map(|cmap| self.set("cmap", cmap)).transpose().map(|_| self)
    }

    /// The scale, if any keyword asked for one.
    pub fn given(self) -> PyResult<Option<ColorScale>> {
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

/// A colour map, and the numbers that its ends stand for. Pass it as `cmap` to share one between
/// a field, its marks and a colour bar.
///
/// `cmap` is a name (viridis by default), a list of colours or a matplotlib Colormap. An end that
/// is None comes from the data. Options: log, symmetric (about zero) and nan_color.
#[pyclass(name = "ColorScale", module = "glisk", frozen)]
pub struct PyColorScale(pub ColorScale);

getters!(PyColorScale, |scale| {
    /// The number at the map's start, or None if it comes from the data.
    vmin: Option<f64> = scale.min,
    /// The number at the map's end, or None if it comes from the data.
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

    /// A map through `stops`, a list of (position, colour) with positions rising from 0 to 1.
    #[staticmethod]
    fn from_stops(stops: &Object) -> PyResult<Self> {
        args!(stops: Vec<(f32, Color)>);
        Colormap::from_stops(&stops).map(|map| Self(ColorScale::auto(map))).map_err(raise)
    }

    /// The same scale with its open ends fixed from `values`, so that a colour bar can show it.
    /// Values where `mask` is true are left out, as `Canvas.field` leaves out solids.
    #[pyo3(signature = (values, mask=None))]
    fn fit(&self, values: &Object, mask: Option<&Object>) -> PyResult<Self> {
        args!(values: Floats, mask: Mask);
        let solid = Mask::over(&mask, &values)?;
        Ok(Self(either!(values.flat(), values => match solid {
            Some(solid) => self.0.fit_masked(values, solid),
            None => self.0.fit(values),
        })))
    }

    /// The colour of `value`, as four integers of 0 to 255.
    fn color(&self, value: &Object) -> PyResult<Rgba> {
        args!(value: f64);
        Ok(rgba(self.0.color(value)))
    }
}
