//! Runs of triangles to meshes: one vertex for each distinct position, texture coordinate and
//! normal that a material uses.

use super::faces::Corners;
use super::pools::Pools;
use crate::model::vertices::{NONE, gather};
use glisk_paint::MeshData;
use glisk_paint::glam::Vec2;
use std::f32::consts::PI;

/// Triangles that follow one another with the same state.
pub struct Run {
    pub corners: Corners,
    pub material: Option<usize>,
    /// `None` before any `s` statement, and 0 after `s off`.
    pub smoothing: Option<u32>,
}

/// Where a run's normals come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shading {
    Given,
    Flat,
    /// Smooth within each smoothing group, at any angle.
    Grouped,
    /// The file does not say, so the angle between faces decides.
    Creased,
}

impl Run {
    pub fn shading(&self) -> Shading {
        match self.smoothing {
            _ if !self.corners.normals.is_empty() => Shading::Given,
            None => Shading::Creased,
            Some(0) => Shading::Flat,
            Some(_) => Shading::Grouped,
        }
    }
}

/// Finds vertices through a chain for each position, which beats hashing because chains are short
/// and neighbouring faces use neighbouring positions.
pub struct Assembler {
    /// Each position's latest vertex.
    latest: Vec<u32>,
    /// Each vertex's position.
    positions: Vec<u32>,
    /// Each vertex's other two numbers, and the position's vertex before it.
    links: Vec<([u32; 2], u32)>,
}

/// A chain is searched this far. Beyond it a vertex is repeated, which is harmless, whereas
/// searching on would take quadratic time at the tip of a huge fan.
const LONGEST_SEARCH: usize = 64;

impl Assembler {
    pub fn new(pools: &Pools) -> Self {
        Self { latest: vec![NONE; pools.positions.len()], positions: Vec::new(), links: Vec::new() }
    }

    #[inline]
    fn vertex(&mut self, position: u32, key: [u32; 2]) -> u32 {
        let latest = &mut self.latest[position as usize];
        let mut vertex = *latest;
        for _ in 0..LONGEST_SEARCH {
            match self.links.get(vertex as usize) {
                Some(link) if link.0 == key => return vertex,
                Some(link) => vertex = link.1,
                None => break,
            }
        }
        self.links.push((key, *latest));
        *latest = self.positions.len() as u32;
        self.positions.push(position);
        *latest
    }

    /// Gives normals to the runs that are smooth and have none, looking at all of them together.
    /// Left to each mesh, the light would jump wherever a texture has a seam or a material ends.
    pub fn add_normals(&mut self, runs: &mut [Run], pools: &mut Pools) {
        for shading in [Shading::Grouped, Shading::Creased] {
            let alike: Vec<&Run> = runs.iter().filter(|run| run.shading() == shading).collect();
            if alike
                .iter()
                .all(|run| run.corners.uvs.is_empty() && run.material == alike[0].material)
            {
                continue;
            }
            let whole = self.mesh(&alike, pools, false);
            let computed = whole.compute_normals();
            let indices =
                if computed.indices.is_empty() { whole.indices } else { computed.indices };
            let mut indices = indices.into_iter().map({
                let first = pools.normals.len() as u32;
                move |index| first + index
            });
            pools.normals.extend(computed.normals);
            for Run { corners, .. } in runs.iter_mut().filter(|run| run.shading() == shading) {
                corners.normals.extend(indices.by_ref().take(corners.positions.len()));
            }
        }
    }

    /// One mesh from runs that are shaded alike. `textured` keeps the texture coordinates.
    pub fn mesh(&mut self, runs: &[&Run], pools: &Pools, textured: bool) -> MeshData {
        let shading = runs[0].shading();
        let mut indices =
            Vec::with_capacity(runs.iter().map(|run| run.corners.positions.len()).sum());
        for Run { corners, smoothing, .. } in runs {
            let uvs = if textured { &corners.uvs[..] } else { &[] };
            indices.extend(corners.positions.iter().enumerate().map(|(corner, &position)| {
                let normal = corners.normals.get(corner).copied().or(*smoothing);
                self.vertex(
                    position,
                    [uvs.get(corner).copied().unwrap_or(NONE), normal.unwrap_or(0)],
                )
            }));
        }
        let positions = gather(&pools.positions, &self.positions);
        let colors = gather(&pools.colors, &self.positions);
        let mut mesh = MeshData { positions, colors, indices, ..MeshData::default() };
        let keys = self.links.iter().map(|link| link.0.map(|index| index as usize));
        if keys.clone().any(|[uv, _]| uv < pools.uvs.len()) {
            mesh.uvs =
                keys.clone().map(|[uv, _]| pools.uvs.get(uv).map_or(Vec2::Y, |uv| *uv)).collect();
        }
        match shading {
            Shading::Given => {
                mesh.normals = keys.map(|[_, normal]| pools.normals[normal]).collect()
            }
            Shading::Flat => mesh.crease_angle = 0.0,
            Shading::Grouped => mesh.crease_angle = PI,
            Shading::Creased => {}
        }
        self.positions.drain(..).for_each(|position| self.latest[position as usize] = NONE);
        self.links.clear();
        mesh
    }
}
