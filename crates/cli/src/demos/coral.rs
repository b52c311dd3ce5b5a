//! Gray-Scott reaction-diffusion in 3D. Drag to look around, and press Space for an isosurface.

use glisk::glam::Vec3Swizzles;
use glisk::prelude::*;

/// Cells along each side.
const N: usize = 72;
const BOUNDS: [[f64; 3]; 2] = [[-1.0; 3], [1.0; 3]];
const STEPS_PER_SECOND: f64 = 300.0;
/// A slow machine slows the growth, and not the picture.
const MAX_STEPS_PER_FRAME: f64 = 20.0;
const FEED: f32 = 0.036;
const KILL: f32 = 0.0635;

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut reactor = Reactor::new();
    (0..240).for_each(|_| reactor.step());
    let scale = ColorScale::new(Colormap::Magma, 0.0..=0.42);
    let mut orbit = Orbit::new([0.0, -0.2, 0.0], 5.3);
    (orbit.yaw, orbit.pitch, orbit.fov) = (0.9, 0.35, 0.66);

    let mut window = Window::open("Coral", [960, 540])?;
    // ES 2.0 has no 3D textures.
    let has_volumes = window.control().info().gl.level != glisk::GlLevel::Es2;
    let mut shows_volume = has_volumes;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        orbit.update(input);
        shows_volume ^= has_volumes && input.pressed(Key::Space);
        for _ in 0..(input.dt() * STEPS_PER_SECOND).min(MAX_STEPS_PER_FRAME).ceil() as u32 {
            reactor.step();
        }

        canvas.clear(Color::hex(0x0d1220));
        let mut scene = canvas.scene(orbit.camera());
        scene.rotate_y(0.1 * input.time());
        let catalyst = Grid3::new(&reactor.now[1], [N; 3]);
        if shows_volume {
            scene.volume(catalyst, BOUNDS, &scale).opacity([(0.1, 0.0), (0.3, 0.9)]).thickness(0.06).lit(true);
        } else {
            scene.mesh(&Mesh::isosurface(catalyst, 0.2, BOUNDS)?).color(scale.color(0.3));
        }
        scene.box_axes(BOUNDS);
        let bar = Rect::new(canvas.size().x - 110.0, canvas.size().y / 4.0, 12, canvas.size().y / 2.0);
        canvas.color_bar(&scale, bar).label("catalyst");
    }
    Ok(())
}

struct Reactor {
    /// The concentrations of the food and of the catalyst.
    now: [Vec<f32>; 2],
    next: [Vec<f32>; 2],
    /// How fast food is added to each cell. There is none outside a ball.
    feed: Vec<f32>,
}

impl Reactor {
    /// Starts with a wavy shell of catalyst.
    fn new() -> Self {
        let point = |i: usize| glisk::xyz([i % N, i / N % N, i / N / N]) / (N as f64 / 2.0) - 1.0;
        let cells = |value: &dyn Fn(DVec3) -> f32| Vec::from_iter((0..N * N * N).map(point).map(value));
        let is_seeded = |at: DVec3| {
            let wave = at * 15.0;
            at.length() < 0.7 && wave.map(f64::sin).dot(wave.yzx().map(f64::cos)) > 0.8
        };
        let now = [(0.4, 0.55), (0.3, 0.0)].map(|(seed, rest)| cells(&|at| if is_seeded(at) { seed } else { rest }));
        let feed = cells(&|at| FEED * (10.0 * (1.0 - at.length() as f32)).clamp(0.0, 1.0));
        Self { next: now.clone(), now, feed }
    }

    fn step(&mut self) {
        let [u, v] = &self.now;
        // The outer cells never change.
        for (y, z) in (1..N - 1).flat_map(|z| (1..N - 1).map(move |y| (y, z))) {
            let first = (z * N + y) * N + 1;
            let (du, dv) = (laplacian(u, first), laplacian(v, first));
            let [u, v, feed] = [u, v, &self.feed].map(|all| &all[first..][..N - 2]);
            let [next_u, next_v] = self.next.each_mut().map(|all| &mut all[first..][..N - 2]);
            for x in 0..N - 2 {
                let reaction = u[x] * v[x] * v[x];
                next_u[x] = u[x] + 0.1 * du[x] - reaction + feed[x] * (1.0 - u[x]);
                // Numbers that decay for ever become subnormal, and those are very slow.
                next_v[x] = (v[x] + 0.04 * dv[x] + reaction - (FEED + KILL) * v[x]).max(1e-9);
            }
        }
        std::mem::swap(&mut self.now, &mut self.next);
    }
}

/// For the inner cells of the row that starts at `first`.
fn laplacian(values: &[f32], first: usize) -> [f32; N - 2] {
    let row = |start: usize| &values[start..][..N - 2];
    let neighbors = [1, N, N * N].map(|stride| [row(first - stride), row(first + stride)]);
    let sum = |x: usize| neighbors.iter().map(|[before, after]| before[x] + after[x]).sum::<f32>();
    std::array::from_fn(|x| sum(x) - 6.0 * row(first)[x])
}
