//! Draws cells as triangles, and lists their edges.

use super::bins::CellBins;
use super::edge_tiles::EdgeTiles;
use super::screen_mesh::{Cell, MAX_FRACTION, ScreenMesh};
use crate::cells::Topology;
use glam::{Vec2, Vec3};
use glisk_core::recycle;
use glisk_paint::{Canvas, Color, ColorScale, MeshData};

/// How cells are coloured.
pub struct CellStyle<'a> {
    /// The colour scale, over fractions from 0 to 1.
    pub scale: &'a ColorScale,
    /// The colours of cells with a missing value, and of cells with a masked one.
    pub fallback_colors: [Color; 2],
}

#[derive(Default)]
pub struct Triangulator {
    /// The point indices of each edge in view.
    pub edges: Vec<[usize; 2]>,
    /// The point index and colour of each triangle vertex, for cells with a missing or masked
    /// value.
    fallback_vertices: Vec<(usize, Color)>,
}

impl Triangulator {
    /// Draws the cells in view as triangles, except those that are averaged. If the mesh was
    /// rasterised, with `edge_tiles`, it draws only those that were left out.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        mesh: &ScreenMesh,
        topology: Topology,
        bins: &mut CellBins,
        edge_tiles: Option<&EdgeTiles>,
        style: CellStyle,
    ) {
        let fallback_vertices = &mut self.fallback_vertices;
        recycle(fallback_vertices);
        let cells = bins.cells_left(mesh, topology, edge_tiles);
        let shares_vertices =
            !mesh.per_cell && edge_tiles.is_none() && mesh.points_in_view * 4 >= mesh.points.len();
        let triangle_mesh = canvas.scratch_mesh(|data| {
            if shares_vertices {
                // Every point goes into the mesh, so even those that no triangle uses must be
                // finite.
                let sanitize = |point: &Vec2| if point.is_finite() { *point } else { Vec2::ZERO };
                data.positions.extend(mesh.points.iter().map(|point| sanitize(point).extend(0.0)));
                let fractions = &mesh.fractions[..mesh.points.len()];
                data.values.extend(fractions.iter().map(|fraction| fraction.max(-MAX_FRACTION)));
            }
            for cells in cells {
                topology.for_each_cell(
                    cells,
                    #[inline(always)]
                    |cell_index, indices| {
                        let cell = mesh.cell(cell_index, indices);
                        if cell.fractions.is_finite() {
                            return add_cell(data, &cell, indices, shares_vertices);
                        }
                        let color = style.fallback_colors[usize::from(cell.is_masked())];
                        let corners = fan(indices.len()).filter(|_| color.a > 0);
                        fallback_vertices.extend(corners.map(|corner| (indices[corner], color)));
                    },
                );
            }
            if data.indices.is_empty() {
                data.clear();
            }
        });
        canvas.mesh(&triangle_mesh).color_by(style.scale);
        if !fallback_vertices.is_empty() {
            let triangle_mesh = canvas.scratch_mesh(|data| {
                data.positions.extend(
                    fallback_vertices.iter().map(|vertex| mesh.points[vertex.0].extend(0.0)),
                );
                data.colors.extend(fallback_vertices.iter().map(|vertex| vertex.1));
            });
            canvas.mesh(&triangle_mesh);
        }
    }

    /// Fills `edges`.
    pub fn list_edges(&mut self, topology: Topology, bins: &CellBins) {
        recycle(&mut self.edges);
        for run in bins.runs() {
            topology.for_each_cell(run.cells.clone(), |_, indices| {
                let pairs = indices.iter().zip(indices.iter().cycle().skip(1));
                self.edges.extend(pairs.map(|(&a, &b)| [a.min(b), a.max(b)]));
            });
        }
        self.edges.sort_unstable();
        self.edges.dedup();
    }
}

/// Returns the corner indices of the triangle fan that fills a triangle or a quad.
#[inline]
fn fan(corner_count: usize) -> impl Iterator<Item = usize> {
    [0, 1, 2, 0, 2, 3].into_iter().take(3 * (corner_count - 2))
}

#[inline(always)]
fn add_cell(data: &mut MeshData, cell: &Cell, indices: &[usize], shares_vertices: bool) {
    let first = data.positions.len();
    let vertex =
        |corner: usize| (if shares_vertices { indices[corner] } else { first + corner }) as u32;
    if !shares_vertices {
        data.positions.extend((0..indices.len()).map(|i| Vec3::new(cell.xs[i], cell.ys[i], 0.0)));
        data.values.extend_from_slice(&cell.fractions.to_array()[..indices.len()]);
    }
    if cell.is_flat || indices.len() == 3 || !cell.is_large() {
        return data.indices.extend(fan(indices.len()).map(vertex));
    }
    let middle = data.positions.len() as u32;
    let [x, y, fraction] =
        [cell.xs, cell.ys, cell.fractions].map(|lanes| (lanes / 4.0).element_sum());
    data.positions.push(Vec3::new(x, y, 0.0));
    data.values.push(fraction);
    data.indices.extend((0..4).flat_map(|side| [middle, vertex(side), vertex((side + 1) % 4)]));
}
