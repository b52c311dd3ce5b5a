//! Reads Gaussian splats as translucent points: the usual layout, and PlayCanvas's compressed one.

use super::header::Element;
use super::properties::PropertyLookup;
use super::records::RecordReader;
use crate::ParseResult;
use crate::model::{Builder, check_primitives};
use glisk_paint::Color;
use glisk_paint::glam::{DVec3, Vec3};

/// Fainter splats are dropped. They do not show as points, and the far ones that training leaves
/// would decide the bounds.
const MIN_OPACITY: f64 = 0.02;
const SPLATS_PER_CHUNK: usize = 256;

/// Whether the elements describe splats, and no faces.
pub fn are_splats(elements: &[&Element]) -> bool {
    let has_splats = |element: &&Element| {
        let has = |names: &[&str]| element.find(names, false).is_some();
        let is_plain = has(&["opacity"]) && has(&["f_dc_0", "scale_0"]);
        element.name == "vertex" && (is_plain || has(&["packed_position"]))
    };
    elements.iter().any(has_splats) && elements.iter().all(|element| element.name != "face")
}

pub fn read(
    mut records: RecordReader,
    elements: &[&Element],
    builder: &mut Builder,
) -> ParseResult<()> {
    let (mut chunks, mut cloud) = (Vec::new(), Cloud::default());
    for element in elements {
        match element.name.as_str() {
            "chunk" => chunks = read_chunks(&mut records, element)?,
            "vertex" => {
                check_primitives(records.count(element)?)?;
                cloud = match element.find(&["packed_position"], false) {
                    Some(_) => read_compressed(&mut records, element, &chunks, builder)?,
                    None => read_plain(&mut records, element, builder)?,
                };
                break;
            }
            _ => records.for_each(element, |_| Ok(()))?,
        }
    }
    if cloud.positions.is_empty() {
        return Err(format!("has no geometry: every splat's opacity is under {MIN_OPACITY}"));
    }
    builder.warn("Gaussian splats are drawn as points, without their shapes");
    builder.add_point_cloud(cloud.positions, cloud.colors);
    Ok(())
}

#[derive(Default)]
struct Cloud {
    positions: Vec<Vec3>,
    colors: Vec<Color>,
    origin: Option<DVec3>,
}

impl Cloud {
    /// Adds a splat, unless it is too faint. Returns whether it did.
    #[inline]
    fn push(&mut self, position: DVec3, rgb: DVec3, opacity: f64, builder: &mut Builder) -> bool {
        let is_visible = opacity >= MIN_OPACITY && position.is_finite();
        if is_visible {
            let origin = *self.origin.get_or_insert_with(|| builder.choose_origin(Some(position)));
            self.positions.push((position - origin).as_vec3());
            let [r, g, b, a] = rgb.extend(opacity).as_vec4().to_array();
            self.colors.push(Color::from_floats(r, g, b, a));
        }
        is_visible
    }
}

fn read_plain(
    records: &mut RecordReader,
    element: &Element,
    builder: &mut Builder,
) -> ParseResult<Cloud> {
    let mut properties = PropertyLookup::new(element);
    let names = ["x", "y", "z", "opacity"];
    let indices = properties.scalars(&[names]).ok_or("the splats lack an x, y or z property")?;
    let (mut cloud, mut colors) = (Cloud::default(), properties.colors());
    records.for_each(element, |record| {
        let [x, y, z, logit] = indices.map(|index| record.scalars[index]);
        if cloud.push(DVec3::new(x, y, z), DVec3::ONE, 1.0 / (1.0 + (-logit).exp()), builder) {
            colors.iter_mut().for_each(|colors| colors.push(record));
        }
        Ok(())
    })?;
    let rgb = colors.map_or_else(Vec::new, |colors| colors.finish());
    for (color, rgb) in cloud.colors.iter_mut().zip(rgb) {
        *color = Color { a: color.a, ..rgb };
    }
    Ok(cloud)
}

/// The least and greatest values that a chunk's splats are quantised between.
struct Chunk {
    positions: [DVec3; 2],
    colors: [DVec3; 2],
}

fn read_chunks(records: &mut RecordReader, element: &Element) -> ParseResult<Vec<Chunk>> {
    let mut properties = PropertyLookup::new(element);
    let positions = properties
        .scalars(&[["min_x", "min_y", "min_z", "max_x", "max_y", "max_z"]])
        .ok_or("the chunks of compressed splats lack one of min_x to max_z")?;
    let colors = properties.scalars(&[["min_r", "min_g", "min_b", "max_r", "max_g", "max_b"]]);
    let mut chunks = Vec::new();
    records.for_each(element, |record| {
        let range = |indices: [usize; 6]| {
            let values = indices.map(|index| record.scalars[index]);
            [DVec3::from_slice(&values), DVec3::from_slice(&values[3..])]
        };
        let colors = colors.map_or([DVec3::ZERO, DVec3::ONE], range);
        chunks.push(Chunk { positions: range(positions), colors });
        Ok(())
    })?;
    Ok(chunks)
}

fn read_compressed(
    records: &mut RecordReader,
    element: &Element,
    chunks: &[Chunk],
    builder: &mut Builder,
) -> ParseResult<Cloud> {
    let indices = PropertyLookup::new(element)
        .scalars(&[["packed_position", "packed_color"]])
        .ok_or("the compressed splats have no \"packed_color\"")?;
    let (mut cloud, mut splat) = (Cloud::default(), 0);
    records.for_each(element, |record| {
        let chunk = chunks.get(splat / SPLATS_PER_CHUNK).ok_or_else(|| {
            format!("each {SPLATS_PER_CHUNK} splats need a chunk, and there are {}", chunks.len())
        })?;
        splat += 1;
        let [position, color] = indices.map(|index| record.scalars[index] as i64 as u32);
        let ([x, y, z], [r, g, b, a]) = (unpack(position, [11, 10, 11]), unpack(color, [8; 4]));
        let lerp =
            |[min, max]: [DVec3; 2], shares: [f64; 3]| min + (max - min) * DVec3::from(shares);
        cloud.push(lerp(chunk.positions, [x, y, z]), lerp(chunk.colors, [r, g, b]), a, builder);
        Ok(())
    })?;
    Ok(cloud)
}

/// Splits a word, from its top, into fields of these widths that each run from 0 to 1.
#[inline]
fn unpack<const N: usize>(mut word: u32, widths: [u32; N]) -> [f64; N] {
    widths.map(|width| {
        word = word.rotate_left(width);
        let max = (1 << width) - 1;
        f64::from(word & max) / f64::from(max)
    })
}
