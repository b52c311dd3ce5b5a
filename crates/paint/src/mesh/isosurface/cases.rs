//! The triangles of marching cubes, for each way that a cube's corners can be above the level.
//!
//! Corner `c` is at x, y and z of its bits 0, 1 and 2. Edge `8 * axis + c` runs along `axis` from
//! corner `c`. The lines on each face depend only on that face's corners, so two cubes always agree
//! on the face between them, and the surface has no holes.

use glam::Vec3;
use std::sync::LazyLock;

/// Each triangle is three edges, counter-clockwise as seen from the lower values.
pub(super) static CASES: LazyLock<[Vec<[u8; 3]>; 256]> =
    LazyLock::new(|| std::array::from_fn(triangles));

fn edge_between(a: usize, b: usize) -> u8 {
    (8 * (a ^ b).ilog2() as usize + (a & b)) as u8
}

fn midpoint(edge: u8) -> Vec3 {
    let corner = Vec3::from([0, 1, 2].map(|axis| f32::from(edge >> axis & 1)));
    corner + 0.5 * Vec3::AXES[usize::from(edge / 8)]
}

fn triangles(case: usize) -> Vec<[u8; 3]> {
    let is_above = |corner: usize| case >> corner & 1 == 1;
    // For each edge that the surface crosses, the next along its outline.
    let mut next = [None; 24];
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        // Counter-clockwise as seen from outside.
        let (u, v) = (1 << ((axis + 2 - side) % 3), 1 << ((axis + 1 + side) % 3));
        let corner = |i: usize| [0, u, u | v, v][i % 4] | side << axis;
        // Each run of corners that are above is cut off on its own.
        for before in (0..4).filter(|&i| !is_above(corner(i)) && is_above(corner(i + 1))) {
            let after = (before + 1..).find(|&i| !is_above(corner(i))).expect("`before` is not");
            next[usize::from(edge_between(corner(before), corner(before + 1)))] =
                Some(edge_between(corner(after - 1), corner(after)));
        }
    }
    let mut triangles = Vec::new();
    for mut edge in 0..next.len() as u8 {
        let mut outline = Vec::new();
        while let Some(following) = next[usize::from(edge)].take() {
            outline.push(std::mem::replace(&mut edge, following));
        }
        triangles.extend(triangulate(&outline).1);
    }
    triangles
}

/// Returns the triangulation with the shortest diagonals, and their length. A diagonal in a face of
/// the cube counts as very long, because the next cube might have it too.
fn triangulate(outline: &[u8]) -> (f32, Vec<[u8; 3]>) {
    let &[first, _, .., _, last] = outline else {
        return (0.0, Vec::from_iter(<[u8; 3]>::try_from(outline)));
    };
    let length = |part: &[u8]| {
        let (a, b) = (midpoint(part[0]), midpoint(part[part.len() - 1]));
        let is_in_face = (a.cmpeq(b) & a.cmpne(Vec3::splat(0.5))).any();
        if part.len() < 3 { 0.0 } else { a.distance(b) + if is_in_face { 100.0 } else { 0.0 } }
    };
    let with_apex = |apex: usize| {
        let parts = [&outline[..=apex], &outline[apex..]];
        let [(a, before), (b, after)] = parts.map(triangulate);
        let triangles = [before, after, vec![[first, outline[apex], last]]].concat();
        (a + b + length(parts[0]) + length(parts[1]), triangles)
    };
    (1..outline.len() - 1).map(with_apex).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}
