//! The file on show, read again in the background whenever it changes.

use crate::stage::{Loaded, Look};
use glisk::Result;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

/// How often the files are looked at.
pub const POLL: Duration = Duration::from_millis(250);

/// Each file's time and length, or `None` while it is missing.
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub struct Source {
    pub path: PathBuf,
    files: Vec<PathBuf>,
    /// As they were when last read, and when last looked at.
    read: Stamps,
    seen: Stamps,
    looked_at: Instant,
    loading: Option<(PathBuf, JoinHandle<Result<Loaded>>)>,
}

/// The end of a reading.
pub enum Arrival {
    Changed(Loaded),
    Opened(Loaded),
    Failed(glisk::Error),
}

fn stamps(files: &[PathBuf]) -> Stamps {
    let stamp = |file: &PathBuf| {
        file.metadata().ok().and_then(|data| Some((data.modified().ok()?, data.len())))
    };
    files.iter().map(stamp).collect()
}

impl Source {
    pub fn new(path: PathBuf, files: Vec<PathBuf>) -> Self {
        let read = stamps(&files);
        Self { path, files, seen: read.clone(), read, looked_at: Instant::now(), loading: None }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Starts reading `path`, and forgets any reading under way.
    pub fn open(&mut self, path: &Path, look: &Look) {
        // The clip and the texture were chosen for the first file.
        let mut look = look.clone();
        (look.clip, look.texture) = (None, look.texture.filter(|_| path == self.path));
        let read = path.to_owned();
        self.loading = Some((path.into(), thread::spawn(move || Loaded::load(&read, &look))));
    }

    pub fn poll(&mut self, look: &Look) -> Option<Arrival> {
        if let Some((path, thread)) = self.loading.take_if(|(_, thread)| thread.is_finished()) {
            return Some(match thread.join().ok()? {
                Err(error) => Arrival::Failed(error),
                // The stamps stay as they were before the reading, to catch a change during it.
                Ok(loaded) if loaded.files == self.files => Arrival::Changed(loaded),
                Ok(loaded) => {
                    let is_same = path == self.path;
                    *self = Self::new(path, loaded.files.clone());
                    if is_same { Arrival::Changed(loaded) } else { Arrival::Opened(loaded) }
                }
            });
        }
        if !self.is_loading() && self.looked_at.elapsed() >= POLL {
            self.looked_at = Instant::now();
            let before = std::mem::replace(&mut self.seen, stamps(&self.files));
            // Only once the program that is saving has stopped.
            if self.seen == before && self.seen != self.read {
                self.read = before;
                self.open(&self.path.clone(), look);
            }
        }
        None
    }
}
