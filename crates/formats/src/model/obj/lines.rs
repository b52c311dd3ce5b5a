//! An OBJ or MTL file as statements.

use crate::model::text::{self, Words, line_end};
use std::ops::Range;

/// A keyword and what follows it, through any continuation lines.
pub struct Statement<'a> {
    pub offset: usize,
    pub keyword: &'a [u8],
    pub rest: &'a [u8],
}

/// Whether a backslash joins this line to the next. One that ends a comment does not.
#[inline]
fn continues(line: &[u8]) -> bool {
    line.trim_ascii_end().ends_with(b"\\") && !line.contains(&b'#')
}

/// The end of the statement whose line starts at `start`.
#[inline]
fn statement_end(text: &[u8], mut start: usize) -> usize {
    loop {
        let end = line_end(text, start);
        if end == text.len() || !continues(&text[start..end]) {
            return end;
        }
        start = end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
    }
}

/// Pieces for threads, each of whole statements.
pub fn chunks(text: &[u8]) -> Vec<Range<usize>> {
    text::chunks(text.len(), |offset| {
        let next = line_end(text, offset);
        let blank = text[next..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        statement_end(text, next + blank)
    })
}

#[inline]
pub fn statements(text: &[u8], range: Range<usize>) -> impl Iterator<Item = Statement<'_>> {
    let (text, mut next) = (&text[..range.end], range.start);
    std::iter::from_fn(move || {
        loop {
            let mut words = Words(&text[next..]);
            if !words.skip_space() {
                return None;
            }
            let offset = text.len() - words.0.len();
            next = statement_end(text, offset);
            let mut words = Words(&text[offset..next]);
            let keyword = words.word();
            if !keyword.starts_with(b"#") {
                return Some(Statement { offset, keyword, rest: words.0 });
            }
        }
    })
}

impl Statement<'_> {
    /// Reads numbers, with no comment or continuation in the way. Nearly every line has neither,
    /// so `read` is first tried on the line as it is, and must change nothing when it fails.
    #[inline]
    pub fn read<T>(
        &self,
        mut read: impl FnMut(&mut Words) -> Result<T, String>,
    ) -> Result<T, String> {
        read(&mut Words(self.rest)).or_else(|_| {
            let data = self.rest.iter().take_while(|&&byte| byte != b'#');
            let clean: Vec<u8> =
                data.map(|&byte| if byte == b'\\' { b' ' } else { byte }).collect();
            read(&mut Words(&clean))
        })
    }

    /// The rest as one name. It may hold spaces, and a `#` that is not a word of its own.
    pub fn name(&self) -> String {
        let rest = Words(self.rest).rest();
        let pieces: Vec<_> = rest.split(['\r', '\n']).filter(|piece| !piece.is_empty()).collect();
        let name = match pieces[..] {
            [only] => only.into(),
            _ => pieces
                .iter()
                .map(|piece| piece.trim_end().trim_end_matches('\\'))
                .collect::<String>(),
        };
        let comment = [" # ", "\t# "].iter().filter_map(|start| name.find(start)).min();
        name[..comment.unwrap_or(name.len())].trim().into()
    }
}

/// `name` without the double quotes that some programs put round it.
pub fn unquoted(name: &str) -> &str {
    name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
}
