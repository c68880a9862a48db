//! A logged-in connection, as the lobby and the games hold it.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use banqi_protocol::{Hello, Move, Ready, Resign};
use banqi_rules::{GameId, Seat};
use banqi_tournament::PlayerId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use crate::context::Context;
use crate::door::Admission;
use crate::outbox::Outbox;
use crate::wire;

/// A client that asks for more games at once gets this many.
const MOST_GAMES: usize = 10_000;
/// How many of a connection's messages may wait for their games, beyond one for each game.
const SPARE_CREDIT: usize = 16;

/// What a player does at a table.
#[derive(Debug)]
pub(crate) enum Request {
    /// It has this link from now on.
    Sit,
    Ready(Ready),
    Move(Move),
    Resign(Resign),
}

/// A request on its way to a table.
#[derive(Debug)]
pub(crate) struct Delivery {
    pub(crate) request: Request,
    pub(crate) seat: Seat,
    pub(crate) link: Arc<Link>,
    /// When the line was read, which is all that the clock goes by.
    pub(crate) at: Instant,
    _credit: Option<OwnedSemaphorePermit>,
}

#[derive(Debug)]
pub(crate) enum Mail {
    /// Boxed, since every game's channel keeps room for dozens.
    Player(Box<Delivery>),
    /// The lobby wants the table back.
    Halt,
}

pub(crate) type Inbox = mpsc::UnboundedSender<Mail>;

#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) context: Arc<Context>,
    pub(crate) player: PlayerId,
    pub(crate) address: SocketAddr,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) wants_legal: bool,
    pub(crate) max_games: usize,
    tables: Mutex<HashMap<GameId, (Seat, Inbox)>>,
    /// The bound is on the sender and not on the inbox, so that a flood never delays the opponent.
    credit: Arc<Semaphore>,
    /// How many answers the client owes, which it may send as fast as it likes.
    prompts: AtomicUsize,
}

impl Link {
    pub(crate) fn new(
        admission: &Admission,
        hello: &Hello,
        address: SocketAddr,
        outbox: Arc<Outbox>,
    ) -> Self {
        let max_games = (hello.max_games.unwrap_or(1) as usize).min(MOST_GAMES);
        let credit = Arc::new(Semaphore::new(max_games + SPARE_CREDIT));
        Self {
            context: Arc::clone(&admission.context),
            player: admission.player,
            address,
            prompts: AtomicUsize::new(0),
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
        self.deliver(game, Request::Sit, self.context.pace.now(), None)
    }

    pub(crate) fn prompt(&self) {
        self.prompts.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn take_prompt(&self) -> bool {
        let take = |owed: usize| owed.checked_sub(1);
        self.prompts
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take)
            .is_ok()
    }

    pub(crate) fn leave(&self, game: GameId) {
        self.tables().remove(&game);
    }

    /// Hands `request` to its game, or tells the client that it has no such game.
    pub(crate) async fn request(self: &Arc<Self>, game: GameId, request: Request, at: Instant) {
        let credit = Arc::clone(&self.credit).acquire_owned().await.ok();
        if !self.deliver(game, request, at, credit) {
            self.outbox.send(&wire::not_playing(game));
        }
    }

    fn deliver(
        self: &Arc<Self>,
        game: GameId,
        request: Request,
        at: Instant,
        credit: Option<OwnedSemaphorePermit>,
    ) -> bool {
        let mut tables = self.tables();
        let is_delivered = tables.get(&game).is_some_and(|&(seat, ref inbox)| {
            let delivery = Delivery {
                request,
                seat,
                link: Arc::clone(self),
                at,
                _credit: credit,
            };
            inbox.send(Mail::Player(Box::new(delivery))).is_ok()
        });
        if !is_delivered {
            tables.remove(&game);
        }
        is_delivered
    }

    fn tables(&self) -> MutexGuard<'_, HashMap<GameId, (Seat, Inbox)>> {
        crate::lock(&self.tables)
    }
}
