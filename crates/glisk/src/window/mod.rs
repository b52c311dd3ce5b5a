//! [`Window`] and its frame loop, which the program drives by calling [`Window::next_frame`].

mod capture;
mod control;
mod letterbox;
mod open;
mod overlay;
mod own_loop;
mod pacer;
mod presenter;
mod typing;
mod wait;

pub use control::{Control, DisplayInfo};

use crate::stats::{FrameStats, Report};
use crate::{Settings, StatsMode, Vsync};
use capture::Capture;
use glisk_core::Instant;
use glisk_core::warn;
use glisk_display::{Interrupt, PresentMode};
use glisk_formats::Outcome;
use glisk_paint::list::ConsumerLimits;
use glisk_paint::{Canvas, Error, Event, Input, Result, glam::DVec2};
use open::Notebook;
use overlay::Overlay;
use pacer::Pacer;
use presenter::Presenter;
use std::time::Duration;
use wait::Wait;

/// A destination for a sequence of frames: a desktop window, a whole screen with no desktop, a web
/// page or a file. The choice depends on the machine and on the `GLISK_*` variables; see [`Settings`].
///
/// ```no_run
/// use glisk::prelude::*;
///
/// let mut window = Window::open("Hello", [800, 480])?;
/// while let Some(Frame { canvas, input, .. }) = window.next_frame()? {
///     canvas.clear(Color::BLACK);
///     canvas.circle(input.pointer(), 40, Color::RED);
/// }
/// # Ok::<(), glisk::Error>(())
/// ```
pub struct Window {
    canvas: Canvas,
    input: Input,
    control: Control,
    settings: Settings,
    /// `None` once the loop has ended.
    presenter: Option<Presenter>,
    capture: Capture,
    pacer: Pacer,
    text_input: typing::TextInput,
    overlay: Overlay,
    /// Prints frame statistics, if the `stats` setting is `on`.
    report: Option<Report>,
    /// The clock's step in seconds a frame, for headless and recording windows. `None` uses real
    /// time.
    fixed_step: Option<f64>,
    first_frame: Option<Instant>,
    frames_begun: u64,
    /// When the frame now being drawn began. `None` if no frame is being drawn.
    frame_start: Option<Instant>,
    /// The wait for the next frame, while the program polls it.
    wait: Option<Wait>,
    /// When a program with a loop of its own should next draw. `None` is at once.
    next_due: Option<Instant>,
    events: Vec<Event>,
    /// Whether no frame count was set, so that any limit is the default for the output file.
    default_length: bool,
    /// Whether the latest [`next_frame`](Self::next_frame) or [`draw`](Self::draw) returned an error.
    failed: bool,
}

/// The canvas, input and window control for one frame. The fields are separate borrows, so they can
/// be used together.
pub struct Frame<'a> {
    /// The canvas to draw on. It starts each frame empty, at the window's size.
    pub canvas: &'a mut Canvas,
    /// The state of the keys, pointer and touches, and the frame's time.
    pub input: &'a Input,
    /// Sets the title and vsync, takes screenshots, reports statistics and ends the loop.
    pub control: &'a mut Control,
}

#[derive(Clone, Copy)]
struct ShownFrame {
    began: Instant,
    stats: FrameStats,
}

impl Window {
    /// Opens a window of `size` logical pixels, or takes the whole screen where there is no desktop.
    pub fn open(title: &str, size: [u32; 2]) -> Result<Self> {
        Self::with_settings(title, size, Settings::default())
    }

    /// Opens a window as [`open`](Self::open) does, with `settings` as the defaults. The `GLISK_*`
    /// variables override them.
    ///
    /// ```
    /// # use glisk::{prelude::*, DisplayKind};
    /// let settings = Settings::default().display(DisplayKind::Headless).frames(3);
    /// let mut window = Window::with_settings("Test", [64, 64], settings)?;
    /// while let Some(Frame { input, .. }) = window.next_frame()? {
    ///     println!("frame {} at {} s", input.frame(), input.time());
    /// }
    /// # Ok::<(), glisk::Error>(())
    /// ```
    pub fn with_settings(title: &str, size: [u32; 2], settings: Settings) -> Result<Self> {
        Self::in_notebook(title, size, settings, None)
    }

    /// Opens a window that may be shown in `notebook`.
    #[doc(hidden)]
    pub fn in_notebook(
        title: &str,
        size: [u32; 2],
        settings: Settings,
        notebook: Option<Notebook>,
    ) -> Result<Self> {
        let mut settings = settings.with_env()?;
        settings.clone().size(settings.size.unwrap_or(size)).validate()?;
        let default_length = settings.frames.is_none();
        let rate = capture::complete_settings(&mut settings);
        let capture = Capture::new(&settings, rate)?;
        let mut presenter = Presenter::open(title, size, &settings, notebook)?;
        // A film's last frame may be in the driver's memory, so it must be completed before the
        // driver's own exit hooks run.
        Interrupt::advance_exit_hook();
        let headless = presenter.display.present_mode() == PresentMode::Discard;
        let mut canvas = Canvas::default();
        presenter.begin_frame(&mut canvas);
        let print_scale = capture.print_scale(&presenter);
        canvas.set_limits(ConsumerLimits { print_scale, ..presenter.renderer.limits() });
        Ok(Self {
            input: Input::new(canvas.size()),
            canvas,
            control: Control::new(title, &settings, &presenter),
            presenter: Some(presenter),
            capture,
            pacer: Pacer::default(),
            text_input: Default::default(),
            overlay: Overlay::default(),
            report: (settings.stats == StatsMode::On).then(Report::new),
            fixed_step: (headless || settings.output.is_some()).then_some(1.0 / rate),
            settings,
            first_frame: None,
            frames_begun: 0,
            frame_start: None,
            wait: None,
            next_due: None,
            events: Vec::new(),
            default_length,
            failed: false,
        })
    }

    /// Shows the frame just drawn, waits for vsync and the frame cap, and begins the next frame.
    /// Errors from the frame just drawn, such as an invalid argument, are returned here.
    ///
    /// Returns `None` after Escape, the close button, Ctrl-C, [`Control::quit`] or the set number
    /// of frames. By then the output file is complete and the display has been released.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>> {
        if cfg!(target_family = "wasm") {
            let problem =
                "a browser cannot wait; use `next_frame_async().await` inside `glisk::run`";
            let error = Error::argument("next_frame", problem);
            // Nothing else would show an error that `main` returns.
            #[cfg(target_family = "wasm")]
            glisk_display::browser::show_error(&error.to_string());
            return Err(error);
        }
        self.noting_failure(|window| window.advance(true)).map(|_| self.frame())
    }

    /// Does what [`next_frame`](Self::next_frame) does, in a browser too; see [`run`](crate::run).
    /// Natively it blocks the thread while it waits.
    pub async fn next_frame_async(&mut self) -> Result<Option<Frame<'_>>> {
        #[cfg(not(target_family = "wasm"))]
        return self.next_frame();
        #[cfg(target_family = "wasm")]
        {
            self.wait = Some(self.noting_failure(Self::current_wait)?);
            let mut left = Some(Duration::ZERO);
            while let Some(delay) = left {
                glisk_display::browser::animation_frame(delay).await;
                left = self.poll_next_frame()?;
            }
            Ok(self.frame())
        }
    }

    /// Does what [`next_frame`](Self::next_frame) does, but returns how long it would wait instead
    /// of waiting. Once this returns `None`, [`frame`](Self::frame) has the result.
    #[doc(hidden)]
    pub fn poll_next_frame(&mut self) -> Result<Option<Duration>> {
        self.noting_failure(|window| window.advance(false))
    }

    fn noting_failure<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = step(self);
        self.failed = result.is_err();
        result
    }

    /// Returns the rest of the wait, if there is some and it may not block.
    fn advance(&mut self, may_block: bool) -> Result<Option<Duration>> {
        let mut wait = self.current_wait()?;
        if let Some(left) = self.continue_wait(&mut wait, may_block)? {
            self.wait = Some(wait);
            return Ok(Some(left));
        }
        match self.end_wait(wait) {
            true => self.begin_frame(),
            false => self.end(Outcome::Finished)?,
        }
        Ok(None)
    }

    /// Takes the wait that is under way, or else shows the frame being drawn and begins one.
    fn current_wait(&mut self) -> Result<Wait> {
        if let Some(wait) = self.wait.take() {
            return Ok(wait);
        }
        self.apply_control();
        let shown = self.show(self.control.vsync)?;
        Ok(self.begin_wait(shown))
    }

    /// Shows the frame being drawn, if there is one.
    fn show(&mut self, vsync: Vsync) -> Result<Option<ShownFrame>> {
        let Some(began) = self.frame_start.take() else { return Ok(None) };
        match self.present(began, vsync) {
            // The driver can notice that the window was destroyed before the event arrives.
            Err(Error::Gl(_)) if self.was_closed()? => self.end(Outcome::Finished).map(|()| None),
            stats => Ok(Some(ShownFrame { began, stats: stats? })),
        }
    }

    /// Returns the current frame again, with what has been drawn so far. Returns `None` before the
    /// first call to [`next_frame`](Self::next_frame), and after the loop has ended.
    pub fn frame(&mut self) -> Option<Frame<'_>> {
        let Self { canvas, input, control, .. } = self;
        self.frame_start.map(|_| Frame { canvas, input, control })
    }

    /// Returns the input state of the latest frame.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Returns the [`Control`] that each [`Frame`] borrows, for use before and after the loop.
    pub fn control(&mut self) -> &mut Control {
        &mut self.control
    }

    /// Returns the settings in effect, including overrides from the `GLISK_*` variables.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Ends the loop. It shows the current frame if anything was drawn on it, completes the output
    /// file and releases the display.
    ///
    /// Dropping the window does the same, but prints errors as warnings. The drop may have been
    /// caused by a `?`, so an existing output file that is larger than the new one is then kept
    /// under another name.
    pub fn close(&mut self) -> Result<()> {
        self.close_after(Outcome::Finished)
    }

    /// Ends the loop after a failure, and discards the current frame. If the output file already
    /// exists it is left unchanged, and the new output is saved beside it under a name that is
    /// printed. The same happens on a panic, and when the window is dropped after it returned an
    /// error.
    pub fn abandon(&mut self) -> Result<()> {
        self.close_after(Outcome::Failed)
    }

    /// Ends the loop. `outcome` decides what happens to an existing output file.
    #[doc(hidden)]
    pub fn close_after(&mut self, outcome: Outcome) -> Result<()> {
        if self.presenter.as_ref().is_some_and(|presenter| presenter.display.context().is_forked())
        {
            // The display and the output file belong to the parent process, so leak them.
            std::mem::forget((self.presenter.take(), std::mem::take(&mut self.capture)));
            (self.frame_start, self.report) = (None, None);
        }
        // A `break` at the top of the loop leaves an empty frame, which should not be saved.
        if self.is_frame_empty() || outcome == Outcome::Failed {
            self.frame_start = None;
        }
        let shown = self.show_unpaced(self.control.vsync);
        let ended = self.end(if shown.is_ok() { outcome } else { Outcome::Failed });
        shown.and(ended)
    }

    fn is_frame_empty(&mut self) -> bool {
        self.canvas.finish().commands.is_empty()
    }

    /// Shows the frame being drawn, if there is one, when no wait is to follow.
    fn show_unpaced(&mut self, vsync: Vsync) -> Result<()> {
        if let Some(shown) = self.show(vsync)? {
            self.record_stats(shown, Duration::ZERO, Duration::ZERO);
        }
        Ok(())
    }

    /// Adds the overlay and cursor to the frame that started at `began`, presents it and saves it.
    fn present(&mut self, began: Instant, vsync: Vsync) -> Result<FrameStats> {
        let Self { canvas, control, capture, presenter: Some(presenter), .. } = self else {
            return Ok(FrameStats::default());
        };
        if let Some(error) = canvas.take_error().or(control.error.take()) {
            return Err(error);
        }
        canvas.reset_state();
        if control.overlay {
            self.overlay.draw(canvas);
        }
        let shows_cursor = control.cursor() && control.screenshots.is_empty();
        if let Some(point) = presenter.display.cursor().filter(|_| shows_cursor) {
            overlay::draw_cursor(canvas, presenter.letterbox.to_picture(point));
        }
        let readback = capture.readback(&control.screenshots);
        let deadline = began + presenter.refresh_period();
        let stats = presenter.present(canvas, readback, control.blank, || {
            pacer::should_wait(vsync, Instant::now(), deadline)
        });
        if presenter.display.context().generation().is_none() {
            // Whatever failed, the cause was the lost context. Frames are dropped until it is back.
            canvas.take_error();
            return Ok(FrameStats::default());
        }
        let stats = stats?;
        capture.save_frame(presenter, canvas, &mut control.screenshots)?;
        Ok(stats)
    }

    /// `paced` is the time since spent waiting for the frame cap, or for the timer that emulates
    /// vsync. `idled` is the further time spent asleep because of [`Control::idle`].
    fn record_stats(&mut self, shown: ShownFrame, paced: Duration, idled: Duration) {
        let ShownFrame { began, mut stats } = shown;
        let frame = began.elapsed().saturating_sub(idled);
        stats.finish(frame, paced);
        // A frame counts as missed if it was so late that the screen repeated the previous one.
        let missed = self.frame_interval().is_some_and(|interval| frame > interval.mul_f64(1.5));
        self.control.last_frame = stats;
        let meters = [Some(&mut self.control.meter), self.overlay.meter.as_mut()];
        meters.into_iter().flatten().for_each(|meter| meter.add(&stats, missed));
        self.report.iter_mut().for_each(|report| report.add(&stats, missed));
        if !self.control.overlay {
            self.overlay.meter = None;
        }
    }

    fn begin_frame(&mut self) {
        let Some(presenter) = &mut self.presenter else { return };
        let now = Instant::now();
        if self.first_frame.is_none() {
            self.control.meter.restart();
            self.report.iter_mut().for_each(Report::restart);
        }
        let first = *self.first_frame.get_or_insert(now);
        let elapsed = self
            .fixed_step
            .map_or((now - first).as_secs_f64(), |step| self.frames_begun as f64 * step);
        presenter.begin_frame(&mut self.canvas);
        self.input.begin_frame(self.settings.time + elapsed);
        let size: DVec2 = self.canvas.size();
        let resized = (size != self.input.size()).then_some(Event::Resized(size));
        for event in resized.into_iter().chain(self.events.drain(..)) {
            self.text_input.push(
                presenter.letterbox.map(event),
                &mut self.input,
                &mut *presenter.display,
            );
        }
        self.canvas.set_shader_input(&self.input);
        self.canvas.update_views(&self.input);
        self.control.update_info(presenter);
        self.frames_begun += 1;
        self.frame_start = Some(now);
    }

    fn end(&mut self, outcome: Outcome) -> Result<()> {
        self.report.take().into_iter().for_each(Report::finish);
        let Some(presenter) = self.presenter.take() else { return Ok(()) };
        std::mem::take(&mut self.capture).finish(presenter, outcome)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let outcome = if self.failed { Outcome::Failed } else { crate::record::outcome_of_drop() };
        self.close_after(outcome).unwrap_or_else(warn);
    }
}

impl std::fmt::Debug for Window {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Window").field("info", self.control.info()).finish_non_exhaustive()
    }
}
