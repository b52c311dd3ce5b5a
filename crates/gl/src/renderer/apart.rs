//! Draws parts of a picture again, for a document, without disturbing the picture.

use super::{Output, Renderer};
use crate::destination::Tile;
use crate::device::Format;
use crate::readback;
use glisk_core::check_memory;
use glisk_paint::list::DrawList;
use glisk_paint::{Color, Image, Rect, Result};
use std::mem::{replace, take};

impl Renderer {
    /// Draws `lists`, one over another, on transparency, and returns `area` of the result. That must
    /// be whole pixels.
    pub fn render_apart(&mut self, lists: &[DrawList], area: Rect) -> Result<Image> {
        let size = area.size().as_uvec2().to_array();
        check_memory("size", size[0] as usize * size[1] as usize, 4 * size_of::<Color>())?;
        let turn = self.take_turn();
        let mut tiles = Tile::cover(&mut self.device, size, &[Format::Rgba8])?;
        drop(turn);
        let shift = |tiles: &mut [Tile], offset| {
            for Rect { min, max } in tiles.iter_mut().map(|tile| &mut tile.destination.area) {
                (*min, *max) = (*min + offset, *max + offset);
            }
        };
        shift(&mut tiles, area.min);
        let own = (replace(&mut self.tiles, tiles), self.size, self.is_opaque);
        let drawn = lists.iter().enumerate().try_for_each(|(index, list)| {
            self.size = list.size;
            let output =
                Output { smooth: true, keep: index > 0, transparent: true, ..Output::default() };
            self.render_with_pool(list, output, None)
        });
        let mut tiles = take(&mut self.tiles);
        (self.tiles, self.size, self.is_opaque) = own;

        let (_turn, mut image) = (self.take_turn(), Image::default());
        shift(&mut tiles, -area.min);
        image.resize(size);
        let (device, staging) = (&mut self.device, &mut self.resources.staging);
        readback::read(device, &tiles, size[0] as usize, false, staging, image.pixels_mut());
        Tile::delete_all(device, &mut tiles);
        self.wait_for_shared_memory();
        drawn.and(self.device.check_errors()).map(|()| image)
    }
}
