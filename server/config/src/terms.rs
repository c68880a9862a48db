//! The keys that say how the games are played and scored: those at the top, and `[rules]`.

use std::path::Path;
use std::time::Duration;

use banqi_rules::{Repetition, Rules, TimeControl};
use banqi_tournament::{
    Deals, Durability, Format, Terms, Tiebreak, TimeLimits, parse_clock, parse_duration,
    parse_move_time,
};

use crate::error::FileError;
use crate::section::{Section, Value};
use crate::{keys, openings};

/// This limit keeps the longest possible game within one line of the protocol.
pub const MOST_NO_PROGRESS: u32 = 10_000;
const MOST_CYCLES: u32 = 500_000;

const RULES_FORM: &str = "a line [rules], with its keys below it";

/// Which draw rules were set, rather than left to their defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChosenRules {
    pub no_progress: bool,
    pub repetition: bool,
}

/// The keys `clock` and `move_time` of one table.
#[derive(Clone, Copy)]
pub(crate) struct TimeKeys {
    clock: Option<TimeControl>,
    move_time: Option<Duration>,
}

impl TimeKeys {
    pub(crate) fn read(section: &Section) -> Result<Self, FileError> {
        Ok(Self {
            clock: section.read("clock", |value| value.parsed("15m", parse_clock))?,
            move_time: section.read("move_time", |value| value.parsed("1s", parse_move_time))?,
        })
    }

    /// A player's own limits, in which the keys that it lacks are those of the `top`. It is `None` if
    /// they are the tournament's.
    pub(crate) fn in_place_of(self, top: Self) -> Option<TimeLimits> {
        let own = TimeLimits::of(self.clock.or(top.clock), self.move_time.or(top.move_time));
        own.filter(|&own| own != top.limits().unwrap_or_default())
    }

    const fn limits(self) -> Option<TimeLimits> {
        TimeLimits::of(self.clock, self.move_time)
    }
}

/// Reads all but the number of rounds, which depends on the players.
pub(crate) fn read(top: &Section, folder: Option<&Path>) -> Result<Terms, FileError> {
    let formats = [
        ("double-round-robin", Format::DoubleRoundRobin),
        ("gauntlet", Format::Gauntlet),
        ("swiss", Format::Swiss { rounds: 0 }),
        ("ladder", Format::Ladder),
    ];
    let deals = Deals::ALL.map(|each| (each.as_str(), each));
    let durabilities = [Durability::Ply, Durability::Game].map(|each| (each.as_str(), each));

    let mut terms = Terms::default();
    top.update("format", &mut terms.format, |value| value.choice(&formats))?;
    top.update("cycles", &mut terms.cycles, |value| {
        value.integer(1..=MOST_CYCLES)
    })?;
    top.update("rules", &mut terms.rules, rules)?;
    terms.time = TimeKeys::read(top)?.limits().unwrap_or_default();
    top.update("openings", &mut terms.openings, |value| {
        openings::read_key(value, folder, terms.rules).map(Into::into)
    })?;
    top.update("lag", &mut terms.lag, |value| {
        value.parsed("200ms", parse_duration)
    })?;
    top.update("deals", &mut terms.deals, |value| value.choice(&deals))?;
    terms.seed = top.read("seed", |value| value.integer(i64::MIN..=i64::MAX))?;
    top.update("durability", &mut terms.durability, |value| {
        value.choice(&durabilities)
    })?;
    top.update("tiebreaks", &mut terms.tiebreaks, tiebreaks)?;
    Ok(terms)
}

fn rules(value: &Value) -> Result<Rules, FileError> {
    let section = value.section(RULES_FORM)?;
    keys::RULES.check(&section)?;
    let readings = [Repetition::Position, Repetition::Cycle].map(|rule| (rule.as_str(), rule));

    let mut rules = Rules::default();
    section.update("no_progress", &mut rules.no_progress, |value| {
        value.integer(1..=MOST_NO_PROGRESS)
    })?;
    section.update("repetition", &mut rules.repetition, |value| {
        value.choice(&readings)
    })?;
    Ok(rules)
}

pub(crate) fn chosen_rules(top: &Section) -> Result<ChosenRules, FileError> {
    let Some(rules) = top.read("rules", |value| value.section(RULES_FORM))? else {
        return Ok(ChosenRules::default());
    };
    Ok(ChosenRules {
        no_progress: rules.get("no_progress").is_some(),
        repetition: rules.get("repetition").is_some(),
    })
}

fn tiebreaks(value: &Value) -> Result<Vec<Tiebreak>, FileError> {
    let words = Tiebreak::ALL.map(|tiebreak| (tiebreak.as_str(), tiebreak));
    let mut order = Vec::new();
    for item in value.list("a list, such as [\"wins\", \"head_to_head\"]")? {
        let tiebreak = item.choice(&words)?;
        if order.contains(&tiebreak) {
            return Err(item.error(format!("{} is listed twice", tiebreak.as_str())));
        }
        order.push(tiebreak);
    }
    Ok(order)
}

/// Returns the format with its number of rounds, if it has one.
pub(crate) fn format_with_rounds(
    top: &Section,
    terms: &Terms,
    players: usize,
) -> Result<Format, FileError> {
    if !matches!(terms.format, Format::Swiss { .. }) {
        return match top.get("rounds") {
            Some(rounds) => Err(rounds.error("this needs format = \"swiss\"")),
            None => Ok(terms.format),
        };
    }
    if let Some(cycles) = top.get("cycles")
        && terms.cycles != 1
    {
        return Err(cycles.error("a Swiss has `rounds` instead"));
    }

    // In more rounds than this, somebody would have to meet an opponent twice.
    let most = u32::try_from(players.next_multiple_of(2) - 1).unwrap_or(u32::MAX);
    // By default there are just enough rounds to leave one player who has won them all.
    let mut rounds = players.next_power_of_two().ilog2();
    top.update("rounds", &mut rounds, |value| value.integer(1..=most))?;
    Ok(Format::Swiss { rounds })
}
