//! A scene's lights, environment, fog and ambient occlusion.

use super::PyScene;
use crate::convert::{Convert, Keywords, Object, apply, args, options, parse};
use glisk::{Color, Environment, Light, glam::DVec3};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

options! {
    struct LightOptions {
        direction: DVec3,
        position: DVec3,
        color: Color,
        intensity: f64,
        reach: f64,
        shadow: bool,
    }
}
options! {
    struct EnvironmentOptions { intensity: f64, rotation: f64 }
}
options! {
    struct OcclusionOptions { radius: f64, strength: f64 }
}

#[pymethods]
impl PyScene {
    /// Adds a light, and switches the default one off. With `direction` it is a directional light
    /// that travels that way, with `position` a point light, and with neither a headlight that
    /// shines along the line of sight.
    ///
    /// Other options: color, intensity, reach (the distance at which a point light falls to half
    /// its intensity) and shadow.
    #[pyo3(signature = (**options))]
    fn light(&self, options: Option<&Keywords>) -> PyResult<()> {
        let options: LightOptions = parse("light", options)?;
        let mut light = match (options.direction, options.position) {
            (Some(direction), None) => Light::directional(direction),
            (None, Some(position)) => Light::point(position),
            (None, None) => Light::headlight(),
            _ => return Err(PyTypeError::new_err("give a direction or a position, not both")),
        };
        light = options.color.map_or(light, |color| light.color(color));
        light = options.intensity.map_or(light, |intensity| light.intensity(intensity));
        light = options.reach.map_or(light, |reach| light.reach(reach));
        self.draw(|scene| {
            scene.light(if options.shadow == Some(true) { light.shadow() } else { light })
        })
    }

    /// Sets the ambient light: either a level from 0 to 1, or the colours that light surfaces
    /// facing up (`sky`) and down (`ground`).
    #[pyo3(signature = (sky, ground=None))]
    fn ambient(&self, sky: &Object, ground: Option<&Object>) -> PyResult<()> {
        if ground.is_none() && sky.len().is_err() {
            let level = f64::convert(sky, "sky")?;
            return self.draw(|scene| scene.ambient_level(level));
        }
        args!(sky: Color, ground: Color);
        self.draw(|scene| scene.ambient(sky, ground.unwrap_or(sky)))
    }

    /// Surrounds physically based materials with an Environment. For them it replaces the studio,
    /// the ambient light and the default light.
    ///
    /// Options: intensity, and rotation (radians about the up axis).
    #[pyo3(signature = (environment, **options))]
    fn environment(&self, environment: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let EnvironmentOptions { intensity, rotation } = parse("environment", options)?;
        args!(environment: Environment);
        let environment =
            environment.intensity(intensity.unwrap_or(1.0)).rotation(rotation.unwrap_or_default());
        self.draw(|scene| scene.environment(&environment))
    }

    /// Darkens the creases and hollows of everything opaque in the scene.
    ///
    /// Options: radius (how far a surface is darkened by its neighbours, in world units; by default
    /// an eighth of the viewport) and strength (1 by default).
    #[pyo3(signature = (**options))]
    fn ambient_occlusion(&self, options: Option<&Keywords>) -> PyResult<()> {
        let options: OcclusionOptions = parse("ambient_occlusion", options)?;
        self.draw(|scene| {
            let mut call = scene.ambient_occlusion();
            apply!(call, options; radius, strength);
        })
    }

    /// Fades the scene to `color`, evenly from the distance `near` in front of the camera to `far`.
    fn fog(&self, color: &Object, near: &Object, far: &Object) -> PyResult<()> {
        args!(color: Color, near: f64, far: f64);
        self.draw(|scene| scene.fog(color, near..far))
    }
}
