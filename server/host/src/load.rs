//! Storing a new tournament, or reading back how far an old one got.

use std::collections::HashMap;

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_store::{Counter, Entry, Fault, GameState, Planned, Scheduled, StoredTournament};
use banqi_tournament::{Course, Definition, Durability, Format, Hosting, Secrets};

use crate::error::HostError;
use crate::planning::{Pending, Tally, first_pairings};
use crate::server::Server;
use crate::table::ABORTED;
use crate::tournament::Setup;

#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) tournament: StoredTournament,
    pub(crate) waiting: Vec<Pending>,
    pub(crate) open: Vec<(Pending, Record)>,
    pub(crate) tally: Tally,
}

/// Checks that a file may continue the stored tournament of its name.
pub fn check_unchanged(file: &Definition, stored: &Definition) -> Result<(), HostError> {
    match file.differences(stored) {
        differences if differences.is_empty() => Ok(()),
        differences => Err(HostError::Changed {
            name: file.name.clone(),
            differences,
        }),
    }
}

pub(crate) async fn load(server: &Server, setup: &Setup) -> Result<Loaded, HostError> {
    let store = &server.store;
    let tournament = match store
        .tournaments()
        .find(Some(&setup.definition.name))
        .await?
    {
        Some(stored) => take_up(server, setup, stored).await?,
        None => create(server, setup).await?,
    };
    let (mut waiting, mut open, mut tally) = (Vec::new(), Vec::new(), Tally::default());
    for Scheduled { id, plan, state } in store.games().schedule(tournament.id).await? {
        tally.add_planned(&plan);
        if let GameState::Ended(outcome) = state {
            tally.ended += 1;
            if tournament.definition.terms.format == Format::Match {
                tally.score.add(plan.place, outcome.result);
            }
            continue;
        }
        let stranger = || {
            store.error(Fault::Damaged(format!(
                "game {id} has a player who is not entered"
            )))
        };
        let game = Pending::new(&tournament.definition, id, plan).ok_or_else(stranger)?;
        if state == GameState::Open {
            open.push(game);
        } else {
            waiting.push(game);
        }
    }
    let ids: Vec<_> = open.iter().map(|game| game.fixture.id).collect();
    let open = open
        .into_iter()
        .zip(store.games().private_records(&ids).await?)
        .collect();
    Ok(Loaded {
        tournament,
        waiting,
        open,
        tally,
    })
}

async fn create(server: &Server, setup: &Setup) -> Result<StoredTournament, HostError> {
    check_tokens(server, &setup.hosting)?;
    let (definition, mut course) = (setup.definition.clone(), Course::default());
    let games = Tally::default().plan(&definition, first_pairings(&definition, &mut course), 0);
    Ok(server
        .store
        .tournaments()
        .create(definition, course, setup.hosting.clone(), &games)
        .await?)
}

async fn take_up(
    server: &Server,
    setup: &Setup,
    stored: StoredTournament,
) -> Result<StoredTournament, HostError> {
    check_unchanged(&setup.definition, &stored.definition)?;
    let is_exposed = stored.hosting.is_copy && setup.definition.terms.seed.is_none();
    let tournament = StoredTournament {
        definition: setup.definition.continuing(stored.definition),
        hosting: Hosting {
            is_copy: false,
            ..setup.hosting.clone().continuing(stored.hosting)
        },
        ..stored
    };
    check_tokens(server, &tournament.hosting)?;
    let mut entries = vec![Entry::tournament(&tournament)];
    if tournament.definition.terms.durability == Durability::Game || is_exposed {
        entries.extend(restart_open_games(server, &tournament, is_exposed).await?);
    }
    server.store.commit(Entry::from_iter(entries)).await?;
    Ok(tournament)
}

fn check_tokens(server: &Server, hosting: &Hosting) -> Result<(), HostError> {
    match hosting
        .keys
        .iter()
        .find(|(_, key)| server.is_public && key.token.is_none())
    {
        Some((player, _)) => Err(HostError::NoToken(player.clone())),
        None => Ok(()),
    }
}

/// Aborts the open games and schedules a successor for each, with a new secret. A game that shares
/// an aborted one's secret and is still to be played gets it too, so that the two remain a pair.
/// If the secrets are exposed, every game to come gets a new one.
async fn restart_open_games(
    server: &Server,
    tournament: &StoredTournament,
    is_exposed: bool,
) -> Result<Vec<Entry>, HostError> {
    let schedule = server.store.games().schedule(tournament.id).await?;
    let in_state = |state| schedule.iter().filter(move |game| game.state == state);
    let ids = server
        .store
        .counters()
        .reserve(Counter::Games, in_state(GameState::Open).count())
        .await?;
    let mut secrets = Secrets::new(&tournament.definition.terms, rand::random);
    let (mut renewed, mut entries) = (HashMap::new(), Vec::new());
    for (Scheduled { id, plan, .. }, successor) in in_state(GameState::Open).zip(ids.map(GameId)) {
        let secret = renewed
            .entry(&plan.secret)
            .or_insert_with(|| secrets.after(&plan.secret))
            .clone();
        entries.push(Entry::planned(
            tournament.id,
            successor,
            &Planned {
                secret,
                ..plan.clone()
            },
        ));
        let mut record = server.store.games().private_record(*id).await?;
        record.set_outcome(ABORTED);
        record.superseded_by = Some(successor);
        entries.push(Entry::ended(*id, &record, &plan.secret));
    }
    for game in in_state(GameState::Scheduled).filter(|_| is_exposed) {
        renewed
            .entry(&game.plan.secret)
            .or_insert_with(|| secrets.after(&game.plan.secret));
    }
    let redealt = |game: &Scheduled| Some(Entry::redealt(game.id, renewed.get(&game.plan.secret)?));
    entries.extend(in_state(GameState::Scheduled).filter_map(redealt));
    Ok(entries)
}
