//! The 3D cameras. The 2D one is in `camera2d`.

mod camera2d;

pub use camera2d::PyCamera2D;

use crate::class::{assign, attribute, getters};
use crate::convert::{
    Convert, Floats, Keywords, Object, Rows, Triple, args, either, options, parse,
};
use crate::error::raise;
use crate::geometry::PyRect;
use crate::scene::PyRay;
use crate::window::PyInput;
use glisk::glam::{DAffine3, DVec2, DVec3};
use glisk::{Camera, Marks, Mesh, Model, Orbit, Projection, Rect, Span, Subject};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

impl Convert<'_> for Subject {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        if let Ok(model) = Model::convert(value, name) {
            Ok(Self::from(&model))
        } else if let Ok(mesh) = Mesh::convert(value, name) {
            Ok(Self::from(&mesh))
        } else if let Ok(marks) = Marks::convert(value, name) {
            Ok(Self::from(&marks))
        } else {
            // This also covers a (min, max) pair: as two points, it has the same bounding sphere.
            Ok(either!(Rows::<3>::convert(value, name)?.get(), points => points.into()))
        }
    }
}

/// A 3D camera. Create one with `perspective`, `orthographic`, `framing` or `from_intrinsics`.
///
/// Their options: up, fov (the field of view in radians; 45 degrees by default), span (the side of
/// the viewport that fov or height is measured along: "vertical", "horizontal", "shorter"), depth
/// (the near and far distances; fitted to the scene by default) and viewport.
#[pyclass(name = "Camera", module = "glisk", frozen)]
pub struct PyCamera(Camera);

impl Convert<'_> for Camera {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        match value.cast::<PyOrbit>() {
            Ok(orbit) => Ok(orbit.try_borrow()?.0.camera()),
            Err(_) => Ok(PyRef::<PyCamera>::convert(value, name)?.0),
        }
    }
}

getters!(PyCamera, |camera| {
    /// The camera's position.
    eye: Triple = camera.eye.into(),
    /// The point that the camera looks at.
    target: Triple = camera.target.into(),
    /// The up direction.
    up: Triple = camera.up.into(),
});

options! {
    struct CameraOptions { up: DVec3, fov: f64, span: Span, depth: [f64; 2], viewport: Rect }
}
options! {
    struct PinholeOptions {
        pose: RigidTransform,
        eye: DVec3,
        target: DVec3,
        up: DVec3,
        depth: [f64; 2],
        viewport: Rect,
    }
}

fn matrix_array(py: Python<'_>, matrix: glisk::glam::DMat4) -> PyResult<Bound<'_, PyArray2<f64>>> {
    PyArray1::from_slice(py, &matrix.transpose().to_cols_array()).reshape([4, 4])
}

impl CameraOptions {
    fn apply(self, mut camera: Camera) -> PyResult<PyCamera> {
        assign!(camera, self; up, span, depth, viewport);
        camera.projection = self.fov.map_or(camera.projection, Projection::Perspective);
        camera.validate().map(|()| PyCamera(camera)).map_err(raise)
    }
}

#[pymethods]
impl PyCamera {
    /// Creates a perspective camera that shows a few units around the origin.
    #[new]
    fn new() -> Self {
        Self(Camera::default())
    }

    /// Creates a perspective camera that looks from `eye` at `target`, with y up.
    #[staticmethod]
    #[pyo3(signature = (eye, target, **options))]
    fn perspective(eye: &Object, target: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let options: CameraOptions = parse("perspective", options)?;
        args!(eye: DVec3, target: DVec3);
        options.apply(Camera::perspective(eye, target))
    }

    /// Creates an orthographic camera whose view is `height` world units high.
    #[staticmethod]
    #[pyo3(signature = (eye, target, height, **options))]
    fn orthographic(
        eye: &Object,
        target: &Object,
        height: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let options: CameraOptions = parse("orthographic", options)?;
        args!(eye: DVec3, target: DVec3, height: f64);
        if options.fov.is_some() {
            let problem = "a parallel view has no angle; `height` sets what it shows";
            return Err(raise(glisk::Error::argument("fov", problem)));
        }
        options.apply(Camera::orthographic(eye, target, height))
    }

    /// Creates a camera with a three-quarter view of all of `subject`; see `Orbit.framing`.
    #[staticmethod]
    #[pyo3(signature = (subject, **options))]
    fn framing(subject: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let options: CameraOptions = parse("framing", options)?;
        args!(subject: Subject);
        let orbit_options =
            OrbitOptions { up: options.up, fov: options.fov, ..OrbitOptions::default() };
        options.apply(orbit_options.framing(subject).0.camera())
    }

    /// Creates a camera from its 3x3 intrinsic matrix, for pictures of `size` (width, height). The
    /// conventions are OpenCV's: the centre of the top left pixel is (0, 0), and the camera looks
    /// along its own +z, with y down.
    ///
    /// Place it with pose (4x4, from the camera to the world), or with eye and target. Other options:
    /// up, depth and viewport.
    #[staticmethod]
    #[pyo3(signature = (matrix, size, **options))]
    fn from_intrinsics(
        matrix: &Object,
        size: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let options: PinholeOptions = parse("from_intrinsics", options)?;
        args!(matrix: Floats, size: DVec2);
        matrix.check_shape(matrix.shape() == [3, 3], "matrix", "(3, 3)")?;
        let rows = [0, 3, 6].map(|row| [0, 1, 2].map(|column| matrix.get(row + column)));
        let camera = Camera::from_intrinsics(rows, size).map_err(raise)?;
        let PinholeOptions { pose, eye, target, up, depth, viewport } = options;
        let camera = match (pose, eye, target) {
            (None, None, None) => camera,
            (Some(pose), None, None) => camera.with_pose(pose.0),
            (None, Some(eye), Some(target)) => camera.look_at(eye, target),
            _ => {
                return Err(raise(glisk::Error::argument(
                    "pose",
                    "give it, or both eye and target",
                )));
            }
        };
        CameraOptions { up, depth, viewport, ..Default::default() }.apply(camera)
    }

    /// Returns the 3x3 intrinsic matrix for a canvas of `canvas_size`; see `from_intrinsics`.
    fn intrinsics<'py>(&self, canvas_size: &Object<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let py = canvas_size.py();
        args!(canvas_size: DVec2);
        let rows = self.0.intrinsics(canvas_size).map_err(raise)?;
        PyArray1::from_slice(py, rows.as_flattened()).reshape([3, 3])
    }

    /// Returns the 4x4 matrix from the camera to the world; see `from_intrinsics`. Its inverse is the
    /// extrinsic matrix.
    fn pose<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        matrix_array(py, self.0.pose().into())
    }

    /// Returns the 4x4 matrix from the world to view space.
    fn view_matrix<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        matrix_array(py, self.0.view().into())
    }

    /// Returns the 4x4 matrix from view space to GL's clip space, on a canvas of `canvas_size`. With
    /// no `depth`, it reaches from a hundredth of the target's distance to a hundred times that.
    fn projection_matrix<'py>(
        &self,
        canvas_size: &Object<'py>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let py = canvas_size.py();
        args!(canvas_size: DVec2);
        matrix_array(py, self.0.projection_matrix(canvas_size))
    }

    /// Returns the Ray through `point` on a canvas of size `canvas_size`.
    fn ray(&self, point: &Object, canvas_size: &Object) -> PyResult<PyRay> {
        args!(point: DVec2, canvas_size: DVec2);
        Ok(PyRay(self.0.ray(point, canvas_size)))
    }
}

/// A camera that orbits a target. Dragging rotates it, and the wheel or a pinch zooms. Dragging
/// with the right button, Shift or two fingers pans.
///
/// Options, which can also be set later: yaw, pitch, up, fov, orthographic and viewport.
#[pyclass(name = "Orbit", module = "glisk")]
pub struct PyOrbit(Orbit);

getters!(PyOrbit, |orbit| {
    /// The point that the camera looks at.
    target: Triple = orbit.target.into(),
    /// The distance from the eye to the target.
    distance: f64 = orbit.distance,
    /// The angle around `up`, in radians. At 0 the eye is on +z, or on -y if z is up.
    yaw: f64 = orbit.yaw,
    /// The angle above the horizon, in radians.
    pitch: f64 = orbit.pitch,
    /// The world's up direction.
    up: Triple = orbit.up.into(),
    /// The field of view across the viewport's shorter side, in radians.
    fov: f64 = orbit.fov,
    /// Whether the projection is orthographic.
    orthographic: bool = orbit.orthographic,
    /// The part of the canvas that it draws in and takes input from; None for all of it.
    viewport: Option<PyRect> = orbit.viewport.map(PyRect),
});

options! {
    struct OrbitPlacement { target: DVec3, distance: f64 }
}
options! {
    struct OrbitOptions {
        yaw: f64,
        pitch: f64,
        up: DVec3,
        fov: f64,
        orthographic: bool,
        viewport: Rect,
    }
}

impl OrbitOptions {
    fn framing(self, subject: Subject) -> PyOrbit {
        let mut orbit = self.apply(Orbit::framing(subject));
        orbit.0.frame(subject);
        orbit
    }

    fn apply(self, mut orbit: Orbit) -> PyOrbit {
        assign!(orbit, self; yaw, pitch, up, fov, orthographic, viewport);
        PyOrbit(orbit)
    }
}

#[pymethods]
impl PyOrbit {
    #[new]
    #[pyo3(signature = (target, distance, **options))]
    fn new(target: &Object, distance: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let orbit_options: OrbitOptions = parse("Orbit", options)?;
        args!(target: DVec3, distance: f64);
        Ok(orbit_options.apply(Orbit::new(target, distance)))
    }

    /// Creates an Orbit that shows all of `subject` from any side. `subject` is a Model, a Mesh,
    /// Marks, points of shape (n, 3), or the minimum and maximum corners of a box. An STL model
    /// gets z up.
    #[staticmethod]
    #[pyo3(signature = (subject, **options))]
    fn framing(subject: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let orbit_options: OrbitOptions = parse("framing", options)?;
        args!(subject: Subject);
        Ok(orbit_options.framing(subject))
    }

    /// Moves the camera to show all of `subject`, without changing its direction.
    fn frame(&mut self, subject: &Object) -> PyResult<()> {
        args!(subject: Subject);
        self.0.frame(subject);
        Ok(())
    }

    /// Applies this frame's dragging, wheel and pinch.
    fn update(&mut self, input: &Object) -> PyResult<()> {
        args!(input: PyRef<PyInput>);
        input.read(|input| self.0.update(input))
    }

    /// Returns a Camera with the current view.
    fn camera(&self) -> PyCamera {
        PyCamera(self.0.camera())
    }

    fn __setattr__(&mut self, name: &str, value: &Object) -> PyResult<()> {
        let (placement, orbit_options): (OrbitPlacement, OrbitOptions) = attribute(name, value)?;
        *self = orbit_options.apply(self.0);
        assign!(self.0, placement; target, distance);
        self.0.viewport = self.0.viewport.filter(|_| name != "viewport" || !value.is_none());
        Ok(())
    }
}

/// A transposed or mirrored pose would quietly give wrong data, so it is refused.
struct RigidTransform(DAffine3);

impl Convert<'_> for RigidTransform {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        let (transform, numbers) = (DAffine3::convert(value, name)?, Floats::convert(value, name)?);
        let (axes, last_row) = (transform.matrix3, 12..numbers.count().min(15));
        let is_rigid = (axes * axes.transpose()).abs_diff_eq(glisk::glam::DMat3::IDENTITY, 0.02)
            && axes.determinant() > 0.0
            && last_row.into_iter().all(|index| numbers.get(index).abs() < 1e-6);
        let expected = "a rotation, with the translation in its last column";
        is_rigid
            .then_some(Self(transform))
            .ok_or_else(|| crate::convert::wrong_value(name, expected, value))
    }
}
