//! `glisk render`: pictures and films, with no display.

mod batch;
mod contact_sheet;
mod naming;
mod plan;
mod prepared;
mod threads;

use crate::asset::ViewOptions;
use crate::report::{Failure, progress_bar};
use glisk::{Offscreen, PendingFile, Recorder, Result, Settings};
use prepared::{PreparedAsset, RenderOptions};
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
    /// OBJ, glTF, GLB, STL, PLY, 3MF or npy files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Record a film of one full rotation of the model
    #[arg(long)]
    turntable: bool,
    /// Put all the thumbnails on one contact sheet, labelled with their names
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    options: ViewOptions,
}

fn is_picture(path: &Path) -> bool {
    PendingFile::is_picture(path) && !Recorder::is_film(path)
}

fn is_picture_or_film(path: &Path) -> bool {
    is_picture(path) || Offscreen::is_document(path) || Recorder::is_film(path)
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
        let options_for = |output: &Path, size| RenderOptions {
            view: &self.options,
            settings: &settings,
            size: settings.size.unwrap_or(size),
            fps: Recorder::is_film(output)
                .then(|| settings.fps.unwrap_or(Recorder::default_fps(output) / 2.0)),
            turntable: self.turntable,
        };
        if let ([_, .., last], None) = (&self.paths[..], output)
            && is_picture_or_film(last)
            && !last.is_dir()
        {
            return usage(&format!("the output's name needs a flag: -o {}", last.display()));
        }
        if let [input] = &self.paths[..]
            && !input.is_dir()
            && self.sheet.is_none()
            && !output.is_some_and(is_folder)
        {
            // Choose the format from a fixed name, not from the model's: a model named like `a%d`
            // must not be taken for a numbered-frame pattern.
            let placeholder = Path::new("default").with_extension(extension);
            return match output.unwrap_or(&placeholder) {
                film if Recorder::is_film(film) => {
                    Ok(render_one(input, output, extension, &options_for(film, FILM_SIZE))?)
                }
                _ if self.turntable => usage(
                    "--turntable makes a film: end -o in .gif, .apng or .mp4, or number it like frame-%04d.png",
                ),
                picture if is_picture(picture) || Offscreen::is_document(picture) => {
                    Ok(render_one(input, output, extension, &options_for(picture, PICTURE_SIZE))?)
                }
                _ => usage(
                    "-o must end in .png, .jpg, .pdf, .svg, .gif, .apng or .mp4, or name a folder",
                ),
            };
        }

        let (folder, sheet) = match (output, self.sheet.as_deref()) {
            (Some(picture), None) if is_picture(picture) && !is_folder(picture) => {
                (None, Some(picture))
            }
            (Some(file), _) if is_picture_or_film(file) && !is_folder(file) => {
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
        let options =
            options_for(&Path::new("thumbnail").with_extension(extension), THUMBNAIL_SIZE);
        Ok(batch::run(&self.paths, &options, folder, extension, sheet)?)
    }
}

/// Renders one file. With no `output`, the result is named after `input`, with `extension`.
fn render_one(
    input: &Path,
    output: Option<&Path>,
    extension: &str,
    options: &RenderOptions,
) -> Result<()> {
    // Start the GL driver while another thread loads the file.
    let (canvas, prepared) = std::thread::scope(|scope| {
        let prepared = scope.spawn(|| PreparedAsset::prepare(input, options));
        let mut canvas = Offscreen::new(options.size);
        if let (Ok(canvas), false) = (&mut canvas, prepared.is_finished()) {
            warm_up(canvas);
        }
        (canvas, threads::join(prepared))
    });
    let prepared = prepared?;
    prepared.loaded.print_warnings(input);
    if let Some(output) = output {
        prepared.loaded.check_output(output, prepared.frames)?;
    }
    let write_output = |write: &mut dyn FnMut(&Path) -> Result<()>| match output {
        Some(output) => write(output),
        None => naming::write_new(input, extension, write),
    };
    let mut canvas = canvas?;
    let Some(fps) = options.fps else {
        prepared.picture(&mut canvas, options, 0)?;
        return write_output(&mut |path| canvas.save(path));
    };
    write_output(&mut |path| {
        let bar = progress_bar(prepared.frames, "frames");
        prepared.record(&mut canvas, options, fps, path, || bar.inc(1))
    })
}

/// Draws a cube while the model loads, so that the driver compiles the common shaders and allocates
/// its render targets early. Errors are ignored: the real picture repeats and reports them.
fn warm_up(canvas: &mut Offscreen) {
    canvas.scene(glisk::Camera::default()).cube([0, 0, 0], 0.1);
    let _ = canvas.pixels();
}
