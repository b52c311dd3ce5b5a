//! Times every drawing call at a small and a large size, headless, on whatever GL driver is there.
//! `bench-calls [--seed N] [NAME...]` prints a Markdown table; `GLISK_GL` chooses the level.

mod bulk;
mod data;
mod flat;
mod solid;

use data::{Data, SIZE};
use glisk::prelude::*;
use std::time::{Duration, Instant};

/// A named job, its two sizes, and how one frame of it is drawn.
struct Case {
    name: &'static str,
    counts: [usize; 2],
    draw: fn(&mut Canvas, &Data),
}

const fn case(name: &'static str, counts: [usize; 2], draw: fn(&mut Canvas, &Data)) -> Case {
    Case { name, counts, draw }
}

fn main() -> bench_scenes::Result<()> {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    let seed = match &names[..] {
        [flag, seed, ..] if flag == "--seed" => {
            Some(seed.parse().map_err(|error| format!("--seed: {error}"))?)
        }
        _ => None,
    };
    names.drain(..if seed.is_some() { 2 } else { 0 });
    let cases = || [flat::CASES, bulk::CASES, solid::CASES].into_iter().flatten();
    if let Some(unknown) = names.iter().find(|name| cases().all(|case| case.name != *name)) {
        let known: Vec<_> = cases().map(|case| case.name).collect();
        return Err(
            format!("there is no case `{unknown}`; choose from {}", known.join(", ")).into()
        );
    }
    let mut canvas = Offscreen::with_options(
        SIZE,
        glisk::OffscreenOptions { smooth: false, ..Default::default() },
    )?;
    println!("{}, {}\n", canvas.gl().renderer, canvas.gl().level.name());
    println!(
        "| Call | Small | Record | Frame | Large | Record | Frame | Draws |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    for case in
        cases().filter(|case| names.is_empty() || names.iter().any(|name| name == case.name))
    {
        print!("| {} |", case.name);
        for count in case.counts {
            let [record, frame] = medians(&mut canvas, case, &Data::new(count, seed.unwrap_or(1)))?;
            print!(" {count} | {record:.2} | {frame:.1} |");
        }
        println!(" {} |", canvas.take_counts().draw_calls);
    }
    Ok(())
}

/// Milliseconds to record a frame, and to record and draw it. The first frame is a warm-up.
fn medians(canvas: &mut Offscreen, case: &Case, data: &Data) -> glisk::Result<[f64; 2]> {
    let (mut records, mut frames, mut spent) = (Vec::new(), Vec::new(), Duration::ZERO);
    while frames.len() < 4 || (frames.len() < 100 && spent < Duration::from_millis(250)) {
        canvas.take_counts();
        let start = Instant::now();
        canvas.clear(Color::BLACK);
        (case.draw)(canvas, data);
        canvas.finish();
        records.push(start.elapsed());
        canvas.wait()?;
        frames.push(start.elapsed());
        spent += start.elapsed();
    }
    Ok([records, frames].map(|mut times| {
        times[1..].sort();
        times[1..][(times.len() - 1) / 2].as_secs_f64() * 1e3
    }))
}
