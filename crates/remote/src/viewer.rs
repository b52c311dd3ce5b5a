//! [`Viewer`], one browser tab or notebook that watches a window.

use crate::hub::{Hub, ViewerState};
use crate::message::Message;
use glisk_core::{Error, Event, Result};
use std::sync::Arc;

/// The most viewers of one window. Each has two threads, and may hold two frames.
pub(crate) const MAX_VIEWERS: usize = 16;

/// A viewer's place at a [`Hub`], which it gives up when dropped.
pub struct Viewer {
    pub(crate) hub: Arc<Hub>,
    pub(crate) id: u64,
}

impl Viewer {
    /// Joins `hub`, unless it has too many viewers already.
    pub fn join(hub: &Arc<Hub>) -> Option<Arc<Self>> {
        let mut state = hub.state();
        (state.viewers.len() < MAX_VIEWERS).then(|| {
            state.viewers_joined += 1;
            let id = state.viewers_joined;
            state.viewers.insert(id, ViewerState::default());
            Arc::new(Self { hub: hub.clone(), id })
        })
    }

    /// Acts on one of the messages that `viewer.js` sends. Any other text is an error.
    pub fn receive(&self, text: &str) -> Result<()> {
        let message = Message::parse(text)
            .ok_or_else(|| Error::argument("message", "is not one that a viewer sends"))?;
        let state = &mut *self.hub.state();
        let Some(own) = state.viewers.get_mut(&self.id) else { return Ok(()) };
        match message {
            Message::Shown => {
                own.in_flight = own.in_flight.saturating_sub(1);
                self.hub.viewers_have_work.notify_all();
                return Ok(());
            }
            Message::Viewport(viewport) => {
                own.viewport = Some(viewport);
                (state.leader, state.is_woken) = (self.id, true);
            }
            Message::Input(event) => {
                if matches!(event, Event::ButtonDown(_) | Event::KeyDown(_) | Event::TouchDown(_)) {
                    state.leader = self.id;
                }
                // A busy program needs only the end of a long movement.
                let is_move = |event: &Event| matches!(event, Event::PointerMoved(_));
                if state.events.len() >= 256 && is_move(&event) {
                    state.events.pop_if(|last| is_move(last));
                }
                state.push_event(event);
            }
            Message::UnknownKey => {}
        }
        self.hub.program_has_work.notify_all();
        Ok(())
    }

    /// Gives up the place now, which ends its [`Stream`](crate::Stream).
    pub(crate) fn leave(&self) {
        let mut state = self.hub.state();
        if state.viewers.remove(&self.id).is_some() && state.leader == self.id {
            state.push_event(Event::FocusLost);
        }
        self.hub.program_has_work.notify_all();
        self.hub.viewers_have_work.notify_all();
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.leave();
    }
}
