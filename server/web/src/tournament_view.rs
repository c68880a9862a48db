//! A tournament's standings and schedule, derived at most twice a second however many ask.

use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_formats::Record;
use banqi_store::{GameState, Scheduled, Store, StoreError, StoredTournament, TournamentId};
use banqi_tournament::{PLAYOFF_TAG, Results};
use quick_cache::sync::Cache;

use crate::error::HttpError;

const FRESH_FOR: Duration = Duration::from_millis(500);
const MOST_CACHED: usize = 256;

/// A tournament as the public may see it. It holds nothing secret.
pub(crate) struct TournamentView {
    pub(crate) tournament: StoredTournament,
    pub(crate) results: Results,
    /// Each game's heading and ending, and whether it has started.
    pub(crate) schedule: Vec<(Record, bool)>,
}

impl TournamentView {
    pub(crate) async fn read(
        store: &Store,
        mut tournament: StoredTournament,
    ) -> Result<Self, StoreError> {
        tournament.hosting.keys.clear();

        let heading = |Scheduled { id, plan, state }| {
            let mut record = Record::default();
            record.id = Some(id);
            record.round = Some(plan.round);
            record.players = plan.players.map(Some);
            if plan.playoff > 0 {
                record
                    .tags
                    .insert(PLAYOFF_TAG.into(), plan.playoff.to_string());
            }
            if let GameState::Ended(outcome) = state {
                record.set_outcome(outcome);
            }
            (record, state != GameState::Scheduled)
        };
        let schedule = store.games().schedule(tournament.id).await?;
        let schedule: Vec<_> = schedule.into_iter().map(heading).collect();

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

#[derive(Clone)]
struct Cached {
    view: Arc<TournamentView>,
    read_at: Instant,
}

/// The cache of views. Requests that miss it together share one reading of the database.
pub(crate) struct TournamentViews {
    store: Store,
    cache: Cache<TournamentId, Cached>,
}

impl TournamentViews {
    pub(crate) fn new(store: Store) -> Self {
        Self {
            store,
            cache: Cache::new(MOST_CACHED),
        }
    }

    /// Finds the tournament whose id is written in a path.
    pub(crate) async fn get(&self, id: &str) -> Result<Arc<TournamentView>, HttpError> {
        let unknown = || HttpError::not_found(format!("there is no tournament {id}"));
        let id = TournamentId(id.parse().map_err(|_| unknown())?);

        let read = async {
            let all = self.store.tournaments().all().await?;
            let tournament = all.into_iter().find(|stored| stored.id == id);
            let view = TournamentView::read(&self.store, tournament.ok_or_else(unknown)?).await?;
            Ok::<_, HttpError>(Cached {
                view: Arc::new(view),
                read_at: Instant::now(),
            })
        };
        self.cache
            .retain(|_, cached| cached.read_at.elapsed() < FRESH_FOR);
        Ok(self.cache.get_or_insert_async(&id, read).await?.view)
    }
}
