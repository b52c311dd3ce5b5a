//! The 2D canvas: its state here, and its drawing calls in the modules, by subject.

mod axes;
mod chart;
mod contours;
mod field;
mod image;
mod mesh_field;
mod shapes;
mod text;
mod vectors;

pub use axes::{PyFigure, PyTicks};
pub use chart::{PyHistory, Series};
pub use shapes::PyGradient;

use crate::convert::{Object, Pair, Rgba, args, rgba};
use crate::geometry::PyRect;
use crate::home::Handle;
use glisk::glam::{DAffine2, DVec2};
use glisk::{Blend, Camera2D, Canvas, Color, Layer, Rect};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::sync::Arc;

/// What a Window's loop gives, and what an Offscreen is. Later calls paint over earlier ones.
///
/// Coordinates are logical pixels from the top left, until a transform or a camera changes them.
/// Every call copies what it needs, so arrays may be changed as soon as it returns.
#[pyclass(name = "Canvas", module = "glisk", frozen, subclass)]
pub struct PyCanvas(pub Arc<Handle>);

impl PyCanvas {
    /// Makes a Rust call, and drops what it returns, which for most calls is when they draw.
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

    /// The rectangle, in the current coordinates, round everything that the clip lets show.
    #[getter]
    fn visible_area(&self) -> PyResult<PyRect> {
        self.0.draw(|canvas| PyRect(canvas.visible_area()))
    }

    /// Device pixels in a logical pixel.
    #[getter]
    fn scale_factor(&self) -> PyResult<f64> {
        self.0.draw(|canvas| canvas.scale_factor())
    }

    /// The colour of text, shapes and marks that are given none: black after a light `clear`, and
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

    /// Makes everything `amount` (0 to 1) more transparent. On a Layer it leaves trails.
    fn fade(&self, amount: &Object) -> PyResult<()> {
        args!(amount: f64);
        self.draw(|canvas| canvas.fade(amount))
    }

    /// Moves the origin.
    fn translate(&self, offset: &Object) -> PyResult<()> {
        args!(offset: DVec2);
        self.draw(|canvas| _ = canvas.translate(offset))
    }

    /// Turns about the origin by `angle` radians, from x towards y: clockwise, in pixels.
    fn rotate(&self, angle: &Object) -> PyResult<()> {
        args!(angle: f64);
        self.draw(|canvas| _ = canvas.rotate(angle))
    }

    /// Magnifies about the origin, strokes and text too.
    fn scale(&self, factor: &Object) -> PyResult<()> {
        args!(factor: f64);
        self.draw(|canvas| _ = canvas.scale(factor))
    }

    /// Applies a 3x3 affine matrix, whose last column is the translation.
    fn transform(&self, matrix: &Object) -> PyResult<()> {
        args!(matrix: DAffine2);
        self.draw(|canvas| _ = canvas.transform(matrix))
    }

    /// Confines drawing to `rect`, within any clip already set.
    fn clip(&self, rect: &Object) -> PyResult<()> {
        args!(rect: Rect);
        self.draw(|canvas| _ = canvas.clip(rect))
    }

    /// The point in the current coordinates that lies at `pixel`, such as the pointer.
    fn to_local(&self, pixel: &Object) -> PyResult<Pair> {
        args!(pixel: DVec2);
        self.0.draw(|canvas| canvas.to_local(pixel).into())
    }

    /// The pixels round what the clip shows of `rect`, which is in the current coordinates.
    fn on_screen(&self, rect: &Object) -> PyResult<PyRect> {
        args!(rect: Rect);
        self.0.draw(|canvas| PyRect(canvas.on_screen(rect)))
    }

    /// Sets how drawing combines with what is there: "normal", or "add" for glows.
    fn blend(&self, mode: &Object) -> PyResult<()> {
        args!(mode: Blend);
        self.draw(|canvas| _ = canvas.blend(mode))
    }

    /// A `with` block whose transforms, clips and blend mode end with it.
    fn scope(this: Py<Self>) -> Scope {
        Scope { canvas: this, camera: None, layer: None }
    }

    /// A `with` block in a Camera2D's world coordinates, clipped to its viewport.
    fn view(this: Py<Self>, camera: &Object) -> PyResult<Scope> {
        args!(camera: Camera2D);
        Ok(Scope { canvas: this, camera: Some(camera), layer: None })
    }

    /// A `with` block that draws into `layer`, with no transform, clip or blend mode.
    fn layer(this: Py<Self>, layer: &Object) -> PyResult<Scope> {
        args!(layer: Layer);
        Ok(Scope { canvas: this, camera: None, layer: Some(layer) })
    }
}

/// A `with` block on a canvas; see `Canvas.scope`, `Canvas.view` and `Canvas.layer`.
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
            // Python does not leave a block that it could not enter.
            if let Some(error) = canvas.take_error() {
                canvas.pop();
                canvas.check::<()>(Err(error));
            }
        })?;
        Ok(self.canvas.clone_ref(py))
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<PyTuple>) {
        // A window that was closed inside the block has nothing left to put back.
        let _ = self.canvas.get().draw(Canvas::pop);
    }
}
