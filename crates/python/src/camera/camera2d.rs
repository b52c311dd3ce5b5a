//! The 2D camera.

use crate::class::{assign, attribute, getters};
use crate::convert::{Object, Pair, args, options, wrapped};
use crate::geometry::PyRect;
use crate::window::PyInput;
use glisk::{Camera2D, Extent, Rect, glam::DVec2};
use pyo3::prelude::*;

/// Shows part of a 2D world, with y up, in a rectangle of the canvas; see `Canvas.view`. Create one
/// with `fit` or `stretch`. Its center, scale and viewport can be set.
#[pyclass(name = "Camera2D", module = "glisk")]
pub struct PyCamera2D(pub Camera2D);
wrapped!(PyCamera2D: Camera2D);

getters!(PyCamera2D, |camera| {
    /// The world point at the centre of the viewport.
    center: Pair = camera.center.into(),
    /// Pixels per world unit, along x and y.
    scale: Pair = camera.scale.into(),
    /// The rectangle of the canvas that it draws in. Setting it, as after a resize, scales the view
    /// to match.
    viewport: PyRect = PyRect(camera.viewport),
    /// The part of the world in view.
    visible: PyRect = PyRect(camera.visible()),
});

options! {
    struct Attributes { center: DVec2, scale: DVec2, viewport: Rect }
}

#[pymethods]
impl PyCamera2D {
    /// Creates a camera that shows all of the rectangle `world`, with equal scales in x and y.
    #[staticmethod]
    fn fit(world: &Object, viewport: &Object) -> PyResult<Self> {
        args!(world: Extent, viewport: Rect);
        Ok(Self(Camera2D::fit(world, viewport)))
    }

    /// Creates a camera that shows exactly `world`, with independent scales in x and y, as in a
    /// chart.
    #[staticmethod]
    fn stretch(world: &Object, viewport: &Object) -> PyResult<Self> {
        args!(world: Extent, viewport: Rect);
        Ok(Self(Camera2D::stretch(world, viewport)))
    }

    /// Pans with a drag, and zooms about the pointer with the wheel or a pinch.
    fn update(&mut self, input: &Object) -> PyResult<()> {
        args!(input: PyRef<PyInput>);
        input.read(|input| self.0.update(input))
    }

    /// Pans the view, so that its contents move by `pixels`.
    fn pan(&mut self, pixels: &Object) -> PyResult<()> {
        args!(pixels: DVec2);
        self.0.pan(pixels);
        Ok(())
    }

    /// Zooms by `factor`, keeping the world point at the pixel `about` in place.
    fn zoom(&mut self, factor: &Object, about: &Object) -> PyResult<()> {
        args!(factor: f64, about: DVec2);
        self.0.zoom(factor, about);
        Ok(())
    }

    /// Converts a pixel position to world coordinates.
    fn to_world(&self, pixel: &Object) -> PyResult<Pair> {
        args!(pixel: DVec2);
        Ok(self.0.to_world(pixel).into())
    }

    /// Converts a world point to a pixel position.
    fn to_screen(&self, point: &Object) -> PyResult<Pair> {
        args!(point: DVec2);
        Ok(self.0.to_screen(point).into())
    }

    fn __setattr__(&mut self, name: &str, value: &Object) -> PyResult<()> {
        let attributes: Attributes = attribute(name, value)?;
        assign!(self.0, attributes; center, scale);
        attributes.viewport.into_iter().for_each(|viewport| self.0.set_viewport(viewport));
        Ok(())
    }
}
