//! Word wrapping.

use super::Font;
use super::layout::Layouter;
use super::shape::FIRST_RIGHT_TO_LEFT;
use crate::Scalar;
use std::cell::Cell;
use std::ops::Range;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

const SOFT_HYPHEN: char = '\u{ad}';

impl Font {
    /// Returns `text` with a `\n` inserted wherever a line would be wider than `width`, at a font
    /// size of `size`.
    ///
    /// Lines break where Unicode allows, such as after a space or a hyphen. A word is broken only
    /// if it is wider than a whole line. Every line has at least one character. A soft hyphen at a
    /// break becomes a hyphen, and a line may gain an invisible mark that keeps its direction.
    ///
    /// ```
    /// # use glisk_paint::Font;
    /// let font = Font::default();
    /// let lines = font.wrap("Tap a picture for more", 16, 120);
    /// assert_eq!(lines, "Tap a picture\nfor more");
    /// let height = font.measure(&lines, 16).y;
    /// ```
    pub fn wrap(&self, text: &str, size: impl Scalar, width: impl Scalar) -> String {
        let mut lines = String::new();
        let ems = width.to_f64() / size.to_f64();
        match super::math::has_formula(text) {
            true => self.wrap_math(text, ems, &mut lines),
            false => self.layouter().wrap(text, ems, &mut lines),
        }
        lines
    }

    /// Breaks lines only at the spaces outside formulas. `width` is in ems.
    pub(super) fn wrap_math(&self, text: &str, width: f64, lines: &mut String) {
        for paragraph in text.split('\n') {
            let formulas = Vec::from_iter(super::math::formulas(paragraph));
            let is_outside = |at: &usize| {
                formulas
                    .get(formulas.partition_point(|it| it.end <= *at))
                    .is_none_or(|it| it.start > *at)
            };
            let spaces = paragraph.match_indices(' ').map(|(at, _)| at).filter(is_outside);
            let (mut start, mut end) = (0, 0);
            for next in spaces.chain([paragraph.len()]) {
                if end > start && self.math_line(&paragraph[start..next]).width > width + 1e-4 {
                    lines.extend([&paragraph[start..end], "\n"]);
                    start = end + 1;
                }
                end = next;
            }
            lines.extend([&paragraph[start..], "\n"]);
        }
        lines.pop();
    }
}

impl Layouter {
    /// Appends the wrapped text to `lines`. `width` is in ems.
    pub(super) fn wrap(&mut self, text: &str, width: f64, lines: &mut String) {
        let mut cache = std::mem::take(&mut self.wrapped);
        for paragraph in text.split('\n') {
            let ((known_width, wrapped), is_known) = cache.entry(paragraph);
            if !is_known || *known_width != width {
                wrapped.clear();
                // Text must fit in the width that `measure` gave for it, whatever the rounding.
                self.wrap_paragraph(paragraph.trim_end(), width + 1e-4, wrapped);
                *known_width = width;
            }
            lines.extend([wrapped, "\n"]);
        }
        lines.pop();
        self.wrapped = cache;
    }

    /// Shaping changes with where a line ends, so each line that might be chosen is measured itself.
    fn wrap_paragraph(&mut self, text: &str, width: f64, lines: &mut String) {
        thread_local!(static SCRATCH: Cell<[Vec<usize>; 2]> = Cell::default());
        // Where a line may end if it must, and where it should.
        let [mut ends, mut breaks] = SCRATCH.take();
        ends.splice(.., text.grapheme_indices(true).map(|(start, it)| start + it.len()));
        breaks.splice(.., unicode_linebreak::linebreaks(text).map(|(end, _)| end));
        let has_directions = text.chars().any(|character| character >= FIRST_RIGHT_TO_LEFT);
        let bidi = has_directions.then(|| ParagraphBidiInfo::new(text, None));
        let mut start = 0;
        while start < text.len() {
            let line_start = lines.len();
            let write = |end: usize, lines: &mut String| {
                lines.truncate(line_start);
                write_line(text, start..end, bidi.as_ref(), lines);
            };
            let mut fits = |end: usize| {
                write(end, lines);
                width.is_nan() || f64::from(self.trial_width(&lines[line_start..])) <= width
            };
            let first_letter = text.len() - text[start..].trim_start().len();
            let ends = &ends[ends.partition_point(|&end| end <= first_letter)..];
            let longest = ends[count_while(ends, &mut fits).saturating_sub(1)];
            // Spaces may hang past the edge.
            let longest = text.len() - text[longest..].trim_start().len();
            let allowed = breaks[..breaks.partition_point(|&end| end <= longest)].iter().rev();
            let allowed =
                allowed.copied().take_while(|&end| end > first_letter).find(|&end| fits(end));
            let end = allowed.unwrap_or(longest);
            write(end, lines);
            lines.extend((end < text.len()).then_some('\n'));
            start = end;
        }
        SCRATCH.set([ends, breaks]);
    }
}

/// Counts the leading `items` that pass `test`. It tests few, and none far beyond those.
fn count_while(items: &[usize], mut test: impl FnMut(usize) -> bool) -> usize {
    let (mut passed, mut next) = (0, 32);
    while next < items.len() && test(items[next - 1]) {
        (passed, next) = (next, 2 * next);
    }
    passed + items[passed..next.min(items.len())].partition_point(|&item| test(item))
}

/// Appends part of a paragraph as a line of its own. Invisible marks keep its directions as they
/// were in the paragraph.
fn write_line(
    text: &str,
    part: Range<usize>,
    bidi: Option<&ParagraphBidiInfo>,
    lines: &mut String,
) {
    let line = text[part.clone()].trim_end();
    let hyphenated = line.strip_suffix(SOFT_HYPHEN).filter(|_| part.end < text.len());
    let [before, after] = bidi.map_or([[""; 3]; 2], |bidi| {
        let mark = |level: Level| if level.is_rtl() { "\u{200f}" } else { "\u{200e}" };
        let base = bidi.paragraph_level;
        let is_read_wrongly = super::is_right_to_left(line) != base.is_rtl();
        // Punctuation at a line's end takes the paragraph's direction, unless a mark follows it.
        let edge = |found: Option<(usize, char)>| {
            let level = found
                .filter(|(_, it)| !it.is_alphanumeric())
                .map(|(at, _)| bidi.levels[part.start + at]);
            level.filter(|level| level.is_rtl() != base.is_rtl()).map_or("", mark)
        };
        let first = edge(line.char_indices().next());
        // The order of a number's parts depends on the last letter before it.
        let is_letter =
            |class: &&BidiClass| matches!(class, BidiClass::L | BidiClass::R | BidiClass::AL);
        let (earlier, own) = bidi.original_classes[..part.end].split_at(part.start);
        let has_number = own.iter().take_while(|it| !is_letter(it)).any(|it| *it == BidiClass::EN);
        let letter = match has_number.then(|| earlier.iter().rfind(is_letter)).flatten() {
            Some(BidiClass::AL) => "\u{61c}",
            Some(BidiClass::R) => "\u{200f}",
            Some(_) => "\u{200e}",
            None => "",
        };
        let needs_lead = is_read_wrongly || !first.is_empty() || !letter.is_empty();
        let lead = if needs_lead { mark(base) } else { "" };
        [[lead, first, letter], [edge(line.char_indices().next_back()), "", ""]]
    });
    lines.extend(before);
    lines.extend(hyphenated.map_or([line, ""], |word| [word, "-"]));
    lines.extend(after);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wraps to the width of `sample`.
    fn wrap(text: &str, sample: &str) -> String {
        let font = Font::default();
        font.wrap(text, 20, font.measure(sample, 20).x)
    }

    #[test]
    fn lines_break_where_a_reader_expects() {
        assert_eq!(wrap("one two   six ten", "one two"), "one two\nsix ten");
        assert_eq!(wrap("a well-known fact", "a well-kn"), "a well-\nknown\nfact");
        assert_eq!(wrap("go 10\u{a0}km", "10 km "), "go\n10\u{a0}km");
        assert_eq!(wrap("  an indent\r\n\r\nstays\n", "  indent "), "  an\nindent\n\nstays\n");
        assert_eq!(wrap("a 00000000 b", "000"), "a\n000\n000\n00\nb");
        assert_eq!(wrap(" e\u{301}e\u{301}", ""), " e\u{301}\ne\u{301}");
        assert_eq!(wrap("", "x"), "");
        assert_eq!(wrap("Wasser\u{ad}druck", "Wasser-"), "Wasser-\ndruck");
        assert_eq!(wrap("a Wasser\u{ad}druck", "a Wasser"), "a\nWasser-\ndruck");
        assert_eq!(wrap("Wasser\u{ad}druck", "Wasserdruck"), "Wasser\u{ad}druck");
    }

    #[test]
    fn a_line_keeps_the_directions_of_its_paragraph() {
        let (rtl, ltr) = ('\u{200f}', '\u{200e}');
        assert_eq!(wrap("שלום one, two!", "one,o"), format!("שלום\n{rtl}one,{ltr}\n{rtl}two!"));
        assert_eq!(wrap("Hello שלום!", "Hello o"), format!("Hello\n{ltr}שלום!"));
    }

    #[test]
    fn every_line_fits_and_no_letter_is_lost() {
        let (font, mut rng) = (Font::default(), fastrand::Rng::with_seed(1));
        let alphabet: Vec<char> = "AVWToifl.,-/(éω   \n".chars().collect();
        for _ in 0..300 {
            let text: String = (0..80).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
            let width = 40.0 + 200.0 * rng.f64();
            let lines = font.wrap(&text, 16, width);
            assert!(font.measure(&lines, 16).x < width + 0.01, "{text:?} in {width}");
            let letters = |text: &str| text.replace(char::is_whitespace, "");
            assert_eq!(letters(&lines), letters(&text));
        }
    }
}
