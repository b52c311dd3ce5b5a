//! The names of the uniforms and attributes through which Rust feeds the shaders.

use super::constants::map_slot;
use super::layers::LayerVariant;
use crate::device::{ProgramInterface, UniformSlot};

/// Starts every name that Glisk adds to a user's source.
pub const INTERNAL_PREFIX: &str = "glisk_";
/// Added to a user's name that is a keyword in a later GLSL, and removed from all that users read.
pub(super) const ALIAS_PREFIX: &str = "glisk_user_";

pub const INTERFACE: ProgramInterface = ProgramInterface {
    attributes: location::NAMES,
    uniforms: Uniform::NAMES,
    alias_prefix: ALIAS_PREFIX,
    internal_prefix: INTERNAL_PREFIX,
};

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
pub(super) use glsl_names;

glsl_names! {
    /// A uniform that the renderer sets. Its declaration in GLSL says what it holds.
    Uniform {
        // Every program, users' included.
        PixelToClip = "glisk_pixel_to_clip", FragToPixel = "glisk_frag_to_pixel",
        Scissor = "glisk_scissor", ClipBands = "glisk_clip_bands",
        TexelSize = "glisk_texel_size", DepthToDistance = "glisk_depth_to_distance",
        // Translucent draws, users' included.
        Layer0 = "glisk_layer0", Layer1 = "glisk_layer1", Layer2 = "glisk_layer2",
        Layer3 = "glisk_layer3", LayerSums = "glisk_layer_sums", LayerRange = "glisk_layer_range",
        // Draws that volumes may be in front of, users' included.
        OpaqueDepth = "glisk_opaque_depth", FogOpaque = "glisk_fog_opaque", FogRange = "glisk_fog_range",
        Fog0 = "glisk_fog0", Fog1 = "glisk_fog1", Fog2 = "glisk_fog2", Fog3 = "glisk_fog3",
        // Added to users' programs.
        Viewport = "glisk_viewport", EffectEdges = "glisk_effect_edges",
        FragOffset = "glisk_frag_offset",
        // Documented for users to declare.
        Model = "u_model", View = "u_view", ModelView = "u_model_view",
        NormalMatrix = "u_normal_matrix", Projection = "u_projection", Size = "u_size",
        // Several built-in programs.
        Texture0 = "u_texture0", Texture1 = "u_texture1", Texture2 = "u_texture2",
        Texture3 = "u_texture3", Texture4 = "u_texture4", Texture5 = "u_texture5",
        Color = "u_color", LocalOrigin = "u_local_origin",
        Colormap = "u_colormap", ValueMapping = "u_value_mapping", NanColor = "u_nan_color",
        // Shapes, fields and fullscreen draws.
        Atlas = "u_atlas", TextureInfo = "u_texture_info", UnionDepth = "u_union_depth",
        Masks = "u_masks",
        StopColors = "u_stop_colors", StopSpans = "u_stop_spans",
        TileSize = "u_tile_size", Bins = "u_bins", PixelToUv = "u_pixel_to_uv", Samples = "u_samples",
        // Arrays that are already on the GPU.
        Window = "u_window", Count = "u_count", Sentinels = "u_sentinels",
        // Arrays of sprites.
        SpriteToPixels = "u_sprite_to_pixels", SpriteSize = "u_sprite_size",
        SpriteSource = "u_sprite_source", SpriteBlend = "u_sprite_blend",
        // Polylines and marks.
        Stroke = "u_stroke",
        ViewToPixel = "u_view_to_pixel", DepthTerms = "u_depth_terms", Origin = "u_origin",
        MarkSize = "u_mark_size", ArrowHead = "u_arrow_head", OpaqueThreshold = "u_opaque_threshold",
        Id = "u_id",
        // Volumes.
        Voxels = "u_voxels", Bricks = "u_bricks", VolumeSize = "u_volume_size",
        CellThickness = "u_cell_thickness", March = "u_march", ClipPlanes = "u_clip_planes",
        // Meshes.
        Instances = "u_instances", Joints = "u_joints",
        GridPlacement = "u_grid_placement", GridSize = "u_grid_size",
        MapTransforms = "u_map_transforms", MapParams = "u_map_params",
        // Lighting.
        Lights = "u_lights", Up = "u_up", Sky = "u_sky", Ground = "u_ground",
        Material = "u_material", Emission = "u_emission",
        ShadowMap = "u_shadow_map", ShadowMatrix = "u_shadow_matrix", ShadowTexel = "u_shadow_texel",
        Environment = "u_environment", EnvironmentMatrix = "u_environment_matrix",
        AmbientOcclusion = "u_ambient_occlusion", OcclusionArea = "u_occlusion_area",
        OcclusionParams = "u_occlusion_params", Depth = "u_depth", BlurStep = "u_blur_step",
        FogColor = "u_fog_color", FogRamp = "u_fog_ramp",
    }
}

impl Uniform {
    /// By a material's map slot, or a batch's texture slot.
    pub const TEXTURES: [Self; map_slot::COUNT] = [
        Self::Texture0,
        Self::Texture1,
        Self::Texture2,
        Self::Texture3,
        Self::Texture4,
        Self::Texture5,
    ];
    /// From the nearest.
    pub const LAYERS: [Self; LayerVariant::MAX_LAYERS] =
        [Self::Layer0, Self::Layer1, Self::Layer2, Self::Layer3];
    /// For each of [`LAYERS`](Self::LAYERS).
    pub const FOGS: [Self; LayerVariant::MAX_LAYERS] =
        [Self::Fog0, Self::Fog1, Self::Fog2, Self::Fog3];
}

impl From<Uniform> for UniformSlot {
    #[inline]
    fn from(uniform: Uniform) -> Self {
        Self(uniform as usize)
    }
}

/// Attribute locations. Attributes that no program uses together share one, because a Raspberry
/// Pi 3 has only eight. Every program uses location 0, as some drivers require.
pub mod location {
    use crate::compat::quads::CORNER_LOCATION;

    // Meshes.
    pub const POSITION: u32 = 0;
    pub const NORMAL: u32 = 1;
    /// Shapes and marks use it too.
    pub const COLOR: u32 = 2;
    pub const UV: u32 = 3;
    pub const SECOND_UV: u32 = 4;
    pub const TANGENT: u32 = 5;
    /// The number to look up in a colormap. Marks use it too.
    pub const VALUE: u32 = 6;
    pub const JOINTS: u32 = 6;
    pub const WEIGHTS: u32 = 7;
    /// For pseudo-instancing.
    pub const COPY: u32 = 7;
    /// The first of four.
    pub const INSTANCE: u32 = 7;
    /// A height map's vertex and its neighbours, in the order of `MeshAttribute::Height`.
    pub const HEIGHTS: [u32; 7] = [0, 1, 2, 3, 4, 5, 11];

    // Shapes.
    pub const GEOMETRY_0: u32 = 0;
    pub const GEOMETRY_1: u32 = 1;
    pub const GEOMETRY_2: u32 = 3;
    pub const FLAGS: u32 = 4;
    pub const GRADIENT_PLANE: u32 = 5;
    pub const GRADIENT_END: u32 = 6;

    // Marks.
    pub const MARK_START: u32 = 0;
    pub const MARK_END: u32 = 1;
    pub const MARK_SIZE: u32 = 3;
    pub const MARK_ID: u32 = 4;

    // Polylines, which also use `MARK_START` and `MARK_END`.
    pub const PREVIOUS_VERTEX: u32 = 2;
    pub const NEXT_VERTEX: u32 = 3;

    // Arrays of sprites, which also use `MARK_START` and `MARK_SIZE`.
    pub const SPRITE_ANGLE: u32 = 1;
    pub const SPRITE_TINT: u32 = 2;

    // Single quads.
    pub const POSITION_UV: u32 = 0;
    pub const EDGE_DISTANCES: u32 = 1;

    #[rustfmt::skip]
    pub(super) const NAMES: &[(u32, &str)] = &[
        (POSITION, "a_position"), (NORMAL, "a_normal"), (COLOR, "a_color"), (UV, "a_uv"),
        (SECOND_UV, "a_second_uv"), (TANGENT, "a_tangent"), (VALUE, "a_value"),
        (JOINTS, "a_joints"), (WEIGHTS, "a_weights"), (COPY, "a_copy"),
        (INSTANCE, "a_instance0"), (INSTANCE + 1, "a_instance1"),
        (INSTANCE + 2, "a_instance2"), (INSTANCE + 3, "a_instance3"),
        (HEIGHTS[0], "a_height"), (HEIGHTS[1], "a_left"), (HEIGHTS[2], "a_right"),
        (HEIGHTS[3], "a_above"), (HEIGHTS[4], "a_below"),
        (HEIGHTS[5], "a_above_left"), (HEIGHTS[6], "a_below_right"),
        (GEOMETRY_0, "a_geometry0"), (GEOMETRY_1, "a_geometry1"), (GEOMETRY_2, "a_geometry2"),
        (FLAGS, "a_flags"), (GRADIENT_PLANE, "a_gradient_plane"), (GRADIENT_END, "a_gradient_end"),
        (MARK_START, "a_start"), (MARK_END, "a_end"), (MARK_SIZE, "a_size"), (MARK_ID, "a_id"),
        (PREVIOUS_VERTEX, "a_previous"), (NEXT_VERTEX, "a_next"),
        (SPRITE_ANGLE, "a_angle"), (SPRITE_TINT, "a_tint"),
        (POSITION_UV, "a_position_uv"), (EDGE_DISTANCES, "a_edge_distances"),
        (CORNER_LOCATION, "a_corner"),
    ];
}
