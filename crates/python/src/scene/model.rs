//! Models in a scene.

use super::PyScene;
use super::solids::{IdOption, ObjectOptions, apply_object};
use crate::assets::{Clip, PyPose};
use crate::convert::{Keywords, Object, apply, args, options, parse};
use glisk::{Color, Model, Size};
use pyo3::prelude::*;

options! {
    struct ModelOptions<'py> {
        animate: Clip,
        time: f64,
        pose: PyRef<'py, PyPose>,
        color: Color,
        point_radius: Size,
    }
}

#[pymethods]
impl PyScene {
    /// Draws a Model. It is in its rest pose unless you give `pose` (a Pose), or `animate` (a
    /// clip's name or index) with `time` in seconds. Clips loop; use a Pose to blend several.
    ///
    /// Other options: position, rotation, scale, stretch, transform, color, opacity, material,
    /// texture, unlit, wireframe (a line width), point_radius and id.
    #[pyo3(signature = (model, **options))]
    fn model(&self, model: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let (model_options, object, IdOption { id }): (ModelOptions, ObjectOptions, _) =
            parse("model", options)?;
        args!(model: Model);
        if model_options.time.is_some() && model_options.animate.is_none() {
            let problem = "time: needs a clip to play; give animate its name or number";
            return Err(pyo3::exceptions::PyValueError::new_err(problem));
        }
        self.draw(|scene| {
            let mut call = scene.model(&model);
            call.id(id.map_or(0, |id| id.0));
            apply_object!(call, object);
            apply!(call, model_options; color, point_radius);
            model_options.pose.as_ref().map(|pose| call.pose(&pose.0));
            let time = model_options.time.unwrap_or_default();
            model_options.animate.as_ref().map(|clip| call.animate(clip.id(), time));
        })
    }
}
