//! What the formats share in saying who plays whom.

use std::collections::HashSet;

use banqi_rules::{BySeat, Seat};

use crate::definition::PlayerId;
use crate::view::View;

/// Who plays whom in one game. The tournament turns it into a scheduled game by giving it an id, a
/// place and a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pairing {
    /// It counts from 1 within its batch.
    pub(crate) round: u32,
    pub(crate) players: BySeat<PlayerId>,
    /// A number that this game shares only with its return game, in which the seats are swapped.
    /// It counts from 0 within its batch, and the return game must be in that batch too.
    pub(crate) pair: usize,
}

pub(super) const fn swapped(players: BySeat<PlayerId>) -> BySeat<PlayerId> {
    BySeat::new(players.second, players.first)
}

/// Plays `rounds`, then the same rounds with the seats swapped, and all of that `cycles` times.
pub(super) fn there_and_back(rounds: &[Vec<BySeat<PlayerId>>], cycles: u32) -> Vec<Pairing> {
    let pairs_in_cycle: usize = rounds.iter().map(Vec::len).sum();
    let mut pairings = Vec::new();
    let mut round = 0;
    for cycle in 0..cycles as usize {
        for is_return in [false, true] {
            let mut pair = cycle * pairs_in_cycle;
            for games in rounds {
                round += 1;
                for &players in games {
                    let players = if is_return { swapped(players) } else { players };
                    pairings.push(Pairing {
                        round,
                        players,
                        pair,
                    });
                    pair += 1;
                }
            }
        }
    }
    pairings
}

/// The games that give a latecomer the same schedule as everyone else. It meets each player of whom
/// `is_opponent` holds, unless their games are in the schedule already.
///
/// That includes a player who was withdrawn after the start, since the others had their chance to
/// score against it. One who was withdrawn before the start has no games, and gets none.
pub(super) fn games_of_latecomer(
    view: View,
    latecomer: PlayerId,
    is_opponent: impl Fn(PlayerId) -> bool,
) -> Vec<Pairing> {
    let mut have_games = HashSet::new();
    let mut already_met = HashSet::from([latecomer]);
    for game in view.schedule.games().filter(|game| game.playoff == 0) {
        let players = Seat::ALL.map(|seat| game.players[seat]);
        have_games.extend(players);
        if players.contains(&latecomer) {
            already_met.extend(players);
        }
    }

    let definition = &view.stored.definition;
    let rounds: Vec<_> = definition
        .players()
        .filter(|player| !definition[*player].is_withdrawn || have_games.contains(player))
        .filter(|player| is_opponent(*player) && !already_met.contains(player))
        .map(|opponent| vec![BySeat::new(latecomer, opponent)])
        .collect();
    there_and_back(&rounds, definition.terms.cycles)
}
