//! `glisk info`, which needs no GL.

use crate::report::{Failure, print};
use crate::stage::{Contents, Field, Reading};
use glisk::Model;
use serde_json::{Value, json};
use std::path::PathBuf;

/// Print a model's counts, bounds, materials, animations and warnings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glisk info robot.glb
  glisk info part.stl --json | jq .triangles")]
pub struct Info {
    /// An OBJ, glTF, GLB, STL, PLY or npy file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let facts = match Contents::load(&self.file, &self.reading)? {
            Contents::Model(model) => model_facts(&model),
            Contents::Field(field) => field_facts(&field),
        };
        if self.json {
            return print(format_args!("{}\n", Value::from_iter(facts)));
        }
        print(facts.iter().map(|(name, value)| line(name, value)).collect::<String>())
    }
}

fn model_facts(model: &Model) -> Vec<(&'static str, Value)> {
    let (data, bounds) = (model.data(), model.bounds());
    vec![
        ("triangles", json!(model.triangle_count())),
        ("points", json!(model.point_count())),
        ("lines", json!(model.line_count())),
        ("min", json!(bounds.min.to_array())),
        ("max", json!(bounds.max.to_array())),
        ("size", json!(bounds.size().to_array())),
        ("materials", names(data.materials.iter().map(|(name, _)| name))),
        ("animations", names(data.clips.iter().map(|clip| &clip.name))),
        ("durations", data.clips.iter().map(|clip| clip.duration()).collect()),
        ("warnings", json!(data.warnings)),
    ]
}

fn field_facts(field: &Field) -> Vec<(&'static str, Value)> {
    let finite = || field.values.iter().copied().filter(|value| value.is_finite());
    vec![
        ("shape", json!([field.size[1], field.size[0]])),
        ("min", json!(finite().reduce(f64::min))),
        ("max", json!(finite().reduce(f64::max))),
    ]
}

/// What has no name goes by its number, which `--clip` takes too.
fn names<'a>(names: impl Iterator<Item = &'a String>) -> Value {
    let named = |(number, name): (usize, &String)| {
        if name.is_empty() { number.to_string() } else { name.clone() }
    };
    names.enumerate().map(named).collect()
}

fn line(name: &str, value: &Value) -> String {
    let plain = |value: &Value| match value {
        Value::String(text) => text.clone(),
        // Files hold single precision, so the digits beyond it are noise; map coordinates need more.
        Value::Number(number) if number.is_f64() => match number.as_f64().unwrap_or_default() {
            small if small.abs() < 1e4 => (small as f32).to_string(),
            large => format!("{large:.3}"),
        },
        other => other.to_string(),
    };
    let text = match value {
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => {
            let between = if name == "warnings" { "\n            " } else { ", " };
            items.iter().map(plain).collect::<Vec<_>>().join(between)
        }
        single => plain(single),
    };
    format!("{name:<12}{text}\n")
}
