//! Re-indexing vertices: welding those that are equal, splitting those that are shared, and
//! dropping those that are unused.

use glisk_paint::glam::Vec2;
use glisk_paint::{Color, MeshData};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Marks a missing index.
pub const NO_INDEX: u32 = u32::MAX;

/// Welds vertices: gives each distinct key an index, in order of first appearance.
pub struct Welder<K> {
    indices: FxHashMap<K, u32>,
    /// The distinct keys, in index order.
    pub keys: Vec<K>,
}

impl<K: Copy + Eq + Hash> Welder<K> {
    pub fn with_capacity(capacity: usize) -> Self {
        let indices = FxHashMap::with_capacity_and_hasher(capacity, Default::default());
        Self { indices, keys: Vec::with_capacity(capacity) }
    }

    /// Returns the index of `key`, adding the key if it is new.
    #[inline]
    pub fn index_of(&mut self, key: K) -> u32 {
        *self.indices.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }
}

/// Drops the vertices that an index list does not use. Reuse one compactor for all the meshes of a
/// file: each call then takes time proportional to its index list, not to the shared vertex list.
#[derive(Default)]
pub struct Compactor {
    /// The new index of each old one. Between calls, every entry is `NO_INDEX`.
    remap: Vec<u32>,
}

impl Compactor {
    /// Returns the old indices of the used vertices, and rewrites `indices` to point into that
    /// list. Every index must be below `count`.
    pub fn compact(&mut self, indices: &mut [u32], count: usize) -> Vec<u32> {
        self.remap.resize(count.max(self.remap.len()), NO_INDEX);
        let mut used = Vec::with_capacity(count.min(indices.len()));
        for index in indices {
            let new_index = &mut self.remap[*index as usize];
            if *new_index == NO_INDEX {
                *new_index = used.len() as u32;
                used.push(*index);
            }
            *index = *new_index;
        }
        used.iter().for_each(|&index| self.remap[index as usize] = NO_INDEX);
        used
    }
}

/// Whether `indices` refer to every one of `count` vertices.
pub fn uses_all(indices: &[u32], count: usize) -> bool {
    indices.len() >= count && {
        let mut is_used = vec![false; count];
        indices.iter().for_each(|&index| is_used[index as usize] = true);
        !is_used.contains(&false)
    }
}

/// Returns the entries of `values` at `indices`. An empty `values` is an absent attribute, and
/// gives an empty list.
pub fn gather<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    match values {
        [] => Vec::new(),
        _ => indices.iter().map(|&index| values[index as usize]).collect(),
    }
}

/// Drops the vertices of an indexed mesh that no triangle uses.
pub fn drop_unused(mut mesh: MeshData) -> MeshData {
    let count = mesh.positions.len();
    if uses_all(&mesh.indices, count) {
        return mesh;
    }
    let mut indices = std::mem::take(&mut mesh.indices);
    let used = Compactor::default().compact(&mut indices, count);
    select(&mesh, &used, indices)
}

/// Computes the normals of an indexed mesh. Call it before [`split`], so that shading is continuous
/// across seams.
pub fn add_normals(mesh: &mut MeshData) {
    let computed = mesh.compute_normals();
    let indices = std::mem::take(&mut mesh.indices);
    let indices = if computed.indices.is_empty() { indices } else { computed.indices };
    let all: Vec<u32> = (0..mesh.positions.len() as u32).chain(computed.copies).collect();
    *mesh = MeshData { normals: computed.normals, ..select(mesh, &all, indices) };
}

/// A triangle's corner: its vertex, with a texture coordinate and a colour of its own.
pub type Corner = (u32, Vec2, Color);

/// Builds a mesh with one vertex for each distinct corner. The flags say which of the corners'
/// attributes replace those of `vertices`.
pub fn split(
    vertices: &MeshData,
    corners: impl Iterator<Item = Corner>,
    has_uvs: bool,
    has_colors: bool,
) -> MeshData {
    let mut welder = Welder::with_capacity(corners.size_hint().0 / 3);
    let weld = |(vertex, uv, color): Corner| {
        welder.index_of((vertex, uv.to_array().map(f32::to_bits), color))
    };
    let indices = corners.map(weld).collect();
    let used: Vec<u32> = welder.keys.iter().map(|key| key.0).collect();
    let mut mesh = select(vertices, &used, indices);
    if has_uvs {
        mesh.uvs = welder.keys.iter().map(|key| key.1.map(f32::from_bits).into()).collect();
    }
    if has_colors {
        mesh.colors = welder.keys.iter().map(|key| key.2).collect();
    }
    mesh
}

/// Builds a mesh from the vertices listed in `used`. `indices` point into that list.
fn select(vertices: &MeshData, used: &[u32], indices: Vec<u32>) -> MeshData {
    MeshData {
        positions: gather(&vertices.positions, used),
        normals: gather(&vertices.normals, used),
        colors: gather(&vertices.colors, used),
        uvs: gather(&vertices.uvs, used),
        indices,
        origin: vertices.origin,
        crease_angle: vertices.crease_angle,
        ..MeshData::default()
    }
}
