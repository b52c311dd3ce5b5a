//! Textures: their storage, pixels and sampling.

use super::{Device, PixelRect};
use glisk_paint::{Filter, GlLevel, Sampler, Wrap};
use glow::{HasContext, PixelUnpackData};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rgba,
    /// One byte, read as red.
    Coverage,
    Float,
    Depth,
}

impl Format {
    /// The internal format, the format, the type, and the bytes in a pixel.
    fn gl(self, level: GlLevel) -> (u32, u32, u32, usize) {
        let (sized, format, kind, bytes) = match self {
            Self::Rgba => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, 4),
            Self::Coverage if level == GlLevel::Es2 => (0, glow::LUMINANCE, glow::UNSIGNED_BYTE, 1),
            Self::Coverage => (glow::R8, glow::RED, glow::UNSIGNED_BYTE, 1),
            Self::Float => (glow::R32F, glow::RED, glow::FLOAT, 4),
            Self::Depth => (glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT, 4),
        };
        (if level == GlLevel::Es2 { format } else { sized }, format, kind, bytes)
    }
}

#[derive(Debug)]
pub struct GlTexture {
    pub(super) name: Option<glow::Texture>,
    pub size: [u32; 2],
    pub format: Format,
    /// Levels that have storage.
    levels: u32,
    sampler: Cell<Option<Sampler>>,
}

impl GlTexture {
    pub const NEAREST: Sampler =
        Sampler { filter: Filter::Nearest, wrap: [Wrap::Clamp; 2], mipmaps: false };
    pub const LINEAR: Sampler = Sampler { filter: Filter::Linear, ..Self::NEAREST };

    pub fn level_size(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }
}

impl Device {
    /// Uploads bind here, so that they disturb no program's textures.
    pub(super) fn upload_unit(&self) -> u32 {
        self.capabilities.texture_units - 1
    }

    /// A texture with no storage yet.
    pub fn create_texture(&mut self, size: [u32; 2], format: Format) -> GlTexture {
        // SAFETY: no memory is passed.
        let name = unsafe { self.gl.create_texture() };
        GlTexture { name: self.created(name), size, format, levels: 0, sampler: Cell::new(None) }
    }

    /// Gives a texture another size, with no storage yet.
    pub fn reshape_texture(&mut self, texture: &mut GlTexture, size: [u32; 2]) {
        if texture.size != size {
            (texture.size, texture.levels) = (size, 0);
        }
    }

    /// Sets a whole level: one that has storage, or the next. With no pixels it only makes the storage.
    pub fn write_texture(&mut self, texture: &mut GlTexture, level: u32, pixels: Option<&[u8]>) {
        let [width, height] = texture.level_size(level);
        if level < texture.levels {
            return self.write_rows(texture, level, 0, pixels.unwrap_or_default());
        }
        let (internal, format, kind, bytes) = texture.format.gl(self.capabilities.level);
        assert!(
            pixels.is_none_or(|pixels| pixels.len() == width as usize * height as usize * bytes)
        );
        self.select(self.upload_unit(), texture);
        texture.levels = level + 1;
        self.counts.bytes_uploaded += pixels.map_or(0, <[u8]>::len) as u64;
        let (level, data) = (level as i32, PixelUnpackData::Slice(pixels));
        // SAFETY: the length was just checked.
        unsafe {
            self.gl.tex_image_2d(
                glow::TEXTURE_2D,
                level,
                internal as i32,
                width as i32,
                height as i32,
                0,
                format,
                kind,
                data,
            )
        }
    }

    /// Sets as many whole rows as `pixels` holds, from row `first`.
    pub fn write_rows(&mut self, texture: &GlTexture, level: u32, first: usize, pixels: &[u8]) {
        let (_, format, kind, bytes) = texture.format.gl(self.capabilities.level);
        let width = texture.level_size(level)[0] as usize;
        let rows = pixels.len() / (width * bytes);
        self.select(self.upload_unit(), texture);
        self.counts.bytes_uploaded += pixels.len() as u64;
        let data = PixelUnpackData::Slice(Some(pixels));
        // SAFETY: the number of rows comes from the slice.
        unsafe {
            self.gl.tex_sub_image_2d(
                glow::TEXTURE_2D,
                level as i32,
                0,
                first as i32,
                width as i32,
                rows as i32,
                format,
                kind,
                data,
            )
        }
    }

    /// Copies part of the bound target to the same place in `texture`.
    pub fn copy_to_texture(&mut self, texture: &GlTexture, [x, y, width, height]: PixelRect) {
        self.select(self.upload_unit(), texture);
        // SAFETY: no memory is passed.
        unsafe { self.gl.copy_tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, x, y, width, height) }
    }

    /// Has the driver make every smaller level from the first, for pixels that only it holds.
    pub fn generate_mipmaps(&mut self, texture: &mut GlTexture) {
        self.select(self.upload_unit(), texture);
        texture.levels = texture.size[0].max(texture.size[1]).ilog2() + 1;
        // SAFETY: no memory is passed.
        unsafe { self.gl.generate_mipmap(glow::TEXTURE_2D) }
    }

    /// Binds `texture`, and makes its unit the active one.
    fn select(&mut self, unit: u32, texture: &GlTexture) {
        self.state.textures[unit as usize] = texture.name;
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(glow::TEXTURE_2D, texture.name);
        }
    }

    pub(super) fn bind_texture(&mut self, unit: u32, texture: &GlTexture, sampler: Sampler) {
        let sampler = Sampler { mipmaps: sampler.mipmaps && texture.levels > 1, ..sampler };
        let changed = texture.sampler.replace(Some(sampler)) != Some(sampler);
        if changed || self.state.textures[unit as usize] != texture.name {
            self.select(unit, texture);
        }
        if !changed {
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
        let minify = if sampler.mipmaps { minify } else { magnify };
        for (name, value) in [
            (glow::TEXTURE_MAG_FILTER, magnify),
            (glow::TEXTURE_MIN_FILTER, minify),
            (glow::TEXTURE_WRAP_S, s),
            (glow::TEXTURE_WRAP_T, t),
        ] {
            // SAFETY: no memory is passed.
            unsafe { self.gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) }
        }
    }

    pub fn delete_texture(&mut self, texture: &GlTexture) {
        if let Some(name) = texture.name {
            // The driver may give the name out again.
            self.state.textures = Default::default();
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_texture(name) }
        }
    }
}
