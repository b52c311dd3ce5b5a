//! Making a window and its GL context, in the order that each platform needs.

use crate::context::driver::{Driver, Needs};
use crate::{Request, advice};
use glisk_paint::{Error, Result};
use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use winit::{
    dpi::LogicalSize,
    event_loop::ActiveEventLoop,
    window::{Fullscreen, Window, WindowAttributes},
};

pub(super) fn create(active: &ActiveEventLoop, request: &Request) -> Result<(Window, Driver)> {
    let attributes = Window::default_attributes()
        .with_title(printable(&request.title))
        .with_inner_size(LogicalSize::<u32>::from(request.size))
        .with_fullscreen(request.fullscreen.then_some(Fullscreen::Borderless(None)));
    let system = active.display_handle().map_err(cannot_open)?.as_raw();
    let open = |attributes| active.create_window(attributes).map_err(cannot_open);

    // WGL needs the window to find pixel formats; X11 needs the format to make the window.
    let (window, driver) = if cfg!(windows) {
        let window = open(attributes)?;
        let driver = find_driver(system, Some(handle_of(&window)?), request)?;
        (window, driver)
    } else {
        let driver = find_driver(system, None, request)?;
        (open(with_visual(attributes, &driver))?, driver)
    };
    // SAFETY: `Desktop` drops the driver before the window.
    unsafe { driver.attach(handle_of(&window)?, window.inner_size().into()) }
        .map_err(cannot_open)?;
    Ok((window, driver))
}

/// A title that no window system chokes on: they end at NUL, and Wayland's messages at 4 KiB.
pub(super) fn printable(title: &str) -> String {
    title.chars().filter(|character| !character.is_control()).take(500).collect()
}

fn cannot_open(cause: impl std::fmt::Display) -> Error {
    Error::Display(format!("cannot open a window: {cause}"))
}

fn handle_of(window: &Window) -> Result<RawWindowHandle> {
    Ok(window.window_handle().map_err(cannot_open)?.as_raw())
}

fn find_driver(
    system: RawDisplayHandle,
    window: Option<RawWindowHandle>,
    request: &Request,
) -> Result<Driver> {
    let needs =
        Needs { level: request.level, surface: true, window, software: false, accept: &|_| true };
    let mut causes = Vec::new();
    for (name, api) in interfaces(system, window) {
        // SAFETY: the event loop, and with it the connection, is never dropped.
        let display = unsafe { Display::new(system, api) }.map_err(|error| error.to_string());
        match display.and_then(|display| Driver::new(&display, needs)) {
            Ok(driver) => return Ok(driver),
            Err(cause) => causes.push(format!("{name}: {cause}")),
        }
    }
    let (causes, cure) = (causes.join("; "), advice::INSTALL_GL);
    let other_level = if request.level.is_some() { "leave the GL level on auto, or " } else { "" };
    Err(Error::Gl(format!("no OpenGL driver serves the window ({causes}); {other_level}{cure}")))
}

/// The GL interfaces to try, in order.
fn interfaces(
    _system: RawDisplayHandle,
    _window: Option<RawWindowHandle>,
) -> Vec<(&'static str, DisplayApiPreference)> {
    #[cfg(target_os = "macos")]
    return vec![("CGL", DisplayApiPreference::Cgl)];
    #[cfg(windows)]
    return vec![("WGL", DisplayApiPreference::Wgl(_window)), ("EGL", DisplayApiPreference::Egl)];
    #[cfg(not(any(windows, target_os = "macos")))]
    {
        let mut interfaces = vec![("EGL", DisplayApiPreference::Egl)];
        if matches!(_system, RawDisplayHandle::Xlib(_)) {
            // Mesa's software GLX presents through shared memory, and its EGL through the socket.
            let hook = Box::new(winit::platform::x11::register_xlib_error_hook);
            interfaces.insert(0, ("GLX", DisplayApiPreference::Glx(hook)));
        }
        interfaces
    }
}

fn with_visual(attributes: WindowAttributes, _driver: &Driver) -> WindowAttributes {
    #[cfg(not(any(windows, target_os = "macos")))]
    if let Some(visual) = glutin::platform::x11::X11GlConfigExt::x11_visual(&_driver.config()) {
        use winit::platform::x11::WindowAttributesExtX11;
        return attributes.with_x11_visual(visual.visual_id() as u32);
    }
    attributes
}
