//! Finding what lies under the pointer.

use super::PyScene;
use crate::class::getters;
use crate::convert::{Object, Pair, Rows, Sizes, Triple, args, either};
use crate::error::raise;
use glisk::glam::{DAffine3, DVec2, DVec3};
use glisk::{Bounds, Hit, Mesh, Ray, Size, check_length};
use pyo3::prelude::*;

#[pymethods]
impl PyScene {
    /// Where `point` shows, in the canvas's coordinates; None if it is behind the eye.
    fn project(&self, point: &Object) -> PyResult<Option<Pair>> {
        args!(point: DVec3);
        self.with(|scene| scene.project(point).map(Pair::from))
    }

    /// The Ray under `pointer`, in the scene's current coordinates.
    fn ray(&self, pointer: &Object) -> PyResult<PyRay> {
        args!(pointer: DVec2);
        self.with(|scene| PyRay(scene.ray(pointer)))
    }

    /// Where `mesh`, drawn under the current transform, lies under `pointer`; or None.
    fn pick_mesh(&self, pointer: &Object, mesh: &Object) -> PyResult<Option<PyHit>> {
        args!(pointer: DVec2, mesh: Mesh);
        self.with(|scene| scene.pick_mesh(pointer, &mesh).map(PyHit))
    }

    /// The index of the position that shows nearest to `pointer`, within `pixels` of it; or None.
    fn pick_point(
        &self,
        pointer: &Object,
        positions: &Object,
        pixels: &Object,
    ) -> PyResult<Option<usize>> {
        args!(pointer: DVec2, positions: Rows<3>, pixels: f64);
        self.with(|scene| either!(positions.get(), all => scene.pick_point(pointer, all, pixels)))
    }

    /// The index of the front sphere under `pointer`, or None. `radius` is a number or an array.
    fn pick_sphere(
        &self,
        pointer: &Object,
        centers: &Object,
        radius: &Object,
    ) -> PyResult<Option<usize>> {
        args!(pointer: DVec2, centers: Rows<3>, radius: Sizes);
        let Sizes { all: Size::Pixels(all) | Size::World(all), each } = radius;
        let count = each.as_ref().map_or(centers.count(), |each| each.count());
        check_length("radius", count, centers.count(), "centers").map_err(raise)?;
        let radius = |index| each.as_ref().map_or(all, |each| each.0.get(index));
        self.with(|scene| either!(centers.get(), all => scene.pick_sphere(pointer, all, radius)))
    }
}

/// Where a Ray meets a mesh.
#[pyclass(name = "Hit", module = "glisk", frozen)]
pub struct PyHit(Hit);

getters!(PyHit, |hit| {
    /// How far along the ray.
    distance: f64 = hit.distance,
    /// The point.
    point: Triple = hit.point.into(),
    /// The triangle's index.
    triangle: usize = hit.triangle,
});

/// A half line. Distances along it are in lengths of `direction`, and a miss gives None.
#[pyclass(name = "Ray", module = "glisk", frozen)]
pub struct PyRay(pub Ray);

getters!(PyRay, |ray| {
    /// Where it starts.
    origin: Triple = ray.origin.into(),
    /// Where it goes.
    direction: Triple = ray.direction.into(),
});

#[pymethods]
impl PyRay {
    #[new]
    fn new(origin: &Object, direction: &Object) -> PyResult<Self> {
        args!(origin: DVec3, direction: DVec3);
        Ok(Self(Ray { origin, direction }))
    }

    /// The point at `distance`.
    fn at(&self, distance: &Object) -> PyResult<Triple> {
        args!(distance: f64);
        Ok(self.0.at(distance).into())
    }

    /// How far it is to the plane through `point` with `normal`.
    fn hit_plane(&self, point: &Object, normal: &Object) -> PyResult<Option<f64>> {
        args!(point: DVec3, normal: DVec3);
        Ok(self.0.hit_plane(point, normal))
    }

    /// How far it is to a sphere's surface.
    fn hit_sphere(&self, center: &Object, radius: &Object) -> PyResult<Option<f64>> {
        args!(center: DVec3, radius: f64);
        Ok(self.0.hit_sphere(center, radius))
    }

    /// How far it is to the box between a least and a greatest corner.
    fn hit_bounds(&self, bounds: &Object) -> PyResult<Option<f64>> {
        args!(bounds: Bounds);
        Ok(self.0.hit_bounds(bounds))
    }

    /// The nearest triangle of `mesh`, placed by a 4x4 `transform`.
    #[pyo3(signature = (mesh, transform=None))]
    fn hit_mesh(&self, mesh: &Object, transform: Option<&Object>) -> PyResult<Option<PyHit>> {
        args!(mesh: Mesh, transform: DAffine3);
        Ok(self.0.hit_mesh(&mesh, transform.unwrap_or_default()).map(PyHit))
    }
}
