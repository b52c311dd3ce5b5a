//! Where the floats of marks, fields and other bulk draws are stored.

use super::{DrawList, GpuFloats, Version};
use crate::Result;
use glisk_core::{ArrayPool, PooledArray, PooledFloats, Shared, reserve};
use std::ops::{Deref, Range};
use std::sync::Arc;

/// An array of floats in a draw list.
#[derive(Clone, Debug)]
pub enum Array {
    /// A small array for this frame only: a range of [`DrawList::floats`].
    Inline(Range<usize>),
    /// A large array for this frame only, from [`DrawList::pool`].
    Pooled(PooledArray),
    /// An array that is retained from frame to frame and never changes.
    Retained(Arc<Version<Vec<f32>>>),
    /// An array that is in a GPU's memory, in the form that the user gave it.
    Gpu(Arc<GpuFloats>),
}

impl Array {
    /// As [`DrawList::add_array`], for a consumer. A small array is appended to `inline`.
    pub fn new<R>(
        pool: &ArrayPool,
        inline: &mut Vec<f32>,
        name: &str,
        length: usize,
        fill: impl FnOnce(&mut [f32]) -> R,
    ) -> Result<(Self, R)> {
        if length >= ArrayPool::MIN_LENGTH {
            return pool.create(name, length, fill).map(|(it, result)| (Self::Pooled(it), result));
        }
        let start = inline.len();
        reserve(name, inline, length)?;
        inline.resize(start + length, 0.0);
        Ok((Self::Inline(start..start + length), fill(&mut inline[start..])))
    }

    /// A retained array of `length` floats, and the result of `fill`, which writes them.
    pub(crate) fn retained<R>(length: usize, fill: impl FnOnce(&mut [f32]) -> R) -> (Self, R) {
        let mut floats = vec![0.0; length];
        let result = fill(&mut floats);
        (Self::Retained(Shared::new(floats).current()), result)
    }

    /// The floats. `inline` is what an [`Inline`](Self::Inline) range refers to.
    pub fn floats<'a>(&'a self, inline: &'a [f32]) -> Floats<'a> {
        match self {
            Self::Inline(range) => Floats::Slice(&inline[range.clone()]),
            Self::Pooled(array) => Floats::Pooled(array.read()),
            Self::Retained(floats) => Floats::Slice(floats),
            Self::Gpu(floats) => Floats::Slice(floats.on_cpu()),
        }
    }

    /// As [`floats`](Self::floats), but empty if they would have to be copied from a GPU.
    pub fn floats_at_hand<'a>(&'a self, inline: &'a [f32]) -> Floats<'a> {
        if let Self::Gpu(_) = self { Floats::Slice(&[]) } else { self.floats(inline) }
    }

    /// The same array without its first `count` floats. `None` if it is retained or on a GPU.
    pub(crate) fn skip(&self, count: usize) -> Option<Self> {
        match self {
            Self::Inline(range) => Some(Self::Inline(range.start + count..range.end)),
            Self::Pooled(array) => Some(Self::Pooled(array.skip(count))),
            Self::Retained(_) | Self::Gpu(_) => None,
        }
    }
}

/// The floats of an [`Array`], which it derefs to.
#[allow(missing_docs, reason = "only the deref matters")]
pub enum Floats<'a> {
    Slice(&'a [f32]),
    Pooled(PooledFloats<'a>),
}

impl Deref for Floats<'_> {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        match self {
            Self::Slice(floats) => floats,
            Self::Pooled(floats) => floats,
        }
    }
}

impl DrawList {
    /// Adds an array of `length` floats, all of which `fill` must write. Returns it, with the result
    /// of `fill`. `name` is the argument to blame if memory runs out.
    pub fn add_array<R>(
        &mut self,
        name: &str,
        length: usize,
        fill: impl FnOnce(&mut [f32]) -> R,
    ) -> Result<(Array, R)> {
        let (array, result) = Array::new(&self.pool, &mut self.floats, name, length, fill)?;
        self.pooled_floats += if matches!(array, Array::Pooled(_)) { length } else { 0 };
        Ok((array, result))
    }
}
