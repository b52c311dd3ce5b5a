//! Volumes. If all else is behind them, they are marched straight into the picture. Otherwise they
//! are treated as fog, which keeps the edges of the other things antialiased:
//!
//! 1. Rays are marched to each translucent layer and on to the opaque depth. A target for each of
//!    those holds the colour so far.
//! 2. The background gets the colour of the rays that met nothing opaque.
//! 3. Everything else is drawn as usual, and `volume_fog.glsl` covers each fragment with the colour
//!    in front of it.

use super::layers::{FIRST_FOG_INDEX, Layers};
use super::march::RayEnds;
use super::view::{Pass, View};
use crate::device::{Blending, DepthBuffer, Format, GpuTexture, RenderTarget, TargetDescriptor};
use crate::passes::Painter;
use crate::passes::fullscreen::{WHITE, pixel_to_uv};
use crate::shaders::{Family, Uniform, Variant};
use glisk_paint::{Blend, Result};
use glisk_prepare::volume::{Slab, slabs};
use std::rc::Rc;

/// The result of step 1.
pub(super) struct VolumeFog {
    opaque_depth: Rc<RenderTarget>,
    before_opaque: Rc<RenderTarget>,
    layers: Layers,
    before_layers: Layers,
    /// The least and greatest distance of the volumes.
    range: [f64; 2],
}

impl VolumeFog {
    /// The layers that the draws of `pass` may be behind.
    pub fn layer_count(&self, pass: Pass) -> u8 {
        if matches!(pass, Pass::Translucent | Pass::Overlay) { self.layers.len() as u8 } else { 0 }
    }

    /// The most textures that a draw samples for it.
    pub fn samplers(&self, pass: Pass) -> usize {
        2 + 2 * usize::from(self.layer_count(pass))
    }
}

impl Painter<'_> {
    /// Steps 1 and 2, if the scene needs them.
    pub(super) fn volume_fog_pass(
        &mut self,
        view: &View,
        layers: &Layers,
    ) -> Result<Option<VolumeFog>> {
        let Some(range) = view.scene.volume_depth() else { return Ok(None) };
        if !view.scene.meets_volumes() || self.blend == Blend::Add {
            return Ok(None);
        }
        let (destination, clip) = (self.destination, self.clip);
        let fog = self.gather_fog(view, &slabs(&view.scene), layers, range);
        self.bind(destination, clip);
        let fog = fog?;
        self.use_variant(Variant { fog_layers: Some(0), ..Variant::new(Family::Fullscreen) })?;
        self.set_view_uniforms(&View { volume_fog: Some(&fog), ..*view })?;
        self.draw_fullscreen(WHITE, Blending::Over);
        Ok(Some(fog))
    }

    /// Blends the volumes over all that has been drawn, for a scene that has no fog of them.
    pub(super) fn volume_pass(&mut self, view: &View) -> Result<()> {
        match view.scene.volume_depth() {
            Some(_) => self.march(view, &slabs(&view.scene), RayEnds::default()),
            None => Ok(()),
        }
    }

    fn gather_fog(
        &mut self,
        view: &View,
        slabs: &[Slab],
        layers: &Layers,
        range: [f64; 2],
    ) -> Result<VolumeFog> {
        let depth_only =
            TargetDescriptor { colors: &[], depth: DepthBuffer::Texture, ..Default::default() };
        let opaque_depth = self.bind_temporary(depth_only, FIRST_FOG_INDEX)?;
        self.clear_unclipped(None, true);
        self.issue_draws(view, view.scene.draws(), Pass::Depth)?;

        let has_floats = self.device.capabilities.half_float_targets;
        // Many slabs would add up the rounding of a target of bytes.
        let is_sliced = slabs.len() > view.scene.volumes.len();
        let colors =
            if has_floats && is_sliced { &[Format::Rgba16Float] } else { &[Format::Rgba8] };
        let descriptor =
            TargetDescriptor { colors, depth: DepthBuffer::None, ..Default::default() };
        let mut before_layers = Layers::new();
        loop {
            let index = before_layers.len();
            let target = self.bind_temporary(descriptor, FIRST_FOG_INDEX + index)?;
            self.clear_unclipped(Some([0.0; 4]), false);
            let from_layer = layers[..index].last().map(|layer| &**layer);
            let to_layer = layers.get(index).map(|layer| &**layer);
            self.march(
                view,
                slabs,
                RayEnds { opaque_depth: Some(&opaque_depth), from_layer, to_layer },
            )?;
            if let Some(nearer) = before_layers.last() {
                self.copy_target(nearer, pixel_to_uv(self.destination.area), Blending::Over)?;
            }
            if to_layer.is_none() {
                let (before_opaque, layers) = (target, layers.clone());
                return Ok(VolumeFog { opaque_depth, before_opaque, layers, before_layers, range });
            }
            before_layers.push(target);
        }
    }

    /// Sets the uniforms of `volume_fog.glsl`.
    pub(super) fn set_volume_fog_uniforms(&mut self, fog: &VolumeFog) {
        let depth = fog.opaque_depth.depth.as_ref().expect("the target has sampled depth");
        self.device.set_texture(Uniform::OpaqueDepth, depth, GpuTexture::NEAREST);
        self.device.set_uniform(Uniform::FogRange, &fog.range.map(|distance| distance as f32));
        let targets = (Uniform::LAYERS.into_iter().zip(&fog.layers))
            .chain(Uniform::FOGS.into_iter().zip(&fog.before_layers))
            .chain([(Uniform::FogOpaque, &fog.before_opaque)]);
        for (uniform, target) in targets {
            self.device.set_texture(uniform, &target.colors[0], GpuTexture::NEAREST);
        }
    }
}
