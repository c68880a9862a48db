//! The opening trees of the explorer. One is built at a time, and a few are cached.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use banqi_analysis::openings::{Corpus, Index, Lens, Statistics, View, random_play};
use banqi_rules::GameId;
use banqi_source::{FinishedOnce, Found, GameQuery};
use banqi_store::{Stamp, Store, StoreError};
use quick_cache::sync::Cache;

use crate::blocking::HeavyWork;
use crate::error::HttpError;

/// How many plies of each game a tree has.
pub(crate) const DEPTH: usize = 40;
/// A tree takes only this many games, the newest. With [`CACHED_TREES`], this bounds the memory.
const MOST_GAMES: usize = 250_000;
const CACHED_TREES: usize = 4;
const GAMES_PER_QUERY: usize = 500;
/// The fewest games of a parent whose branching ratios count in the statistics.
const LEAST_PARENT: u32 = 100;
/// While games are being added, a tree stays in use this many times as long as it took to build.
const LIFETIME_FACTOR: u32 = 50;

/// Returns the way in which the explorer looks at games, which always merges mirror images.
pub(crate) fn lens(view: View) -> Lens {
    Lens::new(view, true)
}

/// The opening tree of the games that match one query.
pub(crate) struct Explorer {
    pub(crate) index: Index,
    /// The id of each game in the index.
    pub(crate) ids: Vec<GameId>,
    view: View,
    /// The state of the database when the building began.
    stamp: Stamp,
    fresh_until: Instant,
    statistics: OnceLock<Comparison>,
}

/// The statistics of a tree's games, and of as many games of random play.
pub(crate) struct Comparison {
    pub(crate) games: Statistics,
    pub(crate) random: Statistics,
}

impl Explorer {
    /// Returns the statistics. The first call is slow.
    pub(crate) fn statistics(&self) -> &Comparison {
        self.statistics.get_or_init(|| {
            let random = random_play(self.ids.len(), DEPTH, lens(self.view));
            Comparison {
                games: Statistics::of(self.index.corpus(), LEAST_PARENT),
                random: Statistics::of(&random, LEAST_PARENT),
            }
        })
    }

    async fn build(store: &Store, key: Key) -> Result<Self, StoreError> {
        let began = Instant::now();
        let stamp = store.records().stamp().await?;

        let mut query = key.query;
        let mut lens = lens(key.view);
        let mut corpus = Corpus::new(DEPTH);
        let mut ids = Vec::new();
        let mut once = FinishedOnce::default();
        while ids.len() < MOST_GAMES {
            let records = store.records().search(&query, GAMES_PER_QUERY).await?;
            if records.is_empty() {
                break;
            }
            for mut game in records.into_iter().map(Found::stored) {
                query.before = Some(game.id);
                if once.admit(&mut game) {
                    lens.add(&mut corpus, &game.record);
                    // The id is added only if the corpus has taken the game.
                    ids.resize(corpus.games(), game.id);
                }
            }
        }

        Ok(Self {
            index: Index::new(corpus),
            ids,
            view: key.view,
            stamp,
            fresh_until: Instant::now() + began.elapsed() * LIFETIME_FACTOR,
            statistics: OnceLock::new(),
        })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    query: GameQuery,
    view: View,
}

/// The cache of trees. Clones share it.
#[derive(Clone)]
pub(crate) struct Explorers {
    store: Store,
    heavy_work: HeavyWork,
    cache: Arc<Cache<Key, Arc<Explorer>>>,
}

impl Explorers {
    pub(crate) fn new(store: Store, heavy_work: HeavyWork) -> Self {
        Self {
            store,
            heavy_work,
            cache: Arc::new(Cache::new(CACHED_TREES)),
        }
    }

    /// Returns the tree of these games, and builds it if need be.
    pub(crate) async fn get(
        &self,
        query: GameQuery,
        view: View,
    ) -> Result<Arc<Explorer>, HttpError> {
        let key = Key { query, view };
        if let Some(explorer) = self.find_fresh(&key).await? {
            return Ok(explorer);
        }

        let explorers = self.clone();
        let runtime = tokio::runtime::Handle::current();
        let build = move || runtime.block_on(explorers.find_or_build(key));
        Ok(self.heavy_work.run(build).await??)
    }

    async fn find_or_build(&self, key: Key) -> Result<Arc<Explorer>, StoreError> {
        // Another request may have built the tree while this one waited for its turn.
        if let Some(explorer) = self.find_fresh(&key).await? {
            return Ok(explorer);
        }

        let explorer = Arc::new(Explorer::build(&self.store, key.clone()).await?);
        self.cache.insert(key, Arc::clone(&explorer));
        Ok(explorer)
    }

    async fn find_fresh(&self, key: &Key) -> Result<Option<Arc<Explorer>>, StoreError> {
        let Some(explorer) = self.cache.get(key) else {
            return Ok(None);
        };
        let is_fresh = Instant::now() < explorer.fresh_until
            || explorer.stamp == self.store.records().stamp().await?;
        Ok(is_fresh.then_some(explorer))
    }
}
