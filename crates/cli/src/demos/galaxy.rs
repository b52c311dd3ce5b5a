//! 200,000 stars, coloured by speed. Drag to look around, and click a star to follow it.
//!
//! Each star orbits on an ellipse, and each ellipse is rotated a little further than the one inside
//! it. The spiral arms appear where the ellipses come close together.

use glisk::prelude::*;
use std::f32::consts::TAU;

const STARS: usize = 200_000;
const TRAILS: usize = 40;
const TRAIL_STEPS: usize = 40;

struct Star {
    /// The ellipse's two semi-axes.
    axes: [Vec3; 2],
    phase: f32,
    /// The angular speed, in radians per second.
    rate: f32,
}

impl Star {
    fn new(random: &mut impl FnMut() -> f32) -> Self {
        let mut gaussian = || random() + random() + random() - 1.5;
        let (scatter, lean) = (0.5 * gaussian(), vec2(gaussian(), gaussian()));
        let spread = if random() < 0.08 { 0.22 } else { 1.55 };
        let radius = 0.001 - spread * (random() * random()).max(1e-6).ln();
        let (along, thickness) = (
            Vec2::from_angle(4.6 * (1.0 + 0.6 * radius).ln() + scatter),
            0.1 + 0.5 * (-radius).exp(),
        );
        let across = -along.perp() * (1.0 - 0.3 * (radius / 1.2).tanh());
        let lift = lean * thickness * radius.min(1.0);
        Self {
            axes: [(along, lift.x), (across, lift.y)]
                .map(|(v, y)| vec3(v.x * radius, y, v.y * radius)),
            phase: TAU * random(),
            rate: 0.9 / (radius * (radius + 0.6).sqrt() + 0.01),
        }
    }

    /// Returns the star's position, and its speed in km/s.
    fn at(&self, time: f64) -> (Vec3, f32) {
        let (sin, cos) = (self.phase + self.rate * time as f32).sin_cos();
        let [a, b] = self.axes;
        (a * cos + b * sin, (b * cos - a * sin).length() * self.rate * 300.0)
    }
}

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut seed = 1u64;
    let mut random = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 40) as f32 / (1 << 24) as f32
    };
    let stars: Vec<_> = (0..STARS).map(|_| Star::new(&mut random)).collect();
    // Stars are smaller near the dense core, so that additive blending does not saturate it to
    // white. A few are made larger at random.
    let size =
        |star: &Star| (0.22 + 0.12 * star.axes[0].length()).min(0.8) * (1.0 + random().powi(90));
    let radii: Vec<_> = stars.iter().map(size).collect();
    let stops = [0x2c48d8, 0x4a86ff, 0xb070e8, 0xff7f78, 0xffa860, 0xffc880].map(Color::hex);
    let scale = ColorScale::new(Colormap::from_colors(&stops)?, 70..=240);
    let fading: [_; TRAIL_STEPS] =
        std::array::from_fn(|i| Color::WHITE.alpha((1.0 - i as f32 / TRAIL_STEPS as f32).powi(2)));
    let (mut positions, mut speeds) = (vec![Vec3::ZERO; STARS], vec![0.0; STARS]);
    let outer: Vec<_> =
        (0..STARS).filter(|&i| stars[i].axes[0].length() > 3.0).take(TRAILS).collect();
    let mut chosen = outer[2];
    let mut orbit = Orbit::new([0.0, -0.5, 0.0], 15.5);
    orbit.pitch = 0.62;

    let mut window = Window::open("Galaxy", [960, 540])?;
    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        let time = input.time();
        for ((star, position), speed) in stars.iter().zip(&mut positions).zip(&mut speeds) {
            (*position, *speed) = star.at(time);
        }
        orbit.update(input);
        canvas.clear(Color::hex(0x04050d));
        let zoom = canvas.size().min_element() / 540.0;
        let mut scene = canvas.blend(Blend::Add).scene(orbit.camera());
        let is_click =
            input.drag(Button::Left).is_some_and(|drag| drag.start.distance(input.pointer()) < 4.0);
        if input.released(Button::Left) && is_click {
            chosen = scene.pick_point(input.pointer(), &positions, 8).unwrap_or(chosen);
        }
        scene
            .points(&positions)
            .radii(&radii)
            .radius(zoom)
            .color_by(&speeds, &scale)
            .color(Color::gray(0.5));
        for star in outer.iter().copied().chain([chosen]) {
            let (seconds, color) = match star == chosen {
                true => (0.25, Color::WHITE),
                false => (0.2, scale.color(speeds[star]).mix(Color::WHITE, 0.2)),
            };
            let trail: [_; TRAIL_STEPS + 1] =
                std::array::from_fn(|i| stars[star].at(time - seconds * i as f64).0);
            scene.polyline(&trail).width(1.2).colors(&fading).color(color);
            scene.points(&trail[..1]).radius(1.6).color(color);
        }
        scene.canvas().blend(Blend::Normal);
        let above = positions[chosen] + Vec3::Y * orbit.distance as f32 * 0.04;
        if let (Some(star), Some(tag)) = (scene.project(positions[chosen]), scene.project(above)) {
            scene.canvas().circle(star, 7, Stroke::new(1.2, Color::WHITE));
            scene.canvas().rounded_rect(
                Rect::centered(tag, [170, 24]),
                12,
                Color::BLACK.alpha(0.65),
            );
            scene.label(format!("star {chosen}: {:.0} km/s", speeds[chosen]), above).size(13);
        }
        canvas
            .color_bar(&scale, [24.0, canvas.size().y - 164.0, 10.0, 140.0])
            .label("speed (km/s)");
    }
    Ok(())
}
