//! Paints a glyph of a `COLR` table, of version 0 or 1: layers of outlines filled with colours and
//! gradients.

use super::Face;
use super::outline::{OutlineVerb, Scaler};
use crate::canvas::{Raster, straight_image};
use crate::{Color, Rect, Texture};
use skrifa::GlyphId;
use skrifa::font::glyph::color::{self, Brush, ColorStop, CompositeMode, Extend, PaintSink};
use skrifa::raw::types::{BoundingBox, Matrix};
use tiny_skia::{BlendMode, FillRule, Mask, Path, PathBuilder, Pixmap, Point, Shader, Transform};

/// The palette index that stands for the text's colour.
const FOREGROUND: u16 = 0xffff;
/// A glyph is cut off this many ems from its origin.
const MAX_EXTENT: f32 = 3.0;
/// A damaged glyph could ask for any amount of work. It gets this many clips, fills and layers.
const MAX_STEPS: u32 = 8192;

/// Returns `None` if the table has no such glyph. `size` is that of an em, in pixels.
pub(super) fn paint(face: &Face, glyph: u16, size: f32, foreground: Color) -> Option<Raster> {
    let glyph = face.instance.color_glyphs().get(glyph.into())?;
    let (extents, scale) = (glyph.extents().ok()?, size * face.unit);
    let limit = |units: f32| (units * scale).clamp(-MAX_EXTENT * size, MAX_EXTENT * size);
    let [left, top] = [extents.x_bearing, -extents.y_bearing].map(|it| limit(it).floor());
    let corner = [extents.x_bearing + extents.width, extents.height - extents.y_bearing];
    let [right, bottom] = corner.map(|it| limit(it).ceil());
    let mut painter = Painter {
        scaler: Scaler::new(face, face.unit.recip(), false),
        palette: face.instance.palettes().get(0).map_or(&[], |palette| palette.colors()),
        foreground,
        layers: vec![Pixmap::new((right - left) as u32, (bottom - top) as u32)?],
        transforms: vec![Transform::from_row(scale, 0.0, 0.0, -scale, -left, -top)],
        clips: Vec::new(),
        steps: 0,
    };
    glyph.paint(&mut painter).ok()?;
    let texture = Texture::new(straight_image(painter.layers.first()?));
    Some(Raster { texture, rect: Rect::between([left, top], [right, bottom]) })
}

/// Each of its stacks has the current entry last.
struct Painter<'a> {
    /// Gives font units.
    scaler: Scaler,
    palette: &'a [color::Color],
    foreground: Color,
    layers: Vec<Pixmap>,
    transforms: Vec<Transform>,
    clips: Vec<Mask>,
    steps: u32,
}

impl Painter<'_> {
    fn take_step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MAX_STEPS
    }

    fn transform(&self) -> Transform {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn path(&self, glyph: GlyphId) -> Option<Path> {
        let mut path = PathBuilder::new();
        for (verb, at) in self.scaler.outline(glyph.to_u32().try_into().ok()?)?.steps() {
            match verb {
                OutlineVerb::Move => path.move_to(at[0].x, at[0].y),
                OutlineVerb::Line => path.line_to(at[0].x, at[0].y),
                OutlineVerb::Quad => path.quad_to(at[0].x, at[0].y, at[1].x, at[1].y),
                OutlineVerb::Cubic => {
                    path.cubic_to(at[0].x, at[0].y, at[1].x, at[1].y, at[2].x, at[2].y)
                }
                OutlineVerb::Close => path.close(),
            }
        }
        path.finish()
    }

    /// With no path, nothing is left unclipped.
    fn push_clip(&mut self, path: Option<Path>) {
        if !self.take_step() {
            return;
        }
        let mut mask =
            Mask::new(self.layers[0].width(), self.layers[0].height()).expect("it has pixels");
        path.iter()
            .for_each(|path| mask.fill_path(path, FillRule::Winding, true, self.transform()));
        let outer = self.clips.last().map_or(&[][..], Mask::data);
        for (inner, &outer) in mask.data_mut().iter_mut().zip(outer) {
            *inner = outer.min(*inner);
        }
        self.clips.push(mask);
    }

    fn color(&self, index: u16, alpha: f32) -> tiny_skia::Color {
        let Color { r, g, b, a } = match self.palette.get(usize::from(index)) {
            Some(it) if index != FOREGROUND => [it.red, it.green, it.blue, it.alpha].into(),
            _ => self.foreground,
        };
        let mut color = tiny_skia::Color::from_rgba8(r, g, b, a);
        color.apply_opacity(alpha);
        color
    }

    fn shader(&self, brush: Brush) -> Option<Shader<'static>> {
        use tiny_skia::{GradientStop, LinearGradient, RadialGradient, SpreadMode, SweepGradient};
        let stop =
            |it: &ColorStop| GradientStop::new(it.offset, self.color(it.palette_index, it.alpha));
        let stops = |stops: &[ColorStop]| stops.iter().map(stop).collect();
        let point = |it: skrifa::raw::types::Point<f32>| Point::from_xy(it.x, it.y);
        let spread = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        let transform = self.transform();
        match brush {
            Brush::Solid { palette_index, alpha } => {
                Some(Shader::SolidColor(self.color(palette_index, alpha)))
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => LinearGradient::new(
                point(p0),
                point(p1),
                stops(color_stops),
                spread(extend),
                transform,
            ),
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let (stops, [r0, r1]) = (stops(color_stops), [r0.max(0.0), r1.max(0.0)]);
                RadialGradient::new(point(c0), r0, point(c1), r1, stops, spread(extend), transform)
            }
            // The angles run clockwise, and y is up.
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                let (center, transform) =
                    (Point::from_xy(c0.x, -c0.y), transform.pre_scale(1.0, -1.0));
                SweepGradient::new(
                    center,
                    start_angle,
                    end_angle,
                    stops(color_stops),
                    spread(extend),
                    transform,
                )
            }
        }
    }
}

impl PaintSink for Painter<'_> {
    fn push_transform(&mut self, Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) {
        self.transforms
            .push(self.transform().pre_concat(Transform::from_row(xx, yx, xy, yy, dx, dy)));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(self.path(glyph));
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        self.push_clip(
            tiny_skia::Rect::from_ltrb(x_min, y_min, x_max, y_max).map(PathBuilder::from_rect),
        );
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        let Some(shader) = self.shader(brush).filter(|_| self.take_step()) else { return };
        let layer = self.layers.last_mut().expect("the first layer is never popped");
        let all = tiny_skia::Rect::from_xywh(0.0, 0.0, layer.width() as f32, layer.height() as f32);
        let paint = tiny_skia::Paint { shader, anti_alias: false, ..Default::default() };
        layer.fill_rect(
            all.expect("it has pixels"),
            &paint,
            Transform::identity(),
            self.clips.last(),
        );
    }

    fn push_layer(&mut self, _mode: CompositeMode) {
        if self.take_step() {
            self.layers.extend(Pixmap::new(self.layers[0].width(), self.layers[0].height()));
        }
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        use BlendMode::*;
        /// In the order of the table's numbers.
        const MODES: [BlendMode; 28] = [
            Clear,
            Source,
            Destination,
            SourceOver,
            DestinationOver,
            SourceIn,
            DestinationIn,
            SourceOut,
            DestinationOut,
            SourceAtop,
            DestinationAtop,
            Xor,
            Plus,
            Screen,
            Overlay,
            Darken,
            Lighten,
            ColorDodge,
            ColorBurn,
            HardLight,
            SoftLight,
            Difference,
            Exclusion,
            Multiply,
            Hue,
            Saturation,
            Color,
            Luminosity,
        ];
        if let [.., below, top] = &mut self.layers[..] {
            let blend_mode = MODES.get(mode as usize).copied().unwrap_or(SourceOver);
            let paint = tiny_skia::PixmapPaint { blend_mode, ..Default::default() };
            below.draw_pixmap(0, 0, top.as_ref(), &paint, Transform::identity(), None);
            self.layers.pop();
        }
    }
}
