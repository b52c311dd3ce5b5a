//! One 2D call for each thing, including the mixes that break other libraries' batches.

use crate::data::checks;
use crate::{Case, case};
use glisk::prelude::*;

const CALLS: [usize; 2] = [1_000, 10_000];

fn star(center: Vec2) -> [Vec2; 10] {
    const UNIT: [[f32; 2]; 10] = [
        [0.0, -12.0],
        [3.0, -4.0],
        [11.0, -4.0],
        [5.0, 1.5],
        [7.0, 10.0],
        [0.0, 5.0],
        [-7.0, 10.0],
        [-5.0, 1.5],
        [-11.0, -4.0],
        [-3.0, -4.0],
    ];
    UNIT.map(|corner| center + Vec2::from(corner))
}

pub const CASES: &[Case] = &[
    case("outlined-circles", CALLS, |c, d| {
        d.each(|_, at, color| c.circle(at, 8, Stroke::new(2, color)))
    }),
    case("rounded-rects", CALLS, |c, d| {
        d.each(|_, at, color| c.rounded_rect((at.x, at.y, 30, 16), 5, color))
    }),
    case("triangles", CALLS, |c, d| {
        d.each(|i, at, color| c.triangle(at, d.ends[i], at + Vec2::X * 12.0, color))
    }),
    case("ellipses", CALLS, |c, d| d.each(|_, at, color| c.ellipse(at, [10, 6], color))),
    case("sectors", CALLS, |c, d| d.each(|_, at, color| c.sector(at, 10, 0.0..2.0, color))),
    case("concave-polygons", CALLS, |c, d| d.each(|_, at, color| c.polygon(&star(at), color))),
    case("round-lines", CALLS, |c, d| {
        d.each(|i, at, color| c.line(at, d.ends[i], Stroke::new(3, color).round()))
    }),
    case("translucent-outlines", CALLS, |c, d| {
        d.each(|_, at, color| c.polygon(&star(at), Stroke::new(2, color.alpha(0.5))))
    }),
    case("gradients", CALLS, |c, d| {
        d.each(|_, at, color| {
            c.rect((at.x, at.y, 20, 20), &Gradient::new(at, at + 20.0, color, Color::WHITE))
        })
    }),
    case("large-translucent", [10, 100], |c, d| {
        d.each(|_, at, color| c.circle(at, 250, color.alpha(0.2)))
    }),
    case("64-textures", CALLS, |c, d| {
        let textures =
            d.kept(|| d.colors[..64].iter().map(|&color| checks(color)).collect::<Vec<_>>());
        d.each(|i, at, _| _ = c.image(&textures[i % 64], (at.x, at.y, 16, 16)));
    }),
    case("clips", CALLS, |c, d| {
        d.each(|_, at, color| c.scope().clip((at.x, at.y, 10, 10)).circle(at, 8, color))
    }),
    case("blend-modes", CALLS, |c, d| {
        d.each(|i, at, color| {
            c.scope().blend([Blend::Normal, Blend::Add][i % 2]).circle(at, 4, color)
        });
    }),
    case("turned-text", CALLS, |c, d| {
        d.each(|i, at, color| _ = c.text("vortex", at).color(color).rotation(d.values[i]))
    }),
    case("mostly-off-screen", [10_000, 100_000], |c, d| {
        let mut zoomed = c.scope();
        zoomed.scale(10);
        d.each(|_, at, color| zoomed.circle(at, 0.4, color));
    }),
];
