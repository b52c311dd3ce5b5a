//! Draws the depth and ids of scenes, into a picture of their own.

use super::{Renderer, outside_frame};
use crate::destination::Tile;
use crate::device::{Device, Format};
use crate::passes::Painter;
use crate::readback::DepthAndIds;
use glisk_paint::list::DrawList;
use glisk_paint::{Color, Result};
use glisk_prepare::Preparer;

pub(super) struct IdPicture {
    /// The colour's preparer would take these lists for frames, and drop what it has cached.
    preparer: Preparer,
    tiles: Vec<Tile>,
    size: [u32; 2],
}

impl IdPicture {
    pub fn delete(mut self, device: &mut Device) {
        Tile::delete_all(device, &mut self.tiles);
    }
}

impl Renderer {
    /// Returns an error if the driver cannot draw depth and ids.
    pub fn check_ids(&self) -> Result<()> {
        let missing = || self.device.unsupported("depth and ids, which need to draw into floats");
        self.device.capabilities.float_targets.then_some(()).ok_or_else(missing)
    }

    /// Draws a list from [`DrawList::showing_ids`]. With `keep` it draws over the
    /// last such list, if that had the same size.
    pub fn render_ids(&mut self, list: &DrawList, keep: bool) -> Result<()> {
        let _turn = self.take_turn();
        let Self { device, resources, culler, ids, .. } = self;
        let IdPicture { preparer, tiles, size } = &mut **ids.get_or_insert_with(|| {
            Box::new(IdPicture {
                preparer: Self::preparer_for(device),
                tiles: Vec::new(),
                size: [0; 2],
            })
        });
        outside_frame(device, |device| {
            let mut background = (!keep || *size != list.size).then_some(Color::TRANSPARENT);
            if *size != list.size {
                Tile::delete_all(device, tiles);
                *size = [0; 2];
                (*tiles, *size) =
                    (Tile::cover(device, list.size, &[Format::Rgba32Float])?, list.size);
            }
            preparer.prepare(list, |chunk| {
                let mut painter = Painter::new(device, resources, culler, chunk, None, false);
                painter.shows_ids = true;
                let picture = tiles.iter().map(|tile| tile.destination);
                super::draw_ops(&mut painter, chunk, picture, background.take(), &mut false);
                painter.finish()
            })
        })
    }

    /// Reads back what [`render_ids`](Self::render_ids) drew.
    pub fn read_ids(&mut self, output: &mut DepthAndIds) -> Result<()> {
        let _turn = self.take_turn();
        let Some(ids) = &self.ids else { return output.reset(self.size) };
        output.read(&mut self.device, &ids.tiles, ids.size)?;
        self.wait_for_shared_memory();
        self.device.check_errors()
    }
}
