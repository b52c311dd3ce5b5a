//! The colour, text and thin lines that axes, colour bars and charts share.

use crate::ticks::Ticks;
use glam::DVec2;
use glisk_paint::{Align, Canvas, Color, Font, Rect, VAlign};
use std::borrow::Cow;
use std::f64::consts::FRAC_PI_2;

/// The default font size of tick labels, in pixels. Margins are multiples of it.
pub(crate) const DEFAULT_FONT_SIZE: f64 = 12.0;

/// Returns a colour that contrasts with the canvas's background.
pub(crate) fn default_foreground(canvas: &Canvas) -> Color {
    match canvas.background() {
        // A transparent picture may be shown on a light or a dark page, and grey suits both.
        background if background.a < 128 => Color::hex(0x80868f),
        background if background.is_light() => Color::hex(0x23272e),
        _ => Color::hex(0xdde2ea),
    }
}

/// The font and colour of a plot's text, ticks and frame.
#[derive(Clone, Copy)]
pub(crate) struct Theme<'a> {
    pub font: &'a Font,
    pub color: Color,
    /// The font size, in pixels.
    pub font_size: f64,
}

impl Theme<'_> {
    pub fn new(canvas: &Canvas) -> Self {
        Self {
            font: Font::built_in(),
            color: default_foreground(canvas),
            font_size: DEFAULT_FONT_SIZE,
        }
    }

    pub fn color_with_opacity(self, opacity: f32) -> Color {
        self.color.alpha(opacity * f32::from(self.color.a) / 255.0)
    }

    pub fn with_font_scale(self, factor: f64) -> Self {
        Self { font_size: (self.font_size * factor).round(), ..self }
    }

    pub fn text_width(self, text: &str) -> f64 {
        self.font.measure(text, self.font_size).x
    }

    pub fn text_height(self, text: &str) -> f64 {
        self.font.measure(text, self.font_size).y
    }

    /// Breaks `text` into lines that fit along that axis of `room`.
    pub fn wrapped(self, text: &str, room: Option<Rect>, axis: usize) -> Cow<'_, str> {
        match room.map(|room| room.size()[axis] - 2.0).filter(|&it| self.text_width(text) > it) {
            Some(length) => self.font.wrap(text, self.font_size, length).into(),
            None => text.into(),
        }
    }

    /// Moves the `center` of `text` along that axis, as far as it takes to stay in `room`.
    pub fn center_within(self, text: &str, center: f64, room: Option<Rect>, axis: usize) -> f64 {
        let half = self.text_width(text) / 2.0 + 1.0;
        room.map_or(center, |room| center.max(room.min[axis] + half).min(room.max[axis] - half))
    }

    pub fn max_label_width(self, ticks: &Ticks) -> f64 {
        ticks.iter().map(|tick| self.text_width(tick.label())).fold(0.0, f64::max)
    }

    pub fn draw_text(self, canvas: &mut Canvas, text: &str, at: DVec2, x: Align, y: VAlign) {
        canvas.text(text, at).font(self.font).size(self.font_size).color(self.color).align(x, y);
    }

    /// Draws text that reads from bottom to top, centred on `at`. Text that would leave the canvas
    /// is moved sideways, if that takes less than one font size.
    pub fn draw_vertical_text(self, canvas: &mut Canvas, text: &str, at: DVec2) {
        let (visible, half) = (canvas.visible_area(), self.font_size * 0.6);
        let clamped = at.x.max(visible.min.x + half).min(visible.max.x - half);
        let x = if (clamped - at.x).abs() < self.font_size { clamped } else { at.x };
        let mut call = canvas.text(text, [x, at.y]);
        call.font(self.font).size(self.font_size).color(self.color).centered().rotation(-FRAC_PI_2);
    }

    /// Draws a hairline just outside `rect`.
    pub fn draw_frame(self, canvas: &mut Canvas, rect: Rect) {
        let (inner, width) = (snap_to_pixels(canvas, rect), hairline_width(canvas));
        let (top, rest) = inner.inset(-width).split_y(width);
        let (sides, bottom) = rest.split_y(-width);
        for edge in [top, bottom, sides.split_x(width).0, sides.split_x(-width).1] {
            canvas.rect(edge, self.color_with_opacity(0.45));
        }
    }
}

/// Returns one logical pixel, rounded to a whole number of device pixels. The result is in logical
/// pixels.
pub(crate) fn hairline_width(canvas: &Canvas) -> f64 {
    canvas.scale_factor().round().max(1.0) / canvas.scale_factor()
}

/// Rounds the edges of `rect` to the nearest device pixels.
pub(crate) fn snap_to_pixels(canvas: &Canvas, rect: Rect) -> Rect {
    let round = |point: DVec2| (point * canvas.scale_factor()).round() / canvas.scale_factor();
    Rect { min: round(rect.min), max: round(rect.max) }
}

/// Defines the options that set the [`Theme`] at the given field path, as in `style.theme`.
macro_rules! theme_options {
    ($($theme:ident).+) => {
        /// Sets the colour of text, ticks and the frame. The default contrasts with the colour
        /// that the canvas was last cleared to.
        pub fn ink(&mut self, color: Color) -> &mut Self {
            self.$($theme).+.color = color;
            self
        }

        /// Sets the font of all the text. The default is the built-in one.
        pub fn font(&mut self, font: &'a glisk_paint::Font) -> &mut Self {
            self.$($theme).+.font = font;
            self
        }

        /// Sets the font size of the labels. The default is 12 pixels, or down to 8 in a narrow
        /// chart or panel.
        pub fn text_size(&mut self, pixels: impl Scalar) -> &mut Self {
            self.$($theme).+.font_size = pixels.to_f64();
            self
        }
    };
}
pub(crate) use theme_options;
