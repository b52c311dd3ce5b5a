//! Where drawing goes: a framebuffer, and the part of the picture that it holds.

use crate::device::{Device, Format, Framebuffer, PixelRect, RenderTarget, TargetDescriptor};
use glam::{DVec2, UVec2, dvec2};
use glisk_paint::{Rect, Result};

/// A picture with a side of more pixels than this is drawn in tiles of at most half this size.
/// That bounds the memory that antialiasing needs.
const MAX_UNTILED_SIDE: u32 = 4096;

/// Maps a point to `point * scale + offset`.
#[derive(Clone, Copy, Debug)]
pub struct ScaleOffset {
    pub scale: DVec2,
    pub offset: DVec2,
}

impl ScaleOffset {
    /// As a `vec4`: the scale in xy and the offset in zw.
    pub fn to_uniform(self) -> [f32; 4] {
        [self.scale.x, self.scale.y, self.offset.x, self.offset.y].map(|number| number as f32)
    }
}

/// The picture's y axis points down. The framebuffer's points up, as is usual in GL.
#[derive(Clone, Copy, Debug)]
pub struct Destination {
    pub framebuffer: Framebuffer,
    /// The framebuffer's size. It is smaller than `area` for a layer over the texture size limit.
    pub size: [u32; 2],
    /// The part of the picture that fills the framebuffer, in the picture's pixels.
    pub area: Rect,
}

impl Destination {
    /// A framebuffer that holds a whole picture of its own size.
    pub fn whole(framebuffer: Framebuffer, size: [u32; 2]) -> Self {
        Self { framebuffer, size, area: Rect::between([0, 0], size) }
    }

    /// The same part of the picture, in another target of the same size.
    pub fn in_target(self, target: &RenderTarget) -> Self {
        Self { framebuffer: target.framebuffer, ..self }
    }

    /// From the picture's pixels to clip space.
    pub fn picture_to_clip(self) -> ScaleOffset {
        let scale = dvec2(2.0, -2.0) / self.area.size();
        ScaleOffset { scale, offset: -self.area.center() * scale }
    }

    /// From the framebuffer's pixels to the picture's.
    pub fn framebuffer_to_picture(self) -> ScaleOffset {
        let scale = self.area.size() / UVec2::from(self.size).as_dvec2();
        ScaleOffset {
            scale: dvec2(scale.x, -scale.y),
            offset: dvec2(self.area.min.x, self.area.max.y),
        }
    }

    /// The framebuffer's pixels that hold `rect` of the picture.
    pub fn framebuffer_rect(self, rect: Rect) -> PixelRect {
        let ScaleOffset { scale, offset } = self.framebuffer_to_picture();
        let rect = rect.intersection(self.area);
        let [a, b] = [rect.min, rect.max].map(|corner| ((corner - offset) / scale).round());
        let pixels = Rect::between(a, b);
        PixelRect {
            x: pixels.min.x as i32,
            y: pixels.min.y as i32,
            width: pixels.width() as i32,
            height: pixels.height() as i32,
        }
    }
}

/// A part of the picture that is kept in one of the renderer's own targets.
pub struct Tile {
    pub destination: Destination,
    pub target: RenderTarget,
}

impl Tile {
    /// Covers a picture with tiles of equal size, so that they can share temporary targets. Those at
    /// the right and bottom may overhang.
    pub fn cover(
        device: &mut Device,
        size: [u32; 2],
        colors: &'static [Format],
    ) -> Result<Vec<Self>> {
        let limit = device.limits.texture_size.min(MAX_UNTILED_SIDE);
        let side =
            if size[0].max(size[1]) <= limit { limit } else { limit.min(MAX_UNTILED_SIDE / 2) };
        let tile_size @ [width, height] =
            size.map(|total| total.div_ceil(total.div_ceil(side).max(1)).max(1));
        let descriptor = TargetDescriptor { colors, ..TargetDescriptor::with_size(tile_size) };
        let mut tiles = Vec::new();
        for y in (0..size[1]).step_by(height as usize) {
            for x in (0..size[0]).step_by(width as usize) {
                let created = device.create_target(descriptor);
                let target = created.inspect_err(|_| Self::delete_all(device, &mut tiles))?;
                let area = Rect::new(x, y, width, height);
                let destination =
                    Destination { framebuffer: target.framebuffer, size: tile_size, area };
                tiles.push(Self { destination, target });
            }
        }
        Ok(tiles)
    }

    pub fn delete_all(device: &mut Device, tiles: &mut Vec<Self>) {
        tiles.drain(..).for_each(|tile| device.delete_target(&tile.target));
    }
}
