//! 3D scenes. [`draw_scene`](Painter::draw_scene) gives the order of the passes. The 2D ops that
//! follow a scene in the list are then drawn over it.

mod ambient_occlusion;
mod cubes;
mod layers;
mod lighting;
mod march;
mod marks;
mod material;
mod mesh;
mod mesh_draw;
mod output;
mod resolve;
mod shadow;
mod user_mesh;
mod view;
mod volumes;

use super::Painter;
use crate::device::RenderTarget;
use glam::DVec2;
use glisk_paint::{Blend, Color, Rect, Result};
use glisk_prepare::{Draw, Drawable, Group, PreparedScene};
use view::{Pass, View};

impl Painter<'_> {
    pub(super) fn draw_scene(&mut self, scene: PreparedScene) -> Result<()> {
        self.intersect_clip(Rect {
            min: scene.viewport.min.round(),
            max: scene.viewport.max.round(),
        });
        if scene.shows_ids && scene.has_background {
            self.clear(Color::TRANSPARENT)?;
        }
        if self.clip.rect.is_empty() || scene.depth[0] >= scene.depth[1] {
            return Ok(());
        }
        let depth_bits = self.device.limits.depth_bits;
        if scene.shows_ids {
            return View::depth_slices(scene, depth_bits, DVec2::ZERO).try_for_each(|view| {
                self.begin_depth_slice();
                self.color_pass(&view, Pass::Ids)
            });
        }
        let multisample =
            self.antialias && scene.has_triangles() && !(self.float_target && scene.is_2d);
        self.shadow_pass(scene)?;
        let needs_target = scene.unordered_region().is_some();
        self.draw_and_resolve(multisample, needs_target, |painter, jitter, target| {
            View::depth_slices(scene, depth_bits, jitter)
                .try_for_each(|view| painter.draw_depth_slice(view, target))
        })
    }

    /// `target` is the bound one, unless that is the destination.
    fn draw_depth_slice(&mut self, view: View, target: Option<&RenderTarget>) -> Result<()> {
        let unordered = view.scene.unordered_region().zip(target);
        let layers = unordered.map(|(region, _)| self.peel_layers(&view, region));
        let layers = layers.transpose()?.unwrap_or_default();
        let volume_fog = self.volume_fog_pass(&view, &layers)?;
        let occlusion = self.occlusion_pass(&view)?;
        let view = View { volume_fog: volume_fog.as_ref(), ..view };
        let occluded = View { occlusion: occlusion.as_ref(), ..view };
        self.begin_depth_slice();
        self.color_pass(&occluded, Pass::Opaque)?;
        self.color_pass(&occluded, Pass::MarkEdges)?;
        if let Some((region, target)) = unordered {
            self.draw_layers(&view, region, &layers, target)?;
        } else {
            self.color_pass(&view, Pass::Translucent)?;
            self.color_pass(&view, Pass::Overlay)?;
        }
        if volume_fog.is_none() { self.volume_pass(&view) } else { Ok(()) }
    }

    fn begin_depth_slice(&mut self) {
        self.clear_depth();
        self.unions_in_depth = None;
    }

    fn color_pass(&mut self, view: &View, pass: Pass) -> Result<()> {
        self.issue_draws(view, view.scene.draws(), pass)
    }

    /// Issues those of `draws` that belong to `pass`.
    fn issue_draws<'d>(
        &mut self,
        view: &View,
        draws: impl Iterator<Item = Draw<'d>>,
        pass: Pass,
    ) -> Result<()> {
        self.bound_program = None;
        for draw in draws {
            if self.belongs_to(view, draw.group, pass) {
                self.issue_draw(view, draw, pass)?;
            }
        }
        Ok(())
    }

    fn belongs_to(&self, view: &View, group: &Group, pass: Pass) -> bool {
        let additive = self.blend == Blend::Add;
        let is_overlay = group.translucent && !group.is_layer() && !view.is_2d();
        match pass {
            Pass::Shadow => group.casts_shadow(),
            _ if !view.may_show(group) => false,
            Pass::Depth | Pass::Opaque => group.is_occluder() && !additive,
            Pass::MarkEdges => {
                !group.translucent && !additive && self.antialias && !group.has_triangles()
            }
            Pass::Translucent => (group.translucent || additive) && !is_overlay,
            Pass::Overlay => is_overlay,
            Pass::Ids => !is_overlay,
        }
    }

    fn issue_draw(&mut self, view: &View, draw: Draw, pass: Pass) -> Result<()> {
        let Draw { group, drawable } = draw;
        match drawable {
            Drawable::Mesh(meshes) => self.draw_mesh(view, group, meshes, pass),
            Drawable::Spheres(spheres) => self.draw_spheres(view, group, spheres, pass),
            Drawable::Lines(lines) => self.draw_lines(view, group, lines, pass),
            Drawable::Marks { marks, floats, to_view } => {
                self.draw_scene_marks(view, group, marks, floats, *to_view, pass)
            }
            Drawable::Shaded(draw, to_view) => {
                // A mistake in a user's shader loses that draw, not the rest of the scene.
                let result = self.draw_user_mesh(view, draw, *to_view, pass);
                self.record_error(result);
                Ok(())
            }
        }
    }
}
