//! A framebuffer, and the part of a picture that it holds.

use crate::device::{PixelRect, Target};
use glam::{DVec2, UVec2, dvec2};
use glisk_paint::Rect;

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub framebuffer: u32,
    pub size: [u32; 2],
    /// The pixels of the picture that fill it. Its own rows run upwards, as is usual in GL.
    pub area: Rect,
}

impl Surface {
    pub fn whole(framebuffer: u32, size: [u32; 2]) -> Self {
        Self { framebuffer, size, area: Rect::between([0, 0], size) }
    }

    /// The same part of the picture, in another framebuffer of the same size.
    pub fn in_target(self, target: &Target) -> Self {
        Self { framebuffer: target.framebuffer, ..self }
    }

    /// The scale and offset from the picture's pixels to clip space.
    pub fn to_clip(self) -> [DVec2; 2] {
        let scale = dvec2(2.0, -2.0) / self.area.size();
        [scale, -self.area.center() * scale]
    }

    /// The scale and offset from the framebuffer's pixels to the picture's.
    pub fn to_picture(self) -> [DVec2; 2] {
        let scale = self.area.size() / UVec2::from(self.size).as_dvec2();
        [dvec2(scale.x, -scale.y), dvec2(self.area.min.x, self.area.max.y)]
    }

    /// The framebuffer's pixels for a part of the picture.
    pub fn pixels_of(self, rect: Rect) -> PixelRect {
        let ([scale, offset], rect) = (self.to_picture(), rect.intersection(self.area));
        let own = Rect::between(
            ((rect.min - offset) / scale).round(),
            ((rect.max - offset) / scale).round(),
        );
        [own.min.x, own.min.y, own.width(), own.height()].map(|pixels| pixels as i32)
    }
}
