//! Storing a new tournament, or reading back how far an old one got.

use std::collections::HashMap;

use banqi_formats::Record;
use banqi_rules::BySeat;
use banqi_store::{Fault, GameState, Planned, Store, StoreError, TournamentId};
use banqi_tournament::{
    Definition, Durability, Fixture, Format, MatchScore, Pairing, PlayerId, Scoreboard, Secrets,
    double_round_robin, match_pair,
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
    pub(crate) course: Option<MatchCourse>,
    pub(crate) has_begun: bool,
}

/// How far a match has come.
#[derive(Debug)]
pub(crate) struct MatchCourse {
    tournament: TournamentId,
    scheduled_pairs: usize,
    pub(crate) score: MatchScore,
}

impl MatchCourse {
    /// Stores and gives the next games, if the match needs more.
    pub(crate) async fn extend(
        &mut self,
        store: &Store,
        definition: &Definition,
    ) -> Result<Vec<Pending>, StoreError> {
        let terms = &definition.terms;
        let pairs = self.score.next_pairs(self.scheduled_pairs, terms.cycles as usize, terms.sprt);
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        self.scheduled_pairs = pairs.end;
        let pairings: Vec<_> = pairs.flat_map(match_pair).collect();
        let plans = plan(definition, pairings.iter().copied());
        let ids = store.extend_schedule(self.tournament, &plans).await?;
        let pending = |((id, plan), (number, pairing)): ((_, _), (_, Pairing))| Pending {
            fixture: Fixture { number, id, players: pairing.players },
            plan,
        };
        Ok(ids.into_iter().zip(plans).zip(pairings).map(pending).collect())
    }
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
    let schedule = store.schedule(tournament).await?;
    let course = (definition.terms.format == Format::Match).then(|| MatchCourse {
        tournament,
        scheduled_pairs: schedule.len() / 2,
        score: MatchScore::default(),
    });
    let mut loaded = Loaded {
        waiting: Vec::new(),
        open: Vec::new(),
        ended: 0,
        scoreboard: Scoreboard::new(names()),
        course,
        has_begun: false,
    };
    for game in schedule {
        let seated = game.plan.players.as_ref().map(String::as_str);
        let (Some(&first), Some(&second)) = (ids.get(seated.first), ids.get(seated.second)) else {
            let cause = format!("game {} has a player who is not entered", game.id);
            return Err(store.error(Fault::Damaged(cause)).into());
        };
        let fixture =
            Fixture { number: game.plan.place, id: game.id, players: BySeat::new(first, second) };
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
                if let Some(course) = &mut loaded.course {
                    course.score.add(game.plan.place, result);
                }
            }
        }
    }
    Ok(loaded)
}

async fn find_or_create(store: &Store, definition: &Definition) -> Result<TournamentId, HostError> {
    let terms = &definition.terms;
    if let Some(stored) = store.tournament(Some(&definition.name)).await? {
        check_unchanged(definition, &stored.definition)?;
        store.correct_tournament(stored.id, definition).await?;
        if terms.durability == Durability::Game {
            let mut secrets = Secrets::new(terms, rand::random);
            store.restart_open_games(stored.id, |old| secrets.after(old)).await?;
        }
        return Ok(stored.id);
    }
    let games = match terms.format {
        Format::DoubleRoundRobin => {
            let pairings = double_round_robin(definition.entrants.len(), terms.cycles);
            plan(definition, pairings.into_iter().enumerate())
        }
        Format::Match => plan(definition, match_pair(0)),
    };
    Ok(store.create_tournament(definition, &games).await?)
}

/// Gives each pairing, at its place in the schedule, a secret.
fn plan(
    definition: &Definition,
    pairings: impl IntoIterator<Item = (usize, Pairing)>,
) -> Vec<Planned> {
    let mut secrets = Secrets::new(&definition.terms, rand::random);
    let plan = |(place, pairing): (usize, Pairing)| Planned {
        place,
        round: pairing.round,
        players: pairing.players.map(|player| definition.name_of(player).to_owned()),
        secret: secrets.for_game(place, &pairing),
    };
    pairings.into_iter().map(plan).collect()
}
