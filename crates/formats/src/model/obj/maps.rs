//! The texture maps of an MTL material: their statements, and how they become a material's maps.

use super::statements::unquoted;
use crate::model::Builder;
use crate::model::bake::Source;
use crate::model::text::Tokens;
use glisk_paint::glam::{Affine2, UVec2, Vec2, Vec3};
use glisk_paint::{Color, Texture, TextureMap, Wrap};
use rustc_hash::FxHashMap;

/// A map that is tiled within the other gets at most this many pixels a side in the baked texture.
const MAX_TILED_SIDE: u32 = 4096;

/// A texture map statement, such as `map_Kd`.
pub struct MtlMap {
    pub file: String,
    transform: Affine2,
    clamp: bool,
    /// `-bm`: the strength of a bump map.
    pub strength: f32,
    /// `-imfchan`: the letter of the channel that a scalar map reads.
    channel: Option<u8>,
}

impl MtlMap {
    /// Parses the options, then a file name that may contain spaces.
    pub fn parse(line: &str) -> Option<Self> {
        let mut tokens = Tokens(line.as_bytes());
        let (mut scale, mut offset, mut clamp) = (Vec2::ONE, Vec2::ZERO, false);
        let (mut strength, mut channel) = (None, None);
        let vector = |tokens: &mut Tokens, default: Vec2| {
            let [u, v, _] = [(); 3].map(|()| tokens.number().map(|number| number as f32));
            Vec2::new(u.unwrap_or(default.x), v.unwrap_or(default.y))
        };
        loop {
            let mut after = tokens;
            match &after.token().to_ascii_lowercase()[..] {
                b"-s" => scale = vector(&mut after, Vec2::ONE),
                b"-o" => offset = vector(&mut after, Vec2::ZERO),
                b"-t" | b"-mm" => _ = vector(&mut after, Vec2::ZERO),
                b"-clamp" => clamp = after.token().eq_ignore_ascii_case(b"on"),
                b"-bm" => strength = Tokens(after.token()).number(),
                b"-imfchan" => channel = after.token().first().map(u8::to_ascii_lowercase),
                b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-colorspace" | b"-texres"
                | b"-type" => _ = after.token(),
                _ => break,
            }
            tokens = after;
        }
        // The options assume that v = 0 is the bottom of the image. In a mesh it is the top.
        let offset = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        let transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        let mut file = tokens.rest();
        // Some exporters put the strength after the name.
        if let Some((name, last)) = file.rsplit_once(" -bm ")
            && let Some(number) = Tokens(last.as_bytes()).number()
        {
            (strength, file) = (Some(number), name.trim_end().to_owned().into());
        }
        let strength = strength.map(|it| it as f32).filter(|it| it.is_finite()).unwrap_or(1.0);
        let file = unquoted(&file).to_owned();
        (!file.is_empty()).then_some(Self { file, transform, clamp, strength, channel })
    }

    pub fn with_texture(&self, texture: &Texture) -> TextureMap {
        let texture = texture.with_wrap(if self.clamp { Wrap::Clamp } else { Wrap::Repeat });
        TextureMap { transform: self.transform, ..texture.into() }
    }
}

/// A map with its decoded image. `slot` is the same for all maps of one file.
#[derive(Clone, Copy)]
pub struct LoadedMap<'a> {
    pub map: &'a MtlMap,
    pub slot: usize,
    pub texture: &'a Texture,
}

impl LoadedMap<'_> {
    pub fn to_texture_map(self) -> TextureMap {
        self.map.with_texture(self.texture)
    }

    /// Whether the image holds tangent-space normals: vectors of about unit length, which on
    /// average point out of the surface. A height map is grey, or is the colour texture again.
    pub fn is_normal_map(self) -> bool {
        // A prime, so that the samples do not fall in step with a pattern.
        const SIDE: u32 = 37;
        let source = Source::new(self.texture);
        let grid = (0..SIDE * SIDE).map(|index| UVec2::new(index % SIDE, index / SIDE).as_vec2());
        let pixels = grid.map(|at| source.sample((at + 0.5) / SIDE as f32, source.size()));
        // A baker leaves black, or clear, what no triangle covers.
        let used = pixels.filter(|pixel| pixel.a > 0 && pixel.r.max(pixel.g).max(pixel.b) > 16);
        let vectors: Vec<_> =
            used.map(|pixel| Vec3::from_slice(&pixel.to_floats()) * 2.0 - 1.0).collect();
        let is_normal = |vector: &&Vec3| vector.z > -0.1 && (0.7..1.45).contains(&vector.length());
        let sum: Vec3 = vectors.iter().sum();
        vectors.iter().filter(is_normal).count() * 10 > vectors.len() * 8
            && sum.truncate().length() < 0.4 * sum.z
    }

    /// Returns the image's colour at `uv`, after wrapping.
    fn sample(self, source: &Source, uv: Vec2, baked_size: UVec2) -> Color {
        source.sample(if self.map.clamp { uv } else { uv.fract_gl() }, baked_size)
    }

    /// The size of the image in the mesh's texture coordinates.
    fn tile_area(self) -> f32 {
        self.map.transform.matrix2.determinant().abs().recip()
    }

    fn key(self) -> MapKey {
        let MtlMap { transform, clamp, channel, .. } = self.map;
        (self.slot, transform.to_cols_array().map(f32::to_bits), *clamp, *channel)
    }
}

type MapKey = (usize, [u32; 6], bool, Option<u8>);

/// Bakes `map_d` into the alpha of the diffuse map, once for each pair of them.
#[derive(Default)]
pub struct OpacityBaker(FxHashMap<(Option<MapKey>, MapKey), Option<TextureMap>>);

impl OpacityBaker {
    pub fn combine(
        &mut self,
        diffuse: Option<LoadedMap>,
        opacity: Option<LoadedMap>,
        builder: &mut Builder,
    ) -> Option<TextureMap> {
        // Blender names the diffuse map again to mean its alpha, which shows anyway.
        let is_own_alpha = |opacity: &LoadedMap| {
            opacity.map.channel.is_none() && diffuse.is_some_and(|it| it.slot == opacity.slot)
        };
        let baked = opacity.filter(|opacity| !is_own_alpha(opacity)).and_then(|opacity| {
            let key = (diffuse.map(LoadedMap::key), opacity.key());
            self.0.entry(key).or_insert_with(|| bake(diffuse, opacity, builder)).clone()
        });
        baked.or_else(|| diffuse.map(LoadedMap::to_texture_map))
    }
}

fn bake(
    diffuse: Option<LoadedMap>,
    opacity: LoadedMap,
    builder: &mut Builder,
) -> Option<TextureMap> {
    // The result covers one tile of the map whose tiles are larger.
    let frame = diffuse.filter(|it| it.tile_area() > opacity.tile_area()).unwrap_or(opacity);
    let mut size = UVec2::ONE;
    let mut place = |layer: LoadedMap| {
        let from_frame = layer.map.transform * frame.map.transform.inverse();
        let from_frame = if from_frame.is_finite() { from_frame } else { Affine2::IDENTITY };
        let (source, tiles) = (Source::new(layer.texture), from_frame.matrix2 * Vec2::ONE);
        if !tiles.abs_diff_eq(tiles.round(), 1e-3) {
            builder.warn("\"map_d\" and \"map_Kd\" have scales that agree only in the first tile");
        }
        let tiled = (source.size().as_vec2() * tiles.abs()).round().as_uvec2();
        size = size.max(source.size()).max(tiled.min(UVec2::splat(MAX_TILED_SIDE)));
        (source, from_frame)
    };
    let (mask, to_mask) = place(opacity);
    let diffuse = diffuse.map(|diffuse| (diffuse, place(diffuse)));
    let has_alpha = !opacity.texture.current().is_opaque();
    let channel = opacity.map.channel.unwrap_or(if has_alpha { b'm' } else { b'l' });
    let texture = builder.bake(size, |uv| {
        let color = diffuse.as_ref().map_or(Color::WHITE, |(diffuse, (source, to_source))| {
            diffuse.sample(source, to_source.transform_point2(uv), size)
        });
        let Color { r, g, b, a } = opacity.sample(&mask, to_mask.transform_point2(uv), size);
        let alpha = match channel {
            b'r' => r,
            b'g' => g,
            b'b' => b,
            b'm' => a,
            _ => ((54 * u32::from(r) + 183 * u32::from(g) + 19 * u32::from(b)) >> 8) as u8,
        };
        // Multiplying would square the alpha of two copies of one image.
        Color { a: alpha.min(color.a), ..color }
    })?;
    Some(frame.map.with_texture(&texture))
}
