//! Keeping a process to one core, on Linux.

use std::io;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub(super) fn allowed() -> io::Result<Vec<usize>> {
    let set = sched_getaffinity(None)?;
    Ok((0..CpuSet::MAX_CPU)
        .filter(|&core| set.is_set(core))
        .collect())
}

/// Keeps the processes that `start` creates, and their descendants, to `core`.
///
/// A process inherits the cores of the thread that creates it, so this thread moves there for the
/// moment. Moving the process afterwards would miss the threads that it had already started.
pub(crate) fn start_on<T>(core: usize, start: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let usual = sched_getaffinity(None)?;
    let mut only = CpuSet::new();
    only.set(core);

    sched_setaffinity(None, &only)?;
    let started = start();
    sched_setaffinity(None, &usual)?;
    started
}
