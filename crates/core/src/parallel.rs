//! Shares large work among the cores.
//!
//! Work is cut into tasks whose sizes depend only on the input, so results are the same on every
//! machine. A single task runs on the calling thread, so a program with only small inputs never
//! starts the pool. `RAYON_NUM_THREADS` sets the pool's size.

use crate::lock;
use once_cell::race::OnceBox;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::ops::Range;
use std::sync::Mutex;

/// The bytes that a task should at least read, if it does little more than copy them. That takes
/// several times as long as waking a thread.
pub const TASK_BYTES: usize = 512 << 10;

/// One process's threads. A forked child inherits its parent's pool without the threads, and would
/// wait on it for ever, so it appends a pool of its own. No lock is used, since a fork could copy
/// one that is held.
struct ProcessPool {
    process_id: u32,
    /// `None` if the system refused to start threads.
    threads: Option<ThreadPool>,
    child: OnceBox<ProcessPool>,
}

/// Returns this process's thread pool, which the first call starts. `None` if there can be none.
pub fn pool() -> Option<&'static ThreadPool> {
    static FIRST: OnceBox<ProcessPool> = OnceBox::new();
    let (process_id, mut link) = (crate::process_id(), &FIRST);
    loop {
        let pool = link.get_or_init(|| {
            let builder = ThreadPoolBuilder::new().thread_name(|_| "glisk-worker".into());
            Box::new(ProcessPool {
                process_id,
                threads: builder.build().ok(),
                child: OnceBox::new(),
            })
        });
        if pool.process_id == process_id {
            return pool.threads.as_ref();
        }
        link = &pool.child;
    }
}

/// The length of each task's part, when `length` elements are cut into equal parts of at least
/// `min_length`. It is never 0, so it suits `chunks` and `chunks_mut`.
pub fn part_length(length: usize, min_length: usize) -> usize {
    length.div_ceil((length / min_length.max(1)).max(1)).max(1)
}

/// The length of each task's part, when `array` is cut into bands of whole rows, each of at least
/// [`TASK_BYTES`]. `row_length` must not be 0.
pub fn band_length<T>(array: &[T], row_length: usize) -> usize {
    let min_rows = TASK_BYTES.div_ceil(row_length * size_of::<T>());
    part_length(array.len() / row_length, min_rows) * row_length
}

/// Cuts `0..length` into parts of [`part_length`].
pub fn ranges(
    length: usize,
    min_length: usize,
) -> impl ExactSizeIterator<Item = Range<usize>> + Clone + Send {
    let step = part_length(length, min_length);
    (0..length).step_by(step).map(move |start| start..(start + step).min(length))
}

/// Calls `work` on every task, on all cores, and merges the results into `initial`. They arrive in
/// any order, which must not matter to `merge`. With one task it allocates nothing.
///
/// ```
/// use glisk_core::parallel;
///
/// let sum = parallel::fold(parallel::ranges(1000, 100), Iterator::sum::<usize>, 0, |a, b| a + b);
/// assert_eq!(sum, 499_500);
/// ```
pub fn fold<T, R, A: Send>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    initial: A,
    merge: impl Fn(A, R) -> A + Sync,
) -> A {
    let (count, queue, total) = (tasks.len(), Mutex::new(tasks), Mutex::new(Some(initial)));
    run_on_threads(count, &|| {
        for task in std::iter::from_fn(|| lock(&queue).next()) {
            let (result, mut total) = (work(task), lock(&total));
            *total = total.take().map(|total| merge(total, result));
        }
    });
    lock(&total).take().expect("a panic in `merge` has been passed on")
}

/// Calls `work` on every task, on all cores.
pub fn for_each<T>(tasks: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    fold(tasks, work, (), |(), ()| ())
}

/// Calls `work` on every task, on all cores, and returns the results in the tasks' order.
pub fn map<T, R: Send>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::from_iter((0..tasks.len()).map(|_| None));
    for_each(tasks.zip(&mut results), |(task, result)| *result = Some(work(task)));
    results.into_iter().flatten().collect()
}

/// As [`map`], with scratch memory that each thread makes once and reuses for all its tasks.
pub fn map_with<S: Send, T, R: Send>(
    tasks: impl ExactSizeIterator<Item = T> + Send,
    new_scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let spare = Mutex::new(Vec::new());
    map(tasks, |task| {
        let taken = lock(&spare).pop();
        let mut scratch = taken.unwrap_or_else(&new_scratch);
        let result = work(&mut scratch, task);
        lock(&spare).push(scratch);
        result
    })
}

/// Runs `worker` on up to `count` threads at once. The caller is one of them, so work starts before
/// any other has woken.
fn run_on_threads(count: usize, worker: &(dyn Fn() + Sync)) {
    let Some(pool) = (count > 1).then(pool).flatten() else { return worker() };
    // While it waited, a worker of the program's own rayon pool would run the program's other jobs.
    // One of those could switch the GL context in the middle of a frame.
    if rayon_core::current_thread_index().is_some() && pool.current_thread_index().is_none() {
        return worker();
    }
    pool.in_place_scope(|scope| {
        (1..count.min(pool.current_num_threads())).for_each(|_| scope.spawn(|_| worker()));
        worker();
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_cover_everything_once_and_are_never_short() {
        for (length, min_length) in [(0, 4), (3, 4), (7, 4), (8, 4), (1001, 100), (5, 0)] {
            let parts = Vec::from_iter(ranges(length, min_length));
            assert!(parts.iter().cloned().flatten().eq(0..length));
            assert!(parts.len() <= (length / min_length.max(1)).max(1));
        }
    }

    #[test]
    fn results_keep_their_order() {
        assert!(map(0..5000, |task| task * 2).into_iter().eq((0..10_000).step_by(2)));
    }

    #[test]
    fn a_worker_of_another_pool_runs_no_other_job_in_the_middle_of_a_call() {
        let (events, other) = (Mutex::new(Vec::new()), ThreadPoolBuilder::new().num_threads(1));
        other.build().unwrap().scope(|scope| {
            scope.spawn(|_| lock(&events).push("the other job"));
            let caller = std::thread::current().id();
            for_each(0..2, |_| {
                // The caller finishes first, and so has to wait for any helper.
                let pause = if std::thread::current().id() == caller { 20 } else { 100 };
                std::thread::sleep(std::time::Duration::from_millis(pause));
            });
            lock(&events).push("the call");
        });
        assert_eq!(*lock(&events), ["the call", "the other job"]);
    }

    #[test]
    fn one_task_runs_on_the_calling_thread() {
        assert_eq!(map(0..1, |_| std::thread::current().id()), [std::thread::current().id()]);
    }
}
