//! Reads the small files that this crate loads itself: fonts and shaders.

use crate::{Error, Result};
use std::path::Path;

const MOST_BYTES: u64 = 256 << 20;

/// A regular file's bytes. A device or a pipe could block or never end.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(|error| Error::io(path, error))?;
    if !metadata.is_file() {
        return Err(Error::format(path, "not a regular file"));
    }
    if metadata.len() > MOST_BYTES {
        return Err(Error::format(path, format!("over the limit of {} MB", MOST_BYTES >> 20)));
    }
    std::fs::read(path).map_err(|error| Error::io(path, error))
}
