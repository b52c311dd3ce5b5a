//! STL, ASCII and binary.
//!
//! The stored normals are often wrong, so they are ignored. Coincident vertices are welded and
//! normals are computed with a crease angle, so that a scan is smooth and a machined edge stays
//! sharp.

mod ascii;
mod colors;

use super::vertices::{self, Welder};
use super::{Builder, check_primitives, text};
use crate::ParseResult;
use colors::Colors;
use glisk_paint::glam::{Vec2, Vec3};
use glisk_paint::{Color, Material, MeshData};
use rayon::prelude::*;

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;
const FACETS_PER_CHUNK: usize = 14_000;
/// Edges sharper than this stay sharp. It keeps a 45 degree chamfer, and smooths the 30 degree
/// edges of a cylinder with twelve sides.
pub const CREASE_DEGREES: f32 = 32.0;

/// Returns the facet count in a binary header, and the file length in bytes that it implies.
fn declared_size(bytes: &[u8]) -> Option<(usize, u64)> {
    let count = u32::from_le_bytes(*bytes.get(80..)?.first_chunk()?);
    Some((count as usize, HEADER_BYTES as u64 + FACET_BYTES as u64 * u64::from(count)))
}

/// Whether the file's length is exactly what a binary header would imply.
pub fn is_exactly_binary(bytes: &[u8]) -> bool {
    declared_size(bytes).is_some_and(|(_, length)| length == bytes.len() as u64)
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> ParseResult<()> {
    builder.data.z_up = true;
    // A binary header may also begin with "solid", but zero bytes soon follow it.
    let head = text::decode(&bytes[..bytes.len().min(512)]).to_ascii_lowercase();
    let has_keywords = head.contains("facet") && head.contains("vertex");
    let is_ascii = !is_exactly_binary(bytes)
        && (has_keywords || head.trim_start().starts_with("solid") && !head.contains('\0'));
    if !is_ascii {
        return read_binary(bytes, builder);
    }
    let weld = |vertices: Vec<Vec3>| WeldedChunk::new(vertices.iter().copied(), vertices.len() / 3);
    let mesh = merge(ascii::read(bytes, builder)?.into_par_iter().map(weld).collect());
    builder.add_mesh(mesh, None)
}

/// A chunk of the triangles, with its own vertices welded.
///
/// Welding chunk by chunk runs in parallel, with hash tables that fit the cache. It leaves about a
/// sixth as many vertices for [`merge`] to weld across chunks.
struct WeldedChunk {
    /// The distinct positions, as `f32` bits so that they can be hashed.
    vertices: Vec<[u32; 3]>,
    indices: Vec<u32>,
}

impl WeldedChunk {
    fn new(vertices: impl Iterator<Item = Vec3>, triangles: usize) -> Self {
        let mut welder = Welder::with_capacity(triangles);
        let mut indices = Vec::with_capacity(triangles * 3);
        // Adding zero turns -0 into 0, so that the two have the same bits.
        vertices.for_each(|vertex| {
            indices.push(welder.index_of((vertex + 0.0).to_array().map(f32::to_bits)))
        });
        Self { vertices: welder.keys, indices }
    }
}

/// Welds the chunks into one mesh.
fn merge(welded: Vec<WeldedChunk>) -> MeshData {
    let count = welded.iter().map(|chunk| chunk.indices.len()).sum();
    let (mut welder, mut indices) =
        (Welder::with_capacity(count / 6 + 16), Vec::with_capacity(count));
    for chunk in welded {
        let remap: Vec<u32> =
            chunk.vertices.iter().map(|&vertex| welder.index_of(vertex)).collect();
        indices.extend(chunk.indices.iter().map(|&index| remap[index as usize]));
    }
    let positions = welder.keys.into_iter().map(|bits| bits.map(f32::from_bits).into()).collect();
    MeshData { positions, indices, crease_angle: CREASE_DEGREES.to_radians(), ..Default::default() }
}

fn read_binary(bytes: &[u8], builder: &mut Builder) -> ParseResult<()> {
    let end = bytes.len();
    let (mut count, length) = declared_size(bytes).ok_or_else(|| {
        format!("truncated at offset {end}, inside the {HEADER_BYTES}-byte header")
    })?;
    if length > end as u64 {
        return Err(format!(
            "truncated at offset {end}: the header declares {count} triangles, which take {length} bytes"
        ));
    }
    // An exporter that streams its triangles may never go back to fill in the count.
    if count == 0 && end > HEADER_BYTES && (end - HEADER_BYTES).is_multiple_of(FACET_BYTES) {
        count = (end - HEADER_BYTES) / FACET_BYTES;
        builder.warn(format!("the header declares no triangles; the {count} after it are read"));
    }
    check_primitives(count)?;
    let facets = &bytes[HEADER_BYTES..].as_chunks::<FACET_BYTES>().0[..count];
    let welded = facets.par_chunks(FACETS_PER_CHUNK).map(|facets| {
        let vertices = facets.iter().flat_map(|facet| facet[12..48].as_chunks::<12>().0);
        let decode = |vertex: &[u8; 12]| {
            std::array::from_fn(|axis| f32::from_le_bytes(vertex.as_chunks().0[axis]))
        };
        WeldedChunk::new(vertices.map(|vertex| Vec3::from_array(decode(vertex))), facets.len())
    });
    let mesh = merge(welded.collect());
    let attributes = facets.iter().map(|facet| u16::from_le_bytes([facet[48], facet[49]]));
    match colors::read(&bytes[..80], attributes) {
        Colors::Uniform(color) => {
            builder.data.materials.extend(color.map(|color| (String::new(), Material::new(color))));
            builder.add_mesh(mesh, color.map(|_| 0))
        }
        Colors::Facets(colors) => add_colored(mesh, &colors, builder),
        Colors::Unknown => {
            builder.warn("the facets' attribute bytes are not drawn: they are not known colours");
            builder.add_mesh(mesh, None)
        }
    }
}

/// Adds one mesh for the facets that have a colour, and one for the others.
fn add_colored(
    mut whole: MeshData,
    colors: &[Option<Color>],
    builder: &mut Builder,
) -> ParseResult<()> {
    vertices::add_normals(&mut whole);
    [true, false].into_iter().try_for_each(|has_colors| {
        let facets = whole.indices.as_chunks::<3>().0.iter().zip(colors);
        let corners =
            facets.filter(|(_, color)| color.is_some() == has_colors).flat_map(|(facet, color)| {
                facet.map(|vertex| (vertex, Vec2::ZERO, color.unwrap_or_default()))
            });
        builder.add_mesh(vertices::split(&whole, corners, false, has_colors), None)
    })
}
