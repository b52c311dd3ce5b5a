//! Lays out TeX in its inline style. The fonts have no tables for mathematics, so the proportions are
//! fixed.

use super::block::{Block, RULE_WIDTH};
use crate::text::weight::Style;
use crate::{Font, Weight};
use glam::dvec2;
use pulldown_latex::event::{
    Content, DelimiterType, DimensionUnit, Event, Font as MathFont, Grouping, ScriptPosition,
    ScriptType, StateChange, Visual,
};
use pulldown_latex::{Parser, Storage};

/// A longer formula, in bytes, is shown as it was typed. That also bounds the nesting.
const MAX_LENGTH: usize = 1000;
/// The height of a minus sign and of a fraction's bar, in ems.
const AXIS: f64 = 0.31;

/// Returns `None` for what is not valid TeX, or needs more than one line.
pub(super) fn typeset(font: &Font, tex: &str) -> Option<Block> {
    // A macro could expand for ever, and the parser panics on some arguments of `\char`.
    let refused =
        ["\\char", "\\def", "\\gdef", "\\edef", "\\xdef", "\\let", "\\futurelet", "command"];
    if tex.len() > MAX_LENGTH || refused.iter().any(|word| tex.contains(word)) {
        return None;
    }
    // In a label, a percent sign starts no comment.
    let (tex, storage) = (tex.replace("\\%", "%").replace('%', "\\%"), Storage::new());
    // matplotlib's users expect these two as well.
    let tex = tex.replace("\\AA", "Å").replace("\\degree", "°");
    let events: Vec<Event> = Parser::new(&tex, &storage).collect::<Result<_, _>>().ok()?;
    Typesetter { font, events: events.into_iter() }.row(State { size: 1.0, font: None })
}

#[derive(Clone, Copy)]
struct State {
    size: f64,
    font: Option<MathFont>,
}

impl State {
    fn script(self) -> Self {
        Self { size: (self.size * 0.72).max(0.55), ..self }
    }
}

struct Typesetter<'a> {
    font: &'a Font,
    events: std::vec::IntoIter<Event<'a>>,
}

impl<'a> Typesetter<'a> {
    /// Reads to the end of the current group.
    fn row(&mut self, mut state: State) -> Option<Block> {
        let (mut row, mut has_operand, mut follows_name) = (Block::default(), false, false);
        while let Some(event) = self.events.next().filter(|event| *event != Event::End) {
            // A script is spaced as its base is.
            let base = match event {
                Event::Script { .. } => self.events.as_slice().first()?.clone(),
                Event::StateChange(StateChange::Font(font)) => {
                    state.font = font;
                    continue;
                }
                _ => event.clone(),
            };
            let content = if let Event::Content(content) = base { Some(content) } else { None };
            let opens = matches!(content, Some(Content::Delimiter { ty: DelimiterType::Open, .. }));
            let is_name = matches!(content, Some(Content::Function(_) | Content::LargeOp { .. }));
            let (before, after, is_operand) = match content {
                Some(Content::Relation { .. }) => (0.2, 0.2, false),
                Some(Content::BinaryOp { .. }) if has_operand => (0.14, 0.14, false),
                Some(Content::BinaryOp { .. }) => (0.0, 0.0, false),
                Some(Content::Punctuation(',' | ';')) => (0.0, 0.17, false),
                Some(Content::Ordinary { content: '′', .. }) if row.is_italic => {
                    (0.12, 0.0, true)
                }
                _ if is_name => (if has_operand { 0.17 } else { 0.0 }, 0.0, false),
                _ => (if follows_name && !opens { 0.17 } else { 0.0 }, 0.0, !opens),
            };
            let spacing = if state.size < 1.0 { 0.0 } else { 1.0 };
            row.width += if row.pieces.is_empty() { 0.0 } else { before * spacing };
            row.append(self.element(event, state)?);
            row.width += if self.events.as_slice().is_empty() { 0.0 } else { after * spacing };
            (has_operand, follows_name) = (is_operand, is_name);
        }
        Some(row)
    }

    fn next(&mut self, state: State) -> Option<Block> {
        let event = self.events.next()?;
        self.element(event, state)
    }

    fn element(&mut self, event: Event<'a>, state: State) -> Option<Block> {
        let size = state.size;
        Some(match event {
            Event::Content(content) => self.content(content, state),
            Event::Begin(Grouping::Normal) => self.row(state)?,
            Event::Begin(Grouping::LeftRight(left, right)) => {
                let inside = self.row(state)?;
                let reach = (inside.ascent - AXIS * size).max(inside.descent + AXIS * size);
                let mut whole = self.delimiter(left, reach, size);
                whole.append(inside);
                whole.append(self.delimiter(right, reach, size));
                whole
            }
            Event::Visual(Visual::Fraction(bar)) => {
                let parts = [self.next(state.script())?, self.next(state.script())?];
                fraction(parts, bar.is_none_or(|bar| bar.value > 0.0), size)
            }
            Event::Visual(Visual::SquareRoot) => root(self.next(state)?, Block::default(), size),
            Event::Visual(Visual::Root) => {
                root(self.next(state)?, self.next(state.script().script())?, size)
            }
            Event::Visual(Visual::Negation) => {
                let mut block = self.next(state)?;
                block.center(self.upright("/", size), 0.0);
                block
            }
            Event::Script { ty, position } => self.scripts(ty, position, state)?,
            Event::Space { width, .. } => Block::space(width.map_or(0.0, |width| {
                let per_em = match width.unit {
                    DimensionUnit::Em => 1.0,
                    DimensionUnit::Ex => 2.0,
                    DimensionUnit::Mu => 18.0,
                    _ => 10.0,
                };
                (f64::from(width.value) / per_em).clamp(-100.0, 100.0) * size
            })),
            Event::StateChange(_) => Block::default(),
            Event::Begin(_) | Event::End | Event::EnvironmentFlow(_) => return None,
        })
    }

    fn upright(&self, text: &str, size: f64) -> Block {
        Block::text(self.font, text, Style::default(), size)
    }

    fn content(&self, content: Content, State { size, font }: State) -> Block {
        use MathFont::*;
        let mut buffer = [0; 8];
        let (text, is_variable) = match content {
            // The parser writes a space as MathML would.
            Content::Text("&nbsp;") => (" ".into(), false),
            Content::Text(text) | Content::Number(text) | Content::Function(text) => {
                (text.into(), false)
            }
            Content::Relation { content, .. } => (
                String::from_utf8_lossy(content.encode_utf8_to_buf(&mut buffer)).into_owned(),
                false,
            ),
            Content::Ordinary { content, .. } => {
                let is_variable = content.is_ascii_alphabetic() || ('α'..='ϵ').contains(&content);
                let special = font.and_then(|font| letterlike(content, font));
                (special.unwrap_or(content).into(), is_variable && special.is_none())
            }
            Content::LargeOp { content, .. }
            | Content::BinaryOp { content, .. }
            | Content::Delimiter { content, .. }
            | Content::Punctuation(content) => (content.into(), false),
        };
        let is_bold = matches!(font, Some(Bold | BoldItalic | BoldSymbol | BoldSansSerif));
        let is_italic = matches!(font, Some(Italic | BoldItalic))
            || is_variable && matches!(font, None | Some(BoldSymbol | Script));
        let upright = match is_bold {
            // Any text may be a formula, and not every page should download a font for that.
            true if cfg!(target_family = "wasm") => {
                Style { weight: Some(Weight::BOLD), ..Style::default() }
            }
            true => Style::default().with_weight(Weight::BOLD),
            false => Style::default(),
        };
        let style = Style { italic: is_italic.then_some(true), ..upright };
        Block::text(self.font, &text, style, size)
    }

    /// A bracket that extends `reach` above and below the axis.
    fn delimiter(&self, character: Option<char>, reach: f64, size: f64) -> Block {
        let text = String::from_iter(character);
        let usual = self.upright(&text, size);
        let factor = (2.1 * reach / (usual.ascent + usual.descent).max(0.5)).max(1.0);
        let grown = self.upright(&text, size * factor);
        let (mut block, middle) = (Block::space(grown.width), (grown.ascent - grown.descent) / 2.0);
        block.center(grown, if factor > 1.0 { middle - AXIS * size } else { 0.0 });
        block
    }

    fn scripts(
        &mut self,
        kind: ScriptType,
        position: ScriptPosition,
        state: State,
    ) -> Option<Block> {
        let (mut base, size) = (self.next(state)?, state.size);
        let is_stacked = position == ScriptPosition::AboveBelow;
        if let (true, Some(&Event::Content(Content::Ordinary { content, .. }))) =
            (is_stacked, self.events.as_slice().first())
            && self.add_accent(&mut base, content, size)
        {
            return self.events.next().map(|_| base);
        }
        let mut script = |unless| match kind == unless {
            true => Some(Block::default()),
            false => self.next(state.script()),
        };
        let (below, above) = (script(ScriptType::Superscript)?, script(ScriptType::Subscript)?);
        if is_stacked {
            let mut whole = Block::space(base.width.max(below.width).max(above.width));
            let under = base.descent + below.ascent + 0.12 * size;
            let over = base.ascent + above.descent + 0.12 * size;
            [(base, 0.0), (below, under), (above, -over)]
                .into_iter()
                .for_each(|(it, y)| whole.center(it, y));
            return Some(whole);
        }
        let rise = (0.38 * size).max(base.ascent - 0.42 * size).max(above.descent + 0.15 * size);
        let clear_of_above = below.ascent + above.descent + 0.14 * size - rise;
        let drop = (0.17 * size).max(base.descent - 0.1 * size);
        let drop = if kind == ScriptType::SubSuperscript { drop.max(clear_of_above) } else { drop };
        let (x, lean) = (base.width, if base.is_italic { 0.08 * size } else { 0.0 });
        base.width += below.width.max(above.width + lean) + 0.03 * size;
        base.is_italic = false;
        for (script, origin) in [(below, dvec2(x, drop)), (above, dvec2(x + lean, -rise))] {
            if !script.pieces.is_empty() {
                base.place(script, origin);
            }
        }
        Some(base)
    }

    /// Returns false if `mark` is no accent.
    fn add_accent(&self, base: &mut Block, mark: char, size: f64) -> bool {
        let (y, gap) = (-base.ascent - 0.08 * size, 0.05 * size);
        let lean = if base.is_italic { -0.19 * y } else { 0.0 };
        let (left, right) = (lean + gap, lean + base.width - gap);
        let glyph = match mark {
            '^' => 'ˆ',
            '~' => '˜',
            '´' | '`' | '˘' | 'ˇ' | '˙' | '¨' | '˚' | '→' => mark,
            '‾' | '_' => {
                let y = if mark == '_' { base.descent + 0.12 * size } else { y - RULE_WIDTH };
                base.add_rule(&[[left, y], [right, y]]);
                return true;
            }
            _ => return false,
        };
        let accent =
            self.upright(&String::from(glyph), if mark == '→' { 0.65 * size } else { size });
        let origin = dvec2(lean + (base.width - accent.width) / 2.0, y - accent.descent);
        base.place(accent, origin);
        true
    }
}

/// The common double-struck and script capitals, which ordinary fonts have.
fn letterlike(letter: char, font: MathFont) -> Option<char> {
    let (plain, special) = match font {
        MathFont::DoubleStruck => ("CHNPQRZ", "ℂℍℕℙℚℝℤ"),
        MathFont::Script => ("BEFHILMR", "ℬℰℱℋℐℒℳℛ"),
        _ => return None,
    };
    special.chars().nth(plain.find(letter)?)
}

fn fraction([above, below]: [Block; 2], has_bar: bool, size: f64) -> Block {
    let (axis, gap) = (-AXIS * size, 0.13 * size);
    let mut block = Block::space(above.width.max(below.width) + 0.24 * size);
    let (top, bottom) =
        (axis - gap - above.descent.max(0.0), axis + gap + below.ascent.max(0.5 * size));
    block.center(above, top);
    block.center(below, bottom);
    has_bar.then(|| block.add_rule(&[[0.07 * size, axis], [block.width - 0.07 * size, axis]]));
    block
}

fn root(radicand: Block, index: Block, size: f64) -> Block {
    let (top, bottom) =
        (-radicand.ascent.max(0.55 * size) - 0.15 * size, radicand.descent.max(0.0));
    let (hook, start) = (bottom - 0.4 * size, (index.width - 0.28 * size).max(0.0));
    let x = |ems: f64| start + ems * size;
    let mut block = Block::space(x(0.68) + radicand.width);
    block.add_rule(&[
        [x(0.04), hook + 0.06 * size],
        [x(0.15), hook],
        [x(0.3), bottom],
        [x(0.55), top],
        [block.width, top],
    ]);
    let origin = dvec2(x(0.3) - index.width, hook - 0.12 * size);
    block.place(index, origin);
    block.place(radicand, dvec2(x(0.6), 0.0));
    block.width += 0.05 * size;
    block
}
