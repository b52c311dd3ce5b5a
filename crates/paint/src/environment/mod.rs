//! Environments: pictures of the light that comes from every direction.

mod prefilter;

use crate::list::EnvironmentMap;
use crate::{Error, Filter, Result, Sampler, Scalar, Scene, Texture, Wrap};
use glam::{DQuat, DVec3};
use glisk_core::check_length;

/// The surroundings that physically based materials reflect and are lit by. Making one takes a
/// moment, so make it once. Clones share the picture.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let dusk = Environment::new([1, 2], &[[0.9, 0.5, 0.3], [0.05, 0.05, 0.1]])?.intensity(2);
/// canvas.scene(Camera::default()).environment(&dusk);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Environment {
    maps: Texture,
    /// The light that a texel of 1 stands for.
    unit: f32,
    intensity: f64,
    rotation: f64,
}

impl Environment {
    /// Creates an environment from an equirectangular panorama, whose top row is straight up and
    /// whose middle lies along -z. `pixels` are linear red, green and blue, row by row. Light of 1
    /// from all around makes a matt white surface white.
    pub fn new(size: [u32; 2], pixels: &[[f32; 3]]) -> Result<Self> {
        let [width, height] = size.map(|side| side as usize);
        check_length("environment: pixels", pixels.len(), width.saturating_mul(height), "pixels")?;
        let bad = pixels.as_flattened().iter().find(|value| !(0.0..1e30).contains(*value));
        if bad.is_some() || pixels.is_empty() {
            let found = bad.map_or("none".into(), f32::to_string);
            let problem = format!("expected finite light that is not negative, got {found}");
            return Err(Error::argument("environment: pixels", problem));
        }
        let (image, unit) = prefilter::maps(width, pixels);
        let sampler = Sampler { filter: Filter::Linear, wrap: [Wrap::Clamp; 2], mipmaps: false };
        let maps = Texture::new(image).with_sampler(sampler);
        Ok(Self { maps, unit, intensity: 1.0, rotation: 0.0 })
    }

    /// Sets the factor for its light. The default is 1.
    pub fn intensity(self, intensity: impl Scalar) -> Self {
        Self { intensity: intensity.to_f64(), ..self }
    }

    /// Sets the angle by which it is turned about the up axis, in radians.
    pub fn rotation(self, angle: impl Scalar) -> Self {
        Self { rotation: angle.to_f64(), ..self }
    }
}

impl Scene<'_> {
    /// Surrounds the scene's physically based materials with `environment`, whose top is the
    /// camera's up. For them it replaces the studio, the ambient light and the default light.
    pub fn environment(&mut self, environment: &Environment) {
        let &Environment { ref maps, unit, intensity, rotation } = environment;
        if !(intensity >= 0.0 && (intensity + rotation).is_finite()) {
            let problem = "needs a finite rotation, and a finite intensity that is not negative";
            return self.canvas.fail(Error::argument("environment", problem));
        }
        let scene = self.data_mut();
        let view = DQuat::from_mat3(&scene.view.matrix3);
        let up = (view.conjugate() * scene.up.as_dvec3()).normalize_or(DVec3::Y);
        let to_view =
            view * DQuat::from_rotation_arc(DVec3::Y, up) * DQuat::from_rotation_y(rotation);
        scene.environment = Some(EnvironmentMap {
            texture: maps.into(),
            scale: unit * intensity as f32,
            from_view: to_view.conjugate().as_quat(),
        });
    }
}
