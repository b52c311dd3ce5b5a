//! Writes a picture to a file: from its pixels, or as PDF or SVG from the lists that drew it.

use glisk_formats::PendingFile;
use glisk_gl::Renderer;
use glisk_paint::glam::DVec2;
use glisk_paint::list::DrawList;
use glisk_paint::{Error, Result};
use std::path::Path;

/// A logical pixel is CSS's, so 12 of them are 9 points.
pub(crate) const LOGICAL_PIXELS_PER_INCH: f64 = 96.0;
/// The pixels to an inch of the images in a PDF or an SVG.
const PRINT_DPI: f64 = 300.0;

/// A picture's size in pixels and on paper.
#[derive(Clone, Copy)]
pub(crate) struct Paper {
    pub pixels: [u32; 2],
    pub inches: DVec2,
    pub dpi: f64,
}

impl Paper {
    pub fn new(pixels: [u32; 2], dpi: f64) -> Self {
        Self { pixels, inches: glisk_paint::xy(pixels) / dpi, dpi }
    }

    /// How many times finer than the picture's pixels a document's images are.
    fn print_scale(self) -> f64 {
        const MAX_PIXELS: f64 = 24e6;
        let room = (MAX_PIXELS / glisk_paint::xy(self.pixels).element_product()).sqrt();
        (PRINT_DPI / self.dpi).min(room).max(1.0)
    }

    /// The value of `ConsumerLimits::print_scale`. A large picture is spared that work, since its
    /// own pixels are enough for a page.
    pub fn field_scale(self) -> f64 {
        let is_small = self.pixels.iter().all(|&side| side < 1600);
        if is_small && cfg!(feature = "pdf") { self.print_scale() } else { 1.0 }
    }
}

/// Whether `path` names a PDF or an SVG.
pub(crate) fn is_document(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("pdf") || it.eq_ignore_ascii_case("svg"))
}

/// Returns the uncommitted file of the picture that `lists` drew. That must be the renderer's own,
/// and readable.
#[cfg(feature = "pdf")]
pub(crate) fn document(
    path: &Path,
    lists: &[DrawList],
    paper: Paper,
    renderer: &mut Renderer,
) -> Result<PendingFile> {
    use glisk_paint::{Image, Rect};
    use std::io::Write;

    struct Gl<'a>(&'a mut Renderer);

    impl glisk_vector::Rasterizer for Gl<'_> {
        fn render(&mut self, lists: &[DrawList], area: Rect) -> Result<Image> {
            self.0.render_apart(lists, area)
        }

        fn picture(&mut self) -> Result<Image> {
            let mut image = Image::default();
            self.0.read_pixels(&mut image).map(|()| image)
        }
    }

    let mut file = PendingFile::create(path)?;
    let (scale, inches) = (paper.print_scale(), paper.inches);
    let page = glisk_vector::Page::new(lists, paper.pixels, inches, scale, &mut Gl(renderer))?;
    let is_pdf = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pdf"));
    let bytes = if is_pdf { page.to_pdf() } else { page.to_svg().into_bytes() };
    file.write_all(&bytes).map_err(|error| Error::io(path, error))?;
    Ok(file)
}

#[cfg(not(feature = "pdf"))]
pub(crate) fn document(
    path: &Path,
    _: &[DrawList],
    _: Paper,
    _: &mut Renderer,
) -> Result<PendingFile> {
    Err(Error::format(path, "saving PDF or SVG needs Glisk's `pdf` feature"))
}
