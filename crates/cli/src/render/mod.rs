//! `glisk render`: pictures and films, with no display.

mod batch;
mod naming;
mod plan;
mod sheet;
mod shot;

use crate::report::Failure;
use crate::stage::{Inputs, Look};
use glisk::{Offscreen, PendingFile, Recorder, Result, Save, Settings};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shot::{Order, Shot};
use std::path::{Path, PathBuf};

const PICTURE_SIZE: [u32; 2] = [1024, 768];
const FILM_SIZE: [u32; 2] = [640, 480];
const THUMBNAIL_SIZE: [u32; 2] = [512, 512];

/// Make a picture, a film or a folder of thumbnails, with no display
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glisk render part.stl -o part.png --size 2000x1500 --transparent
  glisk render robot.glb --clip walk --time 0.4 --view left -o step.png
  glisk render robot.glb --clip walk -o walk.mp4
  glisk render scan.ply --turntable -o scan.gif
  glisk render prints/ -o thumbnails/ --sheet prints.png
  glisk render pressure.npy --cmap coolwarm --range -1,1 -o pressure.png")]
pub struct Render {
    /// OBJ, glTF, GLB, STL, PLY or npy files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Film one full turn
    #[arg(long)]
    turntable: bool,
    /// Put all the thumbnails on one picture, with their names
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    look: Look,
}

fn is_picture(path: &Path) -> bool {
    PendingFile::is_picture(path) && !Recorder::is_film(path)
}

fn is_folder(path: &Path) -> bool {
    path.is_dir()
        || path.extension().is_none()
        || path.to_string_lossy().ends_with(std::path::is_separator)
}

impl Render {
    pub fn run(self) -> Result<(), Failure> {
        let settings = Settings::from_env()?;
        let output = settings.output.as_deref();
        let usage = |problem: &str| Err(Failure::Usage(problem.into()));
        let extension = if self.turntable { "gif" } else { "png" };
        let order = |output: &Path, size| Order {
            look: &self.look,
            settings: &settings,
            size: settings.size.unwrap_or(size),
            fps: Recorder::is_film(output)
                .then(|| settings.fps.unwrap_or(Recorder::default_fps(output) / 2.0)),
            turntable: self.turntable,
        };
        if let ([_, .., last], None) = (&self.paths[..], output)
            && (is_picture(last) || Recorder::is_film(last))
            && !last.is_dir()
        {
            return usage(&format!("the output's name needs a flag: -o {}", last.display()));
        }
        if let [input] = &self.paths[..]
            && !input.is_dir()
            && self.sheet.is_none()
            && !output.is_some_and(is_folder)
        {
            // Only the user's own -o may be read as a pattern for numbered frames.
            let plain = Path::new("default").with_extension(extension);
            return match output.unwrap_or(&plain) {
                film if Recorder::is_film(film) => {
                    Ok(single(input, output, extension, &order(film, FILM_SIZE))?)
                }
                _ if self.turntable => usage(
                    "--turntable makes a film: end -o in .gif, .apng or .mp4, or number it like frame-%04d.png",
                ),
                picture if is_picture(picture) => {
                    Ok(single(input, output, extension, &order(picture, PICTURE_SIZE))?)
                }
                _ => usage("-o must end in .png, .jpg, .gif, .apng or .mp4, or name a folder"),
            };
        }

        let (folder, sheet) = match (output, self.sheet.as_deref()) {
            (Some(picture), None) if is_picture(picture) && !is_folder(picture) => {
                (None, Some(picture))
            }
            (Some(file), _)
                if (is_picture(file) || Recorder::is_film(file)) && !is_folder(file) =>
            {
                return usage(
                    "with several models or --sheet, -o names the folder for their thumbnails",
                );
            }
            (None, None) => {
                return usage("say where the thumbnails go: -o FOLDER, or --sheet FILE.png");
            }
            both => both,
        };
        if sheet.is_some_and(|sheet| !is_picture(sheet)) {
            return usage("--sheet must end in .png or .jpg");
        }
        if self.turntable && folder.is_none() {
            return usage("--turntable needs -o FOLDER for its films");
        }
        let order = order(&Path::new("thumbnail").with_extension(extension), THUMBNAIL_SIZE);
        Ok(batch::run(&self.paths, &order, folder, extension, sheet)?)
    }
}

/// With no `output`, the result is named after `input`, and ends in `extension`.
fn single(input: &Path, output: Option<&Path>, extension: &str, order: &Order) -> Result<()> {
    // The driver starts while the file is read.
    let (canvas, shot) = std::thread::scope(|scope| {
        let shot = scope.spawn(|| Shot::prepare(input, order));
        let mut canvas = Offscreen::new(order.size);
        if let (Ok(canvas), false) = (&mut canvas, shot.is_finished()) {
            warm_up(canvas);
        }
        (canvas, shot.join())
    });
    let shot = shot.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    shot.loaded.tell_warnings(input);
    if let Some(output) = output {
        let mut inputs = Inputs::default();
        inputs.add(&shot.loaded.files);
        inputs.protect_film(output, shot.frames)?;
    }
    let deliver = |write: &mut dyn FnMut(&Path) -> Result<()>| match output {
        Some(output) => write(output),
        None => naming::write_new(input, extension, write),
    };
    let mut canvas = canvas?;
    let Some(fps) = order.fps else {
        let picture = shot.picture(&mut canvas, order, 0)?;
        return deliver(&mut |path| picture.save(path));
    };
    deliver(&mut |path| {
        let bar = progress(shot.frames, "frames");
        shot.record(&mut canvas, order, fps, path, || bar.inc(1))
    })
}

/// Has the driver compile the shaders of a plain model and fill its targets, in time that would be
/// spent waiting. Anything that fails here fails again with the real picture, and is reported then.
fn warm_up(canvas: &mut Offscreen) {
    canvas.scene(glisk::Camera::default()).cube([0, 0, 0], 0.1);
    let _ = canvas.pixels();
}

/// A bar on standard error, if that is a terminal.
fn progress(count: u64, unit: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {unit}, {{eta}} left"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(count).with_style(style).with_finish(ProgressFinish::AndClear)
}
