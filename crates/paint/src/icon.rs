//! SVG pictures, which are drawn anew for each size so that they are always sharp.

use crate::canvas::{Raster, RasterKey, straight_image};
use crate::{Canvas, Color, Error, Placement, Rect, Result, Texture};
use glam::{DAffine2, DVec2, dvec2};
use glisk_core::unique_id;
use resvg::usvg::{self, FontData, FontKey, ImageHrefResolver, Tree};
use std::path::Path;
use std::sync::{Arc, OnceLock};

const MAX_FILE_BYTES: u64 = 32 << 20;
/// The most pixels of an image that an SVG holds.
const MAX_IMAGE_PIXELS: usize = 1 << 24;
/// An icon with a longer side on screen, in device pixels, is drawn only where it shows.
const MAX_UNCROPPED_SIDE: f64 = 1024.0;

/// An SVG picture, for [`Canvas::icon`]. It reads no other file and fetches nothing: images that are
/// not embedded in it are left out, and its text is in the built-in font. Clones share the picture.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let play = Icon::from_bytes(br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
///     <path d="M8 5v14l11-7z"/></svg>"#)?;
/// canvas.icon(&play, [20, 20, 48, 48]).color(Color::WHITE);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Icon(Arc<Document>);

#[derive(Debug)]
struct Document {
    id: usize,
    /// With a `currentColor` of black.
    tree: Tree,
    /// If it uses `currentColor` and sets none: its text, and its tree with that white.
    in_white: Option<(String, OnceLock<Option<Tree>>)>,
}

impl Icon {
    /// Reads an `.svg` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&glisk_core::read_file(path.as_ref(), MAX_FILE_BYTES)?, path.as_ref())
    }

    /// Reads the contents of an `.svg` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes, Path::new("SVG bytes"))
    }

    fn read(bytes: &[u8], path: &Path) -> Result<Self> {
        if bytes.starts_with(b"\x1f\x8b") {
            return Err(Error::format(
                path,
                "a compressed SVG; save it as plain SVG, or gunzip it",
            ));
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let tree = parse(text.trim_start(), None)
            .map_err(|cause| Error::format(path, format!("not a valid SVG: {cause}")))?;
        let follows_ink = text.to_lowercase().contains("currentcolor") && !text.contains(" color=");
        let in_white = follows_ink.then(|| (text.trim_start().into(), OnceLock::new()));
        Ok(Self(Arc::new(Document { id: unique_id(), tree, in_white })))
    }

    /// Returns the width and height that the file gives it, in logical pixels.
    pub fn size(&self) -> DVec2 {
        let size = self.0.tree.size();
        dvec2(size.width().into(), size.height().into())
    }

    fn tree(&self, in_white: bool) -> &Tree {
        let white = self.0.in_white.as_ref().filter(|_| in_white).and_then(|(text, tree)| {
            tree.get_or_init(|| parse(text, Some("svg { color: white }")).ok()).as_ref()
        });
        white.unwrap_or(&self.0.tree)
    }
}

fn parse(text: &str, style_sheet: Option<&str>) -> Result<Tree, usvg::Error> {
    let embedded = ImageHrefResolver::default_data_resolver();
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(move |media_type, data, options, resolvers| {
            let pixels =
                imagesize::blob_size(&data).map_or(0, |it| it.width.saturating_mul(it.height));
            (pixels <= MAX_IMAGE_PIXELS).then(|| embedded(media_type, data, options, resolvers))?
        }),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options =
        usvg::Options { style_sheet: style_sheet.map(String::from), ..Default::default() };
    Tree::from_str(text, &options, &usvg::Resolvers { image_href, font: &BuiltInFont })
}

/// Its keys are 0 for regular and 1 for bold.
struct BuiltInFont;

impl usvg::FontResolver for BuiltInFont {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey((font.weight() >= 600).into()))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(
            if key.0 == 0 { dejavu::sans::regular() } else { dejavu::sans::bold() },
            0,
        ))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct IconKey {
    document: usize,
    /// The bits of the transform from the icon to the picture's pixels.
    transform: [u32; 6],
    size: [u32; 2],
    in_white: bool,
    is_silhouette: bool,
}

/// The options of [`Canvas::icon`]. It draws when dropped.
pub struct IconCall<'a> {
    canvas: &'a mut Canvas,
    icon: &'a Icon,
    rect: Rect,
    color: Option<Color>,
}

impl IconCall<'_> {
    /// Paints all of the icon in `color`. By default it has its own colours, and its `currentColor`
    /// is [`Canvas::ink`].
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.color = Some(color);
        self
    }
}

impl Drop for IconCall<'_> {
    fn drop(&mut self) {
        let (state, size) = (&self.canvas.state, self.icon.size());
        let rect = self.rect.fit(size);
        let to_pixels = state.transform
            * DAffine2::from_scale_angle_translation(
                rect.size() / size * state.flip,
                0.0,
                rect.center(),
            )
            * DAffine2::from_translation(-size / 2.0);
        let whole = Rect { min: DVec2::ZERO, max: size }.transformed(to_pixels);
        let visible = whole.intersection(state.clip_rect());
        if visible.is_empty() || !to_pixels.is_finite() {
            return;
        }
        let drawn = if whole.size().max_element() <= MAX_UNCROPPED_SIDE { whole } else { visible };
        // Quarters of a pixel let an icon that moves use the same few pictures.
        let corner = drawn.min.floor();
        let offset = ((to_pixels.translation - corner) * 4.0).round() / 4.0;
        let transform =
            DAffine2 { translation: offset, ..to_pixels }.to_cols_array().map(|it| it as f32);
        let key = IconKey {
            document: self.icon.0.id,
            transform: transform.map(f32::to_bits),
            size: (drawn.max.ceil() - corner).as_uvec2().into(),
            in_white: self.color.is_none() && self.canvas.ink() == Color::WHITE,
            is_silhouette: self.color.is_some(),
        };
        let draw = || {
            let mut pixmap = tiny_skia::Pixmap::new(key.size[0], key.size[1])?;
            let [a, b, c, d, x, y] = transform;
            let transform = tiny_skia::Transform::from_row(a, b, c, d, x, y);
            resvg::render(self.icon.tree(key.in_white), transform, &mut pixmap.as_mut());
            let mut image = straight_image(&pixmap);
            for pixel in image.pixels_mut().iter_mut().filter(|_| key.is_silhouette) {
                *pixel = Color { a: pixel.a, ..Color::WHITE };
            }
            Some(Raster { texture: Texture::new(image), rect: Rect::between([0, 0], key.size) })
        };
        if let Some(raster) = self.canvas.rasters.get(RasterKey::Icon(key), draw) {
            let tint = self.color.unwrap_or(Color::WHITE);
            self.canvas.draw_raster(&raster, DAffine2::from_translation(corner), tint);
        }
    }
}

impl Canvas {
    /// Draws `icon` as large as fits in a rectangle, or at its own size from a corner. It keeps its
    /// proportions, and a 2D camera does not mirror it.
    pub fn icon<'a>(&'a mut self, icon: &'a Icon, rect: impl Into<Placement>) -> IconCall<'a> {
        let rect = self.place(rect.into(), icon.size());
        IconCall { canvas: self.checkpoint(), icon, rect, color: None }
    }
}
