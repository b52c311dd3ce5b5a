//! The options that `view` and `render` share.

use clap::ValueEnum;
use clap::builder::BoolishValueParser;
use glisk::glam::DVec3;
use glisk::{Color, ColorScale, Colormap, Environment, Load};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

const BACKGROUND: Color = Color::hex(0x464c59);

/// How a model or an array is shown.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct ViewOptions {
    /// front, back, left, right, top, bottom, or AZIMUTH,ELEVATION in degrees [default: 30,20]
    #[arg(long, value_name = "ANGLE", value_parser = parse_angles, allow_hyphen_values = true)]
    pub view: Option<[f64; 2]>,
    /// The axis that points up: x, y, z, -x, -y or -z [default: z for STL, 3MF and a 3D array, otherwise y]
    #[arg(long, value_name = "AXIS", value_parser = parse_axis, allow_hyphen_values = true)]
    pub up: Option<DVec3>,
    /// The animation to play: a name, an index, "all" or "none"; --time picks the moment [default:
    /// 0]
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,
    /// The background, as a CSS colour such as white or #203040
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// Leave the background transparent
    #[arg(long, conflicts_with = "background")]
    transparent: bool,
    /// Draw only the triangles' edges
    #[arg(long)]
    pub wireframe: bool,
    /// Draw a grid on the ground
    #[arg(long)]
    pub grid: bool,
    /// Darken creases and hollows [default: on for a point cloud that has no colours]
    #[arg(long, value_name = "on|off", num_args = 0..=1, require_equals = true, default_missing_value = "on", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub occlusion: Option<bool>,
    /// A panorama, such as a .hdr file, for physically based materials to reflect [default: a studio]
    #[arg(long, value_name = "FILE")]
    pub environment: Option<PathBuf>,
    #[arg(skip)]
    loaded_environment: Arc<OnceLock<Environment>>,
    /// Use an orthographic (parallel) projection
    #[arg(long)]
    pub orthographic: bool,
    /// The field of view across the picture's shorter side
    #[arg(long, value_name = "DEGREES", default_value = "30", value_parser = parse_fov)]
    pub fov: f64,
    /// The camera's position, instead of framing the model automatically
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_numbers::<3>, allow_hyphen_values = true, conflicts_with = "view")]
    pub eye: Option<[f64; 3]>,
    /// The point that --eye looks at [default: the model's centre]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_numbers::<3>, allow_hyphen_values = true, requires = "eye")]
    pub target: Option<[f64; 3]>,
    /// Show this image on the model, instead of its own textures
    #[arg(long, value_name = "FILE")]
    pub texture: Option<PathBuf>,
    /// The radius of points [default: chosen from the point count]
    #[arg(long, value_name = "PIXELS", value_parser = parse_point_radius)]
    pub point_radius: Option<f64>,
    #[command(flatten)]
    pub load_options: LoadOptions,
    /// The colour map of an array, or of a point cloud that has no colours
    #[arg(long, value_name = "NAME", default_value = "viridis")]
    pub cmap: Colormap,
    /// The values at the ends of an array's colour bar [default: its minimum and maximum]
    #[arg(long, value_name = "MIN,MAX", value_parser = parse_numbers::<2>, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    /// Show the surfaces on which a 3D array has these values, instead of a volume
    #[arg(long, value_name = "LEVEL,...", value_delimiter = ',', allow_hyphen_values = true)]
    pub isosurface: Vec<f64>,
    /// Show the greatest value along each ray through a 3D array, instead of blending them
    #[arg(long, conflicts_with = "isosurface")]
    pub maximum: bool,
    /// The sides of a 3D array's cells [default: 1,1,1]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_spacing)]
    pub spacing: Option<[f64; 3]>,
}

/// How a file is read.
#[derive(Clone, clap::Args)]
pub struct LoadOptions {
    /// How to interpret an N x 3 array [default: points]
    #[arg(long = "as", value_name = "KIND")]
    pub kind: Option<ArrayKind>,
    /// Also read materials, textures and buffers from this folder; may be repeated
    #[arg(long, value_name = "FOLDER")]
    pub search: Vec<PathBuf>,
}

/// How a `.npy` file is interpreted.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ArrayKind {
    Field,
    Points,
}

impl ViewOptions {
    pub fn background(&self) -> Color {
        if self.transparent { Color::TRANSPARENT } else { self.background.unwrap_or(BACKGROUND) }
    }

    /// Returns a colour for text and lines that contrasts with the background.
    pub fn ink(&self) -> Color {
        match self.background() {
            Color { a: 0, .. } => Color::GRAY,
            background if background.is_light() => Color::hex(0x20242b),
            _ => Color::hex(0xdfe3ea),
        }
    }

    /// Reads the panorama once for all the models, since blurring it takes a while.
    pub fn load_environment(&self) -> glisk::Result<Option<Environment>> {
        if let (Some(path), None) = (&self.environment, self.loaded_environment.get()) {
            _ = self.loaded_environment.set(Environment::load(path)?);
        }
        Ok(self.loaded_environment.get().cloned())
    }

    pub fn scale(&self) -> ColorScale {
        match self.range {
            Some([min, max]) => ColorScale::new(self.cmap.clone(), min..=max),
            None => ColorScale::auto(self.cmap.clone()),
        }
    }
}

fn parse_numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or(format!("expected {N} numbers, with commas between"))
}

fn parse_in_range(text: &str, min: f64, max: f64) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or(format!("expected a number from {min} to {max}"))
}

fn parse_fov(text: &str) -> Result<f64, String> {
    parse_in_range(text, 1.0, 170.0)
}

fn parse_point_radius(text: &str) -> Result<f64, String> {
    parse_in_range(text, 0.05, 250.0)
}

fn parse_spacing(text: &str) -> Result<[f64; 3], String> {
    let sides = parse_numbers(text)?;
    let are_valid = sides.iter().all(|side| (1e-12..=1e12).contains(side));
    are_valid.then_some(sides).ok_or("expected three numbers from 1e-12 to 1e12".into())
}

fn parse_angles(text: &str) -> Result<[f64; 2], String> {
    Ok(match text.to_lowercase().as_str() {
        "front" => [0.0, 0.0],
        "back" => [180.0, 0.0],
        "left" => [-90.0, 0.0],
        "right" => [90.0, 0.0],
        "top" => [0.0, 90.0],
        "bottom" => [0.0, -90.0],
        _ => parse_numbers(text).ok().filter(|[_, elevation]| elevation.abs() <= 90.0).ok_or(
            "expected front, back, left, right, top, bottom, or degrees such as 30,20 with an elevation from -90 to 90",
        )?,
    })
}

fn parse_axis(text: &str) -> Result<DVec3, String> {
    let text = text.to_lowercase();
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let axis = ["x", "y", "z"].iter().position(|&name| name == text.trim_start_matches(['+', '-']));
    axis.map(|axis| DVec3::AXES[axis] * sign).ok_or("expected x, y, z, -x, -y or -z".into())
}
