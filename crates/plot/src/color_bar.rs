//! Colour bars.

use crate::axis::{Axis, Side};
use crate::numbers::check_at_least;
use crate::theme::{Theme, snap_to_pixels, theme_options};
use glisk_paint::{Canvas, Color, ColorScale, Error, Grid, Origin, Rect, Result, Scalar};

/// The options of [`Plot::color_bar`](crate::Plot::color_bar). It draws when dropped.
pub struct ColorBarCall<'a> {
    canvas: &'a mut Canvas,
    scale: &'a ColorScale,
    rect: Rect,
    label: &'a str,
    theme: Theme<'a>,
}

impl<'a> ColorBarCall<'a> {
    pub(crate) fn new(canvas: &'a mut Canvas, scale: &'a ColorScale, rect: Rect) -> Self {
        Self { theme: Theme::new(canvas), canvas, scale, rect, label: "" }
    }

    /// Sets the label of the bar's axis.
    pub fn label(&mut self, label: &'a str) -> &mut Self {
        self.label = label;
        self
    }

    theme_options!(theme);

    fn draw(&mut self) -> Result<()> {
        const SHADES: usize = 256;
        let (scale, rect) = (self.scale, snap_to_pixels(self.canvas, self.rect));
        check_at_least("color_bar: text_size", self.theme.font_size, 1.0)?;
        scale.validate()?;
        if scale.min.is_none() || scale.max.is_none() {
            let problem = "has no range to show; pass `scale.fit(&values)`, or give it both ends";
            return Err(Error::argument("color_bar: scale", problem));
        }
        if rect.is_empty() {
            return Ok(());
        }
        let (side, size) = match rect.height() >= rect.width() {
            true => (Side::Right, [1, SHADES]),
            false => (Side::Bottom, [SHADES, 1]),
        };
        let shades: [f32; SHADES] = std::array::from_fn(|shade| shade as f32 + 0.5);
        let full_range = ColorScale::new(scale.map.clone(), 0..=SHADES);
        self.canvas.field(Grid::new(&shades, size), rect, &full_range).origin(Origin::Lower);
        self.theme.draw_frame(self.canvas, rect);
        let limits = <[f64; 2]>::from(scale.range().into_inner());
        let limits = if scale.log { limits.map(f64::log10) } else { limits };
        Axis::new(rect, side, limits, scale.log, self.theme).draw(self.canvas, self.label);
        Ok(())
    }
}

impl Drop for ColorBarCall<'_> {
    fn drop(&mut self) {
        let result = self.draw();
        self.canvas.check(result);
    }
}
