//! The file as a whole, and the checks that concern several of its parts.

use std::collections::BTreeMap;
use std::time::Duration;

use banqi_tournament::{
    Credential, Definition, Format, Hosting, Terms, parse_duration, planned_games,
};

use crate::error::FileError;
use crate::section::{Document, Section, Value, line_at};
use crate::terms::{self, ChosenRules};
use crate::{keys, players};

pub const MOST_GAMES: usize = 1_000_000;

#[derive(Debug, PartialEq)]
pub struct TournamentFile {
    /// The paths of its engines are as they were written, and so relative to the file.
    pub definition: Definition,
    pub hosting: Hosting,
    pub chosen: ChosenRules,
    /// For each entrant, the line to name if it cannot be hosted.
    pub player_lines: Vec<usize>,
    /// What the file may say, but probably does not mean.
    pub warnings: Vec<FileError>,
}

impl TournamentFile {
    /// Reads UTF-8, or UTF-16 with a byte-order mark as PowerShell writes it.
    pub fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if is_garbled {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(FileError {
                line: line_at(&text, offset),
                message: "the text is not UTF-8; save the file as UTF-8".into(),
            });
        }
        Self::read(&Document::parse(&text)?.root())
    }

    fn read(top: &Section) -> Result<Self, FileError> {
        keys::TOP.check(top)?;
        let mut terms = terms::read(top)?;
        let players = players::read(top, terms.format == Format::Gauntlet)?;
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

        let hosting = read_hosting(top, players.credentials)?;
        if !hosting.is_trusted && !hosting.credentials.is_empty() {
            check_deals_are_secret(top, &definition.terms)?;
        }
        Ok(Self {
            definition,
            hosting,
            chosen: terms::chosen_rules(top)?,
            player_lines: players.lines,
            warnings: players.warnings,
        })
    }
}

fn read_hosting(
    top: &Section,
    credentials: BTreeMap<String, Credential>,
) -> Result<Hosting, FileError> {
    let starts = [("auto", false), ("manual", true)];

    let mut hosting = Hosting {
        credentials,
        ..Hosting::default()
    };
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
    if terms.paired {
        return refuse("deals", "remember a pair's first game");
    }
    Ok(())
}
