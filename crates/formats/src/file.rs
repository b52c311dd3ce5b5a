//! Reading a whole file.

use glisk_paint::{Error, Result};
use std::fs;
use std::path::Path;

/// Reads a regular file. A pipe or a device could block, or never end.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(|error| Error::io(path, error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Error::format(path, format!("is {kind}, not a regular file")));
    }
    fs::read(path).map_err(|error| Error::io(path, error))
}
