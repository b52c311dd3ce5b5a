//! Frames on their way to files: the output setting, and screenshots.

use super::stage::Stage;
use crate::{DisplayKind, Recorder, Settings};
use glisk_formats::{PendingFile, Save};
use glisk_paint::{Error, Result};
use std::path::PathBuf;

/// The length of a headless film when no frame count is set.
const FILM_SECONDS: f64 = 5.0;

/// Fills in what an output file implies, and returns the even clock's frames a second.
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

#[derive(Default)]
pub(super) enum Capture {
    #[default]
    Nothing,
    LastFrame(PathBuf),
    Film {
        recorder: Recorder,
        has_frames: bool,
    },
}

impl Capture {
    /// Fails now for a file that could not be written at the end.
    pub fn new(settings: &Settings, rate: f64) -> Result<Self> {
        let Some(path) = &settings.output else { return Ok(Self::Nothing) };
        if Recorder::is_film(path) {
            return Ok(Self::Film { recorder: Recorder::create(path, rate)?, has_frames: false });
        }
        let extension = path.extension().unwrap_or_default();
        if !["png", "jpg", "jpeg"].iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            let problem = "an output's name ends in .png, .jpg, .gif, .apng or .mp4";
            return Err(Error::format(path, problem));
        }
        // Opening a pipe twice would end it for its reader.
        if path.metadata().map_or(true, |found| found.is_file() || found.is_dir()) {
            PendingFile::create(path)?;
        }
        Ok(Self::LastFrame(path.clone()))
    }

    pub fn wants_frames(&self) -> bool {
        !matches!(self, Self::Nothing)
    }

    /// Saves the frame just shown wherever it is wanted.
    pub fn take(&mut self, stage: &mut Stage, screenshots: &mut Vec<PathBuf>) -> Result<()> {
        if let Self::Film { recorder, has_frames } = self {
            *has_frames = true;
            if let Err(error) = stage.pixels().and_then(|frame| recorder.push(frame)) {
                *self = Self::Nothing;
                return Err(error);
            }
        }
        screenshots.drain(..).try_for_each(|path| stage.pixels()?.save(path))
    }

    /// Completes the file, and then gives the display back. With no frame there is no file.
    pub fn finish(self, mut stage: Stage) -> Result<()> {
        match self {
            Self::Film { recorder, has_frames: true } => recorder.finish(),
            Self::LastFrame(path) if !stage.pixels()?.pixels().is_empty() => {
                stage.pixels()?.save(path)
            }
            _ => Ok(()),
        }
    }
}
