//! Which bot plays, and with which options.

use std::fmt;
use std::str::FromStr;

use banqi_rules::{Action, Game, Info};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::alphabeta::{Analysis, MOST_DEPTH};
use crate::budget::{Budget, Clock};
use crate::greedy;
use crate::mcts::{self, Techniques};
use crate::search_result::SearchResult;
use crate::win_rate::{rounded, win_rate};

/// With only one action to choose from, a search this short gives the win rate.
const NODES_WITHOUT_A_CHOICE: u64 = 1000;
/// How many nodes each level searches for a move. Only its clock limits the strongest.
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

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub action: Action,
    pub info: Info,
}

impl From<Action> for Choice {
    fn from(action: Action) -> Self {
        Self {
            action,
            info: Info::default(),
        }
    }
}

impl From<SearchResult> for Choice {
    fn from(result: SearchResult) -> Self {
        let mut choice = Self::from(result.action);
        choice.info.win_rate = Some(rounded(win_rate(result.score)));
        choice.info.depth = Some(result.depth);
        choice.info.nodes = Some(result.nodes);
        choice
    }
}

impl BotSpec {
    /// The bot's action, or `None` if it has none.
    ///
    /// A bot keeps nothing between turns: the same game and `seed` give the same choice, unless
    /// `clock` ends the search.
    pub fn choose(self, game: &Game, clock: Clock, seed: u64) -> Option<Choice> {
        // Each bot takes the first of its best actions, so shuffling breaks its ties.
        let seed = seed.wrapping_add(game.plies().len() as u64);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut actions = game.position().legal_actions();
        actions.shuffle(&mut random);
        let any = *actions.first()?;

        // All first flips are taken to be equally good.
        let side = game.position().side_to_move();
        let actions = if side.is_some() {
            &actions[..]
        } else {
            &actions[..1]
        };

        Some(match (self, side) {
            (Self::Random, _) | (Self::Greedy, None) => any.into(),
            (Self::Greedy, Some(side)) => greedy::choose(game, side, actions)?.into(),
            (Self::AlphaBeta(limits), _) => {
                let budget = limits.budget(actions, clock);
                Analysis::run(game, actions, limits.most_depth(), budget)
                    .result()
                    .into()
            }
            (Self::Mcts(limits, techniques), _) => {
                let budget = limits.budget(actions, clock);
                mcts::search(
                    game,
                    actions,
                    techniques,
                    limits.most_depth(),
                    budget,
                    random,
                )
                .into()
            }
        })
    }
}

impl Limits {
    fn most_depth(self) -> u32 {
        self.depth.unwrap_or(MOST_DEPTH)
    }

    fn budget(self, actions: &[Action], clock: Clock) -> Budget {
        let nodes = if actions.len() == 1 {
            Some(NODES_WITHOUT_A_CHOICE)
        } else {
            self.nodes
        };
        Budget::new(nodes, clock)
    }
}

impl FromStr for BotSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let options: Vec<_> = options
            .split(',')
            .map(str::trim)
            .filter(|option| !option.is_empty())
            .collect();

        match name.trim() {
            "random" if options.is_empty() => Ok(Self::Random),
            "greedy" if options.is_empty() => Ok(Self::Greedy),
            "random" => Err(SpecError::NoOptions(Self::Random)),
            "greedy" => Err(SpecError::NoOptions(Self::Greedy)),
            "alphabeta" => parse_limits(&options, None).map(Self::AlphaBeta),
            "mcts" => {
                let mut techniques = Techniques::ALL;
                let limits = parse_limits(&options, Some(&mut techniques))?;
                Ok(Self::Mcts(limits, techniques))
            }
            name => Err(SpecError::UnknownBot(name.to_owned())),
        }
    }
}

/// Reads a search's options. Only a bot that has `techniques` takes the options that switch them.
fn parse_limits(
    options: &[&str],
    mut techniques: Option<&mut Techniques>,
) -> Result<Limits, SpecError> {
    let mut limits = Limits {
        depth: None,
        nodes: None,
    };
    let mut has_node_option = false;

    for &option in options {
        // A bare word is a level.
        let (key, value) = option.split_once('=').unwrap_or(("level", option));
        let key = key.trim();
        let value = value.trim();
        let must_be = |expected: &str| SpecError::Value {
            option: key.into(),
            expected: expected.into(),
            value: value.into(),
        };

        match key {
            "level" => {
                let level = LEVELS.into_iter().find(|&(name, _)| name == value);
                let (_, nodes) = level.ok_or_else(|| must_be("weak, normal or strong"))?;
                limits.nodes = nodes;
                has_node_option = true;
            }
            "nodes" => {
                let Ok(nodes @ 1..) = value.parse() else {
                    return Err(must_be("a whole number from 1"));
                };
                limits.nodes = Some(nodes);
                has_node_option = true;
            }
            "depth" => {
                let Ok(depth @ 1..=MOST_DEPTH) = value.parse() else {
                    return Err(must_be(&format!("a whole number from 1 to {MOST_DEPTH}")));
                };
                limits.depth = Some(depth);
            }
            _ => {
                let mut switches = techniques
                    .as_deref_mut()
                    .into_iter()
                    .flat_map(Techniques::switches);
                let Some((_, is_on)) = switches.find(|&(name, _)| name == key) else {
                    return Err(SpecError::UnknownOption(option.into()));
                };
                *is_on = match value {
                    "on" => true,
                    "off" => false,
                    _ => return Err(must_be("on or off")),
                };
            }
        }
    }

    if !has_node_option {
        limits.nodes = default_nodes(limits.depth, techniques.is_some());
    }
    Ok(limits)
}

/// The node limit of a search whose options name neither a level nor nodes. A depth ends an
/// alpha-beta search, but only bounds a tree, which still needs a node limit.
fn default_nodes(depth: Option<u32>, is_mcts: bool) -> Option<u64> {
    (depth.is_none() || is_mcts).then_some(NORMAL)
}

/// A bot prints as the shortest text that reads back the same.
impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, limits, mut techniques) = match *self {
            Self::Random => return f.write_str("random"),
            Self::Greedy => return f.write_str("greedy"),
            Self::AlphaBeta(limits) => ("alphabeta", limits, None),
            Self::Mcts(limits, techniques) => ("mcts", limits, Some(techniques)),
        };

        let mut options = Vec::new();
        if let Some(depth) = limits.depth {
            options.push(format!("depth={depth}"));
        }
        if limits.nodes != default_nodes(limits.depth, techniques.is_some()) {
            let level = LEVELS.into_iter().find(|&(_, nodes)| nodes == limits.nodes);
            options.push(match level {
                Some((level, _)) => format!("level={level}"),
                None => format!("nodes={}", limits.nodes.unwrap_or(0)),
            });
        }

        for (name, is_on) in techniques.iter_mut().flat_map(Techniques::switches) {
            if !*is_on {
                options.push(format!("{name}=off"));
            }
        }

        if options.is_empty() {
            f.write_str(name)
        } else {
            write!(f, "{name}:{}", options.join(","))
        }
    }
}
