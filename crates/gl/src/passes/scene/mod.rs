//! 3D scenes. [`draw_scene`](Painter::draw_scene) gives the order of the passes. The 2D ops that
//! follow a scene in the list are then drawn over it.

mod ambient_occlusion;
mod cubes;
mod layers;
mod lighting;
mod marks;
mod material;
mod mesh;
mod mesh_draw;
mod output;
mod resolve;
mod shadow;
mod user_mesh;
mod view;

use super::Painter;
use glisk_paint::{Blend, Rect, Result};
use glisk_prepare::{Draw, Drawable, Group, PreparedScene};
use view::{Pass, View};

impl Painter<'_> {
    pub(super) fn draw_scene(&mut self, scene: PreparedScene) -> Result<()> {
        self.intersect_clip(Rect {
            min: scene.viewport.min.round(),
            max: scene.viewport.max.round(),
        });
        if self.clip.rect.is_empty() || scene.draws().len() == 0 || scene.depth[0] >= scene.depth[1]
        {
            return Ok(());
        }
        let multisample =
            self.antialias && scene.has_triangles() && !(self.float_target && scene.is_2d);
        self.shadow_pass(scene)?;
        let unordered = scene.unordered_region();
        self.draw_and_resolve(multisample, unordered.is_some(), |painter, jitter, target| {
            for view in View::depth_slices(scene, painter.device.limits.depth_bits, jitter) {
                let occlusion = painter.occlusion_pass(&view)?;
                let occluded = View { occlusion: occlusion.as_ref(), ..view };
                painter.clear_depth();
                painter.unions_in_depth = None;
                painter.color_pass(&occluded, Pass::Opaque)?;
                painter.color_pass(&occluded, Pass::MarkEdges)?;
                if let Some((region, target)) = unordered.zip(target) {
                    painter.draw_layers(&view, region, target)?;
                } else {
                    painter.color_pass(&view, Pass::Translucent)?;
                    painter.color_pass(&view, Pass::Overlay)?;
                }
            }
            Ok(())
        })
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
                let result = self.draw_user_mesh(view, draw, *to_view);
                self.record_error(result);
                Ok(())
            }
        }
    }
}
