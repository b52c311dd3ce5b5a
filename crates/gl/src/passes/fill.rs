//! Passes that cover the whole clip: clearing, fading, and copying one surface to another.

use super::Painter;
use crate::device::{Blending, GlTexture, Raster, Target, TargetKind};
use crate::shaders::{Family, Feature, Uniform, Variant};
use crate::surface::Surface;
use glam::{DAffine2, DVec2, dvec2};
use glisk_paint::list::{Clip, TextureUse};
use glisk_paint::{Color, Rect, Result, Rotation};

/// The corners of clip space, in strip order.
const EVERYWHERE: [[f32; 8]; 4] = {
    let mut corners = [[0.0; 8]; 4];
    [corners[0][0], corners[1][0], corners[2][0], corners[3][0]] = [-1.0, 1.0, -1.0, 1.0];
    [corners[0][1], corners[1][1], corners[2][1], corners[3][1]] = [-1.0, -1.0, 1.0, 1.0];
    corners
};

impl Painter<'_> {
    pub(super) fn clear(&mut self, color: Color) -> Result<()> {
        if self.clip.turned == 0 {
            self.device.clear(Some(color.to_premultiplied()), false);
            return Ok(());
        }
        self.fill([1.0; 4], Blending::Erase)?;
        self.fill(color.to_premultiplied(), Blending::Add)
    }

    /// Fades a copy of the pixels in a shader. GL leaves it to the driver how blending rounds, and
    /// over many frames that decides whether a trail ever ends.
    pub(super) fn fade(&mut self, amount: f32) -> Result<()> {
        let (surface, clip) = (self.surface, self.clip);
        // A window keeps nothing from frame to frame, and its pixels cannot always be copied.
        if self.window == Some(surface.framebuffer) {
            return self.fill([0.0, 0.0, 0.0, amount], Blending::Erase);
        }
        let before = self.scratch.target(self.device, surface.size, TargetKind::Color, 0);
        self.enter(surface, clip);
        self.device.copy_to_texture(&before.texture, surface.pixels_of(clip.rect));
        self.use_copying(Feature::Fade, uv_of(surface.area))?;
        self.device.set_texture(Uniform::Texture0, &before.texture, GlTexture::NEAREST);
        self.draw_everywhere([1.0 - amount; 4], Blending::Replace);
        Ok(())
    }

    /// Brings up to date the copy of a layer that users' shaders read, which is stored as a texture
    /// is: from the top, with straight alpha.
    pub(super) fn straighten(&mut self, layer: &TextureUse) -> Result<()> {
        let (surface, clip) = (self.surface, self.clip);
        let Some(copy) = self.resources.stale_copy(self.device, layer.data.id) else {
            return Ok(());
        };
        self.enter(copy, Clip { rect: copy.area, ..Clip::default() });
        let drawn = self
            .use_copying(Feature::Straighten, DAffine2::from_scale(copy.area.size().recip()))
            .map(|()| {
                let filtered = TextureUse { sampler: GlTexture::LINEAR, ..layer.clone() };
                self.set_texture(Uniform::Texture0, &filtered, true);
                self.draw_everywhere([1.0; 4], Blending::Replace);
            });
        self.enter(surface, clip);
        drawn
    }

    /// Finds out, once, whether the driver's `gl_FragCoord` is at the middle of its pixel.
    pub fn measure_frag_coord(&mut self) -> Result<()> {
        if self.device.capabilities.whole_frag_coord.is_some() {
            return Ok(());
        }
        let (counts, mut pixel) = (self.device.counts, [0; 4]);
        let target = self.device.create_target([1, 1], TargetKind::Color);
        let surface = Surface::whole(target.framebuffer, target.size);
        self.enter(surface, Clip { rect: surface.area, ..Clip::default() });
        let drawn =
            self.use_variant(Variant::new(Family::Fill).with(Feature::FragCoord, true)).map(|()| {
                self.draw_everywhere([1.0; 4], Blending::Replace);
                self.device.read_rows(1, 0, &mut pixel);
                self.device.capabilities.whole_frag_coord = Some(pixel[0] < 64);
            });
        self.device.delete_target(&target);
        // It is no part of the frame.
        (self.device.counts.draw_calls, self.device.counts.bytes_uploaded) =
            (counts.draw_calls, counts.bytes_uploaded);
        drawn
    }

    /// Uses the program that reads a texture at `to_uv` of each pixel, with one more feature.
    fn use_copying(&mut self, feature: Feature, to_uv: DAffine2) -> Result<()> {
        let variant = Variant::new(Family::Fill).with(Feature::ColorMap, true);
        self.use_variant(variant.with(feature, true))?;
        self.device.set(Uniform::Rows, rows(to_uv).as_flattened());
        Ok(())
    }

    fn fill(&mut self, color: [f32; 4], blending: Blending) -> Result<()> {
        self.use_variant(Variant::new(Family::Fill)).map(|()| self.draw_everywhere(color, blending))
    }

    fn draw_everywhere(&mut self, color: [f32; 4], blending: Blending) {
        self.device.set(Uniform::Color, &color);
        self.device.set_raster(Raster::flat(blending));
        self.device.draw_quad(&EVERYWHERE);
    }

    /// Draws `texture`, which holds `area` of a picture. `to_source` takes pixels here to that picture's.
    pub(super) fn copy(
        &mut self,
        texture: &GlTexture,
        area: Rect,
        to_source: DAffine2,
        blending: Blending,
    ) -> Result<()> {
        self.use_copying(Feature::ColorMap, uv_of(area) * to_source)?;
        self.device.set_texture(Uniform::Texture0, texture, GlTexture::NEAREST);
        self.draw_everywhere([1.0; 4], blending);
        Ok(())
    }

    /// Lays the mean of each pixel's samples over a surface of the same size.
    pub(super) fn copy_samples(&mut self, samples: &Target) -> Result<()> {
        self.device.bind_samples(samples);
        self.use_variant(Variant::new(Family::Fill).with(Feature::Samples, true))?;
        self.draw_everywhere([1.0; 4], Blending::Over);
        Ok(())
    }

    /// Shows a picture that is in `tiles` on `screen`, turned.
    pub fn show_turned(
        &mut self,
        tiles: &[(Surface, Target)],
        screen: Surface,
        rotation: Rotation,
    ) {
        let size = glisk_paint::xy(self.list.size);
        let place = |pixel: DVec2| {
            DVec2::from(rotation.screen_to_picture((pixel / screen.area.size()).into())) * size
        };
        let origin = place(DVec2::ZERO);
        let to_picture = DAffine2::from_cols(
            (place(DVec2::X) - origin).round(),
            (place(DVec2::Y) - origin).round(),
            origin,
        );
        self.play(screen, Some(Color::BLACK), &[]);
        for (tile, target) in tiles {
            self.confine(Clip {
                rect: tile.area.transformed(to_picture.inverse()),
                ..Clip::default()
            });
            let result = self.copy(&target.texture, tile.area, to_picture, Blending::Replace);
            self.keep_error(result);
        }
    }
}

/// From a picture's pixels to the UV of a target that holds `area` of it.
fn uv_of(area: Rect) -> DAffine2 {
    let scale = dvec2(1.0, -1.0) / area.size();
    DAffine2::from_scale_angle_translation(scale, 0.0, -dvec2(area.min.x, area.max.y) * scale)
}

/// The two rows of a transform's matrix.
pub(super) fn rows(transform: DAffine2) -> [[f32; 3]; 2] {
    let columns = transform.to_cols_array_2d();
    [0, 1].map(|row| columns.map(|column| column[row] as f32))
}
