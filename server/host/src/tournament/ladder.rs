//! What only a ladder needs of its host: counting its games, and showing its ranking.

use banqi_store::{Store, StoreError};
use banqi_tournament::{PlayerId, Ranking, Registration, Tournament};

use super::status::state;
use crate::admin::State;
use crate::context::Context;

/// How a ladder stands. Unlike a full status, it is cheap to take for thousands of players.
#[derive(Debug)]
pub struct LadderStatus {
    pub ranking: Ranking,
    pub state: State,
    pub registration: Registration,
    pub is_cancelled: bool,
    pub open_games: usize,
    /// The players who are connected, in order.
    pub connected: Vec<PlayerId>,
}

impl LadderStatus {
    pub(super) fn of(tournament: &Tournament, context: &Context) -> Option<Self> {
        let stored = tournament.stored();
        let is_connected = |&player: &PlayerId| tournament.scheduler().is_connected(player);
        Some(Self {
            ranking: tournament.ranking()?,
            state: state(tournament, context),
            registration: stored.hosting.registration.clone(),
            is_cancelled: stored.state.is_cancelled,
            open_games: tournament.schedule().open().len(),
            connected: stored.definition.players().filter(is_connected).collect(),
        })
    }
}

/// Counts a ladder's games anew from the database. It does nothing for another format.
pub(super) async fn recount(store: &Store, tournament: &mut Tournament) -> Result<(), StoreError> {
    if tournament.stored().definition.terms.format.is_endless() {
        let count = || {
            store
                .games()
                .ledger(tournament.stored(), tournament.schedule())
        };
        let ledger = store.retry(count).await?;
        tournament.replace_ledger(ledger);
    }
    Ok(())
}
