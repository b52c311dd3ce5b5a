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
            Self::Parse(error) if error.use_stderr() && holds_unsafe_text(&error) => {
                tell(error.to_string().trim_end());
                return 2;
            }
            Self::Parse(error) => {
                let _ = error.print();
                return error.exit_code() as u8;
            }
        };
        tell(format_args!("error: {message}"));
        status
    }
}

/// Whether a terminal would obey it: a control code, or a change in the direction of the text.
fn is_unsafe(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\t')
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether clap would quote such an argument, as when a wildcard matches one file too many.
fn holds_unsafe_text(error: &clap::Error) -> bool {
    error.context().any(|(_, value)| value.to_string().contains(is_unsafe))
}

/// Writes a line to standard error. A file's name may hold control codes, which are not passed on.
pub fn tell(message: impl Display) {
    let message = message.to_string().replace(is_unsafe, "\u{fffd}");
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
