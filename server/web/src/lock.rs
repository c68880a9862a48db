use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose value stays whole even if a holder has panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
