//! Meshes on the GPU: one buffer of columns and one of indices, split where indices are 16-bit.

use super::Resources;
use crate::device::{Attribute, Buffer, Component, Device, Indices};
use crate::shaders::COPIES;
use bytemuck::cast_slice;
use glisk_paint::list::{CheckedMesh, Version, shader_value};
use std::borrow::Cow;

/// The vertices that 16-bit indices reach, less the one that can mean "restart".
const NARROW_VERTICES: usize = u16::MAX as usize;

/// What a draw needs beyond the mesh's own arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub normals: bool,
    pub tangents: bool,
    /// Several copies in one draw, without instancing.
    pub copies: bool,
}

/// One of a mesh's arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Position,
    Normal,
    Color,
    Uv,
    SecondUv,
    Tangent,
    Value,
    Copy,
    /// One of the user's attributes.
    Own(usize),
}

/// A stretch of vertices, and the indices that count from its start.
#[derive(Clone, Copy)]
pub struct Part {
    first_vertex: usize,
    first_index: usize,
    index_count: usize,
}

impl Part {
    /// The first of that many equal shares of its triangles.
    pub fn first_of(self, shares: usize) -> Self {
        Self { index_count: self.index_count / shares, ..self }
    }
}

pub struct GpuMesh {
    revision: usize,
    /// `None` while the indices depend on more than the mesh's own.
    topology: Option<u64>,
    needs: Needs,
    vertices: Buffer,
    indices: Option<Buffer>,
    indexed: bool,
    wide: bool,
    /// Each column's start in `vertices`, and the bytes in an element.
    columns: Vec<(Column, usize, usize)>,
    /// For each vertex in the buffer, the one of the mesh that it holds. Empty if they are in order.
    order: Vec<u32>,
    pub parts: Vec<Part>,
    /// How many copies follow one another in the one part.
    pub copies: usize,
}

impl Resources {
    pub fn mesh(
        &mut self,
        device: &mut Device,
        mesh: &Version<CheckedMesh>,
        needs: Needs,
    ) -> &GpuMesh {
        let copy = self.meshes.entry(mesh.id, mesh, || GpuMesh::new(device));
        // What one draw needed is kept, so that two kinds of draw do not upload in turn.
        let needs = Needs {
            normals: needs.normals || copy.needs.normals,
            tangents: needs.tangents || copy.needs.tangents,
            copies: needs.copies || copy.needs.copies,
        };
        if (copy.revision, copy.needs) != (mesh.revision, needs) {
            copy.upload(device, mesh, needs, &mut self.staging);
        }
        copy
    }
}

impl GpuMesh {
    fn new(device: &mut Device) -> Self {
        let (vertices, needs) = (device.create_buffer(false), Needs::default());
        let (columns, order, parts) = Default::default();
        Self {
            revision: 0,
            topology: None,
            needs,
            vertices,
            indices: None,
            indexed: false,
            wide: false,
            columns,
            order,
            parts,
            copies: 1,
        }
    }

    pub(super) fn delete(self, device: &mut Device) {
        self.indices
            .into_iter()
            .chain([self.vertices])
            .for_each(|buffer| device.delete_buffer(buffer));
    }

    /// Feeds `location` from a column of `part`. False if the mesh has no such column.
    pub fn attach(&self, device: &mut Device, part: Part, column: Column, location: u32) -> bool {
        let Some(&(_, start, bytes)) = self.columns.iter().find(|entry| entry.0 == column) else {
            return false;
        };
        let attribute = match column {
            Column::Color => Attribute::new(location, 4, Component::Fraction, 0),
            _ => Attribute::new(location, bytes / 4, Component::Float, 0),
        };
        device.attach(self.vertices, start + part.first_vertex * bytes, bytes, &[attribute], false);
        true
    }

    /// How many triangles one copy has.
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.index_count / 3).sum()
    }

    /// Whether it is one part, whose vertices are in the order of `mesh`'s.
    pub fn is_in_order(&self) -> bool {
        self.order.is_empty() && self.parts.len() == 1
    }

    /// The indices that draw `mesh`, and the vertices that follow its own a second time.
    pub fn topology<'a>(&self, mesh: &'a CheckedMesh) -> (&'a [u32], &'a [u32]) {
        let computed = self.needs.normals.then(|| mesh.computed_normals()).flatten();
        match computed.filter(|normals| !normals.copies.is_empty()) {
            Some(normals) => (&normals.indices, &normals.copies),
            None => (&mesh.data.indices, &[]),
        }
    }

    /// The triangles of the first `copies` copies of `part`.
    pub fn indices(&self, part: Part, copies: usize) -> Indices {
        let count = part.index_count * copies;
        match self.indices.filter(|_| self.indexed) {
            Some(buffer) => {
                Indices::Some { buffer, wide: self.wide, first: part.first_index, count }
            }
            None => Indices::None(count),
        }
    }

    fn upload(
        &mut self,
        device: &mut Device,
        mesh: &Version<CheckedMesh>,
        needs: Needs,
        staging: &mut Vec<u8>,
    ) {
        let (data, changing) = (&mesh.data, self.revision != 0);
        let had_copies = std::mem::replace(&mut self.needs, needs).copies;
        let computed = needs.normals.then(|| mesh.computed_normals()).flatten();
        let (indices, repeats) = self.topology(mesh);
        let count = data.positions.len() + repeats.len();
        let topology = repeats.is_empty().then_some(mesh.topology);
        if topology.is_none() || (topology, needs.copies) != (self.topology, had_copies) {
            self.arrange(device, indices, count, needs.copies, staging);
        }
        (self.revision, self.topology) = (mesh.revision, topology);

        let mut values = Cow::Borrowed(&data.values[..]);
        if !values.iter().fold(true, |same, &value| same & (shader_value(value) == value)) {
            values.to_mut().iter_mut().for_each(|value| *value = shader_value(*value));
        }
        let standard: [(Column, &[u8], usize); 7] = [
            (Column::Position, cast_slice(&data.positions), 12),
            (
                Column::Normal,
                cast_slice(computed.map_or(&data.normals, |normals| &normals.normals)),
                12,
            ),
            (Column::Color, cast_slice(&data.colors), 4),
            (Column::Uv, cast_slice(&data.uvs), 8),
            (Column::SecondUv, cast_slice(&data.second_uvs), 8),
            (Column::Tangent, if needs.tangents { cast_slice(mesh.tangents()) } else { &[] }, 16),
            (Column::Value, cast_slice(&values), 4),
        ];
        let own = data
            .attributes
            .iter()
            .enumerate()
            .map(|(i, own)| (Column::Own(i), cast_slice(&own.values), own.components * 4));
        let columns = standard.into_iter().chain(own).filter(|column| !column.1.is_empty());
        let stored = if self.order.is_empty() { count } else { self.order.len() };
        let element_bytes = columns.clone().map(|column| column.2).sum::<usize>()
            + if self.copies > 1 { 4 } else { 0 };
        device.reserve(&mut self.vertices, stored * element_bytes, changing);
        self.columns.clear();
        let mut start = 0;
        for (column, bytes, width) in columns {
            // Only computed normals have entries of their own for the repeated vertices.
            let element = |vertex: usize| {
                let own = vertex * width < bytes.len();
                &bytes[if own { vertex } else { repeats[vertex - data.positions.len()] as usize }
                    * width..][..width]
            };
            let direct = if self.order.is_empty() { bytes } else { &[] };
            staging.clear();
            match self.order.is_empty() {
                true => (bytes.len() / width..count)
                    .for_each(|vertex| staging.extend_from_slice(element(vertex))),
                false => self
                    .order
                    .iter()
                    .for_each(|&vertex| staging.extend_from_slice(element(vertex as usize))),
            }
            device.write_buffer(self.vertices, start, direct);
            device.write_buffer(self.vertices, start + direct.len(), staging);
            self.columns.push((column, start, width));
            start += stored * width;
        }
        if self.copies > 1 {
            staging.clear();
            staging.extend((0..stored).flat_map(|vertex| ((vertex / count) as f32).to_ne_bytes()));
            device.write_buffer(self.vertices, start, staging);
            self.columns.push((Column::Copy, start, 4));
        }
    }

    /// Decides the order of the vertices, and uploads the indices.
    fn arrange(
        &mut self,
        device: &mut Device,
        indices: &[u32],
        vertices: usize,
        copied: bool,
        narrow: &mut Vec<u8>,
    ) {
        // Beyond this a draw for each copy costs little beside the copy itself.
        const MOST_COPIED_VERTICES: usize = 2048;
        self.copies = if copied && vertices <= MOST_COPIED_VERTICES { COPIES } else { 1 };
        (self.indexed, self.wide) =
            (!indices.is_empty(), vertices > NARROW_VERTICES && device.capabilities.wide_indices);
        self.order.clear();
        self.parts.clear();
        narrow.clear();
        if self.indexed && vertices > NARROW_VERTICES && !self.wide {
            self.split(indices, vertices, narrow);
        } else if vertices > 0 {
            self.parts.push(Part {
                first_vertex: 0,
                first_index: 0,
                index_count: if self.indexed { indices.len() } else { vertices },
            });
            for first in
                (0..self.copies as u32).map(|copy| copy * vertices as u32).filter(|_| !self.wide)
            {
                narrow.extend(
                    indices.iter().flat_map(|index| ((first + index) as u16).to_ne_bytes()),
                );
                self.order.extend(0..if self.copies > 1 { vertices as u32 } else { 0 });
            }
        }
        if self.indexed {
            let bytes = if self.wide { cast_slice(indices) } else { &narrow[..] };
            let buffer = self.indices.get_or_insert_with(|| device.create_buffer(true));
            device.reserve(buffer, bytes.len(), false);
            device.write_buffer(*buffer, 0, bytes);
        }
    }

    /// Gathers triangles, in order, into parts that 16-bit indices can reach.
    fn split(&mut self, indices: &[u32], vertices: usize, narrow: &mut Vec<u8>) {
        // Where each vertex was last put in `order`, plus one.
        let mut places = vec![0; vertices];
        let mut part = Part { first_vertex: 0, first_index: 0, index_count: 0 };
        for triangle in indices.as_chunks::<3>().0 {
            if self.order.len() + 3 - part.first_vertex > NARROW_VERTICES {
                self.parts.push(part);
                part = Part {
                    first_vertex: self.order.len(),
                    first_index: part.first_index + part.index_count,
                    index_count: 0,
                };
            }
            for &vertex in triangle {
                let place = &mut places[vertex as usize];
                if *place <= part.first_vertex {
                    self.order.push(vertex);
                    *place = self.order.len();
                }
                narrow.extend(((*place - 1 - part.first_vertex) as u16).to_ne_bytes());
            }
            part.index_count += 3;
        }
        self.parts.push(part);
    }
}
