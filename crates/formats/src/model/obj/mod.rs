//! Wavefront OBJ.
//!
//! The text is split into chunks and read in three parallel passes: count the vertex data, parse
//! the vertex data, then parse the elements (faces, lines and points). The elements come last so
//! that a bad index can be reported with its line, and a concave face can be triangulated from
//! known positions.

mod elements;
mod maps;
mod meshes;
mod mtl;
mod statements;
mod vertex_data;

use super::text::{self, at_line};
use super::{Builder, check_primitives, decimal_comma};
use crate::ParseResult;
use elements::Event;
use glisk_paint::model::Geometry;
use meshes::{MeshAssembler, TriangleRun};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use vertex_data::{Chunk, VertexData};

/// A result whose error has a byte offset into the text, and a message.
type LocatedResult<T> = Result<T, (usize, String)>;

/// Whether the start of a file looks like OBJ. It is used when the extension gives no format.
pub fn looks_like_obj(head: &str) -> bool {
    let first = statements::statements(head.as_bytes(), 0..head.len()).next();
    first.map_or(head.starts_with('#'), |first| {
        matches!(first.keyword, b"v" | b"vn" | b"vt" | b"o" | b"g" | b"s" | b"mtllib" | b"usemtl")
    })
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> ParseResult<()> {
    let text = text::decode(bytes);
    let text = text.as_bytes();
    decimal_comma::check(text, builder)?;
    let origin = builder.choose_origin(vertex_data::first_position(text));
    let chunks: Vec<Chunk> = statements::chunks(text)
        .into_par_iter()
        .map(|range| vertex_data::count_vertex_data(text, range))
        .collect();
    let with_line = |(offset, problem)| at_line(text, offset, problem);
    let vertex_data = vertex_data::read(text, &chunks, origin).map_err(with_line)?;
    let events = read_elements(text, &chunks, &vertex_data).map_err(with_line)?;

    let mut contents = Contents::default();
    events.into_iter().flatten().for_each(|event| contents.add(event, builder));
    check_primitives(contents.runs.iter().map(|run| run.corners.positions.len() / 3).sum())?;
    contents.build(vertex_data, builder)
}

/// Parses the elements of all chunks in parallel.
fn read_elements(
    text: &[u8],
    chunks: &[Chunk],
    vertex_data: &VertexData,
) -> LocatedResult<Vec<Vec<Event>>> {
    let mut seen = [0; 3];
    let mut jobs = Vec::new();
    for chunk in chunks {
        if chunk.has_other_statements {
            jobs.push((chunk.range.clone(), seen));
        }
        seen = std::array::from_fn(|attribute| seen[attribute] + chunk.counts[attribute]);
    }
    let events =
        jobs.into_par_iter().map(|(range, seen)| elements::read(text, range, seen, vertex_data));
    // Collecting in two steps reports the first error in the file, whichever thread finds it.
    events.collect::<Vec<_>>().into_iter().collect()
}

/// The events of all chunks, grouped by kind.
#[derive(Default)]
struct Contents {
    libraries: Vec<String>,
    /// The index of each `usemtl` name, in order of first use.
    materials: FxHashMap<String, usize>,
    runs: Vec<TriangleRun>,
    /// Position indices for each material, two for each line segment.
    lines: BTreeMap<Option<usize>, Vec<u32>>,
    points: BTreeMap<Option<usize>, Vec<u32>>,
    /// The state set by the latest `usemtl` and `s` statements.
    material: Option<usize>,
    smoothing: Option<u32>,
}

impl Contents {
    fn add(&mut self, event: Event, builder: &mut Builder) {
        let Self { material, smoothing, .. } = *self;
        match event {
            Event::Library(names) => self.libraries.push(names),
            Event::Material(name) => {
                let next = self.materials.len();
                self.material = Some(*self.materials.entry(name).or_insert(next));
            }
            Event::Smoothing(group) => self.smoothing = Some(group),
            Event::Triangles(corners) => {
                self.runs.push(TriangleRun { corners, material, smoothing })
            }
            Event::Lines(ends) => self.lines.entry(material).or_default().extend(ends),
            Event::Points(points) => self.points.entry(material).or_default().extend(points),
            Event::Unknown(keyword) => {
                builder.warn(format!("\"{keyword}\" statements are not drawn"))
            }
        }
    }

    fn build(mut self, mut vertex_data: VertexData, builder: &mut Builder) -> ParseResult<()> {
        let mut names = vec![""; self.materials.len()];
        self.materials.iter().for_each(|(name, &index)| names[index] = name);
        let found = mtl::load(&self.libraries, &names, builder);
        let material = |used: Option<usize>| used.and_then(|used| found[used]);
        if self.runs.is_empty() && self.lines.is_empty() && self.points.is_empty() {
            builder.add_point_cloud(vertex_data.positions, vertex_data.colors);
            return Ok(());
        }

        let mut assembler = MeshAssembler::new(&vertex_data);
        assembler.add_normals(&mut self.runs, &mut vertex_data);
        let mut meshes = BTreeMap::<_, Vec<&TriangleRun>>::new();
        for run in &self.runs {
            meshes.entry((material(run.material), run.shading())).or_default().push(run);
        }
        for ((material, _), runs) in meshes {
            let mut mesh = assembler.mesh(&runs, &vertex_data, true);
            // A scan's vertex colours duplicate its texture, so multiplying the two would darken
            // it.
            let textured =
                material.is_some_and(|index| builder.data.materials[index].1.texture.is_some());
            if textured && !std::mem::take(&mut mesh.colors).is_empty() {
                builder.warn("vertex colours are not drawn where there is a texture");
            }
            builder.add_mesh(mesh, material)?;
        }
        let VertexData { positions, colors, .. } = &vertex_data;
        for (used, ends) in self.lines {
            builder.add_indexed(Geometry::Lines, positions, colors, &ends, material(used));
        }
        for (used, points) in self.points {
            builder.add_indexed(Geometry::Points, positions, colors, &points, material(used));
        }
        Ok(())
    }
}
