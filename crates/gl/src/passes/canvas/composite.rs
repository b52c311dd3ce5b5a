//! Draws batches of masks as one image: see `software::compositor`.

use crate::device::{Blending, GpuTexture};
use crate::passes::Painter;
use crate::passes::fullscreen::WHITE;
use crate::shaders::{Feature, Uniform};
use crate::software::compositor::has_only_masks;
use glam::DAffine2;
use glisk_paint::Result;
use glisk_prepare::{BatchData, Op, OpKind, PreparedList};

/// The batch of `op`, if it is one that may be composited.
pub(in crate::passes) fn mask_batch<'a>(
    prepared: PreparedList<'a>,
    op: &Op,
) -> Option<BatchData<'a>> {
    let OpKind::Batch(index) = op.kind else { return None };
    Some(prepared.batch(index)).filter(|&batch| has_only_masks(batch))
}

impl Painter<'_> {
    /// Draws `ops`, which are all [mask batches](mask_batch), if compositing them is faster than
    /// drawing each. Returns whether it did.
    pub(in crate::passes) fn try_composite(&mut self, ops: &[Op]) -> Result<bool> {
        // A rotated clip's edge is blended once for each shape, and a scaled layer has other pixels.
        let is_scaled = self.destination.area.size() != glisk_paint::xy(self.destination.size);
        if self.has_rotated_clip() || is_scaled || self.float_target {
            return Ok(false);
        }
        let (prepared, image) = (self.prepared, &mut self.resources.composite);
        let batches = ops.iter().filter_map(|op| mask_batch(prepared, op));
        let area = image.update(self.device, batches, prepared.mask_pages, self.clip.rect)?;
        let Some(area) = area else { return Ok(false) };
        self.intersect_clip(area);
        let to_uv =
            DAffine2::from_scale(area.size().recip()) * DAffine2::from_translation(-area.min);
        self.use_textured_fill(Feature::Textured, to_uv)?;
        if let Some(texture) = self.resources.composite.texture() {
            self.device.set_texture(Uniform::Texture0, texture, GpuTexture::NEAREST);
        }
        self.draw_fullscreen(WHITE, Blending::Over);
        Ok(true)
    }
}
