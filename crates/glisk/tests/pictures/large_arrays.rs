//! Large arrays that change in every frame. With GPU tuning they go through mapped memory, and the
//! GPU does what the CPU does for a software renderer.

use crate::support::*;
use glisk::prelude::*;
use glisk::{GlLevel, Tuning};

const SIZE: [u32; 2] = [128, 96];
const AREA: [u32; 4] = [0, 0, 128, 96];
/// A side of the fields and images, which makes them large enough for a pool.
const SIDE: u32 = 384;
const CELLS: usize = (SIDE * SIDE) as usize;

fn noise(seed: u64, size: [u32; 2], opaque: bool) -> Image {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut byte = || rng.u8(..);
    Image::from_fn(size, |x, y| {
        let alpha = if opaque { 255 } else { byte().min((x + y) as u8) };
        Color::rgba(byte(), (x * 3 + seed as u32 * 40) as u8, byte() / 2, alpha)
    })
}

/// Draws a frame from `CELLS` floats or colours, which depend on its seed.
type Job = fn(&mut Canvas, &Texture, u64);

const JOBS: [(&str, Job); 6] = [
    ("points", |canvas, _, seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut point = || [rng.f32() * 2000.0, rng.f32() * 500.0];
        canvas.points(&Vec::from_iter((0..CELLS / 2).map(|_| point()))).radius(0.6);
    }),
    ("field", |canvas, _, seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let cells = Vec::from_iter((0..CELLS).map(|_| rng.f32()));
        canvas.field(Grid::new(&cells, [SIDE as usize; 2]), AREA, &ColorScale::default());
    }),
    ("a texture that is set", |canvas, video, seed| {
        video.set(noise(seed, [SIDE; 2], true));
        canvas.image(video, AREA);
    }),
    ("a translucent texture", |canvas, video, seed| {
        video.set(noise(seed, [SIDE; 2], false));
        canvas.image(video, AREA);
    }),
    ("a new texture", |canvas, _, seed| {
        canvas.image(&noise(seed, [SIDE; 2], true).into(), AREA);
    }),
    ("a texture for one frame", |canvas, _, seed| {
        let fill = |pixels: &mut [Color]| {
            pixels.copy_from_slice(noise(seed, [SIDE; 2], true).pixels());
            Ok(true)
        };
        let texture = canvas.frame_texture("pixels", [SIDE; 2], fill).unwrap();
        canvas.image(&texture, AREA);
    }),
];

#[test]
fn each_frame_shows_its_own_data_and_uploads_it_once() {
    for (name, draw) in JOBS {
        let [mut gpu, mut software] =
            [Tuning::Gpu, Tuning::Software].map(|tuning| tuned(GlLevel::Gl3, tuning, SIZE));
        let video = Texture::new(Image::default());
        for frame in 0..10 {
            for canvas in [&mut gpu, &mut software] {
                canvas.clear(Color::BLACK);
                draw(canvas, &video, frame);
                canvas.flush().unwrap();
            }
            // Frames that are not read stay in flight, so their memory cannot be reused at once.
            if frame % 3 == 0 {
                assert_alike(name, gpu.pixels().unwrap(), software.pixels().unwrap(), 2, 0);
            }
            let counts = gpu.take_counts();
            let copies = counts.bytes_uploaded as f64 / (4 * CELLS) as f64;
            assert!((1.0..1.01).contains(&copies), "{name}: {copies} in frame {frame}");
            assert!(frame < 8 || counts.objects_created == 0, "{name}: {counts:?}");
        }
    }
}

#[test]
fn a_canvas_outlives_the_renderer_that_mapped_its_arrays() {
    let (_, draw) = JOBS[0];
    let (mut offscreen, video) = (tuned(GlLevel::Gl3, Tuning::Gpu, SIZE), Image::default().into());
    for seed in 0..5 {
        draw(&mut offscreen, &video, seed);
        offscreen.wait().unwrap();
    }
    draw(&mut offscreen, &video, 9);
    let mut canvas = std::mem::take(offscreen.canvas());
    drop(offscreen);
    let list = canvas.finish();
    let first = list.marks[0].0.starts.floats(&list.floats)[0];
    assert_eq!(first, fastrand::Rng::with_seed(9).f32() * 2000.0);
}

#[test]
fn mipmaps_from_the_gpu_equal_those_from_the_cpu_and_disturb_no_other_draw() {
    for level in crate::support::MODERN_LEVELS {
        let textures = [([301, 257], true), ([513, 190], false), ([2048, 33], true)]
            .map(|(size, opaque)| Texture::new(noise(1, size, opaque)));
        let [gpu, software] = [Tuning::Gpu, Tuning::Software].map(|tuning| {
            let mut canvas = tuned(level, tuning, SIZE);
            canvas.circle([20, 20], 18, Color::RED);
            for (texture, y) in textures.iter().zip([0, 32, 64]) {
                let mut clipped = canvas.scope();
                clipped.clip([2, 2, 120, 90]);
                for (x, side) in [(0, 60), (62, 30), (94, 11), (108, 2)] {
                    clipped.image(texture, [x, y, side, side.min(30)]);
                }
            }
            let material =
                Material { texture: Some(textures[1].clone().into()), ..Default::default() };
            canvas.scene(Camera::default()).cube([0, 0, 0], 1).material(&material);
            canvas.pixels().unwrap().clone()
        });
        // The GPU makes each level from premultiplied bytes, and the CPU from straight ones.
        assert_alike("mipmaps", &gpu, &software, 3, 0);
    }
}

#[test]
fn the_gpu_averages_mipmaps_in_linear_light() {
    let checks = Image::from_fn([512; 2], |x, y| Color::gray(((x + y) % 2) as f32));
    let mut canvas = tuned(GlLevel::Gl3, Tuning::Gpu, SIZE);
    canvas.image(&checks.into(), [0, 0, 16, 16]);
    assert_pixel(canvas.pixels().unwrap(), [8, 8], Color::rgb(188, 188, 188), 0);
    assert!(canvas.take_counts().bytes_uploaded < 512 * 512 * 4 + 1000);
}

#[test]
fn a_picture_is_read_into_memory_of_the_right_length_only() {
    let mut canvas = Offscreen::new([5, 3]).unwrap();
    canvas.rect([0, 0, 5, 1], Color::RED);
    let mut pixels = [Color::WHITE; 15];
    canvas.read_into(&mut pixels).unwrap();
    assert_eq!([pixels[4], pixels[5], pixels[14]], [Color::RED, Color::BLACK, Color::BLACK]);
    let error = canvas.read_into(&mut pixels[1..]).unwrap_err().to_string();
    assert!(error.contains("14 entries for 15 pixels"), "{error}");
}
