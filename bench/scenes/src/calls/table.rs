//! The cases: what each draws, how much of it, and what each peer leaves out.

use super::Entry;
use super::Input::*;
use super::Likeness::{self, Absent, Less, Same};

const CALLS: [usize; 2] = [500, 10_000];
const DEAR: [usize; 2] = [100, 2_000];
const FEW: [usize; 2] = [10, 100];
const BULK: [usize; 2] = [5_000, 100_000];
const HALF: [usize; 2] = [10_000, 250_000];
const MANY: [usize; 2] = [10_000, 1_000_000];

const HARD: Likeness = Less("hard edges");
const NO_JOINS: Likeness = Less("hard edges, no joins");
const DISCS: Likeness = Less("hard edges: textured quads");
const UNLIT: Likeness = Less("unlit");
const SQUARES: Likeness = Less("hard squares for discs");
const MATT: Likeness = Less("no highlights");

macro_rules! calls {
    ($(#[doc = $work:literal] $call:ident $name:literal $input:ident $counts:expr, $raylib:expr, $macroquad:expr;)*) => {
        /// A drawing call, or a mix of them that is hard to batch.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Call {
            $(#[doc = $work] $call,)*
        }

        impl Call {
            /// Every case, in the order in which they are reported.
            pub const ALL: &[Self] = &[$(Self::$call,)*];

            pub(super) fn entry(self) -> Entry {
                match self {
                    $(Self::$call => Entry {
                        name: $name,
                        input: $input,
                        counts: $counts,
                        peers: [$raylib, $macroquad],
                        work: $work,
                    },)*
                }
            }
        }
    };
}

calls! {
    /// Discs of radius 2 to 14
    Circle "circle" Flat CALLS, HARD, HARD;
    /// Circles of radius 8, 2 wide
    CircleOutline "circle-outline" Flat CALLS, HARD, HARD;
    /// Ellipses of 20x12
    Ellipse "ellipse" Flat CALLS, HARD, HARD;
    /// Rectangles of 4x12 to 28x12
    Rect "rect" Flat CALLS, HARD, HARD;
    /// Outlines of 24x16, 2 wide
    RectOutline "rect-outline" Flat CALLS, HARD, HARD;
    /// Rectangles of 20x10, each in a turned scope
    TurnedRect "turned-rect" Flat CALLS, HARD, HARD;
    /// Rectangles of 30x16 with corners of radius 5
    RoundedRect "rounded-rect" Flat CALLS, HARD, HARD;
    /// Triangles about 12 across
    Triangle "triangle" Flat CALLS, HARD, HARD;
    /// Lines 1 wide and up to 170 long
    Line "line" Flat CALLS, HARD, HARD;
    /// Lines 5 wide with round caps
    RoundLine "round-line" Flat CALLS, HARD, HARD;
    /// Dashed lines 2 wide and up to 170 long
    DashedLine "dashed-line" Flat DEAR, HARD, HARD;
    /// Arrows 2 wide and up to 42 long
    Arrow "arrow" Flat CALLS, HARD, HARD;
    /// Arcs of radius 10, 2 wide
    Arc "arc" Flat CALLS, HARD, HARD;
    /// Sectors of radius 10
    Sector "sector" Flat CALLS, HARD, HARD;
    /// Rings between radii 6 and 10
    Ring "ring" Flat CALLS, HARD, HARD;
    /// Parts of those rings
    RingSector "ring-sector" Flat CALLS, HARD, HARD;
    /// Hexagons of radius 10
    ConvexPolygon "convex-polygon" Flat CALLS, HARD, HARD;
    /// Stars of ten corners, each of its own shape; the peers use earcut
    ConcavePolygon "concave-polygon" Flat CALLS, HARD, HARD;
    /// One jagged coast of that many corners; the peers use earcut
    LargePolygon "large-polygon" Coast [500, 20_000], HARD, HARD;
    /// Translucent outlines of stars, 2 wide
    PolygonOutline "polygon-outline" Flat DEAR, NO_JOINS, NO_JOINS;
    /// Filled paths of two cubic curves; the peers use earcut
    Path "path" Flat DEAR, HARD, HARD;
    /// Cubic curves, 2 wide
    Curve "curve" Flat DEAR, NO_JOINS, NO_JOINS;
    /// Squares of 20, each with its own gradient
    Gradient "gradient" Flat CALLS, HARD, HARD;
    /// Overlapping translucent discs of radius 250
    LargeTranslucent "large-translucent" Flat FEW, HARD, HARD;
    /// Tinted images of 16x16 from one texture
    Image "image" Flat CALLS, HARD, HARD;
    /// Images from 64 textures in turn; macroquad joins them in an atlas
    ManyTextures "many-textures" Flat CALLS, HARD, HARD;
    /// One texture of that many pixels, replaced in each frame
    ChangingTexture "changing-texture" Pixels MANY, Same, Same;
    /// Discs, each with its own clip
    Clips "clips" Flat CALLS, HARD, HARD;
    /// Discs, normal and additive in turn
    BlendModes "blend-modes" Flat CALLS, HARD, HARD;
    /// Images, each with another texture, clip and blend mode
    StateChanges "state-changes" Flat CALLS, HARD, HARD;
    /// Strings of 19 letters that change in each frame
    ChangingText "changing-text" Labels DEAR, Same, Same;
    /// Those strings, each at its own angle
    TurnedText "turned-text" Labels DEAR, Same, Same;
    /// Those strings in 24 sizes
    TextSizes "text-sizes" Labels DEAR, Same, Same;
    /// Discs, 99 in 100 of them off the screen
    Zoomed "zoomed" Flat BULK, HARD, HARD;
    /// Discs drawn into a layer that fades and is shown
    Layer "layer" Flat CALLS, HARD, HARD;
    /// Squares of 100 from a fragment shader, each with its own uniform
    Effect "effect" Flat [10, 500], Same, Same;
    /// Discs, then the whole frame read into memory
    Readback "readback" Flat [10, 1_000], HARD, HARD;

    /// Points of radius 1.5, coloured by value
    Points "points" Dots HALF, DISCS, DISCS;
    /// Points that do not change, under a moving view
    KeptPoints "kept-points" Dots HALF, DISCS, DISCS;
    /// Triangles that do not change, as one mesh under a moving view
    FlatMesh "flat-mesh" Flat BULK, Same, Same;
    /// Points, 99 in 100 of them off the screen
    ZoomedPoints "zoomed-points" Dots MANY, DISCS, DISCS;
    /// Lines from slices, 2 wide
    Lines "line-slices" Flat BULK, HARD, HARD;
    /// Arrows from slices, 2 wide
    Arrows "arrow-slices" Flat [5_000, 50_000], HARD, HARD;
    /// Turned sprites of 16x16
    Sprites "sprites" Flat [5_000, 50_000], HARD, HARD;
    /// One smooth polyline, 2 wide
    Polyline "polyline" Wave MANY, NO_JOINS, NO_JOINS;
    /// One noisy polyline, 1 wide
    NoisyPolyline "noisy-polyline" Signal BULK, NO_JOINS, NO_JOINS;
    /// The smooth polyline, mostly off the screen
    ZoomedPolyline "zoomed-polyline" Wave MANY, NO_JOINS, NO_JOINS;
    /// A grid of `f32` on a fixed colour scale
    FixedField "fixed-field" Grid [10_000, 4_000_000], Same, Same;
    /// A grid of `f64` whose range is found in each frame
    AutoField "auto-field" Grid MANY, Same, Same;
    /// A field on a curved grid
    MeshField "mesh-field" Grid HALF, Absent, Absent;
    /// Contour lines
    Contours "contours" Grid MANY, Absent, Absent;
    /// Contour lines on that curved grid
    MeshContours "mesh-contours" Grid HALF, Absent, Absent;
    /// A field with axes and a colour bar
    Figure "figure" Grid MANY, Absent, Absent;
    /// Arrows over a grid of vectors
    Quiver "quiver" Flow MANY, Absent, Absent;
    /// Streamlines
    Streamlines "streamlines" Flow MANY, Absent, Absent;
    /// A line chart of noise, with axes
    Chart "chart" Samples MANY, Absent, Absent;
    /// A strip chart that gains a sample in each frame
    StripChart "strip-chart" Samples MANY, Absent, Absent;

    /// Boxes of different proportions
    Cuboid "cuboid" Solid CALLS, UNLIT, UNLIT;
    /// Spheres about 40 pixels wide
    Sphere "sphere" Solid [50, 1_000], UNLIT, UNLIT;
    /// Upright cylinders
    Cylinder "cylinder" Solid DEAR, UNLIT, UNLIT;
    /// Upright cones
    Cone "cone" Solid DEAR, UNLIT, UNLIT;
    /// Solid arrows
    SolidArrow "solid-arrow" Solid DEAR, UNLIT, Absent;
    /// Tori about 25 pixels wide; the peers instance 256 triangles
    Torus "torus" Solid DEAR, MATT, MATT;
    /// Flat rings; the peers instance 32 triangles
    FlatRing "flat-ring" Solid DEAR, MATT, MATT;
    /// Icosahedra; the peers instance them
    Icosahedron "icosahedron" Solid CALLS, MATT, MATT;
    /// Octahedra; the peers instance them
    Octahedron "octahedron" Solid CALLS, MATT, MATT;
    /// Level squares
    Plane "plane" Solid CALLS, UNLIT, UNLIT;
    /// Triangles in space, a call each
    Triangle3d "triangle-3d" Solid CALLS, UNLIT, UNLIT;
    /// Triangles given vertex by vertex in one call
    Vertices "vertices" Solid BULK, UNLIT, UNLIT;
    /// Extruded stars, each of its own shape; the peers use earcut
    Prism "prism" Solid DEAR, UNLIT, UNLIT;
    /// Lines in space, 1 wide, a call each
    Line3d "line-3d" Solid CALLS, HARD, HARD;
    /// Ground grids of 22 lines, each with its axes
    GridAndAxes "grid-and-axes" Solid [10, 500], HARD, HARD;
    /// Words at places in space
    Label "label" Solid DEAR, Same, Same;
    /// Cubes in flat colours
    UnlitCubes "unlit-cubes" Solid CALLS, Same, Same;
    /// Cubes among three point lights
    LampCubes "lamp-cubes" Solid CALLS, UNLIT, UNLIT;
    /// Turned cubes with a texture
    TexturedCubes "textured-cubes" Solid CALLS, UNLIT, UNLIT;
    /// Translucent cubes; the peers sort them first
    TranslucentCubes "translucent-cubes" Solid CALLS, UNLIT, UNLIT;
    /// The edges of cubes
    WireCubes "wire-cubes" Solid DEAR, HARD, HARD;
    /// Cubes that cast shadows on each other and a floor
    ShadowedCubes "shadowed-cubes" Solid DEAR, Less("unlit, no shadows"), Less("unlit, no shadows");
    /// Cubes under a narrow view, most of them outside it
    ZoomedCubes "zoomed-cubes" Solid BULK, UNLIT, UNLIT;
    /// Rocks of 80 triangles, no two alike
    DifferentMeshes "different-meshes" Solid [100, 5_000], MATT, Less("light baked into the vertices");
    /// Octahedra from a custom shader, each with its own uniform
    Shaded "shaded" Solid DEAR, Same, Absent;
    /// Walking characters of 16,944 triangles; raylib skins them on the GPU
    Skinned "skinned" Solid [4, 100], Less("no highlights or glow"), Absent;
    /// One octahedron, instanced
    Instances "instances" Cloud BULK, MATT, MATT;
    /// A lit surface whose heights all change
    MovingSurface "moving-surface" Grid HALF, Absent, MATT;
    /// Points in space
    Points3d "points-3d" Cloud HALF, SQUARES, SQUARES;
    /// Lit spheres from a slice; the peers instance 80 triangles
    Spheres3d "sphere-slices" Cloud [2_000, 50_000], Less("faceted, no highlights"), Less("faceted, no highlights");
    /// Lines in space from slices, 1 wide
    Lines3d "line-slices-3d" Solid BULK, HARD, HARD;
    /// Arrows in space from slices, 1 wide
    Arrows3d "arrow-slices-3d" Solid [5_000, 50_000], Less("hard edges, open heads"), Less("hard edges, open heads");
    /// One curve in space, 1 wide
    Polyline3d "polyline-3d" Coil HALF, HARD, HARD;
}
