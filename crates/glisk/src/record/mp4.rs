//! MP4, by piping raw frames to `ffmpeg`.

use super::Frames;
use glisk_formats::PendingFile;
use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};

/// Checks that `ffmpeg` can be started.
pub fn find_ffmpeg() -> io::Result<()> {
    let started = ffmpeg().arg("-version").stdin(Stdio::null()).spawn();
    let mut child = started.map_err(|error| {
        let cure = "install ffmpeg, or record a .gif or an .apng";
        io::Error::other(format!("MP4 needs ffmpeg, which could not be started ({error}); {cure}"))
    })?;
    // It would take a tenth of a second to load its libraries.
    child.kill().and_then(|()| child.wait()).map(drop)
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.stdout(Stdio::null());
    // Ctrl-C goes to the terminal's whole process group, and ffmpeg must live to close the file.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NEW_PROCESS_GROUP,
        );
    }
    command
}

pub fn encode(frames: &mut Frames, fps: f64, file: &mut PendingFile) -> io::Result<()> {
    let first = frames.first()?;
    let [width, height] = first.size();
    let over_black = if first.is_opaque() { "" } else { "premultiply=inplace=1," };
    // Players want even sides and 4:2:0, and guess the colour matrix unless told.
    let filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";
    // The prefix keeps a name with a dash or a colon from being an option or a protocol.
    let mut output = OsString::from("file:");
    output.push(file.draft_path());
    // A file, because a pipe that nobody reads would fill and stop ffmpeg.
    let mut messages = tempfile::tempfile()?;
    let mut child = ffmpeg()
        .args(["-loglevel", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
        .args(["-video_size", &format!("{width}x{height}"), "-framerate", &fps.to_string()])
        .args(["-i", "pipe:0", "-vf", &format!("{over_black}{filters}"), "-crf", "18"])
        .args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"])
        .args(["-movflags", "+faststart", "-f", "mp4"])
        .arg(output)
        .stdin(Stdio::piped())
        .stderr(messages.try_clone()?)
        .spawn()?;

    let mut sent = Ok(());
    if let Some(mut pipe) = child.stdin.take() {
        while let (Ok(()), Some(frame)) = (&sent, frames.next()) {
            sent = pipe.write_all(frame.bytes());
        }
    }
    let status = child.wait()?;
    if status.success() && sent.is_ok() {
        return Ok(());
    }
    let mut said = Vec::new();
    messages.rewind()?;
    messages.take(1000).read_to_end(&mut said)?;
    let said = String::from_utf8_lossy(&said);
    Err(io::Error::other(format!("ffmpeg stopped early ({status}) {}", said.trim())))
}
