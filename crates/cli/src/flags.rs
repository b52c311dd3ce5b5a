//! The flags that every command shares: one for each `GLISK_*` variable.

use crate::report::Failure;
use clap::{Arg, ArgMatches, ValueHint, value_parser};
use glisk::{DisplayKind, Recorder, Setting, Settings};
use std::ffi::OsString;

/// Whether the flag may be given without a value, which means "on".
fn is_switch(setting: &Setting) -> bool {
    matches!(setting.name, "stats" | "fullscreen" | "smooth" | "scaled")
}

pub fn shared() -> impl Iterator<Item = Arg> {
    Settings::ALL.iter().map(|setting| {
        let flag = Arg::new(setting.name)
            .long(setting.name.replace('_', "-"))
            .value_name(setting.values)
            .value_parser(value_parser!(OsString))
            .help(setting.help)
            .help_heading("Shared options (--size stands for the variable GLISK_SIZE, and so on)")
            .global(true);
        match setting.name {
            "output" => flag.short('o').value_hint(ValueHint::AnyPath),
            "time" | "calibration" => flag.allow_hyphen_values(true),
            _ if is_switch(setting) => {
                flag.num_args(0..=1).require_equals(true).default_missing_value("on")
            }
            _ => flag,
        }
    })
}

/// Turns `--stats overlay` into `--stats=overlay`, and leaves `--stats cube` as two arguments.
pub fn join_switch_values(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for argument in arguments {
        let takes = |last: &&mut OsString| {
            Settings::ALL.iter().filter(|setting| is_switch(setting)).any(|setting| {
                **last == *format!("--{}", setting.name)
                    && setting.values.split('|').any(|value| argument == value)
            })
        };
        match joined.last_mut().filter(takes) {
            Some(last) => last.extend(["=".into(), argument]),
            None => joined.push(argument),
        }
    }
    joined
}

/// Sets the frame count to 1 if the output is a still picture and no count was given. Commands with
/// an endless loop call this, so that the window does not warn that the loop was cut short.
pub fn default_to_one_frame() -> glisk::Result<()> {
    let Settings { output, frames, display, .. } = Settings::from_env()?;
    let headless = matches!(display, DisplayKind::Auto | DisplayKind::Headless);
    if headless && frames.is_none() && output.is_some_and(|path| !Recorder::is_film(path)) {
        Settings::set_variable("frames", "1")?;
    }
    Ok(())
}

/// Makes each flag that was given override its `GLISK_*` variable.
pub fn apply(matches: &ArgMatches) -> Result<(), Failure> {
    for Setting { name, .. } in Settings::ALL {
        if let Some(value) = matches.get_one::<OsString>(name) {
            Settings::set_variable(name, value).map_err(|error| {
                Failure::Usage(format!(
                    "--{}",
                    error.to_string().replacen(name, &name.replace('_', "-"), 1)
                ))
            })?;
        }
    }
    Ok(())
}
