//! The on-screen keyboard, for a text field that is tapped where there is no real one.

use super::editor::{Edit, Modifiers};
use super::paint::Shapes;
use super::pointer::{Press, Target};
use super::theme::{GAP, Theme};
use glisk_paint::glam::DVec2;
use glisk_paint::{Align, Key, Rect};

const LETTERS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const SYMBOLS: [&str; 3] = ["1234567890", "-/:;()&@\"", "_,?!'+="];
const SHIFTED_SYMBOLS: [&str; 3] = ["[]{}#%^*~`", "\\|<>$€£°µ", "±×÷§¥…²"];
/// The most that a row takes, in panel units.
const ROW_HEIGHT: f64 = 40.0;
const MAX_WIDTH: f64 = 720.0;
/// The seconds before a held key repeats, and between repeats.
const REPEAT: [f64; 2] = [0.45, 0.06];

#[derive(Clone, Copy, PartialEq)]
enum Cap {
    Character(char),
    /// A key that repeats.
    Key(Key, char),
    Shift,
    Page,
    Done,
}

pub(super) struct Keyboard {
    /// The rows of the first page.
    pub letters: Vec<String>,
    /// Where it is, in panel units, while it shows.
    pub area: Option<Rect>,
    is_shifted: bool,
    shows_symbols: bool,
    /// When the key that is held next repeats.
    next_repeat: f64,
}

impl Default for Keyboard {
    fn default() -> Self {
        let letters = LETTERS.map(String::from).into();
        Self { letters, area: None, is_shifted: false, shows_symbols: false, next_repeat: 0.0 }
    }
}

impl Keyboard {
    /// Shows it at the bottom of a canvas of that size, or with `None` hides it.
    pub fn place(&mut self, canvas_size: Option<DVec2>) {
        // One row shows the text, which the keyboard may hide, and one has the space bar.
        let rows = self.letters.len().max(SYMBOLS.len()) as f64 + 2.0;
        self.area = canvas_size.map(|size| {
            Rect::between([0.0, size.y - (rows * ROW_HEIGHT).min(0.62 * size.y).round()], size)
        });
        self.is_shifted &= self.area.is_some();
        self.shows_symbols &= self.area.is_some();
    }

    /// Returns the place of the text, and that of the keys.
    fn split(&self) -> Option<(Rect, Rect)> {
        let area = self.area?.inset(GAP / 2.0);
        let margin = ((area.width() - MAX_WIDTH) / 2.0).max(0.0);
        let area = Rect { min: area.min + DVec2::X * margin, max: area.max - DVec2::X * margin };
        Some(area.split_y(area.height() / (self.letters.len().max(SYMBOLS.len()) as f64 + 2.0)))
    }

    pub fn text_rect(&self) -> Option<Rect> {
        self.split().map(|(text, _)| text.inset(GAP / 2.0))
    }

    fn keys(&self) -> Vec<(Cap, Rect)> {
        let Some((_, area)) = self.split() else { return Vec::new() };
        let rows = match (self.shows_symbols, self.is_shifted) {
            (true, true) => SHIFTED_SYMBOLS.into(),
            (true, false) => SYMBOLS.into(),
            (false, _) => Vec::from_iter(self.letters.iter().map(String::as_str)),
        };
        let shifted =
            |letter: char| match (self.is_shifted && !self.shows_symbols, letter.to_uppercase()) {
                (true, mut capital) if capital.len() == 1 => capital.next().unwrap_or(letter),
                _ => letter,
            };
        // Each key with its width, of which a letter has 1.
        let row =
            |row: &&str| Vec::from_iter(row.chars().map(|it| (Cap::Character(shifted(it)), 1.0)));
        let mut rows = Vec::from_iter(rows.iter().map(row));
        if let Some(last) = rows.last_mut() {
            last.insert(0, (Cap::Shift, 1.5));
            last.push((Cap::Key(Key::Backspace, '⌫'), 1.5));
        }
        let total = |row: &Vec<(Cap, f64)>| row.iter().map(|(_, width)| width).sum::<f64>();
        let columns = rows.iter().map(total).fold(10.0, f64::max);
        rows.push(vec![
            (Cap::Page, 1.5),
            (Cap::Key(Key::Left, '←'), 1.0),
            (Cap::Key(Key::Right, '→'), 1.0),
            (Cap::Character(' '), columns - 6.0),
            (Cap::Character('.'), 1.0),
            (Cap::Done, 1.5),
        ]);
        let (unit, height) = (area.width() / columns, area.height() / rows.len() as f64);
        let mut keys = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let mut x = area.center().x - total(row) * unit / 2.0;
            for &(cap, width) in row {
                keys.push((
                    cap,
                    Rect::new(x, area.min.y + height * index as f64, width * unit, height),
                ));
                x += width * unit;
            }
        }
        keys
    }

    fn key_at(&self, point: DVec2) -> Option<Cap> {
        self.keys().into_iter().find(|(_, rect)| rect.contains(point)).map(|(cap, _)| cap)
    }

    /// Presses the key at `point`, at `time` seconds.
    pub fn press(&mut self, point: DVec2, time: f64) -> Option<Edit> {
        self.next_repeat = time + REPEAT[0];
        match self.key_at(point)? {
            Cap::Character(character) => {
                self.is_shifted &= self.shows_symbols;
                return Some(Edit::Insert(character.into()));
            }
            Cap::Key(key, _) => return Some(Edit::Key(key, Modifiers::default())),
            Cap::Shift => self.is_shifted ^= true,
            Cap::Page => (self.shows_symbols, self.is_shifted) = (!self.shows_symbols, false),
            Cap::Done => {}
        }
        None
    }

    /// Repeats a key that is held. Done acts when it is released, so that the release cannot tap
    /// what the keyboard covered.
    pub fn follow(&mut self, press: &Press, time: f64) -> Option<Edit> {
        match self.key_at(press.start)? {
            Cap::Done if press.is_released => Some(Edit::Key(Key::Enter, Modifiers::default())),
            Cap::Key(key, _) if !press.is_released && time >= self.next_repeat => {
                self.next_repeat = time + REPEAT[1];
                Some(Edit::Key(key, Modifiers::default()))
            }
            _ => None,
        }
    }

    pub fn add_shapes(&self, shapes: &mut Shapes, theme: Theme, presses: &[Press]) {
        self.area.into_iter().for_each(|area| shapes.rounded_rect(area, 0.0, theme.panel));
        for (cap, rect) in self.keys() {
            let holds = |it: &Press| {
                it.target == Target::Keyboard && !it.is_released && rect.contains(it.start)
            };
            let (fill, ink) = match cap == Cap::Done || (cap == Cap::Shift && self.is_shifted) {
                true => (theme.accent, glisk_paint::Color::WHITE),
                false => (
                    theme.fill(!matches!(cap, Cap::Character(_)), presses.iter().any(holds)),
                    theme.foreground,
                ),
            };
            let buffer = &mut [0; 4];
            let label = match cap {
                Cap::Character(label) | Cap::Key(_, label) => label.encode_utf8(buffer),
                Cap::Shift => "⇧",
                Cap::Page if self.shows_symbols => "abc",
                Cap::Page => "123",
                Cap::Done => "✓",
            };
            shapes.frame(rect.inset(2), fill);
            shapes.text(label, rect.center(), Align::Center, ink);
        }
    }
}
