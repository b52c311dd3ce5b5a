//! Every 2D shape, stroke style, text and image, each on its own card.

use glisk::prelude::*;
use std::f64::consts::{PI, TAU};

const BLUE: Color = Color::hex(0x5ab4f0);
const ORANGE: Color = Color::hex(0xffa14a);
const GREEN: Color = Color::hex(0x4fd1a1);
const PINK: Color = Color::hex(0xf2708a);
const VIOLET: Color = Color::hex(0xb79cf5);
const PALE: Color = Color::hex(0xdde2ea);

/// Draws one card at a time in seconds, within 80 units of the origin in x and 55 in y.
type Card = fn(&mut Canvas, f64, &Resources);

const CARDS: [(&str, Card); 15] = [
    ("circles and ellipses", |canvas, t, _| {
        canvas.circle([-38, 0], 32, BLUE);
        canvas.circle([-38, 0], 40, Stroke::new(2, BLUE));
        for turn in 0..3 {
            let mut rotated = canvas.scope();
            rotated.translate([44, 0]).rotate(t * 0.5 + f64::from(turn) * PI / 3.0);
            rotated.ellipse([0, 0], [36, 13], Stroke::new(1.5, GREEN));
            rotated.ellipse([0, 0], [10, 4], ORANGE);
        }
    }),
    ("rectangles", |canvas, t, _| {
        canvas.rect([-74, -42, 66, 36], PINK);
        canvas.rect([9, -41, 64, 34], Stroke::new(2, PINK));
        canvas.rounded_rect([-74, 6, 66, 36], 11.0 + 7.0 * t.sin(), VIOLET);
        canvas.rounded_rect([9, 7, 64, 34], 10, Stroke::new(2, VIOLET).dashed(7, 4));
    }),
    ("arcs, rings and sectors", |canvas, t, _| {
        for (angles, color) in [(0.1..2.4, ORANGE), (2.5..4.2, PINK), (4.3..TAU, VIOLET)] {
            canvas.sector([-42, 0], 35, angles, color);
        }
        canvas.ring([42, 0], 26..35, PALE.alpha(0.15));
        canvas.ring_sector([42, 0], 26..35, -PI / 2.0..2.2 + 1.5 * t.sin(), GREEN);
        canvas.arc([42, 0], 16, 2.0 * t..2.0 * t + 4.0, Stroke::new(4, BLUE).round());
    }),
    ("triangles and polygons", |canvas, t, _| {
        canvas.triangle([-78, 30], [-12, 30], [-45, -32], GREEN);
        let star: [_; 10] = std::array::from_fn(|i| {
            DVec2::from_angle(i as f64 * PI / 5.0 + 0.3 * t) * [40.0, 17.0][i % 2] + DVec2::X * 38.0
        });
        canvas.polygon(&star, ORANGE);
    }),
    ("curves and holes", |canvas, t, resources| {
        canvas.scope().scale(1.0 + 0.04 * (3.0 * t).sin()).path(&resources.heart, PINK);
        canvas.scope().scale(1.2).path(&resources.heart, Stroke::new(0.8, PINK.alpha(0.5)));
    }),
    ("joins and caps", |canvas, _, _| {
        let styles = [
            (Join::Miter, Cap::Butt, BLUE),
            (Join::Round, Cap::Round, GREEN),
            (Join::Bevel, Cap::Square, ORANGE),
        ];
        for (x, (join, cap, color)) in [-56, 0, 56].into_iter().zip(styles) {
            let points = [[x - 17, 32], [x, -26], [x + 17, 32]];
            canvas.polyline(&points, Stroke::new(13, color).join(join).cap(cap));
            canvas.polyline(&points, Stroke::new(1, Color::BLACK.alpha(0.6)));
        }
    }),
    ("dashes and hairlines", |canvas, _, _| {
        canvas.line([-74, -42], [74, -42], Stroke::new(3, BLUE).dashed(12, 6));
        canvas.line([-73, -28], [74, -28], Stroke::new(5, ORANGE).round().dashed(0, 10.4));
        for i in 0..24 {
            let x = f64::from(i) * 6.0 - 74.0;
            canvas.line([x, 44.0], [x + 10.0, -12.0], Stroke::new(0.1 * 1.15f64.powi(i), PALE));
        }
    }),
    ("translucent strokes", |canvas, t, _| {
        let knot: [_; 160] = std::array::from_fn(|i| {
            let angle = i as f64 * TAU / 160.0;
            [66.0 * (2.0 * angle + 0.15 * t.sin()).sin(), 38.0 * (3.0 * angle).sin()]
        });
        canvas.circle([0, 0], 30, ORANGE);
        canvas.polygon(&knot, Stroke::new(8, BLUE.alpha(0.6)).round());
    }),
    ("arrows", |canvas, t, _| {
        for i in 0..10 {
            let direction = DVec2::from_angle(f64::from(i) * TAU / 10.0 - 0.3 * t);
            let color = Color::hsv(i as f32 * 36.0, 0.55, 0.98);
            canvas.arrow(
                direction * 12.0,
                direction * 52.0,
                Stroke::new(1.0 + 0.35 * f64::from(i), color),
            );
        }
    }),
    ("gradients", |canvas, _, _| {
        let dusk = Gradient::new([0, -46], [0, 46], Color::hex(0x28307a), ORANGE).stop(0.6, PINK);
        canvas.rounded_rect([-76, -46, 152, 92], 8, &dusk);
        canvas.circle(
            [0, 6],
            26,
            &Gradient::new([0, -20], [0, 32], Color::hex(0xfff3c4), ORANGE.alpha(0.0)),
        );
    }),
    ("additive blending", |canvas, t, _| {
        canvas.blend(Blend::Add);
        for (i, color) in [0xe02828, 0x20c840, 0x2850f0].into_iter().enumerate() {
            canvas.circle(
                DVec2::from_angle(i as f64 * TAU / 3.0 + 0.4 * t) * 19.0,
                32,
                Color::hex(color),
            );
        }
    }),
    ("transforms and clips", |canvas, t, _| {
        canvas.clip([-76, -46, 152, 92]);
        for i in 0..22 {
            canvas.rect([-90, -90, 180, 180], Colormap::Viridis.color(f64::from(i) / 21.0));
            canvas.rect([-90, -90, 180, 180], Stroke::new(2, PALE.alpha(0.5)));
            canvas.rotate(0.14 + 0.05 * t.sin()).scale(0.86);
        }
    }),
    ("text", |canvas, t, _| {
        canvas.text("Glisk", [0, -30]).size(42).centered().rotation(0.06 * t.sin());
        canvas.text("∂ω/∂t + u·∇ω = ν∇²ω", [0, 8]).size(14).color(ORANGE).centered();
        canvas
            .text("kerned, aligned\nand sharp at any size", [0, 38])
            .size(11)
            .color(BLUE)
            .centered();
    }),
    ("images", |canvas, t, resources| {
        canvas.image(&resources.tile, [-78, -32, 64, 64]).filter(Filter::Nearest);
        canvas.image(&resources.tile, [-4, -22, 44, 44]).rotation(0.5 * t);
        canvas.image(&resources.tile, [50, -32, 28, 28]).tint(GREEN);
        canvas.image(&resources.tile, [50, 4, 28, 28]).source([0, 0, 4, 4]).filter(Filter::Nearest);
    }),
    ("points in bulk", |canvas, t, _| {
        let radii: [_; 300] = std::array::from_fn(|i| (i as f64 + 0.5).sqrt() * 3.0);
        let seeds: [_; 300] =
            std::array::from_fn(|i| DVec2::from_angle(i as f64 * 2.39996 + 0.2 * t) * radii[i]);
        canvas
            .points(&seeds)
            .radius(2.1)
            .color_by(&radii, &ColorScale::new(Colormap::Plasma, 66.0..=0.0));
    }),
];

/// Resources that are created once and drawn in every frame.
struct Resources {
    heart: Path,
    tile: Texture,
}

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut window = Window::open("Glisk: shapes", [1010, 550])?;
    let heart = Path::new().move_to([0, 40]).cubic_to([-84, -12], [-26, -66], [0, -24]);
    let heart = heart.cubic_to([26, -66], [84, -12], [0, 40]).close();
    let tile = Image::from_fn([8, 8], |x, y| {
        let color = BLUE.mix(PINK, (x + y) as f32 / 14.0);
        if (x + y) % 2 == 0 { color } else { color.mix(Color::WHITE, 0.6) }
    });
    let resources = Resources {
        heart: heart.polygon(&[[0, -10], [13, 5], [0, 20], [-13, 5]]),
        tile: Texture::new(tile),
    };

    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        canvas.clear(Color::hex(0x0b0e16));
        let page = canvas.area().fit([1010, 550]);
        canvas.translate(page.min).scale(page.width() / 1010.0);
        for (i, (name, draw)) in CARDS.into_iter().enumerate() {
            let mut card = canvas.scope();
            card.translate([105 + i % 5 * 200, 82 + i / 5 * 180]);
            card.rounded_rect([-95, -72, 190, 170], 10, Color::hex(0x161b28));
            card.text(name, [0, 78]).size(14).color(PALE).centered();
            draw(&mut card, input.time(), &resources);
        }
    }
    Ok(())
}
