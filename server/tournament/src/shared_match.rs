//! A match that several workers play, of which none is its host.
//!
//! Each worker follows the match in the database, and takes the decisions below for all of them,
//! under a lock. A pair's two games are scheduled together, and end together.

use std::collections::BTreeMap;

use banqi_rules::{BySeat, GameId, Secret};

use crate::command::Refusal;
use crate::dealer::Dealer;
use crate::definition::{Definition, PlayerId};
use crate::formats::MatchScore;
use crate::schedule::{GameState, ScheduledGame};
use crate::state::StoredTournament;
use crate::take_up::differences;

/// The tag that names the worker which has played a game.
pub const WORKER_TAG: &str = "Worker";

/// Two games that share a deal.
#[derive(Clone, Debug)]
pub struct Pair {
    /// It counts from 0.
    pub number: usize,
    pub games: [ScheduledGame; 2],
}

/// What one worker knows of the match.
#[derive(Clone, Debug)]
pub struct SharedMatch {
    pub stored: StoredTournament,
    dealer: Dealer,
    score: MatchScore,
    /// The games that have been handed out and have not ended, by place.
    unended: BTreeMap<usize, ScheduledGame>,
    next_place: usize,
}

impl SharedMatch {
    /// The match, before any of its games is known. New pairs are dealt from `entropy`.
    pub fn new(stored: StoredTournament, entropy: &Secret) -> Self {
        Self {
            dealer: Dealer::new(&stored.definition.terms, entropy),
            score: MatchScore::default(),
            unended: BTreeMap::new(),
            next_place: 0,
            stored,
        }
    }

    pub const fn score(&self) -> &MatchScore {
        &self.score
    }

    /// No game from this place on is known yet.
    pub const fn next_place(&self) -> usize {
        self.next_place
    }

    /// Takes note of a game as it is now. Each game counts once, however often it is seen.
    pub fn learn(&mut self, game: ScheduledGame) {
        let was_unended = self.unended.remove(&game.place).is_some();
        if !was_unended && game.place < self.next_place {
            return;
        }
        self.next_place = self.next_place.max(game.place + 1);
        match game.outcome() {
            Some(outcome) => self.score.add(game.place, outcome),
            None => drop(self.unended.insert(game.place, game)),
        }
    }

    /// The pairs that have been handed out and have not ended, oldest first.
    pub fn unended_pairs(&self) -> impl Iterator<Item = Pair> {
        let first_games = self.unended.values().filter(|game| game.place % 2 == 0);
        first_games.filter_map(|game| {
            let return_game = self.unended.get(&(game.place + 1))?;
            Some(Pair {
                number: game.place / 2,
                games: [game.clone(), return_game.clone()],
            })
        })
    }

    /// How many more pairs may be scheduled. While a test is past its bound, that is none.
    pub fn room_for_pairs(&self) -> usize {
        let terms = &self.stored.definition.terms;
        if self.score.has_decided(terms) {
            return 0;
        }
        (terms.cycles as usize).saturating_sub(self.next_place / 2)
    }

    /// Adds a pair to the schedule, and returns it. Its games get `first_id` and the next one.
    pub fn schedule_pair(&mut self, first_id: u64) -> Pair {
        let number = self.next_place / 2;
        let games = [0_u8, 1].map(|index| {
            let place = 2 * number + usize::from(index);
            ScheduledGame {
                id: GameId(first_id + u64::from(index)),
                place,
                round: (place + 1).try_into().unwrap_or(u32::MAX),
                cycle: number.try_into().unwrap_or(u32::MAX),
                playoff: 0,
                players: BySeat::new(index, 1 - index).map(|own| PlayerId(own.into())),
                secret: self.dealer.secret(place, number),
                state: GameState::Waiting,
            }
        });
        for game in &games {
            self.learn(game.clone());
        }
        Pair { number, games }
    }

    /// Whether every pair that was handed out has ended, and no more are wanted.
    pub fn is_played_out(&self) -> bool {
        self.unended.is_empty() && self.room_for_pairs() == 0
    }
}

/// Checks that a worker which was `given` this match may work on the `stored` one, and returns that
/// as it is to be from now on. A match that has ended can be made longer.
pub fn join_shared_match(
    given: &Definition,
    mut stored: StoredTournament,
) -> Result<StoredTournament, Refusal> {
    let name = &given.name;
    if !stored.hosting.is_shared {
        return Err(Refusal::impossible(format!(
            "{name:?} was begun without --share; leave that out, or choose a new name"
        )));
    }

    let mut differences = differences(given, &stored.definition);
    for (now, then) in given.entrants.iter().zip(&stored.definition.entrants) {
        if now.plays_as(then) && now.has_other_files_than(then) {
            let player = &now.name;
            differences.push(format!(
                "a file that the command of {player} names has other contents"
            ));
        }
    }

    let pairs = given.terms.cycles;
    let stored_pairs = stored.definition.terms.cycles;
    if stored.state.is_finished && pairs > stored_pairs {
        stored.definition.terms.cycles = pairs;
        stored.state.is_finished = false;
        stored.state.revision += 1;
    } else if pairs != stored_pairs {
        let (now, then) = (2 * pairs, 2 * stored_pairs);
        differences.push(format!(
            "games is now {now}, but was {then}; a shared match can only grow, once it has ended"
        ));
    }
    Refusal::unless_none(name, differences)?;
    Ok(stored)
}
