//! A tournament's standings and schedule, derived at most twice a second however many ask.

use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_rules::{BySeat, GameId};
use banqi_store::{Store, StoreError};
use banqi_tournament::{
    GameState, PlayerId, ScheduledGame, Standings, StoredTournament, TournamentId,
};
use quick_cache::sync::Cache;

use crate::error::HttpError;

const FRESH_FOR: Duration = Duration::from_millis(500);
const MOST_CACHED: usize = 256;

/// A tournament as the public may see it. It holds nothing secret.
pub(crate) struct TournamentView {
    pub(crate) tournament: StoredTournament,
    pub(crate) standings: Standings,
    pub(crate) schedule: Vec<ListedGame>,
}

/// A game of the schedule, without its secret.
pub(crate) struct ListedGame {
    pub(crate) id: GameId,
    pub(crate) round: u32,
    pub(crate) is_playoff: bool,
    pub(crate) players: BySeat<PlayerId>,
    pub(crate) state: GameState,
}

impl TournamentView {
    pub(crate) async fn read(
        store: &Store,
        tournament: StoredTournament,
    ) -> Result<Self, StoreError> {
        // The tournament is read again, so that it has every player that its schedule names.
        let found = store
            .tournaments()
            .with_schedule(&tournament.definition.name)
            .await?;
        let (mut tournament, games) = found.unwrap_or((tournament, Vec::new()));
        tournament.hosting.credentials.clear();

        let listed = |game: &ScheduledGame| ListedGame {
            id: game.id,
            round: game.round,
            is_playoff: game.playoff > 0,
            players: game.players,
            state: game.state,
        };
        Ok(Self {
            standings: Standings::of_schedule(&tournament, &games),
            schedule: games.iter().map(listed).collect(),
            tournament,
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
