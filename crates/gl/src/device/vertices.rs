//! Buffers, the one streaming buffer, and draw calls.

use super::Device;
use crate::shaders::location;
use glow::HasContext;

/// The most that one draw streams. Larger runs go in pieces, which bounds the driver's memory.
const STREAM_BYTES: usize = 4 << 20;
/// The least and most primitives in a piece for a software renderer, which gets about three.
const SOFTWARE_PIECE: [usize; 2] = [8192, 32_768];
/// The quads that 16-bit indices can reach.
const INDEXED_QUADS: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    name: Option<glow::Buffer>,
    target: u32,
    bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Float,
    /// 0 to 255 read as 0 to 1.
    Fraction,
    Byte,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub location: u32,
    pub count: usize,
    pub component: Component,
    /// Bytes from the start of the element.
    pub offset: usize,
}

impl Attribute {
    pub const fn new(location: u32, count: usize, component: Component, offset: usize) -> Self {
        Self { location, count, component, offset }
    }
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// Streamed for this draw.
    Bytes(&'a [u8]),
    /// Already uploaded. For quads without instancing it holds each element four times.
    Buffer(Buffer),
}

/// An array of elements, each of which holds some attributes.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    pub source: Source<'a>,
    pub stride: usize,
    pub attributes: &'a [Attribute],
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

#[derive(Default)]
pub(super) struct Vertices {
    array: Option<glow::VertexArray>,
    stream: Option<Buffer>,
    /// Corners and indices for quads without instancing.
    quads: Option<[Buffer; 2]>,
    repeated: Vec<u8>,
    /// A bit for each location: switched on, advancing by instance, and set for the coming draw.
    enabled: u32,
    divided: u32,
    wanted: u32,
}

/// Appends each element of `bytes` four times: what stands in for instancing.
pub fn repeat_for_corners(bytes: &[u8], stride: usize, repeated: &mut Vec<u8>) {
    fn repeat<const STRIDE: usize>(bytes: &[u8], into: &mut [u8]) {
        for (element, four) in bytes
            .as_chunks::<STRIDE>()
            .0
            .iter()
            .zip(into.as_chunks_mut::<STRIDE>().0.as_chunks_mut::<4>().0)
        {
            *four = [*element; 4];
        }
    }
    let start = repeated.len();
    repeated.resize(start + bytes.len() * 4, 0);
    let into = &mut repeated[start..];
    match stride {
        4 => repeat::<4>(bytes, into),
        8 => repeat::<8>(bytes, into),
        12 => repeat::<12>(bytes, into),
        48 => repeat::<48>(bytes, into),
        _ => into
            .chunks_exact_mut(stride)
            .enumerate()
            .for_each(|(i, copy)| copy.copy_from_slice(&bytes[i / 4 * stride..][..stride])),
    }
}

impl Device {
    pub(super) fn begin_vertices(&mut self) {
        if !self.capabilities.instancing {
            return;
        }
        // SAFETY: no memory is passed.
        unsafe {
            if self.vertices.array.is_none() {
                let array = self.gl.create_vertex_array();
                self.vertices.array = self.created(array);
            }
            self.gl.bind_vertex_array(self.vertices.array);
        }
    }

    /// Without a vertex array of our own, switches ours off for whoever draws next.
    pub(super) fn end_vertices(&mut self) {
        if self.vertices.array.is_none() {
            self.switch_attributes();
        }
    }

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
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_buffer(name) }
        }
    }

    /// Feeds the coming draw from `buffer`, whose elements start at `start` and are `stride` apart.
    pub fn attach(
        &mut self,
        buffer: Buffer,
        start: usize,
        stride: usize,
        attributes: &[Attribute],
        by_instance: bool,
    ) {
        let (gl, vertices) = (&self.gl, &mut self.vertices);
        // SAFETY: a buffer is bound, so the offsets are not pointers.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, buffer.name);
            for &Attribute { location, count, component, offset } in
                attributes.iter().filter(|_| buffer.name.is_some())
            {
                let kind =
                    if component == Component::Float { glow::FLOAT } else { glow::UNSIGNED_BYTE };
                let normalized = component == Component::Fraction;
                gl.vertex_attrib_pointer_f32(
                    location,
                    count as i32,
                    kind,
                    normalized,
                    stride as i32,
                    (start + offset) as i32,
                );
                vertices.wanted |= 1 << location;
                if (vertices.divided >> location & 1 == 1) != by_instance {
                    vertices.divided ^= 1 << location;
                    gl.vertex_attrib_divisor(location, by_instance.into());
                }
            }
        }
    }

    /// Switches on the attributes attached since the last draw, and switches off the rest.
    fn switch_attributes(&mut self) {
        let wanted = std::mem::take(&mut self.vertices.wanted);
        let changed = std::mem::replace(&mut self.vertices.enabled, wanted) ^ wanted;
        for location in
            (0..u32::BITS - changed.leading_zeros()).filter(|location| changed >> location & 1 == 1)
        {
            // SAFETY: no memory is passed.
            unsafe {
                match wanted >> location & 1 {
                    1 => self.gl.enable_vertex_attrib_array(location),
                    _ => self.gl.disable_vertex_attrib_array(location),
                }
            }
        }
    }

    /// Attaches `count` elements of each stream from `first` on, each `repeat` times (1 or 4).
    pub fn attach_streams(
        &mut self,
        streams: &[Option<Stream>],
        [first, count]: [usize; 2],
        repeat: usize,
        by_instance: bool,
    ) {
        let streamed =
            streams.iter().flatten().filter(|stream| matches!(stream.source, Source::Bytes(_)));
        let total = streamed.map(|stream| stream.stride).sum::<usize>() * count * repeat;
        let mut shared = self.vertices.stream.unwrap_or_else(|| self.create_buffer(false));
        if total > 0 {
            self.reserve(
                &mut shared,
                if self.info.software { total.next_power_of_two() } else { total },
                true,
            );
        }
        self.vertices.stream = Some(shared);
        let (mut offset, mut repeated) = (0, std::mem::take(&mut self.vertices.repeated));
        for &Stream { source, stride, attributes } in streams.iter().flatten() {
            let mut bytes = match source {
                Source::Bytes(bytes) => &bytes[first * stride..][..count * stride],
                Source::Buffer(buffer) => {
                    self.attach(buffer, first * stride * repeat, stride, attributes, by_instance);
                    continue;
                }
            };
            if repeat > 1 {
                repeated.clear();
                repeat_for_corners(bytes, stride, &mut repeated);
                bytes = &repeated;
            }
            self.write_buffer(shared, offset, bytes);
            self.attach(shared, offset, stride, attributes, by_instance);
            offset += bytes.len();
        }
        self.vertices.repeated = repeated;
    }

    /// Splits `count` elements into pieces that suit the streaming buffer: each a start and a count.
    /// Each element is `primitives` triangles or sprites.
    pub fn pieces(
        &self,
        streams: &[Option<Stream>],
        count: usize,
        most: usize,
        primitives: usize,
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let streamed =
            streams.iter().flatten().filter(|stream| matches!(stream.source, Source::Bytes(_)));
        let mut length =
            (STREAM_BYTES / streamed.map(|stream| stream.stride).sum::<usize>().max(1)).min(most);
        if self.info.software {
            let [least, most] = SOFTWARE_PIECE.map(|piece| (piece / primitives.max(1)).max(1));
            length = length.min(count.div_ceil(3).clamp(least, most));
        }
        (0..count).step_by(length).map(move |first| [first, length.min(count - first)])
    }

    /// Lets a software renderer's threads paint this piece, while it is still in the cache and
    /// this thread prepares the next.
    pub fn end_piece(&self, length: usize, whole: usize) {
        if self.info.software && length < whole {
            // SAFETY: no memory is passed.
            unsafe { self.gl.flush() }
        }
    }

    /// Draws a point sprite, or else a quad, for each element.
    pub fn draw_elements(&mut self, streams: &[Option<Stream>], count: usize, sprites: bool) {
        let indexed = !sprites && !self.capabilities.instancing;
        let (whole, most) = (count, if indexed { INDEXED_QUADS } else { usize::MAX });
        for piece @ [_, count] in self.pieces(streams, whole, most, 1) {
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
            self.attach_streams(streams, piece, 1, !sprites);
            self.begin_draw();
            // SAFETY: every attribute that is switched on has `count` elements in its buffer.
            unsafe {
                match sprites {
                    true => self.gl.draw_arrays(glow::POINTS, 0, count as i32),
                    false => {
                        self.gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count as i32)
                    }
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
        // SAFETY: both attributes have four elements.
        unsafe { self.gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4) }
    }

    /// Draws triangles from what is attached.
    pub fn draw_triangles(&mut self, indices: Indices, instances: Option<usize>) {
        self.begin_draw();
        if self.failure.is_some() {
            return;
        }
        let gl = &self.gl;
        // SAFETY: meshes check their indices against their vertices, and every upload succeeded.
        unsafe {
            match (indices, instances) {
                (Indices::None(count), None) => gl.draw_arrays(glow::TRIANGLES, 0, count as i32),
                (Indices::None(count), Some(copies)) => {
                    gl.draw_arrays_instanced(glow::TRIANGLES, 0, count as i32, copies as i32)
                }
                (Indices::Some { buffer, wide, first, count }, _) => {
                    let (kind, bytes) =
                        if wide { (glow::UNSIGNED_INT, 4) } else { (glow::UNSIGNED_SHORT, 2) };
                    let (count, offset) = (count as i32, (first * bytes) as i32);
                    gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, buffer.name);
                    match instances {
                        None => gl.draw_elements(glow::TRIANGLES, count, kind, offset),
                        Some(copies) => gl.draw_elements_instanced(
                            glow::TRIANGLES,
                            count,
                            kind,
                            offset,
                            copies as i32,
                        ),
                    }
                }
            }
        }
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

    pub(super) fn release_vertices(&mut self) {
        let Vertices { array, stream, quads, .. } = std::mem::take(&mut self.vertices);
        quads.into_iter().flatten().chain(stream).for_each(|buffer| self.delete_buffer(buffer));
        if let Some(array) = array {
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_vertex_array(array) }
        }
    }
}
