//! Parses ASCII STL. Many small programs write it, so its keywords come in many spellings.

use crate::ParseResult;
use crate::model::polygon::{MAX_CORNERS, Triangulator, too_many_corners};
use crate::model::text::{self, Tokens, at_line};
use crate::model::{Builder, decimal_comma};
use glisk_paint::glam::{DVec3, Vec3};
use memchr::memmem;
use rayon::prelude::*;

/// Returns the vertices of each chunk of the file, three for each triangle.
pub fn read(bytes: &[u8], builder: &mut Builder) -> ParseResult<Vec<Vec<Vec3>>> {
    let text = text::decode(bytes);
    let text = text.as_bytes();
    decimal_comma::check(text, builder)?;
    let origin = builder.choose_origin(first_vertex(Tokens(text)));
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
        let problem = "there is no \"endsolid\"; the file may be truncated";
        builder.warn(at_line(text, text.len(), problem));
    }
    if chunks.iter().any(|chunk| chunk.has_degenerate) {
        builder.warn("facets with fewer than three vertices are not drawn");
    }
    Ok(chunks.into_iter().map(|chunk| chunk.vertices).collect())
}

fn first_vertex(mut tokens: Tokens) -> Option<DVec3> {
    while tokens.skip_space() {
        if !accept(&mut tokens, ["vertex"]) {
            tokens.token();
        } else if let Some(vertex) = tokens.coordinates() {
            return Some(vertex.into());
        }
    }
    None
}

#[derive(Default)]
struct Facets {
    vertices: Vec<Vec3>,
    /// Whether the last solid in the chunk was closed by "endsolid".
    closed: bool,
    has_degenerate: bool,
    triangulator: Triangulator,
}

/// Consumes a keyword if it is next: its `words` in any letter case, with or without space between
/// them. A number may follow with no space, as in fixed-width output.
#[inline(always)]
fn accept<const N: usize>(tokens: &mut Tokens, words: [&str; N]) -> bool {
    tokens.skip_space();
    let mut after = *tokens;
    for word in words {
        after.skip_space();
        match after.0.split_at_checked(word.len()) {
            Some((head, rest)) if head.eq_ignore_ascii_case(word.as_bytes()) => after.0 = rest,
            _ => return false,
        }
    }
    let found = !after.0.first().is_some_and(u8::is_ascii_alphabetic);
    *tokens = if found { after } else { *tokens };
    found
}

#[inline(always)]
fn accept_facet(tokens: &mut Tokens) -> bool {
    accept(tokens, ["facet", "normal"]) || accept(tokens, ["facet"])
}

fn read_facets(tokens: &mut Tokens, origin: DVec3) -> ParseResult<Facets> {
    let mut facets = Facets::default();
    while tokens.skip_space() {
        if accept_facet(tokens) {
            facets.read_facet(tokens, origin)?;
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

impl Facets {
    fn read_facet(&mut self, tokens: &mut Tokens, origin: DVec3) -> ParseResult<()> {
        // Skip the normal, up to "outer", "loop" or "vertex". It may be malformed or missing.
        for _ in 0..4 {
            if tokens.skip_space() && !b"olv".contains(&tokens.0[0].to_ascii_lowercase()) {
                tokens.token();
            }
        }
        _ = accept(tokens, ["outer", "loop"]) || accept(tokens, ["loop"]);
        let first = self.vertices.len();
        while accept(tokens, ["vertex"]) {
            let vertex = tokens.coordinates().ok_or_else(|| tokens.expected("a coordinate"))?;
            self.vertices.push((DVec3::from(vertex) - origin).as_vec3());
        }
        let count = self.vertices.len() - first;
        accept(tokens, ["end", "loop"]);
        // What comes next may close the facet, but the end of the file may not: it is truncated.
        let is_closed = accept(tokens, ["end", "facet"])
            || accept_facet(&mut { *tokens })
            || accept(&mut { *tokens }, ["end", "solid"]);
        match count {
            ..3 if !is_closed => return Err(tokens.expected("\"vertex\"")),
            _ if !is_closed => return Err(tokens.expected("\"endfacet\"")),
            3 => {}
            ..=MAX_CORNERS => {
                self.has_degenerate |= count < 3;
                let polygon = self.vertices.split_off(first);
                let corners = self.triangulator.triangulate(count, |corner| polygon[corner]);
                self.vertices.extend(corners.iter().map(|&corner| polygon[corner as usize]));
            }
            _ => return Err(too_many_corners(count)),
        }
        Ok(())
    }
}
