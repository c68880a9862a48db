//! What a format decides.

use std::fmt::Debug;

use banqi_rules::{BySeat, GameId};

use super::pairing::Pairing;
use crate::command::Refusal;
use crate::definition::{Definition, PlayerId};
use crate::schedule::ScheduledGame;
use crate::view::View;

/// Games that a format wants at the end of the schedule.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) pairings: Vec<Pairing>,
    /// The player who has no opponent in the batch's first round, and may claim points for that.
    pub(crate) bye: Option<PlayerId>,
    /// The players who meet again although the format avoids that.
    pub(crate) rematches: Vec<BySeat<PlayerId>>,
}

impl From<Vec<Pairing>> for Batch {
    fn from(pairings: Vec<Pairing>) -> Self {
        Self {
            pairings,
            ..Self::default()
        }
    }
}

/// How long a tournament is once it has been resumed.
#[derive(Debug)]
pub(crate) struct Length {
    pub(crate) cycles: u32,
    /// The waiting games that lie beyond that length.
    pub(crate) surplus: Vec<GameId>,
}

/// The rules of one format. The defaults are those of a format whose whole schedule is known at the
/// start.
pub(crate) trait FormatRules: Debug + Send + Sync {
    /// The most games that there will be if the field stays as it is.
    fn planned_games(&self, definition: &Definition) -> usize;

    /// The games that the tournament starts with.
    fn first_games(&self, definition: &Definition) -> Batch;

    /// The games to schedule now. It is asked after every event, so it must be quick to say that
    /// there are none. The tournament ends when there are none and all games have ended.
    fn next_games(&self, _view: View) -> Batch {
        Batch::default()
    }

    /// How many games are certain to be scheduled later.
    fn games_to_come(&self, _definition: &Definition, _last_round: u32) -> usize {
        0
    }

    /// Hears of each game as it is loaded, scheduled, started or ended, for a format that keeps a
    /// running score. A corrected game is heard of again at the same place, and a cancelled one is
    /// not reported.
    fn count_game(&mut self, _game: &ScheduledGame) {}

    /// Whether the first three get medals.
    fn awards_medals(&self) -> bool {
        false
    }

    /// Whether play waits for an absent player without limit and with its clocks stopped. If not,
    /// that player loses on time and forfeits.
    fn waits_for_absent_players(&self) -> bool {
        false
    }

    /// Refuses if the organizer may not steer this format.
    fn check_takes_acts(&self) -> Result<(), Refusal> {
        Ok(())
    }

    /// Refuses if it is too late to add a player. It is not asked about a withdrawn player who is
    /// taken back.
    fn check_takes_newcomers(&self, _view: View) -> Result<(), Refusal> {
        Ok(())
    }

    /// The games that a player must be given when it is added or taken back.
    fn games_owed_by(&self, _view: View, _player: PlayerId) -> Vec<Pairing> {
        Vec::new()
    }

    /// Whether the first games are drawn anew when the field changes before play has begun. If not,
    /// only the games of the player who comes or goes are added or cancelled.
    fn redraws_for_new_field(&self) -> bool {
        false
    }

    /// One sentence for each reason of this format's own why `given` cannot continue `stored`.
    fn differences(&self, given: &Definition, stored: &Definition) -> Vec<String> {
        let now = given.terms.cycles;
        let then = stored.terms.cycles;
        if now == then {
            return Vec::new();
        }
        vec![format!("cycles is now {now}, but was {then}")]
    }

    /// The length of a tournament that is resumed with that number of cycles.
    fn length_on_resuming(&self, _view: View, cycles: u32) -> Length {
        Length {
            cycles,
            surplus: Vec::new(),
        }
    }
}
