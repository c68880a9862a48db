//! Storing a new tournament, or reading back how far an old one has come.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Instant;

use banqi_rules::Secret;
use banqi_store::{Counter, Store};
use banqi_tournament::{
    Command, Definition, Environment, Hosting, Refusal, StoredTournament, Tournament, TournamentId,
    TournamentState,
};

use super::commit::{Commit, supply_ids};
use crate::error::HostError;

/// Returns the stored tournament of that name, having stored it first if it is new. Unlike a
/// running tournament, this does not wait for a database that fails.
pub(super) async fn load(
    store: &Store,
    definition: Definition,
    hosting: Hosting,
    address: SocketAddr,
    now: Instant,
) -> Result<Tournament, HostError> {
    let environment = Environment {
        address,
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        entropy: Secret::from_bytes(rand::random()),
    };

    if let Some((stored, games)) = store.tournaments().with_schedule(&definition.name).await? {
        let tournament = Tournament::load(stored, games, environment, now);
        let definition = Box::new(definition);
        return execute(
            store,
            tournament,
            &Command::TakeUp {
                definition,
                hosting,
            },
            now,
        )
        .await;
    }

    let id = store
        .counters()
        .reserve(Counter::Tournaments, 1)
        .await?
        .start;
    let stored = StoredTournament {
        id: TournamentId(id.cast_signed()),
        definition,
        state: TournamentState::default(),
        hosting,
    };
    let tournament = Tournament::load(stored, Vec::new(), environment, now);
    execute(store, tournament, &Command::Create, now).await
}

async fn execute(
    store: &Store,
    mut tournament: Tournament,
    command: &Command,
    now: Instant,
) -> Result<Tournament, HostError> {
    let change = match tournament.decide(command, now) {
        Err(Refusal::NeedsIds(count)) => {
            let ids = store.counters().reserve(Counter::Games, count).await?;
            supply_ids(&mut tournament, ids, now)?;
            tournament.decide(command, now)?
        }
        decided => decided?,
    };

    let commit = Commit::prepare(store, tournament.stored(), &change, HashMap::new()).await?;
    store.commit(commit.entry).await?;
    // Nobody is connected yet and no game has a task, so there is nobody to tell.
    let _effects = tournament.apply(change);
    Ok(tournament)
}
