//! Screen-space ambient occlusion. It is found from a pass of depth alone, before the opaque things
//! are drawn, so that what is translucent or in fog is not darkened by what lies behind it.

use super::view::{Pass, View};
use crate::destination::{Destination, ScaleOffset};
use crate::device::{Blending, DepthBuffer, GpuTexture, RenderTarget, TargetDescriptor};
use crate::passes::Painter;
use crate::passes::fullscreen::WHITE;
use crate::shaders::{Family, Feature, Uniform, Variant};
use glisk_paint::list::AmbientOcclusion;
use glisk_paint::{Blend, Rect, Result};
use std::rc::Rc;

/// The default radius, and the most that one spans, as shares of the viewport's shorter side.
const DEFAULT_SPAN: f64 = 1.0 / 8.0;
const MAX_SPAN: f64 = 1.0 / 4.0;
/// A larger picture's occlusion is scaled up from a map of this side, in texels.
const MAX_MAP_SIZE: u32 = 4096;

/// What `ambient_occlusion.glsl` wrote for each pixel.
pub(super) struct Occlusion {
    map: Rc<RenderTarget>,
    /// The part of the picture that the map covers.
    destination: Destination,
}

impl Painter<'_> {
    /// Returns the view's occlusion, if its scene asks for that and the device can draw it.
    pub(super) fn occlusion_pass(&mut self, view: &View) -> Result<Option<Occlusion>> {
        let can_draw = self.device.capabilities.depth_textures && self.blend != Blend::Add;
        let shows = |it: &AmbientOcclusion| it.strength > 0.0 && it.radius != Some(0.0);
        let Some(params) = view.scene.ambient_occlusion.filter(|it| can_draw && shows(it)) else {
            return Ok(None);
        };
        let (destination, clip) = (self.destination, self.clip);
        let occlusion = self.draw_occlusion(view, params);
        self.bind(destination, clip);
        occlusion.map(Some)
    }

    fn draw_occlusion(&mut self, view: &View, params: AmbientOcclusion) -> Result<Occlusion> {
        let share = if params.radius.is_some() { MAX_SPAN } else { DEFAULT_SPAN };
        let span = (view.viewport.size().min_element() * share).ceil();
        // What lies just outside a tile of a large picture darkens what is in it.
        let Rect { min, max } = self.destination.area;
        let area = Rect { min: min - span, max: max + span }
            .intersection(Rect { min: view.viewport.min.floor(), max: view.viewport.max.ceil() });
        let max_size = f64::from(MAX_MAP_SIZE.min(self.device.limits.texture_size));
        let scale = (max_size / area.size().max_element()).min(1.0);
        let size = (area.size() * scale).round().as_uvec2().to_array().map(|side| side.max(1));
        let color = TargetDescriptor { size, depth: DepthBuffer::None, ..Default::default() };
        let depth_only = TargetDescriptor { colors: &[], depth: DepthBuffer::Texture, ..color };

        // The shadow map has index 0.
        let depth = self.resources.target_pool.get(self.device, depth_only, 1)?;
        self.bind_unclipped(Destination { framebuffer: depth.framebuffer, size, area });
        self.device.clear(None, true);
        self.issue_draws(view, view.scene.draws(), Pass::Depth)?;

        let mut map = self.bind_temporary(color, 0)?;
        self.use_occlusion_program(view, &depth, false)?;
        let terms = [params.radius.unwrap_or(1e30), span * scale, params.strength];
        self.device.set_uniform(Uniform::OcclusionParams, &terms.map(|term| term as f32));
        self.device.set_uniform(Uniform::Lights, &view.scene.lights[0].position.to_array());
        self.draw_fullscreen(WHITE, Blending::Replace);

        for (index, step) in [(1, [1.0, 0.0]), (0, [0.0, 1.0])] {
            let source = std::mem::replace(&mut map, self.bind_temporary(color, index)?);
            self.use_occlusion_program(view, &depth, true)?;
            self.device.set_texture(Uniform::Texture0, &source.colors[0], GpuTexture::NEAREST);
            self.device.set_uniform(Uniform::BlurStep, &step);
            self.draw_fullscreen(WHITE, Blending::Replace);
        }
        Ok(Occlusion { map, destination: self.destination })
    }

    fn use_occlusion_program(
        &mut self,
        view: &View,
        depth: &RenderTarget,
        blur: bool,
    ) -> Result<()> {
        self.use_variant(
            Variant::new(Family::AmbientOcclusion)
                .with(Feature::Perspective, view.frustum.perspective)
                .with(Feature::Blur, blur),
        )?;
        let texture = depth.depth.as_ref().expect("the target has sampled depth");
        self.device.set_texture(Uniform::Depth, texture, GpuTexture::NEAREST);
        self.device.set_uniform(Uniform::ViewToPixel, &view.view_to_pixel().to_uniform());
        self.set_view_uniforms(view)
    }

    /// Lets the program in use sample `occlusion`.
    pub(super) fn set_occlusion_uniforms(&mut self, occlusion: &Occlusion) {
        let ScaleOffset { scale, offset } = occlusion.destination.picture_to_clip();
        let to_uv = ScaleOffset { scale: scale / 2.0, offset: (offset + 1.0) / 2.0 };
        self.device.set_uniform(Uniform::OcclusionArea, &to_uv.to_uniform());
        let map = &occlusion.map.colors[0];
        self.device.set_texture(Uniform::AmbientOcclusion, map, GpuTexture::NEAREST);
    }
}
