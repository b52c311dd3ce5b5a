//! Arrays that are on a GPU draw the same pictures as slices, although shaders measure and convert
//! them. Here their memory is really the CPU's. The Python tests check the calls to CUDA.

use crate::support::*;
use glisk::prelude::*;
use glisk::{Element, GlLevel, GpuArray, Result, Tuning};
use glisk_core::{GpuMemory, Registration};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SIZE: [u32; 2] = [96, 64];
const AREA: [u32; 4] = [0, 0, 96, 64];

/// Memory that refuses to be shared, so the renderer downloads it once to fill its buffer.
#[derive(Debug)]
struct Memory {
    bytes: Vec<u8>,
    downloads: &'static AtomicUsize,
}

impl GpuMemory for Memory {
    fn device(&self) -> u32 {
        0
    }

    fn address(&self) -> u64 {
        0
    }

    fn bytes(&self) -> usize {
        self.bytes.len()
    }

    fn download(&self, bytes: &mut [u8]) -> Result<()> {
        self.downloads.fetch_add(1, Relaxed);
        bytes.copy_from_slice(&self.bytes);
        Ok(())
    }

    fn upload(&self, _: &[u8]) -> Result<()> {
        unreachable!("an array never changes")
    }

    fn register(&self, _: u32) -> Result<Box<dyn Registration>> {
        Err(glisk::Error::Cuda("this is a test".into()))
    }
}

/// Makes arrays, and counts them and their downloads.
struct Gpu {
    arrays: AtomicUsize,
    downloads: &'static AtomicUsize,
}

impl Gpu {
    fn new() -> Self {
        Self { arrays: 0.into(), downloads: Box::leak(Box::default()) }
    }

    fn array(&self, bytes: Vec<u8>, element: Element) -> GpuArray {
        self.arrays.fetch_add(1, Relaxed);
        GpuArray::new(Memory { bytes, downloads: self.downloads }, element)
    }

    fn floats(&self, floats: &[f32]) -> GpuArray {
        self.array(floats.iter().flat_map(|it| it.to_ne_bytes()).collect(), Element::Float)
    }
}

/// Asserts that both draw the same. With `stays`, the CPU must not need the arrays at the GL 3 level.
#[track_caller]
fn assert_same(
    name: &str,
    stays: bool,
    from_gpu: impl Fn(&mut Canvas, &Gpu),
    from_cpu: impl Fn(&mut Canvas),
) {
    for level in crate::support::LEVELS.into_iter().filter(|&level| level != GlLevel::Es3) {
        let (mut canvas, gpu) = (tuned(level, Tuning::Gpu, SIZE), Gpu::new());
        from_cpu(&mut canvas);
        let expected = canvas.pixels().unwrap().clone();
        assert!(expected.pixels().iter().filter(|&&it| it != Color::BLACK).count() > 100, "{name}");
        canvas.reset(SIZE).unwrap();
        from_gpu(&mut canvas, &gpu);
        let when_recorded = gpu.downloads.load(Relaxed);
        assert_alike(name, canvas.pixels().unwrap(), &expected, 3, 0);
        if level == GlLevel::Gl3 {
            let extra = when_recorded + gpu.downloads.load(Relaxed) - gpu.arrays.load(Relaxed);
            assert_eq!(extra == 0, stays, "{name}");
        }
    }
}

/// Numbers from `low` to `high`, with a few that are not finite.
fn numbers(count: usize, low: f32, high: f32) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(count as u64);
    let mut numbers = Vec::from_iter((0..count).map(|_| low + (high - low) * rng.f32()));
    numbers[3..6].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
    numbers
}

fn scales() -> [ColorScale; 5] {
    let auto = ColorScale::auto(Colormap::Viridis);
    [
        ColorScale { max: Some(5.0), ..auto.clone() },
        ColorScale::new(Colormap::Magma, 8.0..=2.0),
        ColorScale::symmetric(Colormap::Coolwarm),
        auto.clone().log(),
        auto,
    ]
}

#[test]
fn points_take_their_radii_and_values() {
    let (positions, radii) = (numbers(800, 0.0, 96.0), numbers(400, -1.0, 4.0));
    for (scale, [low, high]) in
        scales().into_iter().zip([[-3.0, 9.0]; 4].into_iter().chain([[1e6, 1e6 + 8.0]]))
    {
        let values = numbers(400, low, high);
        assert_same(
            "points",
            true,
            |canvas, gpu| {
                let mut call = canvas.gpu_points(&gpu.floats(&positions));
                call.gpu_radii(&gpu.floats(&radii)).gpu_color_by(&gpu.floats(&values), &scale);
            },
            |canvas| {
                _ = canvas
                    .points(positions.as_chunks::<2>().0)
                    .radii(&radii)
                    .color_by(&values, &scale)
            },
        );
    }
}

#[test]
fn a_scene_finds_the_bounds_and_sizes_of_spheres_and_leaves_translucent_ones_on_the_gpu() {
    // The farthest and largest sphere is the last, so that only a pass over all of them finds it.
    let (mut centers, mut radii) = (numbers(60_000, -2.0, 2.0), vec![0.01; 20_000]);
    centers[59_997..].copy_from_slice(&[0.0, 900.0, 0.0]);
    radii[19_999] = 300.0;
    let camera = Camera::perspective([0, -9, 0], [0, 0, 0]);
    for (channels, alpha) in [(3, 255), (4, 255), (4, 120)] {
        let colors = Vec::from_iter((0..20_000u32).map(|it| Color::rgba(it as u8, 90, 200, alpha)));
        let bytes =
            Vec::from_iter(colors.iter().flat_map(|it| it.to_array().into_iter().take(channels)));
        assert_same(
            "spheres",
            true,
            |canvas, gpu| {
                let mut scene = canvas.scene(camera);
                let mut call = scene.gpu_spheres(&gpu.floats(&centers));
                call.gpu_radii(&gpu.floats(&radii))
                    .gpu_colors(&gpu.array(bytes.clone(), Element::Byte));
            },
            |canvas| {
                _ = canvas
                    .scene(camera)
                    .spheres(centers.as_chunks::<3>().0)
                    .radii(&radii)
                    .colors(&colors)
            },
        );
    }
}

#[test]
fn fields_are_magnified_cropped_and_averaged() {
    for scale in scales() {
        for (size, rect) in [
            ([12, 9], [0, 0, 96, 64]),
            ([70, 50], [-300, -200, 700, 500]),
            ([301, 203], [4, 4, 80, 50]),
        ] {
            let values = numbers(size[0] * size[1], -3.0, 9.0);
            assert_same(
                "field",
                true,
                |canvas, gpu| _ = canvas.gpu_field(&gpu.floats(&values), size, rect, &scale),
                |canvas| _ = canvas.field(Grid::new(&values, size), rect, &scale),
            );
        }
    }
}

#[test]
fn a_field_of_bytes_has_sharp_cells_and_a_mask_is_applied_on_the_cpu() {
    let (bytes, scale) = (Vec::from_iter((0..35).map(|it| it * 7)), ColorScale::default());
    let mask = Vec::from_iter((0..35).map(|cell| cell > 30));
    for masked in [false, true] {
        let mask = masked.then_some(&mask[..]);
        assert_same(
            "bytes",
            !masked,
            |canvas, gpu| {
                let array = gpu.array(bytes.clone(), Element::Byte);
                let mut call = canvas.gpu_field(&array, [7, 5], AREA, &scale);
                mask.map(|mask| call.mask(mask, Color::RED));
            },
            |canvas| {
                let mut call = canvas.field(Grid::new(&bytes, [7, 5]), AREA, &scale);
                mask.map(|mask| call.mask(mask, Color::RED));
            },
        );
    }
}

#[test]
fn images_take_any_channels_as_bytes_or_floats() {
    for (size, channels) in [([31, 17], 1), ([31, 17], 3), ([31, 17], 4), ([333, 270], 3)] {
        let mut rng = fastrand::Rng::with_seed(5);
        let bytes = Vec::from_iter((0..size[0] * size[1] * channels).map(|_| rng.u8(..)));
        let mut floats = Vec::from_iter(bytes.iter().map(|&it| f32::from(it) / 255.0));
        floats[0] = f32::NAN;
        let image = Image::from_fn(size, |x, y| {
            match bytes[((y * size[0] + x) * channels) as usize..][..channels as usize] {
                [gray] => Color::rgb(gray, gray, gray),
                [r, g, b] => Color::rgb(r, g, b),
                ref rgba => Color::rgba(rgba[0], rgba[1], rgba[2], rgba[3]),
            }
        });
        let (whole, with_gap) = (Texture::new(image.clone()), Texture::new(image));
        with_gap.update(|pixels| pixels[0] = Color::TRANSPARENT);
        assert_same(
            "image",
            true,
            |canvas, gpu| {
                canvas.clear(Color::TEAL);
                canvas.gpu_image(&gpu.array(bytes.clone(), Element::Byte), size, [0, 0, 48, 64]);
                canvas.gpu_image(&gpu.floats(&floats), size, [48, 0, 48, 64]).flip(true, false);
            },
            |canvas| {
                canvas.clear(Color::TEAL);
                canvas.image(&whole, [0, 0, 48, 64]);
                canvas.image(&with_gap, [48, 0, 48, 64]).flip(true, false);
            },
        );
    }
}

#[test]
fn a_wrong_length_is_an_error() {
    let (seven, scale) = (Gpu::new().floats(&[0.5; 7]), ColorScale::default());
    let errors = [
        error_of(|canvas| _ = canvas.gpu_points(&seven)),
        error_of(|canvas| _ = canvas.points(&[[1, 1]]).gpu_radii(&seven)),
        error_of(|canvas| _ = canvas.points(&[[1, 1]]).gpu_colors(&seven)),
        error_of(|canvas| _ = canvas.gpu_field(&seven, [2, 3], AREA, &scale)),
        error_of(|canvas| _ = canvas.gpu_image(&seven, [2, 3], AREA)),
    ];
    let expected = [
        "points: positions: expected 2 numbers for each, got 7 in all",
        "points: radii: has 7 entries for 1 positions; give one each",
        "points: colors: expected 1 x 3 or 4 numbers, got 7",
        "field: grid: expected 6 x 1 numbers, got 7",
        "image: pixels: expected 6 x 1 or 3 or 4 numbers, got 7",
    ];
    assert_eq!(errors, expected);
}
