//! One game's referee: a state machine with no socket and no clock of its own.

use std::time::{Duration, Instant};

use banqi_rules::{
    Action, BySeat, Deal, DealMode, Game, GameResult, IllegalPly, Nonce, Outcome, Ply, Reason,
    Seat, Secret,
};

use crate::definition::Terms;

/// After a restart, how long a mover who has logged in may take to say `ready`.
const WARM_UP: Duration = Duration::from_secs(30);

/// Something that a player did, or the passing of time.
#[derive(Clone, Debug)]
pub enum Input<'a> {
    Login(Seat),
    Ready(Seat, Nonce),
    Move {
        seat: Seat,
        ply: usize,
        action: &'a str,
    },
    Resign {
        seat: Seat,
        crashed: bool,
        note: Option<String>,
    },
    Tick,
}

/// What an input led to. The caller stores it, then announces it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Effect {
    None,
    /// A move is refused and changes nothing. The text says why.
    NotYourTurn(String),
    /// The deal is fixed. No clock runs until [`Referee::open_turn`].
    Begun(BySeat<Nonce>),
    /// A ply stands. Unless it ends the game, no clock runs until [`Referee::open_turn`].
    Played {
        ply: Ply,
        clock: Duration,
        ending: Option<Ending>,
    },
    /// The game is over, with no further ply.
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    pub note: Option<String>,
}

/// What was stored of a game that had begun.
#[derive(Clone, Debug)]
pub struct Progress {
    pub nonces: BySeat<Nonce>,
    /// Each ply with its mover's clock after it.
    pub plies: Vec<(Ply, Duration)>,
}

/// Stored plies that this referee cannot have accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResumeError {
    #[error("its ply {0} is illegal: {1}")]
    Illegal(usize, IllegalPly),
    #[error("its ply {0} does not match the deal")]
    WrongFlip(usize),
    #[error("it is over, but has no result")]
    Over,
}

#[derive(Debug)]
enum Phase {
    Gathering {
        secret: Secret,
        nonces: BySeat<Option<Nonce>>,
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
    /// The server has restarted, and the mover's clock runs from `deadline` at the latest.
    Resuming {
        deadline: Instant,
    },
    Open {
        since: Instant,
    },
}

#[derive(Debug)]
pub struct Referee {
    game: Game,
    phase: Phase,
    /// As of the last ply.
    clocks: BySeat<Duration>,
    increment: Duration,
    lag: Duration,
    takes_nonces: bool,
}

impl Referee {
    /// A new game, which a player forfeits by not being ready at `deadline`.
    pub fn new(terms: &Terms, secret: Secret, deadline: Instant) -> Self {
        Self {
            game: Game::new(terms.rules),
            phase: Phase::Gathering {
                secret,
                nonces: BySeat::default(),
                deadline,
            },
            clocks: BySeat::from_fn(|_| terms.clock.base),
            increment: terms.clock.increment,
            lag: terms.lag,
            takes_nonces: terms.deal_mode() == DealMode::Independent,
        }
    }

    /// A game that was open when the server stopped. The mover's clock runs again at its `ready`,
    /// 30 s after its login, or at `deadline`, whichever comes first.
    pub fn resume(
        terms: &Terms,
        secret: &Secret,
        progress: &Progress,
        deadline: Instant,
    ) -> Result<Self, ResumeError> {
        let deal = Deal::derive(secret, &progress.nonces);
        let mut referee = Self::new(terms, secret.clone(), deadline);
        for (&(ply, clock), number) in progress.plies.iter().zip(1..) {
            if deal.resolve(ply.action()) != ply {
                return Err(ResumeError::WrongFlip(number));
            }
            referee.clocks[referee.game.seat_to_move()] = clock;
            referee
                .game
                .play(ply)
                .map_err(|cause| ResumeError::Illegal(number, cause))?;
        }
        if referee.game.outcome().is_some() {
            return Err(ResumeError::Over);
        }
        referee.phase = Phase::Playing {
            deal,
            turn: Turn::Resuming { deadline },
        };
        Ok(referee)
    }

    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// The seat whose clock runs.
    pub const fn on_turn(&self) -> Option<Seat> {
        match self.phase {
            Phase::Playing {
                turn: Turn::Open { .. },
                ..
            } => Some(self.game.seat_to_move()),
            _ => None,
        }
    }

    /// The clocks as they stand at `now`.
    pub fn clocks(&self, now: Instant) -> BySeat<Duration> {
        let mut clocks = self.clocks;
        if let Phase::Playing {
            turn: Turn::Open { since },
            ..
        } = self.phase
        {
            let charge = now
                .saturating_duration_since(since)
                .saturating_sub(self.lag);
            let mover = self.game.seat_to_move();
            clocks[mover] = clocks[mover].saturating_sub(charge);
        }
        clocks
    }

    /// When the referee next needs an [`Input::Tick`].
    pub fn deadline(&self) -> Option<Instant> {
        match self.phase {
            Phase::Gathering { deadline, .. }
            | Phase::Playing {
                turn: Turn::Resuming { deadline },
                ..
            } => Some(deadline),
            Phase::Playing {
                turn: Turn::Open { since },
                ..
            } => Some(since + self.lag + self.clocks[self.game.seat_to_move()]),
            Phase::Playing {
                turn: Turn::Closed, ..
            }
            | Phase::Over => None,
        }
    }

    /// Starts the mover's clock, as the last ply is announced.
    pub const fn open_turn(&mut self, now: Instant) {
        if let Phase::Playing { turn, .. } = &mut self.phase {
            *turn = Turn::Open { since: now };
        }
    }

    /// Judges `input` by `at`, the time at which it was read. One that comes after a deadline
    /// finds the game ended by that deadline.
    pub fn handle(&mut self, input: Input, at: Instant) -> Effect {
        if let Some(outcome) = self.expire(at) {
            return Effect::Ended(self.end(outcome, None));
        }
        let mover = self.game.seat_to_move();
        match (input, &mut self.phase) {
            (Input::Move { seat, ply, action }, _) => self.play(seat, ply, action, at),
            (_, Phase::Over) => Effect::None,
            (
                Input::Resign {
                    seat,
                    crashed,
                    note,
                },
                _,
            ) => {
                let reason = if crashed {
                    Reason::Crash
                } else {
                    Reason::Resignation
                };
                Effect::Ended(self.end(Outcome::loss(seat, reason), note))
            }
            (Input::Ready(seat, nonce), Phase::Gathering { secret, nonces, .. }) => {
                nonces[seat].get_or_insert(if self.takes_nonces {
                    nonce
                } else {
                    Nonce::default()
                });
                let (Some(first), Some(second)) = (&nonces.first, &nonces.second) else {
                    return Effect::None;
                };
                let nonces = BySeat::new(first.clone(), second.clone());
                self.phase = Phase::Playing {
                    deal: Deal::derive(secret, &nonces),
                    turn: Turn::Closed,
                };
                Effect::Begun(nonces)
            }
            (
                Input::Ready(seat, _),
                Phase::Playing {
                    turn: Turn::Resuming { .. },
                    ..
                },
            ) if seat == mover => {
                self.open_turn(at);
                Effect::None
            }
            (
                Input::Login(seat),
                Phase::Playing {
                    turn: Turn::Resuming { deadline },
                    ..
                },
            ) if seat == mover => {
                *deadline = (*deadline).min(at + WARM_UP);
                Effect::None
            }
            (Input::Login(_) | Input::Ready(..) | Input::Tick, _) => Effect::None,
        }
    }

    fn expire(&mut self, at: Instant) -> Option<Outcome> {
        let deadline = self.deadline().filter(|&deadline| at >= deadline)?;
        match &self.phase {
            Phase::Gathering { nonces, .. } => {
                let ready = Seat::ALL.into_iter().find(|&seat| nonces[seat].is_some());
                let result = ready.map_or(GameResult::BothLose, GameResult::win_for);
                Some(Outcome {
                    result,
                    reason: Reason::Forfeit,
                })
            }
            Phase::Playing {
                turn: Turn::Resuming { .. },
                ..
            } => {
                self.open_turn(deadline);
                self.expire(at)
            }
            _ => Some(Outcome::loss(self.game.seat_to_move(), Reason::Timeout)),
        }
    }

    /// Why `seat` may not play ply `number` at `at`, if it may not.
    pub fn refusal(&self, seat: Seat, number: usize, at: Instant) -> Option<String> {
        let expected = self.game.plies().len() + 1;
        match self.phase {
            Phase::Over => Some("the game is over".into()),
            Phase::Playing {
                turn: Turn::Open { since },
                ..
            } if seat == self.game.seat_to_move() && at >= since => {
                (number != expected).then(|| format!("the ply to play is {expected}, not {number}"))
            }
            _ => Some("your turn is not open; wait for your_turn".into()),
        }
    }

    fn play(&mut self, seat: Seat, number: usize, action: &str, at: Instant) -> Effect {
        if let Some(why) = self.refusal(seat, number, at) {
            return Effect::NotYourTurn(why);
        }
        let clock = self.clocks(at)[seat] + self.increment;
        let Phase::Playing { deal, turn } = &mut self.phase else {
            return Effect::None;
        };
        let played = action
            .parse::<Action>()
            .map_err(|cause| cause.to_string())
            .and_then(|action| {
                let ply = deal.resolve(action);
                self.game
                    .play(ply)
                    .map(|()| ply)
                    .map_err(|cause| format!("{action} is illegal: {cause}"))
            });
        match played {
            Ok(ply) => {
                *turn = Turn::Closed;
                self.clocks[seat] = clock;
                let ending = self.game.outcome().map(|outcome| self.end(outcome, None));
                Effect::Played { ply, clock, ending }
            }
            Err(note) => {
                Effect::Ended(self.end(Outcome::loss(seat, Reason::IllegalMove), Some(note)))
            }
        }
    }

    fn end(&mut self, outcome: Outcome, note: Option<String>) -> Ending {
        self.phase = Phase::Over;
        Ending { outcome, note }
    }
}
