//! Storing a new tournament, or reading back how far an old one got.

use std::collections::HashMap;

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId};
use banqi_store::{Fault, GameState, Planned, Store, TournamentId};
use banqi_tournament::{
    Definition, Durability, Fixture, Format, PlayerId, Scoreboard, Secrets, double_round_robin,
};

use crate::error::HostError;

/// A game that is still to end.
#[derive(Debug)]
pub(crate) struct Pending {
    pub(crate) fixture: Fixture,
    pub(crate) plan: Planned,
}

#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) waiting: Vec<Pending>,
    pub(crate) open: Vec<(Pending, Record)>,
    pub(crate) ended: usize,
    pub(crate) scoreboard: Scoreboard,
    /// The players of every game, to tell whose an old game is.
    pub(crate) players: HashMap<GameId, BySeat<PlayerId>>,
    pub(crate) has_begun: bool,
}

/// Checks that a file may continue the stored tournament of its name.
pub fn check_unchanged(file: &Definition, stored: &Definition) -> Result<(), HostError> {
    match file.differences(stored) {
        differences if differences.is_empty() => Ok(()),
        differences => Err(HostError::Changed { name: file.name.clone(), differences }),
    }
}

pub(crate) async fn load(store: &Store, definition: &Definition) -> Result<Loaded, HostError> {
    let tournament = find_or_create(store, definition).await?;
    let names = || definition.entrants.iter().map(|entrant| entrant.name.as_str());
    let ids: HashMap<_, _> = names().zip((0..).map(PlayerId)).collect();
    let mut loaded = Loaded {
        waiting: Vec::new(),
        open: Vec::new(),
        ended: 0,
        scoreboard: Scoreboard::new(names()),
        players: HashMap::new(),
        has_begun: false,
    };
    for game in store.schedule(tournament).await? {
        let seated = game.plan.players.as_ref().map(String::as_str);
        let (Some(&first), Some(&second)) = (ids.get(seated.first), ids.get(seated.second)) else {
            let cause = format!("game {} has a player who is not entered", game.id);
            return Err(store.error(Fault::Damaged(cause)).into());
        };
        let fixture =
            Fixture { number: game.plan.place, id: game.id, players: BySeat::new(first, second) };
        loaded.players.insert(game.id, fixture.players);
        loaded.has_begun |= game.state != GameState::Scheduled;
        match game.state {
            GameState::Scheduled => loaded.waiting.push(Pending { fixture, plan: game.plan }),
            GameState::Open => {
                loaded
                    .open
                    .push((Pending { fixture, plan: game.plan }, store.open_game(game.id).await?));
            }
            GameState::Ended(result) => {
                loaded.scoreboard.add(seated, result);
                loaded.ended += 1;
            }
        }
    }
    Ok(loaded)
}

async fn find_or_create(store: &Store, definition: &Definition) -> Result<TournamentId, HostError> {
    let terms = &definition.terms;
    let mut secrets = Secrets::new(terms, rand::random);
    if let Some(stored) = store.tournament(Some(&definition.name)).await? {
        check_unchanged(definition, &stored.definition)?;
        store.correct_tournament(stored.id, definition).await?;
        if terms.durability == Durability::Game {
            store.restart_open_games(stored.id, |old| secrets.after(old)).await?;
        }
        return Ok(stored.id);
    }
    let pairings = match terms.format {
        Format::DoubleRoundRobin => double_round_robin(definition.entrants.len(), terms.cycles),
    };
    let plan = |(place, pairing): (usize, banqi_tournament::Pairing)| Planned {
        place,
        round: pairing.round,
        players: pairing.players.map(|player| definition.name_of(player).to_owned()),
        secret: secrets.for_game(place, &pairing),
    };
    let games: Vec<_> = pairings.into_iter().enumerate().map(plan).collect();
    Ok(store.create_tournament(definition, &games).await?)
}
