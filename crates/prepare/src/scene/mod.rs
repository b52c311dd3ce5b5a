//! Prepares 3D scenes, in these steps:
//!
//! 1. `gather` makes an item of each instance, and finds its `group`: the things that one draw call
//!    can show. On the way it picks a level of detail (`lod`), partitions skins (`skin`) and tests the
//!    item against the view (`cull`). A whole array of instances is one item, if a `survey` of it
//!    finds that it can be drawn as it is.
//! 2. `fit` chooses the near and far planes, and the view from the light that casts shadows.
//! 3. `order` finds whether sorting the translucent items is enough to blend them correctly.
//! 4. `sort` puts the items in drawing order, and makes a draw of each run from one group.

mod cull;
mod fit;
mod gather;
mod group;
mod lod;
mod marks;
mod order;
mod prepared;
mod skin;
mod sort;
mod survey;

pub use fit::Shadow;
pub use group::Group;
pub use order::UnorderedRegion;
pub use prepared::{Draw, Drawable, JointMatrix, MeshInstances, PreparedScene, Sphere};

use crate::ArrayPolicy;
use gather::Gatherer;
use glisk_paint::list::DrawList;
use glisk_paint::{Blend, Result};
use order::Order;
use prepared::SceneData;
use sort::Sorter;

#[derive(Default)]
pub(crate) struct ScenePreparer {
    /// The first `count` are in use. The rest are kept for their memory.
    scenes: Vec<SceneData>,
    count: usize,
    gatherer: Gatherer,
    sorter: Sorter,
}

impl ScenePreparer {
    /// Prepares the list's scene at `index`. Returns the index of the result, and the first error of
    /// any object that had to be left out.
    #[inline(never)]
    pub fn add_scene(
        &mut self,
        list: &DrawList,
        index: usize,
        blend: Blend,
        policy: ArrayPolicy,
    ) -> (usize, Result<()>) {
        if self.count == self.scenes.len() {
            self.scenes.push(SceneData::default());
        }
        let (scene, data) = (&list.scenes[index], &mut self.scenes[self.count]);
        self.count += 1;
        data.scene_index = index;
        let mut result = self.gatherer.gather(scene, &list.floats, policy, data);
        let items = &mut self.gatherer.items;
        data.shadow = scene.has_shadows.then(|| fit::fit_shadow(scene, data, items)).flatten();
        data.depth = fit::fit_depth(scene, &mut data.groups);
        data.meets_volumes =
            order::meets_volumes(scene, data, items) || crate::volume::are_mixed(scene);
        let order = order::required_order(scene, data, items, blend, policy);
        data.unordered =
            (order == Order::PerPixel).then(|| order::unordered_region(scene, data, items));
        data.sorted_by_depth = order == Order::FarToNear;
        if data.sorted_by_depth {
            result = result.and(marks::sort_translucent_points(scene, &list.floats, data));
        }
        self.sorter.sort(scene, items, order, data);
        (self.count - 1, result)
    }

    pub fn scene<'a>(&'a self, list: &'a DrawList, index: usize) -> PreparedScene<'a> {
        PreparedScene::new(list, &self.scenes[index])
    }

    /// Releases the frame's resources, and frees the memory that it had no use for.
    pub fn end_frame(&mut self) {
        self.scenes.truncate(std::mem::take(&mut self.count));
        self.scenes.iter_mut().for_each(SceneData::clear);
        self.gatherer.end_frame();
        self.sorter.end_frame();
    }
}
