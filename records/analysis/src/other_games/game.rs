use banqi_formats::Record;
use banqi_rules::GameResult;

use super::limits::MOST_MOVES;

/// A game's main line.
#[derive(Debug, Default)]
pub struct OtherGame {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// Names, event, date and result, without plies.
    pub heading: Record,
    /// The moves, separated by white space.
    pub(super) moves: Vec<u8>,
    pub(super) count: usize,
    /// Whether it starts from another position than the usual one.
    pub has_setup: bool,
    /// Whether it has other rules than chess or Go. Its moves have not been checked.
    pub is_variant: bool,
    /// Whether a player of Go moves twice in a row, or White moves first.
    pub(super) has_move_out_of_turn: bool,
    /// The size of a Go board, where the file gives one.
    pub board_size: Option<String>,
    /// The result as the file has it, if that was not understood.
    pub unknown_result: Option<String>,
    /// How many more games SGF has merged into this one's variations. They are not read.
    pub merged_games: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Damage {
    pub line: usize,
    pub cause: String,
}

/// Receives each game, or what is wrong with it.
pub(super) type OnGame<'a> = &'a mut dyn FnMut(Result<&OtherGame, Damage>);

impl OtherGame {
    pub fn moves(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.moves
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
    }

    pub(super) fn push(&mut self, word: &[u8]) -> Result<(), String> {
        self.count += 1;
        check_moves(self.count)?;
        self.moves.extend(word.iter().chain(b" "));
        Ok(())
    }

    /// Takes the first date of `1993.07.21` or `1993-7-21,22`. A date that lacks its day or month,
    /// as `1993.??.??` does, is taken as the first day that it could be.
    pub(super) fn set_date(&mut self, text: &str) {
        let first_date = text.split([',', ' ']).next().unwrap_or_default();
        let mut parts = first_date.split(['.', '-', '/', '年', '月', '日']);
        let Some(year) = parts.next().filter(|year| year.len() == 4) else {
            return;
        };

        let mut next_number = || {
            let number = parts.next().and_then(|part| part.parse::<u8>().ok());
            number.unwrap_or(1).max(1)
        };
        let month = next_number();
        let day = next_number();
        let date = format!("{year}-{month:02}-{day:02}T00:00Z").parse().ok();
        self.heading.started = date.or(self.heading.started);
    }

    /// Sets the result that `text` was understood as, if it was.
    pub(super) fn set_result(&mut self, text: &str, result: Option<GameResult>) {
        self.heading.result = result.unwrap_or_default();
        self.unknown_result = result.is_none().then(|| shown(text));
    }
}

pub(super) fn check_moves(count: usize) -> Result<(), String> {
    if count > MOST_MOVES {
        return Err(format!("the game has over {MOST_MOVES} moves"));
    }
    Ok(())
}

/// The start of `text`, for a message.
pub(super) fn shown(text: &str) -> String {
    text.chars().take(20).collect()
}

/// The dashes that word processors put for a hyphen.
pub(super) const fn is_dash(character: char) -> bool {
    matches!(character, '‐'..='―' | '−' | '－')
}

/// Reads a result such as `1-0`, also with a dash or with `½`.
pub(super) fn parse_result(word: &str) -> Option<GameResult> {
    if !word.starts_with(['0', '1', '*', '½']) {
        return None;
    }
    word.parse().ok().or_else(
        || match word.replace(is_dash, "-").replace('½', "1/2").as_str() {
            "1/2" | "0.5-0.5" => Some(GameResult::Draw),
            plain => plain.parse().ok(),
        },
    )
}
