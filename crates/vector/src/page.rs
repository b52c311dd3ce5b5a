//! [`Page`]: a picture in the terms that PDF and SVG share. Lengths are the picture's pixels, from its
//! top left.

use crate::raster::Raster;
use crate::text::TextLine;
use glam::DVec2;
use glisk_paint::list::PathStyle;
use glisk_paint::{Color, Rect};
use kurbo::BezPath;

/// A picture as paths, text and images.
pub struct Page {
    pub(crate) pixels: DVec2,
    pub(crate) inches: DVec2,
    /// In paint order.
    pub(crate) groups: Vec<Group>,
}

/// Consecutive items that have one clip.
pub(crate) struct Group {
    /// The items show only where they are inside all of these.
    pub clips: Vec<BezPath>,
    pub items: Vec<Item>,
}

pub(crate) enum Item {
    Path(BezPath, PathStyle, Paint),
    Circle { center: DVec2, radius: f64, color: Color },
    Text(TextLine),
    Image(Raster, Rect),
}

pub(crate) struct Paint {
    /// With a gradient, only its alpha is used.
    pub color: Color,
    pub gradient: Option<Box<Gradient>>,
}

pub(crate) struct Gradient {
    /// The places of positions 0 and 1.
    pub ends: [DVec2; 2],
    /// Opaque colours, from position 0 to 1.
    pub stops: Vec<(f32, Color)>,
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self { color, gradient: None }
    }
}

/// Rounds to a hundredth of a pixel, which keeps files small.
pub(crate) fn round(length: f64) -> f32 {
    ((length * 100.0).round() / 100.0) as f32 + 0.0
}
