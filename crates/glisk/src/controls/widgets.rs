//! Buttons, checkboxes and labels. Each is added with one call per frame.

use super::Controls;
use super::theme::{GAP, PADDING, ROW_HEIGHT, TEXT_SIZE};
use glisk_paint::glam::dvec2;
use glisk_paint::list::is_right_to_left;
use glisk_paint::{Align, Color, Rect};

const CHECKBOX_SIZE: f64 = 18.0;

impl Controls {
    /// Adds a checkbox. Returns true if the user changed `value`.
    pub fn checkbox(&mut self, label: &str, value: &mut bool) -> bool {
        let size = dvec2(self.text_width(label) + CHECKBOX_SIZE + 2.0 * GAP, ROW_HEIGHT);
        let Some(rect) = self.allocate(|_| size) else { return false };
        let response = self.pointers.respond(rect, false);
        let is_toggled = response.clicks % 2 == 1;
        *value ^= is_toggled;
        let Self { shapes, theme, font, .. } = self;
        let square = Rect::new(
            rect.min.x,
            rect.center().y - CHECKBOX_SIZE / 2.0,
            CHECKBOX_SIZE,
            CHECKBOX_SIZE,
        );
        shapes.frame(square, theme.fill(response.is_hovered, response.is_held));
        if *value {
            shapes.tick(square.inset(4), theme.foreground);
        }
        shapes.label(
            font,
            label,
            rect.split_x(CHECKBOX_SIZE + GAP).1,
            Align::Left,
            theme.foreground,
        );
        is_toggled
    }

    /// Adds a button. Returns true in the frame in which it is clicked or tapped.
    pub fn button(&mut self, label: &str) -> bool {
        self.add_button(label, false)
    }

    /// Adds a button for each of `options`, and highlights the one at index `selected`. Returns
    /// true if the user chose another. `label` may be empty.
    pub fn choice(
        &mut self,
        label: &str,
        selected: &mut usize,
        options: &[impl AsRef<str>],
    ) -> bool {
        if *selected >= options.len() {
            let problem = format!("option {selected} is selected, but there are {}", options.len());
            self.fail(&format!("choice {label:?}"), problem);
            return false;
        }
        // Start a new row, unless the label and all the options fit in the current one.
        let label_width = self.text_width(label);
        let all: f64 = options.iter().map(|option| self.button_width(option.as_ref()) + GAP).sum();
        if let Some(layout) = &mut self.layout
            && layout.cursor.x > 0.0
            && layout.cursor.x + label_width + all > layout.row_width()
        {
            layout.cursor.x = f64::INFINITY;
        }
        if !label.is_empty()
            && let Some(rect) = self.allocate(|_| dvec2(label_width + 2.0, ROW_HEIGHT))
        {
            self.shapes.label(&self.font, label, rect, Align::Left, self.theme.foreground);
        }
        let before = *selected;
        for (index, option) in options.iter().enumerate() {
            if self.add_button(option.as_ref(), index == before) {
                *selected = index;
            }
        }
        *selected != before
    }

    /// Adds text on a row of its own, wrapped to the panel's width. Text that runs from right to
    /// left keeps to the right.
    pub fn label(&mut self, text: &str) {
        let font = self.font.clone();
        let height = |width| font.measure(&font.wrap(text, TEXT_SIZE, width), TEXT_SIZE).y;
        if let Some(rect) = self.allocate(|row_width| dvec2(row_width, height(row_width))) {
            let align = if is_right_to_left(text) { Align::Right } else { Align::Left };
            self.shapes.paragraph(text, rect, align, self.theme.foreground);
        }
    }

    fn add_button(&mut self, label: &str, selected: bool) -> bool {
        let size = dvec2(self.button_width(label), ROW_HEIGHT);
        let Some(rect) = self.allocate(|_| size) else { return false };
        let response = self.pointers.respond(rect, false);
        let (fill, ink) = match selected {
            true => (self.theme.accent, Color::WHITE),
            false => {
                (self.theme.fill(response.is_hovered, response.is_held), self.theme.foreground)
            }
        };
        self.shapes.frame(rect, fill);
        self.shapes.label(&self.font, label, rect.inset(GAP), Align::Center, ink);
        response.clicks > 0
    }

    fn button_width(&self, label: &str) -> f64 {
        (self.text_width(label) + 2.0 * PADDING + 1.0).max(ROW_HEIGHT)
    }

    pub(super) fn text_width(&self, text: &str) -> f64 {
        self.font.measure(text, TEXT_SIZE).x
    }
}
