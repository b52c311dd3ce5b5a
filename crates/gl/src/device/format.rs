//! Pixel formats, and which of them a context supports.

use super::Device;
use glisk_paint::GlLevel;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Rgba8,
    /// One byte, which a shader reads as red.
    R8,
    /// Desktop GL only.
    R16,
    R32Float,
    Rg32Float,
    Rgba16Float,
    Rgba32Float,
    Depth,
}

/// A [`Format`] as the arguments of `glTexImage2D`.
pub(super) struct GlFormat {
    pub internal: u32,
    pub channels: u32,
    pub data_type: u32,
    pub pixel_bytes: usize,
}

impl Device {
    pub(super) fn gl_format(&self, format: Format) -> GlFormat {
        let es2 = self.info.level == GlLevel::Es2;
        let (sized, channels, data_type, pixel_bytes) = match format {
            Format::Rgba8 => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, 4),
            Format::R8 if es2 => (glow::LUMINANCE, glow::LUMINANCE, glow::UNSIGNED_BYTE, 1),
            Format::R8 => (glow::R8, glow::RED, glow::UNSIGNED_BYTE, 1),
            Format::R16 => (glow::R16, glow::RED, glow::UNSIGNED_SHORT, 2),
            Format::R32Float => (glow::R32F, glow::RED, glow::FLOAT, 4),
            Format::Rg32Float => (glow::RG32F, glow::RG, glow::FLOAT, 8),
            Format::Rgba16Float => (glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT, 8),
            Format::Rgba32Float => (glow::RGBA32F, glow::RGBA, glow::FLOAT, 16),
            Format::Depth => {
                (glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT, 4)
            }
        };
        // ES 2.0 has no sized internal formats for textures.
        GlFormat { internal: if es2 { channels } else { sized }, channels, data_type, pixel_bytes }
    }

    pub fn can_sample(&self, format: Format) -> bool {
        match format {
            Format::Rgba8 | Format::R8 => true,
            Format::R16 => self.info.level == GlLevel::Gl3,
            Format::R32Float | Format::Rg32Float | Format::Rgba16Float | Format::Rgba32Float => {
                self.capabilities.float_textures
            }
            Format::Depth => self.capabilities.depth_textures,
        }
    }

    pub(super) fn can_be_color_attachment(&self, format: Format) -> bool {
        match format {
            Format::Rgba8 => true,
            Format::R8 => self.info.level != GlLevel::Es2,
            Format::Rgba16Float => self.capabilities.half_float_targets,
            Format::R32Float | Format::Rg32Float | Format::Rgba32Float => {
                self.capabilities.float_targets
            }
            Format::R16 | Format::Depth => false,
        }
    }
}
