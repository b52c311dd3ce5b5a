//! The shadow map: the scene's depth as its first light sees it.

use super::view::{Pass, View};
use crate::destination::Destination;
use crate::device::{DepthBuffer, GpuTexture, RenderTarget, TargetDescriptor};
use crate::passes::Painter;
use crate::passes::uniforms::mat4;
use crate::shaders::Uniform;
use glam::{DMat4, DVec2, DVec3};
use glisk_paint::Result;
use glisk_prepare::{PreparedScene, Shadow};
use std::rc::Rc;

/// In texels.
const SHADOW_MAP_SIZE: u32 = 2048;

impl Painter<'_> {
    /// The scene's shadow, if it has one and the device can draw it.
    pub(super) fn shadow_of(&self, scene: PreparedScene) -> Option<Shadow> {
        scene.shadow.copied().filter(|_| self.device.capabilities.depth_textures)
    }

    pub(super) fn shadow_pass(&mut self, scene: PreparedScene) -> Result<()> {
        let Some(shadow) = self.shadow_of(scene) else { return Ok(()) };
        let (destination, clip) = (self.destination, self.clip);
        let result = self.draw_shadow_map(scene, shadow);
        self.bind(destination, clip);
        result
    }

    fn draw_shadow_map(&mut self, scene: PreparedScene, shadow: Shadow) -> Result<()> {
        let map = self.shadow_map()?;
        self.bind_unclipped(Destination::whole(map.framebuffer, map.size));
        self.device.clear(None, true);
        let view = View {
            scene,
            frustum: shadow.frustum,
            viewport: self.destination.area,
            near: shadow.depth[0],
            far: shadow.depth[1],
            is_partial: false,
            from_camera: shadow.from_view,
            jitter: DVec2::ZERO,
            layering: None,
            occlusion: None,
            volume_fog: None,
        };
        self.issue_draws(&view, scene.draws(), Pass::Shadow)
    }

    /// Lets the program in use sample the map that the shadow pass drew.
    pub(super) fn set_shadow_uniforms(&mut self, shadow: Shadow) -> Result<()> {
        let map = self.shadow_map()?;
        let depth = map.depth.as_ref().expect("a shadow map has sampled depth");
        let clip_to_uv =
            DMat4::from_translation(DVec3::splat(0.5)) * DMat4::from_scale(DVec3::splat(0.5));
        let matrix =
            clip_to_uv * shadow.frustum.projection(shadow.depth) * DMat4::from(shadow.from_view);
        let texel_in_uv = 1.0 / map.size[0] as f32;
        let texel_in_view = texel_in_uv * 2.0 * shadow.frustum.half_size.max_element() as f32;
        self.device.set_texture(Uniform::ShadowMap, depth, GpuTexture::NEAREST);
        self.device.set_uniform(Uniform::ShadowMatrix, &mat4(matrix));
        self.device.set_uniform(Uniform::ShadowTexel, &[texel_in_uv, texel_in_view]);
        Ok(())
    }

    fn shadow_map(&mut self) -> Result<Rc<RenderTarget>> {
        let size = [SHADOW_MAP_SIZE.min(self.device.limits.texture_size); 2];
        let descriptor = TargetDescriptor {
            size,
            colors: &[],
            depth: DepthBuffer::Texture,
            ..Default::default()
        };
        self.resources.target_pool.get(self.device, descriptor, 0)
    }
}
