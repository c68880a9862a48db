//! A tournament's table and schedule, derived at most twice a second however many ask.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_formats::Record;
use banqi_store::{GameState, Scheduled, Store, StoreError, StoredTournament, TournamentId};
use banqi_tournament::{PLAYOFF_TAG, Results};
use tokio::sync::Mutex;

use crate::error::HttpError;

const FRESH: Duration = Duration::from_millis(500);

/// It holds nothing secret.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) tournament: StoredTournament,
    pub(crate) results: Results,
    /// Each game's heading and ending, and whether it has started.
    pub(crate) schedule: Vec<(Record, bool)>,
}

impl Table {
    pub(crate) async fn read(
        store: &Store,
        mut tournament: StoredTournament,
    ) -> Result<Self, StoreError> {
        tournament.hosting.keys.clear();
        let heading = |Scheduled { id, plan, state }| {
            let mut record = Record::default();
            (record.id, record.round, record.players) =
                (Some(id), Some(plan.round), plan.players.map(Some));
            record
                .tags
                .extend((plan.playoff > 0).then(|| (PLAYOFF_TAG.into(), plan.playoff.to_string())));
            if let GameState::Ended(outcome) = state {
                record.set_outcome(outcome);
            }
            (record, state != GameState::Scheduled)
        };
        let schedule: Vec<_> = store
            .games()
            .schedule(tournament.id)
            .await?
            .into_iter()
            .map(heading)
            .collect();
        let mut results = Results::of_hosted(&tournament.definition, &tournament.course);
        for (record, _) in &schedule {
            results.add(record);
        }
        Ok(Self {
            tournament,
            results,
            schedule,
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tables(Mutex<HashMap<TournamentId, (Instant, Arc<Table>)>>);

impl Tables {
    pub(crate) async fn get(&self, store: &Store, id: &str) -> Result<Arc<Table>, HttpError> {
        let unknown = || HttpError::not_found(format!("there is no tournament {id}"));
        let id = TournamentId(id.parse().map_err(|_| unknown())?);
        let mut tables = self.0.lock().await;
        tables.retain(|_, (read, _)| read.elapsed() < FRESH);
        if let Some((_, table)) = tables.get(&id) {
            return Ok(Arc::clone(table));
        }
        let tournament = store
            .tournaments()
            .all()
            .await?
            .into_iter()
            .find(|stored| stored.id == id);
        let table = Arc::new(Table::read(store, tournament.ok_or_else(unknown)?).await?);
        tables.insert(id, (Instant::now(), Arc::clone(&table)));
        Ok(table)
    }
}
