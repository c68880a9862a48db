//! How the journal tells what has become of an entry.

use std::sync::{Arc, Weak};

use tokio::sync::oneshot;
use tokio::task::yield_now;

use crate::error::Fault;

/// After this many listeners, the thread sees to its sockets, where clocks may be running.
const LISTENERS_IN_A_ROW: usize = 64;

/// Hears what has become of an entry. That costs less than to wake a task that waits for it.
pub trait Listener: Send + Sync {
    /// It must not block.
    fn hear(&self, answer: Result<(), Fault>);
}

/// Who waits for an entry.
#[derive(Debug)]
pub(crate) enum Asker {
    /// The fault is boxed, to keep the channel small.
    Task(oneshot::Sender<Result<(), Box<Fault>>>),
    Listener(Unanswered),
}

/// A listener that is owed an answer. It gets one even if the writer panics.
#[derive(Debug)]
pub(crate) struct Unanswered(Option<Weak<dyn Listener>>);

impl Unanswered {
    pub(crate) const fn new(listener: Weak<dyn Listener>) -> Self {
        Self(Some(listener))
    }

    /// Takes the listener, which is then owed nothing.
    pub(crate) fn take(&mut self) -> Option<Arc<dyn Listener>> {
        self.0.take()?.upgrade()
    }
}

impl Drop for Unanswered {
    fn drop(&mut self) {
        if let Some(listener) = self.take() {
            listener.hear(Err(Fault::Closed));
        }
    }
}

impl Asker {
    pub(crate) fn is_gone(&self) -> bool {
        match self {
            Self::Task(task) => task.is_closed(),
            Self::Listener(listener) => listener
                .0
                .as_ref()
                .is_none_or(|own| own.strong_count() == 0),
        }
    }
}

/// Answers in a task of its own, so that the next commit need not wait for the listeners.
pub(crate) fn tell(askers: Vec<Asker>, answer: Result<(), Fault>) {
    tokio::spawn(async move {
        for (number, asker) in (1_usize..).zip(askers) {
            match asker {
                Asker::Task(task) => drop(task.send(answer.clone().map_err(Box::new))),
                Asker::Listener(mut listener) => {
                    if let Some(listener) = listener.take() {
                        listener.hear(answer.clone());
                    }
                }
            }
            if number.is_multiple_of(LISTENERS_IN_A_ROW) {
                yield_now().await;
            }
        }
    });
}
