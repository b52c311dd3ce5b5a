//! The bounding sphere that a camera frames.

use crate::{Bounds, Marks, Mesh, Model, Point, xyz};
use glam::DVec3;

/// The bounding sphere and up direction of something for [`Orbit::framing`](super::Orbit::framing)
/// or [`Camera::framing`](super::Camera::framing) to show. It converts from a `&Model`, a `&Mesh`,
/// `&Marks`, a slice of points or [`Bounds`].
///
/// ```
/// # use glisk_paint::*;
/// let orbit = Orbit::framing(&[[0, 0, 0], [4, 2, 6]]);
/// assert_eq!(orbit.target.to_array(), [2.0, 1.0, 3.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Subject {
    /// The centre of the bounding sphere.
    pub center: DVec3,
    /// The radius of the bounding sphere.
    pub radius: f64,
    /// The up direction: z for an STL or 3MF model, and otherwise y.
    pub up: DVec3,
}

impl From<Bounds> for Subject {
    fn from(bounds: Bounds) -> Self {
        Self { center: bounds.center(), radius: bounds.radius(), up: DVec3::Y }
    }
}

impl From<&Model> for Subject {
    fn from(model: &Model) -> Self {
        Self { up: if model.data().z_up { DVec3::Z } else { DVec3::Y }, ..model.bounds().into() }
    }
}

impl From<&Mesh> for Subject {
    fn from(mesh: &Mesh) -> Self {
        mesh.bounds().into()
    }
}

impl From<&Marks> for Subject {
    fn from(marks: &Marks) -> Self {
        marks.bounds().into()
    }
}

impl<P: Point<3>> From<&[P]> for Subject {
    /// Measures the radius from the points, because the sphere around their bounding box is much
    /// too large for a round cloud.
    fn from(points: &[P]) -> Self {
        let center = Bounds::around(points).center();
        let distances = points.iter().map(|point| xyz(point).distance(center));
        let radius = distances.filter(|distance| distance.is_finite()).fold(0.0, f64::max);
        Self { center, radius, up: DVec3::Y }
    }
}

impl<P: Point<3>> From<&Vec<P>> for Subject {
    fn from(points: &Vec<P>) -> Self {
        points.as_slice().into()
    }
}

impl<P: Point<3>, const N: usize> From<&[P; N]> for Subject {
    fn from(points: &[P; N]) -> Self {
        points.as_slice().into()
    }
}
