//! Clearing and fading.

use crate::device::{Blending, GpuTexture, TargetDescriptor};
use crate::passes::Painter;
use crate::passes::fullscreen::{WHITE, pixel_to_uv};
use crate::shaders::{Family, Feature, Uniform, Variant};
use glisk_paint::{Color, Result};

impl Painter<'_> {
    pub(in crate::passes) fn clear(&mut self, color: Color) -> Result<()> {
        if !self.has_rotated_clip() {
            self.device.clear(Some(color.to_premultiplied()), false);
            return Ok(());
        }
        if self.shows_ids {
            // Ids cannot be blended.
            self.use_variant(Variant::new(Family::Fullscreen).with(Feature::Ids, true))?;
            self.draw_fullscreen(WHITE, Blending::Replace);
            return Ok(());
        }
        // Together these interpolate from the old pixel to `color` by the clip's coverage.
        self.fill(WHITE, Blending::Erase)?;
        self.fill(color.to_premultiplied(), Blending::Add)
    }

    /// Fades a copy of the pixels in a shader. Blending would be simpler, but GL does not say how
    /// it rounds, and on some drivers a trail would never fade out.
    pub(in crate::passes) fn fade(&mut self, amount: f32) -> Result<()> {
        let (destination, clip) = (self.destination, self.clip);
        // A window keeps nothing from frame to frame, and its pixels cannot always be copied. Floats
        // fade out by themselves.
        if self.output == Some(destination.framebuffer) || self.float_target {
            return self.fill([0.0, 0.0, 0.0, amount], Blending::Erase);
        }
        let descriptor = TargetDescriptor::with_size(destination.size);
        let copy = self.resources.target_pool.get(self.device, descriptor, 0);
        self.bind(destination, clip);
        let copy = &copy?.colors[0];
        self.device.copy_to_texture(copy, destination.framebuffer_rect(clip.rect));
        self.use_textured_fill(Feature::Fade, pixel_to_uv(destination.area))?;
        self.device.set_texture(Uniform::Texture0, copy, GpuTexture::NEAREST);
        self.draw_fullscreen([1.0 - amount; 4], Blending::Replace);
        Ok(())
    }
}
