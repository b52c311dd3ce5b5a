//! 3MF files: pictures of them, and their limits.

#[path = "../../../formats/tests/formats/three_mf_writer.rs"]
mod writer;

use crate::*;
use writer::*;

#[test]
fn a_mirrored_solid_stands_upright_in_its_colour() {
    let faces = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]
        .map(|[a, b, c]| format!("<triangle v1='{a}' v2='{b}' v3='{c}'/>"));
    let colors = "<m:colorgroup id='2'><m:color color='#FF0000'/></m:colorgroup>".to_owned();
    let resources = colors + &object("id='1' pid='2' pindex='0'", &faces.concat());
    let mirrored = "<item objectid='1' transform='-1 0 0 0 1 0 0 0 1 0 0 0'/>";
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.3mf",
        package(&document(&resources, mirrored).replace("millimeter", "inch"), &[]),
    );
    assert!(sandbox.succeed("info a.3mf").contains("unit        25.4 mm\n"));

    // From the front it is a right triangle, 2 wide and 4 high, with its upright side on the right.
    let image = sandbox.render("a.3mf --view front --orthographic");
    let [left, top, right, bottom] = extent(&image);
    assert!((bottom - top).abs_diff(2 * (right - left)) <= 3);
    assert!(is_red(image.pixel(right - 4, top + 30)) && !is_red(image.pixel(left + 4, top + 30)));
}

#[cfg(target_os = "linux")]
mod limits {
    use super::*;
    use crate::limits::assert_refused;

    #[track_caller]
    fn assert_model_refused(resources: &str, items: &str, words: &str) {
        assert_refused("a.3mf", package(&document(resources, items), &[]), words);
    }

    /// Rewrites the inflated size of an archive's only part, in both of its headers.
    fn declare_size(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
        let directory = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        for offset in [22, directory + 24] {
            archive[offset..offset + 4].copy_from_slice(&size.to_le_bytes());
        }
        archive
    }

    #[test]
    fn a_zip_bomb_is_not_inflated() {
        let bomb = archive(&[(ROOT, &vec![b' '; 200 << 20])]);
        let words = "a.3mf: 3D/3dmodel.model: the archive inflates to 200 MiB, over the limit";
        assert_refused("a.3mf", &bomb, words);
        assert_refused("a.3mf", declare_size(bomb.clone(), 1000), "damaged");
        // Padding raises the limit, but not the memory.
        let padded = [vec![0; 16 << 20], declare_size(bomb, 1 << 30)].concat();
        assert_refused("a.3mf", padded, "not enough memory");
    }

    #[test]
    fn entities_and_deep_nesting_are_refused() {
        let entity =
            |level| format!("<!ENTITY e{level} '{}'>", format!("&e{};", level + 1).repeat(10));
        let entities = String::from_iter((0..12).map(entity));
        let text = document(&object("id='1' name='&e0;'", TRIANGLE), ITEM);
        let text = text.replace("<model", &format!("<!DOCTYPE model [{entities}]><model"));
        assert_refused("a.3mf", package(&text, &[]), "line 2: 3MF forbids a DOCTYPE");
        assert_model_refused(&"<a>".repeat(1_000_000), ITEM, "limit of 64 deep");
    }

    #[test]
    fn components_that_loop_or_multiply_are_refused() {
        let cycle = assembly(1, &[2]) + &assembly(2, &[1]);
        assert_model_refused(&cycle, ITEM, "object 1 is a component of itself");
        let tree = |levels: usize, branches, triangles| {
            let assemblies = (1..=levels).map(|id| assembly(id, &vec![id + 1; branches]));
            let leaf = object(&format!("id='{}'", levels + 1), &TRIANGLE.repeat(triangles));
            String::from_iter(assemblies) + &leaf
        };
        assert_model_refused(&tree(90, 2, 1), ITEM, "limit of 1000000 nodes");
        assert_model_refused(&tree(5, 10, 1001), ITEM, "100100000 triangles, lines and points");
        assert_model_refused(&tree(20_000, 1, 1), ITEM, "limit of 100 deep");
    }

    #[test]
    fn a_package_of_too_many_things_is_refused() {
        let objects = (0..=100_000).map(|id| format!("<object id='{id}'/>"));
        assert_model_refused(&String::from_iter(objects), ITEM, "resources are over the limit");
        assert_model_refused("", &ITEM.repeat(1_000_001), "components are over the limit");
        let layers = "<m:multiproperties id='1' pids='1 2 3 4 5 6 7 8 9'/>";
        assert_model_refused(layers, ITEM, "9 layers are over the limit of 8");

        let bases = "<base displaycolor='#000000'/>".repeat(256);
        let groups = |ids: std::ops::Range<usize>| {
            let group = |id| format!("<basematerials id='{id}'>{bases}</basematerials>");
            let triangle = |index: usize| {
                TRIANGLE.replace("/>", &format!(" pid='{}' p1='{}'/>", index / 256, index % 256))
            };
            let triangles = String::from_iter((ids.start * 256..ids.end * 256).map(triangle));
            String::from_iter(ids.map(group)) + &object("id='1'", &triangles)
        };
        assert_model_refused(&groups(2..393), ITEM, "limit of 100000 meshes");
        assert_model_refused(&groups(2..3), &ITEM.repeat(4000), "limit of 1000000 parts");
    }
}
