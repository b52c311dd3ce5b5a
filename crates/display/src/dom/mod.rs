//! Input from a web page, for a program that runs in the page or is watched from it. `input.js` sends
//! each event as a word and its arguments, with spaces between.

use glisk_core::{Event, Key, Touch, glam::dvec2};

/// The JavaScript module that defines `forwardInput`.
pub const SCRIPT: &str = include_str!("input.js");

/// No position or amount is further from zero than this.
const MAX_NUMBER: f64 = 1e6;
/// Fingers are numbered from 0, and a number is used again once its finger has lifted.
const MAX_TOUCHES: u64 = 32;

/// Returns `None` if `text` is malformed, and `Some(None)` for a key that has no [`Key`], such as a
/// media key.
pub fn parse_event(text: &str) -> Option<Option<Event>> {
    let number = |word: &str| word.parse().ok().filter(|it: &f64| it.abs() <= MAX_NUMBER);
    let point = |x, y| Some(dvec2(number(x)?, number(y)?));
    let character = |code: &str| char::from_u32(code.parse().ok()?);
    let touch = |id: &str, x, y| {
        Some(Touch { id: id.parse().ok().filter(|&id| id < MAX_TOUCHES)?, position: point(x, y)? })
    };
    Some(Some(match Vec::from_iter(text.split(' '))[..] {
        ["move", x, y] => Event::PointerMoved(point(x, y)?),
        ["down", button] => Event::ButtonDown(button.parse().ok()?),
        ["up", button] => Event::ButtonUp(button.parse().ok()?),
        ["wheel", x, y] => Event::Wheel(point(x, y)?),
        ["zoom", factor] => Event::Zoom(number(factor).filter(|it| (0.1..=10.0).contains(it))?),
        ["touchdown", id, x, y] => Event::TouchDown(touch(id, x, y)?),
        ["touchmove", id, x, y] => Event::TouchMoved(touch(id, x, y)?),
        ["touchup", id, x, y] => Event::TouchUp(touch(id, x, y)?),
        [kind @ ("keydown" | "keyup"), code, label] => {
            match crate::resolve_key(Some(character(label)?), physical_key(code)) {
                Some(key) if kind == "keydown" => Event::KeyDown(key),
                Some(key) => Event::KeyUp(key),
                None => return Some(None),
            }
        }
        ["text", code] => Event::Text(character(code).filter(|it| !it.is_control())?),
        ["blur"] => Event::FocusLost,
        _ => return None,
    }))
}

/// Converts a `KeyboardEvent.code`, which names a place on a US keyboard.
fn physical_key(code: &str) -> Option<Key> {
    let prefixes = ["Key", "Digit", "Arrow", "Numpad"];
    match prefixes.iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(code) {
        "Equal" => "=",
        "Add" => "+",
        "Subtract" => "-",
        "Multiply" => "*",
        "Divide" => "/",
        "Decimal" => ".",
        "BracketLeft" => "[",
        "BracketRight" => "]",
        "Backslash" => "\\",
        "Semicolon" => ";",
        "Quote" => "'",
        "Backquote" => "`",
        name @ ("Left" | "Right") => name,
        name => name.trim_end_matches("Left").trim_end_matches("Right"),
    }
    .parse()
    .ok()
}
