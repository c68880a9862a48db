use banqi_rules::GameResult;
use rustc_hash::FxHashMap;

use super::tree::{Branch, Growth, OpeningTree};
use crate::tally::Tally;

pub(crate) type Token = u32;

/// The openings of many games, as numbered tokens end to end: four bytes a ply.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    depth: usize,
    names: Vec<String>,
    /// Most names fit eight bytes, and those hash and compare in one step.
    short_names: FxHashMap<u64, Token>,
    long_names: FxHashMap<Box<[u8]>, Token>,
    tokens: Vec<Token>,
    /// Where each game's tokens end.
    ends: Vec<usize>,
    results: Vec<GameResult>,
}

impl Corpus {
    /// An empty corpus that keeps the first `depth` plies of each game.
    pub fn new(depth: usize) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    pub fn add<N: AsRef<[u8]>>(&mut self, names: impl IntoIterator<Item = N>, result: GameResult) {
        for name in names.into_iter().take(self.depth) {
            let token = self.intern(name.as_ref());
            self.tokens.push(token);
        }
        self.end_game(result);
    }

    pub const fn depth(&self) -> usize {
        self.depth
    }

    pub const fn games(&self) -> usize {
        self.ends.len()
    }

    /// The `size` games at ⌊i N / size⌋, or all of them if there are no more.
    #[must_use]
    pub fn sample(mut self, size: usize) -> Self {
        let all = self.games();
        if size >= all {
            return self;
        }

        let mut tokens = Vec::new();
        let mut ends = Vec::new();
        let mut results = Vec::new();
        for game in (0..size).map(|place| place * all / size) {
            tokens.extend(self.game(game));
            ends.push(tokens.len());
            results.push(self.results[game]);
        }
        self.tokens = tokens;
        self.ends = ends;
        self.results = results;
        self
    }

    /// What follows `line`, for `levels` plies.
    pub fn tree(&self, line: &[String], levels: usize, growth: Growth) -> OpeningTree {
        let follows_line = |&game: &usize| {
            let names = self.game(game).iter().map(|&token| self.name(token));
            names.take(line.len()).eq(line)
        };
        let mut games: Vec<_> = (0..self.games()).filter(follows_line).collect();
        OpeningTree {
            tally: self.tally(&games),
            branches: self.branches(&mut games, line.len(), levels, growth),
        }
    }

    fn tally(&self, games: &[usize]) -> Tally {
        games.iter().map(|&game| self.result(game)).collect()
    }

    /// Groups `games`, which agree before `ply`, by what they play there.
    fn branches(
        &self,
        games: &mut [usize],
        ply: usize,
        levels: usize,
        growth: Growth,
    ) -> Vec<Branch> {
        if levels == 0 {
            return Vec::new();
        }
        let token = |&game: &usize| self.game(game).get(ply).copied();
        games.sort_by_cached_key(token);

        let mut branches = Vec::new();
        for group in games.chunk_by_mut(|a, b| token(a) == token(b)) {
            let Some(played) = token(&group[0]) else {
                continue;
            };
            let is_pruned = growth == Growth::Pruned && group.len() == 1;
            let levels_below = if is_pruned { 0 } else { levels - 1 };
            let tally = self.tally(group);
            let children = self.branches(group, ply + 1, levels_below, growth);
            branches.push(Branch::new(self.name(played).to_owned(), tally, children));
        }
        Branch::sort(&mut branches);
        branches
    }

    /// The token for `name`, which is a new one if the name has not been seen.
    pub(crate) fn intern(&mut self, name: &[u8]) -> Token {
        let new = Token::try_from(self.names.len()).unwrap_or(Token::MAX);
        let token = if name.len() < 8 {
            // The leading 1 keeps names of different lengths apart.
            let key = name.iter().fold(1, |key, &byte| key << 8 | u64::from(byte));
            *self.short_names.entry(key).or_insert(new)
        } else {
            self.long_names
                .get(name)
                .copied()
                .unwrap_or_else(|| *self.long_names.entry(name.into()).or_insert(new))
        };

        if token == new {
            self.names.push(String::from_utf8_lossy(name).into());
        }
        token
    }

    pub(crate) fn add_tokens(
        &mut self,
        tokens: impl IntoIterator<Item = Token>,
        result: GameResult,
    ) {
        self.tokens.extend(tokens.into_iter().take(self.depth));
        self.end_game(result);
    }

    fn end_game(&mut self, result: GameResult) {
        self.ends.push(self.tokens.len());
        self.results.push(result);
    }

    pub(crate) fn name(&self, token: Token) -> &str {
        &self.names[token as usize]
    }

    pub(crate) fn game(&self, game: usize) -> &[Token] {
        let start = if game == 0 { 0 } else { self.ends[game - 1] };
        &self.tokens[start..self.ends[game]]
    }

    pub(crate) fn result(&self, game: usize) -> GameResult {
        self.results[game]
    }
}
