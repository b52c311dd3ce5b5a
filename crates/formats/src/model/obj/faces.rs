//! Faces, lines and points, and the statements that set their state.

use super::Located;
use super::lines::{Statement, statements, unquoted};
use super::pools::{Pools, pool};
use crate::Parsed;
use crate::model::polygon::{MAX_CORNERS, Triangulator, too_many_corners};
use crate::model::text::Words;
use crate::model::vertices::NONE;
use std::ops::Range;

/// Statements that change nothing in the picture.
const HARMLESS: [&[u8]; 6] = [b"o", b"g", b"mg", b"vp", b"lod", b"bevel"];

/// What one chunk says, in the file's order.
pub enum Event {
    Library(String),
    Material(String),
    /// A smoothing group; 0 is none.
    Smoothing(u32),
    Triangles(Corners),
    Lines(Vec<u32>),
    Points(Vec<u32>),
    Unknown(String),
}

/// Three corners for each triangle. The last two lists are full or empty.
#[derive(Default)]
pub struct Corners {
    pub positions: Vec<u32>,
    pub uvs: Vec<u32>,
    pub normals: Vec<u32>,
}

struct Reader<'a> {
    pools: &'a Pools,
    /// The length of each list so far, from which negative indices count back.
    seen: [usize; 3],
    corners: Vec<[u32; 3]>,
    triangulator: Triangulator,
    events: Vec<Event>,
}

pub fn read(
    text: &[u8],
    range: Range<usize>,
    seen: [usize; 3],
    pools: &Pools,
) -> Located<Vec<Event>> {
    let (corners, triangulator, events) = Default::default();
    let mut reader = Reader { pools, seen, corners, triangulator, events };
    for statement in statements(text, range) {
        reader.statement(&statement).map_err(|problem| (statement.offset, problem))?;
    }
    Ok(reader.events)
}

impl Reader<'_> {
    #[inline]
    fn statement(&mut self, statement: &Statement) -> Parsed<()> {
        if let Some(pool) = pool(statement.keyword) {
            self.seen[pool] += 1;
        } else if let [b'f' | b'F'] = statement.keyword {
            statement.read(|words| self.read_corners(words))?;
            self.face()?;
        } else {
            self.rare_statement(statement)?;
        }
        Ok(())
    }

    fn rare_statement(&mut self, statement: &Statement) -> Parsed<()> {
        let event = match &statement.keyword.to_ascii_lowercase()[..] {
            b"mtllib" => Event::Library(statement.name()),
            b"usemtl" => Event::Material(unquoted(&statement.name()).into()),
            b"s" => Event::Smoothing(match statement.name().to_ascii_lowercase().as_str() {
                "off" | "null" | "" => 0,
                group => group.parse().unwrap_or(1),
            }),
            keyword @ (b"l" | b"p") => {
                statement.read(|words| self.read_corners(words))?;
                match keyword {
                    b"p" => Event::Points(self.corners.iter().map(|corner| corner[0]).collect()),
                    _ => Event::Lines(
                        self.corners.windows(2).flat_map(|ends| [ends[0][0], ends[1][0]]).collect(),
                    ),
                }
            }
            keyword if HARMLESS.contains(&keyword) => return Ok(()),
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

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`, to the end of the line.
    #[inline]
    fn read_corners(&mut self, words: &mut Words) -> Parsed<()> {
        self.corners.clear();
        while words.skip_space() {
            let start = *words;
            let position = words.integer().ok_or_else(|| start.expected("a vertex number"))?;
            let mut corner = [self.resolve(0, position)?, NONE, NONE];
            for (pool, slot) in corner.iter_mut().enumerate().skip(1) {
                let [b'/', rest @ ..] = words.0 else { break };
                words.0 = rest;
                // Some programs write 0 for "none".
                if let Some(index) = words.integer().filter(|&index| index != 0) {
                    *slot = self.resolve(pool, index)?;
                }
            }
            if words.0.first().is_some_and(|&next| next > b' ') {
                return Err(start.expected("a vertex number"));
            }
            self.corners.push(corner);
        }
        Ok(())
    }

    #[inline]
    fn resolve(&self, pool: usize, index: i64) -> Parsed<u32> {
        let Pools { positions, uvs, normals, .. } = self.pools;
        let count = [positions.len(), uvs.len(), normals.len()][pool];
        let resolved = if index < 0 { self.seen[pool] as i64 + index } else { index - 1 };
        match (0..count as i64).contains(&resolved) {
            true => Ok(resolved as u32),
            // Others number normals or texture coordinates, and then write none.
            false if pool > 0 && count == 0 => Ok(NONE),
            false => {
                Err(out_of_range(pool, index, if index < 0 { self.seen[pool] } else { count }))
            }
        }
    }

    #[inline]
    fn face(&mut self) -> Parsed<()> {
        let Self { corners, events, triangulator, pools, .. } = self;
        match corners.len() {
            count @ ..3 => return Err(format!("a face needs three corners, and this has {count}")),
            count if count > MAX_CORNERS => return Err(too_many_corners(count)),
            _ => {}
        }
        let [has_uvs, has_normals] = [1, 2].map(|pool| corners.iter().all(|at| at[pool] != NONE));
        let fits = matches!(events.last(), Some(Event::Triangles(run))
            if run.uvs.is_empty() != has_uvs && run.normals.is_empty() != has_normals);
        if !fits {
            events.push(Event::Triangles(Corners::default()));
        }
        if let Some(Event::Triangles(run)) = events.last_mut() {
            let cut =
                triangulator.cut(corners.len(), |at| pools.positions[corners[at][0] as usize]);
            let indices = |pool: usize| {
                cut.iter().map({
                    let corners = &*corners;
                    move |&at| corners[at as usize][pool]
                })
            };
            run.positions.extend(indices(0));
            if has_uvs {
                run.uvs.extend(indices(1));
            }
            if has_normals {
                run.normals.extend(indices(2));
            }
        }
        Ok(())
    }
}

#[cold]
fn out_of_range(pool: usize, index: i64, count: usize) -> String {
    let kind = ["vertex", "texture coordinate", "normal"][pool];
    format!("there is no {kind} {index}: they are numbered from 1, and there are {count}")
}
