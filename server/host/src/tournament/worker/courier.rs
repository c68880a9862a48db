//! Fetches a worker's pairs from the database, and takes them back there.

use std::time::Duration;

use banqi_formats::Record;
use banqi_store::{Store, Worker};
use banqi_tournament::ScheduledGame;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use super::probation::Probation;
use super::workload::Workload;
use crate::error::HostError;
use crate::tournament::event::Event;

/// A worker shows this often that it is alive, and looks for pairs that others have left.
const BETWEEN_EXCHANGES: Duration = Duration::from_secs(1);

pub(super) struct Courier {
    pub(super) store: Store,
    pub(super) worker: Worker,
    pub(super) games_at_once: usize,
    pub(super) games: UnboundedSender<ScheduledGame>,
    pub(super) records: UnboundedReceiver<Record>,
    pub(super) events: UnboundedSender<Event>,
}

impl Courier {
    /// Returns when the match is over. It waits out any fault of the database that can pass.
    pub(super) async fn run(mut self) -> Result<(), HostError> {
        let mut workload = Workload::new(self.games_at_once);
        let mut probation = Probation::default();
        loop {
            let work = workload.take_work();
            for (_, pair) in &work.played {
                probation.check(pair)?;
            }
            let (worker, pairs) = self.store.retry(|| self.worker.exchange(&work)).await?;
            self.worker = worker;

            let state = self.worker.state();
            let _ = self.events.send(Event::Scored(state.score().clone()));
            if state.stored.state.is_finished {
                return Ok(());
            }
            for pair in pairs {
                workload.add(&pair);
                for game in pair.games {
                    let _ = self.games.send(game);
                }
            }

            let news = async {
                while let Some(record) = self.records.recv().await {
                    workload.count(record);
                    if self.records.is_empty() && workload.has_news() {
                        break;
                    }
                }
            };
            let _ = tokio::time::timeout(BETWEEN_EXCHANGES, news).await;
        }
    }
}
