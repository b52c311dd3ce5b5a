//! Reading a whole file, and writing one all or nothing.

use glisk_paint::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Reads a regular file. A pipe or a device could block, or never end.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(|error| Error::io(path, error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Error::format(path, format!("is {kind}, not a regular file")));
    }
    fs::read(path).map_err(|error| Error::io(path, error))
}

/// A file being written, which takes its name only at [`commit`](Self::commit). Dropped before
/// that, it leaves nothing behind, and an earlier file of that name is untouched.
#[derive(Debug)]
pub struct PendingFile {
    writer: BufWriter<File>,
    /// The draft and the file that it will replace. A pipe or a device is written directly.
    rename: Option<(TempPath, PathBuf)>,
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
        let (file, draft) = tempfile::Builder::new()
            .prefix(".glisk-")
            .make_in(target.parent().unwrap_or(&target), |draft| File::create_new(draft))?
            .into_parts();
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
        self.rename.as_ref().map_or(&self.path, |(draft, _)| draft)
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        let failed = |error| Error::io(&self.path, error);
        drop(self.writer.into_inner().map_err(|error| failed(error.into_error()))?);
        match self.rename {
            Some((draft, target)) => draft.persist(target).map_err(|error| failed(error.error)),
            None => Ok(()),
        }
    }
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
