//! Antialiases a scene: draws it into a temporary target, averages the samples, and composites the
//! result over the destination. The destination is never multisampled, so 2D drawing pays nothing.

use crate::compat::supersampling;
use crate::device::{Blending, GpuTexture, Multisampling, RenderTarget, TargetDescriptor};
use crate::passes::Painter;
use crate::passes::fullscreen::{WHITE, pixel_to_uv};
use crate::shaders::{Family, Feature, Uniform, Variant};
use glam::DVec2;
use glisk_paint::Result;
use glisk_paint::list::Clip;
use std::rc::Rc;

/// Draws a scene into the bound framebuffer. It is given an offset for its triangles in pixels, and
/// the framebuffer's target, unless that is the destination.
pub(super) trait DrawScene<'a>:
    FnMut(&mut Painter<'a>, DVec2, Option<&RenderTarget>) -> Result<()>
{
}

impl<'a, F> DrawScene<'a> for F where
    F: FnMut(&mut Painter<'a>, DVec2, Option<&RenderTarget>) -> Result<()>
{
}

impl<'a> Painter<'a> {
    /// Calls `draw`: several times where supersampling stands in for multisampling. With
    /// `needs_target` it draws into a temporary target, if the device allows one so large.
    pub(super) fn draw_and_resolve(
        &mut self,
        multisample: bool,
        needs_target: bool,
        mut draw: impl DrawScene<'a>,
    ) -> Result<()> {
        let (destination, clip, unions) = (self.destination, self.clip, self.unions_in_depth);
        // Opaque triangles do not blend, so a rotated clip can be applied only while compositing.
        let needs_target =
            needs_target || self.has_rotated_clip() || self.blending() != Blending::Over;
        if !self.fits_in_target() || !(multisample || needs_target) {
            return draw(self, DVec2::ZERO, None);
        }
        self.clip = Clip { rotated: 0, ..clip };
        let drawn = if !multisample {
            self.draw_offscreen(Multisampling::Off, 0, DVec2::ZERO, &mut draw)
        } else if self.device.resolves_in_shader() {
            self.draw_offscreen(Multisampling::Textures, 0, DVec2::ZERO, &mut draw)
        } else if self.device.capabilities.multisampling {
            self.draw_and_blit(&mut draw)
        } else {
            self.draw_supersampled(&mut draw)
        };
        self.bind(destination, clip);
        self.unions_in_depth = unions;
        self.copy_mean(&*drawn?, self.blending())
    }

    /// Whether a temporary target can be as large as the destination.
    pub(super) fn fits_in_target(&self) -> bool {
        self.destination.size.iter().all(|&side| side <= self.device.limits.texture_size)
    }

    /// Draws the mean of the samples in each pixel of `source`, whose colour is a texture.
    fn copy_mean(&mut self, source: &RenderTarget, blending: Blending) -> Result<()> {
        if source.multisampling == Multisampling::Off {
            return self.copy_target(source, pixel_to_uv(self.destination.area), blending);
        }
        self.use_variant(Variant::new(Family::Fullscreen).with(Feature::Resolve, true))?;
        self.device.set_texture(Uniform::Samples, &source.colors[0], GpuTexture::NEAREST);
        self.draw_fullscreen(WHITE, blending);
        Ok(())
    }

    /// Averages the samples of `source` into a temporary target, and returns that.
    pub(super) fn resolve_into(
        &mut self,
        source: &RenderTarget,
        descriptor: TargetDescriptor,
        index: usize,
    ) -> Result<Rc<RenderTarget>> {
        let resolved = self.bind_temporary(descriptor, index)?;
        if source.multisampling == Multisampling::Textures {
            return self.copy_mean(source, Blending::Replace).map(|()| resolved);
        }
        self.bind(self.destination.in_target(source), self.clip);
        self.device.resolve(&resolved, self.destination.framebuffer_rect(self.clip.rect));
        Ok(resolved)
    }

    /// Draws with multisampling, and has the driver resolve the samples into the target returned.
    fn draw_and_blit(&mut self, draw: &mut impl DrawScene<'a>) -> Result<Rc<RenderTarget>> {
        let samples = self.draw_offscreen(Multisampling::Renderbuffers, 0, DVec2::ZERO, draw)?;
        self.device.discard_depth();
        self.resolve_into(&samples, TargetDescriptor::default(), 0)
    }

    /// Draws once for each sample position, and returns the target that holds the mean.
    fn draw_supersampled(&mut self, draw: &mut impl DrawScene<'a>) -> Result<Rc<RenderTarget>> {
        let mean = self.draw_offscreen(Multisampling::Off, 0, supersampling::FIRST_JITTER, draw)?;
        for (jitter, weight) in supersampling::later_samples() {
            let sample = self.draw_offscreen(Multisampling::Off, 1, jitter, draw)?;
            self.bind(self.destination.in_target(&mean), self.clip);
            self.copy_mean(&sample, Blending::Mix(weight))?;
        }
        Ok(mean)
    }

    /// Clears a temporary target and draws into it. It stays bound.
    fn draw_offscreen(
        &mut self,
        multisampling: Multisampling,
        index: usize,
        jitter: DVec2,
        draw: &mut impl DrawScene<'a>,
    ) -> Result<Rc<RenderTarget>> {
        let target =
            self.bind_temporary(TargetDescriptor { multisampling, ..Default::default() }, index)?;
        self.device.clear(Some([0.0; 4]), true);
        self.unions_in_depth = Some(0);
        draw(self, jitter, Some(&target)).map(|()| target)
    }

    /// Binds a target from the pool in place of the destination, whose size it has.
    pub(super) fn bind_temporary(
        &mut self,
        descriptor: TargetDescriptor,
        index: usize,
    ) -> Result<Rc<RenderTarget>> {
        let descriptor = TargetDescriptor { size: self.destination.size, ..descriptor };
        let target = self.resources.target_pool.get(self.device, descriptor, index)?;
        self.bind(self.destination.in_target(&target), self.clip);
        Ok(target)
    }
}
