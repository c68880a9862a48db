//! Files of openings, and suites, which give each opening its right actions.

use std::path::Path;

use banqi_formats::Opening;
use banqi_rules::{Action, Game, Rules, Secret};

use crate::error::FileError;
use crate::section::Value;
use crate::text_file::TextFile;

/// They are all stored with the tournament, and read whenever it is.
const MOST_OPENINGS: usize = 10_000;

/// One line of a suite.
#[derive(Debug)]
pub struct Problem {
    pub line: usize,
    pub game: Game,
    pub right_actions: Vec<Action>,
}

pub fn read_openings(file: &TextFile, rules: Rules) -> Result<Vec<Opening>, FileError> {
    let mut openings = Vec::new();
    for (line, text) in file.entries() {
        if openings.len() == MOST_OPENINGS {
            return Err(file.error(line, too_many()));
        }
        openings.push(parse(text, rules).map_err(|cause| file.error(line, cause))?);
    }

    if openings.is_empty() {
        return Err(file.error(
            1,
            "the file has no opening; write one a line, such as `b2 b3`",
        ));
    }
    Ok(openings)
}

/// Reads the key `openings`, which names a file or lists them itself.
pub(crate) fn read_key(
    value: &Value,
    folder: Option<&Path>,
    rules: Rules,
) -> Result<Vec<Opening>, FileError> {
    let Ok(list) = value.list("a list") else {
        return read_openings(&TextFile::named_by(value, folder)?, rules);
    };
    if list.len() > MOST_OPENINGS {
        return Err(value.error(too_many()));
    }
    let read = |item: &Value| item.parsed("b2 b3", |text| parse(text, rules));
    list.iter().map(read).collect()
}

pub fn read_suite(file: &TextFile, rules: Rules) -> Result<Vec<Problem>, FileError> {
    let read = |(line, text)| problem(line, text, rules).map_err(|cause| file.error(line, cause));
    let problems: Vec<_> = file.entries().map(read).collect::<Result<_, _>>()?;
    if problems.is_empty() {
        return Err(file.error(1, format!("the suite is empty; {SUITE_FORM}")));
    }
    Ok(problems)
}

/// The game after an opening. What its flips show is always dealt from the same secret, so that a
/// question can be asked again.
pub fn game_after(opening: &Opening, rules: Rules) -> Game {
    opening.game(&Secret::from_bytes([0; 32]), rules)
}

const SUITE_FORM: &str = "a line has an opening, `;`, and the right actions";

fn problem(line: usize, text: &str, rules: Rules) -> Result<Problem, String> {
    let (opening, answers) = text.split_once([';', '；']).ok_or(SUITE_FORM)?;
    let game = game_after(&parse(opening, rules)?, rules);

    let mut right_actions = Vec::new();
    for word in answers
        .split(|c: char| c.is_whitespace() || c == ',' || c == ';')
        .filter(|word| !word.is_empty())
    {
        // The error quotes the word as it was typed.
        let action = word
            .to_lowercase()
            .parse::<Action>()
            .or_else(|_| word.parse());
        let action = action.map_err(|cause| cause.to_string())?;
        let legality = game.position().check(action);
        legality.map_err(|cause| format!("the answer {action} is illegal: {cause}"))?;
        right_actions.push(action);
    }

    if right_actions.is_empty() {
        return Err(SUITE_FORM.into());
    }
    Ok(Problem {
        line,
        game,
        right_actions,
    })
}

fn parse(text: &str, rules: Rules) -> Result<Opening, String> {
    let opening = text.parse::<Opening>();
    let checked = opening.and_then(|opening| opening.check(rules).map(|()| opening));
    checked.map_err(|cause| cause.to_string())
}

fn too_many() -> String {
    format!("there are more than {MOST_OPENINGS} openings; keep that many")
}
