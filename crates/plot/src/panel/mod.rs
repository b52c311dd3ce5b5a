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
    equal_aspect: Option<bool>,
    is_drawn: bool,
}

impl<'a> Panel<'a> {
    fn new(canvas: &'a mut Canvas, rect: Rect) -> Self {
        let style = AxesStyle::filling(canvas, rect);
        Self { canvas, rect, style, label: "", equal_aspect: None, is_drawn: false }
    }

    /// Lays the panel out, and returns the camera for the part of `world` that the user has chosen.
    /// The viewport is empty if there is no room.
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
        let bar = Bar { scale, levels, label: self.label, theme: self.style.theme };
        let shape = self.equal_aspect.unwrap_or(false).then(|| world.size().abs());
        let limits = [0, 1].map(|axis| [start[axis], end[axis]]);
        let plot = Layout { bar: Some(&bar), shape, ..Layout::new(self.rect, limits) }
            .plot(self.canvas, &self.style);
        self.canvas.place_view(view, plot);
        let camera = Camera2D::stretch(Extent { start, end }, plot);
        camera.validate().map(|()| camera)
    }

    /// Draws the axes and the colour bar.
    fn finish(&mut self, camera: &Camera2D, scale: &ColorScale, levels: &[f64]) {
        let (plot, theme) = (camera.viewport, self.style.theme);
        if !plot.is_empty() {
            self.style.draw_around(self.canvas, camera);
            Bar { scale, levels, label: self.label, theme }.draw(
                self.canvas,
                bar_rect(plot, theme.font_size),
                true,
            );
        }
    }

    /// Reports an error, and then gives a camera that shows nothing.
    fn check(&mut self, camera: Result<Camera2D>) -> Camera2D {
        self.is_drawn = true;
        let nothing = || Camera2D::stretch(Rect::between(DVec2::ZERO, DVec2::ONE), Rect::default());
        self.canvas.check(camera).unwrap_or_else(nothing)
    }
}

/// Defines the options and the drawing of a call that has a `panel`, and a method `render`.
macro_rules! panel_options {
    () => {
        $crate::axes::axes_options!(panel.style);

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
        pub fn camera(&mut self) -> Camera2D {
            let camera = self.render();
            self.panel.check(camera)
        }
    };
}
use panel_options;
