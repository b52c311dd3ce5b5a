//! What passes between the driver and a program: its arguments and its result line.

use std::{fmt, path::PathBuf, str::FromStr};

use crate::{Result, Scene, Timer};

/// Which cost is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The whole frame, drawn and presented.
    Frame,
    /// The CPU's share: the driver takes every upload and skips every draw.
    Submit,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Frame => "frame",
            Self::Submit => "submit",
        })
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        match name {
            "frame" => Ok(Self::Frame),
            "submit" => Ok(Self::Submit),
            _ => Err(format!("there is no mode `{name}`; choose frame or submit")),
        }
    }
}

/// One measurement that a program is asked for.
#[derive(Clone)]
pub struct Job {
    /// What to draw.
    pub scene: Scene,
    /// What to time. The [`Timer`] sees to it; programs draw the same way in both modes.
    pub mode: Mode,
    /// Where to save frame 0 as a PNG.
    pub picture: Option<PathBuf>,
    /// Whether to draw as an expert in the library would, rather than with the usual calls.
    pub expert: bool,
}

impl Job {
    /// Reads `SCENE MODE [FRAME.png] [--expert]`, or ends the process with a message.
    pub fn from_args() -> Self {
        Self::parse(std::env::args_os().skip(1).collect()).unwrap_or_else(|error| fail(&*error))
    }

    fn parse(mut args: Vec<std::ffi::OsString>) -> Result<Self> {
        let expert = args.pop_if(|last| last == "--expert").is_some();
        let ([scene, mode] | [scene, mode, _]) = args.as_slice() else {
            return Err("expected the arguments SCENE frame|submit [FRAME.png] [--expert]".into());
        };
        Ok(Self {
            scene: scene.to_string_lossy().parse()?,
            mode: mode.to_string_lossy().parse()?,
            picture: args.get(2).map(PathBuf::from),
            expert,
        })
    }

    /// The loop that carries this job out.
    pub fn timer(&self) -> Timer {
        Timer::new(self.clone())
    }
}

pub(crate) fn fail(error: &dyn std::error::Error) -> ! {
    eprintln!("error: {error}");
    std::process::exit(1)
}

/// A measurement, displayed as the result line: `median 1.2345 ms of 600 frames`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The median frame time in milliseconds.
    pub ms: f64,
    /// How many frames were timed.
    pub frames: usize,
}

impl Outcome {
    /// Finds the result line among whatever else a program printed.
    pub fn find(output: &str) -> Option<Self> {
        output.lines().find_map(|line| {
            let numbers = line.strip_prefix("median ")?.strip_suffix(" frames")?;
            let (ms, frames) = numbers.split_once(" ms of ")?;
            Some(Self { ms: ms.parse().ok()?, frames: frames.parse().ok()? })
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "median {:.4} ms of {} frames", self.ms, self.frames)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_line_is_found_among_log_lines() {
        let outcome = Outcome { ms: 1.25, frames: 40 };
        assert_eq!(Outcome::find(&format!("INFO: hello\n{outcome}\nINFO: bye")), Some(outcome));
        assert_eq!(Outcome::find("INFO: hello"), None);
    }
}
