//! The timing loop.

use std::time::{Duration, Instant};

use crate::job::fail;
use crate::screen::Screenshot;
use crate::{Job, Mode, Outcome, Result, Scene, gl::Gl};

/// The least frames and the least time of the warm-up.
const WARM_UP: (usize, Duration) = (2, Duration::from_millis(200));
/// The least frames and the least time of the measurement.
const MEASUREMENT: (usize, Duration) = (11, Duration::from_millis(1000));
/// How often a frame is drawn before the screen is read, since a swap may return before the X
/// server has shown it.
const SHOWINGS: usize = 2;

/// Times frames from the end of one to the end of the next, so that whatever a library does in
/// between is counted: recording, uploads, drawing, presenting and polling for input.
///
/// Afterwards it reads two frames from the screen, and gives no result unless they differ in
/// `frame` mode and are the same in `submit` mode.
pub struct Timer {
    job: Job,
    gl: Option<Gl>,
    stage: Stage,
    /// The durations of the current stage's frames.
    times: Vec<Duration>,
    stage_start: Instant,
    frame_start: Option<Instant>,
    frame: usize,
}

enum Stage {
    Save,
    WarmUp,
    Measure,
    CheckFirst(Outcome),
    CheckSecond(Outcome, Screenshot),
    Done,
}

impl Timer {
    pub(crate) fn new(job: Job) -> Self {
        Self {
            job,
            gl: None,
            stage: Stage::Save,
            times: Vec::with_capacity(1 << 16),
            stage_start: Instant::now(),
            frame_start: None,
            frame: 0,
        }
    }

    /// Gives the number of the frame to draw, or prints the result line and gives `None`.
    ///
    /// Call it once a frame, after the previous one was presented, with a desktop GL context
    /// current. A failure ends the process with a message.
    pub fn next_frame(&mut self) -> Option<usize> {
        self.advance().unwrap_or_else(|error| fail(&*error))
    }

    fn advance(&mut self) -> Result<Option<usize>> {
        let gl = match self.gl {
            Some(gl) => gl,
            None => *self.gl.insert(Gl::current()?),
        };
        gl.finish();
        self.times.extend(self.frame_start.map(|start| start.elapsed()));
        if let Some(stage) = self.finish_stage(gl)? {
            self.stage = stage;
            self.times.clear();
            self.stage_start = Instant::now();
        }
        self.frame = match self.stage {
            Stage::Save | Stage::CheckFirst(_) => 0,
            Stage::WarmUp | Stage::Measure => self.frame + 1,
            Stage::CheckSecond(..) => 1,
            Stage::Done => return Ok(None),
        };
        self.frame_start = Some(Instant::now());
        Ok(Some(self.frame))
    }

    /// If the current stage has had its frames, does what follows them and gives the next stage.
    fn finish_stage(&mut self, gl: Gl) -> Result<Option<Stage>> {
        let lasted =
            |(frames, time)| self.times.len() >= frames && self.stage_start.elapsed() >= time;
        Ok(Some(match self.stage {
            // The time lets a new window appear.
            Stage::Save if lasted((SHOWINGS, Duration::from_millis(50))) => {
                if let Some(path) = &self.job.picture {
                    let picture = Screenshot::take()?;
                    picture.save(path).map_err(|error| format!("{}: {error}", path.display()))?;
                }
                if self.job.mode == Mode::Submit {
                    gl.skip_all_drawing()?;
                }
                Stage::WarmUp
            }
            Stage::WarmUp if lasted(WARM_UP) => Stage::Measure,
            Stage::Measure if lasted(MEASUREMENT) => {
                self.times.sort();
                let frames = self.times.len();
                let ms = self.times[frames / 2].as_secs_f64() * 1e3;
                Stage::CheckFirst(Outcome { ms, frames })
            }
            Stage::CheckFirst(outcome) if self.times.len() >= SHOWINGS => {
                Stage::CheckSecond(outcome, Screenshot::take()?)
            }
            Stage::CheckSecond(outcome, ref first) if self.times.len() >= SHOWINGS => {
                self.check_screen(*first != Screenshot::take()?)?;
                println!("{outcome}");
                Stage::Done
            }
            _ => return Ok(None),
        }))
    }

    fn check_screen(&self, moved: bool) -> Result<()> {
        match self.job.mode {
            Mode::Frame if !moved && self.job.scene != Scene::Empty => {
                Err("frames 0 and 1 look the same on the screen: nothing was presented".into())
            }
            Mode::Submit if moved => {
                Err("the screen changed in submit mode: drawing was not skipped".into())
            }
            _ => Ok(()),
        }
    }
}
