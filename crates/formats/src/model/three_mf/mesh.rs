//! Parses an object's vertices and triangles.

use super::document::note_unsupported;
use super::xml::{Tag, Xml, index, number, unprefixed};
use crate::ParseResult;
use crate::model::check_primitives;
use glisk_paint::glam::DVec3;
use std::collections::BTreeSet;

/// The appearance of a triangle: a property group's ID, and an index into it for each corner.
#[derive(Clone, Copy, PartialEq)]
pub struct Property {
    pub group: u32,
    pub indices: [u32; 3],
}

#[derive(Default)]
pub struct TriangleMesh {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The object's own property.
    pub default: Option<Property>,
    /// The property of each triangle, up to the last that does not have the default.
    properties: Vec<Option<Property>>,
    /// Whether a slicer has painted any triangle with a filament.
    is_painted: bool,
}

impl TriangleMesh {
    /// Returns an empty mesh, with the default property of an `<object>`.
    pub fn for_object(object: &Tag) -> ParseResult<Self> {
        let indices = [object.optional("pindex", index)?.unwrap_or(0); 3];
        let default = object.optional("pid", index)?.map(|group| Property { group, indices });
        Ok(Self { default, ..Self::default() })
    }

    pub fn property(&self, triangle: usize) -> Option<Property> {
        self.properties.get(triangle).copied().unwrap_or(self.default)
    }

    /// Reads a `<mesh>`.
    pub fn read(
        &mut self,
        xml: &mut Xml,
        mesh: &Tag,
        warnings: &mut BTreeSet<String>,
    ) -> ParseResult<()> {
        xml.children(mesh, |xml, child| {
            match child.name() {
                "vertices" => {
                    let chunks = xml.list(child, "vertex", add_vertex)?;
                    self.positions.reserve(chunks.iter().map(Vec::len).sum());
                    self.positions.extend(chunks.into_iter().flatten());
                }
                "triangles" => {
                    let add = |chunk: &mut Self, tag: &Tag| chunk.add_triangle(tag, self);
                    let chunks = xml.list(child, "triangle", add)?;
                    self.triangles.reserve(chunks.iter().map(|it| it.triangles.len()).sum());
                    chunks.into_iter().for_each(|chunk| self.append(chunk));
                }
                // These only name groups of triangles.
                "trianglesets" => {}
                _ => note_unsupported(warnings, child),
            }
            Ok(())
        })?;
        if self.is_painted {
            warnings.insert("the colours that a slicer has painted are not drawn".into());
        }
        check_primitives(self.triangles.len())
    }

    fn append(&mut self, chunk: Self) {
        if !chunk.properties.is_empty() {
            self.properties.resize(self.triangles.len(), self.default);
            self.properties.extend(chunk.properties);
        }
        self.triangles.extend(chunk.triangles);
        self.is_painted |= chunk.is_painted;
    }

    /// Adds a `<triangle>` to this chunk of `whole`.
    #[inline]
    fn add_triangle(&mut self, tag: &Tag, whole: &Self) -> ParseResult<()> {
        let [mut v1, mut v2, mut v3, mut pid, mut p1, mut p2, mut p3] = [None; 7];
        tag.attributes(|name, value| {
            let slot = match name {
                "v1" => &mut v1,
                "v2" => &mut v2,
                "v3" => &mut v3,
                _ if value.is_empty() => return Ok(()),
                "pid" => &mut pid,
                "p1" => &mut p1,
                "p2" => &mut p2,
                "p3" => &mut p3,
                _ => {
                    self.is_painted |=
                        matches!(unprefixed(name), "paint_color" | "mmu_segmentation");
                    return Ok(());
                }
            };
            index(value).map(|index| *slot = Some(index))
        })?;
        let count = whole.positions.len();
        let vertex = |vertex, name| match vertex {
            Some(vertex) if (vertex as usize) < count => Ok(vertex),
            Some(vertex) => Err(format!(
                "there is no vertex {vertex}: they are numbered from 0, and there are {count}"
            )),
            None => Err(tag.missing(name)),
        };
        let corners = [vertex(v1, "v1")?, vertex(v2, "v2")?, vertex(v3, "v3")?];
        if let Some((group, p1)) = pid.or(whole.default.map(|default| default.group)).zip(p1) {
            let indices = p2.zip(p3).map_or([p1; 3], |(p2, p3)| [p1, p2, p3]);
            self.properties.resize(self.triangles.len(), whole.default);
            self.properties.push(Some(Property { group, indices }));
        }
        self.triangles.push(corners);
        Ok(())
    }
}

#[inline]
fn add_vertex(positions: &mut Vec<DVec3>, tag: &Tag) -> ParseResult<()> {
    let [mut x, mut y, mut z] = [None; 3];
    tag.attributes(|name, value| {
        let slot = match name {
            "x" => &mut x,
            "y" => &mut y,
            "z" => &mut z,
            _ => return Ok(()),
        };
        number(value).map(|number| *slot = Some(number))
    })?;
    let get = |value: Option<f64>, name| value.ok_or_else(|| tag.missing(name));
    positions.push(DVec3::new(get(x, "x")?, get(y, "y")?, get(z, "z")?));
    Ok(())
}
