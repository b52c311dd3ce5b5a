//! Selects a lit program, and sets the uniforms of `lighting.glsl` and `environment.glsl`.

use super::view::{Pass, View};
use crate::passes::Painter;
use crate::shaders::{Feature, Uniform, Variant};
use glam::{Mat4, Vec3, Vec4};
use glisk_paint::list::{EnvironmentMap, LightParams, MaterialParams, SceneDraw};
use glisk_paint::{Color, Material, Result};

/// These two light colormapped objects in a scene that has no lights of its own. They add up to 1,
/// so a face that points at the eye shows exactly the colour in the colour bar.
const AMBIENT: f32 = 0.25;
const HEADLIGHT: LightParams =
    LightParams { position: Vec4::Z, radiance: Vec3::splat(1.0 - AMBIENT), falloff: 0.0 };

impl Painter<'_> {
    /// Uses `variant`. It is lit by the scene, unless `material` is `None` or unlit.
    pub(super) fn use_lit_variant(
        &mut self,
        variant: Variant,
        view: &View,
        pass: Pass,
        material: Option<&MaterialParams>,
    ) -> Result<()> {
        let Some(material) = material.filter(|material| !material.unlit) else {
            return self.use_scene_variant(variant, view, pass);
        };
        let (scene, shadow) = (view.scene, self.shadow_of(view.scene));
        let uses_headlight =
            scene.default_light && scene.default_ambient && variant.has(Feature::Values);
        let environment = scene.environment.as_ref().filter(|_| material.pbr.is_some());
        let has_highlight = material.specular != Color::BLACK
            && !(uses_headlight && material.specular == Material::default().specular);
        let variant = Variant { lights: scene.lights.len() as u8, ..variant }
            .with(Feature::Pbr, material.pbr.is_some())
            .with(Feature::Specular, material.pbr.is_none() && has_highlight)
            .with(Feature::Transmission, material.is_glass())
            .with(Feature::Environment, environment.is_some())
            .with(Feature::PointLights, scene.lights.iter().any(LightParams::is_point))
            .with(Feature::Shadow, shadow.is_some());
        self.use_scene_variant(variant, view, pass)?;
        self.set_light_uniforms(&scene, uses_headlight, linear(material.ambient));
        if let Some(environment) = environment {
            self.set_environment_uniforms(&scene, environment, linear(material.ambient))?;
        }
        self.set_material_uniforms(material);
        shadow.map_or(Ok(()), |shadow| self.set_shadow_uniforms(shadow))
    }

    /// `ambient` is the material's ambient reflectance.
    fn set_light_uniforms(&mut self, scene: &SceneDraw, uses_headlight: bool, ambient: Vec3) {
        let (lights, [sky, ground]) = match uses_headlight {
            true => (&[HEADLIGHT][..], [Vec3::splat(AMBIENT); 2]),
            false => (&scene.lights[..], [scene.sky, scene.ground]),
        };
        let mut packed = [[[0.0; 4]; 2]; SceneDraw::MAX_LIGHTS];
        packed.iter_mut().zip(lights).for_each(|(packed, light)| {
            *packed = [light.position, light.radiance.extend(light.falloff)].map(Into::into)
        });
        self.device.set_uniform(Uniform::Lights, packed.as_flattened().as_flattened());
        self.device.set_uniform(Uniform::Up, &scene.up.to_array());
        self.device.set_uniform(Uniform::Sky, &(sky * ambient).to_array());
        self.device.set_uniform(Uniform::Ground, &(ground * ambient).to_array());
    }

    /// The environment replaces the ambient light, and the default light.
    fn set_environment_uniforms(
        &mut self,
        scene: &SceneDraw,
        environment: &EnvironmentMap,
        ambient: Vec3,
    ) -> Result<()> {
        if scene.default_light {
            self.device.set_uniform(Uniform::Lights, &[0.0; 8]);
        }
        self.device.set_uniform(Uniform::Sky, &(ambient * environment.scale).to_array());
        let matrix = Mat4::from_quat(environment.from_view).to_cols_array();
        self.device.set_uniform(Uniform::EnvironmentMatrix, &matrix);
        self.set_texture(Uniform::Environment, &environment.texture, false)
    }

    fn set_material_uniforms(&mut self, material: &MaterialParams) {
        let parameters = match material.pbr {
            Some(pbr) => Vec3::from(pbr).max(Vec3::ZERO).min(Vec3::ONE).extend(0.0),
            None => linear(material.specular).extend(material.shininess.max(0.0)),
        };
        self.device.set_uniform(Uniform::Material, &parameters.to_array());
        self.device.set_uniform(Uniform::Emission, &linear(material.emission).to_array());
    }
}

fn linear(color: Color) -> Vec3 {
    Vec4::from(color.to_linear()).truncate()
}
