use std::fmt;
use std::str::FromStr;

const DEFAULT_DEPTH: u32 = 4;
const MOST_DEPTH: u32 = 40;

/// A built-in bot with its options, written `greedy` or `alphabeta:depth=3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotSpec {
    Random,
    Greedy,
    AlphaBeta { depth: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    #[error("there is no bot {0:?}: use random, greedy or alphabeta")]
    UnknownBot(String),
    #[error("the bot {0} takes no options")]
    NoOptions(BotSpec),
    #[error("alphabeta has no option {0:?}: its one option is written alphabeta:depth=3")]
    UnknownOption(String),
    #[error("depth must be a whole number from 1 to {MOST_DEPTH}, not {0:?}")]
    Depth(String),
}

impl FromStr for BotSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = match name.trim() {
            "random" => Self::Random,
            "greedy" => Self::Greedy,
            "alphabeta" => Self::AlphaBeta { depth: DEFAULT_DEPTH },
            name => return Err(SpecError::UnknownBot(name.to_owned())),
        };
        for option in options.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let Self::AlphaBeta { depth } = &mut spec else {
                return Err(SpecError::NoOptions(spec));
            };
            let Some(("depth", value)) =
                option.split_once('=').map(|(key, value)| (key.trim(), value))
            else {
                return Err(SpecError::UnknownOption(option.to_owned()));
            };
            let in_range =
                value.trim().parse().ok().filter(|depth| (1..=MOST_DEPTH).contains(depth));
            *depth = in_range.ok_or_else(|| SpecError::Depth(value.to_owned()))?;
        }
        Ok(spec)
    }
}

impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Greedy => f.write_str("greedy"),
            Self::AlphaBeta { depth } => write!(f, "alphabeta:depth={depth}"),
        }
    }
}
