//! Effects: a user's fragment shader, run over a rectangle.

use crate::device::{Blending, PipelineState};
use crate::passes::Painter;
use crate::passes::quad::QuadVertex;
use crate::passes::uniforms::affine_rows;
use crate::passes::user_shader::zero_padded;
use crate::shaders::Uniform;
use glisk_paint::list::{EffectDraw, snapped};
use glisk_paint::{Blend, Rect, Result};

impl Painter<'_> {
    pub(in crate::passes) fn draw_effect(&mut self, effect: &EffectDraw) -> Result<()> {
        let placement = effect.placement;
        let unit = Rect::new(0, 0, 1, 1);
        // An axis-aligned effect is snapped to whole pixels, and has hard edges.
        let (snapped, bounds) = (snapped(unit, placement), unit.transformed(placement));
        let bounds = snapped.unwrap_or(Rect { min: bounds.min.floor(), max: bounds.max.ceil() });
        let (to_uv, visible) = (placement.inverse(), self.clip.rect.intersection(bounds));
        let size = zero_padded(&effect.size.as_vec2().to_array());
        // This comes first, so that a mistake in the shader is reported even while it is out of
        // view.
        self.use_user_shader(&effect.params, Default::default(), &[Uniform::Size], |_| size)?;
        if visible.is_empty() {
            return Ok(());
        }
        self.set_common_uniforms();
        let [u_pixels, v_pixels] = affine_rows(to_uv).map(|[x, y, _]| 1.0 / x.hypot(y));
        let edges = if snapped.is_some() { [0.0, 0.0, 1.0] } else { [u_pixels, v_pixels, 0.5] };
        self.device.set_uniform(Uniform::EffectEdges, &edges);
        self.device.set_pipeline(PipelineState::for_2d(match effect.params.blend {
            None if self.float_target && !self.has_rotated_clip() => Blending::Replace,
            Some(Blend::Multiply) => Blending::Multiply,
            _ => Blending::Over,
        }));
        self.draw_quad(visible.corners().map(|pixel| QuadVertex {
            position: pixel.as_vec2(),
            uv: to_uv.transform_point2(pixel).as_vec2(),
            ..Default::default()
        }));
        Ok(())
    }
}
