//! The wait between two frames, during which a window collects input.

use super::{ShownFrame, Window, capture};
use glisk_core::Instant;
use glisk_display::{PollResult, PresentMode};
use glisk_paint::{Event, Key, Result};
use std::time::Duration;

/// The longest that one poll may block. Not every display wakes for Ctrl-C, so its flag is checked
/// between polls.
const MAX_POLL_TIMEOUT: Duration = Duration::from_millis(100);

pub(super) struct Wait {
    /// The frame before it.
    shown: Option<ShownFrame>,
    start: Instant,
    /// How long the frame cap, or the timer that emulates vsync, makes it.
    pause: Duration,
    /// How long [`Control::idle`](super::Control::idle) makes it, unless something happens.
    idle: Duration,
    /// Whether `idle` began as the longer of the two.
    may_idle: bool,
    /// Whether another frame follows.
    running: bool,
}

impl Window {
    pub(super) fn begin_wait(&mut self, shown: Option<ShownFrame>) -> Wait {
        let has_ended = self.is_closed() || self.control.quit;
        if !has_ended && self.default_length && self.has_all_frames() {
            capture::warn_default_length(&self.settings);
        }
        let running = !has_ended && !self.has_all_frames();
        let start = Instant::now();
        let pause = self.pacer.next_start(start, self.frame_interval()) - start;
        let idle = self.control.idle.take().filter(|_| self.fixed_step.is_none());
        let idle = idle.unwrap_or_default();
        Wait { shown, start, pause, idle, may_idle: idle > pause, running }
    }

    /// Collects input until the next frame is due. If it may not block, it returns the time left.
    pub(super) fn continue_wait(
        &mut self,
        wait: &mut Wait,
        may_block: bool,
    ) -> Result<Option<Duration>> {
        while wait.running {
            if self.control.take_wake() || !self.events.is_empty() {
                wait.idle = Duration::ZERO;
            }
            let left = wait.pause.max(wait.idle).saturating_sub(wait.start.elapsed());
            match self.poll(if may_block { left } else { Duration::ZERO })? {
                PollResult::Closed => wait.running = false,
                _ if left.is_zero() => break,
                PollResult::Redraw => wait.idle = Duration::ZERO,
                PollResult::Idle if may_block => {}
                // Input ends the idling, so less time is left than was thought.
                PollResult::Idle if !self.events.is_empty() && !wait.idle.is_zero() => {}
                PollResult::Idle => return Ok(Some(left)),
            }
        }
        Ok(None)
    }

    /// Counts the frame before the wait, and returns whether another follows.
    pub(super) fn end_wait(&mut self, wait: Wait) -> bool {
        let waited = wait.start.elapsed();
        let (paced, idled) = if wait.may_idle {
            self.pacer.restart(Instant::now());
            (wait.pause.min(waited), waited.saturating_sub(wait.pause))
        } else {
            (if wait.pause.is_zero() { wait.pause } else { waited }, Duration::ZERO)
        };
        wait.shown.into_iter().for_each(|shown| self.record_stats(shown, paced, idled));
        wait.running
    }

    /// Collects input for up to `timeout`. Escape and Ctrl-C count as closing the window.
    pub(super) fn poll(&mut self, timeout: Duration) -> Result<PollResult> {
        let Some(presenter) = &mut self.presenter else { return Ok(PollResult::Closed) };
        let result = presenter.display.poll(timeout.min(MAX_POLL_TIMEOUT), &mut self.events)?;
        presenter.black_presented &= result != PollResult::Redraw;
        // The Escape that left a text field may still be held, and repeating.
        let is_for_field =
            self.input.keyboard_claim().is_some() || self.input.is_physically_down(Key::Escape);
        // A page cannot close, and would only freeze.
        let escapes = self.settings.escape && !is_for_field && !cfg!(target_family = "wasm");
        let escaped = escapes && self.events.contains(&Event::KeyDown(Key::Escape));
        Ok(if escaped || presenter.interrupt.raised() { PollResult::Closed } else { result })
    }

    pub(super) fn was_closed(&mut self) -> Result<bool> {
        let Some(presenter) = &mut self.presenter else { return Ok(false) };
        Ok(presenter.display.poll(MAX_POLL_TIMEOUT, &mut self.events)? == PollResult::Closed)
    }

    pub(super) fn apply_control(&mut self) {
        let Some(presenter) = &mut self.presenter else { return };
        self.control.apply(&mut *presenter.display);
        let caret =
            self.input.keyboard_claim().map(|claim| presenter.letterbox.to_display(claim.caret));
        self.text_input.update(&self.input, caret, &mut *presenter.display);
    }

    pub(super) fn has_all_frames(&self) -> bool {
        self.settings.frames.is_some_and(|frames| self.frames_begun >= frames)
    }

    /// Returns the minimum time from one frame to the next, if there is one.
    pub(super) fn frame_interval(&self) -> Option<Duration> {
        let presenter = self.presenter.as_ref()?;
        let cap = self.control.fps.map(|fps| Duration::from_secs_f64(1.0 / fps));
        match presenter.display.present_mode() {
            PresentMode::Discard => cap.filter(|_| self.settings.output.is_none()),
            // A recording that is also on a screen runs at the film's frame rate.
            _ => cap
                .max(self.fixed_step.map(Duration::from_secs_f64))
                .max(presenter.min_interval(self.control.vsync)),
        }
    }
}
