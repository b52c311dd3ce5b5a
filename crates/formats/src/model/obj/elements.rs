//! Parses the elements (`f`, `l` and `p`) and the statements that set their material and smoothing
//! group.

use super::LocatedResult;
use super::statements::{Statement, statements, unquoted};
use super::vertex_data::{NORMAL, POSITION, TEXCOORD, VertexData, attribute_of};
use crate::ParseResult;
use crate::model::polygon::{MAX_CORNERS, Triangulator, too_many_corners};
use crate::model::text::Tokens;
use crate::model::vertices::NO_INDEX;
use std::ops::Range;

/// Statements that do not affect rendering, and are skipped without a warning.
const IGNORED: [&[u8]; 6] = [b"o", b"g", b"mg", b"vp", b"lod", b"bevel"];

/// A statement, or a run of statements of one kind. A chunk's events are in file order. They are
/// applied later, because a chunk does not know the state left by the chunks before it.
pub enum Event {
    Library(String),
    Material(String),
    /// A smoothing group. 0 means that smoothing is off.
    Smoothing(u32),
    Triangles(CornerIndices),
    Lines(Vec<u32>),
    Points(Vec<u32>),
    Unknown(String),
}

/// Indices into the vertex data, three for each triangle. `uvs` and `normals` are each either empty
/// or as long as `positions`.
#[derive(Default)]
pub struct CornerIndices {
    pub positions: Vec<u32>,
    pub uvs: Vec<u32>,
    pub normals: Vec<u32>,
}

struct Reader<'a> {
    vertex_data: &'a VertexData,
    /// How many positions, texture coordinates and normals come before the current statement.
    /// Negative indices count back from these.
    seen: [usize; 3],
    /// The position, texture coordinate and normal index of each corner of the current element.
    corners: Vec<[u32; 3]>,
    triangulator: Triangulator,
    events: Vec<Event>,
}

/// Parses the chunk at `range`. `seen` counts the vertex data in the chunks before it.
pub fn read(
    text: &[u8],
    range: Range<usize>,
    seen: [usize; 3],
    vertex_data: &VertexData,
) -> LocatedResult<Vec<Event>> {
    let (corners, triangulator, events) = Default::default();
    let mut reader = Reader { vertex_data, seen, corners, triangulator, events };
    for statement in statements(text, range) {
        reader.statement(&statement).map_err(|problem| (statement.offset, problem))?;
    }
    Ok(reader.events)
}

impl Reader<'_> {
    #[inline]
    fn statement(&mut self, statement: &Statement) -> ParseResult<()> {
        if let Some(attribute) = attribute_of(statement.keyword) {
            self.seen[attribute] += 1;
        } else if let [b'f' | b'F'] | b"fo" = statement.keyword {
            statement.read(|tokens| self.read_corners(tokens))?;
            self.add_face()?;
        } else {
            self.other_statement(statement)?;
        }
        Ok(())
    }

    fn other_statement(&mut self, statement: &Statement) -> ParseResult<()> {
        let event = match &statement.keyword.to_ascii_lowercase()[..] {
            b"mtllib" | b"mtlib" => Event::Library(statement.name()),
            b"usemtl" | b"usemat" => Event::Material(unquoted(&statement.name()).into()),
            b"s" => Event::Smoothing(match statement.name().to_ascii_lowercase().as_str() {
                "off" | "null" | "" => 0,
                group => group.parse().unwrap_or(1),
            }),
            keyword @ (b"l" | b"p") => {
                statement.read(|tokens| self.read_corners(tokens))?;
                match keyword {
                    b"p" => {
                        Event::Points(self.corners.iter().map(|corner| corner[POSITION]).collect())
                    }
                    _ => Event::Lines(
                        self.corners
                            .windows(2)
                            .flat_map(|ends| [ends[0][POSITION], ends[1][POSITION]])
                            .collect(),
                    ),
                }
            }
            keyword if IGNORED.contains(&keyword) => return Ok(()),
            keyword => Event::Unknown(String::from_utf8_lossy(keyword).chars().take(20).collect()),
        };
        match (self.events.last_mut(), event) {
            (Some(Event::Lines(all)), Event::Lines(more))
            | (Some(Event::Points(all)), Event::Points(more)) => all.extend(more),
            (Some(Event::Unknown(last)), Event::Unknown(keyword)) if *last == keyword => {}
            (_, event) => self.events.push(event),
        }
        Ok(())
    }

    /// Parses corners of the form `v`, `v/vt`, `v//vn` or `v/vt/vn`, to the end of the statement.
    #[inline]
    fn read_corners(&mut self, tokens: &mut Tokens) -> ParseResult<()> {
        self.corners.clear();
        while tokens.skip_space() {
            let start = *tokens;
            let position = tokens.integer().ok_or_else(|| start.expected("a vertex number"))?;
            let mut corner = [self.resolve(POSITION, position)?, NO_INDEX, NO_INDEX];
            for (attribute, slot) in corner.iter_mut().enumerate().skip(1) {
                let [b'/', rest @ ..] = tokens.0 else { break };
                tokens.0 = rest;
                // Some exporters write 0 for an absent index.
                if let Some(index) = tokens.integer().filter(|&index| index != 0) {
                    *slot = self.resolve(attribute, index)?;
                }
            }
            if tokens.0.first().is_some_and(|&next| next > b' ') {
                return Err(start.expected("a vertex number"));
            }
            self.corners.push(corner);
        }
        Ok(())
    }

    /// Converts a one-based or negative OBJ index to a zero-based index into the list for
    /// `attribute`.
    #[inline]
    fn resolve(&self, attribute: usize, index: i64) -> ParseResult<u32> {
        let VertexData { positions, uvs, normals, .. } = self.vertex_data;
        let count = [positions.len(), uvs.len(), normals.len()][attribute];
        let resolved = if index < 0 { self.seen[attribute] as i64 + index } else { index - 1 };
        match (0..count as i64).contains(&resolved) {
            true => Ok(resolved as u32),
            // Some exporters write normal or texture indices, but no `vn` or `vt` statements.
            false if attribute != POSITION && count == 0 => Ok(NO_INDEX),
            false => Err(out_of_range(
                attribute,
                index,
                if index < 0 { self.seen[attribute] } else { count },
            )),
        }
    }

    /// Triangulates the face in `self.corners`, and appends it to the events.
    #[inline]
    fn add_face(&mut self) -> ParseResult<()> {
        let Self { corners, events, triangulator, vertex_data, .. } = self;
        match corners.len() {
            count @ ..3 => return Err(format!("a face needs three corners, and this has {count}")),
            count if count > MAX_CORNERS => return Err(too_many_corners(count)),
            _ => {}
        }
        let [has_uvs, has_normals] = [TEXCOORD, NORMAL]
            .map(|attribute| corners.iter().all(|corner| corner[attribute] != NO_INDEX));
        let continues_run = matches!(events.last(), Some(Event::Triangles(run))
            if run.uvs.is_empty() != has_uvs && run.normals.is_empty() != has_normals);
        if !continues_run {
            events.push(Event::Triangles(CornerIndices::default()));
        }
        if let Some(Event::Triangles(run)) = events.last_mut() {
            let triangles = triangulator.triangulate(corners.len(), |corner| {
                vertex_data.positions[corners[corner][POSITION] as usize]
            });
            let indices = |attribute: usize| {
                triangles.iter().map({
                    let corners = &*corners;
                    move |&corner| corners[corner as usize][attribute]
                })
            };
            run.positions.extend(indices(POSITION));
            if has_uvs {
                run.uvs.extend(indices(TEXCOORD));
            }
            if has_normals {
                run.normals.extend(indices(NORMAL));
            }
        }
        Ok(())
    }
}

#[cold]
fn out_of_range(attribute: usize, index: i64, count: usize) -> String {
    let kind = ["vertex", "texture coordinate", "normal"][attribute];
    format!("there is no {kind} {index}: they are numbered from 1, and there are {count}")
}
