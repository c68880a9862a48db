use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use banqi_store::{Journal, Store};
use banqi_tournament::{Terms, TournamentId};

use crate::clock::TournamentClock;
use crate::game::live::LiveGames;
use crate::metrics::Metrics;

/// What all the tasks of one tournament share.
#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) id: TournamentId,
    pub(crate) name: String,
    pub(crate) terms: Terms,
    pub(crate) is_finished: AtomicBool,
    pub(crate) clock: TournamentClock,
    pub(crate) live_games: LiveGames,
    pub(crate) store: Store,
    pub(crate) journal: Journal,
    pub(crate) metrics: Arc<Metrics>,
}
