//! Joins a text field to the display's clipboard and input method.

use glisk_display::Display;
use glisk_paint::{Event, Input, Key, Rect};

#[derive(Default)]
pub(super) struct TextInput {
    /// Where the display was last told that the caret is, in its logical pixels.
    caret: Option<Rect>,
    /// The clipboard of a display that has none.
    copied: String,
}

impl TextInput {
    /// Passes on what a field asked for in the frame just drawn.
    pub fn update(&mut self, input: &Input, caret: Option<Rect>, display: &mut dyn Display) {
        if std::mem::replace(&mut self.caret, caret) != caret {
            display.set_text_input(caret);
        }
        if let Some(text) = input.take_copied() {
            display.set_clipboard(&text);
            self.copied = text;
        }
    }

    /// Adds `event` to `input`, followed by the clipboard's text if it is a field's shortcut to paste.
    pub fn push(&self, event: Event, input: &mut Input, display: &mut dyn Display) {
        let holds = |key: Key| input.is_physically_down(key);
        let pastes = match event {
            Event::KeyDown(Key::V) => {
                (holds(Key::Control) || holds(Key::Super)) && !holds(Key::Alt)
            }
            Event::KeyDown(Key::Insert) => holds(Key::Shift),
            _ => false,
        };
        input.push(event);
        if pastes && self.caret.is_some() {
            input.push(Event::Pasted(display.clipboard().unwrap_or_else(|| self.copied.clone())));
        }
    }
}
