//! Selects a scene's program, and sets the uniforms of `scene_output.glsl`.

use super::layers::Layering;
use super::view::{Pass, View};
use crate::passes::Painter;
use crate::shaders::{Feature, Uniform, Variant};
use glisk_paint::Result;
use glisk_paint::list::Fog;

impl Painter<'_> {
    /// Uses `variant`, with what `pass` does to every fragment added.
    pub(super) fn use_scene_variant(
        &mut self,
        variant: Variant,
        view: &View,
        pass: Pass,
    ) -> Result<()> {
        let fog = view.scene.fog.filter(|_| view.needs_color(pass));
        let layering = view.layering.map(Layering::variant);
        self.use_variant(
            Variant { layering, fog_layers: view.fog_layers(pass), ..variant }
                .with(Feature::Ids, pass == Pass::Ids)
                .with(Feature::Fog, fog.is_some())
                .with(Feature::AmbientOcclusion, view.occlusion.is_some())
                .with(Feature::Antialiased, view.occlusion.is_some() && self.antialias),
        )?;
        view.occlusion.into_iter().for_each(|occlusion| self.set_occlusion_uniforms(occlusion));
        if let Some(Fog { color, distances: [start, end] }) = fog {
            let ramp = [1.0, -start].map(|term| (term / (end - start)) as f32);
            self.device.set_uniform(Uniform::FogColor, &color.to_floats());
            self.device.set_uniform(Uniform::FogRamp, &ramp);
        }
        self.set_view_uniforms(view)
    }

    /// Sets the uniforms that users' shaders in a scene have too.
    pub(super) fn set_view_uniforms(&mut self, view: &View) -> Result<()> {
        let texel_size = self.destination.size.map(|side| 1.0 / side as f32);
        self.device.set_uniform(Uniform::TexelSize, &texel_size);
        self.device.set_uniform(Uniform::DepthToDistance, &view.depth_to_distance());
        view.volume_fog.into_iter().for_each(|fog| self.set_volume_fog_uniforms(fog));
        view.layering.map_or(Ok(()), |layering| self.set_layer_uniforms(view, layering))
    }
}
