//! `bench-demo cube|dashboard|particles`: ordinary programs, which the `GLISK_*` variables steer.

#[path = "../../../../crates/cli/src/demos/cube.rs"]
#[rustfmt::skip]
mod cube;
#[path = "../../../../crates/cli/src/demos/dashboard.rs"]
#[rustfmt::skip]
mod dashboard;

use bench_scenes::{HEIGHT, PARTICLE_RADIUS, Result, WIDTH};
use glisk::prelude::*;

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("cube") => Ok(cube::main()?),
        Some("dashboard") => Ok(dashboard::main()?),
        Some("particles") => Ok(particles()?),
        _ => Err("name cube, dashboard or particles".into()),
    }
}

fn particles() -> glisk::Result<()> {
    let particles = bench_scenes::points(10_000);
    let colors: &[Color] = bytemuck::cast_slice(&particles.colors);
    let mut window = Window::open("particles", [WIDTH, HEIGHT])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame()? {
        let centers = particles.frames.at(input.frame() as usize);
        canvas.points(centers).radius(PARTICLE_RADIUS).colors(colors);
    }
    Ok(())
}
