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
    meetings: Meetings,
}

/// How often each two players have met in the same seats.
///
/// A field of a thousand has a million entries, so the players' numbers are kept short.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Meetings(HashMap<BySeat<u32>, u32>);

impl Meetings {
    fn key(players: BySeat<PlayerId>) -> BySeat<u32> {
        players.map(|player| player.0.try_into().unwrap_or(u32::MAX))
    }

    pub(crate) fn of(&self, players: BySeat<PlayerId>) -> u32 {
        self.0.get(&Self::key(players)).copied().unwrap_or(0)
    }

    /// Counts a meeting, and returns how many came before it.
    pub(crate) fn add(&mut self, players: BySeat<PlayerId>) -> u32 {
        let meetings = self.0.entry(Self::key(players)).or_default();
        std::mem::replace(meetings, *meetings + 1)
    }

    pub(crate) fn remove(&mut self, players: BySeat<PlayerId>) {
        if let Some(meetings @ 2..) = self.0.remove(&Self::key(players)) {
            self.0.insert(Self::key(players), meetings - 1);
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (BySeat<PlayerId>, u32)> {
        let id = |number: u32| PlayerId(number as usize);
        self.0
            .iter()
            .map(move |(players, &count)| (players.map(id), count))
    }
}

impl Cycles {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            meetings: Meetings::default(),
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
        let earlier = self.meetings.add(game.players);
        match self.format {
            Format::Match | Format::Ladder | Format::Casual => {
                (game.place / 2).try_into().unwrap_or(u32::MAX)
            }
            Format::Swiss { .. } if game.playoff == 0 => game.round.saturating_sub(1),
            _ => earlier,
        }
    }
}
