//! Which bot plays, and with which options.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::alphabeta::MOST_DEPTH;
use crate::mcts::Techniques;

/// How many nodes each level searches for a move. Only its clock limits the strongest.
const LEVELS: [(&str, Option<u64>); 3] = [
    ("weak", Some(WEAK)),
    ("normal", Some(NORMAL)),
    ("strong", None),
];
const WEAK: u64 = 1000;
const NORMAL: u64 = 30_000;
const MOST_THREADS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BotKind {
    Random,
    Greedy,
    AlphaBeta,
    Mcts,
    Nnue,
    Zero,
}

impl BotKind {
    const ALL: [Self; 6] = [
        Self::Random,
        Self::Greedy,
        Self::AlphaBeta,
        Self::Mcts,
        Self::Nnue,
        Self::Zero,
    ];

    const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::AlphaBeta => "alphabeta",
            Self::Mcts => "mcts",
            Self::Nnue => "nnue",
            Self::Zero => "zero",
        }
    }

    /// The options that it takes beside those of every search.
    const fn own_options(self) -> &'static str {
        match self {
            Self::Mcts => "early_termination=off, implicit_minimax=off or progressive_bias=off",
            Self::Nnue | Self::Zero => "threads=4 or net=FILE",
            _ => "threads=4",
        }
    }

    pub(crate) const fn searches(self) -> bool {
        !matches!(self, Self::Random | Self::Greedy)
    }

    pub(crate) const fn grows_a_tree(self) -> bool {
        matches!(self, Self::Mcts | Self::Zero)
    }

    /// The node limit if the options name neither a level nor nodes. A depth ends an alpha-beta
    /// search, but only bounds a tree, which still needs a node limit.
    fn default_nodes(self, depth: Option<u32>) -> Option<u64> {
        (depth.is_none() || self.grows_a_tree()).then_some(NORMAL)
    }
}

/// A built-in bot with its options, written `greedy` or `alphabeta:depth=3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotSpec {
    pub(crate) kind: BotKind,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) threads: usize,
    pub(crate) techniques: Techniques,
    net: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    #[error("there is no bot {0:?}: use random, greedy, alphabeta, mcts, nnue or zero")]
    UnknownBot(String),
    #[error("the bot {0} takes no options")]
    NoOptions(&'static str),
    #[error(
        "there is no option {option:?}: write level=weak, depth=3 or nodes=5000, and for {bot} also {own_options}"
    )]
    UnknownOption {
        option: String,
        bot: &'static str,
        own_options: &'static str,
    },
    #[error("{option} must be {expected}, not {value:?}")]
    Value {
        option: String,
        expected: String,
        value: String,
    },
}

impl BotSpec {
    fn new(kind: BotKind) -> Self {
        Self {
            kind,
            depth: None,
            nodes: kind.default_nodes(None),
            threads: 1,
            techniques: Techniques::ALL,
            net: None,
        }
    }

    /// The file that `net=` names.
    pub fn net(&self) -> Option<&Path> {
        self.net.as_deref()
    }

    /// The same bot, but without the path of its network.
    #[must_use]
    pub fn without_net(&self) -> Self {
        Self {
            net: None,
            ..self.clone()
        }
    }

    fn set(&mut self, option: &str) -> Result<(), SpecError> {
        let (key, value) = key_and_value(option);
        let must_be = |expected: &str| SpecError::Value {
            option: key.into(),
            expected: expected.into(),
            value: value.into(),
        };
        let unknown = SpecError::UnknownOption {
            option: option.into(),
            bot: self.kind.name(),
            own_options: self.kind.own_options(),
        };

        match (key, self.kind) {
            ("level", _) => {
                let level = LEVELS.into_iter().find(|&(name, _)| name == value);
                (_, self.nodes) = level.ok_or_else(|| must_be("weak, normal or strong"))?;
            }
            ("nodes", _) => {
                let Ok(nodes @ 1..) = value.parse() else {
                    return Err(must_be("a whole number from 1"));
                };
                self.nodes = Some(nodes);
            }
            ("depth", _) => {
                let Ok(depth @ 1..=MOST_DEPTH) = value.parse() else {
                    return Err(must_be(&format!("a whole number from 1 to {MOST_DEPTH}")));
                };
                self.depth = Some(depth);
            }
            (_, BotKind::Mcts) => {
                let mut switches = self.techniques.switches().into_iter();
                let (_, is_on) = switches.find(|&(name, _)| name == key).ok_or(unknown)?;
                *is_on = match value {
                    "on" => true,
                    "off" => false,
                    _ => return Err(must_be("on or off")),
                };
            }
            ("threads", _) => {
                let Ok(threads @ 1..=MOST_THREADS) = value.parse() else {
                    return Err(must_be(&format!("a whole number from 1 to {MOST_THREADS}")));
                };
                self.threads = threads;
            }
            ("net", BotKind::Nnue | BotKind::Zero) if value.is_empty() => {
                return Err(must_be("the path of a network"));
            }
            ("net", BotKind::Nnue | BotKind::Zero) => self.net = Some(value.into()),
            _ => return Err(unknown),
        }
        Ok(())
    }
}

/// A bare word is a level.
fn key_and_value(option: &str) -> (&str, &str) {
    let (key, value) = option.split_once('=').unwrap_or(("level", option));
    (key.trim(), value.trim())
}

impl FromStr for BotSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim();
        let kind = BotKind::ALL.into_iter().find(|kind| kind.name() == name);
        let kind = kind.ok_or_else(|| SpecError::UnknownBot(name.into()))?;

        let mut spec = Self::new(kind);
        let mut has_node_option = false;
        for option in options.split(',').map(str::trim) {
            if option.is_empty() {
                continue;
            }
            if !kind.searches() {
                return Err(SpecError::NoOptions(kind.name()));
            }
            spec.set(option)?;
            has_node_option |= matches!(key_and_value(option), ("level" | "nodes", _));
        }

        if !has_node_option {
            spec.nodes = kind.default_nodes(spec.depth);
        }
        Ok(spec)
    }
}

/// A bot prints as the shortest text that reads back the same.
impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = Vec::new();
        if let Some(depth) = self.depth {
            options.push(format!("depth={depth}"));
        }
        if self.nodes != self.kind.default_nodes(self.depth) {
            let level = LEVELS.into_iter().find(|&(_, nodes)| nodes == self.nodes);
            options.push(match level {
                Some((level, _)) => format!("level={level}"),
                None => format!("nodes={}", self.nodes.unwrap_or(0)),
            });
        }
        if self.threads > 1 {
            options.push(format!("threads={}", self.threads));
        }
        let mut techniques = self.techniques;
        for (name, is_on) in techniques.switches() {
            if !*is_on {
                options.push(format!("{name}=off"));
            }
        }
        if let Some(net) = &self.net {
            options.push(format!("net={}", net.display()));
        }

        if options.is_empty() {
            f.write_str(self.kind.name())
        } else {
            write!(f, "{}:{}", self.kind.name(), options.join(","))
        }
    }
}
