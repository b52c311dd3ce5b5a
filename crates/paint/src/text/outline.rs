//! Reads glyphs' outlines.

use super::Face;
use glam::{Vec2, vec2};
use skrifa::{DrawMemory, HintOptions, PathSink, RasterTarget, ScalerFont};

/// How far a faux italic leans, as DejaVu's oblique does: the tangent of 11 degrees.
const SLANT: f32 = 0.194;
/// How far a faux bold moves each edge outwards, in ems.
const EMBOLDEN: f32 = 1.0 / 56.0;

/// A step along an [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineVerb {
    /// Starts a contour at one point.
    Move,
    /// A line to one point.
    Line,
    /// A quadratic curve, which takes two points.
    Quad,
    /// A cubic curve, which takes three.
    Cubic,
    /// Ends a contour.
    Close,
}

/// A glyph's contours, to be filled by the non-zero rule. The origin is on the baseline, and y is up.
#[derive(Default)]
pub struct Outline {
    verbs: Vec<OutlineVerb>,
    points: Vec<Vec2>,
    /// The index in `points` at which each contour starts.
    starts: Vec<usize>,
}

impl Outline {
    /// Returns each step, with its points.
    pub fn steps(&self) -> impl Iterator<Item = (OutlineVerb, &[Vec2])> {
        let mut rest = &self.points[..];
        self.verbs.iter().map(move |&verb| {
            let count = [1, 1, 2, 3, 0][verb as usize];
            (verb, rest.split_off(..count).unwrap_or_default())
        })
    }

    /// Returns how far it reaches from the origin along either axis.
    pub fn extent(&self) -> f32 {
        self.points.iter().fold(0.0, |extent, point| point.abs().max_element().max(extent))
    }

    fn push<const N: usize>(&mut self, verb: OutlineVerb, points: [Vec2; N]) {
        self.verbs.push(verb);
        self.points.extend(points);
    }

    /// Moves every edge of the control polygon outwards by `distance`.
    fn embolden(&mut self, distance: f32) {
        let original = self.points.clone();
        let ends = self.starts.iter().copied().skip(1).chain([original.len()]);
        let contours = Vec::from_iter(self.starts.iter().zip(ends).map(|(&start, end)| start..end));
        let area = |contour: &[Vec2]| -> f32 {
            contour.iter().zip(contour.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum()
        };
        // TrueType's outer contours run clockwise, and PostScript's counter-clockwise.
        let outwards = -contours.iter().map(|it| area(&original[it.clone()])).sum::<f32>().signum();
        for range in contours {
            let contour = &original[range.clone()];
            for (index, point) in self.points[range].iter_mut().enumerate() {
                // A few steps pass over points that coincide.
                let towards = |step: usize| {
                    let others =
                        (1..4).map(|count| contour[(index + count * step) % contour.len()]);
                    others
                        .filter_map(|other| (other - *point).try_normalize())
                        .next()
                        .unwrap_or_default()
                };
                let (incoming, outgoing) = (-towards(contour.len() - 1), towards(1));
                // The limit keeps the miter of a sharp corner short.
                let miter = (incoming + outgoing).perp() / (1.0 + incoming.dot(outgoing)).max(0.5);
                *point += miter * outwards * distance;
            }
        }
    }
}

impl PathSink for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.starts.push(self.points.len());
        self.push(OutlineVerb::Move, [vec2(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.push(OutlineVerb::Line, [vec2(x, y)]);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.push(OutlineVerb::Quad, [vec2(cx, cy), vec2(x, y)]);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.push(OutlineVerb::Cubic, [vec2(cx0, cy0), vec2(cx1, cy1), vec2(x, y)]);
    }

    fn close(&mut self) {
        self.push(OutlineVerb::Close, []);
    }
}

/// Reads one face's outlines at one size.
pub struct Scaler {
    font: ScalerFont,
    /// From what `font` gives to the size that is wanted.
    scale: f32,
    embolden: Option<f32>,
    slant: f32,
}

impl Scaler {
    /// `size` is that of an em. Hinting moves horizontal edges onto whole units.
    pub fn new(face: &Face, size: f32, hinted: bool) -> Self {
        let font = face.instance.clone();
        let (font, scale) = match hinted {
            true => {
                let options = HintOptions::interpreter().with_target(RasterTarget::Lcd);
                (ScalerFont::hinted(font, size, options.with_preserve_linear_metrics(true)), 1.0)
            }
            false => (ScalerFont::unhinted(font, None), size * face.unit),
        };
        let slant = if face.is_faux_italic { SLANT } else { 0.0 };
        Self { font, scale, embolden: face.is_faux_bold.then_some(EMBOLDEN * size), slant }
    }

    /// Returns `None` if the glyph is missing or damaged.
    pub fn outline(&self, glyph: u16) -> Option<Outline> {
        let mut outline = Outline::default();
        self.font.outline(glyph.into())?.draw(DrawMemory::Scratch, &mut outline).ok()?;
        outline.points.iter_mut().for_each(|point| *point *= self.scale);
        self.embolden.into_iter().for_each(|distance| outline.embolden(distance));
        outline.points.iter_mut().for_each(|point| point.x += point.y * self.slant);
        Some(outline)
    }
}
