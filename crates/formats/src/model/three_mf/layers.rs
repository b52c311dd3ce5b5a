//! Blends the layers of a multi-property, as chapter 5 of the materials extension defines.

use crate::model::Builder;
use crate::model::bake::Source;
use glisk_paint::glam::{Affine2, BVec2, UVec2, Vec2, Vec4, Vec4Swizzles};
use glisk_paint::{Color, Texture, TextureMap};

/// A decal's transparent border is this fraction of its size, so that it survives mipmapping.
const BORDER_FRACTION: u32 = 16;

/// A texture resource, decoded.
pub struct Image {
    pub texture: Texture,
    /// For u and v: whether the texture, as a layer, is transparent outside 0 to 1.
    pub is_decal: [bool; 2],
}

/// What a layer shows, apart from the triangle that it is on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fill {
    Color(Color),
    /// An index into the model's [`Image`]s.
    Image(usize),
}

/// The layers of a multi-property.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Stack {
    /// The colour of the base material, which the blended layers cover by their alpha.
    pub base: Option<Color>,
    /// The other layers from the bottom up, each with whether it multiplies those below it.
    pub layers: Vec<(Fill, bool)>,
}

impl Stack {
    /// Returns the colour at one point. `sample` gives an image's colour there.
    pub fn blend(&self, sample: impl Fn(usize) -> Color) -> Color {
        let linear = |color: Color| Vec4::from(color.to_linear());
        let mut layers = self.layers.iter().map(|&(fill, multiplies)| match fill {
            Fill::Color(color) => (linear(color), multiplies),
            Fill::Image(image) => (linear(sample(image)), multiplies),
        });
        let cover = |below: Vec4, above: Vec4| below.lerp(above.xyz().extend(1.0), above.w);
        let first = layers.next().map_or(Vec4::ZERO, |(color, _)| color);
        let first = if self.base.is_some() { first } else { first.with_w(1.0) };
        let blended = layers.fold(first, |below, (above, multiplies)| match multiplies {
            true => below * above,
            false => cover(below, above),
        });
        let covered = self.base.map_or(blended.with_w(1.0), |base| cover(linear(base), blended));
        Color::from_linear(covered.to_array())
    }

    /// Blends the layers into one texture. They must have an image, and all images the same texture
    /// coordinates. Returns `None` if the model has no room for the texture.
    pub fn bake(&self, images: &[Image], builder: &mut Builder) -> Option<TextureMap> {
        let used = self.layers.iter().filter_map(|(fill, _)| match *fill {
            Fill::Image(index) => Some((index, Source::new(&images[index].texture))),
            Fill::Color(_) => None,
        });
        let sources: Vec<_> = used.collect();
        let sizes = sources.iter().map(|(_, source)| source.size());
        let (size, first) = (sizes.reduce(UVec2::max)?, &images[sources[0].0]);
        let border = UVec2::select(first.is_decal.into(), size / BORDER_FRACTION + 1, UVec2::ZERO);
        let padded = size + 2 * border;
        let (scale, offset) = (size.as_vec2(), border.as_vec2());
        let transform = Affine2::from_scale_angle_translation(
            scale / padded.as_vec2(),
            0.0,
            offset / padded.as_vec2(),
        );
        let to_uv = transform.inverse();
        let texture = builder.bake(padded, |at| {
            let uv = to_uv.transform_point2(at);
            let is_outside = uv.cmplt(Vec2::ZERO) | uv.cmpgt(Vec2::ONE);
            self.blend(|image| {
                let source = sources.iter().find(|(index, _)| *index == image);
                let color = source.map_or(Color::WHITE, |(_, source)| source.sample(uv, size));
                let is_clear = (is_outside & BVec2::from(images[image].is_decal)).any();
                if is_clear { Color { a: 0, ..color } } else { color }
            })
        })?;
        Some(TextureMap { transform, ..texture.with_sampler(first.texture.sampler).into() })
    }
}
