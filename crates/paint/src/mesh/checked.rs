//! One version of a mesh: its arrays or its heights, and what is derived from them.

use super::data::fit_scale;
use super::{HeightMap, Mesh, MeshData, Normals, edges, normals};
use crate::list::ScaleSnapshot;
use crate::{Bounds, ColorScale, Marks, Point, Result, Scalar, convert};
use glam::{DVec3, Vec3, Vec4};
use glisk_core::{check_memory, lock, parallel, unique_id};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::mem::take;
use std::sync::{Mutex, OnceLock};

/// A mesh's arrays, with the properties derived from them.
#[derive(Clone, Debug, Default)]
pub struct CheckedMesh {
    /// The heights, if the mesh is a surface that has not been edited since.
    pub height_map: Option<HeightMap>,
    /// A height map's are built on first use.
    pub(super) data: OnceLock<MeshData>,
    spare: SpareArrays,
    /// Which arrays are the same as in another version.
    pub revisions: ArrayRevisions,
    /// The bounding box of the stored positions, which are relative to the mesh's origin.
    pub bounds: Bounds,
    /// Whether any vertex colour is translucent.
    pub translucent: bool,
    /// False after an update that left the arrays inconsistent. Such a mesh is never drawn.
    pub(super) valid: bool,
    /// Whether it encloses a volume, so that its back faces cannot be seen from outside.
    pub closed: bool,
    /// Whether it is known to be convex, so that its back faces are all behind its front ones.
    pub convex: bool,
    /// Whether every triangle is known to be flat-shaded, with the same normal at each corner.
    pub faceted: bool,
    /// Whether it is the built-in cube, whose first six triangles face +x, +y and +z.
    pub cube: bool,
    /// Whether it is made of quads, whose diagonals a wireframe leaves out.
    pub(super) quads: bool,
    topology: OnceLock<u64>,
    normals: OnceLock<Normals>,
    tangents: OnceLock<Vec<Vec4>>,
    edges: OnceLock<Marks>,
    /// The cached result of [`Mesh::absolute`].
    pub(super) absolute: OnceLock<Mesh>,
}

/// Each number changes whenever the arrays that it stands for may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArrayRevisions {
    /// The positions, normals and tangents.
    pub positions: usize,
    /// The values.
    pub values: usize,
    /// All the other arrays.
    pub others: usize,
}

impl ArrayRevisions {
    fn new() -> Self {
        let revision = unique_id();
        Self { positions: revision, values: revision, others: revision }
    }
}

/// An earlier version's arrays, whose memory a height map's can reuse. A clone is empty.
#[derive(Debug, Default)]
struct SpareArrays(Mutex<MeshData>);

impl Clone for SpareArrays {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl CheckedMesh {
    pub(super) fn new(data: MeshData) -> Result<Self> {
        let mut mesh = Self::default();
        mesh.set_data(data).map(|()| mesh)
    }

    /// `spare` is memory for the full arrays, should they be needed.
    pub(super) fn of_height_map(map: HeightMap, spare: MeshData) -> Self {
        Self {
            bounds: map.bounds,
            height_map: Some(map),
            spare: SpareArrays(spare.into()),
            revisions: ArrayRevisions::new(),
            valid: true,
            ..Self::default()
        }
    }

    pub(super) fn validate(data: &MeshData) -> Result<()> {
        data.validate()?;
        Self::check_room_for_normals(data)
    }

    /// Missing normals are computed later, where an error cannot be returned.
    fn check_room_for_normals(data: &MeshData) -> Result<()> {
        check_memory("mesh", if data.normals.is_empty() { data.triangle_count() } else { 0 }, 64)
    }

    /// Validates `data` and takes it, even if it is invalid. All that was derived is reset.
    pub(super) fn set_data(&mut self, data: MeshData) -> Result<()> {
        let result = Self::validate(&data);
        *self = Self {
            revisions: ArrayRevisions::new(),
            bounds: bounds_of(&data.positions),
            translucent: data.colors.iter().any(|color| color.a < 255),
            valid: result.is_ok(),
            data: data.into(),
            ..Self::default()
        };
        result
    }

    fn take_data(&mut self) -> MeshData {
        self.data();
        self.height_map = None;
        self.data.take().unwrap_or_default()
    }

    pub(super) fn update(&mut self, edit: impl FnOnce(&mut MeshData)) -> Result<()> {
        // If `edit` panics, the arrays stay in the mesh, and are validated when it is drawn.
        *self = Self { data: self.take_data().into(), ..Self::default() };
        self.data.get_mut().map(edit);
        let data = self.take_data();
        self.set_data(data)
    }

    /// There must be as many `positions` as before.
    pub(super) fn set_positions<P: Point<3>>(&mut self, positions: &[P]) -> Result<()> {
        let mut data = self.take_data();
        data.normals.clear();
        data.tangents.clear();
        data.replace_positions(positions);
        if !self.valid || Self::check_room_for_normals(&data).is_err() {
            return self.set_data(data);
        }
        let (bounds, revisions) = (bounds_of(&data.positions), self.revisions);
        let revisions = ArrayRevisions { positions: unique_id(), ..revisions };
        *self = Self { bounds, revisions, ..self.with_same_indices(data) };
        Ok(())
    }

    /// There must be one of `values` for each vertex.
    pub(super) fn set_values<T: Scalar>(&mut self, values: &[T]) -> Result<()> {
        let mut data = self.take_data();
        data.replace_values(values);
        if !self.valid {
            return self.set_data(data);
        }
        *self = Self {
            revisions: ArrayRevisions { values: unique_id(), ..self.revisions },
            bounds: self.bounds,
            normals: take(&mut self.normals),
            tangents: take(&mut self.tangents),
            ..self.with_same_indices(data)
        };
        Ok(())
    }

    /// A mesh of `data`, which is valid and has this mesh's indices and colours.
    fn with_same_indices(&self, data: MeshData) -> Self {
        let (topology, translucent) = (self.topology.clone(), self.translucent);
        Self { data: data.into(), topology, translucent, valid: true, ..Self::default() }
    }

    /// Returns the arrays. For a height map, the first call builds them.
    #[inline]
    pub fn data(&self) -> &MeshData {
        self.data.get_or_init(|| match &self.height_map {
            Some(map) => map.expand(take(&mut lock(&self.spare.0))),
            None => MeshData::default(),
        })
    }

    /// Returns the number of vertices.
    pub fn vertex_count(&self) -> usize {
        (self.height_map.as_ref())
            .map_or_else(|| self.data().positions.len(), |it| it.heights.len())
    }

    /// Returns the number of triangles, counting any at a height map's holes.
    pub fn max_triangle_count(&self) -> usize {
        match &self.height_map {
            Some(HeightMap { size: [columns, rows], .. }) => 2 * (columns - 1) * (rows - 1),
            None => self.data().triangle_count(),
        }
    }

    /// Returns [`MeshData::origin`].
    #[inline]
    pub fn origin(&self) -> DVec3 {
        self.height_map.as_ref().map_or_else(|| self.data().origin, |map| map.origin)
    }

    /// Returns [`MeshData::values`], and their offset.
    pub(crate) fn values(&self) -> (&[f32], f64) {
        match &self.height_map {
            Some(map) => (&map.heights, map.origin.y),
            None => (&self.data().values, self.data().value_offset),
        }
    }

    /// Whether the vertices have colours.
    pub fn has_colors(&self) -> bool {
        self.height_map.is_none() && !self.data().colors.is_empty()
    }

    /// Whether the vertices have texture coordinates.
    pub(crate) fn has_uvs(&self) -> bool {
        self.height_map.is_some() || !self.data().uvs.is_empty()
    }

    /// Fits `scale` to the values.
    pub(crate) fn fit_scale(&self, scale: &ColorScale) -> Result<ScaleSnapshot> {
        let (values, offset) = self.values();
        fit_scale(scale, values, offset)
    }

    /// Returns a hash of the indices and the vertex count. It stays the same if the vertices only
    /// move.
    pub fn topology(&self) -> u64 {
        *self.topology.get_or_init(|| {
            let parts = convert::chunks(&self.data().indices).enumerate();
            let hash = |part: (usize, &[u32])| FxBuildHasher.hash_one(part);
            let indices = parallel::fold(parts, hash, 0, u64::wrapping_add);
            FxBuildHasher.hash_one((indices, self.vertex_count()))
        })
    }

    /// Returns normals computed from the faces, or `None` if the mesh has its own.
    pub fn computed_normals(&self) -> Option<&Normals> {
        let data = self.data();
        data.normals.is_empty().then(|| self.normals.get_or_init(|| data.compute_normals()))
    }

    /// Returns a tangent for each position: the mesh's own, or else computed from its texture
    /// coordinates.
    pub fn tangents(&self) -> &[Vec4] {
        match &self.data().tangents[..] {
            [] => self.tangents.get_or_init(|| normals::tangents(self.data())),
            tangents => tangents,
        }
    }

    pub(crate) fn edges(&self) -> Result<&Marks> {
        if self.edges.get().is_none() {
            check_memory("wireframe", self.data().triangle_count(), 192)?;
        }
        Ok(self.edges.get_or_init(|| edges::lines(self.data(), self.quads)))
    }

    /// An estimate of the bytes in its arrays.
    pub(crate) fn bytes(&self) -> usize {
        let heights = self.height_map.as_ref().map_or(0, |map| size_of_val(&map.heights[..]));
        heights + self.data.get().map_or(0, |it| 32 * it.positions.len() + 4 * it.indices.len())
    }
}

fn bounds_of(positions: &[Vec3]) -> Bounds {
    let measure = |part: &[Vec3]| Bounds::around_f32(part.iter().copied());
    parallel::fold(convert::chunks(positions), measure, Bounds::EMPTY, Bounds::union)
}
