//! Outlines made of lines and Bezier curves.

use crate::{Point, Scalar, xy};
use glam::DVec2;
use std::f64::consts::TAU;

/// The rule that decides which regions of a nested or self-intersecting path are filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// The even-odd rule: a contour inside another is a hole, whichever way it winds.
    #[default]
    EvenOdd,
    /// The non-zero winding rule: a contour inside another is a hole only if it winds the other
    /// way.
    NonZero,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    Move(DVec2),
    Line(DVec2),
    Cubic([DVec2; 3]),
    Close,
}

/// One or more contours of lines and curves, to fill or stroke with
/// [`Canvas::path`](crate::Canvas::path).
///
/// ```
/// # use glisk_paint::*;
/// let leaf = Path::new()
///     .move_to([0, 0])
///     .quad_to([60, 0], [60, 60])
///     .quad_to([0, 60], [0, 0])
///     .close();
/// let frame = Path::new()
///     .polygon(&[[0, 0], [90, 0], [45, 80]])
///     .polygon(&[[30, 15], [60, 15], [45, 45]]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(crate) steps: Vec<Step>,
    pub(crate) rule: FillRule,
    start: DVec2,
    current_point: DVec2,
}

impl Path {
    /// Creates an empty path, whose current point is the origin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a new contour at `point`.
    pub fn move_to(mut self, point: impl Point<2>) -> Self {
        (self.start, self.current_point) = (xy(point), xy(point));
        self.steps.push(Step::Move(self.current_point));
        self
    }

    /// Adds a straight line from the current point to `point`. In an empty path it acts as
    /// [`move_to`](Self::move_to).
    pub fn line_to(self, point: impl Point<2>) -> Self {
        if self.steps.is_empty() {
            return self.move_to(point);
        }
        self.push_step(Step::Line(xy(point)), xy(point))
    }

    /// Adds a quadratic Bezier curve from the current point to `end`.
    pub fn quad_to(self, control: impl Point<2>, end: impl Point<2>) -> Self {
        let [first, second] =
            [self.current_point, xy(end)].map(|from| from.lerp(xy(control), 2.0 / 3.0));
        self.cubic_to(first, second, end)
    }

    /// Adds a cubic Bezier curve from the current point to `end`, with the control points `first`
    /// and `second`.
    pub fn cubic_to(self, first: impl Point<2>, second: impl Point<2>, end: impl Point<2>) -> Self {
        self.push_step(Step::Cubic([xy(first), xy(second), xy(end)]), xy(end))
    }

    /// Closes the contour with a straight line back to its start.
    pub fn close(self) -> Self {
        let start = self.start;
        self.push_step(Step::Close, start)
    }

    /// Adds a closed polygon through `points` as a new contour, which may be an outline or a hole.
    pub fn polygon<P: Point<2>>(self, points: &[P]) -> Self {
        let Some((&first, rest)) = points.split_first() else { return self };
        rest.iter().fold(self.move_to(first), |path, &point| path.line_to(point)).close()
    }

    /// Adds a circle as a new contour, which may be an outline or a hole.
    pub fn circle(self, center: impl Point<2>, radius: impl Scalar) -> Self {
        let start = DVec2::X * radius.to_f64();
        self.move_to(xy(center) + start).add_arc(xy(center), start, TAU).close()
    }

    /// Rounds the corner between the current point, `corner` and `next`, as HTML's `arcTo` does. It
    /// adds a line towards `corner`, and then an arc of `radius` that ends heading for `next`.
    pub fn arc_to(self, corner: impl Point<2>, next: impl Point<2>, radius: impl Scalar) -> Self {
        let (corner, radius) = (xy(corner), radius.to_f64());
        let [back, on] = [self.current_point, xy(next)].map(|it| (it - corner).normalize_or_zero());
        if self.steps.is_empty() || !(radius > 0.0 && back.perp_dot(on).abs() > 1e-9) {
            return self.line_to(corner);
        }
        let turn = (-back).angle_to(on);
        let start = corner + back * radius * (turn / 2.0).tan().abs();
        let center = start - back.perp() * radius.copysign(turn);
        self.line_to(start).add_arc(center, start - center, turn)
    }

    /// Adds an arc from the current point, which is `center + start`, through `angle` radians.
    fn add_arc(self, center: DVec2, start: DVec2, angle: f64) -> Self {
        // Eight cubic curves deviate from a circle by four millionths of its radius.
        let count = (angle.abs() * 8.0 / TAU).ceil();
        let handle = 4.0 / 3.0 * (angle / count / 4.0).tan();
        let radial = |step: f64| DVec2::from_angle(angle * (step / count) % TAU).rotate(start);
        (0..count as u8).map(f64::from).fold(self, |path, step| {
            let (from, to) = (radial(step), radial(step + 1.0));
            path.cubic_to(
                center + from + from.perp() * handle,
                center + to - to.perp() * handle,
                center + to,
            )
        })
    }

    /// Parses the `d` of an SVG path, such as `M8 5v14l11-7z`. Like that, it fills by the non-zero
    /// rule.
    #[cfg(feature = "svg")]
    pub fn from_svg(data: &str) -> crate::Result<Self> {
        use svgtypes::SimplePathSegment::*;
        let mut segments = svgtypes::SimplifyingPathParser::from(data);
        segments.try_fold(Self::new().fill_rule(FillRule::NonZero), |path, segment| {
            Ok(
                match segment
                    .map_err(|cause| crate::Error::argument("SVG path", cause.to_string()))?
                {
                    MoveTo { x, y } => path.move_to([x, y]),
                    LineTo { x, y } => path.line_to([x, y]),
                    Quadratic { x1, y1, x, y } => path.quad_to([x1, y1], [x, y]),
                    CurveTo { x1, y1, x2, y2, x, y } => path.cubic_to([x1, y1], [x2, y2], [x, y]),
                    ClosePath => path.close(),
                },
            )
        })
    }

    /// Sets the fill rule. The default is [`FillRule::EvenOdd`].
    pub fn fill_rule(self, rule: FillRule) -> Self {
        Self { rule, ..self }
    }

    fn push_step(mut self, step: Step, end: DVec2) -> Self {
        if matches!(self.steps.last(), None | Some(Step::Close)) {
            self.steps.push(Step::Move(self.current_point));
        }
        self.steps.push(step);
        self.current_point = end;
        self
    }
}
