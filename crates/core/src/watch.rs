//! Detects changes to files by polling.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use web_time::Instant;

/// Files up to this size are also compared by content, because two saves can share a timestamp
/// where the file system's clock is coarse.
const MAX_HASHED_BYTES: u64 = 64 << 10;
/// Only this many files are compared by content, so that polling a model's textures stays cheap.
const MAX_HASHED_FILES: usize = 4;

/// Watches a set of files for changes.
#[derive(Debug)]
pub struct FileWatcher {
    paths: Vec<PathBuf>,
    interval: Duration,
    polled_at: Instant,
    /// The files' state at the last poll. A missing file is `None`.
    polled: Vec<Option<FileState>>,
    /// Their state when a change was last reported.
    reported: Vec<Option<FileState>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct FileState {
    modified: SystemTime,
    length: u64,
    content_hash: Option<u64>,
}

impl FileWatcher {
    /// Starts to watch `paths`. They are polled at most once in each `interval`.
    pub fn new(paths: Vec<PathBuf>, interval: Duration) -> Self {
        let polled = states(&paths);
        Self { paths, interval, polled_at: Instant::now(), reported: polled.clone(), polled }
    }

    /// The watched files.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Returns true if a file has been changed or removed since a change was last reported.
    pub fn poll(&mut self) -> bool {
        self.poll_states().is_some() && self.report()
    }

    /// As [`poll`](Self::poll), but a change is reported only once two polls in a row agree. Use it
    /// for files that take long to write, so that a half-written one is not read.
    pub fn poll_settled(&mut self) -> bool {
        self.poll_states().is_some_and(|before| before == self.polled) && self.report()
    }

    /// Updates `polled` and returns its old value, unless it is too soon to poll again.
    fn poll_states(&mut self) -> Option<Vec<Option<FileState>>> {
        (self.polled_at.elapsed() >= self.interval).then(|| {
            self.polled_at = Instant::now();
            std::mem::replace(&mut self.polled, states(&self.paths))
        })
    }

    fn report(&mut self) -> bool {
        let changed = self.polled != self.reported;
        self.reported.clone_from(&self.polled);
        changed
    }
}

fn states(paths: &[PathBuf]) -> Vec<Option<FileState>> {
    paths.iter().enumerate().map(|(index, path)| state(path, index < MAX_HASHED_FILES)).collect()
}

fn state(path: &Path, hashed: bool) -> Option<FileState> {
    let metadata = path.metadata().ok()?;
    let content = hashed.then(|| crate::read_file(path, MAX_HASHED_BYTES).ok()).flatten();
    Some(FileState {
        modified: metadata.modified().ok()?,
        length: metadata.len(),
        content_hash: content.map(|bytes| rustc_hash::FxBuildHasher.hash_one(bytes)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes `text`, and gives the file a timestamp.
    fn save(path: &Path, text: &str, modified: SystemTime) {
        std::fs::write(path, text).unwrap();
        std::fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    }

    #[test]
    fn a_save_is_reported_once_even_if_its_timestamp_and_length_are_the_same() {
        let folder = tempfile::tempdir().unwrap();
        let (path, time) = (folder.path().join("a"), SystemTime::now() - Duration::from_secs(9));
        save(&path, "red", time);
        let mut watcher = FileWatcher::new(vec![path.clone()], Duration::ZERO);
        assert!(!watcher.poll());
        save(&path, "tan", time);
        assert_eq!([watcher.poll(), watcher.poll()], [true, false]);
    }

    #[test]
    fn a_file_that_is_still_changing_is_reported_only_once_it_stops() {
        let folder = tempfile::tempdir().unwrap();
        let (path, time) = (folder.path().join("a"), SystemTime::now());
        let mut watcher = FileWatcher::new(vec![path.clone()], Duration::ZERO);
        for text in ["h", "ha", "half"] {
            save(&path, text, time);
            assert!(!watcher.poll_settled());
        }
        assert!(watcher.poll_settled());
        std::fs::remove_file(&path).unwrap();
        assert_eq!([watcher.poll_settled(), watcher.poll_settled()], [false, true]);
    }
}
