//! The textures of volumes. They are found by their contents, so an array that a program passes in
//! every frame is uploaded only when it has changed.

use super::mapped::MappedBlocks;
use crate::device::{Device, Format, GpuTexture, Source, TextureDescriptor};
use glisk_paint::list::{Array, DrawList, TransferFunction, VolumeDraw, VoxelFormat};
use glisk_paint::{Result, VolumeMode};
use glisk_prepare::volume::{Bricks, VoxelView, preintegrate, prominence, resample};

/// llvmpipe's limit for a texture. A larger volume is shrunk.
const MAX_BYTES: usize = 1 << 30;
/// Frames for which unused textures are kept, unless other volumes take their place.
const MAX_IDLE_FRAMES: u32 = 8;

pub struct VoxelTextures {
    pub voxels: GpuTexture,
    pub bricks: GpuTexture,
    /// Measured only for `software::coarse_rays`.
    pub prominence: Option<f32>,
}

struct Entry<K, V> {
    key: K,
    textures: V,
    /// 0 if the current list has it.
    idle_frames: u32,
}

/// A fingerprint, and whether the voxels were shrunk to their maxima.
type VoxelKey = (u128, bool);
/// A table for maxima is not pre-integrated.
type TableKey = (Box<TransferFunction>, VolumeMode);

#[derive(Default)]
pub struct Volumes {
    voxels: Vec<Entry<VoxelKey, VoxelTextures>>,
    tables: Vec<Entry<TableKey, GpuTexture>>,
}

impl Volumes {
    /// Starts a frame. With no list, it frees everything.
    pub(super) fn free_unused(&mut self, device: &mut Device, list: Option<&DrawList>) {
        let draws = || list.into_iter().flat_map(|list| &list.scenes).flat_map(|it| &it.volumes);
        let max_idle = list.map(|_| MAX_IDLE_FRAMES);
        for entry in
            age(&mut self.voxels, max_idle, |key| draws().any(|it| it.voxels.fingerprint == key.0))
        {
            entry.textures.delete(device);
        }
        for entry in age(&mut self.tables, max_idle, |key| draws().any(|it| it.transfer == key.0)) {
            device.delete_texture(&entry.textures);
        }
    }

    /// Returns the textures for the voxels and for the transfer function. `inline` is the list's.
    pub fn textures(
        &mut self,
        device: &mut Device,
        mapped: &mut MappedBlocks,
        draw: &VolumeDraw,
        inline: &[f32],
    ) -> Result<(&VoxelTextures, &GpuTexture)> {
        let (size, format) = layout(device, draw)?;
        let key =
            (draw.voxels.fingerprint, size != draw.voxels.size && draw.mode == VolumeMode::Max);
        let voxels = find_or_add(
            &mut self.voxels,
            |it| *it == key,
            |spare| {
                let descriptor = TextureDescriptor::volume(size, format);
                VoxelTextures::upload(device, mapped, draw, inline, descriptor, spare)
                    .map(|it| (key, it))
            },
        )?;
        let is_table = |key: &TableKey| (&key.0, key.1) == (&draw.transfer, draw.mode);
        let table = find_or_add(&mut self.tables, is_table, |spare| {
            let texture = upload_table(device, draw, spare)?;
            Ok(((draw.transfer.clone(), draw.mode), texture))
        })?;
        Ok((voxels, table))
    }
}

/// Counts a frame for each entry, and removes those that have been idle for too long.
fn age<K, V>(
    entries: &mut Vec<Entry<K, V>>,
    max_idle: Option<u32>,
    is_used: impl Fn(&K) -> bool,
) -> impl Iterator<Item = Entry<K, V>> {
    entries.extract_if(.., move |entry| {
        entry.idle_frames = if is_used(&entry.key) { 0 } else { entry.idle_frames + 1 };
        Some(entry.idle_frames) > max_idle
    })
}

/// `make` is given the textures of an idle entry to reuse or delete, so that a volume which changes
/// in every frame has only one.
fn find_or_add<K, V>(
    entries: &mut Vec<Entry<K, V>>,
    matches: impl Fn(&K) -> bool,
    make: impl FnOnce(Option<V>) -> Result<(K, V)>,
) -> Result<&V> {
    if let Some(index) = entries.iter().position(|entry| matches(&entry.key)) {
        return Ok(&entries[index].textures);
    }
    let idle = entries.iter().position(|entry| entry.idle_frames > 0);
    let (key, textures) = make(idle.map(|index| entries.remove(index).textures))?;
    entries.push(Entry { key, textures, idle_frames: 0 });
    Ok(&entries[entries.len() - 1].textures)
}

fn reuse_or_create(
    device: &mut Device,
    spare: Option<GpuTexture>,
    descriptor: TextureDescriptor,
) -> Result<GpuTexture> {
    match spare {
        Some(texture) if texture.descriptor() == descriptor => Ok(texture),
        other => {
            other.iter().for_each(|texture| device.delete_texture(texture));
            device.create_texture(descriptor)
        }
    }
}

fn own_format(format: VoxelFormat) -> Format {
    match format {
        VoxelFormat::Unorm8 => Format::R8,
        VoxelFormat::Unorm16 => Format::R16,
        VoxelFormat::Float => Format::R32Float,
    }
}

/// The size and format in which the device can hold a volume.
fn layout(device: &Device, draw: &VolumeDraw) -> Result<([usize; 3], Format)> {
    let (voxels, max_side) = (&draw.voxels, device.limits.texture_3d_size as usize);
    if max_side == 0 {
        return Err(
            device.unsupported("volumes, which need ES 3.0; a slice or an isosurface works")
        );
    }
    let (mut size, format) =
        (voxels.size.map(|side| side.min(max_side)), own_format(voxels.format));
    let bytes = |size: [usize; 3], each: usize| size.iter().product::<usize>().saturating_mul(each);
    if size == voxels.size
        && device.can_sample(format)
        && bytes(size, voxels.format.bytes()) <= MAX_BYTES
    {
        return Ok((size, format));
    }
    while bytes(size, size_of::<f32>()) > MAX_BYTES {
        size.iter_mut().max().into_iter().for_each(|longest| *longest -= 1);
    }
    Ok((size, Format::R32Float))
}

impl VoxelTextures {
    fn upload(
        device: &mut Device,
        mapped: &mut MappedBlocks,
        draw: &VolumeDraw,
        inline: &[f32],
        descriptor: TextureDescriptor,
        spare: Option<Self>,
    ) -> Result<Self> {
        let (spare_voxels, spare_bricks) = spare.map(|it| (it.voxels, it.bricks)).unzip();
        let (own, floats) = (&draw.voxels, draw.voxels.data.floats(inline));
        let mut view = VoxelView { size: own.size, format: own.format, floats: &floats };
        let size =
            [descriptor.size[0], descriptor.size[1], descriptor.slices].map(|it| it as usize);
        let converted = ((size, descriptor.format) != (own.size, own_format(own.format)))
            .then(|| resample(view, size, draw.mode == VolumeMode::Max))
            .transpose();
        let converted = converted.inspect_err(|_| {
            spare_voxels.iter().chain(&spare_bricks).for_each(|it| device.delete_texture(it))
        })?;
        let mut in_buffer = None;
        match (&converted, &own.data) {
            (Some(floats), _) => view = VoxelView { size, format: VoxelFormat::Float, floats },
            (None, Array::Pooled(array)) => in_buffer = mapped.find(device, array),
            (None, _) => {}
        }
        let source = in_buffer.map(|(buffer, offset)| Source::Mapped(buffer, offset));
        let voxels = reuse_or_create(device, spare_voxels, descriptor)?;
        device.write_volume(
            &voxels,
            source.unwrap_or(Source::Bytes(bytemuck::cast_slice(view.floats))),
        );
        let Bricks { size, ranges } = Bricks::new(view);
        let bricks = reuse_or_create(
            device,
            spare_bricks,
            TextureDescriptor::volume(size, Format::Rg32Float),
        )?;
        device.write_volume(&bricks, Source::Bytes(bytemuck::cast_slice(&ranges)));
        let prominence = device.workarounds.march_coarsely_first.then(|| prominence(view));
        Ok(Self { voxels, bricks, prominence })
    }

    fn delete(self, device: &mut Device) {
        [self.voxels, self.bricks].iter().for_each(|texture| device.delete_texture(texture));
    }
}

fn upload_table(
    device: &mut Device,
    draw: &VolumeDraw,
    spare: Option<GpuTexture>,
) -> Result<GpuTexture> {
    let transfer = &*draw.transfer;
    let texels = match draw.mode {
        VolumeMode::Blend => preintegrate(transfer),
        VolumeMode::Max => (transfer.colors.iter().zip(transfer.opacities))
            .map(|(color, opacity)| glam::Vec4::from(color.to_floats()).with_w(opacity).into())
            .collect(),
    };
    let size = [TransferFunction::ENTRIES, texels.len() / TransferFunction::ENTRIES];
    let descriptor = TextureDescriptor::new(size.map(|side| side as u32), Format::Rgba32Float);
    let mut texture = reuse_or_create(device, spare, descriptor)?;
    device.write_texture(&mut texture, 0, bytemuck::cast_slice(&texels));
    Ok(texture)
}
