//! Linux screens with no desktop: an output (KMS or fbdev) joined to evdev input.

pub(crate) mod console;
pub(crate) mod fbdev;
mod guardian;
pub(crate) mod input;
pub(crate) mod kms;
mod mapping;
mod panel;

use crate::{Activity, Context, Display, Presented, Request, Target, Waker, advice};
use glisk_paint::{Error, Event, Image, Result, Rotation, glam::DVec2, warn};
use input::{Devices, Seat};
use rustix::event::{EventfdFlags, Timespec, epoll, eventfd};
use std::{
    fs::File,
    io,
    mem::MaybeUninit,
    os::{
        fd::{AsFd, OwnedFd},
        unix::fs::OpenOptionsExt,
    },
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

/// The picture half of a [`Display`]; methods of the same name mean the same.
trait Output {
    fn context(&self) -> &Context;
    fn name(&self) -> String;
    fn target(&self) -> Target;
    fn size(&self) -> [u32; 2];
    fn present(&mut self, pixels: &Image, vsync: bool) -> Result<Presented>;
    fn refresh_period(&self) -> Option<Duration>;
    fn has_vsync(&self) -> bool;
    fn set_blank(&mut self, blank: bool);

    /// How the picture must be turned on this screen to show as `wanted`.
    fn rotation(&self, wanted: Rotation) -> Rotation {
        wanted
    }

    /// Deals with whatever has come on the descriptors that the output gave the [`Watcher`].
    fn service(&mut self) -> Result<Activity> {
        Ok(Activity::Quiet)
    }
}

/// A whole screen driven through the kernel, with its keyboards, mice and touch panels.
pub struct Direct {
    output: Box<dyn Output>,
    devices: Devices,
    seat: Seat,
    watcher: Watcher,
    wake: Arc<OwnedFd>,
}

impl Direct {
    /// Opens an HDMI, DSI or SPI screen through KMS.
    pub fn kms(request: &Request) -> Result<Self> {
        Self::open(request, |watcher| Ok(Box::new(kms::Kms::open(request, watcher)?)))
    }

    /// Opens a framebuffer device.
    pub fn fbdev(request: &Request) -> Result<Self> {
        Self::open(request, |_| Ok(Box::new(fbdev::Fbdev::open(request)?)))
    }

    fn open(
        request: &Request,
        open_output: impl FnOnce(&Watcher) -> Result<Box<dyn Output>>,
    ) -> Result<Self> {
        crate::context::check_not_forked()?;
        let watcher = Watcher(epoll::create(epoll::CreateFlags::CLOEXEC).map_err(cannot_wait)?);
        let wake =
            eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK).map_err(cannot_wait)?;
        watcher.add(&wake);
        let output = open_output(&watcher)?;
        let rotation = output.rotation(request.rotation);
        let mut seat = Seat::new(output.size(), rotation, request.calibration);
        seat.wanted_layout = input::Names::of_system();
        let (devices, trouble) = Devices::open(&watcher);
        trouble.into_iter().for_each(warn);
        Ok(Self { output, devices, seat, watcher, wake: Arc::new(wake) })
    }
}

impl Display for Direct {
    fn context(&self) -> &Context {
        self.output.context()
    }

    fn name(&self) -> String {
        self.output.name()
    }

    fn target(&self) -> Target {
        self.output.target()
    }

    fn size(&self) -> [u32; 2] {
        self.output.size()
    }

    fn rotation(&self) -> Rotation {
        self.seat.rotation
    }

    fn poll(&mut self, timeout: Duration, events: &mut Vec<Event>) -> Result<Activity> {
        if !self.watcher.wait(timeout)? {
            return Ok(Activity::Quiet);
        }
        let _ = rustix::io::read(&*self.wake, &mut [0; 8]);
        let activity = self.output.service()?;
        self.seat.screen = self.output.size();
        self.devices.read(&self.watcher, &mut self.seat, events);
        if std::mem::take(&mut self.seat.interrupt) {
            // The console would have sent this, had the keyboard not been taken from it.
            let _ = rustix::process::kill_process(
                rustix::process::getpid(),
                rustix::process::Signal::INT,
            );
        }
        Ok(activity)
    }

    fn present(&mut self, pixels: &Image, vsync: bool) -> Result<Presented> {
        self.output.present(pixels, vsync)
    }

    fn waker(&self) -> Waker {
        let wake = self.wake.clone();
        Waker::new(move || {
            let _ = rustix::io::write(&*wake, &1u64.to_ne_bytes());
        })
    }

    fn refresh_period(&self) -> Option<Duration> {
        self.output.refresh_period()
    }

    fn has_vsync(&self) -> bool {
        self.output.has_vsync()
    }

    fn cursor(&self) -> Option<DVec2> {
        self.seat.cursor()
    }

    fn set_blank(&mut self, blank: bool) {
        self.output.set_blank(blank);
    }
}

/// Every descriptor on which something can come. Closing one removes it.
pub(crate) struct Watcher(OwnedFd);

impl Watcher {
    fn add(&self, source: impl AsFd) {
        // Only the kernel running out of memory fails this.
        let _ = epoll::add(&self.0, source, epoll::EventData::new_u64(0), epoll::EventFlags::IN);
    }

    /// Whether anything became readable in time.
    fn wait(&self, timeout: Duration) -> Result<bool> {
        let timeout = Timespec::try_from(timeout).ok();
        match epoll::wait(&self.0, &mut [MaybeUninit::uninit()], timeout.as_ref()) {
            Ok((ready, _)) => Ok(!ready.is_empty()),
            Err(rustix::io::Errno::INTR) => Ok(false),
            Err(error) => Err(cannot_wait(error)),
        }
    }
}

fn cannot_wait(error: rustix::io::Errno) -> Error {
    Error::Display(format!("cannot wait for input: {error}"))
}

/// The entries of `folder` named `prefix` and a number, in that number's order.
pub(crate) fn numbered(folder: impl AsRef<Path>, prefix: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<(u32, PathBuf)> = entries
        .filter_map(|entry| {
            Some((entry.file_name().to_str()?.strip_prefix(prefix)?.parse().ok()?, entry.path()))
        })
        .collect();
    found.sort();
    found.into_iter().map(|(_, path)| path).collect()
}

/// Opens a device so that reads never block. A failure names it, and `group` if that is the cure.
pub(crate) fn open_device(path: &Path, group: &str) -> Result<File, String> {
    let flags = libc::O_NONBLOCK | libc::O_NOCTTY;
    File::options().read(true).write(true).custom_flags(flags).open(path).map_err(|error| {
        match error.kind() {
            io::ErrorKind::PermissionDenied => advice::join_group(path, group),
            _ => format!("{}: {error}", path.display()),
        }
    })
}

/// The first device that `open` accepts, or every reason why none was.
fn first_usable<T>(
    paths: Vec<PathBuf>,
    none: &str,
    mut open: impl FnMut(&Path) -> Result<T, String>,
) -> Result<T> {
    let mut causes = Vec::new();
    for path in paths {
        match open(&path) {
            Ok(opened) => return Ok(opened),
            Err(cause) => causes.push(cause),
        }
    }
    Err(Error::Display(if causes.is_empty() { none.into() } else { causes.join("; ") }))
}
