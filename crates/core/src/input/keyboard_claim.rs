//! What passes between a text field and its window, through the [`Input`] that both have.

use super::{Input, Switch, contains};
use crate::Rect;
use glam::DVec2;

/// A text field's hold on the keyboard. Its rectangles are in logical pixels.
#[derive(Clone, Copy, Debug)]
pub struct KeyboardClaim {
    /// Where an input method should show its choices.
    pub caret: Rect,
    /// What the on-screen keyboard covers, if it shows.
    pub on_screen: Option<Rect>,
}

impl Input {
    /// Returns true while a text field has the keyboard. Keys and text are then reported only in
    /// [`events`](Self::events), so that typing does not set off the program's shortcuts.
    pub fn is_typing(&self) -> bool {
        self.keyboard_claim.get().or(self.previous_keyboard_claim).is_some()
    }

    /// Takes the keyboard for this frame and the next.
    #[doc(hidden)]
    pub fn claim_keyboard(&self, claim: KeyboardClaim) {
        claim.on_screen.into_iter().for_each(|area| self.claim(area));
        self.keyboard_claim.set(Some(claim));
    }

    /// Returns the claim that was made in this frame.
    #[doc(hidden)]
    pub fn keyboard_claim(&self) -> Option<KeyboardClaim> {
        self.keyboard_claim.get()
    }

    /// Returns whether an on-screen keyboard covers `point`.
    #[doc(hidden)]
    pub fn is_under_keyboard(&self, point: DVec2) -> bool {
        let claim = self.keyboard_claim.get().or(self.previous_keyboard_claim);
        claim.and_then(|claim| claim.on_screen).is_some_and(|area| contains(area, point))
    }

    /// Returns whether any key has ever been pressed.
    #[doc(hidden)]
    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard
    }

    /// Like [`down`](Self::down), even while a text field has the keyboard.
    #[doc(hidden)]
    pub fn is_physically_down(&self, switch: impl Into<Switch>) -> bool {
        self.down & switch.into().bit() != 0
    }

    /// Asks the window to put `text` on the clipboard.
    #[doc(hidden)]
    pub fn copy(&self, text: String) {
        self.copied.replace(Some(text));
    }

    /// Removes and returns what was last given to [`copy`](Self::copy).
    #[doc(hidden)]
    pub fn take_copied(&self) -> Option<String> {
        self.copied.take()
    }

    pub(super) fn unclaimed_bit(&self, switch: Switch) -> u128 {
        if matches!(switch, Switch::Key(_)) && self.is_typing() { 0 } else { switch.bit() }
    }
}
