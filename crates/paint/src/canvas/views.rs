//! How far the user has panned and zoomed each panel that keeps no camera of its own. A panel is
//! known from frame to frame by its place in the order of the calls.

use super::Canvas;
use crate::{Camera2D, Input, Rect};
use glam::DVec2;

const WHOLE: Rect = Rect { min: DVec2::ZERO, max: DVec2::ONE };

#[derive(Default)]
pub(super) struct Views {
    /// Each one's part of its data, from 0 to 1, and its plot in the window's logical pixels.
    all: Vec<(Rect, Rect)>,
    /// How many this frame has drawn. `None` on a canvas that gets no input.
    drawn: Option<usize>,
}

impl Canvas {
    /// Starts a frame by applying its drags and zooms to the panels of the last.
    #[doc(hidden)]
    pub fn update_views(&mut self, input: &Input) {
        self.views.all.truncate(self.views.drawn.replace(0).unwrap_or(0));
        for (part, plot) in self.views.all.iter_mut().filter(|(_, plot)| !plot.is_empty()) {
            let before = Camera2D::stretch(*part, *plot);
            let mut camera = before;
            camera.update(input);
            if camera != before {
                // Keeping within the data means that zooming out always leads back to the start.
                let size = camera.visible().size().clamp(DVec2::splat(1e-9), DVec2::ONE);
                *part = Rect::centered(camera.center.max(size / 2.0).min(1.0 - size / 2.0), size);
            }
        }
    }

    /// Returns the next panel's number, and the part of its data to show, from 0 to 1.
    #[doc(hidden)]
    pub fn next_view(&mut self) -> (usize, Rect) {
        let Views { all, drawn: Some(drawn) } = &mut self.views else { return (0, WHOLE) };
        *drawn += 1;
        all.resize(all.len().max(*drawn), (WHOLE, Rect::default()));
        (*drawn - 1, all[*drawn - 1].0)
    }

    /// Notes where a panel's plot is, in the current coordinates.
    #[doc(hidden)]
    pub fn place_view(&mut self, number: usize, plot: Rect) {
        let plot = plot.transformed(self.current_transform());
        self.views.all.get_mut(number).into_iter().for_each(|view| view.1 = plot);
    }
}
