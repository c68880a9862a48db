//! The systems on which banqi cannot keep a process to one core.

use std::io;

pub(super) fn allowed() -> io::Result<Vec<usize>> {
    Err(unsupported())
}

pub(crate) fn start_on<T>(_: usize, _: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    Err(unsupported())
}

fn unsupported() -> io::Error {
    io::Error::new(
        io::ErrorKind::Unsupported,
        "banqi can do that only on Linux",
    )
}
