use std::fmt;
use std::str::FromStr;

use crate::alphabeta::MOST_DEPTH;
use crate::mcts::Techniques;

/// Each level's nodes a move. The strongest has only its clock.
const LEVELS: [(&str, Option<u64>); 3] = [
    ("weak", Some(WEAK)),
    ("normal", Some(NORMAL)),
    ("strong", None),
];
const WEAK: u64 = 1000;
const NORMAL: u64 = 30_000;

/// A built-in bot with its options, written `greedy` or `alphabeta:depth=3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotSpec {
    Random,
    Greedy,
    AlphaBeta(Limits),
    Mcts(Limits, Techniques),
}

/// What ends a search before its clock does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    #[error("there is no bot {0:?}: use random, greedy, alphabeta or mcts")]
    UnknownBot(String),
    #[error("the bot {0} takes no options")]
    NoOptions(BotSpec),
    #[error(
        "there is no option {0:?}: write level=weak, depth=3 or nodes=5000, and for mcts also \
         early_termination=off, implicit_minimax=off or progressive_bias=off"
    )]
    UnknownOption(String),
    #[error("{option} must be {expected}, not {value:?}")]
    Value {
        option: String,
        expected: String,
        value: String,
    },
}

impl Techniques {
    const fn switches(&mut self) -> [(&'static str, &mut bool); 3] {
        [
            ("early_termination", &mut self.early_termination),
            ("implicit_minimax", &mut self.implicit_minimax),
            ("progressive_bias", &mut self.progressive_bias),
        ]
    }
}

impl FromStr for BotSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let mut options = options
            .split(',')
            .map(str::trim)
            .filter(|option| !option.is_empty());
        let is_mcts = match name.trim() {
            "random" => {
                return options.next().map_or(Ok(Self::Random), |_| {
                    Err(SpecError::NoOptions(Self::Random))
                });
            }
            "greedy" => {
                return options.next().map_or(Ok(Self::Greedy), |_| {
                    Err(SpecError::NoOptions(Self::Greedy))
                });
            }
            "alphabeta" => false,
            "mcts" => true,
            name => return Err(SpecError::UnknownBot(name.to_owned())),
        };
        let (mut depth, mut nodes) = (None, None);
        let mut techniques = Techniques {
            early_termination: true,
            implicit_minimax: true,
            progressive_bias: true,
        };
        for option in options {
            let (key, value) = option
                .split_once('=')
                .map_or(("level", option), |(key, value)| (key.trim(), value.trim()));
            let bad = |expected: &str| SpecError::Value {
                option: key.into(),
                expected: expected.into(),
                value: value.into(),
            };
            let switch = techniques
                .switches()
                .into_iter()
                .find(|&(name, _)| is_mcts && name == key);
            match (key, switch) {
                ("level", _) => {
                    nodes = Some(
                        LEVELS
                            .iter()
                            .find(|level| level.0 == value)
                            .ok_or_else(|| bad("weak, normal or strong"))?
                            .1,
                    )
                }
                ("nodes", _) => {
                    nodes = Some(Some(
                        value
                            .parse()
                            .ok()
                            .filter(|&nodes| nodes > 0)
                            .ok_or_else(|| bad("a whole number from 1"))?,
                    ))
                }
                ("depth", _) => {
                    let in_range = value
                        .parse()
                        .ok()
                        .filter(|depth| (1..=MOST_DEPTH).contains(depth));
                    depth =
                        Some(in_range.ok_or_else(|| {
                            bad(&format!("a whole number from 1 to {MOST_DEPTH}"))
                        })?);
                }
                (_, Some((_, switch))) if value == "on" || value == "off" => {
                    *switch = value == "on"
                }
                (_, Some(_)) => return Err(bad("on or off")),
                (_, None) => return Err(SpecError::UnknownOption(option.into())),
            }
        }
        // A depth ends an alpha-beta search, but only bounds a tree.
        let limits = Limits {
            depth,
            nodes: nodes.unwrap_or((depth.is_none() || is_mcts).then_some(NORMAL)),
        };
        Ok(if is_mcts {
            Self::Mcts(limits, techniques)
        } else {
            Self::AlphaBeta(limits)
        })
    }
}

/// The shortest text that reads back the same.
impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, Limits { depth, nodes }, mut techniques) = match *self {
            Self::Random => return f.write_str("random"),
            Self::Greedy => return f.write_str("greedy"),
            Self::AlphaBeta(limits) => ("alphabeta", limits, None),
            Self::Mcts(limits, techniques) => ("mcts", limits, Some(techniques)),
        };
        let mut options = Vec::from_iter(depth.map(|depth| format!("depth={depth}")));
        if nodes != (depth.is_none() || techniques.is_some()).then_some(NORMAL) {
            let level = LEVELS.iter().find(|level| level.1 == nodes);
            options.push(level.map_or_else(
                || format!("nodes={}", nodes.unwrap_or(0)),
                |(level, _)| format!("level={level}"),
            ));
        }
        let switches = techniques.iter_mut().flat_map(Techniques::switches);
        options.extend(
            switches
                .filter(|(_, is_on)| !**is_on)
                .map(|(name, _)| format!("{name}=off")),
        );
        write!(
            f,
            "{name}{}{}",
            if options.is_empty() { "" } else { ":" },
            options.join(",")
        )
    }
}
