//! The Rust side of `scripts/f3d loaders`. It loads a file as a `model`, `image` or `array` for a
//! tenth of a second, and prints the median milliseconds.

use glisk::{Array, Image, Load, Model, Result};
use std::time::Instant;

fn main() -> Result<()> {
    let [kind, path] = [1, 2].map(|number| std::env::args().nth(number).unwrap_or_default());
    let mut times: Vec<f64> = Vec::new();
    while times.iter().sum::<f64>() < 100.0 || times.len() < 3 {
        let start = Instant::now();
        match kind.as_str() {
            "model" => drop(Model::load(&path)?),
            "image" => drop(Image::load(&path)?),
            "array" => drop(Array::load(&path)?),
            _ => return Err(glisk::Error::argument("kind", format!("unknown: {kind}"))),
        }
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    println!("{}", times[times.len() / 2]);
    Ok(())
}
