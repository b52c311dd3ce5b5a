//! `glisk info`: describes a model or an array, without using GL.

use crate::asset::{Asset, Field, LoadOptions};
use crate::report::{Failure, print};
use glisk::{Model, Volume};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Print a model's counts, bounds, materials, animations and warnings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glisk info robot.glb
  glisk info part.stl --json | jq .triangles")]
pub struct Info {
    /// An OBJ, glTF, GLB, STL, PLY, 3MF or npy file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    load_options: LoadOptions,
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let entries = match Asset::load(&self.file, &self.load_options)? {
            Asset::Model(model) => model_entries(&model),
            Asset::Field(field) => field_entries(&field),
            Asset::Volume(volume) => volume_entries(&volume),
        };
        if self.json {
            return print(format_args!("{}\n", Value::from_iter(entries)));
        }
        print(entries.iter().map(|(name, value)| line(name, value)).collect::<String>())
    }
}

fn model_entries(model: &Model) -> Vec<(&'static str, Value)> {
    let (data, bounds) = (model.data(), model.bounds());
    let mut entries = vec![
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
    ];
    if let Some(meters) = data.meters_per_unit {
        entries.insert(6, ("unit", json!(format!("{} mm", (meters * 1e3) as f32))));
    }
    entries
}

fn field_entries(field: &Field) -> Vec<(&'static str, Value)> {
    let finite = || field.values.iter().copied().filter(|value| value.is_finite());
    vec![
        ("shape", json!([field.size[1], field.size[0]])),
        ("min", json!(finite().reduce(f64::min))),
        ("max", json!(finite().reduce(f64::max))),
    ]
}

fn volume_entries(volume: &Volume) -> Vec<(&'static str, Value)> {
    let ([x, y, z], end) = (volume.size(), |end: usize| json!(volume.range().map(|it| it[end])));
    vec![("shape", json!([z, y, x])), ("min", end(0)), ("max", end(1))]
}

/// Lists names, with the index in place of an empty one. `--clip` accepts that index too.
fn names<'a>(names: impl Iterator<Item = &'a String>) -> Value {
    let named = |(number, name): (usize, &String)| {
        if name.is_empty() { number.to_string() } else { name.clone() }
    };
    names.enumerate().map(named).collect()
}

fn line(name: &str, value: &Value) -> String {
    let format_value = |value: &Value| match value {
        Value::String(text) => text.clone(),
        // Model files hold `f32`, so further digits are noise. Large values, such as map
        // coordinates, need more digits and get three decimals.
        Value::Number(number) if number.is_f64() => match number.as_f64().unwrap_or_default() {
            small if small.abs() < 1e4 => (small as f32).to_string(),
            large => format!("{large:.3}"),
        },
        other => other.to_string(),
    };
    let text = match value {
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => {
            let separator = if name == "warnings" { "\n            " } else { ", " };
            items.iter().map(format_value).collect::<Vec<_>>().join(separator)
        }
        single => format_value(single),
    };
    format!("{name:<12}{text}\n")
}
