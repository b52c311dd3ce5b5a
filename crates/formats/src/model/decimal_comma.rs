//! Tells a decimal comma from one that groups thousands. Exporters that follow the user's locale
//! write both, and the readers take every comma for a decimal mark.

use super::Builder;
use super::text::{Tokens, at_line, line_end};
use crate::ParseResult;

/// Does nothing unless every number with a comma looks like `1,234`. Decimal points elsewhere then
/// show that the commas group thousands, which is an error. Without them it is a warning.
pub fn check(text: &[u8], builder: &mut Builder) -> ParseResult<()> {
    if !numbers_with(b',', text).all(|(_, number)| may_be_grouped(number)) {
        return Ok(());
    }
    let Some((offset, number)) = numbers_with(b',', text).next() else { return Ok(()) };
    let say = |what| at_line(text, offset, format!("\"{}\" {what}", number.escape_ascii()));
    if numbers_with(b'.', text).next().is_some() {
        return Err(say("is among numbers with a decimal point; remove thousands separators"));
    }
    builder.warn(say("is read with a decimal comma, though the comma may group thousands"));
    Ok(())
}

fn may_be_grouped(number: &[u8]) -> bool {
    match number.strip_prefix(b"-").unwrap_or(number) {
        [b'1'..=b'9', more @ .., b',', a, b, c] if more.len() < 3 => {
            more.iter().chain([a, b, c]).all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// Iterates over the numbers that contain `mark`, each with the offset of its line.
fn numbers_with(mark: u8, text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = 0;
    let lines = std::iter::from_fn(move || {
        let found = end + memchr::memchr(mark, &text[end..])?;
        let start = memchr::memrchr2(b'\n', b'\r', &text[..found]).map_or(0, |before| before + 1);
        end = line_end(text, found);
        let line = &text[start..end];
        Some((start, &line[..memchr::memchr(b'#', line).unwrap_or(line.len())]))
    });
    lines.filter(|(_, line)| is_numeric(line)).flat_map(move |(start, line)| {
        let numbers = line.split(|&byte| byte <= b' ').filter(move |token| token.contains(&mark));
        numbers.map(move |number| (start, number))
    })
}

/// Whether the line is several numbers after any keyword, unlike a name or a comment.
fn is_numeric(line: &[u8]) -> bool {
    let mut tokens = Tokens(line);
    if { tokens }.coordinate().is_none() {
        tokens.token();
    }
    std::iter::from_fn(|| tokens.coordinate()).count() > 1 && !tokens.skip_space()
}
