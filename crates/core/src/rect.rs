//! Axis-aligned rectangles.

use crate::{Point, Scalar, xy};
use glam::{DAffine2, DVec2, dvec2};

/// An axis-aligned rectangle. Calls that take one also accept `[x, y, width, height]`, as an array
/// or a tuple.
///
/// ```
/// # use glisk_core::Rect;
/// let (header, body) = Rect::new(0, 0, 800, 480).inset(10).split_y(40);
/// assert_eq!(header, Rect::new(10, 10, 780, 40));
/// assert!(body.contains([400, 240]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The corner with the smallest coordinates. In pixel coordinates that is the top left.
    pub min: DVec2,
    /// The opposite corner.
    pub max: DVec2,
}

impl Rect {
    /// Creates a rectangle from a corner and a size. A negative size extends the other way from the
    /// corner.
    #[inline]
    pub fn new(x: impl Scalar, y: impl Scalar, width: impl Scalar, height: impl Scalar) -> Self {
        let corner = xy((x, y));
        Self::between(corner, corner + xy((width, height)))
    }

    /// Creates a rectangle from two opposite corners, in either order.
    #[inline]
    pub fn between(a: impl Point<2>, b: impl Point<2>) -> Self {
        let (a, b) = (xy(a), xy(b));
        // `min` and `max` could drop a NaN, which would make an invalid rectangle look valid.
        let ordered = a.cmplt(b);
        Self { min: DVec2::select(ordered, a, b), max: DVec2::select(ordered, b, a) }
    }

    /// Creates a rectangle from its centre and size.
    #[inline]
    pub fn centered(center: impl Point<2>, size: impl Point<2>) -> Self {
        let (center, half) = (xy(center), xy(size).abs() / 2.0);
        Self { min: center - half, max: center + half }
    }

    /// Returns the bounding rectangle of `points`, ignoring those that are not finite. It is empty
    /// if no points remain.
    pub fn around<P: Point<2>>(points: impl IntoIterator<Item = P>) -> Self {
        let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for point in points.into_iter().map(xy).filter(|point| point.is_finite()) {
            (min, max) = (min.min(point), max.max(point));
        }
        if min.x <= max.x { Self { min, max } } else { Self::default() }
    }

    /// Returns the smallest x, which is the left edge.
    pub fn x(self) -> f64 {
        self.min.x
    }

    /// Returns the smallest y. In pixel coordinates that is the top edge.
    pub fn y(self) -> f64 {
        self.min.y
    }

    /// Returns the width and height.
    #[inline]
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// Returns the size along x.
    pub fn width(self) -> f64 {
        self.size().x
    }

    /// Returns the size along y.
    pub fn height(self) -> f64 {
        self.size().y
    }

    /// Returns the centre.
    #[inline]
    pub fn center(self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    /// Returns the corners in order around the perimeter, starting at `min` and going along x
    /// first.
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, dvec2(self.max.x, self.min.y), self.max, dvec2(self.min.x, self.max.y)]
    }

    /// Returns true if the rectangle has no area.
    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Returns true if `point` is inside the rectangle or on its edge.
    #[inline]
    pub fn contains(self, point: impl Point<2>) -> bool {
        let point = xy(point);
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// Returns true if the two rectangles overlap or touch.
    #[inline]
    pub fn overlaps(self, other: impl Into<Self>) -> bool {
        let other = other.into();
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Returns the region that both rectangles cover, which is empty if they do not overlap.
    pub fn intersection(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    /// Returns the rectangle shrunk by `margin` on every side, down to a size of zero at most. A
    /// negative margin enlarges it.
    pub fn inset(self, margin: impl Scalar) -> Self {
        let margin = DVec2::splat(margin.to_f64()).min(self.size() / 2.0);
        Self { min: self.min + margin, max: self.max - margin }
    }

    /// Splits the rectangle into a left and a right part, at `width` from `min.x`. A negative
    /// `width` is measured back from `max.x`.
    pub fn split_x(self, width: impl Scalar) -> (Self, Self) {
        self.split(0, width.to_f64())
    }

    /// Splits the rectangle in two at `height` from `min.y`, and returns the part with the smaller
    /// y first. A negative `height` is measured back from `max.y`.
    pub fn split_y(self, height: impl Scalar) -> (Self, Self) {
        self.split(1, height.to_f64())
    }

    fn split(self, axis: usize, length: f64) -> (Self, Self) {
        let from = if length < 0.0 { self.max } else { self.min };
        let at = (from[axis] + length).max(self.min[axis]).min(self.max[axis]);
        let (mut first, mut rest) = (self, self);
        (first.max[axis], rest.min[axis]) = (at, at);
        (first, rest)
    }

    /// Divides the rectangle into a grid of equal tiles, and returns them row by row from `min`.
    ///
    /// ```
    /// # use glisk_core::Rect;
    /// let tiles: Vec<_> = Rect::new(0, 0, 90, 40).tiles(3, 2).collect();
    /// assert_eq!((tiles.len(), tiles[4]), (6, Rect::new(30, 20, 30, 20)));
    /// ```
    pub fn tiles(self, columns: usize, rows: usize) -> impl Iterator<Item = Self> {
        let corner = move |at: [usize; 2]| self.min + self.size() * xy(at) / xy([columns, rows]);
        let tile = move |x, y| Self { min: corner([x, y]), max: corner([x + 1, y + 1]) };
        (0..rows).flat_map(move |y| (0..columns).map(move |x| tile(x, y)))
    }

    /// Returns the largest rectangle with the aspect ratio of `size` that fits, centred, in this
    /// one.
    pub fn fit(self, size: impl Point<2>) -> Self {
        Self::centered(self.center(), xy(size) * (self.size() / xy(size)).min_element())
    }

    /// Transforms the rectangle, and returns the axis-aligned bounding rectangle of the result.
    pub fn transformed(self, transform: DAffine2) -> Self {
        Self::around(self.corners().map(|corner| transform.transform_point2(corner)))
    }
}

impl<T: Scalar> From<[T; 4]> for Rect {
    #[inline]
    fn from([x, y, width, height]: [T; 4]) -> Self {
        Self::new(x, y, width, height)
    }
}

impl<X: Scalar, Y: Scalar, W: Scalar, H: Scalar> From<(X, Y, W, H)> for Rect {
    #[inline]
    fn from((x, y, width, height): (X, Y, W, H)) -> Self {
        Self::new(x, y, width, height)
    }
}

/// Where a picture goes: over a rectangle, or at its own size from a point. Calls that take one
/// accept either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// The rectangle that it covers.
    Rect(Rect),
    /// Its top left corner.
    Corner(DVec2),
}

impl<R: Into<Rect>> From<R> for Placement {
    #[inline]
    fn from(rect: R) -> Self {
        Self::Rect(rect.into())
    }
}

macro_rules! corners {
    ($([$($generic:ident),*] $point:ty),*) => {$(
        impl<$($generic: Scalar),*> From<$point> for Placement {
            #[inline]
            fn from(corner: $point) -> Self {
                Self::Corner(xy(corner))
            }
        }
    )*};
}
corners!([T] [T; 2], [X, Y] (X, Y), [] DVec2, [] glam::Vec2, [] glam::IVec2, [] glam::UVec2);

/// A rectangle whose width and height may be negative, for placing data. Calls that take one also
/// accept a [`Rect`] or `[x, y, width, height]`. A negative size reverses that axis.
///
/// ```
/// # use glisk_core::*;
/// let north_first = Extent::from([0, 90, 360, -180]);
/// assert_eq!((north_first.start.y, north_first.end.y), (90.0, -90.0));
/// assert_eq!(north_first.rect(), Rect::new(0, -90, 360, 180));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    /// The corner where the first column and the first row begin.
    pub start: DVec2,
    /// The opposite corner.
    pub end: DVec2,
}

impl Extent {
    /// Returns the region that the extent covers.
    pub fn rect(self) -> Rect {
        Rect::between(self.start, self.end)
    }

    /// Returns the width and height, which are negative along a reversed axis.
    pub fn size(self) -> DVec2 {
        self.end - self.start
    }
}

impl From<Rect> for Extent {
    fn from(rect: Rect) -> Self {
        Self { start: rect.min, end: rect.max }
    }
}

impl<T: Scalar> From<[T; 4]> for Extent {
    fn from([x, y, width, height]: [T; 4]) -> Self {
        (x, y, width, height).into()
    }
}

impl<X: Scalar, Y: Scalar, W: Scalar, H: Scalar> From<(X, Y, W, H)> for Extent {
    fn from((x, y, width, height): (X, Y, W, H)) -> Self {
        Self { start: xy((x, y)), end: xy((x, y)) + xy((width, height)) }
    }
}
