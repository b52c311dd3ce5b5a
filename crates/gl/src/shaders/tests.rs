//! Compiles the built-in programs and draws with them: a Pi's compiler back end runs only at a
//! draw.
//!
//! If a family has at most `GLISK_VARIANTS` (default 6) combinations of features, all are tried.
//! Otherwise that many are: no features, all features, and seeded random combinations.

use super::Feature::*;
use super::layers::{LayerVariant, Step, Tail};
use super::{Family, Feature, INTERFACE, Variant, location};
use crate::device::tests::at_every_level;
use crate::device::{
    Attribute, Blending, Component, Device, PipelineState, PrimitiveMode, Stream, TargetDescriptor,
};
use glisk_paint::list::{Clip, SceneDraw};
use glisk_paint::{GlLevel, Gradient};
use glisk_prepare::limits;

fn features(family: Family) -> &'static [Feature] {
    match family {
        Family::Shapes => &[
            Discs,
            Rects,
            RoundedRects,
            Glyphs,
            Images,
            Triangles,
            Patches,
            Sectors,
            Masks,
            Unions,
            Sprite,
            AxisAligned,
            Arrays,
            Sizes,
            OwnAxes,
            OwnColors,
        ],
        Family::Marks => &[
            Sprite,
            Perspective,
            Opaque,
            Sizes,
            Colors,
            Values,
            Lines,
            Arrows,
            RoundEnds,
            Hairlines,
            AmbientOcclusion,
            Antialiased,
            Fog,
            Ids,
            OwnIds,
        ],
        Family::Spheres | Family::Cylinders => &[
            Sprite,
            Perspective,
            Opaque,
            Sizes,
            Colors,
            Values,
            Specular,
            Pbr,
            PointLights,
            Shadow,
            Environment,
            Transmission,
            AmbientOcclusion,
            Antialiased,
            Fog,
            Ids,
            OwnIds,
        ],
        Family::Polyline => &[RoundEnds, SquareEnds, RoundJoins, Unions],
        Family::Cubes => &[Specular],
        Family::Mesh => &[
            Perspective,
            Opaque,
            Colors,
            Values,
            PseudoInstanced,
            VertexLit,
            HalfCube,
            TwoSided,
            AlphaMask,
            HeightMap,
            Arrays,
            OwnAxes,
            OwnColors,
            Specular,
            Pbr,
            PointLights,
            Shadow,
            Environment,
            Transmission,
            AmbientOcclusion,
            Antialiased,
            Fog,
            BaseColorMap,
            EmissionMap,
            NormalMap,
            OcclusionMap,
            MetallicRoughnessMap,
            TransmissionMap,
            OpaqueParts,
            TranslucentParts,
            Ids,
        ],
        Family::Volume => &[
            Perspective,
            Maximum,
            Logarithmic,
            Nearest,
            Interpolate,
            Gaps,
            Lit,
            Clipped,
            Refining,
            Occluded,
            FromLayer,
            ToLayer,
            Fog,
        ],
        Family::AmbientOcclusion => &[Perspective, Blur],
        Family::Field => &[Interpolate, Gaps, Opaque, Averaged, Averaging],
        Family::Fullscreen => &[Textured, Fade, Unpremultiply, FragCoordProbe],
        Family::Mipmap => &[Premultiplied],
        Family::GpuArray => &[Colors, Values, Premultiplied, Bytes, Measure],
        Family::Export => &[],
    }
}

const LAYER_STEPS: [Step; 5] =
    [Step::Peel, Step::Absorb, Step::Cover, Step::Attenuate, Step::Accumulate];

/// None for a `number` of 0, and otherwise that step with the most layers.
fn layering(device: &Device, number: usize) -> Option<LayerVariant> {
    let (layers, tail) =
        if device.info.level == GlLevel::Es2 { (2, Tail::Bytes) } else { (4, Tail::Floats) };
    Some(LayerVariant { step: LAYER_STEPS[number.checked_sub(1)?], layers, tail: Some(tail) })
}

/// The variant with the features in `chosen`, as the passes would ask for it. `count` picks each
/// count, given its maximum.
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
    let quads_only =
        [Triangles, Patches, Unions, Lines].into_iter().any(wanted) || family == Family::Cylinders;
    let layering =
        matches!(family, Family::Marks | Family::Spheres | Family::Cylinders | Family::Mesh)
            .then(|| layering(device, count(LAYER_STEPS.len())))
            .flatten();
    let has_volumes = device.info.level != GlLevel::Es2;
    let shows_ids = wanted(Ids) && layering.is_none() && has_volumes;
    let fog_layers = features(family)
        .contains(&Ids)
        .then(|| count(LayerVariant::MAX_LAYERS + 1).checked_sub(1))
        .flatten()
        .filter(|_| has_volumes && !shows_ids);
    // The passes leave out maps where there are too few texture units.
    let others =
        [Shadow, Environment, AmbientOcclusion, Values].into_iter().filter(|&it| wanted(it));
    let mut samplers = others.count() + layering.map_or(0, |it| usize::from(it.layers) + 1);
    samplers += fog_layers.map_or(0, |layers| 2 + 2 * layers);
    let mut variant =
        features(family).iter().fold(Variant::new(family), |variant, &feature| match feature {
            Sprite => variant.with(Sprite, wanted(Sprite) && !quads_only),
            Ids | OwnIds => variant.with(feature, wanted(feature) && shows_ids),
            Averaging => {
                variant.with(Averaging, wanted(Averaging) && device.info.level == GlLevel::Gl3)
            }
            BaseColorMap | EmissionMap | NormalMap | OcclusionMap | MetallicRoughnessMap
            | TransmissionMap => {
                samplers += usize::from(wanted(feature));
                variant.with(feature, wanted(feature) && samplers <= device.max_samplers())
            }
            // Physically based materials are always lit in each pixel.
            Pbr | Environment | Transmission => {
                variant.with(feature, wanted(feature) && wanted(Pbr) && !wanted(VertexLit))
            }
            // A height map has no colours.
            HeightMap => variant.with(
                HeightMap,
                wanted(HeightMap) && !wanted(Colors) && device.capabilities.instancing,
            ),
            Arrays => variant.with(Arrays, wanted(Arrays) && device.capabilities.instancing),
            PseudoInstanced if device.capabilities.instancing => {
                variant.with(Instanced, wanted(PseudoInstanced))
            }
            _ => variant.with(feature, wanted(feature)),
        });
    variant.layering = layering;
    variant.fog_layers = fog_layers.map(|layers| layers as u8);
    variant.clip_bands = 2 * count(Clip::MAX_ROTATED) as u8;
    match family {
        Family::Shapes => {
            variant.textures =
                if wanted(Images) { count(limits::TEXTURES_PER_BATCH).max(1) as u8 } else { 0 };
            // A gradient has at least its two ends.
            variant.stops =
                Some(count(Gradient::MAX_STOPS) as u8).filter(|&stops| stops > 1).unwrap_or(0);
            // A run always holds some kind of shape.
            let kinds = (chosen & 511).count_ones();
            variant.with(Discs, kinds == 0).with(OneKind, kinds <= 1)
        }
        Family::Spheres | Family::Cylinders | Family::Mesh => {
            // A skinned mesh is drawn alone, and has no values.
            let skinned = family == Family::Mesh
                && ![PseudoInstanced, VertexLit, Values, HeightMap].into_iter().any(wanted);
            let influences = if skinned { count(limits::INFLUENCES_PER_VERTEX) as u8 } else { 0 };
            Variant { lights: count(SceneDraw::MAX_LIGHTS) as u8, influences, ..variant }
        }
        Family::Cubes => {
            let variant = variant.with(Sprite, true).with(Perspective, true).with(VertexLit, true);
            Variant { lights: count(SceneDraw::MAX_LIGHTS) as u8, ..variant }
        }
        Family::Field => variant.with(FixedPoint, !device.capabilities.float_textures),
        Family::Fullscreen => variant.with(Textured, wanted(Fade) || wanted(Unpremultiply)),
        Family::Marks
        | Family::AmbientOcclusion
        | Family::Volume
        | Family::Polyline
        | Family::Mipmap
        | Family::GpuArray
        | Family::Export => variant,
    }
}

#[test]
fn built_in_programs_compile_and_draw_at_every_level() {
    let max: u64 = std::env::var("GLISK_VARIANTS").map_or(6, |text| text.parse().unwrap());
    let mut tried = 0;
    at_every_level(|device| {
        device.create_target(TargetDescriptor::with_size([4, 4])).unwrap();
        device.set_pipeline(PipelineState::for_2d(Blending::Over));
        let mut random = fastrand::Rng::with_seed(7);
        for family in [
            Family::Shapes,
            Family::Marks,
            Family::Spheres,
            Family::Cylinders,
            Family::AmbientOcclusion,
            Family::Volume,
            Family::Polyline,
            Family::Cubes,
            Family::Mesh,
            Family::Field,
            Family::Fullscreen,
            Family::Mipmap,
            Family::GpuArray,
            Family::Export,
        ] {
            let is_used = match family {
                Family::Cubes | Family::Volume | Family::Mipmap => {
                    device.info.level != GlLevel::Es2
                }
                Family::GpuArray | Family::Export => device.info.level == GlLevel::Gl3,
                _ => true,
            };
            if !is_used {
                continue;
            }
            let all = (1u64 << features(family).len()) - 1;
            for number in 0..max.min(all + 1) {
                let chosen = match number {
                    0 => all,
                    _ if all < max || number == 1 => number - 1,
                    _ => random.u64(..=all),
                };
                let variant = variant(family, chosen, device, |max| {
                    if number == 0 { max } else { random.usize(..=max.min(5)) }
                });
                // Shows which program any message from the driver is about.
                eprintln!("{variant}");
                let program = device.create_program(&variant.source(device), INTERFACE).unwrap();
                device.use_program(program);
                let attributes = &[Attribute::new(location::POSITION, 4, Component::Float, 0)];
                let stream = Stream::of(&[[0.0f32; 4]], attributes);
                let mode =
                    if variant.has(Sprite) { PrimitiveMode::Sprite } else { PrimitiveMode::Quad };
                device.draw_primitives(&[Some(stream)], 1, mode);
                device.check_errors().unwrap_or_else(|error| panic!("{variant}: {error}"));
                tried += 1;
            }
        }
    });
    println!("{tried} programs");
}
