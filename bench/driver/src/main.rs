//! Runs the built benchmark programs in turn on one virtual screen and reports their times.
//! It must not know how any of them draws. `scripts/bench` builds everything and starts it.

mod options;
mod programs;
mod report;
mod xvfb;

use std::process::ExitCode;

use bench_scenes::Result;

use options::Options;
use report::Row;
use xvfb::Xvfb;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bench: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let Some(options) = Options::parse(std::env::args_os().skip(1))? else {
        print!("{}", include_str!("usage.txt"));
        return Ok(());
    };
    // The programs are built beside the driver, in target/release.
    let driver = std::env::current_exe()?;
    let binaries = driver.parent().ok_or("cannot find the driver's folder")?;
    let pictures = binaries.with_file_name("frames");
    std::fs::create_dir_all(&pictures).map_err(|e| format!("{}: {e}", pictures.display()))?;
    let screen = Xvfb::start()?;

    let mut rows = Vec::new();
    for &mode in &options.modes {
        for &scene in &options.scenes {
            let mut row = Row { scene, mode, times: Vec::new() };
            for &program in options.programs.iter().filter(|program| program.draws(scene)) {
                let outcome = program
                    .run(scene, mode, &screen, binaries, &pictures)
                    .map_err(|error| format!("{} {scene} {mode}: {error}", program.name))?;
                eprintln!("{scene:<10}{mode:<7}{:<17}{outcome}", program.name);
                row.times.push((program, outcome.ms));
            }
            rows.push(row);
        }
    }
    eprintln!("Each program's frames are in {}\n", pictures.display());
    let report =
        if options.json { report::json(&rows) } else { report::table(&rows, &options.programs) };
    println!("{report}");
    Ok(())
}
