//! The panel's sizes and colours.

use glisk_paint::Color;

/// The height of a control, in panel units. It is enough for a finger on a small screen.
pub(super) const ROW_HEIGHT: f64 = 30.0;
pub(super) const GAP: f64 = 6.0;
pub(super) const PADDING: f64 = 8.0;
pub(super) const CORNER_RADIUS: f64 = 5.0;
pub(super) const TEXT_SIZE: f64 = 13.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Theme {
    pub panel: Color,
    pub foreground: Color,
    pub accent: Color,
}

impl Theme {
    /// Returns the light or dark theme that suits `background`.
    pub fn for_background(background: Color) -> Self {
        let (foreground, accent) = match background.is_light() {
            true => (Color::hex(0x23272e), Color::hex(0x1268b3)),
            false => (Color::hex(0xdde2ea), Color::hex(0x2f7fd0)),
        };
        Self { panel: background.alpha(1.0).mix(foreground, 0.06), foreground, accent }
    }

    /// Returns the panel's colour, mixed `fraction` of the way to the foreground colour.
    pub fn shade(self, fraction: f32) -> Color {
        self.panel.mix(self.foreground, fraction)
    }

    /// Returns the colour of a control.
    pub fn fill(self, is_hovered: bool, is_held: bool) -> Color {
        self.shade(if is_held {
            0.3
        } else if is_hovered {
            0.2
        } else {
            0.12
        })
    }
}
