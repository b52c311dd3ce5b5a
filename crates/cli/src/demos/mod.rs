//! The demos. Each is one file that would compile as a program of its own, natively or for a browser.

/// A demo's name, description and `main` function.
type Entry = (&'static str, &'static str, fn() -> glisk::Result<()>);

macro_rules! demos {
    ($($name:literal $module:ident $about:literal,)*) => {
        $(pub mod $module;)*
        pub const DEMOS: &[Entry] = &[$(($name, $about, $module::main),)*];
    };
}

// The first is the default.
demos! {
    "flow" flow "A live vortex street behind a cylinder",
    "shapes" shapes "Every 2D shape, stroke style, text and image",
    "character" character "A skinned glTF model playing its clips",
    "dashboard" dashboard "Instruments for a small touch panel, fed from standard input",
    "solids" solids "Every 3D solid, the lights and the materials",
    "materials" materials "Metal, plastic and glass, from polished to matt",
    "molecule" molecule "A gold nanoparticle in balls and sticks, with occlusion and fog",
    "coral" coral "Reaction-diffusion in 3D, as a volume and as an isosurface",
    "galaxy" galaxy "200,000 orbiting stars, with trails, labels and picking",
    "triangle" triangle "A vertex and a fragment shader",
    "square" square "Four vertices and six indices",
    "spin" spin "A square rotated by a matrix uniform",
    "cube" cube "A spinning cube, with the GL driver and the frame rate",
    "two-cubes" two_cubes "Two cubes to drag with the mouse or a finger",
    "immediate" immediate "A triangle given vertex by vertex",
    "textured-cube" textured_cube "A cube of 24 vertices with a BMP on one face",
    "icosahedron" icosahedron "A headlight, and a triangle lit on both sides",
    "octahedron" octahedron "Shader files that reload on save",
}
