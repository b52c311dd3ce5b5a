//! What frames cost, in counts: GL objects, uploads, draw calls and allocations.
//!
//! `allocation_counter` sees this thread's Rust allocations, and not the driver's.

use crate::fixture::*;
use glisk::prelude::*;
use glisk::{Counts, GlLevel};
use std::fmt::Write;

const SIZE: [u32; 2] = [96, 64];

struct Resources {
    label: String,
    still: Texture,
    video: Texture,
    layer: Layer,
    mesh: Mesh,
    retained: Marks,
    effect: Shader,
    leaf: Path,
    positions: Vec<DVec2>,
    values: Vec<f64>,
}

impl Resources {
    fn new() -> Self {
        let positions = points(&mut fastrand::Rng::with_seed(1), 200, 0.0, 64.0);
        let image = Image::from_fn([16, 16], |x, y| Color::gray((x ^ y) as f32 / 16.0).alpha(0.9));
        Self {
            label: String::with_capacity(32),
            still: image.clone().into(),
            video: image.into(),
            layer: Layer::new(),
            mesh: Mesh::torus(0.3),
            retained: Marks::points(&positions),
            effect: Shader::effect(
                "uniform float t; vec4 effect(vec2 uv) { return vec4(uv, t, 1.0); }",
            ),
            leaf: Path::new().move_to([0, 0]).cubic_to([60, 0], [0, 40], [30, 30]).close(),
            values: positions.iter().map(|point| point.x).collect(),
            positions,
        }
    }
}

type Part = fn(&mut Resources, &mut Canvas, f64);

const PARTS: [(&str, Part); 10] = [
    ("simple shapes", |_, canvas, time| {
        canvas.circle([30.0 + time.sin(), 20.0], 9, Color::RED);
        canvas.rounded_rect([4, 4, 50, 30], 5, &Gradient::new([0, 0], [50, 0], WHITE, Color::BLUE));
    }),
    ("strokes", |resources, canvas, _| {
        canvas.polyline(&resources.positions[..20], Stroke::new(3, WHITE.alpha(0.5)).dashed(9, 3));
    }),
    ("fills", |resources, canvas, _| {
        canvas.polygon(&resources.positions[..3], Color::TEAL);
        canvas.polygon(&resources.positions[..30], Color::TEAL);
        canvas.ring_sector([40, 30], 10..20, 0.0..4.0, Color::GOLD);
        canvas.scope().rotate(0.2).clip([0, 0, 50, 50]).path(&resources.leaf, Color::LIME);
    }),
    ("changing text", |resources, canvas, time| {
        resources.label.clear();
        write!(resources.label, "t = {:.2}", time % 4.0 * 3.7).unwrap();
        canvas.text(&resources.label, [2, 40]);
        canvas.text("B", [2, -80]).size(200);
    }),
    ("images", |resources, canvas, time| {
        resources.video.update(|pixels| pixels[0].r = time as u8);
        canvas.image(&resources.video, [60, 0, 16, 16]);
        canvas.image(&resources.video, [60, 20, 4, 4]);
        canvas.sprites(&resources.still, &resources.positions).size([3, 3]);
    }),
    ("bulk", |resources, canvas, _| {
        canvas.points(&resources.positions).color_by(&resources.values, &ColorScale::default());
        canvas.arrows(&resources.positions[..50], &resources.positions[50..100]);
        canvas.marks(&resources.retained);
    }),
    ("a field", |resources, canvas, _| {
        canvas.field(
            Grid::new(&resources.values, [20, 10]),
            [0, 0, 40, 40],
            &ColorScale::default(),
        );
    }),
    ("a layer", |resources, canvas, _| {
        canvas.layer(&resources.layer).fade(0.1);
        canvas.image(&resources.layer, [0, 0, 96, 64]);
    }),
    ("an effect", |resources, canvas, time| {
        canvas.effect(&resources.effect, [70, 40, 20, 20]).uniform("t", time.sin());
    }),
    ("3D", |resources, canvas, time| {
        let mut scene = canvas.scene(Camera::default());
        scene.rotate_y(time);
        scene.mesh(&resources.mesh).color(Color::GOLD);
        scene.cube([1, 0, 0], 0.5).opacity(0.5);
        scene.sphere([0, 1, 0], 0.3);
        scene.points(&[[0.0, time.cos(), 1.0]]);
        scene.triangles(|pen| _ = pen.vertex([0, 0, 0]).vertex([1, 0, 0]).vertex([0.0, 1.0, time]));
    }),
];

#[test]
fn a_steady_frame_creates_nothing_looks_nothing_up_and_allocates_nothing() {
    for Fixture { mut canvas, .. } in Fixture::each(SIZE) {
        let (mut resources, mut faults) = (Resources::new(), Vec::new());
        // Run each part alone, so that a failure names it, and then all together.
        for parts in PARTS.chunks(1).chain([&PARTS[..]]) {
            let mut play = |frames: std::ops::Range<u32>| {
                for time in frames.map(|frame| f64::from(frame) / 4.0) {
                    canvas.reset(SIZE).unwrap();
                    parts.iter().for_each(|(_, draw)| draw(&mut resources, &mut canvas, time));
                    canvas.flush().unwrap();
                }
                canvas.take_counts()
            };
            let mut counts = play(0..16);
            let heap = allocation_counter::measure(|| counts = play(16..24));
            assert!(counts.draw_calls >= 8);
            let costs = [counts.objects_created, counts.uniform_lookups, heap.count_total];
            faults.extend((costs != [0; 3]).then_some((parts[0].0, costs)));
        }
        assert_eq!(faults, []);
    }
}

#[test]
fn what_does_not_change_uploads_once() {
    let positions = points(&mut fastrand::Rng::with_seed(1), 5000, 0.0, 64.0);
    let dots = Marks::points(&positions).colors(&[WHITE; 5000]).unwrap();
    let lines = Marks::lines(&positions[..2500], &positions[2500..]).unwrap();
    let (mesh, texture) = (Mesh::sphere(), Texture::new(Image::from_fn([64, 64], |_, _| WHITE)));
    let ways: [&dyn Fn(&mut Canvas); 5] = [
        &|canvas| _ = canvas.scene(Camera::default()).mesh(&mesh),
        &|canvas| _ = canvas.marks(&dots),
        &|canvas| _ = canvas.marks(&lines).width(0.01),
        &|canvas| _ = canvas.image(&texture, [0, 0, 64, 64]),
        &|canvas| _ = canvas.text("a", [0, 0]),
    ];
    for mut fixture in Fixture::each(SIZE) {
        for (i, draw) in ways.iter().enumerate() {
            let [first, second] = [(); 2].map(|()| {
                fixture.draw(draw);
                fixture.canvas.take_counts().bytes_uploaded
            });
            assert!(first > 16_000 && second < 600, "call {i} uploads {first}, then {second}");
        }
    }
}

#[test]
fn ten_thousand_alternating_shapes_and_words_take_at_most_four_draw_calls() {
    let texture = Texture::new(Image::from_fn([4, 4], |_, _| WHITE));
    let places = points(&mut fastrand::Rng::with_seed(1), 10_000, 0.0, 64.0);
    for mut fixture in Fixture::each(SIZE) {
        fixture.draw(|canvas| {
            for (i, &at) in places.iter().enumerate() {
                match i % 5 {
                    0 => canvas.circle(at, 3, Color::RED),
                    1 => canvas.rect(Rect::centered(at, [30, 4]), Color::BLUE),
                    2 => canvas.line(at, at + 5.0, WHITE),
                    3 => _ = canvas.image(&texture, Rect::centered(at, [4, 4])),
                    _ => _ = canvas.text("word", at).size(10),
                }
            }
        });
        let calls = fixture.canvas.take_counts().draw_calls;
        assert!((1..=4).contains(&calls), "{calls} draw calls");
    }
}

/// Draws a frame that creates all its resources and drops them at its end.
fn draw_with_new_resources(canvas: &mut Offscreen, number: u32) {
    let side = 1 + number % 8;
    let (texture, layer) =
        (Image::from_fn([side; 2], |_, _| WHITE).into(), Layer::with_size([side; 2]));
    let mesh = MeshData::new(&[[0, 0, 0], [1, 0, 0], [0, 1, 0]]).uvs(&[[0, 0]; 3]).build().unwrap();
    let font = Font::from_bytes(dejavu::sans_mono::regular()).unwrap();
    let scale = ColorScale::auto(Colormap::from_colors(&[WHITE, Color::RED]).unwrap());
    canvas.reset([16, 16]).unwrap();
    canvas.layer(&layer).image(&texture, [0, 0, 8, 8]);
    canvas.image(&layer, [0, 0, 8, 8]);
    canvas.text("a", [0, 0]).font(&font);
    canvas.marks(&Marks::points(&[[4, 4]]).color_by(&[1], &scale).unwrap());
    canvas.scene(Camera::default()).mesh(&mesh).texture(&texture);
    // Linking a shader takes milliseconds, so only some frames do it.
    if number.is_multiple_of(32) {
        canvas.effect(&Shader::effect("vec4 effect(vec2 uv) { return uv.xyxy; }"), [0, 0, 8, 8]);
    }
    canvas.flush().unwrap();
}

/// Returns the process's resident memory, including the driver's, if the system reports it.
fn resident_kilobytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

/// Draws `frames` frames twice, and asserts that the heap and the GL objects do not grow. Returns
/// the resident kilobytes after each pass.
fn assert_no_growth(level: GlLevel, frames: u32) -> [Option<u64>; 2] {
    let mut canvas = crate::support::offscreen(level, [16, 16]);
    let mut play = || {
        let heap = allocation_counter::measure(|| {
            (0..frames).for_each(|n| draw_with_new_resources(&mut canvas, n))
        });
        (heap, canvas.take_counts(), resident_kilobytes())
    };
    let [(first, early, before), (second, late, after)] = [play(), play()];
    let Counts { objects_created, live_objects, .. } = late;
    assert!(objects_created > 4 * u64::from(frames));
    assert_eq!(live_objects, early.live_objects, "{level:?}");
    // The glyph atlas frees dropped fonts only once several have gathered, so compare the peaks.
    let growth = first.bytes_current + second.bytes_max as i64 - first.bytes_max as i64;
    assert!(growth < 4096, "{level:?}: {growth} bytes more");
    [before, after]
}

#[test]
fn dropped_resources_do_not_grow_memory_or_gl_objects() {
    crate::support::LEVELS.into_iter().for_each(|level| _ = assert_no_growth(level, 64));
}

#[test]
#[ignore = "takes minutes, and reads the whole process's memory"]
fn soak_a_hundred_thousand_frames_of_dropped_resources() {
    if let [Some(before), Some(after)] = assert_no_growth(GlLevel::Gl3, 50_016) {
        println!("resident: {before} kB, then {after} kB");
        assert!(after < before + 16_384);
    }
}

#[test]
fn many_different_gradients_take_one_draw_call() {
    let places = points(&mut fastrand::Rng::with_seed(1), 2000, 0.0, 64.0);
    for mut fixture in Fixture::each(SIZE) {
        fixture.draw(|canvas| {
            for (i, &at) in places.iter().enumerate() {
                let gradient = Gradient::new(at, at + 9.0, Color::hsv(i as f32, 1.0, 1.0), WHITE);
                canvas.rect(Rect::centered(at, [9, 9]), &gradient);
            }
        });
        assert_eq!(fixture.canvas.take_counts().draw_calls, 1);
    }
}

#[test]
fn capped_lines_dashes_and_small_sectors_are_one_record_each() {
    let mut canvas = Canvas::new([64.0, 64.0], 1.0);
    canvas.line([5, 5], [50, 30], Stroke::new(4, WHITE.alpha(0.5)).round());
    canvas.line([5, 5], [50, 30], Stroke::new(4, WHITE).cap(Cap::Square));
    canvas.sector([30, 30], 20, 0.0..2.0, WHITE);
    canvas.ring_sector([30, 30], 10..20, 1.0..6.0, WHITE);
    canvas.arc([30, 30], 20, 0.0..2.0, Stroke::new(2, WHITE));
    canvas.line([2, 2], [60, 2], Stroke::new(2, WHITE).dashed(10, 10));
    assert_eq!(crate::support::batch_lengths(&mut canvas), [5 + 3]);
}

#[test]
fn round_solids_have_fewer_triangles_the_smaller_they_look() {
    let solids: [fn(&mut Scene, f64); 4] = [
        |scene, size| _ = scene.torus([0, 0, 0], size, size / 3.0),
        |scene, size| _ = scene.cylinder([0, 0, 0], [0, 1, 0], size),
        |scene, size| _ = scene.cone([0, 0, 0], [0, 1, 0], size),
        |scene, size| _ = scene.sphere([0, 0, 0], size).stretch([1.0, 0.5, 1.0]),
    ];
    for draw in solids {
        let [large, middling, small] = [1.0, 0.06, 0.01].map(|size| {
            let mut canvas = Canvas::new([1280.0, 720.0], 1.0);
            draw(&mut canvas.scene(Camera::default()), size);
            crate::support::only_mesh(&mut canvas, |it| it.mesh.data().triangle_count())
        });
        assert!(large >= 2 * middling && middling >= 2 * small, "{large}, {middling}, {small}");
    }
}
