//! The tasks of a tournament's open games.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, Seat};
use banqi_store::StoreError;
use banqi_tournament::{GameTerms, PlayerId, ScheduledGame};
use tokio::task::JoinSet;

use super::sessions::Sessions;
use crate::context::Context;
use crate::error::HostError;
use crate::game::task::{GameExit, GameTask};
use crate::net::session::{GameInbox, GameMessage, SeatInGame};

/// A game that its referee has ended. It has been stored and announced to its players.
pub(super) struct EndedGame {
    pub(super) id: GameId,
    pub(super) record: Box<Record>,
}

struct OpenGame {
    players: BySeat<PlayerId>,
    inbox: GameInbox,
}

pub(super) struct GameTasks {
    context: Arc<Context>,
    tasks: JoinSet<Result<GameExit, StoreError>>,
    open: HashMap<GameId, OpenGame>,
    seats: HashMap<PlayerId, BTreeMap<GameId, SeatInGame>>,
    /// The games that stand still while a change that ends them is being stored.
    halted: HashMap<GameId, Box<GameTask>>,
}

impl GameTasks {
    pub(super) fn new(context: Arc<Context>) -> Self {
        Self {
            context,
            tasks: JoinSet::new(),
            open: HashMap::new(),
            seats: HashMap::new(),
            halted: HashMap::new(),
        }
    }

    /// Gives a game its task, and seats those of its players who have sessions. The game goes on from `record`.
    pub(super) fn start(
        &mut self,
        game: &ScheduledGame,
        terms: GameTerms,
        record: Record,
        is_new: bool,
        sessions: &Sessions,
    ) -> Result<(), HostError> {
        let task = GameTask::new(Arc::clone(&self.context), game, terms, record);
        let task = task.map_err(HostError::Game)?;
        let inbox = task.inbox();
        self.spawn(task, is_new);

        for seat in Seat::ALL {
            let player = game.players[seat];
            let inbox = inbox.clone();
            let seat = SeatInGame { seat, inbox };
            if let Some(session) = sessions.get(player) {
                session.sit(game.id, seat.clone());
            }
            self.seats.entry(player).or_default().insert(game.id, seat);
        }
        let players = game.players;
        self.open.insert(game.id, OpenGame { players, inbox });
        Ok(())
    }

    pub(super) fn count(&self) -> usize {
        self.open.len()
    }

    /// The open games of one player.
    pub(super) fn seats_of(
        &self,
        player: PlayerId,
    ) -> impl Iterator<Item = (&GameId, &SeatInGame)> {
        self.seats.get(&player).into_iter().flatten()
    }

    /// Waits until a game ends by itself. It is safe to cancel.
    pub(super) async fn next_ended(&mut self) -> Result<EndedGame, HostError> {
        loop {
            let Some(joined) = self.tasks.join_next().await else {
                return std::future::pending().await;
            };
            if let Some(ended) = self.take_exit(joined?.map_err(HostError::Game)?) {
                return Ok(ended);
            }
        }
    }

    /// Makes these games stand still. Returns the games, these or others, that ended by themselves
    /// in the meantime.
    pub(super) async fn halt(
        &mut self,
        games: impl Iterator<Item = GameId>,
    ) -> Result<Vec<EndedGame>, HostError> {
        let mut running: HashSet<_> = games
            .filter(|game| !self.halted.contains_key(game))
            .collect();
        let inbox_of = |game| self.open.get(game)?.inbox.upgrade();
        for inbox in running.iter().filter_map(inbox_of) {
            inbox.send(GameMessage::Halt);
        }

        let mut ended = Vec::new();
        while !running.is_empty()
            && let Some(joined) = self.tasks.join_next().await
        {
            let exit = joined?.map_err(HostError::Game)?;
            running.remove(&exit.game());
            ended.extend(self.take_exit(exit));
        }
        Ok(ended)
    }

    pub(super) fn records_of_halted(&self) -> HashMap<GameId, Record> {
        self.halted
            .iter()
            .map(|(&id, task)| (id, task.record()))
            .collect()
    }

    /// Tells the players of a halted game that it has ended as `record`. A game that never started
    /// has nobody to tell. Returns the record as the public may see it.
    pub(super) async fn announce_end(&mut self, game: GameId, record: Record) -> Record {
        let Some(task) = self.halted.remove(&game) else {
            return record;
        };
        self.forget(game);
        Box::pin(task.announce_end(record, None)).await
    }

    /// Lets the games go on that were halted and have not been ended after all.
    pub(super) fn release_halted(&mut self) {
        for task in std::mem::take(&mut self.halted).into_values() {
            self.spawn(*task, false);
        }
    }

    fn spawn(&mut self, task: GameTask, is_new: bool) {
        self.tasks.spawn(task.play(is_new));
    }

    fn take_exit(&mut self, exit: GameExit) -> Option<EndedGame> {
        match exit {
            GameExit::Ended(id, record) => {
                self.forget(id);
                Some(EndedGame { id, record })
            }
            GameExit::Halted(task) => {
                self.halted.insert(task.id(), task);
                None
            }
        }
    }

    fn forget(&mut self, game: GameId) {
        let Some(OpenGame { players, .. }) = self.open.remove(&game) else {
            return;
        };
        for seat in Seat::ALL {
            if let Some(own) = self.seats.get_mut(&players[seat]) {
                own.remove(&game);
            }
        }
    }
}
