//! Colours the values on cells of any shape.
//!
//! Positions go to the GPU relative to the middle of the view, and values as fractions of the
//! scale. Both offsets come off in `f64`, so `f32` loses nothing that could be seen.

use crate::cells::{Cells, Masked, Sampling, Topology, extent};
use crate::scratch::scratch;
use glam::{DVec2, Vec2};
use glisk_paint::list::recycle;
use glisk_paint::{Canvas, Color, ColorScale, MeshData, Rect, Result, Size};

/// A quad larger than this, in pixels, gets a middle point, which hides the bias of a diagonal.
const LARGE_QUAD: f32 = 12.0;

/// The options of [`Plot::mesh_field`](crate::Plot::mesh_field). It draws when dropped.
pub struct MeshFieldCall<'a, C: Cells> {
    canvas: &'a mut Canvas,
    cells: C,
    scale: &'a ColorScale,
    mask: Option<(&'a [bool], Color)>,
    edges: Option<(Size, Color)>,
}

#[derive(Default)]
struct Work {
    /// Each point, in pixels from the middle of the view.
    placed: Vec<Vec2>,
    /// The corners of triangles that have no value, and whether the mask is why.
    blanks: Vec<(usize, bool)>,
    edges: Vec<[usize; 2]>,
    ends: [Vec<DVec2>; 2],
}

impl<'a, C: Cells> MeshFieldCall<'a, C> {
    pub(crate) fn new(canvas: &'a mut Canvas, cells: C, scale: &'a ColorScale) -> Self {
        Self { canvas, cells, scale, mask: None, edges: None }
    }

    /// Paints `color` in the cells that touch a value for which `solid` is true.
    pub fn mask(&mut self, solid: &'a [bool], color: Color) -> &mut Self {
        self.mask = Some((solid, color));
        self
    }

    /// Outlines the cells.
    pub fn edges(&mut self, width: impl Into<Size>, color: Color) -> &mut Self {
        self.edges = Some((width.into(), color));
        self
    }

    fn draw(&mut self) -> Result<()> {
        let (cells, (topology, sampling)) = (&self.cells, self.cells.layout()?);
        let values = Masked::new(cells.values(), self.mask.map(|mask| mask.0), "mesh_field: mask")?;
        self.scale.validate()?;
        let mapping = match (self.scale.min, self.scale.max) {
            (Some(_), Some(_)) => self.scale.mapping(),
            _ => self.scale.fit(&extent(values.iter(), self.scale.log)).mapping(),
        };
        let fraction = |index| mapping.fraction(values.get(index)).clamp(-1e4, 1e4) as f32;
        let (view, axes) = (self.canvas.visible_area(), self.canvas.current_transform().matrix2);
        let pixels = DVec2::new(axes.x_axis.length(), axes.y_axis.length());
        if view.is_empty() {
            return Ok(());
        }
        let mut work = scratch!(Work);
        let Work { placed, blanks, edges, ends } = &mut *work;
        let count = match topology {
            Topology::Quads([columns, rows]) => columns * rows,
            Topology::Triangles(all) => {
                all.as_flattened().iter().max().map_or(0, |&last| last as usize + 1)
            }
        };
        recycle(placed);
        recycle(blanks);
        recycle(edges);
        placed.extend((0..count).map(|i| ((cells.point(i) - view.center()) * pixels).as_vec2()));
        let shown = Rect::centered([0, 0], view.size() * pixels);
        let mesh = self.canvas.scratch_mesh(|data| {
            if sampling == Sampling::Points {
                // Points that no triangle will use must still be harmless.
                let tame = |point: &Vec2| if point.is_finite() { *point } else { Vec2::ZERO };
                data.positions.extend(placed.iter().map(|point| tame(point).extend(0.0)));
                data.values.extend((0..count).map(|index| fraction(index).max(-1e4)));
            }
            topology.for_each_cell(|cell, ring| {
                let Some(bounds) = bounds(placed, ring).filter(|cell| cell.overlaps(shown)) else {
                    return;
                };
                if self.edges.is_some() {
                    let pairs = ring.iter().zip(ring.iter().cycle().skip(1));
                    edges.extend(pairs.map(|(&a, &b)| [a.min(b), a.max(b)]));
                }
                let own = if sampling == Sampling::Points { ring } else { &[cell] };
                let blank = |value: f64| value.is_nan() || (mapping.log && value <= 0.0);
                if own.iter().any(|&index| blank(values.get(index))) {
                    let solid = own.iter().any(|&index| values.is_solid(index));
                    blanks.extend(fan(ring.len()).map(|corner| (ring[corner], solid)));
                } else if sampling == Sampling::Cells {
                    let first = data.positions.len();
                    data.positions.extend(ring.iter().map(|&point| placed[point].extend(0.0)));
                    data.values.resize(data.positions.len(), fraction(cell));
                    data.indices.extend(fan(ring.len()).map(|corner| (first + corner) as u32));
                } else if ring.len() == 4 && bounds.size().min_element() as f32 > LARGE_QUAD {
                    add_quad_with_middle(data, ring);
                } else {
                    data.indices.extend(fan(ring.len()).map(|corner| ring[corner] as u32));
                }
            });
            if data.indices.is_empty() {
                data.clear();
            }
        });
        let mut local = self.canvas.scope();
        local.translate(view.center());
        let from_pixels = pixels.recip().extend(1.0);
        let whole_map = ColorScale::new(self.scale.map.clone(), 0..=1);
        local.mesh(&mesh).stretch(from_pixels).color_by(&whole_map);
        if !blanks.is_empty() {
            let colors =
                [self.scale.nan_color, self.mask.map_or(Color::TRANSPARENT, |mask| mask.1)];
            let mesh = local.scratch_mesh(|data| {
                data.positions.extend(blanks.iter().map(|&(point, _)| placed[point].extend(0.0)));
                data.colors.extend(blanks.iter().map(|&(_, solid)| colors[usize::from(solid)]));
            });
            local.mesh(&mesh).stretch(from_pixels);
        }
        drop(local);
        if let Some((width, color)) = self.edges {
            edges.sort_unstable();
            edges.dedup();
            for (end, points) in ends.iter_mut().enumerate() {
                recycle(points);
                points.extend(edges.iter().map(|edge| cells.point(edge[end])));
            }
            self.canvas.lines(&ends[0], &ends[1]).width(width).color(color);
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

/// The rectangle round a cell, unless a corner is not finite.
#[inline]
fn bounds(placed: &[Vec2], ring: &[usize]) -> Option<Rect> {
    let (mut min, mut max, mut sum) = (Vec2::INFINITY, Vec2::NEG_INFINITY, Vec2::ZERO);
    for &point in ring {
        (min, max, sum) = (min.min(placed[point]), max.max(placed[point]), sum + placed[point]);
    }
    sum.is_finite().then_some(Rect { min: min.as_dvec2(), max: max.as_dvec2() })
}

/// The corners of the triangles that fill a cell of three or four.
#[inline]
fn fan(corners: usize) -> impl Iterator<Item = usize> {
    [0, 1, 2, 0, 2, 3].into_iter().take(3 * (corners - 2))
}

fn add_quad_with_middle(data: &mut MeshData, ring: &[usize]) {
    let middle = data.positions.len();
    data.positions.push(ring.iter().map(|&point| data.positions[point] / 4.0).sum());
    data.values.push(ring.iter().map(|&point| data.values[point] / 4.0).sum());
    let corners = (0..4).flat_map(|side| [middle, ring[side], ring[(side + 1) % 4]]);
    data.indices.extend(corners.map(|corner| corner as u32));
}
