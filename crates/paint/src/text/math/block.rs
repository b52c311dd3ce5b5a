//! [`Block`], a part of a formula that has been laid out. Lengths are in ems of the whole text, from
//! the start of the block's baseline, with y down.

use crate::Font;
use crate::text::Scaler;
use crate::text::weight::Style;
use glam::{DVec2, dvec2};

pub(super) const RULE_WIDTH: f64 = 0.06;

#[derive(Default)]
pub(crate) struct Block {
    pub(super) pieces: Vec<Piece>,
    /// Polylines, such as a fraction's bar.
    pub(super) rules: Vec<Vec<DVec2>>,
    pub width: f64,
    /// How far its ink reaches above the baseline, and below.
    pub(super) ascent: f64,
    pub(super) descent: f64,
    /// Whether it ends in a slanted letter.
    pub(super) is_italic: bool,
}

pub(super) struct Piece {
    pub text: String,
    pub style: Style,
    pub origin: DVec2,
    pub size: f64,
}

impl Block {
    pub(super) fn space(width: f64) -> Self {
        Self { width, ..Self::default() }
    }

    pub(super) fn text(font: &Font, text: &str, style: Style, size: f64) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let font = font.styled(style);
        let mut layouter = font.layouter();
        let line = layouter.shaped(text);
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        for run in &line.runs {
            let scaler = Scaler::new(&run.face, 1.0, false);
            for outline in
                line.glyphs[run.glyphs.clone()].iter().filter_map(|it| scaler.outline(it.id))
            {
                for point in outline.steps().flat_map(|(_, points)| points) {
                    (low, high) = (low.min(point.y - run.y), high.max(point.y - run.y));
                }
            }
        }
        let [width, ascent, descent] = [line.width, high, -low]
            .map(|it| if it.is_finite() { f64::from(it) * size } else { 0.0 });
        let pieces = vec![Piece { text: text.into(), style, origin: DVec2::ZERO, size }];
        Self {
            pieces,
            rules: vec![],
            width,
            ascent,
            descent,
            is_italic: style.italic == Some(true),
        }
    }

    /// Adds `other` with the start of its baseline at `origin`. The width does not change.
    pub(super) fn place(&mut self, mut other: Self, origin: DVec2) {
        other.pieces.iter_mut().for_each(|piece| piece.origin += origin);
        other.rules.iter_mut().flatten().for_each(|point| *point += origin);
        self.pieces.append(&mut other.pieces);
        self.rules.append(&mut other.rules);
        self.ascent = self.ascent.max(other.ascent - origin.y);
        self.descent = self.descent.max(other.descent + origin.y);
    }

    /// As [`place`](Self::place), with `other` centred across this block.
    pub(super) fn center(&mut self, other: Self, y: f64) {
        let x = (self.width - other.width) / 2.0;
        self.place(other, dvec2(x, y));
    }

    pub(super) fn append(&mut self, other: Self) {
        let origin = dvec2(self.width, 0.0);
        (self.width, self.is_italic) = (self.width + other.width, other.is_italic);
        self.place(other, origin);
    }

    pub(super) fn add_rule(&mut self, points: &[[f64; 2]]) {
        for &[_, y] in points {
            self.ascent = self.ascent.max(RULE_WIDTH / 2.0 - y);
            self.descent = self.descent.max(RULE_WIDTH / 2.0 + y);
        }
        self.rules.push(points.iter().copied().map(DVec2::from).collect());
    }
}
