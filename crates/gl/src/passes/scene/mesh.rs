//! Draws a group of instances of one mesh: picks the program, and which faces to draw.

use super::layers::Layering;
use super::material::{Maps, sampled_maps, with_maps};
use super::mesh_draw;
use super::view::{Pass, View};
use crate::device::{Depth, PipelineState};
use crate::passes::arrays::ArrayUse;
use crate::passes::uniforms::mat4;
use crate::passes::{BoundProgram, Painter};
use crate::resources::{GpuMesh, Requirements};
use crate::shaders::constants::map_slot;
use crate::shaders::{Family, Feature, Uniform, Variant};
use crate::software::culler::CullParams;
use glisk_paint::list::{CheckedMesh, Instance, InstanceArray, MaterialParams, Version};
use glisk_paint::{AlphaMode, Blend, Cull, Result};
use glisk_prepare::{Group, JointMatrix, MeshInstances};

/// A group's mesh, and what one pass needs of it.
struct MeshDraw<'a> {
    view: &'a View<'a>,
    group: &'a Group,
    mesh: &'a Version<CheckedMesh>,
    instances: &'a [Instance],
    array: Option<&'a InstanceArray>,
    joints: &'a [JointMatrix],
    pass: Pass,
    material: &'a MaterialParams,
    maps: Maps<'a>,
    /// Whether the material's colours are needed. Depth needs them only where alpha varies.
    colored: bool,
    lit: bool,
    /// Whether back faces are drawn.
    two_sided: bool,
}

impl MeshDraw<'_> {
    fn pipeline(&self, variant: Variant) -> PipelineState {
        let draws_backs = self.two_sided || variant.has(Feature::HalfCube);
        let pipeline = self.pass.pipeline(self.view);
        // As in the picture, glass that lies on a floor is in front of it.
        let wins_ties = self.pass == Pass::Ids && self.group.translucent;
        PipelineState {
            cull: if draws_backs { Cull::None } else { Cull::Back },
            clockwise_front: self.group.mirrored,
            depth: if wins_ties { Depth::OffsetAndWrite } else { pipeline.depth },
            ..pipeline
        }
    }
}

impl Painter<'_> {
    pub(super) fn draw_mesh(
        &mut self,
        view: &View,
        group: &Group,
        MeshInstances { mesh, instances, array, joints }: MeshInstances,
        pass: Pass,
    ) -> Result<()> {
        if mesh.cube
            && array.is_none()
            && pass == Pass::Opaque
            && self.should_trace_cubes(view, group, instances.len())
        {
            return self.draw_traced_cubes(view, group, instances);
        }
        let material = &view.scene.materials[group.material];
        let lit = view.needs_light(pass, material);
        let colored = !pass.is_depth_only()
            || group.translucent
            || matches!(material.alpha, AlphaMode::Mask(_));
        let two_sided =
            pass == Pass::Shadow || view.is_2d() || (material.two_sided && !group.backs_hidden);
        let maps = sampled_maps(material, colored, lit, self.spare_samplers(view, pass, material));
        let draw = MeshDraw {
            view,
            group,
            mesh,
            instances,
            array,
            joints,
            pass,
            material,
            maps,
            colored,
            lit,
            two_sided,
        };
        let variant = self.mesh_variant(&draw);
        self.use_mesh_program(&draw, variant)?;
        match array {
            Some(array) => self.draw_mesh_array(&draw, variant, array)?,
            None => self.draw_mesh_instances(&draw, variant),
        }
        Ok(())
    }

    /// How many textures a program can sample besides those of the scene and the colour scale.
    fn spare_samplers(&self, view: &View, pass: Pass, material: &MaterialParams) -> usize {
        let used = [
            view.scene.shadow.is_some(),
            view.scene.environment.is_some(),
            view.occlusion.is_some(),
            material.scale.is_some(),
        ];
        // The fog samples the layers too, and a step adds its sums.
        let fog = view.volume_fog.map_or(0, |fog| fog.samplers(pass) + 1);
        let layers = view.layering.map_or(0, Layering::samplers).max(fog);
        let used = layers + used.into_iter().filter(|&is_used| is_used).count();
        self.device.max_samplers().saturating_sub(used)
    }

    fn mesh_requirements(&self, draw: &MeshDraw) -> Requirements {
        Requirements {
            normals: !draw.material.unlit,
            tangents: draw.maps[map_slot::NORMAL].is_some(),
            pseudo_instancing: draw.instances.len() > 1 && !self.device.capabilities.instancing,
            // ES 2.0 has neither a vertex's number nor 32-bit indices.
            full_arrays: !self.device.capabilities.u32_indices,
        }
    }

    /// The variant of `mesh.glsl` with only what `draw` needs.
    fn mesh_variant(&mut self, draw: &MeshDraw) -> Variant {
        let &MeshDraw { view, group, mesh, material, colored, lit, .. } = draw;
        let several = draw.instances.len() > 1 || draw.array.is_some();
        let required = self.mesh_requirements(draw);
        let instanced = several && self.device.capabilities.instancing;
        let gpu_mesh = (required.pseudo_instancing || mesh.height_map.is_some())
            .then(|| self.resources.mesh(self.device, mesh, required));
        let pseudo_instanced = required.pseudo_instancing
            && gpu_mesh.is_some_and(|gpu_mesh| gpu_mesh.indices.pseudo_instanced);
        let is_height_map = gpu_mesh.is_some_and(GpuMesh::holds_heights);
        let masked = matches!(material.alpha, AlphaMode::Mask(_));
        let ignores_alpha = draw.pass.writes_depth() && draw.pass != Pass::Ids;
        let in_parts = group.has_opaque_parts && self.blend != Blend::Add;
        let vertex_lit = lit && several && view.scene.can_light_vertices(group);
        // At most three faces of a cube are visible, and with no maps all faces look alike.
        let half_cube = mesh.cube && group.backs_hidden && vertex_lit && instanced;
        let influences =
            if draw.joints.is_empty() { 0 } else { mesh.data().attributes[0].components as u8 };
        with_maps(Variant { influences, ..Variant::new(Family::Mesh) }, draw.maps)
            .with(Feature::Instanced, instanced)
            .with(Feature::Arrays, draw.array.is_some())
            .with(Feature::OwnAxes, draw.array.is_some_and(|array| array.has_axes))
            .with(Feature::OwnColors, draw.array.is_some_and(|array| array.colors.is_some()))
            .with(Feature::PseudoInstanced, pseudo_instanced)
            .with(Feature::HalfCube, half_cube)
            .with(Feature::HeightMap, is_height_map)
            .with(Feature::Colors, colored && mesh.has_colors())
            .with(Feature::Values, colored && material.scale.is_some())
            .with(Feature::Perspective, lit && view.frustum.perspective)
            .with(Feature::TwoSided, lit && draw.two_sided)
            .with(Feature::VertexLit, vertex_lit)
            .with(Feature::AlphaMask, masked)
            .with(Feature::OpaqueParts, group.has_opaque_parts && ignores_alpha)
            .with(Feature::TranslucentParts, in_parts && !draw.pass.writes_depth())
            .with(
                Feature::Opaque,
                ignores_alpha
                    || !group.translucent
                    || masked
                    || material.alpha == AlphaMode::Opaque,
            )
    }

    /// Uses `variant`, and sets all its uniforms but the instances.
    fn use_mesh_program(&mut self, draw: &MeshDraw, variant: Variant) -> Result<()> {
        let &MeshDraw { view, group, material, .. } = draw;
        let bound = Some(BoundProgram::Mesh { variant, material: group.material });
        if self.bound_program != bound {
            self.use_lit_variant(variant, view, draw.pass, draw.lit.then_some(material))?;
            self.device
                .set_uniform(Uniform::Projection, &mat4(view.clip_from_view(self.destination)));
            self.set_maps(material, draw.maps)?;
            if let Some(scale) = &material.scale {
                self.set_color_scale(scale)?;
            }
            self.bound_program = bound;
        }
        self.device.set_uniform(Uniform::Joints, draw.joints.as_flattened().as_flattened());
        if let Some(map) = &draw.mesh.height_map {
            let placement = [map.corner, map.step].map(<[f32; 2]>::from);
            self.device.set_uniform(Uniform::GridPlacement, placement.as_flattened());
            self.device.set_uniform(Uniform::GridSize, &map.size.map(|side| side as f32));
        }
        Ok(())
    }

    fn draw_mesh_array(
        &mut self,
        draw: &MeshDraw,
        variant: Variant,
        array: &InstanceArray,
    ) -> Result<()> {
        let arrays = mesh_draw::instance_arrays(array, &self.list.floats);
        let streams = self.array_streams(&arrays, ArrayUse { quads: false, repeated: true })?;
        let required = self.mesh_requirements(draw);
        let gpu_mesh = self.resources.mesh(self.device, draw.mesh, required);
        self.device.set_uniform(Uniform::Instances, bytemuck::cast_slice(&[array.shared]));
        self.device.set_pipeline(draw.pipeline(variant));
        mesh_draw::draw_instanced(self.device, gpu_mesh, &streams, array.count, variant);
        Ok(())
    }

    fn draw_mesh_instances(&mut self, draw: &MeshDraw, variant: Variant) {
        let &MeshDraw { view, group, mesh, instances, .. } = draw;
        let required = self.mesh_requirements(draw);
        let draws_backs_first = mesh.convex
            && draw.two_sided
            && draw.pass == Pass::Translucent
            && view.scene.is_sorted_by_depth();
        let (device, destination) = (&mut *self.device, self.destination);
        let gpu_mesh = self.resources.mesh(device, mesh, required);
        let is_single_and_rigid = instances.len() == 1 && variant.influences == 0;
        let cull_pattern = is_single_and_rigid
            .then(|| mesh_draw::cpu_culling_pattern(device, gpu_mesh, destination))
            .flatten();
        let mut draw_with = |pipeline: PipelineState, instances: &[Instance]| {
            device.set_pipeline(pipeline);
            let Some(pattern) = cull_pattern else {
                return mesh_draw::draw_instances(device, gpu_mesh, instances, variant);
            };
            let (backs, fronts) = (pipeline.cull != Cull::Back, pipeline.cull != Cull::Front);
            let params = CullParams {
                instance: &instances[0],
                clip_from_view: view.clip_from_view(destination),
                framebuffer_size: destination.size,
                pattern,
                draws_clockwise: if group.mirrored { fronts } else { backs },
                draws_counter_clockwise: if group.mirrored { backs } else { fronts },
            };
            mesh_draw::draw_cpu_culled(device, self.culler, gpu_mesh, mesh, &params);
        };
        let pipeline = draw.pipeline(variant);
        if !draws_backs_first {
            return draw_with(pipeline, instances);
        }
        for instance in instances.chunks(1) {
            draw_with(PipelineState { cull: Cull::Front, ..pipeline }, instance);
            draw_with(PipelineState { cull: Cull::Back, ..pipeline }, instance);
        }
    }
}
