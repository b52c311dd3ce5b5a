//! Turning Ctrl-C and SIGTERM into a flag, so that files are finished and the console restored.

#[cfg(unix)]
mod termination;

use libc::c_int;
use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU32, AtomicUsize, Ordering::SeqCst},
    },
    time::{SystemTime, UNIX_EPOCH},
};

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [libc::SIGINT, libc::SIGTERM];

/// `timeout` and shells send a signal twice in a moment; only a later one means "now".
const INSISTING_AFTER_MS: u32 = 1000;

static SIGNALS_SEEN: AtomicUsize = AtomicUsize::new(0);
/// When the first unanswered signal came, in wrapping milliseconds; 0 if there is none.
static FIRST_SEEN_MS: AtomicU32 = AtomicU32::new(0);
/// The process that last made a guard. A forked child inherits the handler, but not the loop that
/// would answer it.
static CATCHER: AtomicU32 = AtomicU32::new(0);
/// How many guards live, and what each signal did before the first.
static INSTALLED: Mutex<(usize, Vec<(c_int, os::Action)>)> = Mutex::new((0, Vec::new()));

/// While one of these lives, SIGINT, SIGTERM and SIGHUP raise a flag, so that a loop can finish its
/// files.
///
/// SIGTERM and SIGHUP still end the process: when the last guard is dropped, or within a second.
/// SIGINT ends it only if it comes again, a second or more later. A handler that was there before,
/// such as Python's, is called instead, and is put back when the last guard is dropped.
#[derive(Debug)]
pub struct Interrupt {
    seen_before: usize,
}

impl Interrupt {
    /// Starts catching.
    pub fn catch() -> Self {
        let seen_before = SIGNALS_SEEN.load(SeqCst);
        let (guards, earlier) = &mut *INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
        #[cfg(unix)]
        match CATCHER.load(SeqCst) == std::process::id() {
            // A program that is being terminated must not start on its next file.
            true => termination::complete_if_requested(),
            false => termination::start_watchdog(),
        }
        CATCHER.store(std::process::id(), SeqCst);
        if *guards == 0 {
            FIRST_SEEN_MS.store(0, SeqCst);
            *earlier = (0..SIGNALS.len()).filter_map(os::install).collect();
        }
        *guards += 1;
        Self { seen_before }
    }

    /// Whether a signal has come since this guard was made.
    pub fn raised(&self) -> bool {
        SIGNALS_SEEN.load(SeqCst) != self.seen_before
    }

    /// Whether a signal is about to end the process, so that no caller will see an error.
    #[doc(hidden)]
    pub fn is_terminating() -> bool {
        #[cfg(unix)]
        return termination::is_requested();
        #[cfg(not(unix))]
        false
    }

    /// Has `_finish` run, on any thread, before the process ends in a way that drops nothing: by
    /// `exit`, or by a signal that was caught. Only the first function given is kept.
    #[doc(hidden)]
    pub fn before_exit(_finish: fn()) {
        #[cfg(unix)]
        termination::set_finisher(_finish);
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        let (guards, earlier) = &mut *INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
        *guards -= 1;
        if *guards == 0 {
            earlier.drain(..).for_each(|(signal, action)| os::restore(signal, action));
            #[cfg(unix)]
            termination::complete_if_requested();
        }
    }
}

/// The address of each signal's earlier handler, or 0.
static EARLIER: [AtomicUsize; SIGNALS.len()] = [const { AtomicUsize::new(0) }; SIGNALS.len()];

/// Counts a signal, and returns its index in `SIGNALS` if an earlier handler is to be called.
/// Only async-signal-safe calls are allowed here.
fn note(signal: c_int) -> Option<usize> {
    SIGNALS_SEEN.fetch_add(1, SeqCst);
    let inherited = CATCHER.load(SeqCst) != std::process::id();
    // A program too busy to look at the flag may be killed next.
    #[cfg(target_os = "linux")]
    if !inherited {
        crate::direct::console::restore();
    }
    let index = SIGNALS.iter().position(|&known| known == signal)?;
    if EARLIER[index].load(SeqCst) != 0 {
        return Some(index);
    }
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |t| t.as_millis() as u32) | 1;
    let first = FIRST_SEEN_MS.compare_exchange(0, now, SeqCst, SeqCst);
    if inherited || first.is_err_and(|first| now.wrapping_sub(first) >= INSISTING_AFTER_MS) {
        // SAFETY: both calls are async-signal-safe.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
        return None;
    }
    #[cfg(unix)]
    if signal != libc::SIGINT && !os::WAS_IGNORED[index].load(SeqCst) {
        termination::request(signal);
    }
    None
}

#[cfg(unix)]
mod os {
    use super::{EARLIER, SIGNALS, SeqCst, note};
    use libc::{c_int, c_void, siginfo_t};
    use std::{mem, ptr, sync::atomic::AtomicBool};

    pub type Action = libc::sigaction;
    type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

    static TAKES_INFO: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];
    pub static WAS_IGNORED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

    extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
        let Some(index) = note(signal) else { return };
        let earlier = EARLIER[index].load(SeqCst);
        // SAFETY: this address was the signal's handler, and its flags gave its signature.
        unsafe {
            if TAKES_INFO[index].load(SeqCst) {
                mem::transmute::<usize, Handler>(earlier)(signal, info, context);
            } else {
                mem::transmute::<usize, extern "C" fn(c_int)>(earlier)(signal);
            }
        }
    }

    fn current(signal: c_int) -> Action {
        // SAFETY: zeros are a valid action, and a null new action only reads the present one.
        unsafe {
            let mut action = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action);
            action
        }
    }

    pub fn install(index: usize) -> Option<(c_int, Action)> {
        let signal = SIGNALS[index];
        let earlier = current(signal);
        let address = earlier.sa_sigaction;
        // `nohup` asks the program to outlive its terminal.
        if (signal, address) == (libc::SIGHUP, libc::SIG_IGN) || address == ours() {
            return None;
        }
        let is_function = address != libc::SIG_DFL && address != libc::SIG_IGN;
        WAS_IGNORED[index].store(address == libc::SIG_IGN, SeqCst);
        TAKES_INFO[index].store(earlier.sa_flags & libc::SA_SIGINFO != 0, SeqCst);
        EARLIER[index].store(if is_function { address } else { 0 }, SeqCst);
        let mut action = earlier;
        action.sa_sigaction = ours();
        // Python relies on its signals interrupting system calls, so its flags are kept.
        action.sa_flags |= libc::SA_SIGINFO | if is_function { 0 } else { libc::SA_RESTART };
        // SAFETY: `handle` has the signature that SA_SIGINFO asks for, and is async-signal-safe.
        unsafe { libc::sigaction(signal, &action, ptr::null_mut()) };
        Some((signal, earlier))
    }

    /// Leaves alone a handler that the program has installed since.
    pub fn restore(signal: c_int, earlier: Action) {
        if current(signal).sa_sigaction == ours() {
            // SAFETY: this action was in force before.
            unsafe { libc::sigaction(signal, &earlier, ptr::null_mut()) };
        }
    }

    fn ours() -> usize {
        handle as Handler as usize
    }
}

#[cfg(not(unix))]
mod os {
    use super::{EARLIER, SIGNALS, SeqCst, note};
    use libc::c_int;

    pub type Action = libc::sighandler_t;
    type Handler = extern "C" fn(c_int);

    extern "C" fn handle(signal: c_int) {
        // SAFETY: an earlier address was the signal's handler. The C runtime forgets a handler
        // each time it calls one, so this one installs itself again.
        unsafe {
            if let Some(index) = note(signal) {
                std::mem::transmute::<usize, Handler>(EARLIER[index].load(SeqCst))(signal);
            }
            libc::signal(signal, handle as Handler as Action);
        }
    }

    pub fn install(index: usize) -> Option<(c_int, Action)> {
        // SAFETY: `handle` has a handler's signature.
        let earlier = unsafe { libc::signal(SIGNALS[index], handle as Handler as Action) };
        let is_function = earlier > libc::SIG_ACK && earlier != libc::SIG_ERR as Action;
        EARLIER[index].store(if is_function { earlier } else { 0 }, SeqCst);
        Some((SIGNALS[index], earlier))
    }

    pub fn restore(signal: c_int, earlier: Action) {
        // SAFETY: this handler was in force before.
        unsafe { libc::signal(signal, earlier) };
    }
}
