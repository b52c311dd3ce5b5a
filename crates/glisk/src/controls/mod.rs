//! A panel of sliders, buttons and text fields.

mod editor;
mod keyboard;
mod paint;
mod pointer;
mod slider;
#[cfg(test)]
mod tests;
mod text_field;
mod theme;
mod widgets;

pub use slider::SliderValue;

use glisk_core::KeyboardClaim;
use glisk_paint::glam::{DVec2, dvec2};
use glisk_paint::{Canvas, Error, Event, Font, Input, Rect, Scalar, Stroke};
use keyboard::Keyboard;
use paint::Shapes;
use pointer::{Pointers, Target};
use std::ops::{Deref, DerefMut, RangeInclusive};
use theme::{GAP, PADDING, ROW_HEIGHT, Theme};

/// The state that a panel of controls keeps between frames. Use one `Controls` for each panel.
///
/// ```
/// # use glisk::*;
/// # let (mut canvas, input) = (Canvas::new([480.0, 320.0], 1.0), Input::new([480.0, 320.0]));
/// let (mut controls, mut speed, mut trails) = (Controls::new(), 1.0, true);
/// // Each frame:
/// let mut panel = controls.panel(&mut canvas, &input, [10, 10, 240, 300]);
/// panel.slider("Speed", &mut speed, 0.0..=5.0);
/// panel.checkbox("Trails", &mut trails);
/// if panel.button("Reset") {
///     speed = 1.0;
/// }
/// ```
pub struct Controls {
    font: Font,
    theme: Theme,
    pointers: Pointers,
    typing: text_field::Typing,
    keyboard: Keyboard,
    shapes: Shapes,
    keyboard_shapes: Shapes,
    /// The layout of the panel being built. `None` except between `begin` and `end`.
    layout: Option<Layout>,
    /// The height of the controls in the last frame, including the padding, in panel units.
    content_height: f64,
    /// How far the controls are scrolled up, in panel units.
    scroll: f64,
    /// Logical pixels per panel unit. All layout is done in panel units.
    scale: f64,
    /// This frame's time, in seconds.
    time: f64,
    is_changing: bool,
    /// The first error of this frame, which `end` reports to the canvas.
    error: Option<Error>,
}

/// A flow layout: controls go from left to right, and wrap to a new row when one is full.
struct Layout {
    area: Rect,
    /// The position of the next control, relative to the top left corner of the first.
    cursor: DVec2,
    /// The lowest edge of any control so far, measured like `cursor`.
    bottom: f64,
}

impl Layout {
    fn row_width(&self) -> f64 {
        (self.area.width() - 2.0 * PADDING).max(1.0)
    }
}

impl Default for Controls {
    fn default() -> Self {
        Self::new()
    }
}

impl Controls {
    /// The range of scales that [`with_scale`](Self::with_scale) accepts.
    pub const SCALES: RangeInclusive<f64> = 0.25..=16.0;

    /// Creates the state for a panel at scale 1.
    pub fn new() -> Self {
        Self::with_scale(1)
    }

    /// Creates the state for a panel whose controls and text are `scale` times as large. At scale 1
    /// a row is 30 pixels high. A scale of 1.5 suits a finger on a 7-inch screen.
    pub fn with_scale(scale: impl Scalar) -> Self {
        Self {
            font: Font::default(),
            theme: Theme::default(),
            pointers: Pointers::default(),
            typing: Default::default(),
            keyboard: Keyboard::default(),
            shapes: Shapes::default(),
            keyboard_shapes: Shapes::default(),
            layout: None,
            content_height: f64::INFINITY,
            scroll: 0.0,
            scale: scale.to_f64(),
            time: 0.0,
            is_changing: false,
            error: None,
        }
    }

    /// Sets the font of all its text.
    #[must_use]
    pub fn font(self, font: &Font) -> Self {
        Self { font: font.clone(), ..self }
    }

    /// Sets the letters of the on-screen keyboard, row by row, in lower case. The default is
    /// `["qwertyuiop", "asdfghjkl", "zxcvbnm"]`. There may be 1 to 6 rows, of 1 to 20 keys.
    #[must_use]
    pub fn keyboard(mut self, rows: &[impl AsRef<str>]) -> Self {
        let rows = Vec::from_iter(rows.iter().map(|row| row.as_ref().to_owned()));
        let is_valid = |row: &String| (1..=20).contains(&row.chars().count());
        match (1..=6).contains(&rows.len()) && rows.iter().all(is_valid) {
            true => self.keyboard.letters = rows,
            false => self.fail("controls: keyboard", "expected 1 to 6 rows, of 1 to 20 keys"),
        }
        self
    }

    /// Starts this frame's panel, which is drawn when dropped. `area` is in the window's logical
    /// pixels, so call this outside any transform.
    ///
    /// Controls flow in rows from the top left. The panel ends after the last row, or scrolls if
    /// `area` is too short. Drags, pinches and wheel turns over the panel do not move cameras.
    pub fn panel<'a>(
        &'a mut self,
        canvas: &'a mut Canvas,
        input: &Input,
        area: impl Into<Rect>,
    ) -> Panel<'a> {
        self.begin(canvas, input, area);
        Panel { controls: self, canvas }
    }

    /// Like [`panel`](Self::panel), for callers that cannot keep the canvas borrowed. Add the
    /// controls to `self`, then call [`end`](Self::end).
    pub fn begin(&mut self, canvas: &Canvas, input: &Input, area: impl Into<Rect>) {
        if self.layout.take().is_some() {
            self.fail("controls", "`begin` was called again before `end`");
        }
        if !Self::SCALES.contains(&self.scale) {
            self.fail("controls: scale", format!("expected 0.25 to 16, got {}", self.scale));
            self.scale = 1.0;
        }
        let (area, scale) = (area.into(), self.scale);
        let mut area = Rect::between(area.min.round() / scale, area.max.round() / scale);
        if !area.size().is_finite() {
            self.fail("controls: area", "must be finite");
            area = Rect::default();
        }
        (self.theme, self.time) = (Theme::for_background(canvas.background()), input.time());
        self.shapes.clear();
        self.keyboard_shapes.clear();
        let panel = self.panel_rect(area);
        self.claim_input(canvas, input, panel);
        let wheel = self.read_input(input, panel);
        let overflow = self.content_height - area.height();
        let dragged = if overflow > 0.0 { self.pointers.take_scroll() } else { 0.0 };
        self.scroll = (self.scroll - dragged - wheel * (ROW_HEIGHT + GAP)).min(overflow).max(0.0);
        self.layout = Some(Layout { area, cursor: DVec2::ZERO, bottom: 0.0 });
    }

    /// Keeps the input that is for the panel from the rest of the program.
    fn claim_input(&mut self, canvas: &Canvas, input: &Input, panel: Rect) {
        let scale = self.scale;
        let in_pixels = |rect: Rect| Rect { min: rect.min * scale, max: rect.max * scale };
        let needs_keys = self.typing.focus.is_some_and(|it| it.by_touch) && !input.has_keyboard();
        self.keyboard.place(needs_keys.then(|| canvas.size() / scale));
        input.claim(in_pixels(panel));
        if let Some(focus) = self.typing.focus {
            let on_screen = self.keyboard.area.map(in_pixels);
            input.claim_keyboard(KeyboardClaim { caret: in_pixels(focus.caret), on_screen });
        }
        self.typing.copied.take().into_iter().for_each(|text| input.copy(text));
    }

    /// Sorts this frame's events into presses and edits. Returns the notches that the wheel turned
    /// over the panel.
    fn read_input(&mut self, input: &Input, panel: Rect) -> f64 {
        let Self { pointers, typing, keyboard, scale, time, .. } = self;
        pointers.begin_frame(input, *scale);
        typing.begin_frame();
        let mut wheel = 0.0;
        for event in input.events() {
            typing.apply(event);
            if let Event::Wheel(notches) = event {
                wheel += if panel.contains(input.pointer() / *scale) { notches.y } else { 0.0 };
            }
            let index = pointers.presses.len();
            let Some(press) = pointers.apply(event, *scale) else { continue };
            if keyboard.area.is_some_and(|area| area.contains(press.start)) {
                press.target = Target::Keyboard;
                keyboard.press(press.start, *time).into_iter().for_each(|edit| typing.push(edit));
                continue;
            }
            if panel.contains(press.start) && !input.is_under_keyboard(press.start * *scale) {
                press.target = Target::Panel;
            }
            typing.note_press(index);
        }
        pointers.cancel_lost(input);
        for press in pointers.presses.iter().filter(|press| press.target == Target::Keyboard) {
            keyboard.follow(press, *time).into_iter().for_each(|edit| typing.push(edit));
        }
        // A control shows its new value, or the program's answer to it, only in the next frame.
        let is_busy = |it: &pointer::Press| match it.target {
            Target::Elsewhere => false,
            Target::Keyboard => true,
            _ => it.is_new || it.is_released || !input.events().is_empty(),
        };
        self.is_changing = pointers.presses.iter().any(is_busy)
            || (typing.focus.is_some() && !input.events().is_empty());
        wheel
    }

    /// Draws the panel that [`begin`](Self::begin) started.
    pub fn end(&mut self, canvas: &mut Canvas) {
        match self.layout.take() {
            Some(Layout { area, bottom, .. }) => {
                self.content_height = bottom + 2.0 * PADDING;
                self.typing.end_frame();
                self.draw(canvas.scope().scale(self.scale), self.panel_rect(area));
            }
            None => self.fail("controls", "`end` was called without `begin`"),
        }
        canvas.check(self.error.take().map_or(Ok(()), Err));
    }

    fn draw(&self, canvas: &mut Canvas, panel: Rect) {
        let mut inside = canvas.scope();
        inside.clip(panel);
        inside.rounded_rect(panel, 8, self.theme.panel.alpha(0.94));
        inside.rounded_rect(panel.inset(0.5), 7.5, Stroke::new(1, self.theme.shade(0.1)));
        self.shapes.draw(&mut inside, &self.font);
        if self.content_height > panel.height() + 0.01 {
            let track = panel.inset(PADDING);
            let y = |shown: f64| {
                track.min.y + track.height() * (self.scroll + shown) / self.content_height
            };
            let thumb =
                Rect::between([panel.max.x - 5.5, y(0.0)], [panel.max.x - 2.5, y(panel.height())]);
            inside.rounded_rect(thumb, 1.5, self.theme.shade(0.45));
        }
        drop(inside);
        self.keyboard_shapes.draw(canvas, &self.font);
    }

    /// Whether the panel needs another frame to finish responding to input. A program that waits
    /// for events should draw that frame first.
    pub fn is_changing(&self) -> bool {
        self.is_changing
    }

    /// Returns the part of `area` that the panel covers: all of it, or down to the last row.
    fn panel_rect(&self, area: Rect) -> Rect {
        Rect { max: dvec2(area.max.x, area.max.y.min(area.min.y + self.content_height)), ..area }
    }

    fn fail(&mut self, name: &str, problem: impl Into<String>) {
        self.error.get_or_insert_with(|| Error::argument(name, problem));
    }

    /// Allocates the rectangle for the next control. `measure` returns the control's size, given
    /// the width of a row. Returns `None`, and records an error, if no panel has been started.
    fn allocate(&mut self, measure: impl FnOnce(f64) -> DVec2) -> Option<Rect> {
        if self.layout.is_none() {
            self.fail("controls", "a control was added before `panel` or `begin`");
        }
        let layout = self.layout.as_mut()?;
        let row_width = layout.row_width();
        let Layout { area, cursor, bottom } = layout;
        let size = measure(row_width).ceil().min(dvec2(row_width, f64::INFINITY));
        if cursor.x > 0.0 && cursor.x + size.x > row_width {
            *cursor = dvec2(0.0, *bottom + GAP);
        }
        let corner = area.min + *cursor + dvec2(PADDING, PADDING - self.scroll.round());
        (cursor.x, *bottom) = (cursor.x + size.x + GAP, bottom.max(cursor.y + size.y));
        Some(Rect { min: corner, max: corner + size })
    }
}

/// One frame's panel, which dereferences to [`Controls`]. It is drawn when dropped.
pub struct Panel<'a> {
    controls: &'a mut Controls,
    canvas: &'a mut Canvas,
}

impl Deref for Panel<'_> {
    type Target = Controls;

    fn deref(&self) -> &Controls {
        self.controls
    }
}

impl DerefMut for Panel<'_> {
    fn deref_mut(&mut self) -> &mut Controls {
        self.controls
    }
}

impl Drop for Panel<'_> {
    fn drop(&mut self) {
        self.controls.end(self.canvas);
    }
}
