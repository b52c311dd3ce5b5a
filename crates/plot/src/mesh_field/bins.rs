//! Sorts the cells in view into thin and thick ones, and into bands of pixel rows. A band meets its
//! cells in the mesh's order, so the picture does not depend on which core draws it.

use super::edge_tiles::EdgeTiles;
use super::screen_mesh::{Averaged, ScreenMesh};
use crate::cells::Topology;
use crate::scratch::resize_stale;
use glam::{Vec4, Vec4Swizzles};
use glisk_core::{parallel, recycle};
use glisk_paint::Rect;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The number of pixel rows in a band.
pub const BAND_HEIGHT: usize = 8;
/// The fewest cells for a task to sort.
const TASK_CELLS: usize = 1 << 14;
/// The most cells in a run. Shorter runs have tighter bounds.
const MAX_RUN: usize = 32;

/// Consecutive cells that are all thin or all thick. If they are likely to be drawn into the image,
/// they also touch the same bands, so that a band reads no cell that misses it.
pub struct Run {
    pub cells: Range<usize>,
    pub is_thin: bool,
    /// Left, top, right and bottom.
    pub bounds: Vec4,
}

#[derive(Default)]
pub struct CellBins {
    parts: Vec<Part>,
    /// For each point, whether it belongs to a thick cell.
    in_thick_cell: Vec<AtomicBool>,
    /// The whole pixels that thin cells touch.
    pub thin_bounds: Rect,
    pub thick_count: usize,
}

/// One task's share of the cells.
#[derive(Default)]
struct Part {
    runs: Vec<Run>,
    /// For each band, the indices of the runs that touch it.
    bands: Vec<Vec<u32>>,
    /// Its share of [`CellBins::cells_left`].
    cells_left: Vec<Range<usize>>,
}

impl CellBins {
    pub fn fill(&mut self, mesh: &ScreenMesh, topology: Topology) {
        let ranges = parallel::ranges(topology.cell_count(), TASK_CELLS);
        self.parts.resize_with(ranges.len(), Part::default);
        let fill = |(part, cells): (&mut Part, _)| {
            part.find_runs(mesh, topology, cells);
            let (thin, thick) = (part.runs.iter().filter(|run| run.is_thin), part.thick_runs());
            (
                thin.map(|run| run.bounds).fold(NO_BOUNDS, union),
                thick.map(|run| run.cells.len()).sum(),
            )
        };
        let merge =
            |all: (Vec4, usize), part: (Vec4, usize)| (union(all.0, part.0), all.1 + part.1);
        let (thin, thick_count) =
            parallel::fold(self.parts.iter_mut().zip(ranges), fill, (NO_BOUNDS, 0), merge);
        let [min, max] = [thin.xy().floor(), thin.zw().ceil()].map(|corner| corner.as_dvec2());
        self.thin_bounds = mesh.pixel_bounds.intersection(Rect { min, max });
        self.thick_count = thick_count;
    }

    /// Returns which cells to average.
    ///
    /// Averaged pixels overlap the other cells. That is invisible only if the colours are `opaque`,
    /// so otherwise either all cells are averaged or none.
    pub fn choose_averaged(
        &mut self,
        mesh: &ScreenMesh,
        topology: Topology,
        opaque: bool,
    ) -> Averaged {
        let any_thick = self.thick_count > 0;
        if self.thin_bounds.is_empty()
            || (any_thick && !mesh.per_cell && self.thick_cells_show_every_point(mesh, topology))
        {
            Averaged::None
        } else if opaque && any_thick {
            Averaged::Thin
        } else {
            Averaged::All
        }
    }

    fn thick_cells_show_every_point(&mut self, mesh: &ScreenMesh, topology: Topology) -> bool {
        let Self { parts, in_thick_cell: flags, .. } = self;
        resize_stale(flags, mesh.points.len());
        flags.iter_mut().for_each(|flag| *flag.get_mut() = false);
        parallel::for_each(parts.iter(), |part| {
            for run in part.thick_runs() {
                topology.for_each_cell(run.cells.clone(), |_, corners| {
                    corners.iter().for_each(|&point| flags[point].store(true, Relaxed));
                });
            }
        });
        let is_shown = |run: &Run| {
            let mut all = true;
            topology.for_each_cell(run.cells.clone(), |_, corners| {
                all &= corners.iter().all(|&point| flags[point].load(Relaxed));
            });
            all
        };
        let check = |part: &Part| part.runs.iter().filter(|run| run.is_thin).all(is_shown);
        parallel::fold(parts.iter(), check, true, |all, shown| all && shown)
    }

    /// Prepares for [`runs_in`](Self::runs_in).
    pub fn sort_into_bands(&mut self, mesh: &ScreenMesh) {
        let count = (mesh.pixel_bounds.height() as usize).div_ceil(BAND_HEIGHT);
        let view = mesh.pixel_bounds_ltrb();
        parallel::for_each(self.parts.iter_mut(), |Part { runs, bands, .. }| {
            bands.resize_with(bands.len().max(count), Vec::new);
            bands.iter_mut().for_each(recycle);
            for (index, run) in (0..).zip(runs) {
                bands[bands_of(run.bounds, view)].iter_mut().for_each(|band| band.push(index));
            }
        });
    }

    /// Returns the runs that touch a band. Bands are counted from the top of the mesh's bounds.
    pub fn runs_in(&self, band: usize) -> impl Iterator<Item = &Run> + Clone {
        self.parts
            .iter()
            .flat_map(move |part| part.bands[band].iter().map(|&it| &part.runs[it as usize]))
    }

    /// Returns the ranges of cells that are left to be drawn as triangles, in order. `edge_tiles`
    /// are those of the image, if it was sampled.
    pub fn cells_left(
        &mut self,
        mesh: &ScreenMesh,
        topology: Topology,
        edge_tiles: Option<&EdgeTiles>,
    ) -> impl Iterator<Item = Range<usize>> {
        parallel::for_each(self.parts.iter_mut(), |Part { runs, cells_left, .. }| {
            recycle(cells_left);
            let mut add = |cells: Range<usize>| match cells_left.last_mut() {
                Some(last) if last.end == cells.start => last.end = cells.end,
                _ => cells_left.push(cells),
            };
            for run in runs.iter().filter(|run| !mesh.is_averaged(run)) {
                match edge_tiles {
                    None => add(run.cells.clone()),
                    Some(tiles) if tiles.leaves_gap_in(run.bounds) => topology.for_each_cell(
                        run.cells.clone(),
                        #[inline(always)]
                        |index, corners| {
                            if tiles.leaves_gap_in(mesh.cell(index, corners).bounds) {
                                add(index..index + 1);
                            }
                        },
                    ),
                    Some(_) => {}
                }
            }
        });
        self.parts.iter().flat_map(|part| part.cells_left.iter().cloned())
    }

    /// Returns every run, in order.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.parts.iter().flat_map(|part| &part.runs)
    }
}

impl Part {
    fn thick_runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.is_thin)
    }

    fn find_runs(&mut self, mesh: &ScreenMesh, topology: Topology, cells: Range<usize>) {
        let (view, may_sample) = (mesh.pixel_bounds_ltrb(), mesh.has_many_points());
        recycle(&mut self.runs);
        let mut run = Run { cells: 0..0, is_thin: false, bounds: NO_BOUNDS };
        let mut run_bands = 0..0;
        topology.for_each_cell(
            cells,
            #[inline(always)]
            |index, corners| {
                let cell = mesh.cell(index, corners);
                if !cell.overlaps(view) {
                    return;
                }
                let is_thin = cell.is_thin();
                let bands = if is_thin || may_sample { bands_of(cell.bounds, view) } else { 0..0 };
                if (index == run.cells.end) & (is_thin == run.is_thin) & (bands == run_bands)
                    && run.cells.len() < MAX_RUN
                {
                    (run.cells.end, run.bounds) = (index + 1, union(run.bounds, cell.bounds));
                } else {
                    let next = Run { cells: index..index + 1, is_thin, bounds: cell.bounds };
                    self.push(std::mem::replace(&mut run, next));
                    run_bands = bands;
                }
            },
        );
        self.push(run);
    }

    #[inline]
    fn push(&mut self, run: Run) {
        if !run.cells.is_empty() {
            self.runs.push(run);
        }
    }
}

/// Returns the bands that `bounds` touches. They are counted from the top of `view`.
#[inline(always)]
fn bands_of(bounds: Vec4, view: Vec4) -> Range<usize> {
    let in_bands = |pixels: Vec4| (pixels - view.yyyy()) * (1.0 / BAND_HEIGHT as f32);
    // The limit is rounded to the nearest band, and must include a last one that is short.
    let [_, bands] = touched_pixels(in_bands(bounds), in_bands(view.wwww()) + 0.49);
    bands
}

const NO_BOUNDS: Vec4 =
    Vec4::new(f32::INFINITY, f32::INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY);

#[inline(always)]
fn union(a: Vec4, b: Vec4) -> Vec4 {
    let (min, max) = (a.min(b), a.max(b));
    Vec4::new(min.x, min.y, max.z, max.w)
}

/// Returns the columns and rows of the pixels whose centres lie within `bounds`, which must be
/// finite. Adjacent bounds share no pixels. `size` is `[width, height, width, height]`.
#[inline(always)]
pub fn pixels_in(bounds: Vec4, size: Vec4) -> [Range<usize>; 2] {
    let [left, top, right, bottom] =
        glisk_core::round::vec4_to_i32(bounds.max(Vec4::ZERO).min(size))
            .map(|edge| edge as u32 as usize);
    [left..right, top..bottom]
}

/// As [`pixels_in`], for every pixel that `bounds` touches.
#[inline(always)]
pub fn touched_pixels(bounds: Vec4, size: Vec4) -> [Range<usize>; 2] {
    pixels_in(bounds + Vec4::new(-0.5, -0.5, 0.5, 0.5), size)
}
