//! [`Font`], which users load, style and measure with.

use super::face::{Face, FaceFile};
use super::layout::{Layouter, TextCache};
use super::system;
use super::weight::{Style, Weight};
use crate::{Error, Result, Scalar};
use glam::{DVec2, dvec2};
use glisk_core::lock;
use skrifa::font::Variation;
use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};

/// A TrueType or OpenType font. The default is DejaVu Sans, in regular and bold, which covers Latin,
/// Greek, Cyrillic, Arabic, Hebrew and most mathematical symbols.
///
/// A character that a font lacks comes from its [fallbacks](Self::fallback), then from the default
/// font, and then from the system's fonts.
///
/// ```
/// # use glisk_paint::Font;
/// let size = Font::default().measure("Re = 200", 16);
/// assert!(size.x > 60.0 && size.y < 20.0);
/// ```
#[derive(Clone)]
pub struct Font(pub(super) Arc<FontData>);

pub(super) struct FontData {
    recipe: Recipe,
    pub face: Arc<Face>,
    /// The faces of its fallbacks, in order.
    pub fallbacks: Vec<Arc<Face>>,
    /// The other styles of it that were last asked for.
    styles: Mutex<Vec<(Style, Font)>>,
    /// For measuring. Each canvas has its own for drawing, which needs no lock.
    layouter: OnceLock<Mutex<Layouter>>,
    pub math_lines: Mutex<TextCache<Arc<super::math::Block>>>,
}

#[derive(Clone)]
struct Recipe {
    source: Source,
    /// The face that the source gives by default.
    file: FaceFile,
    style: Style,
    variations: Vec<Variation>,
    fallbacks: Vec<Font>,
}

/// Where a font's other styles are found.
#[derive(Clone, PartialEq)]
enum Source {
    BuiltIn,
    /// Among the other faces of its file.
    File,
    System(String),
}

impl Recipe {
    fn new(source: Source, file: FaceFile) -> Self {
        Self { source, file, style: Style::default(), variations: vec![], fallbacks: vec![] }
    }

    fn build(self) -> Font {
        let face = Face::new(
            self.styled_file().unwrap_or(self.file.clone()),
            self.style,
            &self.variations,
        );
        let fallbacks = self.fallbacks.iter().map(|font| font.styled(self.style));
        let faces = |font: Font| [vec![font.0.face.clone()], font.0.fallbacks.clone()].concat();
        let fallbacks = fallbacks.flat_map(faces).collect();
        let (styles, layouter, math_lines) = Default::default();
        Font(Arc::new(FontData { recipe: self, face, fallbacks, styles, layouter, math_lines }))
    }

    /// The face that suits the style best, if another may.
    fn styled_file(&self) -> Option<FaceFile> {
        let own = Style {
            weight: Some(self.file.weight()),
            italic: Some(self.file.is_italic()),
            ..self.style
        };
        match &self.source {
            _ if self.style == Style::default() => None,
            Source::BuiltIn if self.style.weight?.is_bold() => {
                FaceFile::without_color(self.style.built_in_bold?.0().into(), 0)
            }
            Source::BuiltIn => None,
            Source::System(family) => system::family(family, self.style),
            Source::File => {
                let family = self.file.family();
                let siblings = self.file.siblings().filter(|other| other.family() == family);
                let distance =
                    |it: &FaceFile| self.style.or(own).distance(it.weight(), it.is_italic());
                std::iter::once(self.file.clone()).chain(siblings).min_by_key(distance)
            }
        }
    }
}

impl Font {
    /// Loads a `.ttf` or `.otf` file, or the first face of a collection. Returns an error if the
    /// file cannot be read or is not a valid font.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(glisk_core::read_file(path, crate::MAX_FILE_BYTES)?.into(), path)
    }

    /// Like [`load`](Self::load), but reads the font from memory.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        Self::parse(bytes.into(), Path::new("font bytes"))
    }

    fn parse(bytes: Cow<'static, [u8]>, path: &Path) -> Result<Self> {
        let tables = skrifa::font::FontRef::from_index(&bytes, 0);
        let records = tables.iter().flat_map(|font| font.table_directory().table_records());
        let end = records.map(|it| u64::from(it.offset()) + u64::from(it.length())).max();
        // Some tools count the last table's padding, of up to three bytes, without writing it.
        if let Some(end) = end.filter(|&end| end > bytes.len() as u64 + 3) {
            let problem = format!("the font is cut short, at {} of {end} bytes", bytes.len());
            return Err(Error::format(path, problem));
        }
        let problem = match bytes.get(..4) {
            Some(b"wOFF" | b"wOF2") => "is a web font (WOFF); use the font's .ttf or .otf file",
            _ => "not a TrueType or OpenType font",
        };
        let file = match bytes {
            Cow::Borrowed(bytes) => FaceFile::open(bytes.into(), 0),
            Cow::Owned(bytes) => FaceFile::open(bytes.into(), 0),
        };
        Ok(Recipe::new(Source::File, file.ok_or_else(|| Error::format(path, problem))?).build())
    }

    /// Finds an installed font by the name of its family, in any letter case. The names `serif`,
    /// `sans-serif` and `monospace` stand for a font of that kind.
    pub fn family(name: &str) -> Result<Self> {
        match system::family(name, Style::default()) {
            Some(file) => Ok(Recipe::new(Source::System(name.into()), file).build()),
            None if ["dejavu sans", "sans-serif"].contains(&&*name.trim().to_lowercase()) => {
                Ok(Self::default())
            }
            None => Err(Error::argument("font family", system::describe_missing_family(name))),
        }
    }

    /// Returns the face at `index`, from 0, of a collection (`.ttc` or `.otc`).
    pub fn face(&self, index: usize) -> Result<Self> {
        let faces = || self.0.recipe.file.siblings();
        let file = faces().nth(index).ok_or_else(|| {
            let names =
                Vec::from_iter(faces().zip(0..).map(|(it, at)| format!("{at} ({})", it.family())));
            Error::argument("font: face", format!("expected {}, got {index}", names.join(", ")))
        })?;
        Ok(Recipe { source: Source::File, file, ..self.0.recipe.clone() }.build())
    }

    /// Returns this font in another weight. That is the nearest face of its family or collection,
    /// or a variable font's own. A font with no bold is thickened.
    #[must_use]
    pub fn weight(&self, weight: impl Into<Weight>) -> Self {
        self.styled(Style::default().with_weight(weight.into()))
    }

    /// Returns this font in italic, or upright. A font with no italic is slanted.
    #[must_use]
    pub fn italic(&self, italic: bool) -> Self {
        self.styled(Style { italic: Some(italic), ..Style::default() })
    }

    /// Returns a variable font with one of its axes, such as `wdth`, set to `value` or as near as
    /// it goes.
    pub fn variation(&self, axis: &str, value: impl Scalar) -> Result<Self> {
        let (axes, value) = (self.0.recipe.file.tables.axes(), value.to_f64() as f32);
        let tags = || axes.iter().map(|it| it.tag());
        let Some(tag) = tags().find(|tag| tag.to_be_bytes() == axis.as_bytes()) else {
            let known = Vec::from_iter(tags().map(|tag| tag.to_string())).join(", ");
            let known = if known.is_empty() { "none, as it is not variable" } else { &known };
            let problem = format!("the font has no axis {axis:?}; it has {known}");
            return Err(Error::argument("font: variation", problem));
        };
        if value.is_nan() {
            return Err(Error::argument("font: variation", "expected a number, got NaN"));
        }
        let mut recipe = self.0.recipe.clone();
        recipe.variations.retain(|earlier| earlier.tag != tag);
        recipe.variations.push(Variation::new(tag, value));
        Ok(recipe.build())
    }

    /// Returns a font that takes from `other` the characters that this one and its earlier fallbacks
    /// lack.
    #[must_use]
    pub fn fallback(&self, other: &Self) -> Self {
        let mut recipe = self.0.recipe.clone();
        recipe.fallbacks.push(other.clone());
        recipe.build()
    }

    pub(super) fn styled(&self, style: Style) -> Self {
        const MAX_STYLES: usize = 32;
        let style = style.or(self.0.recipe.style);
        if style == self.0.recipe.style {
            return self.clone();
        }
        let known = lock(&self.0.styles).iter().find(|(known, _)| *known == style).cloned();
        known.map(|(_, font)| font).unwrap_or_else(|| {
            let font = Recipe { style, ..self.0.recipe.clone() }.build();
            let mut styles = lock(&self.0.styles);
            styles.truncate(MAX_STYLES - 1);
            styles.insert(0, (style, font.clone()));
            font
        })
    }

    /// Returns the default font.
    #[doc(hidden)]
    #[inline]
    pub fn built_in() -> &'static Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| {
            let file = FaceFile::without_color(dejavu::sans::regular().into(), 0);
            Recipe::new(Source::BuiltIn, file.expect("the built-in font is valid")).build()
        });
        &FONT
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.0.recipe.source == Source::BuiltIn
    }

    /// Returns the contents of the font file.
    pub fn bytes(&self) -> &[u8] {
        self.0.face.bytes()
    }

    pub(super) fn layouter(&self) -> MutexGuard<'_, Layouter> {
        lock(self.0.layouter.get_or_init(|| Layouter::new(self).into()))
    }

    /// Returns the width and height of `text`, which may have several lines and formulas, at a font size of
    /// `size`. The result is in the same unit as `size`.
    pub fn measure(&self, text: &str, size: impl Scalar) -> DVec2 {
        if super::math::has_formula(text) {
            let (lines, height) = self.math_lines(text);
            let width = lines.iter().map(|(line, _)| line.width).fold(0.0, f64::max);
            return dvec2(width, height) * size.to_f64();
        }
        let (mut layouter, mut width, mut lines) = (self.layouter(), 0f32, 0);
        for line in text.split('\n') {
            (width, lines) = (width.max(layouter.width(line)), lines + 1);
        }
        dvec2(width.into(), self.0.face.height(lines).into()) * size.to_f64()
    }
}

impl Default for Font {
    fn default() -> Self {
        Self::built_in().clone()
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Font({:?})", self.0.face.file.family())
    }
}
