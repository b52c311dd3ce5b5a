//! Buffers of vertices and indices.

use super::Device;
use glow::HasContext;

/// The most bytes that one draw streams. Longer draws are split, which bounds the driver's memory.
pub(super) const MAX_STREAM_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferKind {
    Vertex,
    Index,
}

/// A hint of how often a buffer's contents change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferUsage {
    Static,
    Stream,
}

#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    /// `None` if the driver refused to create it.
    pub(super) name: Option<glow::Buffer>,
    binding: u32,
    /// In bytes.
    pub capacity: usize,
}

impl Buffer {
    /// Its name in GL, for another API to share it by. 0 if the driver refused to create it.
    pub fn gl_name(self) -> u32 {
        #[cfg(target_family = "wasm")]
        return 0;
        #[cfg(not(target_family = "wasm"))]
        self.name.map_or(0, |name| name.0.get())
    }
}

impl Device {
    /// Creates a buffer with no storage yet.
    pub fn create_buffer(&mut self, kind: BufferKind) -> Buffer {
        // SAFETY: no memory is passed.
        let name = unsafe { self.gl.create_buffer() };
        let binding = match kind {
            BufferKind::Vertex => glow::ARRAY_BUFFER,
            BufferKind::Index => glow::ELEMENT_ARRAY_BUFFER,
        };
        Buffer { name: self.track(name), binding, capacity: 0 }
    }

    /// Creates a buffer that holds `bytes` and will not change.
    pub fn create_static_buffer(&mut self, kind: BufferKind, bytes: &[u8]) -> Buffer {
        let mut buffer = self.create_buffer(kind);
        self.allocate_buffer(&mut buffer, bytes.len(), BufferUsage::Static);
        self.write_buffer(buffer, 0, bytes);
        buffer
    }

    /// Makes room for `bytes`, and discards the contents.
    pub fn allocate_buffer(&mut self, buffer: &mut Buffer, bytes: usize, usage: BufferUsage) {
        let reusable_sizes = bytes..=(bytes * 4).max(MAX_STREAM_BYTES);
        if self.workarounds.reuse_buffer_storage && reusable_sizes.contains(&buffer.capacity) {
            return;
        }
        let Ok(size) = i32::try_from(bytes) else {
            self.failure = Some(format!(
                "a buffer of {bytes} bytes is over GL's limit of 2 GB; split the data"
            ));
            return;
        };
        buffer.capacity = bytes;
        let usage = match usage {
            BufferUsage::Static => glow::STATIC_DRAW,
            BufferUsage::Stream => glow::STREAM_DRAW,
        };
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.bind_buffer(buffer.binding, buffer.name);
            self.gl.buffer_data_size(buffer.binding, size, usage);
        }
    }

    /// Does nothing if the bytes do not fit, which happens only after a failed allocation.
    pub fn write_buffer(&mut self, buffer: Buffer, offset: usize, bytes: &[u8]) {
        if bytes.is_empty() || offset + bytes.len() > buffer.capacity {
            return;
        }
        self.counts.bytes_uploaded += bytes.len() as u64;
        // SAFETY: glow passes the slice with its length.
        unsafe {
            self.gl.bind_buffer(buffer.binding, buffer.name);
            self.gl.buffer_sub_data_u8_slice(buffer.binding, offset as i32, bytes);
        }
    }

    pub fn delete_buffer(&mut self, buffer: Buffer) {
        if let Some(name) = buffer.name {
            // The driver may reuse the name, so the cached pointers can no longer be trusted.
            self.vertices.forget_pointers();
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_buffer(name) }
        }
    }
}
