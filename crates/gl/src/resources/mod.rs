//! The renderer's copies of textures, meshes, kept arrays and user programs. Each uploads on first
//! use and when its revision changes, and is freed at the start of the frame after its last handle.

mod meshes;
mod programs;
mod resample;
mod textures;

pub use meshes::{Column, GpuMesh, Needs, Part};

use crate::device::{Buffer, Device, GlTexture, repeat_for_corners};
use crate::shaders::user::Usage;
use glisk_paint::list::{DrawList, Version, recycle};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::Weak;

/// Copies by key, each with a watch on the resource that it copies.
struct Cache<K, V>(FxHashMap<K, (Weak<()>, V)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    fn entry<T>(&mut self, key: K, source: &Version<T>, make: impl FnOnce() -> V) -> &mut V {
        &mut self.0.entry(key).or_insert_with(|| (source.watch(), make())).1
    }

    fn sweep(&mut self, all: bool, mut free: impl FnMut(V)) {
        self.0
            .extract_if(|_, (watch, _)| all || watch.strong_count() == 0)
            .for_each(|(_, (_, copy))| free(copy));
    }
}

#[derive(Default)]
pub struct Resources {
    /// By id, and whether premultiplied.
    textures: Cache<(usize, bool), textures::Picture>,
    /// By id.
    layers: Cache<usize, textures::Layer>,
    resampler: resample::Resampler,
    /// For each atlas page: its id, and how many of its additions are uploaded.
    pages: Vec<(usize, usize, GlTexture)>,
    /// One for each field tile of the last frame, and how many this frame has used.
    fields: (Vec<GlTexture>, usize),
    /// Shows where a texture has no pixels.
    blank: Option<GlTexture>,
    meshes: Cache<usize, GpuMesh>,
    /// By id, and whether repeated for the corners of quads.
    columns: Cache<(usize, bool), Buffer>,
    programs: Cache<(usize, Usage), programs::UserProgram>,
    /// For data on its way to the driver.
    pub staging: Vec<u8>,
}

impl Resources {
    /// Frees what `list` and its handles no longer need. With no list, frees everything.
    pub fn sweep(&mut self, device: &mut Device, list: Option<&DrawList>) {
        let all = list.is_none();
        self.textures.sweep(all, |picture| device.delete_texture(&picture.texture));
        self.layers.sweep(all, |layer| layer.delete(device));
        self.meshes.sweep(all, |mesh| mesh.delete(device));
        self.columns.sweep(all, |buffer| device.delete_buffer(buffer));
        self.programs.sweep(all, |program| program.delete(device));
        let pages =
            self.pages.drain(list.map_or(0, |list| list.pages.len()).min(self.pages.len())..);
        // A list with nothing in it says nothing of what the next will need.
        let idle = list.is_some_and(|list| list.ops.is_empty());
        let used = if idle { self.fields.1 } else { std::mem::take(&mut self.fields.1) };
        let fields = self.fields.0.drain(if all { 0 } else { used }..);
        let blank = self.blank.take_if(|_| all);
        pages
            .map(|page| page.2)
            .chain(fields)
            .chain(blank)
            .for_each(|texture| device.delete_texture(&texture));
        recycle(&mut self.staging);
        self.resampler.recycle();
    }

    /// The buffer of a kept array. For `quads` without instancing, each `stride` bytes repeat.
    pub fn column(
        &mut self,
        device: &mut Device,
        column: &Version<Vec<f32>>,
        stride: usize,
        quads: bool,
    ) -> Buffer {
        let (repeated, staging) = (quads && !device.capabilities.instancing, &mut self.staging);
        *self.columns.entry((column.id, repeated), column, || {
            let mut bytes = bytemuck::cast_slice(column);
            if repeated {
                staging.clear();
                repeat_for_corners(bytes, stride, staging);
                bytes = staging;
            }
            device.buffer_of(bytes, false)
        })
    }
}
