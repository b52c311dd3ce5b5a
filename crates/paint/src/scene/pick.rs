//! Converts between a scene and the screen: labels, pointer rays and picking.

use super::Scene;
use crate::{Hit, Mesh, Point, Ray, Scalar, TextCall, xy, xyz};
use glam::{DAffine3, DVec2, DVec3};

impl Scene<'_> {
    /// Projects `point` to the canvas's coordinates. Returns `None` if it is behind the eye.
    pub fn project(&self, point: impl Point<3>) -> Option<DVec2> {
        let pixel = self
            .data()
            .frustum
            .project(self.id.to_view.transform_point3(xyz(point)), self.data().viewport)?;
        Some(self.canvas.state.transform.inverse().transform_point2(pixel))
    }

    /// Draws `text` over the scene, centred on the projection of `point`. Nothing is drawn if the
    /// point is out of view.
    pub fn label(&mut self, text: impl AsRef<str>, point: impl Point<3>) -> TextCall<'_> {
        self.canvas.label_at(text.as_ref(), self.label_position(point))
    }

    /// Returns the position of a label for `point`, or NaN if the point is out of view.
    #[doc(hidden)]
    pub fn label_position(&self, point: impl Point<3>) -> DVec2 {
        let in_view = |at: &DVec2| self.data().viewport.contains(self.canvas.state.to_pixels(*at));
        self.project(point).filter(in_view).unwrap_or(DVec2::NAN)
    }

    /// Returns the eye's homogeneous position in the scene's current coordinates. In an orthographic
    /// view `w` is 0, and the rest is the direction to the eye.
    #[doc(hidden)]
    pub fn eye(&self) -> glam::DVec4 {
        let from_view = self.id.to_view.inverse();
        match self.data().frustum.perspective {
            true => from_view.translation.extend(1.0),
            false => from_view.matrix3.z_axis.extend(0.0),
        }
    }

    /// Returns the ray under `pointer`, in the scene's current coordinates.
    pub fn ray(&self, pointer: impl Point<2>) -> Ray {
        let in_view = Ray::through(
            self.canvas.state.to_pixels(pointer),
            self.data().viewport,
            self.data().frustum,
        );
        in_view.transformed(self.id.to_view.inverse())
    }

    /// Returns the nearest point of `mesh` under `pointer`, or `None` if there is none. The mesh is
    /// taken to be drawn with the current transform.
    pub fn pick_mesh(&self, pointer: impl Point<2>, mesh: &Mesh) -> Option<Hit> {
        let (ray, bounds) = (self.ray_in_viewport(pointer)?, mesh.bounds());
        let start = self.search_start(ray, bounds.center(), bounds.radius());
        let hit = Ray { origin: ray.at(start), ..ray }.hit_mesh(mesh, DAffine3::IDENTITY)?;
        Some(Hit { distance: start + hit.distance, ..hit })
    }

    /// Returns the index of the position that is nearest to `pointer` on the screen, or `None` if
    /// none is within `pixels` logical pixels of it.
    pub fn pick_point<P: Point<3>>(
        &self,
        pointer: impl Point<2>,
        positions: &[P],
        pixels: impl Scalar,
    ) -> Option<usize> {
        self.ray_in_viewport(pointer)?;
        let (scene, pointer) = (self.data(), self.canvas.state.to_pixels(xy(pointer)));
        let max_distance_squared = (pixels.to_f64() * self.canvas.state.pixel_scale).powi(2);
        nearest(positions, |_, position| {
            let pixel = scene
                .frustum
                .project(self.id.to_view.transform_point3(xyz(position)), scene.viewport)?;
            Some(pixel.distance_squared(pointer))
                .filter(|distance| *distance <= max_distance_squared)
        })
    }

    /// Returns the index of the nearest sphere under `pointer`, or `None` if there is none.
    /// `radius` is called with a sphere's index to get its radius.
    pub fn pick_sphere<P: Point<3>>(
        &self,
        pointer: impl Point<2>,
        centers: &[P],
        radius: impl Fn(usize) -> f64,
    ) -> Option<usize> {
        let ray = self.ray_in_viewport(pointer)?;
        nearest(centers, |index, center| {
            let start = self.search_start(ray, xyz(center), radius(index));
            Some(start + Ray { origin: ray.at(start), ..ray }.hit_sphere(center, radius(index))?)
        })
    }

    /// Returns the distance along `ray` at which to start testing a bounding sphere. It can be
    /// negative, because an orthographic view also shows what is behind the eye.
    fn search_start(&self, ray: Ray, center: DVec3, radius: f64) -> f64 {
        let scene = self.data();
        match scene.fixed_depth {
            _ if scene.frustum.perspective => 0.0,
            Some([near, _]) => near,
            None => -(center.distance(ray.origin) + 2.0 * radius) / ray.direction.length(),
        }
    }

    /// Returns the ray under `pointer`, or `None` if the pointer is outside the viewport.
    fn ray_in_viewport(&self, pointer: impl Point<2>) -> Option<Ray> {
        self.data()
            .viewport
            .contains(self.canvas.state.to_pixels(pointer))
            .then(|| self.ray(pointer))
    }
}

fn nearest<P: Copy>(items: &[P], distance: impl Fn(usize, P) -> Option<f64>) -> Option<usize> {
    let distances =
        items.iter().enumerate().filter_map(|(index, &item)| Some((index, distance(index, item)?)));
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
