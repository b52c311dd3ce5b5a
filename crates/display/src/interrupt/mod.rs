//! Turns Ctrl-C and SIGTERM into a flag, so that a program can finish its files and restore the
//! console.

mod handler;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod os;
mod owner;
#[cfg(unix)]
mod termination;

use handler::{FIRST_SEEN_MS, SIGNALS, SIGNALS_SEEN};
use libc::c_int;
use std::sync::{Mutex, PoisonError, atomic::Ordering::SeqCst};

/// The number of live guards, and each signal's action from before the first guard.
static INSTALLED: Mutex<(usize, Vec<(c_int, os::Action)>)> = Mutex::new((0, Vec::new()));

/// A guard that catches SIGINT, SIGTERM and SIGHUP while it lives. A signal sets a flag, so that
/// the main loop can finish its files.
///
/// SIGTERM and SIGHUP still end the process, when the last guard is dropped or else within a
/// second. SIGINT ends it only if it is repeated a second or more later. If a signal already had a
/// handler, such as Python's, that handler is called instead of ending the process, and is restored
/// when the last guard is dropped.
#[derive(Debug)]
pub struct Interrupt {
    seen_before: usize,
}

impl Interrupt {
    /// Starts catching signals, until the returned guard is dropped.
    pub fn catch() -> Self {
        let seen_before = SIGNALS_SEEN.load(SeqCst);
        let (guards, previous) = &mut *INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
        #[cfg(unix)]
        match owner::is_this_process() {
            // A program that is being terminated must not start on its next file.
            true => termination::exit_if_requested(),
            false => termination::start_watchdog(),
        }
        owner::claim();
        if *guards == 0 {
            FIRST_SEEN_MS.store(0, SeqCst);
            *previous = (0..SIGNALS.len()).filter_map(os::install).collect();
        }
        *guards += 1;
        Self { seen_before }
    }

    /// Returns whether a signal has arrived since this guard was created.
    pub fn raised(&self) -> bool {
        SIGNALS_SEEN.load(SeqCst) != self.seen_before
    }

    /// If a Ctrl-C has arrived that no other handler saw, has it end the process as SIGTERM does.
    #[doc(hidden)]
    pub fn pass_on(&self) {
        #[cfg(unix)]
        if FIRST_SEEN_MS.load(SeqCst) != 0 && !handler::WAS_IGNORED[0].load(SeqCst) {
            termination::request(SIGNALS[0]);
        }
    }

    /// Returns whether a signal is about to end the process. If so, no caller will see a returned
    /// error.
    #[doc(hidden)]
    pub fn is_terminating() -> bool {
        #[cfg(unix)]
        return termination::is_requested();
        #[cfg(not(unix))]
        false
    }

    /// Registers `_finish` to run before the process ends without running destructors, through
    /// `exit` or a caught signal. It may run on any thread. Only the first function registered is
    /// kept.
    #[doc(hidden)]
    pub fn before_exit(_finish: fn()) {
        #[cfg(unix)]
        termination::set_exit_hook(_finish);
    }

    /// Has that function run before the exit hooks of the libraries that have been loaded since.
    #[doc(hidden)]
    pub fn advance_exit_hook() {
        #[cfg(unix)]
        termination::register_exit_hook();
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        let (guards, previous) = &mut *INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
        *guards -= 1;
        if *guards == 0 {
            previous.drain(..).for_each(|(signal, action)| os::restore(signal, action));
            #[cfg(unix)]
            termination::exit_if_requested();
        }
    }
}
