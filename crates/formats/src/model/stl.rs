//! STL, text and binary. The stored normals are often wrong, so corners that coincide are joined
//! and normals follow from the faces: a scan comes out smooth, and a machined edge stays sharp.

use super::text::{self, Words, at_line};
use super::vertices::Welder;
use super::{Builder, check_primitives};
use crate::Parsed;
use glisk_paint::MeshData;
use glisk_paint::glam::{DVec3, Vec3};
use memchr::memmem;
use rayon::prelude::*;

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;
const FACETS_A_PIECE: usize = 14_000;
/// Below a 45 degree chamfer, and above the steps of a cylinder with twelve sides.
const CREASE_DEGREES: f32 = 32.0;

/// The facets that a binary header declares, and the length that they make the file.
fn declared(bytes: &[u8]) -> Option<(usize, u64)> {
    let count = u32::from_le_bytes(*bytes.get(80..)?.first_chunk()?);
    Some((count as usize, HEADER_BYTES as u64 + FACET_BYTES as u64 * u64::from(count)))
}

pub fn is_exactly_binary(bytes: &[u8]) -> bool {
    declared(bytes).is_some_and(|(_, length)| length == bytes.len() as u64)
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> Parsed<()> {
    builder.data.z_up = true;
    // A binary header may begin with "solid" too, but zeros soon follow.
    let head = text::decode(&bytes[..bytes.len().min(512)]).to_ascii_lowercase();
    let has_keywords = head.contains("facet") && head.contains("vertex");
    let is_text = !is_exactly_binary(bytes)
        && (has_keywords || head.trim_start().starts_with("solid") && !head.contains('\0'));
    let mesh = if is_text { read_text(bytes, builder)? } else { read_binary(bytes, builder)? };
    builder.add_mesh(mesh, None)
}

/// Some of the triangles, with their distinct corners as bits. Joining corners piece by piece
/// uses all cores and tables that fit the cache, and leaves a sixth as many to join overall.
struct Piece {
    corners: Vec<[u32; 3]>,
    indices: Vec<u32>,
}

impl Piece {
    fn of(corners: impl Iterator<Item = Vec3>, triangles: usize) -> Self {
        let mut welder = Welder::with_capacity(triangles);
        let mut indices = Vec::with_capacity(triangles * 3);
        // Adding zero makes -0 and 0 the same corner.
        corners.for_each(|at| indices.push(welder.number((at + 0.0).to_array().map(f32::to_bits))));
        Self { corners: welder.keys, indices }
    }
}

fn join(pieces: Vec<Piece>) -> MeshData {
    let count = pieces.iter().map(|piece| piece.indices.len()).sum();
    let (mut welder, mut indices) =
        (Welder::with_capacity(count / 6 + 16), Vec::with_capacity(count));
    for piece in pieces {
        let numbers: Vec<u32> = piece.corners.iter().map(|&corner| welder.number(corner)).collect();
        indices.extend(piece.indices.iter().map(|&index| numbers[index as usize]));
    }
    let positions = welder.keys.into_iter().map(|bits| bits.map(f32::from_bits).into()).collect();
    MeshData { positions, indices, crease_angle: CREASE_DEGREES.to_radians(), ..Default::default() }
}

fn read_binary(bytes: &[u8], builder: &mut Builder) -> Parsed<MeshData> {
    let end = bytes.len();
    let (mut count, length) = declared(bytes).ok_or_else(|| {
        format!("truncated at offset {end}, inside the {HEADER_BYTES}-byte header")
    })?;
    if length > end as u64 {
        return Err(format!(
            "truncated at offset {end}: the header declares {count} triangles, which take {length} bytes"
        ));
    }
    // A program that streams its triangles may never go back to fill in the count.
    if count == 0 && end > HEADER_BYTES && (end - HEADER_BYTES).is_multiple_of(FACET_BYTES) {
        count = (end - HEADER_BYTES) / FACET_BYTES;
        builder.warn(format!("the header declares no triangles; the {count} after it are read"));
    }
    check_primitives(count)?;
    let facets = &bytes[HEADER_BYTES..].as_chunks::<FACET_BYTES>().0[..count];
    if facets.iter().any(|facet| facet[48..] != facets[0][48..]) {
        builder.warn("the facets' attribute bytes, which may be colours, are not drawn");
    }
    let pieces = facets.par_chunks(FACETS_A_PIECE).map(|facets| {
        let corners = facets.iter().flat_map(|facet| facet[12..48].as_chunks::<12>().0);
        let place = |corner: &[u8; 12]| {
            std::array::from_fn(|axis| f32::from_le_bytes(corner.as_chunks().0[axis]))
        };
        Piece::of(corners.map(|corner| Vec3::from_array(place(corner))), facets.len())
    });
    Ok(join(pieces.collect()))
}

fn read_text(bytes: &[u8], builder: &mut Builder) -> Parsed<MeshData> {
    let text = text::decode(bytes);
    let text = text.as_bytes();
    let first = memmem::find(text, b"vertex").and_then(|at| Words(&text[at + 6..]).three());
    let origin = builder.choose_origin(first.map(DVec3::from));
    let after_facet =
        |from| memmem::find(&text[from..], b"endfacet").map_or(text.len(), |at| from + at + 8);
    let chunks = text::chunks(text.len(), after_facet).into_par_iter().map(|range| {
        let mut words = Words(&text[range.clone()]);
        read_facets(&mut words, origin).map_err(|problem| (range.end - words.0.len(), problem))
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
    let pieces = chunks
        .into_par_iter()
        .map(|Facets { corners, .. }| Piece::of(corners.iter().copied(), corners.len() / 3));
    Ok(join(pieces.collect()))
}

#[derive(Default)]
struct Facets {
    corners: Vec<Vec3>,
    /// Whether "endsolid" came last.
    closed: bool,
}

/// Takes the next word if it is `keyword`.
fn take(words: &mut Words, keyword: &str) -> bool {
    words.skip_space();
    let mut after = *words;
    let found = after.word().eq_ignore_ascii_case(keyword.as_bytes());
    *words = if found { after } else { *words };
    found
}

fn expect(words: &mut Words, keyword: &str) -> Parsed<()> {
    if take(words, keyword) { Ok(()) } else { Err(words.expected(&format!("\"{keyword}\""))) }
}

fn read_facets(words: &mut Words, origin: DVec3) -> Parsed<Facets> {
    let mut facets = Facets::default();
    while words.skip_space() {
        if take(words, "facet") {
            read_facet(words, origin, &mut facets.corners)?;
            facets.closed = false;
            continue;
        }
        let word = { *words }.word().to_ascii_lowercase();
        match &word[..] {
            word if word.starts_with(b"solid") => facets.closed = false,
            word if word.starts_with(b"endsolid") || word == b"end" => facets.closed = true,
            b"color" => {}
            _ if facets.closed => {}
            _ => return Err(words.expected("\"facet\" or \"endsolid\"")),
        }
        // A name takes the rest of its line, unless the whole file is one line.
        let line = &words.0[..text::line_end(words.0, 0)];
        words.0 = &words.0[memmem::find(line, b" facet normal ").unwrap_or(line.len())..];
    }
    Ok(facets)
}

fn read_facet(words: &mut Words, origin: DVec3, corners: &mut Vec<Vec3>) -> Parsed<()> {
    // The normal goes unread, so it may be anything.
    for _ in 0..4 {
        if !{ *words }.word().eq_ignore_ascii_case(b"outer") {
            words.word();
        }
    }
    expect(words, "outer")?;
    expect(words, "loop")?;
    for _ in 0..3 {
        expect(words, "vertex")?;
        let corner = words.three().ok_or_else(|| words.expected("a coordinate"))?;
        corners.push((DVec3::from(corner) - origin).as_vec3());
    }
    expect(words, "endloop")?;
    expect(words, "endfacet")
}
