//! The programs that are compared, and how one is run.

use std::path::Path;
use std::process::{Command, Stdio};

use bench_scenes::{Mode, Outcome, Result, Scene};

use crate::xvfb::Xvfb;

/// What a program's time means for the ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Glisk,
    /// A peer drawing with its usual calls; the fastest of these sets the ratio.
    Peer,
    /// A peer with textured quads for circles and instanced solids; shown but not counted.
    Expert,
}

#[derive(Debug, PartialEq)]
pub struct Program {
    pub name: &'static str,
    binary: &'static str,
    pub role: Role,
}

pub const PROGRAMS: &[Program] = &[
    Program { name: "glisk", binary: "bench-glisk", role: Role::Glisk },
    Program { name: "raylib", binary: "bench-raylib", role: Role::Peer },
    Program { name: "macroquad", binary: "bench-macroquad", role: Role::Peer },
    Program { name: "raylib-expert", binary: "bench-raylib", role: Role::Expert },
    Program { name: "macroquad-expert", binary: "bench-macroquad", role: Role::Expert },
];

impl Program {
    pub fn named(name: &str) -> Result<&'static Self> {
        PROGRAMS.iter().find(|program| program.name == name).ok_or_else(|| {
            let names: Vec<_> = PROGRAMS.iter().map(|program| program.name).collect();
            format!("there is no program `{name}`; choose from {}", names.join(", ")).into()
        })
    }

    pub fn draws(&self, scene: Scene) -> bool {
        self.role != Role::Expert || matches!(scene, Scene::Circles | Scene::Cubes | Scene::Spheres)
    }

    pub fn run(
        &self,
        scene: Scene,
        mode: Mode,
        screen: &Xvfb,
        binaries: &Path,
        pictures: &Path,
    ) -> Result<Outcome> {
        let binary = binaries.join(self.binary);
        let output = Command::new(&binary)
            .args([scene.to_string(), mode.to_string()])
            .arg(pictures.join(format!("{scene}-{}.png", self.name)))
            .args((self.role == Role::Expert).then_some("--expert"))
            .env("DISPLAY", &screen.display)
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET")
            .stderr(Stdio::inherit())
            .output()
            .map_err(|error| format!("cannot run {}: {error}", binary.display()))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        Outcome::find(&printed)
            .filter(|_| output.status.success())
            .ok_or_else(|| format!("failed ({})\n{printed}", output.status).into())
    }
}
