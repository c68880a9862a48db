//! The formats. All that differs between them is behind [`FormatRules`], with a file for each.

mod gauntlet;
mod head_to_head;
mod pairing;
mod round_robin;
mod rules;
mod swiss;
mod swiss_lookahead;
mod swiss_pairing;

pub use self::head_to_head::MatchScore;
pub(crate) use self::pairing::Pairing;
pub(crate) use self::round_robin::double_round_robin;
pub(crate) use self::rules::{Batch, FormatRules};
#[cfg(test)]
pub(crate) use self::swiss_pairing::History;
use crate::definition::Definition;
use crate::terms::Format;

pub(crate) fn rules_of(format: Format) -> Box<dyn FormatRules> {
    match format {
        Format::DoubleRoundRobin => Box::new(round_robin::RoundRobin),
        Format::Gauntlet => Box::new(gauntlet::Gauntlet),
        Format::Swiss { rounds } => Box::new(swiss::Swiss { rounds }),
        Format::Match => Box::new(head_to_head::Match::default()),
    }
}

/// The most games that a tournament will have if its field stays as it is.
pub fn planned_games(definition: &Definition) -> usize {
    rules_of(definition.terms.format).planned_games(definition)
}
