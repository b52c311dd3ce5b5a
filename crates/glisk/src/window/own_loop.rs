//! Drawing from a loop that belongs to the program, such as a solver's.

use super::{Frame, Window};
use crate::Vsync;
use glisk_core::Instant;
use glisk_core::warn;
use glisk_display::PollResult;
use glisk_formats::Outcome;
use glisk_paint::{Canvas, Event, Result};
use std::time::Duration;

/// After a slow frame the program has as long again to itself, up to this.
const MAX_REST: Duration = Duration::from_secs(1);

impl Window {
    /// Returns whether it is time to [`draw`](Self::draw), by the wall clock. That is once for each
    /// refresh, or at the `fps` setting, and less often if drawing would take over half of the time.
    /// It is false once the window has closed, and is cheap enough for an inner loop.
    #[inline]
    pub fn due(&self) -> bool {
        !self.is_closed() && self.next_due.is_none_or(|due| Instant::now() >= due)
    }

    /// Runs `draw` on a new frame, and shows that at once. It never waits for vsync, a frame cap or
    /// a viewer. While recording, each call is one frame of the film.
    ///
    /// Once the window has closed, `draw` still runs but nothing is shown.
    ///
    /// ```no_run
    /// # use glisk::prelude::*;
    /// let mut window = Window::open("Search", [400, 80])?;
    /// for candidate in 0..u64::MAX {
    ///     if window.due() {
    ///         window.draw(|frame| _ = frame.canvas.text(&candidate.to_string(), [20, 30]))?;
    ///     }
    /// }
    /// # Ok::<(), glisk::Error>(())
    /// ```
    pub fn draw<T>(&mut self, draw: impl FnOnce(Frame<'_>) -> T) -> Result<T> {
        self.begin_draw()?;
        let Self { canvas, input, control, .. } = self;
        let result = draw(Frame { canvas, input, control });
        self.end_draw(true).map(|()| result)
    }

    /// Returns whether the window has closed, for any of the reasons for which
    /// [`next_frame`](Self::next_frame) returns `None`.
    pub fn is_closed(&self) -> bool {
        self.presenter.is_none()
    }

    /// The first half of [`draw`](Self::draw), after which [`frame`](Self::frame) has the frame.
    #[doc(hidden)]
    pub fn begin_draw(&mut self) -> Result<()> {
        self.noting_failure(|window| {
            // A loop over `next_frame` may have been left in a frame, or between two.
            window.wait = None;
            if window.frame_start.is_some() && !window.is_frame_empty() {
                window.show_unpaced(Vsync::Off)?;
            }
            match window.poll(Duration::ZERO)? {
                PollResult::Closed => {
                    // The program has no loop for Ctrl-C to end, so it ends the program.
                    window.presenter.iter().for_each(|presenter| presenter.interrupt.pass_on());
                    window.end(Outcome::Finished)?;
                    window.begin_unseen_frame();
                }
                _ => window.begin_frame(),
            }
            Ok(())
        })
    }

    /// The second half of [`draw`](Self::draw). A frame that is not `complete` is discarded.
    #[doc(hidden)]
    pub fn end_draw(&mut self, complete: bool) -> Result<()> {
        let Some(began) = self.frame_start else { return Ok(()) };
        if !complete || self.is_closed() {
            for path in self.control.screenshots.drain(..).filter(|_| complete) {
                warn(format_args!("{} was not saved, as the window has closed", path.display()));
            }
            self.frame_start = None;
        }
        self.control.idle = None;
        self.noting_failure(|window| {
            window.apply_control();
            window.show_unpaced(Vsync::Off)?;
            if window.control.quit || (window.has_all_frames() && !window.default_length) {
                window.end(Outcome::Finished)?;
            }
            Ok(())
        })?;
        let Some(presenter) = &self.presenter else { return Ok(()) };
        let chosen = self.control.fps.map(f64::recip).or(self.fixed_step);
        let interval = chosen.map_or(presenter.refresh_period(), Duration::from_secs_f64);
        let now = Instant::now();
        self.next_due = Some((began + interval).max(now + (now - began).min(MAX_REST)));
        Ok(())
    }

    fn begin_unseen_frame(&mut self) {
        let scale_factor = self.canvas.scale_factor();
        let size = (self.canvas.size() * scale_factor).round().as_uvec2();
        // The old canvas may record into the memory of a driver that has gone.
        self.canvas = Canvas::default();
        self.canvas.begin_frame(size.into(), scale_factor);
        self.input.begin_frame(self.input.time());
        self.input.push(Event::FocusLost);
        self.frame_start = Some(Instant::now());
    }
}
