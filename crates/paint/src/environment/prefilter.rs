//! Blurs a panorama for each level of roughness, into the texture that [`EnvironmentMap`] describes.

use crate::list::EnvironmentMap;
use crate::{Color, Image};
use glam::{Vec2, Vec3, Vec3A, Vec4, vec3};
use glisk_core::parallel;
use std::f32::consts::{PI, TAU};

const TILE: usize = EnvironmentMap::TILE;
const LEVELS: usize = EnvironmentMap::LEVELS;
/// The side of the map that is not blurred.
const SHARP: usize = TILE * LEVELS;
/// The rows of the panorama that each blurred map adds up. A row is narrower than the blur.
const ROWS: [usize; LEVELS] = [96, 36, 24, 24, 24];

/// Returns the texture's pixels, and the light that a texel of 1 stands for.
pub(super) fn maps(width: usize, pixels: &[[f32; 3]]) -> (Image, f32) {
    let source = Panorama { width, pixels };
    // Averaging first keeps a small bright lamp from falling between the texels.
    let factor = width.div_ceil(3 * SHARP);
    let reduced_width = width / factor;
    let reduced = source.resized([reduced_width, (source.height() / factor).max(1)]);
    let sharp = Panorama { width: reduced_width, pixels: &reduced };
    let lights = ROWS.map(|rows| sharp.lights(rows));
    let mean = blur(&lights[LEVELS - 1], Vec3::Y, 1.0) + blur(&lights[LEVELS - 1], -Vec3::Y, 1.0);
    let unit = (mean.max_element() / 2.0).max(1e-30);

    let light_at = |x: usize, y: usize| match x.checked_sub(SHARP) {
        None => sharp.sample(direction([x, y], SHARP)),
        Some(x) => {
            let roughness = (y / TILE + 1) as f32 / LEVELS as f32;
            blur(&lights[y / TILE], direction([x, y % TILE], TILE), roughness)
        }
    };
    let rows = parallel::map(0..SHARP, |y| {
        Vec::from_iter((0..SHARP + TILE).map(|x| encode(light_at(x, y) / unit)))
    });
    let size = [SHARP + TILE, SHARP].map(|side| side as u32);
    (Image::from_fn(size, |x, y| rows[y as usize][x as usize]), unit)
}

/// An equirectangular picture.
#[derive(Clone, Copy)]
struct Panorama<'a> {
    width: usize,
    pixels: &'a [[f32; 3]],
}

impl Panorama<'_> {
    fn height(self) -> usize {
        self.pixels.len() / self.width
    }

    fn pixel(self, x: usize, y: usize) -> Vec3A {
        self.pixels[y * self.width + x].into()
    }

    /// Each new pixel is the mean of the old ones, weighted by how much of them it covers.
    fn resized(self, [width, height]: [usize; 2]) -> Vec<[f32; 3]> {
        let covered = |index: usize, new: usize, old: usize| {
            let (start, end) = (index * old, (index + 1) * old);
            (start / new..end.div_ceil(new)).map(move |at| {
                (at, (end.min((at + 1) * new) - start.max(at * new)) as f32 / old as f32)
            })
        };
        let mean = |x, y| -> Vec3A {
            let row =
                |y| covered(x, width, self.width).map(move |(x, part)| self.pixel(x, y) * part);
            covered(y, height, self.height()).map(|(y, part)| row(y).sum::<Vec3A>() * part).sum()
        };
        parallel::map(0..height, |y| Vec::from_iter((0..width).map(|x| mean(x, y).to_array())))
            .concat()
    }

    /// Filters bilinearly.
    fn sample(self, direction: Vec3) -> Vec3A {
        let (width, height) = (self.width, self.height());
        let x = (direction.x.atan2(-direction.z) / TAU + 1.5) * width as f32 - 0.5;
        let y = (direction.y.clamp(-1.0, 1.0).acos() / PI * height as f32 - 0.5).max(0.0);
        let row = |y: usize| {
            let [left, right] =
                [0, 1].map(|i| self.pixel((x as usize + i) % width, y.min(height - 1)));
            left.lerp(right, x.fract())
        };
        row(y as usize).lerp(row(y as usize + 1), y.fract())
    }

    /// Divides the sphere into cells in that many `rows`.
    fn lights(self, rows: usize) -> Vec<Lights> {
        let cells = self.resized([2 * rows, rows]);
        let cell = |index: usize| {
            let [x, y] = [index % (2 * rows), index / (2 * rows)].map(|at| at as f32 + 0.5);
            let [(sin_x, cos_x), (sin_y, cos_y)] =
                [x, y].map(|at| (at * PI / rows as f32).sin_cos());
            let flux = (Vec3::from(cells[index]).extend(1.0) * sin_y).to_array();
            (vec3(-sin_x * sin_y, cos_y, cos_x * sin_y), flux)
        };
        let group = |first: usize| {
            let four: [_; 4] = std::array::from_fn(|lane| cell(first + lane));
            Lights {
                direction: [0, 1, 2].map(|axis| four.map(|cell| cell.0[axis]).into()),
                flux: [0, 1, 2, 3].map(|channel| four.map(|cell| cell.1[channel]).into()),
            }
        };
        (0..cells.len()).step_by(4).map(group).collect()
    }
}

/// Four cells of a panorama, one in each lane.
struct Lights {
    direction: [Vec4; 3],
    /// Red, green and blue times the cell's solid angle, and then that angle.
    flux: [Vec4; 4],
}

/// The mean of `lights` under GGX's lobe, for a surface that is seen along its `normal`. At a
/// roughness of 1 the lobe is the cosine, so that is the irradiance.
fn blur(lights: &[Lights], normal: Vec3, roughness: f32) -> Vec3A {
    let narrowness = (1.0 - roughness.powi(4)) / 2.0;
    let mut sums = [Vec4::ZERO; 4];
    for Lights { direction: [x, y, z], flux } in lights {
        let cosine = (*x * normal.x + *y * normal.y + *z * normal.z).max(Vec4::ZERO);
        let denominator = 1.0 - (1.0 + cosine) * narrowness;
        let weight = cosine / (denominator * denominator);
        sums.iter_mut().zip(flux).for_each(|(sum, flux)| *sum += *flux * weight);
    }
    let [r, g, b, total] = sums.map(Vec4::element_sum);
    Vec3A::new(r, g, b) / total
}

/// The direction of a texel in an octahedral map of that `side`. The map's middle is up.
fn direction(texel: [usize; 2], side: usize) -> Vec3 {
    let place = Vec2::from(texel.map(|at| 2.0 * at as f32 / (side - 1) as f32 - 1.0));
    let y = 1.0 - place.abs().element_sum();
    let Vec2 { x, y: z } = place + y.min(0.0) * place.signum();
    vec3(x, y, z).normalize()
}

fn encode(light: Vec3A) -> Color {
    let [low, high] = EnvironmentMap::EXPONENTS;
    let alpha =
        ((light.max_element().log2() - low) / (high - low) * 255.0).ceil().clamp(0.0, 255.0);
    let scale = (low + (high - low) * alpha / 255.0).exp2();
    let [r, g, b] = (light / scale).to_array().map(|part| (part.sqrt() * 255.0).round() as u8);
    Color { r, g, b, a: alpha as u8 }
}
