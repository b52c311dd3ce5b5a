//! [`Offscreen`], a canvas with no window.

mod history;

use crate::export::{self, LOGICAL_PIXELS_PER_INCH, Paper};
use crate::{PendingFile, Settings};
use glisk_display::{Context, Headless};
use glisk_gl::{Counts, DepthAndIds, GlInfo, Output, Renderer, Tuning};
use glisk_paint::glam::DVec2;
use glisk_paint::list::ConsumerLimits;
use glisk_paint::{Canvas, Color, Error, GlLevel, Image, Point, Result, Scalar, xy};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::rc::{Rc, Weak};

/// Options for [`Offscreen::with_options`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OffscreenOptions {
    /// The GL level. `None` uses `GLISK_GL` if that is set, and otherwise the best level available.
    pub gl: Option<GlLevel>,
    /// The kind of driver to optimise for. `Auto` uses `GLISK_TUNING` if that is set, and otherwise
    /// detects the driver.
    pub tuning: Tuning,
    /// The number of picture pixels along a logical pixel. 2 draws the same content at twice the
    /// resolution.
    pub scale_factor: f64,
    /// Antialiases 3D even on a software renderer, where that takes several times as long.
    pub smooth: bool,
}

impl Default for OffscreenOptions {
    fn default() -> Self {
        Self { gl: None, tuning: Tuning::Auto, scale_factor: 1.0, smooth: true }
    }
}

/// A unit of length on paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Unit {
    Millimeter,
    Inch,
}

/// A [`Canvas`] that renders to an image in memory. It needs no display server, starts black, and
/// keeps what is drawn until it is cleared. Drawing calls are recorded, and rendered at the next
/// flush. They are also rendered automatically once they hold tens of megabytes.
///
/// ```
/// use glisk::prelude::*;
///
/// let mut canvas = Offscreen::new([320, 240])?;
/// canvas.circle([160, 120], 80, Color::TOMATO);
/// assert_eq!(canvas.pixels()?.pixel(160, 120), Color::TOMATO);
/// # Ok::<(), glisk::Error>(())
/// ```
pub struct Offscreen {
    canvas: Canvas,
    state: Rc<RefCell<RenderState>>,
    gl: GlInfo,
    scale_factor: f64,
    paper: Paper,
    image: Image,
    depth_and_ids: DepthAndIds,
}

/// The renderer, which holds the picture, and its GL context.
struct RenderState {
    renderer: Renderer,
    context: Context,
    output: Output,
    history: history::History,
    /// The first rendering error since the last flush.
    error: Option<Error>,
}

thread_local! {
    /// This thread's render states, keyed by address. A canvas is `Send` and a GL context is not,
    /// so the canvas's overflow callback holds only a key into this map.
    static RENDER_STATES: RefCell<BTreeMap<usize, Weak<RefCell<RenderState>>>> =
        const { RefCell::new(BTreeMap::new()) };
}

impl RenderState {
    fn render(&mut self, canvas: &mut Canvas) {
        let drawn = self.context.make_current().and_then(|()| {
            let output = self.output;
            self.output.keep = true;
            let (renderer, history) = (&mut self.renderer, &mut self.history);
            let has_room = history.make_room(canvas.finish(), renderer);
            let drawn = crate::gpu::render(renderer, canvas, |it, list| it.render(list, output));
            drawn.and(has_room).and(history.keep(canvas, renderer))
        });
        self.error = self.error.take().or(drawn.err());
    }
}

impl Drop for RenderState {
    fn drop(&mut self) {
        // The lists may hold GPU arrays, whose memory is freed below.
        self.history = Default::default();
        crate::gpu::release_shared(&mut self.renderer, &self.context);
    }
}

impl Offscreen {
    /// The maximum width or height of a picture, in pixels.
    pub const MAX_SIDE: u32 = 32_768;
    /// The maximum number of pixels in a picture.
    pub const MAX_PIXELS: u64 = 1 << 28;

    /// Creates a canvas of `size` pixels, which may exceed the driver's texture size limit.
    pub fn new(size: [u32; 2]) -> Result<Self> {
        Self::with_options(size, OffscreenOptions::default())
    }

    /// Creates a canvas of `size` logical pixels, with the given options.
    pub fn with_options(size: [u32; 2], options: OffscreenOptions) -> Result<Self> {
        Self::create(xy(size), false, options)
    }

    /// Creates a white canvas of `size` on paper, with `dpi` pixels to an inch. A logical pixel is
    /// 1/96 of an inch, as in CSS, so text of size 12 prints at 9 points.
    ///
    /// ```
    /// # use glisk::prelude::*;
    /// let canvas = Offscreen::for_print([3.5, 2.0], Unit::Inch, 300)?;
    /// assert_eq!((canvas.pixel_size(), canvas.size()), ([1050, 600], dvec2(336.0, 192.0)));
    /// # Ok::<(), glisk::Error>(())
    /// ```
    pub fn for_print(size: impl Point<2>, unit: Unit, dpi: impl Scalar) -> Result<Self> {
        let scale_factor = Self::scale_factor_for(dpi)?;
        Self::on_paper(size, unit, OffscreenOptions { scale_factor, ..Default::default() })
    }

    /// Returns the scale factor that gives `dpi` pixels to an inch.
    #[doc(hidden)]
    pub fn scale_factor_for(dpi: impl Scalar) -> Result<f64> {
        Ok(check_dpi(dpi)? / LOGICAL_PIXELS_PER_INCH)
    }

    /// As [`for_print`](Self::for_print), with options.
    #[doc(hidden)]
    pub fn on_paper(size: impl Point<2>, unit: Unit, options: OffscreenOptions) -> Result<Self> {
        let inches = xy(size) / if unit == Unit::Millimeter { 25.4 } else { 1.0 };
        let mut canvas = Self::create(inches * LOGICAL_PIXELS_PER_INCH, true, options)?;
        canvas.clear(Color::WHITE);
        Ok(canvas)
    }

    /// `size` is in logical pixels. Unless it `is_exact`, it is rounded to the picture's pixels.
    fn create(size: DVec2, is_exact: bool, options: OffscreenOptions) -> Result<Self> {
        let mut paper = paper(size, options.scale_factor)?;
        let settings = Settings::from_env()?;
        let context = Headless::context_on(settings.device.as_deref(), options.gl.or(settings.gl))?;
        let tuning = if options.tuning == Tuning::Auto { settings.tuning } else { options.tuning };
        let renderer = crate::gpu::renderer_for(&context, tuning)?;
        let mut canvas = Canvas::default();
        let gl = renderer.info().clone();
        let output = Output { smooth: options.smooth, ..Output::default() };
        let state =
            RenderState { renderer, context, output, history: Default::default(), error: None };
        let state = Rc::new(RefCell::new(state));
        let key = Rc::as_ptr(&state).addr();
        RENDER_STATES.with_borrow_mut(|states| {
            states.retain(|_, state| state.strong_count() > 0);
            states.insert(key, Rc::downgrade(&state));
        });
        let with_state = move |act: &mut dyn FnMut(&mut RenderState)| {
            let state = RENDER_STATES.try_with(|states| states.borrow().get(&key)?.upgrade());
            state.into_iter().flatten().for_each(|state| act(&mut state.borrow_mut()));
        };
        canvas.on_overflow(
            move |canvas| with_state(&mut |state| state.render(canvas)),
            move || with_state(&mut |state| state.history.clear()),
        );
        if is_exact {
            paper.inches = size / LOGICAL_PIXELS_PER_INCH;
        }
        let (scale_factor, (image, depth_and_ids)) = (options.scale_factor, Default::default());
        let mut offscreen = Self { canvas, state, gl, scale_factor, paper, image, depth_and_ids };
        offscreen.begin(paper);
        Ok(offscreen)
    }

    fn begin(&mut self, paper: Paper) {
        let limits = self.state.borrow().renderer.limits();
        self.canvas.set_limits(ConsumerLimits { print_scale: paper.field_scale(), ..limits });
        self.canvas.begin_frame(paper.pixels, self.scale_factor);
        self.paper = paper;
    }

    /// Returns the underlying canvas. Unlike an `Offscreen`, it can be borrowed in the arguments of
    /// its own methods, as in `canvas.image(&texture, canvas.area())`.
    #[inline]
    pub fn canvas(&mut self) -> &mut Canvas {
        // A scene may have paused automatic rendering. `&mut self` proves that it has ended.
        self.canvas.pause_overflow(false);
        &mut self.canvas
    }

    /// Starts a new black picture of `size` logical pixels, with no transform or clip. This is much
    /// cheaper than creating another `Offscreen`.
    pub fn reset(&mut self, size: [u32; 2]) -> Result<()> {
        self.begin(paper(xy(size), self.scale_factor)?);
        self.canvas.take_error();
        let state = &mut *self.state.borrow_mut();
        (state.output.keep, state.error) = (false, None);
        state.history.clear();
        Ok(())
    }

    /// Renders the recorded calls. This ends any 3D scene, and frees the arrays that the calls
    /// copied. Returns an error for the first invalid argument since the last flush.
    pub fn flush(&mut self) -> Result<()> {
        let argument = self.canvas.take_error();
        self.canvas.prepare_flush();
        let state = &mut *self.state.borrow_mut();
        state.render(&mut self.canvas);
        self.canvas.discard_drawing();
        argument.or(state.error.take()).map_or(Ok(()), Err)
    }

    /// Flushes, and waits until the driver has finished. Use it when timing.
    pub fn wait(&mut self) -> Result<()> {
        self.flush().map(|()| self.state.borrow_mut().renderer.wait())
    }

    /// Flushes, and reads the picture back.
    pub fn pixels(&mut self) -> Result<&Image> {
        self.flush()?;
        self.state.borrow_mut().renderer.read_pixels(&mut self.image)?;
        Ok(&self.image)
    }

    /// Flushes, and reads the picture back into memory of your own, row by row from the top. It
    /// must have exactly as many elements as the picture has pixels.
    pub fn read_into(&mut self, pixels: &mut [Color]) -> Result<()> {
        self.flush()?;
        self.state.borrow_mut().renderer.read_pixels_into(pixels)
    }

    /// Flushes, and returns each pixel's distance along the camera's axis, row by row from the top.
    /// It is that of the nearest thing in a 3D scene which is at least half opaque, at the pixel's
    /// centre. Where there is nothing it is infinite.
    ///
    /// ```
    /// # use glisk::prelude::*;
    /// let mut canvas = Offscreen::new([1, 1])?;
    /// canvas.scene(Camera::perspective([0, 0, 5], [0, 0, 0])).cube([0, 0, 0], 2).id(7);
    /// assert!((canvas.depth()?[0] - 4.0).abs() < 1e-5);
    /// assert_eq!(canvas.ids()?, [7]);
    /// # Ok::<(), glisk::Error>(())
    /// ```
    pub fn depth(&mut self) -> Result<&[f32]> {
        self.read_depth_and_ids().map(|picture| &picture.depth[..])
    }

    /// As [`depth`](Self::depth), for the id of what each pixel shows. It is 0 where there is
    /// nothing, or something that was given no id.
    pub fn ids(&mut self) -> Result<&[u32]> {
        self.read_depth_and_ids().map(|picture| &picture.ids[..])
    }

    fn read_depth_and_ids(&mut self) -> Result<&DepthAndIds> {
        self.flush()?;
        let RenderState { renderer, history, .. } = &mut *self.state.borrow_mut();
        history.read_ids(renderer, self.paper.pixels, &mut self.depth_and_ids)?;
        Ok(&self.depth_and_ids)
    }

    /// Flushes, and returns the picture's RGBA bytes in CUDA's memory, row by row from the top. They
    /// are complete, so any stream may read them at once. `device` is a CUDA device's number, and
    /// `None` is the GPU that drew them.
    #[cfg(feature = "cuda")]
    pub fn cuda_pixels(&mut self, device: Option<u32>) -> Result<crate::GpuArray> {
        self.flush()?;
        let [width, height] = self.paper.pixels.map(|side| side as usize);
        let memory = glisk_cuda::allocate_for_export(device, width * height * size_of::<Color>())?;
        self.state.borrow_mut().renderer.export_pixels(&memory)?;
        Ok(crate::GpuArray::new(memory, crate::Element::Byte))
    }

    /// Returns the picture's width and height in pixels.
    pub fn pixel_size(&self) -> [u32; 2] {
        self.paper.pixels
    }

    /// Writes the picture to a `.png`, `.jpg`, `.pdf` or `.svg` file. If that fails, an existing file
    /// of that name is left unchanged. The last two hold vectors and text, with images of what
    /// cannot be those.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref(), self.paper)
    }

    /// As [`save`](Self::save), at the size on paper that puts `dpi` of its pixels in an inch.
    pub fn save_with_dpi(&mut self, path: impl AsRef<Path>, dpi: impl Scalar) -> Result<()> {
        self.write(path.as_ref(), Paper::new(self.paper.pixels, check_dpi(dpi)?))
    }

    /// Whether `path` names a PDF or an SVG.
    #[doc(hidden)]
    pub fn is_document(path: &Path) -> bool {
        export::is_document(path)
    }

    fn write(&mut self, path: &Path, paper: Paper) -> Result<()> {
        if !export::is_document(path) {
            return PendingFile::with_picture(path, self.pixels()?, Some(paper.dpi))?.commit();
        }
        self.flush()?;
        let RenderState { renderer, history, .. } = &mut *self.state.borrow_mut();
        export::document(path, &history.lists, paper, renderer)?.commit()
    }

    /// Returns information about the GL driver.
    pub fn gl(&self) -> &GlInfo {
        &self.gl
    }

    /// Returns the counts of GL work, such as draw calls and uploads, since this was last called.
    pub fn take_counts(&mut self) -> Counts {
        self.state.borrow_mut().renderer.take_counts()
    }
}

fn check_dpi(dpi: impl Scalar) -> Result<f64> {
    let dpi = dpi.to_f64();
    let problem = || Error::argument("dpi", format!("expected 1 to 10000, got {dpi}"));
    (1.0..=1e4).contains(&dpi).then_some(dpi).ok_or_else(problem)
}

/// `size` is in logical pixels.
fn paper(size: DVec2, scale_factor: f64) -> Result<Paper> {
    if !(scale_factor > 0.0 && scale_factor.is_finite()) {
        return Err(Error::argument(
            "scale_factor",
            format!("must be above zero, got {scale_factor}"),
        ));
    }
    let pixels @ [width, height] = (size * scale_factor).round().as_uvec2().to_array();
    let (side, max_pixels) = (Offscreen::MAX_SIDE, Offscreen::MAX_PIXELS);
    if pixels.iter().all(|length| (1..=side).contains(length))
        && u64::from(width) * u64::from(height) <= max_pixels
    {
        return Ok(Paper::new(pixels, scale_factor * LOGICAL_PIXELS_PER_INCH));
    }
    let expected =
        format!("each side must be 1 to {side} pixels, and the whole at most {max_pixels}");
    Err(Error::argument("size", format!("{expected}; got {width}x{height}")))
}

impl Deref for Offscreen {
    type Target = Canvas;

    fn deref(&self) -> &Canvas {
        &self.canvas
    }
}

impl DerefMut for Offscreen {
    #[inline]
    fn deref_mut(&mut self) -> &mut Canvas {
        self.canvas()
    }
}
