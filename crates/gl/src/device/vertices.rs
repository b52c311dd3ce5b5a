//! Feeds attributes to draws, from kept buffers or the one streaming buffer.

use super::{Buffer, Device};
use glow::HasContext;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Float,
    /// 0 to 255 read as 0 to 1.
    Fraction,
    Byte,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Default)]
pub(super) struct Vertices {
    array: Option<glow::VertexArray>,
    stream: Option<Buffer>,
    pub streamed_indices: Option<Buffer>,
    /// Corners and indices for quads without instancing.
    pub quads: Option<[Buffer; 2]>,
    repeated: Vec<u8>,
    /// A bit for each location: switched on, advancing by instance, and set for the coming draw.
    enabled: u32,
    divided: u32,
    wanted: u32,
    /// What each location reads: a buffer, a stride, and the place and form of its first element.
    /// Setting that again would make the driver check all of them before the next draw.
    pub pointers: [Option<(glow::Buffer, usize, Attribute)>; 32],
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
        20 => repeat::<20>(bytes, into),
        48 => repeat::<48>(bytes, into),
        _ => into
            .chunks_exact_mut(stride)
            .enumerate()
            .for_each(|(i, copy)| copy.copy_from_slice(&bytes[i / 4 * stride..][..stride])),
    }
}

impl Device {
    pub(super) fn begin_vertices(&mut self) {
        self.vertices.pointers.fill(None);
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

    /// Feeds the coming draw from `buffer`, whose elements start at `start` and are `stride` apart.
    pub fn attach(
        &mut self,
        buffer: Buffer,
        start: usize,
        stride: usize,
        attributes: &[Attribute],
        by_instance: bool,
    ) {
        let Some(name) = buffer.name else { return };
        let (gl, vertices) = (&self.gl, &mut self.vertices);
        for &attribute in attributes {
            let attribute = Attribute { offset: start + attribute.offset, ..attribute };
            let Attribute { location, count, component, offset } = attribute;
            let pointer = (name, stride, attribute);
            if vertices.pointers[location as usize].replace(pointer) != Some(pointer) {
                let kind =
                    if component == Component::Float { glow::FLOAT } else { glow::UNSIGNED_BYTE };
                let normalized = component == Component::Fraction;
                let [count, stride, offset] = [count, stride, offset].map(|number| number as i32);
                // SAFETY: a buffer is bound, so the offset is not a pointer.
                unsafe {
                    gl.bind_buffer(glow::ARRAY_BUFFER, Some(name));
                    gl.vertex_attrib_pointer_f32(location, count, kind, normalized, stride, offset);
                }
            }
            vertices.wanted |= 1 << location;
            if (vertices.divided >> location & 1 == 1) != by_instance {
                vertices.divided ^= 1 << location;
                // SAFETY: no memory is passed.
                unsafe { gl.vertex_attrib_divisor(location, by_instance.into()) }
            }
        }
    }

    /// Switches on the attributes attached since the last draw, and switches off the rest.
    pub(super) fn switch_attributes(&mut self) {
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

    pub(super) fn release_vertices(&mut self) {
        let Vertices { array, stream, streamed_indices, quads, .. } =
            std::mem::take(&mut self.vertices);
        let buffers = quads.into_iter().flatten().chain(stream).chain(streamed_indices);
        buffers.for_each(|buffer| self.delete_buffer(buffer));
        if let Some(array) = array {
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_vertex_array(array) }
        }
    }
}
