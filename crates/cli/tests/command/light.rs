//! Translucency, glass, environments and ambient occlusion in `glisk render`.

use crate::*;

/// A red square at 80% opacity, and then a blue one behind it.
const LAYERS: &[u8] = include_bytes!("../samples/layers-near-first.glb");
/// A red square behind clear glass.
const GLASS: &[u8] = include_bytes!("../samples/glass.glb");

#[test]
fn the_nearer_layer_is_on_top_and_glass_shows_what_is_behind() {
    let sandbox = Sandbox::new();
    sandbox.write("layers.glb", LAYERS);
    sandbox.write("glass.glb", GLASS);
    let middle =
        |name| sandbox.render(&format!("{name} --view front --transparent")).pixel(100, 100);
    let Color { r, g, b, a } = middle("layers.glb");
    assert!(r.abs_diff(212) <= 1 && b.abs_diff(43) <= 1 && (g, a) == (0, 245), "{r} {g} {b} {a}");
    assert!(is_red(middle("glass.glb")));
}

#[test]
fn an_environment_lights_a_model_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("glass.glb", GLASS);
    // One pixel, of 128 / 256 * 2^(127 - 128) in each channel.
    sandbox.write("dim.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x7f");
    // Light of 0.25, less the 0.01 that tone mapping takes, is 134 in sRGB. The glass passes 98% of that.
    let red = sandbox.render("glass.glb --view front --environment dim.hdr").pixel(100, 100).r;
    assert!(red.abs_diff(134) <= 4, "{red}");

    sandbox.write("flat.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    // Its grey reflects 60% of the light: 0.15, which less the 0.03 that tone mapping takes is 97.
    let gray = sandbox.render("flat.obj --view front --environment dim.hdr").pixel(100, 100).g;
    assert!(gray.abs_diff(97) <= 4, "{gray}");

    sandbox.write("cut.hdr", "#?RADIANCE\n");
    sandbox.fail("render glass.glb --environment cut.hdr", 1, &["cut.hdr"]);
    let panorama = std::fs::read(sandbox.path("out.png")).unwrap();
    sandbox.fail("render glass.glb --environment out.png -o out.png", 1, &["out.png"]);
    assert!(std::fs::read(sandbox.path("out.png")).unwrap() == panorama);
}

#[test]
fn occlusion_is_on_for_a_cloud_with_no_colours_unless_a_flag_says_otherwise() {
    let sandbox = Sandbox::new();
    let groove = (0..=255u8).flat_map(|x| (0..=255).map(move |z| [x, x.abs_diff(128), z]));
    sandbox.write("cloud.npy", npy("(65536, 3)", Vec::from_iter(groove).as_flattened()));
    sandbox.write("corner.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\n");
    for (name, default) in [("cloud.npy", "--occlusion"), ("corner.obj", "--occlusion=off")] {
        let render = |flag: &str| sandbox.render(&format!("{flag} {name}"));
        let light = |flag| render(flag).pixels().iter().map(|it| u64::from(it.g)).sum::<u64>();
        assert!(light("--occlusion") + 10_000 < light("--occlusion=off"), "{name}");
        assert!(render("") == render(default), "{name}");
    }
}
