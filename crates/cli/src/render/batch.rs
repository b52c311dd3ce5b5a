//! Many models: all cores read and encode, and one GL context draws.

use super::plan::{self, Job};
use super::progress;
use super::sheet::Sheet;
use super::shot::{Order, Shot};
use crate::report::tell;
use crate::stage::Inputs;
use glisk::{Error, Image, Interrupt, Offscreen, Result, Save};
use indicatif::ProgressBar;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};
use tempfile::TempDir;

/// Each reader holds a model, so their number bounds the memory.
const MOST_THREADS: usize = 16;

/// What the threads share.
struct Batch<'a> {
    jobs: &'a [Job],
    order: &'a Order<'a>,
    folder: Option<Folder<'a>>,
    sheet: Option<Sheet>,
    bar: ProgressBar,
    failures: AtomicUsize,
}

/// Where the thumbnails go. One that would replace a file waits among the drafts until the end,
/// since a later model may turn out to use that file as a texture.
struct Folder<'a> {
    path: &'a Path,
    extension: &'a str,
    drafts: TempDir,
    waiting: Mutex<Vec<(PathBuf, PathBuf)>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(
    paths: &[PathBuf],
    order: &Order,
    folder: Option<&Path>,
    extension: &str,
    sheet: Option<&Path>,
) -> Result<()> {
    let (jobs, mut unlisted) = plan::jobs(paths);
    if let Some(error) = unlisted.pop_if(|_| jobs.is_empty()) {
        unlisted.iter().for_each(|error| tell(format_args!("error: {error}")));
        return Err(error);
    }
    let interrupt = Interrupt::catch();
    let batch = Batch {
        jobs: &jobs,
        order,
        folder: folder.map(|path| Folder::create(path, extension)).transpose()?,
        sheet: sheet.map(|_| Sheet::new(jobs.len(), order.size)).transpose()?,
        bar: progress(jobs.len() as u64, "models"),
        failures: 0.into(),
    };
    unlisted.into_iter().for_each(|error| batch.check(Err(error)));
    let (mut canvas, inputs) = batch.draw_all(&interrupt)?;
    if interrupt.raised() {
        return Err(Error::io(
            &paths[0],
            io::Error::new(io::ErrorKind::Interrupted, "interrupted"),
        ));
    }
    for (draft, output) in
        batch.folder.iter().flat_map(|folder| std::mem::take(&mut *lock(&folder.waiting)))
    {
        let replace = |()| fs::rename(&draft, &output).map_err(|error| Error::io(&output, error));
        batch.check(if draft.exists() {
            inputs.protect(&output).and_then(replace)
        } else {
            Ok(())
        });
    }
    if let Some((path, sheet)) = sheet.zip(batch.sheet) {
        inputs.protect(path)?;
        sheet.draw(&mut canvas, &jobs, order.look)?.save(path)?;
    }
    match batch.failures.into_inner() {
        0 => Ok(()),
        failures => {
            Err(Error::argument("render", format!("{failures} failed, of {} in all", jobs.len())))
        }
    }
}

impl Batch<'_> {
    fn check(&self, result: Result<()>) {
        if let Err(error) = result {
            self.bar.suspend(|| tell(format_args!("error: {error}")));
            self.failures.fetch_add(1, Relaxed);
        }
    }

    fn draw_all(&self, interrupt: &Interrupt) -> Result<(Offscreen, Inputs)> {
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let (send_shot, shots) = sync_channel(1);
        let (send_picture, pictures) = sync_channel(threads);
        let (next, pictures) = (AtomicUsize::new(0), Mutex::new(pictures));
        thread::scope(|scope| {
            for send_shot in std::iter::repeat_n(send_shot, threads) {
                scope.spawn(|| self.read(&next, send_shot));
                scope.spawn(|| self.save(&pictures));
            }
            // Leaving, however it happens, closes both channels and so ends the threads.
            let (shots, send_picture) = (shots, send_picture);
            let (mut canvas, mut inputs) = (Offscreen::new(self.order.size)?, Inputs::default());
            inputs.add(&self.jobs.iter().map(|job| job.input.clone()).collect::<Vec<_>>());
            for (index, shot) in shots.iter().take_while(|_| !interrupt.raised()) {
                self.check(shot.and_then(|shot| {
                    inputs.add(&shot.loaded.files);
                    self.draw(index, &shot, &mut canvas, &send_picture)
                }));
                self.bar.inc(1);
            }
            Ok((canvas, inputs))
        })
    }

    fn read(&self, next: &AtomicUsize, shots: SyncSender<(usize, Result<Shot>)>) {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(job) = self.jobs.get(index) else { return };
            if shots.send((index, Shot::prepare(&job.input, self.order))).is_err() {
                return;
            }
        }
    }

    fn draw(
        &self,
        index: usize,
        shot: &Shot,
        canvas: &mut Offscreen,
        pictures: &SyncSender<(usize, Image)>,
    ) -> Result<()> {
        let job = &self.jobs[index];
        self.bar.suspend(|| shot.loaded.tell_warnings(&job.input));
        let picture = shot
            .picture(canvas, self.order, 0)
            .map_err(|error| Error::format(&job.input, error.to_string()))?;
        let _ = pictures.send((index, picture.clone()));
        match (self.order.fps, &self.folder) {
            (Some(fps), Some(folder)) => {
                shot.record(canvas, self.order, fps, &folder.place(index, job)?, || ())
            }
            _ => Ok(()),
        }
    }

    fn save(&self, pictures: &Mutex<Receiver<(usize, Image)>>) {
        loop {
            let Ok((index, picture)) = lock(pictures).recv() else { return };
            if let (None, Some(folder)) = (self.order.fps, &self.folder) {
                self.check(
                    folder.place(index, &self.jobs[index]).and_then(|path| picture.save(path)),
                );
            }
            if let Some(sheet) = &self.sheet {
                sheet.put(index, picture);
            }
        }
    }
}

impl<'a> Folder<'a> {
    fn create(path: &'a Path, extension: &'a str) -> Result<Self> {
        if path.components().as_path().is_file() {
            return Err(Error::format(path, "is a file, not a folder"));
        }
        let drafts =
            fs::create_dir_all(path).and_then(|()| TempDir::with_prefix_in(".glisk-", path));
        let drafts = drafts.map_err(|error| Error::io(path, error))?;
        Ok(Self { path, extension, drafts, waiting: Mutex::default() })
    }

    /// Where to write a job's picture now.
    fn place(&self, index: usize, job: &Job) -> Result<PathBuf> {
        let output = self.path.join(&job.name).with_added_extension(self.extension);
        let parent = output.parent().unwrap_or(self.path);
        fs::create_dir_all(parent).map_err(|error| Error::io(parent, error))?;
        if !output.exists() {
            return Ok(output);
        }
        let draft = self.drafts.path().join(format!("{index}.{}", self.extension));
        lock(&self.waiting).push((draft.clone(), output));
        Ok(draft)
    }
}
