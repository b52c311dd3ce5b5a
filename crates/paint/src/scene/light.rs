//! Lights.

use super::Scene;
use crate::list::{LightParams, SceneDraw};
use crate::{Color, Error, Point, Scalar, xyz};
use glam::{DAffine3, DVec3, Vec3, Vec4};

/// The default ambient light, in linear RGB. It is bright enough that no side of an object is near
/// black.
const SKY: Vec3 = Vec3::new(0.40, 0.41, 0.44);
const GROUND: Vec3 = Vec3::new(0.19, 0.18, 0.17);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Directional(DVec3),
    Point(DVec3),
    /// A directional light that moves with the camera. The vector points towards it, in view space.
    CameraRelative(DVec3),
}

/// A light source. A scene with no lights has a default one over the viewer's left shoulder, except
/// that objects coloured by value are lit from the eye.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// # let mut scene = canvas.scene(Camera::default());
/// scene.light(Light::directional([-1, -2, -1]).intensity(0.7).shadow());
/// scene.light(Light::point([0, 2, 0]).color(Color::ORANGE).reach(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    kind: Kind,
    color: Color,
    intensity: f64,
    reach: f64,
    shadow: bool,
}

impl Default for Light {
    /// Returns the light that a scene uses if it is given no other.
    fn default() -> Self {
        Self::new(Kind::CameraRelative(DVec3::new(-0.45, 0.6, 0.66))).intensity(0.68)
    }
}

impl Light {
    fn new(kind: Kind) -> Self {
        Self { kind, color: Color::WHITE, intensity: 1.0, reach: f64::INFINITY, shadow: false }
    }

    /// Creates a directional light, like the sun, whose rays travel along `direction`.
    pub fn directional(direction: impl Point<3>) -> Self {
        Self::new(Kind::Directional(xyz(direction)))
    }

    /// Creates a point light, which shines in all directions from `position`.
    pub fn point(position: impl Point<3>) -> Self {
        Self::new(Kind::Point(xyz(position)))
    }

    /// Creates a directional light that shines along the camera's line of sight.
    pub fn headlight() -> Self {
        Self::new(Kind::CameraRelative(DVec3::Z))
    }

    /// Sets the colour. The default is white.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the intensity. At the default of 1, a white surface that faces the light appears white.
    pub fn intensity(self, intensity: impl Scalar) -> Self {
        Self { intensity: intensity.to_f64(), ..self }
    }

    /// Makes a point light fall off as `1 / (1 + (distance / reach)²)`. By default there is no
    /// falloff.
    pub fn reach(self, reach: impl Scalar) -> Self {
        Self { reach: reach.to_f64(), ..self }
    }

    /// Makes opaque meshes and solids cast shadows from this light. Only one light in a scene can
    /// cast shadows, and it cannot be a point light.
    pub fn shadow(self) -> Self {
        Self { shadow: true, ..self }
    }

    fn in_view_space(self, to_view: DAffine3) -> LightParams {
        let position = match self.kind {
            Kind::Directional(direction) => (to_view.matrix3 * -direction).normalize().extend(0.0),
            Kind::Point(position) => to_view.transform_point3(position).extend(1.0),
            Kind::CameraRelative(towards) => towards.normalize().extend(0.0),
        };
        LightParams {
            position: position.as_vec4(),
            radiance: linear(self.color) * self.intensity as f32,
            falloff: if position.w == 0.0 { 0.0 } else { self.reach.recip() as f32 },
        }
    }
}

impl SceneDraw {
    pub(super) fn set_default_lighting(&mut self) {
        self.lights.push(Light::default().in_view_space(DAffine3::IDENTITY));
        (self.sky, self.ground, self.has_shadows) = (SKY, GROUND, false);
        (self.default_light, self.default_ambient) = (true, true);
    }
}

fn linear(color: Color) -> Vec3 {
    Vec4::from(color.to_linear()).truncate()
}

impl Scene<'_> {
    /// Adds a light to the whole scene. The first one replaces the default light. More than 16
    /// lights is an error.
    pub fn light(&mut self, light: Light) {
        let (params, scene) = (light.in_view_space(self.id.to_view), self.data_mut());
        let is_finite =
            params.position.is_finite() && params.radiance.extend(params.falloff).is_finite();
        let problem = if !is_finite {
            "needs a finite place and intensity, and a direction and reach that are not zero".into()
        } else if scene.lights.len() == SceneDraw::MAX_LIGHTS {
            format!("a scene can have {} lights at most", SceneDraw::MAX_LIGHTS)
        } else if light.shadow && (scene.has_shadows || matches!(light.kind, Kind::Point(_))) {
            "only one light can cast a shadow, and not a point light".into()
        } else {
            if std::mem::take(&mut scene.default_light) {
                scene.lights.clear();
            }
            scene.has_shadows |= light.shadow;
            scene.lights.insert(if light.shadow { 0 } else { scene.lights.len() }, params);
            return;
        };
        self.canvas.fail(Error::argument("light", problem));
    }

    /// Sets a hemispheric ambient light: `sky` lights surfaces that face up, and `ground` those
    /// that face down. Each is the colour that a white surface would appear.
    pub fn ambient(&mut self, sky: Color, ground: Color) {
        let scene = self.data_mut();
        (scene.sky, scene.ground, scene.default_ambient) = (linear(sky), linear(ground), false);
    }

    /// Sets a uniform white ambient light, in the same units as [`Light::intensity`].
    pub fn ambient_level(&mut self, level: impl Scalar) {
        let (level, scene) = (Vec3::splat((level.to_f64() as f32).max(0.0)), self.data_mut());
        (scene.sky, scene.ground, scene.default_ambient) = (level, level, false);
    }
}
