//! Counting games.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{BySeat, Kind, Ply, Seat, Square, TimeControl};
use rayon::prelude::*;

use super::flips::FlipCounts;
use super::measures::{Chances, Rate, Score, Sum};
use super::play::Turn;
use super::replayed::Replayed;
use super::size;
use super::summary::{Length, Named, Pairing, Player, Size, Stats};
use crate::tally::Tally;

/// Takes finished games, a batch at a time.
#[derive(Debug, Default)]
pub struct Counter {
    overall: Tally,
    by_pairing: BTreeMap<BySeat<String>, Tally>,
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
    free_captures: Chances,
    rescues: Chances,
    seconds_a_move: Sum,
    share_of_clock: Sum,
}

impl PlayerCounts {
    fn add_times(&mut self, times: &[Duration], control: Option<TimeControl>) {
        if times.is_empty() {
            return;
        }
        let moves = times.len() as f64;
        let seconds: f64 = times.iter().map(Duration::as_secs_f64).sum();
        self.seconds_a_move.add(seconds / moves);

        if let Some(control) = control {
            let granted = control.base.as_secs_f64() + moves * control.increment.as_secs_f64();
            self.share_of_clock
                .add(seconds / granted.max(f64::MIN_POSITIVE));
        }
    }

    fn finish(&self) -> Player {
        Player {
            games: self.games,
            takes_free_capture: self.free_captures.rate(),
            saves_threatened_piece: self.rescues.rate(),
            seconds_a_move: self.seconds_a_move.mean(),
            share_of_clock_used: self.share_of_clock.mean(),
        }
    }
}

impl Counter {
    /// Counts games, which must be legal. They are replayed on every core, and then added up in
    /// their order, so that no figure depends on the number of cores.
    pub fn add_all(&mut self, records: &[Record]) {
        let replayed: Vec<_> = records.par_iter().map(Replayed::of).collect();
        for (record, replayed) in records.iter().zip(&replayed) {
            self.add(record, replayed);
        }
    }

    fn add(&mut self, record: &Record, Replayed { turns, flips }: &Replayed) {
        let names = record
            .players
            .clone()
            .map(|name| name.unwrap_or_else(|| "?".into()));
        self.add_result(record, &names);
        self.flips.merge(flips);
        self.add_branching(turns);

        let times = record.thinking_times().unwrap_or_default();
        for seat in Seat::ALL {
            let player = self.players.entry(names[seat].clone()).or_default();
            player.games += 1;
            for turn in chosen_by(seat, record, turns) {
                player.free_captures.add(turn.took_free_capture);
                player.rescues.add(turn.saved_a_piece);
            }
            let own_times: Vec<_> = chosen_by(seat, record, &times).copied().collect();
            player.add_times(&own_times, record.time_control_of(seat));
        }
    }

    fn add_result(&mut self, record: &Record, names: &BySeat<String>) {
        let result = record.result;
        self.overall.add(result);
        self.by_pairing
            .entry(names.clone())
            .or_default()
            .add(result);
        if let Some(Ply::Flip(square, piece)) = record.bare_plies().next()
            && !record.has_opening()
        {
            let class = square_class(square);
            self.by_square.entry(class).or_default().add(result);
            self.by_piece[piece.kind as usize].add(result);
        }

        let ending = record.reason.map_or("unknown", |reason| reason.as_str());
        *self.endings.entry(ending).or_default() += 1;
        *self.lengths.entry(record.plies.len()).or_default() += 1;
        self.length.add(record.plies.len() as f64);
    }

    fn add_branching(&mut self, turns: &[Turn]) {
        if !turns.is_empty() {
            let actions: usize = turns.iter().map(|turn| turn.actions).sum();
            let outcomes: usize = turns.iter().map(|turn| turn.outcomes).sum();
            let count = turns.len() as f64;
            self.branching.add(actions as f64 / count);
            self.branching_with_chance.add(outcomes as f64 / count);
        }
    }

    pub fn finish(self) -> Stats {
        let by_pairing = self.by_pairing.iter().map(|(names, &tally)| Pairing {
            first: names.first.clone(),
            second: names.second.clone(),
            score: tally.into(),
        });
        let by_square = self
            .by_square
            .iter()
            .map(|(square, &tally)| named(square, Score::from(tally)));
        let by_piece = Kind::ALL
            .into_iter()
            .zip(self.by_piece)
            .filter(|(_, tally)| tally.games > 0)
            .map(|(kind, tally)| named(&format!("{kind:?}").to_lowercase(), Score::from(tally)));

        let players = self
            .players
            .iter()
            .map(|(name, counts)| named(name, counts.finish()));
        let length = self.length.mean().map(|mean| Length {
            mean,
            quartiles: [0, 1, 2, 3, 4].map(|quarters| self.length_quartile(quarters)),
        });

        Stats {
            first_player: self.overall.into(),
            by_pairing: by_pairing.collect(),
            by_first_square: by_square.collect(),
            by_first_piece: by_piece.collect(),
            endings: self.endings(),
            length,
            players: players.collect(),
            flips: self.flips.test(),
            size: self.size(),
        }
    }

    /// The least length that `quarters` quarters of the games do not exceed.
    fn length_quartile(&self, quarters: u64) -> usize {
        let mut seen = 0;
        for (&length, count) in &self.lengths {
            seen += count;
            if 4 * seen >= quarters * u64::from(self.overall.games) {
                return length;
            }
        }
        0
    }

    /// Each ending's share of the games, with the commonest first.
    fn endings(&self) -> Vec<Named<Rate>> {
        let games = u64::from(self.overall.games);
        let mut endings: Vec<_> = self
            .endings
            .iter()
            .map(|(name, &count)| named(name, Rate::new(count, games)))
            .collect();
        endings.sort_by_key(|ending| Reverse(ending.value.count));
        endings
    }

    fn size(&self) -> Size {
        let log10_tree =
            |branching: &Sum| Some(self.length.mean()?.mean * branching.mean()?.mean.log10());
        Size {
            branching: self.branching.mean(),
            branching_with_chance: self.branching_with_chance.mean(),
            log10_tree: log10_tree(&self.branching),
            log10_tree_with_chance: log10_tree(&self.branching_with_chance),
            deals: size::deals().to_string(),
            positions: size::positions().to_string(),
        }
    }
}

fn named<T>(name: &str, value: T) -> Named<T> {
    Named {
        name: name.to_owned(),
        value,
    }
}

/// Picks the entries of the plies that `seat` chose, from a list that has an entry for each ply.
fn chosen_by<'a, T>(seat: Seat, record: &Record, plies: &'a [T]) -> impl Iterator<Item = &'a T> {
    let chosen = plies.iter().enumerate().skip(record.opening_plies);
    chosen.filter_map(move |(index, entry)| (Seat::after(index) == seat).then_some(entry))
}

/// The square's mirror image in a1 to b4.
fn square_class(square: Square) -> String {
    let file = square.file().min(3 - square.file());
    let rank = square.rank().min(7 - square.rank());
    Square::new(file, rank).unwrap_or(square).to_string()
}
