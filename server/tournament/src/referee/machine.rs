//! The referee's states, and how each input moves it on.

use std::time::{Duration, Instant};

use banqi_rules::{
    Action, BySeat, Deal, DealMode, Game, Nonce, Outcome, Ply, Reason, Seat, Secret,
};

use super::gathering::{Answer, both_forfeit, unplayed};
use super::messages::{Ending, GameTerms, Input, Progress, ResumeError, Ruling};
use crate::time_limits::TimeLimits;
use crate::time_text::format_duration;

/// How long a mover who has come back to a stopped clock may take to say `ready`.
const WARM_UP: Duration = Duration::from_secs(30);

#[derive(Debug)]
enum Phase {
    /// The players are getting ready, and have until `deadline`.
    Gathering {
        secret: Secret,
        answers: BySeat<Option<Answer>>,
        deadline: Instant,
    },
    Playing {
        deal: Deal,
        turn: Turn,
    },
    Over,
}

#[derive(Clone, Copy, Debug)]
enum Turn {
    /// The last ply is being stored, at nobody's cost.
    Closed,
    /// The mover is away through no fault of its own. Its clock runs again from its `ready`, or at
    /// the latest from `deadline`.
    Suspended {
        deadline: Option<Instant>,
    },
    Open {
        since: Instant,
    },
}

#[derive(Debug)]
pub struct Referee {
    terms: GameTerms,
    game: Game,
    phase: Phase,
    /// The clocks as they stood when the turn opened.
    clocks: BySeat<Duration>,
    /// What the present move had been charged before its turn last opened.
    spent_on_move: Duration,
    is_connected: BySeat<bool>,
    /// Whether either player has logged in since this referee took the game over.
    has_anyone_come: bool,
}

impl Referee {
    /// A new game, which a player forfeits by not being ready within `no_show`.
    pub fn new(terms: GameTerms, secret: Secret, now: Instant) -> Self {
        let game = match &terms.opening {
            Some(opening) => opening.game(&secret, terms.rules),
            None => Game::new(terms.rules),
        };
        Self {
            game,
            phase: Phase::Gathering {
                secret,
                answers: BySeat::default(),
                deadline: now + terms.no_show,
            },
            clocks: terms.time.map(TimeLimits::base),
            spent_on_move: Duration::ZERO,
            terms,
            is_connected: BySeat::default(),
            has_anyone_come: false,
        }
    }

    /// A game that was open when the server stopped. The mover's clock runs again at its `ready`,
    /// 30 s after its login, or after `no_show`, whichever comes first. If neither player is back
    /// by then, both forfeit.
    pub fn resume(
        terms: GameTerms,
        secret: &Secret,
        progress: &Progress,
        now: Instant,
    ) -> Result<Self, ResumeError> {
        let deadline = (!terms.waits_for_absent_players).then(|| now + terms.no_show);
        let mut referee = Self::new(terms, secret.clone(), now);
        let deal = referee.deal(secret, &progress.nonces);
        for &(ply, clock) in &progress.plies {
            let number = referee.game.plies().len() + 1;
            if deal.resolve(ply.action()) != ply {
                return Err(ResumeError::WrongFlip(number));
            }
            referee.set_clock_after_move(referee.game.seat_to_move(), clock);
            let played = referee.game.play(ply);
            played.map_err(|cause| ResumeError::Illegal(number, cause))?;
        }
        if referee.game.outcome().is_some() {
            return Err(ResumeError::Over);
        }

        let turn = Turn::Suspended { deadline };
        referee.phase = Phase::Playing { deal, turn };
        Ok(referee)
    }

    pub const fn terms(&self) -> &GameTerms {
        &self.terms
    }

    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// The seat whose clock runs.
    pub const fn on_turn(&self) -> Option<Seat> {
        match self.turn() {
            Some(Turn::Open { .. }) => Some(self.game.seat_to_move()),
            _ => None,
        }
    }

    /// The clocks as they stand at `now`.
    pub fn clocks(&self, now: Instant) -> BySeat<Duration> {
        let mut clocks = self.clocks;
        let mover = self.game.seat_to_move();
        clocks[mover] = clocks[mover].saturating_sub(self.charge(now));
        clocks
    }

    /// The time from which the mover is charged, if its turn is open.
    pub fn charged_from(&self) -> Option<Instant> {
        match self.turn()? {
            Turn::Open { since } => Some(since + self.terms.lag),
            Turn::Closed | Turn::Suspended { .. } => None,
        }
    }

    /// When the referee next needs an [`Input::Tick`].
    pub fn deadline(&self) -> Option<Instant> {
        if let Phase::Gathering { deadline, .. } = self.phase {
            let is_suspended = Seat::ALL.into_iter().any(|seat| self.is_awaited(seat));
            return (!is_suspended).then_some(deadline);
        }
        match self.turn()? {
            Turn::Closed => None,
            Turn::Suspended { deadline } => deadline,
            Turn::Open { .. } => {
                let on_clock = self.clocks[self.game.seat_to_move()];
                let left = self.left_for_move().unwrap_or(on_clock).min(on_clock);
                Some(self.charged_from()? + left)
            }
        }
    }

    /// Starts the mover's clock, as the last ply is announced.
    pub fn open_turn(&mut self, now: Instant) {
        if self.is_awaited(self.game.seat_to_move()) {
            self.set_turn(Turn::Suspended { deadline: None });
        } else {
            self.set_turn(Turn::Open { since: now });
        }
    }

    /// Judges `input` by `at`, the time at which it was read. An input that comes after a deadline
    /// finds the game ended by that deadline.
    pub fn handle(&mut self, input: Input, at: Instant) -> Ruling {
        if let Some(ending) = self.expire(at) {
            return self.end(ending);
        }
        match input {
            Input::Move { seat, ply, action } => return self.play(seat, ply, action, at),
            Input::Ready(seat, nonce) => return self.ready(seat, nonce, at),
            Input::Resign { seat, reason, note } => return self.resign(seat, reason, note),
            Input::Login(seat) => self.log_in(seat, at),
            Input::Logout(seat) => self.log_out(seat, at),
            Input::Tick => {}
        }
        Ruling::Nothing
    }

    /// Why `seat` may not play ply `number` at `at`, if it may not.
    pub fn refusal(&self, seat: Seat, number: usize, at: Instant) -> Option<String> {
        if let Phase::Over = self.phase {
            return Some("the game is over".into());
        }
        let is_open = matches!(self.turn(), Some(Turn::Open { since }) if at >= since);
        if !is_open || seat != self.game.seat_to_move() {
            return Some("your turn is not open; wait for your_turn".into());
        }
        let expected = self.game.plies().len() + 1;
        (number != expected).then(|| format!("the ply to play is {expected}, not {number}"))
    }

    /// The deal, for a game in which nothing has been played after the opening.
    fn deal(&self, secret: &Secret, nonces: &BySeat<Nonce>) -> Deal {
        Deal::for_opening(secret, nonces, self.game.start(), self.game.plies())
    }

    /// What the open turn has cost by `now`.
    fn charge(&self, now: Instant) -> Duration {
        self.charged_from()
            .map_or(Duration::ZERO, |from| now.saturating_duration_since(from))
    }

    /// What was left of the mover's limit for a move when the turn opened, if it has one.
    fn left_for_move(&self) -> Option<Duration> {
        let limit = self.terms.time[self.game.seat_to_move()].move_time()?;
        Some(limit.saturating_sub(self.spent_on_move))
    }

    fn set_clock_after_move(&mut self, seat: Seat, clock: Duration) {
        self.spent_on_move = Duration::ZERO;
        self.clocks[seat] = match self.terms.time[seat] {
            TimeLimits::MoveTime(limit) => limit,
            TimeLimits::Clock(_) | TimeLimits::Both(..) => clock,
        };
    }

    const fn turn(&self) -> Option<Turn> {
        match self.phase {
            Phase::Playing { turn, .. } => Some(turn),
            Phase::Gathering { .. } | Phase::Over => None,
        }
    }

    const fn set_turn(&mut self, new: Turn) {
        if let Phase::Playing { turn, .. } = &mut self.phase {
            *turn = new;
        }
    }

    /// Whether time stands still for `seat` until it connects.
    fn is_awaited(&self, seat: Seat) -> bool {
        self.terms.waits_for_absent_players && !self.is_connected[seat]
    }

    fn log_in(&mut self, seat: Seat, at: Instant) {
        let was_awaited = self.is_awaited(seat);
        self.is_connected[seat] = true;
        self.has_anyone_come = true;
        match &mut self.phase {
            Phase::Gathering { deadline, .. } if was_awaited => *deadline = at + self.terms.no_show,
            Phase::Playing {
                turn: Turn::Suspended { deadline },
                ..
            } if seat == self.game.seat_to_move() => {
                let warmed_up = at + WARM_UP;
                *deadline = Some(deadline.map_or(warmed_up, |earlier| earlier.min(warmed_up)));
            }
            _ => {}
        }
    }

    fn log_out(&mut self, seat: Seat, at: Instant) {
        self.is_connected[seat] = false;
        if self.is_awaited(seat) && seat == self.game.seat_to_move() {
            self.spent_on_move += self.charge(at);
            self.clocks = self.clocks(at);
            self.set_turn(Turn::Suspended { deadline: None });
        }
    }

    fn ready(&mut self, seat: Seat, nonce: Nonce, at: Instant) -> Ruling {
        if let Phase::Gathering { answers, .. } = &mut self.phase {
            // Nonces would make the deals differ that a seed or a pair must repeat.
            let takes_nonces =
                self.terms.deals == DealMode::Independent && !self.terms.is_dealt_early();
            let nonce = if takes_nonces {
                nonce
            } else {
                Nonce::default()
            };
            answers[seat].get_or_insert(Answer::Ready(nonce));
            return self.settle_gathering();
        }
        if seat == self.game.seat_to_move() && matches!(self.turn(), Some(Turn::Suspended { .. })) {
            self.open_turn(at);
        }
        Ruling::Nothing
    }

    fn resign(&mut self, seat: Seat, reason: Reason, note: Option<String>) -> Ruling {
        let reason = match (reason, &self.phase) {
            (Reason::Forfeit, Phase::Playing { .. }) => Reason::Crash,
            _ => reason,
        };
        let outcome = Outcome::loss(seat, reason);
        let ending = Ending { outcome, note };
        match &mut self.phase {
            Phase::Gathering { answers, .. } => {
                answers[seat] = Some(Answer::GaveUp(ending));
                self.settle_gathering()
            }
            Phase::Playing { .. } => self.end(ending),
            Phase::Over => Ruling::Nothing,
        }
    }

    /// Begins or ends the game if both players have answered.
    fn settle_gathering(&mut self) -> Ruling {
        let Phase::Gathering {
            secret, answers, ..
        } = &self.phase
        else {
            return Ruling::Nothing;
        };
        match (&answers.first, &answers.second) {
            (None, _) | (_, None) => Ruling::Nothing,
            // Flips that the deal decides can leave the side to move with nothing to play.
            (Some(Answer::Ready(_)), Some(Answer::Ready(_)))
                if let Some(outcome) = self.game.outcome() =>
            {
                self.end(Ending {
                    outcome,
                    note: None,
                })
            }
            (Some(Answer::Ready(first)), Some(Answer::Ready(second))) => {
                let nonces = BySeat::new(first.clone(), second.clone());
                let deal = self.deal(secret, &nonces);
                let turn = Turn::Closed;
                self.phase = Phase::Playing { deal, turn };
                Ruling::Begun(nonces)
            }
            _ => self.end(unplayed(answers, self.is_connected)),
        }
    }

    /// The ending that a deadline has brought by `at`, if any.
    fn expire(&mut self, at: Instant) -> Option<Ending> {
        let deadline = self.deadline().filter(|&deadline| at >= deadline)?;
        if let Phase::Gathering { answers, .. } = &self.phase {
            return Some(unplayed(answers, self.is_connected));
        }
        if let Some(Turn::Suspended { .. }) = self.turn() {
            if !self.has_anyone_come {
                let note = "neither player came back after a restart of the server";
                return Some(both_forfeit(Some(note.into())));
            }
            self.open_turn(deadline);
            return self.expire(at);
        }
        Some(self.loss_on_time())
    }

    fn loss_on_time(&self) -> Ending {
        let mover = self.game.seat_to_move();
        let ply = self.game.plies().len() + 1;
        let on_clock = self.clocks[mover];
        let mut note = match self.terms.time[mover].move_time() {
            Some(limit) if self.left_for_move() <= Some(on_clock) => format!(
                "the {mover} player took more than its {} for ply {ply}",
                format_duration(limit)
            ),
            _ => format!(
                "the {mover} player had {:.3} s left when ply {ply} began",
                on_clock.as_secs_f64()
            ),
        };
        if !self.is_connected[mover] {
            note += ", and was disconnected when that ran out";
        }
        Ending {
            outcome: Outcome::loss(mover, Reason::Timeout),
            note: Some(note),
        }
    }

    fn play(&mut self, seat: Seat, number: usize, action: &str, at: Instant) -> Ruling {
        if let Some(why) = self.refusal(seat, number, at) {
            return Ruling::NotYourTurn(why);
        }
        let clock = self.clocks(at)[seat] + self.terms.time[seat].increment();
        let Phase::Playing { deal, .. } = &self.phase else {
            return Ruling::Nothing;
        };

        let ply = match make_ply(&mut self.game, deal, action) {
            Ok(ply) => ply,
            Err(note) => {
                return self.end(Ending {
                    outcome: Outcome::loss(seat, Reason::IllegalMove),
                    note: Some(note),
                });
            }
        };
        self.set_clock_after_move(seat, clock);
        self.set_turn(Turn::Closed);

        let ending = self.game.outcome().map(|outcome| Ending {
            outcome,
            note: None,
        });
        if ending.is_some() {
            self.phase = Phase::Over;
        }
        Ruling::Played { ply, clock, ending }
    }

    fn end(&mut self, ending: Ending) -> Ruling {
        self.phase = Phase::Over;
        Ruling::Ended(ending)
    }
}

/// Plays `action`, or says why it is illegal.
fn make_ply(game: &mut Game, deal: &Deal, action: &str) -> Result<Ply, String> {
    let action = action
        .parse::<Action>()
        .map_err(|cause| cause.to_string())?;
    let ply = deal.resolve(action);
    match game.play(ply) {
        Ok(()) => Ok(ply),
        Err(cause) => Err(format!("{action} is illegal: {cause}")),
    }
}
