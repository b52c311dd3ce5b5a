//! Runs the built `glisk` executable, as its users do.

mod batch;
mod demos;
mod dialects;
mod films;
mod info;
#[cfg(target_os = "linux")]
mod light;
mod limits;
mod models;
mod names;
mod render;
mod screens;
mod three_mf;
mod usage;
#[cfg(target_os = "linux")]
mod view;

use glisk::{Color, Image, Load};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A box 2 wide (x), 1 high (y) and 4 deep (z), whose front face alone is red.
const BOX: &str = "mtllib box.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nv 0 0 4\nv 2 0 4\nv 2 1 4\nv 0 1 4\n\
    f 4 3 2 1\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf 4 1 5 8\nusemtl front\nf 5 6 7 8\n";
const CHARACTER: &[u8] = include_bytes!("../../src/demos/character.glb");

/// A temporary working folder that holds only `box.obj`, `box.mtl` and `astronaut.glb`.
struct Sandbox(tempfile::TempDir);

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("box.obj", BOX);
        sandbox.write("box.mtl", "newmtl front\nKd 1 0 0\n");
        sandbox.write("astronaut.glb", CHARACTER);
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Prepares `program` to run in this folder, with no display and no `GLISK_*` variables.
    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        glisk::Settings::ALL.iter().for_each(|setting| _ = command.env_remove(setting.variable()));
        command
    }

    /// `line` is split at spaces; a `+` stands for a space within an argument.
    fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_glisk"));
        command.args(line.split_whitespace().map(|argument| argument.replace('+', " ")));
        command
    }

    fn run(&self, line: &str) -> Outcome {
        self.command(line).into()
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    fn fail(&self, line: &str, status: i32, words: &[&str]) {
        let Outcome { status: actual, stderr, .. } = self.run(line);
        assert!(
            actual == Some(status) && words.iter().all(|word| stderr.contains(word)),
            "{line}: {actual:?} {stderr}"
        );
    }

    fn image(&self, name: &str) -> Image {
        Image::load(self.path(name)).unwrap()
    }

    /// Renders a picture of 200x200 pixels.
    #[track_caller]
    fn render(&self, line: &str) -> Image {
        self.succeed(&format!("render --size 200x200 -o out.png {line}"));
        self.image("out.png")
    }
}

impl From<Command> for Outcome {
    fn from(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

/// Returns the left, top, right and bottom of the pixels that differ from the corner's colour.
fn extent(image: &Image) -> [u32; 4] {
    let [width, height] = image.size();
    let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    all.filter(|&(x, y)| image.pixel(x, y) != image.pixel(0, 0)).fold(
        [width, height, 0, 0],
        |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        },
    )
}

fn count(image: &Image, matches: impl Fn(Color) -> bool) -> usize {
    image.pixels().iter().filter(|&&pixel| matches(pixel)).count()
}

fn is_red(color: Color) -> bool {
    color.r > 100 && color.g < color.r / 2 && color.b < color.r / 2
}

fn npy(shape: &str, values: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), values]
        .concat()
}

/// Polls `ready` until it returns a value, for at most twenty seconds.
#[track_caller]
fn wait_for<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    for _ in 0..400 {
        if let Some(found) = ready() {
            return found;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("it never happened")
}
