//! One game's task: it asks the referee, stores the ruling, and only then tells the players.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_formats::{Record, RecordedPly};
use banqi_protocol::{ErrorCode, GameBegin, GameStart, Move, Moved, Pause, ServerMessage};
use banqi_rules::{GameId, Info, Ply, Reason, Seat, Secret};
use banqi_store::{Entry, Fault, StoreError};
use banqi_tournament::{
    Deals, Durability, Ending, GameTerms, Input, Progress, Referee, ResumeError, Ruling,
    ScheduledGame,
};
use tokio::sync::mpsc;
use tracing::{Level, Span};

use super::alarms::{Alarm, Alarms};
use super::live::{LiveGame, SharedLiveGame};
use super::seats::Seats;
use crate::clock::{PauseState, real_now};
use crate::context::Context;
use crate::lock::lock;
use crate::net::features::Features;
use crate::net::session::{Delivery, GameMessage, Request, Session};
use crate::wire;

#[derive(Debug)]
pub(crate) struct GameTask {
    context: Arc<Context>,
    id: GameId,
    secret: Secret,
    /// The record so far. It has neither the secret nor the deal.
    record: Record,
    referee: Referee,
    seats: Seats,
    inbox: mpsc::UnboundedReceiver<GameMessage>,
    alarms: Alarms,
    /// What the players have been told of pauses.
    announced_pauses: PauseState,
    /// The first move that was read in a pause. It is played when the pause ends.
    held_move: Option<Delivery>,
    live: SharedLiveGame,
    /// This is entered only for a line of the log, since entering it for each ply would be slow.
    span: Span,
}

/// How a game's task ends.
pub(crate) enum GameExit {
    /// The game is over, stored and announced. This is its public record.
    Ended(GameId, Box<Record>),
    /// The tournament has asked for it back. It may end the game, or let it go on.
    Halted(Box<GameTask>),
}

impl GameExit {
    pub(crate) const fn game(&self) -> GameId {
        match self {
            Self::Ended(id, _) => *id,
            Self::Halted(task) => task.id,
        }
    }
}

/// The referee's word that the game is over, which has yet to be stored.
struct GameOver {
    ending: Ending,
    /// The announcement of the ply that ended the game, if one did.
    last_ply: Option<ServerMessage>,
}

impl GameTask {
    /// Takes a game up from `record`, which is a bare heading or what has been stored of the game.
    pub(crate) fn new(
        context: Arc<Context>,
        game: &ScheduledGame,
        terms: GameTerms,
        record: Record,
        inbox: mpsc::UnboundedReceiver<GameMessage>,
    ) -> Result<Self, StoreError> {
        let now = context.clock.now();
        let referee = referee_for(&record, terms, &game.secret, now).map_err(|cause| {
            context
                .store
                .error(Fault::Damaged(format!("game {}: {cause}", game.id)))
        })?;

        let names = record.players.clone().map(Option::unwrap_or_default);
        let live = LiveGame::new(game.id, game.round, names);
        let live = context.live_games.add(live, &referee, &record.plies, now);

        let (alarms, announced_pauses) = Alarms::new(Arc::clone(&context));
        let span = tracing::error_span!(
            "game",
            id = game.id.0,
            first = record.players.first,
            second = record.players.second
        );
        Ok(Self {
            id: game.id,
            secret: game.secret.clone(),
            seats: Seats::new(game.id),
            live,
            held_move: None,
            context,
            record,
            referee,
            inbox,
            alarms,
            announced_pauses,
            span,
        })
    }

    pub(crate) const fn id(&self) -> GameId {
        self.id
    }

    pub(crate) const fn record(&self) -> &Record {
        &self.record
    }

    /// Plays the game until it ends or is halted. If it `is_new`, its start is stored first.
    pub(crate) async fn play(mut self, is_new: bool) -> Result<GameExit, StoreError> {
        if is_new {
            self.commit(Entry::opened(self.id, &self.record)).await?;
        }
        let verb = if is_new { "started" } else { "resumed" };
        let plies = self.record.plies.len();
        self.span.in_scope(|| tracing::info!(plies, "{verb}"));

        let GameOver { ending, last_ply } = loop {
            let Some((ruling, info)) = self.next_ruling().await else {
                return Ok(GameExit::Halted(Box::new(self)));
            };
            if let Some(over) = self.carry_out(ruling, info).await? {
                break over;
            }
        };

        self.record.set_outcome(ending.outcome);
        self.record.note = ending.note;
        self.context.engine_usage.add_to(&mut self.record);
        self.commit(Entry::ended(self.id, &self.record, &self.secret))
            .await?;

        let id = self.id;
        let stored = std::mem::take(&mut self.record);
        // This is boxed, since it would make every open game's task four times as large.
        let public = Box::pin(self.announce_end(stored, last_ply)).await;
        Ok(GameExit::Ended(id, Box::new(public)))
    }

    /// Tells the players that the game has ended as `record`, which has been stored. Returns that
    /// record as the public may see it.
    pub(crate) async fn announce_end(
        mut self,
        mut record: Record,
        last_ply: Option<ServerMessage>,
    ) -> Record {
        let id = self.id;
        if self.context.terms.deals == Deals::Independent {
            record.reveal(self.secret.clone());
        } else if !self.context.is_shared
            && let Ok(Some(public)) = self.context.store.records().get(id).await
        {
            // The store knows whether the other games with this deal have ended.
            record = public;
        }
        self.span.in_scope(|| {
            tracing::info!(
                result = %record.result,
                reason = record.reason.map(Reason::as_str),
                plies = record.plies.len(),
                note = record.note,
                "ended"
            );
        });

        self.context.live_games.remove(id);
        self.seats.announce_end(&record, last_ply.as_ref());

        // Whatever was sent too late still gets its answer.
        self.inbox.close();
        while let Some(message) = self.inbox.recv().await {
            let GameMessage::Player(delivery) = message else {
                continue;
            };
            let session = &delivery.session;
            session.forget_game(id);
            match delivery.request {
                Request::Sit => session
                    .outbox
                    .send(&wire::game_end(id, &record, session.features)),
                Request::Leave => {}
                _ => session.outbox.send(&wire::not_playing(id)),
            }
        }
        record
    }

    /// Waits for the next request or deadline, and has it judged. A move comes with what its engine
    /// said about it. Returns `None` if the game is to be halted.
    async fn next_ruling(&mut self) -> Option<(Ruling, Option<Info>)> {
        loop {
            if let Some(held) = self.held_move.take_if(|_| !self.announced_pauses.is_paused) {
                return Some(self.judge(held));
            }

            // The inbox comes before the deadline, so a move that was read in time counts however
            // late it is seen.
            let deadline = self.referee.deadline().filter(|_| self.held_move.is_none());
            if deadline.is_some_and(|deadline| self.alarms.is_due(deadline))
                && self.inbox.is_empty()
            {
                return Some((
                    self.referee.handle(Input::Tick, self.context.clock.now()),
                    None,
                ));
            }
            tokio::select! {
                biased;
                Some(alarm) = self.alarms.next() => self.hear(alarm),
                Some(message) = self.inbox.recv() => return match message {
                    GameMessage::Player(delivery) => Some(self.judge(*delivery)),
                    GameMessage::Halt => None,
                },
            }
        }
    }

    /// A deadline needs nothing here, since it is looked at before each wait for a request.
    fn hear(&mut self, alarm: Alarm) {
        if alarm == Alarm::Pause {
            self.announce_pauses();
        }
    }

    /// Hands a request to the referee, and sends the replies that need nothing stored.
    fn judge(&mut self, delivery: Delivery) -> (Ruling, Option<Info>) {
        if self.announced_pauses.is_paused
            && let Request::Move(play) = &delivery.request
        {
            match self.refusal_in_pause(delivery.seat, play, delivery.at) {
                Some(why) => self.refuse_move(&delivery.session, &why),
                None => self.held_move = Some(delivery),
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

    /// Stores a ruling and announces it. One that ends the game is left to the caller, so that the
    /// ending and its ply are stored together.
    async fn carry_out(
        &mut self,
        ruling: Ruling,
        info: Option<Info>,
    ) -> Result<Option<GameOver>, StoreError> {
        match ruling {
            Ruling::Nothing | Ruling::NotYourTurn(_) => {
                lock(&self.live).update(
                    &self.referee,
                    &self.record.plies,
                    self.context.clock.now(),
                );
            }
            Ruling::Begun(nonces) => {
                self.record.nonces = Some(nonces.clone());
                self.commit(Entry::begun(self.id, &self.record)).await?;
                self.announce(&ServerMessage::GameBegin(GameBegin::new(self.id, nonces)));
            }
            Ruling::Played {
                ply,
                clock,
                ending: None,
            } => {
                if self.context.terms.durability == Durability::Ply {
                    let number = self.record.plies.len() + 1;
                    self.commit(Entry::played(self.id, number, ply, clock, info.as_ref()))
                        .await?;
                }
                let moved = self.record_ply(ply, clock, info);
                self.announce(&moved);
            }
            Ruling::Played {
                ply,
                clock,
                ending: Some(ending),
            } => {
                let last_ply = Some(self.record_ply(ply, clock, info));
                return Ok(Some(GameOver { ending, last_ply }));
            }
            Ruling::Ended(ending) => {
                return Ok(Some(GameOver {
                    ending,
                    last_ply: None,
                }));
            }
        }
        Ok(None)
    }

    /// Adds a ply to the record, and returns its announcement.
    fn record_ply(&mut self, ply: Ply, clock: Duration, info: Option<Info>) -> ServerMessage {
        let mut recorded = RecordedPly::from(ply);
        recorded.clock = Some(clock);
        recorded.info = info.map(Box::new);
        self.record.plies.push(recorded);

        let number = self.record.plies.len();
        if tracing::enabled!(Level::DEBUG) {
            let clock_ms = wire::milliseconds(clock);
            self.span
                .in_scope(|| tracing::debug!(number, %ply, clock_ms, "played"));
        }
        self.context.metrics.plies.inc();
        let clocks = self.referee.clocks(self.context.clock.now());
        ServerMessage::Moved(Moved::new(self.id, number, ply, clocks.into()))
    }

    /// Waits for the database, and tells the players if that becomes a pause.
    async fn commit(&mut self, entry: Entry) -> Result<(), StoreError> {
        if self.context.is_shared {
            return Ok(());
        }
        let context = Arc::clone(&self.context);
        let began = real_now();
        let mut commit = pin!(context.journal.commit(entry));
        loop {
            tokio::select! {
                biased;
                committed = &mut commit => {
                    let waited = real_now() - began;
                    context.metrics.commit_seconds.observe(waited.as_secs_f64());
                    return committed;
                }
                Some(alarm) = self.alarms.next() => self.hear(alarm),
            }
        }
    }

    /// Opens the next turn, and tells the players and the spectators.
    fn announce(&mut self, news: &ServerMessage) {
        let now = self.context.clock.now();
        self.referee.open_turn(now);
        self.seats.announce(news, &self.referee, now);
        lock(&self.live).update(&self.referee, &self.record.plies, now);
    }

    /// A freeze is noticed only once it is over, so one change may bring both messages.
    fn announce_pauses(&mut self) {
        let now = self.alarms.watch_pauses();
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

        let mut start = GameStart::new(
            self.id,
            seat,
            opponent,
            clocks.into(),
            self.secret.commitment(),
        );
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

/// A game has begun once it has nonces. One that had them from the start has begun once it has a ply
/// of its own, and until then nothing is lost by getting ready again.
fn referee_for(
    record: &Record,
    terms: GameTerms,
    secret: &Secret,
    now: Instant,
) -> Result<Referee, ResumeError> {
    let may_have_begun = !terms.is_dealt_early() || record.plies.len() > record.opening_plies;
    let Some(nonces) = record.nonces.clone().filter(|_| may_have_begun) else {
        return Ok(Referee::new(terms, secret.clone(), now));
    };
    let plies = record
        .plies
        .iter()
        .skip(record.opening_plies)
        .map(|stored| (stored.ply, stored.clock.unwrap_or_default()));
    let progress = Progress {
        nonces,
        plies: plies.collect(),
    };
    Referee::resume(terms, secret, &progress, now)
}
