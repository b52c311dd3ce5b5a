//! Accessors: typed, bounds-checked views of a document's buffers.

use super::lookup;
use super::schema::{self, Document};
use crate::ParseResult;
use crate::scalar::ScalarType;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cell::Cell;

/// The memory budget for decoded arrays is `BASE_BUDGET_BYTES`, plus `BUDGET_PER_BYTE` for each
/// byte of the buffers. Real files stay far below it. It stops a small file that decodes one
/// accessor a million times.
const BASE_BUDGET_BYTES: u64 = 256 << 20;
const BUDGET_PER_BYTE: u64 = 32;
/// The same for a file with compressed geometry. Draco stores a smooth mesh in under a byte for each
/// triangle.
const COMPRESSED_BUDGET_PER_BYTE: u64 = 512;

/// A document's binary data, and the memory budget for decoding it.
pub struct Buffers<'a> {
    pub document: &'a Document,
    /// The contents of each buffer. A buffer that failed to load is an error only when it is used.
    contents: Vec<ParseResult<Cow<'a, [u8]>>>,
    /// What the buffer views that meshopt compresses hold, by view.
    pub meshopt_views: FxHashMap<usize, Vec<u8>>,
    /// What the buffer views that Draco compresses hold, by view.
    pub draco_meshes: FxHashMap<usize, DracoMesh>,
    /// The remaining budget, in bytes.
    budget: Cell<u64>,
    budget_per_byte: u64,
}

/// A decompressed Draco mesh or point cloud.
pub struct DracoMesh {
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// The attributes, by ID.
    pub attributes: FxHashMap<usize, DracoAttribute>,
}

pub struct DracoAttribute {
    pub component_type: ScalarType,
    pub components: usize,
    pub normalized: bool,
    /// One element for each vertex, with no padding.
    pub bytes: Vec<u8>,
}

/// Elements that start `stride` bytes apart.
#[derive(Clone, Copy)]
struct Strided<'a> {
    bytes: &'a [u8],
    stride: usize,
}

/// The elements that a sparse accessor replaces.
#[derive(Clone, Copy)]
struct Sparse<'a> {
    count: usize,
    index_type: ScalarType,
    indices: Strided<'a>,
    values: Strided<'a>,
}

/// An accessor whose elements are known to lie inside its buffer views.
pub struct Accessor<'a> {
    buffers: &'a Buffers<'a>,
    index: usize,
    pub count: usize,
    /// The number of components in each element: 3 for `VEC3`.
    pub components: usize,
    pub component_type: ScalarType,
    normalized: bool,
    /// The elements before sparse substitution. `None` if there is no buffer view, which means all
    /// zeros.
    dense: Option<Strided<'a>>,
    sparse: Option<Sparse<'a>>,
}

fn scalar_type(component_type: u32) -> ParseResult<ScalarType> {
    Ok(match component_type {
        5120 => ScalarType::I8,
        5121 => ScalarType::U8,
        5122 => ScalarType::I16,
        5123 => ScalarType::U16,
        5124 => ScalarType::I32,
        5125 => ScalarType::U32,
        5126 => ScalarType::F32,
        other => return Err(format!("{other} is no component type")),
    })
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, contents: Vec<ParseResult<Cow<'a, [u8]>>>) -> Self {
        let bytes: u64 = contents.iter().flatten().map(|buffer| buffer.len() as u64).sum();
        let mut extensions = document.extensions_used.iter().chain(&document.extensions_required);
        let budget_per_byte = match extensions.any(|name| name.ends_with("_compression")) {
            true => COMPRESSED_BUDGET_PER_BYTE,
            false => BUDGET_PER_BYTE,
        };
        let budget = Cell::new(BASE_BUDGET_BYTES + budget_per_byte * bytes);
        let (meshopt_views, draco_meshes) = Default::default();
        Self { document, contents, meshopt_views, draco_meshes, budget, budget_per_byte }
    }

    /// The remaining budget, in bytes.
    #[cfg(feature = "codecs")]
    pub fn budget(&self) -> u64 {
        self.budget.get()
    }

    /// Deducts an array's size from the budget. Call it before allocating the array.
    pub fn charge(&self, count: usize, bytes_each: usize) -> ParseResult<()> {
        let left = self.budget.get().checked_sub((count as u64).saturating_mul(bytes_each as u64));
        self.budget.set(left.ok_or_else(|| {
            format!("{count} elements take the arrays over the limit of {} MB plus {} times the buffers", BASE_BUDGET_BYTES >> 20, self.budget_per_byte)
        })?);
        crate::check_memory("arrays", count as u64 * bytes_each as u64)
    }

    /// Returns the bytes of buffer view `index`.
    pub fn view(&self, index: usize) -> ParseResult<&[u8]> {
        let view = lookup("buffer view", &self.document.buffer_views, index)?;
        match self.meshopt_views.get(&index) {
            Some(decompressed) => Ok(decompressed),
            None => self.slice(index, view.buffer, view.byte_offset, view.byte_length),
        }
    }

    /// Returns the bytes of a buffer that buffer view `view` refers to.
    pub fn slice(
        &self,
        view: usize,
        buffer: usize,
        offset: usize,
        length: usize,
    ) -> ParseResult<&[u8]> {
        let bytes = lookup("buffer", &self.contents, buffer)?.as_deref()?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let length = bytes.len();
            format!(
                "buffer view {view} runs past the end of buffer {buffer}, which has {length} bytes"
            )
        })
    }

    /// Checks that a buffer view holds `count` elements of `size` bytes from `offset` on, and
    /// returns them.
    fn strided(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> ParseResult<Strided<'_>> {
        let bytes = self.view(view)?.get(offset..).unwrap_or_default();
        let stride = self.document.buffer_views[view].byte_stride.filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!(
                "its elements take {size} bytes, and buffer view {view} steps by {stride}"
            ));
        }
        let capacity = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        if count > capacity {
            return Err(format!(
                "it declares {count} elements, and buffer view {view} holds {capacity}"
            ));
        }
        Ok(Strided { bytes, stride })
    }

    /// Validates and returns accessor `index`. Its number of components must be one of
    /// `allowed_components`.
    pub fn accessor(
        &self,
        index: usize,
        allowed_components: &[usize],
    ) -> ParseResult<Accessor<'_>> {
        let json = lookup("accessor", &self.document.accessors, index)?;
        self.validate(index, json, allowed_components)
            .map_err(|why| format!("accessor {index}: {why}"))
    }

    /// Returns accessor `index` with the data of the Draco attribute `id`. The mesh's own count and
    /// types are used, because exporters often leave the accessor as it was before compression.
    pub fn draco_accessor<'b>(
        &'b self,
        index: usize,
        (mesh, id): (&'b DracoMesh, usize),
        allowed_components: &[usize],
    ) -> ParseResult<Accessor<'b>> {
        let json = lookup("accessor", &self.document.accessors, index)?;
        let attribute = mesh.attributes.get(&id);
        let &DracoAttribute { component_type, components, normalized, ref bytes } =
            attribute.ok_or_else(|| format!("the Draco mesh has no attribute {id}"))?;
        if !allowed_components.contains(&components) {
            let expected = allowed_components[0];
            return Err(format!("expected {expected} components, and Draco gives {components}"));
        }
        let declares_floats = scalar_type(json.component_type)? == ScalarType::F32;
        Ok(Accessor {
            buffers: self,
            index,
            count: mesh.vertex_count,
            components,
            component_type,
            normalized: json.normalized || (normalized && declares_floats),
            dense: Some(Strided { bytes, stride: component_type.size() * components }),
            sparse: None,
        })
    }

    fn validate(
        &self,
        index: usize,
        json: &schema::Accessor,
        allowed_components: &[usize],
    ) -> ParseResult<Accessor<'_>> {
        let schema::Accessor { count, byte_offset, normalized, .. } = *json;
        let types = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let mut allowed =
            types.iter().filter(|(_, components)| allowed_components.contains(components));
        let Some(&(_, components)) = allowed.clone().find(|(kind, _)| *kind == json.element_type)
        else {
            return Err(format!(
                "expected {}, got {}",
                allowed.next().map_or("", |kind| kind.0),
                json.element_type
            ));
        };
        if count > 3 * crate::MAX_PRIMITIVES {
            return Err(format!(
                "it declares {count} elements, over the limit of {}",
                3 * crate::MAX_PRIMITIVES
            ));
        }
        let component_type = scalar_type(json.component_type)?;
        let size = component_type.size() * components;
        let dense = json.buffer_view.map(|view| self.strided(view, byte_offset, count, size));
        if dense.is_none() {
            // With no buffer view, nothing in the file limits `count`, so the budget must.
            self.charge(count, 4)?;
        }
        let sparse = json.sparse.as_ref().map(|schema::Sparse { count, indices, values }| {
            let index_type = scalar_type(indices.component_type)?;
            let indices =
                self.strided(indices.buffer_view, indices.byte_offset, *count, index_type.size())?;
            let values = self.strided(values.buffer_view, values.byte_offset, *count, size)?;
            ParseResult::Ok(Sparse { count: *count, index_type, indices, values })
        });
        let (dense, sparse) = (dense.transpose()?, sparse.transpose()?);
        Ok(Accessor {
            buffers: self,
            index,
            count,
            components,
            component_type,
            normalized,
            dense,
            sparse,
        })
    }
}

impl Accessor<'_> {
    /// Decodes each element to `N` floats, and maps them with `convert`.
    ///
    /// If `subset` is given, only those elements are returned, and they must exist. Missing
    /// components are 1, which makes an RGB colour opaque.
    #[inline]
    pub fn read<const N: usize, T: Copy>(
        &self,
        subset: Option<&[u32]>,
        convert: impl Fn([f32; N]) -> T,
    ) -> ParseResult<Vec<T>> {
        if self.component_type == ScalarType::F32 && self.components == N {
            return self.decode_elements(subset, |bytes| {
                let words = &bytes.as_chunks::<4>().0[..N];
                convert(std::array::from_fn(|component| f32::from_le_bytes(words[component])))
            });
        }
        let divisor = match self.component_type {
            ScalarType::I8 if self.normalized => 127.0,
            ScalarType::U8 if self.normalized => 255.0,
            ScalarType::I16 if self.normalized => 32767.0,
            ScalarType::U16 if self.normalized => 65535.0,
            _ => 1.0,
        };
        let minimum = if divisor > 1.0 { -1.0 } else { f32::MIN };
        self.decode_elements(subset, |bytes| {
            convert(std::array::from_fn(|component| match component < self.components {
                true => {
                    let bytes = &bytes[component * self.component_type.size()..];
                    (self.component_type.read(bytes, false) as f32 / divisor).max(minimum)
                }
                false => 1.0,
            }))
        })
    }

    /// Treats integer components as normalised, whether or not the file says so.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// Decodes a `SCALAR` accessor as vertex indices.
    pub fn indices(&self) -> ParseResult<Vec<u32>> {
        match self.component_type {
            ScalarType::U32 | ScalarType::I32 => {
                self.decode_elements(None, |bytes| u32::from_le_bytes(bytes.as_chunks().0[0]))
            }
            _ => self.decode_elements(None, |bytes| {
                self.component_type.read(bytes, false) as i64 as u32
            }),
        }
    }

    /// Decodes all components of all elements into one flat list.
    pub fn floats(&self) -> ParseResult<Vec<f32>> {
        Ok(match self.components {
            3 => self.read::<3, _>(None, |element| element)?.into_flattened(),
            4 => self.read::<4, _>(None, |element| element)?.into_flattened(),
            _ => self.read(None, |[element]| element)?,
        })
    }

    /// Decodes all elements, or those in `subset`, with sparse substitution applied.
    #[inline]
    fn decode_elements<T: Copy>(
        &self,
        subset: Option<&[u32]>,
        decode: impl Fn(&[u8]) -> T,
    ) -> ParseResult<Vec<T>> {
        let with_context = |why| format!("accessor {}: {why}", self.index);
        let Strided { bytes, stride } =
            self.dense.unwrap_or(Strided { bytes: &[0; 64], stride: 0 });
        let dense = |element: usize| decode(&bytes[element * stride..]);
        if let (Some(subset), None) = (subset, self.sparse) {
            self.buffers.charge(subset.len(), size_of::<T>()).map_err(with_context)?;
            return Ok(subset.iter().map(|&element| dense(element as usize)).collect());
        }
        self.buffers.charge(self.count, size_of::<T>()).map_err(with_context)?;
        let mut all: Vec<T> = (0..self.count).map(dense).collect();
        if let Some(Sparse { count, index_type, indices, values }) = self.sparse {
            self.buffers.charge(count, 1).map_err(with_context)?;
            for entry in 0..count {
                let element = index_type.read(&indices.bytes[entry * indices.stride..], false);
                let slot = all.get_mut(element as i64 as usize).ok_or_else(|| {
                    with_context(format!(
                        "sparse entry {entry} is for element {element} of {}",
                        self.count
                    ))
                })?;
                *slot = decode(&values.bytes[entry * values.stride..]);
            }
        }
        Ok(match subset {
            Some(subset) => crate::model::vertices::gather(&all, subset),
            None => all,
        })
    }
}
