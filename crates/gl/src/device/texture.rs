//! Textures: their storage, pixels and sampling.

use super::format::GlFormat;
use super::{Buffer, Device, Format, PixelRect, Source};
use crate::samples;
use glisk_paint::{Filter, Result, Sampler, Wrap};
use glow::{HasContext, PixelUnpackData};
use std::cell::Cell;

/// What to create. The default is a 2D texture of one RGBA8 pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDescriptor {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The size along z. It must be 1 unless the kind is `D3`.
    pub slices: u32,
    pub kind: TextureKind,
    pub format: Format,
}

impl Default for TextureDescriptor {
    fn default() -> Self {
        Self::new([1, 1], Format::default())
    }
}

impl TextureDescriptor {
    /// A 2D texture.
    pub fn new(size: [u32; 2], format: Format) -> Self {
        Self { size, slices: 1, kind: TextureKind::D2, format }
    }

    /// A 3D texture.
    pub fn volume(size: [usize; 3], format: Format) -> Self {
        let [width, height, slices] = size.map(|side| side as u32);
        Self { size: [width, height], slices, kind: TextureKind::D3, format }
    }
}

/// Which of GLSL's `sampler2D`, `sampler3D`, `sampler2DMS` and `usamplerBuffer` reads a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    D2,
    D3,
    /// Only drawing can set its pixels.
    Multisample,
    /// A view of a buffer: see [`Device::create_buffer_texture`].
    Buffer,
}

impl TextureKind {
    pub(super) fn binding(self) -> u32 {
        match self {
            Self::D2 => glow::TEXTURE_2D,
            Self::D3 => glow::TEXTURE_3D,
            Self::Multisample => glow::TEXTURE_2D_MULTISAMPLE,
            Self::Buffer => glow::TEXTURE_BUFFER,
        }
    }
}

#[derive(Debug)]
pub struct GpuTexture {
    /// `None` if the driver refused to create it.
    pub(super) name: Option<glow::Texture>,
    descriptor: TextureDescriptor,
    /// The mipmap levels that have storage.
    levels: u32,
    /// The sampling parameters that were last set.
    sampler: Cell<Option<Sampler>>,
}

impl GpuTexture {
    pub const NEAREST: Sampler =
        Sampler { filter: Filter::Nearest, wrap: [Wrap::Clamp; 2], mipmaps: false };
    pub const LINEAR: Sampler = Sampler { filter: Filter::Linear, ..Self::NEAREST };

    pub fn size(&self) -> [u32; 2] {
        self.descriptor.size
    }

    pub fn descriptor(&self) -> TextureDescriptor {
        self.descriptor
    }

    pub fn format(&self) -> Format {
        self.descriptor.format
    }

    pub fn level_size(&self, level: u32) -> [u32; 2] {
        self.size().map(|side| (side >> level).max(1))
    }

    /// The number of levels in a complete mipmap chain.
    pub fn full_level_count(&self) -> u32 {
        let TextureDescriptor { size: [width, height], slices, .. } = self.descriptor;
        width.max(height).max(slices).ilog2() + 1
    }
}

impl Device {
    /// Uploads bind on this unit, so that they disturb no program's textures.
    pub(super) fn upload_unit(&self) -> u32 {
        self.limits.texture_units - 1
    }

    /// How many textures a program can sample.
    pub fn max_samplers(&self) -> usize {
        self.upload_unit() as usize
    }

    /// Creates a texture with storage for its first level. The contents are undefined.
    pub fn create_texture(&mut self, descriptor: TextureDescriptor) -> Result<GpuTexture> {
        self.validate_texture(descriptor)?;
        Ok(self.create_valid_texture(descriptor))
    }

    pub(super) fn validate_texture(&self, descriptor: TextureDescriptor) -> Result<()> {
        let TextureDescriptor { size: [width, height], slices, kind, format } = descriptor;
        let (max_side, max_slices) = match kind {
            TextureKind::D3 => (self.limits.texture_3d_size, self.limits.texture_3d_size),
            TextureKind::D2 | TextureKind::Multisample => (self.limits.texture_size, 1),
            TextureKind::Buffer => (0, 0),
        };
        let fits = [(width, max_side), (height, max_side), (slices, max_slices)]
            .iter()
            .all(|&(side, max)| (1..=max).contains(&side));
        let missing = match kind {
            _ if !self.can_sample(format) => format!("{format:?} textures"),
            TextureKind::D3 if max_side == 0 => "3D textures".into(),
            TextureKind::D3 if format == Format::Depth => "3D depth textures".into(),
            TextureKind::Multisample if !self.capabilities.multisample_textures => {
                "multisample textures".into()
            }
            _ if !fits => format!(
                "a size of {width}x{height}x{slices}; the range is 1x1x1 to \
                 {max_side}x{max_side}x{max_slices}"
            ),
            _ => return Ok(()),
        };
        Err(self.unsupported(&missing))
    }

    pub(super) fn create_valid_texture(&mut self, descriptor: TextureDescriptor) -> GpuTexture {
        // SAFETY: no memory is passed.
        let name = unsafe { self.gl.create_texture() };
        let name = self.track(name);
        let mut texture = GpuTexture { name, descriptor, levels: 0, sampler: Cell::new(None) };
        self.allocate_level(&mut texture, 0, None);
        texture
    }

    /// Creates a texture through which a shader reads `buffer` as 32-bit words. Desktop GL only.
    pub fn create_buffer_texture(&mut self, buffer: Buffer) -> GpuTexture {
        // SAFETY: no memory is passed.
        let name = unsafe { self.gl.create_texture() };
        let descriptor = TextureDescriptor { kind: TextureKind::Buffer, ..Default::default() };
        let texture =
            GpuTexture { name: self.track(name), descriptor, levels: 1, sampler: Cell::new(None) };
        self.bind_on_unit(self.upload_unit(), &texture);
        // SAFETY: no memory is passed.
        unsafe { self.gl.tex_buffer(glow::TEXTURE_BUFFER, glow::R32UI, buffer.name) };
        texture
    }

    /// Gives a texture another size. If that differs, the next write must be to level 0.
    pub fn resize_texture(&mut self, texture: &mut GpuTexture, size: [u32; 2]) -> Result<()> {
        if texture.size() != size {
            self.validate_texture(TextureDescriptor { size, ..texture.descriptor })?;
            (texture.descriptor.size, texture.levels) = (size, 0);
        }
        Ok(())
    }

    /// Sets a whole mipmap level: one that has storage, or the next.
    pub fn write_texture(&mut self, texture: &mut GpuTexture, level: u32, pixels: &[u8]) {
        if level < texture.levels && texture.descriptor.kind == TextureKind::D2 {
            self.write_rows(texture, level, 0, pixels);
        } else {
            self.allocate_level(texture, level, Some(pixels));
        }
    }

    /// Gives the first `count` mipmap levels storage. New levels' contents are undefined.
    pub fn allocate_levels(&mut self, texture: &mut GpuTexture, count: u32) {
        for level in texture.levels..count {
            self.allocate_level(texture, level, None);
        }
    }

    fn allocate_level(&mut self, texture: &mut GpuTexture, level: u32, pixels: Option<&[u8]>) {
        let TextureDescriptor { slices, kind, format, .. } = texture.descriptor;
        let GlFormat { internal, channels, data_type, pixel_bytes } = self.gl_format(format);
        let ([width, height], slices) = (texture.level_size(level), (slices >> level).max(1));
        let bytes = width as usize * height as usize * slices as usize * pixel_bytes;
        assert!(pixels.is_none_or(|pixels| pixels.len() == bytes));
        self.bind_on_unit(self.upload_unit(), texture);
        texture.levels = texture.levels.max(level + 1);
        self.counts.bytes_uploaded += pixels.map_or(0, <[u8]>::len) as u64;
        let [level, internal, w, h, d] = [level, internal, width, height, slices].map(|n| n as i32);
        let (gl, binding, data) = (&self.gl, kind.binding(), PixelUnpackData::Slice(pixels));
        // SAFETY: the length was just checked.
        unsafe {
            match kind {
                TextureKind::D2 => {
                    gl.tex_image_2d(binding, level, internal, w, h, 0, channels, data_type, data)
                }
                TextureKind::D3 => {
                    gl.tex_image_3d(binding, level, internal, w, h, d, 0, channels, data_type, data)
                }
                TextureKind::Multisample => gl.tex_image_2d_multisample(
                    binding,
                    samples::COUNT as i32,
                    internal,
                    w,
                    h,
                    true,
                ),
                TextureKind::Buffer => unreachable!("its storage is a buffer's"),
            }
        }
    }

    /// Sets as many whole rows of a 2D texture as `pixels` holds, from row `first`.
    pub fn write_rows(&mut self, texture: &GpuTexture, level: u32, first: usize, pixels: &[u8]) {
        let GlFormat { channels, data_type, pixel_bytes, .. } = self.gl_format(texture.format());
        let width = texture.level_size(level)[0] as usize;
        let rows = pixels.len() / (width * pixel_bytes);
        self.bind_on_unit(self.upload_unit(), texture);
        self.counts.bytes_uploaded += pixels.len() as u64;
        let [level, y, w, h] = [level as usize, first, width, rows].map(|number| number as i32);
        let (binding, data) =
            (texture.descriptor.kind.binding(), PixelUnpackData::Slice(Some(pixels)));
        // SAFETY: the number of rows comes from the slice.
        unsafe { self.gl.tex_sub_image_2d(binding, level, 0, y, w, h, channels, data_type, data) }
    }

    /// Sets level 0 of a 2D texture from a buffer, on the GPU. Its pixels start at `offset` bytes,
    /// and its rows are `row_length` pixels apart.
    pub fn copy_buffer_to_texture(
        &mut self,
        (buffer, offset): (Buffer, usize),
        row_length: usize,
        texture: &mut GpuTexture,
    ) {
        if buffer.name.is_none() {
            return;
        }
        self.allocate_levels(texture, 1);
        let GlFormat { channels, data_type, .. } = self.gl_format(texture.format());
        self.bind_on_unit(self.upload_unit(), texture);
        let ([w, h], data) =
            (texture.size().map(|side| side as i32), PixelUnpackData::BufferOffset(offset as u32));
        let gl = &self.gl;
        // SAFETY: a buffer is bound, so the offset is not a pointer, and GL checks the range.
        unsafe {
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, buffer.name);
            gl.pixel_store_i32(glow::UNPACK_ROW_LENGTH, row_length as i32);
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, w, h, channels, data_type, data);
            gl.pixel_store_i32(glow::UNPACK_ROW_LENGTH, 0);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
        }
    }

    /// Sets a whole 3D texture.
    pub fn write_volume(&mut self, texture: &GpuTexture, source: Source) {
        let TextureDescriptor { size: [width, height], slices, format, .. } = texture.descriptor;
        let GlFormat { channels, data_type, pixel_bytes, .. } = self.gl_format(format);
        let bytes = width as usize * height as usize * slices as usize * pixel_bytes;
        let (buffer, data) = match source {
            Source::Bytes(pixels) => {
                self.counts.bytes_uploaded += bytes as u64;
                (None, PixelUnpackData::Slice(Some(&pixels[..bytes])))
            }
            Source::Buffer(buffer) => (Some(buffer), PixelUnpackData::BufferOffset(0)),
            Source::Mapped(buffer, at) => (Some(buffer), PixelUnpackData::BufferOffset(at as u32)),
        };
        if buffer.is_some_and(|buffer| buffer.name.is_none()) {
            return;
        }
        self.bind_on_unit(self.upload_unit(), texture);
        let (gl, [w, h, d]) = (&self.gl, [width, height, slices].map(|side| side as i32));
        // SAFETY: a slice has the texture's length. An offset is not a pointer, because its buffer
        // is bound, and GL checks the range.
        unsafe {
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, buffer.and_then(|buffer| buffer.name));
            gl.tex_sub_image_3d(glow::TEXTURE_3D, 0, 0, 0, 0, w, h, d, channels, data_type, data);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
        }
    }

    /// Copies `rect` of the bound framebuffer to the same position in a 2D texture.
    pub fn copy_to_texture(&mut self, texture: &GpuTexture, rect: PixelRect) {
        let PixelRect { x, y, width, height } = rect;
        self.bind_on_unit(self.upload_unit(), texture);
        // SAFETY: no memory is passed.
        unsafe { self.gl.copy_tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, x, y, width, height) }
    }

    /// Has the driver make the mipmaps, for a texture whose pixels the CPU does not have.
    pub fn generate_mipmaps(&mut self, texture: &mut GpuTexture) {
        self.bind_on_unit(self.upload_unit(), texture);
        texture.levels = texture.full_level_count();
        // SAFETY: no memory is passed.
        unsafe { self.gl.generate_mipmap(texture.descriptor.kind.binding()) }
    }

    /// Binds `texture`, and makes its unit the active one.
    pub(super) fn bind_on_unit(&mut self, unit: u32, texture: &GpuTexture) {
        self.state.textures[unit as usize] = texture.name;
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(texture.descriptor.kind.binding(), texture.name);
        }
    }

    /// Binds `texture` to be read with `sampler`. A 3D texture is always clamped along z.
    pub(super) fn bind_for_sampling(&mut self, unit: u32, texture: &GpuTexture, sampler: Sampler) {
        let sampler = Sampler { mipmaps: sampler.mipmaps && texture.levels > 1, ..sampler };
        let changed = texture.sampler.replace(Some(sampler)) != Some(sampler);
        if changed || self.state.textures[unit as usize] != texture.name {
            self.bind_on_unit(unit, texture);
        }
        let kind = texture.descriptor.kind;
        // Other kinds have no sampling parameters.
        if !changed || !matches!(kind, TextureKind::D2 | TextureKind::D3) {
            return;
        }
        let (magnify, minify) = match sampler.filter {
            Filter::Nearest => (glow::NEAREST, glow::NEAREST_MIPMAP_LINEAR),
            Filter::Linear => (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR),
        };
        let [s, t] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
        });
        let parameters = [
            (glow::TEXTURE_MAG_FILTER, magnify),
            (glow::TEXTURE_MIN_FILTER, if sampler.mipmaps { minify } else { magnify }),
            (glow::TEXTURE_WRAP_S, s),
            (glow::TEXTURE_WRAP_T, t),
        ];
        let wrap_z =
            (kind == TextureKind::D3).then_some((glow::TEXTURE_WRAP_R, glow::CLAMP_TO_EDGE));
        for (name, value) in parameters.into_iter().chain(wrap_z) {
            // SAFETY: no memory is passed.
            unsafe { self.gl.tex_parameter_i32(kind.binding(), name, value as i32) }
        }
    }

    pub fn delete_texture(&mut self, texture: &GpuTexture) {
        if let Some(name) = texture.name {
            // The driver may reuse the name, so the cached bindings can no longer be trusted.
            self.state.textures = Default::default();
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_texture(name) }
        }
    }
}
