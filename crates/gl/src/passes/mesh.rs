//! Meshes: one copy placed by uniforms, or many by instancing. Without instancing, a small mesh
//! is stored several times over and each copy picks its place from an array of uniforms.

use super::scene::{Phase, View};
use super::sieve::{LEAST_TRIANGLES, Pattern, Sieve, Sight};
use super::{Painter, Setup, matrix};
use crate::device::{Attribute, Component, Device, Raster, Source, Stream};
use crate::resources::{Column, GpuMesh, Needs, Part};
use crate::shaders::{Family, Feature, Uniform, Variant, location};
use crate::surface::Surface;
use glisk_paint::list::{CheckedMesh, Group, Instance, Look, MapUse, Version};
use glisk_paint::{AlphaMode, Cull, Result};

const MAP_FEATURES: [Feature; 5] = [
    Feature::ColorMap,
    Feature::EmissionMap,
    Feature::NormalMap,
    Feature::OcclusionMap,
    Feature::MetalMap,
];

const COLUMNS: [(Column, u32); 7] = [
    (Column::Position, location::FIRST),
    (Column::Normal, location::SECOND),
    (Column::Color, location::COLOR),
    (Column::Uv, location::THIRD),
    (Column::SecondUv, location::FOURTH),
    (Column::Tangent, location::TANGENT),
    (Column::Value, location::VALUE),
];

impl Painter<'_> {
    pub(super) fn mesh(
        &mut self,
        view: &View,
        group: &Group,
        mesh: &Version<CheckedMesh>,
        instances: &[Instance],
        phase: Phase,
    ) -> Result<()> {
        if mesh.cube && phase == Phase::Opaque && self.traces_cubes(view, group, instances.len()) {
            return self.cubes(view, group, instances);
        }
        let (look, shadow) = (&view.scene.looks[group.look], phase == Phase::Shadow);
        let (lit, masked) = (!look.unlit && !shadow, matches!(look.alpha, AlphaMode::Mask(_)));
        let colored = !shadow || masked;
        let maps: [_; 5] = std::array::from_fn(|i| {
            look.maps[i].as_ref().filter(|_| if i == 0 { colored } else { lit })
        });
        let (many, instancing) = (instances.len() > 1, self.device.capabilities.instancing);
        let needs = Needs {
            normals: !look.unlit,
            tangents: maps[2].is_some(),
            copies: many && !instancing,
        };
        let copied = needs.copies && self.resources.mesh(self.device, mesh, needs).copies > 1;
        let two_sided = shadow || view.scene.flat || (look.two_sided && !group.hidden_backs);
        let variant = (MAP_FEATURES.into_iter().zip(maps))
            .fold(Variant::new(Family::Mesh), |variant, (feature, map)| {
                variant.with(feature, map.is_some())
            })
            .with(Feature::Instanced, many && instancing)
            .with(Feature::Copied, copied)
            .with(Feature::Colors, colored && !mesh.data.colors.is_empty())
            .with(Feature::Values, colored && look.scale.is_some())
            .with(Feature::Perspective, lit && view.lens.perspective)
            .with(Feature::TwoSided, lit && two_sided)
            .with(Feature::VertexLit, lit && many && view.scene.has_even_faces(group))
            .with(Feature::Mask, masked)
            .with(Feature::Solid, !group.translucent || masked || look.alpha == AlphaMode::Opaque);
        // A cube shows three faces at most, and with no maps any three will do.
        let halved =
            mesh.cube && group.hidden_backs && variant.has(Feature::VertexLit) && instancing;
        let variant = variant.with(Feature::HalfCube, halved);
        let joints = &view.scene.joints[group.joints.clone()];
        let pulls = if joints.is_empty() { 0 } else { mesh.data.attributes[0].components as u8 };
        let variant = Variant { pulls, ..variant };
        if self.setup != Some(Setup::Mesh(variant, group.look)) {
            self.use_lit(variant, view, lit.then_some(look))?;
            self.device.set(Uniform::Projection, &matrix(view.clip_from_view(self.surface)));
            self.set_maps(look, maps);
            if let Some(scale) = &look.scale {
                self.set_scale(scale);
            }
            self.setup = Some(Setup::Mesh(variant, group.look));
        }
        self.device.set(Uniform::Joints, joints.as_flattened().as_flattened());

        let raster = Raster { mirrored: group.mirrored, ..phase.raster(view.scene) };
        let gpu = self.resources.mesh(self.device, mesh, needs);
        let dense = !many && pulls == 0 && gpu.triangles() >= LEAST_TRIANGLES && gpu.is_in_order();
        let pattern = dense.then(|| sieve_pattern(self.device, self.surface)).flatten();
        let mut draw = |cull, instances: &[Instance]| {
            self.device.set_raster(Raster { cull, ..raster });
            let (Some(pattern), [instance]) = (pattern, instances) else {
                return draw_copies(self.device, gpu, instances, variant);
            };
            let [back, front] = [cull != Cull::Back, cull != Cull::Front];
            let sight = Sight {
                instance,
                clip_from_view: view.clip_from_view(self.surface),
                size: self.surface.size,
                pattern,
                windings: if group.mirrored { [front, back] } else { [back, front] },
            };
            draw_sifted(self.device, self.sieve, gpu, mesh, &sight);
        };
        if !(two_sided && group.translucent) || view.scene.flat {
            draw(if two_sided || halved { Cull::None } else { Cull::Back }, instances);
            return Ok(());
        }
        // Each one's far side blends before its near side. Among very many, that order is lost in
        // the crowd, and is not worth two draws each.
        const MOST_SIDED_APART: usize = 256;
        for instances in
            instances.chunks(if instances.len() <= MOST_SIDED_APART { 1 } else { instances.len() })
        {
            draw(Cull::Front, instances);
            draw(Cull::Back, instances);
        }
        Ok(())
    }

    fn set_maps(&mut self, look: &Look, maps: [Option<&MapUse>; 5]) {
        let mut packed = [[[0.0; 4]; 3]; 5];
        for (slot, map) in maps.into_iter().enumerate().filter_map(|(slot, map)| Some((slot, map?)))
        {
            // Filtering straight alpha would let the colour of transparent texels seep in.
            let weighted =
                slot == 0 && look.alpha != AlphaMode::Opaque && !map.texture.data.is_opaque();
            self.set_texture(Uniform::TEXTURES[slot], &map.texture, weighted);
            let layer = map.texture.data.image().is_none();
            let flip = glam::Affine2::from_cols_array(&if layer {
                [1.0, 0.0, 0.0, -1.0, 0.0, 1.0]
            } else {
                [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]
            });
            let [u, v, offset] = (flip * map.transform).to_cols_array_2d();
            let row = |i: usize| {
                if map.second_uvs { [0.0, 0.0, u[i], v[i]] } else { [u[i], v[i], 0.0, 0.0] }
            };
            packed[slot] =
                [row(0), row(1), [offset[0], offset[1], (layer || weighted).into(), 0.0]];
        }
        let cutoff = if let AlphaMode::Mask(cutoff) = look.alpha { cutoff } else { 0.0 };
        self.device.set(Uniform::Maps, packed.as_flattened().as_flattened());
        self.device.set(Uniform::Strengths, &[look.normal_scale, look.occlusion_strength, cutoff]);
    }
}

pub(super) fn instance_stream(instances: &[Instance]) -> Stream<'_> {
    const fn quarter(i: u32) -> Attribute {
        Attribute::new(location::REPEAT + i, 4, Component::Float, i as usize * 16)
    }
    const ATTRIBUTES: [Attribute; 4] = [quarter(0), quarter(1), quarter(2), quarter(3)];
    let source = Source::Bytes(bytemuck::cast_slice(instances));
    Stream { source, stride: size_of::<Instance>(), attributes: &ATTRIBUTES }
}

/// Where the surface is sampled, if the driver is one that a [`Sieve`] speeds up.
fn sieve_pattern(device: &Device, surface: Surface) -> Option<Pattern> {
    if !(device.info.renderer.contains("llvmpipe") && device.capabilities.wide_indices) {
        return None;
    }
    match device.samples() {
        1 => Some(Pattern::CENTERS),
        // A window's own rows, and so its samples, run the other way.
        4 if surface.framebuffer != 0 => Some(Pattern::multisampled()),
        _ => None,
    }
}

fn attach(device: &mut Device, mesh: &GpuMesh, part: Part) {
    COLUMNS.iter().for_each(|&(column, location)| _ = mesh.attach(device, part, column, location));
}

fn draw_sifted(
    device: &mut Device,
    sieve: &mut Sieve,
    gpu: &GpuMesh,
    mesh: &CheckedMesh,
    sight: &Sight,
) {
    let (indices, repeats) = gpu.topology(mesh);
    sieve.place(sight, &mesh.data.positions, repeats, mesh.bounds);
    device.set(Uniform::Instances, bytemuck::cast_slice(std::slice::from_ref(sight.instance)));
    let draw = |triangles: &[[u32; 3]]| {
        attach(device, gpu, gpu.parts[0]);
        let indices = device.stream_indices(triangles);
        device.draw_triangles(indices, None);
    };
    if indices.is_empty() {
        return sieve.sift(sight, mesh.data.triangles(), draw);
    }
    sieve.sift(sight, indices.as_chunks().0.iter().copied(), draw);
}

fn draw_copies(device: &mut Device, mesh: &GpuMesh, instances: &[Instance], variant: Variant) {
    if variant.has(Feature::Instanced) {
        let streams = [Some(instance_stream(instances))];
        let share = if variant.has(Feature::HalfCube) { 2 } else { 1 };
        for (piece, &part) in device
            .pieces(&streams, instances.len(), usize::MAX, mesh.triangles() / share)
            .flat_map(|piece| mesh.parts.iter().map(move |part| (piece, part)))
        {
            attach(device, mesh, part);
            device.attach_streams(&streams, piece, 1, true);
            device.draw_triangles(mesh.indices(part.first_of(share), 1), Some(piece[1]));
            device.end_piece(piece[1], instances.len());
        }
        return;
    }
    for (some, &part) in instances
        .chunks(if variant.has(Feature::Copied) { mesh.copies } else { 1 })
        .flat_map(|some| mesh.parts.iter().map(move |part| (some, part)))
    {
        device.set(Uniform::Instances, bytemuck::cast_slice(some));
        attach(device, mesh, part);
        mesh.attach(device, part, Column::Copy, location::REPEAT);
        if variant.pulls > 0 {
            mesh.attach(device, part, Column::Own(0), location::VALUE);
            mesh.attach(device, part, Column::Own(1), location::REPEAT);
        }
        device.draw_triangles(mesh.indices(part, some.len()), None);
    }
}
