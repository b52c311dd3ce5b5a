//! `EXT_mesh_gpu_instancing`: many copies of a node's mesh.

use super::accessor::Buffers;
use super::schema::{self, Attributes, Document, Integer};
use crate::ParseResult;
use crate::model::Builder;
use glisk_paint::glam::{DAffine3, DQuat, Vec3, Vec4};
use glisk_paint::model::Node;

pub const EXTENSION: &str = "EXT_mesh_gpu_instancing";

/// Returns the number of instances that a node declares, or `None` if it is not instanced.
pub fn count(node: &schema::Node, document: &Document) -> Option<usize> {
    let accessors = node.extensions.instancing.as_ref()?.attributes.values();
    accessors.filter_map(|&Integer(index)| Some(document.accessors.get(index)?.count)).max()
}

/// Gives `node`, whose parts are set, the instances that `json` declares.
pub fn read(
    json: &schema::Node,
    node: &mut Node,
    buffers: &Buffers,
    builder: &mut Builder,
) -> ParseResult<()> {
    let instancing = json.extensions.instancing.as_ref().filter(|_| !node.parts.is_empty());
    let Some(attributes) = instancing.map(|instancing| &instancing.attributes) else {
        return Ok(());
    };
    for name in attributes.keys() {
        if !["TRANSLATION", "ROTATION", "SCALE"].contains(&name.as_str()) {
            builder.warn(format!("the instance attribute {name} is not drawn"));
        }
    }
    let count = count(json, buffers.document).unwrap_or(1);
    let translations = attribute(attributes, "TRANSLATION", count, [0.0; 3], buffers)?;
    let rotations = attribute(attributes, "ROTATION", count, [0.0, 0.0, 0.0, 1.0], buffers)?;
    let scales = attribute(attributes, "SCALE", count, [1.0; 3], buffers)?;
    let transform = |instance: usize| {
        // Normalising also takes care of a quaternion that is stored in integers.
        let rotation = Vec4::from(rotations[instance]).as_dvec4().try_normalize();
        DAffine3::from_scale_rotation_translation(
            Vec3::from(scales[instance]).as_dvec3(),
            rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
            Vec3::from(translations[instance]).as_dvec3(),
        )
    };
    node.instances = (0..count).map(transform).collect();
    if count == 0 {
        node.parts.clear();
    }
    Ok(())
}

/// Reads `count` elements, which are all `default` if the attribute is absent.
fn attribute<const N: usize>(
    attributes: &Attributes,
    name: &str,
    count: usize,
    default: [f32; N],
    buffers: &Buffers,
) -> ParseResult<Vec<[f32; N]>> {
    let Some(&Integer(index)) = attributes.get(name) else { return Ok(vec![default; count]) };
    let elements = buffers.accessor(index, &[N]).and_then(|accessor| match accessor.count {
        found if found == count => accessor.read(None, |element| element),
        found => Err(format!("accessor {index} has {found} elements for {count} instances")),
    });
    elements.map_err(|why| format!("{name}: {why}"))
}
