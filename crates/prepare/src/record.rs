//! The vertex format of 2D drawing. Every shape, glyph, image and piece of a path is one [`Record`],
//! so that any mix of them is drawn in one call, in paint order.

use glam::{IVec2, Vec2};
use glisk_core::round;
use glisk_paint::list::{BoundingBox, Parallelogram, Primitive, ShapeKind};
use glisk_paint::{Blend, Color};

/// What a [`Record`] draws: a primitive's [`ShapeKind`], or something that this crate makes.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "as in ShapeKind")]
pub enum Kind {
    Disc = ShapeKind::Disc as u8,
    Parallelogram = ShapeKind::Parallelogram as u8,
    Line = ShapeKind::Line as u8,
    RoundedRect = ShapeKind::RoundedRect as u8,
    Ellipse = ShapeKind::Ellipse as u8,
    Triangle = ShapeKind::Triangle as u8,
    Sector = ShapeKind::Sector as u8,
    /// See [`Record::glyph`].
    Glyph,
    /// See [`Record::image`].
    Image,
    /// See [`Record::patch`].
    Patch,
    /// See [`Mask`].
    Mask,
}

/// A set of [`Kind`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KindSet(pub(crate) u32);

impl KindSet {
    /// The set of `kinds`.
    #[inline(always)]
    pub fn of(kinds: &[Kind]) -> Self {
        Self(kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u8))
    }

    /// The kinds among `records`.
    pub fn among(records: &[Record]) -> Self {
        Self(records.iter().fold(0, |bits, record| bits | 1 << (record.kind & 15)))
    }

    /// Whether it has any of `kinds`.
    pub fn has_any(self, kinds: &[Kind]) -> bool {
        self.0 & Self::of(kinds).0 != 0
    }

    /// Whether it has nothing but `kinds`.
    pub fn has_only(self, kinds: &[Kind]) -> bool {
        self.0 & !Self::of(kinds).0 == 0
    }
}

/// How coverage varies over a patch, whose corners 0 to 3 are in triangle-strip order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patch {
    /// A length of a stroke. Corners 0 and 2 are on one edge, and 1 and 3 on the other.
    Body,
    /// The end of a stroke: as `Body`, and fading out towards corners 2 and 3.
    End,
    /// A part of a join or a round cap. Corner 1 is on the centre line, and the rest on the edge.
    Wedge,
    /// The inside of a fill, fully covered.
    Solid,
    /// The antialiased edge of a fill: as `Solid`, and fading out towards corners 2 and 3.
    Fringe,
    /// Fills the gap between a stroke's body and a cap. Corners 0 and 1 are on the two edges, and 2
    /// and 3 on the centre line.
    Notch,
}

/// A rectangle of whole pixels, whose coverage is stored a column at a time in the mask atlas.
#[derive(Clone, Copy, Debug)]
pub struct Mask {
    /// Its top left corner.
    pub min: IVec2,
    /// Its width and height.
    pub size: IVec2,
    /// Where its coverage starts in its page's pixels.
    pub offset: u32,
    /// The bytes from one column to the next: its height, or 0 if the columns are all alike.
    pub stride: u32,
}

impl Mask {
    /// A tall fill is cut into masks at the rows that are multiples of this.
    pub const STRIP_HEIGHT: usize = 16;

    /// The bytes of its coverage.
    pub(crate) fn length(self) -> usize {
        ((self.size.x - 1) * self.stride as i32 + self.size.y) as usize
    }
}

/// How a [`Record`] changes the target.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordBlend {
    /// As [`Blend::Normal`].
    Normal = Blend::Normal as u8,
    /// As [`Blend::Add`].
    Add = Blend::Add as u8,
    /// As [`Blend::Multiply`], which the renderer takes from the batch's target.
    Multiply = Blend::Multiply as u8,
    /// It paints nothing, and only writes its coverage to the depth buffer. See
    /// [`Batch::unions`](crate::Batch::unions).
    DepthOnly,
}

/// One quad or point sprite, in device pixels. A [`Primitive`] is a valid record as it is.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Record {
    /// A primitive's fields, or the arguments of the constructor that made the record, in order.
    pub geometry: [Vec2; 5],
    /// Its colour. In a batch with gradients, the colour of its gradient's first stop.
    pub color: Color,
    /// A [`Kind`].
    pub kind: u8,
    /// A [`RecordBlend`].
    pub blend: u8,
    /// For an image, the index of its texture in the batch.
    pub texture: u8,
    /// In a batch of unions, the number of the one that it is part of.
    pub union: u8,
}

impl Record {
    /// The greatest extent, in pixels, at which a point sprite is faster than a quad.
    pub(crate) const POINT_SPRITE_EXTENT: f32 = 12.0;
    /// The same for discs and square images, which waste less of a sprite's area.
    pub(crate) const SQUARE_POINT_SPRITE_EXTENT: f32 = 30.0;
    /// The most pixels of a mask's point sprite that may lie outside the mask.
    const MAX_SPRITE_WASTE: f32 = 768.0;

    #[inline(always)]
    fn new(kind: Kind, geometry: [Vec2; 5], color: Color, blend: Blend) -> Self {
        Self { geometry, color, kind: kind as u8, blend: blend as u8, texture: 0, union: 0 }
    }

    /// A glyph: `quad` shows the part of the atlas that has that centre and half size, in texels.
    #[inline(always)]
    pub fn glyph(
        quad: Parallelogram,
        texel_center: Vec2,
        texel_extent: Vec2,
        color: Color,
        blend: Blend,
    ) -> Self {
        let geometry = [quad.center, quad.x_axis, quad.y_axis, texel_center, texel_extent];
        Self::new(Kind::Glyph, geometry, color, blend)
    }

    /// An image: `quad` shows the part of the batch's `texture` that has that centre and half size,
    /// in texture coordinates.
    #[inline(always)]
    pub fn image(
        quad: Parallelogram,
        uv_center: Vec2,
        uv_extent: Vec2,
        texture: u8,
        tint: Color,
        blend: Blend,
    ) -> Self {
        let geometry = [quad.center, quad.x_axis, quad.y_axis, uv_center, uv_extent];
        Self { texture, ..Self::new(Kind::Image, geometry, tint, blend) }
    }

    /// A patch: a quadrilateral piece of a stroke or a fill, whose edges meet its neighbours'
    /// exactly. `half_width` is the stroke's.
    #[inline(always)]
    pub fn patch(
        corners: [Vec2; 4],
        half_width: f32,
        patch: Patch,
        color: Color,
        blend: Blend,
    ) -> Self {
        let ([a, b, c, d], last) = (corners, Vec2::new(half_width, f32::from(patch as u8)));
        Self::new(Kind::Patch, [a, b, c, d, last], color, blend)
    }

    /// A mask. Its geometry is the mask's fields, in order.
    #[inline(always)]
    pub(crate) fn mask(mask: Mask, color: Color, blend: Blend) -> Self {
        let layout = Vec2::new(mask.offset as f32, mask.stride as f32);
        let geometry = [mask.min.as_vec2(), mask.size.as_vec2(), layout, Vec2::ZERO, Vec2::ZERO];
        Self::new(Kind::Mask, geometry, color, blend)
    }

    /// Its mask, if it is one.
    #[inline(always)]
    pub fn as_mask(&self) -> Option<Mask> {
        self.is(Kind::Mask).then(|| {
            let [min, size, layout, ..] =
                self.geometry.map(|pair| pair.to_array().map(round::f32_to_i32));
            let [offset, stride] = layout.map(|number| number as u32);
            Mask { min: min.into(), size: size.into(), offset, stride }
        })
    }

    /// Sets a mask's [`offset`](Mask::offset).
    #[inline(always)]
    pub(crate) fn set_mask_offset(&mut self, offset: usize) {
        self.geometry[2].x = offset as u32 as f32;
    }

    /// Whether it is of that kind.
    #[inline(always)]
    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind as u8
    }

    /// Whether a point sprite can draw it, and is faster than a quad. `exact_images` says that every
    /// image has its texels exactly on pixels.
    #[inline]
    pub(crate) fn suits_point_sprite(&self, exact_images: bool) -> bool {
        if self.is(Kind::Mask) {
            let (short, long) = (self.geometry[1].min_element(), self.geometry[1].max_element());
            return long <= 2.0 * Self::SQUARE_POINT_SPRITE_EXTENT
                && long * (long - short) <= Self::MAX_SPRITE_WASTE;
        }
        if self.is(Kind::Glyph) || self.is(Kind::Image) {
            let [_, x_axis, y_axis, ..] = self.geometry;
            let is_square = exact_images && self.is(Kind::Image) && x_axis.x == y_axis.y;
            let limit = if is_square {
                Self::SQUARE_POINT_SPRITE_EXTENT
            } else {
                Self::POINT_SPRITE_EXTENT
            };
            return self.bounds().is_within(limit);
        }
        Self::point_sprite_limit(KindSet::among(std::slice::from_ref(self)))
            .is_some_and(|limit| self.bounds().is_within(limit))
    }

    /// About how many pixels it is drawn over.
    #[inline]
    pub fn area(&self) -> f32 {
        let [a, b, c, d, _] = self.geometry;
        if self.is(Kind::Patch) {
            0.5 * (d - a).perp_dot(c - b).abs()
        } else if self.is(Kind::Mask) {
            b.element_product()
        } else {
            let extent = self.bounds().extent;
            4.0 * extent.x * extent.y
        }
    }

    /// The bounding box of a record that is neither a patch nor a mask.
    #[inline(always)]
    fn bounds(&self) -> BoundingBox {
        if self.is(Kind::Glyph) || self.is(Kind::Image) {
            let [center, x_axis, y_axis, ..] = self.geometry;
            return Parallelogram { center, x_axis, y_axis }.bounds();
        }
        bytemuck::cast_ref::<_, Primitive>(self).shape().bounds()
    }

    /// The extent below which every record of these `kinds` suits a point sprite.
    #[inline]
    pub(crate) fn point_sprite_limit(kinds: KindSet) -> Option<f32> {
        let is_round = kinds.has_only(&[Kind::Disc, Kind::Sector]);
        (!kinds.has_any(&[Kind::Triangle, Kind::Patch])).then_some(if is_round {
            Self::SQUARE_POINT_SPRITE_EXTENT
        } else {
            Self::POINT_SPRITE_EXTENT
        })
    }
}

impl From<Primitive> for Record {
    #[inline(always)]
    fn from(primitive: Primitive) -> Self {
        bytemuck::cast(primitive)
    }
}

/// A second vertex stream, with one entry for each [`Record`] in a batch that has gradients.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct GradientRecord {
    /// The position along the gradient is `dot(pixel, slope) + offset`.
    pub slope: Vec2,
    /// See `slope`.
    pub offset: f32,
    /// Multiplies the gradient's alpha.
    pub opacity: f32,
    /// The colour of the gradient's last stop.
    pub last_color: Color,
}

#[cfg(test)]
mod tests {
    use super::*;
    use glisk_paint::list::Shape;

    #[test]
    fn a_primitive_is_a_record_as_it_is() {
        let corners = [Vec2::X, Vec2::Y, Vec2::ONE];
        let record =
            Record::from(Primitive::new(Shape::Triangle(corners), Color::GOLD, Blend::Add));
        assert_eq!((&record.geometry[..3], record.color), (&corners[..], Color::GOLD));
        let bytes = [record.kind, record.blend, record.texture, record.union];
        assert_eq!(bytes, [Kind::Triangle as u8, RecordBlend::Add as u8, 0, 0]);
    }
}
