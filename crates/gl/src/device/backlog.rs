//! Bounds the memory that drawing takes in the driver, and gives it back after a huge frame.
//!
//! llvmpipe keeps up to 600 bytes for each primitive that it has set up, lets 64 flushes wait to be
//! painted, and holds their memory until as many wait again. So it is kept to two at a time: one
//! that its threads paint, and one that this thread prepares.

use super::Device;
use glow::HasContext;

/// The primitives after which a software renderer is told to start painting.
pub const PIECE: usize = 32_768;
/// The primitives that a draw counts for by itself: llvmpipe keeps 40 kB for each change of state.
const DRAW_COST: usize = 128;
/// Frames in a row, each under an eighth of the largest, after which free memory is given back.
const SMALL_FRAMES: u32 = 8;

#[derive(Default)]
pub(super) struct Backlog {
    /// Primitives since the last hand-over, in this frame, and in the largest recent frame.
    waiting: usize,
    frame: usize,
    largest: usize,
    small_frames: u32,
    /// Follows the piece that is being painted.
    painting: Option<glow::Fence>,
}

/// llvmpipe allocates and frees its pieces in small blocks every frame, and glibc gives them back to
/// the kernel each time unless it has seen a block that large freed. This one is never touched.
pub(super) fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
}

/// By itself glibc gives back only the top of its heap.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(keep: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

impl Device {
    /// Comes before each draw, of that many triangles, sprites or quads.
    pub(super) fn queue(&mut self, primitives: usize) {
        if self.backlog.waiting >= PIECE {
            self.hand_over();
        }
        self.backlog.waiting += primitives + DRAW_COST;
        self.backlog.frame += primitives + DRAW_COST;
    }

    /// Lets a software renderer's threads paint what waits, once they have done the piece before.
    pub fn hand_over(&mut self) {
        self.backlog.waiting = 0;
        if !self.info.software {
            return;
        }
        let gl = &self.gl;
        // SAFETY: no memory is passed, and a fence is deleted only as it leaves `painting`.
        unsafe {
            if gl.version().major < 3 {
                return gl.finish();
            }
            let fence = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).ok();
            gl.flush();
            if let Some(before) = std::mem::replace(&mut self.backlog.painting, fence) {
                gl.client_wait_sync(before, 0, i32::MAX);
                gl.delete_sync(before);
            }
        }
    }

    pub(super) fn release_backlog(&mut self) {
        if let Some(fence) = self.backlog.painting.take() {
            // SAFETY: nothing else holds the fence.
            unsafe { self.gl.delete_sync(fence) }
        }
    }

    pub(super) fn end_backlog(&mut self) {
        let Backlog { frame, largest, small_frames, painting, .. } =
            std::mem::take(&mut self.backlog);
        self.backlog.painting = painting;
        let small = largest >= PIECE && frame < largest / 8;
        if small && small_frames == SMALL_FRAMES {
            return return_freed_memory();
        }
        self.backlog.largest = largest.max(frame);
        self.backlog.small_frames = if small { small_frames + 1 } else { 0 };
    }
}
