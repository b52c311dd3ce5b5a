//! Text on the canvas.

use super::PyCanvas;
use crate::convert::{Keywords, Object, Text, apply, args, options, parse};
use glisk::glam::DVec2;
use glisk::{Align, Color, Font, Size, TextCall, VAlign, Weight};
use pyo3::prelude::*;

options! {
    struct TextOptions { font: Font, weight: Weight, italic: bool, align: Align, valign: VAlign, rotation: f64, wrap: Size, math: bool }
}

/// The parsed options of `Canvas.text` and `Scene.label`.
pub struct TextStyle {
    size: Option<Size>,
    color: Option<Color>,
    options: TextOptions,
}

impl TextStyle {
    pub fn new(
        call: &str,
        size: Option<&Object>,
        color: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let options = parse(call, options)?;
        args!(size: Size, color: Color);
        Ok(Self { size, color, options })
    }

    pub fn apply<'a>(&'a self, mut call: TextCall<'a>, align: Align, valign: VAlign) {
        apply!(call, self; size, color);
        apply!(call, self.options; rotation, wrap, weight, italic, math; &font);
        call.align(self.options.align.unwrap_or(align), self.options.valign.unwrap_or(valign));
    }
}

#[pymethods]
impl PyCanvas {
    /// Draws `text`, which may have several lines. It is 16 pixels high by default, in `ink`,
    /// with its top left at `position`.
    ///
    /// Options: font, weight ("bold", "light" and so on, or 1 to 1000), italic,
    /// align ("left", "center", "right"), valign ("top", "middle", "baseline",
    /// "bottom"), rotation (radians), wrap (the width at which lines break) and math (False shows
    /// a formula such as "$x^2$" as it was typed).
    #[pyo3(signature = (text, position, size=None, color=None, **options))]
    fn text(
        &self,
        text: &Object,
        position: &Object,
        size: Option<&Object>,
        color: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let style = TextStyle::new("text", size, color, options)?;
        args!(text: Text, position: DVec2);
        self.draw(|canvas| style.apply(canvas.text(&text, position), Align::Left, VAlign::Top))
    }
}
