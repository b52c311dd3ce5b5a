//! Turns an object's triangles into parts, one for each material.

use super::document::{MAX_RESOURCES, ObjectKey};
use super::materials::{Face, Materials};
use super::mesh::TriangleMesh;
use crate::ParseResult;
use crate::model::Builder;
use crate::model::stl::CREASE_DEGREES;
use crate::model::vertices::{self, Corner};
use glisk_paint::MeshData;
use std::collections::BTreeMap;

/// Adds parts for the `triangles` of `mesh`, which are given by number.
pub fn add(
    object: ObjectKey,
    mesh: &TriangleMesh,
    triangles: &[u32],
    materials: &mut Materials,
    builder: &mut Builder,
) -> ParseResult<()> {
    let properties = triangles.iter().map(|&triangle| mesh.property(triangle as usize));
    let Some(first) = properties.clone().next() else { return Ok(()) };
    let origin = builder.choose_origin(mesh.positions.first().copied());
    let mut whole = vertices::drop_unused(MeshData {
        positions: mesh.positions.iter().map(|&position| (position - origin).as_vec3()).collect(),
        indices: triangles.iter().flat_map(|&triangle| mesh.triangles[triangle as usize]).collect(),
        origin,
        crease_angle: CREASE_DEGREES.to_radians(),
        ..MeshData::default()
    });

    // Most objects look the same all over, and keep their vertices as they are.
    let is_flat = first.is_none_or(|first| first.indices == [first.indices[0]; 3]);
    if is_flat && properties.clone().all(|property| property == first) {
        let Face { material, colors, uvs } = materials.face(object, first, builder);
        whole
            .colors
            .extend(colors.iter().flat_map(|colors| vec![colors[0]; whole.positions.len()]));
        whole.uvs.extend(uvs.iter().flat_map(|uvs| vec![uvs[0]; whole.positions.len()]));
        check_count(builder.data.parts.len() + 1)?;
        return builder.add_mesh(whole, material);
    }

    vertices::add_normals(&mut whole);
    let mut groups = BTreeMap::<_, Vec<Corner>>::new();
    for (property, triangle) in properties.zip(whole.indices.as_chunks::<3>().0) {
        let Face { material, colors, uvs } = materials.face(object, property, builder);
        let corners = groups.entry((material, uvs.is_some(), colors.is_some())).or_default();
        let (colors, uvs) = (colors.unwrap_or_default(), uvs.unwrap_or_default());
        corners.extend([0, 1, 2].map(|at| (triangle[at], uvs[at], colors[at])));
        check_count(builder.data.parts.len() + groups.len())?;
    }
    groups.into_iter().try_for_each(|((material, has_uvs, has_colors), corners)| {
        builder
            .add_mesh(vertices::split(&whole, corners.into_iter(), has_uvs, has_colors), material)
    })
}

fn check_count(meshes: usize) -> ParseResult<()> {
    match meshes {
        ..=MAX_RESOURCES => Ok(()),
        _ => {
            Err(format!("its objects and materials make over the limit of {MAX_RESOURCES} meshes"))
        }
    }
}
