//! The 3D scene. This file binds its transforms and background, and the submodules bind its light
//! and its drawing calls.

mod label;
mod light;
mod model;
mod pick;
mod plots;
mod solids;
mod volume;

pub use pick::{PyHit, PyRay};
pub use volume::PyVolume;

use crate::canvas::PyCanvas;
use crate::convert::{Object, args};
use crate::registry::Handle;
use glisk::glam::{DAffine3, DQuat, DVec3};
use glisk::{Camera, Color, Scene, Texture};
use glisk_paint::SceneId;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::sync::Arc;

/// The 3D drawing interface; see `Canvas.scene`. Coordinates are right-handed with y up, and angles
/// are in radians. Nearer objects hide farther ones, whatever the order of the calls. A scene is
/// valid until its frame is shown.
#[pyclass(name = "Scene", module = "glisk")]
pub struct PyScene {
    pub handle: Arc<Handle>,
    id: SceneId,
    /// The transforms to restore when the open scopes exit.
    saved: Vec<SceneId>,
    /// Keeps the scene open when an Offscreen flushes automatically.
    _hold: Option<Arc<()>>,
}

impl PyScene {
    #[inline]
    pub fn with<T>(&self, visit: impl FnOnce(&mut Scene) -> T) -> PyResult<T> {
        let result = self.handle.draw(|canvas| canvas.resume_scene(self.id).as_mut().map(visit))?;
        result.ok_or_else(|| {
            PyRuntimeError::new_err("this scene's frame has been shown; call canvas.scene again")
        })
    }

    #[inline]
    pub fn draw(&self, draw: impl FnOnce(&mut Scene)) -> PyResult<()> {
        self.with(draw)
    }

    /// Runs `change` and keeps the `SceneId` that it returns, which holds the current transform.
    fn update_transform(&mut self, change: impl FnOnce(&mut Scene) -> SceneId) -> PyResult<()> {
        self.with(change).map(|id| self.id = id)
    }
}

#[pymethods]
impl PyCanvas {
    /// Starts a 3D scene, seen by a Camera or an Orbit. It paints over earlier 2D calls.
    fn scene(&self, camera: &Object) -> PyResult<PyScene> {
        args!(camera: Camera);
        let (id, _hold) =
            self.0.draw(|canvas| (canvas.scene(camera).id(), canvas.hold_scenes()))?;
        Ok(PyScene { handle: self.0.clone(), id, saved: Vec::new(), _hold })
    }
}

#[pymethods]
impl PyScene {
    /// Returns a context manager that restores the transform on exit.
    fn scope(this: Py<Self>) -> SceneScope {
        SceneScope(this)
    }

    /// Moves the origin by `offset`.
    fn translate(&mut self, offset: &Object) -> PyResult<()> {
        args!(offset: DVec3);
        self.update_transform(|scene| scene.translate(offset).id())
    }

    /// Rotates by a quaternion (x, y, z, w), as from `glisk.rotation`, or by a 3x3 matrix.
    fn rotate(&mut self, rotation: &Object) -> PyResult<()> {
        args!(rotation: DQuat);
        self.update_transform(|scene| scene.rotate(rotation).id())
    }

    /// Rotates about the x axis by `angle` radians.
    fn rotate_x(&mut self, angle: &Object) -> PyResult<()> {
        args!(angle: f64);
        self.update_transform(|scene| scene.rotate_x(angle).id())
    }

    /// Rotates about the y axis by `angle` radians.
    fn rotate_y(&mut self, angle: &Object) -> PyResult<()> {
        args!(angle: f64);
        self.update_transform(|scene| scene.rotate_y(angle).id())
    }

    /// Rotates about the z axis by `angle` radians.
    fn rotate_z(&mut self, angle: &Object) -> PyResult<()> {
        args!(angle: f64);
        self.update_transform(|scene| scene.rotate_z(angle).id())
    }

    /// Rotates about `axis` by `angle` radians.
    fn rotate_about(&mut self, axis: &Object, angle: &Object) -> PyResult<()> {
        let rotation = <[f64; 4]>::from(crate::convert::rotation(axis, angle)?);
        self.update_transform(|scene| scene.rotate(rotation).id())
    }

    /// Scales about the origin by `factor`.
    fn scale(&mut self, factor: &Object) -> PyResult<()> {
        args!(factor: f64);
        self.update_transform(|scene| scene.scale(factor).id())
    }

    /// Applies a 4x4 affine matrix, whose last column is the translation.
    fn transform(&mut self, matrix: &Object) -> PyResult<()> {
        args!(matrix: DAffine3);
        self.update_transform(|scene| scene.transform(matrix).id())
    }

    /// Fills the viewport behind the scene with one colour, or a gradient from `top` to `bottom`.
    #[pyo3(signature = (top, bottom=None))]
    fn background(&self, top: &Object, bottom: Option<&Object>) -> PyResult<()> {
        args!(top: Color, bottom: Color);
        self.draw(|scene| scene.background(top, bottom.unwrap_or(top)))
    }

    /// Covers the viewport behind the scene with `texture`, cropped to keep its proportions.
    fn background_image(&self, texture: &Object) -> PyResult<()> {
        args!(texture: Texture);
        self.draw(|scene| scene.background_image(&texture))
    }
}

/// The context manager that `Scene.scope` returns.
#[pyclass(module = "glisk", frozen)]
pub struct SceneScope(Py<PyScene>);

#[pymethods]
impl SceneScope {
    fn __enter__(&self, py: Python) -> PyResult<Py<PyScene>> {
        let scene = &mut *self.0.try_borrow_mut(py)?;
        scene.saved.push(scene.id);
        Ok(self.0.clone_ref(py))
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python, _exception: &Bound<PyTuple>) -> PyResult<()> {
        let scene = &mut *self.0.try_borrow_mut(py)?;
        scene.id = scene.saved.pop().unwrap_or(scene.id);
        Ok(())
    }
}
