//! An opening tree, with the games behind it.

use std::collections::HashMap;
use std::sync::OnceLock;

use banqi_analysis::openings::{Corpus, Index, Lens, Selection, Statistics, View, random_play};
use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, Seat};
use banqi_source::{FinishedOnce, Found};

/// How many plies of each game a tree has.
pub(crate) const DEPTH: usize = 40;
/// The fewest games of a parent whose branching ratios count in the statistics.
pub(crate) const LEAST_PARENT: u32 = 100;

/// Returns the way in which the explorer looks at games, which always merges mirror images.
pub(crate) fn lens(view: View) -> Lens {
    Lens::new(view, true)
}

/// The opening tree of the games that match one query.
pub(crate) struct Explorer {
    pub(crate) index: Index,
    /// Each game of the index, in its order.
    games: Vec<ListedGame>,
    names: Vec<String>,
    view: View,
    statistics: OnceLock<Comparison>,
}

#[derive(Clone, Copy)]
struct ListedGame {
    id: GameId,
    /// Their places in the list of names.
    players: BySeat<Option<u32>>,
}

/// The statistics of a tree's games, and of as many games of random play.
pub(crate) struct Comparison {
    pub(crate) games: Statistics,
    pub(crate) random: Statistics,
}

/// A player who had one seat in more than half of some games.
pub(crate) struct Majority<'a> {
    pub(crate) name: &'a str,
    pub(crate) seat: Seat,
    pub(crate) games: usize,
}

impl Explorer {
    pub(crate) const fn games(&self) -> usize {
        self.games.len()
    }

    pub(crate) fn examples(&self, games: &Selection) -> Vec<GameId> {
        games.examples().map(|game| self.games[game].id).collect()
    }

    /// Finds who had `seat` in most of these games, by Boyer and Moore's vote.
    pub(crate) fn majority(&self, games: &Selection, seat: Seat) -> Option<Majority<'_>> {
        let players = games.games().map(|game| self.games[game].players[seat]);
        let mut leader = None;
        let mut lead = 0_usize;
        for player in players.clone() {
            if lead == 0 {
                leader = player;
            }
            lead = if player == leader { lead + 1 } else { lead - 1 };
        }

        let count = players.filter(|&player| player == leader).count();
        let name = &self.names[leader? as usize];
        (2 * count > games.tally().games as usize).then_some(Majority {
            name,
            seat,
            games: count,
        })
    }

    /// Returns the statistics. The first call is slow.
    pub(crate) fn statistics(&self) -> &Comparison {
        self.statistics.get_or_init(|| {
            let random = random_play(self.games(), DEPTH, lens(self.view));
            Comparison {
                games: Statistics::of(self.index.corpus(), LEAST_PARENT),
                random: Statistics::of(&random, LEAST_PARENT),
            }
        })
    }
}

/// An explorer whose games are still coming in.
pub(crate) struct Builder {
    view: View,
    lens: Lens,
    corpus: Corpus,
    games: Vec<ListedGame>,
    names: Vec<String>,
    places: HashMap<String, u32>,
    once: FinishedOnce,
}

impl Builder {
    pub(crate) fn new(view: View) -> Self {
        Self {
            view,
            lens: lens(view),
            corpus: Corpus::new(DEPTH),
            games: Vec::new(),
            names: Vec::new(),
            places: HashMap::new(),
            once: FinishedOnce::default(),
        }
    }

    pub(crate) const fn games(&self) -> usize {
        self.games.len()
    }

    /// Adds a game, if `analyze` would count it.
    pub(crate) fn add(&mut self, record: Record) {
        let mut game = Found::stored(record);
        if self.once.admit(&mut game) {
            self.lens.add(&mut self.corpus, &game.record);
        }
        if self.corpus.games() > self.games.len() {
            let players = game.record.players.map(|name| self.place_of(name?));
            self.games.push(ListedGame {
                id: game.id,
                players,
            });
        }
    }

    /// The tree of the games so far.
    pub(crate) fn explorer(&self) -> Explorer {
        Explorer {
            index: Index::new(self.corpus.clone()),
            games: self.games.clone(),
            names: self.names.clone(),
            view: self.view,
            statistics: OnceLock::new(),
        }
    }

    fn place_of(&mut self, name: String) -> Option<u32> {
        let next = self.names.len().try_into().ok()?;
        let place = self.places.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            next
        });
        Some(*place)
    }
}
