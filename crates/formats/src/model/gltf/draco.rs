//! `KHR_draco_mesh_compression`, which compresses each primitive into one buffer view.

use super::accessor::{Buffers, DracoAttribute, DracoMesh};
use super::schema::{Document, Integer, Mesh, Primitive};
use crate::scalar::ScalarType;
use crate::{ParseResult, catch_panic, check_memory};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointAttribute};
use glisk_core::parallel;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// What a triangle costs from the budget, in bytes: its indices, and the decoder's tables.
const TRIANGLE_BYTES: u64 = 64;

/// The size of a mesh, or a limit on it.
#[derive(Clone, Copy)]
struct Size {
    triangles: u64,
    attribute_bytes: u64,
}

impl Size {
    /// The size that a primitive's accessors declare, if every component is a float.
    fn declared(primitive: &Primitive, document: &Document) -> Self {
        let accessors = primitive.attributes.values();
        let accessors = accessors.filter_map(|&Integer(index)| document.accessors.get(index));
        let bytes = accessors.map(|accessor| {
            let components = accessor.element_type.strip_prefix("VEC").and_then(|n| n.parse().ok());
            (accessor.count as u64).saturating_mul(4 * u64::from(components.unwrap_or(1u8)))
        });
        let indices = primitive.indices.and_then(|index| document.accessors.get(index));
        Self {
            triangles: indices.map_or(0, |indices| indices.count as u64 / 3),
            attribute_bytes: bytes.fold(0, u64::saturating_add),
        }
    }

    fn of(mesh: &DracoMesh) -> Self {
        let bytes = mesh.attributes.values().map(|attribute| attribute.bytes.len() as u64);
        Self { triangles: mesh.indices.len() as u64 / 3, attribute_bytes: bytes.sum() }
    }

    fn charge(self, buffers: &Buffers) -> ParseResult<()> {
        let count = |count: u64| count.try_into().unwrap_or(usize::MAX);
        buffers.charge(count(self.triangles), TRIANGLE_BYTES as usize)?;
        buffers.charge(count(self.attribute_bytes), 1)
    }
}

/// Decompresses the primitives of `meshes`, on all cores.
///
/// A few bytes can decode to any size, so each stream is held to about what its accessors declare,
/// and that is charged first. Accessors can be wrong. A stream that exceeds them is decoded again
/// afterwards, alone, within what is left of the budget.
pub fn decompress<'a, 'b>(
    mut buffers: Buffers<'a>,
    meshes: impl Iterator<Item = &'b Mesh>,
) -> ParseResult<Buffers<'a>> {
    let with_context = |view: usize| move |why| format!("Draco mesh in buffer view {view}: {why}");
    let primitives = meshes.flat_map(|mesh| &mesh.primitives).filter_map(|primitive| {
        let view = primitive.extensions.draco.as_ref()?.buffer_view;
        Some((view, Size::declared(primitive, buffers.document)))
    });
    let (mut streams, budget) = (Vec::new(), buffers.budget());
    for (view, declared) in BTreeMap::from_iter(primitives) {
        declared.charge(&buffers).map_err(with_context(view))?;
        streams.push((view, buffers.view(view).map_err(with_context(view))?, declared));
    }
    // The decoder's peak is about twice what is charged.
    check_memory("arrays", 2 * (budget - buffers.budget()))?;
    // Starting with the longest keeps every core busy to the end.
    streams.sort_by_key(|(_, bytes, _)| Reverse(bytes.len()));
    let attempts = parallel::map(streams.iter(), |&(_, bytes, declared)| {
        // Compression splits vertices where the surface is not a manifold.
        decode(bytes, Size { attribute_bytes: declared.attribute_bytes * 5 / 4, ..declared })
    });
    let meshes = streams.iter().zip(attempts).map(|(&(view, bytes, _), attempt)| {
        let mesh = attempt.transpose().unwrap_or_else(|| decode_undeclared(bytes, &buffers));
        Ok((view, mesh.map_err(with_context(view))?))
    });
    buffers.draco_meshes = meshes.collect::<ParseResult<_>>()?;
    Ok(buffers)
}

fn decode_undeclared(bytes: &[u8], buffers: &Buffers) -> ParseResult<DracoMesh> {
    let budget = buffers.budget();
    check_memory("arrays", 2 * budget)?;
    let limit = Size { triangles: budget / TRIANGLE_BYTES, attribute_bytes: budget };
    let mesh = decode(bytes, limit)?.ok_or_else(|| {
        format!(
            "it is larger than its accessors declare, and over the limit of {} MB",
            budget >> 20
        )
    })?;
    Size::of(&mesh).charge(buffers).map(|()| mesh)
}

/// Returns `None` if the mesh is over `limit`.
fn decode(bytes: &[u8], limit: Size) -> ParseResult<Option<DracoMesh>> {
    let limits = DecodeLimits::default()
        .with_max_faces(limit.triangles)
        .with_max_points(limit.attribute_bytes)
        .with_max_decoded_bytes(limit.attribute_bytes);
    catch_panic(|| {
        let (mut stream, mut mesh) =
            (DecoderBuffer::new(bytes).with_limits(limits), draco_core::Mesh::new());
        match MeshDecoder::new().decode(&mut stream, &mut mesh) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::LimitExceeded => return Ok(None),
            Err(error) => return Err(format!("it is damaged: {error}")),
        }
        let vertex_count = mesh.num_points();
        let attributes = (0..mesh.num_attributes()).map(|index| mesh.attribute(index));
        // Vertices can share a value, so the decoder's limit does not cover the expanded arrays.
        let stride: i64 = attributes.clone().map(PointAttribute::byte_stride).sum();
        if (vertex_count as u64).saturating_mul(stride.max(1) as u64) > limit.attribute_bytes {
            return Ok(None);
        }
        let attributes = attributes.map(|attribute| {
            Ok((attribute.unique_id() as usize, expand(attribute, vertex_count)?))
        });
        let attributes = attributes.collect::<ParseResult<_>>()?;
        let triangles = mesh.faces().iter().map(|face| face.map(|vertex| vertex.0));
        let indices = Vec::from_iter(triangles).into_flattened();
        Ok(Some(DracoMesh { vertex_count, indices, attributes }))
    })
}

/// Copies an attribute's value for each vertex.
fn expand(attribute: &PointAttribute, vertex_count: usize) -> ParseResult<DracoAttribute> {
    let component_type = match attribute.data_type() {
        DataType::Int8 => ScalarType::I8,
        DataType::Uint8 | DataType::Bool => ScalarType::U8,
        DataType::Int16 => ScalarType::I16,
        DataType::Uint16 => ScalarType::U16,
        DataType::Int32 => ScalarType::I32,
        DataType::Uint32 => ScalarType::U32,
        DataType::Int64 => ScalarType::I64,
        DataType::Uint64 => ScalarType::U64,
        DataType::Float32 => ScalarType::F32,
        DataType::Float64 => ScalarType::F64,
        DataType::Invalid => return Err("an attribute has no type".into()),
    };
    let components = usize::from(attribute.num_components());
    let (size, stride) = (components * component_type.size(), attribute.byte_stride() as usize);
    let (values, mut bytes) = (attribute.buffer().data(), Vec::with_capacity(vertex_count * size));
    for vertex in 0..vertex_count {
        let index = attribute.mapped_index(draco_core::PointIndex(vertex as u32)).0 as usize;
        let value = values.get(index.saturating_mul(stride)..).and_then(|rest| rest.get(..size));
        bytes.extend_from_slice(value.ok_or_else(|| format!("vertex {vertex} has no value"))?);
    }
    Ok(DracoAttribute { component_type, components, normalized: attribute.normalized(), bytes })
}
