//! [`Face`]: one face of a font file, in one style.

use super::weight::{Style, Weight};
use crate::Canvas;
use crate::list::GlyphRun;
use glisk_core::unique_id;
use skrifa::Tag;
use skrifa::font::glyph::bitmap::BitmapSource;
use skrifa::font::{Blob, Variation, attribute, name::NameId};
use std::sync::Arc;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// One face of a font file, at its default variation.
#[derive(Clone)]
pub(super) struct FaceFile {
    pub bytes: Blob,
    pub tables: skrifa::Font,
    /// Reaching it only from here keeps the code for emoji out of a page that loads no font.
    pub draw_color_glyphs: Option<fn(&mut Canvas, &Arc<Face>, &mut GlyphRun)>,
}

impl FaceFile {
    pub fn open(bytes: Blob, index: u32) -> Option<Self> {
        Some(Self {
            draw_color_glyphs: Some(Canvas::take_color_glyphs),
            ..Self::without_color(bytes, index)?
        })
    }

    /// For a file that is known to have no colour glyphs.
    pub fn without_color(bytes: Blob, index: u32) -> Option<Self> {
        // This is the range of units per em that OpenType allows. Fewer would make every glyph
        // enormous.
        let is_usable = |font: &skrifa::Font| {
            (16..=16_384).contains(&font.metrics().raw_units_per_em) && font.num_glyphs() > 0
        };
        skrifa::font::FontRef::from_index(&bytes, index).ok()?;
        let tables = skrifa::Font::new(bytes.clone(), index).filter(is_usable)?;
        Some(Self { bytes, tables, draw_color_glyphs: None })
    }

    /// Every face of the file, of which a collection has several.
    pub fn siblings(&self) -> impl Iterator<Item = Self> + '_ {
        const MAX_FACES: u32 = 1024;
        (0..MAX_FACES).map_while(|index| {
            Some(Self {
                draw_color_glyphs: self.draw_color_glyphs,
                ..Self::without_color(self.bytes.clone(), index)?
            })
        })
    }

    pub fn family(&self) -> String {
        let ids = [NameId::TYPOGRAPHIC_FAMILY_NAME, NameId::FAMILY_NAME];
        let name = ids.into_iter().find_map(|id| self.tables.names().get(id)?.english_or_first());
        name.map(|name| name.name().chars().collect()).unwrap_or_default()
    }

    pub fn weight(&self) -> Weight {
        self.tables.default_attributes().weight.value().into()
    }

    pub fn is_italic(&self) -> bool {
        self.tables.default_attributes().style != attribute::Style::Normal
    }
}

/// What glyphs are taken from: a face of a font file, with its variation and any style that it lacks.
pub struct Face {
    id: usize,
    pub(super) file: FaceFile,
    /// The tables at this face's variation.
    pub(super) instance: skrifa::Font,
    /// The style that it shows, which fallback fonts should match.
    pub(super) style: Style,
    /// Whether its outlines are thickened, or slanted, because the font has no such face.
    pub(super) is_faux_bold: bool,
    pub(super) is_faux_italic: bool,
    /// Whether it has glyphs with colours of their own.
    pub(super) has_color: bool,
    /// A font unit. This and the metrics below are in ems.
    pub(super) unit: f32,
    pub(super) ascent: f32,
    pub(super) descent: f32,
    pub(super) cap_height: f32,
    pub(super) line_height: f32,
}

impl Face {
    /// `variations` override what `style` would set.
    pub(super) fn new(file: FaceFile, style: Style, variations: &[Variation]) -> Arc<Self> {
        let has_axis = |tag| file.tables.axes().get_by_tag(Tag::new(tag)).is_some();
        // A variable font's own default is often its thinnest.
        let own_weight = if has_axis(b"wght") { Weight::NORMAL } else { file.weight() };
        let weight = style.weight.unwrap_or(own_weight);
        let needs_slant = style.italic == Some(true) && !file.is_italic();
        let slant = if has_axis(b"ital") { ("ital", 1.0) } else { ("slnt", -11.0) };
        let chosen =
            [("wght", f32::from(weight.0))].into_iter().chain(needs_slant.then_some(slant));
        let chosen = chosen.map(Variation::from).chain(variations.iter().copied());
        let instance = file.tables.instance_builder().variations(chosen).build();

        let (metrics, unit) = (instance.metrics(), f32::from(instance.units_per_em()).recip());
        let in_ems = |units: skrifa::raw::types::F48Dot16| units.to_f64() as f32 * unit;
        let line = metrics.h_line().map(|it| [it.ascender, it.descender, it.line_gap].map(in_ems));
        let [ascent, descender, gap] = line.unwrap_or([0.8, -0.2, 0.0]);
        let has_color = !instance.color_glyphs().is_empty()
            || instance.bitmap_strikes().source().is_some_and(|it| it != BitmapSource::Ebdt);
        Arc::new(Self {
            id: unique_id(),
            style: Style {
                weight: Some(weight),
                italic: Some(needs_slant || file.is_italic()),
                ..style
            },
            is_faux_bold: weight.is_bold() && !has_axis(b"wght") && !own_weight.is_bold(),
            is_faux_italic: needs_slant && !has_axis(b"ital") && !has_axis(b"slnt"),
            has_color,
            unit,
            ascent,
            descent: -descender,
            cap_height: metrics.cap_height.map(in_ems).filter(|&it| it > 0.0).unwrap_or(0.72),
            line_height: ascent - descender + gap,
            file,
            instance,
        })
    }

    /// Returns an id that no other face has.
    #[inline]
    pub fn id(&self) -> usize {
        self.id
    }

    /// Returns the contents of its font file.
    pub fn bytes(&self) -> &[u8] {
        &self.file.bytes
    }

    /// Returns the name of its family.
    pub fn family(&self) -> String {
        self.file.family()
    }

    /// Returns its weight from 1 to 1000, and whether it is italic.
    pub fn style(&self) -> (u16, bool) {
        (
            self.style.weight.unwrap_or(Weight::NORMAL).0.clamp(1, 1000),
            self.style.italic == Some(true),
        )
    }

    /// Returns its ascent and descent, in ems.
    pub fn extent(&self) -> [f32; 2] {
        [self.ascent, self.descent]
    }

    /// Returns a glyph's advance, in ems.
    pub fn advance(&self, glyph: u16) -> f32 {
        self.instance.glyph_metrics().h_advance(glyph.into()) * self.unit
    }

    /// Returns a character's glyph, before any shaping.
    pub fn glyph(&self, character: char) -> Option<u16> {
        let glyph = self.instance.charmap().map_unicode(character)?;
        Some(glyph.to_u32() as u16).filter(|&glyph| glyph != 0)
    }

    /// The height of that many lines, in ems.
    pub(super) fn height(&self, lines: usize) -> f32 {
        self.ascent + self.descent + self.line_height * (lines - 1) as f32
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.glyph(character).is_some()
    }

    /// Whether it can show a grapheme: part by part, or a letter and its mark as one.
    pub(super) fn has_all(&self, grapheme: &str) -> bool {
        let parts = grapheme.chars().filter(|&part| needs_glyph(part));
        let compose = |base: Option<u32>, mark| harfrust::unicode::compose(base?, mark?);
        let composed = || parts.clone().map(|part| Some(part.into())).reduce(compose)?;
        parts.clone().all(|part| self.has(part))
            || composed().and_then(char::from_u32).is_some_and(|whole| self.has(whole))
    }
}

impl std::fmt::Debug for Face {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Face({:?})", self.file.family())
    }
}

/// The shaper hides format characters and variation selectors, and makes any space from a plain one.
pub(super) fn needs_glyph(character: char) -> bool {
    let is_selector = matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let is_format = character.general_category() == GeneralCategory::Format;
    character == ' '
        || !(is_selector || is_format || character.is_control() || character.is_whitespace())
}
