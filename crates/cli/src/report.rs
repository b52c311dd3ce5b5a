//! What the command prints, and its exit status.

use std::fmt::Display;
use std::io::{self, Write};

/// Why a command stopped.
pub enum Failure {
    Error(glisk::Error),
    /// The arguments make no sense together.
    Usage(String),
    /// Wrong arguments, or a request for help.
    Parse(clap::Error),
}

impl From<glisk::Error> for Failure {
    fn from(error: glisk::Error) -> Self {
        Self::Error(error)
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::Parse(error)
    }
}

impl Failure {
    /// Tells the user, and returns the exit status.
    pub fn report(self) -> u8 {
        let (message, status) = match self {
            Self::Error(error) => (error.to_string(), 1),
            Self::Usage(problem) => (problem, 2),
            Self::Parse(error) => {
                let _ = error.print();
                return error.exit_code() as u8;
            }
        };
        tell(format_args!("error: {message}"));
        status
    }
}

/// Writes a line to standard error. A file's name may hold control codes, which are not passed on.
pub fn tell(message: impl Display) {
    let unsafe_letter = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    let message = message.to_string().replace(unsafe_letter, "\u{fffd}");
    let _ = writeln!(io::stderr(), "glisk: {message}");
}

/// Writes to standard output. A reader that has seen enough, as `head` has, is no failure.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(glisk::Error::io("standard output", error).into())
        }
        _ => Ok(()),
    }
}
