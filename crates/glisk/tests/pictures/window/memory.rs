//! The process's memory during and after a huge frame, the driver's included.

use super::*;

fn kilobytes(name: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"));
    line.unwrap().trim().parse().unwrap()
}

/// Without the throttle, llvmpipe allocates about 500 MB for these points and keeps it.
#[test]
fn a_huge_frame_takes_bounded_memory_and_gives_it_back() {
    if !is_child() {
        // Only this tuning splits a long draw, which is what bounds its memory.
        passes(child().env("LP_NUM_THREADS", "1").env("GLISK_TUNING", "software"));
        return;
    }
    let points: Vec<_> = (0..2_000_000).map(|i| [(i % 251) as f32, (i % 241) as f32]).collect();
    let line: Vec<_> = (0..500_000).map(|i| [i as f32 / 2000.0, 9.0]).collect();
    let mut canvas = Offscreen::new([256, 256]).unwrap();
    let mut frames = |frames, count| {
        for _ in 0..frames {
            // Until it is cleared, an `Offscreen` keeps its drawing for a PDF.
            canvas.clear(Color::BLACK);
            if count > 1000 {
                // No later frame has a polyline, so its buffers must shrink without being used
                // again.
                canvas.polyline(&line, Color::WHITE);
            }
            canvas.points(&points[..count]).radius(1.5);
            canvas.wait().unwrap();
        }
    };
    frames(1, 1000);
    let (before, allocated) = (kilobytes("VmRSS:"), kilobytes("RssAnon:"));
    frames(1, points.len());
    let peak = kilobytes("VmHWM:") - before;
    frames(12, 1000);
    let left = kilobytes("RssAnon:").saturating_sub(allocated);
    // The copy of the points alone is 16 MB.
    assert!(peak < 60_000 && left < 8000, "{peak} kB added, {left} kB left");
}

/// Without the throttle, llvmpipe allocates 40 kB for each change of state.
#[test]
fn thousands_of_changes_of_state_take_bounded_memory() {
    if !is_child() {
        passes(child().env("LP_NUM_THREADS", "1"));
        return;
    }
    let shader = Shader::effect("uniform float red; vec4 effect(vec2 uv) { return vec4(red); }");
    let mut canvas = Offscreen::new([64, 64]).unwrap();
    let [few, many] = [2, 10_000].map(|count| {
        (0..count).for_each(|i| _ = canvas.effect(&shader, [0, 0, 4, 4]).uniform("red", i % 2));
        canvas.wait().unwrap();
        kilobytes("VmHWM:")
    });
    assert!(many - few < 60_000, "{} kB added", many - few);
}
