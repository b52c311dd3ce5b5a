//! Reading files into memory.
//!
//! Only regular files are read, and only up to their stated length. Reading a pipe or a device can
//! block or never end, and so can reading a special file that claims to be regular and empty.

use crate::{Error, Result};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads a whole file. Returns an error if it is longer than `max_bytes`.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    match regular_file_length(path)? {
        length if length <= max_bytes => read(path, length).map_err(|error| Error::io(path, error)),
        _ => Err(Error::format(path, format!("over the limit of {} MB", max_bytes >> 20))),
    }
}

/// Reads a file's first `max_bytes`, or all of it if it is shorter.
pub fn read_file_prefix(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    read(path, regular_file_length(path)?.min(max_bytes)).map_err(|error| Error::io(path, error))
}

fn regular_file_length(path: &Path) -> Result<u64> {
    if cfg!(target_family = "wasm") {
        let problem = "a browser has no files; pass `glisk::fetch(path).await?` to `from_bytes`";
        return Err(Error::format(path, problem));
    }
    let metadata = path.metadata().map_err(|error| Error::io(path, error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Error::format(path, format!("is {kind}, not a regular file")));
    }
    Ok(metadata.len())
}

fn read(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    bytes.try_reserve_exact(length.try_into().unwrap_or(usize::MAX))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
