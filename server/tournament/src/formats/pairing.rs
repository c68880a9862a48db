//! What the formats share in saying who plays whom.

use std::collections::{HashMap, HashSet};

use banqi_rules::{BySeat, Seat};

use crate::backlog::Backlog;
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
pub(crate) fn there_and_back(rounds: &[Vec<BySeat<PlayerId>>], cycles: u32) -> Vec<Pairing> {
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
/// `is_opponent` holds, in each cycle in which the schedule does not have their games already.
///
/// That includes a player who was withdrawn after the start, since the others had their chance to
/// score against it. One who was withdrawn before the start has no games, and gets none.
pub(super) fn games_of_latecomer(
    view: View,
    latecomer: PlayerId,
    is_opponent: impl Fn(PlayerId) -> bool,
) -> Vec<Pairing> {
    let mut have_games = HashSet::new();
    let mut cycles_played = HashMap::<_, u32>::new();
    let scheduled = view.schedule.games().filter(|game| game.playoff == 0);
    let to_come = view.stored.state.backlog.iter().flat_map(Backlog::meetings);
    let games = scheduled
        .map(|game| (game.players, 1))
        .chain(view.schedule.forgotten_meetings())
        .chain(to_come.flat_map(|players| [(players, 1), (swapped(players), 1)]));
    for (players, count) in games {
        have_games.extend(Seat::ALL.map(|seat| players[seat]));
        if players.first == latecomer {
            *cycles_played.entry(players.second).or_default() += count;
        }
    }

    let definition = &view.stored.definition;
    let opponents: Vec<_> = definition
        .players()
        .filter(|player| !definition[*player].is_withdrawn || have_games.contains(player))
        .filter(|&player| player != latecomer && is_opponent(player))
        .collect();

    let mut pairings: Vec<Pairing> = Vec::new();
    for cycle in 0..definition.terms.cycles {
        let rounds: Vec<_> = opponents
            .iter()
            .filter(|&opponent| {
                cycles_played
                    .get(opponent)
                    .is_none_or(|&played| played <= cycle)
            })
            .map(|&opponent| vec![BySeat::new(latecomer, opponent)])
            .collect();
        let rounds_before = pairings.last().map_or(0, |last| last.round);
        let pairs_before = pairings.len() / 2;
        pairings.extend(there_and_back(&rounds, 1).into_iter().map(|own| Pairing {
            round: rounds_before + own.round,
            pair: pairs_before + own.pair,
            ..own
        }));
    }
    pairings
}
