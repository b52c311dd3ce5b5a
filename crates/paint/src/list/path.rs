//! Paths: contours of lines and curves, filled or stroked. Curves are kept as curves.

use crate::path::Step;
use crate::{Cap, Color, FillRule, Join, Path, Point, Rect, xy};
use glam::{DAffine2, DMat2, DVec2};
use glisk_core::recycle;
use std::ops::Range;

/// A path and how it is painted.
#[derive(Clone, Debug)]
pub struct PathDraw {
    /// Its segments in [`DrawList::path_data`](super::DrawList::path_data).
    pub range: PathRange,
    /// Whether it is filled or stroked.
    pub style: PathStyle,
    /// Its colour. With a gradient only the alpha is used, and multiplies the gradient's.
    pub color: Color,
    /// An index into [`DrawList::gradients`](super::DrawList::gradients).
    pub gradient: Option<usize>,
}

impl PathDraw {
    /// The most working memory that a consumer may use for each point. The canvas checks that this
    /// much is available, so that a shortage is an error of the call that caused it.
    pub const BYTES_PER_POINT: usize = 640;
}

/// Whether a path is filled or stroked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathStyle {
    /// The inside is painted, with every contour taken as closed.
    Fill(FillRule),
    /// A line is painted along each contour. A point that is not finite leaves a gap.
    Stroke(StrokeStyle),
}

/// The shape of a stroke, in device pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrokeStyle {
    /// Its width, which is above zero.
    pub width: f64,
    /// The shape of its corners.
    pub join: Join,
    /// The shape of its ends, and of each dash's.
    pub cap: Cap,
    /// The lengths of a dash and of a gap. Each contour starts with a whole dash. A dash of no
    /// length shows only its caps, and a gap of no length makes the line solid.
    pub dash: Option<[f64; 2]>,
}

impl StrokeStyle {
    /// The longest mitre, in half widths from the corner, as in SVG. A longer one is bevelled.
    pub const MITER_LIMIT: f32 = 4.0;
}

/// A part of a contour. A contour starts at the first point of its first segment, and each later
/// segment continues from the end of the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment<'a> {
    /// Straight lines through these points.
    Lines(&'a [DVec2]),
    /// A cubic Bezier curve: its two control points and its end.
    Cubic([DVec2; 3]),
    /// A straight line to the start of an arc, and then the arc.
    Arc(EllipticalArc),
    /// The end of the contour.
    End {
        /// Whether its last point is joined to its first.
        closed: bool,
    },
}

/// The points `center + axes * (cos(angle), sin(angle))`, for angles between two ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EllipticalArc {
    /// The centre of the ellipse.
    pub center: DVec2,
    /// The transform from the unit circle to the ellipse.
    pub axes: DMat2,
    /// The first and last angle, in radians.
    pub angles: [f64; 2],
}

impl EllipticalArc {
    /// The point at `angle`.
    #[inline]
    pub fn at(&self, angle: f64) -> DVec2 {
        let (sin, cos) = angle.sin_cos();
        self.center + self.axes.x_axis * cos + self.axes.y_axis * sin
    }
}

/// The type of a [`Segment`], whose points are stored separately.
#[derive(Clone, Copy, Debug)]
enum Verb {
    Lines {
        points: usize,
    },
    /// Takes three points.
    Cubic,
    /// Takes three points: the centre and the two axes.
    Arc {
        angles: [f64; 2],
    },
    End {
        closed: bool,
    },
}

/// Storage for the segments of many paths.
#[derive(Clone, Debug, Default)]
pub struct PathData {
    verbs: Vec<Verb>,
    points: Vec<DVec2>,
}

/// One path's part of a [`PathData`].
#[derive(Clone, Debug)]
pub struct PathRange {
    verbs: Range<usize>,
    points: Range<usize>,
    has_curves: bool,
}

impl PathRange {
    /// How many points define the path, control points included.
    pub fn point_count(&self) -> usize {
        self.points.len()
    }
}

impl PathData {
    /// Appends the path that `build` describes, with `transform` applied.
    #[inline]
    pub fn add(&mut self, transform: DAffine2, build: impl FnOnce(&mut PathBuilder)) -> PathRange {
        let (verbs, points) = (self.verbs.len(), self.points.len());
        let mut builder = PathBuilder { data: self, transform, has_curves: false };
        build(&mut builder);
        builder.end_contour(false);
        let has_curves = builder.has_curves;
        PathRange { verbs: verbs..self.verbs.len(), points: points..self.points.len(), has_curves }
    }

    /// A path's segments, in order.
    #[inline]
    pub fn segments(&self, path: &PathRange) -> impl Iterator<Item = Segment<'_>> {
        let mut rest = &self.points[path.points.clone()];
        let mut take = move |count| rest.split_off(..count).expect("each verb has its points");
        self.verbs[path.verbs.clone()].iter().map(move |verb| match *verb {
            Verb::Lines { points } => Segment::Lines(take(points)),
            Verb::Cubic => {
                let points = take(3);
                Segment::Cubic([points[0], points[1], points[2]])
            }
            Verb::Arc { angles } => {
                let points = take(3);
                let axes = DMat2::from_cols(points[1], points[2]);
                Segment::Arc(EllipticalArc { center: points[0], axes, angles })
            }
            Verb::End { closed } => Segment::End { closed },
        })
    }

    /// The points of all a path's contours in one slice, or `None` if the path has curves.
    #[inline]
    pub fn straight_points(&self, path: &PathRange) -> Option<&[DVec2]> {
        (!path.has_curves).then(|| &self.points[path.points.clone()])
    }

    /// A rectangle that contains a path, and may be larger if it has curves.
    pub fn bounds(&self, path: &PathRange) -> Rect {
        let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let mut add = |points: &[DVec2]| {
            points.iter().for_each(|point| (min, max) = (point.min(min), point.max(max)))
        };
        for segment in self.segments(path) {
            match segment {
                Segment::Lines(points) => add(points),
                Segment::Cubic(points) => add(&points),
                Segment::Arc(EllipticalArc { center, axes, .. }) => {
                    let extent = axes.x_axis.abs() + axes.y_axis.abs();
                    add(&[center - extent, center + extent])
                }
                Segment::End { .. } => {}
            }
        }
        Rect { min, max }
    }

    /// Removes every path, and keeps the memory.
    pub fn clear(&mut self) {
        recycle(&mut self.verbs);
        recycle(&mut self.points);
    }

    pub(super) fn magnify(&mut self, factor: f64) {
        self.points.iter_mut().for_each(|point| *point *= factor);
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.verbs[..]) + size_of_val(&self.points[..])
    }
}

/// Appends segments for [`PathData::add`].
pub struct PathBuilder<'a> {
    data: &'a mut PathData,
    transform: DAffine2,
    has_curves: bool,
}

impl PathBuilder<'_> {
    /// Adds straight lines through `points`.
    #[inline]
    pub fn lines<P: Point<2>>(&mut self, points: &[P]) {
        let transform = self.transform;
        self.data.points.extend(points.iter().map(|&point| transform.transform_point2(xy(point))));
        match self.data.verbs.last_mut() {
            Some(Verb::Lines { points: count }) => *count += points.len(),
            _ if points.is_empty() => {}
            _ => self.data.verbs.push(Verb::Lines { points: points.len() }),
        }
    }

    /// Adds an arc of the ellipse that has `radii` along x and y.
    pub fn arc(&mut self, center: DVec2, radii: DVec2, angles: Range<f64>) {
        let (center, axes) = (self.transform.transform_point2(center), self.transform.matrix2);
        let points = [center, axes.x_axis * radii.x, axes.y_axis * radii.y];
        self.curve(Verb::Arc { angles: [angles.start, angles.end] }, points);
    }

    /// Adds all the contours of `path`.
    pub fn path(&mut self, path: &Path) {
        let transform = self.transform;
        for step in &path.steps {
            match *step {
                Step::Move(point) => {
                    self.end_contour(false);
                    self.lines(&[point]);
                }
                Step::Line(point) => self.lines(&[point]),
                Step::Cubic(points) => {
                    self.curve(Verb::Cubic, points.map(|point| transform.transform_point2(point)))
                }
                Step::Close => self.end_contour(true),
            }
        }
    }

    /// Ends the current contour, unless it is empty.
    #[inline]
    pub fn end_contour(&mut self, closed: bool) {
        if !matches!(self.data.verbs.last(), None | Some(Verb::End { .. })) {
            self.data.verbs.push(Verb::End { closed });
        }
    }

    fn curve(&mut self, verb: Verb, points: [DVec2; 3]) {
        self.data.verbs.push(verb);
        self.data.points.extend(points);
        self.has_curves = true;
    }
}
