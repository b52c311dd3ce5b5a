//! The colour of what is drawn with no colour given.

use crate::{Canvas, Color};

impl Canvas {
    /// Black after a light [`clear`](Self::clear), and otherwise white. Text, points and lines take
    /// it when they are given no colour.
    #[inline]
    pub fn ink(&self) -> Color {
        if self.state.on_light { Color::BLACK } else { Color::WHITE }
    }
}
