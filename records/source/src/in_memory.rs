//! Reads a file that is in memory, such as an upload, just as [`Files`](crate::Files) would.

use std::ops::ControlFlow;
use std::path::Path;

use banqi_formats::Encoding;

use crate::allowance::Allowance;
use crate::error::{FileError, TooLarge};
use crate::found::Found;
use crate::notes::Notes;
use crate::options::ReadOptions;
use crate::paths::InputFile;
use crate::producer::{Batch, Item, Producer};

/// Hands each game of dark chess to `each`, verified, on the calling thread. Returns what else the
/// user should be told. The file's `name` matters, since an old platform file has its ending there.
///
/// # Errors
/// Fails if the file unpacks to more than `most_bytes`.
pub fn read_in_memory(
    name: &str,
    bytes: &[u8],
    encoding: Option<Encoding>,
    most_bytes: usize,
    mut each: impl FnMut(Result<Found, FileError>),
) -> Result<Vec<String>, TooLarge> {
    let mut notes = Notes::default();
    let receive = |batch: Batch| {
        for note in batch.notes {
            notes.add(note);
        }
        for item in batch.items {
            match item {
                Ok(Item::Game(mut found)) => {
                    // The game keeps its fault, for `Found::known_fault`.
                    let _ = found.verify();
                    each(Ok(*found));
                }
                // The options ask for no other game.
                Ok(Item::Other(_)) => {}
                Err(cause) => each(Err(cause)),
            }
        }
        ControlFlow::Continue(())
    };

    let options = ReadOptions {
        encoding,
        ..ReadOptions::default()
    };
    let file = InputFile::named(Path::new(name));
    let allowance = Allowance::new(most_bytes as u64);
    let _ = Producer::new(options, receive).read_bytes(&file, bytes, &allowance);
    if allowance.is_exceeded() {
        return Err(TooLarge(most_bytes));
    }

    notes.sum_up();
    Ok(notes.take())
}
