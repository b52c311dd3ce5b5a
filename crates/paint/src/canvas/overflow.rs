//! Bounds the memory of a canvas that has no frames to end its list, as an offscreen one has none.
//! Once the list is over a budget, it is rendered and emptied at the start of the next drawing call.
//!
//! Python can go on drawing in a scene after other calls. A list with such an open scene cannot be
//! rendered yet, so it is queued, with all the lists after it, until the scene is released.

use super::Canvas;
use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;
use std::thread::{self, ThreadId};

/// The bytes that a list may hold, unless the program's own flushes show that it needs more.
const MIN_BUDGET: usize = 32 << 20;
const MAX_BUDGET: usize = 512 << 20;
/// The bytes that may queue behind an open scene. Beyond them the scene is ended and rendered.
const MAX_QUEUED_BYTES: usize = 256 << 20;

pub(super) struct Overflow {
    /// Renders a canvas's list. It may be called only on `thread`.
    render: Box<dyn Fn(&mut Canvas) + Send + Sync>,
    /// Called, on that thread too, when the whole picture is cleared.
    erased: Box<dyn Fn() + Send + Sync>,
    thread: ThreadId,
    budget: usize,
    /// How many lists have exceeded the budget since the program's last flush.
    overflowed_lists: usize,
    /// The bytes in those lists.
    overflowed_bytes: usize,
    /// The list's resource bytes when they were last counted.
    resource_bytes: usize,
    calls_since_count: usize,
    /// Each open scene of the current list holds a clone.
    scene_guard: Arc<()>,
    queue: VecDeque<QueuedList>,
    /// True while something holds an index into the list, which must then not be emptied.
    paused: bool,
}

struct QueuedList {
    canvas: Canvas,
    bytes: usize,
    scene_guard: Arc<()>,
}

impl QueuedList {
    fn has_open_scene(&self) -> bool {
        Arc::strong_count(&self.scene_guard) > 1
    }
}

impl Canvas {
    /// Has `render` called, on this thread, whenever the list grows large. The list is then emptied.
    /// `erased` is called as soon as a clear has made all earlier lists obsolete.
    #[doc(hidden)]
    pub fn on_overflow(
        &mut self,
        render: impl Fn(&mut Canvas) + Send + Sync + 'static,
        erased: impl Fn() + Send + Sync + 'static,
    ) {
        self.overflow = Some(Box::new(Overflow {
            render: Box::new(render),
            erased: Box::new(erased),
            thread: thread::current().id(),
            budget: MIN_BUDGET,
            overflowed_lists: 0,
            overflowed_bytes: 0,
            resource_bytes: 0,
            calls_since_count: 0,
            scene_guard: Arc::default(),
            queue: VecDeque::new(),
            paused: false,
        }));
    }

    /// Returns a guard that keeps the scenes begun so far open for
    /// [`resume_scene`](Self::resume_scene).
    #[doc(hidden)]
    pub fn hold_scenes(&self) -> Option<Arc<()>> {
        self.overflow.as_ref().map(|overflow| overflow.scene_guard.clone())
    }

    /// Stops the list from being emptied, or allows it again. Returns the previous setting.
    #[doc(hidden)]
    #[inline]
    pub fn pause_overflow(&mut self, paused: bool) -> bool {
        self.overflow.as_mut().is_some_and(|it| std::mem::replace(&mut it.paused, paused))
    }

    /// Renders the queued lists, before a flush of the current one. A program that flushes every
    /// frame is given a budget large enough for a whole frame.
    #[doc(hidden)]
    pub fn prepare_flush(&mut self) {
        let Some(overflow) = &mut self.overflow else { return };
        overflow.queue.drain(..).for_each(|mut queued| (overflow.render)(&mut queued.canvas));
        let frame_bytes = take(&mut overflow.overflowed_bytes)
            + self.list.array_bytes()
            + self.list.resource_bytes();
        overflow.budget = match take(&mut overflow.overflowed_lists) {
            ..=4 => (2 * frame_bytes).clamp(MIN_BUDGET, MAX_BUDGET),
            _ => MIN_BUDGET,
        };
    }

    /// Marks a point at which the list may be rendered and emptied: no index into it is held.
    #[inline(always)]
    pub(crate) fn checkpoint(&mut self) -> &mut Self {
        if self.overflow.is_some() {
            self.check_overflow();
        }
        self
    }

    /// Runs `draw` with its checkpoints disabled.
    pub(crate) fn without_overflow(&mut self, draw: impl FnOnce(&mut Self)) {
        let paused = self.pause_overflow(true);
        draw(self);
        self.pause_overflow(paused);
    }

    #[inline(never)]
    fn check_overflow(&mut self) {
        let Some(overflow) = self.overflow.as_mut().filter(|it| !it.paused) else { return };
        // Counting resources takes longer as the list grows, so it is done less and less often.
        overflow.calls_since_count += 1;
        if overflow.calls_since_count > self.list.commands.len() / 8 {
            (overflow.resource_bytes, overflow.calls_since_count) = (self.list.resource_bytes(), 0);
        }
        let bytes = self.list.array_bytes() + overflow.resource_bytes;
        if bytes <= overflow.budget || overflow.thread != thread::current().id() {
            return;
        }
        let Some(mut overflow) = self.overflow.take() else { return };
        overflow.overflowed_lists += 1;
        overflow.overflowed_bytes += bytes;
        if overflow.queue.is_empty() && Arc::strong_count(&overflow.scene_guard) == 1 {
            (overflow.render)(self);
            self.discard_drawing();
        } else {
            let (canvas, scene_guard) = (self.take_list(), take(&mut overflow.scene_guard));
            overflow.queue.push_back(QueuedList { canvas, bytes, scene_guard });
            overflow.render_released();
        }
        overflow.resource_bytes = 0;
        self.overflow = Some(overflow);
    }

    /// Moves the list to a new canvas, with everything that refers to its contents.
    fn take_list(&mut self) -> Self {
        self.end_run();
        let taken = Self {
            list: take(&mut self.list),
            run: take(&mut self.run),
            textures: take(&mut self.textures),
            shaders: take(&mut self.shaders),
            scene_count: self.scene_count,
            list_number: self.list_number,
            ..Self::default()
        };
        (self.list.size, self.list.scale_factor) = (taken.list.size, taken.list.scale_factor);
        (self.list.pool, self.list.limits) = (taken.list.pool.clone(), taken.list.limits);
        self.start_list();
        taken
    }

    /// The canvas that has the list with that number: this one, or a queued one.
    pub(crate) fn with_list(&mut self, list_number: u64) -> Option<&mut Self> {
        if list_number == self.list_number {
            return Some(self);
        }
        let mut queued = self.overflow.as_mut()?.queue.iter_mut().map(|it| &mut it.canvas);
        let found = queued.find(|canvas| canvas.list_number == list_number)?;
        found.leave_target();
        found.state = self.state.clone();
        Some(found)
    }
}

impl Overflow {
    pub fn erased(&self) {
        if self.thread == thread::current().id() {
            (self.erased)();
        }
    }

    /// Renders the lists at the front of the queue that have no open scene.
    fn render_released(&mut self) {
        loop {
            let waiting = self.queue.iter().filter(|it| !it.has_open_scene()).map(|it| it.bytes);
            let overdue = waiting.sum::<usize>() > MAX_QUEUED_BYTES;
            let Some(mut first) = self.queue.pop_front_if(|it| overdue || !it.has_open_scene())
            else {
                return;
            };
            (self.render)(&mut first.canvas);
        }
    }

    /// Drops the queue, for a canvas that starts again.
    pub fn reset(&mut self) {
        self.queue.clear();
        (self.resource_bytes, self.paused) = (0, false);
        if Arc::strong_count(&self.scene_guard) > 1 {
            self.scene_guard = Arc::default();
        }
    }

    pub fn take_error(&mut self) -> Option<crate::Error> {
        self.queue.iter_mut().find_map(|queued| queued.canvas.take_error())
    }
}
