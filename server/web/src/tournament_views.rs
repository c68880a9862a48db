//! How each tournament stands now. Its page, its API and its events all take that from here, and
//! it is worked out once for each change, however many ask.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_host::Server;
use banqi_host::admin::{State, Status};
use banqi_rules::GameId;
use banqi_store::Store;
use banqi_tournament::TournamentId;
use quick_cache::sync::Cache;
use tokio::sync::Mutex;

use crate::blocking::run_blocking;
use crate::error::HttpError;
use crate::tournament_view::{TournamentView, digest};

const MOST_CACHED: usize = 32;
/// A view stays in use this many times as long as it took to make, even if it is out of date.
const LIFETIME_FACTOR: u32 = 4;
/// Nothing tells this server of changes to a tournament that it does not host.
const UNHOSTED_LIFETIME: Duration = Duration::from_millis(500);

/// One version of a tournament's state.
pub(crate) struct Current {
    pub(crate) view: Arc<TournamentView>,
    /// It is `None` unless this server hosts the tournament.
    pub(crate) presence: Option<Presence>,
    /// A hash of the rest. So it also tells whether a page from before a restart is still right.
    pub(crate) version: String,
}

/// What only the server that hosts a tournament knows of it.
#[derive(Hash)]
pub(crate) struct Presence {
    pub(crate) state: State,
    pub(crate) connected: BTreeSet<String>,
    pub(crate) open_games: BTreeSet<GameId>,
}

impl From<Status> for Presence {
    fn from(status: Status) -> Self {
        let players = status.players.into_iter();
        Self {
            state: status.state,
            connected: players
                .filter_map(|player| player.address.map(|_| player.name))
                .collect(),
            open_games: status.playing.iter().map(|game| game.id).collect(),
        }
    }
}

#[derive(Clone)]
struct Cached {
    view: Arc<TournamentView>,
    digest: u64,
    /// The host's count of changes before the database was read.
    changes: Option<u64>,
    good_until: Instant,
}

/// The cache of views. Clones share it.
#[derive(Clone)]
pub(crate) struct TournamentViews {
    store: Store,
    server: Server,
    cache: Arc<Cache<TournamentId, Arc<Mutex<Option<Cached>>>>>,
}

impl TournamentViews {
    pub(crate) fn new(store: Store, server: Server) -> Self {
        Self {
            store,
            server,
            cache: Arc::new(Cache::new(MOST_CACHED)),
        }
    }

    pub(crate) async fn current(&self, id: TournamentId) -> Result<Current, HttpError> {
        let mut presence = None;
        let mut changes = None;
        if let Some(hosted) = self.server.hosted(id)
            && let Ok(status) = hosted.status().await
        {
            presence = Some(Presence::from(status));
            changes = Some(hosted.changes());
        }

        // This has a task of its own, so that the work is not lost if the request is dropped.
        let cached = tokio::spawn(self.clone().up_to_date(id, changes)).await;
        let cached =
            cached.map_err(|_panic| HttpError::unavailable("the table could not be made"))??;

        let mut hasher = DefaultHasher::new();
        (cached.digest, &presence).hash(&mut hasher);
        Ok(Current {
            view: cached.view,
            presence,
            version: format!("{:016x}", hasher.finish()),
        })
    }

    async fn up_to_date(self, id: TournamentId, changes: Option<u64>) -> Result<Cached, HttpError> {
        let Ok(slot) = self
            .cache
            .get_or_insert_with(&id, || Ok::<_, Infallible>(Arc::default()));
        let mut slot = slot.lock().await;
        if let Some(cached) = slot.as_ref() {
            let is_unchanged = changes.is_some() && changes == cached.changes;
            if is_unchanged || Instant::now() < cached.good_until {
                return Ok(cached.clone());
            }
        }

        let began = Instant::now();
        let (view, digest) = self.read(id, slot.clone()).await?;
        let mut lifetime = began.elapsed() * LIFETIME_FACTOR;
        if changes.is_none() {
            lifetime = lifetime.max(UNHOSTED_LIFETIME);
        }
        let cached = Cached {
            view,
            digest,
            changes,
            good_until: Instant::now() + lifetime,
        };
        Ok(slot.insert(cached).clone())
    }

    /// Reads the tournament, and makes its view unless the `earlier` one is still right.
    async fn read(
        &self,
        id: TournamentId,
        earlier: Option<Cached>,
    ) -> Result<(Arc<TournamentView>, u64), HttpError> {
        let unknown = || HttpError::no_tournament(id.0);
        let tournaments = self.store.tournaments();
        let name = tournaments.name_of(id).await?.ok_or_else(unknown)?;
        let (tournament, games) = tournaments
            .with_schedule(&name)
            .await?
            .ok_or_else(unknown)?;

        run_blocking(move || {
            let digest = digest(&tournament, &games);
            let view = match earlier {
                Some(earlier) if earlier.digest == digest => earlier.view,
                _ => Arc::new(TournamentView::of_schedule(&tournament, &games)),
            };
            (view, digest)
        })
        .await
    }
}
