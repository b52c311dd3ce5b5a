//! A chart's legend. It lies in rows above the plot, where it hides no data.

use super::series::Series;
use crate::theme::Theme;
use glam::{DVec2, dvec2};
use glisk_paint::{Align, Canvas, Rect, VAlign};

/// A row's height and a key's length, as multiples of the font size.
const ROW: f64 = 1.5;
const KEY: f64 = 1.6;

pub(super) struct Legend<'a> {
    pub series: &'a [Series<'a>],
    pub theme: Theme<'a>,
    /// The length at which rows wrap.
    pub width: f64,
}

impl Legend<'_> {
    /// Each named series, and the top left of its entry.
    fn entries(&self) -> impl Iterator<Item = (&Series<'_>, DVec2)> {
        let (em, mut pen) = (self.theme.font_size, DVec2::ZERO);
        self.series.iter().filter(|series| !series.name.is_empty()).map(move |series| {
            let length = (KEY + 0.5) * em + self.theme.text_width(series.name);
            if pen.x > 0.0 && pen.x + length > self.width {
                pen = dvec2(0.0, pen.y + ROW * em);
            }
            let corner = pen;
            pen.x += length + 1.2 * em;
            (series, corner)
        })
    }

    pub fn height(&self) -> f64 {
        self.entries().last().map_or(0.0, |(_, corner)| corner.y + ROW * self.theme.font_size)
    }

    /// `origin` is its top left.
    pub fn draw(&self, canvas: &mut Canvas, origin: DVec2) {
        let em = self.theme.font_size;
        for (series, corner) in self.entries() {
            let start = (origin + corner + dvec2(0.0, ROW * em / 2.0)).round();
            series.draw_key(canvas, Rect::new(start.x, start.y - 0.35 * em, KEY * em, 0.7 * em));
            let at = start + dvec2((KEY + 0.5) * em, 0.0);
            self.theme.draw_text(canvas, series.name, at, Align::Left, VAlign::Middle);
        }
    }
}
