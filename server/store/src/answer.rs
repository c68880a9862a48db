//! How the journal tells what has become of an entry.

use std::sync::Weak;

use tokio::sync::oneshot;
use tokio::task::yield_now;

use crate::db::Database;
use crate::error::{Fault, StoreError};

/// After this many listeners, the thread sees to its sockets, where clocks may be running.
const LISTENERS_IN_A_ROW: usize = 64;

/// Hears what has become of an entry. That costs less than to wake a task that waits for it.
pub trait Listener: Send + Sync {
    /// It must not block.
    fn hear(&self, answer: Result<(), StoreError>);
}

/// Who waits for an entry.
#[derive(Debug)]
pub(crate) enum Asker {
    /// The fault is boxed, to keep the channel small.
    Task(oneshot::Sender<Result<(), Box<Fault>>>),
    Listener(Weak<dyn Listener>),
}

impl Asker {
    pub(crate) fn is_gone(&self) -> bool {
        match self {
            Self::Task(task) => task.is_closed(),
            Self::Listener(listener) => listener.strong_count() == 0,
        }
    }
}

/// Answers in a task of its own, so that the next commit need not wait for the listeners.
pub(crate) fn tell(askers: Vec<Asker>, answer: Result<(), Fault>, db: &Database) {
    let for_listeners = answer.clone().map_err(|fault| db.name_in(fault));
    tokio::spawn(async move {
        for (number, asker) in (1_usize..).zip(askers) {
            match asker {
                Asker::Task(task) => drop(task.send(answer.clone().map_err(Box::new))),
                Asker::Listener(listener) => {
                    if let Some(listener) = listener.upgrade() {
                        listener.hear(for_listeners.clone());
                    }
                }
            }
            if number.is_multiple_of(LISTENERS_IN_A_ROW) {
                yield_now().await;
            }
        }
    });
}
