//! A mesh's edges, for wireframes.

use super::MeshData;
use crate::Marks;

/// Each edge once. In a mesh of `quads` every triangle starts with a diagonal, which is left out.
pub(super) fn lines(data: &MeshData, quads: bool) -> Marks {
    let sides = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]].into_iter().skip(usize::from(quads));
    let mut edges: Vec<[u32; 2]> =
        data.triangles().flat_map(sides).map(|[a, b]| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    edges.dedup();
    let [starts, ends] = [0, 1]
        .map(|end| edges.iter().map(|edge| data.positions[edge[end] as usize]).collect::<Vec<_>>());
    Marks::lines(&starts, &ends).expect("every edge has two ends")
}
