//! Tokenising for the text formats. Errors carry a byte offset, and lines are counted only when an
//! error is reported.

use memchr::memchr2;
use std::borrow::Cow;
use std::ops::Range;

/// How much text one thread takes at a time, in bytes.
const CHUNK_BYTES: usize = 1 << 20;

/// Decodes UTF-8, or UTF-16 if a byte order mark says so. Invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Makes text from a file safe to print in a terminal. Replaces control characters and
/// bidirectional overrides, and keeps at most 1000 characters.
pub fn printable(text: &str) -> String {
    let is_bidi_control =
        |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let sanitise = |character: char| {
        if character.is_control() || is_bidi_control(character) { '\u{fffd}' } else { character }
    };
    text.chars().take(1000).map(sanitise).collect()
}

/// Prefixes `problem` with the number of the line that contains `offset`.
pub fn at_line(text: &[u8], offset: usize, problem: impl std::fmt::Display) -> String {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text[..offset]);
    let ends = ends.filter(|&end| text[end] == b'\n' || text.get(end + 1) != Some(&b'\n'));
    format!("line {}: {problem}", ends.count() + 1)
}

/// Returns the offset of the first CR or LF at or after `from`, or the text's length.
#[inline]
pub fn line_end(text: &[u8], from: usize) -> usize {
    memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

/// Splits `length` bytes into chunks to parse in parallel. `boundary` advances an offset to the
/// next place where a chunk may end.
pub fn chunks(length: usize, boundary: impl Fn(usize) -> usize) -> Vec<Range<usize>> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < length {
        let end = if length - start > CHUNK_BYTES { boundary(start + CHUNK_BYTES) } else { length };
        chunks.push(start..end);
        start = end;
    }
    chunks
}

/// Parses a number with a decimal comma, or with Fortran's `D` for its exponent. Also returns its
/// length.
#[inline(never)]
fn respelled_number(token: &[u8]) -> Option<(f64, usize)> {
    let mut buffer = [0; 64];
    let copy = buffer.get_mut(..token.len()).filter(|_| !token.ends_with(b","))?;
    for (to, from) in copy.iter_mut().zip(token) {
        *to = match from {
            b',' => b'.',
            b'd' | b'D' => b'e',
            other => *other,
        };
    }
    Some((fast_float2::parse(copy).ok()?, token.len()))
}

/// A cursor over whitespace-separated tokens, which holds the unread text. Every control character
/// counts as whitespace. To look ahead, read from a copy.
#[derive(Clone, Copy)]
pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    /// Advances to the next token. Returns false if there is none.
    #[inline]
    pub fn skip_space(&mut self) -> bool {
        while let [..=b' ', rest @ ..] = self.0 {
            self.0 = rest;
        }
        !self.0.is_empty()
    }

    /// Consumes the next token. Returns an empty slice at the end of the text.
    #[inline]
    pub fn token(&mut self) -> &'a [u8] {
        self.skip_space();
        let length = self.0.iter().position(|&byte| byte <= b' ').unwrap_or(self.0.len());
        let token;
        (token, self.0) = self.0.split_at(length);
        token
    }

    /// Returns the next token without consuming it.
    #[inline]
    pub fn peek(mut self) -> &'a [u8] {
        self.token()
    }

    /// Consumes the next token if it is a number. It may have a decimal comma.
    #[inline]
    pub fn number(&mut self) -> Option<f64> {
        self.skip_space();
        let (number, length) = match fast_float2::parse_partial(self.0) {
            Ok(parsed) if self.0.get(parsed.1).is_none_or(|&next| next <= b' ') => parsed,
            _ => respelled_number(self.peek())?,
        };
        self.0 = &self.0[length..];
        Some(number)
    }

    /// Like [`number`](Self::number), but also reads as NaN what C libraries print for non-finite
    /// values, such as `-nan(ind)` and `1.#IND`.
    #[inline]
    pub fn coordinate(&mut self) -> Option<f64> {
        self.number().or_else(|| {
            let mut after = *self;
            let token = after.token().to_ascii_lowercase();
            let token = token.strip_prefix(b"-").unwrap_or(&token);
            (token.starts_with(b"nan(") || matches!(token, [b'1', b'.' | b',', b'#', ..])).then(
                || {
                    *self = after;
                    f64::NAN
                },
            )
        })
    }

    /// Consumes three coordinates.
    #[inline]
    pub fn coordinates(&mut self) -> Option<[f64; 3]> {
        Some([self.coordinate()?, self.coordinate()?, self.coordinate()?])
    }

    /// Consumes an integer at the cursor, whatever follows it. Leading whitespace is not skipped.
    /// The magnitude saturates at 2^59.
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

    /// Returns the unread text, trimmed.
    pub fn rest(mut self) -> Cow<'a, str> {
        self.skip_space();
        let end = self.0.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
        String::from_utf8_lossy(&self.0[..end])
    }

    /// Returns the error message for a next token that is not `wanted`.
    #[cold]
    pub fn expected(mut self, wanted: &str) -> String {
        let token = self.token();
        let shown = String::from_utf8_lossy(&token[..token.len().min(40)]);
        match token {
            [] => format!("expected {wanted}, got nothing more; is the file truncated?"),
            [b'-' | b'0'..=b'9', ..] if token.contains(&b',') => {
                format!("expected {wanted}, got \"{shown}\"; a comma can only be a decimal mark")
            }
            _ => format!("expected {wanted}, got \"{shown}\""),
        }
    }
}
