//! The built-in programs: one source for each, in the style of GLSL ES 1.00, and a prelude that
//! fits it to the GL level. A variant compiles in only the features that a draw needs.

#[cfg(test)]
mod tests;
pub mod user;

use crate::device::Capabilities;
use glisk_paint::GlLevel;
use glisk_paint::list::{FieldDraw, NAN_VALUE, Page, SceneData};
use std::fmt::Write;

/// Copies of a mesh in one draw where there is no instancing: 96 of ES 2.0's 128 vertex uniforms.
pub const COPIES: usize = 24;

const COMMON: &str = include_str!("common.glsl");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Shapes,
    Marks,
    Spheres,
    Cubes,
    Mesh,
    Field,
    Fill,
}

impl Family {
    fn sources(self) -> &'static [&'static str] {
        const COVER: &str = include_str!("cover.glsl");
        const RAMP: &str = include_str!("ramp.glsl");
        const LENS: &str = include_str!("lens.glsl");
        const COLUMNS: &str = include_str!("columns.glsl");
        const LIGHT: &str = include_str!("light.glsl");
        const AXES: &str = include_str!("axes.glsl");
        match self {
            Self::Shapes => &[COVER, include_str!("shapes.glsl")],
            Self::Marks => &[COVER, RAMP, LENS, COLUMNS, include_str!("marks.glsl")],
            Self::Spheres => &[COVER, RAMP, LENS, COLUMNS, LIGHT, include_str!("spheres.glsl")],
            Self::Cubes => &[COVER, LENS, LIGHT, AXES, include_str!("cubes.glsl")],
            Self::Mesh => &[RAMP, LIGHT, AXES, include_str!("mesh.glsl")],
            Self::Field => &[include_str!("field.glsl")],
            Self::Fill => &[include_str!("fill.glsl")],
        }
    }
}

/// Declares an enum whose variants stand for names in GLSL.
macro_rules! glsl_names {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $glsl:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const NAMES: &[&str] = &[$($glsl),*];
        }
    };
}

glsl_names! {
    /// A `#define`. The first eight are in the order of `ShapeKind`.
    #[allow(dead_code, reason = "shape kinds are switched on by number")]
    Feature {
        Discs = "DISCS", Boxes = "BOXES", Roundeds = "ROUNDEDS", Glyphs = "GLYPHS", Images = "IMAGES",
        Triangles = "TRIANGLES", Patches = "PATCHES", Sectors = "SECTORS",
        OneKind = "ONE_KIND", Additive = "ADDITIVE", Shrunk = "SHRUNK", Unions = "UNIONS",
        Sprite = "SPRITE", Perspective = "PERSPECTIVE", Solid = "SOLID",
        Sizes = "SIZES", Colors = "COLORS", Values = "VALUES",
        Lines = "LINES", Arrows = "ARROWS", RoundEnds = "ROUND_ENDS", Hairlines = "HAIRLINES",
        Instanced = "INSTANCED", HalfCube = "HALF_CUBE", Copied = "COPIED", TwoSided = "TWO_SIDED", Mask = "MASK",
        VertexLit = "VERTEX_LIT", Upright = "UPRIGHT",
        Specular = "SPECULAR", Pbr = "PBR", PointLights = "POINT_LIGHTS", Shadow = "SHADOW",
        ColorMap = "COLOR_MAP", EmissionMap = "EMISSION_MAP", NormalMap = "NORMAL_MAP",
        OcclusionMap = "OCCLUSION_MAP", MetalMap = "METAL_MAP",
        Packed = "PACKED", Interpolate = "INTERPOLATE", Gaps = "GAPS", Samples = "SAMPLES",
        Averaged = "AVERAGED", Fade = "FADE", Straighten = "STRAIGHTEN", FragCoord = "FRAG_COORD",
    }
}

glsl_names! {
    /// A uniform that the renderer sets. Each program finds its own once, when it is linked.
    Uniform {
        Target = "glisk_target", Bounds = "glisk_bounds", Pixels = "glisk_pixels",
        Clip = "glisk_clip", Viewport = "glisk_viewport",
        Effect = "glisk_effect", FragOffset = "glisk_frag_offset",
        Atlas = "u_atlas", Texture0 = "u_texture0", Texture1 = "u_texture1", Texture2 = "u_texture2",
        Texture3 = "u_texture3", Texture4 = "u_texture4", Texels = "u_texels", UnionDepth = "u_union_depth",
        StopColors = "u_stop_colors", StopSpans = "u_stop_spans", Rows = "u_rows",
        Corner = "u_corner",
        Ramp = "u_ramp", Mapping = "u_mapping", NanColor = "u_nan_color", Cells = "u_cells",
        Lens = "u_lens", Depth = "u_depth", SolidFrom = "u_solid_from", Origin = "u_origin",
        Size = "u_size", Color = "u_color", Head = "u_head",
        Model = "u_model", View = "u_view", ModelView = "u_model_view", NormalMatrix = "u_normal_matrix",
        Projection = "u_projection", Instances = "u_instances", Joints = "u_joints",
        Lights = "u_lights", Up = "u_up", Sky = "u_sky", Ground = "u_ground", Finish = "u_finish",
        Emission = "u_emission", Strengths = "u_strengths", Maps = "u_maps",
        ShadowMap = "u_shadow_map", Shadow = "u_shadow", ShadowTexel = "u_shadow_texel",
    }
}

impl Uniform {
    pub const TEXTURES: [Self; 5] =
        [Self::Texture0, Self::Texture1, Self::Texture2, Self::Texture3, Self::Texture4];
}

/// Where each attribute is bound. No program for ES 2.0 goes past a Pi 3's eight.
pub mod location {
    /// A shape's first numbers, a mark's start, or a vertex's position.
    pub const FIRST: u32 = 0;
    /// A shape's second numbers, a mark's end, or a vertex's normal.
    pub const SECOND: u32 = 1;
    pub const COLOR: u32 = 2;
    /// A shape's third numbers, a mark's size, or a vertex's UV.
    pub const THIRD: u32 = 3;
    /// A shape's kind, or a vertex's second UV.
    pub const FOURTH: u32 = 4;
    /// A vertex's tangent, or the plane of a shape's gradient.
    pub const TANGENT: u32 = 5;
    /// A number to colour by, the last colour of a shape's gradient, or a vertex's joints.
    pub const VALUE: u32 = 6;
    /// A quad's corner, the number of a mesh's copy, a vertex's weights, or the first of an instance's four.
    pub const REPEAT: u32 = 7;

    #[rustfmt::skip]
    pub const NAMES: &[(u32, &str)] = &[
        (FIRST, "a_first"), (FIRST, "a_start"), (FIRST, "a_position"), (FIRST, "a_corner_data"),
        (SECOND, "a_second"), (SECOND, "a_end"), (SECOND, "a_normal"), (SECOND, "a_edges"),
        (COLOR, "a_color"), (THIRD, "a_third"), (THIRD, "a_size"), (THIRD, "a_uv"),
        (FOURTH, "a_kind"), (FOURTH, "a_second_uv"), (TANGENT, "a_tangent"), (VALUE, "a_value"),
        (TANGENT, "a_plane"), (VALUE, "a_last"), (VALUE, "a_joints"), (REPEAT, "a_weights"),
        (REPEAT, "a_corner"), (REPEAT, "a_copy"), (REPEAT, "a_instance0"),
        (REPEAT + 1, "a_instance1"), (REPEAT + 2, "a_instance2"), (REPEAT + 3, "a_instance3"),
    ];
}

/// One built-in program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub family: Family,
    /// A bit for each [`Feature`].
    pub features: u64,
    pub clip_bands: u8,
    pub textures: u8,
    pub stops: u8,
    pub lights: u8,
    /// The joints that pull on each vertex.
    pub pulls: u8,
}

impl Variant {
    pub fn new(family: Family) -> Self {
        Self { family, features: 0, clip_bands: 0, textures: 0, stops: 0, lights: 0, pulls: 0 }
    }

    pub fn with(self, feature: Feature, on: bool) -> Self {
        Self { features: self.features | u64::from(on) << feature as u32, ..self }
    }

    pub fn has(self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    fn feature_names(self) -> impl Iterator<Item = &'static str> {
        let bits = (0..).map(move |bit| self.features >> bit & 1 == 1);
        Feature::NAMES.iter().zip(bits).filter_map(|(name, on)| on.then_some(*name))
    }

    /// The vertex and fragment source.
    pub fn source(self, capabilities: &Capabilities) -> [String; 2] {
        let mut defines = String::new();
        let mut define = |name: &str, value: &dyn std::fmt::Display| {
            _ = writeln!(defines, "#define {name} {value}")
        };
        self.feature_names().for_each(|name| define(name, &1));
        define("GLISK_CLIP_BANDS", &self.clip_bands);
        define("GLISK_COVERING", &if self.has(Feature::Additive) { "0.0" } else { "1.0" });
        define("TEXTURES", &self.textures);
        define("STOPS", &self.stops);
        define("LIGHTS", &self.lights);
        define("PULLS", &self.pulls);
        define("JOINTS", &SceneData::MAX_JOINTS);
        define("COPIES", &COPIES);
        define("ATLAS_SIZE", &format_args!("{}.0", Page::SIZE));
        define("GAP_BELOW", &format_args!("({:.1})", (FieldDraw::NAN - FieldDraw::LIMIT) / 2.0));
        define("MASK_BELOW", &format_args!("({:.1})", (FieldDraw::NAN + FieldDraw::MASKED) / 2.0));
        define("NAN_BELOW", &format_args!("({:e})", NAN_VALUE / 2.0));
        let es2 = capabilities.level == GlLevel::Es2;
        define("FLAT", &if es2 { "" } else { "flat" });
        if capabilities.instancing {
            define("INSTANCING", &1);
        }
        if capabilities.fragment_depth {
            define("FRAG_DEPTH", &if es2 { "gl_FragDepthEXT" } else { "gl_FragDepth" });
        }
        let version = match capabilities.level {
            GlLevel::Gl3 => "330 core",
            GlLevel::Es3 => "300 es",
            GlLevel::Es2 => "100",
        };
        [Stage::Vertex, Stage::Fragment].map(|stage| {
            let depth = es2 && capabilities.fragment_depth && stage == Stage::Fragment;
            let extension = if depth { "#extension GL_EXT_frag_depth : enable\n" } else { "" };
            let translation = if es2 { "" } else { stage.translation() };
            let body = self.family.sources().concat();
            format!(
                "#version {version}\n{extension}{defines}{}{PRECISION}{translation}{COMMON}{body}",
                stage.define()
            )
        })
    }
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { family, clip_bands, textures, stops, lights, pulls, .. } = self;
        write!(
            f,
            "{family:?} with {clip_bands} clip bands, {textures} textures, {stops} stops, \
             {lights} lights, {pulls} pulls"
        )?;
        self.feature_names().try_for_each(|name| write!(f, ", {name}"))
    }
}

/// A driver with no high precision in fragments is refused at the start.
const PRECISION: &str = "\
#if defined(GL_ES) && !defined(GLISK_VERTEX)
precision highp float;
precision highp int;
precision highp sampler2D;
#endif
";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Vertex,
    Fragment,
}

impl Stage {
    fn define(self) -> &'static str {
        if self == Self::Vertex { "#define GLISK_VERTEX 1\n" } else { "" }
    }

    /// Lets GLSL ES 1.00 compile as a later version. `texture` is wrapped, since it may be the name
    /// of a user's uniform.
    fn translation(self) -> &'static str {
        match self {
            Self::Vertex => {
                "\
#define attribute in
#define varying out
vec4 glisk_texture(sampler2D map, vec2 uv) { return texture(map, uv); }
#define texture2D glisk_texture
#define texture2DLod textureLod
"
            }
            Self::Fragment => {
                "\
#define varying in
out vec4 glisk_fragment;
#define gl_FragColor glisk_fragment
#define gl_FragDepthEXT gl_FragDepth
vec4 glisk_texture(sampler2D map, vec2 uv) { return texture(map, uv); }
vec4 glisk_texture(sampler2D map, vec2 uv, float bias) { return texture(map, uv, bias); }
#define texture2D glisk_texture
#define texture2DProj textureProj
"
            }
        }
    }
}
