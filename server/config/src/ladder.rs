//! The keys that only a ladder has, and those that it cannot have.

use banqi_tournament::{Deals, Format, OpenRegistration, Registration, Terms, TokenHash};

use crate::error::FileError;
use crate::section::{Section, Value};

/// Each registration stores the whole list of players anew.
const MOST_PLAYERS: usize = 20_000;
const KEYS_OF_OPEN_REGISTRATION: [&str; 3] =
    ["join_code", "max_players", "max_players_per_address"];
pub(crate) const NEEDS_A_LADDER: &str = "this needs format = \"ladder\" at the top";

pub(crate) fn read_registration(top: &Section, terms: &Terms) -> Result<Registration, FileError> {
    if terms.format == Format::Ladder {
        check_has_no_schedule(top, terms)?;
    } else if let Some(value) = top.get("registration") {
        return Err(value.error(NEEDS_A_LADDER));
    }

    let ways = [("closed", false), ("open", true)];
    if top.read("registration", |value| value.choice(&ways))? != Some(true) {
        return match KEYS_OF_OPEN_REGISTRATION
            .iter()
            .find_map(|key| top.get(key))
        {
            Some(stray) => Err(stray.error("this needs a ladder with registration = \"open\"")),
            None => Ok(Registration::Closed),
        };
    }

    let mut open = OpenRegistration {
        join_code: top.read("join_code", join_code)?,
        ..OpenRegistration::default()
    };
    let limit = |value: &Value| value.integer(1..=MOST_PLAYERS);
    top.update("max_players", &mut open.max_players, limit)?;
    top.update(
        "max_players_per_address",
        &mut open.max_players_per_address,
        limit,
    )?;
    Ok(Registration::Open(open))
}

fn join_code(value: &Value) -> Result<TokenHash, FileError> {
    match value.string()? {
        "" => Err(value.error("an empty code protects nothing; write one, or remove this line")),
        code => Ok(TokenHash::of(code)),
    }
}

fn check_has_no_schedule(top: &Section, terms: &Terms) -> Result<(), FileError> {
    if let Some(value) = top.get("cycles") {
        return Err(value.error("a ladder has no end; remove this line"));
    }
    if let Some(value) = top.get("tiebreaks") {
        return Err(value.error("a ladder ranks by rating; remove this line"));
    }
    if terms.deals != Deals::Independent {
        return Err(top.error_about("deals", "a ladder's games come singly; remove this line"));
    }
    Ok(())
}
