//! How large a record in a file may be. The limits are the same in every format.

use crate::record::Record;

/// The most bytes of text from the end of one game to the end of the next, and so in one line.
pub(crate) const MOST_BYTES: usize = 64 << 20;
/// This is more than the longest game that the largest no-progress limit allows.
const MOST_PLIES: usize = 1_000_000;
const MOST_TAGS: usize = 1_000;
/// PostgreSQL cannot index a name of more than about 2,700 bytes.
const LONGEST_NAME: usize = 2_500;

pub(crate) fn check_plies(count: usize) -> Result<(), String> {
    if count > MOST_PLIES {
        return Err(format!("the game has over {MOST_PLIES} plies"));
    }
    Ok(())
}

pub(crate) fn check_tags(count: usize) -> Result<(), String> {
    if count > MOST_TAGS {
        return Err(format!("the game has over {MOST_TAGS} tags of its own"));
    }
    Ok(())
}

pub(crate) fn check(record: &Record) -> Result<(), String> {
    check_plies(record.plies.len())?;
    check_tags(record.tags.len())?;

    for (whose, name) in [
        ("tournament", &record.tournament),
        ("first player", &record.players.first),
        ("second player", &record.players.second),
    ] {
        let length = name.as_ref().map_or(0, String::len);
        if length > LONGEST_NAME {
            return Err(format!(
                "the name of the {whose} has {length} bytes; shorten it to {LONGEST_NAME} at most"
            ));
        }
    }
    Ok(())
}
