//! The `glisk` command, as a library so that the Python package can provide it too. It uses only
//! Glisk's public API.
#![forbid(unsafe_code)]

mod asset;
mod bench;
mod calibrate;
mod demo;
mod demos;
mod doctor;
mod flags;
mod info;
mod render;
mod report;
mod view;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use report::Failure;
use std::ffi::OsString;

/// View and render 3D models and NumPy arrays, and run Glisk's demos.
#[derive(Parser)]
#[command(
    name = "glisk",
    bin_name = "glisk",
    version,
    args_override_self = true,
    after_help = "Examples:
  glisk demo                           watch a fluid simulation
  glisk view robot.glb                 orbit a model and play its clips
  glisk render part.stl -o part.png    make a picture, with no display
  glisk info scan.ply --json           counts and bounds, for scripts"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Demo),
    View(view::View),
    Render(render::Render),
    Info(info::Info),
    Bench(bench::Bench),
    Doctor(doctor::Doctor),
    Calibrate(calibrate::Calibrate),
    /// Print a shell's completion script
    #[command(after_help = "Example:
  glisk completions bash > ~/.local/share/bash-completion/completions/glisk")]
    Completions {
        /// The shell to write the script for
        shell: clap_complete::Shell,
    },
}

/// Runs the command, and returns its exit status: 0 for success, 1 for a failure or 2 for wrong
/// usage.
///
/// `arguments` begins with the program's name. Flags override the `GLISK_*` variables for the whole
/// process until this function returns.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let arguments = arguments.into_iter().map(Into::into);
    glisk::Settings::with_scoped_variables(|| dispatch(arguments))
        .map_or_else(Failure::report, |()| 0)
}

fn dispatch(arguments: impl Iterator<Item = OsString>) -> Result<(), Failure> {
    let mut definition = Cli::command().args(flags::shared());
    let matches = definition.try_get_matches_from_mut(flags::join_switch_values(arguments))?;
    flags::apply(&matches)?;
    match Cli::from_arg_matches(&matches)?.command {
        Command::Demo(demo) => demo.run(),
        Command::View(view) => view.run(),
        Command::Render(render) => render.run(),
        Command::Info(info) => info.run(),
        Command::Bench(bench) => bench.run(),
        Command::Doctor(doctor) => doctor.run(),
        Command::Calibrate(calibrate) => calibrate.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut definition, "glisk", &mut script);
            report::print(String::from_utf8_lossy(&script))
        }
    }
}
