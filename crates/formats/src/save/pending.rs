//! Writing a file all or nothing.

use super::draft::Draft;
use glisk_paint::{Error, Result, warn};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// How the program that made an output ended, which decides what becomes of an earlier file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Ending {
    /// As it meant to, or as its user asked. The output replaces the earlier file.
    Finished,
    /// With no word, which in Rust may be a `break` or a `?`. The output takes its name, and a
    /// larger earlier file is kept under another.
    Dropped,
    /// With an error. An earlier file stays, and the output gets another name.
    Failed,
}

/// A file being written, which takes its name only at [`commit`](Self::commit). Dropped before
/// that, it leaves nothing behind, and an earlier file of that name is untouched.
#[derive(Debug)]
pub struct PendingFile {
    writer: BufWriter<File>,
    /// The draft and the file that it will replace. A pipe or a device is written directly.
    rename: Option<(Draft, PathBuf)>,
    path: PathBuf,
}

impl PendingFile {
    /// Starts a draft in the folder of `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path).map_err(|error| Error::io(path, error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            let writer = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { writer, rename: None, path: path.into() });
        }
        // Through a symbolic link, it is the target that gets replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let (file, draft) = Draft::create(target.parent().unwrap_or(&target))?;
        if let Some(earlier) = earlier {
            if earlier.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(earlier.permissions());
        }
        Ok(Self { writer: BufWriter::new(file), rename: Some((draft, target)), path: path.into() })
    }

    /// Where the bytes are until they are committed, for another program to write to.
    pub fn draft_path(&self) -> &Path {
        self.rename.as_ref().map_or(&self.path, |(draft, _)| draft.path())
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        self.commit_after(Ending::Finished)
    }

    /// Gives the file the name that `ending` allows, and says so if two files are then kept.
    #[doc(hidden)]
    pub fn commit_after(self, ending: Ending) -> Result<()> {
        let failed = |error| Error::io(&self.path, error);
        let file = self.writer.into_inner().map_err(|error| failed(error.into_error()))?;
        let Some((draft, target)) = self.rename else { return Ok(()) };
        let length = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
        let name = self.path.display();
        match ending {
            Ending::Failed if length(&target) > 0 => {
                let partial = unused_name(&target, "partial");
                draft.rename(file, &partial).map_err(failed)?;
                warn(format_args!(
                    "the program failed, so {name} is left as it was; what was recorded is in {}",
                    partial.display()
                ));
                return Ok(());
            }
            Ending::Dropped if length(&target) > length(draft.path()) => {
                let earlier = unused_name(&target, "earlier");
                fs::rename(&target, &earlier).map_err(failed)?;
                warn(format_args!(
                    "{name} was never closed, so the larger file that it replaces is kept as {}",
                    earlier.display()
                ));
            }
            _ => {}
        }
        draft.rename(file, &target).map_err(failed)
    }
}

/// The first of `a.TAG.mp4`, `a.TAG-2.mp4` and so on that does not exist.
fn unused_name(path: &Path, tag: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let name = |tag: &str| path.with_extension(tag).with_added_extension(extension);
    let (mut free, mut number) = (name(tag), 1);
    while free.symlink_metadata().is_ok() {
        number += 1;
        free = name(&format!("{tag}-{number}"));
    }
    free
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
