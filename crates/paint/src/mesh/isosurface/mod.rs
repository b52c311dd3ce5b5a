//! Isosurfaces, by marching cubes on all cores.

mod cases;
mod slab;

use super::{Mesh, MeshData, is_far_from_zero};
use crate::volume::placement;
use crate::{Error, Extent3, Filter, Grid3, Result, Scalar, Volume, xyz};
use glam::{DAffine3, DVec3};
use glisk_core::{parallel, reserve};
use slab::{Field, Marcher, Part};

/// A task reads three planes more than it marches, so it should have several.
const MIN_TASK_PLANES: usize = 12;
const MIN_TASK_CELLS: usize = 1 << 17;

impl Mesh {
    /// Creates the surface on which a 3D array that fills `bounds` has the value `level`. Its
    /// normals are smooth, and point to the lower values.
    ///
    /// It is watertight, except that it ends at the centres of the outer cells, and beside NaN. If
    /// no values lie on both sides of the level, it has no triangles.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// let mut values = [0.0; 27];
    /// values[13] = 1.0;
    /// let gem = Mesh::isosurface(Grid3::new(&values, [3, 3, 3]), 0.5, [[0, 0, 0], [3, 3, 3]])?;
    /// assert_eq!(gem.bounds(), Bounds::between([1, 1, 1], [2, 2, 2]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn isosurface<T: Scalar>(
        grid: Grid3<T>,
        level: impl Scalar,
        bounds: impl Into<Extent3>,
    ) -> Result<Self> {
        let level = level.to_f64();
        grid.validate("isosurface")?;
        // Only `f64` can be too small or too large for `f32`, and then the level is as well.
        let gain = if T::SINGLE || !level.is_normal() { 1.0 } else { level.abs().recip() };
        let read_plane = |index: usize, plane: &mut [f32]| {
            let values = &grid.values[index * plane.len()..];
            for (to, value) in plane.iter_mut().zip(values) {
                *to = ((value.to_f64() - level) * gain) as f32;
            }
        };
        march(grid.stored_size(), grid.order, level, bounds.into(), &read_plane)?.build()
    }

    /// Sets each vertex's value, which a colour scale colours, from a 3D array that fills `bounds`.
    /// Outside them the nearest cell is used.
    pub fn sample_values<T: Scalar>(
        &self,
        grid: Grid3<T>,
        bounds: impl Into<Extent3>,
    ) -> Result<()> {
        let (extent, mesh): (Extent3, _) = (bounds.into(), self.drawable()?);
        grid.validate("values")?;
        extent.validate("values")?;
        let (data, mut values) = (mesh.data(), Vec::new());
        reserve("values", &mut values, data.positions.len())?;
        values.resize(data.positions.len(), 0.0);
        let (offset, scale) =
            (data.origin - extent.start, xyz(grid.size) / (extent.end - extent.start));
        let length = parallel::part_length(values.len(), 1 << 13);
        let parts = values.chunks_mut(length).zip(data.positions.chunks(length));
        parallel::for_each(parts, |(values, positions)| {
            for (value, position) in values.iter_mut().zip(positions) {
                *value = grid.sample((position.as_dvec3() + offset) * scale, Filter::Linear);
            }
        });
        drop(mesh);
        self.set_values(&values)
    }
}

impl Volume {
    /// Returns the surface on which it has the value `level`, as [`Mesh::isosurface`] does.
    pub fn isosurface(&self, level: impl Scalar, bounds: impl Into<Extent3>) -> Result<Mesh> {
        let (level, voxels) = (level.to_f64(), &self.voxels);
        let read_plane =
            |index: usize, plane: &mut [f32]| voxels.read(index * plane.len(), level, plane);
        march(voxels.size, self.order, level, bounds.into(), &read_plane)?.build()
    }
}

/// `size` is in the `order` of the values. See [`Field`] for `read_plane`.
fn march(
    size: [usize; 3],
    order: [usize; 3],
    level: f64,
    extent: Extent3,
    read_plane: &(dyn Fn(usize, &mut [f32]) + Sync),
) -> Result<MeshData> {
    extent.validate("isosurface")?;
    if !level.is_finite() {
        let problem = format!("expected a finite number, got {level}");
        return Err(Error::argument("isosurface: level", problem));
    }
    if size.contains(&1) {
        return Err(Error::argument("isosurface", "the array needs two cells along each axis"));
    }
    let from_cells = placement(size, order, extent);
    let (corner, axes) = (from_cells.translation, from_cells.matrix3);
    let is_far = is_far_from_zero(corner, (axes * xyz(size)).abs().max_element());
    let origin = if is_far { corner } else { DVec3::ZERO };
    let first = from_cells.transform_point3(DVec3::splat(0.5)) - origin;
    let unit_axes = axes * (axes * DVec3::ONE).abs().max_element().recip();
    let field = Field {
        size,
        read_plane,
        placement: DAffine3::from_mat3_translation(axes, first).as_affine3a(),
        to_normal: (-unit_axes.inverse().transpose()).as_mat3().into(),
        is_mirrored: unit_axes.determinant() < 0.0,
    };
    let planes = MIN_TASK_PLANES.max(MIN_TASK_CELLS / (size[0] * size[1]));
    let slabs = parallel::ranges(size[2] - 1, planes);
    let parts = parallel::map_with(slabs, Marcher::default, |it, slab| it.march(&field, slab));
    join(parts.into_iter().collect::<Result<_>>()?).map(|data| MeshData { origin, ..data })
}

fn join(parts: Vec<Part>) -> Result<MeshData> {
    let (vertices, mut data) =
        (parts.iter().map(|it| it.positions.len()).sum(), MeshData::default());
    if u32::try_from(vertices).is_err() {
        return Err(Error::argument("isosurface", format!("{vertices} vertices are too many")));
    }
    reserve("isosurface", &mut data.positions, vertices)?;
    reserve("isosurface", &mut data.normals, vertices)?;
    reserve("isosurface", &mut data.indices, parts.iter().map(|it| it.indices.len()).sum())?;
    for part in parts {
        let first = data.positions.len() as u32;
        data.indices.extend(part.indices.iter().map(|index| first + index));
        data.positions.extend(part.positions);
        data.normals.extend(part.normals);
    }
    // With no indices, vertices that NaN has left without triangles would be taken as triangles.
    Ok(if data.indices.is_empty() { MeshData::default() } else { data })
}
