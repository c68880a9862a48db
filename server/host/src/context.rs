use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use banqi_store::{Fault, Journal, Store};
use banqi_tournament::{Terms, TournamentId};

use crate::clock::TournamentClock;
use crate::game::live::LiveGames;
use crate::metrics::Metrics;
use crate::net::features::Features;
use crate::net::postponed::Postponed;
use crate::tournament::EngineUsage;

/// What all the tasks of one tournament share.
#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) id: TournamentId,
    pub(crate) name: String,
    pub(crate) terms: Terms,
    /// Whether its people are seats that any visitor may take.
    pub(crate) is_for_visitors: bool,
    /// Whether it is a shared match, whose games store nothing themselves.
    pub(crate) is_shared: bool,
    pub(crate) needed_features: Features,
    pub(crate) engine_usage: Arc<dyn EngineUsage>,
    pub(crate) is_finished: AtomicBool,
    /// How many changes have been applied. What a change stores is committed before it is counted.
    pub(crate) changes: AtomicU64,
    pub(crate) clock: TournamentClock,
    pub(crate) live_games: LiveGames,
    pub(crate) postponed: Postponed,
    /// The fault of the database that last made an act fail.
    pub(crate) fault_of_an_act: Mutex<Option<Fault>>,
    pub(crate) store: Store,
    pub(crate) journal: Journal,
    pub(crate) metrics: Arc<Metrics>,
}

impl Context {
    pub(crate) fn is_finished(&self) -> bool {
        self.is_finished.load(Ordering::Relaxed)
    }
}
