//! The command line.

use std::ffi::OsString;

use bench_scenes::{Mode, Result, Scene};
use lexopt::prelude::*;

use crate::programs::{PROGRAMS, Program};

pub struct Options {
    pub scenes: Vec<Scene>,
    pub modes: Vec<Mode>,
    pub programs: Vec<&'static Program>,
    pub json: bool,
}

impl Options {
    /// Gives `None` if help was asked for.
    pub fn parse(args: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Option<Self>> {
        let (mut scenes, mut modes, mut programs) = (Vec::new(), Vec::new(), Vec::new());
        let mut json = false;
        let mut parser = lexopt::Parser::from_args(args);
        while let Some(argument) = parser.next()? {
            match argument {
                Value(name) => scenes.push(name.string()?.parse()?),
                Long("mode") => modes.push(parser.value()?.string()?.parse()?),
                Long("only") => programs.push(Program::named(&parser.value()?.string()?)?),
                Long("json") => json = true,
                // scripts/bench has already acted on it.
                Long("no-build") => {}
                Short('h') | Long("help") => return Ok(None),
                _ => return Err(format!("{}; see --help", argument.unexpected()).into()),
            }
        }
        Ok(Some(Self {
            scenes: chosen_or_all(scenes, Scene::SCORED),
            modes: chosen_or_all(modes, [Mode::Frame, Mode::Submit]),
            programs: chosen_or_all(programs, PROGRAMS),
            json,
        }))
    }
}

/// A choice that was repeated counts once, or it would weigh double in the means.
fn chosen_or_all<T: PartialEq>(chosen: Vec<T>, all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for choice in chosen {
        if !distinct.contains(&choice) {
            distinct.push(choice);
        }
    }
    if distinct.is_empty() { all.into_iter().collect() } else { distinct }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_narrow_the_run() {
        let all = Options::parse([""; 0]).unwrap().unwrap();
        assert_eq!((all.scenes.len(), all.modes.len(), all.programs.len()), (10, 2, 5));
        let args = ["text", "--mode", "submit", "text", "--only", "raylib", "--json"];
        let some = Options::parse(args).unwrap().unwrap();
        assert_eq!((some.scenes, some.modes), (vec![Scene::Text], vec![Mode::Submit]));
        assert_eq!(some.programs, [Program::named("raylib").unwrap()]);
        assert!(some.json && !all.json);
    }

    #[test]
    fn errors_name_the_bad_argument() {
        for args in [&["wrong"][..], &["--mode", "wrong"], &["--only", "wrong"], &["--wrong"]] {
            assert!(Options::parse(args).err().unwrap().to_string().contains("wrong"));
        }
    }
}
