//! A bot that is ready to play.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use banqi_rules::{Action, Game, Info};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::alphabeta::{Analysis, MOST_DEPTH};
use crate::budget::{Budget, Clock};
use crate::network::{Network, NetworkError};
use crate::search_result::SearchResult;
use crate::spec::{BotKind, BotSpec, SpecError};
use crate::task::Task;
use crate::win_rate::{Calibration, rounded};
use crate::{greedy, mcts, zero};

/// With only one action to choose from, a search this short gives the win rate.
const NODES_WITHOUT_A_CHOICE: u64 = 1000;
/// With more pieces than this face down, a deeper search of `nnue` gains nothing that a match can
/// show. So it spends only a part of its time there, and has more for the middle game.
const MANY_FACE_DOWN: u32 = 16;
const HASTE_IN_THE_OPENING: u32 = 6;

/// A built-in bot with its network, if it has one.
#[derive(Clone, Debug)]
pub struct LoadedBot {
    spec: BotSpec,
    pub(crate) network: Option<Arc<Network>>,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Spec(#[from] SpecError),
    #[error("cannot use the network {}: {cause}", path.display())]
    Network { path: PathBuf, cause: NetworkError },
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

impl LoadedBot {
    /// Reads the file that `net=` names. A relative path starts from `folder`.
    pub fn new(spec: BotSpec, folder: &Path) -> Result<Self, LoadError> {
        let network = match (spec.net(), spec.kind) {
            (Some(net), kind) => {
                let path = folder.join(net);
                let network = read_network(&path, kind);
                Some(network.map_err(|cause| LoadError::Network { path, cause })?)
            }
            (None, BotKind::Nnue) => Some(Network::of_nnue()),
            (None, BotKind::Zero) => Some(Network::of_zero()),
            (None, _) => None,
        };
        Ok(Self { spec, network })
    }

    pub const fn spec(&self) -> &BotSpec {
        &self.spec
    }

    /// What tells its network from another, as eight hex digits.
    pub fn network_checksum(&self) -> Option<String> {
        let network = self.network.as_ref()?;
        Some(format!("{:08x}", network.checksum))
    }

    /// The bot's action, or `None` if it has none.
    ///
    /// A bot keeps nothing between turns: the same game and `seed` give the same choice, unless
    /// `clock` ends the search or it has several threads.
    pub fn choose(&self, game: &Game, clock: Clock, seed: u64) -> Option<Choice> {
        let (actions, random) = shuffled_actions(game, seed);
        let any = *actions.first()?;
        if self.spec.kind == BotKind::Greedy
            && let Some(side) = game.position().side_to_move()
        {
            return greedy::choose(game, side, &actions).map(Choice::from);
        }
        let Some(result) = self.search(game, &actions, clock, random) else {
            return Some(any.into());
        };

        let calibration = if self.network.is_some() {
            Calibration::NETWORK
        } else {
            Calibration::FORMULA
        };
        let mut choice = Choice::from(result.action);
        choice.info.win_rate = Some(rounded(calibration.curve(game).win_rate(result.score)));
        choice.info.depth = Some(result.depth);
        choice.info.nodes = Some(result.nodes);
        Some(choice)
    }

    /// Finds the best of `actions`, which must not be empty. Returns `None` for a bot that does not
    /// search.
    pub(crate) fn search(
        &self,
        game: &Game,
        actions: &[Action],
        clock: Clock,
        random: Xoshiro256PlusPlus,
    ) -> Option<SearchResult> {
        if !self.spec.kind.searches() {
            return None;
        }
        let (nodes, threads) = match actions {
            [_] => (Some(NODES_WITHOUT_A_CHOICE), 1),
            _ => (self.spec.nodes, self.spec.threads),
        };
        let is_opening = game.position().face_down().bits().count_ones() > MANY_FACE_DOWN;
        let nodes = nodes.map(|nodes| nodes.div_ceil(threads as u64));
        let budget = match self.spec.kind {
            BotKind::Nnue if is_opening => Budget::new(nodes, clock.hurried(HASTE_IN_THE_OPENING)),
            BotKind::Nnue => Budget::paced(nodes, clock),
            _ => Budget::new(nodes, clock),
        };
        let task = Task {
            game,
            actions,
            most_depth: self.spec.depth.unwrap_or(MOST_DEPTH),
            budget,
            threads,
        };

        Some(match (self.spec.kind, self.network.as_ref()) {
            (BotKind::Mcts, _) => mcts::search(&task, self.spec.techniques, random),
            (BotKind::Zero, Some(network)) => zero::search(&task, network),
            (_, network) => Analysis::run(&task, network).result(),
        })
    }
}

/// A network's path starts from the current folder.
impl FromStr for LoadedBot {
    type Err = LoadError;

    fn from_str(text: &str) -> Result<Self, LoadError> {
        Self::new(text.parse()?, Path::new(""))
    }
}

fn read_network(path: &Path, kind: BotKind) -> Result<Arc<Network>, NetworkError> {
    let network = Network::read(path)?;
    if kind == BotKind::Zero && !network.has_policy() {
        return Err(NetworkError::NoPolicy);
    }
    Ok(Arc::new(network))
}

/// The actions to choose from, and the random numbers that follow. Each bot takes the first of its
/// best actions, so shuffling breaks its ties.
pub(crate) fn shuffled_actions(game: &Game, seed: u64) -> (Vec<Action>, Xoshiro256PlusPlus) {
    let seed = seed.wrapping_add(game.plies().len() as u64);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut actions = game.position().legal_actions().to_vec();
    actions.shuffle(&mut random);

    // All first flips are taken to be equally good.
    if game.position().side_to_move().is_none() {
        actions.truncate(1);
    }
    (actions, random)
}
