//! Reads the `face` and `tristrips` elements, and builds meshes from them.

use super::header::Element;
use super::properties::PropertyLookup;
use super::records::RecordReader;
use super::vertex_index;
use crate::ParseResult;
use crate::model::polygon::{MAX_CORNERS, Triangulator, too_many_corners};
use crate::model::{Builder, check_primitives, vertices};
use glisk_paint::glam::{Vec2, Vec3};
use glisk_paint::{Color, MeshData};

const INDEX_NAMES: [&str; 2] = ["vertex_indices", "vertex_index"];

/// Triangles, with the properties of the faces that they came from. A list is empty if the faces
/// lack that property.
#[derive(Default)]
pub struct Faces {
    pub indices: Vec<u32>,
    /// One for each index.
    uvs: Vec<Vec2>,
    /// One for each triangle.
    colors: Vec<Color>,
    /// For each triangle, the index of its `TextureFile`.
    pub textures: Vec<u32>,
}

pub fn read_faces(
    records: &mut RecordReader,
    element: &Element,
    positions: &[Vec3],
    builder: &mut Builder,
) -> ParseResult<Faces> {
    let mut properties = PropertyLookup::new(element);
    let (uvs, texture) = (properties.list(&["texcoord"]), properties.scalars(&[["texnumber"]]));
    // The name has many misspellings, but a face's only other list can be nothing else.
    let list = properties.list(&INDEX_NAMES).or_else(|| properties.only_unused_list());
    let list = list.ok_or("the faces have no \"vertex_indices\" list")?;
    let mut colors = properties.colors();
    properties.warn_about_unused(builder);

    let count = records.count(element)?;
    check_primitives(count)?;
    let mut faces = Faces::default();
    faces.indices.reserve(count.min((records.bytes.len() - records.offset) / 4) * 3);
    let (mut triangulator, mut corners) = (Triangulator::default(), Vec::new());
    records.for_each(element, |record| {
        if record.lists[list].len() > MAX_CORNERS {
            return Err(too_many_corners(record.lists[list].len()));
        }
        corners.clear();
        for &index in &record.lists[list] {
            corners.push(vertex_index(index, positions.len())?);
        }
        let triangles =
            triangulator.triangulate(corners.len(), |corner| positions[corners[corner] as usize]);
        faces.indices.extend(triangles.iter().map(|&corner| corners[corner as usize]));
        if let Some(uvs) = uvs {
            let pairs = record.lists[uvs].as_chunks::<2>().0;
            let uv =
                |&corner: &u32| pairs.get(corner as usize).map_or(Vec2::Y, |&pair| super::uv(pair));
            faces.uvs.extend(triangles.iter().map(uv));
        }
        for _ in 0..triangles.len() / 3 {
            faces.textures.extend(texture.map(|[index]| record.scalars[index] as i32 as u32));
            colors.iter_mut().for_each(|colors| colors.push(record));
        }
        Ok(())
    })?;
    faces.colors = colors.map_or_else(Vec::new, |colors| colors.finish());
    Ok(faces)
}

/// Reads triangle strips, which are separated by an index of -1.
pub fn read_strips(
    records: &mut RecordReader,
    element: &Element,
    vertices: usize,
) -> ParseResult<Faces> {
    let list =
        element.find(&INDEX_NAMES, true).ok_or("the strips have no \"vertex_indices\" list")?;
    let mut faces = Faces::default();
    records.for_each(element, |record| {
        for strip in record.lists[list].split(|&index| index == -1.0) {
            for (position, window) in strip.windows(3).enumerate() {
                for corner in if position % 2 == 0 { [0, 1, 2] } else { [1, 0, 2] } {
                    faces.indices.push(vertex_index(window[corner], vertices)?);
                }
            }
        }
        Ok(())
    })?;
    Ok(faces)
}

impl Faces {
    /// Whether the faces have properties of their own, so that a shared vertex may have to be
    /// split.
    pub fn splits_vertices(&self) -> bool {
        !(self.uvs.is_empty() && self.colors.is_empty() && self.textures.is_empty())
    }

    pub fn has_uvs(&self) -> bool {
        !self.uvs.is_empty()
    }

    /// Chooses between face and vertex colours, and drops the face colours if they lose. Vertex
    /// colours win, unless they are all equal and the face colours are not.
    pub fn choose_colors(&mut self, vertex_colors: &[Color]) {
        let varies = |colors: &[Color]| colors.iter().any(|color| *color != colors[0]);
        if varies(vertex_colors) || !vertex_colors.is_empty() && !varies(&self.colors) {
            self.colors = Vec::new();
        }
    }

    /// Builds a mesh of `triangles`, with one vertex for each distinct combination of PLY vertex,
    /// texture coordinate and face colour. `whole` has the indices.
    pub fn split_mesh(&self, triangles: &[usize], whole: &MeshData) -> MeshData {
        let corners = triangles.iter().flat_map(|triangle| [0, 1, 2].map(|at| triangle * 3 + at));
        let corners = corners.map(|corner| {
            let uv = self.uvs.get(corner).copied().unwrap_or_default();
            (whole.indices[corner], uv, self.colors.get(corner / 3).copied().unwrap_or_default())
        });
        vertices::split(whole, corners, self.has_uvs(), !self.colors.is_empty())
    }
}
