//! [`Hub`], where a window and its viewers meet.

use crate::encode::{self, Area, Encoder, Quality};
use crate::lock;
use glisk_core::{Event, Image};
use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The input events that wait for a busy program. More are dropped.
pub(crate) const MAX_EVENTS: usize = 4096;

/// A picture that the program has shown.
#[derive(Default)]
pub(crate) struct Frame {
    pub image: Image,
    pub scale_factor: f64,
    pub hides_cursor: bool,
    /// Counts from 1.
    pub number: u64,
}

/// The room that a viewer has for the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    /// In device pixels.
    pub size: [u32; 2],
    pub scale_factor: f64,
}

#[derive(Default)]
pub(crate) struct ViewerState {
    /// The pictures that it has been sent, and has not yet shown.
    pub in_flight: u32,
    pub viewport: Option<Viewport>,
}

#[derive(Default)]
pub(crate) struct State {
    pub frame: Option<Arc<Frame>>,
    pub title: String,
    pub is_closed: bool,
    /// Whether the window should act as if its close button had been pressed.
    pub is_close_requested: bool,
    /// By id, so from the oldest.
    pub viewers: BTreeMap<u64, ViewerState>,
    pub viewers_joined: u64,
    /// The viewer that the window's size follows: the last to press something or to be resized.
    pub leader: u64,
    /// When the next moving picture may be encoded. Viewers share it, and so share that picture.
    pub next_encode: Option<Instant>,
    pub events: Vec<Event>,
    /// Whether the program's wait for input should end.
    pub is_woken: bool,
}

impl State {
    pub fn push_event(&mut self, event: Event) {
        let is_full = self.events.len() >= MAX_EVENTS;
        match (self.events.last_mut(), event) {
            // The events that are dropped may release a key, so everything is released.
            (Some(last), _) if is_full => *last = Event::FocusLost,
            (_, event) => self.events.push(event),
        }
    }

    pub fn viewport(&self) -> Option<Viewport> {
        let leader = self.viewers.get(&self.leader).into_iter();
        leader.chain(self.viewers.values().rev()).find_map(|viewer| viewer.viewport)
    }
}

/// Holds one window's newest frame, and the input that its viewers have sent.
#[derive(Default)]
pub struct Hub {
    state: Mutex<State>,
    pub(crate) program_has_work: Condvar,
    pub(crate) viewers_have_work: Condvar,
    /// Its lock also keeps any number of viewers to one core.
    pub(crate) encoder: Mutex<Encoder>,
}

impl Hub {
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Replaces the newest frame, and returns the one before.
    pub(crate) fn publish(&self, frame: Arc<Frame>) -> Option<Arc<Frame>> {
        let previous = self.state().frame.replace(frame);
        self.viewers_have_work.notify_all();
        previous
    }

    pub(crate) fn set_title(&self, title: &str) {
        title.clone_into(&mut self.state().title);
        self.viewers_have_work.notify_all();
    }

    pub(crate) fn wake(&self) {
        self.state().is_woken = true;
        self.program_has_work.notify_all();
    }

    /// Ends the viewers' streams, and waits up to `timeout` for them to leave.
    pub(crate) fn close(&self, timeout: Duration) {
        self.state().is_closed = true;
        self.viewers_have_work.notify_all();
        drop(self.wait_while(timeout, |state| !state.viewers.is_empty()));
    }

    /// Makes the program wait.
    pub(crate) fn wait_while(
        &self,
        timeout: Duration,
        condition: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited = self.program_has_work.wait_timeout_while(self.state(), timeout, condition);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Does what a desktop window's close button does.
    pub fn request_close(&self) {
        self.state().is_close_requested = true;
        self.wake();
    }

    /// Returns whether the window has closed.
    pub fn is_closed(&self) -> bool {
        self.state().is_closed
    }

    /// Returns how many frames the window has shown.
    pub fn frame_count(&self) -> u64 {
        self.state().frame.as_ref().map_or(0, |frame| frame.number)
    }

    /// Returns the newest frame as a PNG file, with its size in logical pixels.
    pub fn snapshot(&self) -> Option<(Vec<u8>, [f64; 2])> {
        let frame = self.state().frame.clone()?;
        let mut png = Vec::new();
        encode::write_image(&frame.image, Area::whole(&frame.image), Quality::Exact, &mut png);
        Some((png, frame.image.size().map(|side| f64::from(side) / frame.scale_factor)))
    }
}
