//! [`Presenter`], which renders a canvas and shows it on a display.

use super::letterbox::Letterbox;
use super::open::Notebook;
use crate::record::Frame;
use crate::stats::FrameStats;
use crate::{Settings, Vsync};
use glisk_core::Instant;
use glisk_display::{Display, Interrupt, PresentMode};
use glisk_gl::{Framebuffer, Output, PendingPicture, Renderer, Tuning};
use glisk_paint::{Canvas, Image, Result, Rotation};
use std::time::Duration;

/// The refresh period assumed for a screen that reports none: 60 Hz.
const DEFAULT_REFRESH_PERIOD: Duration = Duration::from_nanos(16_666_667);

/// Whether a frame is read back.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Readback {
    No,
    /// [`Presenter::pixels`] returns it.
    Yes,
    /// [`Presenter::film_frame`] returns it, and the GPU may go on copying it after that.
    ForFilm,
}

/// Owns a display, and the renderer for its GL context.
pub(super) struct Presenter {
    pub renderer: Renderer,
    pub display: Box<dyn Display>,
    /// Declared after `display` so that it is dropped later. Signals are then still caught while
    /// the console is being restored.
    pub interrupt: Interrupt,
    tuning: Tuning,
    /// That of the context when the renderer was made.
    generation: Option<u32>,
    rotation: Rotation,
    smooth: bool,
    /// The picture's logical size, if it is scaled to fit.
    fixed_size: Option<[u32; 2]>,
    /// Where the frame being drawn goes.
    pub letterbox: Letterbox,
    /// `pixels` between its bars, for a display that takes pixels.
    framed: Image,
    /// The latest frame that was read back. It is unrotated, unless the display is headless.
    pixels: Image,
    /// Whether the renderer holds a newer frame than `pixels`. Headless frames are read back only
    /// on demand.
    pixels_are_stale: bool,
    /// The latest frame, if it is being read back for a film.
    pending: Option<PendingPicture>,
    /// Whether the screen is blanked.
    blank: bool,
    /// Whether the screen still shows the black frame that blanked it, so that no other is needed.
    pub black_presented: bool,
}

impl Presenter {
    pub fn open(
        title: &str,
        size: [u32; 2],
        settings: &Settings,
        notebook: Option<Notebook>,
    ) -> Result<Self> {
        let interrupt = Interrupt::catch();
        let display = super::open::display(title, size, settings, notebook)?;
        let renderer = crate::gpu::renderer_for(display.context(), settings.tuning)?;
        #[cfg(not(target_family = "wasm"))]
        if renderer.info().software && display.present_mode() != PresentMode::Discard {
            glisk_display::software_warning().into_iter().for_each(glisk_core::warn);
        }
        let fixed_size = settings.scaled.then_some(size);
        Ok(Self {
            renderer,
            fixed_size,
            letterbox: letterbox(&*display, fixed_size),
            framed: Image::default(),
            rotation: display.rotation(),
            smooth: settings.smooth,
            tuning: settings.tuning,
            generation: display.context().generation(),
            display,
            interrupt,
            pixels: Image::default(),
            pixels_are_stale: false,
            pending: None,
            blank: false,
            black_presented: false,
        })
    }

    /// Starts a frame on `canvas`, at the display's present size.
    pub fn begin_frame(&mut self, canvas: &mut Canvas) {
        self.letterbox = letterbox(&*self.display, self.fixed_size);
        canvas.begin_frame(self.letterbox.size, self.letterbox.scale_factor);
        canvas.set_exact_size(self.letterbox.logical_size);
    }

    pub fn refresh_period(&self) -> Duration {
        self.display.refresh_period().unwrap_or(DEFAULT_REFRESH_PERIOD)
    }

    /// Returns the period of the timer that emulates vsync. A display with real vsync needs it too,
    /// because a hidden window does not wait. There the timer is 3% faster than the refresh, so
    /// that it never delays a visible window.
    pub fn min_interval(&self, vsync: Vsync) -> Option<Duration> {
        match vsync {
            _ if self.blank => Some(self.refresh_period()),
            Vsync::Off => None,
            _ if self.display.has_vsync() => self.display.refresh_period().map(|p| p.mul_f64(0.97)),
            _ => Some(self.refresh_period()),
        }
    }

    /// Renders and presents the canvas. `vsync` is called after rendering, so that adaptive vsync
    /// can tell whether the frame is late.
    pub fn present(
        &mut self,
        canvas: &mut Canvas,
        readback: Readback,
        blank: bool,
        vsync: impl FnOnce() -> bool,
    ) -> Result<FrameStats> {
        let (start, readable) = (Instant::now(), readback != Readback::No);
        self.display.prepare();
        let context = self.display.context();
        context.make_current()?;
        if self.generation != context.generation() {
            // Handles keep their data, so a new renderer uploads whatever is drawn.
            self.renderer = crate::gpu::renderer_for(context, self.tuning)?;
            self.generation = context.generation();
        }
        if blank && self.black_presented && !readable {
            return Ok(FrameStats::new(
                start,
                self.renderer.take_counts(),
                Default::default(),
                None,
            ));
        }
        if blank {
            canvas.discard_drawing();
        } else if self.blank {
            self.display.set_blank(false);
        }

        let present_mode = self.display.present_mode();
        let swaps = present_mode == PresentMode::Swap;
        let Letterbox { screen, size, .. } = self.letterbox;
        let output = Output {
            letterbox: (screen != size).then_some(screen),
            framebuffer: swaps.then_some(Framebuffer::WINDOW),
            rotation: if swaps { self.rotation } else { Rotation::None },
            smooth: self.smooth || readable || present_mode == PresentMode::Discard,
            keep: false,
            transparent: false,
            readable,
        };
        crate::gpu::render(&mut self.renderer, canvas, |it, list| it.render(list, output))?;
        // Other displays need the pixels now, to show, frame or rotate them.
        let is_plain = self.rotation == Rotation::None && screen == size;
        let can_wait = swaps || (present_mode == PresentMode::Discard && is_plain);
        self.pending = (readback == Readback::ForFilm && can_wait)
            .then(|| self.renderer.start_read())
            .flatten();
        self.pixels_are_stale = false;
        match present_mode {
            _ if self.pending.is_some() => {}
            PresentMode::Discard => {
                // No buffer swap follows, so nothing else stops frames from piling up in the
                // driver.
                self.renderer.wait();
                self.pixels_are_stale = true;
            }
            PresentMode::Swap if !readable => {}
            _ => self.renderer.read_pixels(&mut self.pixels)?,
        }
        let needs_bars = screen != size && present_mode == PresentMode::Readback;
        if needs_bars {
            self.letterbox.frame(&self.pixels, &mut self.framed);
        }
        let shown = if needs_bars { &self.framed } else { &self.pixels };
        let presented = self.display.present(shown, vsync())?;

        if blank && !self.blank {
            self.display.set_blank(true);
        }
        (self.blank, self.black_presented) = (blank, blank);
        Ok(FrameStats::new(start, self.renderer.take_counts(), presented, self.renderer.gpu_time()))
    }

    /// Returns the frame that was just presented, as a film takes it.
    pub fn film_frame(&mut self) -> Result<Frame<'_>> {
        match self.pending.take() {
            Some(picture) => Ok(Frame::Pending(picture)),
            None => self.pixels().map(Frame::Ready),
        }
    }

    /// Returns the last readable frame, or an empty image if there is none. On a headless display
    /// the file takes the screen's place, so the frame has the bars and rotation that a screen
    /// would show.
    pub fn pixels(&mut self) -> Result<&Image> {
        if std::mem::take(&mut self.pixels_are_stale) {
            self.display.context().make_current()?;
            self.renderer.read_pixels(&mut self.pixels)?;
            if self.letterbox.screen != self.pixels.size() {
                self.letterbox.frame(&self.pixels, &mut self.framed);
                std::mem::swap(&mut self.pixels, &mut self.framed);
            }
            if self.rotation != Rotation::None {
                self.pixels = rotated(&self.pixels, self.rotation);
            }
        }
        Ok(&self.pixels)
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        crate::gpu::release_shared(&mut self.renderer, self.display.context());
    }
}

fn letterbox(display: &dyn Display, fixed_size: Option<[u32; 2]>) -> Letterbox {
    Letterbox::new(
        display.rotation().rotate_size(display.size()),
        display.scale_factor(),
        fixed_size,
    )
}

fn rotated(picture: &Image, rotation: Rotation) -> Image {
    let size = rotation.rotate_size(picture.size());
    Image::from_fn(size, |x, y| {
        let (first, step) = rotation.screen_row(size.map(|side| side as usize), y as usize);
        picture.pixels()[first.wrapping_add_signed(x as isize * step)]
    })
}
