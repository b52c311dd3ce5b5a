//! Meshes over grids: height surfaces, and any other sheet of points.

use super::{Mesh, MeshData};
use crate::{Error, Grid, Point, Rect, Result, Scalar};
use glam::{DVec2, Vec3, dvec2, vec3};

/// Two triangles for each cell of a grid of vertices. Each starts with the cell's diagonal.
pub(super) fn grid_indices([columns, rows]: [u32; 2]) -> impl Iterator<Item = u32> {
    let cells =
        (1..rows).flat_map(move |row| (1..columns).map(move |column| row * columns + column));
    cells.flat_map(move |last| {
        let first = last - columns - 1;
        [last, first, last - 1, first, last, first + 1]
    })
}

impl MeshData {
    /// A sheet through `points`, which come row by row in a grid of `[columns, rows]`.
    pub fn grid<P: Point<3>>(points: &[P], size: [usize; 2]) -> Result<Self> {
        if size[0].checked_mul(size[1]) != Some(points.len()) {
            let problem = format!(
                "a size of {} x {} does not match {} points",
                size[0],
                size[1],
                points.len()
            );
            return Err(Error::argument("mesh: grid", problem));
        }
        let mut data = Self::new(points);
        data.connect_grid(size);
        Ok(data)
    }

    /// Makes these arrays a surface whose y is `heights`, over the x and z of `area`. The heights
    /// are also its values, and cells with one that is not finite are left out. Use it inside
    /// [`Mesh::update`] for a surface that moves.
    pub fn set_surface<T: Scalar>(
        &mut self,
        heights: Grid<T>,
        area: impl Into<Rect>,
    ) -> Result<()> {
        heights.validate("surface: heights")?;
        let (area, [columns, rows]) = (area.into(), heights.size);
        let step = (area.size() / steps(heights.size)).as_vec2();
        self.clear();
        self.values.extend(heights.values.iter().map(|height| height.to_f64() as f32));
        let (corner, values) = (area.min.as_vec2(), &self.values);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let here = row * columns + column;
            // From both neighbours where it has them, and else from one.
            let slope = |stride: usize, before: bool, after: bool, spacing: f32| {
                let usable =
                    |exists: bool, other: usize| usize::from(exists && values[other].is_finite());
                let (back, ahead) =
                    (usable(before, here.wrapping_sub(stride)), usable(after, here + stride));
                (values[here + ahead * stride] - values[here - back * stride])
                    / (spacing * (back + ahead).max(1) as f32)
            };
            let along_x = slope(1, column > 0, column + 1 < columns, step.x);
            let along_z = slope(columns, row > 0, row + 1 < rows, step.y);
            self.positions.push(vec3(
                corner.x + step.x * column as f32,
                values[here],
                corner.y + step.y * row as f32,
            ));
            self.normals.push(vec3(-along_x, 1.0, -along_z).normalize_or(Vec3::Y));
        }
        self.connect_grid(heights.size);
        Ok(())
    }

    fn connect_grid(&mut self, [columns, rows]: [usize; 2]) {
        let (positions, scale) = (&self.positions, steps([columns, rows]).recip());
        for row in 0..rows.min(positions.len()) {
            self.uvs.extend(
                (0..columns).map(|column| (dvec2(column as f64, row as f64) * scale).as_vec2()),
            );
        }
        if !positions.is_empty() {
            self.indices.extend(grid_indices([columns as u32, rows as u32]));
        }
        if !positions.iter().all(|position| position.is_finite()) {
            let whole = |corners: &&[u32]| {
                corners.iter().all(|&corner| positions[corner as usize].is_finite())
            };
            self.indices = self.indices.chunks(3).filter(whole).flatten().copied().collect();
        }
        // With no indices the positions would be read as loose triangles.
        if self.indices.is_empty() && !positions.is_empty() {
            self.indices.extend([0; 3]);
        }
    }
}

fn steps(size: [usize; 2]) -> DVec2 {
    DVec2::from(size.map(|count| count.saturating_sub(1).max(1) as f64))
}

impl Mesh {
    /// A height surface; see [`MeshData::set_surface`].
    pub fn surface<T: Scalar>(heights: Grid<T>, area: impl Into<Rect>) -> Result<Self> {
        let mut data = MeshData::default();
        data.set_surface(heights, area)?;
        data.build()
    }
}
