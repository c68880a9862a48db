//! Which cycle each game belongs to. That decides its opening, and its deal if deals are shared.

use std::collections::HashMap;

use banqi_rules::BySeat;

use crate::definition::PlayerId;
use crate::schedule::ScheduledGame;
use crate::terms::Format;

/// Numbers the games of a schedule, which must come in order. Cycles count from 0.
///
/// A game's cycle is how often its players have met before in these seats, so it need not be stored.
/// In a Swiss, where they meet once, it is the round instead. Without a schedule, each two games that
/// follow each other are a cycle.
#[derive(Debug)]
pub struct Cycles {
    format: Format,
    meetings: HashMap<BySeat<PlayerId>, u32>,
}

impl Cycles {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            meetings: HashMap::new(),
        }
    }

    /// Goes on after these games.
    pub(crate) fn after<'a>(
        format: Format,
        games: impl Iterator<Item = &'a ScheduledGame>,
    ) -> Self {
        let mut cycles = Self::new(format);
        // A match is extended often, and its places tell the cycles without counting.
        if format != Format::Match {
            for game in games {
                cycles.count(game);
            }
        }
        cycles
    }

    /// Counts the next game, and returns its cycle.
    pub fn count(&mut self, game: &ScheduledGame) -> u32 {
        let meetings = self.meetings.entry(game.players).or_default();
        *meetings += 1;
        match self.format {
            Format::Match | Format::Ladder | Format::Casual => {
                (game.place / 2).try_into().unwrap_or(u32::MAX)
            }
            Format::Swiss { .. } if game.playoff == 0 => game.round.saturating_sub(1),
            _ => *meetings - 1,
        }
    }
}
