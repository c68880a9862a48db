use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, even if a task has panicked while holding it. That is safe: a game that has panicked
/// judges nothing more, and no other lock is held across a step that could leave its value half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
