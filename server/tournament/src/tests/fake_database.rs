//! A database in memory. It refuses any write that would lose a game or double one.

use std::collections::BTreeMap;
use std::ops::Range;

use banqi_formats::Record;
use banqi_rules::{GameId, Outcome};
use jiff::Timestamp;

use crate::{ABORTED, GameState, ScheduledGame, StoredTournament, Write, heading};

pub(super) struct StoredGame {
    pub(super) game: ScheduledGame,
    /// A game has a record once it has started.
    pub(super) record: Option<Record>,
}

pub(super) struct FakeDatabase {
    pub(super) tournament: StoredTournament,
    pub(super) games: BTreeMap<GameId, StoredGame>,
    next_id: u64,
}

impl FakeDatabase {
    pub(super) const fn new(tournament: StoredTournament) -> Self {
        Self {
            tournament,
            games: BTreeMap::new(),
            next_id: 1,
        }
    }

    pub(super) fn reserve_ids(&mut self, count: usize) -> Range<u64> {
        let first = self.next_id;
        self.next_id += count as u64;
        first..self.next_id
    }

    /// The games that have not been superseded, in the order of their places.
    pub(super) fn schedule(&self) -> Vec<ScheduledGame> {
        let counts = |stored: &&StoredGame| {
            stored
                .record
                .as_ref()
                .is_none_or(|record| record.superseded_by.is_none())
        };
        let mut games: Vec<_> = self
            .games
            .values()
            .filter(counts)
            .map(|stored| stored.game.clone())
            .collect();
        games.sort_by_key(|game| game.place);
        games
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Record> {
        self.games
            .values()
            .filter_map(|stored| stored.record.as_ref())
    }

    pub(super) fn commit(&mut self, writes: &[Write]) {
        for write in writes {
            match write {
                Write::Tournament(stored) => self.tournament = (**stored).clone(),
                Write::Schedule(game) => self.insert(game, None),
                Write::Cancel(game) => {
                    assert_eq!(
                        self.games.remove(game).unwrap().game.state,
                        GameState::Waiting
                    );
                }
                Write::Redeal { game, secret } => {
                    let game = &mut self.games.get_mut(game).unwrap().game;
                    assert_eq!(game.state, GameState::Waiting);
                    game.secret = secret.clone();
                }
                Write::End { game, outcome, .. } => {
                    if game.state == GameState::Waiting {
                        self.open(game.id);
                    }
                    self.end(game.id, *outcome);
                }
                Write::Supersede {
                    game, successor, ..
                } => self.supersede(game, successor),
                Write::LogAct { .. } => {}
            }
        }
    }

    pub(super) fn open(&mut self, id: GameId) {
        let stored = self.games.get_mut(&id).unwrap();
        assert_eq!(
            stored.game.state,
            GameState::Waiting,
            "game {id} starts twice"
        );
        stored.game.state = GameState::Open;
        stored.record = Some(heading(
            &self.tournament,
            &stored.game,
            Timestamp::UNIX_EPOCH,
        ));
    }

    pub(super) fn end(&mut self, id: GameId, outcome: Outcome) {
        let stored = self.games.get_mut(&id).unwrap();
        assert_eq!(stored.game.state, GameState::Open, "game {id} ends twice");
        stored.game.state = GameState::Ended(outcome);
        stored.record.as_mut().unwrap().set_outcome(outcome);
    }

    fn supersede(&mut self, game: &ScheduledGame, successor: &ScheduledGame) {
        if game.state == GameState::Open {
            self.end(game.id, ABORTED);
        }
        let old = self
            .games
            .get_mut(&game.id)
            .unwrap()
            .record
            .as_mut()
            .unwrap();
        let mut corrected = old.clone();
        assert_eq!(old.superseded_by.replace(successor.id), None);

        let record = successor.outcome().map(|outcome| {
            corrected.set_outcome(outcome);
            corrected
        });
        self.insert(successor, record);
    }

    fn insert(&mut self, game: &ScheduledGame, record: Option<Record>) {
        assert!(
            game.id.0 < self.next_id,
            "game {} has an id that was not reserved",
            game.id
        );
        let stored = StoredGame {
            game: game.clone(),
            record,
        };
        assert!(
            self.games.insert(game.id, stored).is_none(),
            "two games have one id"
        );
    }
}
