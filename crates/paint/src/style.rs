//! How 2D shapes are painted: fills, strokes, gradients and blending.

use crate::{Color, Point, Scalar, Size, xy};
use glam::DVec2;

/// How drawing is blended with what is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    /// Ordinary alpha blending ("source over").
    #[default]
    Normal,
    /// Additive blending, for glows and dense particles.
    Add,
    /// Multiplies the colours that are there, for shadows and light maps. What is transparent stays so.
    Multiply,
}

/// The shape of a stroke's corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    /// A pointed corner. It is bevelled instead if the mitre would be over four stroke widths long.
    #[default]
    Miter,
    /// A rounded corner.
    Round,
    /// A corner that is cut off straight.
    Bevel,
}

/// The shape of a stroke's ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cap {
    /// A straight edge exactly at the end point.
    #[default]
    Butt,
    /// A semicircle beyond the end point.
    Round,
    /// A straight edge half a stroke width beyond the end point.
    Square,
}

/// The style of a line or an outline, which is centred on the shape's edge. A stroke thinner than a
/// pixel is drawn fainter, so that it does not vanish.
///
/// ```
/// # use glisk_paint::*;
/// let dotted = Stroke::new(3, Color::WHITE).cap(Cap::Round).dashed(0, 8);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// The width.
    pub width: Size,
    /// The colour.
    pub color: Color,
    /// The shape of the corners.
    pub join: Join,
    /// The shape of the ends, including those of each dash.
    pub cap: Cap,
    /// The lengths of a dash and a gap, in the same unit as `width`. `None` gives a solid line.
    pub dash: Option<[f64; 2]>,
}

impl Stroke {
    /// Creates a solid stroke with mitre joins and butt caps.
    #[inline]
    pub fn new(width: impl Into<Size>, color: Color) -> Self {
        Self { width: width.into(), color, join: Join::Miter, cap: Cap::Butt, dash: None }
    }

    /// Sets the shape of the corners.
    pub fn join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// Sets the shape of the ends.
    pub fn cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }

    /// Sets round joins and round caps.
    pub fn round(self) -> Self {
        self.join(Join::Round).cap(Cap::Round)
    }

    /// Makes the stroke dashed. `dash` and `gap` are lengths in the same unit as the width.
    pub fn dashed(self, dash: impl Scalar, gap: impl Scalar) -> Self {
        Self { dash: Some([dash.to_f64(), gap.to_f64()]), ..self }
    }

    /// Colours the stroke with `gradient`. The alpha of its own colour still applies. This returns
    /// a [`Paint`], so call it after the other options.
    pub fn gradient(self, gradient: &Gradient) -> Paint<'_> {
        let color = Color { a: self.color.a, ..Color::WHITE };
        Paint { gradient: Some(gradient), ..Self { color, ..self }.into() }
    }
}

/// A linear gradient. Pass `&gradient` wherever a shape takes a colour.
///
/// ```
/// # use glisk_paint::*;
/// let dusk = Gradient::new([0, 0], [0, 480], Color::BLUE, Color::ORANGE).stop(0.7, Color::PURPLE);
/// # let mut canvas = Canvas::new([800.0, 480.0], 1.0);
/// canvas.rect(canvas.area(), &dusk);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gradient {
    /// The start point, in the shape's coordinates.
    pub from: DVec2,
    /// The end point, in the shape's coordinates.
    pub to: DVec2,
    stops: [(f32, Color); Self::MAX_STOPS],
    /// The number of stops added. It may exceed `MAX_STOPS`, which is reported when it is drawn.
    pub(crate) count: usize,
}

impl Gradient {
    /// The maximum number of stops in a gradient, including its two ends.
    pub const MAX_STOPS: usize = 16;

    /// Creates a gradient from the colour `first` at `from` to `last` at `to`. The colour is
    /// constant beyond each end.
    pub fn new(from: impl Point<2>, to: impl Point<2>, first: Color, last: Color) -> Self {
        let mut stops = [(1.0, last); Self::MAX_STOPS];
        stops[0] = (0.0, first);
        Self { from: xy(from), to: xy(to), stops, count: 2 }
    }

    /// Adds a colour stop at `position`, which is clamped to 0 to 1. Drawing with more than
    /// [`MAX_STOPS`](Self::MAX_STOPS) is an error.
    pub fn stop(mut self, position: impl Scalar, color: Color) -> Self {
        if self.count < Self::MAX_STOPS {
            let position = position.to_f64() as f32;
            let position = if position > 0.0 { position.min(1.0) } else { 0.0 };
            let index = self.stops[..self.count - 1].partition_point(|stop| stop.0 <= position);
            self.stops[index..=self.count].rotate_right(1);
            self.stops[index] = (position, color);
        }
        self.count += 1;
        self
    }

    /// Returns the position and colour of each stop, in order.
    pub fn stops(&self) -> &[(f32, Color)] {
        &self.stops[..self.count.min(Self::MAX_STOPS)]
    }
}

/// What a shape is painted with: a [`Color`] or a `&`[`Gradient`] fills it, and a [`Stroke`]
/// outlines it. A line that is given a colour or a gradient is one pixel wide.
#[derive(Clone, Copy, Debug)]
pub struct Paint<'a> {
    pub(crate) stroke: Stroke,
    pub(crate) filled: bool,
    pub(crate) gradient: Option<&'a Gradient>,
}

impl From<Color> for Stroke {
    /// Creates a solid stroke one pixel wide.
    fn from(color: Color) -> Self {
        Self::new(1, color)
    }
}

impl From<Color> for Paint<'_> {
    #[inline]
    fn from(color: Color) -> Self {
        Self { stroke: Stroke::new(1.0, color), filled: true, gradient: None }
    }
}

impl From<Stroke> for Paint<'_> {
    #[inline]
    fn from(stroke: Stroke) -> Self {
        Self { stroke, filled: false, gradient: None }
    }
}

impl<'a> From<&'a Gradient> for Paint<'a> {
    #[inline]
    fn from(gradient: &'a Gradient) -> Self {
        Self { gradient: Some(gradient), ..Color::WHITE.into() }
    }
}
