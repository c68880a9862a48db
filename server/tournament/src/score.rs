//! What a table needs of a record.

use banqi_formats::{PLAYOFF_TAG, Record};
use banqi_rules::{BySeat, GameResult, Reason};

use crate::state::Bye;
use crate::time_limits::limits_in_words;

/// The tag that names who scored the bye in a game's round, so that records alone give the table.
pub const BYE_TAG: &str = "Bye";

/// What a game adds to a table, unless it is superseded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Score {
    pub players: BySeat<String>,
    pub(crate) result: GameResult,
    pub(crate) reason: Option<Reason>,
    /// The play-off that it belongs to, or 0 for a game of the tournament itself.
    pub playoff: u32,
    pub(crate) bye: Option<Bye>,
    /// The settings that it was played under, in words. Those of a play-off are left out.
    pub(crate) conditions: Option<String>,
}

impl Score {
    pub fn of(record: &Record) -> Self {
        let playoff = record.tags.get(PLAYOFF_TAG);
        let bye = record.round.zip(record.tags.get(BYE_TAG).cloned());
        Self {
            players: BySeat::from_fn(|seat| record.players[seat].as_deref().unwrap_or("?").into()),
            result: record.result,
            reason: record.reason,
            playoff: playoff.and_then(|number| number.parse().ok()).unwrap_or(0),
            bye: bye.map(Bye::from),
            conditions: conditions_of(record).filter(|_| playoff.is_none()),
        }
    }
}

fn conditions_of(record: &Record) -> Option<String> {
    let conditions = [
        limits_in_words(record),
        record
            .no_progress
            .map(|limit| format!("no_progress {limit}")),
        record
            .repetition
            .map(|rule| format!("repetition by {rule}")),
    ];
    let known: Vec<_> = conditions.into_iter().flatten().collect();
    (!known.is_empty()).then(|| known.join(", "))
}
