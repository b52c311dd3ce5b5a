//! Scalar fields. One that is larger than a texture is drawn in tiles. Each tile's texture has a
//! border of one cell, so that interpolation runs across the seams.

use crate::compat::fixed_point;
use crate::destination::Destination;
use crate::device::{
    Blending, Format, GpuTexture, PipelineState, RenderTarget, Source, TargetDescriptor,
};
use crate::passes::Painter;
use crate::passes::quad::QuadVertex;
use crate::resources::{Resources, gpu_arrays::Window};
use crate::shaders::{Family, Feature, Uniform, Variant};
use glam::{BVec2, DAffine2, DVec2};
use glisk_paint::list::{Array, Averaging, FieldColors, FieldDraw, cell_pixels, snapped};
use glisk_paint::{Blend, Filter, GlLevel, Rect, Result, Sampler, xy};
use std::ops::Range;
use std::rc::Rc;

/// A range of columns and a range of rows.
type CellRanges = [Range<usize>; 2];

/// A grid of cells or texels, and where it is drawn.
#[derive(Clone, Copy)]
struct Placed {
    size: [usize; 2],
    to_pixels: DAffine2,
    /// An axis-aligned grid is snapped to whole pixels, and has hard edges.
    hard_edges: bool,
}

impl Painter<'_> {
    pub(in crate::passes) fn draw_field(&mut self, field: &FieldDraw) -> Result<()> {
        let limit = self.device.limits.texture_size as usize;
        // The list may have been recorded for another renderer.
        let fits = |it: &Averaging| it.size().iter().chain(&field.size).all(|&side| side <= limit);
        if let Some(averaging) =
            field.averaging.filter(|it| self.device.info.level == GlLevel::Gl3 && fits(it))
        {
            return self.draw_fine_field(field, averaging);
        }
        let placed = self.place_field(field.size, field.placement);
        let (variant, sampler) = self.field_variant(field, field.filter);
        self.use_field_program(variant, field, placed.hard_edges)?;
        let tile_ranges = |length: usize| {
            let step = if length <= limit { limit } else { limit - 2 };
            (0..length).step_by(step).map(move |start| start..(start + step).min(length))
        };
        for rows in tile_ranges(field.size[1]) {
            for columns in tile_ranges(field.size[0]) {
                let tile = [columns, rows.clone()];
                let bordered = [0, 1].map(|axis| {
                    tile[axis].start.saturating_sub(1)..(tile[axis].end + 1).min(field.size[axis])
                });
                if let Some(quad) = self.tile_quad(placed, &tile, &bordered) {
                    self.upload_field_tile(field, bordered, sampler)?;
                    self.draw_quad(quad);
                }
            }
        }
        Ok(())
    }

    /// Draws a field whose cells are smaller than pixels, through an image of their mean colours.
    fn draw_fine_field(&mut self, field: &FieldDraw, averaging: Averaging) -> Result<()> {
        let placed = self.place_field(averaging.size(), averaging.placement);
        let whole = placed.size.map(|side| 0..side);
        let Some(quad) = self.tile_quad(placed, &whole, &whole) else { return Ok(()) };
        let (destination, clip, blend) = (self.destination, self.clip, self.blend);
        self.blend = Blend::Normal;
        let image = self.average_field(field, averaging);
        self.bind(destination, clip);
        self.blend = blend;
        let (image, variant) = (image?, Variant::new(Family::Field).with(Feature::Averaged, true));
        self.use_field_program(variant, field, placed.hard_edges)?;
        let sampler = Sampler { filter: averaging.filter, ..GpuTexture::NEAREST };
        self.device.set_texture(Uniform::Texture0, &image.colors[0], sampler);
        self.draw_quad(quad);
        Ok(())
    }

    /// Draws the image of `averaging` into a temporary target, with its first row at the bottom.
    fn average_field(
        &mut self,
        field: &FieldDraw,
        averaging: Averaging,
    ) -> Result<Rc<RenderTarget>> {
        let size = averaging.size().map(|side| side as u32);
        let descriptor = TargetDescriptor::with_size(size);
        let target = self.resources.target_pool.get(self.device, descriptor, 0)?;
        self.bind_unclipped(Destination::whole(target.framebuffer, size));
        let is_sampled = averaging.bins.iter().any(|bins| !bins.minified);
        let (variant, sampler) =
            self.field_variant(field, if is_sampled { field.filter } else { Filter::Nearest });
        self.use_field_program(variant.with(Feature::Averaging, true), field, false)?;
        self.device.set_pipeline(PipelineState::for_2d(Blending::Replace));
        let [x, y] = averaging.bins;
        let bins = [
            [x.start, y.start, x.step, y.step],
            [x.ends[0], y.ends[0], x.ends[1], y.ends[1]],
            [size[0].into(), size[1].into(), x.minified.into(), y.minified.into()],
        ];
        self.device.set_uniform(Uniform::Bins, bins.map(|it| it.map(|n| n as f32)).as_flattened());
        self.upload_field_tile(field, field.size.map(|side| 0..side), sampler)?;
        let corners = self.destination.area.corners();
        self.draw_quad(
            corners.map(|at| QuadVertex { position: at.as_vec2(), ..Default::default() }),
        );
        Ok(target)
    }

    /// Narrows the clip to a grid with hard edges.
    fn place_field(&mut self, size: [usize; 2], to_pixels: DAffine2) -> Placed {
        let snapped = snapped(Rect::between([0, 0], size), to_pixels);
        snapped.into_iter().for_each(|pixels| self.intersect_clip(pixels));
        Placed { size, to_pixels, hard_edges: snapped.is_some() }
    }

    /// The program that reads the field's cells with `filter`, and the sampler that it needs.
    fn field_variant(&self, field: &FieldDraw, filter: Filter) -> (Variant, Sampler) {
        let (capabilities, linear) = (self.device.capabilities, filter == Filter::Linear);
        let variant = match field.colors {
            FieldColors::Mapped { has_gaps, .. } => Variant::new(Family::Field)
                .with(Feature::FixedPoint, !capabilities.float_textures)
                .with(Feature::Interpolate, linear && (has_gaps || !capabilities.float_filtering))
                .with(Feature::Gaps, has_gaps),
            FieldColors::Averaged { .. } => {
                Variant::new(Family::Field).with(Feature::Averaged, true)
            }
        };
        let sampler_filters = linear && !variant.has(Feature::Interpolate);
        (variant, if sampler_filters { GpuTexture::LINEAR } else { GpuTexture::NEAREST })
    }

    fn use_field_program(
        &mut self,
        variant: Variant,
        field: &FieldDraw,
        hard_edges: bool,
    ) -> Result<()> {
        let opaque_colors = match &field.colors {
            FieldColors::Mapped { scale, has_gaps, .. } => {
                scale.colormap.data.is_opaque() && !has_gaps
            }
            FieldColors::Averaged { opaque } => *opaque,
        };
        // Then each pixel is either replaced or untouched, so blending can be off.
        let opaque =
            hard_edges && opaque_colors && !self.has_rotated_clip() && self.blend == Blend::Normal;
        self.use_variant(variant.with(Feature::Opaque, opaque))?;
        if let FieldColors::Mapped { scale, mask_color, .. } = &field.colors {
            self.set_color_scale(scale)?;
            self.device.set_uniform(Uniform::Color, &mask_color.to_floats());
        }
        let blending = if opaque { Blending::Replace } else { self.blending() };
        self.device.set_pipeline(PipelineState::for_2d(blending));
        Ok(())
    }

    /// The quad that shows the cells of `tile`, from a texture of those in `stored`. `None` if it is
    /// outside the clip.
    fn tile_quad(
        &self,
        placed: Placed,
        tile: &CellRanges,
        stored: &CellRanges,
    ) -> Option<[QuadVertex; 4]> {
        let (cell_pixels, size) = (cell_pixels(placed.to_pixels), xy(placed.size));
        // The field's outer edges, unlike its seams, get half a pixel of margin for antialiasing.
        // Hard edges are moved out by one more pixel, and the clip then cuts them.
        let outset = f64::from(placed.hard_edges);
        let margin =
            |outer: BVec2| DVec2::select(outer, (0.499 + outset) / cell_pixels, DVec2::ZERO);
        let [start, end] = [xy([tile[0].start, tile[1].start]), xy([tile[0].end, tile[1].end])];
        let quad = Rect {
            min: start - margin(start.cmpeq(DVec2::ZERO)),
            max: end + margin(end.cmpeq(size)),
        };
        let quad =
            quad.intersection(self.clip.rect.inset(-1).transformed(placed.to_pixels.inverse()));
        let first_cell = xy(stored.each_ref().map(|range| range.start));
        let texture_size = xy(stored.each_ref().map(|range| range.len()));
        (!quad.is_empty()).then(|| {
            quad.corners().map(|cell| QuadVertex {
                position: placed.to_pixels.transform_point2(cell).as_vec2(),
                uv: ((cell - first_cell) / texture_size).as_vec2(),
                edge_distances: [cell, size - cell]
                    .map(|cells| (cells * cell_pixels + 2.0 * outset).as_vec2()),
            })
        })
    }

    /// Uploads some of the field's cells, and gives them to the program in use.
    fn upload_field_tile(
        &mut self,
        field: &FieldDraw,
        [columns, rows]: CellRanges,
        sampler: Sampler,
    ) -> Result<()> {
        let (width, size) = (field.size[0], [columns.len() as u32, rows.len() as u32]);
        let (format, needs_fixed_point) = match field.colors {
            FieldColors::Averaged { .. } => (Format::Rgba8, false),
            FieldColors::Mapped { .. } if self.device.capabilities.float_textures => {
                (Format::R32Float, false)
            }
            FieldColors::Mapped { .. } => (Format::Rgba8, true),
        };
        let (cells, stride) = (field.cells.floats_at_hand(&self.list.floats), size_of::<f32>());
        let source = match field.cells {
            Array::Gpu(_) => Source::Bytes(&[]),
            _ => self.resources.array_source(self.device, &field.cells, &cells, stride, false)?,
        };
        let Resources { field_tiles, gpu_arrays, built_in_programs, staging, .. } = self.resources;
        let texture = field_tiles.next(self.device, size, format)?;
        let first = (rows.start * width + columns.start) * stride;
        match (source, &field.cells) {
            (_, Array::Gpu(floats)) => {
                let window = Window { first: [columns.start, rows.start], ..Window::WHOLE };
                gpu_arrays.convert(self.device, built_in_programs, floats, window, texture)?
            }
            (Source::Mapped(buffer, offset), _) => {
                self.device.copy_buffer_to_texture((buffer, offset + first), width, texture)
            }
            (Source::Buffer(buffer), _) => {
                self.device.copy_buffer_to_texture((buffer, first), width, texture)
            }
            (Source::Bytes(_), _) => {
                let cells = &cells[rows.start * width..rows.end * width];
                let mut bytes = bytemuck::cast_slice(cells);
                if needs_fixed_point || columns.len() != width {
                    staging.clear();
                    for row in cells.chunks_exact(width).map(|row| &row[columns.clone()]) {
                        match needs_fixed_point {
                            true => {
                                staging.extend(row.iter().flat_map(|&it| fixed_point::encode(it)))
                            }
                            false => staging.extend_from_slice(bytemuck::cast_slice(row)),
                        }
                    }
                    bytes = staging;
                }
                self.device.write_texture(texture, 0, bytes);
            }
        }
        self.device.set_texture(Uniform::Texture0, texture, sampler);
        self.device.set_uniform(Uniform::TileSize, &size.map(|side| side as f32));
        Ok(())
    }
}
