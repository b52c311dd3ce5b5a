//! The calls that this crate adds to the canvas.

use crate::axes::AxesCall;
use crate::cells::Cells;
use crate::chart::{ChartCall, History};
use crate::color_bar::ColorBarCall;
use crate::contours::{ContoursCall, PlacedGrid};
use crate::mesh_field::MeshFieldCall;
use crate::panel::{DensityCall, HeatmapCall};
use crate::vectors::{QuiverCall, StreamlinesCall, VectorGrid};
use glisk_paint::{Camera2D, Canvas, ColorScale, Extent, Grid, Origin, Rect, Scalar};

/// Adds scientific plots to a [`Canvas`]. Each method returns a value whose methods set options,
/// and which draws when it is dropped.
///
/// ```
/// # use {glisk_paint::*, glisk_plot::*};
/// # let mut canvas = Canvas::new([640.0, 480.0], 1.0);
/// let heat: Vec<f64> = (0..64 * 32).map(|cell| f64::from(cell % 64 * (cell / 64))).collect();
/// let (grid, world) = (Grid::new(&heat, [64, 32]), [0.0, 0.0, 2.0, 1.0]);
/// let scale = ColorScale::auto(Colormap::Inferno).fit(&heat);
/// let figure = Figure::with_color_bar(canvas.area()).fit([2, 1]);
/// let camera = Camera2D::fit(world, figure.plot);
///
/// canvas.view(&camera).field(grid, world, &scale);
/// canvas.view(&camera).contours(grid, world);
/// canvas.axes(&camera).x_label("x (m)").y_label("y (m)");
/// canvas.color_bar(&scale, figure.bar).label("T (K)");
/// # assert!(canvas.take_error().is_none());
/// ```
pub trait Plot: AsMut<Canvas> {
    /// Fills `rect` with `grid` as a field, with its axes and a colour bar. In a window, dragging
    /// pans it and the wheel zooms it.
    ///
    /// ```
    /// # use {glisk_paint::*, glisk_plot::*};
    /// # let mut canvas = Canvas::new([640.0, 480.0], 1.0);
    /// let (grid, scale) = (Grid::new(&[1.0, 2.0, 3.0, 4.0], [2, 2]), ColorScale::default());
    /// canvas.heatmap(grid, canvas.area(), &scale).x_label("column").label(r"$\omega_z$");
    /// # assert!(canvas.take_error().is_none());
    /// ```
    fn heatmap<'a, T: Scalar>(
        &'a mut self,
        grid: Grid<'a, T>,
        rect: impl Into<Rect>,
        scale: &'a ColorScale,
    ) -> HeatmapCall<'a, T> {
        HeatmapCall::new(self.as_mut(), grid, rect.into(), scale)
    }

    /// Fills `rect` with a picture of how many points fall in each pixel, with axes and a colour bar.
    /// It pans and zooms as a [`heatmap`](Self::heatmap) does. A logarithmic `scale` usually suits it.
    fn density<'a, T: Scalar>(
        &'a mut self,
        xs: &'a [T],
        ys: &'a [T],
        rect: impl Into<Rect>,
        scale: &'a ColorScale,
    ) -> DensityCall<'a, T> {
        DensityCall::new(self.as_mut(), [xs, ys], rect.into(), scale)
    }

    /// Draws a frame, ticks and labels around the outside of `camera`'s viewport.
    /// [`Figure`](crate::Figure) leaves room for them. Call it outside the camera's view.
    fn axes(&mut self, camera: &Camera2D) -> AxesCall<'_> {
        AxesCall::new(self.as_mut(), *camera)
    }

    /// Draws a colour bar for `scale` in `rect`. The labels go on the right, or below if `rect` is
    /// wider than tall. An automatic scale must be [fitted](ColorScale::fit) first.
    fn color_bar<'a>(
        &'a mut self,
        scale: &'a ColorScale,
        rect: impl Into<Rect>,
    ) -> ColorBarCall<'a> {
        ColorBarCall::new(self.as_mut(), scale, rect.into())
    }

    /// Draws the contour lines of `grid`, which is placed in `rect` as by [`Canvas::field`]. Values
    /// lie at the cells' centres, and lines end before NaN.
    fn contours<'a, T: Scalar>(
        &'a mut self,
        grid: Grid<'a, T>,
        rect: impl Into<Extent>,
    ) -> ContoursCall<'a, PlacedGrid<'a, T>> {
        let canvas = self.as_mut();
        let grid = PlacedGrid::new(canvas, grid, rect.into(), Origin::LeastY);
        ContoursCall::new(canvas, grid)
    }

    /// Draws a [`StretchedGrid`](crate::StretchedGrid), a
    /// [`CurvilinearGrid`](crate::CurvilinearGrid) or a [`TriangleMesh`](crate::TriangleMesh),
    /// coloured by `scale`.
    fn mesh_field<'a, C: Cells>(
        &'a mut self,
        mesh: C,
        scale: &'a ColorScale,
    ) -> MeshFieldCall<'a, C> {
        MeshFieldCall::new(self.as_mut(), mesh, scale)
    }

    /// Draws the contour lines of any mesh that [`mesh_field`](Self::mesh_field) accepts.
    fn mesh_contours<C: Cells>(&mut self, mesh: C) -> ContoursCall<'_, C> {
        ContoursCall::new(self.as_mut(), mesh)
    }

    /// Draws arrows centred on the cells of `vectors`. Cells are skipped to keep the arrows about
    /// 28 pixels apart.
    fn quiver<'a, T: Scalar>(
        &'a mut self,
        vectors: VectorGrid<'a, T>,
        rect: impl Into<Extent>,
    ) -> QuiverCall<'a, T> {
        QuiverCall::new(self.as_mut(), vectors, rect.into())
    }

    /// Draws streamlines of `vectors`, about 18 pixels apart at any zoom.
    fn streamlines<'a, T: Scalar>(
        &'a mut self,
        vectors: VectorGrid<'a, T>,
        rect: impl Into<Extent>,
    ) -> StreamlinesCall<'a, T> {
        StreamlinesCall::new(self.as_mut(), vectors, rect.into())
    }

    /// Draws a chart, with its axes, labels and legend inside `rect`. Add the data with the methods
    /// of [`ChartCall`].
    ///
    /// ```
    /// # use {glisk_paint::*, glisk_plot::*};
    /// # let mut canvas = Canvas::new([640.0, 480.0], 1.0);
    /// canvas.chart([0, 0, 400, 300]).values("residual", &[1.0, 0.03, 2e-4]).log_y();
    /// ```
    fn chart(&mut self, rect: impl Into<Rect>) -> ChartCall<'_> {
        ChartCall::new(self.as_mut(), rect.into())
    }

    /// Draws a [`chart`](Self::chart) of one signal over time.
    fn strip_chart<'a>(&'a mut self, history: &'a History, rect: impl Into<Rect>) -> ChartCall<'a> {
        let mut chart = self.chart(rect);
        chart.history("", history);
        chart
    }
}

impl Plot for Canvas {}
