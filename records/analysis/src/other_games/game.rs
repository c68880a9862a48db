use banqi_formats::Record;
use banqi_rules::GameResult;

const MOST_MOVES: usize = 100_000;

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
    /// The size of a Go board, where the file gives one.
    pub board_size: Option<String>,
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
        if self.count > MOST_MOVES {
            return Err(format!("the game has over {MOST_MOVES} moves"));
        }
        self.moves.extend(word.iter().chain(b" "));
        Ok(())
    }

    pub(super) fn set_date(&mut self, text: &str) {
        let date = text
            .get(..10)
            .and_then(|date| format!("{}T00:00Z", date.replace('.', "-")).parse().ok());
        self.heading.started = date.or(self.heading.started);
    }
}

pub(super) fn parse_result(word: &[u8]) -> Option<GameResult> {
    str::from_utf8(word).ok()?.parse().ok()
}
