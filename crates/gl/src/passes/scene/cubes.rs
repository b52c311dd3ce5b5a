//! The draw call for `software::cubes`.

use super::mesh_draw::instance_stream;
use super::view::{Pass, View};
use crate::device::PrimitiveMode;
use crate::passes::Painter;
use crate::passes::marks::SPRITE_MARGIN;
use crate::shaders::{Family, Feature, Uniform, Variant};
use crate::software::cubes;
use glisk_paint::Result;
use glisk_paint::list::Instance;
use glisk_prepare::Group;

impl Painter<'_> {
    /// Whether a group of `count` cubes would look the same ray traced, and be faster.
    pub(super) fn should_trace_cubes(&self, view: &View, group: &Group, count: usize) -> bool {
        // Of the largest cube's bounding sphere, in pixels.
        let diameter = 2.0
            * f64::from(group.max_angular_radius)
            * view.near
            * view.max_pixels_per_unit(view.near);
        self.device.workarounds.trace_small_cubes
            && self.device.capabilities.instancing
            && cubes::are_faster_traced(count, diameter + SPRITE_MARGIN)
            && diameter + SPRITE_MARGIN <= self.device.limits.sprite_size
            && view.frustum.perspective
            && group.backs_hidden
            && view.scene.can_light_vertices(group)
            && self.device.samples_per_pixel() == 1
    }

    pub(super) fn draw_traced_cubes(
        &mut self,
        view: &View,
        group: &Group,
        instances: &[Instance],
    ) -> Result<()> {
        let variant = Variant::new(Family::Cubes)
            .with(Feature::Sprite, true)
            .with(Feature::Perspective, true)
            .with(Feature::VertexLit, true);
        self.use_lit_variant(
            variant,
            view,
            Pass::Opaque,
            Some(&view.scene.materials[group.material]),
        )?;
        self.device.set_uniform(Uniform::ViewToPixel, &view.view_to_pixel().to_uniform());
        self.device.set_uniform(Uniform::DepthTerms, &view.depth_terms());
        self.device.set_pipeline(Pass::Opaque.pipeline(view));
        let streams = [Some(instance_stream(instances))];
        self.device.draw_primitives(&streams, instances.len(), PrimitiveMode::Sprite);
        Ok(())
    }
}
