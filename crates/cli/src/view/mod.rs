//! `glisk view`: shows one file in a window.

mod overlay;
mod source;

use crate::asset::{AssetView, ClipSelection, Framing, LoadedAsset, ModelView, ViewOptions};
use crate::report::{Failure, print_error, print_stderr};
use glisk::glam::{DVec2, DVec3};
use glisk::prelude::*;
use glisk::{Control, Input, PendingFile, Result, Settings};
use source::{LoadResult, POLL_INTERVAL, WatchedFile};
use std::path::{Path, PathBuf};

const NOTICE_SECONDS: f64 = 3.0;
/// The number of output names to check when `--frames` is not given. A film of the default length
/// has far fewer frames.
const MAX_DEFAULT_FRAMES: u64 = 10_000;

/// Show a model or an array in a window, and reload it when its file changes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glisk view robot.glb --clip walk
  glisk view scan.ply --up z --grid
  glisk view pressure.npy --cmap coolwarm
  glisk view scan.npy --isosurface 300

Press H in the window for the keys.")]
pub struct View {
    /// An OBJ, glTF, GLB, STL, PLY, 3MF or npy file
    file: PathBuf,
    #[command(flatten)]
    options: ViewOptions,
}

struct Viewer {
    options: ViewOptions,
    source: WatchedFile,
    view: AssetView,
    /// A model's camera. It is `None` until the next frame, because framing needs the window's
    /// size.
    orbit: Option<Orbit>,
    /// How `orbit` was framed, or `None` once the user has zoomed or panned.
    framing_in_use: Option<Framing>,
    /// A field's camera.
    plot: Option<Camera2D>,
    clip_time: f64,
    paused: bool,
    shows_help: bool,
    /// A message, its colour and the time at which it disappears.
    notice: Option<(String, Color, f64)>,
}

impl View {
    pub fn run(self) -> Result<(), Failure> {
        let Self { file, options } = self;
        let loaded = LoadedAsset::load(&file, &options)?;
        loaded.print_warnings(&file);
        crate::flags::default_to_one_frame()?;
        let settings = Settings::from_env()?;
        if let Some(output) = &settings.output {
            loaded.check_output(output, settings.frames.unwrap_or(MAX_DEFAULT_FRAMES))?;
        }
        let mut window = Window::open(&title(&file), [1024, 768])?;
        let mut viewer = Viewer {
            options,
            source: WatchedFile::new(file, loaded.files),
            view: loaded.view,
            orbit: None,
            framing_in_use: None,
            plot: None,
            clip_time: settings.time,
            paused: false,
            shows_help: false,
            notice: None,
        };
        while let Some(Frame { canvas, input, control }) = window.next_frame()? {
            viewer.handle_files(input, control);
            viewer.handle_input(input, canvas.size())?;
            let status = viewer.draw(canvas, input)?;
            if input.pressed(Key::S) {
                viewer.screenshot(input, control);
            } else {
                viewer.draw_overlay(canvas, input, &status);
            }
            let plays =
                matches!(&viewer.view, AssetView::Model(model_view) if model_view.duration() > 0.0);
            if viewer.paused || !plays {
                control.idle(POLL_INTERVAL.as_secs_f64());
            }
        }
        Ok(())
    }
}

fn title(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    format!("{} - glisk", name.replace(char::is_control, " "))
}

impl Viewer {
    /// Opens a dropped file, and shows the result of any load that has finished.
    fn handle_files(&mut self, input: &Input, control: &mut Control) {
        if let Some(file) = input.dropped_files().last() {
            self.source.open(file, &self.options);
        }
        let (mut loaded, is_new) = match self.source.poll(&self.options) {
            None => return,
            Some(LoadResult::Changed(loaded)) => (loaded, false),
            Some(LoadResult::Opened(loaded)) => (loaded, true),
            Some(LoadResult::Failed(error)) => {
                print_error(&error);
                self.notice =
                    Some((error.to_string(), Color::TOMATO, input.time() + 4.0 * NOTICE_SECONDS));
                return;
            }
        };
        loaded.print_warnings(&self.source.path);
        if is_new {
            (self.orbit, self.plot, self.clip_time) = (None, None, 0.0);
            (self.options.eye, self.options.texture) = (None, None);
            control.set_title(&title(&self.source.path));
        } else if let (AssetView::Model(old), AssetView::Model(new)) =
            (&self.view, &mut loaded.view)
        {
            new.up = old.up;
            if !matches!(old.selection, ClipSelection::One(clip) if clip >= new.model.clips().len())
                && !old.model.clips().is_empty()
            {
                new.selection = old.selection;
            }
        }
        (self.view, self.notice) = (loaded.view, None);
    }

    fn handle_input(&mut self, input: &Input, size: DVec2) -> Result<()> {
        self.shows_help ^= input.pressed(Key::H) || input.pressed(Key::F1);
        self.options.wireframe ^= input.pressed(Key::W);
        self.options.grid ^= input.pressed(Key::G);
        self.options.orthographic ^= input.pressed(Key::O);
        let AssetView::Model(model_view) = &mut self.view else { return Ok(()) };
        // Advance before toggling the pause: on the frame that resumes, `dt` includes the idle
        // time.
        self.clip_time += if self.paused || input.frame() == 0 { 0.0 } else { input.dt() };
        self.paused ^= input.pressed(Key::Space);
        for (key, forwards) in [(Key::Right, true), (Key::Left, false)] {
            if input.pressed(key) {
                (model_view.selection, self.clip_time) = (next_clip(model_view, forwards), 0.0);
            }
        }
        if input.pressed(Key::U) {
            let axes = [DVec3::Y, DVec3::Z, DVec3::X, -DVec3::Y, -DVec3::Z, -DVec3::X];
            let now = axes.iter().position(|&axis| axis == model_view.up).unwrap_or(0);
            (model_view.up, self.orbit, self.options.eye) =
                (axes[(now + 1) % axes.len()], None, None);
        }
        if let Some(orbit) = &mut self.orbit {
            orbit.orthographic = self.options.orthographic;
            let before = (orbit.target, orbit.distance);
            orbit.update(input);
            if input.pressed(Key::F) {
                self.framing_in_use = Some(Framing::Clip);
            } else if before != (orbit.target, orbit.distance) {
                self.framing_in_use = None;
            }
            // Distant parts look larger without perspective, so changing the projection reframes.
            let asked = input.pressed(Key::F) || input.pressed(Key::O);
            if let Some(framing) = self.framing_in_use.filter(|_| asked) {
                model_view.frame(orbit, size, framing)?;
            }
        }
        Ok(())
    }

    /// Draws the asset, and returns the text of the status line.
    fn draw(&mut self, canvas: &mut Canvas, input: &Input) -> Result<String> {
        canvas.clear(self.options.background());
        Ok(match &self.view {
            AssetView::Model(model_view) => {
                let orbit = match self.orbit {
                    Some(orbit) => orbit,
                    None => {
                        self.framing_in_use =
                            self.options.eye.is_none().then_some(Framing::Turntable);
                        *self.orbit.insert(model_view.orbit(
                            &self.options,
                            canvas.size(),
                            Framing::Turntable,
                        )?)
                    }
                };
                model_view.draw(canvas, orbit.camera(), &self.options, self.clip_time, 0.0);
                describe(model_view, self.paused)
            }
            AssetView::Field(field) => {
                let area = canvas.area().split_y(canvas.size().y - 24.0).0;
                let whole = field.camera(area);
                self.plot.take_if(|plot| plot.viewport != whole.viewport || input.pressed(Key::F));
                let plot = self.plot.get_or_insert(whole);
                plot.update(input);
                field.draw(canvas, area, plot, &self.options.scale());
                field.describe(plot, input.pointer())
            }
        })
    }

    fn draw_overlay(&mut self, canvas: &mut Canvas, input: &Input, status: &str) {
        overlay::status(
            canvas,
            if self.source.is_loading() { "Loading…" } else { status },
            self.options.ink(),
        );
        self.notice.take_if(|(_, _, until)| *until < input.time());
        if self.shows_help {
            overlay::help(canvas, self.notice.is_some());
        }
        if let Some((text, color, _)) = &self.notice {
            overlay::notice(canvas, text, *color);
        }
    }

    /// Saves this frame in the current folder, under the first unused numbered name.
    fn screenshot(&mut self, input: &Input, control: &mut Control) {
        let stem = self.source.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:03}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        // Check that the file can be created, because a failed screenshot would close the window.
        let (text, color) = match PendingFile::create(&path) {
            Ok(_) => {
                control.screenshot(&path);
                (format!("saved {}", path.display()), Color::WHITE)
            }
            Err(error) => (format!("error: {error}"), Color::TOMATO),
        };
        print_stderr(&text);
        self.notice = Some((text, color, input.time() + NOTICE_SECONDS));
    }
}

/// Returns the next selection in the cycle: each clip in turn, then all together, then none.
fn next_clip(model_view: &ModelView, forwards: bool) -> ClipSelection {
    let count = model_view.model.clips().len();
    let mut choices: Vec<_> = (0..count).map(ClipSelection::One).collect();
    choices
        .extend((count > 1).then_some(ClipSelection::All).into_iter().chain([ClipSelection::None]));
    let now = choices.iter().position(|&choice| choice == model_view.selection).unwrap_or(0);
    choices[(now + if forwards { 1 } else { choices.len() - 1 }) % choices.len()]
}

fn describe(model_view: &ModelView, paused: bool) -> String {
    let model = &model_view.model;
    let counts = [
        (model.triangle_count(), "triangles"),
        (model.line_count(), "lines"),
        (model.point_count(), "points"),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0 && model_view.volume.is_none());
    let mut parts: Vec<_> =
        counts.map(|(count, kind)| format!("{} {kind}", indicatif::HumanCount(count))).collect();
    parts.extend(model_view.volume.as_ref().map(|volume| volume.describe()));
    let axis = ["x", "y", "z"][model_view.up.abs().max_position()];
    parts.push(format!("{}{axis} up", if model_view.up.element_sum() < 0.0 { "-" } else { "" }));
    match model_view.selection {
        ClipSelection::One(clip) => parts.push(format!("clip {clip} {}", model.clips()[clip].name)),
        ClipSelection::All => parts.push("all clips".into()),
        ClipSelection::None => {}
    }
    parts.extend((paused && model_view.duration() > 0.0).then(|| "paused".into()));
    parts.join("  ·  ")
}
