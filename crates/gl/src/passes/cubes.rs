//! Crowds of small cubes, which a software renderer draws fastest as sprites.

use super::mesh::instance_stream;
use super::scene::{Phase, View};
use super::{Painter, pair};
use crate::device::Cover;
use crate::shaders::{Family, Feature, Uniform, Variant};
use glisk_paint::Result;
use glisk_paint::list::{Group, Instance};

/// Fewer are not worth compiling another program for.
const LEAST_CUBES: usize = 32;
/// The pixels across the ball round the largest of them. Larger cubes are faster as triangles.
const WIDEST_BALL: f64 = 160.0;

impl Painter<'_> {
    /// Whether a group of `count` cubes would look the same as sprites, and be faster.
    pub(super) fn traces_cubes(&self, view: &View, group: &Group, count: usize) -> bool {
        let (capabilities, near) = (&self.device.capabilities, view.depth[0]);
        let across = 2.0 * f64::from(group.angle) * near * view.magnification(near);
        count >= LEAST_CUBES
            && self.device.info.software
            && capabilities.instancing
            && view.lens.perspective
            && group.hidden_backs
            && view.scene.has_even_faces(group)
            && across <= WIDEST_BALL.min(capabilities.max_sprite_size.into()) - 2.0
            && self.device.samples() == 1
    }

    pub(super) fn cubes(
        &mut self,
        view: &View,
        group: &Group,
        instances: &[Instance],
    ) -> Result<()> {
        let variant = [Feature::Sprite, Feature::Perspective, Feature::VertexLit]
            .into_iter()
            .fold(Variant::new(Family::Cubes), |variant, feature| variant.with(feature, true));
        self.use_lit(variant, view, Some(&view.scene.looks[group.look]))?;
        self.device.set(Uniform::Lens, &pair(view.pixel_terms()));
        self.device.set(Uniform::Depth, &view.depth_terms());
        self.device.set_raster(Phase::Opaque.raster(view.scene));
        self.device.draw_elements(
            &[Some(instance_stream(instances))],
            instances.len(),
            Cover::Sprite,
        );
        Ok(())
    }
}
