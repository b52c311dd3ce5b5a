//! Typed, checked views of a document's buffers.

use super::entry;
use super::schema::{self, Document};
use crate::Parsed;
use crate::number::Number;
use std::borrow::Cow;
use std::cell::Cell;

/// Decoded arrays may take this many bytes, and `GROWTH` more for each byte of the files. Real
/// files stay far below it; one that uses an accessor a million times over does not.
const FREE_BYTES: u64 = 256 << 20;
const GROWTH: u64 = 32;

/// The binary data.
pub struct Store<'a> {
    pub document: &'a Document,
    /// A buffer that is missing matters only once something needs it.
    buffers: Vec<Parsed<Cow<'a, [u8]>>>,
    allowance: Cell<u64>,
}

/// Elements that lie evenly spaced in a buffer.
#[derive(Clone, Copy)]
struct Strided<'a> {
    bytes: &'a [u8],
    stride: usize,
}

pub struct Accessor<'a> {
    store: &'a Store<'a>,
    index: usize,
    pub count: usize,
    /// Numbers in each element.
    pub width: usize,
    pub number: Number,
    normalized: bool,
    /// With no buffer view, elements are zero.
    dense: Option<Strided<'a>>,
    /// How many elements are replaced, the type and list of their numbers, and their values.
    sparse: Option<(usize, Number, Strided<'a>, Strided<'a>)>,
}

fn number(component_type: u32) -> Parsed<Number> {
    Ok(match component_type {
        5120 => Number::I8,
        5121 => Number::U8,
        5122 => Number::I16,
        5123 => Number::U16,
        5124 => Number::I32,
        5125 => Number::U32,
        5126 => Number::F32,
        other => return Err(format!("{other} is no component type")),
    })
}

impl<'a> Store<'a> {
    pub fn new(document: &'a Document, buffers: Vec<Parsed<Cow<'a, [u8]>>>) -> Self {
        let bytes: u64 = buffers.iter().flatten().map(|buffer| buffer.len() as u64).sum();
        Self { document, buffers, allowance: Cell::new(FREE_BYTES + GROWTH * bytes) }
    }

    /// Accounts for memory before it is allocated.
    pub fn spend(&self, count: usize, bytes_each: usize) -> Parsed<()> {
        let left =
            self.allowance.get().checked_sub((count as u64).saturating_mul(bytes_each as u64));
        self.allowance.set(left.ok_or_else(|| {
            format!("{count} elements take the arrays over the limit of {} MB plus {GROWTH} times the buffers", FREE_BYTES >> 20)
        })?);
        Ok(())
    }

    pub fn view(&self, index: usize) -> Parsed<&[u8]> {
        let view = entry("buffer view", &self.document.buffer_views, index)?;
        let buffer = entry("buffer", &self.buffers, view.buffer)?.as_deref()?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        bytes.ok_or_else(|| {
            let (buffer, length) = (view.buffer, buffer.len());
            format!(
                "buffer view {index} runs past the end of buffer {buffer}, which has {length} bytes"
            )
        })
    }

    fn strided(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Parsed<Strided<'_>> {
        let bytes = self.view(view)?.get(offset..).unwrap_or_default();
        let stride = self.document.buffer_views[view].byte_stride.filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!(
                "its elements take {size} bytes, and buffer view {view} steps by {stride}"
            ));
        }
        let room = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        if count > room {
            return Err(format!(
                "it declares {count} elements, and buffer view {view} holds {room}"
            ));
        }
        Ok(Strided { bytes, stride })
    }

    /// The accessor `index`, whose elements must have one of `widths`.
    pub fn accessor(&self, index: usize, widths: &[usize]) -> Parsed<Accessor<'_>> {
        let described = entry("accessor", &self.document.accessors, index)?;
        self.check(index, described, widths).map_err(|why| format!("accessor {index}: {why}"))
    }

    fn check(
        &self,
        index: usize,
        described: &schema::Accessor,
        widths: &[usize],
    ) -> Parsed<Accessor<'_>> {
        let schema::Accessor { count, byte_offset, normalized, .. } = *described;
        let kinds = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let mut allowed = kinds.iter().filter(|(_, width)| widths.contains(width));
        let Some(&(_, width)) = allowed.clone().find(|(kind, _)| *kind == described.kind) else {
            return Err(format!(
                "expected {}, got {}",
                allowed.next().map_or("", |kind| kind.0),
                described.kind
            ));
        };
        if count > 3 * crate::MAX_PRIMITIVES {
            return Err(format!(
                "it declares {count} elements, over the limit of {}",
                3 * crate::MAX_PRIMITIVES
            ));
        }
        let component = number(described.component_type)?;
        let size = component.size() * width;
        let dense = described.buffer_view.map(|view| self.strided(view, byte_offset, count, size));
        if dense.is_none() {
            // No file's size vouches for this count.
            self.spend(count, 4)?;
        }
        let sparse = described.sparse.as_ref().map(|schema::Sparse { count, indices, values }| {
            let index_type = number(indices.component_type)?;
            let indices =
                self.strided(indices.buffer_view, indices.byte_offset, *count, index_type.size())?;
            let values = self.strided(values.buffer_view, values.byte_offset, *count, size)?;
            Parsed::Ok((*count, index_type, indices, values))
        });
        let (dense, sparse) = (dense.transpose()?, sparse.transpose()?);
        Ok(Accessor {
            store: self,
            index,
            count,
            width,
            number: component,
            normalized,
            dense,
            sparse,
        })
    }
}

impl Accessor<'_> {
    /// Makes a value of each element, or of those that `only` names, which must exist. Numbers past
    /// an element's width are 1, which is what a missing alpha means.
    #[inline]
    pub fn read<const N: usize, T: Copy>(
        &self,
        only: Option<&[u32]>,
        make: impl Fn([f32; N]) -> T,
    ) -> Parsed<Vec<T>> {
        if self.number == Number::F32 && self.width == N {
            return self.collect(only, |bytes| {
                let words = &bytes.as_chunks::<4>().0[..N];
                make(std::array::from_fn(|component| f32::from_le_bytes(words[component])))
            });
        }
        let full = match self.number {
            Number::I8 if self.normalized => 127.0,
            Number::U8 if self.normalized => 255.0,
            Number::I16 if self.normalized => 32767.0,
            Number::U16 if self.normalized => 65535.0,
            _ => 1.0,
        };
        let least = if full > 1.0 { -1.0 } else { f32::MIN };
        self.collect(only, |bytes| {
            make(std::array::from_fn(|component| match component < self.width {
                true => (self.number.read(&bytes[component * self.number.size()..], false) as f32
                    / full)
                    .max(least),
                false => 1.0,
            }))
        })
    }

    /// Whole numbers stand for 0 to 1, whether or not the file says so.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    pub fn indices(&self) -> Parsed<Vec<u32>> {
        match self.number {
            Number::U32 | Number::I32 => {
                self.collect(None, |bytes| u32::from_le_bytes(bytes.as_chunks().0[0]))
            }
            _ => self.collect(None, |bytes| self.number.read(bytes, false) as i64 as u32),
        }
    }

    /// All the numbers, in one list.
    pub fn floats(&self) -> Parsed<Vec<f32>> {
        Ok(match self.width {
            3 => self.read::<3, _>(None, |element| element)?.into_flattened(),
            4 => self.read::<4, _>(None, |element| element)?.into_flattened(),
            _ => self.read(None, |[element]| element)?,
        })
    }

    #[inline]
    fn collect<T: Copy>(
        &self,
        only: Option<&[u32]>,
        decode: impl Fn(&[u8]) -> T,
    ) -> Parsed<Vec<T>> {
        let located = |why| format!("accessor {}: {why}", self.index);
        let Strided { bytes, stride } =
            self.dense.unwrap_or(Strided { bytes: &[0; 64], stride: 0 });
        let dense = |element: usize| decode(&bytes[element * stride..]);
        if let (Some(only), None) = (only, self.sparse) {
            self.store.spend(only.len(), size_of::<T>()).map_err(located)?;
            return Ok(only.iter().map(|&element| dense(element as usize)).collect());
        }
        self.store.spend(self.count, size_of::<T>()).map_err(located)?;
        let mut all: Vec<T> = (0..self.count).map(dense).collect();
        if let Some((count, index_type, indices, values)) = self.sparse {
            self.store.spend(count, 1).map_err(located)?;
            for entry in 0..count {
                let element = index_type.read(&indices.bytes[entry * indices.stride..], false);
                let slot = all.get_mut(element as i64 as usize).ok_or_else(|| {
                    located(format!(
                        "sparse entry {entry} is for element {element} of {}",
                        self.count
                    ))
                })?;
                *slot = decode(&values.bytes[entry * values.stride..]);
            }
        }
        Ok(match only {
            Some(only) => crate::model::vertices::gather(&all, only),
            None => all,
        })
    }
}
