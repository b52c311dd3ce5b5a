//! Draws that fill the whole clip, with a colour or with a copy of a target.

use super::Painter;
use super::quad::QuadVertex;
use super::uniforms::affine_rows;
use crate::compat::frag_coord;
use crate::destination::{Destination, Tile};
use crate::device::{Blending, GpuTexture, PipelineState, RenderTarget, TargetDescriptor};
use crate::shaders::{Family, Feature, Uniform, Variant};
use glam::{DAffine2, DVec2, dvec2};
use glisk_paint::list::{Clip, TextureSnapshot};
use glisk_paint::{Color, Rect, Result, Rotation};

pub(super) const WHITE: [f32; 4] = [1.0; 4];

impl Painter<'_> {
    /// `color` is premultiplied.
    pub(super) fn fill(&mut self, color: [f32; 4], blending: Blending) -> Result<()> {
        self.use_variant(Variant::new(Family::Fullscreen))?;
        self.draw_fullscreen(color, blending);
        Ok(())
    }

    /// Runs the fill program that is in use on every pixel of the clip.
    pub(super) fn draw_fullscreen(&mut self, color: [f32; 4], blending: Blending) {
        self.device.set_uniform(Uniform::Color, &color);
        self.device.set_pipeline(PipelineState::for_2d(blending));
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        self.draw_quad(corners.map(|at| QuadVertex { position: at.into(), ..Default::default() }));
    }

    /// Uses the fill program that samples a texture at `to_uv` of each pixel, with `feature` added.
    pub(super) fn use_textured_fill(&mut self, feature: Feature, to_uv: DAffine2) -> Result<()> {
        self.use_variant(
            Variant::new(Family::Fullscreen).with(Feature::Textured, true).with(feature, true),
        )?;
        self.device.set_uniform(Uniform::PixelToUv, affine_rows(to_uv).as_flattened());
        Ok(())
    }

    /// Draws `source`, sampled at `to_uv` of each pixel.
    pub(super) fn copy_target(
        &mut self,
        source: &RenderTarget,
        to_uv: DAffine2,
        blending: Blending,
    ) -> Result<()> {
        self.use_textured_fill(Feature::Textured, to_uv)?;
        self.device.set_texture(Uniform::Texture0, &source.colors[0], GpuTexture::NEAREST);
        self.draw_fullscreen(WHITE, blending);
        Ok(())
    }

    /// If `texture` is a layer, updates the copy of it that users' shaders sample. Like an image,
    /// that copy has its top row first and straight alpha. Floats are copied as they are.
    pub(super) fn update_straight_copy(&mut self, texture: &TextureSnapshot) -> Result<()> {
        let (destination, clip) = (self.destination, self.clip);
        let Some(copy) = self.resources.stale_straight_copy(self.device, texture.data.id)? else {
            return Ok(());
        };
        self.bind_unclipped(copy);
        let (feature, sampler) = match texture.data.is_float() {
            true => (Feature::Textured, GpuTexture::NEAREST),
            false => (Feature::Unpremultiply, GpuTexture::LINEAR),
        };
        let filtered = TextureSnapshot { sampler, ..texture.clone() };
        let to_uv = DAffine2::from_scale(copy.area.size().recip());
        let result = (self.use_textured_fill(feature, to_uv))
            .and_then(|()| self.set_texture(Uniform::Texture0, &filtered, true))
            .map(|()| self.draw_fullscreen(WHITE, Blending::Replace));
        self.bind(destination, clip);
        result
    }

    /// Copies a picture from its `tiles` to the middle of `screen`, rotated.
    pub fn present(&mut self, tiles: &[Tile], screen: Destination, rotation: Rotation) {
        let size = glisk_paint::xy(rotation.rotate_size(screen.size));
        let corner = ((size - glisk_paint::xy(self.list.size)) / 2.0).floor();
        let unrotate = |pixel: DVec2| {
            DVec2::from(rotation.screen_to_picture((pixel / screen.area.size()).into())) * size
        };
        let origin = unrotate(DVec2::ZERO);
        let [x_axis, y_axis] = DVec2::AXES.map(|axis| (unrotate(axis) - origin).round());
        let to_picture = DAffine2::from_cols(x_axis, y_axis, origin - corner);
        self.draw_ops(screen, Some(Color::BLACK), &[]);
        for Tile { destination: Destination { area, .. }, target } in tiles {
            let shown = area.intersection(Rect::between([0, 0], self.list.size));
            self.set_clip(Clip {
                rect: shown.transformed(to_picture.inverse()),
                ..Clip::default()
            });
            let result =
                self.copy_target(target, pixel_to_uv(*area) * to_picture, Blending::Replace);
            self.record_error(result);
        }
    }

    /// Finds out whether the driver needs `compat::frag_coord`, unless that is known.
    pub fn probe_frag_coord(&mut self) -> Result<()> {
        if self.device.workarounds.frag_coord_is_integer.is_some() {
            return Ok(());
        }
        let (counts, mut pixel) = (self.device.counts, [0; 4]);
        let target = self.device.create_target(TargetDescriptor::default())?;
        self.bind_unclipped(Destination::whole(target.framebuffer, target.size));
        let probe = Variant::new(Family::Fullscreen).with(Feature::FragCoordProbe, true);
        let result = self.use_variant(probe).map(|()| {
            self.draw_fullscreen(WHITE, Blending::Replace);
            self.device.read_rows(1, 0, &mut pixel);
            self.device.workarounds.frag_coord_is_integer = Some(frag_coord::is_integer(pixel[0]));
        });
        self.device.delete_target(&target);
        // The probe is not counted as part of the frame.
        self.device.counts.draw_calls = counts.draw_calls;
        self.device.counts.bytes_uploaded = counts.bytes_uploaded;
        result
    }
}

/// From a picture's pixels to the UV of a target that holds `area` of it.
pub(super) fn pixel_to_uv(area: Rect) -> DAffine2 {
    let scale = dvec2(1.0, -1.0) / area.size();
    DAffine2::from_scale_angle_translation(scale, 0.0, -dvec2(area.min.x, area.max.y) * scale)
}
