//! One game's task: it asks the referee, stores the answer, and only then tells the players.

use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use banqi_formats::{Record, RecordedPly};
use banqi_protocol::{ErrorCode, GameBegin, GameStart, Moved, Pause, ServerMessage, YourTurn};
use banqi_rules::{BySeat, GameId, GameResult, Info, Outcome, Reason, Seat};
use banqi_store::{Entry, Fault, StoreError};
use banqi_tournament::{Durability, Effect, Ending, Fixture, Input, Progress, Referee, Terms};
use tokio::sync::{mpsc, watch};

use crate::context::Context;
use crate::link::{Delivery, Link, Mail, Request};
use crate::live::{Board, LiveGame};
use crate::pace::Pulse;
use crate::planning::Pending;
use crate::wire;

pub(crate) const ABORTED: Outcome = Outcome {
    result: GameResult::Unfinished,
    reason: Reason::Aborted,
};

#[derive(Debug)]
pub(crate) struct Table {
    context: Arc<Context>,
    game: Pending,
    /// Without secret and deal until the game has ended.
    record: Record,
    referee: Referee,
    chairs: BySeat<Option<Chair>>,
    inbox: mpsc::UnboundedReceiver<Mail>,
    pulse: watch::Receiver<Pulse>,
    /// What the players have been told of pauses.
    told: Pulse,
    /// The first move that was read in a pause.
    held: Option<Delivery>,
    board: Board,
    /// The last announcement, which is made once for both players.
    line: Vec<u8>,
}

#[derive(Debug)]
struct Chair {
    link: Arc<Link>,
    /// Whether this link has answered `game_start`.
    is_ready: bool,
}

/// How a table's task ends.
pub(crate) enum Parting {
    Ended(Fixture, Box<Record>),
    /// The lobby has asked for it, to end it by the organizer's word.
    Halted(Box<Table>),
}

/// An ending, and the announcement of the ply that brought it, which are stored together.
struct Last {
    moved: Option<ServerMessage>,
    ending: Ending,
}

impl Table {
    /// Takes a game up from `record`: a bare heading, or what is stored of it.
    pub(crate) fn new(
        context: Arc<Context>,
        game: Pending,
        record: Record,
        inbox: mpsc::UnboundedReceiver<Mail>,
    ) -> Result<Self, StoreError> {
        let clock = record.time_control.unwrap_or(context.terms.clock);
        let (terms, secret) = (
            Terms {
                clock,
                ..context.terms.clone()
            },
            &game.plan.secret,
        );
        let (id, now) = (game.fixture.id, context.pace.now());
        let referee = match record.nonces.clone() {
            None => Referee::new(&terms, secret.clone(), now + context.no_show),
            Some(nonces) => {
                let plies = record
                    .plies
                    .iter()
                    .map(|stored| (stored.ply, stored.clock.unwrap_or_default()));
                let progress = Progress {
                    nonces,
                    plies: plies.collect(),
                };
                Referee::resume(&terms, secret, &progress, now + context.no_show).map_err(
                    |cause| {
                        context
                            .store
                            .error(Fault::Damaged(format!("game {id}: {cause}")))
                    },
                )?
            }
        };
        let board = context.boards.add(LiveGame {
            id,
            round: game.plan.round,
            players: game.plan.players.clone(),
            plies: record.plies.len(),
            last_ply: record.bare_plies().last(),
            position: *referee.game().position(),
            quiet_plies: referee.game().quiet_plies(),
            clocks: referee.clocks(now),
            running: None,
        });
        let pulse = context.pace.subscribe();
        let told = *pulse.borrow();
        Ok(Self {
            context,
            game,
            record,
            referee,
            chairs: BySeat::default(),
            inbox,
            pulse,
            told,
            held: None,
            board,
            line: Vec::new(),
        })
    }

    pub(crate) const fn game(&self) -> &Pending {
        &self.game
    }

    pub(crate) async fn play(mut self, is_new: bool) -> Result<Parting, StoreError> {
        if is_new {
            self.commit(Entry::opened(self.id(), &self.record)).await?;
        }
        tracing::info!(
            plies = self.record.plies.len(),
            "{}",
            if is_new { "started" } else { "resumed" }
        );
        let Last { moved, ending } = loop {
            let (effect, info) = if let Some(held) = self.held.take_if(|_| !self.told.is_paused) {
                self.receive(held)
            } else {
                // The inbox comes before the deadline: a move that was read in time counts,
                // however late it is seen.
                tokio::select! {
                    biased;
                    Ok(()) = self.pulse.changed() => {
                        self.tell_pauses();
                        continue;
                    }
                    Some(mail) = self.inbox.recv() => match mail {
                        Mail::Player(delivery) => self.receive(*delivery),
                        Mail::Halt => return Ok(Parting::Halted(Box::new(self))),
                    },
                    () = self.context.pace.reach(self.referee.deadline()), if self.held.is_none() => {
                        (self.referee.handle(Input::Tick, self.context.pace.now()), None)
                    }
                }
            };
            if let Some(last) = self.carry_out(effect, info).await? {
                break last;
            }
        };
        let entry = self.conclude(ending.outcome, ending.note, None);
        self.commit(entry).await?;
        // Boxed, since it would make every open game's task four times as large.
        let (fixture, record) = Box::pin(self.announce_end(moved)).await;
        Ok(Parting::Ended(fixture, Box::new(record)))
    }

    const fn id(&self) -> GameId {
        self.game.fixture.id
    }

    /// Hands a request to the referee, and sends the replies that need nothing stored.
    fn receive(&mut self, delivery: Delivery) -> (Effect, Option<Info>) {
        if let Request::Move(play) = &delivery.request
            && self.told.is_paused
        {
            let refusal = self.referee.refusal(delivery.seat, play.ply, delivery.at);
            let held = || {
                self.held
                    .as_ref()
                    .map(|_| "your move is held until the pause ends".into())
            };
            match refusal.or_else(held) {
                Some(why) => delivery.link.outbox.send(&wire::game_error(
                    ErrorCode::NotYourTurn,
                    self.id(),
                    why,
                )),
                None => self.held = Some(delivery),
            }
            return (Effect::None, None);
        }
        let Delivery {
            request,
            seat,
            link,
            at,
            ..
        } = delivery;
        match request {
            Request::Sit => {
                link.prompt();
                link.outbox.send(&self.game_start(seat));
                self.chairs[seat] = Some(Chair {
                    link,
                    is_ready: false,
                });
                (self.referee.handle(Input::Login(seat), at), None)
            }
            Request::Ready(ready) => {
                let effect = self.referee.handle(Input::Ready(seat, ready.nonce), at);
                if let Some(chair) = self.chairs[seat]
                    .as_mut()
                    .filter(|chair| Arc::ptr_eq(&chair.link, &link))
                {
                    if !std::mem::replace(&mut chair.is_ready, true) {
                        link.prompt();
                    }
                    link.outbox
                        .send_all(&self.your_turn(seat, self.context.pace.now()));
                }
                (effect, None)
            }
            Request::Move(play) => {
                let effect = self.referee.handle(
                    Input::Move {
                        seat,
                        ply: play.ply,
                        action: &play.action,
                    },
                    at,
                );
                if let Effect::NotYourTurn(why) = &effect {
                    link.outbox
                        .send(&wire::game_error(ErrorCode::NotYourTurn, self.id(), why));
                }
                (effect, play.info)
            }
            Request::Resign(resign) => {
                let input = Input::Resign {
                    seat,
                    crashed: resign.crashed,
                    note: resign.note,
                };
                (self.referee.handle(input, at), None)
            }
        }
    }

    /// Stores and announces an effect. An ending is left to the caller, with any last ply.
    async fn carry_out(
        &mut self,
        effect: Effect,
        info: Option<Info>,
    ) -> Result<Option<Last>, StoreError> {
        match effect {
            Effect::None | Effect::NotYourTurn(_) => self.show(self.context.pace.now()),
            Effect::Begun(nonces) => {
                self.record.nonces = Some(nonces.clone());
                self.commit(Entry::begun(self.id(), &self.record)).await?;
                self.announce(&ServerMessage::GameBegin(GameBegin::new(self.id(), nonces)));
            }
            Effect::Played { ply, clock, ending } => {
                let number = self.record.plies.len() + 1;
                if ending.is_none() && self.context.terms.durability == Durability::Ply {
                    self.commit(Entry::played(self.id(), number, ply, clock, info.as_ref()))
                        .await?;
                }
                tracing::debug!(number, %ply, clock_ms = wire::milliseconds(clock), "played");
                self.context.metrics.plies.inc();
                let mut recorded = RecordedPly::from(ply);
                (recorded.clock, recorded.info) = (Some(clock), info.map(Box::new));
                self.record.plies.push(recorded);
                let clocks = self.referee.clocks(self.context.pace.now()).into();
                let moved = ServerMessage::Moved(Moved::new(self.id(), number, ply, clocks));
                match ending {
                    Some(ending) => {
                        return Ok(Some(Last {
                            moved: Some(moved),
                            ending,
                        }));
                    }
                    None => self.announce(&moved),
                }
            }
            Effect::Ended(ending) => {
                return Ok(Some(Last {
                    moved: None,
                    ending,
                }));
            }
        }
        Ok(None)
    }

    /// Waits for the database, and tells the players if that becomes a pause.
    async fn commit(&mut self, entry: Entry) -> Result<(), StoreError> {
        let (context, began) = (Arc::clone(&self.context), crate::real_now());
        let mut committed = pin!(context.journal.commit(entry));
        loop {
            tokio::select! {
                biased;
                committed = &mut committed => {
                    context.metrics.commit_seconds.observe((crate::real_now() - began).as_secs_f64());
                    return committed;
                }
                Ok(()) = self.pulse.changed() => self.tell_pauses(),
            }
        }
    }

    fn tell_pauses(&mut self) {
        let pulse = *self.pulse.borrow_and_update();
        let before = std::mem::replace(&mut self.told, pulse);
        let has_paused = !before.is_paused && pulse.pauses > before.pauses;
        let has_resumed = !pulse.is_paused && (before.is_paused || has_paused);
        let pause = Pause::new(
            self.id(),
            self.referee.clocks(self.context.pace.now()).into(),
        );
        let paused = has_paused.then(|| ServerMessage::Paused(pause.clone()));
        let resumed = has_resumed.then_some(ServerMessage::Resumed(pause));
        for chair in Seat::ALL
            .iter()
            .filter_map(|&seat| self.chairs[seat].as_ref())
        {
            chair.link.outbox.send_all(paused.iter().chain(&resumed));
        }
    }

    /// Tells both players, and opens the next turn.
    fn announce(&mut self, news: &ServerMessage) {
        let now = self.context.pace.now();
        self.referee.open_turn(now);
        let mover = self.referee.game().seat_to_move();
        self.line.clear();
        news.write_line(&mut self.line);
        for seat in [mover, !mover] {
            if let Some(chair) = &self.chairs[seat] {
                let turn = self.your_turn(seat, now).inspect(|_| chair.link.prompt());
                chair.link.outbox.send_with(|bytes| {
                    bytes.extend_from_slice(&self.line);
                    if let Some(turn) = turn {
                        turn.write_line(bytes);
                    }
                });
            }
        }
        self.show(now);
    }

    /// Brings the spectators' view up to what the players have been told.
    fn show(&self, now: Instant) {
        let (game, mut board) = (self.referee.game(), crate::lock(&self.board));
        (board.plies, board.last_ply) = (game.plies().len(), game.plies().last().copied());
        (board.position, board.clocks) = (*game.position(), self.referee.clocks(now));
        board.quiet_plies = game.quiet_plies();
        let charged_from = |seat| {
            Some((
                seat,
                self.referee.deadline()?.checked_sub(board.clocks[seat])?,
            ))
        };
        board.running = self.referee.on_turn().and_then(charged_from);
    }

    /// Gives the game its ending, which is to be stored and then announced.
    pub(crate) fn conclude(
        &mut self,
        outcome: Outcome,
        note: Option<String>,
        successor: Option<GameId>,
    ) -> Entry {
        self.record.set_outcome(outcome);
        (self.record.note, self.record.superseded_by) = (note, successor);
        Entry::ended(self.id(), &self.record, &self.game.plan.secret)
    }

    pub(crate) async fn announce_end(mut self, moved: Option<ServerMessage>) -> (Fixture, Record) {
        let id = self.id();
        if !self.context.terms.paired {
            self.record.reveal(self.game.plan.secret.clone());
        } else if let Ok(Some(public)) = self.context.store.records().get(id).await {
            // The store knows whether the other game of the pair has ended.
            self.record = public;
        }
        let Record {
            result,
            reason,
            note,
            plies,
            ..
        } = &self.record;
        tracing::info!(%result, reason = reason.map(Reason::as_str), plies = plies.len(), note, "ended");
        self.context.boards.remove(id);
        let end = wire::game_end(id, &self.record);
        for seat in Seat::ALL {
            let Some(Chair { link, .. }) = &self.chairs[seat] else {
                continue;
            };
            let is_at_fault = *reason == Some(Reason::IllegalMove) && result.winner() != Some(seat);
            let fault = note.as_ref().filter(|_| is_at_fault);
            let fault = fault.map(|note| wire::game_error(ErrorCode::IllegalMove, id, note));
            link.leave(id);
            link.outbox
                .send_all(moved.iter().chain(&fault).chain([&end]));
        }
        self.inbox.close();
        while let Some(mail) = self.inbox.recv().await {
            let Mail::Player(delivery) = mail else {
                continue;
            };
            let Delivery { request, link, .. } = *delivery;
            link.leave(id);
            match request {
                Request::Sit => link.outbox.send(&end),
                _ => link.outbox.send(&wire::not_playing(id)),
            }
        }
        (self.game.fixture, self.record)
    }

    fn game_start(&self, seat: Seat) -> ServerMessage {
        let (terms, plan) = (&self.context.terms, &self.game.plan);
        let clock = self.referee.clocks(self.context.pace.now()).into();
        let opponent = plan.players[!seat].clone();
        let mut start = GameStart::new(self.id(), seat, opponent, clock, plan.secret.commitment());
        start.round = plan.round;
        start.rules = terms.rules;
        start.increment_ms =
            wire::milliseconds(self.record.time_control.unwrap_or(terms.clock).increment);
        start.lag_ms = wire::milliseconds(terms.lag);
        start.deals = terms.deal_mode();
        start.nonces.clone_from(&self.record.nonces);
        start.plies = self.record.bare_plies().collect();
        start.paused = self.told.is_paused;
        ServerMessage::GameStart(start)
    }

    /// The prompt for `seat`, if it is on turn and ready for one.
    fn your_turn(&self, seat: Seat, now: Instant) -> Option<ServerMessage> {
        let is_due = self.referee.on_turn() == Some(seat) && self.held.is_none();
        let chair = self.chairs[seat]
            .as_ref()
            .filter(|chair| chair.is_ready && is_due)?;
        let game = self.referee.game();
        let clock = self.referee.clocks(now).into();
        let mut turn = YourTurn::new(self.id(), game.plies().len() + 1, *game.position(), clock);
        turn.legal = chair
            .link
            .wants_legal
            .then(|| game.position().legal_actions().to_vec());
        Some(ServerMessage::YourTurn(turn))
    }
}
