//! STL, ASCII and binary.
//!
//! The stored normals are often wrong, so they are ignored. Coincident vertices are welded and
//! normals are computed with a crease angle, so that a scan is smooth and a machined edge stays
//! sharp.

use super::text::{self, Tokens, at_line};
use super::vertices::Welder;
use super::{Builder, check_primitives};
use crate::ParseResult;
use glisk_paint::MeshData;
use glisk_paint::glam::{DVec3, Vec3};
use memchr::memmem;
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
    let mesh = if is_ascii { read_ascii(bytes, builder)? } else { read_binary(bytes, builder)? };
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

fn read_binary(bytes: &[u8], builder: &mut Builder) -> ParseResult<MeshData> {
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
    if facets.iter().any(|facet| facet[48..] != facets[0][48..]) {
        builder.warn("the facets' attribute bytes, which may be colours, are not drawn");
    }
    let welded = facets.par_chunks(FACETS_PER_CHUNK).map(|facets| {
        let vertices = facets.iter().flat_map(|facet| facet[12..48].as_chunks::<12>().0);
        let decode = |vertex: &[u8; 12]| {
            std::array::from_fn(|axis| f32::from_le_bytes(vertex.as_chunks().0[axis]))
        };
        WeldedChunk::new(vertices.map(|vertex| Vec3::from_array(decode(vertex))), facets.len())
    });
    Ok(merge(welded.collect()))
}

fn read_ascii(bytes: &[u8], builder: &mut Builder) -> ParseResult<MeshData> {
    let text = text::decode(bytes);
    let text = text.as_bytes();
    let first =
        memmem::find(text, b"vertex").and_then(|offset| Tokens(&text[offset + 6..]).coordinates());
    let origin = builder.choose_origin(first.map(DVec3::from));
    let after_facet = |from| {
        memmem::find(&text[from..], b"endfacet").map_or(text.len(), |offset| from + offset + 8)
    };
    let chunks = text::chunks(text.len(), after_facet).into_par_iter().map(|range| {
        let mut tokens = Tokens(&text[range.clone()]);
        read_facets(&mut tokens, origin).map_err(|problem| (range.end - tokens.0.len(), problem))
    });
    let chunks: Result<Vec<_>, _> = chunks.collect::<Vec<_>>().into_iter().collect();
    let chunks = chunks.map_err(|(offset, problem)| at_line(text, offset, problem))?;
    if chunks.last().is_some_and(|last| !last.closed) {
        builder.warn(at_line(
            text,
            text.len(),
            "there is no \"endsolid\"; the file may be truncated",
        ));
    }
    let welded = chunks.into_par_iter().map(|Facets { vertices, .. }| {
        WeldedChunk::new(vertices.iter().copied(), vertices.len() / 3)
    });
    Ok(merge(welded.collect()))
}

#[derive(Default)]
struct Facets {
    vertices: Vec<Vec3>,
    /// Whether the last solid in the chunk was closed by "endsolid".
    closed: bool,
}

/// Consumes the next token if it is `keyword`, in any letter case.
fn accept(tokens: &mut Tokens, keyword: &str) -> bool {
    tokens.skip_space();
    let mut after = *tokens;
    let found = after.token().eq_ignore_ascii_case(keyword.as_bytes());
    *tokens = if found { after } else { *tokens };
    found
}

fn expect(tokens: &mut Tokens, keyword: &str) -> ParseResult<()> {
    if accept(tokens, keyword) { Ok(()) } else { Err(tokens.expected(&format!("\"{keyword}\""))) }
}

fn read_facets(tokens: &mut Tokens, origin: DVec3) -> ParseResult<Facets> {
    let mut facets = Facets::default();
    while tokens.skip_space() {
        if accept(tokens, "facet") {
            read_facet(tokens, origin, &mut facets.vertices)?;
            facets.closed = false;
            continue;
        }
        let token = tokens.peek().to_ascii_lowercase();
        match &token[..] {
            token if token.starts_with(b"solid") => facets.closed = false,
            token if token.starts_with(b"endsolid") || token == b"end" => facets.closed = true,
            b"color" => {}
            _ if facets.closed => {}
            _ => return Err(tokens.expected("\"facet\" or \"endsolid\"")),
        }
        // Skip the solid's name. It runs to the end of the line, or to the first facet if the whole
        // file is on one line.
        let line = &tokens.0[..text::line_end(tokens.0, 0)];
        tokens.0 = &tokens.0[memmem::find(line, b" facet normal ").unwrap_or(line.len())..];
    }
    Ok(facets)
}

fn read_facet(tokens: &mut Tokens, origin: DVec3, vertices: &mut Vec<Vec3>) -> ParseResult<()> {
    // Skip "normal" and up to three values. They are not parsed, so they may be malformed.
    for _ in 0..4 {
        if !tokens.peek().eq_ignore_ascii_case(b"outer") {
            tokens.token();
        }
    }
    expect(tokens, "outer")?;
    expect(tokens, "loop")?;
    for _ in 0..3 {
        expect(tokens, "vertex")?;
        let vertex = tokens.coordinates().ok_or_else(|| tokens.expected("a coordinate"))?;
        vertices.push((DVec3::from(vertex) - origin).as_vec3());
    }
    expect(tokens, "endloop")?;
    expect(tokens, "endfacet")
}
