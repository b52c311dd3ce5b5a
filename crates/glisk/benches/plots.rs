//! Times each scientific view at a small and a large size: `cargo bench -p glisk --bench plots`.

use glisk::prelude::*;
use std::time::Instant;

const SIZE: [u32; 2] = [1280, 720];
const AREA: [u32; 4] = [0, 0, SIZE[0], SIZE[1]];

fn main() -> glisk::Result<()> {
    let options = glisk::OffscreenOptions { smooth: false, ..Default::default() };
    let mut canvas = Offscreen::with_options(SIZE, options)?;
    println!(
        "{}\n\n| Call | Values | Record (ms) | Frame (ms) |\n|---|---|---|---|",
        canvas.info().renderer
    );
    for side in [100, 1000] {
        let place = |i: usize| dvec2((i % side) as f64, (i / side) as f64) / side as f64;
        let points: Vec<_> =
            (0..side * side).map(|i| place(i).powf(1.3) * glisk::xy(SIZE)).collect();
        let wave = |at: DVec2| [(9.0 * at.y).cos() as f32, (14.0 * at.x).sin() as f32];
        let vectors: Vec<_> = (0..side * side).map(|i| wave(place(i))).collect();
        let values: Vec<_> = vectors.iter().map(|[u, v]| u * v).collect();
        let (grid, flow) =
            (Grid::new(&values, [side; 2]), VectorGrid::from_pairs(&vectors, [side; 2]));
        let (scale, mut history) =
            (ColorScale::new(Colormap::Viridis, -1..=1), History::new(values.len()));
        values.iter().enumerate().for_each(|(time, &value)| history.push(time, value));
        let mut time = |name: &str, draw: &dyn Fn(&mut Canvas)| {
            let [record, frame] = medians(&mut canvas, draw)?;
            println!("| `{name}` | {} | {record:.2} | {frame:.1} |", values.len());
            glisk::Result::Ok(())
        };
        time("contours", &|c| _ = c.contours(grid, AREA))?;
        time("mesh_field", &|c| _ = c.mesh_field(CurvilinearGrid::new(grid, &points), &scale))?;
        time("quiver", &|c| _ = c.quiver(flow, AREA))?;
        time("streamlines", &|c| _ = c.streamlines(flow, AREA))?;
        time("chart", &|c| _ = c.chart(AREA).values("", &values))?;
        time("strip_chart", &|c| _ = c.strip_chart(&history, AREA))?;
    }
    Ok(())
}

/// Milliseconds to record a frame, and to record and draw it.
fn medians(canvas: &mut Offscreen, draw: &dyn Fn(&mut Canvas)) -> glisk::Result<[f64; 2]> {
    let mut times = [[0.0; 11]; 2];
    for run in 0..11 {
        let start = Instant::now();
        canvas.clear(Color::BLACK);
        draw(canvas);
        times[0][run] = start.elapsed().as_secs_f64() * 1e3;
        canvas.wait()?;
        times[1][run] = start.elapsed().as_secs_f64() * 1e3;
    }
    Ok(times.map(|mut runs| *runs.select_nth_unstable_by(5, f64::total_cmp).1))
}
