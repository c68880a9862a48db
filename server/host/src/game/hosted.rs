//! One open game: it asks the referee, has the ruling stored, and only then tells the players.
//!
//! Nothing here waits. So a move is judged by the task that has read it, and announced by the one
//! that hears of its commit. The game's own task is needed only for the rare [`Duty`].

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Instant;

use banqi_formats::{Record, RecordedPly};
use banqi_protocol::{ErrorCode, GameBegin, GameStart, Move, Moved, Pause, ServerMessage};
use banqi_rules::{BySeat, Commitment, GameId, Info, Nonce, Seat};
use banqi_store::{Entry, Fault, Listener, StoreError};
use banqi_tournament::{Durability, Ending, Input, Referee, Ruling, ScheduledGame};
use tokio::sync::watch;
use tracing::level_filters::LevelFilter;
use tracing::{Level, Span};

use super::live::LiveGame;
use super::seats::Seats;
use crate::clock::{PauseState, real_now};
use crate::context::Context;
use crate::net::features::Features;
use crate::net::session::{Delivery, GameMessage, Request, Session};
use crate::wire;

#[derive(Debug)]
pub(super) struct HostedGame {
    context: Arc<Context>,
    id: GameId,
    commitment: Commitment,
    /// The record so far. It has neither the secret nor the deal.
    pub(super) record: Record,
    pub(super) live: LiveGame,
    referee: Referee,
    seats: Seats,
    stage: Stage,
    /// What has come while the game was not open to it.
    waiting: VecDeque<GameMessage>,
    duty: Option<Box<Duty>>,
    /// The game's task will look at the deadline at this time.
    alarm: Option<Instant>,
    pauses: watch::Receiver<PauseState>,
    /// What the players have been told of pauses.
    announced_pauses: PauseState,
    /// The first move that was read in a pause. It is played when the pause ends.
    held_move: Option<Box<Delivery>>,
    /// This hears of each ply's commit.
    listener: Weak<dyn Listener>,
    tournament_span: Span,
}

#[derive(Debug)]
enum Stage {
    /// A request is judged as it comes.
    Open,
    StoringPly {
        ply: RecordedPly,
        since: Instant,
    },
    /// The game stands still until its task lets it go on.
    WithTask,
    Over,
}

/// What a game's task is to do next.
pub(super) enum Next {
    Do(Duty),
    /// Wait until it is called, or at most until this time.
    Wait(Option<Instant>),
}

/// What a game needs its task for.
#[derive(Debug)]
pub(super) enum Duty {
    /// The record has got these nonces, which are to be stored.
    Begin(BySeat<Nonce>),
    /// The referee's word is to be stored, together with the ply that has brought it.
    End {
        ending: Ending,
        last_ply: Option<Box<ServerMessage>>,
    },
    Halt,
    Fail(StoreError),
    /// The game has panicked in another task, which must not suffer for it.
    Panic(Box<dyn Any + Send>),
}

impl HostedGame {
    /// The game stands still until [`HostedGame::go_on`].
    pub(super) fn new(
        context: Arc<Context>,
        game: &ScheduledGame,
        record: Record,
        referee: Referee,
        listener: Weak<dyn Listener>,
    ) -> Self {
        let names = record.players.clone().map(Option::unwrap_or_default);
        let mut live = LiveGame::new(game.id, game.round, names);
        live.update(&referee, context.clock.now());

        let mut pauses = context.clock.watch_pauses();
        let announced_pauses = *pauses.borrow_and_update();
        Self {
            context,
            id: game.id,
            commitment: game.secret.commitment(),
            record,
            live,
            referee,
            seats: Seats::new(game.id),
            stage: Stage::WithTask,
            waiting: VecDeque::new(),
            duty: None,
            alarm: None,
            pauses,
            announced_pauses,
            held_move: None,
            listener,
            tournament_span: Span::current(),
        }
    }

    /// Runs `write`, whose line of the log then names this game.
    pub(super) fn log(&self, level: Level, write: impl FnOnce()) {
        // A span that lasted as long as its game would take a kilobyte.
        if level <= LevelFilter::current() {
            let BySeat { first, second } = &self.record.players;
            let parent = &self.tournament_span;
            tracing::error_span!(parent: parent, "game", id = self.id.0, first, second)
                .in_scope(write);
        }
    }

    /// Judges a request at once, or hands it back if the game is not open to it.
    pub(super) fn offer(&mut self, delivery: Delivery) -> Option<Delivery> {
        self.catch_up();
        if !matches!(self.stage, Stage::Open) {
            return Some(delivery);
        }
        self.handle(delivery);
        None
    }

    /// Deals with a message as soon as it can. Returns false if the game is over.
    pub(super) fn send(&mut self, message: GameMessage) -> bool {
        if matches!(self.stage, Stage::Over) {
            return false;
        }
        self.waiting.push_back(message);
        self.catch_up();
        true
    }

    /// Opens the game to requests again, once its task has done its duty.
    pub(super) fn go_on(&mut self) {
        self.stage = Stage::Open;
        self.catch_up();
    }

    pub(super) fn announce_begin(&mut self, nonces: BySeat<Nonce>) {
        let news = ServerMessage::GameBegin(GameBegin::new(self.id, nonces));
        self.announce(&news, self.context.clock.now());
    }

    /// Takes the database's answer to the commit of a ply.
    pub(super) fn hear_of_commit(&mut self, answer: Result<(), Fault>) {
        let (ply, since) = match std::mem::replace(&mut self.stage, Stage::WithTask) {
            Stage::StoringPly { ply, since } => (ply, since),
            other => {
                self.stage = other;
                return;
            }
        };
        if let Err(fault) = answer {
            return self.call_task(Duty::Fail(self.context.store.error(fault)));
        }
        self.context.metrics.note_commit(since);
        self.announce_ply(ply);
        self.go_on();
    }

    /// Tells the players that the game has ended as `record`.
    pub(super) fn announce_end(&mut self, record: &Record, last_ply: Option<&ServerMessage>) {
        self.stage = Stage::Over;
        self.seats.announce_end(record, last_ply);

        // Whatever was sent too late still gets its answer.
        for message in self.waiting.drain(..) {
            let GameMessage::Player(delivery) = message else {
                continue;
            };
            let session = &delivery.session;
            session.forget_game(self.id);
            match delivery.request {
                Request::Sit => {
                    let end = wire::game_end(self.id, record, session.features);
                    session.outbox.send(&end);
                }
                Request::Leave => {}
                _ => session.outbox.send(&wire::not_playing(self.id)),
            }
        }
    }

    pub(super) fn call_task(&mut self, duty: Duty) {
        self.stage = Stage::WithTask;
        self.duty = Some(Box::new(duty));
    }

    /// Whether there is a duty, or a deadline that the alarm would miss.
    ///
    /// A move nearly always puts the deadline off, so the alarm of an earlier ply mostly serves.
    pub(super) fn needs_task(&self) -> bool {
        let is_missed = |deadline| self.alarm.is_none_or(|alarm| deadline < alarm);
        self.duty.is_some() || self.deadline().is_some_and(is_missed)
    }

    /// Does what time has made due, and says what is left for the task.
    pub(super) fn next_for_task(&mut self) -> Next {
        self.catch_up();
        let now = self.context.clock.now();
        if self.deadline().is_some_and(|deadline| now >= deadline) {
            let ruling = self.referee.handle(Input::Tick, now);
            self.carry_out(ruling, None);
        }

        self.alarm = self.deadline();
        self.duty
            .take()
            .map_or(Next::Wait(self.alarm), |duty| Next::Do(*duty))
    }

    /// A move that waits or is held was read in time, and counts however late it is judged.
    fn deadline(&self) -> Option<Instant> {
        let is_idle = matches!(self.stage, Stage::Open) && self.held_move.is_none();
        self.referee.deadline().filter(|_| is_idle)
    }

    /// Deals with what is waiting, in order, for as long as the game is open.
    fn catch_up(&mut self) {
        self.announce_pauses();
        while matches!(self.stage, Stage::Open) {
            let held = self.held_move.take_if(|_| !self.announced_pauses.is_paused);
            let next = held.map(GameMessage::Player);
            match next.or_else(|| self.waiting.pop_front()) {
                Some(GameMessage::Player(delivery)) => self.handle(*delivery),
                Some(GameMessage::Halt) => self.call_task(Duty::Halt),
                None => break,
            }
        }
    }

    fn handle(&mut self, delivery: Delivery) {
        let (ruling, info) = self.judge(delivery);
        self.carry_out(ruling, info);
    }

    /// Hands a request to the referee, and sends the replies that need nothing stored. A move
    /// comes back with what its engine said about it.
    fn judge(&mut self, delivery: Delivery) -> (Ruling, Option<Info>) {
        if self.announced_pauses.is_paused
            && let Request::Move(play) = &delivery.request
        {
            match self.refusal_in_pause(delivery.seat, play, delivery.at) {
                Some(why) => self.refuse_move(&delivery.session, &why),
                None => self.held_move = Some(Box::new(delivery)),
            }
            return (Ruling::Nothing, None);
        }

        let Delivery {
            request,
            seat,
            session,
            at,
            ..
        } = delivery;
        let ruling = match request {
            Request::Sit => {
                let game_start = self.game_start(seat, session.features);
                self.seats.sit(seat, session, &game_start);
                self.referee.handle(Input::Login(seat), at)
            }
            Request::Leave => {
                // A move that is held was made in time, and must find its turn still open.
                let has_left = self.held_move.is_none() && self.seats.leave(seat, &session);
                let input = if has_left {
                    Input::Logout(seat)
                } else {
                    Input::Tick
                };
                self.referee.handle(input, at)
            }
            Request::Ready(ready) => {
                let ruling = self.referee.handle(Input::Ready(seat, ready.nonce), at);
                if self.seats.mark_ready(seat, &session) && self.held_move.is_none() {
                    let turn = self
                        .seats
                        .your_turn(seat, &self.referee, self.context.clock.now());
                    session.outbox.send_all(&turn);
                }
                ruling
            }
            Request::Move(play) => {
                let input = Input::Move {
                    seat,
                    ply: play.ply,
                    action: &play.action,
                };
                let ruling = self.referee.handle(input, at);
                if let Ruling::NotYourTurn(why) = &ruling {
                    self.refuse_move(&session, why);
                }
                return (ruling, play.info);
            }
            Request::Resign(resign) => {
                let input = Input::Resign {
                    seat,
                    reason: wire::reason_of(&resign),
                    note: resign.note,
                };
                self.referee.handle(input, at)
            }
        };
        (ruling, None)
    }

    fn refusal_in_pause(&self, seat: Seat, play: &Move, at: Instant) -> Option<String> {
        let is_second = self.held_move.is_some();
        self.referee
            .refusal(seat, play.ply, at)
            .or_else(|| is_second.then(|| "your move is held until the pause ends".into()))
    }

    fn refuse_move(&self, session: &Session, why: &str) {
        session
            .outbox
            .send(&wire::game_error(ErrorCode::NotYourTurn, self.id, why));
    }

    fn carry_out(&mut self, ruling: Ruling, info: Option<Info>) {
        match ruling {
            Ruling::Nothing | Ruling::NotYourTurn(_) => {
                self.live.update(&self.referee, self.context.clock.now());
            }
            Ruling::Begun(nonces) => {
                self.record.nonces = Some(nonces.clone());
                if self.matters_after_a_crash() {
                    self.call_task(Duty::Begin(nonces));
                } else {
                    self.announce_begin(nonces);
                }
            }
            Ruling::Played { ply, clock, ending } => {
                let mut ply = RecordedPly::from(ply);
                ply.clock = Some(clock);
                ply.info = info.map(Box::new);

                if let Some(ending) = ending {
                    let moved = self.record_ply(ply, self.context.clock.now());
                    let last_ply = Some(Box::new(moved));
                    self.call_task(Duty::End { ending, last_ply });
                } else if self.context.terms.durability == Durability::Ply {
                    self.store_ply(ply);
                } else {
                    self.announce_ply(ply);
                }
            }
            Ruling::Ended(ending) => self.call_task(Duty::End {
                ending,
                last_ply: None,
            }),
        }
    }

    /// Whether the game would go on, or a player would live to check the deal of the aborted game.
    fn matters_after_a_crash(&self) -> bool {
        self.context.terms.durability == Durability::Ply || !self.seats.are_all_in_process()
    }

    fn store_ply(&mut self, ply: RecordedPly) {
        debug_assert!(!self.context.is_shared, "a worker stores only whole pairs");
        let number = self.record.plies.len() + 1;
        let clock = ply.clock.unwrap_or_default();
        let entry = Entry::played(self.id, number, ply.ply, clock, ply.info.as_deref());

        let since = real_now();
        self.stage = Stage::StoringPly { ply, since };
        if let Err(error) = self.context.journal.submit(entry, self.listener.clone()) {
            self.call_task(Duty::Fail(error));
        }
    }

    fn announce_ply(&mut self, ply: RecordedPly) {
        let now = self.context.clock.now();
        let moved = self.record_ply(ply, now);
        self.announce(&moved, now);
    }

    /// Adds a ply to the record, and returns its announcement.
    fn record_ply(&mut self, recorded: RecordedPly, now: Instant) -> ServerMessage {
        let number = self.record.plies.len() + 1;
        let ply = recorded.ply;
        self.log(Level::DEBUG, || {
            let clock_ms = recorded.clock.map(wire::milliseconds);
            tracing::debug!(number, %ply, clock_ms, "played");
        });

        let plies = &mut self.record.plies;
        if plies.len() == plies.capacity() {
            // Doubling would leave much of a busy server's memory unused.
            plies.reserve_exact(16 + plies.len() / 8);
        }
        plies.push(recorded);
        self.context.metrics.plies.inc();
        let clocks = self.referee.clocks(now);
        ServerMessage::Moved(Moved::new(self.id, number, ply, clocks.into()))
    }

    /// Opens the next turn, and tells the players and the spectators.
    fn announce(&mut self, news: &ServerMessage, now: Instant) {
        self.referee.open_turn(now);
        self.seats.announce(news, &self.referee, now);
        self.live.update(&self.referee, now);
    }

    /// A freeze is noticed only once it is over, so one change may bring both messages.
    pub(super) fn announce_pauses(&mut self) {
        if !self.pauses.has_changed().unwrap_or(false) || matches!(self.stage, Stage::Over) {
            return;
        }
        let now = *self.pauses.borrow_and_update();
        let before = std::mem::replace(&mut self.announced_pauses, now);
        let has_paused = !before.is_paused && now.pauses > before.pauses;
        let has_resumed = !now.is_paused && (before.is_paused || has_paused);

        let clocks = self.referee.clocks(self.context.clock.now());
        let pause = Pause::new(self.id, clocks.into());
        let mut messages = Vec::new();
        if has_paused {
            messages.push(ServerMessage::Paused(pause.clone()));
        }
        if has_resumed {
            messages.push(ServerMessage::Resumed(pause));
        }
        self.seats.send_to_both(&messages);
    }

    fn game_start(&self, seat: Seat, features: Features) -> ServerMessage {
        let terms = self.referee.terms();
        let clocks = self.referee.clocks(self.context.clock.now());
        let opponent = self.record.players[!seat].clone().unwrap_or_default();

        let mut start = GameStart::new(self.id, seat, opponent, clocks.into(), self.commitment);
        start.round = self.record.round.unwrap_or_default();
        start.rules = terms.rules;
        terms.time[seat].tell_in(&mut start);
        start.lag_ms = wire::milliseconds(terms.lag);
        start.deals = features.deal_mode_to_tell(terms);
        start.nonces.clone_from(&self.record.nonces);
        start.start = self.record.start;
        start.opening_plies = self.record.opening_plies;
        start.plies = self.record.bare_plies().collect();
        start.paused = self.announced_pauses.is_paused;
        ServerMessage::GameStart(start)
    }
}
