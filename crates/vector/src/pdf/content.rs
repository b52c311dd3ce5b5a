//! The operators that draw a page.

use super::resources::{Kind, Resources};
use crate::font::Subset;
use crate::page::{Group, Item, Paint, round};
use crate::text::TextLine;
use crate::truetype::UNITS_PER_EM;
use glisk_paint::list::{PathStyle, StrokeStyle};
use glisk_paint::{Cap, Color, FillRule, Join};
use kurbo::{BezPath, PathEl, Point, QuadBez, Shape};
use pdf_writer::types::{ColorSpaceOperand, LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Finish, Name, Str};

pub(super) struct Painter<'a> {
    pub content: Content,
    pub resources: Resources<'a>,
    /// What has been set in this group: the fill and stroke colours, and the alpha of both.
    colors: [Option<Color>; 2],
    alpha: u8,
}

impl<'a> Painter<'a> {
    pub fn new(to_points: [f32; 6]) -> Self {
        let mut content = Content::new();
        content.transform(to_points).set_miter_limit(StrokeStyle::MITER_LIMIT);
        Self { content, resources: Resources::default(), colors: [None; 2], alpha: 255 }
    }

    pub fn add_group(&mut self, group: &'a Group) {
        (self.colors, self.alpha) = ([None; 2], 255);
        self.content.save_state();
        for clip in &group.clips {
            self.trace(clip).clip_nonzero().end_path();
        }
        group.items.iter().for_each(|item| self.add_item(item));
        self.content.restore_state();
    }

    fn add_item(&mut self, item: &'a Item) {
        match item {
            Item::Path(path, ..) if path.elements().is_empty() => {}
            Item::Path(path, PathStyle::Fill(rule), paint) => {
                self.set_paint(paint, false);
                match rule {
                    FillRule::NonZero => self.trace(path).fill_nonzero(),
                    FillRule::EvenOdd => self.trace(path).fill_even_odd(),
                };
            }
            Item::Path(path, PathStyle::Stroke(style), paint) => {
                self.set_paint(paint, true);
                self.set_stroke(*style);
                self.trace(path).stroke();
            }
            &Item::Circle { center, radius, color } => {
                self.set_color(color, false);
                // Around the origin, circles of one size are the same bytes, which compress to little.
                self.content.save_state().transform([
                    1.0,
                    0.0,
                    0.0,
                    1.0,
                    round(center.x),
                    round(center.y),
                ]);
                let circle =
                    kurbo::Circle::new(Point::ZERO, radius).to_path(crate::shapes::TOLERANCE);
                self.trace(&circle).fill_nonzero().restore_state();
            }
            Item::Text(line) => self.add_text(line),
            Item::Image(raster, rect) => {
                self.set_alpha(255);
                let name = Kind::Image.name(self.resources.images.len());
                self.resources.images.push(raster);
                let matrix =
                    [rect.width(), 0.0, 0.0, -rect.height(), rect.min.x, rect.max.y].map(round);
                self.content
                    .save_state()
                    .transform(matrix)
                    .x_object(Name(name.as_bytes()))
                    .restore_state();
            }
        }
    }

    fn trace(&mut self, path: &BezPath) -> &mut Content {
        let (content, mut pen) = (&mut self.content, Point::ZERO);
        for step in path {
            let mut curve = |points: [Point; 3]| {
                let [[x1, y1], [x2, y2], [x, y]] = points.map(|at| [round(at.x), round(at.y)]);
                content.cubic_to(x1, y1, x2, y2, x, y);
            };
            match step {
                PathEl::MoveTo(to) => _ = content.move_to(round(to.x), round(to.y)),
                PathEl::LineTo(to) => _ = content.line_to(round(to.x), round(to.y)),
                PathEl::QuadTo(control, to) => {
                    let cubic = QuadBez::new(pen, control, to).raise();
                    curve([cubic.p1, cubic.p2, to])
                }
                PathEl::CurveTo(first, second, to) => curve([first, second, to]),
                PathEl::ClosePath => _ = content.close_path(),
            }
            pen = step.end_point().unwrap_or(pen);
        }
        content
    }

    fn set_alpha(&mut self, alpha: u8) {
        if std::mem::replace(&mut self.alpha, alpha) != alpha {
            self.resources.alphas.insert(alpha);
            self.content.set_parameters(Name(Kind::Alpha.name(alpha.into()).as_bytes()));
        }
    }

    fn set_color(&mut self, color: Color, is_stroke: bool) {
        self.set_alpha(color.a);
        if self.colors[usize::from(is_stroke)].replace(color) != Some(color) {
            // Rounding up suits viewers that truncate as well as those that round.
            let [r, g, b, _] = color.to_floats().map(|it| (it * 1000.0).ceil() / 1000.0);
            _ = if is_stroke {
                self.content.set_stroke_rgb(r, g, b)
            } else {
                self.content.set_fill_rgb(r, g, b)
            };
        }
    }

    fn set_paint(&mut self, paint: &'a Paint, is_stroke: bool) {
        let Some(gradient) = &paint.gradient else { return self.set_color(paint.color, is_stroke) };
        self.set_alpha(paint.color.a);
        self.colors[usize::from(is_stroke)] = None;
        let name = Kind::Gradient.name(self.resources.gradients.len());
        self.resources.gradients.push(gradient);
        let (name, space) = (Name(name.as_bytes()), ColorSpaceOperand::Pattern);
        match is_stroke {
            true => self.content.set_stroke_color_space(space).set_stroke_pattern([], name),
            false => self.content.set_fill_color_space(space).set_fill_pattern([], name),
        };
    }

    fn set_stroke(&mut self, StrokeStyle { width, join, cap, dash }: StrokeStyle) {
        let join = match join {
            Join::Miter => LineJoinStyle::MiterJoin,
            Join::Round => LineJoinStyle::RoundJoin,
            Join::Bevel => LineJoinStyle::BevelJoin,
        };
        let cap = match cap {
            Cap::Butt => LineCapStyle::ButtCap,
            Cap::Round => LineCapStyle::RoundCap,
            Cap::Square => LineCapStyle::ProjectingSquareCap,
        };
        let dash = dash.into_iter().filter(|[_, gap]| *gap > 0.0).flatten().map(|it| it as f32);
        self.content
            .set_line_width(width as f32)
            .set_line_join(join)
            .set_line_cap(cap)
            .set_dash_pattern(dash, 0.0);
    }

    fn add_text(&mut self, line: &TextLine) {
        self.set_color(line.color, false);
        self.content.begin_text();
        for run in &line.runs {
            let index = Subset::find(&mut self.resources.fonts, &run.face);
            let (subset, mut pen) = (&mut self.resources.fonts[index], 0.0);
            let [a, b, c, d, x, y] = run.placement.to_cols_array();
            let [a, b, c, d] = [a, b, -c, -d].map(|it| ((it * 1e5).round() / 1e5) as f32);
            self.content.set_font(Name(Kind::Font.name(index).as_bytes()), line.size as f32);
            let mut show =
                self.content.set_text_matrix([a, b, c, d, round(x), round(y)]).show_positioned();
            let (mut items, mut codes) = (show.items(), Vec::new());
            for (glyph, text) in &run.glyphs {
                // The pen is in thousandths of an em.
                let (id, back) = (subset.add(glyph.id, text), (pen - 1000.0 * glyph.x).round());
                if back != 0.0 {
                    items.show(Str(&std::mem::take(&mut codes))).adjust(back);
                }
                codes.extend(id.to_be_bytes());
                pen += 1000.0 * subset.advance(id.into()) as f32 / UNITS_PER_EM as f32 - back;
            }
            items.show(Str(&codes));
            items.finish();
        }
        self.content.end_text();
    }
}
