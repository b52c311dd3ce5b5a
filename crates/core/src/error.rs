//! The one error type that every Glisk crate returns.

use std::{fmt, io, path::PathBuf};

/// `Result` with Glisk's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error from any Glisk call. Its message names the file or argument, the cause and, if there is
/// one, the fix.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A call or a setting was given a value that it cannot use.
    #[error("{name}: {problem}")]
    Argument {
        /// The argument, such as `points: colors` or `GLISK_SIZE`.
        name: String,
        /// What was expected, and what was given.
        problem: String,
    },
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The operating system's error.
        source: io::Error,
    },
    /// A file's contents are damaged, unsupported or over a limit.
    #[error("{}: {problem}", path.display())]
    Format {
        /// The file, or a name for bytes that came from memory.
        path: PathBuf,
        /// The cause, with the line, offset or element.
        problem: String,
    },
    /// A call needs more memory than the system will give.
    #[error("{name}: there is not enough memory; it needs {} MiB", bytes.div_ceil(1 << 20))]
    Memory {
        /// The call or argument.
        name: String,
        /// The number of bytes requested.
        bytes: usize,
    },
    /// A user's shader does not compile, or does not match its uniforms or mesh.
    #[error("{0}")]
    Shader(String),
    /// The GL driver is missing or has failed.
    #[error("{0}")]
    Gl(String),
    /// The CUDA driver is missing or has failed.
    #[error("CUDA: {0}")]
    Cuda(String),
    /// No display could be opened, or the open one was lost.
    #[error("{0}")]
    Display(String),
}

impl Error {
    /// Creates an [`Error::Argument`].
    pub fn argument(name: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Argument { name: name.into(), problem: problem.into() }
    }

    /// Creates an [`Error::Io`].
    pub fn io(path: impl Into<PathBuf>, source: io::Error) -> Self {
        Self::Io { path: path.into(), source }
    }

    /// Creates an [`Error::Format`].
    pub fn format(path: impl Into<PathBuf>, problem: impl Into<String>) -> Self {
        Self::Format { path: path.into(), problem: problem.into() }
    }
}

// `fn main() -> Result<()>` prints its error with `Debug`, so that must give the readable message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Returns an error unless the slice argument `name` has `expected` entries. `of` is a plural noun
/// for what the entries correspond to, such as "positions".
pub fn check_length(name: &str, length: usize, expected: usize, of: &str) -> Result<()> {
    if length == expected {
        return Ok(());
    }
    let entries = if length == 1 { "entry" } else { "entries" };
    Err(Error::argument(name, format!("has {length} {entries} for {expected} {of}; give one each")))
}

/// Reports a problem that is not fatal. The message goes to the `log` crate if a logger is set up,
/// and otherwise to standard error, or a browser's console.
pub fn warn(message: impl fmt::Display) {
    if log::max_level() == log::LevelFilter::Off {
        let line = format!("glisk: {message}\n");
        #[cfg(target_family = "wasm")]
        web_sys::console::warn_1(&line.trim_end().into());
        // A closed pipe must not turn a warning into a panic.
        #[cfg(not(target_family = "wasm"))]
        let _ = io::Write::write_all(&mut io::stderr(), line.as_bytes());
    } else {
        log::warn!("{message}");
    }
}
