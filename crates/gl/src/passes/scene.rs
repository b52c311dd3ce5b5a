//! 3D scenes.
//!
//! A scene deeper than the depth buffer can resolve is cut into slices, drawn from far to near
//! with the depth cleared between. Unlike a logarithmic depth, that needs nothing of the shaders,
//! so it serves the user's own too.

use super::Painter;
use crate::device::{Blending, Depth, Raster};
use crate::surface::Surface;
use glam::{DAffine3, DMat4, DVec2, dvec2};
use glisk_paint::list::{Clip, Group, Lens, SceneData, Subject};
use glisk_paint::{Blend, Rect, Result};
use std::ops::Range;

/// One look at a scene: a slice of it from the camera, or all of it from the light.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub scene: &'a SceneData,
    pub lens: Lens,
    pub viewport: Rect,
    pub depth: [f64; 2],
    /// From the camera's view space to this view's.
    pub from_view: DAffine3,
    /// Pixels by which triangles are moved, when several pictures are averaged.
    pub jitter: DVec2,
}

impl View<'_> {
    /// The scale and offset from the view at distance 1 to pixels.
    pub fn pixel_terms(&self) -> [DVec2; 2] {
        [self.viewport.size() * dvec2(0.5, -0.5) / self.lens.half_size, self.viewport.center()]
    }

    /// At most how many pixels a world unit at `distance` spans, allowing for the view's corners.
    pub fn magnification(&self, distance: f64) -> f64 {
        let stretch = (1.0 + self.lens.half_size.length_squared()) / distance.max(self.depth[0]);
        self.pixel_terms()[0].abs().max_element()
            * if self.lens.perspective { stretch } else { 1.0 }
    }

    /// The scale and offset from z to clip z, and the near plane's distance.
    pub fn depth_terms(&self) -> [f32; 3] {
        let projection = self.lens.projection(self.depth);
        [projection.z_axis.z, projection.w_axis.z, self.depth[0]].map(|term| term as f32)
    }

    /// From clip space that fills the viewport to the surface's own.
    pub fn fit_viewport(&self, surface: Surface) -> DMat4 {
        let [scale, offset] = surface.to_clip();
        let (half, center) =
            (self.viewport.size() * dvec2(0.5, -0.5), self.viewport.center() + self.jitter);
        let w_axis = (center * scale + offset).extend(0.0).extend(1.0);
        DMat4 { w_axis, ..DMat4::from_scale((half * scale).extend(1.0)) }
    }

    pub fn clip_from_view(&self, surface: Surface) -> DMat4 {
        self.fit_viewport(surface) * self.lens.projection(self.depth) * DMat4::from(self.from_view)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Shadow,
    Opaque,
    /// The antialiased edges of opaque marks.
    Edges,
    Translucent,
}

impl Phase {
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Shadow | Self::Opaque)
    }

    pub fn raster(self, scene: &SceneData) -> Raster {
        match self.is_solid() {
            true => Raster { depth: Depth::TestAndWrite, ..Raster::flat(Blending::Replace) },
            false => Raster {
                depth: if scene.flat { Depth::Off } else { Depth::Test },
                ..Raster::flat(Blending::Over)
            },
        }
    }
}

fn has_triangles(group: &Group) -> bool {
    matches!(group.subject, Subject::Mesh(_) | Subject::Shaded(..))
}

impl Painter<'_> {
    pub(super) fn scene(&mut self, scene: &SceneData) -> Result<()> {
        let viewport = Rect { min: scene.viewport.min.round(), max: scene.viewport.max.round() };
        self.confine(Clip { rect: self.clip.rect.intersection(viewport), ..self.clip });
        if self.clip.rect.is_empty() || scene.draws.is_empty() || scene.depth[0] >= scene.depth[1] {
            return Ok(());
        }
        self.cast_shadow(scene)?;
        let smooth = self.smooth && scene.groups.iter().any(has_triangles);
        self.smoothed(smooth, |painter, jitter| painter.slices(scene, jitter))
    }

    fn slices(&mut self, scene: &SceneData, jitter: DVec2) -> Result<()> {
        // Within this ratio of far to near, a step of depth is finer than a pixel is wide.
        let ratio: f64 = if self.device.capabilities.depth_24 { 1.1e4 } else { 100.0 };
        let [near, far] = scene.depth;
        // A camera's own planes can be any ratio apart, even an infinite one.
        const MOST_SLICES: f64 = 16.0;
        let needed = if scene.lens.perspective { (far / near).log(ratio).ceil() } else { 1.0 };
        let count = if needed > 1.0 { needed.min(MOST_SLICES) } else { 1.0 };
        let plane = |slice: f64| {
            if count == 1.0 {
                [near, far][slice as usize]
            } else {
                near * (far / near).powf(slice / count)
            }
        };
        for slice in (0..count as u32).rev().map(f64::from) {
            // Slices overlap by a hair, so that rounding leaves no crack between them.
            let depth =
                [plane(slice), plane(slice + 1.0) * if slice + 1.0 < count { 1.002 } else { 1.0 }];
            let view = View {
                scene,
                lens: scene.lens,
                viewport: scene.viewport,
                depth,
                from_view: DAffine3::IDENTITY,
                jitter,
            };
            self.clear_depth();
            (self.unions_in_depth, self.setup) = (None, None);
            for phase in [Phase::Opaque, Phase::Edges, Phase::Translucent] {
                for draw in &scene.draws {
                    let group = &scene.groups[draw.0];
                    let [from, to] = group.depth.map(f64::from);
                    let in_slice =
                        count == 1.0 || (from * 0.98 <= depth[1] && to * 1.02 >= depth[0]);
                    if from <= to && in_slice && self.draws_in(group, phase) {
                        self.scene_draw(&view, draw, phase)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn draws_in(&self, group: &Group, phase: Phase) -> bool {
        match group.translucent || self.blend == Blend::Add {
            true => phase == Phase::Translucent,
            false => {
                phase == Phase::Opaque
                    || (phase == Phase::Edges && self.smooth && !has_triangles(group))
            }
        }
    }

    pub(super) fn scene_draw(
        &mut self,
        view: &View,
        (group, instances): &(usize, Range<usize>),
        phase: Phase,
    ) -> Result<()> {
        let (group, instances) =
            (&view.scene.groups[*group], &view.scene.instances[instances.clone()]);
        match &group.subject {
            Subject::Mesh(mesh) => self.mesh(view, group, mesh, instances, phase),
            Subject::Spheres | Subject::Lines | Subject::Marks(..) => {
                self.scene_marks(view, group, instances, phase)
            }
            Subject::Shaded(draw, to_view) => {
                // A user's mistake costs that draw, and not the scene.
                let result = self.shaded(view, draw, *to_view);
                self.keep_error(result);
                Ok(())
            }
        }
    }
}
