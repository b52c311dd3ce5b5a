//! An `Offscreen` that is never flushed renders automatically as its draw list grows.

use crate::support::*;
use glisk::GlLevel;
use glisk::prelude::*;

const SIZE: [u32; 2] = [512, 512];
/// Each step records a megabyte.
const STEPS: u32 = 160;

type Step = fn(&mut Canvas, &[f32], Color);

const LOADS: [(&str, Step); 5] = [
    ("field", |canvas, values, _| {
        let scale = ColorScale::new(Colormap::Gray, 0..=1);
        canvas.field(Grid::new(values, [512, 512]), [0, 2, 512, 512], &scale);
    }),
    ("cleared field", |canvas, values, _| {
        canvas.clear(Color::BLACK);
        canvas.field(
            Grid::new(values, [512, 512]),
            [0, 2, 512, 512],
            &ColorScale::auto(Colormap::Gray),
        );
    }),
    ("images", |canvas, _, color| {
        let pixels = Image::new(SIZE, color.to_array().repeat(512 * 512)).unwrap();
        canvas.image(&Texture::new(pixels), [0, 2, 8, 8]);
    }),
    ("points", |canvas, values, _| _ = canvas.points(values.as_chunks::<2>().0).radius(0)),
    ("scenes", |canvas, values, _| {
        let mesh = MeshData::new(values.as_chunks::<3>().0).indices(&[0, 1, 2]).build().unwrap();
        canvas.scene(Camera::default().viewport([0, 2, 8, 8])).mesh(&mesh);
    }),
];

#[test]
fn memory_stays_bounded_and_nothing_drawn_is_lost() {
    let values = vec![-5.0; 512 * 512];
    for (name, load) in LOADS {
        let mut offscreen = offscreen(GlLevel::Gl3, SIZE);
        let color = |step: u32| Color::rgb(step as u8, 255, 0);
        let used = allocation_counter::measure(|| {
            // Draw through a plain `Canvas`, as a helper function would, with a transform in effect
            // throughout.
            let mut canvas = offscreen.scope();
            canvas.translate([1, 0]);
            for step in 0..STEPS {
                load(&mut canvas, &values, color(step));
                canvas.rect([step, 0, 1, 1], color(step));
            }
        });
        assert!(used.bytes_max < 110 << 20, "{name}: {} MB", used.bytes_max >> 20);
        let image = offscreen.pixels().unwrap();
        let kept = (0..STEPS).filter(|&step| image.pixel(step + 1, 0) == color(step)).count();
        assert_eq!(kept as u32, if name == "cleared field" { 1 } else { STEPS }, "{name}");
    }
}

#[test]
fn scenes_that_are_small_to_record_but_large_to_prepare_count_towards_the_budget() {
    // Translucent points are drawn from a sorted copy.
    let points = Marks::points(&vec![[0.0; 3]; 100_000]);
    type Load<'a> = &'a dyn Fn(&mut Scene, usize);
    let loads: [(Load, usize); 2] = [
        (&|scene, _| _ = scene.marks(&points).color(Color::RED.alpha(0.5)), 15),
        (&|scene, step| _ = scene.torus([0, 0, 0], 1, 0.1 + step as f64 * 1e-3), 700),
    ];
    for (load, max_scenes) in loads {
        let mut canvas = Canvas::new([64.0, 64.0], 1.0);
        canvas.on_overflow(|_| {}, || {});
        for step in 0..3 * max_scenes {
            load(&mut canvas.scene(Camera::default()), step);
            assert!(canvas.finish().commands.len() <= max_scenes, "at step {step}");
        }
    }
}
