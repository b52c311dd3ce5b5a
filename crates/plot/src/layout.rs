//! Fits a plot into a rectangle, with margins that are just large enough for its labels.

use crate::axes::AxesStyle;
use crate::color_bar::Bar;
use crate::theme::snap_to_pixels;
use glam::{DVec2, dvec2};
use glisk_paint::{Canvas, Rect};

/// A plot's rectangle, and what must fit in it besides the axes.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub rect: Rect,
    /// As in [`AxesStyle::build_axes`].
    pub limits: [[f64; 2]; 2],
    /// The height of the legend, which lies between the title and the plot.
    pub legend: f64,
    pub bar: Option<&'a Bar<'a>>,
    /// The proportions that the plot must have.
    pub shape: Option<DVec2>,
}

impl<'a> Layout<'a> {
    pub fn new(rect: Rect, limits: [[f64; 2]; 2]) -> Self {
        Self { rect, limits, legend: 0.0, bar: None, shape: None }
    }

    /// Returns the plot's own rectangle, which is empty if there is no room.
    pub fn plot(&self, canvas: &Canvas, style: &AxesStyle) -> Rect {
        let (Self { rect, .. }, em) = (*self, style.theme.font_size);
        // Where there is room, margins change in coarse steps, so that a live plot stays still.
        let is_roomy = rect.width() > 26.0 * em;
        let steady = |width: f64| {
            if is_roomy {
                ((width / em - 2.5).max(0.0) / 1.3).ceil() * 1.3 * em + 2.5 * em
            } else {
                width
            }
        };
        let (mut plot, mut margins) = (rect.inset(2.0 * em), [DVec2::ZERO; 2]);
        // The ticks depend on the plot's size, and the margins on the ticks.
        for _ in 0..2 {
            let [x, y] = style.build_axes(plot, self.limits);
            let bar = self.bar.map(|bar| (bar.axis(bar_rect(plot, em)), bar.label));
            let [overhang_left, overhang_right] = x.overhang();
            let left = (y.thickness(steady(y.label_extent()), style.labels[1])).max(overhang_left);
            let right = match &bar {
                Some((axis, label)) => {
                    bar_rect(plot, em).max.x - plot.max.x
                        + axis.thickness(steady(axis.label_extent()), label)
                }
                None if is_roomy => (1.5 * em).max(steady(x.label_width()) / 2.0),
                None => 0.3 * em,
            };
            let has_note =
                !y.note().is_empty() || bar.is_some_and(|(axis, _)| !axis.note().is_empty());
            let top = style.header_height(self.legend, has_note);
            let needed = [
                dvec2(left, top),
                dvec2(right.max(overhang_right), x.thickness(x.label_extent(), style.labels[0])),
            ];
            margins = [0, 1].map(|side| margins[side].max(needed[side] + 0.1 * em));
            plot = Rect { min: rect.min + margins[0], max: rect.max - margins[1] };
            if plot.is_empty() {
                return Rect::default();
            }
            plot = self.shape.map_or(plot, |shape| plot.fit(shape));
        }
        snap_to_pixels(canvas, plot)
    }
}

/// The place of the colour bar beside `plot`. `em` is the font size.
pub(crate) fn bar_rect(plot: Rect, em: f64) -> Rect {
    let width = (0.05 * plot.width()).clamp(0.55 * em, 1.1 * em);
    Rect::new(plot.max.x + width, plot.min.y, width, plot.height())
}
