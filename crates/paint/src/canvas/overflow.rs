//! Bounds the memory of a canvas that has no frames to end its list: over a budget, the list is
//! sent to the renderer at the start of the next call.
//!
//! A scene must stay open for as long as its user can draw in it. A list with such a scene is
//! parked, with all the lists after it, until the scene is let go.

use super::Canvas;
use crate::list::{Action, Column, DrawList, MarksDraw, Subject, TextureUse, Uniform, Version};
use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;
use std::thread::{self, ThreadId};

/// The bytes that a list may hold, unless the program's own flushes show that it needs more.
const LEAST_BUDGET: usize = 32 << 20;
const GREATEST_BUDGET: usize = 512 << 20;
/// The bytes that may wait behind an open scene, after which it is ended.
const MOST_WAITING: usize = 256 << 20;

pub(super) struct Overflow {
    /// Draws a list. It works only on `thread`.
    render: Box<dyn Fn(&DrawList) + Send + Sync>,
    thread: ThreadId,
    budget: usize,
    /// How many lists have gone over it since the program's last flush, and their bytes.
    overflows: (usize, usize),
    /// The bytes of resources that the list keeps alive, and the calls since those were counted.
    retained: usize,
    calls: usize,
    /// Shared with whoever may still draw in a scene of the current list.
    holders: Arc<()>,
    parked: VecDeque<Parked>,
    /// Whether the list is being indexed into, by a call or by a scene that lent its canvas.
    paused: bool,
}

struct Parked {
    canvas: Canvas,
    bytes: usize,
    holders: Arc<()>,
}

impl Parked {
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.holders) > 1
    }
}

impl Canvas {
    /// Has `render` called, on this thread, with what has been drawn whenever that grows large.
    #[doc(hidden)]
    pub fn on_overflow(&mut self, render: impl Fn(&DrawList) + Send + Sync + 'static) {
        self.overflow = Some(Box::new(Overflow {
            render: Box::new(render),
            thread: thread::current().id(),
            budget: LEAST_BUDGET,
            overflows: (0, 0),
            retained: 0,
            calls: 0,
            holders: Arc::default(),
            parked: VecDeque::new(),
            paused: false,
        }));
    }

    /// Keeps the scenes begun so far open until the result is dropped, for
    /// [`resume_scene`](Self::resume_scene).
    #[doc(hidden)]
    pub fn hold_scenes(&self) -> Option<Arc<()>> {
        self.overflow.as_ref().map(|overflow| overflow.holders.clone())
    }

    /// Says whether something is indexing into the list, and gives what was said before.
    #[doc(hidden)]
    #[inline]
    pub fn pause_overflow(&mut self, paused: bool) -> bool {
        self.overflow.as_mut().is_some_and(|it| std::mem::replace(&mut it.paused, paused))
    }

    /// Renders the parked lists, ahead of a flush of the current one. A program that flushes every
    /// frame gets a budget that holds its frames whole.
    #[doc(hidden)]
    pub fn prepare_flush(&mut self) {
        let Some(overflow) = &mut self.overflow else { return };
        overflow.parked.drain(..).for_each(|mut it| (overflow.render)(it.canvas.finish()));
        let (overflows, bytes) = take(&mut overflow.overflows);
        let frame = bytes + self.list.own_bytes() + self.list.retained_bytes();
        overflow.budget = match overflows {
            ..=4 => (2 * frame).clamp(LEAST_BUDGET, GREATEST_BUDGET),
            _ => LEAST_BUDGET,
        };
    }

    /// A place where the list may be sent on: no index into it is held, and no texture is bound.
    #[inline(always)]
    pub(crate) fn checkpoint(&mut self) -> &mut Self {
        if self.overflow.is_some() {
            self.check_overflow();
        }
        self
    }

    /// Runs `draw` with no checkpoint in effect.
    pub(crate) fn uninterrupted(&mut self, draw: impl FnOnce(&mut Self)) {
        let paused = self.pause_overflow(true);
        draw(self);
        self.pause_overflow(paused);
    }

    #[inline(never)]
    fn check_overflow(&mut self) {
        let Some(overflow) = self.overflow.as_mut().filter(|it| !it.paused) else { return };
        // Counting walks the whole list, so it is done ever less often as that grows.
        overflow.calls += 1;
        if overflow.calls > self.list.ops.len() / 8 + self.list.shapes.len() / 64 {
            (overflow.retained, overflow.calls) = (self.list.retained_bytes(), 0);
        }
        let bytes = self.list.own_bytes() + overflow.retained;
        if bytes <= overflow.budget || overflow.thread != thread::current().id() {
            return;
        }
        let Some(mut overflow) = self.overflow.take() else { return };
        overflow.overflows = (overflow.overflows.0 + 1, overflow.overflows.1 + bytes);
        if overflow.parked.is_empty() && Arc::strong_count(&overflow.holders) == 1 {
            (overflow.render)(self.finish());
            self.discard_list();
        } else {
            let (canvas, holders) = (self.take_list(), take(&mut overflow.holders));
            overflow.parked.push_back(Parked { canvas, bytes, holders });
            overflow.render_released();
        }
        overflow.retained = 0;
        self.overflow = Some(overflow);
    }

    /// A canvas with this one's list, and everything that indexes into it.
    fn take_list(&mut self) -> Self {
        let taken = Self {
            list: take(&mut self.list),
            atlas: take(&mut self.atlas),
            scene_count: take(&mut self.scene_count),
            scale_factor: self.scale_factor,
            frame: self.frame,
            ..Self::default()
        };
        self.list.size = taken.list.size;
        (self.scratch_mesh_count, self.accepted) = (0, 0);
        self.frame += 1;
        taken
    }

    /// This canvas or a parked one, whichever has the list numbered `frame`.
    pub(crate) fn with_list(&mut self, frame: u64) -> Option<&mut Self> {
        if frame == self.frame {
            return Some(self);
        }
        let mut parked = self.overflow.as_mut()?.parked.iter_mut().map(|it| &mut it.canvas);
        let found = parked.find(|canvas| canvas.frame == frame)?;
        (found.state, found.accepted) = (self.state.clone(), 0);
        Some(found)
    }
}

impl Overflow {
    fn render_released(&mut self) {
        loop {
            let waiting = self.parked.iter().filter(|it| !it.is_held()).map(|it| it.bytes);
            let overdue = waiting.sum::<usize>() > MOST_WAITING;
            let Some(mut first) = self.parked.pop_front_if(|it| overdue || !it.is_held()) else {
                return;
            };
            (self.render)(first.canvas.finish());
        }
    }

    /// For a canvas that starts afresh.
    pub fn forget(&mut self) {
        self.parked.clear();
        (self.retained, self.paused) = (0, false);
        if Arc::strong_count(&self.holders) > 1 {
            self.holders = Arc::default();
        }
    }

    pub fn take_error(&mut self) -> Option<crate::Error> {
        self.parked.iter_mut().find_map(|parked| parked.canvas.take_error())
    }
}

impl DrawList {
    /// The bytes in the buffers that grow with each 2D call.
    #[inline]
    fn own_bytes(&self) -> usize {
        size_of_val(&self.ops[..])
            + size_of_val(&self.clips[..])
            + size_of_val(&self.shapes[..])
            + size_of_val(&self.shadings[..])
            + size_of_val(&self.batches[..])
            + size_of_val(&self.floats[..])
            + size_of_val(&self.uniforms[..])
    }

    /// About how many bytes its scenes take, and its share of the resources that it keeps alive.
    fn retained_bytes(&self) -> usize {
        fn share<T>(version: &Arc<Version<T>>, bytes: usize) -> usize {
            bytes / Arc::strong_count(version)
        }
        let texture = |used: &TextureUse| {
            share(&used.data, used.data.size().iter().fold(4, |bytes, &side| bytes * side as usize))
        };
        let marks = |marks: &MarksDraw| match &marks.starts {
            Column::Kept(floats) => share(floats, 8 * floats.len()),
            Column::Frame(_) => 0,
        };
        let subject = |subject: &Subject| match subject {
            Subject::Mesh(mesh)
            | Subject::Shaded(crate::list::ShadedDraw { mesh: Some(mesh), .. }, _) => {
                share(mesh, 32 * mesh.data.positions.len() + 4 * mesh.data.indices.len())
            }
            Subject::Marks(draw, _) => marks(draw),
            _ => 0,
        };
        let ops = self.ops.iter().map(|op| match &op.action {
            Action::Shapes(batch) => {
                self.batches[*batch].textures.iter().flatten().map(texture).sum()
            }
            Action::Marks(draw, _) => marks(draw),
            Action::Scene(index) => {
                let scene = &self.scenes[*index];
                let maps = scene.looks.iter().flat_map(|look| look.maps.iter().flatten());
                size_of_val(scene)
                    + size_of_val(&scene.groups[..])
                    + size_of_val(&scene.looks[..])
                    + 2 * size_of_val(&scene.instances[..])
                    + maps.map(|map| texture(&map.texture)).sum::<usize>()
                    + scene.groups.iter().map(|group| subject(&group.subject)).sum::<usize>()
            }
            _ => 0,
        });
        let uniforms = self.uniforms.iter().map(|(_, value)| match value {
            Uniform::Texture(used) => texture(used),
            _ => 0,
        });
        ops.chain(uniforms).sum()
    }
}
