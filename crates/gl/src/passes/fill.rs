//! Passes that cover the whole clip: clearing, fading, and copying one surface to another.

use super::Painter;
use crate::device::{Blending, GlTexture, Raster, Target};
use crate::shaders::{Family, Feature, Uniform, Variant};
use crate::surface::Surface;
use glam::{DAffine2, DVec2, dvec2};
use glisk_paint::list::Clip;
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

    /// In eight bits a dim pixel times a fraction rounds back to itself, so one step is also taken off.
    pub(super) fn fade(&mut self, amount: f32) -> Result<()> {
        const STEP: f32 = 1.0 / 255.0;
        let amount = amount.max(STEP);
        self.fill([STEP, STEP, STEP, amount], Blending::Fade((STEP / amount).max(STEP)))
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
        let scale = dvec2(1.0, -1.0) / area.size();
        let to_uv = DAffine2::from_scale_angle_translation(
            scale,
            0.0,
            -dvec2(area.min.x, area.max.y) * scale,
        ) * to_source;
        self.use_variant(Variant::new(Family::Fill).with(Feature::ColorMap, true))?;
        self.device.set(Uniform::Rows, rows(to_uv).as_flattened());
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

/// The two rows of a transform's matrix.
pub(super) fn rows(transform: DAffine2) -> [[f32; 3]; 2] {
    let columns = transform.to_cols_array_2d();
    [0, 1].map(|row| columns.map(|column| column[row] as f32))
}
