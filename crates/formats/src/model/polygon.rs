//! Faces to triangles.

use earcut::Earcut;
use glisk_paint::glam::{DVec3, Vec3};

/// Cutting can take time quadratic in the corners.
pub const MAX_CORNERS: usize = 20_000;

/// Cuts faces into triangles, reusing its lists.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec3>,
    corners: Vec<u32>,
}

impl Triangulator {
    /// Three corner numbers for each of exactly `count - 2` triangles, which face the way that the
    /// polygon does. `position` gives each corner's place.
    #[inline]
    pub fn cut(&mut self, count: usize, position: impl Fn(usize) -> Vec3) -> &[u32] {
        match count {
            ..3 => &[],
            3 => &[0, 1, 2],
            4 => {
                // The diagonal must not pass outside a corner that points inwards.
                let [a, b, c, d] = [0, 1, 2, 3].map(position);
                let folds = (b - a).cross(c - a).dot((c - a).cross(d - a)) < 0.0;
                if folds { &[0, 1, 3, 1, 2, 3] } else { &[0, 1, 2, 0, 2, 3] }
            }
            _ => {
                let first = position(0).as_dvec3();
                self.points.clear();
                self.points.extend((0..count).map(|corner| position(corner).as_dvec3() - first));
                self.cut_points();
                &self.corners
            }
        }
    }

    fn cut_points(&mut self) {
        let Self { earcut, points, corners } = self;
        let count = points.len();
        let normal: DVec3 = points.windows(2).map(|pair| pair[0].cross(pair[1])).sum();
        let facing = |[a, b, c]: [usize; 3]| {
            (points[b] - points[a]).cross(points[c] - points[a]).dot(normal)
        };
        corners.clear();
        // A fan is right whenever none of its triangles faces backwards.
        if !normal.is_finite() || (2..count).all(|last| facing([0, last - 1, last]) >= 0.0) {
            corners.extend((2..count as u32).flat_map(|last| [0, last - 1, last]));
            return;
        }
        let across = normal.abs().max_position();
        let flat = points.iter().map(|point| [point[(across + 1) % 3], point[(across + 2) % 3]]);
        earcut.earcut(flat, &[], corners);
        for triangle in corners.as_chunks_mut::<3>().0 {
            if facing(triangle.map(|corner| corner as usize)) < 0.0 {
                triangle.swap(1, 2);
            }
        }
        // Corners in a straight line yield no ears; triangles with no area stand in for them.
        corners.resize((count - 2) * 3, 0);
    }
}

pub fn too_many_corners(count: usize) -> String {
    format!("a face has {count} corners, over the limit of {MAX_CORNERS}")
}
