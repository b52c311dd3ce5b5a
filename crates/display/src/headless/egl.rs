//! Headless contexts on EGL's devices, which cover Mesa's GPUs, NVIDIA's and llvmpipe.

use crate::context::{
    Context,
    driver::{Driver, Needs},
};
use glisk_paint::{GlLevel, is_software_renderer};
use glutin::{api::egl, display::Display};
use std::{rc::Rc, sync::OnceLock};

/// A device, initialised on first use and then kept: that is most of the cost of a context.
struct Device {
    device: egl::device::Device,
    display: OnceLock<Result<egl::display::Display, String>>,
}

pub(super) fn open(level: Option<GlLevel>) -> Result<Context, String> {
    static DEVICES: OnceLock<Result<Vec<Device>, String>> = OnceLock::new();
    let (mut causes, mut fallback) = (Vec::new(), None);
    for device in DEVICES.get_or_init(list_devices).as_ref()? {
        match device.open(level) {
            // Mesa quietly draws in software for a card that it has no driver for, and a later
            // device may be a real GPU.
            Ok(context)
                if !device.is_software()
                    && context.renderer().is_ok_and(|r| is_software_renderer(&r)) =>
            {
                fallback.get_or_insert(context);
            }
            Ok(context) => return Ok(context),
            Err(cause) => {
                let path = device.device.drm_device_node_path();
                causes.push(format!("{}: {cause}", path.unwrap_or("software".as_ref()).display()));
            }
        }
    }
    if let Some(context) = fallback.filter(|context| context.make_current().is_ok()) {
        return Ok(context);
    }
    Err(if causes.is_empty() { "EGL lists no device".into() } else { causes.join("; ") })
}

/// Every device, the most wanted first.
fn list_devices() -> Result<Vec<Device>, String> {
    let devices = egl::device::Device::query_devices().map_err(|error| {
        match error.error_kind() == glutin::error::ErrorKind::NotFound {
            true => "libEGL.so.1 is missing",
            false => "EGL has no driver",
        }
    })?;
    let mut devices: Vec<_> =
        devices.map(|device| Device { device, display: OnceLock::new() }).collect();
    // Mesa ignores its own variable once a device is named.
    let want_software = std::env::var("LIBGL_ALWAYS_SOFTWARE")
        .is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"));
    devices.sort_by_key(|device| device.is_software() != want_software);
    Ok(devices)
}

impl Device {
    fn is_software(&self) -> bool {
        self.device.extensions().contains("EGL_MESA_device_software")
    }

    fn open(&self, level: Option<GlLevel>) -> Result<Context, String> {
        let display = self.display.get_or_init(|| {
            // SAFETY: no native display is passed.
            unsafe { egl::display::Display::with_device(&self.device, None) }
                .map_err(|error| error.to_string())
        });
        let needs = Needs {
            level,
            surface: false,
            window: None,
            software: self.is_software(),
            accept: &|_| true,
        };
        let driver = Driver::new(&Display::Egl(display.clone()?), needs)?;
        let level = driver.level;
        Context::new(Rc::new(driver), level).map_err(|error| error.to_string())
    }
}
