use std::fmt;
use std::str::FromStr;

use banqi_protocol::Hello;
use banqi_rules::Position;

/// What an engine speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Mgtp,
    SocketNumeric,
    SocketText,
    Wakasagi,
    File,
    Uci,
    Banqi,
}

impl Protocol {
    pub const ALL: [Self; 7] = [
        Self::Mgtp,
        Self::SocketNumeric,
        Self::SocketText,
        Self::Wakasagi,
        Self::File,
        Self::Uci,
        Self::Banqi,
    ];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Mgtp => "mgtp",
            Self::SocketNumeric => "socket-numeric",
            Self::SocketText => "socket-text",
            Self::Wakasagi => "wakasagi",
            Self::File => "file",
            Self::Uci => "uci",
            Self::Banqi => "banqi",
        }
    }

    /// Checks that an engine can be told to start from `position`.
    pub fn check_reaches(self, position: &Position) -> Result<(), String> {
        if self != Self::Mgtp || position.flips_from_start().is_some() {
            return Ok(());
        }
        let obstacle = if position.occupied().len() < Position::START.occupied().len() {
            "it lacks pieces"
        } else {
            "they leave the other side to move"
        };
        Err(format!(
            "an mgtp engine can be brought to a position only by flips, and none lead to \
             `{position}`, since {obstacle}; give the plies that lead there instead"
        ))
    }

    /// The feature that the bridge lists at its login.
    pub(crate) const fn feature(self) -> &'static str {
        match self {
            Self::Mgtp => Hello::START_BY_FLIPS,
            _ => Hello::START,
        }
    }

    /// How an engine writes an action.
    pub(crate) const fn answers(self) -> &'static str {
        match self {
            Self::Mgtp => "`=12 a1 a2` for a move and `=12 a1 a1` for a flip",
            Self::SocketNumeric => "`/move x1 y1 x2 y2` or `/flip x y`, with x to 3 and y to 7",
            Self::SocketText => "`/move a1-a2` or `/flip a1`",
            Self::Wakasagi => "`MOVE A1 A2` or `FLIP D2`, with files A to H and rows 1 to 4",
            Self::File => "three lines in move.txt: 0 to move or 1 to flip, and two squares",
            Self::Uci => "`bestmove a0b0`, or `bestmove a0a0` for a flip, with ranks 0 to 3",
            Self::Banqi => "`d1` for a flip and `d3-d4` for a move",
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for Protocol {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL
            .into_iter()
            .find(|known| known.as_str() == text.replace('_', "-"));
        found.ok_or(
            "the protocols are mgtp, socket-numeric, socket-text, wakasagi, file, uci and banqi",
        )
    }
}
