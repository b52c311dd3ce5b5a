//! Antialiases triangles by drawing them aside and laying the result over the surface.
//!
//! The surface itself is never multisampled, so 2D drawing pays nothing. ES 2.0 has no
//! multisampled targets: it averages four pictures, moved to the same four sample positions.

use super::Painter;
use crate::device::{Blending, Device, Target, TargetKind};
use glam::{DAffine2, DVec2, dvec2};
use glisk_paint::Result;
use glisk_paint::list::Clip;
use std::rc::Rc;

/// From each of GL's usual sample positions to the pixel's centre, with y down.
pub(super) const JITTERS: [DVec2; 4] =
    [dvec2(0.125, -0.375), dvec2(-0.375, -0.125), dvec2(0.375, 0.125), dvec2(-0.125, 0.375)];

/// Frames for which an unused target is kept.
const IDLE_FRAMES: u32 = 8;

/// Targets that last for part of an op.
#[derive(Default)]
pub struct Scratch(Vec<ScratchTarget>);

struct ScratchTarget {
    kind: TargetKind,
    /// Tells apart those of one kind and size.
    number: usize,
    idle_frames: u32,
    target: Rc<Target>,
}

impl Scratch {
    /// Making a target binds it.
    pub(super) fn target(
        &mut self,
        device: &mut Device,
        size: [u32; 2],
        kind: TargetKind,
        number: usize,
    ) -> Rc<Target> {
        let found = self
            .0
            .iter()
            .position(|held| (held.target.size, held.kind, held.number) == (size, kind, number));
        let index = found.unwrap_or_else(|| {
            self.0.push(ScratchTarget {
                kind,
                number,
                idle_frames: 0,
                target: Rc::new(device.create_target(size, kind)),
            });
            self.0.len() - 1
        });
        self.0[index].idle_frames = 0;
        self.0[index].target.clone()
    }

    /// Frees the targets that have gone unused, or `all`.
    pub fn sweep(&mut self, device: &mut Device, all: bool) {
        self.0.iter_mut().for_each(|held| held.idle_frames += 1);
        self.0
            .extract_if(.., |held| all || held.idle_frames > IDLE_FRAMES)
            .for_each(|held| device.delete_target(&held.target));
    }
}

impl Painter<'_> {
    /// Runs `draw`, which is given an offset in pixels for its triangles.
    pub(super) fn smoothed(
        &mut self,
        smooth: bool,
        mut draw: impl FnMut(&mut Self, DVec2) -> Result<()>,
    ) -> Result<()> {
        let (surface, clip, unions) = (self.surface, self.clip, self.unions_in_depth);
        let fits = surface.size.iter().all(|&side| side <= self.device.info.max_texture_size);
        // Opaque triangles do not blend, so only a copy can be cut by a rotated clip.
        if !fits || !(smooth || clip.turned > 0) {
            return draw(self, DVec2::ZERO);
        }
        let upright = Clip { turned: 0, ..clip };
        let mut draw_into = |painter: &mut Self, target: &Target, jitter| {
            painter.enter(surface.in_target(target), upright);
            painter.device.clear(Some([0.0; 4]), true);
            painter.unions_in_depth = Some(0);
            draw(painter, jitter)
        };
        let direct = smooth && self.device.capabilities.reads_samples;
        let kind = if direct { TargetKind::Multisampled } else { TargetKind::Color };
        let result = self.scratch.target(self.device, surface.size, kind, 0);
        let drawn = if direct || !smooth {
            draw_into(self, &result, DVec2::ZERO)
        } else if self.device.capabilities.multisampling {
            let samples =
                self.scratch.target(self.device, surface.size, TargetKind::Multisampled, 0);
            draw_into(self, &samples, DVec2::ZERO)
                .map(|()| self.device.resolve(&result, surface.pixels_of(clip.rect)))
        } else {
            let sample = self.scratch.target(self.device, surface.size, TargetKind::Color, 1);
            // A running mean, unlike a sum of quarters, leaves flat colours exact.
            draw_into(self, &result, JITTERS[0]).and_then(|()| {
                (1..JITTERS.len()).try_for_each(|done| {
                    draw_into(self, &sample, JITTERS[done])?;
                    self.enter(surface.in_target(&result), upright);
                    self.copy(
                        &sample.texture,
                        surface.area,
                        DAffine2::IDENTITY,
                        Blending::Mix(1.0 / (done + 1) as f32),
                    )
                })
            })
        };
        self.enter(surface, clip);
        self.unions_in_depth = unions;
        drawn?;
        if direct {
            return self.copy_samples(&result);
        }
        self.copy(&result.texture, surface.area, DAffine2::IDENTITY, Blending::Over)
    }
}
