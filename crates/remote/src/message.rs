//! Parses what a viewer sends: a word, and then its arguments, with spaces between.

use crate::hub::Viewport;
use glisk_core::Event;

/// The longest message, in bytes.
pub(crate) const MAX_MESSAGE_BYTES: usize = 256;

#[derive(Debug, PartialEq)]
pub(crate) enum Message {
    /// The oldest picture that was in flight is on the screen.
    Shown,
    Viewport(Viewport),
    Input(Event),
    /// A key that has no `Key`, such as a media key.
    UnknownKey,
}

impl Message {
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_MESSAGE_BYTES {
            return None;
        }
        match Vec::from_iter(text.split(' '))[..] {
            ["shown"] => Some(Self::Shown),
            ["viewport", width, height, scale_factor] => {
                let size = [width.parse().ok()?, height.parse().ok()?];
                let scale_factor =
                    scale_factor.parse().ok().filter(|it| (0.1..=16.0).contains(it))?;
                (!size.contains(&0)).then_some(Self::Viewport(Viewport { size, scale_factor }))
            }
            _ => Some(glisk_display::dom::parse_event(text)?.map_or(Self::UnknownKey, Self::Input)),
        }
    }
}
