//! A window on X11, Wayland, macOS or Windows.

mod clipboard;
mod connection;
mod create;
mod event_loop;
#[cfg(target_os = "linux")]
mod server;
mod translate;
mod vsync_owner;
mod wheel;

use crate::context::{
    Context,
    glutin_context::{GlutinContext, nonzero},
    native::NativeContext,
};
use crate::display::{Display, DisplayConfig, PollResult, PresentMode, PresentStats, Waker};
use event_loop::{EventQueue, with_event_loop};
use glisk_core::{Error, Event, Image, Rect, Result, Rotation, is_software_renderer};
use glutin::surface::{GlSurface, SwapInterval};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use std::{
    rc::Rc,
    time::{Duration, Instant},
};
use vsync_owner::VsyncOwner;
use winit::{
    dpi::{LogicalPosition, LogicalSize},
    event::WindowEvent,
    window::{Fullscreen, Window},
};

/// The longest wait for a Wayland frame callback. A hidden window gets none, and its program keeps
/// running at this frame time.
const HIDDEN_FRAME_TIME: Duration = Duration::from_millis(100);

/// A desktop window. All of a process's windows must be on one thread, which on macOS must be the
/// main thread.
pub struct Desktop {
    /// It is `None` only during `drop`.
    resources: Option<Resources>,
    queue: Rc<EventQueue>,
    waker: Waker,
    rotation: Rotation,
    system: WindowSystem,
    size: [u32; 2],
    scale_factor: f64,
    refresh_period: Option<Duration>,
    /// Whether the swap interval was last set for vsync, or `None` if it was never set.
    vsync: Option<bool>,
    /// Whether presenting with vsync really waits for the refresh.
    has_vsync: bool,
    vsync_owner: VsyncOwner,
    destroyed: bool,
    /// Whether the input method is on.
    is_typing: bool,
}

/// The window and its context. The fields must be dropped in this order.
struct Resources {
    context: Context,
    gl: Rc<GlutinContext>,
    window: Window,
}

#[derive(Clone, Copy, PartialEq)]
enum WindowSystem {
    X11,
    Wayland,
    Other,
}

impl Desktop {
    /// Opens a window and makes its context current.
    pub fn open(config: &DisplayConfig) -> Result<Self> {
        crate::context::check_not_forked()?;
        let (window, gl, queue, waker) = with_event_loop(|event_loop| {
            let (window, gl) = event_loop.run(|active| create::create_window(active, config))??;
            let queue = event_loop.subscribe(window.id());
            Ok((window, Rc::new(gl), queue, event_loop.waker()))
        })?;
        let system = match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(_)) => WindowSystem::X11,
            Ok(RawWindowHandle::Wayland(_)) => WindowSystem::Wayland,
            _ => WindowSystem::Other,
        };
        queue.redraw_requested.set(true);
        Ok(Self {
            queue,
            waker,
            rotation: config.rotation,
            system,
            size: <[u32; 2]>::from(window.inner_size()).map(|length| length.max(1)),
            scale_factor: window.scale_factor(),
            refresh_period: refresh_period(&window),
            vsync: None,
            has_vsync: system == WindowSystem::Wayland,
            vsync_owner: VsyncOwner::default(),
            destroyed: false,
            is_typing: false,
            resources: Some(Resources { context: Context::new(gl.clone(), gl.level)?, gl, window }),
        })
    }

    fn resources(&self) -> &Resources {
        self.resources.as_ref().expect("the window is being dropped")
    }

    /// Returns the window, or `None` if it or its display server is gone. winit would panic on any
    /// call then.
    fn window(&self) -> Option<&Window> {
        (!self.destroyed && event_loop::check_server().is_ok()).then(|| &self.resources().window)
    }

    fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        // A minimised window reports a zero size. Keep the size that it will be restored to.
        if size == self.size || size.contains(&0) || self.destroyed {
            return Ok(());
        }
        self.size = size;
        let Resources { context, gl, .. } = self.resources();
        context.make_current()?;
        let resized = gl.with_surface(|surface, context| {
            surface.resize(context, nonzero(size[0]), nonzero(size[1]));
            Ok(())
        });
        resized.map_err(Error::Display)
    }

    /// Waits for the Wayland frame callback, with a timeout. This replaces Mesa's own wait, which
    /// never ends while the window is hidden.
    fn wait_for_compositor(&self) -> Result<()> {
        let deadline = Instant::now() + HIDDEN_FRAME_TIME;
        while !self.queue.redraw_requested.get() {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
            with_event_loop(|event_loop| event_loop.pump(left))?;
        }
        Ok(())
    }

    fn set_swap_interval(&mut self, vsync: bool) {
        if self.vsync.replace(vsync) != Some(vsync) {
            let interval =
                if vsync { SwapInterval::Wait(nonzero(1)) } else { SwapInterval::DontWait };
            let gl = &self.resources().gl;
            let set =
                gl.with_surface(|surface, context| surface.set_swap_interval(context, interval));
            // Software renderers accept an interval and ignore it.
            let honoured = set.is_ok() && !is_software_renderer(&gl.renderer());
            self.has_vsync = honoured || self.system == WindowSystem::Wayland;
        }
    }
}

impl Display for Desktop {
    fn context(&self) -> &Context {
        &self.resources().context
    }

    fn name(&self) -> String {
        match self.system {
            WindowSystem::X11 => "X11 window",
            WindowSystem::Wayland => "Wayland window",
            WindowSystem::Other => "window",
        }
        .into()
    }

    fn present_mode(&self) -> PresentMode {
        PresentMode::Swap
    }

    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn rotation(&self) -> Rotation {
        self.rotation
    }

    fn poll(&mut self, timeout: Duration, events: &mut Vec<Event>) -> Result<PollResult> {
        let timeout = if self.queue.events.borrow().is_empty() { timeout } else { Duration::ZERO };
        with_event_loop(|event_loop| event_loop.pump(timeout))?;
        let (mut poll_result, mut size, mut moved) = (PollResult::Idle, self.size, false);
        for event in self.queue.events.borrow_mut().drain(..) {
            let mut found = PollResult::Redraw;
            match event {
                WindowEvent::CloseRequested => found = PollResult::Closed,
                WindowEvent::Destroyed => (found, self.destroyed) = (PollResult::Closed, true),
                WindowEvent::Resized(new) => size = new.into(),
                WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                    self.scale_factor = scale_factor;
                }
                WindowEvent::Moved(_) => (found, moved) = (PollResult::Idle, true),
                // On Wayland this event is only the frame callback that `present` asked for. The
                // compositor keeps the window's contents.
                WindowEvent::RedrawRequested if self.system != WindowSystem::Wayland => {}
                event => {
                    found = PollResult::Idle;
                    let (size, scale_factor) = (self.size, self.scale_factor);
                    translate::EventTranslator { size, scale_factor, rotation: self.rotation }
                        .translate(event, events);
                }
            }
            poll_result = poll_result.max(found);
        }
        if let Some(window) = self.window().filter(|_| moved || size != self.size) {
            self.refresh_period = refresh_period(window);
        }
        self.resize(size)?;
        Ok(poll_result)
    }

    fn present(&mut self, _pixels: &Image, vsync: bool) -> Result<PresentStats> {
        event_loop::check_server()?;
        if self.destroyed {
            return Ok(PresentStats::default());
        }
        let wayland = self.system == WindowSystem::Wayland;
        let vsync = vsync && self.vsync_owner.claim();
        self.set_swap_interval(vsync && !wayland);
        let start = Instant::now();
        let Resources { gl, window, .. } = self.resources();
        if wayland && vsync {
            self.wait_for_compositor()?;
            self.queue.redraw_requested.set(false);
            window.pre_present_notify();
            window.request_redraw();
        }
        let before_swap = start.elapsed();
        let swapped = gl.with_surface(|surface, context| surface.swap_buffers(context));
        let waited =
            if vsync && self.has_vsync && !wayland { start.elapsed() } else { before_swap };
        // Give up vsync after a timeout, so that a hidden window does not slow down a visible one.
        if !vsync || waited >= HIDDEN_FRAME_TIME {
            self.vsync_owner.release();
        }
        event_loop::check_server()?;
        if let Err(cause) = swapped {
            with_event_loop(|event_loop| event_loop.pump(Duration::ZERO))?;
            if !self.queue.events.borrow().contains(&WindowEvent::Destroyed) {
                return Err(Error::Display(format!("cannot show the frame: {cause}")));
            }
        }
        Ok(PresentStats { waited, bytes_sent: None })
    }

    fn waker(&self) -> Waker {
        self.waker.clone()
    }

    fn scale_factor(&self) -> f64 {
        self.scale_factor
    }

    fn refresh_period(&self) -> Option<Duration> {
        self.refresh_period
    }

    fn has_vsync(&self) -> bool {
        self.has_vsync
    }

    fn set_title(&mut self, title: &str) {
        if let Some(window) = self.window() {
            window.set_title(&create::sanitize_title(title));
        }
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        if let Some(window) = self.window() {
            window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    fn set_cursor_visible(&mut self, visible: bool) {
        self.window().into_iter().for_each(|window| window.set_cursor_visible(visible));
    }

    fn set_text_input(&mut self, caret: Option<Rect>) {
        let is_toggled = std::mem::replace(&mut self.is_typing, caret.is_some()) != caret.is_some();
        let Some(window) = self.window() else { return };
        if is_toggled {
            window.set_ime_allowed(caret.is_some());
            // Wayland lets a clipboard copy only after it has seen a key, so it is opened now.
            clipboard::with(window, |_| ());
        }
        if let Some(caret) = caret {
            let position = LogicalPosition::new(caret.min.x, caret.min.y);
            window.set_ime_cursor_area(position, LogicalSize::new(caret.width(), caret.height()));
        }
    }

    fn clipboard(&mut self) -> Option<String> {
        clipboard::with(self.window()?, |it| it.get_contents().unwrap_or_default())
    }

    fn set_clipboard(&mut self, text: &str) {
        let copied = self
            .window()
            .and_then(|window| clipboard::with(window, |it| it.set_contents(text.into())));
        if let Some(Err(cause)) = copied {
            glisk_core::warn(format_args!("cannot copy to the clipboard: {cause}"));
        }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        let resources = self.resources.take();
        if event_loop::check_server().is_err() || crate::context::check_not_forked().is_err() {
            // Leak them. Destroying them would talk to a server that is gone, or use the parent
            // process's connection.
            return std::mem::forget(resources);
        }
        drop(resources);
        // Flush the request to destroy the window, or it would stay on the screen.
        let _ = with_event_loop(|event_loop| event_loop.pump(Duration::ZERO));
    }
}

/// Returns a description of the monitors for `glisk doctor`, and whether a desktop is running.
pub(crate) fn describe() -> (Result<String, String>, bool) {
    let monitors = with_event_loop(|event_loop| {
        event_loop.run(|active| {
            let describe = |monitor: winit::monitor::MonitorHandle| {
                let (name, size) = (monitor.name().unwrap_or_default(), monitor.size());
                let rate = monitor.refresh_rate_millihertz().filter(|&rate| rate > 0);
                let rate = rate.map(|rate| format!(" at {:.2} Hz", f64::from(rate) / 1000.0));
                let (rate, scale) = (rate.unwrap_or_default(), monitor.scale_factor());
                format!("monitor {name}: {}x{}{rate}, scale {scale}", size.width, size.height)
            };
            active.available_monitors().map(describe).collect::<Vec<_>>()
        })
    });
    let running = monitors.is_ok();
    let finding = match monitors.map_err(|error| error.to_string()) {
        Ok(monitors) if monitors.is_empty() => Ok("running, with no monitor".into()),
        Ok(monitors) => Ok(monitors.join("; ")),
        #[cfg(target_os = "linux")]
        Err(cause) if cause == server::NO_SESSION => Ok(format!("none: {cause}")),
        Err(cause) => Err(cause),
    };
    (finding, running)
}

/// Returns the refresh period of the window's monitor, or of the fastest monitor if the window is
/// on none.
fn refresh_period(window: &Window) -> Option<Duration> {
    let rate = |monitor: winit::monitor::MonitorHandle| monitor.refresh_rate_millihertz();
    let millihertz = (window.current_monitor().and_then(rate))
        .or_else(|| window.available_monitors().filter_map(rate).max())?;
    (millihertz >= 1000).then(|| Duration::from_secs_f64(1000.0 / f64::from(millihertz)))
}
