use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{GameId, Seat};
use banqi_store::{Journal, Store, StoreError, TournamentId};
use banqi_tournament::Terms;

use crate::live::Boards;
use crate::metrics::Metrics;
use crate::pace::Pace;

/// What every task of a tournament needs.
#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) id: TournamentId,
    pub(crate) name: String,
    pub(crate) terms: Terms,
    pub(crate) no_show: Duration,
    pub(crate) is_finished: AtomicBool,
    pub(crate) pace: Pace,
    pub(crate) boards: Boards,
    pub(crate) store: Store,
    pub(crate) journal: Journal,
    pub(crate) metrics: Arc<Metrics>,
}

impl Context {
    /// The record of a game that `player` has played. For any other id, an empty record, which
    /// tells the client to let go of that game.
    pub(crate) async fn own_record(
        &self,
        game: GameId,
        player: &str,
    ) -> Result<Record, StoreError> {
        let is_own = |record: &Record| {
            record.tournament.as_ref() == Some(&self.name)
                && Seat::ALL
                    .iter()
                    .any(|&seat| record.players[seat].as_deref() == Some(player))
        };
        Ok(self
            .store
            .records()
            .get(game)
            .await?
            .filter(is_own)
            .unwrap_or_default())
    }
}
