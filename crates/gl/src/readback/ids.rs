//! Reads back what `glisk_id_output` wrote: an id and a distance for each pixel.

use crate::destination::Tile;
use crate::device::Device;
use glisk_core::{parallel, reserve};
use glisk_paint::Result;

/// For each pixel of a picture, row by row from the top, the nearest thing in a 3D scene.
#[derive(Clone, Debug, Default)]
pub struct DepthAndIds {
    /// Its distance along the camera's axis, or infinity if there is nothing.
    pub depth: Vec<f32>,
    /// Its id, or 0.
    pub ids: Vec<u32>,
    /// Scratch memory.
    texels: Vec<[f32; 4]>,
}

impl DepthAndIds {
    /// Sets it to a picture of `size` with nothing in it.
    pub fn reset(&mut self, size: [u32; 2]) -> Result<()> {
        let count = size[0] as usize * size[1] as usize;
        self.depth.clear();
        self.ids.clear();
        reserve("depth", &mut self.depth, count)?;
        reserve("ids", &mut self.ids, count)?;
        self.depth.resize(count, f32::INFINITY);
        self.ids.resize(count, 0);
        Ok(())
    }

    pub(crate) fn read(
        &mut self,
        device: &mut Device,
        tiles: &[Tile],
        size: [u32; 2],
    ) -> Result<()> {
        /// The pixels read at a time. That many take 16 MB.
        const MAX_TEXELS: usize = 1 << 20;
        self.reset(size)?;
        let [width, height] = size.map(|side| side as usize);
        for Tile { destination: tile, .. } in tiles {
            device.bind_framebuffer(tile.framebuffer, tile.size);
            let [left, top] = tile.area.min.to_array().map(|edge| edge as usize);
            let [tile_width, tile_height] = tile.size.map(|side| side as usize);
            let (bottom, band) = (height.min(top + tile_height), MAX_TEXELS / tile_width);
            for first in (top..bottom).step_by(band) {
                let end = bottom.min(first + band);
                self.texels.resize((end - first) * tile_width, [0.0; 4]);
                device.read_float_rows(tile.size[0], top + tile_height - end, &mut self.texels);
                let (depth, ids) =
                    (&mut self.depth[first * width..], &mut self.ids[first * width..]);
                let rows = parallel::band_length(&self.texels, tile_width) / tile_width;
                let outputs = depth.chunks_mut(rows * width).zip(ids.chunks_mut(rows * width));
                parallel::for_each(
                    self.texels.rchunks(rows * tile_width).zip(outputs),
                    |(texels, (depth, ids))| {
                        let outputs = depth.chunks_mut(width).zip(ids.chunks_mut(width));
                        for (texels, (depth, ids)) in texels.rchunks(tile_width).zip(outputs) {
                            decode(texels, &mut depth[left..], &mut ids[left..]);
                        }
                    },
                );
            }
        }
        Ok(())
    }
}

fn decode(texels: &[[f32; 4]], depth: &mut [f32], ids: &mut [u32]) {
    for ((&[low, high, coarse, fine], depth), id) in texels.iter().zip(depth).zip(ids) {
        // The low half has 1 added, so that 0 means nothing.
        if low > 0.0 {
            (*depth, *id) = (coarse + fine, (high as u32) << 16 | (low as u32 - 1));
        }
    }
}
