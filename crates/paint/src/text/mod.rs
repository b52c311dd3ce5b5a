//! Text: lays strings out in lines, and records each line as a run of glyphs.

mod caret;
mod color_glyphs;
mod colr;
mod face;
mod fallback;
mod font;
mod layout;
mod math;
mod outline;
mod pairs;
mod record;
mod shape;
mod system;
mod weight;
mod wrap;

pub use caret::{Grapheme, is_right_to_left};
pub use face::Face;
pub use font::Font;
pub(crate) use layout::Layouters;
pub use outline::{Outline, OutlineVerb, Scaler};
pub use weight::Weight;

use crate::{Canvas, Color, Point, Scalar, Size};
use glam::DVec2;
use record::TextOptions;
use weight::Style;

/// Horizontal alignment: which part of each line is placed at the text's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// The left end.
    #[default]
    Left,
    /// The centre.
    Center,
    /// The right end.
    Right,
}

/// Vertical alignment: which part of the text is placed at its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VAlign {
    /// The top of the first line.
    #[default]
    Top,
    /// Halfway between the top of the first line's capitals and the last line's baseline.
    Middle,
    /// The first line's baseline.
    Baseline,
    /// The bottom of the last line.
    Bottom,
}

/// The options of [`Canvas::text`]. It draws when dropped.
pub struct TextCall<'a> {
    canvas: &'a mut Canvas,
    text: String,
    options: TextOptions<'a>,
}

impl<'a> TextCall<'a> {
    /// Sets the font size, which is the height of an em. The default is 16 pixels.
    pub fn size(&mut self, size: impl Into<Size>) -> &mut Self {
        self.options.size = size.into();
        self
    }

    /// Sets the colour. The default is [`Canvas::ink`].
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.options.color = color;
        self
    }

    /// Sets the font. The default is the built-in DejaVu Sans.
    pub fn font(&mut self, font: &'a Font) -> &mut Self {
        self.options.font = font;
        self
    }

    /// Sets the weight, such as [`Weight::BOLD`] or 700, as [`Font::weight`] does.
    pub fn weight(&mut self, weight: impl Into<Weight>) -> &mut Self {
        self.options.style = self.options.style.with_weight(weight.into());
        self
    }

    /// Sets whether the text is italic, as [`Font::italic`] does.
    pub fn italic(&mut self, italic: bool) -> &mut Self {
        self.options.style.italic = Some(italic);
        self
    }

    /// Sets which part of the text is placed at its position. The default is the top left.
    pub fn align(&mut self, horizontal: Align, vertical: VAlign) -> &mut Self {
        self.options.align = (horizontal, vertical);
        self
    }

    /// Centres the text on its position.
    pub fn centered(&mut self) -> &mut Self {
        self.align(Align::Center, VAlign::Middle)
    }

    /// Rotates the text about its position by `angle` radians, from +x towards +y.
    pub fn rotation(&mut self, angle: impl Scalar) -> &mut Self {
        self.options.angle = angle.to_f64();
        self
    }

    /// Sets whether TeX between dollar signs, as in `$\omega_z$`, is a formula. By default it is. A
    /// price such as `$5 to $9` stays as typed either way.
    pub fn math(&mut self, math: bool) -> &mut Self {
        self.options.math = math;
        self
    }

    /// Breaks lines that would be wider than `width`, as [`Font::wrap`] does.
    pub fn wrap(&mut self, width: impl Into<Size>) -> &mut Self {
        self.options.wrap = Some(width.into());
        self
    }
}

impl Drop for TextCall<'_> {
    #[inline]
    fn drop(&mut self) {
        self.canvas.record_text(&self.text, &self.options);
        self.canvas.spare_text = std::mem::take(&mut self.text);
    }
}

impl Canvas {
    /// Draws `text`, which may have several lines. A 2D camera does not mirror or stretch it.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
    /// canvas.text("ω = ∇ × u", [160, 120]).size(24).color(Color::GOLD).centered();
    /// ```
    #[inline]
    pub fn text(&mut self, text: impl AsRef<str>, position: impl Point<2>) -> TextCall<'_> {
        self.checkpoint().text_in_place(text.as_ref(), position)
    }

    /// Draws a scene's label. It skips the overflow checkpoint, which could end the scene.
    #[doc(hidden)]
    pub fn label_at(&mut self, text: &str, position: DVec2) -> TextCall<'_> {
        let mut call = self.text_in_place(text, position);
        call.size(14).centered();
        call
    }

    #[inline]
    fn text_in_place(&mut self, text: &str, position: impl Point<2>) -> TextCall<'_> {
        let options = TextOptions {
            position: self.state.to_pixels(position),
            font: Font::built_in(),
            style: Style::default(),
            size: Size::Pixels(16.0),
            color: self.ink(),
            align: Default::default(),
            angle: 0.0,
            wrap: None,
            math: true,
        };
        let mut copy = std::mem::take(&mut self.spare_text);
        text.clone_into(&mut copy);
        TextCall { canvas: self, text: copy, options }
    }
}
