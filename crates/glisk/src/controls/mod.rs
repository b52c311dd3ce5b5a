//! A panel of sliders and buttons. egui decides what the pointer does to them; the canvas draws them.

mod paint;
mod pointer;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

use glisk_paint::{Canvas, Error, Input, Rect, Scalar};
use std::ops::{Deref, DerefMut, RangeInclusive};
use theme::{GAP, PADDING, ROW, Theme};

/// What a panel remembers from frame to frame. Keep one for each panel.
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
    context: egui::Context,
    theme: Option<Theme>,
    pointer: pointer::Pointer,
    /// `None` between frames.
    open: Option<Layout>,
    /// The height that the controls needed in the last frame, with the padding round them.
    needed: f32,
    /// How far they are scrolled up, in pixels.
    scroll: f32,
    /// Logical pixels in a unit of the panel's layout.
    scale: f64,
    error: Option<Error>,
}

/// Places controls in rows, as words in a paragraph.
struct Layout {
    ui: egui::Ui,
    area: egui::Rect,
    /// Where the next control goes, from the first one's corner.
    pen: egui::Vec2,
    bottom: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self::new()
    }
}

impl Controls {
    /// What [`with_scale`](Self::with_scale) takes.
    pub const SCALES: RangeInclusive<f64> = 0.25..=16.0;

    /// A panel that has not been shown yet.
    pub fn new() -> Self {
        Self::with_scale(1)
    }

    /// A panel whose controls and text are `scale` times as large. A row is 30 pixels high at 1;
    /// 1.5 suits a finger on a 7-inch screen.
    pub fn with_scale(scale: impl Scalar) -> Self {
        let (context, pointer) = (theme::context(), Default::default());
        let (needed, scale) = (f32::INFINITY, scale.to_f64());
        Self { context, theme: None, pointer, open: None, needed, scroll: 0.0, scale, error: None }
    }

    /// Starts this frame's panel, which is drawn when dropped. `area` is in the window's logical
    /// pixels, so call it outside any transform.
    ///
    /// Controls flow in rows from the top left. The panel ends after the last row, or scrolls if
    /// `area` is too short. Drags, pinches and the wheel on it do not reach cameras.
    pub fn panel<'a>(
        &'a mut self,
        canvas: &'a mut Canvas,
        input: &Input,
        area: impl Into<Rect>,
    ) -> Panel<'a> {
        self.begin(canvas, input, area);
        Panel { controls: self, canvas }
    }

    /// As [`panel`](Self::panel), where a borrow cannot be held: add the controls to `self`, then
    /// call [`end`](Self::end).
    pub fn begin(&mut self, canvas: &Canvas, input: &Input, area: impl Into<Rect>) {
        if self.open.take().is_some() {
            let _ = self.context.end_pass();
            self.fail("controls", "`begin` was called again before `end`");
        }
        if !Self::SCALES.contains(&self.scale) {
            self.fail("controls: scale", format!("expected 0.25 to 16, got {}", self.scale));
            self.scale = 1.0;
        }
        let (area, scale) = (area.into(), self.scale);
        let corners = [area.min, area.max].map(|corner| (corner.round() / scale).as_vec2());
        let mut area = egui::Rect::from_points(&corners.map(|corner| corner.to_array().into()));
        if !corners.iter().all(|corner| corner.is_finite()) {
            self.fail("controls: area", "must be finite");
            area = egui::Rect::ZERO;
        }
        let theme = Theme::on(canvas.background());
        if self.theme.replace(theme) != Some(theme) {
            theme.apply(&self.context);
        }
        let shown = self.shown(area);
        input.claim(
            [shown.min.x, shown.min.y, shown.width(), shown.height()]
                .map(|side| f64::from(side) * scale),
        );
        let events = self.pointer.translate(input, shown, scale, &self.context);
        let screen = egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            pointer::position(canvas.size(), scale).to_vec2(),
        );
        self.context.begin_pass(egui::RawInput {
            screen_rect: Some(screen),
            time: Some(input.time()),
            events,
            ..Default::default()
        });
        let builder = egui::UiBuilder::new().max_rect(area);
        let ui = egui::Ui::new(self.context.clone(), egui::Id::new("panel"), builder);
        let dragged = ui.interact(shown, ui.id().with("scroll"), egui::Sense::drag()).drag_delta();
        let wheeled = pointer::wheel(input, shown, scale) * (ROW + GAP);
        self.scroll = (self.scroll - dragged.y - wheeled).min(self.needed - area.height()).max(0.0);
        self.open = Some(Layout { ui, area, pen: egui::Vec2::ZERO, bottom: 0.0 });
    }

    /// Draws the panel that [`begin`](Self::begin) started.
    pub fn end(&mut self, canvas: &mut Canvas) {
        match (self.open.take(), self.theme) {
            (Some(Layout { ui, area, bottom, .. }), Some(theme)) => {
                drop(ui);
                self.needed = bottom + 2.0 * PADDING;
                let shapes = self.context.end_pass().shapes;
                let seen = [self.scroll, self.scroll + area.height()].map(|y| y / self.needed);
                paint::panel(
                    canvas.scope().scale(self.scale),
                    self.shown(area),
                    theme,
                    seen,
                    &shapes,
                );
            }
            _ => self.fail("controls", "`end` was called without `begin`"),
        }
        canvas.check(self.error.take().map_or(Ok(()), Err));
    }

    /// Whether the panel has more to show. A program that idles should draw another frame first.
    pub fn is_changing(&self) -> bool {
        self.context.has_requested_repaint() || self.pointer.has_waiting_events()
    }

    fn shown(&self, area: egui::Rect) -> egui::Rect {
        area.with_max_y(area.max.y.min(area.min.y + self.needed))
    }

    fn fail(&mut self, name: &str, problem: impl Into<String>) {
        self.error.get_or_insert_with(|| Error::argument(name, problem));
    }

    /// Makes room for a control whose size `measure` gives from the width of a row.
    fn place(
        &mut self,
        measure: impl FnOnce(&egui::Ui, f32) -> egui::Vec2,
    ) -> Option<(&mut egui::Ui, egui::Rect)> {
        if self.open.is_none() {
            self.fail("controls", "a control was added before `panel` or `begin`");
        }
        let Layout { ui, area, pen, bottom } = self.open.as_mut()?;
        let row = (area.width() - 2.0 * PADDING).max(1.0);
        let size = measure(ui, row).ceil().min(egui::vec2(row, f32::INFINITY));
        if pen.x > 0.0 && pen.x + size.x > row {
            *pen = egui::vec2(0.0, *bottom + GAP);
        }
        let corner = area.min + *pen + egui::vec2(PADDING, PADDING - self.scroll.round());
        (pen.x, *bottom) = (pen.x + size.x + GAP, bottom.max(pen.y + size.y));
        Some((ui, egui::Rect::from_min_size(corner, size)))
    }
}

/// A frame's [`Controls`]. It draws when dropped.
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
