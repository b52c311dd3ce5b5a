//! An instrument panel for a 480x320 touch screen, which sleeps while nothing changes. It
//! is scaled to fit any other screen. Its settings choose the language, and name the machine.
//! Its icons need the feature `svg`.
//!
//! The 3D circuit board shows an orientation read from standard input: one quaternion per line, as
//! `w x y z` with z up, as an IMU reports it. Until the first one arrives, the motion is simulated.

use glisk::{Waker, glam::EulerRot, prelude::*};
use std::f64::consts::{FRAC_PI_2, PI};
use std::io::{BufRead, IsTerminal, stdin};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

const CARD: Color = Color::hex(0x1b2230);
const LINE: Color = Color::hex(0x323d52);
const DIM: Color = Color::hex(0x93a1b8);
const AXES: [Color; 3] = [Color::hex(0xff7a6b), Color::hex(0x5fd68b), Color::hex(0x5cb3ff)];
/// Each language's own name, its words for the four dials, and its word for "name".
const LANGUAGES: [[&str; 6]; 4] = [
    ["English", "roll", "pitch", "yaw", "power", "Name"],
    ["العربية", "الميل", "الانحدار", "الانعراج", "القدرة", "الاسم"],
    ["中文", "横滚", "俯仰", "偏航", "功率", "名称"],
    ["Русский", "крен", "тангаж", "курс", "мощность", "Имя"],
];
/// The paths of the icons, each on a square of 24.
const ICONS: [&str; 7] = [
    "M6 12h12M12 6v12",
    "M6 12h12",
    "M9 6v12M15 6v12",
    "M8 5v14l11-7z",
    "M2 12h6M16 12h6M12 2v6M12 16v6M19 12a7 7 0 1 0-14 0 7 7 0 1 0 14 0",
    "M20 14a8 8 0 1 1-10-10 7 7 0 0 0 10 10z",
    "M4 7h16M4 17h16M9 4v6M15 14v6",
];
const CHART_SAMPLES: usize = 240;
const SAMPLE_SECONDS: f64 = 1.0 / 30.0;

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut window = Window::with_settings("dashboard", [480, 320], Settings::default().scaled(true))?;
    let [plus, minus, pause, resume, spirit_level, moon, sliders] = ICONS.map(line_icon);
    let (mut controls, mut shows_settings) = (Controls::with_scale(1.2), false);
    let (mut language, mut name) = (0, String::from("Gimbal 2 · ورشة"));
    let sensor = read_sensor(window.control().waker());
    // When headless, wait up to a second for the first reading, so that a saved picture does not
    // depend on thread timing.
    let is_headless = window.control().info().headless;
    let mut first = is_headless.then(|| sensor.recv_timeout(Duration::from_secs(1)).ok()).flatten();
    let (mut reading, mut level, mut has_sensor) = (DQuat::IDENTITY, DQuat::IDENTITY, false);
    let (mut paused, mut power, mut wanted_power) = (false, 60.0, 60.0f64);
    let mut histories = AXES.map(|_| History::new(CHART_SAMPLES + 1));
    let (mut samples, mut sampled) = (0.0, f64::NEG_INFINITY);

    while let Some(Frame { canvas, input, control }) = window.next_frame_async().await? {
        first = first.or_else(|| sensor.try_recv().ok());
        if first.is_some() && !std::mem::replace(&mut has_sensor, true) {
            histories.iter_mut().for_each(History::clear);
            samples = 0.0;
        }
        let mut record = |attitude: DQuat| {
            for (history, angle) in histories.iter_mut().zip(angles(level.inverse() * attitude)) {
                history.push(samples, angle);
            }
            (reading, samples) = (attitude, samples + 1.0);
        };
        if let Some(first) = first.take() {
            let waiting = std::iter::once(first).chain(sensor.try_iter()).take(CHART_SAMPLES);
            waiting.filter(|_| !paused).for_each(&mut record);
        }
        let simulating = !has_sensor && !paused && !control.blank();
        if simulating {
            sampled = sampled.max(input.time() - SAMPLE_SECONDS * CHART_SAMPLES as f64);
            for _ in 0..((input.time() - sampled) / SAMPLE_SECONDS) as usize {
                sampled += SAMPLE_SECONDS;
                record(simulate(sampled));
            }
            reading = simulate(input.time());
        }
        // Limit the time step, so that the needle does not jump after a long sleep.
        let max_step = 40.0 * input.dt().min(0.05);
        power += (wanted_power - power).clamp(-max_step, max_step);

        let [_, dials @ .., name_label] = LANGUAGES[language];
        canvas.clear(Color::hex(0x0e131c));
        if shows_settings {
            let mut panel = controls.panel(canvas, input, [8, 8, 464, 304]);
            panel.text_field(name_label, &mut name);
            panel.choice("", &mut language, &LANGUAGES.map(|words| words[0]));
            shows_settings = !panel.button("✓");
            if !panel.is_changing() {
                control.idle(f64::INFINITY);
            }
            continue;
        }
        let attitude = level.inverse() * reading;
        for (index, (angle, color)) in angles(attitude).into_iter().zip(AXES).enumerate() {
            gauge(canvas, index, dials[index], &format!("{}°", angle.round() as i32), 0.5..0.5 + angle / 360.0, color);
        }
        gauge(canvas, 3, dials[3], &format!("{power:.0}%"), 0.0..power / 100.0, Color::hex(0xffc857));
        chart(canvas, Rect::new(220, 100, 252, 158), &histories);

        // The tap that wakes the screen must not also press a button.
        let awake = !control.blank();
        if input.released(Button::Left) || input.pressed(Key::Space) {
            control.set_blank(false);
        }
        let mut button = |icon: &Icon, rect: [i32; 4]| {
            let held = awake && input.holding(rect);
            canvas.rounded_rect(rect, 8, if held { Color::hex(0x4d5f80) } else { LINE });
            let middle = Rect::from(rect).center();
            canvas.icon(icon, Rect::between(middle - 12.0, middle + 12.0));
            awake && input.tapped(rect)
        };
        let step = f64::from(button(&plus, [400, 8, 72, 39])) - f64::from(button(&minus, [400, 53, 72, 39]));
        wanted_power = (wanted_power + 10.0 * step).clamp(0.0, 100.0);
        paused ^= button(if paused { &resume } else { &pause }, [220, 266, 60, 46]);
        if button(&spirit_level, [284, 266, 60, 46]) {
            level = reading;
        }
        shows_settings = button(&sliders, [348, 266, 60, 46]);
        if button(&moon, [412, 266, 60, 46]) {
            control.set_blank(true);
        }

        canvas.rounded_rect([8, 100, 204, 212], 8, CARD);
        let source = if has_sensor { "standard input" } else { "simulated" };
        canvas.text(source, [18, 290]).size(11).italic(true).color(DIM);
        board(canvas, Rect::new(8, 120, 204, 182), attitude);
        canvas.scope().clip([8, 100, 198, 30]).text(&name, [18, 107]).size(13).weight(Weight::BOLD);

        // A tap changes what the next frame shows, so do not sleep after one.
        if !simulating && power == wanted_power && !input.released(Button::Left) {
            control.idle(f64::INFINITY);
        }
    }
    Ok(())
}

fn line_icon(path: &str) -> Icon {
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{path}" fill="none"
        stroke="currentColor" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/></svg>"#
    );
    Icon::from_bytes(svg.as_bytes()).expect("the icon is valid")
}

/// Reads quaternions from standard input on a new thread, and wakes the window for each.
fn read_sensor(waker: Waker) -> Receiver<DQuat> {
    let (sender, receiver) = sync_channel(CHART_SAMPLES / 2);
    // A browser has neither standard input nor threads.
    if !stdin().is_terminal() && !cfg!(target_family = "wasm") {
        std::thread::spawn(move || {
            let mut warned = false;
            for line in stdin().lock().split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line).replace([',', '\u{feff}'], " ");
                let numbers: Result<Vec<f64>, _> = line.split_whitespace().map(str::parse).collect();
                let unit = numbers.ok().filter(|n| n.len() == 4).and_then(|n| {
                    glisk::glam::dvec4(n[1], n[2], n[3], n[0]).try_normalize().map(DQuat::from_vec4)
                });
                match unit {
                    Some(attitude) if sender.send(attitude).is_ok() => waker.wake(),
                    Some(_) => break,
                    None if warned || line.trim().is_empty() => {}
                    None => {
                        glisk::warn(format_args!("skipping lines like {line:?}: expected w x y z"));
                        warned = true;
                    }
                }
            }
        });
    }
    receiver
}

fn simulate(time: f64) -> DQuat {
    let wave = |size: f64, speed: f64, phase: f64| size * (speed * time + phase).sin();
    DQuat::from_euler(EulerRot::ZYX, wave(1.3, 0.6, 0.4), wave(0.4, 1.9, 2.4), wave(0.6, 1.3, 0.7))
}

/// Roll, pitch and yaw, in degrees.
fn angles(attitude: DQuat) -> [f64; 3] {
    let (yaw, pitch, roll) = attitude.to_euler(EulerRot::ZYX);
    [roll, pitch, yaw].map(f64::to_degrees)
}

/// Draws a dial. `filled` is the coloured part of its arc, in fractions of the whole arc.
fn gauge(canvas: &mut Canvas, slot: usize, name: &str, value: &str, filled: std::ops::Range<f64>, color: Color) {
    let card = Rect::new(8.0 + 98.0 * slot as f64, 8, 92, 84);
    let (center, angle) = (card.center() + DVec2::Y, |part: f64| PI * (0.75 + 1.5 * part));
    let (from, to) = (filled.start.min(filled.end), filled.start.max(filled.end));
    canvas.rounded_rect(card, 8, CARD);
    canvas.arc(center, 31, angle(0.0)..angle(1.0), Stroke::new(6, LINE).round());
    canvas.arc(center, 31, angle(from)..angle(to), Stroke::new(6, color).round());
    canvas.circle(center + 31.0 * DVec2::from_angle(angle(filled.end)), 4.5, Color::WHITE);
    canvas.text(value, center).size(16).weight(Weight::BOLD).color(Color::WHITE).centered();
    canvas.text(name, center + dvec2(0.0, 31.0)).size(11).color(DIM).centered();
}

fn chart(canvas: &mut Canvas, card: Rect, histories: &[History; 3]) {
    canvas.rounded_rect(card, 8, CARD);
    let mut chart = canvas.chart(card.inset(4));
    chart.span(CHART_SAMPLES as f64).text_size(10).ink(DIM).grid(true);
    for (history, color) in histories.iter().zip(AXES) {
        chart.history("", history).color(color);
    }
}

fn board(canvas: &mut Canvas, viewport: Rect, attitude: DQuat) {
    let mut scene = canvas.scene(Camera::perspective([0.0, 4.0, 2.6], [0, 0, 0]).viewport(viewport));
    scene.rotate_x(-FRAC_PI_2).rotate(attitude);
    scene.cuboid([0, 0, 0], [2.4, 1.6, 0.06]).color(Color::hex(0x1f9d5c));
    scene.cuboid([-0.35, -0.05, 0.07], [0.5, 0.5, 0.08]).color(Color::hex(0x2b2f38));
    scene.cuboid([-0.25, 0.64, 0.11], [1.6, 0.16, 0.16]).color(Color::GOLD);
    for y in [-0.5, 0.0, 0.5] {
        scene.cuboid([1.0, y, 0.18], [0.5, 0.38, 0.3]).color(Color::SILVER);
    }
    for (tip, color) in [1.7 * DVec3::X, 1.4 * DVec3::Y, 1.1 * DVec3::Z].into_iter().zip(AXES) {
        scene.arrow([0, 0, 0], tip, 0.03).color(color);
    }
}
