//! A player's connection once it has logged in, as the tournament and the games hold it.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use banqi_protocol::{ClientMessage, Hello, Move, Ready, Resign};
use banqi_rules::{GameId, Seat};
use banqi_tournament::PlayerId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::features::Features;
use super::outbox::Outbox;
use crate::context::Context;
use crate::lock::lock;
use crate::wire;

/// A client that asks for more games at once gets this many.
const MOST_GAMES: usize = 10_000;
/// Each message that waits in a game's inbox holds one of its connection's permits. A connection has
/// one for each game, and this many more.
const SPARE_PERMITS: usize = 16;

/// What a player does in a game.
#[derive(Debug)]
pub(crate) enum Request {
    /// The player has this session from now on.
    Sit,
    /// The session has ended.
    Leave,
    Ready(Ready),
    Move(Move),
    Resign(Resign),
}

/// A request on its way to a game.
#[derive(Debug)]
pub(crate) struct Delivery {
    pub(crate) request: Request,
    pub(crate) seat: Seat,
    pub(crate) session: Arc<Session>,
    /// When the line was read, which is all that the clock goes by.
    pub(crate) at: Instant,
    /// The session gets this back once the game has dealt with the request.
    permit: Option<OwnedSemaphorePermit>,
}

#[derive(Debug)]
pub(crate) enum GameMessage {
    Player(Box<Delivery>),
    /// The tournament wants the game to stand still, in order to end it.
    Halt,
}

/// The way into a game.
pub(crate) trait Inbox: Send + Sync {
    /// Has the request judged at once, or hands it back if the game is busy or over.
    fn offer(&self, delivery: Delivery) -> Option<Delivery>;

    /// Leaves a message for as soon as the game is not busy. Returns false if it is over.
    fn send(&self, message: GameMessage) -> bool;
}

pub(crate) type GameInbox = Weak<dyn Inbox>;

/// A player's place in one open game.
#[derive(Clone, Debug)]
pub(crate) struct SeatInGame {
    pub(crate) seat: Seat,
    pub(crate) inbox: GameInbox,
}

#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) context: Arc<Context>,
    pub(crate) player: PlayerId,
    pub(crate) address: SocketAddr,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) wants_legal: bool,
    pub(crate) features: Features,
    pub(crate) max_games: usize,
    games: Mutex<BTreeMap<GameId, SeatInGame>>,
    /// The bound is on the sender and not on the inbox, so that a flood never delays the opponent.
    permits: Arc<Semaphore>,
    /// How many answers the client owes. It may send those as fast as it likes.
    answers_owed: AtomicUsize,
}

impl Session {
    pub(crate) fn new(
        context: Arc<Context>,
        player: PlayerId,
        hello: &Hello,
        address: SocketAddr,
        outbox: Arc<Outbox>,
    ) -> Self {
        let max_games = (hello.max_games.unwrap_or(1) as usize).min(MOST_GAMES);
        Self {
            context,
            player,
            address,
            outbox,
            wants_legal: hello.legal,
            features: Features::of(hello),
            max_games,
            games: Mutex::default(),
            permits: Arc::new(Semaphore::new(max_games + SPARE_PERMITS)),
            answers_owed: AtomicUsize::new(0),
        }
    }

    /// Takes a seat in a game. Returns false if the game has just ended.
    pub(crate) fn sit(self: &Arc<Self>, game: GameId, seat: SeatInGame) -> bool {
        lock(&self.games).insert(game, seat);
        self.deliver(game, Request::Sit, self.context.clock.now())
    }

    /// Tells each of its games that this session has ended.
    pub(crate) fn leave_all_games(self: &Arc<Self>) {
        let games: Vec<_> = lock(&self.games).keys().copied().collect();
        let now = self.context.clock.now();
        for game in games {
            self.deliver(game, Request::Leave, now);
        }
    }

    pub(crate) fn forget_game(&self, game: GameId) {
        lock(&self.games).remove(&game);
    }

    pub(crate) fn expect_answer(&self) {
        self.answers_owed.fetch_add(1, Ordering::Relaxed);
    }

    /// Counts an answer. Returns whether the client owed one.
    pub(crate) fn count_answer(&self) -> bool {
        let one_less = |owed: usize| owed.checked_sub(1);
        self.answers_owed
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_less)
            .is_ok()
    }

    /// Stamps a message that has just been read, and hands it to its game, or tells the client that
    /// it has no such game. It ignores a message that is for no game.
    pub(crate) async fn receive(self: &Arc<Self>, message: ClientMessage) {
        let at = self.context.clock.now();
        let (game, request) = match message {
            ClientMessage::Ready(ready) => (ready.game, Request::Ready(ready)),
            ClientMessage::Move(play) => (play.game, Request::Move(play)),
            ClientMessage::Resign(resign) => (resign.game, Request::Resign(resign)),
            _ => return,
        };
        let Some((inbox, delivery)) = self.address(game, request, at) else {
            return self.outbox.send(&wire::not_playing(game));
        };
        if let Some(mut delivery) = inbox.offer(delivery).map(Box::new) {
            delivery.permit = Arc::clone(&self.permits).acquire_owned().await.ok();
            if !inbox.send(GameMessage::Player(delivery)) {
                self.outbox.send(&wire::not_playing(game));
            }
        }
    }

    /// Returns whether the game is still there to take the request.
    fn deliver(self: &Arc<Self>, game: GameId, request: Request, at: Instant) -> bool {
        let addressed = self.address(game, request, at);
        let send = |(inbox, delivery): (Arc<dyn Inbox>, _)| {
            inbox.send(GameMessage::Player(Box::new(delivery)))
        };
        let is_delivered = addressed.is_some_and(send);
        if !is_delivered {
            self.forget_game(game);
        }
        is_delivered
    }

    /// Returns `None` if this session has no such game.
    fn address(
        self: &Arc<Self>,
        game: GameId,
        request: Request,
        at: Instant,
    ) -> Option<(Arc<dyn Inbox>, Delivery)> {
        let games = lock(&self.games);
        let SeatInGame { seat, inbox } = games.get(&game)?;
        let delivery = Delivery {
            request,
            seat: *seat,
            session: Arc::clone(self),
            at,
            permit: None,
        };
        Some((inbox.upgrade()?, delivery))
    }
}
