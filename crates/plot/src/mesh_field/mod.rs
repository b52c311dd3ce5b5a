//! Draws a scalar field on a mesh through a colour map.
//!
//! The method depends on the cells' size on screen. Large cells are drawn as triangles
//! (`triangles`). Cells of a few pixels are rasterised on the CPU and drawn as one image
//! (`rasterizer`), which costs about as much as listing their triangles and leaves the GPU almost
//! nothing to do. Cells thinner than a pixel could fall between samples, so they are averaged by
//! area (`average`, or `separable` for an axis-aligned grid).
//!
//! The image is made on all cores: `bins` sorts the cells into bands of rows, and `image` draws
//! each band. To average them instead, a GPU would need a primitive for each cell and a float
//! target to add them in, which ES 2.0 lacks.

mod average;
mod band;
mod bins;
mod coverage;
mod edge_tiles;
mod image;
mod palette;
mod rasterizer;
mod screen_mesh;
mod separable;
mod triangles;

use crate::cells::{Cells, MaskedValues, filtered_layout};
use crate::scratch::scratch;
use bins::CellBins;
use glam::{DAffine2, DVec2};
use glisk_core::{check_memory, recycle};
use glisk_paint::{Blend, Canvas, Color, ColorScale, Colormap, Filter, Rect, Result, Size};
use image::CellImage;
use palette::Palette;
use screen_mesh::{Averaged, ScreenMesh};
use separable::SeparableAverager;
use triangles::Triangulator;

/// The options of [`Plot::mesh_field`](crate::Plot::mesh_field). It draws when dropped.
pub struct MeshFieldCall<'a, C: Cells> {
    canvas: &'a mut Canvas,
    cells: C,
    scale: &'a ColorScale,
    mask: Option<(&'a [bool], Color)>,
    edges: Option<(Size, Color)>,
    filter: Filter,
}

/// The buffers that are reused between calls.
#[derive(Default)]
struct Buffers {
    mesh: ScreenMesh,
    bins: CellBins,
    separable: SeparableAverager,
    image: CellImage,
    triangulator: Triangulator,
    edge_ends: [Vec<DVec2>; 2],
}

impl<'a, C: Cells> MeshFieldCall<'a, C> {
    pub(crate) fn new(canvas: &'a mut Canvas, cells: C, scale: &'a ColorScale) -> Self {
        Self {
            canvas,
            cells,
            scale,
            mask: None,
            edges: None,
            filter: Filter::for_grid_of::<C::Value>(),
        }
    }

    /// Sets how a grid with values at its points is drawn. `Filter::Nearest`, the default for
    /// integers, draws a cell of one colour around each point. `Filter::Linear` interpolates the
    /// values. Triangle meshes always interpolate.
    pub fn filter(&mut self, filter: Filter) -> &mut Self {
        self.filter = filter;
        self
    }

    /// Paints `color` in the cells that touch a value for which `solid` is true.
    pub fn mask(&mut self, solid: &'a [bool], color: Color) -> &mut Self {
        self.mask = Some((solid, color));
        self
    }

    /// Draws the cells' edges as lines.
    pub fn edges(&mut self, width: impl Into<Size>, color: Color) -> &mut Self {
        self.edges = Some((width.into(), color));
        self
    }

    fn draw(&mut self) -> Result<()> {
        let cells = &self.cells;
        let (layout, point) = filtered_layout(cells, self.filter)?;
        let values =
            MaskedValues::new(cells.values(), self.mask.map(|mask| mask.0), "mesh_field: mask")?;
        self.scale.validate()?;
        check_memory("mesh_field: values", values.values.len(), 32)?;
        let view = self.canvas.visible_area();
        let to_device = DAffine2::from_scale(DVec2::splat(self.canvas.scale_factor()))
            * self.canvas.current_transform();
        let to_pixels =
            DAffine2 { translation: to_device.transform_point2(view.center()), ..to_device };
        if view.is_empty() || !to_pixels.inverse().is_finite() {
            return Ok(());
        }
        // Subtract the view's centre in `f64`, so that `f32` pixel positions lose no visible
        // precision.
        let project = |index| to_pixels.transform_point2(point(index) - view.center()).as_vec2();
        let canvas = Rect::between([0, 0], self.canvas.size() * self.canvas.scale_factor());
        let mut pixels = self.canvas.scope();
        pixels.translate(view.center()).transform(to_pixels.inverse());
        // Under an extreme transform, rounding can make the visible area larger than the canvas.
        let visible = pixels.visible_area().intersection(canvas);
        let visible = Rect { min: visible.min.round(), max: visible.max.round() };

        let mut buffers = scratch!(Buffers);
        let Buffers { mesh, bins, separable, image, triangulator, edge_ends } = &mut *buffers;
        let axis_aligned = to_pixels.matrix2.x_axis.y == 0.0 && to_pixels.matrix2.y_axis.x == 0.0;
        let topology =
            mesh.set_points(layout, axis_aligned && cells.is_rectilinear(), visible, project);
        if mesh.pixel_bounds.is_empty() {
            return Ok(());
        }
        mesh.set_values(values, values.fit(self.scale).mapping());

        let map = &self.scale.map;
        // The raster overlaps triangles along its boundary. That is invisible only if it is opaque.
        let opaque = pixels.current_blend() == Blend::Normal && is_opaque(map);
        let fallback_colors =
            [self.scale.nan_color, self.mask.map_or(Color::TRANSPARENT, |mask| mask.1)];
        let use_separable = SeparableAverager::supports(mesh);
        if !use_separable || self.edges.is_some() {
            mesh.expand_grid();
            bins.fill(mesh, topology);
        }
        if use_separable {
            separable.draw(&mut pixels, mesh, &Palette::new(map, fallback_colors))?;
        } else {
            mesh.averaged = bins.choose_averaged(mesh, topology, opaque);
            let unaveraged = match mesh.averaged {
                Averaged::None => mesh.points_in_view.max(bins.thick_count.min(1)),
                Averaged::Thin => bins.thick_count,
                Averaged::All => 0,
            };
            let sampled = opaque && mesh.is_dense(unaveraged);
            let has_image = sampled || mesh.averaged != Averaged::None;
            if sampled {
                mesh.find_cell_lookup();
            }
            if has_image {
                bins.sort_into_bands(mesh);
                image.render(mesh, topology, bins, sampled, &Palette::new(map, fallback_colors));
            }
            if unaveraged > 0 {
                let scale = ColorScale::new(map.clone(), 0..=1);
                let style = triangles::CellStyle { scale: &scale, fallback_colors };
                let edge_tiles = sampled.then_some(&image.edge_tiles);
                triangulator.draw(&mut pixels, mesh, topology, bins, edge_tiles, style);
            }
            if has_image {
                image.draw(&mut pixels)?;
            }
        }
        drop(pixels);

        if let Some((width, color)) = self.edges {
            triangulator.list_edges(topology, bins);
            for (end, points) in edge_ends.iter_mut().enumerate() {
                recycle(points);
                let indices = triangulator.edges.iter().map(|edge| mesh.original_index(edge[end]));
                points.extend(indices.map(point));
            }
            self.canvas.lines(&edge_ends[0], &edge_ends[1]).width(width).color(color);
        }
        Ok(())
    }
}

impl<C: Cells> Drop for MeshFieldCall<'_, C> {
    fn drop(&mut self) {
        let result = self.draw();
        self.canvas.check(result);
    }
}

fn is_opaque(map: &Colormap) -> bool {
    map.texture().current().image().is_some_and(|image| image.is_opaque())
}
