//! Plots in a 3D scene.

mod box_axes;
mod quiver;
mod streamlines;
mod vectors;

pub use box_axes::BoxAxesCall;
pub use quiver::Quiver3Call;
pub use streamlines::Streamlines3Call;

use glisk_paint::{Extent3, Grid3, Scalar, Scene};

/// Adds scientific plots to a [`Scene`]. Each method returns a value whose methods set options, and
/// which draws when it is dropped.
///
/// ```
/// # use {glisk_paint::*, glisk_plot::*};
/// # let mut canvas = Canvas::new([640.0, 480.0], 1.0);
/// let (u, v, w) = ([1.0; 64], [0.5; 64], [0.0; 64]);
/// let wind = [&u, &v, &w].map(|values| Grid3::new(values, [4, 4, 4]));
/// let bounds = [[0, 0, 0], [8, 8, 8]];
///
/// let mut scene = canvas.scene(Camera::framing(&bounds));
/// scene.streamlines(wind, bounds).color(Color::GOLD);
/// scene.box_axes(bounds).x_label("x (km)");
/// # assert!(canvas.take_error().is_none());
/// ```
pub trait ScenePlot {
    /// Draws the far walls of the box `bounds`, with ticks and labels along its outer edges.
    fn box_axes(&mut self, bounds: impl Into<Extent3>) -> BoxAxesCall<'_>;

    /// Draws a vector field that fills `bounds` as arrows. `vectors` holds its x, y and z components.
    fn quiver<'a, T: Scalar>(
        &'a mut self,
        vectors: [Grid3<'a, T>; 3],
        bounds: impl Into<Extent3>,
    ) -> Quiver3Call<'a, T>;

    /// Draws the lines that a vector field flows along. The arguments are those of
    /// [`quiver`](Self::quiver).
    fn streamlines<'a, T: Scalar>(
        &'a mut self,
        vectors: [Grid3<'a, T>; 3],
        bounds: impl Into<Extent3>,
    ) -> Streamlines3Call<'a, T>;
}

impl ScenePlot for Scene<'_> {
    fn box_axes(&mut self, bounds: impl Into<Extent3>) -> BoxAxesCall<'_> {
        BoxAxesCall::new(self.scope(), bounds.into())
    }

    fn quiver<'a, T: Scalar>(
        &'a mut self,
        vectors: [Grid3<'a, T>; 3],
        bounds: impl Into<Extent3>,
    ) -> Quiver3Call<'a, T> {
        Quiver3Call::new(self.scope(), vectors, bounds.into())
    }

    fn streamlines<'a, T: Scalar>(
        &'a mut self,
        vectors: [Grid3<'a, T>; 3],
        bounds: impl Into<Extent3>,
    ) -> Streamlines3Call<'a, T> {
        Streamlines3Call::new(self.scope(), vectors, bounds.into())
    }
}
