//! A logged-in connection, as the lobby and the games hold it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use banqi_protocol::{Hello, Move, Ready, Resign};
use banqi_rules::{GameId, Seat};
use banqi_tournament::PlayerId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use crate::outbox::Outbox;
use crate::wire;

/// A client that asks for more games at once gets this many.
const MOST_GAMES: usize = 10_000;
/// How many of a connection's messages may wait for their games, beyond one for each game.
const SPARE_CREDIT: usize = 16;

/// What a player does at a table.
#[derive(Debug)]
pub(crate) enum Act {
    /// It has this link from now on.
    Sit,
    Ready(Ready),
    Move(Move),
    Resign(Resign),
}

/// An act on its way to a table.
#[derive(Debug)]
pub(crate) struct Delivery {
    pub(crate) act: Act,
    pub(crate) seat: Seat,
    pub(crate) link: Arc<Link>,
    /// When the line was read, which is all that the clock goes by.
    pub(crate) at: Instant,
    _credit: Option<OwnedSemaphorePermit>,
}

pub(crate) type Inbox = mpsc::UnboundedSender<Delivery>;

#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) player: PlayerId,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) wants_legal: bool,
    pub(crate) max_games: usize,
    tables: Mutex<HashMap<GameId, (Seat, Inbox)>>,
    /// The bound is on the sender and not on the inbox, so that a flood never delays the opponent.
    credit: Arc<Semaphore>,
}

impl Link {
    pub(crate) fn new(player: PlayerId, hello: &Hello, outbox: Arc<Outbox>) -> Self {
        let max_games = (hello.max_games.unwrap_or(1) as usize).min(MOST_GAMES);
        let credit = Arc::new(Semaphore::new(max_games + SPARE_CREDIT));
        Self {
            player,
            outbox,
            wants_legal: hello.legal,
            max_games,
            tables: Mutex::default(),
            credit,
        }
    }

    /// Takes `seat` in a game. False if the game has just ended.
    pub(crate) fn sit(self: &Arc<Self>, game: GameId, seat: Seat, inbox: &Inbox) -> bool {
        self.tables().insert(game, (seat, inbox.clone()));
        self.deliver(game, Act::Sit, crate::now(), None)
    }

    pub(crate) fn leave(&self, game: GameId) {
        self.tables().remove(&game);
    }

    /// Hands `act` to its game, or tells the client that it has no such game.
    pub(crate) async fn act(self: &Arc<Self>, game: GameId, act: Act, at: Instant) {
        let credit = Arc::clone(&self.credit).acquire_owned().await.ok();
        if !self.deliver(game, act, at, credit) {
            self.outbox.send(&wire::not_playing(game));
        }
    }

    fn deliver(
        self: &Arc<Self>,
        game: GameId,
        act: Act,
        at: Instant,
        credit: Option<OwnedSemaphorePermit>,
    ) -> bool {
        let mut tables = self.tables();
        let is_delivered = tables.get(&game).is_some_and(|&(seat, ref inbox)| {
            inbox.send(Delivery { act, seat, link: Arc::clone(self), at, _credit: credit }).is_ok()
        });
        if !is_delivered {
            tables.remove(&game);
        }
        is_delivered
    }

    fn tables(&self) -> MutexGuard<'_, HashMap<GameId, (Seat, Inbox)>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
