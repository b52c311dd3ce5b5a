//! Scanning the text formats. Errors keep an offset, and lines are counted only to report one.

use memchr::memchr2;
use std::borrow::Cow;
use std::ops::Range;

/// How much text one thread takes at a time, in bytes.
const CHUNK_BYTES: usize = 1 << 20;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Text from a file, made safe for a terminal.
pub fn printable(text: &str) -> String {
    let reorders = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let safe =
        |letter: char| if letter.is_control() || reorders(letter) { '\u{fffd}' } else { letter };
    text.chars().take(1000).map(safe).collect()
}

/// `problem`, with the number of the line that holds `offset`.
pub fn at_line(text: &[u8], offset: usize, problem: impl std::fmt::Display) -> String {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text[..offset]);
    let ends = ends.filter(|&end| text[end] == b'\n' || text.get(end + 1) != Some(&b'\n'));
    format!("line {}: {problem}", ends.count() + 1)
}

/// The offset of the first line ending at or after `from`, or of the text's end.
#[inline]
pub fn line_end(text: &[u8], from: usize) -> usize {
    memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

/// Cuts `length` bytes into pieces for threads. `boundary` moves an offset on to where one may end.
pub fn chunks(length: usize, boundary: impl Fn(usize) -> usize) -> Vec<Range<usize>> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < length {
        let end = if length - start > CHUNK_BYTES { boundary(start + CHUNK_BYTES) } else { length };
        chunks.push(start..end);
        start = end;
    }
    chunks
}

/// Words and numbers between spaces. Every control code counts as a space.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [u8]);

impl<'a> Words<'a> {
    /// Moves to the next word. False if there is none.
    #[inline]
    pub fn skip_space(&mut self) -> bool {
        while let [..=b' ', rest @ ..] = self.0 {
            self.0 = rest;
        }
        !self.0.is_empty()
    }

    /// The next word, or nothing at the end.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_space();
        let length = self.0.iter().position(|&byte| byte <= b' ').unwrap_or(self.0.len());
        let word;
        (word, self.0) = self.0.split_at(length);
        word
    }

    /// The next word if it is a number; otherwise it stays.
    #[inline]
    pub fn number(&mut self) -> Option<f64> {
        self.skip_space();
        let (number, length) = fast_float2::parse_partial(self.0).ok()?;
        let rest = &self.0[length..];
        rest.first().is_none_or(|&next| next <= b' ').then(|| {
            self.0 = rest;
            number
        })
    }

    /// As [`number`](Self::number), taking the spellings of NaN that C libraries print too.
    #[inline]
    pub fn coordinate(&mut self) -> Option<f64> {
        self.number().or_else(|| {
            let mut after = *self;
            let word = after.word().to_ascii_lowercase();
            let word = word.strip_prefix(b"-").unwrap_or(&word);
            (word.starts_with(b"nan(") || word.starts_with(b"1.#")).then(|| {
                *self = after;
                f64::NAN
            })
        })
    }

    #[inline]
    pub fn three(&mut self) -> Option<[f64; 3]> {
        Some([self.coordinate()?, self.coordinate()?, self.coordinate()?])
    }

    /// The whole number right here, whatever follows it. It saturates.
    #[inline]
    pub fn integer(&mut self) -> Option<i64> {
        let (sign, digits) = match self.0 {
            [b'-', digits @ ..] => (-1, digits),
            [b'+', digits @ ..] | digits => (1, digits),
        };
        let (mut value, mut rest) = (0, digits);
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            (value, rest) = ((value * 10 + i64::from(digit - b'0')).min(1 << 59), after);
        }
        (rest.len() < digits.len()).then(|| {
            self.0 = rest;
            sign * value
        })
    }

    /// All that is left, without the spaces round it.
    pub fn rest(mut self) -> Cow<'a, str> {
        self.skip_space();
        let end = self.0.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
        String::from_utf8_lossy(&self.0[..end])
    }

    /// Says that the next word is not `wanted`.
    #[cold]
    pub fn expected(mut self, wanted: &str) -> String {
        let word = self.word();
        let shown = String::from_utf8_lossy(&word[..word.len().min(40)]);
        match word {
            [] => format!("expected {wanted}, got nothing more; is the file truncated?"),
            [b'-' | b'0'..=b'9', ..] if word.contains(&b',') => {
                format!(
                    "expected {wanted}, got \"{shown}\"; numbers take a decimal point, and no comma"
                )
            }
            _ => format!("expected {wanted}, got \"{shown}\""),
        }
    }
}
