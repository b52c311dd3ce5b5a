//! Streamlines, arrows and axes in a scene.

use crate::support::*;
use crate::volumes::{BOX, sampled};
use glisk::GlLevel;
use glisk::prelude::*;

const CELLS: [usize; 3] = [24, 20, 16];

fn components(field: impl Fn(DVec3) -> DVec3) -> [Vec<f64>; 3] {
    [0, 1, 2].map(|axis| sampled(CELLS, |at| field(at)[axis]))
}

fn grids(components: &[Vec<f64>; 3]) -> [Grid3<'_, f64>; 3] {
    components.each_ref().map(|values| Grid3::new(values, CELLS))
}

#[test]
fn a_streamline_follows_a_helix_from_end_to_end() {
    let helix = components(|at| dvec3(-at.y, at.x, 0.2));
    let mut canvas = Canvas::new([64.0, 64.0], 1.0);
    let mut scene = canvas.scene(Camera::default());
    let lines = scene.streamlines(grids(&helix), BOX).seeds(&[[0.5, 0.0, 0.0]]).trace().unwrap();
    let [line] = &lines[..] else { panic!("{} lines", lines.len()) };
    assert!(line[0].z < -0.98 && line[line.len() - 1].z > 0.98);
    assert!(
        line.iter().all(|at| at.truncate().distance(0.5 * DVec2::from_angle(at.z / 0.2)) < 1e-4)
    );
}

#[test]
fn streamlines_fill_the_box_evenly() {
    let wind = components(|_| DVec3::X);
    let mut canvas = Canvas::new([64.0, 64.0], 1.0);
    let mut scene = canvas.scene(Camera::default());
    let lines = scene.streamlines(grids(&wind), BOX).spacing(0.5).trace().unwrap();
    assert_eq!(lines.len(), 16);
    assert!(lines.iter().all(|line| line[line.len() - 1].x - line[0].x > 1.9));
}

#[test]
fn an_arrow_points_along_its_vector() {
    let draw = |canvas: &mut Canvas| {
        let mut scene = canvas.scene(Camera::orthographic([0, 0, 9], [0, 0, 0], 2));
        let vector = [&[0.0], &[3.0], &[0.0]].map(|it| Grid3::new(it, [1, 1, 1]));
        scene.quiver(vector, BOX).spacing(2).width(2).color(Color::RED);
    };
    for (_, image) in pictures([100, 100], draw) {
        let widths = Vec::from_iter(
            (0..100).map(|y| (0..100).filter(|&x| image.pixel(x, y).r > 127).count()),
        );
        let shaft = widths.iter().filter(|&&width| width > 0).count();
        assert!((87..=91).contains(&shaft), "{shaft}");
        assert!(widths[..30].iter().any(|&width| width > 4) && widths[50..90] == [2; 40]);
    }
}

#[test]
fn labels_stay_outside_the_box_from_every_side() {
    let mut canvas = offscreen(GlLevel::Gl3, [400, 400]);
    for turn in 0..14 {
        let mut orbit = Orbit::new([0, 0, 0], 7);
        (orbit.yaw, orbit.pitch) = (0.3 + f64::from(turn) * 0.9, f64::from(turn % 5) * 0.45 - 0.8);
        canvas.clear(Color::BLACK);
        let mut scene = canvas.scene(orbit.camera());
        // Labels are drawn over the scene, so any that is inside the outline shows on the cube.
        scene.cube([0, 0, 0], 1.97).color(Color::BLUE).unlit();
        scene.box_axes(BOX).ink(Color::RED);
        let (depth, image) = (canvas.depth().unwrap().to_vec(), canvas.pixels().unwrap());
        let ink = |inside: bool| {
            let pixels = image.pixels().iter().zip(&depth);
            pixels.filter(|(color, depth)| color.r > 160 && depth.is_finite() == inside).count()
        };
        assert!(ink(true) == 0 && ink(false) > 100, "turn {turn}: {} {}", ink(true), ink(false));
    }
}

#[test]
fn components_of_different_sizes_are_an_error() {
    let error = error_of(|canvas| {
        let vectors = [[2, 1, 1], [2, 1, 1], [1, 2, 1]].map(|size| Grid3::new(&[0, 1], size));
        canvas.scene(Camera::default()).quiver(vectors, BOX);
    });
    assert!(error.contains("quiver: w") && error.contains("[1, 2, 1]"), "{error}");
}
