//! The formats. Each has a file, in which its [`FormatRules`] say who plays whom, and when.

mod endless;
mod gauntlet;
mod pairing;
mod round_robin;
mod rules;
mod swiss;
mod swiss_lookahead;
mod swiss_pairing;
mod two_player_match;

pub(crate) use self::pairing::{Pairing, there_and_back};
pub(crate) use self::round_robin::{berger_round, double_round_robin, rounds_to_meet_all};
pub(crate) use self::rules::{Batch, FormatRules};
#[cfg(test)]
pub(crate) use self::swiss_pairing::History;
pub use self::two_player_match::MatchScore;
use crate::definition::Definition;
use crate::schedule::ScheduledGame;
use crate::state::StoredTournament;
use crate::terms::Format;

pub(crate) fn rules_of(format: Format) -> Box<dyn FormatRules> {
    match format {
        Format::DoubleRoundRobin => Box::new(round_robin::RoundRobin),
        Format::Gauntlet => Box::new(gauntlet::Gauntlet),
        Format::Swiss { rounds } => Box::new(swiss::Swiss { rounds }),
        Format::Match => Box::new(two_player_match::Match::default()),
        Format::Ladder => Box::new(endless::Endless { is_casual: false }),
        Format::Casual => Box::new(endless::Endless { is_casual: true }),
    }
}

/// The most games that a tournament will have if its field stays as it is.
pub fn planned_games(definition: &Definition) -> usize {
    rules_of(definition.terms.format).planned_games(definition)
}

/// How many games a tournament with this schedule will have in the end, unless an act changes that
/// or a match's test stops it early.
pub fn expected_games(tournament: &StoredTournament, schedule: &[ScheduledGame]) -> usize {
    let definition = &tournament.definition;
    if tournament.state.is_finished {
        return schedule.len();
    }
    if definition.terms.format == Format::Match {
        return planned_games(definition).max(schedule.len());
    }
    let last_round = schedule.last().map_or(0, |game| game.round);
    schedule.len() + games_to_come(tournament, last_round)
}

/// How many games are certain to be scheduled after `last_round`.
pub(crate) fn games_to_come(tournament: &StoredTournament, last_round: u32) -> usize {
    let definition = &tournament.definition;
    let of_format = rules_of(definition.terms.format).games_to_come(definition, last_round);
    of_format + tournament.state.games_in_backlog()
}
