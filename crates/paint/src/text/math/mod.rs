//! Formulas in text, such as `$\omega_z$`. They are set in the text's own font.

mod block;
mod typesetter;

use super::record::TextOptions;
use super::weight::Style;
use super::{Align, Font, VAlign};
use crate::list::{Action, PathDraw, PathStyle, StrokeStyle};
use crate::{Canvas, Cap, Join, Size};
pub(super) use block::Block;
use glam::{DAffine2, DMat2, DVec2, dvec2};
use glisk_core::lock;
use std::ops::Range;
use std::sync::Arc;

/// Returns each formula of a line, with its dollar signs. Prices and shell variables are not taken
/// for formulas.
pub(super) fn formulas(line: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let signs = line.match_indices('$').map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\'));
    let mut open = None;
    signs.filter_map(move |close| {
        let start = open.replace(close)?;
        let (before, tex, after) = (&line[..start], &line[start + 1..close], &line[close + 1..]);
        let is_tight = !tex.is_empty() && tex.trim() == tex;
        let is_word = before.ends_with(|it: char| it.is_ascii_alphanumeric())
            || after.starts_with(|it: char| it.is_ascii_alphanumeric());
        let is_formula = match tex.find(['\\', '^', '_']) {
            _ if tex.contains('\\') => true,
            Some(_) => {
                is_tight && !tex.ends_with(['/', ':', '_', '^', ',', '-']) || tex.ends_with("^-")
            }
            None => is_tight && !is_word,
        };
        is_formula.then(|| {
            open = None;
            start..close + 1
        })
    })
}

#[inline]
pub(super) fn has_formula(text: &str) -> bool {
    text.as_bytes().contains(&b'$') && text.split('\n').any(|it| formulas(it).next().is_some())
}

impl Font {
    /// Lays out one line. A formula that cannot be read is shown as it was typed.
    pub(super) fn math_line(&self, line: &str) -> Arc<Block> {
        let mut cache = lock(&self.0.math_lines);
        let (block, is_known) = cache.entry(line);
        if !is_known {
            let words =
                |text: &str| Block::text(self, &text.replace("\\$", "$"), Style::default(), 1.0);
            let (mut whole, mut end) = (Block::default(), 0);
            for formula in formulas(line) {
                let tex = &line[formula.start + 1..formula.end - 1];
                let Some(set) = typesetter::typeset(self, tex) else { continue };
                whole.append(words(&line[end..formula.start]));
                whole.append(set);
                end = formula.end;
            }
            whole.append(words(&line[end..]));
            *block = Arc::new(whole);
        }
        block.clone()
    }

    /// Returns each line with its baseline, and the height of them all, in ems from the top. A tall
    /// formula makes room for itself.
    pub(super) fn math_lines(&self, text: &str) -> (Vec<(Arc<Block>, f64)>, f64) {
        let face = &self.0.face;
        let (gap, mut bottom) = (f64::from(face.line_height - face.height(1)), None);
        let lines = Vec::from_iter(text.split('\n').map(|line| {
            let block = self.math_line(line);
            let baseline = bottom.map_or(0.0, |it| it + gap) + block.ascent.max(face.ascent.into());
            bottom = Some(baseline + block.descent.max(face.descent.into()));
            (block, baseline)
        }));
        (lines, bottom.unwrap_or_default())
    }
}

impl Canvas {
    /// `axes` are the text's, and an em along each is `size` device pixels.
    #[cold]
    pub(super) fn record_math(
        &mut self,
        text: &str,
        options: &TextOptions,
        axes: DMat2,
        size: f64,
    ) {
        let (lines, height) = options.font.math_lines(text);
        let (first, last) = (lines[0].1, lines[lines.len() - 1].1);
        let top = match options.align.1 {
            VAlign::Top => 0.0,
            VAlign::Middle => (f64::from(options.font.0.face.cap_height) - first - last) / 2.0,
            VAlign::Baseline => -first,
            VAlign::Bottom => -height,
        };
        for (block, baseline) in lines {
            let start =
                dvec2(-block.width * f64::from(options.align.0 as u8) / 2.0, top + baseline);
            // Glyphs are snapped to pixels, so each part keeps a whole distance from the baseline.
            let origin = (options.position + axes * start * size).round();
            let to_pixels = DAffine2::from_mat2_translation(axes * size, origin);
            for piece in &block.pieces {
                let size = match options.size {
                    Size::Pixels(size) => Size::Pixels(size * piece.size),
                    Size::World(size) => Size::World(size * piece.size),
                };
                let (position, style) = (to_pixels.transform_point2(piece.origin), piece.style);
                let align = (Align::Left, VAlign::Baseline);
                let plain = TextOptions { position, style, size, align, math: false, ..*options };
                self.record_text(&piece.text, &plain);
            }
            block.rules.iter().for_each(|rule| self.record_rule(rule, to_pixels, options, size));
        }
    }

    fn record_rule(
        &mut self,
        points: &[DVec2],
        to_pixels: DAffine2,
        options: &TextOptions,
        size: f64,
    ) {
        let range = self.list.path_data.add(to_pixels, |path| path.lines(points));
        let (width, join, cap) = (block::RULE_WIDTH * size, Join::Round, Cap::Butt);
        let style = PathStyle::Stroke(StrokeStyle { width, join, cap, dash: None });
        self.list.paths.push(PathDraw { range, style, color: options.color, gradient: None });
        self.add_command(Action::Path(self.list.paths.len() - 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_and_variables_are_not_formulas() {
        for plain in
            ["$5 to $9", "$5-$9", "5$/9$", "$HOME/$USER", "$A_B/$C", "$$", r"\$a\$", "a$b$c"]
        {
            assert!(!has_formula(plain), "{plain}");
        }
        for (line, tex) in [("m$^2$", "$^2$"), (r"$\mu$m", r"$\mu$"), ("$5 at $x$", "$x$")] {
            assert_eq!(Vec::from_iter(formulas(line).map(|it| &line[it])), [tex]);
        }
    }

    #[test]
    fn no_string_of_tex_panics_or_hangs() {
        let parts = r"\frac \sqrt [ ] { } ^ _ \left \right ( ) . \hat \def \a % # & \\ x 1 \text \not é \begin{cases} \, \mathbf \color \hspace ' \big \char \binom \kern \genfrac \operatorname \begin{array} \end{array} \textcolor \ em 漢 * ` \left( \right)";
        let (parts, mut random) = (Vec::from_iter(parts.split(' ')), fastrand::Rng::with_seed(1));
        for _ in 0..20_000 {
            let tex = String::from_iter(
                (0..random.usize(..8)).map(|_| parts[random.usize(..parts.len())]),
            );
            assert!(Font::built_in().measure(&format!("${tex}$"), 1).is_finite(), "{tex}");
        }
        let deep = format!("${}x{}$", r"\sqrt{".repeat(100_000), "}".repeat(100_000));
        assert!(Font::built_in().measure(&deep, 1).x > 1e5);
    }
}
