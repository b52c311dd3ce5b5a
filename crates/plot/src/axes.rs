//! The frame, ticks and labels around a camera's viewport.

use crate::axis::{Axis, Side, TickLabels};
use crate::numbers::{check_at_least, nonsingular};
use crate::theme::Theme;
use glam::dvec2;
use glisk_paint::{Align, Camera2D, Canvas, Color, Error, Rect, Result, Scalar, VAlign};

/// The options that axes and charts share. Each pair is `[x, y]`.
#[derive(Clone, Copy)]
pub(crate) struct AxesStyle<'a> {
    pub theme: Theme<'a>,
    pub title: &'a str,
    pub labels: [&'a str; 2],
    pub log: [bool; 2],
    pub ticks: [TickLabels<'a>; 2],
    pub grid: bool,
    /// The ranges that the user has set, of a chart or a panel.
    pub ranges: [Option<[f64; 2]>; 2],
    /// The rectangle that the title and the labels must stay in, if there is one.
    pub room: Option<Rect>,
}

impl<'a> AxesStyle<'a> {
    /// The space between the plot and what is above it, as a multiple of the font size.
    pub const HEADER_GAP: f64 = 0.35;

    pub fn new(canvas: &Canvas) -> Self {
        Self {
            theme: Theme::new(canvas),
            title: "",
            labels: [""; 2],
            log: [false; 2],
            ticks: Default::default(),
            grid: false,
            ranges: [None; 2],
            room: None,
        }
    }

    /// For a plot whose labels must fit in `rect` with it. In a narrow one they are smaller.
    pub fn filling(canvas: &Canvas, rect: Rect) -> Self {
        let mut style = Self { room: Some(rect), ..Self::new(canvas) };
        style.theme.font_size = (rect.width() / 20.0).floor().max(8.0).min(style.theme.font_size);
        style
    }

    /// Returns an axis's limits, which on a log axis are logarithms. `automatic` supplies those that
    /// the user has left open.
    pub fn limits(
        &self,
        call: &str,
        axis: usize,
        automatic: impl FnOnce() -> [f64; 2],
    ) -> Result<[f64; 2]> {
        let Some(given) = self.ranges[axis] else { return Ok(automatic()) };
        let mut limits = given.map(|end| if self.log[axis] { end.log10() } else { end });
        if given.iter().any(|end| end.is_infinite()) {
            let automatic = automatic();
            limits = [0, 1]
                .map(|end| if given[end].is_infinite() { automatic[end] } else { limits[end] });
            // The given end may lie beyond all the data.
            let span = automatic[1] - automatic[0];
            match given.map(f64::is_infinite) {
                _ if (limits[1] - limits[0]) * span > 0.0 => {}
                [true, _] => limits[0] = limits[1] - span,
                _ => limits[1] = limits[0] + span,
            }
        }
        if limits.iter().all(|end| end.is_finite()) {
            return Ok(nonsingular(limits));
        }
        let need = if self.log[axis] {
            "a log range needs both ends above zero"
        } else {
            "needs numbers for its ends"
        };
        let name = format!("{call}: {}_range", ["x", "y"][axis]);
        Err(Error::argument(name, format!("{need}, got {} to {}", given[0], given[1])))
    }

    /// Builds the x and y axes of `rect`. `limits` holds `[left, right]` and `[bottom, top]`.
    pub fn build_axes(&self, rect: Rect, limits: [[f64; 2]; 2]) -> [Axis<'a>; 2] {
        [(0, Side::Bottom), (1, Side::Left)].map(|(i, side)| {
            Axis::new(rect, side, limits[i], self.log[i], self.ticks[i], self.theme)
                .within(self.room)
        })
    }

    pub fn draw_grid(&self, canvas: &mut Canvas, axes: &[Axis; 2]) {
        axes.iter().filter(|_| self.grid).for_each(|axis| axis.draw_grid(canvas));
    }

    /// Draws the frame, the axes and the title, which leaves room for a `legend` of that height.
    pub fn draw_frame(&self, canvas: &mut Canvas, rect: Rect, axes: &[Axis; 2], legend: f64) {
        // The title is centred, unless it would overlap the y axis's note in the top left corner.
        let theme = self.title_theme();
        let title = theme.wrapped(self.title, self.room, 0);
        let note = if legend == 0.0 { theme.text_width(axes[1].note()) } else { 0.0 };
        let after_note =
            if note > 0.0 { rect.min.x + note + theme.text_width(&title) / 2.0 } else { f64::MIN };
        let at = dvec2(
            theme.center_within(&title, rect.center().x.max(after_note), self.room, 0),
            rect.min.y - Self::HEADER_GAP * self.theme.font_size - legend,
        );
        theme.draw_text(canvas, &title, at, Align::Center, VAlign::Bottom);
        self.theme.draw_frame(canvas, rect);
        axes.iter().zip(self.labels).for_each(|(axis, label)| axis.draw(canvas, label));
    }

    /// Draws everything around a camera's viewport, which must not be empty.
    pub fn draw_around(&self, canvas: &mut Canvas, camera: &Camera2D) {
        let axes = self.build_axes(camera.viewport, view_limits(camera));
        self.draw_grid(canvas, &axes);
        self.draw_frame(canvas, camera.viewport, &axes, 0.0);
    }

    /// The margin above the plot, for the title, a `legend` of that height, and any axis's note.
    pub fn header_height(&self, legend: f64, has_note: bool) -> f64 {
        let theme = self.title_theme();
        let title = if self.title.is_empty() {
            0.0
        } else {
            theme.text_height(&theme.wrapped(self.title, self.room, 0))
        };
        let em = self.theme.font_size;
        (Self::HEADER_GAP * em + legend + title).max(if has_note { 1.6 * em } else { 0.6 * em })
    }

    fn title_theme(&self) -> Theme<'a> {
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

        /// Sets what the x axis's ticks show. The default is round numbers.
        pub fn x_ticks(&mut self, ticks: $crate::TickLabels<'a>) -> &mut Self {
            self.$($style).+.ticks[0] = ticks;
            self
        }

        /// Sets what the y axis's ticks show.
        pub fn y_ticks(&mut self, ticks: $crate::TickLabels<'a>) -> &mut Self {
            self.$($style).+.ticks[1] = ticks;
            self
        }

        /// Shows or hides grid lines at the ticks. They are hidden by default.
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

/// Defines the options that set the ranges of the [`AxesStyle`] at the given field path.
macro_rules! range_options {
    ($($style:ident).+) => {
        /// Sets the x values at the left and right edges. By default, and for an end that is
        /// infinite, they follow the data.
        pub fn x_range(&mut self, range: std::ops::RangeInclusive<impl Scalar>) -> &mut Self {
            self.$($style).+.ranges[0] = Some([range.start().to_f64(), range.end().to_f64()]);
            self
        }

        /// As [`x_range`](Self::x_range), for the y values at the bottom and top edges.
        pub fn y_range(&mut self, range: std::ops::RangeInclusive<impl Scalar>) -> &mut Self {
            self.$($style).+.ranges[1] = Some([range.start().to_f64(), range.end().to_f64()]);
            self
        }
    };
}
pub(crate) use range_options;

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
        check_at_least("axes: text_size", self.style.theme.font_size, 1.0)?;
        self.camera.validate()?;
        if !self.camera.viewport.is_empty() {
            self.style.draw_around(self.canvas, &self.camera);
        }
        Ok(())
    }
}

impl Drop for AxesCall<'_> {
    fn drop(&mut self) {
        let result = self.draw();
        self.canvas.check(result);
    }
}
