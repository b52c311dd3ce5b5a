//! A 2D array as a coloured field, with its first row on top.

use glisk::glam::DVec2;
use glisk::{Array, Camera2D, Canvas, ColorScale, Figure, Filter, Grid, Plot, Rect};

/// An array with a larger aspect ratio is stretched to fill the plot, or it would be a thin line.
const MAX_ASPECT: usize = 10;

pub struct Field {
    pub values: Vec<f64>,
    /// Columns and rows.
    pub size: [usize; 2],
}

impl Field {
    pub fn new(Array { shape, values }: Array) -> Result<Self, String> {
        // Drop axes of length 1, which slicing leaves behind, unless the array is already 2D.
        let squeezed: Vec<usize> =
            shape.iter().copied().filter(|&length| length != 1 || shape.len() == 2).collect();
        match squeezed[..] {
            [rows, columns] if !values.is_empty() => Ok(Self { values, size: [columns, rows] }),
            _ => {
                Err(format!("expected a 2D or 3D array, or N x 3 points, got the shape {shape:?}"))
            }
        }
    }

    /// The field's rectangle in world coordinates, where each cell is centred on its indices.
    fn world(&self) -> Rect {
        Rect::new(-0.5, -0.5, self.size[0], self.size[1])
    }

    fn layout(&self, area: Rect) -> Figure {
        let ([columns, rows], figure) = (self.size, Figure::with_color_bar(area));
        if columns.max(rows) / columns.min(rows) > MAX_ASPECT {
            figure
        } else {
            figure.fit(self.size)
        }
    }

    /// Returns a camera that shows the whole field, in a figure that fills `area`.
    pub fn camera(&self, area: Rect) -> Camera2D {
        let camera = Camera2D::stretch(self.world(), self.layout(area).plot);
        Camera2D { scale: camera.scale * DVec2::new(1.0, -1.0), ..camera }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, camera: &Camera2D, scale: &ColorScale) {
        let (scale, grid) = (scale.fit(&self.values), Grid::new(&self.values, self.size));
        canvas.view(camera).field(grid, self.world(), &scale).filter(Filter::Nearest);
        canvas.axes(camera);
        canvas.color_bar(&scale, self.layout(area).bar);
    }

    /// Returns the status text: the value under `pointer`, or the array's shape if there is none.
    pub fn describe(&self, camera: &Camera2D, pointer: DVec2) -> String {
        let cell =
            Grid::new(&self.values, self.size).cell_at(camera.to_world(pointer), self.world());
        match cell.filter(|_| camera.viewport.contains(pointer)) {
            Some([column, row]) => {
                format!("[{row}, {column}] = {:?}", self.values[row * self.size[0] + column])
            }
            None => format!("{} rows, {} columns", self.size[1], self.size[0]),
        }
    }
}
