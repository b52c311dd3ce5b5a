//! Chooses a display from the settings, and opens it.

use crate::{DisplayKind, Settings};
use glisk_display::{Display, DisplayConfig, Headless};
use glisk_paint::{Error, Result};
#[cfg(all(feature = "web", not(target_family = "wasm")))]
use glisk_remote::{Address, Remote};
use std::path::PathBuf;

pub(super) fn display(
    title: &str,
    size: [u32; 2],
    settings: &Settings,
    notebook: Option<Notebook>,
) -> Result<Box<dyn Display>> {
    // A GPU index applies only to displays with no screen. The others need a device path.
    let is_path = |path: &&PathBuf| glisk_display::parse_gpu_index(path).is_none();
    let device = settings.device.as_ref().filter(is_path);
    let config = DisplayConfig {
        title: title.into(),
        size: settings.size.unwrap_or(size),
        mode: settings.size,
        level: settings.gl,
        rotation: settings.rotate,
        fullscreen: settings.fullscreen,
        device: device.cloned(),
        connector: settings.connector.clone(),
        calibration: settings.calibration,
        scale_factor: settings.scale_factor,
        keeps_size: settings.output.is_some(),
    };
    let opener = Opener { config, settings, notebook };
    // A device or a connector implies the kind of display.
    let device = device.map(|path| path.canonicalize().unwrap_or(path.clone()));
    let device = device.as_ref().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    opener.open(match settings.display {
        DisplayKind::Auto if device.as_ref().is_some_and(|name| name.starts_with("fb")) => {
            DisplayKind::Fbdev
        }
        DisplayKind::Auto if device.is_some() || settings.connector.is_some() => DisplayKind::Kms,
        kind => kind,
    })
}

/// Where a window's frames go if it is shown in a notebook.
#[cfg(all(feature = "web", not(target_family = "wasm")))]
pub type Notebook = std::sync::Arc<glisk_remote::Hub>;
#[cfg(any(not(feature = "web"), target_family = "wasm"))]
pub type Notebook = std::convert::Infallible;

struct Opener<'a> {
    config: DisplayConfig,
    settings: &'a Settings,
    notebook: Option<Notebook>,
}

impl Opener<'_> {
    fn open(&self, kind: DisplayKind) -> Result<Box<dyn Display>> {
        let config = &self.config;
        let screenless = &DisplayConfig { device: self.settings.device.clone(), ..config.clone() };
        let unavailable = |cause: &str| Err(Error::Display(cause.into()));
        Ok(match kind {
            DisplayKind::Auto => self.open_first_available()?,
            DisplayKind::Headless => Box::new(Headless::open(screenless)?),
            #[cfg(target_family = "wasm")]
            DisplayKind::Window => Box::new(glisk_display::browser::Browser::open(config)?),
            #[cfg(all(feature = "desktop", not(target_family = "wasm")))]
            DisplayKind::Window => Box::new(glisk_display::Desktop::open(config)?),
            #[cfg(not(any(feature = "desktop", target_family = "wasm")))]
            DisplayKind::Window => {
                return unavailable("this program was built without the `desktop` feature");
            }
            #[cfg(target_os = "linux")]
            DisplayKind::Kms => Box::new(glisk_display::Direct::kms(config)?),
            #[cfg(target_os = "linux")]
            DisplayKind::Fbdev => Box::new(glisk_display::Direct::fbdev(config)?),
            #[cfg(not(target_os = "linux"))]
            DisplayKind::Kms | DisplayKind::Fbdev => {
                return unavailable("KMS and fbdev exist only on Linux");
            }
            #[cfg(all(feature = "web", not(target_family = "wasm")))]
            DisplayKind::Web => {
                let (host, port) = (self.settings.host.clone(), self.settings.port);
                Box::new(Remote::web(screenless, &Address { host, port })?)
            }
            #[cfg(any(not(feature = "web"), target_family = "wasm"))]
            DisplayKind::Web => {
                return unavailable("this program was built without the `web` feature");
            }
            DisplayKind::Notebook => match &self.notebook {
                #[cfg(all(feature = "web", not(target_family = "wasm")))]
                Some(hub) => Box::new(Remote::notebook(screenless, hub.clone())?),
                _ => return unavailable("the display `notebook` is only for Python in Jupyter"),
            },
        })
    }

    /// It never falls back to headless, because a program that shows nothing would look broken, nor
    /// to the web, because nobody asked it to open a port.
    fn open_first_available(&self) -> Result<Box<dyn Display>> {
        let kinds = [
            ("window", DisplayKind::Window, true),
            ("notebook", DisplayKind::Notebook, self.notebook.is_some()),
            ("kms", DisplayKind::Kms, cfg!(target_os = "linux")),
            ("fbdev", DisplayKind::Fbdev, cfg!(target_os = "linux")),
        ];
        let mut tried = String::new();
        for (name, kind, _) in kinds.into_iter().filter(|&(_, _, applies)| applies) {
            match self.open(kind) {
                Err(Error::Display(cause)) => tried += &format!("\n  {name}: {cause}"),
                // Any other error, such as a missing GL driver, means that the display exists.
                // Report it and try no further.
                result => return result,
            }
        }
        Err(Error::Display(format!(
            "no display could be opened:{tried}\nTo watch in a browser instead, set \
             GLISK_DISPLAY=web (with the glisk command, --display web). To draw to a file, set \
             GLISK_OUTPUT=out.png (or -o out.png). `glisk doctor` lists what works here."
        )))
    }
}
