//! Numbered PNG files.

use super::{Frames, extension};
use glisk_formats::{PendingFile, Save};
use glisk_paint::{Error, Result};
use std::path::{Path, PathBuf};

/// A name such as `frame-%04d.png`.
pub struct Pattern {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str().filter(|_| extension(path) == "png")?;
        name.match_indices('%').find_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
            // "50%done.png" and "my%20dog.png" are plain names.
            if after.starts_with(char::is_alphabetic) {
                return None;
            }
            let folder = path.parent()?.into();
            Some(Self { folder, before: name[..at].into(), digits, after: after.into() })
        })
    }

    pub fn path(&self, number: u64) -> PathBuf {
        let Self { folder, before, digits, after } = self;
        folder.join(format!("{before}{number:0digits$}{after}"))
    }

    /// Makes the folder, and checks that it takes files.
    pub fn prepare(&self) -> Result<()> {
        std::fs::create_dir_all(&self.folder).map_err(|error| Error::io(&self.folder, error))?;
        PendingFile::create(self.path(0)).map(drop)
    }

    pub fn write(&self, frames: &mut Frames) -> Result<()> {
        let mut number = 0;
        while let Some(frame) = frames.next() {
            frame.save(self.path(number))?;
            number += 1;
        }
        Ok(())
    }
}
