//! The renderer's GPU copies of textures, meshes, retained arrays and programs.
//!
//! A copy is uploaded on first use, and again when its source's revision changes. It is freed at
//! the start of the first frame after the source's last handle is dropped.

mod atlas;
mod composite;
mod field_tiles;
pub mod gpu_arrays;
mod images;
mod layers;
mod mapped;
mod meshes;
mod programs;
mod resample;
mod shared_uploads;
mod target_pool;
mod textures;
mod volumes;

pub use meshes::{GpuMesh, MeshAttribute, Requirements};

use crate::compat::quads;
use crate::device::{Buffer, BufferKind, Device, GpuTexture, Source};
use crate::shaders::user;
use glisk_core::recycle;
use glisk_paint::Result;
use glisk_paint::list::{Array, CompileResult, DrawList, Version};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Weak;

struct Cached<V> {
    /// Dead once the source's last handle is dropped.
    source: Weak<()>,
    copy: V,
}

/// GPU copies that live as long as their sources.
struct Cache<K, V>(FxHashMap<K, Cached<V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.0.get_mut(&key).map(|cached| &mut cached.copy)
    }

    fn get_or_create<T>(
        &mut self,
        key: K,
        source: &Version<T>,
        create: impl FnOnce() -> V,
    ) -> &mut V {
        &mut self
            .0
            .entry(key)
            .or_insert_with(|| Cached { source: source.watch(), copy: create() })
            .copy
    }

    fn get_or_try_create<T>(
        &mut self,
        key: K,
        source: &Version<T>,
        create: impl FnOnce() -> Result<V>,
    ) -> Result<&mut V> {
        let cached = match self.0.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Cached { source: source.watch(), copy: create()? })
            }
        };
        Ok(&mut cached.copy)
    }

    /// Removes the copies whose sources are gone, or `all`, and passes each to `free`.
    fn evict(&mut self, all: bool, mut free: impl FnMut(V)) {
        (self.0.extract_if(|_, cached| all || cached.source.strong_count() == 0))
            .for_each(|(_, cached)| free(cached.copy));
    }
}

#[derive(Default)]
pub struct Resources {
    /// By id, and whether premultiplied.
    images: Cache<(usize, bool), images::ImageTexture>,
    /// The textures of images that have just been dropped. This frame's new images may reuse them.
    spare_textures: Vec<GpuTexture>,
    /// By id.
    layers: Cache<usize, layers::Layer>,
    /// By id.
    meshes: Cache<usize, GpuMesh>,
    /// By id, and whether repeated for the corners of quads.
    retained_arrays: Cache<(usize, bool), Buffer>,
    user_programs: Cache<(usize, user::Options), programs::UserProgram>,
    /// The outcome of each user shader that was compiled for the current list.
    pub compile_results: Vec<CompileResult>,
    pub built_in_programs: programs::BuiltInPrograms,
    /// One transparent pixel, sampled in place of a texture that has none.
    placeholder: Option<GpuTexture>,
    resampler: resample::Resampler,
    pub atlas: atlas::AtlasTextures,
    pub masks: atlas::AtlasTextures,
    pub composite: composite::CompositeImage,
    pub field_tiles: field_tiles::FieldTiles,
    pub gpu_arrays: gpu_arrays::GpuArrays,
    pub mapped: mapped::MappedBlocks,
    pub shared_uploads: shared_uploads::SharedUploads,
    pub target_pool: target_pool::TargetPool,
    pub volumes: volumes::Volumes,
    /// Scratch memory for data on its way to or from the driver.
    pub staging: Vec<u8>,
}

impl Resources {
    /// Call before drawing `list`. With no list, it frees everything.
    pub fn free_unused(&mut self, device: &mut Device, list: Option<&DrawList>) {
        let all = list.is_none();
        self.images.evict(all, |image| self.spare_textures.push(image.texture));
        self.layers.evict(all, |layer| layer.delete(device));
        self.meshes.evict(all, |mesh| mesh.delete(device));
        self.retained_arrays.evict(all, |buffer| device.delete_buffer(buffer));
        self.user_programs.evict(all, |program| program.delete(device));
        self.target_pool.free_unused(device, all);
        // An empty list is no evidence of what the next one will need.
        if list.is_none_or(|list| !list.commands.is_empty()) {
            self.field_tiles.free_unused(device, all);
            self.gpu_arrays.free_unused(device, all);
            self.composite.free_unused(device, all);
            self.volumes.free_unused(device, list);
            self.shared_uploads.free_unused(device, all);
        }
        if all {
            self.mapped.release(device);
            self.atlas.truncate(device, 0);
            self.masks.truncate(device, 0);
            self.built_in_programs.delete_all(device);
            self.free_spares(device);
            self.placeholder.take().iter().for_each(|texture| device.delete_texture(texture));
        }
        self.compile_results.clear();
        recycle(&mut self.staging);
        self.resampler.recycle();
    }

    /// Call after drawing a list.
    pub fn free_spares(&mut self, device: &mut Device) {
        self.spare_textures.drain(..).for_each(|texture| device.delete_texture(&texture));
    }

    /// Where the GPU gets `array` from. `floats` are its [floats at hand](Array::floats_at_hand), and
    /// an element is `stride` bytes.
    pub fn array_source<'a>(
        &mut self,
        device: &mut Device,
        array: &Array,
        floats: &'a [f32],
        stride: usize,
        for_quads: bool,
    ) -> Result<Source<'a>> {
        let uploaded = Source::Bytes(bytemuck::cast_slice(floats));
        Ok(match array {
            Array::Inline(_) => uploaded,
            Array::Pooled(array) => (self.mapped.find(device, array))
                .map_or(uploaded, |(buffer, offset)| Source::Mapped(buffer, offset)),
            Array::Retained(array) => {
                Source::Buffer(self.retained_array(device, array, stride, for_quads))
            }
            Array::Gpu(floats) => Source::Buffer(self.gpu_arrays.buffer(
                device,
                &mut self.built_in_programs,
                floats,
            )?),
        })
    }

    /// The vertex buffer of an array that is uploaded only once.
    fn retained_array(
        &mut self,
        device: &mut Device,
        array: &Version<Vec<f32>>,
        stride: usize,
        for_quads: bool,
    ) -> Buffer {
        let (repeated, staging) = (for_quads && !device.capabilities.instancing, &mut self.staging);
        *self.retained_arrays.get_or_create((array.id, repeated), array, || {
            let mut bytes = bytemuck::cast_slice(array);
            if repeated {
                staging.clear();
                quads::repeat_for_corners(bytes, stride, stride, staging);
                bytes = staging;
            }
            device.create_static_buffer(BufferKind::Vertex, bytes)
        })
    }
}
