//! The virtual screen.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use bench_scenes::{HEIGHT, Result, WIDTH};

/// An X server of the window's size, which ends when this is dropped.
pub struct Xvfb {
    server: Child,
    /// The value for `DISPLAY`.
    pub display: String,
}

impl Xvfb {
    pub fn start() -> Result<Self> {
        // With `-displayfd` the server picks a free number and prints it once it is ready.
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"])
            .arg(format!("{WIDTH}x{HEIGHT}x24"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| format!("cannot start Xvfb: {error}"))?;
        let output = server.stdout.take().map(BufReader::new);
        let number = output.and_then(|output| output.lines().next()?.ok());
        let number = number.ok_or("Xvfb ended at once; run it by hand to see why")?;
        Ok(Self { server, display: format!(":{number}") })
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // Both fail only if the server has already gone.
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
