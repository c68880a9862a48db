use banqi_rules::GameResult;
use rustc_hash::FxHashMap;

pub(crate) type Token = u32;

/// The openings of many games, as numbered tokens end to end: four bytes a ply.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    depth: usize,
    names: Vec<String>,
    /// Most names fit eight bytes, and those hash and compare in one step.
    short: FxHashMap<u64, Token>,
    long: FxHashMap<Box<[u8]>, Token>,
    tokens: Vec<Token>,
    /// Where each game's tokens end.
    ends: Vec<usize>,
    results: Vec<GameResult>,
}

impl Corpus {
    /// It keeps the first `depth` plies of each game.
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
        let (mut tokens, mut ends, mut results) = (Vec::new(), Vec::new(), Vec::new());
        for game in (0..size).map(|place| place * all / size) {
            tokens.extend(self.game(game));
            ends.push(tokens.len());
            results.push(self.results[game]);
        }
        (self.tokens, self.ends, self.results) = (tokens, ends, results);
        self
    }

    pub(crate) fn intern(&mut self, name: &[u8]) -> Token {
        let new = Token::try_from(self.names.len()).unwrap_or(Token::MAX);
        let token = if name.len() < 8 {
            let key = name.iter().fold(1, |key, &byte| key << 8 | u64::from(byte));
            *self.short.entry(key).or_insert(new)
        } else {
            self.long
                .get(name)
                .copied()
                .unwrap_or_else(|| *self.long.entry(name.into()).or_insert(new))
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
        &self.tokens[game.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[game]]
    }

    pub(crate) fn result(&self, game: usize) -> GameResult {
        self.results[game]
    }
}
