//! Draw calls, and the pieces into which long ones are cut.

use super::backlog::PIECE;
use super::buffer::STREAM_BYTES;
use super::{Attribute, Buffer, Component, Device, Source, Stream};
use crate::shaders::location;
use glow::HasContext;

/// The least and most primitives in a piece for a software renderer, which gets about three.
const SOFTWARE_PIECE: [usize; 2] = [8192, PIECE];
/// The same for sprites. Pieces that stay in a core's own cache take a third less time than long ones.
const SOFTWARE_SPRITES: [usize; 2] = [3072; 2];
/// The quads that 16-bit indices can reach.
const INDEXED_QUADS: usize = 1 << 14;

/// The primitive that covers one shape or mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Sprite,
    /// GL's own line, a pixel wide with hard edges. It needs instancing.
    Hairline,
    Quad,
}

/// Which vertices a draw of triangles uses.
#[derive(Clone, Copy)]
pub enum Indices {
    /// This many, in order.
    None(usize),
    Some {
        buffer: Buffer,
        wide: bool,
        first: usize,
        count: usize,
    },
}

impl Device {
    /// Splits `count` elements into pieces that suit the streaming buffer: each a start and a count.
    /// Each element is `primitives` triangles.
    pub fn pieces(
        &self,
        streams: &[Option<Stream>],
        count: usize,
        most: usize,
        primitives: usize,
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let software = SOFTWARE_PIECE.map(|piece| (piece / primitives.max(1)).max(1));
        self.cut(streams, count, most, software)
    }

    /// `software` is the least and most elements in a piece for a software renderer.
    fn cut(
        &self,
        streams: &[Option<Stream>],
        count: usize,
        most: usize,
        software: [usize; 2],
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let streamed =
            streams.iter().flatten().filter(|stream| matches!(stream.source, Source::Bytes(_)));
        let mut length =
            (STREAM_BYTES / streamed.map(|stream| stream.stride).sum::<usize>().max(1)).min(most);
        if self.info.software {
            length = length.min(count.div_ceil(3).clamp(software[0], software[1]));
        }
        (0..count).step_by(length).map(move |first| [first, length.min(count - first)])
    }

    /// Lets a software renderer's threads paint this piece, while it is still in the cache and
    /// this thread prepares the next.
    pub fn end_piece(&mut self, length: usize, whole: usize) {
        if length < whole {
            self.hand_over();
        }
    }

    /// Draws a `cover` for each element.
    pub fn draw_elements(&mut self, streams: &[Option<Stream>], count: usize, cover: Cover) {
        let indexed = cover == Cover::Quad && !self.capabilities.instancing;
        let (whole, most) = (count, if indexed { INDEXED_QUADS } else { usize::MAX });
        let software = if cover == Cover::Sprite { SOFTWARE_SPRITES } else { SOFTWARE_PIECE };
        for piece @ [_, count] in self.cut(streams, whole, most, software) {
            if indexed {
                let [corners, buffer] = self.quad_buffers();
                self.attach_streams(streams, piece, 4, false);
                self.attach(
                    corners,
                    0,
                    4,
                    &[Attribute::new(location::REPEAT, 2, Component::Byte, 0)],
                    false,
                );
                self.draw_triangles(
                    Indices::Some { buffer, wide: false, first: 0, count: count * 6 },
                    None,
                );
                self.end_piece(count, whole);
                continue;
            }
            self.attach_streams(streams, piece, 1, cover != Cover::Sprite);
            self.begin_draw();
            self.queue(count);
            // SAFETY: every attribute that is switched on has `count` elements in its buffer.
            unsafe {
                let (gl, count) = (&self.gl, count as i32);
                match cover {
                    Cover::Sprite => gl.draw_arrays(glow::POINTS, 0, count),
                    Cover::Hairline => gl.draw_arrays_instanced(glow::LINES, 0, 2, count),
                    Cover::Quad => gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count),
                }
            }
            self.end_piece(count, whole);
        }
    }

    /// Draws a quad from its four corners in strip order, each eight floats.
    pub fn draw_quad(&mut self, corners: &[[f32; 8]; 4]) {
        let attributes = &[location::FIRST, location::SECOND]
            .map(|place| Attribute::new(place, 4, Component::Float, place as usize * 16));
        self.attach_streams(
            &[Some(Stream {
                source: Source::Bytes(bytemuck::cast_slice(corners)),
                stride: 32,
                attributes,
            })],
            [0, 4],
            1,
            false,
        );
        self.begin_draw();
        self.queue(1);
        // SAFETY: both attributes have four elements.
        unsafe { self.gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4) }
    }

    /// Draws triangles from what is attached.
    pub fn draw_triangles(&mut self, indices: Indices, instances: Option<usize>) {
        self.begin_draw();
        if self.failure.is_some() {
            return;
        }
        let (Indices::None(whole) | Indices::Some { count: whole, .. }) = indices;
        let copies = instances.unwrap_or(1);
        // Cutting up several copies would change the order of their triangles.
        let most = if self.info.software && copies == 1 { 3 * PIECE } else { usize::MAX };
        for start in (0..whole).step_by(most) {
            let count = most.min(whole - start);
            self.queue(count / 3 * copies);
            let (gl, mode, count) = (&self.gl, glow::TRIANGLES, count as i32);
            // SAFETY: meshes check their indices against their vertices, and every upload succeeded.
            unsafe {
                match (indices, instances.map(|copies| copies as i32)) {
                    (Indices::None(_), None) => gl.draw_arrays(mode, start as i32, count),
                    (Indices::None(_), Some(copies)) => {
                        gl.draw_arrays_instanced(mode, start as i32, count, copies)
                    }
                    (Indices::Some { buffer, wide, first, .. }, copies) => {
                        let (kind, bytes) =
                            if wide { (glow::UNSIGNED_INT, 4) } else { (glow::UNSIGNED_SHORT, 2) };
                        let offset = ((first + start) * bytes) as i32;
                        gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, buffer.name);
                        match copies {
                            None => gl.draw_elements(mode, count, kind, offset),
                            Some(n) => gl.draw_elements_instanced(mode, count, kind, offset, n),
                        }
                    }
                }
            }
        }
    }

    /// Uploads `triangles` for the coming draw.
    pub fn stream_indices(&mut self, triangles: &[[u32; 3]]) -> Indices {
        let bytes = bytemuck::cast_slice(triangles);
        let mut buffer = self.vertices.streamed_indices.unwrap_or_else(|| self.create_buffer(true));
        self.reserve(&mut buffer, bytes.len().next_power_of_two(), true);
        self.vertices.streamed_indices = Some(buffer);
        self.write_buffer(buffer, 0, bytes);
        Indices::Some { buffer, wide: true, first: 0, count: triangles.len() * 3 }
    }

    fn begin_draw(&mut self) {
        self.switch_attributes();
        self.counts.draw_calls += 1;
    }

    fn quad_buffers(&mut self) -> [Buffer; 2] {
        let buffers = self.vertices.quads.unwrap_or_else(|| {
            let corners =
                [[0u8, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0]].repeat(INDEXED_QUADS);
            let indices: Vec<u16> = (0..INDEXED_QUADS as u16)
                .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner))
                .collect();
            [
                self.buffer_of(corners.as_flattened(), false),
                self.buffer_of(bytemuck::cast_slice(&indices), true),
            ]
        });
        *self.vertices.quads.insert(buffers)
    }
}
