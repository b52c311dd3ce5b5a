//! MP4, by piping raw frames to `ffmpeg`.

use super::Frames;
use glisk_formats::PendingFile;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};

/// An H.264 encoder. Left to choose, an ffmpeg without libx264 would write MPEG-4 Part 2.
#[derive(Clone, Copy)]
pub enum Codec {
    X264,
    OpenH264,
}

impl Codec {
    /// The best one that `ffmpeg` has.
    pub fn find() -> io::Result<Self> {
        let listing = list_encoders()?;
        let is_listed = |codec: &Self| {
            listing.lines().any(|line| line.split_whitespace().nth(1) == Some(codec.name()))
        };
        [Self::X264, Self::OpenH264].into_iter().find(is_listed).ok_or_else(|| {
            io::Error::other(
                "this ffmpeg cannot write H.264; install one with libx264 or libopenh264, \
                 or record a .gif or an .apng",
            )
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::X264 => "libx264",
            Self::OpenH264 => "libopenh264",
        }
    }

    /// The options that leave no visible loss.
    fn quality(self) -> &'static [&'static str] {
        match self {
            Self::X264 => &["-crf", "18"],
            // It has no constant quality, so its quantiser is held and its bit rate left free.
            Self::OpenH264 => &["-qmin", "18", "-qmax", "18", "-b:v", "200M"],
        }
    }
}

fn list_encoders() -> io::Result<String> {
    // Files, because a process forked meanwhile would hold a pipe open.
    let (mut listing, messages) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut command = ffmpeg();
    command.args(["-encoders", "-hide_banner"]).stdin(Stdio::null());
    command.stdout(listing.try_clone()?).stderr(messages.try_clone()?);
    let status = command.status().map_err(|error| {
        let cure = "install ffmpeg, or record a .gif or an .apng";
        io::Error::other(format!("MP4 needs ffmpeg, which could not be started ({error}); {cure}"))
    })?;
    if !status.success() {
        return Err(failure(status, messages));
    }
    listing.rewind()?;
    io::read_to_string(listing)
}

/// The error for an ffmpeg that has ended, with the start of what it printed.
fn failure(status: ExitStatus, mut messages: File) -> io::Error {
    let mut said = Vec::new();
    let _ = messages.rewind().and_then(|()| messages.take(1000).read_to_end(&mut said));
    let said = String::from_utf8_lossy(&said);
    io::Error::other(format!("ffmpeg stopped early ({status}) {}", said.trim()))
}

/// A stream to ffmpeg's input, and a function that ends it. A pipe would stay open for as long as
/// any forked worker held a copy, where shutting a socket down ends it for all.
#[cfg(unix)]
fn channel() -> io::Result<(Stdio, impl Write, impl FnOnce())> {
    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    let closer = ours.try_clone()?;
    let close = move || _ = closer.shutdown(std::net::Shutdown::Write);
    Ok((std::os::fd::OwnedFd::from(theirs).into(), ours, close))
}

#[cfg(not(unix))]
fn channel() -> io::Result<(Stdio, impl Write, impl FnOnce())> {
    io::pipe().map(|(theirs, ours)| (theirs.into(), ours, || ()))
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

pub fn encode(
    frames: &mut Frames,
    fps: f64,
    codec: Codec,
    file: &mut PendingFile,
) -> io::Result<()> {
    let [width, height] = frames.first()?.size();
    // Players want even sides and 4:2:0, and guess the colour matrix unless told. Recent versions
    // of ffmpeg take the tags from the frames, and ignore the encoder's options for them.
    let filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,\
        setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
    // The prefix keeps a name with a dash or a colon from being an option or a protocol.
    let mut output = OsString::from("file:");
    output.push(file.draft_path());
    // A file, because a pipe that nobody reads would fill and stop ffmpeg.
    let messages = tempfile::tempfile()?;
    let (input, mut stream, close) = channel()?;
    let mut child = ffmpeg()
        .args(["-loglevel", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
        .args(["-video_size", &format!("{width}x{height}"), "-framerate", &fps.to_string()])
        .args(["-i", "pipe:0", "-vf", filters, "-c:v", codec.name()])
        .args(codec.quality())
        .args(["-movflags", "+faststart", "-f", "mp4"])
        .arg(output)
        .stdin(input)
        .stderr(messages.try_clone()?)
        .spawn()?;

    let (mut sent, mut spare) = (Ok(()), Vec::new());
    while let (Ok(()), Some(frame)) = (&sent, frames.next()) {
        sent = stream.write_all(frame.premultiplied_bytes(&mut spare));
    }
    drop(stream);
    close();
    let status = child.wait()?;
    if status.success() && sent.is_ok() {
        return Ok(());
    }
    Err(failure(status, messages))
}
