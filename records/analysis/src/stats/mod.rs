//! The questions that people ask of a pile of games. The fields are those of `stats --json`.

#![allow(clippy::cast_precision_loss, reason = "counts stay far below 2^52")]

mod flips;
mod measures;
mod play;
mod size;

use std::collections::BTreeMap;

use banqi_formats::Record;
use banqi_rules::{Kind, Ply, Position, Seat, Square};
use serde::Serialize;

use self::flips::FlipCounts;
pub use self::flips::FlipTest;
use self::measures::Sum;
pub use self::measures::{Mean, Rate, Score};
use self::play::Turn;
use crate::tally::Tally;

/// Takes finished games one by one.
#[derive(Debug, Default)]
pub struct Counter {
    overall: Tally,
    by_pairing: BTreeMap<(String, String), Tally>,
    by_square: BTreeMap<String, Tally>,
    by_piece: [Tally; 7],
    endings: BTreeMap<&'static str, u64>,
    lengths: BTreeMap<usize, u64>,
    length: Sum,
    players: BTreeMap<String, PlayerCounts>,
    flips: FlipCounts,
    /// Each game's mean, so that the interval is over independent values.
    branching: Sum,
    branching_with_chance: Sum,
}

#[derive(Debug, Default)]
struct PlayerCounts {
    games: u64,
    free_captures: (u64, u64),
    rescues: (u64, u64),
    seconds_a_move: Sum,
    share_of_clock: Sum,
}

#[derive(Debug, Serialize)]
pub struct Stats {
    pub first_player: Score,
    pub by_pairing: Vec<Pairing>,
    pub by_first_square: Vec<Named<Score>>,
    pub by_first_piece: Vec<Named<Score>>,
    pub endings: Vec<Named<Rate>>,
    pub length: Option<Length>,
    pub players: Vec<Named<Player>>,
    pub flips: FlipTest,
    pub size: Size,
}

#[derive(Debug, Serialize)]
pub struct Named<T> {
    pub name: String,
    #[serde(flatten)]
    pub value: T,
}

#[derive(Debug, Serialize)]
pub struct Pairing {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub score: Score,
}

/// In plies.
#[derive(Debug, Serialize)]
pub struct Length {
    #[serde(flatten)]
    pub mean: Mean,
    /// The shortest, the three quartiles, and the longest.
    pub quartiles: [usize; 5],
}

#[derive(Debug, Serialize)]
pub struct Player {
    pub games: u64,
    /// Of the turns on which it could capture without leaving the capturer under threat.
    pub takes_free_capture: Rate,
    /// Of the turns on which it had pieces under threat.
    pub saves_threatened_piece: Rate,
    pub seconds_a_move: Option<Mean>,
    pub share_of_clock_used: Option<Mean>,
}

#[derive(Debug, Serialize)]
pub struct Size {
    /// Legal actions on a turn.
    pub branching: Option<Mean>,
    /// With a flip counted once for each different piece that it may show.
    pub branching_with_chance: Option<Mean>,
    /// Of b^d, where d is the mean length.
    pub log10_tree: Option<f64>,
    pub log10_tree_with_chance: Option<f64>,
    /// As text, since they are too large for a JSON number.
    pub deals: String,
    pub positions: String,
}

impl Counter {
    /// Counts a game, which must be legal.
    pub fn add(&mut self, record: &Record) {
        let names = record
            .players
            .clone()
            .map(|name| name.unwrap_or_else(|| "?".into()));
        self.overall.add(record.result);
        self.by_pairing
            .entry((names.first.clone(), names.second.clone()))
            .or_default()
            .add(record.result);
        if let Some(Ply::Flip(square, piece)) = record.bare_plies().next() {
            self.by_square
                .entry(square_class(square))
                .or_default()
                .add(record.result);
            self.by_piece[piece.kind as usize].add(record.result);
        }
        *self
            .endings
            .entry(record.reason.map_or("unknown", |reason| reason.as_str()))
            .or_default() += 1;
        *self.lengths.entry(record.plies.len()).or_default() += 1;
        self.length.add(record.plies.len() as f64);

        let (mut position, mut turns) = (Position::START, Vec::new());
        for ply in record.bare_plies() {
            let Ok(next) = position.play(ply) else { break };
            self.flips.add(ply, position.pool());
            turns.push(Turn::of(&position, ply, &next));
            position = next;
        }
        if !turns.is_empty() {
            let mean = |of: fn(&Turn) -> usize| {
                turns.iter().map(of).sum::<usize>() as f64 / turns.len() as f64
            };
            self.branching.add(mean(|turn| turn.actions));
            self.branching_with_chance.add(mean(|turn| turn.outcomes));
        }
        let times = record.thinking_times().unwrap_or_default();
        for (seat, first) in Seat::ALL.into_iter().zip(0..) {
            let player = self.players.entry(names[seat].clone()).or_default();
            player.games += 1;
            for turn in turns.iter().skip(first).step_by(2) {
                for (counts, chance) in [
                    (&mut player.free_captures, turn.took_free_capture),
                    (&mut player.rescues, turn.saved_a_piece),
                ] {
                    *counts = (
                        counts.0 + u64::from(chance == Some(true)),
                        counts.1 + u64::from(chance.is_some()),
                    );
                }
            }
            let own = times.iter().skip(first).step_by(2);
            if let (moves @ 1.., Some(control)) = (own.len(), record.time_control) {
                let seconds: f64 = own.map(std::time::Duration::as_secs_f64).sum();
                player.seconds_a_move.add(seconds / moves as f64);
                let granted =
                    control.base.as_secs_f64() + moves as f64 * control.increment.as_secs_f64();
                player
                    .share_of_clock
                    .add(seconds / granted.max(f64::MIN_POSITIVE));
            }
        }
    }

    pub fn finish(self) -> Stats {
        let games = u64::from(self.overall.games);
        let quartile = |quarters: u64| {
            let mut seen = 0;
            let is_reached = |(_, count): &(&usize, &u64)| {
                seen += **count;
                4 * seen >= quarters * games
            };
            self.lengths
                .iter()
                .find(is_reached)
                .map_or(0, |(&length, _)| length)
        };
        let length = self.length.mean().map(|mean| Length {
            mean,
            quartiles: [0, 1, 2, 3, 4].map(quartile),
        });
        let tree =
            |branching: &Sum| Some(self.length.mean()?.mean * branching.mean()?.mean.log10());
        let mut endings: Vec<_> = self
            .endings
            .iter()
            .map(|(&name, &count)| Named {
                name: name.into(),
                value: Rate::new((count, games)),
            })
            .collect();
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.value.count));
        let player = |(name, counts): (String, PlayerCounts)| Named {
            name,
            value: Player {
                games: counts.games,
                takes_free_capture: Rate::new(counts.free_captures),
                saves_threatened_piece: Rate::new(counts.rescues),
                seconds_a_move: counts.seconds_a_move.mean(),
                share_of_clock_used: counts.share_of_clock.mean(),
            },
        };
        let by_piece = Kind::ALL
            .into_iter()
            .zip(self.by_piece)
            .filter(|(_, tally)| tally.games > 0);
        Stats {
            first_player: self.overall.into(),
            size: Size {
                branching: self.branching.mean(),
                branching_with_chance: self.branching_with_chance.mean(),
                log10_tree: tree(&self.branching),
                log10_tree_with_chance: tree(&self.branching_with_chance),
                deals: size::deals().to_string(),
                positions: size::positions().to_string(),
            },
            by_pairing: self
                .by_pairing
                .into_iter()
                .map(|((first, second), tally)| Pairing {
                    first,
                    second,
                    score: tally.into(),
                })
                .collect(),
            by_first_square: self
                .by_square
                .into_iter()
                .map(|(name, tally)| Named {
                    name,
                    value: tally.into(),
                })
                .collect(),
            by_first_piece: by_piece
                .map(|(kind, tally)| Named {
                    name: format!("{kind:?}").to_lowercase(),
                    value: tally.into(),
                })
                .collect(),
            players: self.players.into_iter().map(player).collect(),
            flips: self.flips.test(),
            endings,
            length,
        }
    }
}

/// The square's mirror image in a1 to b4.
fn square_class(square: Square) -> String {
    let (file, rank) = (
        square.file().min(3 - square.file()),
        square.rank().min(7 - square.rank()),
    );
    Square::new(file, rank).unwrap_or(square).to_string()
}
