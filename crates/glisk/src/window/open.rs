//! Choosing a display.

use crate::{DisplayKind, Settings};
use glisk_display::{Display, Headless, Request};
use glisk_paint::{Error, Result};
use std::path::PathBuf;

pub(super) fn display(
    title: &str,
    size: [u32; 2],
    settings: &Settings,
) -> Result<Box<dyn Display>> {
    // A GPU's number means nothing to a screen.
    let names_screen = |path: &&PathBuf| glisk_display::gpu_number(path).is_none();
    let device = settings.device.as_ref();
    let device =
        device.filter(|path| settings.display == DisplayKind::Headless || names_screen(path));
    let request = Request {
        title: title.into(),
        size: settings.size.unwrap_or(size),
        mode: settings.size,
        level: settings.gl,
        rotation: settings.rotate,
        fullscreen: settings.fullscreen,
        device: device.cloned(),
        connector: settings.connector.clone(),
        calibration: settings.calibration,
    };
    // Naming a device or a connector names the kind of display too.
    let device = device.map(|path| path.canonicalize().unwrap_or(path.clone()));
    let device = device.as_ref().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    match settings.display {
        DisplayKind::Auto if device.as_ref().is_some_and(|name| name.starts_with("fb")) => {
            open(DisplayKind::Fbdev, &request)
        }
        DisplayKind::Auto if device.is_some() || settings.connector.is_some() => {
            open(DisplayKind::Kms, &request)
        }
        kind => open(kind, &request),
    }
}

fn open(kind: DisplayKind, request: &Request) -> Result<Box<dyn Display>> {
    Ok(match kind {
        DisplayKind::Auto => first_that_opens(request)?,
        DisplayKind::Headless => Box::new(Headless::open(request)?),
        #[cfg(feature = "desktop")]
        DisplayKind::Window => Box::new(glisk_display::Desktop::open(request)?),
        #[cfg(not(feature = "desktop"))]
        DisplayKind::Window => {
            return Err(Error::Display(
                "this program was built without the `desktop` feature".into(),
            ));
        }
        #[cfg(target_os = "linux")]
        DisplayKind::Kms => Box::new(glisk_display::Direct::kms(request)?),
        #[cfg(target_os = "linux")]
        DisplayKind::Fbdev => Box::new(glisk_display::Direct::fbdev(request)?),
        #[cfg(not(target_os = "linux"))]
        DisplayKind::Kms | DisplayKind::Fbdev => {
            return Err(Error::Display("KMS and fbdev exist only on Linux".into()));
        }
    })
}

/// Never falls back on headless: a program that draws unseen only looks broken.
fn first_that_opens(request: &Request) -> Result<Box<dyn Display>> {
    let kinds =
        [("window", DisplayKind::Window), ("kms", DisplayKind::Kms), ("fbdev", DisplayKind::Fbdev)];
    let mut tried = String::new();
    for (name, kind) in kinds.into_iter().take(if cfg!(target_os = "linux") { 3 } else { 1 }) {
        match open(kind, request) {
            Err(Error::Display(cause)) => tried += &format!("\n  {name}: {cause}"),
            // A display that is there but has no GL driver is the one to report.
            result => return result,
        }
    }
    Err(Error::Display(format!(
        "no display could be opened:{tried}\nTo draw to a file instead, set GLISK_OUTPUT=out.png \
         (with the glisk command, -o out.png). `glisk doctor` lists what works here."
    )))
}
