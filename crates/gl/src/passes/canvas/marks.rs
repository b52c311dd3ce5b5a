//! Marks on the 2D canvas. They use the scene's shader, with a view space that is in pixels.

use crate::destination::ScaleOffset;
use crate::device::PipelineState;
use crate::passes::Painter;
use crate::passes::marks::{mark_variant, with_optional_arrays};
use crate::shaders::Uniform;
use glam::{DAffine3, DMat3, DVec2, DVec3};
use glisk_paint::list::MarksDraw;
use glisk_paint::{Result, Size};

impl Painter<'_> {
    pub(in crate::passes) fn draw_canvas_marks(
        &mut self,
        marks: &MarksDraw,
        to_pixels: DAffine3,
    ) -> Result<()> {
        let size = match marks.size {
            Some(Size::Pixels(size) | Size::World(size)) => size,
            None => 0.0,
        };
        let mode = self.mark_primitive(marks.kind, size * f64::from(marks.max_size));
        self.use_variant(with_optional_arrays(mark_variant(marks.kind, mode), marks))?;
        let identity = ScaleOffset { scale: DVec2::ONE, offset: DVec2::ZERO };
        self.device.set_uniform(Uniform::ViewToPixel, &identity.to_uniform());
        self.device.set_uniform(Uniform::DepthTerms, &[0.0; 3]);
        self.device.set_uniform(Uniform::MarkSize, &[size as f32, 0.0, 0.0]);
        self.device.set_pipeline(PipelineState::for_2d(self.blending()));
        let invertible =
            DAffine3 { matrix3: DMat3 { z_axis: DVec3::Z, ..to_pixels.matrix3 }, ..to_pixels };
        let focus = invertible.inverse().transform_point3(self.clip.rect.center().extend(0.0));
        self.draw_mark_arrays(marks, &self.list.floats, to_pixels, focus, mode, false)
    }
}
