//! Rays and their intersections.

use crate::list::Frustum;
use crate::{Bounds, Mesh, Point, Rect, Scalar, Transform3, xyz};
use glam::{DAffine3, DVec2, DVec3, dvec2};

/// A ray in 3D, such as the one under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// The starting point.
    pub origin: DVec3,
    /// The direction. Distances along the ray are measured in multiples of its length.
    pub direction: DVec3,
}

/// The intersection of a [`Ray`] with a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The distance along the ray.
    pub distance: f64,
    /// The point of intersection, in the ray's coordinates.
    pub point: DVec3,
    /// The index of the triangle that was hit.
    pub triangle: usize,
}

impl Ray {
    /// The ray through a pixel, in view space.
    pub(crate) fn through(pixel: DVec2, viewport: Rect, frustum: Frustum) -> Self {
        let unit = (pixel - viewport.center()) / viewport.size() * dvec2(2.0, -2.0);
        let offset = frustum.center + unit * frustum.half_size;
        match frustum.perspective {
            true => Self { origin: DVec3::ZERO, direction: offset.extend(-1.0).normalize() },
            false => Self { origin: offset.extend(0.0), direction: DVec3::NEG_Z },
        }
    }

    pub(crate) fn transformed(self, transform: DAffine3) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            direction: transform.matrix3 * self.direction,
        }
    }

    /// Returns the point at `distance` along the ray.
    pub fn at(self, distance: impl Scalar) -> DVec3 {
        self.origin + self.direction * distance.to_f64()
    }

    /// Returns the distance to the plane through `point` with `normal`, or `None` if the ray misses
    /// it.
    pub fn hit_plane(self, point: impl Point<3>, normal: impl Point<3>) -> Option<f64> {
        let distance =
            (xyz(point) - self.origin).dot(xyz(normal)) / self.direction.dot(xyz(normal));
        (distance >= 0.0 && distance.is_finite()).then_some(distance)
    }

    /// Returns the distance to a sphere's surface, or `None` if the ray misses it.
    pub fn hit_sphere(self, center: impl Point<3>, radius: impl Scalar) -> Option<f64> {
        let length_squared = self.direction.length_squared();
        let nearest = (xyz(center) - self.origin).dot(self.direction) / length_squared;
        let half_chord = ((radius.to_f64().powi(2)
            - self.at(nearest).distance_squared(xyz(center)))
            / length_squared)
            .sqrt();
        [nearest - half_chord, nearest + half_chord].into_iter().find(|distance| *distance >= 0.0)
    }

    /// Returns the distance to a box, or `None` if the ray misses it. It is zero from inside the
    /// box.
    pub fn hit_bounds(self, bounds: Bounds) -> Option<f64> {
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - self.origin) / self.direction);
        // A ray in the plane of a face gives 0 / 0 along that axis, which is then skipped.
        let crossed = |axis: &usize| !(a[*axis].is_nan() || b[*axis].is_nan());
        let (enter, leave) =
            (0..3).filter(crossed).fold((0f64, f64::INFINITY), |(enter, leave), axis| {
                (enter.max(a[axis].min(b[axis])), leave.min(a[axis].max(b[axis])))
            });
        (!bounds.is_empty() && enter <= leave).then_some(enter)
    }

    /// Returns the nearest intersection with `mesh`, placed by `transform`, or `None` if the ray
    /// misses it. Both front and back faces count.
    pub fn hit_mesh(self, mesh: &Mesh, transform: impl Transform3) -> Option<Hit> {
        let mesh = mesh.drawable().ok()?;
        let to_world = transform.to_affine() * DAffine3::from_translation(mesh.origin());
        let local = self.transformed(to_world.inverse());
        local.hit_bounds(mesh.bounds)?;
        let hits = mesh.data().triangles().enumerate().filter_map(|(triangle, corners)| {
            let distance = local.hit_triangle(
                corners.map(|corner| mesh.data().positions[corner as usize].as_dvec3()),
            )?;
            Some(Hit { distance, point: self.at(distance), triangle })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn hit_triangle(self, corners: [DVec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| corner - self.origin);
        let sides = DVec3::from(
            [a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal.dot(self.direction)),
        );
        let inside = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
        inside.then(|| self.hit_plane(corners[0], (b - a).cross(c - a))).flatten()
    }
}
