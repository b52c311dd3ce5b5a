//! The one record behind every 2D shape, glyph and image, so that any mix of them is one batch.

use super::TextureUse;
use crate::{Color, Gradient};

/// What a [`Shape`]'s numbers mean.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    /// `a` is the centre and the radius.
    Disc,
    /// A parallelogram: `a` is the centre and one half axis, and `b` starts with the other.
    Box,
    /// A rectangle placed as a `Box`. `c` is its corner radius and border width (0 fills it).
    Rounded,
    /// A `Box` that shows the atlas: `b` ends with the centre in texels, `c` is the half size.
    Glyph,
    /// A `Box` that shows texture `detail`: `b` ends with the centre in UV, `c` is the half size.
    Image,
    /// The corners are `a` and the start of `b`.
    Triangle,
    /// A piece of a stroke or fill whose edges meet its neighbours' exactly. `a` and `b` are four
    /// corners in triangle-strip order, `c[0]` is half the stroke's width, `detail` is a [`Patch`].
    Patch,
    /// Part of a ring. `a` is the centre, the outer radius and the inner one. `b` is the direction
    /// of its middle, and the cosine and sine of half its angle.
    Sector,
}

/// How coverage runs across a [`ShapeKind::Patch`].
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patch {
    /// Corners 0 and 2 are on one edge of a stroke, and 1 and 3 on the other.
    Span,
    /// As `Span`, fading to nothing at corners 2 and 3.
    End,
    /// Corner 1 is on a stroke's centre line, and the rest on its edge.
    Wedge,
    /// Covered throughout.
    Solid,
    /// As `Solid`, fading to nothing at corners 2 and 3.
    Fringe,
    /// Corners 0 and 1 are on a stroke's two edges, and 2 and 3 on its centre line.
    Notch,
}

/// One 2D shape, in device pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Shape {
    /// See [`ShapeKind`].
    pub a: [f32; 4],
    /// See [`ShapeKind`].
    pub b: [f32; 4],
    /// See [`ShapeKind`].
    pub c: [f32; 2],
    /// Straight sRGB.
    pub color: Color,
    /// A [`ShapeKind`].
    pub kind: u8,
    /// A texture slot, a [`Patch`] or [`Shape::BAR`].
    pub detail: u8,
    /// A [`Blend`](crate::Blend), or [`Shape::PROBE`].
    pub mode: u8,
    /// In a batch of unions, the union's number. Elsewhere 1 if a point sprite suits it.
    pub tag: u8,
}

impl Shape {
    /// The `mode` of a shape that paints nothing, and only records its coverage for a union.
    pub const PROBE: u8 = 2;
    /// The `detail` of a box that is a line: its second axis is square to its first, and `b` gives
    /// only that axis's length. The square root is left to the GPU.
    pub const BAR: u8 = 1;
    /// The corner radius of a rounded rectangle that is an ellipse.
    pub const ELLIPSE: f32 = -1.0;
    /// Shapes up to this many pixels across can be drawn as one point sprite.
    pub const SPRITE_SIZE: f64 = 24.0;
    /// The same for discs and square images, which leave less of a sprite empty.
    pub const SQUARE_SPRITE_SIZE: f64 = 60.0;

    /// Its bit of [`Batch::contents`].
    #[inline(always)]
    pub fn content(&self) -> u16 {
        (if self.tag == 0 { 1 } else { 1 << 8 }) << self.kind
    }
}

/// What a shape in a gradient's batch has beside its record, whose colour is the gradient's first.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Shading {
    /// From a pixel's x, y and 1 to its position along the gradient.
    pub plane: [f32; 3],
    /// Multiplies the gradient's alpha.
    pub opacity: f32,
    /// The gradient's last colour.
    pub last: Color,
}

/// Shapes that share their textures, and any inner stops of their gradients. It ends where the next
/// one starts.
#[derive(Debug, Default)]
pub struct Batch {
    /// The first of its [`DrawList::shapes`](super::DrawList::shapes).
    pub start: usize,
    /// The atlas page that its glyphs are on.
    pub page: Option<usize>,
    /// Whether any glyph is turned, mirrored or stretched.
    pub turned_glyphs: bool,
    /// Whether any image has texels that are not each exactly on a pixel.
    pub resampled_images: bool,
    /// The textures that its images show.
    pub textures: [Option<TextureUse>; Self::TEXTURES],
    /// A bit for each [`ShapeKind`] that it holds: in the high byte where they fit a sprite, and in
    /// the low byte where they do not.
    pub contents: u16,
    /// For shapes with gradients: the first of its [`DrawList::shadings`](super::DrawList::shadings),
    /// and one of the gradients, for the stops between its ends.
    pub gradient: Option<(usize, Gradient)>,
    /// How many unions it holds; 0 for ordinary shapes.
    ///
    /// A union is overlapping shapes that paint each pixel once, with their greatest coverage.
    /// They come twice: first as probes, which leave that coverage in the depth buffer.
    pub unions: usize,
}

impl Batch {
    /// Texture slots in a batch.
    pub const TEXTURES: usize = 4;
    /// Unions in a batch: as many as a 16-bit depth buffer tells apart.
    pub const UNIONS: usize = 120;
}
