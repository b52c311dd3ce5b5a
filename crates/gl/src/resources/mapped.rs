//! Gives a list's pool blocks of the driver's mapped memory, so that a large array goes from the
//! user to the driver in one copy.
//!
//! A block starts on the heap. If arrays are uploaded from the heap in two frames running, their
//! blocks are replaced by mapped ones. A program that draws once therefore maps nothing. While the
//! GPU reads a block it is held here, so the pool hands out another.

use crate::device::{Buffer, Device, Fence};
use glisk_core::{ArrayPool, Block, PooledArray};
use std::sync::{Arc, Weak};

struct MappedBlock {
    /// Dead once its pool has freed it.
    block: Weak<Block>,
    buffer: Buffer,
}

#[derive(Default)]
pub struct MappedBlocks {
    /// The pool of the list being drawn, if it may be given mapped memory.
    pool: Option<ArrayPool>,
    /// The pool that was last given any.
    supplied_pool: ArrayPool,
    blocks: Vec<MappedBlock>,
    /// The mapped blocks that this frame has drawn from.
    in_use: Vec<Arc<Block>>,
    /// Those of the frame before, and the end of that frame.
    in_flight: Option<(Vec<Arc<Block>>, Fence)>,
    /// The other blocks that this frame has drawn from.
    on_heap: Vec<Arc<Block>>,
    /// For how many frames running there have been any.
    frames_on_heap: u32,
}

impl MappedBlocks {
    /// Call before drawing a list. `pool` is the list's, or `None` if it may outlive the context.
    pub fn begin_frame(&mut self, device: &Device, pool: Option<&ArrayPool>) {
        let is_wanted =
            device.capabilities.persistent_mapping && !device.workarounds.keep_arrays_on_heap;
        self.pool = pool.filter(|_| is_wanted).cloned();
    }

    /// The pool whose arrays come to be in mapped memory, if there is one. Until they are, each
    /// costs a copy on the heap, so a frame that has many such gets no more.
    pub fn pool(&self) -> Option<&ArrayPool> {
        const MAX_HEAP_FLOATS: usize = 2 << 20;
        let on_heap: usize = self.on_heap.iter().map(|block| block.capacity()).sum();
        self.pool.as_ref().filter(|_| on_heap < MAX_HEAP_FLOATS)
    }

    /// The buffer that holds `array` and its offset in bytes, or `None` if it must be uploaded.
    pub fn find(&mut self, device: &mut Device, array: &PooledArray) -> Option<(Buffer, usize)> {
        let (block, range) = array.location();
        let mapped = self.blocks.iter().find(|it| it.block.as_ptr() == Arc::as_ptr(block));
        let used = if mapped.is_some() { &mut self.in_use } else { &mut self.on_heap };
        if !used.iter().any(|other| Arc::ptr_eq(other, block)) {
            used.push(block.clone());
            if mapped.is_some() {
                device.counts.bytes_uploaded += (range.end * size_of::<f32>()) as u64;
            }
        }
        mapped.map(|mapped| (mapped.buffer, range.start * size_of::<f32>()))
    }

    /// Call after drawing a list.
    pub fn end_frame(&mut self, device: &mut Device) {
        let fenced =
            (!self.in_use.is_empty()).then(|| (std::mem::take(&mut self.in_use), device.fence()));
        self.wait(device);
        self.in_flight = fenced;

        let on_heap = std::mem::take(&mut self.on_heap);
        self.frames_on_heap =
            if on_heap.is_empty() { 0 } else { self.frames_on_heap.saturating_add(1) };
        let is_steady = self.frames_on_heap > 1 || !self.blocks.is_empty();
        if let Some(pool) = self.pool.as_ref().filter(|_| is_steady) {
            self.supplied_pool = pool.clone();
            on_heap.iter().for_each(|old| self.replace(device, old));
        }
        (self.blocks.extract_if(.., |mapped| mapped.block.strong_count() == 0))
            .for_each(|mapped| device.delete_buffer(mapped.buffer));
    }

    fn replace(&mut self, device: &mut Device, old: &Arc<Block>) {
        if let Some((buffer, mapping)) = device.create_mapped_buffer(old.capacity()) {
            let block = Block::new(mapping);
            self.blocks.push(MappedBlock { block: Arc::downgrade(&block), buffer });
            self.supplied_pool.replace(old, block);
        }
    }

    /// Waits until the GPU has read the last frame's blocks, and frees them for reuse.
    pub fn wait(&mut self, device: &mut Device) {
        self.in_flight.take().into_iter().for_each(|(_blocks, fence)| device.wait_for(fence));
    }

    /// Deletes every mapped buffer.
    pub fn release(&mut self, device: &mut Device) {
        self.wait(device);
        self.withdraw();
        self.blocks.drain(..).for_each(|mapped| device.delete_buffer(mapped.buffer));
    }

    /// Makes sure that nothing can reach the mapped memory any more. This calls no GL.
    fn withdraw(&mut self) {
        self.in_flight = None;
        // What remains after this is in use by a list that outlives the renderer.
        self.supplied_pool.clear();
        self.blocks.iter().filter_map(|it| it.block.upgrade()).for_each(|it| it.move_to_heap());
    }
}

impl Drop for MappedBlocks {
    fn drop(&mut self) {
        self.withdraw();
    }
}
