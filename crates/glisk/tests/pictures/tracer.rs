//! A small ray tracer and the lighting formulas, in `f64`, which give the reference images for the
//! 3D tests. It shares no code with Glisk's cameras or shaders.

use crate::support::{assert_alike, distance, offscreen};
use glisk::Ray;
use glisk::glam::Vec4;
use glisk::prelude::*;

pub const SIZE: [u32; 2] = [96, 72];

/// Runs `test` with a canvas of each level.
pub fn at_each_level(mut test: impl FnMut(&mut Offscreen)) {
    crate::support::LEVELS.into_iter().for_each(|level| test(&mut offscreen(level, SIZE)));
}

/// Resets the canvas to black, runs `draw`, and returns the picture.
#[track_caller]
pub fn render(canvas: &mut Offscreen, draw: impl FnOnce(&mut Canvas)) -> Image {
    canvas.reset(SIZE).unwrap();
    draw(canvas);
    canvas.pixels().unwrap().clone()
}

/// A pinhole camera with y up.
#[derive(Clone, Copy)]
pub struct Eye {
    pub position: DVec3,
    pub target: DVec3,
    /// The vertical field of view.
    pub degrees: f64,
}

impl Eye {
    pub const FRONT: Self = Self::at([0.0, 0.0, 4.0]);
    pub const ABOVE: Self = Self::at([1.6, 2.0, 3.0]);

    pub const fn at(position: [f64; 3]) -> Self {
        Self { position: DVec3::from_array(position), target: DVec3::ZERO, degrees: 45.0 }
    }

    pub fn camera(self) -> Camera {
        Camera::perspective(self.position, self.target).fov(self.degrees.to_radians())
    }

    /// Returns the unit vectors right and down, and the vector to the image plane's centre in
    /// pixels.
    fn basis(self) -> [DVec3; 3] {
        let ahead = (self.target - self.position).normalize();
        let right = ahead.cross(DVec3::Y).normalize();
        let focus = f64::from(SIZE[1]) / 2.0 / (self.degrees / 2.0).to_radians().tan();
        [right, ahead.cross(right), ahead * focus]
    }

    pub fn ray(self, pixel: DVec2) -> Ray {
        let ([right, down, ahead], from_middle) = (self.basis(), pixel - middle());
        let direction = (right * from_middle.x + down * from_middle.y + ahead).normalize();
        Ray { origin: self.position, direction }
    }

    pub fn project(self, point: DVec3) -> DVec2 {
        let ([right, down, ahead], offset) = (self.basis(), point - self.position);
        middle()
            + dvec2(offset.dot(right), offset.dot(down)) * ahead.length_squared()
                / offset.dot(ahead)
    }

    /// Returns the pixel that `point` projects to.
    pub fn pixel(self, point: [f64; 3]) -> [u32; 2] {
        self.project(point.into()).as_uvec2().into()
    }

    pub fn trace(self, color: impl Fn(Ray) -> Option<Color>) -> ReferenceImage {
        ReferenceImage::new(|pixel| color(self.ray(pixel)))
    }

    /// Asserts that `image` matches the colour that `trace` returns for each ray. `None` means
    /// black.
    #[track_caller]
    pub fn expect(
        self,
        name: &str,
        image: &Image,
        tolerance: u8,
        trace: impl Fn(Ray) -> Option<Color>,
    ) {
        self.trace(trace).expect(name, image, tolerance);
    }
}

pub fn middle() -> DVec2 {
    DVec2::from(SIZE.map(f64::from)) / 2.0
}

/// Asserts that `image` matches `color_at` at each pixel's centre. `None` means black.
#[track_caller]
pub fn expect(name: &str, image: &Image, tolerance: u8, color_at: impl Fn(DVec2) -> Option<Color>) {
    ReferenceImage::new(color_at).expect(name, image, tolerance);
}

/// The expected colour of each pixel. It is `None` on an edge, where antialiasing may differ.
pub struct ReferenceImage(Vec<Option<Color>>);

impl ReferenceImage {
    fn new(color_at: impl Fn(DVec2) -> Option<Color>) -> Self {
        const EDGE: u8 = 20;
        let mut subject = 0;
        let centers = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| glisk::xy([x, y]) + 0.5));
        let expected_color = |center: DVec2| {
            let color = color_at(center);
            let is_alike = |other: Option<Color>| match (color, other) {
                (Some(color), Some(other)) => distance(color, other) <= EDGE,
                _ => color == other,
            };
            let corners = [[-0.7, -0.7], [0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]].map(DVec2::from);
            let corners = corners.map(|corner| color_at(center + corner));
            // In a gradient the corners average to the centre's colour. Across a faint edge they do
            // not.
            let channels = |color: Option<Color>| Vec4::from(color.unwrap_or_default().to_floats());
            let curvature = corners.into_iter().map(channels).sum::<Vec4>() / 4.0 - channels(color);
            let even = corners.into_iter().all(is_alike) && curvature.abs().max_element() < 0.01;
            subject += usize::from(even && color.is_some());
            even.then_some(color.unwrap_or(Color::BLACK))
        };
        let pixels = centers.map(expected_color).collect();
        assert!(subject >= 40, "only {subject} pixels of the subject can be judged");
        Self(pixels)
    }

    #[track_caller]
    pub fn expect(&self, name: &str, image: &Image, tolerance: u8) {
        let pixel = |x, y| self.0[(y * SIZE[0] + x) as usize].unwrap_or(image.pixel(x, y));
        // Allow a few outliers, since a sharp corner can fall between the rays that detect edges.
        assert_alike(name, image, &Image::from_fn(SIZE, pixel), tolerance, 3);
    }
}

/// Where a ray meets a surface. The normal faces the ray.
#[derive(Clone, Copy)]
pub struct SurfaceHit {
    pub distance: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub to_eye: DVec3,
}

fn hit_at(ray: Ray, distance: f64, normal: impl FnOnce(DVec3) -> DVec3) -> SurfaceHit {
    let point = ray.origin + ray.direction * distance;
    let normal = normal(point).normalize();
    SurfaceHit {
        distance,
        point,
        normal: -normal * normal.dot(ray.direction).signum(),
        to_eye: -ray.direction,
    }
}

pub fn hit_sphere(ray: Ray, center: DVec3, radius: f64) -> Option<SurfaceHit> {
    let along = (center - ray.origin).dot(ray.direction);
    let half = (along * along - center.distance_squared(ray.origin) + radius * radius).sqrt();
    let distance = [along - half, along + half].into_iter().find(|distance| *distance > 0.0)?;
    Some(hit_at(ray, distance, |point| point - center))
}

pub fn hit_triangle(ray: Ray, [a, b, c]: [DVec3; 3]) -> Option<SurfaceHit> {
    let solved =
        glisk::glam::DMat3::from_cols(b - a, c - a, -ray.direction).inverse() * (ray.origin - a);
    (solved.min_element() >= 0.0 && solved.x + solved.y <= 1.0)
        .then(|| hit_at(ray, solved.z, |_| (b - a).cross(c - a)))
}

/// Intersects the horizontal square that extends `half` to each side of `center`.
pub fn hit_floor(ray: Ray, center: DVec3, half: f64) -> Option<SurfaceHit> {
    let hit = hit_at(ray, (center.y - ray.origin.y) / ray.direction.y, |_| DVec3::Y);
    (hit.distance > 0.0 && (hit.point - center).abs().max_element() <= half).then_some(hit)
}

/// Finds where `field` is zero, by sphere tracing. `field` must not exceed the distance to that
/// surface.
pub fn hit_sdf(ray: Ray, field: impl Fn(DVec3) -> f64) -> Option<SurfaceHit> {
    let mut distance = 0.0;
    while distance < 10.0 {
        let step = field(ray.origin + ray.direction * distance);
        if step < 1e-4 {
            let slope =
                |point, axis: DVec3| field(point + axis * 1e-5) - field(point - axis * 1e-5);
            return Some(hit_at(ray, distance, |point| {
                DVec3::AXES.map(|axis| slope(point, axis)).into()
            }));
        }
        distance += step;
    }
    None
}

pub fn nearest<T>(
    hits: impl IntoIterator<Item = (Option<SurfaceHit>, T)>,
) -> Option<(SurfaceHit, T)> {
    let hits = hits.into_iter().filter_map(|(hit, what)| Some((hit?, what)));
    hits.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
}

pub fn linear(color: Color) -> DVec3 {
    let decode = |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    dvec3(color.r.into(), color.g.into(), color.b.into()).map(|byte| decode(byte / 255.0))
}

pub fn encoded(light: DVec3) -> Color {
    let encode =
        |l: f64| if l <= 0.0031308 { l * 12.92 } else { 1.055 * l.powf(1.0 / 2.4) - 0.055 };
    light.to_array().map(|light| (encode(light.min(1.0)) * 255.0).round() as u8).into()
}

/// Khronos's PBR Neutral tone mapping, as its specification states it.
pub fn pbr_neutral(light: DVec3) -> DVec3 {
    let (f90, start, desaturation) = (0.04, 0.8 - 0.04, 0.15);
    let least = light.min_element();
    let light = light - if least <= 2.0 * f90 { least - least * least / (4.0 * f90) } else { f90 };
    let peak = light.max_element();
    if peak <= start {
        return light;
    }
    let new_peak = 1.0 - (1.0 - start) * (1.0 - start) / (peak + 1.0 - 2.0 * start);
    let kept = 1.0 / (desaturation * (peak - new_peak) + 1.0);
    light * new_peak / peak * kept + new_peak * (1.0 - kept)
}

/// Adds a light along each axis in a primary colour, so that a white surface shows its normal.
pub fn light_by_axes(scene: &mut Scene) {
    scene.ambient_level(0.15);
    for (axis, color) in DVec3::AXES.into_iter().zip([Color::RED, Color::LIME, Color::BLUE]) {
        scene.light(Light::directional(-axis).color(color).intensity(0.8));
    }
}

/// Returns the colour of a matte white surface under [`light_by_axes`].
pub fn lit_by_axes(hit: SurfaceHit) -> Color {
    encoded(0.15 + 0.8 * hit.normal.max(DVec3::ZERO))
}

pub const MATTE_WHITE: Material = Material::matte(Color::WHITE);
