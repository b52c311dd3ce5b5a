//! What an offscreen picture was drawn from since it was last erased. Its depth, its ids and its PDF
//! are made from that only if the program asks, so one that never does pays next to nothing.

use glisk_gl::{DepthAndIds, Renderer};
use glisk_paint::list::DrawList;
use glisk_paint::{Canvas, Color, Filter, Image, Result, Texture};

/// Beyond either of these, the lists are replaced by what they drew. The newest does not count.
const MAX_BYTES: usize = 32 << 20;
const MAX_LISTS: usize = 256;

#[derive(Default)]
pub(super) struct History {
    /// From the oldest.
    pub lists: Vec<DrawList>,
    bytes: usize,
    /// An empty list, for its memory.
    spare: Option<DrawList>,
    /// How many of `lists` need no more drawing of depth and ids.
    with_ids: usize,
    /// Whether the renderer holds any depth and ids of this picture.
    has_ids: bool,
    /// Whether nothing has changed since they were last read.
    is_read: bool,
    /// Whether the picture before this one was read. This one then probably will be.
    was_read: bool,
}

impl History {
    /// Forgets everything, for a picture that has been erased.
    pub fn clear(&mut self) {
        self.recycle_lists();
        self.was_read |= self.is_read;
        (self.has_ids, self.is_read) = (false, false);
    }

    fn recycle_lists(&mut self) {
        for mut list in self.lists.drain(..) {
            list.recycle();
            self.spare = Some(list);
        }
        (self.bytes, self.with_ids) = (0, 0);
    }

    /// Call before rendering `next`, so that what it replaces is freed first.
    pub fn make_room(&mut self, next: &DrawList, renderer: &mut Renderer) -> Result<()> {
        if next.erases_picture() {
            self.clear();
        }
        if next.commands.is_empty() || (self.bytes <= MAX_BYTES && self.lists.len() < MAX_LISTS) {
            return Ok(());
        }
        let drawn = self.draw_ids(renderer);
        self.recycle_lists();
        if cfg!(feature = "pdf") {
            self.lists.push(snapshot(renderer, next.size)?);
            self.with_ids = 1;
        }
        drawn
    }

    /// Takes the list that has just been rendered.
    pub fn keep(&mut self, canvas: &mut Canvas, renderer: &mut Renderer) -> Result<()> {
        if canvas.finish().commands.is_empty() {
            return Ok(());
        }
        let mut list = self.spare.take().unwrap_or_default();
        canvas.swap_list(&mut list);
        self.bytes += list.bytes();
        self.is_read &= !list.changes_depth();
        self.lists.push(list);
        // Drawing them now overlaps with the driver's work on the colours.
        if std::mem::take(&mut self.was_read) { self.draw_ids(renderer) } else { Ok(()) }
    }

    fn draw_ids(&mut self, renderer: &mut Renderer) -> Result<()> {
        let first = std::mem::replace(&mut self.with_ids, self.lists.len());
        for list in &self.lists[first..] {
            let matters = if self.has_ids { list.changes_depth() } else { list.has_depth() };
            if matters && renderer.check_ids().is_ok() {
                renderer
                    .render_ids(&list.showing_ids()?, std::mem::replace(&mut self.has_ids, true))?;
            }
        }
        Ok(())
    }

    /// Brings `picture` up to date. It must be the same one at each call.
    pub fn read_ids(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        picture: &mut DepthAndIds,
    ) -> Result<()> {
        renderer.check_ids()?;
        if !self.is_read {
            self.draw_ids(renderer)?;
            match self.has_ids {
                true => renderer.read_ids(picture)?,
                false => picture.reset(size)?,
            }
            self.is_read = true;
        }
        Ok(())
    }
}

/// Returns a list that draws the renderer's picture as one image.
fn snapshot(renderer: &mut Renderer, size: [u32; 2]) -> Result<DrawList> {
    glisk_core::check_memory("size", size[0] as usize * size[1] as usize, size_of::<Color>())?;
    let (mut pixels, mut canvas, mut list) =
        (Image::default(), Canvas::default(), DrawList::default());
    renderer.read_pixels(&mut pixels)?;
    canvas.begin_frame(size, 1.0);
    canvas.clear(Color::TRANSPARENT);
    canvas.image(&Texture::new(pixels), [0, 0]).filter(Filter::Nearest);
    canvas.swap_list(&mut list);
    Ok(list)
}
