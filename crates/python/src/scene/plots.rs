//! Box axes and vector fields in a scene.

use super::PyScene;
use crate::convert::{Array3, Keywords, Object, Rows, Text, apply, args, either, options, parse};
use crate::error::raise;
use crate::scale::ScaleOptions;
use glisk::glam::DVec3;
use glisk::{Color, Extent3, Font, ScenePlot, Size};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

options! {
    struct BoxOptions {
        xlabel: Text,
        ylabel: Text,
        zlabel: Text,
        grid: bool,
        ink: Color,
        font: Font,
        text_size: f64,
    }
}
options! {
    struct VectorOptions { spacing: f64, width: Size, color: Color }
}
options! {
    struct QuiverOptions { reference: f64 }
}
options! {
    struct StreamlineOptions<'py> { seeds: Rows<'py, 3>, radius: f64, arrowheads: bool }
}

/// Starts the Rust call `$method`, binds it to `$call`, applies the shared options and runs
/// `$body`.
macro_rules! vector_call {
    ($this:ident.$method:ident($u:ident, $v:ident, $w:ident, $bounds:ident), $shared:ident, $scale:ident, $call:ident => $body:expr) => {{
        args!($u: Array3, $v: Array3, $w: Array3, $bounds: Extent3);
        $v.check_like(&$u, "v")?;
        $w.check_like(&$u, "w")?;
        let scale = $scale.optional_scale()?;
        macro_rules! of_type {
            ($type:ty) => {{
                let all = [$u.typed::<$type>()?, $v.typed()?, $w.typed()?];
                $this.with(|scene| {
                    let mut $call = scene.$method(all.each_ref().map(|it| it.grid()), $bounds);
                    apply!($call, $shared; spacing, width, color);
                    scale.as_ref().map(|scale| $call.color_by(scale));
                    $body
                })
            }};
        }
        if $u.element().1 <= 4 { of_type!(f32) } else { of_type!(f64) }
    }};
}

impl PyScene {
    /// Draws the streamlines, or with `trace` returns them instead.
    fn draw_or_trace_streamlines(
        &self,
        name: &str,
        [u, v, w, bounds]: [&Object; 4],
        options: Option<&Keywords>,
        trace: bool,
    ) -> PyResult<Vec<Vec<DVec3>>> {
        let (shared, specific, scale): (VectorOptions, StreamlineOptions, ScaleOptions) =
            parse(name, options)?;
        let traced = vector_call!(self.streamlines(u, v, w, bounds), shared, scale, call => {
            apply!(call, specific; radius, arrowheads);
            specific.seeds.as_ref().map(|seeds| either!(seeds.get(), seeds => call.seeds(seeds)));
            trace.then(|| call.trace())
        })?;
        traced.transpose().map(Option::unwrap_or_default).map_err(raise)
    }
}

#[pymethods]
impl PyScene {
    /// Draws the far walls of the box `bounds`, with ticks and labels along its outer edges.
    ///
    /// Options: xlabel, ylabel, zlabel, grid, ink, font and text_size.
    #[pyo3(signature = (bounds, **options))]
    fn box_axes(&self, bounds: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let options: BoxOptions = parse("box_axes", options)?;
        args!(bounds: Extent3);
        self.draw(|scene| {
            let mut call = scene.box_axes(bounds);
            apply!(call, options; grid, ink, text_size; &font);
            options.xlabel.as_ref().map(|label| call.x_label(label));
            options.ylabel.as_ref().map(|label| call.y_label(label));
            options.zlabel.as_ref().map(|label| call.z_label(label));
        })
    }

    /// Draws a vector field that fills `bounds` as arrows. `u`, `v` and `w` are its x, y and z
    /// components, each indexed [z, y, x].
    ///
    /// Options: spacing (in the units of the bounds), width, color, and reference (the length whose
    /// arrow fills the gap). Giving any of cmap, vmin, vmax and log colours by length.
    #[pyo3(signature = (u, v, w, bounds, **options))]
    fn quiver(
        &self,
        u: &Object,
        v: &Object,
        w: &Object,
        bounds: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (shared, specific, scale): (VectorOptions, QuiverOptions, ScaleOptions) =
            parse("quiver", options)?;
        vector_call!(self.quiver(u, v, w, bounds), shared, scale, call => {
            apply!(call, specific; reference);
        })
    }

    /// Draws the lines that a vector field flows along. The arguments are those of `quiver`.
    ///
    /// Options: those of `quiver` except reference; seeds (points to pass through, in place of even
    /// spacing), radius (draws lit tubes) and arrowheads.
    #[pyo3(signature = (u, v, w, bounds, **options))]
    fn streamlines(
        &self,
        u: &Object,
        v: &Object,
        w: &Object,
        bounds: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        self.draw_or_trace_streamlines("streamlines", [u, v, w, bounds], options, false).map(drop)
    }

    /// Returns the lines that `streamlines` would draw, each as an array of shape (n, 3).
    #[pyo3(signature = (u, v, w, bounds, **options))]
    fn trace_streamlines<'py>(
        &self,
        u: &Object<'py>,
        v: &Object,
        w: &Object,
        bounds: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Vec<Bound<'py, PyArray2<f64>>>> {
        let lines =
            self.draw_or_trace_streamlines("trace_streamlines", [u, v, w, bounds], options, true)?;
        let array = |line: &Vec<DVec3>| {
            PyArray1::from_slice(u.py(), bytemuck::cast_slice(line)).reshape([line.len(), 3])
        };
        lines.iter().map(array).collect()
    }
}
