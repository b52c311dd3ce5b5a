//! The `v`, `vt` and `vn` statements, read by all threads straight into their final lists.

use super::Located;
use super::lines::statements;
use crate::Parsed;
use crate::model::text::Words;
use glisk_paint::Color;
use glisk_paint::glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// The lists into which faces point.
pub struct Pools {
    pub positions: Vec<Vec3>,
    pub colors: Vec<Color>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
}

/// A piece of the file, and what a first look found in it.
pub struct Chunk {
    pub range: Range<usize>,
    /// How many positions, texture coordinates and normals it holds.
    pub counts: [usize; 3],
    /// Whether it holds anything else.
    pub has_more: bool,
}

/// Which of [`Chunk::counts`] a keyword adds to.
#[inline]
pub fn pool(keyword: &[u8]) -> Option<usize> {
    match keyword {
        [b'v' | b'V'] => Some(0),
        [b'v' | b'V', b't' | b'T'] => Some(1),
        [b'v' | b'V', b'n' | b'N'] => Some(2),
        _ => None,
    }
}

pub fn survey(text: &[u8], range: Range<usize>) -> Chunk {
    let (mut counts, mut has_more) = ([0; 3], false);
    for statement in statements(text, range.clone()) {
        match pool(statement.keyword) {
            Some(pool) => counts[pool] += 1,
            None => has_more = true,
        }
    }
    Chunk { range, counts, has_more }
}

pub fn first_position(text: &[u8]) -> Option<DVec3> {
    let first = statements(text, 0..text.len()).find(|line| pool(line.keyword) == Some(0))?;
    first.read(three).ok().map(DVec3::from)
}

pub fn read(text: &[u8], chunks: &[Chunk], origin: DVec3) -> Located<Pools> {
    let total = |pool: usize| chunks.iter().map(|chunk| chunk.counts[pool]).sum();
    let (mut positions, mut uvs) = (vec![Vec3::ZERO; total(0)], vec![Vec2::ZERO; total(1)]);
    let mut normals = vec![Vec3::ZERO; total(2)];
    let mut rest = (&mut positions[..], &mut uvs[..], &mut normals[..]);
    let shares = chunks.iter().map(|chunk| Share {
        range: chunk.range.clone(),
        positions: rest.0.split_off_mut(..chunk.counts[0]).unwrap_or_default(),
        uvs: rest.1.split_off_mut(..chunk.counts[1]).unwrap_or_default(),
        normals: rest.2.split_off_mut(..chunk.counts[2]).unwrap_or_default(),
    });
    let shares: Vec<_> = shares.collect();
    let colors: Vec<_> = shares.into_par_iter().map(|share| share.fill(text, origin)).collect();
    let colors = colors.into_iter().collect::<Located<Vec<_>>>()?;
    Ok(Pools { positions, colors: join_colors(chunks, &colors), uvs, normals })
}

/// One chunk's stretch of each list.
struct Share<'a> {
    range: Range<usize>,
    positions: &'a mut [Vec3],
    uvs: &'a mut [Vec2],
    normals: &'a mut [Vec3],
}

impl Share<'_> {
    /// Returns a colour for each position, NaN where it has none; or none at all.
    fn fill(self, text: &[u8], origin: DVec3) -> Located<Vec<Vec4>> {
        let (mut colors, mut next) = (Vec::new(), [0; 3]);
        if self.positions.len() + self.uvs.len() + self.normals.len() == 0 {
            return Ok(colors);
        }
        for statement in statements(text, self.range) {
            let Some(pool) = pool(statement.keyword) else { continue };
            let (index, located) = (next[pool], |problem| (statement.offset, problem));
            next[pool] += 1;
            match pool {
                0 => {
                    let (position, color) = statement.read(vertex).map_err(located)?;
                    self.positions[index] = (position - origin).as_vec3();
                    if let Some(color) = color {
                        colors.resize(self.positions.len(), Vec4::NAN);
                        colors[index] = color;
                    }
                }
                1 => self.uvs[index] = statement.read(uv).map_err(located)?,
                _ => {
                    self.normals[index] =
                        DVec3::from(statement.read(three).map_err(located)?).as_vec3()
                }
            }
        }
        Ok(colors)
    }
}

#[inline]
fn three(words: &mut Words) -> Parsed<[f64; 3]> {
    words.three().ok_or_else(|| words.expected("a coordinate"))
}

/// Up to `N` more numbers, which must end the line, and how many there were.
#[inline]
fn optional<const N: usize>(words: &mut Words) -> Parsed<([f32; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    while count < N && words.skip_space() {
        numbers[count] = words.coordinate().ok_or_else(|| words.expected("a number"))? as f32;
        count += 1;
    }
    Ok((numbers, count))
}

#[inline]
fn vertex(words: &mut Words) -> Parsed<(DVec3, Option<Vec4>)> {
    let position = three(words)?.into();
    let color = match optional(words)? {
        ([r, g, b, _], 3) => Some(Vec4::new(r, g, b, f32::INFINITY)),
        (rgba, 4) => Some(rgba.into()),
        _ => None,
    };
    Ok((position, color))
}

#[inline]
fn uv(words: &mut Words) -> Parsed<Vec2> {
    let u = words.coordinate().ok_or_else(|| words.expected("a texture coordinate"))?;
    let ([v], _) = optional(words)?;
    // OBJ counts v from the bottom of the picture.
    Ok(Vec2::new(u as f32, 1.0 - v))
}

fn join_colors(chunks: &[Chunk], colors: &[Vec<Vec4>]) -> Vec<Color> {
    let given = || colors.iter().flatten().filter(|color| !color.x.is_nan());
    let Some(brightest) = given().map(|color| color.truncate().max_element()).reduce(f32::max)
    else {
        return Vec::new();
    };
    // Most programs write 0 to 1, and some 0 to 255.
    let scale = if brightest > 2.0 { 255.0 } else { 1.0 };
    let uses_alpha = given().any(|color| color.w > 0.0);
    let mut joined = Vec::new();
    for (chunk, colors) in chunks.iter().zip(colors) {
        let end = joined.len() + chunk.counts[0];
        joined.extend(colors.iter().map(|color| match (color / scale).to_array() {
            [r, ..] if r.is_nan() => Color::WHITE,
            [r, g, b, a] => Color::from_floats(r, g, b, if uses_alpha { a } else { 1.0 }),
        }));
        joined.resize(end, Color::WHITE);
    }
    joined
}
