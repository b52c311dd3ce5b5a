//! The draws that march rays through volumes.

use super::view::{Pass, View};
use crate::destination::Destination;
use crate::device::{
    Blending, DepthBuffer, Format, GpuTexture, PipelineState, RenderTarget, TargetDescriptor,
};
use crate::passes::Painter;
use crate::passes::fullscreen::pixel_to_uv;
use crate::passes::quad::QuadVertex;
use crate::passes::uniforms::{affine_rows, mat4};
use crate::resources::Resources;
use crate::shaders::{Family, Feature, Uniform, Variant};
use crate::software::coarse_rays;
use glam::{DAffine3, DVec2, DVec3, DVec4};
use glisk_paint::list::{TransferFunction, VolumeDraw};
use glisk_paint::{Filter, Rect, Result, Sampler, VolumeMode, xyz};
use glisk_prepare::volume::Slab;
use std::rc::Rc;

/// The corners of each face of a box, in order around it.
const FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// The targets that say where each ray starts and ends, besides the volume's own box.
#[derive(Clone, Copy, Default)]
pub(super) struct RayEnds<'a> {
    pub opaque_depth: Option<&'a RenderTarget>,
    pub from_layer: Option<&'a RenderTarget>,
    pub to_layer: Option<&'a RenderTarget>,
}

/// The colours of coarse rays, and the part of the picture that they cover.
type CoarseRays = (Rc<RenderTarget>, Rect);

impl Painter<'_> {
    /// Blends `slabs` over the bound target.
    pub(super) fn march(&mut self, view: &View, slabs: &[Slab], ends: RayEnds) -> Result<()> {
        for &Slab { volume, depth: [near, far] } in slabs {
            let slab = Slab { volume, depth: [near.max(view.near), far.min(view.far)] };
            if slab.depth[0] >= slab.depth[1] {
                continue;
            }
            // Only the rays from the eye are many and long enough to gain by it.
            let is_long = ends.from_layer.is_none() && [near, far] == volume.depth();
            let coarse = if is_long { self.march_coarsely(view, slab)? } else { None };
            self.march_slab(view, slab, ends, coarse)?;
        }
        Ok(())
    }

    /// See `software::coarse_rays`. Returns `None` if that is not to be done.
    fn march_coarsely(&mut self, view: &View, slab: Slab) -> Result<Option<CoarseRays>> {
        let Resources { volumes, mapped, target_pool, .. } = self.resources;
        let (textures, _) =
            volumes.textures(self.device, mapped, slab.volume, &self.list.floats)?;
        let suits = |prominence| coarse_rays::miss_nothing(&view.scene, slab.volume, prominence);
        if !(textures.prominence.is_some_and(suits) && self.device.capabilities.half_float_targets)
        {
            return Ok(None);
        }
        // Each pixel of the clip needs a coarse ray on every side.
        let (destination, clip, spacing) = (self.destination, self.clip, coarse_rays::SPACING);
        let (min, size) = (clip.rect.min - spacing, (clip.rect.size() / spacing).ceil() + 2.0);
        let (area, size) = (Rect { min, max: min + size * spacing }, size.as_uvec2().to_array());
        let (colors, depth) = (&[Format::Rgba16Float], DepthBuffer::None);
        let descriptor = TargetDescriptor { size, colors, depth, ..Default::default() };
        let drawn = target_pool.get(self.device, descriptor, 0).and_then(|target| {
            self.bind_unclipped(Destination { framebuffer: target.framebuffer, size, area });
            self.device.clear(Some([0.0; 4]), false);
            self.march_slab(view, slab, RayEnds::default(), None).map(|()| Some((target, area)))
        });
        self.bind(destination, clip);
        drawn
    }

    fn march_slab(
        &mut self,
        view: &View,
        Slab { volume, depth: [near, far] }: Slab,
        ends: RayEnds,
        coarse: Option<CoarseRays>,
    ) -> Result<()> {
        self.use_volume_program(view, volume, ends, coarse.is_some())?;
        if let Some((target, area)) = coarse {
            self.device.set_texture(Uniform::Texture0, &target.colors[0], GpuTexture::NEAREST);
            self.device
                .set_uniform(Uniform::PixelToUv, affine_rows(pixel_to_uv(area)).as_flattened());
        }
        self.device.set_uniform(Uniform::March, &[near, far, volume.step].map(|it| it as f32));
        self.device.set_pipeline(PipelineState::for_2d(Blending::Over));
        self.draw_outline(view, volume);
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
        refines: bool,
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
            .with(Feature::Refining, refines)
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
    }
}
