//! The cache of opening trees. One is built at a time, and a page need not wait until it is whole.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_analysis::openings::View;
use banqi_source::GameQuery;
use banqi_store::{Stamp, Store, StoreError};
use quick_cache::sync::Cache;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::blocking::HeavyWork;
use crate::error::HttpError;
use crate::explorer::{Builder, Explorer};

/// A tree takes only this many games, the newest. With [`CACHED_TREES`], this bounds the memory.
pub(crate) const MOST_GAMES: usize = 250_000;
const CACHED_TREES: usize = 4;
const GAMES_PER_QUERY: usize = 500;
/// With more games than this, a tree of only these is shown while the rest are read.
const FIRST_GAMES: usize = 10_000;
/// While games are being added, a tree stays in use this many times as long as it took to build.
const LIFETIME_FACTOR: u32 = 20;
/// How long a page waits for a new tree if there is an older one.
const PATIENCE: Duration = Duration::from_millis(200);

/// Which of the games that match are in a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    All,
    /// Games have been added or corrected since it was built.
    Outdated,
    /// It lacks some, and a better tree is being built.
    Counting,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    query: GameQuery,
    view: View,
}

/// What is known of one key's tree.
#[derive(Clone, Default)]
struct Slot {
    explorer: Option<Arc<Explorer>>,
    /// It is `None` while the tree has only the first games.
    built: Option<Built>,
    is_building: bool,
    /// Why the last building has failed.
    failure: Option<HttpError>,
}

#[derive(Clone, Copy)]
struct Built {
    /// The state of the database when the building began.
    stamp: Stamp,
    good_until: Instant,
}

/// Clones share the cache.
#[derive(Clone)]
pub(crate) struct Explorers {
    store: Store,
    heavy_work: HeavyWork,
    cache: Arc<Cache<Key, watch::Sender<Slot>>>,
}

impl Explorers {
    pub(crate) fn new(store: Store, heavy_work: HeavyWork) -> Self {
        Self {
            store,
            heavy_work,
            cache: Arc::new(Cache::new(CACHED_TREES)),
        }
    }

    /// Starts to build the tree that the explorer opens with.
    pub(crate) fn prepare(&self) {
        let key = Key {
            query: GameQuery::default(),
            view: View::Outcomes,
        };
        self.start_building(&self.slot(&key), key);
    }

    /// Returns the tree of these games, and waits for its building if need be.
    pub(crate) async fn whole(
        &self,
        query: GameQuery,
        view: View,
    ) -> Result<Arc<Explorer>, HttpError> {
        let (mut slot, _) = self.refresh(Key { query, view }).await?;
        let _ = slot.wait_for(|slot| !slot.is_building).await;
        slot.borrow().explorer()
    }

    /// Returns the best tree of these games that can be had soon.
    pub(crate) async fn soon(
        &self,
        query: GameQuery,
        view: View,
    ) -> Result<(Arc<Explorer>, Coverage), HttpError> {
        let (mut slot, stamp) = self.refresh(Key { query, view }).await?;
        if slot.borrow().built.is_some() {
            let _ = timeout(PATIENCE, slot.wait_for(|slot| !slot.is_building)).await;
        }
        let _ = slot
            .wait_for(|slot| slot.has_games() || !slot.is_building)
            .await;

        let slot = slot.borrow();
        let coverage = match slot.built {
            _ if slot.is_building => Coverage::Counting,
            Some(built) if built.stamp == stamp => Coverage::All,
            _ => Coverage::Outdated,
        };
        Ok((slot.explorer()?, coverage))
    }

    /// Starts to build the tree anew if that is due. Also returns the present state of the database.
    async fn refresh(&self, key: Key) -> Result<(watch::Receiver<Slot>, Stamp), HttpError> {
        let stamp = self.store.records().stamp().await?;
        let slot = self.slot(&key);
        // An outdated tree without games would have the page name a cause that is no longer so.
        let has_games = slot.borrow().has_games();
        let is_good =
            |built: Built| built.stamp == stamp || (has_games && Instant::now() < built.good_until);
        if !slot.borrow().built.is_some_and(is_good) {
            self.start_building(&slot, key);
        }
        Ok((slot.subscribe(), stamp))
    }

    fn slot(&self, key: &Key) -> watch::Sender<Slot> {
        let empty = || Ok::<_, Infallible>(watch::Sender::default());
        let Ok(slot) = self.cache.get_or_insert_with(key, empty);
        slot
    }

    fn start_building(&self, slot: &watch::Sender<Slot>, key: Key) {
        if slot.borrow().is_building {
            return;
        }
        slot.send_modify(|slot| {
            slot.is_building = true;
            slot.failure = None;
        });

        let store = self.store.clone();
        let building = slot.clone();
        let runtime = tokio::runtime::Handle::current();
        let work = move || runtime.block_on(build(&store, key, &building));

        let heavy_work = self.heavy_work.clone();
        let slot = slot.clone();
        tokio::spawn(async move {
            let built = heavy_work.run(work).await.and_then(|built| Ok(built?));
            slot.send_modify(|slot| {
                slot.is_building = false;
                match built {
                    Ok((explorer, built)) => {
                        slot.explorer = Some(Arc::new(explorer));
                        slot.built = Some(built);
                    }
                    Err(failure) => slot.failure = Some(failure),
                }
            });
        });
    }
}

impl Slot {
    fn has_games(&self) -> bool {
        self.explorer
            .as_ref()
            .is_some_and(|explorer| explorer.games() > 0)
    }

    fn explorer(&self) -> Result<Arc<Explorer>, HttpError> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let explorer = self.explorer.clone();
        explorer.ok_or_else(|| HttpError::unavailable("the server is stopping"))
    }
}

/// Builds the whole tree. If `slot` has none to show meanwhile, it is given that of the first games.
async fn build(
    store: &Store,
    key: Key,
    slot: &watch::Sender<Slot>,
) -> Result<(Explorer, Built), StoreError> {
    let began = Instant::now();
    let stamp = store.records().stamp().await?;

    let mut query = key.query;
    let mut builder = Builder::new(key.view);
    while builder.games() < MOST_GAMES {
        let records = store.records().search(&query, GAMES_PER_QUERY).await?;
        let Some(oldest) = records.last() else { break };
        query.before = oldest.id;

        if builder.games() >= FIRST_GAMES && !slot.borrow().has_games() {
            let first_games = Arc::new(builder.explorer());
            slot.send_modify(|slot| {
                slot.explorer = Some(first_games);
                slot.built = None;
            });
        }
        for record in records {
            builder.add(record);
        }
    }

    let explorer = builder.explorer();
    let good_until = Instant::now() + began.elapsed() * LIFETIME_FACTOR;
    Ok((explorer, Built { stamp, good_until }))
}
