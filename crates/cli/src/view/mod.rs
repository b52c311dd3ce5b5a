//! `glisk view`: one file in a window.

mod overlay;
mod source;

use crate::report::{Failure, tell};
use crate::stage::{Exhibit, Inputs, Loaded, Look, Playing, Reach, Subject};
use glisk::glam::{DVec2, DVec3};
use glisk::prelude::*;
use glisk::{Control, Input, PendingFile, Result, Settings};
use source::{Arrival, POLL, Source};
use std::path::{Path, PathBuf};

const NOTICE_SECONDS: f64 = 3.0;
/// A film's length when `--frames` does not give one is far below this.
const MOST_DEFAULT_FRAMES: u64 = 10_000;

/// Show a model or an array in a window, and again whenever its file changes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glisk view robot.glb --clip walk
  glisk view scan.ply --up z --grid
  glisk view pressure.npy --cmap coolwarm

Press H in the window for the keys.")]
pub struct View {
    /// An OBJ, glTF, GLB, STL, PLY or npy file
    file: PathBuf,
    #[command(flatten)]
    look: Look,
}

struct Viewer {
    look: Look,
    source: Source,
    subject: Subject,
    /// `None` until the subject is framed, which takes the window's size.
    orbit: Option<Orbit>,
    /// What `orbit` was framed to show, until the user zooms or pans.
    framed: Option<Reach>,
    /// A field's camera.
    plot: Option<Camera2D>,
    clip_time: f64,
    paused: bool,
    shows_help: bool,
    /// A message, its colour and when it goes.
    notice: Option<(String, Color, f64)>,
}

impl View {
    pub fn run(self) -> Result<(), Failure> {
        let Self { file, look } = self;
        let loaded = Loaded::load(&file, &look)?;
        loaded.tell_warnings(&file);
        crate::flags::settle_picture_length()?;
        let settings = Settings::from_env()?;
        if let Some(output) = &settings.output {
            let mut inputs = Inputs::default();
            inputs.add(&loaded.files);
            inputs.protect_film(output, settings.frames.unwrap_or(MOST_DEFAULT_FRAMES))?;
        }
        let mut window = Window::open(&title(&file), [1024, 768])?;
        let mut viewer = Viewer {
            look,
            source: Source::new(file, loaded.files),
            subject: loaded.subject,
            orbit: None,
            framed: None,
            plot: None,
            clip_time: settings.time,
            paused: false,
            shows_help: false,
            notice: None,
        };
        while let Some(Frame { canvas, input, control }) = window.next_frame()? {
            viewer.follow_files(input, control);
            viewer.follow_keys(input, canvas.size())?;
            let status = viewer.draw(canvas, input)?;
            if input.pressed(Key::S) {
                viewer.screenshot(input, control);
            } else {
                viewer.draw_overlay(canvas, input, &status);
            }
            let plays =
                matches!(&viewer.subject, Subject::Exhibit(exhibit) if exhibit.duration() > 0.0);
            if viewer.paused || !plays {
                control.idle(POLL.as_secs_f64());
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
    fn follow_files(&mut self, input: &Input, control: &mut Control) {
        if let Some(file) = input.dropped_files().last() {
            self.source.open(file, &self.look);
        }
        let (mut loaded, is_new) = match self.source.poll(&self.look) {
            None => return,
            Some(Arrival::Changed(loaded)) => (loaded, false),
            Some(Arrival::Opened(loaded)) => (loaded, true),
            Some(Arrival::Failed(error)) => {
                tell(format_args!("error: {error}"));
                self.notice =
                    Some((error.to_string(), Color::TOMATO, input.time() + 4.0 * NOTICE_SECONDS));
                return;
            }
        };
        loaded.tell_warnings(&self.source.path);
        if is_new {
            (self.orbit, self.plot, self.clip_time) = (None, None, 0.0);
            (self.look.eye, self.look.texture) = (None, None);
            control.set_title(&title(&self.source.path));
        } else if let (Subject::Exhibit(old), Subject::Exhibit(new)) =
            (&self.subject, &mut loaded.subject)
        {
            new.up = old.up;
            if !matches!(old.playing, Playing::One(clip) if clip >= new.model.clips().len())
                && !old.model.clips().is_empty()
            {
                new.playing = old.playing;
            }
        }
        (self.subject, self.notice) = (loaded.subject, None);
    }

    fn follow_keys(&mut self, input: &Input, size: DVec2) -> Result<()> {
        self.shows_help ^= input.pressed(Key::H) || input.pressed(Key::F1);
        self.look.wireframe ^= input.pressed(Key::W);
        self.look.grid ^= input.pressed(Key::G);
        self.look.orthographic ^= input.pressed(Key::O);
        let Subject::Exhibit(exhibit) = &mut self.subject else { return Ok(()) };
        // The time that passed while paused includes the sleep before the key.
        self.clip_time += if self.paused || input.frame() == 0 { 0.0 } else { input.dt() };
        self.paused ^= input.pressed(Key::Space);
        for (key, forwards) in [(Key::Right, true), (Key::Left, false)] {
            if input.pressed(key) {
                (exhibit.playing, self.clip_time) = (next_clip(exhibit, forwards), 0.0);
            }
        }
        if input.pressed(Key::U) {
            let axes = [DVec3::Y, DVec3::Z, DVec3::X, -DVec3::Y, -DVec3::Z, -DVec3::X];
            let now = axes.iter().position(|&axis| axis == exhibit.up).unwrap_or(0);
            (exhibit.up, self.orbit, self.look.eye) = (axes[(now + 1) % axes.len()], None, None);
        }
        if let Some(orbit) = &mut self.orbit {
            orbit.orthographic = self.look.orthographic;
            let before = (orbit.target, orbit.distance);
            orbit.update(input);
            if input.pressed(Key::F) {
                self.framed = Some(Reach::Clip);
            } else if before != (orbit.target, orbit.distance) {
                self.framed = None;
            }
            // Without perspective the far side is larger, so each projection has its own framing.
            let asked = input.pressed(Key::F) || input.pressed(Key::O);
            if let Some(reach) = self.framed.filter(|_| asked) {
                exhibit.frame(orbit, size, reach)?;
            }
        }
        Ok(())
    }

    /// Returns the status line.
    fn draw(&mut self, canvas: &mut Canvas, input: &Input) -> Result<String> {
        canvas.clear(self.look.background());
        Ok(match &self.subject {
            Subject::Exhibit(exhibit) => {
                let orbit = match self.orbit {
                    Some(orbit) => orbit,
                    None => {
                        self.framed = self.look.eye.is_none().then_some(Reach::Turn);
                        *self.orbit.insert(exhibit.orbit(&self.look, canvas.size(), Reach::Turn)?)
                    }
                };
                exhibit.draw(canvas, orbit.camera(), &self.look, self.clip_time, 0.0);
                describe(exhibit, self.paused)
            }
            Subject::Field(field) => {
                let area = canvas.area().split_y(canvas.size().y - 24.0).0;
                let whole = field.camera(area);
                self.plot.take_if(|plot| plot.viewport != whole.viewport || input.pressed(Key::F));
                let plot = self.plot.get_or_insert(whole);
                plot.update(input);
                field.draw(canvas, area, plot, &self.look.scale());
                field.describe(plot, input.pointer())
            }
        })
    }

    fn draw_overlay(&mut self, canvas: &mut Canvas, input: &Input, status: &str) {
        overlay::status(
            canvas,
            if self.source.is_loading() { "Loading…" } else { status },
            self.look.ink(),
        );
        self.notice.take_if(|(_, _, until)| *until < input.time());
        if self.shows_help {
            overlay::help(canvas, self.notice.is_some());
        }
        if let Some((text, color, _)) = &self.notice {
            overlay::notice(canvas, text, *color);
        }
    }

    /// Saves this frame in the current folder, under a name that is free.
    fn screenshot(&mut self, input: &Input, control: &mut Control) {
        let stem = self.source.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:03}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        // Tried first, because a screenshot that fails would close the window.
        let (text, color) = match PendingFile::create(&path) {
            Ok(_) => {
                control.screenshot(&path);
                (format!("saved {}", path.display()), Color::WHITE)
            }
            Err(error) => (format!("error: {error}"), Color::TOMATO),
        };
        tell(&text);
        self.notice = Some((text, color, input.time() + NOTICE_SECONDS));
    }
}

/// Goes round each clip, then all together, then none.
fn next_clip(exhibit: &Exhibit, forwards: bool) -> Playing {
    let count = exhibit.model.clips().len();
    let mut choices: Vec<_> = (0..count).map(Playing::One).collect();
    choices.extend((count > 1).then_some(Playing::All).into_iter().chain([Playing::None]));
    let now = choices.iter().position(|&choice| choice == exhibit.playing).unwrap_or(0);
    choices[(now + if forwards { 1 } else { choices.len() - 1 }) % choices.len()]
}

fn describe(exhibit: &Exhibit, paused: bool) -> String {
    let model = &exhibit.model;
    let counts = [
        (model.triangle_count(), "triangles"),
        (model.line_count(), "lines"),
        (model.point_count(), "points"),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let mut facts: Vec<_> =
        counts.map(|(count, kind)| format!("{} {kind}", indicatif::HumanCount(count))).collect();
    let axis = ["x", "y", "z"][exhibit.up.abs().max_position()];
    facts.push(format!("{}{axis} up", if exhibit.up.element_sum() < 0.0 { "-" } else { "" }));
    match exhibit.playing {
        Playing::One(clip) => facts.push(format!("clip {clip} {}", model.clips()[clip].name)),
        Playing::All => facts.push("all clips".into()),
        Playing::None => {}
    }
    facts.extend((paused && exhibit.duration() > 0.0).then(|| "paused".into()));
    facts.join("  ·  ")
}
