//! Fog and ambient occlusion, which show how far away and how hemmed in a surface is.

use super::Scene;
use crate::list::{AmbientOcclusion, Fog};
use crate::{Color, Error, Scalar};
use std::ops::Range;

/// The options of [`Scene::ambient_occlusion`].
pub struct OcclusionCall<'a>(Scene<'a>);

impl OcclusionCall<'_> {
    /// Sets how far a surface is darkened by its neighbours, in world units. The default spans an
    /// eighth of the viewport's shorter side, and no radius spans more than a quarter.
    pub fn radius(&mut self, radius: impl Scalar) -> &mut Self {
        let unit = self.0.id.to_view.matrix3.determinant().abs().cbrt();
        self.set("radius", radius.to_f64(), |it, radius| it.radius = Some(radius * unit))
    }

    /// Multiplies the darkening. The default is 1.
    pub fn strength(&mut self, strength: impl Scalar) -> &mut Self {
        self.set("strength", strength.to_f64(), |it, strength| it.strength = strength)
    }

    fn set(
        &mut self,
        name: &str,
        value: f64,
        set: impl Fn(&mut AmbientOcclusion, f64),
    ) -> &mut Self {
        if value.is_finite() && value >= 0.0 {
            self.0.data_mut().ambient_occlusion.iter_mut().for_each(|it| set(it, value));
        } else {
            let problem = format!("expected a finite number that is not negative, got {value}");
            self.0.canvas.fail(Error::argument(format!("ambient_occlusion: {name}"), problem));
        }
        self
    }
}

impl Scene<'_> {
    /// Darkens the creases and hollows of everything opaque in the scene, which brings out the shape
    /// of a molecule or a point cloud.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
    /// # let mut scene = canvas.scene(Camera::default());
    /// scene.ambient_occlusion().radius(0.5);
    /// ```
    pub fn ambient_occlusion(&mut self) -> OcclusionCall<'_> {
        self.data_mut().ambient_occlusion = Some(AmbientOcclusion { radius: None, strength: 1.0 });
        OcclusionCall(self.scope())
    }

    /// Fades everything in the scene to `color`, evenly over `distances` in front of the camera.
    /// The colour's alpha is how much the fog hides at its thickest. The background is not changed,
    /// so it is usually given the same colour.
    pub fn fog<T: Scalar>(&mut self, color: Color, distances: Range<T>) {
        let [start, end] = [distances.start, distances.end].map(T::to_f64);
        if (end - start).is_finite() && start < end {
            self.data_mut().fog = Some(Fog { color, distances: [start, end] });
        } else {
            let problem = format!("expected a distance and a greater one, got {start} and {end}");
            self.canvas.fail(Error::argument("fog", problem));
        }
    }
}
