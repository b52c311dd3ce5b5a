//! Films: frames go through a short queue to an encoder on a thread of its own.

mod apng;
mod frames;
mod gif;
mod mp4;
mod palette;
mod sequence;
#[cfg(test)]
mod tests;

use frames::{Frames, Queue};
use glisk_display::Interrupt;
use glisk_formats::PendingFile;
use glisk_paint::{Error, Image, Result, warn};
use sequence::Pattern;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

/// Writes every frame to a file, given the frames a second.
type Encode = fn(&mut Frames, f64, &mut PendingFile) -> io::Result<()>;

/// Writes pictures to a film, on an even clock and in constant memory.
///
/// The name picks the format: `.gif`, `.apng`, `.mp4` (through `ffmpeg`), or a numbered sequence
/// such as `frame-%04d.png`. A film takes its name only when it is complete, so a failure leaves
/// an earlier file as it was. Dropping the recorder finishes the film too, and so does Ctrl-C.
///
/// ```
/// # use glisk::{Color, Image, Recorder};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("fade.gif");
/// let mut film = Recorder::create(&path, 25.0)?;
/// for frame in 0..25 {
///     film.push(&Image::from_fn([64, 64], |_, _| Color::gray(frame as f32 / 24.0)))?;
/// }
/// film.finish()?;
/// # Ok::<(), glisk::Error>(())
/// ```
#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    /// `None` once the film has ended.
    running: Option<(Queue, JoinHandle<Result<()>>)>,
    interrupt: Interrupt,
    /// Whether a frame has come since Ctrl-C.
    stopping: bool,
}

impl Recorder {
    /// Whether `path` names a film, rather than one picture.
    #[doc(hidden)]
    pub fn is_film(path: impl AsRef<Path>) -> bool {
        encoder(path.as_ref()).is_some() || Pattern::parse(path.as_ref()).is_some()
    }

    /// Frames a second that suit the format: 50 for GIF, which holds no more, and otherwise 60.
    #[doc(hidden)]
    pub fn default_fps(path: impl AsRef<Path>) -> f64 {
        if extension(path.as_ref()) == "gif" { gif::MAX_FPS } else { 60.0 }
    }

    /// The file that frame `number`, counted from 0, goes to: `path` itself unless it names a
    /// numbered sequence.
    #[doc(hidden)]
    pub fn frame_path(path: impl AsRef<Path>, number: u64) -> PathBuf {
        let path = path.as_ref();
        Pattern::parse(path).map_or_else(|| path.into(), |pattern| pattern.path(number))
    }

    /// Starts a film of `fps` frames a second. A name, folder or missing `ffmpeg` that would make
    /// it fail is reported here, before any drawing.
    pub fn create(path: impl AsRef<Path>, fps: impl glisk_paint::Scalar) -> Result<Self> {
        let (path, fps) = (path.as_ref().to_owned(), fps.to_f64());
        if !(0.01..=1000.0).contains(&fps) {
            return Err(Error::argument("fps", format!("expected 0.01 to 1000, got {fps}")));
        }
        let interrupt = Interrupt::catch();
        let (queue, mut frames) = frames::queue();
        let job: Box<dyn FnOnce() -> Result<()> + Send> = if let Some(encode) = encoder(&path) {
            if extension(&path) == "mp4" {
                mp4::find_ffmpeg().map_err(|error| Error::io(&path, error))?;
            }
            let (mut file, path) = (PendingFile::create(&path)?, path.clone());
            if extension(&path) != "gif" && file.stream_position().is_err() {
                let problem = "is a pipe, and this format must be finished at its start; \
                    record to a file, or pipe a .gif";
                return Err(Error::format(path, problem));
            }
            Box::new(move || {
                encode(&mut frames, fps, &mut file).map_err(|error| Error::io(path, error))?;
                file.commit()
            })
        } else if let Some(pattern) = Pattern::parse(&path) {
            pattern.prepare()?;
            Box::new(move || pattern.write(&mut frames))
        } else {
            let problem = "a film's name ends in .gif, .apng or .mp4, or is like frame-%04d.png";
            return Err(Error::format(path, problem));
        };
        let thread = thread::Builder::new().name("glisk-recorder".into()).spawn(job);
        let thread = thread.map_err(|error| Error::io(&path, error))?;
        Ok(Self { path, running: Some((queue, thread)), interrupt, stopping: false })
    }

    /// Adds a frame, waiting if the encoder is behind. The first frame sets a film's size, and a
    /// later one of another size is scaled to fit it.
    ///
    /// After Ctrl-C one more frame is taken, so that a loop that notices can end by itself. The
    /// next call finishes the film and returns an error of kind `Interrupted`.
    pub fn push(&mut self, frame: &Image) -> Result<()> {
        if frame.pixels().is_empty() {
            return Err(Error::argument("frame", "has no pixels"));
        }
        if std::mem::replace(&mut self.stopping, self.interrupt.raised()) {
            self.end()?;
            let cause = "interrupted; the frames so far are saved";
            return Err(Error::io(&self.path, io::Error::new(io::ErrorKind::Interrupted, cause)));
        }
        if self.running.as_ref().is_some_and(|(queue, _)| queue.send(frame)) {
            return Ok(());
        }
        self.end()?;
        Err(self.ended_early())
    }

    /// Completes the film, and gives it its name.
    pub fn finish(mut self) -> Result<()> {
        self.end()
    }

    fn end(&mut self) -> Result<()> {
        let (queue, thread) = self.running.take().ok_or_else(|| self.ended_early())?;
        drop(queue);
        thread.join().unwrap_or_else(|_| Err(self.ended_early()))
    }

    fn ended_early(&self) -> Error {
        Error::io(&self.path, io::Error::other("the recording has already stopped"))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if self.running.is_some()
            && let Err(error) = self.end()
        {
            warn(error);
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn encoder(path: &Path) -> Option<Encode> {
    match extension(path).as_str() {
        "gif" => Some(gif::encode),
        "apng" => Some(apng::encode),
        "mp4" => Some(mp4::encode),
        _ => None,
    }
}
