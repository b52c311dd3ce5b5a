//! The desktop's clipboard.

use copypasta::{ClipboardContext, ClipboardProvider};
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use winit::window::Window;

thread_local! {
    /// On X11 and Wayland it serves what was copied, so like the event loop it outlives any window.
    static CLIPBOARD: ManuallyDrop<RefCell<Option<Box<dyn ClipboardProvider>>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// Runs `action` on the clipboard, which is opened on first use.
pub(super) fn with<T>(
    window: &Window,
    action: impl FnOnce(&mut dyn ClipboardProvider) -> T,
) -> Option<T> {
    CLIPBOARD.with(|clipboard| {
        let mut clipboard = clipboard.borrow_mut();
        *clipboard = clipboard.take().or_else(|| open(window));
        Some(action(&mut **clipboard.as_mut()?))
    })
}

fn open(_window: &Window) -> Option<Box<dyn ClipboardProvider>> {
    #[cfg(target_os = "linux")]
    {
        use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
        if let RawDisplayHandle::Wayland(handle) = _window.display_handle().ok()?.as_raw() {
            // SAFETY: the connection is the event loop's, which is never closed.
            let (_primary, clipboard) = unsafe {
                copypasta::wayland_clipboard::create_clipboards_from_external(
                    handle.display.as_ptr(),
                )
            };
            return Some(Box::new(clipboard));
        }
    }
    Some(Box::new(ClipboardContext::new().ok()?))
}
