//! A recording's encoder thread, and the list of open recordings. The list lets an exit or a signal
//! finish the recordings that their owners never will.

use super::queue::{self, Frame, FrameReceiver, FrameSender};
use super::sequence::Sequence;
use glisk_core::{lock, warn};
use glisk_display::Interrupt;
use glisk_formats::{Outcome, PendingFile};
use glisk_paint::{Error, Result};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

static OPEN: Mutex<Vec<Weak<Recording>>> = Mutex::new(Vec::new());

/// A fully encoded film that has not been committed to its path yet.
#[derive(Debug)]
pub enum Encoded {
    File(PendingFile),
    Sequence(Sequence),
}

/// The state of one film being recorded. It is shared so that any thread can finish it.
#[derive(Debug)]
pub struct Recording {
    pub path: PathBuf,
    /// The ID of the process that started the recording. A forked child must not finish it: the
    /// child has no encoder thread, and the file belongs to the parent.
    process_id: u32,
    /// The frame queue and the encoder thread. `None` once the recording has ended.
    running: Mutex<Option<(FrameSender, JoinHandle<Result<Encoded>>)>>,
}

impl Recording {
    /// Starts a thread that runs `encode`.
    pub fn start(
        path: PathBuf,
        encode: impl FnOnce(&mut FrameReceiver) -> Result<Encoded> + Send + 'static,
    ) -> Result<Arc<Self>> {
        let (sender, mut frames) = queue::channel();
        let thread = thread::Builder::new().name("glisk-recorder".into());
        let thread = thread.spawn(move || encode(&mut frames));
        let running = Some((sender, thread.map_err(|error| Error::io(&path, error))?));
        Ok(Arc::new(Self { path, process_id: glisk_core::process_id(), running: running.into() }))
    }

    /// Registers the recording to be finished even if the process exits without dropping it.
    pub fn finish_at_exit(self: &Arc<Self>) {
        Interrupt::before_exit(|| {
            let signalled = Interrupt::is_terminating();
            Self::end_all(if signalled { Outcome::Finished } else { Outcome::Dropped });
        });
        let mut open = lock(&OPEN);
        open.retain(|recording| recording.strong_count() > 0);
        open.push(Arc::downgrade(self));
    }

    /// Ends all of this process's open recordings, whichever threads started them.
    pub fn end_all(outcome: Outcome) {
        let open: Vec<_> = lock(&OPEN).iter().filter_map(Weak::upgrade).collect();
        open.iter().for_each(|recording| recording.end_or_warn(outcome));
    }

    /// Queues a frame. Returns false if the encoder has stopped.
    pub fn send(&self, frame: Frame) -> bool {
        lock(&self.running).as_mut().is_some_and(|(sender, _)| sender.send(frame))
    }

    /// Closes the queue, waits for the encoder, and passes its result to `deliver`. Returns `None`
    /// if the recording has already ended, or belongs to the parent process.
    pub fn stop<T>(&self, deliver: impl FnOnce(Encoded) -> Result<T>) -> Option<Result<T>> {
        if self.process_id != glisk_core::process_id() {
            return None;
        }
        // Hold the lock until `deliver` returns, so that an exit on another thread waits for it.
        let mut running = lock(&self.running);
        let (sender, thread) = running.take()?;
        sender.close();
        Some(thread.join().unwrap_or_else(|_| Err(self.stopped())).and_then(deliver))
    }

    /// Completes the film and commits it. Returns `None` if the recording has already ended.
    pub fn end(&self, outcome: Outcome) -> Option<Result<()>> {
        self.stop(|encoded| match encoded {
            Encoded::File(file) => file.commit_after(outcome),
            Encoded::Sequence(sequence) => sequence.commit_after(outcome),
        })
    }

    pub fn end_or_warn(&self, outcome: Outcome) {
        self.end(outcome).and_then(Result::err).into_iter().for_each(warn);
    }

    pub fn stopped(&self) -> Error {
        Error::io(&self.path, io::Error::other("the recording has already stopped"))
    }
}
