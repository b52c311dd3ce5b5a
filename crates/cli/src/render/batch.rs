//! Many models: all cores read and encode, and one GL context draws.

use super::plan::{self, Job};
use super::progress;
use super::sheet::Sheet;
use super::shot::{Order, Shot};
use crate::report::tell;
use crate::stage::Inputs;
use glisk::{Error, Image, Interrupt, Offscreen, PendingFile, Recorder, Result, Save};
use indicatif::ProgressBar;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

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

/// Where the thumbnails go. One that would replace a file waits until the end, since a later model
/// may turn out to use that file as a texture.
struct Folder<'a> {
    path: &'a Path,
    extension: &'a str,
    waiting: Mutex<Waiting>,
}

/// Files' contents, end to end in one that has no name, so that nothing outlives the process.
struct Waiting {
    spool: File,
    /// Each file's name and length.
    files: Vec<(PathBuf, u64)>,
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
        return Err(interrupted(&paths[0]));
    }
    if let Some(folder) = &batch.folder {
        let (Waiting { spool, files }, mut start) = (&mut *lock(&folder.waiting), 0);
        for (output, length) in files.drain(..) {
            batch.check(inputs.protect(&output).and_then(|()| {
                let mut file = PendingFile::create(&output)?;
                (spool.seek(io::SeekFrom::Start(start)))
                    .and_then(|_| io::copy(&mut spool.take(length), &mut file))
                    .map_err(|error| Error::io(&output, error))?;
                file.commit()
            }));
            start += length;
        }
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

fn interrupted(path: &Path) -> Error {
    Error::io(path, io::Error::new(io::ErrorKind::Interrupted, "interrupted"))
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
                    self.draw(index, &shot, &mut canvas, &send_picture, interrupt)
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
        interrupt: &Interrupt,
    ) -> Result<()> {
        let job = &self.jobs[index];
        self.bar.suspend(|| shot.loaded.tell_warnings(&job.input));
        let picture = shot
            .picture(canvas, self.order, 0)
            .map_err(|error| Error::format(&job.input, error.to_string()))?;
        let _ = pictures.send((index, picture.clone()));
        let (Some(fps), Some(folder)) = (self.order.fps, &self.folder) else { return Ok(()) };
        let output = folder.output(job)?;
        let film = Recorder::to_bytes(&output, fps, |film| {
            (0..shot.frames).try_for_each(|frame| match interrupt.raised() {
                true => Err(interrupted(&output)),
                false => film.push(shot.picture(canvas, self.order, frame)?),
            })
        });
        folder.put(output, &film?)
    }

    fn save(&self, pictures: &Mutex<Receiver<(usize, Image)>>) {
        loop {
            let Ok((index, picture)) = lock(pictures).recv() else { return };
            if let (None, Some(folder)) = (self.order.fps, &self.folder) {
                let output = folder.output(&self.jobs[index]);
                self.check(output.and_then(|output| folder.put(output, &picture.to_png()?)));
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
        let spool = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
        let spool = spool.map_err(|error| Error::io(path, error))?;
        Ok(Self { path, extension, waiting: Mutex::new(Waiting { spool, files: Vec::new() }) })
    }

    /// The name of a job's thumbnail, in a folder that exists.
    fn output(&self, job: &Job) -> Result<PathBuf> {
        let output = self.path.join(&job.name).with_added_extension(self.extension);
        let parent = output.parent().unwrap_or(self.path);
        fs::create_dir_all(parent).map_err(|error| Error::io(parent, error))?;
        Ok(output)
    }

    fn put(&self, output: PathBuf, contents: &[u8]) -> Result<()> {
        let failed = |error| Error::io(&output, error);
        if !output.exists() {
            let mut file = PendingFile::create(&output)?;
            return file.write_all(contents).map_err(failed).and_then(|()| file.commit());
        }
        let Waiting { spool, files } = &mut *lock(&self.waiting);
        let start = spool.stream_position().map_err(failed)?;
        if let Err(error) = spool.write_all(contents) {
            // The next file must start where this one would have.
            return Err(failed(spool.seek(io::SeekFrom::Start(start)).err().unwrap_or(error)));
        }
        files.push((output, contents.len() as u64));
        Ok(())
    }
}
