//! The files that visitors have given to `/view`. They are held in memory for a while, so that each
//! of their games has an address, and they are never stored.

mod contents;
mod receive;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::Request;
use banqi_formats::Encoding;
use tokio::sync::Semaphore;

pub(crate) use self::contents::{Contents, GAMES_PER_PAGE, Wanted};
pub(crate) use self::receive::LARGEST_UPLOAD;
use crate::error::HttpError;
use crate::lock::lock;

/// The most that the uploads which are still coming in may have together.
const MOST_INCOMING_BYTES: usize = 48 << 20;
/// Beyond either limit, the oldest uploads are forgotten.
const MOST_HELD_BYTES: usize = 32 << 20;
const MOST_HELD: usize = 1000;
const HELD_FOR: Duration = Duration::from_hours(2);

pub(crate) struct Upload {
    /// It is `None` for text that was pasted.
    pub(crate) file_name: Option<String>,
    pub(crate) bytes: Vec<u8>,
    encoding: Option<Encoding>,
}

struct Held {
    /// It is random, so that only the one who has uploaded a file can find it.
    key: String,
    since: Instant,
    upload: Arc<Upload>,
}

pub(crate) struct Uploads {
    /// It has a permit for each byte.
    incoming: Semaphore,
    /// The oldest comes first.
    held: Mutex<VecDeque<Held>>,
}

impl Default for Uploads {
    fn default() -> Self {
        Self {
            incoming: Semaphore::new(MOST_INCOMING_BYTES),
            held: Mutex::default(),
        }
    }
}

impl Uploads {
    /// Takes the pasted text or the file out of a form, and returns the key under which it is held.
    pub(crate) async fn receive(&self, request: Request) -> Result<String, HttpError> {
        let upload = Arc::new(receive::receive(request, &self.incoming).await?);
        let key = format!("{:032x}", rand::random::<u128>());

        let mut held = lock(&self.held);
        held.push_back(Held {
            key: key.clone(),
            since: Instant::now(),
            upload,
        });
        let bytes = |held: &VecDeque<Held>| {
            held.iter()
                .map(|held| held.upload.bytes.len())
                .sum::<usize>()
        };
        while held.len() > MOST_HELD || bytes(&held) > MOST_HELD_BYTES {
            held.pop_front();
        }
        Ok(key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<Arc<Upload>> {
        let mut held = lock(&self.held);
        held.retain(|held| held.since.elapsed() < HELD_FOR);
        let found = held.iter().find(|held| held.key == key)?;
        Some(Arc::clone(&found.upload))
    }
}
