//! A bound on the bytes that some readers may give, together.

use std::cell::Cell;
use std::io::{self, Read};

/// Unlike [`Read::take`], it fails at its end, and it can be changed while a reader is lent out.
pub(crate) struct Allowance {
    left: Cell<u64>,
    is_exceeded: Cell<bool>,
}

impl Allowance {
    pub(crate) const fn new(bytes: u64) -> Self {
        Self {
            left: Cell::new(bytes),
            is_exceeded: Cell::new(false),
        }
    }

    pub(crate) fn set(&self, bytes: u64) {
        self.left.set(bytes);
    }

    pub(crate) const fn is_exceeded(&self) -> bool {
        self.is_exceeded.get()
    }

    pub(crate) fn bound<R: Read>(&self, input: R) -> impl Read {
        Bounded {
            input,
            allowance: self,
        }
    }
}

struct Bounded<'a, R> {
    input: R,
    allowance: &'a Allowance,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.allowance.is_exceeded() {
            let read = self.input.read(buffer)?;
            if let Some(left) = self.allowance.left.get().checked_sub(read as u64) {
                self.allowance.set(left);
                return Ok(read);
            }
        }
        self.allowance.is_exceeded.set(true);
        Err(io::ErrorKind::QuotaExceeded.into())
    }
}
