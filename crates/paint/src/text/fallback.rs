//! Chooses the face that shows each grapheme.

use super::face::{Face, needs_glyph};
use super::{Font, system};
use glisk_core::{lock, warn};
use harfrust::Script;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};
use unicode_properties::{EmojiStatus, UnicodeEmoji};

pub(super) struct FaceChooser {
    /// The font's own face, its fallbacks, the built-in font, and then the system's faces so far.
    pub faces: Vec<Arc<Face>>,
    /// The index of the built-in font in `faces`.
    built_in: usize,
    /// How many of `faces` are not the system's.
    listed: usize,
    /// The faces of the graphemes that are one character.
    known: FxHashMap<char, usize>,
}

impl FaceChooser {
    pub fn new(font: &Font) -> Self {
        let mut faces = [vec![font.0.face.clone()], font.0.fallbacks.clone()].concat();
        let built_in = if font.is_built_in() { 0 } else { faces.len() };
        if !font.is_built_in() {
            faces.push(Font::built_in().styled(font.0.face.style).0.face.clone());
        }
        Self { listed: faces.len(), faces, built_in, known: FxHashMap::default() }
    }

    /// Returns an index into `faces`.
    pub fn choose(&mut self, grapheme: &str) -> usize {
        let Ok(character) = grapheme.parse() else { return self.search(grapheme) };
        self.known.get(&character).copied().unwrap_or_else(|| {
            let index = self.search(grapheme);
            *self.known.entry(character).or_insert(index)
        })
    }

    fn search(&mut self, grapheme: &str) -> usize {
        let Some(base) = grapheme.chars().find(|&it| needs_glyph(it)) else { return 0 };
        // The built-in font has some emoji as line drawings, which are the last resort.
        let is_emoji = is_emoji(base, grapheme);
        let found = (self.find(grapheme, is_emoji).or_else(|| self.find(grapheme, !is_emoji)))
            .or_else(|| {
                (grapheme.len() > base.len_utf8())
                    .then(|| self.choose(base.encode_utf8(&mut [0; 4])))
            });
        let index = found.unwrap_or(0);
        let lacked = grapheme.chars().find(|&it| needs_glyph(it) && !self.faces[index].has(it));
        if let Some(character) = lacked.filter(|_| !self.faces[index].has_all(grapheme)) {
            warn_of_missing(character);
        }
        index
    }

    fn find(&mut self, grapheme: &str, color: bool) -> Option<usize> {
        // A font that the user chose shows all that it has, unless the text asks for colours.
        let is_chosen = |index| index != self.built_in && !grapheme.contains(EMOJI_SELECTOR);
        let suits = |&index: &usize| {
            let face = &self.faces[index];
            (!color || face.has_color || is_chosen(index)) && face.has_all(grapheme)
        };
        (0..self.listed).find(suits).or_else(|| {
            let characters = Vec::from_iter(grapheme.chars().filter(|&it| needs_glyph(it)));
            let face = system::face_with(&characters, self.faces[0].style, color)?;
            let known = self.faces.iter().position(|known| Arc::ptr_eq(known, &face));
            self.faces.extend(known.is_none().then_some(face));
            known.or(Some(self.faces.len() - 1))
        })
    }
}

const EMOJI_SELECTOR: char = '\u{fe0f}';
const TEXT_SELECTOR: char = '\u{fe0e}';

/// Whether Unicode would show a grapheme in colour.
fn is_emoji(base: char, grapheme: &str) -> bool {
    use EmojiStatus::*;
    let is_by_default = matches!(
        base.emoji_status(),
        EmojiPresentation
            | EmojiPresentationAndModifierBase
            | EmojiPresentationAndEmojiComponent
            | EmojiPresentationAndModifierAndEmojiComponent
    );
    let has_skin_tone = grapheme.contains(|it| ('\u{1f3fb}'..='\u{1f3ff}').contains(&it));
    grapheme.contains(EMOJI_SELECTOR)
        || has_skin_tone
        || is_by_default && !grapheme.contains(TEXT_SELECTOR)
}

/// Warns once for each package that would help.
fn warn_of_missing(character: char) {
    static NAMED: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let east_asian =
        [Script::HAN, Script::HIRAGANA, Script::KATAKANA, Script::HANGUL, Script::BOPOMOFO];
    let package = match character {
        _ if east_asian.contains(&harfrust::unicode::script(character.into())) => "fonts-noto-cjk",
        '\u{3000}'..='\u{33ff}' | '\u{ff00}'..='\u{ffef}' => "fonts-noto-cjk",
        _ if character.is_emoji_char() => "fonts-noto-color-emoji",
        _ => "fonts-noto-core",
    };
    let mut named = lock(&NAMED);
    if !named.contains(&package) {
        named.push(package);
        let install = match cfg!(target_family = "wasm") {
            true => String::new(),
            false => format!("install one, such as Debian's package {package}, or "),
        };
        warn(format_args!(
            "no font has {character:?} (U+{:04X}), so it shows as a box; {install}give your font a \
             fallback",
            u32::from(character)
        ));
    }
}
