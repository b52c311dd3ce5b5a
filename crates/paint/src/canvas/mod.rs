//! The canvas, which records drawing calls in a [`DrawList`].

mod arcs;
mod commands;
pub(crate) mod field;
pub(crate) mod gpu;
mod image;
mod layer;
mod locate;
mod overflow;
mod raster;
mod shapes;
mod sprites;
mod state;
mod views;

pub use field::{FieldCall, Grid, Origin};
pub use image::ImageCall;
pub use layer::Layer;
pub(crate) use raster::{Raster, RasterKey, straight_image};
pub use sprites::SpritesCall;
pub use state::Scope;

use crate::list::{Action, DrawList, MeshPool, SolidMeshes};
use crate::text::Layouters;
use crate::triangulate::{Contours, Triangulator};
use crate::{Color, Error, Mesh, MeshData, Rect, Result, Scalar, Shader};
use glam::DVec2;
use state::State;

/// A surface to draw on. It records each call, and later calls paint over earlier ones.
///
/// Coordinates are logical pixels from the top left, until a transform or a camera changes them.
/// Shapes with a coordinate that is not finite are skipped. A bad argument draws nothing, and its
/// error is returned when the frame is shown.
///
/// ```
/// # use glisk_paint::*;
/// let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// canvas.clear(Color::BLACK);
/// canvas.circle([160, 120], 50, Color::TOMATO);
/// canvas.rect([10, 10, 300, 220], Stroke::new(2, Color::WHITE));
/// canvas.text("Hello", [20, 20]).size(24);
/// assert!(canvas.take_error().is_none());
/// ```
#[derive(Default)]
pub struct Canvas {
    pub(crate) list: DrawList,
    pub(crate) state: State,
    /// The states saved by `push`.
    saved: Vec<State>,
    /// The primitives recorded since the last command.
    run: commands::OpenRun,
    /// The index in the list's targets of the current layer and clip. `None` until they are drawn
    /// with.
    target: Option<usize>,
    textures: image::TextureIndex,
    /// The handle of each shader in the list.
    pub(crate) shaders: Vec<Shader>,
    /// How many of the list's scenes are in use.
    pub(crate) scene_count: usize,
    /// Counts the lists recorded so far, so that a scene's id is valid only in its own list.
    pub(crate) list_number: u64,
    /// The logical size, if it is not exactly the pixel size over the scale factor.
    exact_size: Option<DVec2>,
    pub(crate) shadertoy: crate::shader::ShadertoyInput,
    views: views::Views,
    /// The error from the first bad argument.
    error: Option<Error>,
    overflow: Option<Box<overflow::Overflow>>,

    // Caches and scratch buffers, which are reused between frames.
    pub(crate) layouters: Layouters,
    /// Memory for a text call's copy of its text, so that any kind of string gives one type of call.
    pub(crate) spare_text: String,
    pub(crate) rasters: raster::Rasters,
    pub(crate) polygon_scratch: (Contours, Triangulator),
    sprite_sources: Vec<Rect>,
    pub(crate) solids: SolidMeshes,
    scratch_meshes: MeshPool,
}

impl Canvas {
    /// Creates a canvas of `size` logical pixels, each `scale_factor` device pixels wide. Windows
    /// and offscreen pictures create their own, so this is mainly for tests.
    pub fn new(size: [f64; 2], scale_factor: f64) -> Self {
        let mut canvas = Self::default();
        canvas.begin_frame(size.map(|side| (side * scale_factor).round() as u32), scale_factor);
        canvas
    }

    /// Starts a frame of `pixel_size` device pixels. This discards everything drawn, and resets the
    /// transform, clip, layer and blend mode.
    pub fn begin_frame(&mut self, pixel_size: [u32; 2], scale_factor: f64) {
        self.list.scale_factor = scale_factor;
        self.list.size = pixel_size;
        self.reset_state();
        self.discard_drawing();
    }

    /// Has [`size`](Self::size) give `size`, which differs from the pixels' by less than one.
    #[doc(hidden)]
    pub fn set_exact_size(&mut self, size: DVec2) {
        self.exact_size = Some(size);
    }

    /// Sets [`DrawList::limits`], for a renderer that can take on some of the work.
    #[doc(hidden)]
    pub fn set_limits(&mut self, limits: crate::list::ConsumerLimits) {
        self.list.limits = limits;
    }

    /// Resets the transform, clip, layer and blend mode, and keeps what has been drawn.
    #[doc(hidden)]
    pub fn reset_state(&mut self) {
        self.leave_target();
        self.saved.clear();
        self.state = State::new(self.list.size, self.list.scale_factor, None);
    }

    /// Discards everything drawn, and keeps the transform, clip and blend mode.
    #[doc(hidden)]
    pub fn discard_drawing(&mut self) {
        self.overflow.iter_mut().for_each(|overflow| overflow.reset());
        self.end_run();
        // Clearing can shrink each array to suit its length, so clearing an empty list would free
        // them.
        let list = &self.list;
        let used =
            list.commands.len() + list.floats.len() + list.textures.len() + list.shaders.len();
        if used + list.pooled_floats + list.uniforms.len() + self.scratch_meshes.in_use() > 0 {
            self.list.clear(self.scene_count);
            self.start_list();
        }
    }

    /// Resets everything that refers to the list's contents, once the list is empty.
    fn start_list(&mut self) {
        (self.run, self.target, self.scene_count) = Default::default();
        self.textures.clear();
        self.shaders.clear();
        self.scratch_meshes.reset();
        self.list_number += 1;
    }

    /// Returns the description of what has been drawn, for a renderer.
    #[doc(hidden)]
    pub fn finish(&mut self) -> &DrawList {
        self.end_run();
        &self.list
    }

    /// Exchanges what has been drawn for `empty`, whose memory the canvas then records in.
    #[doc(hidden)]
    pub fn swap_list(&mut self, empty: &mut DrawList) {
        self.end_run();
        let DrawList { size, scale_factor, limits, ref pool, .. } = self.list;
        (empty.size, empty.scale_factor, empty.limits, empty.pool) =
            (size, scale_factor, limits, pool.clone());
        std::mem::swap(&mut self.list, empty);
        self.start_list();
    }

    /// Removes and returns the first error from a bad argument since this was last called.
    pub fn take_error(&mut self) -> Option<Error> {
        self.error.take().or_else(|| self.overflow.as_mut()?.take_error())
    }

    /// Returns the value of an `Ok`. An `Err` is stored, to be reported when the frame is shown,
    /// unless there is an earlier error. Use it to write your own drawing calls.
    pub fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }

    /// Returns the width and height in logical pixels, of the layer if one is being drawn into.
    pub fn size(&self) -> DVec2 {
        match self.state.target.layer {
            Some(_) => self.state.target_size / self.state.scale_factor,
            None => self.window_size(),
        }
    }

    /// The size in logical pixels, even while a layer is being drawn into.
    pub(crate) fn window_size(&self) -> DVec2 {
        self.exact_size.unwrap_or(crate::xy(self.list.size) / self.list.scale_factor)
    }

    /// Returns the rectangle that covers the whole canvas, in logical pixels.
    pub fn area(&self) -> Rect {
        Rect { min: DVec2::ZERO, max: self.size() }
    }

    /// Returns the number of device pixels per logical pixel.
    pub fn scale_factor(&self) -> f64 {
        self.state.scale_factor
    }

    /// Replaces everything inside the clip with `color`, which may be translucent.
    pub fn clear(&mut self, color: Color) {
        self.set_background(color);
        self.checkpoint().add_command(Action::Clear(color));
        if self.list.commands.last().is_some_and(|clear| self.list.covers_picture(clear)) {
            self.overflow.iter().for_each(|overflow| overflow.erased());
        }
    }

    pub(crate) fn set_background(&mut self, color: Color) {
        self.state.background = Some(color);
        self.state.light_background = color.a >= 128 && color.is_light();
    }

    /// Returns the colour of the last [`clear`](Self::clear) in this scope or an enclosing one, or
    /// black if there was none. Axes and panels use it to choose colours that contrast with it.
    pub fn background(&self) -> Color {
        self.state.background.unwrap_or(Color::BLACK)
    }

    /// Reduces the opacity of everything inside the clip by the fraction `amount`, from 0 to 1.
    /// Call it on a [`Layer`] in every frame to leave trails, which eventually fade out completely.
    pub fn fade(&mut self, amount: impl Scalar) {
        if amount.to_f64() > 0.0 {
            self.checkpoint().add_command(Action::Fade(amount.to_f64().min(1.0) as f32));
        }
    }

    /// Returns the default colour of text, points and lines. It is black after a
    /// [`clear`](Self::clear) to a light colour, and otherwise white.
    #[inline]
    pub fn ink(&self) -> Color {
        if self.state.light_background { Color::BLACK } else { Color::WHITE }
    }

    /// Builds a mesh that lasts for this frame only. `fill` is given empty arrays, whose memory is
    /// reused from earlier frames.
    #[doc(hidden)]
    pub fn scratch_mesh(&mut self, fill: impl FnOnce(&mut MeshData)) -> Mesh {
        let (mesh, checked) = self.scratch_meshes.next(fill);
        self.check(checked);
        mesh
    }

    /// Stores `error`, to be reported when the frame is shown, unless there is an earlier one.
    #[cold]
    pub(crate) fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }
}

/// Lets other crates add drawing calls through an extension trait.
impl AsMut<Canvas> for Canvas {
    fn as_mut(&mut self) -> &mut Canvas {
        self
    }
}
