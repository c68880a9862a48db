//! Storing a new tournament, or reading back how far an old one has come.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Instant;

use banqi_rules::Secret;
use banqi_store::{Counter, Journal, Store, TournamentWriter};
use banqi_tournament::{
    Command, Definition, Environment, Hosting, LARGEST_SCHEDULE, Refusal, StoredTournament,
    Tournament, TournamentId, UpdateStep,
};

use super::commit::{Commit, reserve, supply_ids};
use super::forgotten;
use super::ladder::recount;
use crate::error::HostError;

/// Returns the stored tournament of that name, having stored it first if it is new. This server must
/// hold its lease.
pub(super) async fn load(
    store: &Store,
    journal: &Journal,
    definition: Definition,
    hosting: Hosting,
    updates: Vec<UpdateStep>,
    address: SocketAddr,
    now: Instant,
) -> Result<Tournament, HostError> {
    let environment = Environment {
        address,
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        largest_schedule: LARGEST_SCHEDULE,
        entropy: Secret::from_bytes(rand::random()),
    };

    let name = definition.name.clone();
    let writer = TournamentWriter::new(journal, &name);
    store.retry(|| writer.recover()).await?;

    let read = || store.tournaments().with_schedule(&name);
    if !updates.is_empty()
        && let Some((stored, games)) = store.retry(read).await?
    {
        let mut tournament = Tournament::load(stored, games, environment.clone(), now);
        for step in updates {
            tournament = execute(store, writer, tournament, &Command::Update(step), now).await?;
        }
    }

    let found = store
        .retry(|| store.tournaments().find(Some(&name)))
        .await?;
    let loaded = match found {
        Some(large) if large.state.backlog.is_some() => {
            Some(forgotten::load(store, large, environment.clone(), now).await?)
        }
        _ => {
            let load = |(stored, games)| Tournament::load(stored, games, environment.clone(), now);
            store.retry(read).await?.map(load)
        }
    };
    if let Some(tournament) = loaded {
        let take_up = Command::TakeUp {
            definition: Box::new(definition),
            hosting,
        };
        let mut tournament = execute(store, writer, tournament, &take_up, now).await?;
        recount(store, &mut tournament).await?;
        return Ok(tournament);
    }

    let id = reserve(store, Counter::Tournaments, 1).await?.start;
    let stored = StoredTournament::new(TournamentId(id.cast_signed()), definition, hosting);
    let tournament = Tournament::load(stored, Vec::new(), environment, now);
    execute(store, writer, tournament, &Command::Create, now).await
}

async fn execute(
    store: &Store,
    writer: TournamentWriter<'_>,
    mut tournament: Tournament,
    command: &Command,
    now: Instant,
) -> Result<Tournament, HostError> {
    let change = match tournament.decide(command, now) {
        Err(Refusal::NeedsIds(count)) => {
            let ids = reserve(store, Counter::Games, count).await?;
            supply_ids(&mut tournament, ids, now)?;
            tournament.decide(command, now)?
        }
        decided => decided?,
    };

    let commit = Commit::prepare(store, tournament.stored(), &change, HashMap::new()).await?;
    writer.commit(commit.entry).await?;
    // Nobody is connected yet and no game has a task, so there is nobody to tell.
    let _effects = tournament.apply(change);
    Ok(tournament)
}
