//! How each ladder stands now. Its host has that in memory, and any other server counts its games.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_host::admin::State;
use banqi_host::{Server, TournamentHandle};
use banqi_store::Store;
use banqi_tournament::{
    PlayerId, Ranking, Registration, Schedule, StoredTournament, Terms, TournamentId,
};
use quick_cache::sync::Cache;
use tokio::sync::Mutex;

use crate::error::HttpError;

/// The most open games that a ladder's page and stream show.
pub(crate) const MOST_LADDER_BOARDS: usize = 6;
const MOST_CACHED: usize = 32;
/// However many ask, a ladder's task is asked no oftener than this.
const HOSTED_LIFETIME: Duration = Duration::from_millis(100);
const UNHOSTED_LIFETIME: Duration = Duration::from_millis(500);
/// A count stays in use this many times as long as it took.
const LIFETIME_FACTOR: u32 = 10;

/// A ladder as the public may see it.
pub(crate) struct LadderView {
    pub(crate) id: TournamentId,
    pub(crate) name: String,
    pub(crate) terms: Terms,
    pub(crate) ranking: Ranking,
    pub(crate) entry: Entry,
    pub(crate) is_cancelled: bool,
    /// It is `None` unless the ladder is being played on this server.
    pub(crate) activity: Option<Activity>,
    /// A hash of all that can change.
    pub(crate) version: String,
}

/// What a stranger needs in order to play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Invitation,
    JoinCode,
    Nothing,
}

#[derive(Hash)]
pub(crate) struct Activity {
    pub(crate) state: State,
    pub(crate) open_games: usize,
    /// They are in order.
    pub(crate) connected: Vec<PlayerId>,
}

impl From<&Registration> for Entry {
    fn from(registration: &Registration) -> Self {
        match registration {
            Registration::Open(open) if open.join_code.is_some() => Self::JoinCode,
            Registration::Open(_) | Registration::Visitors => Self::Nothing,
            Registration::Closed => Self::Invitation,
        }
    }
}

impl LadderView {
    fn with_version(mut self) -> Self {
        let mut hasher = DefaultHasher::new();
        (
            self.ranking.games,
            self.entry,
            self.is_cancelled,
            &self.activity,
        )
            .hash(&mut hasher);
        for placing in self.ranking.placings() {
            let career = placing.career;
            (career.strength.rating().to_bits(), career.wins).hash(&mut hasher);
        }
        self.version = format!("{:016x}", hasher.finish());
        self
    }
}

#[derive(Default)]
enum Known {
    #[default]
    Nothing,
    HasSchedule,
    Ladder {
        view: Arc<LadderView>,
        good_until: Instant,
    },
}

/// The cache of views. Clones share it.
#[derive(Clone)]
pub(crate) struct Ladders {
    store: Store,
    server: Server,
    cache: Arc<Cache<TournamentId, Arc<Mutex<Known>>>>,
}

impl Ladders {
    pub(crate) fn new(store: Store, server: Server) -> Self {
        Self {
            store,
            server,
            cache: Arc::new(Cache::new(MOST_CACHED)),
        }
    }

    /// Gives `None` for a tournament that has a schedule.
    pub(crate) async fn current(
        &self,
        id: TournamentId,
    ) -> Result<Option<Arc<LadderView>>, HttpError> {
        let hosted = self.server.hosted(id);
        if hosted
            .as_ref()
            .is_some_and(|own| !own.terms().format.is_endless())
        {
            return Ok(None);
        }
        // This has a task of its own, so that a count is not lost if the request is dropped.
        let view = tokio::spawn(self.clone().up_to_date(id, hosted)).await;
        view.map_err(|_panic| HttpError::unavailable("the ranking could not be made"))?
    }

    async fn up_to_date(
        self,
        id: TournamentId,
        hosted: Option<TournamentHandle>,
    ) -> Result<Option<Arc<LadderView>>, HttpError> {
        let Ok(slot) = self
            .cache
            .get_or_insert_with(&id, || Ok::<_, Infallible>(Arc::default()));
        let mut known = slot.lock().await;
        let began = Instant::now();
        match &*known {
            Known::HasSchedule => return Ok(None),
            Known::Ladder { view, good_until } if began < *good_until => {
                return Ok(Some(Arc::clone(view)));
            }
            _ => {}
        }

        let (view, lifetime) = if let Some(view) = ask_host(hosted).await {
            (view, HOSTED_LIFETIME)
        } else {
            let stored = self.store.tournaments().with_id(id).await?;
            let stored = stored.ok_or_else(|| HttpError::no_tournament(id.0))?;
            if !stored.definition.terms.format.is_endless() {
                *known = Known::HasSchedule;
                return Ok(None);
            }
            let view = self.count(stored).await?;
            (
                view,
                UNHOSTED_LIFETIME.max(began.elapsed() * LIFETIME_FACTOR),
            )
        };

        let view = Arc::new(view.with_version());
        *known = Known::Ladder {
            view: Arc::clone(&view),
            good_until: Instant::now() + lifetime,
        };
        Ok(Some(view))
    }

    async fn count(&self, stored: StoredTournament) -> Result<LadderView, HttpError> {
        let ledger = self
            .store
            .games()
            .ledger(&stored, &Schedule::default())
            .await?;
        Ok(LadderView {
            id: stored.id,
            ranking: Ranking::of(&stored, &ledger),
            entry: Entry::from(&stored.hosting.registration),
            is_cancelled: stored.state.is_cancelled,
            name: stored.definition.name,
            terms: stored.definition.terms,
            activity: None,
            version: String::new(),
        })
    }
}

async fn ask_host(hosted: Option<TournamentHandle>) -> Option<LadderView> {
    let hosted = hosted?;
    let status = hosted.ladder_status().await.ok()??;
    let activity = Activity {
        state: status.state,
        open_games: status.open_games,
        connected: status.connected,
    };
    Some(LadderView {
        id: hosted.id(),
        name: hosted.name().into(),
        terms: hosted.terms().clone(),
        ranking: status.ranking,
        entry: Entry::from(&status.registration),
        is_cancelled: status.is_cancelled,
        activity: (!status.is_cancelled).then_some(activity),
        version: String::new(),
    })
}
