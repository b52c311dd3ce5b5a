//! Whole panels in one call: coloured data with its axes and colour bar, which pan and zoom in a
//! window.

mod density;
mod heatmap;

pub use density::DensityCall;
pub use heatmap::HeatmapCall;

use crate::axes::AxesStyle;
use crate::color_bar::Bar;
use crate::layout::{Layout, bar_rect};
use crate::numbers::check_at_least;
use glam::DVec2;
use glisk_paint::{Camera2D, Canvas, ColorScale, Extent, Rect, Result};

/// What the panels share.
struct Panel<'a> {
    canvas: &'a mut Canvas,
    rect: Rect,
    style: AxesStyle<'a>,
    /// That of the colour bar.
    label: &'a str,
    has_color_bar: bool,
    equal_aspect: Option<bool>,
    /// Whether the layout found room for anything but the data.
    has_labels: bool,
    is_drawn: bool,
}

/// A camera that shows nothing.
pub(crate) fn blind_camera() -> Camera2D {
    Camera2D::stretch(Rect::between(DVec2::ZERO, DVec2::ONE), Rect::default())
}

impl<'a> Panel<'a> {
    fn new(canvas: &'a mut Canvas, rect: Rect) -> Self {
        let style = AxesStyle::filling(canvas, rect);
        Self {
            canvas,
            rect,
            style,
            label: "",
            has_color_bar: true,
            equal_aspect: None,
            has_labels: true,
            is_drawn: false,
        }
    }

    fn bar<'b>(&self, scale: &'b ColorScale, levels: &'b [f64]) -> Option<Bar<'b>>
    where
        'a: 'b,
    {
        let AxesStyle { theme, room, .. } = self.style;
        self.has_color_bar.then_some(Bar { scale, levels, label: self.label, theme, room })
    }

    /// Lays the panel out, and returns the camera for the part of `world` that the user has chosen.
    fn camera(
        &mut self,
        call: &str,
        world: Extent,
        scale: &ColorScale,
        levels: &[f64],
    ) -> Result<Camera2D> {
        check_at_least(&format!("{call}: text_size"), self.style.theme.font_size, 1.0)?;
        let (view, part) = self.canvas.next_view();
        let [start, end] = [part.min, part.max].map(|share| world.start + world.size() * share);
        let bar = self.bar(scale, levels);
        let shape = self.equal_aspect.unwrap_or(false).then(|| world.size().abs());
        let limits = [0, 1].map(|axis| [start[axis], end[axis]]);
        let mut plot = Layout { bar: bar.as_ref(), shape, ..Layout::new(self.rect, limits) }
            .plot(self.canvas, &self.style);
        self.has_labels = !plot.is_empty();
        if !self.has_labels && !self.rect.is_empty() {
            plot = shape.map_or(self.rect, |shape| self.rect.fit(shape));
        }
        self.canvas.place_view(view, plot);
        let camera = Camera2D::stretch(Extent { start, end }, plot);
        camera.validate().map(|()| camera)
    }

    /// Draws the axes and the colour bar.
    fn draw_labels(&mut self, camera: &Camera2D, scale: &ColorScale, levels: &[f64]) {
        if self.has_labels {
            self.style.draw_around(self.canvas, camera);
            if let Some(bar) = self.bar(scale, levels) {
                bar.draw(self.canvas, bar_rect(camera.viewport, bar.theme.font_size), true);
            }
        }
    }
}

/// Defines the options and the drawing of a call that has a `panel`, and a method `render`.
macro_rules! panel_options {
    () => {
        $crate::axes::axes_options!(panel.style);
        $crate::axes::range_options!(panel.style);

        /// Shows or hides the colour bar. It shows by default.
        pub fn color_bar(&mut self, shown: bool) -> &mut Self {
            self.panel.has_color_bar = shown;
            self
        }

        /// Sets the label of the colour bar.
        pub fn label(&mut self, label: &'a str) -> &mut Self {
            self.panel.label = label;
            self
        }

        /// Sets whether a unit is as long along y as along x.
        pub fn equal_aspect(&mut self, equal: bool) -> &mut Self {
            self.panel.equal_aspect = Some(equal);
            self
        }

        /// Draws the panel now, and returns the camera of its data. Use that to draw over it.
        pub fn finish(&mut self) -> Camera2D {
            let camera = self.render();
            self.panel.is_drawn = true;
            self.panel.canvas.check(camera).unwrap_or_else($crate::panel::blind_camera)
        }
    };
}
use panel_options;
