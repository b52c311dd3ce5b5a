//! How much memory a draw list uses.

use super::{
    Array, CheckedMesh, DrawList, Instance, MarksDraw, Object, Prototype, SceneDraw, Solid, Sprite,
    TextureData, Uniform, Version,
};
use std::sync::Arc;

impl DrawList {
    /// The bytes in the arrays that 2D calls add to.
    #[inline]
    pub(crate) fn array_bytes(&self) -> usize {
        size_of_val(&self.commands[..])
            + size_of_val(&self.targets[..])
            + size_of_val(&self.primitives[..])
            + size_of_val(&self.paths[..])
            + self.path_data.bytes()
            + size_of_val(&self.gradients[..])
            + size_of_val(&self.gradient_stops[..])
            + size_of_val(&self.glyph_runs[..])
            + size_of_val(&self.glyphs[..])
            + self.text.len()
            + size_of_val(&self.images[..])
            + size_of_val(&self.sprites[..])
            + size_of_val(&self.marks[..])
            + size_of_val(&self.fields[..])
            + size_of_val(&self.floats[..])
            + self.pooled_floats * size_of::<f32>()
            + size_of_val(&self.effects[..])
            + size_of_val(&self.uniforms[..])
    }

    /// An estimate of the bytes in its scenes, and of its share of the resources that it keeps
    /// alive. This takes time in proportion to the length of the list.
    pub(crate) fn resource_bytes(&self) -> usize {
        let uniforms = self.uniforms.iter().map(|(_, value)| match value {
            Uniform::Texture(texture) => texture_bytes(&texture.data),
            _ => 0,
        });
        (self.textures.iter().map(texture_bytes))
            .chain(self.marks.iter().map(|(marks, _)| marks_bytes(marks)))
            // A consumer may need to place each one.
            .chain(self.sprite_arrays.iter().map(|array| array.count * size_of::<Sprite>()))
            .chain(self.scenes.iter().map(scene_bytes))
            .chain(uniforms)
            .chain(self.gpu_arrays.iter().map(|floats| floats.array.memory().bytes()))
            .sum()
    }
}

fn scene_bytes(scene: &SceneDraw) -> usize {
    if scene.materials.is_empty() {
        // It is unused in this frame.
        return 0;
    }
    let maps = scene.materials.iter().flat_map(|material| material.maps.iter().flatten());
    // A consumer makes a mesh for each proportion of a torus or a ring.
    const SOLID_MESH_BYTES: usize = 64 << 10;
    let mut last_solid = None;
    let mut solid_bytes = |solid| match solid {
        Solid::Torus { .. } | Solid::Ring { .. } if last_solid.replace(solid) != Some(solid) => {
            SOLID_MESH_BYTES
        }
        _ => 0,
    };
    let meshes = scene.objects.iter().map(|object| match *object {
        Object::Mesh { ref mesh, .. } => mesh_bytes(mesh),
        Object::Solid { solid, .. } => solid_bytes(solid),
        // A consumer may need whole instances, and a sorted copy of those.
        Object::Instances { index, .. } => {
            let array = &scene.instance_arrays[index];
            let prototype = match &array.prototype {
                Prototype::Solid(solid) => solid_bytes(*solid),
                Prototype::Mesh(mesh) => mesh_bytes(mesh),
            };
            size_of_val(array) + prototype + 2 * array.count * size_of::<Instance>()
        }
        // A consumer may need a posed copy.
        Object::Deformed { index, .. } => scene.deformed[index].rest.bytes(),
        // A consumer may need a sorted copy, of up to eight floats for each point.
        Object::Marks { index, material } => {
            let (marks, material) = (&scene.marks[index].0, &scene.materials[material]);
            let is_translucent = material.is_translucent(marks.has_translucent_colors());
            if marks.kind == super::MarkKind::Point && is_translucent {
                32 * marks.count
            } else {
                0
            }
        }
        _ => 0,
    });
    let resources = (maps.map(|map| texture_bytes(&map.texture.data)).chain(meshes))
        .chain(scene.marks.iter().map(|(marks, _)| marks_bytes(marks)))
        .chain(scene.volumes.iter().map(|it| size_of_val(it) + size_of_val(&*it.transfer)))
        .chain(scene.shaded.iter().map(|(draw, _)| mesh_bytes(&draw.mesh)));
    size_of_val(scene)
        + size_of_val(&scene.objects[..])
        + size_of_val(&scene.materials[..])
        + size_of_val(&scene.marks[..])
        + size_of_val(&scene.joints[..])
        // A consumer may need a sorted copy.
        + 2 * (size_of_val(&scene.instances[..]) + size_of_val(&scene.lines[..]))
        + resources.sum::<usize>()
}

/// One holder's share of a resource's `bytes`.
fn share<T>(version: &Arc<Version<T>>, bytes: usize) -> usize {
    bytes / Arc::strong_count(version)
}

fn texture_bytes(texture: &Arc<Version<TextureData>>) -> usize {
    share(texture, texture.size().iter().fold(4, |bytes, &side| bytes * side as usize))
}

fn mesh_bytes(mesh: &Arc<Version<CheckedMesh>>) -> usize {
    share(mesh, mesh.bytes())
}

fn marks_bytes(marks: &MarksDraw) -> usize {
    match &marks.starts {
        Array::Retained(floats) => share(floats, 8 * floats.len()),
        Array::Inline(_) | Array::Pooled(_) | Array::Gpu(_) => 0,
    }
}
