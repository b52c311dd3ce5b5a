//! Compares text with its font's outlines and metrics.

use crate::fixture::*;
use crate::support::*;
use glisk::prelude::*;
use std::f64::consts::FRAC_PI_2;

const SIZE: [u32; 2] = [128, 96];
/// Metrics of DejaVu Sans, in font units of 1/2048 em.
const ASCENT: f64 = 1901.0;
const DESCENT: f64 = 483.0;
const H_ADVANCE: f64 = 1540.0;
const H_OUTLINE: [[i32; 2]; 12] = [
    [201, 1493],
    [403, 1493],
    [403, 881],
    [1137, 881],
    [1137, 1493],
    [1339, 1493],
    [1339, 0],
    [1137, 0],
    [1137, 711],
    [403, 711],
    [403, 0],
    [201, 0],
];

#[test]
fn a_letter_covers_its_outline_at_any_size_and_angle() {
    for mut fixture in Fixture::each(SIZE) {
        for (size, angle) in
            [(14.0, 0.0), (60.0, 0.0), (60.0, 0.5), (159.0, 0.0), (161.0, 0.0), (300.0, -0.3)]
        {
            let (origin, rotation) = (dvec2(10.0, 60.0), DVec2::from_angle(angle));
            let place =
                |[x, y]: [i32; 2]| origin + rotation.rotate(glisk::xy([x, -y]) * size / 2048.0);
            let reference =
                skia_fill(SIZE, &skia_path(&[&H_OUTLINE.map(place)], true), FillRule::NonZero);
            let image = fixture.draw(|canvas| {
                canvas
                    .text("H", origin)
                    .size(size)
                    .rotation(angle)
                    .align(Align::Left, VAlign::Baseline);
            });
            // Hinting moves the horizontal edges of axis-aligned text onto whole pixels. Rotated
            // text is resampled, which rounds its corners.
            let (name, hinted) = (format!("H {size} {angle}"), angle == 0.0 && size <= 160.0);
            assert_alike(
                &name,
                &image,
                &reference,
                if hinted { 16 } else { 80 },
                if hinted { (size * 1.4) as usize } else { 0 },
            );
            assert!((covered_area(&image) / covered_area(&reference) - 1.0).abs() < 0.06, "{name}");
        }
    }
}

#[test]
fn axis_aligned_text_has_sharp_edges_wherever_it_is_put() {
    for mut fixture in Fixture::each(SIZE) {
        for (y, scale) in [(10.0, 1.0), (10.3, 1.0), (10.5, 1.0), (7.4, 1.5), (7.4, 2.0)] {
            let image = fixture.draw(|canvas| _ = canvas.scale(scale).text("E", (10, y)).size(24));
            let x = covered_bounds(&image, 0).center().x as u32;
            assert!((0..96).all(|y| !(16..240).contains(&image.pixel(x, y).r)), "{y} at {scale}");
        }
    }
}

#[test]
fn measuring_follows_the_fonts_metrics_and_kerning() {
    let font = Font::default();
    let close =
        |text, size: DVec2| assert!(font.measure(text, 2048).abs_diff_eq(size, 0.01), "{text:?}");
    close("HHH", dvec2(3.0 * H_ADVANCE, ASCENT + DESCENT));
    close("H\nHH", dvec2(H_ADVANCE, ASCENT + DESCENT) * 2.0);
    close("H\r\nHH", dvec2(H_ADVANCE, ASCENT + DESCENT) * 2.0);
    close("", dvec2(0.0, ASCENT + DESCENT));
    // Each is 1401 wide, and the pair is kerned by -131.
    close("AV", dvec2(2.0 * 1401.0 - 131.0, ASCENT + DESCENT));
}

#[test]
fn drawn_text_is_kerned() {
    for mut fixture in Fixture::each(SIZE) {
        let pair = fixture.draw(|canvas| _ = canvas.text("AV", [4, 4]).size(64));
        let apart = fixture.draw(|canvas| {
            canvas.text("A", [4, 4]).size(64);
            canvas.text("V", [4.0 + 1270.0 / 32.0, 4.0]).size(64);
        });
        assert_alike("kerning", &pair, &apart, 0, 0);
    }
}

#[test]
fn alignment_places_each_line() {
    let em = 32.0 / 2048.0;
    let (width, line, cap, bearing) =
        (2.0 * H_ADVANCE * em, (ASCENT + DESCENT) * em, 1493.0 * em, 201.0 * em);
    let across = [(Align::Left, 0.0), (Align::Center, -width / 2.0), (Align::Right, -width)];
    let down = [
        (VAlign::Top, ASCENT * em),
        (VAlign::Middle, (cap - line) / 2.0),
        (VAlign::Baseline, 0.0),
        (VAlign::Bottom, -DESCENT * em - line),
    ];
    for mut fixture in Fixture::each([160, 160]) {
        for ((align, left), (valign, baseline)) in across.iter().flat_map(|&a| down.map(|d| (a, d)))
        {
            let image =
                fixture.draw(|c| _ = c.text("H\nHH", [80, 80]).size(32).align(align, valign));
            let found = covered_bounds(&image, 127);
            let corners = [
                dvec2(left + bearing, baseline - cap),
                dvec2(left + width - bearing, baseline + line),
            ];
            let fits = found.min.abs_diff_eq(corners[0] + 80.0, 1.2)
                && found.max.abs_diff_eq(corners[1] + 80.0, 1.2);
            assert!(fits, "{align:?} {valign:?}: {found:?}");
        }
    }
}

#[test]
fn a_quarter_turn_and_a_camera_keep_the_same_pixels() {
    for mut fixture in Fixture::each([96, 96]) {
        let axis_aligned = fixture.draw(|c| _ = c.text("Rω ∇q", [10, 20]));
        let rotated = fixture.draw(|c| _ = c.text("Rω ∇q", [76, 10]).rotation(FRAC_PI_2));
        assert_alike(
            "rotated",
            &rotated,
            &Image::from_fn([96, 96], |x, y| axis_aligned.pixel(y, 95 - x)),
            0,
            0,
        );
        let camera = Camera2D::stretch([0, 0, 960, 12], [0, 0, 96, 96]);
        let viewed = fixture.draw(|c| _ = c.view(&camera).text("Rω ∇q", [100.0, 9.5]));
        assert_alike("viewed", &viewed, &axis_aligned, 0, 0);
    }
}

#[test]
fn every_text_option_changes_the_picture() {
    let mono = Font::from_bytes(dejavu::sans_mono::regular()).unwrap();
    assert_eq!(mono.measure("iii", 20), mono.measure("WWW", 20));
    assert_all_differ(
        SIZE,
        &[
            ("nothing", &|_| {}),
            ("plain", &|c| _ = c.text("Wide", [50, 40])),
            ("size", &|c| _ = c.text("Wide", [50, 40]).size(17)),
            ("world size", &|c| _ = c.scale(2).text("Wide", [25, 20]).size(Size::World(10.0))),
            ("colour", &|c| _ = c.text("Wide", [50, 40]).color(Color::RED)),
            ("font", &|c| _ = c.text("Wide", [50, 40]).font(&mono)),
            ("rotation", &|c| _ = c.text("Wide", [50, 40]).rotation(0.2)),
            ("centred", &|c| _ = c.text("Wide", [50, 40]).centered()),
            ("a missing glyph", &|c| _ = c.text("Wide漢", [50, 40])),
        ],
    );
}

#[test]
fn a_full_glyph_atlas_corrupts_no_glyph() {
    let words = |canvas: &mut Canvas, y: i32| _ = canvas.text("Sphinx 123", [4, y]).size(20);
    for mut fixture in Fixture::each(SIZE) {
        let expected = fixture.draw(|canvas| [4, 50].into_iter().for_each(|y| words(canvas, y)));
        // Enough glyphs to fill several pages of the glyph atlas in one frame, and to exceed the
        // number of pages that it retains.
        for frame in 0..4 {
            let image = fixture.draw(|canvas| {
                words(canvas, 4);
                for (size, letter) in
                    (0..16).flat_map(|size| ('A'..='Z').map(move |letter| (size, letter)))
                {
                    canvas
                        .text(letter.to_string(), [0, 0])
                        .size(160 - 4 * size - frame)
                        .color(Color::TRANSPARENT);
                }
                words(canvas, 50);
                canvas.text("new", [200, 200]).size(21 + frame);
            });
            assert_alike("full atlas", &image, &expected, 0, 0);
        }
    }
}

#[test]
fn the_middle_of_a_very_long_line_shows() {
    let long = "H".repeat(100_000);
    for mut fixture in Fixture::each(SIZE) {
        // At this size a letter's advance is exactly 12 pixels.
        let size = 12.0 * 2048.0 / H_ADVANCE;
        let image = fixture.draw(|c| _ = c.text(&long, [-600_000, 4]).size(size));
        let short = fixture.draw(|c| _ = c.text(&long[..12], [0, 4]).size(size));
        assert!((covered_area(&image) / covered_area(&short) - 1.0).abs() < 0.06);
    }
}

#[test]
fn a_bad_font_names_its_cause() {
    assert!(Font::load("no-such.ttf").unwrap_err().to_string().contains("no-such.ttf"));
    assert!(Font::from_bytes(&b"words"[..]).unwrap_err().to_string().contains("not a TrueType"));
}

#[test]
fn wrapped_text_is_text_with_its_lines_broken_by_hand() {
    // At 16 pixels an H is 12.03 wide and a space 5.09, so two pairs take 53.2.
    let camera = Camera2D::fit([0.0, 0.0, 1.28, 0.96], [0, 0, 128, 96]);
    for mut fixture in Fixture::each(SIZE) {
        for (width, lines) in [(54.0, "HH HH\nHH"), (53.0, "HH\nHH\nHH"), (900.0, "HH HH HH")] {
            let reference = fixture.draw(|canvas| _ = canvas.text(lines, [64, 48]).centered());
            let pixels =
                fixture.draw(|canvas| _ = canvas.text("HH HH HH", [64, 48]).centered().wrap(width));
            let world = fixture.draw(|canvas| {
                let mut view = canvas.view(&camera);
                view.text("HH HH HH", camera.center).centered().wrap(Size::World(width / 100.0));
            });
            assert!(pixels == reference && world == reference, "{width}");
        }
    }
}
