//! The frame, ticks and labels around a camera's viewport.

use crate::axis::{Axis, Side};
use crate::numbers::check_at_least;
use crate::theme::Theme;
use glam::dvec2;
use glisk_paint::{Align, Camera2D, Canvas, Color, Rect, Result, Scalar, VAlign};

/// The options that axes and charts share. Each pair is `[x, y]`.
#[derive(Clone, Copy)]
pub(crate) struct AxesStyle<'a> {
    pub theme: Theme<'a>,
    pub title: &'a str,
    pub labels: [&'a str; 2],
    pub log: [bool; 2],
    pub grid: bool,
}

impl<'a> AxesStyle<'a> {
    pub fn new(canvas: &Canvas) -> Self {
        Self { theme: Theme::new(canvas), title: "", labels: [""; 2], log: [false; 2], grid: false }
    }

    /// Builds the x and y axes of `rect`. `limits` holds `[left, right]` and `[bottom, top]`.
    pub fn build_axes(&self, rect: Rect, limits: [[f64; 2]; 2]) -> [Axis<'a>; 2] {
        [(0, Side::Bottom), (1, Side::Left)]
            .map(|(i, side)| Axis::new(rect, side, limits[i], self.log[i], self.theme))
    }

    pub fn draw_grid(&self, canvas: &mut Canvas, axes: &[Axis; 2]) {
        axes.iter().filter(|_| self.grid).for_each(|axis| axis.draw_grid(canvas));
    }

    pub fn draw_frame(&self, canvas: &mut Canvas, rect: Rect, axes: &[Axis; 2]) {
        self.theme.draw_frame(canvas, rect);
        axes.iter().zip(self.labels).for_each(|(axis, label)| axis.draw(canvas, label));
    }

    pub fn title_theme(&self) -> Theme<'a> {
        self.theme.with_font_scale(1.17)
    }
}

/// Returns the world coordinates at the edges of a camera's view, as `[left, right]` and `[bottom,
/// top]`.
pub(crate) fn view_limits(camera: &Camera2D) -> [[f64; 2]; 2] {
    let Rect { min, max } = camera.viewport;
    let (start, end) = (camera.to_world([min.x, max.y]), camera.to_world([max.x, min.y]));
    [[start.x, end.x], [start.y, end.y]]
}

/// Defines the options that set the [`AxesStyle`] at the given field path, as in `chart.style`.
macro_rules! axes_options {
    ($($style:ident).+) => {
        /// Sets the title, which is drawn above the plot.
        pub fn title(&mut self, title: &'a str) -> &mut Self {
            self.$($style).+.title = title;
            self
        }

        /// Sets the label of the x axis.
        pub fn x_label(&mut self, label: &'a str) -> &mut Self {
            self.$($style).+.labels[0] = label;
            self
        }

        /// Sets the label of the y axis.
        pub fn y_label(&mut self, label: &'a str) -> &mut Self {
            self.$($style).+.labels[1] = label;
            self
        }

        /// Shows or hides grid lines at the ticks. By default only charts show them.
        pub fn grid(&mut self, shown: bool) -> &mut Self {
            self.$($style).+.grid = shown;
            self
        }

        /// Makes the x axis logarithmic. A camera's x coordinate is then the log10 of the value
        /// shown.
        pub fn log_x(&mut self) -> &mut Self {
            self.$($style).+.log[0] = true;
            self
        }

        /// Makes the y axis logarithmic. A camera's y coordinate is then the log10 of the value
        /// shown.
        pub fn log_y(&mut self) -> &mut Self {
            self.$($style).+.log[1] = true;
            self
        }

        $crate::theme::theme_options!($($style).+.theme);
    };
}
pub(crate) use axes_options;

/// The options of [`Plot::axes`](crate::Plot::axes). It draws when dropped.
pub struct AxesCall<'a> {
    canvas: &'a mut Canvas,
    camera: Camera2D,
    style: AxesStyle<'a>,
}

impl<'a> AxesCall<'a> {
    pub(crate) fn new(canvas: &'a mut Canvas, camera: Camera2D) -> Self {
        Self { style: AxesStyle::new(canvas), canvas, camera }
    }

    axes_options!(style);

    fn draw(&mut self) -> Result<()> {
        let (canvas, style, rect) = (&mut *self.canvas, self.style, self.camera.viewport);
        check_at_least("axes: text_size", style.theme.font_size, 1.0)?;
        self.camera.validate()?;
        if rect.is_empty() {
            return Ok(());
        }
        let axes = style.build_axes(rect, view_limits(&self.camera));
        style.draw_grid(canvas, &axes);
        style.draw_frame(canvas, rect, &axes);
        let (theme, note) = (style.title_theme(), axes[1].ticks.note());
        // The title is centred, unless it would overlap the y axis's note in the top left corner.
        let after_note = rect.min.x + theme.text_width(note) + theme.text_width(style.title) / 2.0;
        let at = dvec2(rect.center().x.max(after_note), rect.min.y - style.theme.font_size * 0.75);
        theme.draw_text(canvas, style.title, at, Align::Center, VAlign::Baseline);
        Ok(())
    }
}

impl Drop for AxesCall<'_> {
    fn drop(&mut self) {
        let result = self.draw();
        self.canvas.check(result);
    }
}
