//! The 2D calls that take slices, and the scientific views.

use crate::data::{Data, SIZE, checks, eddies, hills};
use crate::{Case, case};
use glisk::prelude::*;

const MANY: [usize; 2] = [10_000, 1_000_000];
const FEWER: [usize; 2] = [10_000, 100_000];
const AREA: [u32; 4] = [0, 0, SIZE[0], SIZE[1]];

fn scale() -> ColorScale {
    ColorScale::new(Colormap::Viridis, -1..=1)
}

fn grid(data: &Data) -> Grid<'_, f32> {
    Grid::new(data.kept(|| data.cells(hills)), data.sides())
}

pub const CASES: &[Case] = &[
    case("points", MANY, |c, d| _ = c.points(&d.points).radius(1.5).color_by(&d.values, &scale())),
    case("kept-points", MANY, |c, d| _ = c.marks(d.kept(|| Marks::points(&d.points))).radius(1.5)),
    case("lines", FEWER, |c, d| _ = c.lines(&d.points, &d.ends).width(2).colors(&d.colors)),
    case("arrows", FEWER, |c, d| _ = c.arrows(&d.points, &d.ends).colors(&d.colors)),
    case("sprites", FEWER, |c, d| {
        _ = c.sprites(d.kept(|| checks(Color::RED)), &d.points).rotations(&d.values)
    }),
    case("polyline", MANY, |c, d| {
        let place =
            |i: usize| vec2(i as f32 / d.count as f32, (i as f32 / d.count as f32 * 400.0).sin());
        let wave = d.kept(|| {
            (0..d.count)
                .map(|i| place(i) * vec2(1280.0, 300.0) + Vec2::Y * 360.0)
                .collect::<Vec<_>>()
        });
        c.polyline(wave, Stroke::new(2, Color::GOLD));
    }),
    case("field", [10_000, 4_000_000], |c, d| _ = c.field(grid(d), AREA, &scale())),
    case("field-f64-auto", MANY, |c, d| {
        let cells = d.kept(|| d.cells(|at| f64::from(hills(at))));
        c.field(Grid::new(cells, d.sides()), AREA, &ColorScale::default());
    }),
    case("mesh-field", MANY, |c, d| {
        let (values, points) =
            d.kept(|| (d.cells(hills), d.cells(|at| at.powf(1.3) * glisk::xy(SIZE).as_vec2())));
        c.mesh_field(CurvilinearGrid::new(Grid::new(values, d.sides()), points), &scale());
    }),
    case("contours", MANY, |c, d| _ = c.contours(grid(d), AREA)),
    case("quiver", MANY, |c, d| {
        _ = c.quiver(VectorGrid::from_pairs(d.kept(|| d.cells(eddies)), d.sides()), AREA)
    }),
    case("streamlines", MANY, |c, d| {
        _ = c.streamlines(VectorGrid::from_pairs(d.kept(|| d.cells(eddies)), d.sides()), AREA)
    }),
    case("chart", MANY, |c, d| _ = c.chart(AREA).values("noise", &d.values)),
    case("strip-chart", MANY, |c, d| {
        let history = d.kept(|| {
            let mut history = History::new(d.count);
            d.values.iter().enumerate().for_each(|(time, &value)| history.push(time, value));
            history
        });
        c.strip_chart(history, AREA);
    }),
];
