//! The fast path for plain ASCII. Where no rule of a font looks at more than two such characters,
//! shaping each pair once gives what shaping the line would. Text that changes in every frame then
//! costs no more than text that does not.

use super::face::Face;
use super::shape::Shaper;
use crate::list::Glyph;
use harfrust::{Script, ShaperFont};
use skrifa::raw::collections::IntSet;
use skrifa::raw::tables::gpos::{PairPos, PositionSubtables};
use skrifa::raw::tables::gsub::{LigatureSubst, SubstitutionSubtables};
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{GlyphId, Tag};

const ASCII: usize = 128;
/// In place of a step: the pair has not been shaped yet, or it needs its whole line shaped.
const UNKNOWN: i32 = i32::MIN;
const COMPLEX: i32 = i32::MIN + 1;
/// The features that the shaper applies to Latin text.
const FEATURES: &str =
    "rvrn ltra ltrm rand ccmp locl rlig calt clig liga rclt abvm blwm curs dist kern mark mkmk";

pub(super) struct PairTable {
    /// By character. It is 0 where the font has none.
    glyphs: [u16; ASCII],
    /// By character, in font units.
    advances: [i32; ASCII],
    /// By first and second character, the distance between their glyphs. A line starts after a 0.
    steps: Box<[[i32; ASCII]; ASCII]>,
    unit: f32,
}

impl PairTable {
    pub fn new(face: &Face) -> Self {
        let font = ShaperFont::new(&face.instance);
        let glyph =
            |code: usize| font.nominal_glyph(code as u32).filter(|_| (32..127).contains(&code));
        let mut table = Self {
            glyphs: std::array::from_fn(|code| glyph(code).map_or(0, |it| it.to_u32() as u16)),
            advances: std::array::from_fn(|code| {
                glyph(code).map_or(0, |it| font.glyph_h_advance(it))
            }),
            steps: vec![[UNKNOWN; ASCII]; ASCII].try_into().expect("it has that length"),
            unit: face.unit,
        };
        if face.has_color || !table.exclude_longer_rules(face).unwrap_or(false) {
            table.steps[0] = [COMPLEX; ASCII];
        }
        table
    }

    /// Marks the pairs that begin a ligature as complex. Returns false if the font has other rules
    /// that could match three or more characters.
    fn exclude_longer_rules(&mut self, face: &Face) -> Result<bool, ReadError> {
        let tables = face.instance.tables();
        let glyphs =
            IntSet::from_iter(self.glyphs.into_iter().filter(|&it| it != 0).map(GlyphId::from));
        let features = FEATURES.split(' ').filter_map(|tag| tag.parse::<Tag>().ok()).collect();
        let (scripts, languages) =
            ([b"latn", b"DFLT", b"dflt"].map(Tag::new).into(), IntSet::empty());
        macro_rules! matching_lookups {
            ($table:expr) => {{
                let features = $table.collect_features(&scripts, &languages, &features)?;
                let mut indices = $table.collect_lookups(&features)?;
                $table.closure_lookups(&glyphs, &mut indices)?;
                let lookups = $table.lookup_list()?.lookups();
                Vec::from_iter(indices.iter().map(|index| lookups.get(index.into())?.subtables()))
            }};
        }
        for lookup in tables.gsub().map_or(Ok(vec![]), |gsub| Ok(matching_lookups!(gsub)))? {
            match lookup? {
                SubstitutionSubtables::Single(_) | SubstitutionSubtables::Multiple(_) => {}
                SubstitutionSubtables::Ligature(subtables) => {
                    for subtable in subtables.iter() {
                        let LigatureSubst::Format1(subtable) = subtable? else { return Ok(false) };
                        let sets = subtable.coverage()?.iter().zip(subtable.ligature_sets().iter());
                        for (first, set) in sets.filter(|(first, _)| glyphs.contains(*first)) {
                            for ligature in set?.ligatures().iter() {
                                let second =
                                    ligature?.component_glyph_ids().first().map(|it| it.get());
                                self.exclude([
                                    first.to_u32() as u16,
                                    second.map_or(0, |it| it.to_u16()),
                                ]);
                            }
                        }
                    }
                }
                _ => return Ok(false),
            }
        }
        for lookup in tables.gpos().map_or(Ok(vec![]), |gpos| Ok(matching_lookups!(gpos)))? {
            // A pair that adjusts its second glyph keeps that glyph out of the next pair.
            let adjusts_second =
                |pairs: Result<PairPos, _>| pairs.is_ok_and(|it| !it.value_format2().is_empty());
            match lookup? {
                PositionSubtables::Single(_) => {}
                PositionSubtables::Pair(subtables) if !subtables.iter().any(adjusts_second) => {}
                _ => return Ok(false),
            }
        }
        Ok([b"morx", b"kerx"].iter().all(|tag| tables.data_for_tag(Tag::new(tag)).is_none()))
    }

    fn exclude(&mut self, pair: [u16; 2]) {
        let glyphs = &self.glyphs;
        let characters = |glyph| (0..ASCII).filter(move |&code| glyphs[code] == glyph);
        for first in characters(pair[0]) {
            characters(pair[1]).for_each(|second| self.steps[first][second] = COMPLEX);
        }
    }

    /// Calls `visit` with each glyph of the first line of `text`. Returns the line's width in ems,
    /// and the text after its line break. Returns `None`, part of the way, if it must be shaped.
    #[inline(always)]
    pub fn lay_out<'t>(
        &mut self,
        shaper: &mut Shaper,
        text: &'t str,
        mut visit: impl FnMut(Glyph),
    ) -> Option<(f32, Option<&'t str>)> {
        let (mut x, mut previous, mut rest) = (0i64, 0, None);
        for (index, &byte) in text.as_bytes().iter().enumerate() {
            let mut step = *self.steps[previous].get(usize::from(byte))?;
            if step <= COMPLEX {
                if byte == b'\n' {
                    rest = Some(&text[index + 1..]);
                    break;
                }
                step = self.learn(shaper, [previous as u8, byte])?;
            }
            (x, previous) = (x + i64::from(step), usize::from(byte) % ASCII);
            visit(Glyph {
                id: self.glyphs[previous],
                cluster: index as u16,
                character: byte.into(),
                x: x as f32 * self.unit,
            });
        }
        Some(((x + i64::from(self.advances[previous])) as f32 * self.unit, rest))
    }

    #[cold]
    #[inline(never)]
    fn learn(&mut self, shaper: &mut Shaper, pair: [u8; 2]) -> Option<i32> {
        let [first, second] = pair.map(usize::from);
        if self.steps[first][second] == UNKNOWN {
            let bytes = &pair[usize::from(first == 0)..];
            let mut step = self.measure(shaper, bytes, Some(Script::LATIN));
            // Digits and punctuation have no script in a line with no letters.
            if !bytes.iter().any(u8::is_ascii_alphabetic)
                && self.measure(shaper, bytes, None) != step
            {
                step = None;
            }
            self.steps[first][second] = step.unwrap_or(COMPLEX);
        }
        Some(self.steps[first][second]).filter(|&step| step > COMPLEX)
    }

    /// Returns where the last of one or two characters goes, if shaping changes nothing else.
    fn measure(&self, shaper: &mut Shaper, bytes: &[u8], script: Option<Script>) -> Option<i32> {
        let shaped = shaper.shape_plainly(str::from_utf8(bytes).ok()?, script);
        let glyphs = bytes.iter().map(|&byte| u32::from(self.glyphs[usize::from(byte)]));
        let has_glyphs = glyphs.clone().all(|glyph| glyph != 0);
        if !has_glyphs || !shaped.glyph_infos().iter().map(|info| info.glyph_id).eq(glyphs) {
            return None;
        }
        let positions = shaped.glyph_positions();
        let (last, others) = positions.split_last()?;
        let is_plain = positions.iter().all(|it| it.y_offset == 0)
            && positions[0].x_offset == 0
            && last.x_advance - last.x_offset == self.advances[usize::from(*bytes.last()?)];
        is_plain.then(|| others.first().map_or(0, |first| first.x_advance) + last.x_offset)
    }
}

#[cfg(test)]
mod tests {
    use super::super::shape::Line;
    use super::*;
    use crate::Font;

    /// Returns the share of random lines that took the fast path.
    fn compare_with_the_shaper(font: &Font, rounds: usize) -> f64 {
        let (mut table, mut shaper) = (PairTable::new(&font.0.face), Shaper::new(font));
        let (mut rng, mut line, mut fast) = (fastrand::Rng::with_seed(1), Line::default(), 0);
        let all = Vec::from_iter(0..127);
        for round in 0..rounds {
            let alphabet =
                [&all, &b"ffiltjAVTWYo., "[..], b"0171.,:/-+ ", b"=->!<:*#x1"][round % 4];
            let text = String::from_iter(
                (0..rng.usize(..9)).map(|_| char::from(*rng.choice(alphabet).unwrap())),
            );
            let mut glyphs = Vec::new();
            if let Some((width, _)) = table.lay_out(&mut shaper, &text, |glyph| glyphs.push(glyph))
            {
                shaper.shape_line(text.split('\n').next().unwrap(), &mut line);
                assert_eq!((width, &glyphs), (line.width, &line.glyphs), "{text:?} in {font:?}");
                fast += 1;
            }
        }
        f64::from(fast) / rounds as f64
    }

    #[test]
    fn the_fast_path_equals_the_shaper() {
        let others = [dejavu::serif::italic(), dejavu::sans_mono::regular()];
        let others = others.map(|bytes| Font::from_bytes(bytes).unwrap());
        for font in [Font::default(), Font::default().weight(700)].iter().chain(&others) {
            let share = compare_with_the_shaper(font, 20_000);
            assert!(share > 0.6, "{font:?}: {share}");
        }
    }

    #[test]
    fn it_does_so_for_the_installed_fonts_too() {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        for face in database.faces().step_by(database.len() / 60 + 1) {
            let fontdb::Source::File(path) = &face.source else { continue };
            Font::load(path).iter().for_each(|font| _ = compare_with_the_shaper(font, 2000));
        }
    }
}
