//! Colour bars.

use crate::axis::{Axis, Side, TickLabels};
use crate::contours::band_colors;
use crate::numbers::check_at_least;
use crate::theme::{Theme, snap_to_pixels, theme_options};
use glisk_paint::{Canvas, Color, ColorScale, Error, Grid, Origin, Rect, Result, Scalar};

/// The options of [`Plot::color_bar`](crate::Plot::color_bar). It draws when dropped.
pub struct ColorBarCall<'a> {
    canvas: &'a mut Canvas,
    rect: Rect,
    bar: Bar<'a>,
}

pub(crate) struct Bar<'a> {
    pub scale: &'a ColorScale,
    /// The rising levels of the filled contours whose colours it shows, if there are any.
    pub levels: &'a [f64],
    pub label: &'a str,
    pub theme: Theme<'a>,
    /// The rectangle that the label must stay in, if there is one.
    pub room: Option<Rect>,
}

impl<'a> ColorBarCall<'a> {
    pub(crate) fn new(canvas: &'a mut Canvas, scale: &'a ColorScale, rect: Rect) -> Self {
        Self {
            bar: Bar { scale, levels: &[], label: "", theme: Theme::new(canvas), room: None },
            canvas,
            rect,
        }
    }

    /// Sets the label of the bar's axis.
    pub fn label(&mut self, label: &'a str) -> &mut Self {
        self.bar.label = label;
        self
    }

    theme_options!(bar.theme);

    fn draw(&mut self) -> Result<()> {
        let scale = self.bar.scale;
        check_at_least("color_bar: text_size", self.bar.theme.font_size, 1.0)?;
        scale.validate()?;
        if scale.min.is_none() || scale.max.is_none() {
            let problem = "has no range to show; pass `scale.fit(&values)`, or give it both ends";
            return Err(Error::argument("color_bar: scale", problem));
        }
        self.bar.draw(self.canvas, self.rect, self.rect.height() >= self.rect.width());
        Ok(())
    }
}

impl Drop for ColorBarCall<'_> {
    fn drop(&mut self) {
        let result = self.draw();
        self.canvas.check(result);
    }
}

impl<'a> Bar<'a> {
    /// The axis of an upright bar in `rect`.
    pub fn axis(&self, rect: Rect) -> Axis<'a> {
        self.axis_on(rect, Side::Right)
    }

    fn axis_on(&self, rect: Rect, side: Side) -> Axis<'a> {
        let axis = |limits: [f64; 2], log| {
            Axis::new(rect, side, limits, log, TickLabels::Numbers, self.theme)
        };
        match *self.levels {
            [_, _, ..] if !self.has_even_levels() => {
                axis([0.0, (self.levels.len() - 1) as f64], false).with_levels(self.levels)
            }
            [first, .., last] => axis([first, last], false),
            _ => {
                let limits: [f64; 2] = self.scale.range().into_inner().into();
                axis(if self.scale.log { limits.map(f64::log10) } else { limits }, self.scale.log)
            }
        }
        .within(self.room)
    }

    fn has_even_levels(&self) -> bool {
        let width = self.levels[1] - self.levels[0];
        self.levels.windows(2).all(|pair| (pair[1] - pair[0] - width).abs() <= 1e-6 * width)
    }

    pub fn draw(&self, canvas: &mut Canvas, rect: Rect, is_upright: bool) {
        const SHADES: usize = 256;
        let rect = snap_to_pixels(canvas, rect);
        if rect.is_empty() {
            return;
        }
        let (side, size) =
            if is_upright { (Side::Right, [1, SHADES]) } else { (Side::Bottom, [SHADES, 1]) };
        let axis = self.axis_on(rect, side);
        if self.levels.is_empty() {
            let shades: [f32; SHADES] = std::array::from_fn(|shade| shade as f32 + 0.5);
            let full_range = ColorScale::new(self.scale.map.clone(), 0..=SHADES);
            canvas.field(Grid::new(&shades, size), rect, &full_range).origin(Origin::Lower);
        }
        // All bands are equally high, whatever their levels.
        let edge = |level: usize| {
            rect.max.y - rect.height() * level as f64 / (self.levels.len() - 1) as f64
        };
        for (band, color) in band_colors(self.scale, self.levels).enumerate() {
            // An opaque band runs on under the next ones, so that a PDF has no seams.
            let top = if color.a == 255 { rect.min.y } else { edge(band + 1) };
            let band = Rect::between([rect.min.x, edge(band)], [rect.max.x, top]);
            canvas.rect(snap_to_pixels(canvas, band), color);
        }
        self.theme.draw_frame(canvas, rect);
        axis.draw(canvas, self.label);
    }
}
