//! A page's images, and their lossless compression. Both formats take PNG's.

use glisk_paint::{Color, Image, Rect, xy};
use png::ColorType;
use rustc_hash::FxHashMap;

pub(crate) struct Raster {
    pub size: [u32; 2],
    pixels: Vec<Color>,
    /// If it has few enough colours, as a field does: those, and each pixel's index.
    indexed: Option<(Vec<Color>, Vec<u8>)>,
}

/// One image's bytes, compressed as in a PNG file.
pub(crate) struct Plane {
    pub channels: i32,
    pub data: Vec<u8>,
}

impl Raster {
    /// Returns the part of `image` that is not transparent, and its part of `rect`.
    pub fn new(image: &Image, rect: Rect) -> Option<(Self, Rect)> {
        let (width, shows) = (image.size()[0] as usize, |pixel: &Color| pixel.a > 0);
        let rows = image.pixels().chunks(width.max(1));
        let top = rows.clone().position(|row| row.iter().any(shows))?;
        let bottom = rows.clone().rposition(|row| row.iter().any(shows))? + 1;
        let rows = rows.take(bottom).skip(top);
        let left = rows.clone().filter_map(|row| row.iter().position(shows)).min()?;
        let right = rows.clone().filter_map(|row| row.iter().rposition(shows)).max()? + 1;
        let mut pixels = rows.map(|row| &row[left..right]).collect::<Vec<_>>().concat();
        bleed(&mut pixels, right - left);
        let at = |x, y| rect.min + rect.size() * xy([x, y]) / xy(image.size());
        let size = [right - left, bottom - top].map(|side| side as u32);
        Some((
            Self { size, indexed: index(&pixels), pixels },
            Rect { min: at(left, top), max: at(right, bottom) },
        ))
    }

    fn is_opaque(&self) -> bool {
        Color::are_opaque(&self.pixels)
    }

    fn encode(&self, kind: ColorType, bytes: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(kind);
        encoder.set_deflate_compression(png::DeflateCompression::Level(4));
        if let (ColorType::Indexed, Some((palette, _))) = (kind, &self.indexed) {
            encoder.set_palette(rgb(palette));
            encoder.set_trns(Vec::from_iter(palette.iter().map(|color| color.a)));
        }
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(bytes));
        written.expect("the bytes fit the size, and memory takes any write");
        file
    }

    pub fn to_png(&self) -> Vec<u8> {
        match &self.indexed {
            Some((_, indices)) => self.encode(ColorType::Indexed, indices),
            None if self.is_opaque() => self.encode(ColorType::Rgb, &rgb(&self.pixels)),
            None => self.encode(ColorType::Rgba, bytemuck::cast_slice(&self.pixels)),
        }
    }

    /// Red, green and blue for each index, if the colour plane holds indices.
    pub fn palette(&self) -> Option<Vec<u8>> {
        self.indexed.as_ref().map(|(palette, _)| rgb(palette))
    }

    /// The colours, and the alphas unless it is opaque.
    pub fn to_planes(&self) -> (Plane, Option<Plane>) {
        let plane = |kind: ColorType, bytes: &[u8]| Plane {
            channels: kind.samples() as i32,
            data: image_data(&self.encode(kind, bytes)),
        };
        let colors = match &self.indexed {
            Some((_, indices)) => plane(ColorType::Grayscale, indices),
            None => plane(ColorType::Rgb, &rgb(&self.pixels)),
        };
        let alphas =
            || plane(ColorType::Grayscale, &Vec::from_iter(self.pixels.iter().map(|it| it.a)));
        (colors, (!self.is_opaque()).then(alphas))
    }
}

fn rgb(colors: &[Color]) -> Vec<u8> {
    Vec::from_iter(colors.iter().map(|it| [it.r, it.g, it.b])).into_flattened()
}

/// The contents of a PNG file's `IDAT` chunks.
fn image_data(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut data) = (&file[8..], Vec::new());
    while let Some((length, chunk)) = rest.split_first_chunk() {
        let length = u32::from_be_bytes(*length) as usize;
        data.extend(if chunk.starts_with(b"IDAT") { &chunk[4..4 + length] } else { &[] });
        rest = &chunk[length + 8..];
    }
    data
}

/// Gives transparent pixels the colour of a neighbour that shows. Viewers that scale the colours and
/// the alphas separately would otherwise draw dark fringes.
fn bleed(pixels: &mut [Color], width: usize) {
    for index in 0..pixels.len() {
        if pixels[index].a == 0 {
            let neighbors =
                [index + 1, index.wrapping_sub(1), index + width, index.wrapping_sub(width)];
            let shown =
                neighbors.into_iter().filter_map(|it| pixels.get(it).copied()).find(|it| it.a > 0);
            pixels[index] = Color { a: 0, ..shown.unwrap_or(Color::TRANSPARENT) };
        }
    }
}

/// Each colour of the palette is the nearest to the one before. That recovers a colour map's order,
/// in which a smooth field's indices compress well.
fn index(pixels: &[Color]) -> Option<(Vec<Color>, Vec<u8>)> {
    let (mut indices, runs) = (FxHashMap::default(), || pixels.chunk_by(|a, b| a == b));
    let mut palette = Vec::new();
    for run in runs() {
        palette.extend(indices.insert(run[0], 0).is_none().then_some(run[0]));
        (palette.len() <= 256).then_some(())?;
    }
    let distance = |a: Color, b: Color| -> u32 {
        a.to_array()
            .into_iter()
            .zip(b.to_array())
            .map(|(a, b)| u32::from(a.abs_diff(b)).pow(2))
            .sum()
    };
    // It starts at an end of the map, which is far from any other colour.
    let mut last = *palette.iter().max_by_key(|&&it| distance(it, palette[0]))?;
    for next in 0..palette.len() {
        let nearest = (next..palette.len()).min_by_key(|&it| distance(palette[it], last))?;
        palette.swap(next, nearest);
        last = palette[next];
        indices.insert(last, next as u8);
    }
    let mut bytes = Vec::with_capacity(pixels.len());
    runs().for_each(|run| bytes.extend(std::iter::repeat_n(indices[&run[0]], run.len())));
    Some((palette, bytes))
}
