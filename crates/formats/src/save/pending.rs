//! Atomic file writes: a file appears under its name complete, or not at all.

use super::draft::Draft;
use glisk_core::warn;
use glisk_paint::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// How the program that wrote an output ended. This decides what happens to an existing file of the
/// same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Outcome {
    /// The program ended normally, or at its user's request. The output replaces the existing file.
    Finished,
    /// The output was dropped without being closed, which may mean success (`break`) or an error
    /// (`?`). The output gets the requested name. If the existing file is larger, it is kept under
    /// another name.
    Dropped,
    /// The program failed. An existing file is kept, and the output then gets another name.
    Failed,
}

/// A file that is written atomically: it appears at its path only on [`commit`](Self::commit). If
/// it is dropped before that, nothing is left behind, and an existing file at that path is
/// unchanged.
#[derive(Debug)]
pub struct PendingFile {
    writer: BufWriter<File>,
    /// The draft, and the path that it will be renamed to. `None` for a pipe or a device, which is
    /// written directly.
    rename: Option<(Draft, PathBuf)>,
    path: PathBuf,
}

impl PendingFile {
    /// Creates a temporary file (the draft) in the same folder as `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if cfg!(target_family = "wasm") {
            return Err(Error::format(path, "a browser has no files"));
        }
        Self::open(path).map_err(|error| Error::io(path, error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let writer = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { writer, rename: None, path: path.into() });
        }
        // If `path` is a symbolic link, replace its target and keep the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (file, draft) = Draft::create(target.parent().unwrap_or(&target))?;
        if let Some(existing) = existing {
            if existing.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(existing.permissions());
        }
        Ok(Self { writer: BufWriter::new(file), rename: Some((draft, target)), path: path.into() })
    }

    /// Returns the path of the draft, so that another program can write to it before the commit.
    pub fn draft_path(&self) -> &Path {
        self.rename.as_ref().map_or(&self.path, |(draft, _)| draft.path())
    }

    /// Flushes the file and moves it to its final path, replacing any existing file.
    pub fn commit(self) -> Result<()> {
        self.commit_after(Outcome::Finished)
    }

    /// Commits the file as [`Outcome`] describes. Prints a warning if both the existing file and
    /// the new one are kept.
    #[doc(hidden)]
    pub fn commit_after(self, outcome: Outcome) -> Result<()> {
        let to_error = |error| Error::io(&self.path, error);
        let file = self.writer.into_inner().map_err(|error| to_error(error.into_error()))?;
        let Some((draft, target)) = self.rename else { return Ok(()) };
        let length = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
        let name = self.path.display();
        match outcome {
            Outcome::Failed if length(&target) > 0 => {
                let partial = unused_name(&target, "partial");
                draft.rename(file, &partial).map_err(to_error)?;
                warn(format_args!(
                    "the program failed, so {name} is left as it was; what was recorded is in {}",
                    partial.display()
                ));
                return Ok(());
            }
            Outcome::Dropped if length(&target) > length(draft.path()) => {
                let earlier = unused_name(&target, "earlier");
                fs::rename(&target, &earlier).map_err(to_error)?;
                warn(format_args!(
                    "{name} was never closed, so the larger file that it replaces is kept as {}",
                    earlier.display()
                ));
            }
            _ => {}
        }
        draft.rename(file, &target).map_err(to_error)
    }
}

/// Returns the first of `a.TAG.mp4`, `a.TAG-2.mp4` and so on that does not exist, given `a.mp4`.
fn unused_name(path: &Path, tag: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let name = |tag: &str| path.with_extension(tag).with_added_extension(extension);
    let (mut candidate, mut number) = (name(tag), 1);
    while candidate.symlink_metadata().is_ok() {
        number += 1;
        candidate = name(&format!("{tag}-{number}"));
    }
    candidate
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl io::Seek for PendingFile {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.writer.seek(to)
    }
}
