//! Films: frames go through a short queue to an encoder on a thread of its own.

mod apng;
mod film;
mod frames;
mod gif;
mod mp4;
mod palette;
mod sequence;
#[cfg(test)]
mod tests;

use film::{Encoded, Film};
use frames::Frames;
use glisk_display::Interrupt;
use glisk_formats::{Ending, PendingFile};
use glisk_paint::{Error, Image, Result, warn};
use sequence::{Pattern, Sequence};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Writes pictures to a film, on an even clock and in constant memory.
///
/// The name picks the format: `.gif`, `.apng`, `.mp4` (through `ffmpeg`), or a numbered sequence
/// such as `frame-%04d.png`. A film takes its name only when it is complete, so a failure leaves
/// an earlier file as it was. Ctrl-C finishes the film too, and so does dropping the recorder,
/// which keeps a larger earlier file under another name in case an error caused the drop.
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
    film: Arc<Film>,
    /// `None` once the film has ended.
    interrupt: Option<Interrupt>,
    /// Whether a frame has come since Ctrl-C.
    stopping: bool,
}

impl Recorder {
    /// Whether `path` names a film, rather than one picture.
    #[doc(hidden)]
    pub fn is_film(path: impl AsRef<Path>) -> bool {
        matches!(&*extension(path.as_ref()), "gif" | "apng" | "mp4")
            || Pattern::parse(path.as_ref()).is_some()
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
        Self::start(path.as_ref(), fps.to_f64()).inspect(|recorder| recorder.film.finish_at_exit())
    }

    /// The bytes of the film that `record` pushes, in the format of `path`, which is not touched.
    #[doc(hidden)]
    pub fn to_bytes(
        path: &Path,
        fps: f64,
        record: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let mut recorder = Self::start(path, fps)?;
        recorder.interrupt = None;
        let recorded = record(&mut recorder);
        let bytes = recorder.film.stop(|encoded| match encoded {
            Encoded::File(mut file) => (file.flush())
                .and_then(|()| std::fs::read(file.draft_path()))
                .map_err(|error| Error::io(path, error)),
            Encoded::Sequence(_) => Err(Error::format(path, "a sequence is not one file")),
        });
        recorded.and(bytes.unwrap_or_else(|| Err(recorder.film.stopped())))
    }

    fn start(path: &Path, fps: f64) -> Result<Self> {
        if !(0.01..=1000.0).contains(&fps) {
            return Err(Error::argument("fps", format!("expected 0.01 to 1000, got {fps}")));
        }
        let interrupt = Some(Interrupt::catch());
        let film = match (&*extension(path), Pattern::parse(path)) {
            ("gif", _) => start_file(path, true, move |frames, to| gif::encode(frames, fps, to)),
            ("apng", _) => start_file(path, false, move |frames, to| apng::encode(frames, fps, to)),
            ("mp4", _) => {
                let codec = mp4::Codec::find().map_err(|error| Error::io(path, error))?;
                start_file(path, false, move |frames, to| mp4::encode(frames, fps, codec, to))
            }
            (_, Some(pattern)) => {
                let sequence = Sequence::prepare(pattern)?;
                Film::start(path.into(), |frames| sequence.write(frames).map(Encoded::Sequence))
            }
            _ => {
                let problem =
                    "a film's name ends in .gif, .apng or .mp4, or is like frame-%04d.png";
                Err(Error::format(path, problem))
            }
        };
        Ok(Self { film: film?, interrupt, stopping: false })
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
        let raised = self.interrupt.as_ref().is_some_and(Interrupt::raised);
        if std::mem::replace(&mut self.stopping, raised) {
            self.end(Ending::Finished)?;
            let cause = "interrupted; the frames so far are saved";
            let cause = io::Error::new(io::ErrorKind::Interrupted, cause);
            return Err(Error::io(&self.film.path, cause));
        }
        if self.film.send(frame) {
            return Ok(());
        }
        self.end(Ending::Failed)?;
        Err(self.film.stopped())
    }

    /// Completes the film, and gives it its name.
    pub fn finish(mut self) -> Result<()> {
        self.end(Ending::Finished)
    }

    /// Completes the film of a program that has failed. An earlier file of its name stays as it
    /// was, and the film is then saved beside it, under a name that is printed.
    pub fn abandon(mut self) -> Result<()> {
        self.end(Ending::Failed)
    }

    /// Completes the film, and names it as `ending` allows.
    #[doc(hidden)]
    pub fn end(&mut self, ending: Ending) -> Result<()> {
        let _interrupt = self.interrupt.take();
        self.film.end(ending).ok_or_else(|| self.film.stopped())?.inspect_err(warn_if_last)
    }

    /// Ends every open recording of the process, for an exit that will drop none of them.
    #[doc(hidden)]
    pub fn end_all(ending: Ending) {
        Film::end_all(ending);
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.film.end_or_warn(match self.interrupt.as_ref().is_some_and(Interrupt::raised) {
            true => Ending::Finished,
            false => ending_of_drop(),
        });
    }
}

/// What can be told of a program that drops an output without closing it.
pub(crate) fn ending_of_drop() -> Ending {
    if std::thread::panicking() { Ending::Failed } else { Ending::Dropped }
}

/// Prints an error that no caller will see, because a signal is about to end the process.
pub(crate) fn warn_if_last(error: &Error) {
    if Interrupt::is_terminating() {
        warn(error);
    }
}

/// Starts a film of one file. Unless the format `streams`, its start is written last.
fn start_file(
    path: &Path,
    streams: bool,
    encode: impl FnOnce(&mut Frames, &mut PendingFile) -> io::Result<()> + Send + 'static,
) -> Result<Arc<Film>> {
    let (mut file, path) = (PendingFile::create(path)?, path.to_owned());
    if !streams && file.stream_position().is_err() {
        let problem = "is a pipe, and this format must be finished at its start; \
            record to a file, or pipe a .gif";
        return Err(Error::format(path, problem));
    }
    Film::start(path.clone(), move |frames| {
        encode(frames, &mut file).map_err(|error| Error::io(path, error))?;
        Ok(Encoded::File(file))
    })
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
