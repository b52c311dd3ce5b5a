//! Edits one line of text: a caret, a selection, and what each key does to them.

use glisk_paint::list::{Grapheme, is_right_to_left};
use glisk_paint::{Font, Key};
use std::ops::Range;

/// Typing and pasting stop when a field holds this many bytes.
const MAX_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Modifiers {
    pub shift: bool,
    /// Control, or Command.
    pub control: bool,
    pub alt: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edit {
    Insert(String),
    Key(Key, Modifiers),
}

/// Its places are byte offsets at the boundaries of graphemes.
#[derive(Clone, Copy, Default)]
pub(super) struct Selection {
    pub caret: usize,
    /// The selection's other end.
    pub anchor: usize,
}

impl Selection {
    /// It is cut to the text by [`clamp`](Self::clamp).
    pub const ALL: Self = Self { caret: usize::MAX, anchor: 0 };

    pub fn at(place: usize) -> Self {
        Self { caret: place, anchor: place }
    }

    pub fn range(self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    /// Fits it to a text that the program may have changed.
    pub fn clamp(&mut self, text: &str) {
        [self.caret, self.anchor] =
            [self.caret, self.anchor].map(|at| text.floor_char_boundary(at));
    }

    /// The word around `place`.
    pub fn word(text: &str, place: usize) -> Self {
        let anchor = text[..place].trim_end_matches(char::is_alphanumeric).len();
        Self {
            anchor,
            caret: text.len() - text[place..].trim_start_matches(char::is_alphanumeric).len(),
        }
    }

    /// Applies `edit`, and returns any text that it copies or cuts.
    pub fn apply(&mut self, edit: &Edit, text: &mut String, font: &Font) -> Option<String> {
        let (key, Modifiers { shift, control, alt }) = match *edit {
            Edit::Insert(ref typed) => {
                let typed = typed.trim_end_matches(['\r', '\n']).replace("\r\n", " ");
                self.replace(text, &typed.replace(char::is_control, " "));
                return None;
            }
            Edit::Key(key, modifiers) => (key, modifiers),
        };
        let (range, by_word) = (self.range(), control || alt);
        match key {
            Key::A if control => *self = Self { anchor: 0, caret: text.len() },
            Key::C | Key::X if control && !range.is_empty() => {
                let copied = text[range].to_owned();
                if key == Key::X {
                    self.replace(text, "");
                }
                return Some(copied);
            }
            Key::Backspace | Key::Delete => {
                let last = text[..self.caret].chars().next_back();
                // From Hebrew to Myanmar, each mark of a syllable is typed, and erased, by itself.
                let mark = last.filter(|last| ('\u{590}'..='\u{109f}').contains(last));
                self.caret = match mark {
                    _ if !range.is_empty() => self.caret,
                    Some(mark) if key == Key::Backspace && !by_word => self.caret - mark.len_utf8(),
                    _ => step(text, font, self.caret, key == Key::Delete, by_word),
                };
                self.replace(text, "");
            }
            Key::Left | Key::Right | Key::Home | Key::End => {
                let forwards = (key == Key::Right) != is_right_to_left(text);
                self.caret = match key {
                    Key::Home => 0,
                    Key::End => text.len(),
                    _ if shift || range.is_empty() => {
                        step(text, font, self.caret, forwards, by_word)
                    }
                    _ if forwards => range.end,
                    _ => range.start,
                };
                self.anchor = if shift { self.anchor } else { self.caret };
            }
            _ => {}
        }
        None
    }

    fn replace(&mut self, text: &mut String, new: &str) {
        let range = self.range();
        let new =
            &new[..new.floor_char_boundary(MAX_BYTES.saturating_sub(text.len() - range.len()))];
        *self = Self::at(range.start + new.len());
        text.replace_range(range, new);
    }
}

/// The place one grapheme, or one word, after or before `from`.
fn step(text: &str, font: &Font, from: usize, forwards: bool, by_word: bool) -> usize {
    let is_gap = |character: char| !character.is_alphanumeric();
    let from = match (by_word, forwards) {
        (false, _) => from,
        (true, true) => {
            let word = text.len() - text[from..].trim_start_matches(is_gap).len();
            Selection::word(text, word).caret.saturating_sub(1)
        }
        (true, false) => {
            Selection::word(text, text[..from].trim_end_matches(is_gap).len()).anchor + 1
        }
    };
    let mut graphemes = font.graphemes(text).into_iter().map(|it| it.bytes);
    match forwards {
        true => graphemes.find(|bytes| bytes.end > from).map_or(text.len(), |bytes| bytes.end),
        false => graphemes.rfind(|bytes| bytes.start < from).map_or(0, |bytes| bytes.start),
    }
}

/// Where the caret at `place` is drawn, in ems: after the grapheme before it.
pub(super) fn caret_x(graphemes: &[Grapheme], place: usize) -> f64 {
    let after = graphemes.iter().rfind(|it| it.bytes.start < place).map(|it| it.edges[1]);
    after.or(graphemes.first().map(|it| it.edges[0])).unwrap_or(0.0).into()
}

/// The place whose caret is nearest to `x`, in ems.
pub(super) fn place_at(graphemes: &[Grapheme], x: f64) -> usize {
    let first = graphemes.first().map(|it| (it.edges[0], 0));
    let places = first.into_iter().chain(graphemes.iter().map(|it| (it.edges[1], it.bytes.end)));
    let distance = |&(edge, _): &(f32, usize)| (f64::from(edge) - x).abs();
    places.min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(0, |(_, place)| place)
}
