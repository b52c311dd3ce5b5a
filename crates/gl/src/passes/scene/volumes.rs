//! Volumes. Alone in a scene, they are marched straight into the picture. Among other things they
//! are treated as fog, which keeps the edges of those things antialiased:
//!
//! 1. Rays are marched to each translucent layer and on to the opaque depth. A target for each of
//!    those holds the colour so far.
//! 2. The background gets the colour of the rays that met nothing opaque.
//! 3. Everything else is drawn as usual, and `volume_fog.glsl` covers each fragment with the colour
//!    in front of it.

use super::layers::{FIRST_FOG_INDEX, Layers};
use super::view::{Pass, View};
use crate::device::{
    Blending, DepthBuffer, Format, GpuTexture, PipelineState, RenderTarget, TargetDescriptor,
};
use crate::passes::Painter;
use crate::passes::fullscreen::{WHITE, pixel_to_uv};
use crate::passes::quad::QuadVertex;
use crate::passes::uniforms::mat4;
use crate::resources::Resources;
use crate::shaders::{Family, Feature, Uniform, Variant};
use glam::{DAffine3, DVec2, DVec3, DVec4};
use glisk_paint::list::{TransferFunction, VolumeDraw};
use glisk_paint::{Blend, Filter, Result, Sampler, VolumeMode, xyz};
use glisk_prepare::volume::{Slab, slabs};
use std::rc::Rc;

/// The corners of each face of a box, in order around it.
const FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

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

/// The targets that say where each ray starts and ends, besides the volume's own box.
#[derive(Clone, Copy, Default)]
struct RayEnds<'a> {
    opaque_depth: Option<&'a RenderTarget>,
    from_layer: Option<&'a RenderTarget>,
    to_layer: Option<&'a RenderTarget>,
}

impl Painter<'_> {
    /// Draws the scene's volumes over the bound target. Returns their fog, if anything else needs it.
    pub(super) fn volume_pass(
        &mut self,
        view: &View,
        layers: &Layers,
    ) -> Result<Option<VolumeFog>> {
        let Some(range) = view.scene.volume_depth() else { return Ok(None) };
        let slabs = slabs(&view.scene);
        // Many slabs would add up the rounding of a target of bytes.
        let is_alone = view.scene.draws().len() == 0 && slabs.len() == view.scene.volumes.len();
        if is_alone || self.blend == Blend::Add {
            return self.march(view, &slabs, RayEnds::default()).map(|()| None);
        }
        let (destination, clip) = (self.destination, self.clip);
        let fog = self.gather_fog(view, &slabs, layers, range);
        self.bind(destination, clip);
        let fog = fog?;
        self.use_variant(Variant { fog_layers: Some(0), ..Variant::new(Family::Fullscreen) })?;
        self.set_view_uniforms(&View { volume_fog: Some(&fog), ..*view })?;
        self.draw_fullscreen(WHITE, Blending::Over);
        Ok(Some(fog))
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

    fn march(&mut self, view: &View, slabs: &[Slab], ends: RayEnds) -> Result<()> {
        for &Slab { volume, depth: [near, far] } in slabs {
            let span = [near.max(view.near), far.min(view.far)];
            if span[0] < span[1] {
                self.use_volume_program(view, volume, ends)?;
                self.device.set_uniform(
                    Uniform::March,
                    &[span[0], span[1], volume.step].map(|it| it as f32),
                );
                self.device.set_pipeline(PipelineState::for_2d(Blending::Over));
                self.draw_outline(view, volume);
            }
        }
        Ok(())
    }

    /// Covers each pixel that the volume's box does, once.
    fn draw_outline(&mut self, view: &View, volume: &VolumeDraw) {
        let quad = |corners: [DVec2; 4]| {
            corners.map(|at| QuadVertex { position: at.as_vec2(), ..Default::default() })
        };
        // A corner that is near the eye's plane is too far out for a rasteriser's precision.
        let reach = self.clip.rect.inset(-self.clip.rect.size().max_element());
        let pixels = volume.corners().map(|corner| {
            view.frustum.project(corner, view.viewport).filter(|pixel| reach.contains(*pixel))
        });
        if pixels.contains(&None) {
            return self.draw_quad(quad(self.clip.rect.corners()));
        }
        for face in FACES.map(|face| face.map(|corner| pixels[corner].unwrap_or_default())) {
            if (face[2] - face[0]).perp_dot(face[3] - face[1]) > 0.0 {
                self.draw_quad(quad(face));
            }
        }
    }

    fn use_volume_program(
        &mut self,
        view: &View,
        volume: &VolumeDraw,
        ends: RayEnds,
    ) -> Result<()> {
        let Resources { volumes, mapped, .. } = self.resources;
        let (textures, _) = volumes.textures(self.device, mapped, volume, &self.list.floats)?;
        let stored = textures.voxels.descriptor();
        let can_filter =
            stored.format != Format::R32Float || self.device.capabilities.float_filtering;
        let (is_linear, has_gaps) = (volume.filter == Filter::Linear, volume.voxels.has_gaps);
        let interpolates = is_linear && (has_gaps || !can_filter);
        let variant = Variant::new(Family::Volume)
            .with(Feature::Perspective, view.frustum.perspective)
            .with(Feature::Maximum, volume.mode == VolumeMode::Max)
            .with(Feature::Logarithmic, volume.mapping.log)
            .with(Feature::Nearest, !is_linear)
            .with(Feature::Interpolate, interpolates)
            .with(Feature::Gaps, has_gaps)
            .with(Feature::Lit, volume.lit)
            .with(Feature::Clipped, !volume.clip_planes.is_empty())
            .with(Feature::Occluded, ends.opaque_depth.is_some())
            .with(Feature::FromLayer, ends.from_layer.is_some())
            .with(Feature::ToLayer, ends.to_layer.is_some());
        self.use_scene_variant(variant, view, Pass::Translucent)?;

        let (device, Resources { volumes, mapped, .. }) = (&mut *self.device, &mut *self.resources);
        let (textures, table) = volumes.textures(device, mapped, volume, &self.list.floats)?;
        let filter = if is_linear && !interpolates { Filter::Linear } else { Filter::Nearest };
        device.set_texture(
            Uniform::Voxels,
            &textures.voxels,
            Sampler { filter, ..GpuTexture::NEAREST },
        );
        let ray_ends = [
            (Uniform::Depth, ends.opaque_depth.and_then(|target| target.depth.as_ref())),
            (Uniform::Layer0, ends.from_layer.map(|target| &target.colors[0])),
            (Uniform::Layer1, ends.to_layer.map(|target| &target.colors[0])),
        ];
        let others = [(Uniform::Bricks, Some(&textures.bricks)), (Uniform::Colormap, Some(table))];
        for (uniform, texture) in ray_ends.into_iter().chain(others) {
            texture.into_iter().for_each(|it| device.set_texture(uniform, it, GpuTexture::NEAREST));
        }
        self.set_volume_uniforms(
            view,
            volume,
            xyz([stored.size[0], stored.size[1], stored.slices]),
        );
        Ok(())
    }

    /// `size` is that of the texture, which is less than the volume's if that was shrunk.
    fn set_volume_uniforms(&mut self, view: &View, volume: &VolumeDraw, size: DVec3) {
        let cells_per_texel = xyz(volume.voxels.size) / size;
        let from_view = (volume.placement * DAffine3::from_scale(cells_per_texel)).inverse();
        let mut planes = [DVec4::NEG_W.as_vec4(); VolumeDraw::MAX_CLIP_PLANES];
        for (stored, plane) in planes.iter_mut().zip(&volume.clip_planes) {
            *stored = (plane * cells_per_texel.extend(1.0)).as_vec4();
        }
        let gain = (volume.mapping.gain * TransferFunction::ENTRIES as f64).clamp(-1e38, 1e38);
        let light = view.scene.lights[0].position.as_dvec4();
        let center = volume.placement.transform_point3(xyz(volume.voxels.size) / 2.0);
        let to_light = (light.truncate() - center * light.w).normalize_or(DVec3::Z);
        let device = &mut *self.device;
        device.set_uniform(Uniform::Model, &mat4(from_view));
        device.set_uniform(Uniform::VolumeSize, &size.as_vec3().to_array());
        device.set_uniform(
            Uniform::CellThickness,
            &(volume.cell_thickness * cells_per_texel).as_vec3().to_array(),
        );
        device.set_uniform(
            Uniform::ValueMapping,
            &[volume.mapping.start, gain, volume.bias].map(|it| it as f32),
        );
        device.set_uniform(Uniform::ClipPlanes, bytemuck::cast_slice(&planes));
        device.set_uniform(Uniform::Lights, &to_light.extend(0.0).as_vec4().to_array());
        device.set_uniform(Uniform::ViewToPixel, &view.view_to_pixel().to_uniform());
        device.set_uniform(Uniform::DepthTerms, &view.depth_terms());
    }
}
