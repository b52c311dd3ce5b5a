//! One recording's encoder thread, and the list of open recordings, by which an exit or a signal
//! finishes those that their owners will not.

use super::frames::{self, Frames, Queue};
use super::sequence::Sequence;
use glisk_display::Interrupt;
use glisk_formats::{Ending, PendingFile};
use glisk_paint::{Error, Image, Result, warn};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};

static OPEN: Mutex<Vec<Weak<Film>>> = Mutex::new(Vec::new());

/// Every frame, encoded, and not yet under its name.
#[derive(Debug)]
pub enum Encoded {
    File(PendingFile),
    Sequence(Sequence),
}

#[derive(Debug)]
pub struct Film {
    pub path: PathBuf,
    /// A forked child has no encoder thread, and the file is its parent's.
    process: u32,
    /// `None` once the film has ended.
    running: Mutex<Option<(Queue, JoinHandle<Result<Encoded>>)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Film {
    pub fn start(
        path: PathBuf,
        encode: impl FnOnce(&mut Frames) -> Result<Encoded> + Send + 'static,
    ) -> Result<Arc<Self>> {
        let (queue, mut frames) = frames::queue();
        let thread = thread::Builder::new().name("glisk-recorder".into());
        let thread = thread.spawn(move || encode(&mut frames));
        let running = Some((queue, thread.map_err(|error| Error::io(&path, error))?));
        Ok(Arc::new(Self { path, process: std::process::id(), running: running.into() }))
    }

    /// Has it finished even if the process ends without dropping it.
    pub fn finish_at_exit(self: &Arc<Self>) {
        Interrupt::before_exit(|| {
            let asked = Interrupt::is_terminating();
            Self::end_all(if asked { Ending::Finished } else { Ending::Dropped });
        });
        let mut open = lock(&OPEN);
        open.retain(|film| film.strong_count() > 0);
        open.push(Arc::downgrade(self));
    }

    /// Ends this process's open films, on whatever threads they were made.
    pub fn end_all(ending: Ending) {
        let open: Vec<_> = lock(&OPEN).iter().filter_map(Weak::upgrade).collect();
        open.iter().for_each(|film| film.end_or_warn(ending));
    }

    /// False if the encoder has stopped.
    pub fn send(&self, frame: &Image) -> bool {
        lock(&self.running).as_ref().is_some_and(|(queue, _)| queue.send(frame))
    }

    /// Waits for the encoder, and gives `deliver` its result. `None` if the film has already ended.
    pub fn stop<T>(&self, deliver: impl FnOnce(Encoded) -> Result<T>) -> Option<Result<T>> {
        if self.process != std::process::id() {
            return None;
        }
        // The lock is held to the end, so that no other thread ends the process meanwhile.
        let mut running = lock(&self.running);
        let (queue, thread) = running.take()?;
        drop(queue);
        Some(thread.join().unwrap_or_else(|_| Err(self.stopped())).and_then(deliver))
    }

    /// Completes the film and names it. `None` if it has already ended.
    pub fn end(&self, ending: Ending) -> Option<Result<()>> {
        self.stop(|encoded| match encoded {
            Encoded::File(file) => file.commit_after(ending),
            Encoded::Sequence(sequence) => sequence.commit_after(ending),
        })
    }

    pub fn end_or_warn(&self, ending: Ending) {
        self.end(ending).and_then(Result::err).into_iter().for_each(warn);
    }

    pub fn stopped(&self) -> Error {
        Error::io(&self.path, io::Error::other("the recording has already stopped"))
    }
}
