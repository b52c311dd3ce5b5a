//! Models in a scene.

use super::{PyScene, solids::Placed};
use crate::assets::{Clip, PyPose};
use crate::convert::{Keywords, Object, apply, args, options, parse};
use glisk::{Color, Model, Size};
use pyo3::prelude::*;

options! {
    struct Posing<'py> { animate: Clip, time: f64, pose: PyRef<'py, PyPose>, color: Color, point_radius: Size }
}

#[pymethods]
impl PyScene {
    /// Draws a Model: at rest, or in a `pose`, or as the clip named or numbered by `animate` is
    /// after `time` seconds. Clips loop; blend several with a Pose.
    ///
    /// Other options: position, rotation, scale, stretch, transform, color, opacity, material,
    /// texture, unlit, wireframe (a line width) and point_radius.
    #[pyo3(signature = (model, **options))]
    fn model(&self, model: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let (posing, placed): (Posing, Placed) = parse("model", options)?;
        args!(model: Model);
        if posing.time.is_some() && posing.animate.is_none() {
            let problem = "time: needs a clip to play; give animate its name or number";
            return Err(pyo3::exceptions::PyValueError::new_err(problem));
        }
        self.draw(|scene| {
            let mut call = scene.model(&model);
            apply!(call, placed; position, rotation, scale, stretch, transform, opacity, wireframe; &material, texture);
            (placed.unlit == Some(true)).then(|| call.unlit());
            apply!(call, posing; color, point_radius);
            posing.pose.as_ref().map(|pose| call.pose(&pose.0));
            let time = posing.time.unwrap_or_default();
            posing.animate.as_ref().map(|clip| call.animate(clip.id(), time));
        })
    }
}
