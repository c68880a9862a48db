//! Reading records from files, for `banqi.read`.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use banqi_analysis::other_games::looks_like_another_game;
use banqi_source::{FileError, Files, Item, ListError, Note, ReadOptions, Skip};
use pyo3::exceptions::{PyFileNotFoundError, PyOSError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::arguments::parse;

/// "record" with its JSON, or "fault" or "note" with a message.
type Finding = (&'static str, String);

#[pyclass(module = "banqi._native", frozen)]
pub(crate) struct Reader {
    reading: Mutex<Reading>,
    /// The threads of the shared pool would be missing in a process that was forked.
    threads: ThreadPool,
}

struct Reading {
    files: Files,
    found: VecDeque<Finding>,
}

/// Fewer would spend their time on waking the threads.
const ITEMS_AT_ONCE: usize = 64;

#[pymethods]
impl Reader {
    #[new]
    fn new(paths: Vec<PathBuf>, encoding: Option<&str>) -> PyResult<Self> {
        let options = ReadOptions {
            encoding: encoding.map(parse).transpose()?,
            is_other_game: Some(looks_like_another_game),
            ..ReadOptions::default()
        };
        let files = Files::open(&paths, options).map_err(|cause| match cause {
            ListError::NotFound(_) => PyFileNotFoundError::new_err(cause.to_string()),
            ListError::Folder(_) => PyOSError::new_err(cause.to_string()),
        })?;

        let threads = ThreadPoolBuilder::new().build();
        Ok(Self {
            threads: threads.map_err(|cause| PyOSError::new_err(cause.to_string()))?,
            reading: Mutex::new(Reading {
                files,
                found: VecDeque::new(),
            }),
        })
    }

    /// The next finding, or `None` after the last.
    fn next(&self, py: Python<'_>) -> Option<Finding> {
        py.detach(|| {
            let reading = &mut *self.reading.lock().unwrap_or_else(PoisonError::into_inner);
            if reading.found.is_empty() {
                self.threads.install(|| reading.read_more());
            }
            reading.found.pop_front()
        })
    }
}

impl Reading {
    fn read_more(&mut self) {
        while self.found.len() < ITEMS_AT_ONCE {
            let item = self.files.next();
            let is_over = item.is_none();
            let finding = item.and_then(|item| self.examine(item));
            if is_over {
                self.files.notes.sum_up();
            }

            let notes = self.files.notes.take().into_iter();
            self.found
                .extend(notes.map(|note| ("note", note)).chain(finding));
            if is_over {
                return;
            }
        }
    }

    fn examine(&mut self, item: Result<Item, FileError>) -> Option<Finding> {
        let fault = match item {
            Ok(Item::Game(found)) => {
                match (found.known_fault(), serde_json::to_string(&found.record)) {
                    (None, Ok(json)) => return Some(("record", json)),
                    (Some(cause), _) => format!("{}: {cause}", found.label()),
                    (_, Err(cause)) => format!("{}: {cause}", found.label()),
                }
            }
            Ok(Item::Other(other)) if other.file.was_named => {
                format!("{}: this is no dark chess record", other.file)
            }
            Ok(Item::Other(other)) => {
                self.files
                    .notes
                    .add(Note::skipped(&other.file, Skip::OtherGame));
                return None;
            }
            Err(cause) => cause.to_string(),
        };
        Some(("fault", fault))
    }
}
