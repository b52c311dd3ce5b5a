//! What a draw in a scene needs to know: the view that it is seen from, and the pass that it is in.

use super::ambient_occlusion::Occlusion;
use super::layers::Layering;
use super::volumes::VolumeFog;
use crate::destination::{Destination, ScaleOffset};
use crate::device::{Blending, Depth, PipelineState};
use glam::{DAffine3, DMat4, DVec2, dvec2};
use glisk_paint::Rect;
use glisk_paint::list::{Frustum, MaterialParams};
use glisk_prepare::{Group, PreparedScene};

/// A camera's own near and far planes can be any ratio apart, so the number of slices needs a
/// limit.
const MAX_DEPTH_SLICES: f64 = 16.0;
/// Each slice's far plane is multiplied by this, so that rounding leaves no crack between slices.
const SLICE_OVERLAP: f64 = 1.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// Depth only, from the light.
    Shadow,
    /// Depth only, from the camera.
    Depth,
    Opaque,
    /// Blends the antialiased edges of the marks whose interiors the opaque pass drew.
    MarkEdges,
    Translucent,
    /// Users' shaders that add their colour or have no depth test.
    Overlay,
    /// The id and distance of the nearest thing that is at least half opaque.
    Ids,
}

impl Pass {
    pub fn writes_depth(self) -> bool {
        self.is_depth_only() || self == Self::Opaque
    }

    /// Whether it writes no colours.
    pub fn is_depth_only(self) -> bool {
        matches!(self, Self::Shadow | Self::Depth | Self::Ids)
    }

    pub fn pipeline(self, view: &View) -> PipelineState {
        let (blending, depth) = match view.layering {
            Some(layering) => layering.blending_and_depth(),
            None if self.writes_depth() => (Blending::Replace, Depth::TestAndWrite),
            None => (Blending::Over, if view.is_2d() { Depth::Off } else { Depth::Test }),
        };
        PipelineState { depth, ..PipelineState::for_2d(blending) }
    }
}

/// One depth slice of a scene from its camera, or all of it from its light.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub scene: PreparedScene<'a>,
    pub frustum: Frustum,
    /// In the picture's pixels.
    pub viewport: Rect,
    /// The distances to the clipping planes.
    pub near: f64,
    pub far: f64,
    /// Whether the scene has other slices than this.
    pub is_partial: bool,
    /// From the camera's view space to this view's.
    pub from_camera: DAffine3,
    /// The offset of triangles for supersampling, in pixels.
    pub jitter: DVec2,
    /// The step in which translucent things are being drawn, if they are ordered in each pixel.
    pub layering: Option<Layering<'a>>,
    /// What darkens the opaque things, while they are being drawn.
    pub occlusion: Option<&'a Occlusion>,
    /// What volumes put in front of the other things, while those are being drawn.
    pub volume_fog: Option<&'a VolumeFog>,
}

impl<'a> View<'a> {
    /// The camera's views, from far to near. There is only one, unless the scene is deeper than the
    /// depth buffer can resolve. Unlike logarithmic depth, slicing works for users' shaders too.
    pub fn depth_slices(
        scene: PreparedScene<'a>,
        depth_bits: u32,
        jitter: DVec2,
    ) -> impl Iterator<Item = Self> {
        // Up to this ratio of far to near, a step of depth is smaller than a pixel is wide.
        let max_ratio: f64 = if depth_bits >= 24 { 1.1e4 } else { 100.0 };
        let [near, far] = scene.depth;
        let needed =
            if scene.frustum.perspective { (far / near).log(max_ratio).ceil() } else { 1.0 };
        let count = if needed > 1.0 { needed.min(MAX_DEPTH_SLICES) } else { 1.0 };
        let whole = Self {
            scene,
            frustum: scene.frustum,
            viewport: scene.viewport,
            near,
            far,
            is_partial: false,
            from_camera: DAffine3::IDENTITY,
            jitter,
            layering: None,
            occlusion: None,
            volume_fog: None,
        };
        (0..count as u32).rev().map(f64::from).map(move |slice| {
            if count == 1.0 {
                return whole;
            }
            let plane = |index: f64| near * (far / near).powf(index / count);
            let overlap = if slice + 1.0 < count { SLICE_OVERLAP } else { 1.0 };
            Self {
                near: plane(slice),
                far: plane(slice + 1.0) * overlap,
                is_partial: true,
                ..whole
            }
        })
    }

    /// Whether the scene is meshes on the 2D canvas, which are painted in order.
    pub fn is_2d(&self) -> bool {
        self.scene.is_2d
    }

    /// False if `group` is empty, or lies outside this slice by more than 2% of its distance.
    pub fn may_show(&self, group: &Group) -> bool {
        let [nearest, farthest] = group.depth.map(f64::from);
        group.is_visible()
            && (!self.is_partial || (nearest * 0.98 <= self.far && farthest * 1.02 >= self.near))
    }

    /// From view space to pixels, for a point at distance 1.
    pub fn view_to_pixel(&self) -> ScaleOffset {
        let scale = self.viewport.size() * dvec2(0.5, -0.5) / self.frustum.half_size;
        ScaleOffset { scale, offset: self.viewport.center() - self.frustum.center * scale }
    }

    /// The most pixels that a world unit at `distance` can span, even in a corner of the view.
    pub fn max_pixels_per_unit(&self, distance: f64) -> f64 {
        let perspective = (1.0 + self.frustum.extent().length_squared()) / distance.max(self.near);
        self.view_to_pixel().scale.abs().max_element()
            * if self.frustum.perspective { perspective } else { 1.0 }
    }

    /// The value of `u_depth_terms`.
    pub fn depth_terms(&self) -> [f32; 3] {
        let projection = self.projection_matrix();
        [projection.z_axis.z, projection.w_axis.z, self.near].map(|term| term as f32)
    }

    /// The value of `glisk_depth_to_distance`.
    pub fn depth_to_distance(&self) -> [f32; 3] {
        let terms = match self.frustum.perspective {
            true => [self.near, 0.0, 1.0 - self.near / self.far],
            false => [self.near, self.far - self.near, 0.0],
        };
        terms.map(|term| term as f32)
    }

    /// The step in depth, which runs from 0 to 1, that is as long as a pixel is wide at the near
    /// plane.
    pub fn pixel_in_depth(&self) -> f64 {
        let scale = if self.frustum.perspective { self.far } else { 1.0 };
        self.scene.unit_pixel_size * scale / (self.far - self.near)
    }

    /// Whether the pass needs more of a fragment than its alpha and its depth.
    pub fn needs_color(&self, pass: Pass) -> bool {
        !pass.is_depth_only() && self.layering.is_none_or(Layering::needs_color)
    }

    /// The value of [`Variant::fog_layers`](crate::shaders::Variant::fog_layers).
    pub fn fog_layers(&self, pass: Pass) -> Option<u8> {
        self.volume_fog.filter(|_| self.needs_color(pass)).map(|fog| fog.layer_count(pass))
    }

    /// Whether the pass lights `material`. The alpha of glass depends on its light.
    pub fn needs_light(&self, pass: Pass, material: &MaterialParams) -> bool {
        !material.unlit && (self.needs_color(pass) || material.is_glass())
    }

    pub fn projection_matrix(&self) -> DMat4 {
        self.frustum.projection([self.near, self.far])
    }

    /// From clip space that fills the viewport to clip space that fills `destination`.
    pub fn viewport_matrix(&self, destination: Destination) -> DMat4 {
        let ScaleOffset { scale, offset } = destination.picture_to_clip();
        let half_size = self.viewport.size() * dvec2(0.5, -0.5);
        let w_axis =
            ((self.viewport.center() + self.jitter) * scale + offset).extend(0.0).extend(1.0);
        DMat4 { w_axis, ..DMat4::from_scale((half_size * scale).extend(1.0)) }
    }

    /// From the camera's view space to the clip space of `destination`.
    pub fn clip_from_view(&self, destination: Destination) -> DMat4 {
        self.viewport_matrix(destination) * self.projection_matrix() * DMat4::from(self.from_camera)
    }
}
