//! The order in which a scene's volumes are blended.

use glisk_paint::list::{SceneDraw, VolumeDraw};
use glisk_paint::{Bounds, VolumeMode};

/// How many slabs are cut from volumes that pass through each other.
const MIXED_SLABS: usize = 32;

/// The part of a volume between two distances from the eye.
#[derive(Clone, Copy, Debug)]
pub struct Slab<'a> {
    /// The volume.
    pub volume: &'a VolumeDraw,
    /// The least and the greatest distance.
    pub depth: [f64; 2],
}

fn bounds(volume: &VolumeDraw) -> Bounds {
    Bounds::around(volume.corners())
}

fn is_mixed(scene: &SceneDraw, volume: &VolumeDraw) -> bool {
    let (own, others) =
        (bounds(volume), scene.volumes.iter().filter(|it| !std::ptr::eq(volume, *it)));
    // A maximum is one point of each ray, which every slab would have to find again.
    volume.mode == VolumeMode::Blend
        && others.map(bounds).any(|it| (it.min.cmplt(own.max) & it.max.cmpgt(own.min)).all())
}

/// Whether any of the scene's volumes may pass through another.
pub(crate) fn are_mixed(scene: &SceneDraw) -> bool {
    scene.volumes.iter().any(|volume| is_mixed(scene, volume))
}

/// Returns the volumes from far to near. Those that may pass through each other are cut into thin
/// slabs, which take turns.
pub fn slabs(scene: &SceneDraw) -> Vec<Slab<'_>> {
    let (mut mixed, apart): (Vec<_>, Vec<_>) =
        scene.volumes.iter().partition(|it| is_mixed(scene, it));
    let mut slabs =
        Vec::from_iter(apart.iter().map(|&volume| Slab { volume, depth: volume.depth() }));
    let all = mixed.iter().fold(Bounds::EMPTY, |all, volume| all.union(bounds(volume)));
    let plane = |index: usize| -all.max.z + all.size().z * index as f64 / MIXED_SLABS as f64;
    for index in 0..MIXED_SLABS {
        let depth = [plane(index), plane(index + 1)];
        let is_crossed =
            |volume: &&&VolumeDraw| volume.depth()[0] < depth[1] && volume.depth()[1] > depth[0];
        slabs.extend(mixed.iter().filter(is_crossed).map(|&volume| Slab { volume, depth }));
        // No volume is always in front.
        mixed.reverse();
    }
    slabs.sort_by(|a, b| (b.depth[0] + b.depth[1]).total_cmp(&(a.depth[0] + a.depth[1])));
    slabs
}
