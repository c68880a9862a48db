//! The top of the file, and `[rules]`.

use std::time::Duration;

use banqi_rules::{Repetition, Rules};
use banqi_tournament::{
    Definition, Durability, Entrant, Format, Hosting, Terms, Tiebreak, parse_clock, parse_duration,
};

use crate::players::{self, Field, PLAYER};
use crate::section::{Section, Shape, Value};
use crate::{ChosenRules, FileError, TournamentFile};

pub const MOST_GAMES: usize = 1_000_000;
/// Keeps the longest possible game within one line of the protocol.
pub const MOST_NO_PROGRESS: u32 = 10_000;

const TOP: Shape = Shape {
    place: "at the top of the file, above [rules] and [[player]]",
    keys: &[
        "name",
        "format",
        "clock",
        "rounds",
        "start",
        "cycles",
        "concurrency",
        "no_show",
        "lag",
        "seed",
        "deals",
        "trusted",
        "durability",
        "tiebreaks",
        "rules",
        "player",
    ],
};
const RULES_FORM: &str = "a line [rules], with its keys below it";
const RULES: Shape = Shape {
    place: "under [rules]",
    keys: &["no_progress", "repetition"],
};
pub(crate) const SHAPES: [&Shape; 3] = [&TOP, &RULES, &PLAYER];

pub(crate) fn read(top: &Section) -> Result<TournamentFile, FileError> {
    top.check_keys(&TOP, &SHAPES)?;
    let mut terms = terms(top)?;
    let Field {
        entrants,
        players,
        keys,
    } = players::read(top, terms.format == Format::Gauntlet)?;
    terms.format = with_rounds(top, &terms, players.len())?;
    let name = top.read("name", players::name)?.ok_or_else(|| {
        top.error("the tournament has no name; add a line like name = \"Olympiad\" at the top")
    })?;
    let start = top.read("start", |start| {
        start.choice(&[("auto", false), ("manual", true)])
    })?;
    let is_trusted = top.read("trusted", Value::boolean)?.unwrap_or(false);
    check_size(top, &terms, &entrants)?;
    if !is_trusted && !keys.is_empty() {
        check_deals_are_secret(top, &terms)?;
    }
    Ok(TournamentFile {
        definition: Definition {
            name,
            terms,
            entrants,
        },
        players,
        hosting: Hosting {
            concurrency: top.read("concurrency", |games| games.integer(1..=MOST_GAMES))?,
            no_show: top
                .read("no_show", no_show)?
                .unwrap_or(Hosting::default().no_show),
            starts_manually: start.unwrap_or(false),
            is_fileless: false,
            is_copy: false,
            is_trusted,
            keys,
        },
        chosen: top.read("rules", chosen_rules)?.unwrap_or_default(),
    })
}

fn terms(top: &Section) -> Result<Terms, FileError> {
    let default = Terms::default();
    let formats = [
        ("double-round-robin", Format::DoubleRoundRobin),
        ("gauntlet", Format::Gauntlet),
        ("swiss", Format::Swiss { rounds: 0 }),
    ];
    let deals = [("independent", false), ("paired", true)];
    let durabilities = [("ply", Durability::Ply), ("game", Durability::Game)];
    Ok(Terms {
        format: top
            .read("format", |v| v.choice(&formats))?
            .unwrap_or(default.format),
        cycles: top
            .read("cycles", |v| v.integer(1..=500_000))?
            .unwrap_or(default.cycles),
        sprt: None,
        rules: top.read("rules", rules)?.unwrap_or(default.rules),
        clock: top
            .read("clock", |v| v.parsed("15m", parse_clock))?
            .unwrap_or(default.clock),
        lag: top
            .read("lag", |v| v.parsed("200ms", parse_duration))?
            .unwrap_or(default.lag),
        paired: top
            .read("deals", |v| v.choice(&deals))?
            .unwrap_or(default.paired),
        seed: top.read("seed", |v| v.integer(i64::MIN..=i64::MAX))?,
        durability: top
            .read("durability", |v| v.choice(&durabilities))?
            .unwrap_or(default.durability),
        tiebreaks: top
            .read("tiebreaks", tiebreaks)?
            .unwrap_or(default.tiebreaks),
    })
}

fn rules(value: &Value) -> Result<Rules, FileError> {
    let section = value.section(RULES_FORM)?;
    section.check_keys(&RULES, &SHAPES)?;
    let default = Rules::default();
    let readings = [Repetition::Position, Repetition::Cycle].map(|rule| (rule.as_str(), rule));
    Ok(Rules::new(
        section
            .read("no_progress", |v| v.integer(1..=MOST_NO_PROGRESS))?
            .unwrap_or(default.no_progress),
        section
            .read("repetition", |v| v.choice(&readings))?
            .unwrap_or(default.repetition),
    ))
}

fn chosen_rules(value: &Value) -> Result<ChosenRules, FileError> {
    let section = value.section(RULES_FORM)?;
    let has = |key| section.get(key).is_some();
    Ok(ChosenRules {
        no_progress: has("no_progress"),
        repetition: has("repetition"),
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

fn no_show(value: &Value) -> Result<Duration, FileError> {
    match value.parsed("5m", parse_duration)? {
        Duration::ZERO => {
            Err(value.error("nobody could be ready in no time; give at least \"1s\""))
        }
        wait => Ok(wait),
    }
}

/// By default a Swiss has just enough rounds to leave one player who has won them all.
fn with_rounds(top: &Section, terms: &Terms, players: usize) -> Result<Format, FileError> {
    let Format::Swiss { .. } = terms.format else {
        let stray = top
            .get("rounds")
            .map(|rounds| rounds.error("this needs format = \"swiss\""));
        return stray.map_or(Ok(terms.format), Err);
    };
    if let Some(cycles) = top.get("cycles").filter(|_| terms.cycles != 1) {
        return Err(cycles.error("a Swiss has `rounds` instead"));
    }
    // In more rounds somebody would have to meet an opponent twice.
    let most = u32::try_from(players.next_multiple_of(2) - 1).unwrap_or(u32::MAX);
    let rounds = top.read("rounds", |rounds| rounds.integer(1..=most))?;
    Ok(Format::Swiss {
        rounds: rounds.unwrap_or(players.next_power_of_two().ilog2()),
    })
}

fn check_size(top: &Section, terms: &Terms, entrants: &[Entrant]) -> Result<(), FileError> {
    let (players, anchors) = (
        entrants.len(),
        entrants.iter().filter(|one| one.is_anchor).count(),
    );
    let meetings = match terms.format {
        Format::Gauntlet => anchors * (players - anchors),
        Format::Swiss { rounds } => players / 2 * rounds as usize,
        Format::DoubleRoundRobin | Format::Match => players * (players - 1) / 2,
    };
    let games = meetings.saturating_mul(2 * terms.cycles as usize);
    if games <= MOST_GAMES {
        return Ok(());
    }
    let cause = format!("{players} players would play {games} games, and the most is {MOST_GAMES}");
    Err(top
        .get("cycles")
        .map_or_else(|| top.error(&cause), |cycles| cycles.error(&cause)))
}

fn check_deals_are_secret(top: &Section, terms: &Terms) -> Result<(), FileError> {
    let seed = top.get("seed").map(|value| (value, "guess the seed"));
    let paired = top
        .get("deals")
        .filter(|_| terms.paired)
        .map(|value| (value, "remember a pair's first game"));
    seed.or(paired).map_or(Ok(()), |(value, trick)| {
        Err(value.error(format!(
            "a remote player could {trick} and so know the deal; remove this line, or add trusted = true"
        )))
    })
}
