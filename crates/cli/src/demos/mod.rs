//! `glisk demo`. Each demo is one file that would compile as a program of its own.

use crate::report::{Failure, print};
use clap::builder::{PossibleValue, PossibleValuesParser};

/// A demo's name, description and `main` function.
type Entry = (&'static str, &'static str, fn() -> glisk::Result<()>);

macro_rules! demos {
    ($($name:literal $module:ident $about:literal,)*) => {
        $(pub mod $module;)*
        const DEMOS: &[Entry] = &[$(($name, $about, $module::main),)*];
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

/// Run a demo
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glisk demo                             the default demo, in a window
  glisk demo character -o walk.gif       five seconds of film, with no display
  glisk demo character --gl es2 --stats  as on a Raspberry Pi 3, with frame times")]
pub struct Demo {
    /// The demo to run
    #[arg(default_value = DEMOS[0].0, value_parser = names())]
    name: String,
    /// Print the demos' names, one per line
    #[arg(long)]
    list: bool,
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        DEMOS.iter().map(|&(name, about, _)| PossibleValue::new(name).help(about)),
    )
}

impl Demo {
    pub fn run(self) -> Result<(), Failure> {
        if self.list {
            return print(DEMOS.iter().map(|demo| format!("{}\n", demo.0)).collect::<String>());
        }
        crate::flags::default_to_one_frame()?;
        let mut chosen = DEMOS.iter().filter(|demo| demo.0 == self.name);
        Ok(chosen.try_for_each(|(_, _, main)| main())?)
    }
}
