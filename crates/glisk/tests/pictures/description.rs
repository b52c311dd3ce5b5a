//! Reads the draw list as a second consumer, such as a PDF writer, would.

use crate::fixture::{Fixture, WHITE, skia_fill, skia_stroke};
use crate::support::assert_alike;
use glisk::prelude::*;
use glisk_paint::list::{Action, DrawList, PathDraw, PathStyle, Segment, Shape};
use tiny_skia as skia;

const SIZE: [u32; 2] = [96, 96];

/// Draws one of a list's paths with tiny-skia, using only what is in the list.
fn redraw(list: &DrawList, draw: &PathDraw) -> Image {
    let (mut path, mut started) = (skia::PathBuilder::new(), false);
    for segment in list.path_data.segments(&draw.range) {
        let points = match segment {
            Segment::Lines(points) => points.to_vec(),
            Segment::Arc(arc) => {
                let [start, end] = arc.angles;
                (0..=200).map(|i| arc.at(start + (end - start) * f64::from(i) / 200.0)).collect()
            }
            Segment::Cubic(points) => {
                let [a, b, c] = points.map(|point| point.as_vec2());
                path.cubic_to(a.x, a.y, b.x, b.y, c.x, c.y);
                continue;
            }
            Segment::End { closed } => {
                if closed {
                    path.close();
                }
                started = false;
                continue;
            }
        };
        for Vec2 { x, y } in points.iter().map(|point| point.as_vec2()) {
            match std::mem::replace(&mut started, true) {
                true => path.line_to(x, y),
                false => path.move_to(x, y),
            }
        }
    }
    let path = path.finish().unwrap();
    match draw.style {
        PathStyle::Fill(rule) => skia_fill(SIZE, &path, rule),
        PathStyle::Stroke(style) => {
            let Stroke { width, color, .. } = Stroke::new(style.width, draw.color);
            skia_stroke(
                SIZE,
                &path,
                Stroke { width, color, join: style.join, cap: style.cap, dash: style.dash },
            )
        }
    }
}

#[test]
fn another_rasteriser_draws_the_same_paths_from_the_list() {
    let leaf =
        Path::new().move_to([0, 0]).quad_to([30, 0], [30, 30]).cubic_to([9, 35], [0, 20], [0, 0]);
    let drawings: [&dyn Fn(&mut Canvas); 5] = [
        &|canvas| canvas.polyline(&[[0, 0], [30, 4], [8, 25]], Stroke::new(3, WHITE).round()),
        &|canvas| canvas.line([0, 0], [30, 20], Stroke::new(2, WHITE).dashed(5, 3)),
        &|canvas| canvas.path(&leaf.clone().close().circle([15, 14], 6), WHITE),
        &|canvas| canvas.path(&leaf, Stroke::new(2, WHITE).round()),
        &|canvas| canvas.ring_sector([5, 5], 12..26, 0.1..1.4, WHITE),
    ];
    for mut fixture in Fixture::each(SIZE) {
        for (number, drawing) in drawings.iter().enumerate() {
            let draw =
                |canvas: &mut Canvas| drawing(canvas.translate([25, 8]).rotate(0.3).scale(2));
            let mut canvas = Canvas::new(SIZE.map(f64::from), 1.0);
            draw(&mut canvas);
            let list = canvas.finish();
            assert_eq!((list.commands.len(), list.paths.len()), (1, 1));
            let name = format!("path {number} from the list");
            assert_alike(&name, &fixture.draw(draw), &redraw(list, &list.paths[0]), 40, 4);
        }
    }
}

#[test]
fn text_and_simple_shapes_can_be_read_back_in_order() {
    let serif = Font::from_bytes(dejavu::serif::regular()).unwrap();
    let mut canvas = Canvas::new([200.0, 100.0], 2.0);
    canvas.translate([10, 20]).circle([1, 2], 3, Color::RED);
    canvas.text("AVω\n300", [5, 10]).font(&serif).size(20).align(Align::Left, VAlign::Baseline);
    canvas.text("large", [0, 0]).size(300).color(Color::GOLD);
    let list = canvas.finish();

    let Action::Primitives(run) = &list.commands[0].action else { panic!("expected primitives") };
    let [circle] = list.primitives[run.primitives.clone()] else { panic!("expected one") };
    assert_eq!(circle.shape(), Shape::Disc { center: vec2(22.0, 44.0), radius: 6.0 });
    assert_eq!(circle.color, Color::RED);

    let runs: Vec<_> = (list.commands[1..].iter())
        .map(|command| match command.action {
            Action::Text(index) => &list.glyph_runs[index],
            _ => panic!("expected text"),
        })
        .collect();
    let glyphs = |run: usize| &list.glyphs[runs[run].glyphs.clone()];
    let lines = [0, 1, 2].map(|run| String::from_iter(glyphs(run).iter().map(|it| it.character)));
    assert_eq!(lines, ["AVω", "300", "large"]);
    assert_eq!((runs[0].origin, runs[0].size), (dvec2(30.0, 60.0), 40.0));
    assert_eq!((runs[2].size, runs[2].color), (600.0, Color::GOLD));
    assert_eq!(list.faces[runs[0].face].bytes(), dejavu::serif::regular());
    assert_eq!(list.faces[runs[2].face].bytes(), Font::default().bytes());
    assert!((f64::from(glyphs(0)[2].x) - serif.measure("AV", 1).x).abs() < 1e-6);
    assert!(glyphs(1)[0].id != glyphs(1)[1].id && glyphs(1)[1].id == glyphs(1)[2].id);
}
