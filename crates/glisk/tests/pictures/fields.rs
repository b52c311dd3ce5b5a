//! Compares scalar fields with matplotlib's colours and with formulas.

use crate::fixture::*;
use crate::support::*;
use glisk::prelude::*;

const SIZE: [u32; 2] = [64, 48];
const ALL: [i32; 4] = [0, 0, 64, 48];

fn gray(low: f64, high: f64) -> ColorScale {
    ColorScale::new(Colormap::Gray, low..=high)
}

/// Draws `values` as a field of one row, and returns the colour at each cell's centre.
fn cells(fixture: &mut Fixture, values: &[f64], scale: &ColorScale) -> Vec<Color> {
    let grid = Grid::new(values, [values.len(), 1]);
    let image = fixture.draw(|c| _ = c.field(grid, [0, 0, values.len() * 5, 5], scale));
    (0..values.len() as u32).map(|i| image.pixel(i * 5 + 2, 2)).collect()
}

#[test]
fn every_map_is_within_three_steps_of_matplotlibs() {
    // The 256 entries of each map in matplotlib 3.11.2, a row each. Copyright the Matplotlib
    // Development Team, under matplotlib's BSD-compatible licence; viridis, magma, inferno and
    // plasma are CC0, and turbo is Google's, under Apache-2.0.
    let reference = Image::from_bytes(include_bytes!("matplotlib-colormaps.png")).unwrap();
    let values = Vec::from_iter((0..256).map(|entry| f64::from(entry) / 255.0));
    for mut fixture in Fixture::each([256, 10]) {
        for filter in [Filter::Nearest, Filter::Linear] {
            let image = fixture.draw(|canvas| {
                for (row, name) in Colormap::names().into_iter().take(10).enumerate() {
                    let scale = ColorScale::new(name.parse().unwrap(), 0..=1);
                    canvas
                        .field(Grid::new(&values, [256, 1]), [0, row, 256, 1], &scale)
                        .filter(filter);
                }
            });
            assert_alike("matplotlib", &image, &reference, 3, 0);
        }
    }
}

#[test]
fn ranges_place_values_along_the_map() {
    const NAN: f64 = f64::NAN;
    let (auto, infinite) = (ColorScale::auto(Colormap::Gray), f64::INFINITY);
    let cases: [(ColorScale, &[f64], &[f64]); 12] = [
        (gray(0.0, 4.0), &[-1.0, 1.0, 3.0, 9.0], &[0.0, 0.25, 0.75, 1.0]),
        (gray(4.0, 0.0), &[1.0, 4.0], &[0.75, 0.0]),
        (gray(0.0, 1.0), &[-infinite, 1e300, infinite], &[0.0, 1.0, 1.0]),
        (auto.clone(), &[2.0, NAN, 3.0, 6.0], &[0.0, NAN, 0.25, 1.0]),
        (auto.clone(), &[-1e308, 0.0, 1e308], &[0.0, 0.5, 1.0]),
        (auto.clone(), &[0.0, 1e-300, 4e-300], &[0.0, 0.25, 1.0]),
        (auto.clone(), &[7.0, 7.0], &[0.5, 0.5]),
        (auto.clone(), &[NAN, NAN], &[NAN, NAN]),
        (ColorScale { min: Some(0.0), ..auto.clone() }, &[2.0, 8.0], &[0.25, 1.0]),
        (ColorScale::symmetric(Colormap::Gray), &[-1.0, 0.0, 2.0], &[0.25, 0.5, 1.0]),
        (gray(1.0, 1e4).log(), &[10.0, 1e3, 0.0, -1.0], &[0.25, 0.75, NAN, NAN]),
        (auto.log(), &[0.0, 0.01, 0.1, 100.0], &[NAN, 0.0, 0.25, 1.0]),
    ];
    for mut fixture in Fixture::each(SIZE) {
        for (scale, values, fractions) in &cases {
            for (color, &fraction) in cells(&mut fixture, values, scale).into_iter().zip(*fractions)
            {
                let reference =
                    if fraction.is_nan() { Color::MAGENTA } else { Color::gray(fraction as f32) };
                assert!(distance(color, reference) <= 1, "{values:?}: {color:?} is not {fraction}");
            }
        }
    }
}

#[test]
fn values_are_interpolated_first_and_coloured_after() {
    let stops = [(0.0, Color::RED), (0.5, Color::LIME), (1.0, Color::BLUE)];
    let scale = ColorScale::new(Colormap::from_stops(&stops).unwrap(), 0..=4);
    let reference = formula(SIZE, |p| {
        let [x, y] =
            (p / dvec2(32.0, 24.0) - 0.5).clamp(DVec2::ZERO, DVec2::ONE).as_vec2().to_array();
        match ((x + 2.0 * y + 3.0 * x * y) / 2.0).min(2.0) {
            t @ ..1.0 => Color::RED.mix(Color::LIME, t),
            t => Color::LIME.mix(Color::BLUE, t - 1.0),
        }
    });
    for mut fixture in Fixture::each(SIZE) {
        let image =
            fixture.draw(|c| _ = c.field(Grid::new(&[0.0, 1.0, 2.0, 6.0], [2, 2]), ALL, &scale));
        assert_alike("bilinear", &image, &reference, 3, 0);
    }
}

#[test]
fn the_first_row_lies_where_the_origin_says_and_can_be_read_back() {
    let (grid, camera) = (Grid::new(&[0, 1, 2, 3, 4, 5], [2, 3]), Camera2D::fit(ALL, ALL));
    let cases = [
        (false, Origin::LeastY, true),
        (false, Origin::Upper, true),
        (false, Origin::Lower, false),
        (true, Origin::LeastY, false),
        (true, Origin::Upper, true),
        (true, Origin::Lower, false),
    ];
    for mut fixture in Fixture::each(SIZE) {
        for (viewed, origin, on_top) in cases {
            let image = fixture.draw(|canvas| {
                let canvas = if viewed { canvas.look_through(&camera) } else { canvas };
                let top_right =
                    if viewed { camera.to_world([40, 2]) } else { DVec2::new(40.0, 2.0) };
                let scale = gray(0.0, 5.0);
                let mut field = canvas.field(grid, ALL, &scale);
                let value = field.filter(Filter::Nearest).origin(origin).value_at(top_right);
                assert_eq!(value, Some(if on_top { 1.0 } else { 5.0 }));
            });
            let reference = formula(SIZE, |p| {
                let row = (if on_top { p.y } else { 48.0 - p.y } / 16.0).floor();
                Color::gray((row * 2.0 + (p.x / 32.0).floor()) as f32 / 5.0)
            });
            assert_alike(&format!("{origin:?} {viewed}"), &image, &reference, 1, 0);
        }
    }
    assert_eq!(grid.value_at(camera.to_world([40, 2]), ALL), Some(5.0));
    assert_eq!(grid.value_at([70, 2], ALL), None);
}

#[test]
fn masks_and_nan_fill_their_own_cells_and_colour_no_neighbour() {
    let (mut values, mut solid) = ([1.0; 12], [false; 12]);
    (values[5], values[7], solid[7]) = (f64::NAN, 1e6, true);
    let scale = ColorScale { nan_color: Color::CYAN, ..ColorScale::auto(Colormap::Gray) };
    let reference = Image::from_fn(SIZE, |x, y| match y / 16 * 4 + x / 16 {
        5 => Color::CYAN,
        7 => Color::TEAL,
        _ => Color::gray(0.5),
    });
    for mut fixture in Fixture::each(SIZE) {
        for filter in [Filter::Nearest, Filter::Linear] {
            let grid = Grid::new(&values, [4, 3]);
            let image = fixture
                .draw(|c| _ = c.field(grid, ALL, &scale).filter(filter).mask(&solid, Color::TEAL));
            assert_alike("gaps", &image, &reference, 1, 0);
        }
    }
}

#[test]
fn a_tiny_range_on_a_large_offset_keeps_its_detail() {
    let doubles = Vec::from_iter((0..64).map(|i| 101_324.5 + f64::from(i) / 64.0));
    let floats = Vec::from_iter(doubles.iter().map(|&value| value as f32));
    let scale = gray(101_324.5, 101_325.5);
    let reference = Image::from_fn(SIZE, |x, _| Color::gray(x as f32 / 64.0));
    for mut fixture in Fixture::each(SIZE) {
        assert_alike(
            "f64",
            &fixture.draw(|c| _ = c.field(Grid::new(&doubles, [64, 1]), ALL, &scale)),
            &reference,
            1,
            0,
        );
        assert_alike(
            "f32",
            &fixture.draw(|c| _ = c.field(Grid::new(&floats, [64, 1]), ALL, &scale)),
            &reference,
            1,
            0,
        );
    }
}

#[test]
fn a_field_over_the_texture_limit_has_no_seams() {
    // ES 2.0 splits the field into textures after 2046 cells, and the other levels after 16382 or
    // not at all.
    for (mut fixture, length) in Fixture::each([4200, 2]).zip([21_000, 21_000, 2100]) {
        let wave = |cell: f64| (cell * 30.0 / length as f64).sin() * 0.5 + 0.5;
        let values = Vec::from_iter((0..length).map(|i| wave(i as f64 + 0.5)));
        let reference =
            formula([4200, 2], |p| Color::gray(wave(p.x * length as f64 / 4200.0) as f32));
        let scale =
            ColorScale::new(Colormap::from_colors(&[Color::TRANSPARENT, WHITE]).unwrap(), 0..=1);
        let across = fixture.draw(|c| {
            _ = c.field(Grid::new(&values, [length, 1]), [0, 0, 4200, 2], &gray(0.0, 1.0))
        });
        assert_alike("columns", &across, &reference, 2, 0);
        // Translucent, so that a row drawn twice would show.
        let down = fixture.draw(|canvas| {
            canvas.transform(DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO));
            canvas.field(Grid::new(&values, [1, length]), [0, 0, 2, 4200], &scale);
        });
        let squared = Image::from_fn([4200, 2], |x, y| {
            Color::gray(reference.pixel(x, y).to_floats()[0].powi(2))
        });
        assert_alike("rows", &down, &squared, 4, 0);
    }
}

#[test]
fn a_rotated_field_has_antialiased_edges_and_a_zoomed_one_stays_in_place() {
    let corners = Rect::new(-20, -12, 40, 24)
        .corners()
        .map(|p| DVec2::from_angle(0.4).rotate(p) + dvec2(32.0, 24.0));
    let outline = skia_fill(SIZE, &skia_path(&[&corners], true), FillRule::NonZero);
    let ramp = Vec::from_iter(0..1000);
    for mut fixture in Fixture::each(SIZE) {
        let rotated = fixture.draw(|canvas| {
            canvas.translate([32, 24]).rotate(0.4).field(
                Grid::new(&[1; 6], [3, 2]),
                [-20, -12, 40, 24],
                &gray(0.0, 1.0),
            );
        });
        assert_alike("rotated field", &rotated, &outline, 20, 0);
        let zoomed = fixture.draw(|canvas| {
            let rect = [32.0 - 5e8, -1e8, 1e9, 2e8];
            canvas
                .field(Grid::new(&ramp, [1000, 1]), rect, &gray(499.0, 500.0))
                .filter(Filter::Nearest);
        });
        assert_alike(
            "zoomed field",
            &zoomed,
            &formula(SIZE, |p| Color::gray(f32::from(p.x > 32.0))),
            0,
            0,
        );
    }
}

#[test]
fn an_empty_field_draws_nothing() {
    for mut fixture in Fixture::each(SIZE) {
        for size in [[0, 0], [0, 5], [5, 0]] {
            let image =
                fixture.draw(|c| _ = c.field(Grid::<f32>::new(&[], size), ALL, &gray(-2.0, -1.0)));
            assert_eq!(covered_area(&image), 0.0);
        }
    }
}

#[test]
fn bad_fields_name_their_cause() {
    let (grid, scale) = (Grid::new(&[1; 6], [3, 2]), ColorScale::default());
    let errors = [
        (
            error_of(|c| _ = c.field(Grid::new(&[1; 5], [3, 2]), ALL, &scale)),
            "3 x 2 needs 6 values, got 5",
        ),
        (error_of(|c| _ = c.field(Grid::new(&[1], [usize::MAX, 3]), ALL, &scale)), "field: grid"),
        (
            error_of(|c| _ = c.field(grid, ALL, &scale).mask(&[true], WHITE)),
            "mask: has 1 entry for 6",
        ),
        (
            error_of(|c| _ = c.field(grid, ALL, &gray(-1.0, 1.0).log())),
            "log range needs both ends above zero",
        ),
        (error_of(|c| _ = c.field(grid, ALL, &gray(0.0, f64::NAN))), "needs finite ends"),
        (
            "rainbow".parse::<Colormap>().unwrap_err().to_string(),
            "\"rainbow\"; choose from viridis",
        ),
    ];
    for (error, cause) in errors {
        assert!(error.contains(cause), "{error}");
    }
}
