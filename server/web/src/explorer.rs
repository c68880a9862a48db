//! The explorer's trees. One is built at a time, beside the serving thread, and a few are kept.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use banqi_analysis::openings::{Corpus, Index, Lens, Statistics, View, random_play};
use banqi_rules::GameId;
use banqi_source::GameQuery;
use banqi_store::{Stamp, Store, StoreError};
use serde::Deserialize;
use tokio::sync::Mutex;

use crate::error::HttpError;
use crate::filter::Filter;
use crate::{App, aside};

pub(crate) const DEPTH: usize = 40;
/// The newest ones. With [`KEPT`], this bounds the memory.
const MOST_GAMES: usize = 250_000;
const KEPT: usize = 4;
const BATCH: usize = 500;
const LEAST_PARENT: u32 = 100;
/// While games are being added, a tree stays in use this many times as long as it took to build.
const LIFE: u32 = 50;
const PATIENCE: Duration = Duration::from_mins(1);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Place {
    pub(crate) view: String,
    pub(crate) line: String,
    /// A square whose flip has been chosen, and whose outcome has not.
    pub(crate) flip: String,
}

impl Place {
    pub(crate) fn view(&self) -> Result<View, HttpError> {
        match self.view.as_str() {
            "" | "outcomes" => Ok(View::Outcomes),
            "decisions" => Ok(View::Decisions),
            "habits" => Ok(View::Habits),
            _ => Err(HttpError::bad_request(
                "view: use outcomes, decisions or habits",
            )),
        }
    }

    pub(crate) fn line(&self) -> Result<Vec<String>, HttpError> {
        let words: Vec<_> = self.line.split_whitespace().map(String::from).collect();
        if words.len() > DEPTH {
            return Err(HttpError::bad_request(format!(
                "line: the tree is {DEPTH} plies deep"
            )));
        }
        Ok(Lens::new(self.view()?, true).line(&words))
    }
}

#[derive(Debug)]
pub(crate) struct Explorer {
    pub(crate) index: Index,
    /// Of each game of the index.
    pub(crate) ids: Vec<GameId>,
    key: (Filter, View),
    stamp: Stamp,
    stale_at: Instant,
    statistics: OnceLock<[Statistics; 2]>,
}

impl Explorer {
    /// Of its games, and of as many of random play. The first call is slow.
    pub(crate) fn statistics(&self) -> &[Statistics; 2] {
        self.statistics.get_or_init(|| {
            let random = random_play(self.ids.len(), DEPTH, Lens::new(self.key.1, true));
            [self.index.corpus(), &random].map(|corpus| Statistics::of(corpus, LEAST_PARENT))
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Explorers {
    kept: Mutex<VecDeque<Arc<Explorer>>>,
    /// It goes with the work, which does not stop when its request does.
    workbench: Arc<Mutex<()>>,
}

impl Explorers {
    pub(crate) async fn get(
        app: &App,
        filter: &Filter,
        view: View,
    ) -> Result<Arc<Explorer>, HttpError> {
        let (key, search) = ((filter.clone(), view), filter.search()?);
        if let Some(explorer) = app.explorers.find(&app.site.reader, &key).await? {
            return Ok(explorer);
        }
        let (shared, runtime) = (Arc::clone(app), tokio::runtime::Handle::current());
        let build = async move {
            if let Some(explorer) = shared.explorers.find(&shared.site.reader, &key).await? {
                return Ok(explorer);
            }
            let explorer = Arc::new(build(&shared.site.reader, key, search).await?);
            let mut kept = shared.explorers.kept.lock().await;
            kept.retain(|other| other.key != explorer.key);
            kept.push_front(Arc::clone(&explorer));
            kept.truncate(KEPT);
            Ok(explorer)
        };
        let build = Box::pin(build);
        app.explorers
            .in_turn(move || runtime.block_on(build))
            .await?
    }

    /// Runs heavy work, one piece at a time.
    pub(crate) async fn in_turn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        let busy = |_| {
            HttpError::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the explorer is busy; try again soon",
            )
        };
        let turn = tokio::time::timeout(PATIENCE, Arc::clone(&self.workbench).lock_owned())
            .await
            .map_err(busy)?;
        aside(move || (work(), drop(turn)).0).await
    }

    async fn find(
        &self,
        store: &Store,
        key: &(Filter, View),
    ) -> Result<Option<Arc<Explorer>>, StoreError> {
        let Some(kept) = self
            .kept
            .lock()
            .await
            .iter()
            .find(|kept| kept.key == *key)
            .cloned()
        else {
            return Ok(None);
        };
        let is_fresh =
            Instant::now() < kept.stale_at || kept.stamp == store.records().stamp().await?;
        Ok(is_fresh.then_some(kept))
    }
}

async fn build(
    store: &Store,
    key: (Filter, View),
    mut search: GameQuery,
) -> Result<Explorer, StoreError> {
    let (began, mut corpus, mut lens) =
        (Instant::now(), Corpus::new(DEPTH), Lens::new(key.1, true));
    let (mut ids, mut seen, stamp) = (Vec::new(), HashSet::new(), store.records().stamp().await?);
    while ids.len() < MOST_GAMES {
        let games = store.records().search(&search, BATCH).await?;
        let Some(last) = games.last() else { break };
        search.before = last.id.or(Some(GameId(0)));
        for game in games
            .iter()
            .filter(|game| game.counts() && seen.insert(game.fingerprint()))
        {
            lens.add(&mut corpus, game);
            ids.resize(corpus.games(), game.id.unwrap_or(GameId(0)));
        }
    }
    let index = Index::new(corpus);
    Ok(Explorer {
        index,
        ids,
        key,
        stamp,
        stale_at: Instant::now() + began.elapsed() * LIFE,
        statistics: OnceLock::new(),
    })
}
