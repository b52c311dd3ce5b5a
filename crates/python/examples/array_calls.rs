//! The Rust side of `scripts/bench-python`'s array calls. It reads the arrays from a folder of
//! `.npy` files. For each call named on standard input, it prints the milliseconds to record it.

use glisk::{Array, Canvas, Load, Result, prelude::*};
use std::{path::PathBuf, time::Instant};

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    let load = |name: &str| Array::load(folder.join(name).with_extension("npy")).map(|a| a.values);
    let single = |values: &[f64]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
    let (doubles, grid) = (load("xy")?, single(&load("grid")?));
    let (singles, ends, values) =
        (single(&doubles), single(&load("ends")?), single(&load("values")?));
    let (xy, ends) = (singles.as_chunks::<2>().0, ends.as_chunks::<2>().0);
    let (scale, side) = (ColorScale::new(Colormap::Viridis, 0.0..=1.0), grid.len().isqrt());
    let mut canvas = Canvas::default();
    for call in std::io::stdin().lines().map_while(|line| line.ok()) {
        canvas.begin_frame([1280, 720], 1.0);
        let start = Instant::now();
        match call.as_str() {
            "points, float32" => _ = canvas.points(xy).radius(1.5),
            "points, float64" => _ = canvas.points(doubles.as_chunks::<2>().0).radius(1.5),
            "points by value" => _ = canvas.points(xy).radius(1.5).color_by(&values, &scale),
            "lines" => _ = canvas.lines(xy, ends),
            "field" => _ = canvas.field(Grid::new(&grid, [side; 2]), [0, 0, 1280, 720], &scale),
            _ => return Err(glisk::Error::argument("call", format!("unknown: {call}"))),
        }
        println!("{}", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
