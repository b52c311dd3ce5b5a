//! The cube, the dashboard, and the commands that report on displays.

use crate::Sandbox;
use glisk::glam::{DMat3, DVec3, dvec3};
use std::{io::Write, process::Stdio};

/// Ray-traces the cube demo at time 1 without GL, and returns the colour at a pixel's centre.
fn ray_traced_cube(x: u32, y: u32) -> DVec3 {
    let corner = |index: usize| {
        let sides = [matches!(index % 4, 1 | 2), index % 4 >= 2, index >= 4];
        let point = DVec3::from(sides.map(|high| if high { 1.0 } else { -1.0 }));
        DMat3::from_rotation_y(1.0) * DMat3::from_rotation_x(0.7) * point - 5.0 * DVec3::Z
    };
    let colors = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1]];
    let color = |i: usize| colors.get(i).map_or(DVec3::splat(0.3), |c| c.map(f64::from).into());
    let focal_length = 240.0 / 30f64.to_radians().tan();
    let ray = dvec3(f64::from(x) - 399.5, 239.5 - f64::from(y), -focal_length);

    let faces =
        [[0, 1, 2, 3], [4, 5, 6, 7], [0, 4, 7, 3], [1, 5, 6, 2], [3, 2, 6, 7], [0, 1, 5, 4]];
    let hits = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).filter_map(
        |[a, b, c]| {
            // Write the ray as a weighted sum of the corners. A larger total weight is a nearer
            // hit.
            let mix = DMat3::from_cols(corner(a), corner(b), corner(c)).inverse() * ray;
            let blend = DMat3::from_cols(color(a), color(b), color(c)) * mix / mix.element_sum();
            (mix.min_element() >= 0.0).then_some((mix.element_sum(), blend))
        },
    );
    hits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(dvec3(0.12, 0.12, 0.14), |(_, blend)| blend)
}

#[test]
fn the_cube_agrees_with_a_ray_tracer_at_every_level() {
    let sandbox = Sandbox::new();
    let points = || (0..480).flat_map(|y| (0..800).map(move |x| (x, y)));
    let expected: Vec<_> = points().map(|(x, y)| ray_traced_cube(x, y) * 255.0).collect();
    let levels = if cfg!(target_os = "linux") { &["gl3", "es3", "es2"][..] } else { &["auto"] };
    for level in levels {
        let printed = sandbox.succeed(&format!("demo cube --time 1 --gl {level} -o cube.png"));
        assert!(printed.contains("Renderer: ") && printed.contains("Version: "), "{printed}");
        let image = sandbox.image("cube.png");
        assert_eq!(image.size(), [800, 480]);
        let wrong =
            image.pixels().iter().zip(&expected).enumerate().filter(|&(index, (pixel, &color))| {
                // Antialiasing blends the pixels along the outline.
                let near = [1, 799, 800, 801]
                    .into_iter()
                    .flat_map(|step| [index + step, index.wrapping_sub(step)]);
                let on_edge = near
                    .filter_map(|i| expected.get(i))
                    .any(|&other| (other == expected[0]) != (color == expected[0]));
                !on_edge
                    && !color.abs_diff_eq([pixel.r, pixel.g, pixel.b].map(f64::from).into(), 3.0)
            });
        assert_eq!(wrong.count(), 0, "{level}");
    }
}

#[test]
fn the_dashboard_follows_quaternions_however_they_are_written() {
    let sandbox = Sandbox::new();
    let run = |text: &str| {
        let mut command = sandbox.command("demo dashboard -o out.png");
        let mut demo = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        demo.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let output = demo.wait_with_output().unwrap();
        assert!(output.status.success());
        (sandbox.image("out.png"), String::from_utf8(output.stderr).unwrap())
    };
    let (tilted, _) = run("0.9 0.2 0.1 0.3\n");
    assert!(run("\u{feff}1.8, 0.4, 0.2, 0.6\r\n\r\n") == (tilted.clone(), String::new()));
    let (after_noise, warning) = run("w x y z\n0 0 0 0\nnan 1 1 1\n0.9 0.2 0.1 0.3");
    assert!(after_noise == tilted && warning.lines().count() == 1, "{warning}");
    assert!(run("1 0 0 0\n").0 != tilted && run("").0 != tilted);
}

#[test]
fn bench_gives_its_figures_as_a_table_or_as_json() {
    let sandbox = Sandbox::new();
    let json = sandbox.succeed("bench --display headless --size 64x48 --frames 7 --json");
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(report["resolution"], serde_json::json!([64, 48]));
    assert!(report["vsync_on"].is_null() && report["vsync_off"]["frames"] == 7, "{json}");
    assert!(report["vsync_off"]["render_ms"]["median"].as_f64().unwrap() > 0.0);
    let table = sandbox.succeed("bench --display headless --size 64x48 --seconds 0.05");
    assert!(
        ["64x48", "Frames a second", "GPU load", "unavailable"].iter().all(|w| table.contains(w))
    );
    sandbox.fail("bench --seconds 0", 2, &["--seconds"]);
    sandbox.fail("calibrate --display headless", 1, &["screen to touch"]);
}

#[test]
#[cfg(target_os = "linux")]
fn doctor_lists_the_driver_or_the_packages_that_provide_one() {
    let sandbox = Sandbox::new();
    let report = sandbox.succeed("doctor");
    assert!(["OpenGL", "es2", "KMS", "Input"].iter().all(|word| report.contains(word)), "{report}");
    let mut command = sandbox.command("doctor");
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "");
    let report = crate::Outcome::from(command).stdout;
    assert!(
        report.contains("PROBLEM: no OpenGL driver") && report.contains("apt install"),
        "{report}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn doctor_says_when_there_is_no_display() {
    let report = Sandbox::new().succeed("doctor");
    if !["/dev/dri", "/dev/fb0"].iter().any(|device| std::path::Path::new(device).exists()) {
        assert!(report.contains("there is no display") && report.contains("GLISK_DISPLAY=web"));
        assert!(!report.contains("No problem"), "{report}");
    }
}

#[test]
fn the_statistics_overlay_fits_a_narrow_screen() {
    let sandbox = Sandbox::new();
    sandbox.succeed("demo cube --size 120x200 --frames 3 --stats=overlay -o with.png");
    sandbox.succeed("demo cube --size 120x200 --frames 3 -o without.png");
    let [with, without] = ["with.png", "without.png"].map(|name| sandbox.image(name));
    let covered = |x| (0..200).any(|y| with.pixel(x, y) != without.pixel(x, y));
    assert!(covered(110) && !covered(116));
}

#[test]
fn the_closing_statistics_cover_the_whole_run() {
    let line = "demo cube --size 32x32 --display headless --fps 2 --frames 6 --stats=on";
    let printed = Sandbox::new().run(line).stderr;
    let lines: Vec<_> = printed.lines().filter(|line| line.contains("ms median")).collect();
    assert!(matches!(lines[..], [_, .., last] if last.contains("6 frames")), "{printed}");
}
