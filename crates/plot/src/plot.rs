//! The calls that this crate adds to the canvas.

use crate::*;
use glisk_paint::{Camera2D, Canvas, ColorScale, Rect};

/// Scientific views on a [`Canvas`]. Each call returns its options, and draws when they are dropped.
pub trait Plot {
    /// A frame, ticks and labels round the outside of `camera`'s viewport; [`Figure`] leaves room
    /// for them. Call it outside the camera's view.
    fn axes(&mut self, camera: &Camera2D) -> AxesCall<'_>;

    /// Fills `rect` with `scale`'s colours, and labels them on its right, or below if it is wider
    /// than tall. An automatic scale must be [fitted](ColorScale::fit) first.
    fn color_bar<'a>(
        &'a mut self,
        scale: &'a ColorScale,
        rect: impl Into<Rect>,
    ) -> ColorBarCall<'a>;
}

impl Plot for Canvas {
    fn axes(&mut self, camera: &Camera2D) -> AxesCall<'_> {
        AxesCall::new(self, *camera)
    }

    fn color_bar<'a>(
        &'a mut self,
        scale: &'a ColorScale,
        rect: impl Into<Rect>,
    ) -> ColorBarCall<'a> {
        ColorBarCall::new(self, scale, rect.into())
    }
}
