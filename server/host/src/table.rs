//! One game's task: it asks the referee, stores the answer, and only then tells the players.

use std::sync::Arc;
use std::time::Instant;

use banqi_formats::{Record, RecordedPly};
use banqi_protocol::{ErrorCode, GameBegin, GameStart, Moved, ServerMessage, YourTurn};
use banqi_rules::{BySeat, GameId, Info, Reason, Seat};
use banqi_store::{Entry, Fault, StoreError};
use banqi_tournament::{Durability, Effect, Ending, Input, Progress, Referee};
use jiff::Timestamp;
use tokio::sync::mpsc;

use crate::link::{Act, Delivery, Link};
use crate::load::Pending;
use crate::{Context, wire};

#[derive(Debug)]
pub(crate) struct Table {
    context: Arc<Context>,
    game: Pending,
    /// Without secret and deal until the game has ended.
    record: Record,
    referee: Referee,
    chairs: BySeat<Option<Chair>>,
}

#[derive(Debug)]
struct Chair {
    link: Arc<Link>,
    /// Whether this link has answered `game_start`.
    is_ready: bool,
}

/// The record of a game that starts now.
pub(crate) fn heading(context: &Context, game: &Pending) -> Record {
    let definition = &context.setup.definition;
    let mut record = Record::default();
    record.id = Some(game.fixture.id);
    record.tournament = Some(definition.name.clone());
    record.round = Some(game.plan.round);
    record.players = game.plan.players.clone().map(Some);
    record.no_progress = Some(definition.terms.rules.no_progress);
    record.repetition = Some(definition.terms.rules.repetition);
    record.time_control = Some(definition.terms.clock);
    record.started = Timestamp::from_millisecond(Timestamp::now().as_millisecond()).ok();
    record.commitment = Some(game.plan.secret.commitment());
    record
}

impl Table {
    pub(crate) async fn open(context: Arc<Context>, game: Pending) -> Result<Self, StoreError> {
        let record = heading(&context, &game);
        context.journal.commit(Entry::opened(game.fixture.id, &record)).await?;
        Self::resume(context, game, record)
    }

    /// Takes a game up from what is stored of it.
    pub(crate) fn resume(
        context: Arc<Context>,
        game: Pending,
        record: Record,
    ) -> Result<Self, StoreError> {
        let (terms, secret) = (&context.setup.definition.terms, &game.plan.secret);
        let deadline = crate::now() + context.setup.no_show;
        let referee = match record.nonces.clone() {
            None => Referee::new(terms, secret.clone(), deadline),
            Some(nonces) => {
                let plies = record
                    .plies
                    .iter()
                    .map(|stored| (stored.ply, stored.clock.unwrap_or_default()));
                let progress = Progress { nonces, plies: plies.collect() };
                Referee::resume(terms, secret, &progress, deadline).map_err(|cause| {
                    context
                        .store
                        .error(Fault::Damaged(format!("game {}: {cause}", game.fixture.id)))
                })?
            }
        };
        Ok(Self { context, game, record, referee, chairs: BySeat::default() })
    }

    /// Plays the game to its end, and returns its record.
    pub(crate) async fn play(
        mut self,
        mut inbox: mpsc::UnboundedReceiver<Delivery>,
    ) -> Result<Record, StoreError> {
        let ending = loop {
            // The inbox comes first: a move that was read in time counts, however late it is seen.
            let (effect, info) = tokio::select! {
                biased;
                Some(delivery) = inbox.recv() => self.receive(delivery),
                () = crate::sleep_until(self.referee.deadline()) => {
                    let deadline = self.referee.deadline().unwrap_or_else(crate::now);
                    (self.referee.handle(Input::Tick, deadline), None)
                }
            };
            if let Some(ending) = self.carry_out(effect, info).await? {
                break ending;
            }
        };
        let end = self.finish(ending).await?;
        inbox.close();
        while let Some(Delivery { act, link, .. }) = inbox.recv().await {
            link.leave(self.id());
            match act {
                Act::Sit => link.outbox.send(&end),
                _ => link.outbox.send(&wire::not_playing(self.id())),
            }
        }
        Ok(self.record)
    }

    const fn id(&self) -> GameId {
        self.game.fixture.id
    }

    /// Hands an act to the referee, and sends the replies that need nothing stored.
    fn receive(
        &mut self,
        Delivery { act, seat, link, at, .. }: Delivery,
    ) -> (Effect, Option<Info>) {
        match act {
            Act::Sit => {
                link.outbox.send(&self.game_start(seat));
                self.chairs[seat] = Some(Chair { link, is_ready: false });
                (self.referee.handle(Input::Login(seat), at), None)
            }
            Act::Ready(ready) => {
                let effect = self.referee.handle(Input::Ready(seat, ready.nonce), at);
                if let Some(chair) =
                    self.chairs[seat].as_mut().filter(|chair| Arc::ptr_eq(&chair.link, &link))
                {
                    chair.is_ready = true;
                    link.outbox.send_all(&self.your_turn(seat, crate::now()));
                }
                (effect, None)
            }
            Act::Move(play) => {
                let effect = self
                    .referee
                    .handle(Input::Move { seat, ply: play.ply, action: &play.action }, at);
                if let Effect::NotYourTurn(why) = &effect {
                    link.outbox.send(&wire::game_error(ErrorCode::NotYourTurn, self.id(), why));
                }
                (effect, play.info)
            }
            Act::Resign(resign) => {
                let input = Input::Resign { seat, crashed: resign.crashed, note: resign.note };
                (self.referee.handle(input, at), None)
            }
        }
    }

    /// Stores and announces an effect. An ending is left to [`Table::finish`], with any last ply.
    async fn carry_out(
        &mut self,
        effect: Effect,
        info: Option<Info>,
    ) -> Result<Option<Last>, StoreError> {
        match effect {
            Effect::None | Effect::NotYourTurn(_) => {}
            Effect::Begun(nonces) => {
                self.record.nonces = Some(nonces.clone());
                self.context.journal.commit(Entry::opened(self.id(), &self.record)).await?;
                self.announce(&ServerMessage::GameBegin(GameBegin::new(self.id(), nonces)));
            }
            Effect::Played { ply, clock, ending } => {
                let number = self.record.plies.len() + 1;
                if ending.is_none()
                    && self.context.setup.definition.terms.durability == Durability::Ply
                {
                    self.context
                        .journal
                        .commit(Entry::played(self.id(), number, ply, clock, info.as_ref()))
                        .await?;
                }
                let mut recorded = RecordedPly::from(ply);
                (recorded.clock, recorded.info) = (Some(clock), info.map(Box::new));
                self.record.plies.push(recorded);
                let clocks = self.referee.clocks(crate::now()).into();
                let moved = ServerMessage::Moved(Moved::new(self.id(), number, ply, clocks));
                match ending {
                    Some(ending) => return Ok(Some(Last { moved: Some(moved), ending })),
                    None => self.announce(&moved),
                }
            }
            Effect::Ended(ending) => return Ok(Some(Last { moved: None, ending })),
        }
        Ok(None)
    }

    /// Tells both players, and opens the next turn.
    fn announce(&mut self, news: &ServerMessage) {
        let now = crate::now();
        self.referee.open_turn(now);
        let mover = self.referee.game().seat_to_move();
        for seat in [mover, !mover] {
            if let Some(chair) = &self.chairs[seat] {
                chair.link.outbox.send_all([news].into_iter().chain(&self.your_turn(seat, now)));
            }
        }
    }

    /// Stores and announces the ending, and returns its message.
    async fn finish(&mut self, Last { moved, ending }: Last) -> Result<ServerMessage, StoreError> {
        let id = self.id();
        self.record.set_outcome(ending.outcome);
        self.record.note = ending.note;
        self.context.journal.commit(Entry::ended(id, &self.record, &self.game.plan.secret)).await?;
        if !self.context.setup.definition.terms.paired {
            self.record.reveal(self.game.plan.secret.clone());
        } else if let Ok(Some(public)) = self.context.store.record(id).await {
            // The store knows whether the other game of the pair has ended.
            self.record = public;
        }
        let end = wire::game_end(id, &self.record);
        for seat in Seat::ALL {
            let Some(Chair { link, .. }) = &self.chairs[seat] else { continue };
            let is_at_fault = ending.outcome.reason == Reason::IllegalMove
                && ending.outcome.result.winner() != Some(seat);
            let fault = self.record.note.as_ref().filter(|_| is_at_fault);
            let fault = fault.map(|note| wire::game_error(ErrorCode::IllegalMove, id, note));
            link.leave(id);
            link.outbox.send_all(moved.iter().chain(&fault).chain([&end]));
        }
        Ok(end)
    }

    fn game_start(&self, seat: Seat) -> ServerMessage {
        let (terms, plan) = (&self.context.setup.definition.terms, &self.game.plan);
        let clock = self.referee.clocks(crate::now()).into();
        let opponent = plan.players[!seat].clone();
        let mut start = GameStart::new(self.id(), seat, opponent, clock, plan.secret.commitment());
        start.round = plan.round;
        start.rules = terms.rules;
        start.increment_ms = wire::milliseconds(terms.clock.increment);
        start.lag_ms = wire::milliseconds(terms.lag);
        start.deals = terms.deal_mode();
        start.nonces.clone_from(&self.record.nonces);
        start.plies = self.record.bare_plies().collect();
        ServerMessage::GameStart(start)
    }

    /// The prompt for `seat`, if it is on turn and ready for one.
    fn your_turn(&self, seat: Seat, now: Instant) -> Option<ServerMessage> {
        let chair = self.chairs[seat]
            .as_ref()
            .filter(|chair| chair.is_ready && self.referee.on_turn() == Some(seat))?;
        let game = self.referee.game();
        let clock = self.referee.clocks(now).into();
        let mut turn = YourTurn::new(self.id(), game.plies().len() + 1, *game.position(), clock);
        turn.legal = chair.link.wants_legal.then(|| game.position().legal_actions().to_vec());
        Some(ServerMessage::YourTurn(turn))
    }
}

/// An ending, and the announcement of the ply that brought it, which are stored together.
struct Last {
    moved: Option<ServerMessage>,
    ending: Ending,
}
