//! Reads pixels back: a texture's, or the bound framebuffer's as RGBA8. The latter are read at once,
//! or later through a mapped buffer.

use super::format::GlFormat;
use super::mapping::Mapping;
use super::{Buffer, Device, GpuTexture};
use glow::{HasContext, PixelPackData, RGBA, UNSIGNED_BYTE};
use std::sync::atomic::{Ordering, fence};

/// A mapped buffer with room for a picture, and then two tickets: that of the read that was last
/// started, and that of the last to finish. The GPU copies the one to the other after the pixels, so
/// a thread that cannot wait for a fence can tell when they have arrived.
#[derive(Clone, Copy)]
pub struct ReadBuffer {
    pub buffer: Buffer,
    size: [u32; 2],
}

/// The memory of a [`ReadBuffer`]. Its owner must drop it before the buffer or the context is
/// deleted.
pub struct ReadMapping(Mapping);

impl ReadMapping {
    /// The pixels of the read with `ticket`, bottom row first. `None` if they are not there.
    pub fn pixels(&self, ticket: u32) -> Option<&[u32]> {
        let (words, count) = (self.0.0.cast::<u32>(), self.0.0.len() - 2);
        // SAFETY: both tickets are inside the mapping. If they are equal, no read is in progress,
        // and none can start while `self` is borrowed.
        unsafe {
            let has_arrived =
                [count, count + 1].map(|at| words.add(at).read_volatile()) == [ticket; 2];
            fence(Ordering::Acquire);
            has_arrived.then(|| std::slice::from_raw_parts(words.as_ptr(), count))
        }
    }
}

impl Device {
    /// Reads as many rows as fit in `rgba`, from row `first` upwards.
    pub fn read_rows(&mut self, width: u32, first: usize, rgba: &mut [u8]) {
        let rows = rgba.len() / (width as usize * 4);
        let [y, width, rows] = [first, width as usize, rows].map(|number| number as i32);
        let data = PixelPackData::Slice(Some(rgba));
        // SAFETY: the number of rows comes from the slice, and rows have no padding.
        unsafe { self.gl.read_pixels(0, y, width, rows, RGBA, UNSIGNED_BYTE, data) }
    }

    /// As [`read_rows`](Self::read_rows), but in reverse order if the driver can do that. Returns
    /// whether it did.
    pub fn read_rows_reversed(&mut self, width: u32, first: usize, rgba: &mut [u8]) -> bool {
        let parameter = self.capabilities.reverse_rows;
        // SAFETY: no memory is passed, and the rows take the same room in either order.
        let set = |gl: &glow::Context, on| unsafe {
            parameter.into_iter().for_each(|name| gl.pixel_store_bool(name, on))
        };
        set(&self.gl, true);
        self.read_rows(width, first, rgba);
        set(&self.gl, false);
        parameter.is_some()
    }

    /// As [`read_rows`](Self::read_rows), for a framebuffer of floats.
    pub fn read_float_rows(&mut self, width: u32, first: usize, rgba: &mut [[f32; 4]]) {
        let [y, width, rows] =
            [first, width as usize, rgba.len() / width as usize].map(|n| n as i32);
        let data = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(rgba)));
        // SAFETY: the number of rows comes from the slice, and rows have no padding.
        unsafe { self.gl.read_pixels(0, y, width, rows, RGBA, glow::FLOAT, data) }
    }

    /// Reads level 0 of a 2D texture, in its own format. Desktop GL only.
    pub fn read_texture(&mut self, texture: &GpuTexture, bytes: &mut [u8]) {
        let pixel_bytes = self.gl_format(texture.format()).pixel_bytes;
        assert_eq!(bytes.len(), pixel_count(texture.size()) * pixel_bytes);
        // SAFETY: the length was just checked.
        unsafe { self.get_texture_image(texture, PixelPackData::Slice(Some(bytes))) }
    }

    /// As [`read_texture`](Self::read_texture), to the start of `buffer`, on the GPU.
    pub fn copy_texture_to_buffer(&mut self, texture: &GpuTexture, buffer: Buffer) {
        // SAFETY: a buffer is bound, so the offset is not a pointer, and GL checks the range.
        self.pack_into(buffer, |device, offset| unsafe {
            device.get_texture_image(texture, offset)
        });
    }

    /// # Safety
    /// `data` must have room for the texture.
    unsafe fn get_texture_image(&mut self, texture: &GpuTexture, data: PixelPackData) {
        let GlFormat { channels, data_type, .. } = self.gl_format(texture.format());
        self.bind_on_unit(self.upload_unit(), texture);
        // SAFETY: the caller makes the same promise.
        unsafe { self.gl.get_tex_image(glow::TEXTURE_2D, 0, channels, data_type, data) }
    }

    /// Calls `read` with `buffer` bound as the destination of pixels, and with the offset to give GL.
    fn pack_into(&mut self, buffer: Buffer, read: impl FnOnce(&mut Self, PixelPackData)) {
        if buffer.name.is_some() {
            // SAFETY: no memory is passed.
            unsafe { self.gl.bind_buffer(glow::PIXEL_PACK_BUFFER, buffer.name) };
            read(self, PixelPackData::BufferOffset(0));
            // SAFETY: as above.
            unsafe { self.gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None) };
        }
    }

    /// `None` if the driver cannot map that much memory.
    pub fn create_read_buffer(&mut self, size: [u32; 2]) -> Option<(ReadBuffer, ReadMapping)> {
        let (buffer, mut mapping) = self.create_mapped_buffer(pixel_count(size) + 2)?;
        mapping[pixel_count(size)..].fill(0.0);
        Some((ReadBuffer { buffer, size }, ReadMapping(mapping)))
    }

    /// Starts a read into `target`, whose last read must have finished, and had another `ticket`.
    pub fn start_read(&mut self, target: ReadBuffer, mapping: &mut ReadMapping, ticket: u32) {
        let (ReadBuffer { buffer, size }, word) = (target, size_of::<u32>());
        bytemuck::cast_slice_mut(&mut mapping.0)[pixel_count(size)] = ticket;
        let [width, height] = size.map(|side| side as i32);
        // SAFETY: a buffer is bound, so the offset is not a pointer, and GL checks the range.
        self.pack_into(buffer, |device, offset| unsafe {
            device.gl.read_pixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, offset)
        });
        let started = pixel_count(size) * word;
        self.copy_buffer((buffer, started), (buffer, started + word), word);
    }
}

fn pixel_count([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}
