//! The file as a whole, and the checks that concern several of its parts.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use banqi_tournament::{
    Credential, Deals, Definition, Format, Hosting, Registration, Terms, parse_duration,
    planned_games,
};

use crate::error::{FileError, Place};
use crate::section::{Document, Section, Value, line_at};
use crate::terms::{self, ChosenRules};
use crate::text_file::with_line_feeds;
use crate::{keys, ladder, players};

pub const MOST_GAMES: usize = 1_000_000;
/// An engine on this machine that is not ready by then never will be, and a class is waiting.
const NO_SHOW_IN_A_COURSE: Duration = Duration::from_secs(20);
/// A ladder pairs only those who are connected, and the opponent could be playing another.
const NO_SHOW_ON_A_LADDER: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq)]
pub struct TournamentFile {
    /// The paths of its engines are as they were written, and so relative to the file.
    pub definition: Definition,
    pub hosting: Hosting,
    pub chosen: ChosenRules,
    /// For each entrant, the line to name if it cannot be hosted.
    pub player_places: Vec<Place>,
    /// Whether it has a `roster` or the key `broken`, and so expects faulty engines.
    pub is_course: bool,
    /// Whether an engine that cannot run forfeits its games, and does not stop the tournament.
    pub forfeits_broken: bool,
    /// What the file may say, but probably does not mean.
    pub warnings: Vec<FileError>,
}

impl TournamentFile {
    /// Reads UTF-8, or UTF-16 with a byte-order mark as PowerShell writes it.
    ///
    /// The files that it names are read from `folder`. Without one, it may name none.
    pub fn parse(bytes: &[u8], folder: Option<&Path>) -> Result<Self, FileError> {
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let text = with_line_feeds(&text);
        if is_garbled {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let message = "the text is not UTF-8; save the file as UTF-8";
            return Err(FileError::on_line(line_at(&text, offset), message));
        }
        Self::read(&Document::parse(&text)?.root(), folder)
    }

    fn read(top: &Section, folder: Option<&Path>) -> Result<Self, FileError> {
        keys::TOP.check(top)?;
        let mut terms = terms::read(top, folder)?;
        let registration = ladder::read_registration(top, &terms)?;
        let takes_strangers = registration != Registration::Closed;
        let mut players = players::read(top, terms.format, folder)?;
        if !takes_strangers {
            players::check_field(top, &players.entrants, terms.format)?;
        }
        terms.format = terms::format_with_rounds(top, &terms, players.entrants.len())?;
        let name = top.read("name", players::name)?.ok_or_else(|| {
            top.error("the tournament has no name; add a line like name = \"Olympiad\" at the top")
        })?;
        let definition = Definition {
            name,
            terms,
            entrants: players.entrants,
        };
        check_size(top, &definition)?;
        players
            .warnings
            .extend(unused_openings(top, &definition.terms));

        let ways = [("refuse", false), ("forfeit", true)];
        let forfeits_broken = top.read("broken", |value| value.choice(&ways))?;
        let is_course = forfeits_broken.is_some() || top.get("roster").is_some();
        let mut hosting = read_hosting(top, &definition.terms, players.credentials, is_course)?;
        hosting.registration = registration;
        if !hosting.is_trusted && (takes_strangers || !hosting.credentials.is_empty()) {
            check_deals_are_secret(top, &definition.terms)?;
        }
        Ok(Self {
            definition,
            hosting,
            chosen: terms::chosen_rules(top)?,
            player_places: players.places,
            is_course,
            forfeits_broken: forfeits_broken.unwrap_or(false),
            warnings: players.warnings,
        })
    }
}

fn read_hosting(
    top: &Section,
    terms: &Terms,
    credentials: BTreeMap<String, Credential>,
    is_course: bool,
) -> Result<Hosting, FileError> {
    let starts = [("auto", false), ("manual", true)];

    let mut hosting = Hosting {
        credentials,
        ..Hosting::default()
    };
    if terms.format == Format::Ladder {
        hosting.no_show = NO_SHOW_ON_A_LADDER;
    } else if is_course && hosting.credentials.is_empty() {
        hosting.no_show = NO_SHOW_IN_A_COURSE;
    }
    top.update("start", &mut hosting.starts_manually, |value| {
        value.choice(&starts)
    })?;
    top.update("trusted", &mut hosting.is_trusted, Value::boolean)?;
    top.update("pin", &mut hosting.pins_engines, Value::boolean)?;
    top.update("no_show", &mut hosting.no_show, no_show)?;
    hosting.concurrency = top.read("concurrency", |value| value.integer(1..=MOST_GAMES))?;
    Ok(hosting)
}

fn no_show(value: &Value) -> Result<Duration, FileError> {
    let wait = value.parsed("5m", parse_duration)?;
    if wait.is_zero() {
        return Err(value.error("nobody could be ready in no time; give at least \"1s\""));
    }
    Ok(wait)
}

fn unused_openings(top: &Section, terms: &Terms) -> Option<FileError> {
    let (key, used) = match terms.format {
        Format::Swiss { rounds } => ("rounds", rounds),
        Format::Ladder => return None,
        _ => ("cycles", terms.cycles),
    };
    let all = terms.openings.len();
    let cause = format!("with {key} = {used}, only the first {used} of these {all} will be played");
    (all > used as usize).then(|| top.error_about("openings", cause))
}

fn check_size(top: &Section, definition: &Definition) -> Result<(), FileError> {
    let games = planned_games(definition);
    if games <= MOST_GAMES {
        return Ok(());
    }
    let players = definition.entrants.len();
    let cause = format!("{players} players would play {games} games, and the most is {MOST_GAMES}");
    Err(top.error_about("cycles", cause))
}

fn check_deals_are_secret(top: &Section, terms: &Terms) -> Result<(), FileError> {
    let refuse = |key, trick| {
        let cause = format!(
            "a remote player could {trick} and so know the deal; remove this line, or add \
             trusted = true"
        );
        Err(top.error_about(key, cause))
    };
    if terms.seed.is_some() {
        return refuse("seed", "guess the seed");
    }
    if terms.deals != Deals::Independent {
        return refuse("deals", "remember a pair's first game");
    }
    Ok(())
}
