//! Turns shapes, paths and marks into a page's paths.

use crate::page::{Gradient, Item, Paint};
use glam::{DAffine2, DMat2, DVec2, Vec2, Vec3Swizzles, Vec4};
use glisk_core::clipping::clip_segment;
use glisk_paint::list::*;
use glisk_paint::{Color, FillRule, Rect, Size};
use kurbo::{Affine, BezPath, Point, Shape as _};

/// A command of more shapes than this becomes an image, which viewers open far sooner.
const MAX_SHAPES: usize = 20_000;
const MAX_POLYLINE_POINTS: usize = 200_000;
/// Viewers misdraw what lies farther outside the clip than this, in pixels.
const MAX_OVERHANG: f64 = 20_000.0;
/// How far a curve may be from an arc, in pixels.
pub(crate) const TOLERANCE: f64 = 0.02;
const FILL: PathStyle = PathStyle::Fill(FillRule::NonZero);

pub(crate) fn point(at: DVec2) -> Point {
    Point::new(at.x, at.y)
}

pub(crate) fn affine(transform: DAffine2) -> Affine {
    Affine::new(transform.to_cols_array())
}

pub(crate) fn polygon(corners: impl IntoIterator<Item = DVec2>) -> BezPath {
    let mut path = BezPath::new();
    for corner in corners.into_iter().map(point) {
        if path.elements().is_empty() { path.move_to(corner) } else { path.line_to(corner) }
    }
    path.close_path();
    path
}

pub(crate) fn clips(list: &DrawList, command: &Command) -> Vec<BezPath> {
    let clip = &list.targets[command.target].clip;
    let rotated = clip.bands[..clip.rotated].iter().map(|[a, b]| {
        let from_bands =
            DMat2::from_cols(a.normal.as_dvec2(), b.normal.as_dvec2()).transpose().inverse();
        let [center, half] = [[-a.offset, -b.offset], [a.half_width, b.half_width]]
            .map(|it| Vec2::from(it).as_dvec2());
        polygon(Rect::centered(center, 2.0 * half).corners().map(|corner| from_bands * corner))
    });
    let is_whole = clip.rect == Rect::between([0, 0], list.size);
    (!is_whole).then(|| polygon(clip.rect.corners())).into_iter().chain(rotated).collect()
}

/// Appends a command's items. Returns false if it has to be an image instead.
pub(crate) fn add_command(list: &DrawList, command: &Command, items: &mut Vec<Item>) -> bool {
    let clip = list.targets[command.target].clip.rect;
    match command.action {
        Action::Clear(color) => items
            .extend((color.a > 0).then(|| Item::Path(polygon(clip.corners()), FILL, color.into()))),
        Action::Primitives(ref run) if run.primitives.len() <= MAX_SHAPES => items.extend(
            list.primitives[run.primitives.clone()].iter().map(|it| match it.shape() {
                Shape::Disc { center, radius } => Item::Circle {
                    center: center.as_dvec2(),
                    radius: radius.into(),
                    color: it.color,
                },
                shape => Item::Path(outline(shape), FILL, it.color.into()),
            }),
        ),
        Action::Compound { ref primitives, gradient } => {
            let parts = &list.primitives[primitives.clone()];
            let Some(paint) = paint(list, parts[0].color, gradient) else { return false };
            let outlines = parts.iter().map(|part| outline(part.shape()));
            // Parts that turn the same way add up to their union.
            let turned =
                outlines.flat_map(|it| if it.area() < 0.0 { it.reverse_subpaths() } else { it });
            items.push(Item::Path(turned.collect(), FILL, paint));
        }
        Action::Path(index) => {
            let PathDraw { range, style, color, gradient } = &list.paths[index];
            let Some(paint) = paint(list, *color, *gradient) else { return false };
            let Some(path) = path(list.path_data.segments(range), *style, clip) else {
                return false;
            };
            items.push(Item::Path(path, *style, paint));
        }
        Action::Polyline(index) => {
            let PolylineDraw { points, is_double, to_pixels, style, color } =
                &list.polylines[index];
            let floats = points.floats(&list.floats);
            if floats.len() > MAX_POLYLINE_POINTS * if *is_double { 4 } else { 2 } {
                return false;
            }
            let points: Vec<DVec2> = match is_double {
                true => floats
                    .as_chunks::<4>()
                    .0
                    .iter()
                    .map(|it| to_pixels.transform_point2(it.get()))
                    .collect(),
                false => floats
                    .as_chunks::<2>()
                    .0
                    .iter()
                    .map(|it| to_pixels.transform_point2(it.get()))
                    .collect(),
            };
            let style = PathStyle::Stroke(*style);
            let path = path([Segment::Lines(&points)].into_iter(), style, clip);
            items.extend(path.map(|path| Item::Path(path, style, (*color).into())));
        }
        Action::Marks(index) if list.marks[index].0.count <= MAX_SHAPES => {
            add_marks(list, &list.marks[index], clip, items)
        }
        _ => return false,
    }
    true
}

/// `None` for a gradient with translucent stops, which PDF has no simple form of.
fn paint(list: &DrawList, color: Color, gradient: Option<usize>) -> Option<Paint> {
    let Some(index) = gradient else { return Some(color.into()) };
    let GradientPaint { slope, offset, stops } = &list.gradients[index];
    let (stops, along) =
        (&list.gradient_stops[stops.clone()], slope.as_dvec2() / slope.as_dvec2().length_squared());
    let ends = [0.0, 1.0].map(|position| along * (position - f64::from(*offset)));
    let is_plain = along.is_finite() && stops.iter().all(|stop| stop.1.a == 255);
    is_plain
        .then(|| Paint { color, gradient: Some(Box::new(Gradient { ends, stops: stops.into() })) })
}

fn outline(shape: Shape) -> BezPath {
    let corners = |center: Vec2, x: Vec2, y: Vec2| {
        polygon(
            [center - x - y, center + x - y, center + x + y, center - x + y]
                .map(|it| it.as_dvec2()),
        )
    };
    // The transform from a box around the origin to `rect`, and that box's half sides.
    let upright = |rect: Parallelogram| {
        let axes = [rect.x_axis, rect.y_axis].map(|axis| axis.as_dvec2());
        let [x, y] = axes.map(DVec2::normalize_or_zero);
        (affine(DAffine2::from_cols(x, y, rect.center.as_dvec2())), axes.map(DVec2::length))
    };
    match shape {
        Shape::Disc { center, radius } => {
            kurbo::Circle::new(point(center.as_dvec2()), radius.into()).to_path(TOLERANCE)
        }
        Shape::Parallelogram(rect) => corners(rect.center, rect.x_axis, rect.y_axis),
        Shape::Line { center, to_end, half_width } => {
            corners(center, to_end, to_end.normalize_or_zero().perp() * half_width)
        }
        Shape::Triangle(corners) => polygon(corners.map(|corner| corner.as_dvec2())),
        Shape::Ellipse(rect) => {
            let (transform, [x, y]) = upright(rect);
            transform * kurbo::Ellipse::new(Point::ZERO, (x, y), 0.0).to_path(TOLERANCE)
        }
        Shape::RoundedRect { rect, radius, border } => {
            let ((transform, [x, y]), border) = (upright(rect), f64::from(border));
            let edge = |inset: f64| {
                let rect = kurbo::Rect::new(-x, -y, x, y).inset(-inset);
                match f64::from(radius) - inset {
                    radius if radius > 0.0 => rect.to_rounded_rect(radius).to_path(TOLERANCE),
                    _ => rect.to_path(TOLERANCE),
                }
            };
            let hole = (border > 0.0 && border < x.min(y)).then(|| edge(border).reverse_subpaths());
            transform * BezPath::from_iter(edge(0.0).into_iter().chain(hole.into_iter().flatten()))
        }
        Shape::Sector { center, outer_radius, inner_radius, bisector, half_angle } => {
            let [middle, half] = [bisector, half_angle].map(|it| it.as_dvec2().to_angle());
            let (center, radii) =
                (point(center.as_dvec2()), [outer_radius, inner_radius].map(f64::from));
            let sector = kurbo::CircleSegment::new(
                center,
                radii[0],
                radii[1],
                middle - half.abs(),
                2.0 * half.abs(),
            );
            sector.to_path(TOLERANCE)
        }
    }
}

/// Straight strokes are cut off far outside the clip. `None` if anything else reaches that far.
fn path<'a>(
    segments: impl Iterator<Item = Segment<'a>>,
    style: PathStyle,
    clip: Rect,
) -> Option<BezPath> {
    let (mut path, mut pen, limit) = (BezPath::new(), None::<DVec2>, clip.inset(-MAX_OVERHANG));
    let is_stroke = matches!(style, PathStyle::Stroke(_));
    // Whether the path has reached the pen, and whether the contour so far is in one piece.
    let (mut is_down, mut is_whole) = (false, true);
    for segment in segments {
        let mut line_to = |path: &mut BezPath, to: DVec2| {
            let from = std::mem::replace(&mut pen, Some(to).filter(|to| to.is_finite()));
            let shown = clip_segment(from.unwrap_or(to), to, limit);
            if let Some([start, end]) = shown {
                (!is_down).then(|| path.move_to(point(start)));
                if from.is_some() {
                    path.line_to(point(end));
                }
            }
            is_down = shown.is_some_and(|[_, end]| end == to);
            is_whole &= is_down;
            (is_down || is_stroke).then_some(is_down)
        };
        match segment {
            Segment::Lines(points) => {
                points.iter().try_for_each(|&to| line_to(&mut path, to).map(drop))?
            }
            Segment::Cubic(points) => {
                (is_down && points.iter().all(|&it| limit.contains(it))).then_some(())?;
                path.curve_to(point(points[0]), point(points[1]), point(points[2]));
                pen = Some(points[2]);
            }
            Segment::Arc(arc @ EllipticalArc { center, axes, angles: [start, end] }) => {
                let radius = axes.x_axis.length().max(axes.y_axis.length());
                (line_to(&mut path, arc.at(start))? && radius < MAX_OVERHANG).then_some(())?;
                let (unit, transform) = (
                    kurbo::Arc::new(Point::ZERO, (1.0, 1.0), start, end - start, 0.0),
                    affine(DAffine2::from_mat2_translation(axes, center)),
                );
                path.extend(
                    unit.append_iter(TOLERANCE / radius.max(1.0)).map(|step| transform * step),
                );
                pen = Some(arc.at(end));
            }
            Segment::End { closed } => {
                (is_whole || !closed).then_some(())?;
                (closed && is_down).then(|| path.close_path());
                (pen, is_down, is_whole) = (None, false, true);
            }
        }
    }
    Some(path)
}

fn add_marks(
    list: &DrawList,
    (marks, to_pixels): &(MarksDraw, glam::DAffine3),
    clip: Rect,
    items: &mut Vec<Item>,
) {
    let arrays = [&marks.ends, &marks.sizes, &marks.colors, &marks.values];
    let [ends, sizes, colors, values] =
        arrays.map(|it| it.as_ref().map(|it| it.floats(&list.floats)));
    let (starts, size) = (
        marks.starts.floats(&list.floats),
        marks.size.map_or(0.0, |(Size::Pixels(it) | Size::World(it))| it),
    );
    for index in 0..marks.count {
        let size = size * sizes.as_ref().map_or(1.0, |sizes| f64::from(sizes[index]));
        let own = colors.as_ref().map(|colors| Color::from(colors[index].to_ne_bytes()));
        let mapped = values
            .as_ref()
            .zip(marks.scale.as_ref())
            .map(|(values, scale)| scale.color(values[index]));
        let factors = [Some(marks.color), own, mapped].into_iter().flatten();
        let [r, g, b, a] =
            factors.map(|it| Vec4::from(it.to_floats())).product::<Vec4>().to_array();
        let color = Color::from_floats(r, g, b, a);
        let at = |floats: &[f32]| to_pixels.transform_point3(marks.position(floats, index)).xy();
        let (start, end) = (at(&starts), at(ends.as_ref().unwrap_or(&starts)));
        let shown = clip_segment(start, end, clip.inset(-16.0 * size - 16.0));
        let Some([start, end]) = shown.filter(|_| size > 0.0 && size < 1e6) else { continue };
        let (length, forward) = (start.distance(end), (end - start).normalize_or_zero());
        let side = |at: DVec2, width: f64| {
            [at + forward.perp() * width / 2.0, at - forward.perp() * width / 2.0]
        };
        items.push(match marks.kind {
            MarkKind::Point | MarkKind::Sphere => {
                Item::Circle { center: start, radius: size, color }
            }
            _ if length == 0.0 => continue,
            MarkKind::Line | MarkKind::Cylinder => {
                let ([a, d], [b, c]) = (side(start, size), side(end, size));
                Item::Path(polygon([a, b, c, d]), FILL, color.into())
            }
            MarkKind::Arrow => {
                let head = DVec2::from(ARROW_HEAD_WIDTHS) * size + ARROW_HEAD_PIXELS;
                let shrink = (0.6 * length / head.x).min(1.0);
                let neck = end - forward * head.x * shrink;
                let [[a, g], [b, f], [c, e]] = [(start, size), (neck, size), (neck, head.y)]
                    .map(|(at, width)| side(at, width * shrink));
                Item::Path(polygon([a, b, c, end, e, f, g]), FILL, color.into())
            }
        });
    }
}
