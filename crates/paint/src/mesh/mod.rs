//! Triangle meshes.

mod checked;
mod closed;
mod data;
mod edges;
mod grid;
mod height_map;
mod isosurface;
mod normals;
mod pool;
mod solids;
mod vertex_color;

pub use checked::{ArrayRevisions, CheckedMesh};
pub(crate) use data::is_far_from_zero;
pub use data::{Attribute, MeshData};
pub use height_map::HeightMap;
pub use normals::Normals;
pub use pool::MeshPool;
pub use solids::{Detail, Solid, SolidMeshes};
pub use vertex_color::VertexColor;

use crate::{Bounds, Point, Result, Scalar};
use glam::{DAffine3, DVec3};
use glisk_core::{Shared, Version, check_length};
use std::sync::Arc;

/// A triangle mesh. Clones share their arrays, which a renderer uploads on first use and after each
/// update.
///
/// ```
/// # use glisk_paint::*;
/// let corners = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]];
/// let square = MeshData::new(&corners).indices(&[0, 1, 2, 2, 3, 0]).build()?;
/// square.update(|data| data.positions[0].z = 0.5)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh(pub(crate) Shared<CheckedMesh>);

impl Mesh {
    /// Creates a mesh. Returns an error if the arrays' lengths disagree or an index is out of
    /// range.
    pub fn new(data: MeshData) -> Result<Self> {
        CheckedMesh::new(data).map(|mesh| Self(Shared::new(mesh)))
    }

    /// Edits the arrays in place. If that leaves them inconsistent it returns an error, and the
    /// mesh cannot be drawn until another update fixes them.
    pub fn update(&self, edit: impl FnOnce(&mut MeshData)) -> Result<()> {
        self.0.update(|mesh| mesh.update(edit))
    }

    /// Replaces the vertex positions. Any normals and tangents are discarded and recomputed.
    /// Returns an error if the number of positions differs from before.
    pub fn set_positions<P: Point<3>>(&self, positions: &[P]) -> Result<()> {
        let count = self.current().vertex_count();
        check_length("mesh: positions", positions.len(), count, "vertices")?;
        self.0.update(|mesh| mesh.set_positions(positions))
    }

    /// Replaces the scalar values that a colour scale colours. Returns an error unless there is one
    /// for each vertex.
    pub fn set_values<T: Scalar>(&self, values: &[T]) -> Result<()> {
        let count = self.current().vertex_count();
        check_length("mesh: values", values.len(), count, "vertices")?;
        self.0.update(|mesh| mesh.set_values(values))
    }

    /// Returns the bounding box of the vertices.
    pub fn bounds(&self) -> Bounds {
        let mesh = self.current();
        mesh.bounds.transformed(DAffine3::from_translation(mesh.origin()))
    }

    /// Returns the mesh with its origin and value offset added into the arrays. Users' shaders and
    /// skinning need this, because they read the arrays directly.
    pub(crate) fn absolute(&self) -> Self {
        let mesh = self.current();
        if mesh.origin() == DVec3::ZERO && mesh.values().1 == 0.0 {
            return self.clone();
        }
        let convert = || {
            let (mut data, mut copy) = (mesh.data().clone(), CheckedMesh::default());
            data.remove_origin();
            data.remove_value_offset();
            // Any error is reported again when the mesh is drawn.
            let _ = copy.set_data(data);
            Self(Shared::new(copy))
        };
        mesh.absolute.get_or_init(convert).clone()
    }

    /// Returns the revision of [`current`](Self::current), without locking.
    #[doc(hidden)]
    #[inline]
    pub fn revision(&self) -> usize {
        self.0.revision()
    }

    /// Returns the current version of the arrays.
    #[doc(hidden)]
    pub fn current(&self) -> Arc<Version<CheckedMesh>> {
        self.0.current()
    }

    /// Returns the current version of the arrays, or an error if they are inconsistent.
    pub(crate) fn drawable(&self) -> Result<Arc<Version<CheckedMesh>>> {
        let mesh = self.current();
        if !mesh.valid {
            CheckedMesh::validate(mesh.data())?;
        }
        Ok(mesh)
    }
}

impl Default for Mesh {
    /// A mesh with no triangles.
    fn default() -> Self {
        Self(Shared::new(CheckedMesh::default()))
    }
}
