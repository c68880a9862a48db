//! The slow part of counting a game, which any thread can do.

use banqi_formats::Record;

use super::flips::FlipCounts;
use super::play::Turn;

pub(super) struct Replayed {
    pub(super) turns: Vec<Turn>,
    pub(super) flips: FlipCounts,
}

impl Replayed {
    pub(super) fn of(record: &Record) -> Self {
        let mut position = record.start.unwrap_or_default();
        let mut turns = Vec::with_capacity(record.plies.len());
        let mut flips = FlipCounts::default();
        for ply in record.bare_plies() {
            let Ok(next) = position.play(ply) else { break };
            // An opening may say what its flips show, and they are then no sample of chance.
            if turns.len() >= record.opening_plies {
                flips.add(ply, position.pool());
            }
            turns.push(Turn::of(&position, ply, &next));
            position = next;
        }
        Self { turns, flips }
    }
}
