//! Primitives: the simple shapes that fit in one small record.
//!
//! A frame may hold hundreds of thousands, so a primitive is packed as plain bytes that a consumer
//! can use without converting them. Any other shape is recorded as a path.

use crate::{Blend, Color, Rect};
use glam::{DVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles, dvec4, vec4};
use std::ops::Range;

/// A rectangle after an affine transform, in device pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parallelogram {
    /// Its centre.
    pub center: Vec2,
    /// From the centre to the middle of the rectangle's right side.
    pub x_axis: Vec2,
    /// From the centre to the middle of the rectangle's bottom side.
    pub y_axis: Vec2,
}

impl Parallelogram {
    #[inline(always)]
    pub(crate) fn new(center: DVec2, x_axis: DVec2, y_axis: DVec2) -> Self {
        Self { center: center.as_vec2(), x_axis: x_axis.as_vec2(), y_axis: y_axis.as_vec2() }
    }

    /// Its bounding box.
    #[inline(always)]
    pub fn bounds(self) -> BoundingBox {
        let axes = Vec4::from((self.x_axis, self.y_axis)).abs();
        BoundingBox { center: self.center.xyxy(), extent: axes + axes.zwxy() }
    }

    /// Whether it is finite, and may overlap the rectangle that has those [`BoundingBox::sides`].
    #[inline(always)]
    pub fn shows_within(self, sides: Vec4) -> bool {
        let bounds = self.bounds();
        bounds.is_within(f32::INFINITY) && bounds.overlaps(sides)
    }
}

/// An axis-aligned box. Its vectors hold x and y twice, so that all four sides are tested at once.
#[derive(Clone, Copy, Debug)]
pub struct BoundingBox {
    /// Its centre.
    pub center: Vec4,
    /// Half its width and height.
    pub extent: Vec4,
}

impl BoundingBox {
    /// A rectangle as `(max, -min)`, so that one comparison tests all four sides.
    pub fn sides(Rect { min, max }: Rect) -> Vec4 {
        dvec4(max.x, max.y, -min.x, -min.y).as_vec4()
    }

    /// Whether it overlaps the rectangle that has those [`sides`](Self::sides). False for NaN.
    #[inline(always)]
    pub fn overlaps(self, sides: Vec4) -> bool {
        (self.center * vec4(1.0, 1.0, -1.0, -1.0) - self.extent).cmplt(sides).all()
    }

    /// Whether its extent is below `pixels` along both axes. False for NaN.
    #[inline(always)]
    pub fn is_within(self, pixels: f32) -> bool {
        self.extent.cmplt(Vec4::splat(pixels)).all()
    }
}

/// The geometry of a [`Primitive`], in device pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A filled circle.
    Disc {
        /// Its centre.
        center: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// A filled rectangle, under any transform.
    Parallelogram(Parallelogram),
    /// A straight line with butt caps.
    Line {
        /// Its midpoint.
        center: Vec2,
        /// From the midpoint to one end.
        to_end: Vec2,
        /// Half its width.
        half_width: f32,
    },
    /// A rectangle with round corners, filled or outlined. Circles' outlines are these too.
    RoundedRect {
        /// Its outer edge, whose axes are perpendicular.
        rect: Parallelogram,
        /// The radius of the outer edge's corners.
        radius: f32,
        /// The width of the outline, measured inwards, or 0 to fill it.
        border: f32,
    },
    /// The filled ellipse inside a rectangle, whose axes are perpendicular.
    Ellipse(Parallelogram),
    /// A filled triangle.
    Triangle([Vec2; 3]),
    /// A sector of a ring, or of a disc if the inner radius is 0.
    Sector {
        /// The centre of the ring.
        center: Vec2,
        /// The ring's outer radius.
        outer_radius: f32,
        /// The ring's inner radius.
        inner_radius: f32,
        /// The unit vector that bisects the sector.
        bisector: Vec2,
        /// The cosine and sine of the angle from the bisector to either end.
        half_angle: Vec2,
    },
}

/// A [`Shape`]'s variant, without its data.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "as in Shape")]
pub enum ShapeKind {
    Disc,
    Parallelogram,
    Line,
    RoundedRect,
    Ellipse,
    Triangle,
    Sector,
}

impl Shape {
    /// The greatest extent of a primitive, in pixels. Beyond it `f32` cannot place an edge exactly.
    pub const MAX_EXTENT: f32 = 16_384.0;

    /// The line from `start` to `end`.
    #[inline(always)]
    pub fn line(start: DVec2, end: DVec2, width: f64) -> Self {
        let to_end = (end - start) * 0.5;
        let (center, half_width) = ((start + to_end).as_vec2(), (width * 0.5) as f32);
        Self::Line { center, to_end: to_end.as_vec2(), half_width }
    }

    /// A box that contains it.
    #[inline(always)]
    pub fn bounds(self) -> BoundingBox {
        let around = |center: Vec2, extent: Vec2| BoundingBox {
            center: center.xyxy(),
            extent: extent.xyxy(),
        };
        match self {
            Self::Disc { center, radius } | Self::Sector { center, outer_radius: radius, .. } => {
                around(center, Vec2::splat(radius))
            }
            Self::Parallelogram(rect) | Self::RoundedRect { rect, .. } | Self::Ellipse(rect) => {
                rect.bounds()
            }
            Self::Line { center, to_end, half_width } => around(center, to_end.abs() + half_width),
            Self::Triangle([a, b, c]) => {
                // The centroid, unlike `min` and `max`, passes a NaN on.
                let center = (a + b + c) * (1.0 / 3.0);
                around(center, (a - center).abs().max((b - center).abs()).max((c - center).abs()))
            }
        }
    }
}

/// A [`Shape`] with its colour and blend mode, packed into 48 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Primitive {
    /// The shape's fields in the order of their declaration, then zeros.
    geometry: [f32; 10],
    /// Its colour.
    pub color: Color,
    /// A [`ShapeKind`].
    kind: u8,
    /// A [`Blend`].
    blend: u8,
    /// Zeros.
    padding: [u8; 2],
}

impl Primitive {
    /// Packs a shape.
    #[inline(always)]
    pub fn new(shape: Shape, color: Color, blend: Blend) -> Self {
        const O: Vec2 = Vec2::ZERO;
        let (kind, pairs) = match shape {
            Shape::Disc { center, radius } => {
                (ShapeKind::Disc, [center, O.with_x(radius), O, O, O])
            }
            Shape::Parallelogram(Parallelogram { center, x_axis, y_axis }) => {
                (ShapeKind::Parallelogram, [center, x_axis, y_axis, O, O])
            }
            Shape::Line { center, to_end, half_width } => {
                (ShapeKind::Line, [center, to_end, O.with_x(half_width), O, O])
            }
            Shape::RoundedRect {
                rect: Parallelogram { center, x_axis, y_axis },
                radius,
                border,
            } => (ShapeKind::RoundedRect, [center, x_axis, y_axis, Vec2::new(radius, border), O]),
            Shape::Ellipse(Parallelogram { center, x_axis, y_axis }) => {
                (ShapeKind::Ellipse, [center, x_axis, y_axis, O, O])
            }
            Shape::Triangle([a, b, c]) => (ShapeKind::Triangle, [a, b, c, O, O]),
            Shape::Sector { center, outer_radius, inner_radius, bisector, half_angle } => {
                let radii = Vec2::new(outer_radius, inner_radius);
                (ShapeKind::Sector, [center, radii, bisector, half_angle, O])
            }
        };
        let geometry = bytemuck::cast(pairs);
        Self { geometry, color, kind: kind as u8, blend: blend as u8, padding: [0; 2] }
    }

    /// Unpacks its shape.
    #[inline(always)]
    pub fn shape(&self) -> Shape {
        let [first, second, third, fourth, _]: [Vec2; 5] = bytemuck::cast(self.geometry);
        let (center, rect) =
            (first, Parallelogram { center: first, x_axis: second, y_axis: third });
        match self.kind {
            kind if kind == ShapeKind::Disc as u8 => Shape::Disc { center, radius: second.x },
            kind if kind == ShapeKind::Parallelogram as u8 => Shape::Parallelogram(rect),
            kind if kind == ShapeKind::Line as u8 => {
                Shape::Line { center, to_end: second, half_width: third.x }
            }
            kind if kind == ShapeKind::RoundedRect as u8 => {
                Shape::RoundedRect { rect, radius: fourth.x, border: fourth.y }
            }
            kind if kind == ShapeKind::Ellipse as u8 => Shape::Ellipse(rect),
            kind if kind == ShapeKind::Triangle as u8 => Shape::Triangle([first, second, third]),
            _ => Shape::Sector {
                center,
                outer_radius: second.x,
                inner_radius: second.y,
                bisector: third,
                half_angle: fourth,
            },
        }
    }

    /// How it combines with what is already there.
    pub fn blend(&self) -> Blend {
        [Blend::Add, Blend::Multiply]
            .into_iter()
            .find(|&it| it as u8 == self.blend)
            .unwrap_or_default()
    }

    /// Its bit of [`PrimitiveRun::kinds`].
    #[inline(always)]
    pub(crate) fn kind_bit(&self) -> u32 {
        1 << self.kind
    }
}

/// Consecutive primitives, with a summary that saves a consumer from reading each of them.
#[derive(Clone, Debug)]
pub struct PrimitiveRun {
    /// A range of [`DrawList::primitives`](super::DrawList::primitives).
    pub primitives: Range<usize>,
    /// Has the bit `1 << kind` for each [`ShapeKind`] among them.
    pub kinds: u32,
    /// The greatest [`BoundingBox::extent`] among them.
    pub max_extent: f32,
}

/// The width and colour at which to draw a line on pixels. A hairline, which is one narrower than
/// a pixel, becomes a pixel wide and more transparent: at its true width it would break into steps.
/// Primitives are recorded with this applied, and paths with their true width.
#[inline]
pub fn hairline(width: f64, color: Color) -> (f64, Color) {
    if width > 0.0 && width < 1.0 {
        return (1.0, Color { a: (f64::from(color.a) * width + 0.5) as u8, ..color });
    }
    (width, color)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_unpacks_to_what_was_packed() {
        let [center, a, b] = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]].map(Vec2::from);
        let rect = Parallelogram { center, x_axis: a, y_axis: b };
        for shape in [
            Shape::Disc { center, radius: 7.0 },
            Shape::Parallelogram(rect),
            Shape::Line { center, to_end: a, half_width: 7.0 },
            Shape::RoundedRect { rect, radius: 7.0, border: 8.0 },
            Shape::Ellipse(rect),
            Shape::Triangle([center, a, b]),
            Shape::Sector {
                center,
                outer_radius: 8.0,
                inner_radius: 7.0,
                bisector: a,
                half_angle: b,
            },
        ] {
            let primitive = Primitive::new(shape, Color::GOLD, Blend::Add);
            assert_eq!((primitive.shape(), primitive.blend()), (shape, Blend::Add));
        }
    }
}
