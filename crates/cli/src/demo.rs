//! `glisk demo`.

use crate::demos::DEMOS;
use crate::report::{Failure, print};
use clap::builder::{PossibleValue, PossibleValuesParser};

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
