//! Compiles the built-in programs and draws with them, since a Pi's back end runs only at a draw.
//!
//! A family has every combination of its features tried if there are no more than `GLISK_VARIANTS`
//! (default 6). Otherwise it has the plainest, the fullest, and seeded ones up to that number.
//!
//! Every GL level must be there, unless `GLISK_TEST_LEVELS` lists fewer, as in `es3,es2`.

use super::Feature::*;
use super::{Family, Feature, Variant, location};
use crate::device::{
    Attribute, Blending, Component, Cover, Device, Raster, Source, Stream, TargetKind,
};
use glisk_display::Headless;
use glisk_paint::list::{Batch, Clip, SceneData};
use glisk_paint::{GlLevel, Gradient};

fn features(family: Family) -> &'static [Feature] {
    match family {
        Family::Shapes => &[
            Discs, Boxes, Roundeds, Glyphs, Images, Triangles, Patches, Sectors, Unions, Sprite,
            Upright,
        ],
        Family::Marks => &[
            Sprite,
            Perspective,
            Solid,
            Sizes,
            Colors,
            Values,
            Lines,
            Arrows,
            RoundEnds,
            Hairlines,
        ],
        Family::Spheres => {
            &[Sprite, Perspective, Solid, Sizes, Colors, Values, Specular, Pbr, PointLights, Shadow]
        }
        Family::Cubes => &[Specular],
        Family::Mesh => &[
            Perspective,
            Solid,
            Colors,
            Values,
            Copied,
            VertexLit,
            HalfCube,
            TwoSided,
            Mask,
            Specular,
            Pbr,
            PointLights,
            Shadow,
            ColorMap,
            EmissionMap,
            NormalMap,
            OcclusionMap,
            MetalMap,
        ],
        Family::Field => &[Interpolate, Gaps, Solid, Averaged],
        Family::Fill => &[ColorMap, Fade, Straighten, FragCoord],
    }
}

/// The variant with the features in `chosen`, as the passes would ask for it. `count` picks each
/// count, given the most.
fn variant(
    family: Family,
    chosen: u64,
    device: &Device,
    mut count: impl FnMut(usize) -> usize,
) -> Variant {
    let wanted = |feature| {
        features(family)
            .iter()
            .position(|other| *other == feature)
            .is_some_and(|bit| chosen >> bit & 1 == 1)
    };
    let quads_only = [Triangles, Patches, Unions, Lines].into_iter().any(wanted);
    let mut variant =
        features(family).iter().fold(Variant::new(family), |variant, &feature| match feature {
            Sprite => variant.with(Sprite, wanted(Sprite) && !quads_only),
            Copied if device.capabilities.instancing => variant.with(Instanced, wanted(Copied)),
            _ => variant.with(feature, wanted(feature)),
        });
    variant.clip_bands = 2 * count(Clip::MAX_TURNED) as u8;
    match family {
        Family::Shapes => {
            variant.textures = if wanted(Images) { count(Batch::TEXTURES).max(1) as u8 } else { 0 };
            // A gradient has at least its two ends.
            variant.stops =
                Some(count(Gradient::MAX_STOPS) as u8).filter(|&stops| stops > 1).unwrap_or(0);
            // A run always holds some kind of shape.
            let kinds = (chosen & 255).count_ones();
            variant.with(Discs, kinds == 0).with(OneKind, kinds <= 1)
        }
        Family::Spheres | Family::Mesh => {
            // A skinned mesh is drawn alone, and has no values.
            let skinned =
                family == Family::Mesh && ![Copied, VertexLit, Values].into_iter().any(wanted);
            let pulls = if skinned { count(4) as u8 } else { 0 };
            Variant { lights: count(SceneData::MAX_LIGHTS) as u8, pulls, ..variant }
        }
        Family::Cubes => {
            let variant = variant.with(Sprite, true).with(Perspective, true).with(VertexLit, true);
            Variant { lights: count(SceneData::MAX_LIGHTS) as u8, ..variant }
        }
        Family::Field => variant.with(Packed, !device.capabilities.float_textures),
        Family::Fill => variant.with(ColorMap, wanted(Fade) || wanted(Straighten)),
        Family::Marks => variant,
    }
}

#[test]
#[allow(unsafe_code)]
fn built_in_programs_compile_and_draw_at_every_level() {
    let most: u64 = std::env::var("GLISK_VARIANTS").map_or(6, |text| text.parse().unwrap());
    let mut tried = 0;
    let listed = std::env::var("GLISK_TEST_LEVELS").ok();
    let is_listed =
        |level: &GlLevel| listed.as_ref().is_none_or(|list| list.contains(level.name()));
    for level in GlLevel::ALL.into_iter().filter(is_listed) {
        let context = Headless::context(Some(level)).unwrap();
        // SAFETY: the context is current until the next one is made.
        let mut device =
            unsafe { Device::new(|name| context.proc_address(name), context.level()) }.unwrap();
        device.begin();
        device.create_target([4, 4], TargetKind::Color);
        device.set_raster(Raster::flat(Blending::Over));
        let mut random = fastrand::Rng::with_seed(7);
        for family in [
            Family::Shapes,
            Family::Marks,
            Family::Spheres,
            Family::Cubes,
            Family::Mesh,
            Family::Field,
            Family::Fill,
        ] {
            if family == Family::Cubes && !device.capabilities.instancing {
                continue;
            }
            let all = (1u64 << features(family).len()) - 1;
            for number in 0..most.min(all + 1) {
                let chosen = match number {
                    0 => all,
                    _ if all < most || number == 1 => number - 1,
                    _ => random.u64(..=all),
                };
                let variant = variant(family, chosen, &device, |most| {
                    if number == 0 { most } else { random.usize(..=most.min(3)) }
                });
                // Names the program that a driver's own complaints are about.
                eprintln!("{variant}");
                device.use_variant(variant).unwrap();
                let attributes = &[Attribute::new(location::FIRST, 4, Component::Float, 0)];
                let stream = Stream { source: Source::Bytes(&[0; 16]), stride: 16, attributes };
                let cover = if variant.has(Sprite) { Cover::Sprite } else { Cover::Quad };
                device.draw_elements(&[Some(stream)], 1, cover);
                device.check().unwrap_or_else(|error| panic!("{variant}: {error}"));
                tried += 1;
            }
        }
    }
    println!("{tried} programs");
    assert!(tried > 0, "GLISK_TEST_LEVELS names no level");
}
