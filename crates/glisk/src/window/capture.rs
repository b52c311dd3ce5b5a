//! Saves a window's frames to files, for the `output` setting and for screenshots.

use super::presenter::{Presenter, Readback};
use crate::export::{self, LOGICAL_PIXELS_PER_INCH, Paper};
use crate::record::warn_if_last;
use crate::{DisplayKind, Recorder, Settings};
use glisk_core::warn;
use glisk_formats::{Outcome, PendingFile};
use glisk_paint::list::DrawList;
use glisk_paint::{Canvas, Error, Result};
use std::path::{Path, PathBuf};

/// The length of a headless film when no frame count is set.
const FILM_SECONDS: f64 = 5.0;

/// Fills in the display and frame count that an output file implies. Returns the frame rate of the
/// fixed-step clock, which headless and recording windows use.
pub(super) fn complete_settings(settings: &mut Settings) -> f64 {
    let Some(path) = &settings.output else { return settings.fps.unwrap_or(60.0) };
    let rate = settings.fps.unwrap_or(Recorder::default_fps(path));
    if matches!(settings.display, DisplayKind::Auto | DisplayKind::Headless) {
        let frames = if Recorder::is_film(path) { (FILM_SECONDS * rate).round() as u64 } else { 1 };
        settings.frames.get_or_insert(frames.max(1));
        settings.display = DisplayKind::Headless;
    }
    rate
}

/// Warns that the loop ended because of an output's default frame count, and says how to change it.
pub(super) fn warn_default_length(settings: &Settings) {
    let (Some(path), Some(frames)) = (&settings.output, settings.frames) else { return };
    let length = match Recorder::is_film(path) {
        true => format!("{frames} frames, a film's default length of {FILM_SECONDS} seconds"),
        false => "one frame, the default for a picture".into(),
    };
    warn(format_args!(
        "{}: the loop ended after {length}; to go on, set GLISK_FRAMES (or --frames, or the \
         `frames` setting) to a count, or to `unlimited`",
        path.display()
    ));
}

/// Where the `output` setting sends frames.
#[derive(Default)]
pub(super) enum Capture {
    #[default]
    Nothing,
    /// The list is the last frame's, if the file is a document.
    LastFrame(PathBuf, Box<DrawList>),
    Film {
        recorder: Recorder,
        has_frames: bool,
    },
}

impl Capture {
    /// Checks the output now, so that an unwritable path fails before anything is drawn.
    pub fn new(settings: &Settings, rate: f64) -> Result<Self> {
        let Some(path) = &settings.output else { return Ok(Self::Nothing) };
        if Recorder::is_film(path) {
            return Ok(Self::Film { recorder: Recorder::create(path, rate)?, has_frames: false });
        }
        if !PendingFile::is_picture(path) && !export::is_document(path) {
            let problem = "an output's name ends in .png, .jpg, .pdf, .svg, .gif, .apng or .mp4";
            return Err(Error::format(path, problem));
        }
        // Create a trial file, unless the path is a pipe or a device: closing a pipe would send its
        // reader an end of file.
        if path.metadata().map_or(true, |found| found.is_file() || found.is_dir()) {
            PendingFile::create(path)?;
        }
        Ok(Self::LastFrame(path.clone(), Box::default()))
    }

    /// The value of `ConsumerLimits::print_scale` that suits the output.
    pub fn print_scale(&self, presenter: &Presenter) -> f64 {
        match self {
            Self::LastFrame(path, _) if export::is_document(path) => paper(presenter).field_scale(),
            _ => 1.0,
        }
    }

    /// How to read the next frame, so that it can be saved.
    pub fn readback(&self, screenshots: &[PathBuf]) -> Readback {
        match self {
            Self::Nothing if screenshots.is_empty() => Readback::No,
            Self::Film { .. } if screenshots.is_empty() => Readback::ForFilm,
            _ => Readback::Yes,
        }
    }

    /// Adds the frame just shown to the film, if there is one, and saves it to each of
    /// `screenshots`.
    pub fn save_frame(
        &mut self,
        presenter: &mut Presenter,
        canvas: &mut Canvas,
        screenshots: &mut Vec<PathBuf>,
    ) -> Result<()> {
        if let Self::Film { recorder, has_frames } = self {
            *has_frames = true;
            if let Err(error) = presenter.film_frame().and_then(|frame| recorder.push_frame(frame))
            {
                // After an encoding error the recorder has already ended; after a GL error it has
                // not.
                let _ = recorder.end(Outcome::Failed);
                *self = Self::Nothing;
                return Err(error);
            }
        }
        let saved = (screenshots.drain(..))
            .try_for_each(|path| picture_file(&path, presenter, canvas.finish())?.commit());
        if let Self::LastFrame(path, list) = self
            && export::is_document(path)
        {
            list.recycle();
            canvas.swap_list(list);
        }
        saved
    }

    /// Completes the output file, and then releases the display. If no frame was shown, no file is
    /// written.
    pub fn finish(self, mut presenter: Presenter, outcome: Outcome) -> Result<()> {
        match self {
            Self::Film { mut recorder, has_frames: true } => {
                if presenter.display.context().make_current().is_ok() {
                    presenter.renderer.wait();
                }
                recorder.end(outcome)
            }
            Self::LastFrame(path, list) if !presenter.pixels()?.pixels().is_empty() => {
                let file = picture_file(&path, &mut presenter, &list);
                file.and_then(|file| file.commit_after(outcome)).inspect_err(warn_if_last)
            }
            _ => Ok(()),
        }
    }
}

fn paper(presenter: &Presenter) -> Paper {
    Paper::new(presenter.letterbox.size, presenter.letterbox.scale_factor * LOGICAL_PIXELS_PER_INCH)
}

/// Returns the uncommitted file of the frame just shown, which `list` drew.
fn picture_file(path: &Path, presenter: &mut Presenter, list: &DrawList) -> Result<PendingFile> {
    let paper = paper(presenter);
    if !export::is_document(path) {
        return PendingFile::with_picture(path, presenter.pixels()?, Some(paper.dpi));
    }
    presenter.display.context().make_current()?;
    export::document(path, std::slice::from_ref(list), paper, &mut presenter.renderer)
}
