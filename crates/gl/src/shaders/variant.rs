//! The built-in programs, and the source of each variant of them.

use super::interface::glsl_names;
use super::layers::{LayerVariant, volume_fog_source};
use super::{constants, prelude};
use crate::device::{Device, ProgramSource, Stage};
use glisk_paint::GlLevel;
use std::fmt::{Display, Write};

/// A built-in shader, before its features are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Shapes,
    Polyline,
    Marks,
    Spheres,
    Cylinders,
    Cubes,
    Mesh,
    AmbientOcclusion,
    Volume,
    Field,
    Fullscreen,
    Mipmap,
    GpuArray,
    Export,
}

impl Family {
    fn sources(self) -> &'static [&'static str] {
        const BOUNDING_RECT: &str = include_str!("bounding_rect.glsl");
        const COLORMAP: &str = include_str!("colormap.glsl");
        const PROJECTION: &str = include_str!("projection.glsl");
        const MARK_ATTRIBUTES: &str = include_str!("mark_attributes.glsl");
        const LIGHTING: &str =
            concat!(include_str!("environment.glsl"), include_str!("lighting.glsl"));
        const AXES: &str = include_str!("axes.glsl");
        const FINITE: &str = include_str!("finite.glsl");
        const HEIGHT_MAP: &str = include_str!("height_map.glsl");
        const SCENE_OUTPUT: &str = include_str!("scene_output.glsl");
        const IMPOSTOR: &str = include_str!("impostor.glsl");
        const SPRITE_ARRAY: &str = include_str!("sprite_array.glsl");
        const TEXELS: &str = include_str!("texels.glsl");
        const UNION: &str = include_str!("union.glsl");
        match self {
            Self::Polyline => &[BOUNDING_RECT, UNION, include_str!("polyline.glsl")],
            Self::Shapes => {
                &[BOUNDING_RECT, UNION, FINITE, SPRITE_ARRAY, include_str!("shapes.glsl")]
            }
            Self::Marks => &[
                BOUNDING_RECT,
                COLORMAP,
                PROJECTION,
                SCENE_OUTPUT,
                MARK_ATTRIBUTES,
                include_str!("marks.glsl"),
            ],
            Self::Spheres => &[
                BOUNDING_RECT,
                COLORMAP,
                PROJECTION,
                LIGHTING,
                SCENE_OUTPUT,
                MARK_ATTRIBUTES,
                IMPOSTOR,
                include_str!("spheres.glsl"),
            ],
            Self::Cylinders => &[
                BOUNDING_RECT,
                COLORMAP,
                PROJECTION,
                LIGHTING,
                SCENE_OUTPUT,
                MARK_ATTRIBUTES,
                IMPOSTOR,
                include_str!("cylinders.glsl"),
            ],
            Self::Cubes => &[
                BOUNDING_RECT,
                PROJECTION,
                LIGHTING,
                AXES,
                SCENE_OUTPUT,
                crate::software::cubes::GLSL,
            ],
            Self::Mesh => &[
                COLORMAP,
                LIGHTING,
                AXES,
                FINITE,
                HEIGHT_MAP,
                SCENE_OUTPUT,
                include_str!("mesh.glsl"),
            ],
            Self::AmbientOcclusion => &[PROJECTION, include_str!("ambient_occlusion.glsl")],
            Self::Volume => &[PROJECTION, include_str!("volume.glsl")],
            Self::Field => &[include_str!("field.glsl")],
            Self::Fullscreen => &[include_str!("fullscreen.glsl")],
            Self::Mipmap => &[TEXELS, include_str!("mipmap.glsl")],
            Self::GpuArray => &[TEXELS, include_str!("gpu_array.glsl")],
            Self::Export => &[TEXELS, include_str!("export.glsl")],
        }
    }
}

glsl_names! {
    /// A `#define` that turns on part of a shader.
    Feature {
        // The kinds of record in a draw. Rects include lines, and rounded rectangles ellipses.
        Discs = "DISCS", Rects = "RECTS", RoundedRects = "ROUNDED_RECTS", Glyphs = "GLYPHS",
        Images = "IMAGES", Triangles = "TRIANGLES", Patches = "PATCHES", Sectors = "SECTORS",
        Masks = "MASKS",
        // Shapes: one kind only; all unrotated and at their own size; overlaps painted once.
        OneKind = "ONE_KIND", AxisAligned = "AXIS_ALIGNED", Unions = "UNIONS",
        // Any family. A scaled target has fewer pixels than the layer that it holds.
        Additive = "ADDITIVE", Opaque = "OPAQUE", ScaledTarget = "SCALED_TARGET",
        Sprite = "SPRITE", Perspective = "PERSPECTIVE",
        // Optional attributes.
        Sizes = "SIZES", Colors = "COLORS", Values = "VALUES",
        // Shapes and meshes: each sprite or instance is built from a bulk call's arrays.
        Arrays = "ARRAYS", OwnAxes = "OWN_AXES", OwnColors = "OWN_COLORS",
        // Marks, which are points unless these say otherwise.
        Lines = "LINES", Arrows = "ARROWS", RoundEnds = "ROUND_ENDS", Hairlines = "HAIRLINES",
        // Polylines, which also use `RoundEnds`.
        SquareEnds = "SQUARE_ENDS", RoundJoins = "ROUND_JOINS",
        // Meshes. A half cube is the three faces that point at the eye.
        Instanced = "INSTANCED", PseudoInstanced = "PSEUDO_INSTANCED", HalfCube = "HALF_CUBE",
        TwoSided = "TWO_SIDED", AlphaMask = "ALPHA_MASK", HeightMap = "HEIGHT_MAP",
        BaseColorMap = "BASE_COLOR_MAP", EmissionMap = "EMISSION_MAP", NormalMap = "NORMAL_MAP",
        OcclusionMap = "OCCLUSION_MAP", MetallicRoughnessMap = "METALLIC_ROUGHNESS_MAP",
        TransmissionMap = "TRANSMISSION_MAP",
        // A mesh whose alpha varies is drawn in two parts.
        OpaqueParts = "OPAQUE_PARTS", TranslucentParts = "TRANSLUCENT_PARTS",
        // Lighting.
        VertexLit = "VERTEX_LIT", Specular = "SPECULAR", Pbr = "PBR", PointLights = "POINT_LIGHTS",
        Shadow = "SHADOW", Environment = "ENVIRONMENT", Transmission = "TRANSMISSION", Fog = "FOG",
        // Ambient occlusion: a draw that it darkens, which may have soft edges or be of marks in
        // bulk; and its blur.
        AmbientOcclusion = "AMBIENT_OCCLUSION", Antialiased = "ANTIALIASED", Crowd = "CROWD",
        Blur = "BLUR",
        // A scene's ids and distances, in place of its colours. Marks in bulk use `Arrays`.
        Ids = "GLISK_IDS", OwnIds = "OWN_IDS",
        // Volumes, which also use `Interpolate` and `Gaps`; and what ends their rays.
        Maximum = "MAXIMUM", Logarithmic = "LOGARITHMIC", Nearest = "NEAREST", Lit = "LIT",
        Clipped = "CLIPPED", Occluded = "OCCLUDED", FromLayer = "FROM_LAYER", ToLayer = "TO_LAYER",
        Refining = "REFINING",
        // Fields. `Interpolate` filters in the shader. Gaps are NaN or masked cells.
        FixedPoint = "FIXED_POINT", Interpolate = "INTERPOLATE", Gaps = "GAPS", Averaged = "AVERAGED",
        Averaging = "AVERAGING",
        // Fullscreen draws.
        Textured = "TEXTURED", Resolve = "RESOLVE", Fade = "FADE", Unpremultiply = "UNPREMULTIPLY",
        FragCoordProbe = "FRAG_COORD_PROBE",
        // Draws into a texture's texels. Those of a GPU array also use `Colors` and `Values`.
        Premultiplied = "PREMULTIPLIED", Bytes = "BYTES", Measure = "MEASURE",
    }
}

const _: () = assert!(Feature::NAMES.len() <= u128::BITS as usize);

/// Identifies one built-in program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub family: Family,
    /// A bit for each [`Feature`].
    pub features: u128,
    /// Two for each rotated clip rectangle.
    pub clip_bands: u8,
    /// The textures that a batch of shapes samples.
    pub textures: u8,
    /// Gradient stops.
    pub stops: u8,
    pub lights: u8,
    /// The joints that influence each vertex. 0 if the mesh is not skinned.
    pub influences: u8,
    /// For a translucent draw that is ordered in each pixel.
    pub layering: Option<LayerVariant>,
    /// For a draw that volumes may be in front of: the layers at which their colour is known.
    pub fog_layers: Option<u8>,
}

impl Variant {
    pub fn new(family: Family) -> Self {
        Self {
            family,
            features: 0,
            clip_bands: 0,
            textures: 0,
            stops: 0,
            lights: 0,
            influences: 0,
            layering: None,
            fog_layers: None,
        }
    }

    /// Adds `feature` if `on`. It never removes one.
    pub fn with(self, feature: Feature, on: bool) -> Self {
        Self { features: self.features | u128::from(on) << feature as u32, ..self }
    }

    pub fn has(self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    fn feature_names(self) -> impl Iterator<Item = &'static str> {
        let bits = (0..).map(move |bit| self.features >> bit & 1 == 1);
        Feature::NAMES.iter().zip(bits).filter_map(|(name, on)| on.then_some(*name))
    }

    pub fn source(self, device: &Device) -> ProgramSource {
        let (capabilities, level) = (&device.capabilities, device.info.level);
        let es2 = level == GlLevel::Es2;
        let mut defines = constants::defines();
        let mut define =
            |name: &str, value: &dyn Display| _ = writeln!(defines, "#define {name} {value}");
        self.feature_names().for_each(|name| define(name, &1));
        define("TEXTURES", &self.textures);
        define("STOPS", &self.stops);
        define("LIGHTS", &self.lights);
        define("INFLUENCES", &self.influences);
        define("FLAT", &if es2 { "" } else { "flat" });
        if capabilities.instancing {
            define("INSTANCING", &1);
        }
        if capabilities.fragment_depth {
            define("FRAG_DEPTH", &if es2 { "gl_FragDepthEXT" } else { "gl_FragDepth" });
        }
        let conservative_depth = capabilities.conservative_depth
            && matches!(self.family, Family::Spheres | Family::Cylinders);
        if conservative_depth {
            define("CONSERVATIVE_DEPTH", &1);
        }
        let extension = if es2 && capabilities.fragment_depth {
            "#extension GL_EXT_frag_depth : enable\n"
        } else if conservative_depth {
            "#extension GL_ARB_conservative_depth : enable\n"
        } else {
            ""
        };
        let [vertex, fragment] = [Stage::Vertex, Stage::Fragment].map(|stage| {
            [
                format!("#version {}\n", prelude::version(level)).as_str(),
                if stage == Stage::Fragment { extension } else { "" },
                &defines,
                &prelude::common_defines(
                    stage,
                    self.clip_bands.into(),
                    self.has(Feature::Additive),
                ),
                prelude::PRECISION,
                if es2 { "" } else { prelude::translation(stage) },
                prelude::COMMON,
                &LayerVariant::source(self.layering),
                &volume_fog_source(self.fog_layers),
                &self.family.sources().concat(),
            ]
            .concat()
        });
        ProgramSource { vertex, fragment }
    }
}

impl Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { family, clip_bands, textures, stops, lights, influences, .. } = self;
        write!(
            f,
            "{family:?} with {clip_bands} clip bands, {textures} textures, {stops} stops, \
             {lights} lights, {influences} joint influences"
        )?;
        self.layering.iter().try_for_each(|layering| write!(f, ", {layering:?}"))?;
        self.fog_layers.iter().try_for_each(|layers| write!(f, ", fog at {layers} layers"))?;
        self.feature_names().try_for_each(|name| write!(f, ", {name}"))
    }
}
