//! Lights, the shadow map and the material's answer to them, for meshes and spheres.

use super::scene::{Phase, View};
use super::{Painter, matrix};
use crate::device::{GlTexture, TargetKind};
use crate::shaders::{Feature, Uniform, Variant};
use crate::surface::Surface;
use glam::{DMat4, DVec2, DVec3, Vec3, Vec4};
use glisk_paint::list::{Clip, LightUse, Look, SceneData};
use glisk_paint::{Color, Material, Result};

const SHADOW_SIZE: u32 = 2048;

/// The light on what is coloured by value, in a scene that sets none. The two add up to 1.
const AMBIENT: f32 = 0.25;
const HEADLIGHT: LightUse = LightUse {
    place: [0.0, 0.0, 1.0, 0.0],
    power: [1.0 - AMBIENT, 1.0 - AMBIENT, 1.0 - AMBIENT, 0.0],
};

impl Painter<'_> {
    /// Uses `variant`, lit by the scene if there is a `look` that is not unlit.
    pub(super) fn use_lit(
        &mut self,
        variant: Variant,
        view: &View,
        look: Option<&Look>,
    ) -> Result<()> {
        let Some(look) = look.filter(|look| !look.unlit) else { return self.use_variant(variant) };
        let scene = view.scene;
        let shadow = scene.shadow.filter(|_| self.device.capabilities.depth_textures);
        // What is coloured by value shows the colour bar's own colour where it faces the eye.
        let true_color = scene.default_lighting && variant.has(Feature::Values);
        let shines = look.specular != Color::BLACK
            && !(true_color && look.specular == Material::default().specular);
        let (scene_lights, [sky, ground]) = match true_color {
            true => (&[HEADLIGHT][..], [Vec3::splat(AMBIENT); 2]),
            false => (&scene.lights[..], [scene.sky, scene.ground]),
        };
        let variant = Variant { lights: scene.lights.len() as u8, ..variant }
            .with(Feature::Pbr, look.pbr.is_some())
            .with(Feature::Specular, look.pbr.is_none() && shines)
            .with(Feature::PointLights, scene.lights.iter().any(|light| light.place[3] != 0.0))
            .with(Feature::Shadow, shadow.is_some());
        self.use_variant(variant)?;

        let linear = |color: Color| Vec4::from(color.to_linear()).truncate();
        let finish = match look.pbr {
            Some([metallic, roughness]) => {
                Vec4::new(metallic, roughness, 0.0, 0.0).max(Vec4::ZERO).min(Vec4::ONE)
            }
            None => linear(look.specular).extend(look.shininess.max(0.0)),
        };
        let mut lights = [[[0.0; 4]; 2]; SceneData::MAX_LIGHTS];
        lights
            .iter_mut()
            .zip(scene_lights)
            .for_each(|(packed, light)| *packed = [light.place, light.power]);
        self.device.set(Uniform::Lights, lights.as_flattened().as_flattened());
        self.device.set(Uniform::Up, &scene.up.to_array());
        self.device.set(Uniform::Sky, &(sky * linear(look.ambient)).to_array());
        self.device.set(Uniform::Ground, &(ground * linear(look.ambient)).to_array());
        self.device.set(Uniform::Finish, &finish.to_array());
        self.device.set(Uniform::Emission, &linear(look.emission).to_array());
        if let Some(shadow) = shadow {
            let map = self.scratch.target(self.device, self.shadow_size(), TargetKind::Depth, 0);
            let to_unit =
                DMat4::from_translation(DVec3::splat(0.5)) * DMat4::from_scale(DVec3::splat(0.5));
            let texel = 1.0 / map.size[0] as f32;
            self.device.set_texture(Uniform::ShadowMap, &map.texture, GlTexture::NEAREST);
            self.device.set(
                Uniform::Shadow,
                &matrix(
                    to_unit * shadow.lens.projection(shadow.depth) * DMat4::from(shadow.from_view),
                ),
            );
            self.device.set(
                Uniform::ShadowTexel,
                &[texel, texel * 2.0 * shadow.lens.half_size.max_element() as f32],
            );
        }
        Ok(())
    }

    fn shadow_size(&self) -> [u32; 2] {
        [SHADOW_SIZE.min(self.device.info.max_texture_size); 2]
    }

    /// Draws the scene's depth as its first light sees it, if that light casts a shadow.
    pub(super) fn cast_shadow(&mut self, scene: &SceneData) -> Result<()> {
        let Some(shadow) = scene.shadow.filter(|_| self.device.capabilities.depth_textures) else {
            return Ok(());
        };
        let (surface, clip) = (self.surface, self.clip);
        let map = self.scratch.target(self.device, self.shadow_size(), TargetKind::Depth, 0);
        let whole = Surface::whole(map.framebuffer, map.size);
        self.enter(whole, Clip { rect: whole.area, ..Clip::default() });
        self.device.clear(None, true);
        self.setup = None;
        let view = View {
            scene,
            lens: shadow.lens,
            viewport: whole.area,
            depth: shadow.depth,
            from_view: shadow.from_view,
            jitter: DVec2::ZERO,
        };
        let mut casters =
            scene.draws.iter().filter(|(group, _)| scene.groups[*group].casts_shadow());
        let result = casters.try_for_each(|draw| self.scene_draw(&view, draw, Phase::Shadow));
        self.enter(surface, clip);
        result
    }
}
