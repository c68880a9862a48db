use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use banqi_formats::Record;
use banqi_rules::{GameId, Seat};
use banqi_store::{Journal, Store, StoreError};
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

impl Context {
    /// Reads the record of a game that `player` has played here. For any other id it returns an
    /// empty record, which tells the client to let go of that game.
    pub(crate) async fn own_record(
        &self,
        game: GameId,
        player: &str,
    ) -> Result<Record, StoreError> {
        let is_own = |record: &Record| {
            let sits_in = |seat| record.players[seat].as_deref() == Some(player);
            record.tournament.as_ref() == Some(&self.name) && Seat::ALL.into_iter().any(sits_in)
        };
        let record = self.store.records().get(game).await?;
        Ok(record.filter(is_own).unwrap_or_default())
    }
}
