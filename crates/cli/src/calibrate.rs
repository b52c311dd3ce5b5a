//! `glisk calibrate`: a touch panel's matrix, from taps on five targets.

use crate::report::{Failure, print};
use glisk::glam::DMat3;
use glisk::{Error, Event, Result, Rotation, prelude::*};

/// Where the targets are, as parts of the picture. Three would fix the matrix; the other two show
/// up a careless tap.
const TARGETS: [DVec2; 5] =
    [dvec2(0.1, 0.1), dvec2(0.9, 0.1), dvec2(0.9, 0.9), dvec2(0.1, 0.9), dvec2(0.5, 0.5)];
/// How far a calibrated tap may lie from its target, as a part of the screen.
const TOLERANCE: f64 = 0.04;

/// Work out a touch panel's GLISK_CALIBRATION from five taps
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glisk calibrate
  glisk calibrate --device /dev/fb1 --rotate 90 | sudo tee /etc/glisk.env")]
pub struct Calibrate {}

impl Calibrate {
    pub fn run(self) -> Result<(), Failure> {
        let matrix = measure()?.map(|number| format!("{number:.5}"));
        print(format_args!("GLISK_CALIBRATION={}\n", matrix.join(",")))
    }
}

fn measure() -> Result<[f64; 6]> {
    Settings::set_variable("calibration", "")?;
    let settings = Settings::default().fullscreen(true);
    let mut window = Window::with_settings("Glisk: calibrate touch", [800, 480], settings)?;
    if window.control().info().headless {
        return Err(Error::Display(
            "calibrating needs a screen to touch, not a headless one".into(),
        ));
    }
    let rotation = window.control().info().rotation;
    let (mut taps, mut stroke, mut hint) = (Vec::new(), Vec::new(), "Tap the middle of the target");

    while let Some(Frame { canvas, input, control }) = window.next_frame()? {
        for event in input.events() {
            match event {
                Event::TouchDown(touch) | Event::TouchMoved(touch) => stroke.push(touch.position),
                // Some panels pose as mice.
                Event::ButtonUp(Button::Left) => taps.push(input.pointer() / input.size()),
                Event::TouchUp(_) => taps.extend(median(&mut stroke).map(|tap| tap / input.size())),
                _ => {}
            }
        }
        if let Some(five) = taps.first_chunk::<5>() {
            let on_screen = |points: [DVec2; 5]| points.map(|point| to_screen(point, rotation));
            if let Some(matrix) = solve(on_screen(*five), on_screen(TARGETS)) {
                return Ok(matrix);
            }
            taps.clear();
            hint = "Those taps disagree; please start again";
        }

        let (size, unit) = (canvas.size(), canvas.size().min_element() / 100.0);
        let target = TARGETS[taps.len()] * size;
        canvas.clear(Color::BLACK);
        canvas.circle(target, 6.0 * unit, Stroke::new(0.5 * unit, Color::WHITE));
        for arm in [DVec2::X, DVec2::Y].map(|direction| 9.0 * unit * direction) {
            canvas.line(target - arm, target + arm, Stroke::new(0.3 * unit, Color::WHITE));
        }
        canvas.circle(target, 1.5 * unit, Color::RED);
        let progress = format!("{} of {}", taps.len() + 1, TARGETS.len());
        for (text, y) in [(hint, 0.3), (&progress, 0.7)] {
            canvas
                .text(text, size * dvec2(0.5, y))
                .size(4.5 * unit)
                .color(Color::SILVER)
                .centered();
        }
        control.idle(f64::INFINITY);
    }
    Err(Error::Display("calibration was stopped before the fifth tap".into()))
}

/// The middle of a stroke, which is then forgotten. A resistive panel's first and last readings,
/// made under little pressure, would drag an average off.
fn median(stroke: &mut Vec<DVec2>) -> Option<DVec2> {
    let [x, y] = [0, 1].map(|axis| {
        stroke.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        stroke.get(stroke.len() / 2).map(|point| point[axis])
    });
    stroke.clear();
    Some(dvec2(x?, y?))
}

/// The matrix describes the unrotated screen, so that it holds for any rotation.
fn to_screen(point: DVec2, rotation: Rotation) -> DVec2 {
    // Three more of the same turn undo it.
    (0..3).fold(point, |point, _| rotation.screen_to_picture(point.into()).into())
}

/// The affine map from taps to targets with the least squared error, if that error is small.
fn solve(taps: [DVec2; 5], targets: [DVec2; 5]) -> Option<[f64; 6]> {
    let taps = taps.map(|tap| tap.extend(1.0));
    let normal: DMat3 = taps.iter().map(|&t| DMat3::from_cols(t * t.x, t * t.y, t)).sum();
    if normal.determinant() < 1e-9 {
        return None;
    }
    let [x, y] = [0, 1].map(|axis| {
        normal.inverse() * taps.iter().zip(targets).map(|(&tap, to)| tap * to[axis]).sum::<DVec3>()
    });
    let hits = |(&tap, to): (&DVec3, DVec2)| dvec2(x.dot(tap), y.dot(tap)).distance(to) < TOLERANCE;
    taps.iter().zip(targets).all(hits).then_some([x.x, x.y, x.z, y.x, y.y, y.z])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swapped_and_mirrored_panel_is_solved_and_careless_taps_are_refused() {
        let mut taps = TARGETS.map(|target| dvec2(0.1 + 0.8 * target.y, 0.75 - 0.5 * target.x));
        let (found, expected) =
            (solve(taps, TARGETS).unwrap(), [0.0, -2.0, 1.5, 1.25, 0.0, -0.125]);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
        taps[1] = taps[0];
        assert_eq!(solve(taps, TARGETS), None);
        assert_eq!(solve([taps[0]; 5], TARGETS), None);
    }
}
