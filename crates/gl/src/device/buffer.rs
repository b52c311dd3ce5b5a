//! Buffers of vertices and indices.

use super::Device;
use glow::HasContext;

/// The most that one draw streams. Larger runs go in pieces, which bounds the driver's memory.
pub(super) const STREAM_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub(super) name: Option<glow::Buffer>,
    target: u32,
    bytes: usize,
}

impl Device {
    pub fn create_buffer(&mut self, for_indices: bool) -> Buffer {
        // SAFETY: no memory is passed.
        let name = unsafe { self.gl.create_buffer() };
        let target = if for_indices { glow::ELEMENT_ARRAY_BUFFER } else { glow::ARRAY_BUFFER };
        Buffer { name: self.created(name), target, bytes: 0 }
    }

    /// Makes room for `bytes`, and discards the contents.
    pub fn reserve(&mut self, buffer: &mut Buffer, bytes: usize, changing: bool) {
        // A GPU may still be reading the old storage, and gets new. A software renderer has
        // finished with it, and would spend time clearing the new.
        if self.info.software && (bytes..=(bytes * 4).max(STREAM_BYTES)).contains(&buffer.bytes) {
            return;
        }
        let Ok(size) = i32::try_from(bytes) else {
            self.failure = Some(format!(
                "a buffer of {bytes} bytes is over GL's limit of 2 GB; split the data"
            ));
            return;
        };
        buffer.bytes = bytes;
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.bind_buffer(buffer.target, buffer.name);
            self.gl.buffer_data_size(
                buffer.target,
                size,
                if changing { glow::STREAM_DRAW } else { glow::STATIC_DRAW },
            );
        }
    }

    pub fn write_buffer(&mut self, buffer: Buffer, offset: usize, bytes: &[u8]) {
        if bytes.is_empty() || offset + bytes.len() > buffer.bytes {
            return;
        }
        self.counts.bytes_uploaded += bytes.len() as u64;
        // SAFETY: glow passes the slice with its length.
        unsafe {
            self.gl.bind_buffer(buffer.target, buffer.name);
            self.gl.buffer_sub_data_u8_slice(buffer.target, offset as i32, bytes);
        }
    }

    pub fn buffer_of(&mut self, bytes: &[u8], for_indices: bool) -> Buffer {
        let mut buffer = self.create_buffer(for_indices);
        self.reserve(&mut buffer, bytes.len(), false);
        self.write_buffer(buffer, 0, bytes);
        buffer
    }

    pub fn delete_buffer(&mut self, buffer: Buffer) {
        if let Some(name) = buffer.name {
            // The driver may give the name out again.
            self.vertices.pointers.fill(None);
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_buffer(name) }
        }
    }
}
