//! Points of view, in 3D. The 2D one is in `flat`.

mod flat;

pub use flat::PyCamera2D;

use crate::class::{assign, attribute, getters};
use crate::convert::{Convert, Keywords, Object, Rows, Triple, args, either, options, parse};
use crate::error::raise;
use crate::geometry::PyRect;
use crate::scene::PyRay;
use crate::window::PyInput;
use glisk::glam::{DVec2, DVec3};
use glisk::{Camera, Marks, Mesh, Model, Orbit, Projection, Rect, Span, Subject};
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
            // A least and a greatest corner are two points, with the same ball round them.
            Ok(either!(Rows::<3>::convert(value, name)?.get(), points => points.into()))
        }
    }
}

/// A 3D point of view. Make one with `perspective`, `orthographic` or `framing`.
///
/// They take the options up, fov (radians; 45 degrees by default), span (the side of the viewport
/// that fov or height spans: "vertical", "horizontal", "shorter"), depth (near and far; by default
/// they follow the scene) and viewport.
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
    /// Where it is.
    eye: Triple = camera.eye.into(),
    /// What is in the middle of the view.
    target: Triple = camera.target.into(),
    /// Which way is up.
    up: Triple = camera.up.into(),
});

options! {
    struct Lens { up: DVec3, fov: f64, span: Span, depth: [f64; 2], viewport: Rect }
}

impl Lens {
    fn mount(self, mut camera: Camera) -> PyResult<PyCamera> {
        assign!(camera, self; up, span, depth, viewport);
        camera.projection = self.fov.map_or(camera.projection, Projection::Perspective);
        camera.validate().map(|()| PyCamera(camera)).map_err(raise)
    }
}

#[pymethods]
impl PyCamera {
    /// A perspective view of the few units round the origin.
    #[new]
    fn new() -> Self {
        Self(Camera::default())
    }

    /// Looks from `eye` at `target`, with y up.
    #[staticmethod]
    #[pyo3(signature = (eye, target, **options))]
    fn perspective(eye: &Object, target: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let lens: Lens = parse("perspective", options)?;
        args!(eye: DVec3, target: DVec3);
        lens.mount(Camera::perspective(eye, target))
    }

    /// A parallel view, `height` world units high.
    #[staticmethod]
    #[pyo3(signature = (eye, target, height, **options))]
    fn orthographic(
        eye: &Object,
        target: &Object,
        height: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let lens: Lens = parse("orthographic", options)?;
        args!(eye: DVec3, target: DVec3, height: f64);
        if lens.fov.is_some() {
            let problem = "a parallel view has no angle; `height` sets what it shows";
            return Err(raise(glisk::Error::argument("fov", problem)));
        }
        lens.mount(Camera::orthographic(eye, target, height))
    }

    /// A three-quarter view of all of `subject`; see `Orbit.framing`.
    #[staticmethod]
    #[pyo3(signature = (subject, **options))]
    fn framing(subject: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let lens: Lens = parse("framing", options)?;
        args!(subject: Subject);
        let circling = Circling { up: lens.up, fov: lens.fov, ..Circling::default() };
        lens.mount(circling.framing(subject).0.camera())
    }

    /// The Ray through `point` of a canvas of `canvas_size`.
    fn ray(&self, point: &Object, canvas_size: &Object) -> PyResult<PyRay> {
        args!(point: DVec2, canvas_size: DVec2);
        Ok(PyRay(self.0.ray(point, canvas_size)))
    }
}

/// A camera that circles a target. Dragging turns it; the wheel or a pinch zooms; and the right
/// button, Shift with a drag, or two fingers pan.
///
/// Options, which can also be set later: yaw, pitch, up, fov, orthographic and viewport.
#[pyclass(name = "Orbit", module = "glisk")]
pub struct PyOrbit(Orbit);

getters!(PyOrbit, |orbit| {
    /// The point in the middle of the view.
    target: Triple = orbit.target.into(),
    /// From the eye to the target.
    distance: f64 = orbit.distance,
    /// Radians round `up`. At 0 the eye is on +z, or on -y if z is up.
    yaw: f64 = orbit.yaw,
    /// Radians above the horizon.
    pitch: f64 = orbit.pitch,
    /// The world's up.
    up: Triple = orbit.up.into(),
    /// The angle of view across the viewport's shorter side, in radians.
    fov: f64 = orbit.fov,
    /// Whether it has no perspective.
    orthographic: bool = orbit.orthographic,
    /// The part of the canvas that it draws in and takes input from; None for all of it.
    viewport: Option<PyRect> = orbit.viewport.map(PyRect),
});

options! {
    struct Aim { target: DVec3, distance: f64 }
}
options! {
    struct Circling { yaw: f64, pitch: f64, up: DVec3, fov: f64, orthographic: bool, viewport: Rect }
}

impl Circling {
    fn framing(self, subject: Subject) -> PyOrbit {
        let mut orbit = self.steer(Orbit::framing(subject));
        orbit.0.frame(subject);
        orbit
    }

    fn steer(self, mut orbit: Orbit) -> PyOrbit {
        assign!(orbit, self; yaw, pitch, up, fov, orthographic, viewport);
        PyOrbit(orbit)
    }
}

#[pymethods]
impl PyOrbit {
    #[new]
    #[pyo3(signature = (target, distance, **options))]
    fn new(target: &Object, distance: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let circling: Circling = parse("Orbit", options)?;
        args!(target: DVec3, distance: f64);
        Ok(circling.steer(Orbit::new(target, distance)))
    }

    /// Sees all of `subject` from any side: a Model, a Mesh, Marks, points of shape (n, 3), or a
    /// least and a greatest corner. An STL model gets z up.
    #[staticmethod]
    #[pyo3(signature = (subject, **options))]
    fn framing(subject: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let circling: Circling = parse("framing", options)?;
        args!(subject: Subject);
        Ok(circling.framing(subject))
    }

    /// Moves to see all of `subject`, and keeps its direction.
    fn frame(&mut self, subject: &Object) -> PyResult<()> {
        args!(subject: Subject);
        self.0.frame(subject);
        Ok(())
    }

    /// Follows this frame's dragging, wheel and pinch.
    fn update(&mut self, input: &Object) -> PyResult<()> {
        args!(input: PyRef<PyInput>);
        input.read(|input| self.0.update(input))
    }

    /// The Camera for this frame.
    fn camera(&self) -> PyCamera {
        PyCamera(self.0.camera())
    }

    fn __setattr__(&mut self, name: &str, value: &Object) -> PyResult<()> {
        let (aim, circling): (Aim, Circling) = attribute(name, value)?;
        *self = circling.steer(self.0);
        assign!(self.0, aim; target, distance);
        self.0.viewport = self.0.viewport.filter(|_| name != "viewport" || !value.is_none());
        Ok(())
    }
}
