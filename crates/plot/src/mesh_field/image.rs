//! Draws fine cells into an image, a band of rows at a time and on all cores.

use super::average::{AreaAverager, FULL_COVERAGE, MIN_COVERAGE};
use super::band::{Band, LANES};
use super::bins::{BAND_HEIGHT, CellBins};
use super::edge_tiles::{EdgeTiles, TILE_SIZE, Tile};
use super::palette::{Palette, color_indices};
use super::rasterizer::Rasterizer;
use super::screen_mesh::{Averaged, ScreenMesh};
use crate::cells::Topology;
use crate::scratch::{resize_stale, scratch};
use glam::{DAffine2, Vec2, Vec4};
use glisk_core::parallel;
use glisk_paint::{Canvas, Filter, Rect, Result};

/// An image with fewer pixels and cells than this, taken together, is drawn by one task.
const MIN_SHARED_WORK: usize = 1 << 16;

#[derive(Default)]
pub struct CellImage {
    region: Rect,
    /// Premultiplied colours, row by row.
    pixels: Vec<[u8; 4]>,
    is_opaque: bool,
    pub edge_tiles: EdgeTiles,
}

impl CellImage {
    /// Averages the cells that the mesh says to. If `sampled`, it rasterises the others.
    pub fn render(
        &mut self,
        mesh: &ScreenMesh,
        topology: Topology,
        bins: &CellBins,
        sampled: bool,
        palette: &Palette,
    ) {
        let has_all_cells = sampled || mesh.averaged == Averaged::All;
        let mut region = if has_all_cells { mesh.pixel_bounds } else { bins.thin_bounds };
        let first_band = (region.min.y - mesh.pixel_bounds.min.y) as usize / BAND_HEIGHT;
        region.min.y = mesh.pixel_bounds.min.y + (first_band * BAND_HEIGHT) as f64;
        let [width, height] = image_size(region);
        resize_stale(&mut self.pixels, width * height);
        self.edge_tiles.reset(region, [width, height]);

        let (band_pixels, band_tiles) =
            (BAND_HEIGHT * width, BAND_HEIGHT / TILE_SIZE * width.div_ceil(TILE_SIZE));
        let is_shared = width * height + topology.cell_count() >= MIN_SHARED_WORK;
        let bands_each = if is_shared { 1 } else { height.div_ceil(BAND_HEIGHT) };
        let render_bands = |(task, (pixels, tiles)): (usize, (&mut [[u8; 4]], &mut [Tile]))| {
            let mut buffers = scratch!((AreaAverager, Rasterizer));
            let ((averager, rasterizer), mut is_opaque) = (&mut *buffers, true);
            let bands = pixels.chunks_mut(band_pixels).zip(tiles.chunks_mut(band_tiles));
            for (index, (pixels, tiles)) in (task * bands_each..).zip(bands) {
                let corner = region.min.as_vec2() + Vec2::Y * (index * BAND_HEIGHT) as f32;
                let band = Band::new(mesh, topology, corner, [width, pixels.len() / width]);
                let runs = bins.runs_in(first_band + index);
                averager.average(&band, runs.clone(), palette);
                rasterizer.rasterize(&band, runs.filter(|run| sampled && !mesh.is_averaged(run)));
                resolve(&band, averager, rasterizer, palette, pixels, tiles);
                is_opaque = is_opaque && are_opaque(pixels);
            }
            is_opaque
        };
        let pixels = self.pixels.chunks_mut(bands_each * band_pixels);
        let tasks = pixels.zip(self.edge_tiles.tiles.chunks_mut(bands_each * band_tiles));
        self.is_opaque = parallel::fold(tasks.enumerate(), render_bands, true, |all, it| all && it);
        self.region = region;
        if sampled {
            self.edge_tiles.clear_edges(&mut self.pixels);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) -> Result<()> {
        draw_pixels(canvas, self.region, |texels| {
            glisk_paint::convert::copy(&self.pixels, texels);
            self.is_opaque
        })
    }
}

pub fn image_size(region: Rect) -> [usize; 2] {
    region.size().to_array().map(|side| side as usize)
}

/// Draws an image over `region`, on a canvas whose units are device pixels. `fill` writes all its
/// premultiplied pixels, and returns whether they are opaque.
pub fn draw_pixels(
    canvas: &mut Canvas,
    region: Rect,
    fill: impl FnOnce(&mut [[u8; 4]]) -> bool,
) -> Result<()> {
    let to_device = DAffine2::from_scale(glam::DVec2::splat(canvas.scale_factor()))
        * canvas.current_transform();
    let placement = to_device * DAffine2::from_translation(region.min);
    canvas.add_averaged_field(image_size(region), placement, Filter::Nearest, fill)
}

pub fn are_opaque(pixels: &[[u8; 4]]) -> bool {
    let common = pixels.iter().fold(u32::MAX, |all, &pixel| all & u32::from_ne_bytes(pixel));
    common.to_ne_bytes()[3] == u8::MAX
}

/// Gives each pixel of a band its mean colour if averaged cells touch it, and otherwise the colour
/// sampled at its centre.
fn resolve(
    band: &Band,
    averager: &AreaAverager,
    rasterizer: &Rasterizer,
    palette: &Palette,
    pixels: &mut [[u8; 4]],
    tiles: &mut [Tile],
) {
    let width = band.size[0];
    tiles.fill(Tile::default());
    for (row, pixels) in pixels.chunks_mut(width).enumerate() {
        let tiles = &mut tiles[row / TILE_SIZE * width.div_ceil(TILE_SIZE)..];
        let resolve_group = |group: usize, tile: &mut Tile, in_image: u32| {
            let at = row * band.stride + group * LANES;
            let (coverage, fractions) = (averager.coverage_from(at), rasterizer.fractions_from(at));
            let averaged = coverage.cmpgt(Vec4::splat(MIN_COVERAGE)).bitmask();
            let sampled = fractions.cmpeq(fractions).bitmask() & !averaged & in_image;
            let is_full = coverage.cmpge(Vec4::splat(FULL_COVERAGE));
            let shift = row % TILE_SIZE * LANES;
            tile.sampled |= (sampled << shift) as u16;
            tile.filled |= ((sampled | is_full.bitmask() & in_image) << shift) as u16;
            let mut colors = [[0; 4]; LANES];
            if averaged != 0 {
                let weights = Vec4::select(is_full, coverage.recip(), Vec4::ONE);
                colors = averager.sums_from(at, weights);
            }
            if sampled != 0 {
                let indices = color_indices(fractions);
                for (lane, color) in colors.iter_mut().enumerate() {
                    let is_sampled = sampled >> lane & 1 == 1;
                    *color = std::hint::select_unpredictable(
                        is_sampled,
                        palette.bytes[indices[lane]],
                        *color,
                    );
                }
            }
            colors
        };
        let (groups, rest) = pixels.as_chunks_mut::<LANES>();
        for (group, (pixels, tile)) in groups.iter_mut().zip(&mut *tiles).enumerate() {
            *pixels = resolve_group(group, tile, (1 << LANES) - 1);
        }
        if !rest.is_empty() {
            let colors =
                resolve_group(groups.len(), &mut tiles[groups.len()], (1 << rest.len()) - 1);
            rest.copy_from_slice(&colors[..rest.len()]);
        }
    }
}
