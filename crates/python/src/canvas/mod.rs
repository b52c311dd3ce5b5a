//! The 2D canvas. This file binds its state, and the submodules bind its drawing calls.

mod axes;
mod chart;
mod contours;
mod field;
mod image;
mod mesh_field;
mod panels;
mod series;
mod shapes;
mod text;
mod vectors;

pub use axes::{PyFigure, PyTicks};
pub use chart::PyHistory;
pub use image::placement;
pub use panels::Aspect;
pub use series::Series;
pub use shapes::PyGradient;
pub use text::TextStyle;

use crate::convert::{Object, Pair, Rgba, args, rgba};
use crate::geometry::PyRect;
use crate::registry::Handle;
use glisk::glam::{DAffine2, DVec2};
use glisk::{Blend, Camera2D, Canvas, Color, Layer, Rect};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::sync::Arc;

/// The 2D drawing interface. Looping over a Window yields one for each frame, and an Offscreen is
/// one. Later calls paint over earlier ones.
///
/// Coordinates are logical pixels from the top left, until a transform or a camera changes them.
/// Every call copies what it needs, so arrays may be changed as soon as it returns.
#[pyclass(name = "Canvas", module = "glisk", frozen, subclass)]
pub struct PyCanvas(pub Arc<Handle>);

impl PyCanvas {
    /// Runs one drawing call. Most Rust calls return a builder that draws when it is dropped, which
    /// happens inside `draw`.
    #[inline]
    pub fn draw(&self, draw: impl FnOnce(&mut Canvas)) -> PyResult<()> {
        self.0.draw(draw)
    }
}

#[pymethods]
impl PyCanvas {
    /// Width and height in logical pixels.
    #[getter]
    fn size(&self) -> PyResult<Pair> {
        self.0.draw(|canvas| canvas.size().into())
    }

    /// The whole canvas, in logical pixels.
    #[getter]
    fn area(&self) -> PyResult<PyRect> {
        self.0.draw(|canvas| PyRect(canvas.area()))
    }

    /// The bounding rectangle of the clip region, in the current coordinates.
    #[getter]
    fn visible_area(&self) -> PyResult<PyRect> {
        self.0.draw(|canvas| PyRect(canvas.visible_area()))
    }

    /// Device pixels per logical pixel.
    #[getter]
    fn scale_factor(&self) -> PyResult<f64> {
        self.0.draw(|canvas| canvas.scale_factor())
    }

    /// The default colour of text, shapes and marks: black after `clear` with a light colour, and
    /// otherwise white.
    #[getter]
    fn ink(&self) -> PyResult<Rgba> {
        self.0.draw(|canvas| rgba(canvas.ink()))
    }

    /// Replaces everything inside the clip with `color`, which may be translucent. The default is
    /// black.
    #[pyo3(signature = (color=None))]
    fn clear(&self, color: Option<&Object>) -> PyResult<()> {
        args!(color: Color);
        self.draw(|canvas| canvas.clear(color.unwrap_or(Color::BLACK)))
    }

    /// Makes everything drawn so far more transparent, by `amount` (0 to 1). Calling it on a Layer
    /// in every frame makes moving things leave trails.
    fn fade(&self, amount: &Object) -> PyResult<()> {
        args!(amount: f64);
        self.draw(|canvas| canvas.fade(amount))
    }

    /// Moves the origin by `offset`.
    fn translate(&self, offset: &Object) -> PyResult<()> {
        args!(offset: DVec2);
        self.draw(|canvas| _ = canvas.translate(offset))
    }

    /// Rotates about the origin by `angle` radians, from x towards y. In pixel coordinates that is
    /// clockwise.
    fn rotate(&self, angle: &Object) -> PyResult<()> {
        args!(angle: f64);
        self.draw(|canvas| _ = canvas.rotate(angle))
    }

    /// Scales about the origin by `factor`, including stroke widths and text.
    fn scale(&self, factor: &Object) -> PyResult<()> {
        args!(factor: f64);
        self.draw(|canvas| _ = canvas.scale(factor))
    }

    /// Applies a 3x3 affine matrix, whose last column is the translation.
    fn transform(&self, matrix: &Object) -> PyResult<()> {
        args!(matrix: DAffine2);
        self.draw(|canvas| _ = canvas.transform(matrix))
    }

    /// Clips later drawing to `rect`, intersected with any clip already set.
    fn clip(&self, rect: &Object) -> PyResult<()> {
        args!(rect: Rect);
        self.draw(|canvas| _ = canvas.clip(rect))
    }

    /// Converts a pixel position, such as the pointer's, to the current coordinates.
    fn to_local(&self, pixel: &Object) -> PyResult<Pair> {
        args!(pixel: DVec2);
        self.0.draw(|canvas| canvas.to_local(pixel).into())
    }

    /// Converts `rect` from the current coordinates to pixels. Returns the bounding rectangle of
    /// the part that is inside the clip.
    fn on_screen(&self, rect: &Object) -> PyResult<PyRect> {
        args!(rect: Rect);
        self.0.draw(|canvas| PyRect(canvas.on_screen(rect)))
    }

    /// Sets the blend mode: "normal", or "add" for glows.
    fn blend(&self, mode: &Object) -> PyResult<()> {
        args!(mode: Blend);
        self.draw(|canvas| _ = canvas.blend(mode))
    }

    /// Returns a context manager that restores the transform, clip and blend mode on exit.
    fn scope(this: Py<Self>) -> Scope {
        Scope { canvas: this, camera: None, layer: None }
    }

    /// Returns a context manager for drawing in a Camera2D's world coordinates, clipped to its
    /// viewport.
    fn view(this: Py<Self>, camera: &Object) -> PyResult<Scope> {
        args!(camera: Camera2D);
        Ok(Scope { canvas: this, camera: Some(camera), layer: None })
    }

    /// Returns a context manager for drawing into `layer`, starting with no transform, clip or
    /// blend mode.
    fn layer(this: Py<Self>, layer: &Object) -> PyResult<Scope> {
        args!(layer: Layer);
        Ok(Scope { canvas: this, camera: None, layer: Some(layer) })
    }
}

/// The context manager that `Canvas.scope`, `Canvas.view` and `Canvas.layer` return.
#[pyclass(module = "glisk", frozen)]
pub struct Scope {
    canvas: Py<PyCanvas>,
    camera: Option<Camera2D>,
    layer: Option<Layer>,
}

#[pymethods]
impl Scope {
    fn __enter__(&self, py: Python) -> PyResult<Py<PyCanvas>> {
        self.canvas.get().draw(|canvas| {
            canvas.push();
            self.camera.iter().for_each(|camera| _ = canvas.look_through(camera));
            self.layer.iter().for_each(|layer| _ = canvas.draw_into(layer));
            // Python does not call `__exit__` if `__enter__` raises, so undo the push here.
            if let Some(error) = canvas.take_error() {
                canvas.pop();
                canvas.check::<()>(Err(error));
            }
        })?;
        Ok(self.canvas.clone_ref(py))
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<PyTuple>) {
        // This fails if the window was closed inside the block, which leaves nothing to restore.
        let _ = self.canvas.get().draw(Canvas::pop);
    }
}
