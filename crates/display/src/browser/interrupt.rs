//! A page gets no signals, so its guard against them has nothing to do.

/// A guard that catches Ctrl-C, on systems that have it.
#[derive(Debug)]
pub struct Interrupt;

#[allow(missing_docs, reason = "they are those of the native guard")]
impl Interrupt {
    pub fn catch() -> Self {
        Self
    }

    pub fn raised(&self) -> bool {
        false
    }

    #[doc(hidden)]
    pub fn is_terminating() -> bool {
        false
    }

    #[doc(hidden)]
    pub fn pass_on(&self) {}

    #[doc(hidden)]
    pub fn before_exit(_finish: fn()) {}

    #[doc(hidden)]
    pub fn advance_exit_hook() {}
}
