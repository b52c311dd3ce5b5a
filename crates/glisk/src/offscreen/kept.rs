//! The 3D scenes that are in an offscreen picture. Their depth and ids are drawn only if the program
//! asks for them, so one that never does pays next to nothing.

use glisk_gl::{DepthAndIds, Renderer};
use glisk_paint::list::DrawList;
use glisk_paint::{Canvas, Result};

/// Beyond either of these, the depth and ids are drawn so that the lists can be freed. The newest
/// list does not count.
const MAX_BYTES: usize = 16 << 20;
const MAX_LISTS: usize = 64;

#[derive(Default)]
pub(super) struct KeptScenes {
    /// Those whose depth and ids have not been drawn yet, from the oldest.
    lists: Vec<DrawList>,
    /// An empty list, for its memory.
    spare: Option<DrawList>,
    /// Whether the renderer holds those of earlier lists.
    is_drawn: bool,
    /// Whether nothing has changed since they were last read.
    is_read: bool,
    /// Whether the picture before this one was read. This one then probably will be.
    was_read: bool,
}

impl KeptScenes {
    /// Forgets everything, for a picture that has been erased.
    pub fn clear(&mut self) {
        self.recycle_lists();
        self.was_read = self.is_read;
        (self.is_drawn, self.is_read) = (false, false);
    }

    fn recycle_lists(&mut self) {
        for mut list in self.lists.drain(..) {
            list.recycle();
            self.spare = Some(list);
        }
    }

    fn is_empty(&self) -> bool {
        self.lists.is_empty() && !self.is_drawn
    }

    /// Call before rendering the canvas's list, so that what it replaces is freed first.
    pub fn make_room(&mut self, canvas: &mut Canvas, renderer: &mut Renderer) -> Result<()> {
        let list = canvas.finish();
        if self.is_empty() || list.commands.is_empty() {
            return Ok(());
        }
        if list.erases_depth() {
            self.clear();
        }
        let bytes = || self.lists.iter().map(DrawList::bytes).sum::<usize>();
        let is_full = list.changes_depth() && (self.lists.len() > MAX_LISTS || bytes() > MAX_BYTES);
        if is_full { self.draw(renderer) } else { Ok(()) }
    }

    /// Takes the scenes of the list that has just been rendered.
    pub fn keep(&mut self, canvas: &mut Canvas, renderer: &mut Renderer) -> Result<()> {
        let list = canvas.finish();
        let matters = if self.is_empty() { list.has_depth() } else { list.changes_depth() };
        if matters && renderer.check_ids().is_ok() {
            let mut kept = self.spare.take().unwrap_or_default();
            canvas.keep_scenes(&mut kept);
            self.lists.push(kept);
            self.is_read = false;
        }
        // Drawing them now overlaps with the driver's work on the colours.
        if matters && std::mem::take(&mut self.was_read) { self.draw(renderer) } else { Ok(()) }
    }

    fn draw(&mut self, renderer: &mut Renderer) -> Result<()> {
        let drawn = self.lists.iter_mut().try_for_each(|list| {
            list.encode_ids()?;
            renderer.render_ids(list, std::mem::replace(&mut self.is_drawn, true))
        });
        self.recycle_lists();
        drawn
    }

    /// Brings `picture` up to date. It must be the same one at each call.
    pub fn read(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        picture: &mut DepthAndIds,
    ) -> Result<()> {
        renderer.check_ids()?;
        if !self.is_read {
            self.draw(renderer)?;
            match self.is_drawn {
                true => renderer.read_ids(picture)?,
                false => picture.reset(size)?,
            }
            self.is_read = true;
        }
        Ok(())
    }
}
