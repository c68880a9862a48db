//! The sessions that sit at one game, and what they are told.

use std::sync::Arc;
use std::time::Instant;

use banqi_formats::Record;
use banqi_protocol::{ErrorCode, ServerMessage, YourTurn};
use banqi_rules::{BySeat, GameId, Reason, Seat};
use banqi_tournament::Referee;

use crate::net::outbox::News;
use crate::net::postponed::WAIT;
use crate::net::session::Session;
use crate::wire;

#[derive(Debug)]
struct SeatedSession {
    session: Arc<Session>,
    /// Whether this session has answered `game_start`.
    is_ready: bool,
}

#[derive(Debug)]
pub(super) struct Seats {
    game: GameId,
    seated: BySeat<Option<SeatedSession>>,
    /// The last announcement. It is kept so that each is serialized once, into the same buffer.
    line: Vec<u8>,
    /// When the turn before the open one began, and when the open one did.
    turns_began: [Option<Instant>; 2],
}

impl Seats {
    pub(super) fn new(game: GameId) -> Self {
        Self {
            game,
            seated: BySeat::default(),
            line: Vec::new(),
            turns_began: [None; 2],
        }
    }

    /// Gives the seat to a session, and sends it `game_start`.
    pub(super) fn sit(&mut self, seat: Seat, session: Arc<Session>, game_start: &ServerMessage) {
        session.expect_answer();
        session.outbox.send(game_start);
        self.seated[seat] = Some(SeatedSession {
            session,
            is_ready: false,
        });
    }

    /// Frees the seat, unless a newer session has taken it. Returns whether it was freed.
    pub(super) fn leave(&mut self, seat: Seat, session: &Arc<Session>) -> bool {
        self.seated[seat]
            .take_if(|seated| Arc::ptr_eq(&seated.session, session))
            .is_some()
    }

    /// Notes a session's `ready`, and returns whether that session still has the seat.
    pub(super) fn mark_ready(&mut self, seat: Seat, session: &Arc<Session>) -> bool {
        let Some(seated) = &mut self.seated[seat] else {
            return false;
        };
        if !Arc::ptr_eq(&seated.session, session) {
            return false;
        }
        if !seated.is_ready {
            seated.is_ready = true;
            session.expect_answer();
        }
        true
    }

    pub(super) fn are_all_in_process(&self) -> bool {
        let is_in_process = |seated: &SeatedSession| seated.session.outbox.is_in_process();
        Seat::ALL
            .into_iter()
            .all(|seat| self.seated[seat].as_ref().is_some_and(is_in_process))
    }

    /// The `your_turn` for `seat`, if it is on turn and is ready for one.
    pub(super) fn your_turn(
        &self,
        seat: Seat,
        referee: &Referee,
        now: Instant,
    ) -> Option<ServerMessage> {
        let seated = self.seated[seat].as_ref()?;
        if !seated.is_ready || referee.on_turn() != Some(seat) {
            return None;
        }

        let game = referee.game();
        let clocks = referee.clocks(now).into();
        let mut turn = YourTurn::new(self.game, game.plies().len() + 1, *game.position(), clocks);
        if seated.session.wants_legal {
            turn.legal = Some(game.position().legal_actions().to_vec());
        }
        Some(ServerMessage::YourTurn(turn))
    }

    /// Sends `news` to both players, in one write each. The player who is now on turn gets its
    /// `your_turn` with it, and is written to first, since its clock is running.
    ///
    /// If that player answered at once the last time, the other one will soon be on turn itself. So
    /// it is told of its own move together with the answer, which halves the writes.
    pub(super) fn announce(&mut self, news: &ServerMessage, referee: &Referee, now: Instant) {
        let mut line = std::mem::take(&mut self.line);
        let mut news = News::new(news, &mut line);

        let [began, ended] = self.turns_began;
        self.turns_began = [ended, Some(now)];
        let was_quick = began
            .zip(ended)
            .is_some_and(|(began, ended)| ended - began < WAIT);

        let on_turn = referee.game().seat_to_move();
        for seat in [on_turn, !on_turn] {
            let Some(SeatedSession { session, .. }) = &self.seated[seat] else {
                continue;
            };
            if was_quick && seat != on_turn {
                session
                    .outbox
                    .postpone(&mut news, &session.context.postponed);
                continue;
            }
            let turn = self.your_turn(seat, referee, now);
            if turn.is_some() {
                session.expect_answer();
            }
            session.outbox.send_news(&mut news, turn.as_ref());
        }
        self.line = line;
    }

    pub(super) fn send_to_both(&self, messages: &[ServerMessage]) {
        for seated in [&self.seated.first, &self.seated.second]
            .into_iter()
            .flatten()
        {
            seated.session.outbox.send_all(messages);
        }
    }

    /// Sends the game's end, after the ply that brought it if there was one. A player who has lost
    /// by an illegal move is also told why.
    pub(super) fn announce_end(&self, record: &Record, last_ply: Option<&ServerMessage>) {
        for seat in Seat::ALL {
            let Some(SeatedSession { session, .. }) = &self.seated[seat] else {
                continue;
            };
            let is_at_fault =
                record.reason == Some(Reason::IllegalMove) && record.result.winner() != Some(seat);
            let cause = record.note.as_ref().filter(|_| is_at_fault);
            let error =
                cause.map(|cause| wire::game_error(ErrorCode::IllegalMove, self.game, cause));

            let end = wire::game_end(self.game, record, session.features);

            session.forget_game(self.game);
            session
                .outbox
                .send_all(last_ply.into_iter().chain(&error).chain([&end]));
        }
    }
}
