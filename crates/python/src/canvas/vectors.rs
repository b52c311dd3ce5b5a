//! Vector fields.

use super::PyCanvas;
use super::contours::{Line, line_array};
use crate::convert::{Keywords, Mask, Object, Table, apply, args, either, options, parse};
use crate::error::raise;
use crate::scale::ScaleOptions;
use glisk::{Color, Extent, Origin, Plot, Size, VectorGrid, glam::DVec2};
use pyo3::prelude::*;

options! {
    struct View<'py> { spacing: f64, width: Size, color: Color, mask: Mask<'py>, origin: Origin }
}
options! {
    struct Quiver { reference: f64 }
}
options! {
    struct Streamlines { arrowheads: bool }
}

/// Starts Rust's `$method` as `$call`, gives it the shared options, and runs `$body`.
macro_rules! vector_call {
    ($this:ident.$method:ident($u:ident, $v:ident, $rect:ident), $view:ident, $scale:ident, $call:ident => $body:expr) => {{
        args!($u: Table, $v: Table, $rect: Extent);
        let (size, mask, scale) = ($u.size(), Mask::over(&$view.mask, &$u.0)?, $scale.given()?);
        let (mut u, mut v) = ($u.0, $v.0);
        let both = u.with(&mut v, "v")?;
        $this.0.draw(|canvas| {
            either!(both, (u, v) => {
                let mut $call = canvas.$method(VectorGrid::new(u, v, size), $rect);
                apply!($call, $view; spacing, width, color, origin);
                mask.map(|mask| $call.mask(mask));
                scale.as_ref().map(|scale| $call.color_by(scale));
                $body
            })
        })
    }};
}

impl PyCanvas {
    /// Draws the streamlines, or with `trace` returns them instead.
    fn flow_lines(
        &self,
        name: &str,
        (u, v, rect): (&Object, &Object, &Object),
        options: Option<&Keywords>,
        trace: bool,
    ) -> PyResult<Vec<Vec<DVec2>>> {
        let (view, own, scale): (View, Streamlines, ScaleOptions) = parse(name, options)?;
        let mut found = Vec::new();
        let traced = vector_call!(self.streamlines(u, v, rect), view, scale, call => {
            apply!(call, own; arrowheads);
            trace.then(|| call.trace(|line| found.push(line.to_vec())))
        })?;
        traced.transpose().map(|_| found).map_err(raise)
    }
}

#[pymethods]
impl PyCanvas {
    /// Arrows over `rect`, thinned to about 28 pixels apart. `u` and `v` have shape (rows,
    /// columns), and are along x and y, whatever the order of the rows.
    ///
    /// Options: spacing (pixels), reference (the length that just fills the gap; by default the
    /// longest), width, color, mask and origin. Any of cmap, vmin, vmax and log colours by length.
    #[pyo3(signature = (u, v, rect, **options))]
    fn quiver(
        &self,
        u: &Object,
        v: &Object,
        rect: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (view, own, scale): (View, Quiver, ScaleOptions) = parse("quiver", options)?;
        vector_call!(self.quiver(u, v, rect), view, scale, call => {
            apply!(call, own; reference);
        })
    }

    /// Lines that follow `u` and `v`, about 18 pixels apart. The options are those of `quiver`,
    /// with arrowheads (True by default) in place of reference.
    #[pyo3(signature = (u, v, rect, **options))]
    fn streamlines(
        &self,
        u: &Object,
        v: &Object,
        rect: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        self.flow_lines("streamlines", (u, v, rect), options, false).map(drop)
    }

    /// Returns the lines that `streamlines` would draw, as arrays of points running downstream.
    #[pyo3(signature = (u, v, rect, **options))]
    fn trace_streamlines<'py>(
        &self,
        u: &Object<'py>,
        v: &Object,
        rect: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Vec<Line<'py>>> {
        let lines = self.flow_lines("trace_streamlines", (u, v, rect), options, true)?;
        lines.iter().map(|line| line_array(u.py(), line)).collect()
    }
}
