//! Axes around a box in a scene. Its far walls have the grid, so nothing is drawn over the data, and
//! the ticks are on edges of its outline, so their labels are outside it.

use crate::axis::Axis;
use crate::numbers::check_at_least;
use crate::theme::{Theme, theme_options};
use crate::ticks::Ticks;
use glam::{DVec2, DVec3};
use glisk_paint::{
    Align, Bounds, Canvas, Color, Extent3, Rect, Result, Scalar, Scene, Stroke, VAlign,
};

/// The options of [`ScenePlot::box_axes`](super::ScenePlot::box_axes). It draws when dropped.
pub struct BoxAxesCall<'a> {
    scene: Scene<'a>,
    extent: Extent3,
    theme: Theme<'a>,
    labels: [&'a str; 3],
    grid: bool,
}

/// One of a box's twelve edges.
#[derive(Clone, Copy)]
struct Edge {
    axis: usize,
    /// Its end with the least coordinate.
    start: DVec3,
    /// Each of the two walls that meet in it: its axis, and 0 for the lesser side or 1.
    walls: [(usize, usize); 2],
}

impl Edge {
    fn all(bounds: Bounds, axis: usize) -> [Self; 4] {
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|sides| {
            let (walls, mut start) = ([0, 1].map(|i| ((axis + 1 + i) % 3, sides[i])), bounds.min);
            walls
                .iter()
                .for_each(|&(axis, side)| start[axis] = [bounds.min, bounds.max][side][axis]);
            Self { axis, start, walls }
        })
    }

    fn at(self, value: f64) -> DVec3 {
        let mut point = self.start;
        point[self.axis] = value;
        point
    }
}

/// An edge that has ticks, as it appears on the canvas.
struct Ruler {
    edge: Edge,
    ends: [DVec2; 2],
    /// The unit normal that points away from the box.
    outwards: DVec2,
}

impl<'a> BoxAxesCall<'a> {
    pub(super) fn new(mut scene: Scene<'a>, extent: Extent3) -> Self {
        Self {
            theme: Theme::new(scene.canvas()),
            scene,
            extent,
            labels: ["x", "y", "z"],
            grid: true,
        }
    }

    theme_options!(theme);

    /// Sets the label of the x axis. The default is "x".
    pub fn x_label(&mut self, label: &'a str) -> &mut Self {
        self.labels[0] = label;
        self
    }

    /// Sets the label of the y axis. The default is "y".
    pub fn y_label(&mut self, label: &'a str) -> &mut Self {
        self.labels[1] = label;
        self
    }

    /// Sets the label of the z axis. The default is "z".
    pub fn z_label(&mut self, label: &'a str) -> &mut Self {
        self.labels[2] = label;
        self
    }

    /// Shows or hides the grid lines on the far walls. They are shown by default.
    pub fn grid(&mut self, shown: bool) -> &mut Self {
        self.grid = shown;
        self
    }

    fn draw(&mut self) -> Result<()> {
        self.extent.validate("box_axes")?;
        check_at_least("box_axes: text_size", self.theme.font_size, 1.0)?;
        let (bounds, theme) = (self.extent.bounds(), self.theme);
        let is_far = far_walls(&self.scene, bounds);
        let far_count = |edge: &Edge| edge.walls.iter().filter(|it| is_far[it.0][it.1]).count();
        let mut rulers = Vec::new();
        for axis in 0..3 {
            let (edges, range) = (Edge::all(bounds, axis), bounds.min[axis]..=bounds.max[axis]);
            let outline = edges.iter().filter(|edge| far_count(edge) == 1);
            let ruler = (outline.filter_map(|&edge| Ruler::new(&self.scene, bounds, edge)))
                .filter(|ruler| ruler.length() > 2.0 * theme.font_size)
                .max_by(|a, b| a.preference().total_cmp(&b.preference()));
            let ticks = match &ruler {
                Some(ruler) => ruler.ticks(theme, range),
                None => Ticks::linear(range, 5),
            };
            for edge in edges.into_iter().filter(|edge| far_count(edge) > 0) {
                self.scene.line(
                    edge.start,
                    edge.at(bounds.max[axis]),
                    theme.color_with_opacity(0.45),
                );
            }
            for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3)].map(|(a, b)| (edges[a], edges[b])) {
                let is_far_wall =
                    (0..2).any(|i| a.walls[i] == b.walls[i] && is_far[a.walls[i].0][a.walls[i].1]);
                for tick in ticks.iter().filter(|_| self.grid && is_far_wall) {
                    self.scene.line(
                        a.at(tick.value),
                        b.at(tick.value),
                        theme.color_with_opacity(0.13),
                    );
                }
            }
            rulers.extend(ruler.map(|ruler| (ruler, ticks)));
        }
        let mut taken = Vec::new();
        rulers.iter().for_each(|(ruler, ticks)| self.draw_ruler(ruler, ticks, &mut taken));
        Ok(())
    }

    /// `taken` holds the labels so far. One that would overlap them is left out.
    fn draw_ruler(&mut self, ruler: &Ruler, ticks: &Ticks, taken: &mut Vec<Rect>) {
        let (theme, outwards) = (self.theme, ruler.outwards);
        let (gap, mut reach) = (theme.font_size * Axis::LABEL_GAP, 0f64);
        for tick in ticks.iter() {
            let at = self.scene.label_position(ruler.edge.at(tick.value));
            let area = beside(at + outwards * gap, outwards, text_size(theme, tick.label()));
            let stroke = Stroke::new(1, theme.color_with_opacity(0.6));
            self.scene.canvas().line(at, at + outwards * gap * 0.6, stroke);
            if at.is_finite() && taken.iter().all(|it| it.inset(-4).intersection(area).is_empty()) {
                draw_label(self.scene.canvas(), theme, tick.label(), area);
                taken.push(area);
                reach = reach.max(area.size().dot(outwards.abs()));
            }
        }
        let title = [self.labels[ruler.edge.axis], ticks.note()].join(" ");
        let at = ruler.ends[0].midpoint(ruler.ends[1]) + outwards * (2.0 * gap + reach);
        if reach > 0.0 {
            let area = beside(at, outwards, text_size(theme, title.trim()));
            draw_label(self.scene.canvas(), theme, title.trim(), area);
        }
    }
}

impl Drop for BoxAxesCall<'_> {
    fn drop(&mut self) {
        let result = self.draw();
        self.scene.canvas().check(result);
    }
}

/// For each axis, whether the wall on its lesser and on its greater side is seen from inside.
fn far_walls(scene: &Scene, bounds: Bounds) -> [[bool; 2]; 3] {
    let eye = scene.eye();
    [0, 1, 2].map(|axis| {
        let beyond = |corner: DVec3| eye[axis] - corner[axis] * eye.w;
        [beyond(bounds.min) > 1e-9 * eye.length(), beyond(bounds.max) < -1e-9 * eye.length()]
    })
}

impl Ruler {
    /// `None` if any of the edge is behind the eye.
    fn new(scene: &Scene, bounds: Bounds, edge: Edge) -> Option<Self> {
        let ends = [scene.project(edge.start)?, scene.project(edge.at(bounds.max[edge.axis]))?];
        let normal = (ends[1] - ends[0]).perp().try_normalize()?;
        let side = normal.dot(ends[0] - scene.project(bounds.center())?).signum();
        Some(Self { edge, ends, outwards: normal * side })
    }

    fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    /// Labels are best below the box, or beside an upright edge on its left.
    fn preference(&self) -> f64 {
        self.outwards.y - 0.3 * self.outwards.x
    }

    /// The most ticks whose labels stay apart along it.
    fn ticks(&self, theme: Theme, range: std::ops::RangeInclusive<f64>) -> Ticks {
        let for_pitch = |pitch| Ticks::linear(range.clone(), Axis::max_steps(self.length(), pitch));
        let min_pitch = Axis::LABEL_PITCH * theme.font_size;
        let width = theme.max_label_width(&for_pitch(min_pitch));
        for_pitch(min_pitch + width * self.outwards.y.abs())
    }
}

fn text_size(theme: Theme, text: &str) -> DVec2 {
    DVec2::new(theme.text_width(text), theme.font_size)
}

/// A rectangle of `size` that lies just beyond `point`, in the unit `direction`.
fn beside(point: DVec2, direction: DVec2, size: DVec2) -> Rect {
    let center = point + direction * (size.dot(direction.abs()) / 2.0);
    Rect { min: center - size / 2.0, max: center + size / 2.0 }
}

fn draw_label(canvas: &mut Canvas, theme: Theme, text: &str, area: Rect) {
    theme.draw_text(canvas, text, area.center(), Align::Center, VAlign::Middle);
}
