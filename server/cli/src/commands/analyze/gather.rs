//! Gathers the openings from any input. All must be of one game: dark chess, chess or Go.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use banqi_analysis::openings::{Corpus, Lens};
use banqi_analysis::other_games::{GoExclusion, OtherFormat, OtherGame, go_exclusion, least_image};
use banqi_rules::GameId;
use banqi_source::{Item, Note, OtherFile};
use sha2::{Digest, Sha256};

use crate::input::{Games, Input};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Game {
    Banqi,
    Chess,
    Go,
    /// Lines of tokens, taken as they stand.
    #[value(skip)]
    Lines,
}

impl Game {
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Banqi => "dark chess",
            Self::Chess => "chess",
            Self::Go => "Go",
            Self::Lines => "one game a line",
        }
    }
}

pub(super) struct Gatherer {
    pub(super) corpus: Corpus,
    pub(super) lens: Lens,
    pub(super) game: Option<Game>,
    /// How many games were left out, for each cause.
    pub(super) left_out: BTreeMap<&'static str, usize>,
    /// Whether `--game` chose the game, so that the files of others are passed over.
    is_chosen: bool,
    folds_symmetry: bool,
    /// The hashes of the games of Go so far, by which their copies are left out.
    seen: HashSet<[u8; 32]>,
    /// The number of games read from the files of other games, which gives each its id.
    games_read: u64,
}

impl Gatherer {
    pub(super) fn new(depth: usize, lens: Lens, game: Option<Game>, folds_symmetry: bool) -> Self {
        Self {
            corpus: Corpus::new(depth),
            lens,
            game,
            left_out: BTreeMap::new(),
            is_chosen: game.is_some(),
            folds_symmetry,
            seen: HashSet::new(),
            games_read: 0,
        }
    }

    pub(super) async fn gather(&mut self, games: &mut Games, input: &Input) -> Result<()> {
        while let Some(item) = games.next_item().await? {
            match item {
                Item::Game(found) if !self.takes(Game::Banqi, &found.label())? => {
                    self.leave_out("of another game", 1)
                }
                Item::Game(found) if found.record.plies.is_empty() => {
                    self.leave_out("without a ply", 1)
                }
                Item::Game(found) if found.record.has_opening() => {
                    self.leave_out("with a forced opening or a set position", 1)
                }
                Item::Game(found) => self.lens.add(&mut self.corpus, &found.record),
                Item::Other(file) => self.read(*file, games, input)?,
            }
        }

        self.leave_out("unfinished or superseded", games.left_out().unfinished);
        self.leave_out("copies", games.left_out().copies);
        Ok(())
    }

    /// Returns a line that the user has typed in the mirror image under which the tree has it.
    pub(super) fn line(&self, words: &[String]) -> Vec<String> {
        let image = least_image(words.iter().map(String::as_bytes)).ok();
        match (self.game, image) {
            (Some(Game::Banqi), _) => self.lens.line(words),
            (Some(Game::Go), Some(image)) if self.folds_symmetry => image
                .iter()
                .map(|point| point.escape_ascii().to_string())
                .collect(),
            _ => words.to_vec(),
        }
    }

    /// Returns whether to use input of `game`. Without `--game`, the first input decides, and any
    /// of another game is an error.
    fn takes(&mut self, game: Game, place: &str) -> Result<bool> {
        let gathered = *self.game.get_or_insert(game);
        if gathered != game && !self.is_chosen {
            bail!(
                "{place} is {}, but what came before is {}; choose one with --game",
                game.name(),
                gathered.name()
            );
        }
        Ok(gathered == game)
    }

    fn leave_out(&mut self, cause: &'static str, count: usize) {
        if count > 0 {
            *self.left_out.entry(cause).or_default() += count;
        }
    }

    fn read(&mut self, mut other: OtherFile, games: &mut Games, input: &Input) -> Result<()> {
        let name = other.file.to_string();
        let format = input.format.format_of(&other);
        let query = input.query();
        let game = match format {
            OtherFormat::Pgn => Game::Chess,
            OtherFormat::Sgf => Game::Go,
            OtherFormat::Lines => self.game.filter(|_| self.is_chosen).unwrap_or(Game::Lines),
        };
        if !self.takes(game, &name)? {
            self.leave_out("files of another game", 1);
            return Ok(());
        }

        let outcome = format.read(&mut other.text, |read| {
            self.games_read += 1;
            games.count_one();
            match read {
                Ok(game) if query.matches(GameId(self.games_read), &game.heading) => {
                    if let Some(result) = &game.unknown_result {
                        let cause = format!("the result `{result}` is not understood, so the game counts without one");
                        games.note(Note::warning(format_args!("{name}:{}", game.line), cause));
                    }
                    if let Err(cause) = self.add(game, format) {
                        games.report(format_args!("{name}:{}: {cause}", game.line));
                    }
                }
                Ok(_) => {}
                Err(damage) => games.report(format_args!("{name}:{}: {damage}", damage.line)),
            }
        });
        if let Some(encoding) = other.text.taken() {
            games.note(Note::decoded(&name, encoding));
        }
        if let Err(cause) = outcome {
            games.report(format_args!("{name}: {cause}"));
        }
        Ok(())
    }

    fn add(&mut self, game: &OtherGame, format: OtherFormat) -> Result<(), String> {
        let identity = || {
            game.moves()
                .fold(Sha256::new(), Sha256::chain_update)
                .finalize()
                .into()
        };
        let exclusion = match format {
            _ if game.is_variant => Some("variants"),
            OtherFormat::Lines => None,
            OtherFormat::Pgn => game.has_setup.then_some("from another position"),
            OtherFormat::Sgf => match go_exclusion(game) {
                Some(GoExclusion::Handicap) => Some("with a handicap"),
                Some(GoExclusion::OtherBoard) => Some("on another board"),
                Some(GoExclusion::OutOfTurn) => Some("with a move out of turn"),
                Some(GoExclusion::Short) => Some("under 30 moves"),
                None => (!self.seen.insert(identity())).then_some("copies"),
            },
        };

        self.leave_out("merged into variations", game.merged_games);
        if let Some(cause) = exclusion {
            self.leave_out(cause, 1);
        } else if self.game == Some(Game::Go) && self.folds_symmetry {
            let image = least_image(game.moves().take(self.corpus.depth()))?;
            self.corpus.add(image, game.heading.result);
        } else {
            self.corpus.add(game.moves(), game.heading.result);
        }
        Ok(())
    }
}
