//! The process's one event loop, which sorts events into an inbox for each window.

use super::wheel::NextNotch;
use crate::Waker;
use glisk_paint::{Error, Result};
use std::{
    cell::{Cell, RefCell},
    mem::ManuallyDrop,
    rc::{Rc, Weak},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    platform::pump_events::{EventLoopExtPumpEvents, PumpStatus},
    window::WindowId,
};

/// Set once the connection to the display server has broken.
pub(super) static SERVER_LOST: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Never dropped: winit cannot make a second one, and drivers keep its connection.
    static LOOP: RefCell<Option<ManuallyDrop<SharedLoop>>> = const { RefCell::new(None) };
}

/// What has come for one window.
#[derive(Default)]
pub(super) struct Inbox {
    pub events: RefCell<Vec<WindowEvent>>,
    pub frame_wanted: Cell<bool>,
}

pub(super) struct SharedLoop {
    event_loop: EventLoop<()>,
    inboxes: Vec<(WindowId, Weak<Inbox>)>,
    notch: NextNotch,
}

/// Runs `action` on the event loop, starting it on first use.
pub(super) fn with_event_loop<T>(action: impl FnOnce(&mut SharedLoop) -> Result<T>) -> Result<T> {
    check_server()?;
    LOOP.with_borrow_mut(|slot| match slot {
        Some(shared) => action(shared),
        None => {
            let (inboxes, notch) = Default::default();
            let shared = SharedLoop { event_loop: start()?, inboxes, notch };
            action(slot.insert(ManuallyDrop::new(shared)))
        }
    })
}

pub(super) fn check_server() -> Result<()> {
    #[cfg(target_os = "linux")]
    super::server::notice_hang_up();
    if SERVER_LOST.load(Relaxed) {
        return Err(Error::Display("the connection to the display server was lost".into()));
    }
    Ok(())
}

fn start() -> Result<EventLoop<()>> {
    /// Why no other attempt can work, once there has been one.
    static USED: Mutex<Option<String>> = Mutex::new(None);
    let mut used = USED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(reason) = &*used {
        return Err(Error::Display(reason.clone()));
    }
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    let server = super::server::choose(&mut builder).map_err(Error::Display)?;
    #[cfg(not(target_os = "linux"))]
    let server = "the desktop";
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    #[cfg(target_os = "macos")]
    // SAFETY: the call has no preconditions.
    if unsafe { libc::pthread_main_np() } == 0 {
        return Err(Error::Display("macOS opens windows on the main thread only".into()));
    }
    match builder.build() {
        Ok(event_loop) => {
            *used = Some("open every window on the thread that opened the first one".into());
            #[cfg(target_os = "linux")]
            super::server::watch(&event_loop);
            Ok(event_loop)
        }
        Err(error) => {
            // winit puts a path and line of its own source before the cause.
            let error = error.to_string();
            let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause);
            Err(Error::Display(used.insert(format!("cannot connect to {server}: {cause}")).clone()))
        }
    }
}

impl SharedLoop {
    /// Sorts the events that come within `timeout`.
    pub fn pump(&mut self, timeout: Duration) -> Result<()> {
        self.pump_with(timeout, &mut |_| {})
    }

    /// Runs `task` inside the loop, which is where windows must be made.
    pub fn run<T>(&mut self, task: impl FnOnce(&ActiveEventLoop) -> T) -> Result<T> {
        let (mut task, mut result) = (Some(task), None);
        // The first pass is enough, except while a macOS application is still launching.
        for timeout in (0..100).map(|pass| Duration::from_millis(pass.min(1) * 20)) {
            self.pump_with(timeout, &mut |active| {
                result = task.take().map(|task| task(active)).or(result.take());
            })?;
            if let Some(result) = result {
                return Ok(result);
            }
        }
        Err(Error::Display("the desktop does not answer".into()))
    }

    /// Collects a window's events for as long as the inbox is kept.
    pub fn listen(&mut self, window: WindowId) -> Rc<Inbox> {
        let inbox = Rc::default();
        self.inboxes.retain(|(_, inbox)| inbox.strong_count() > 0);
        self.inboxes.push((window, Rc::downgrade(&inbox)));
        inbox
    }

    pub fn waker(&self) -> Waker {
        let proxy = Mutex::new(self.event_loop.create_proxy());
        Waker::new(move || {
            let _ = proxy.lock().map(|proxy| proxy.send_event(()));
        })
    }

    fn pump_with(
        &mut self,
        timeout: Duration,
        task: &mut dyn FnMut(&ActiveEventLoop),
    ) -> Result<()> {
        let mut sorter = Sorter { inboxes: &self.inboxes, notch: &mut self.notch, task };
        if let PumpStatus::Exit(_) = self.event_loop.pump_app_events(Some(timeout), &mut sorter) {
            SERVER_LOST.store(true, Relaxed);
        }
        check_server()
    }
}

struct Sorter<'a> {
    inboxes: &'a [(WindowId, Weak<Inbox>)],
    notch: &'a mut NextNotch,
    task: &'a mut dyn FnMut(&ActiveEventLoop),
}

impl ApplicationHandler for Sorter<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn about_to_wait(&mut self, active: &ActiveEventLoop) {
        (self.task)(active);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.notch.note(&event);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::MouseWheel { .. }) && !self.notch.counts() {
            return;
        }
        let inbox = self.inboxes.iter().find(|(id, _)| *id == window);
        if let Some(inbox) = inbox.and_then(|(_, inbox)| inbox.upgrade()) {
            if event == WindowEvent::RedrawRequested {
                inbox.frame_wanted.set(true);
            }
            inbox.events.borrow_mut().push(event);
        }
    }
}
