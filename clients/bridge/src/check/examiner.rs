//! The checker's games.

use std::time::{Duration, Instant};

use banqi_protocol::{
    ClientMessage, Clock, GameBegin, GameEnd, GameStart, Moved, ServerMessage, TournamentEnd,
    Welcome, YourTurn, clean_text,
};
use banqi_rules::{
    Action, BySeat, Deal, Game, GameId, Nonce, Outcome, Ply, Reason, Rules, Seat, Secret,
};
use tokio::net::TcpStream;

use super::line::{Break, Line};
use super::steps::{Checklist, Step};
use super::{Failure, partner};

const NAME: &str = "check-engine";
/// A slow player is not made to finish: the checker resigns a game that has shown what it can.
const LONG_GAME: Duration = Duration::from_secs(10);
const MOST_GAMES: u64 = 20;

pub(super) struct Examiner<OnPass> {
    line: Line,
    clock: Duration,
    on_pass: OnPass,
    checklist: Checklist,
    wants_legal: bool,
    longest_move: Duration,
}

struct Round {
    id: GameId,
    seat: Seat,
    game: Game,
    secret: Secret,
    nonces: Option<BySeat<Nonce>>,
}

/// What the player did wrong, and how that ends its game.
struct Mistake {
    cause: String,
    hint: &'static str,
    reason: Reason,
}

impl<OnPass: FnMut(Step, &str)> Examiner<OnPass> {
    pub(super) fn new(socket: TcpStream, clock: Duration, on_pass: OnPass) -> Self {
        let (line, checklist) = (Line::new(socket), Checklist::default());
        Self {
            line,
            clock,
            on_pass,
            checklist,
            wants_legal: false,
            longest_move: Duration::ZERO,
        }
    }

    pub(super) async fn examine(mut self) -> Result<(), Box<Failure>> {
        let verdict = self.run().await;
        self.line
            .send(&ServerMessage::TournamentEnd(
                TournamentEnd::new(Vec::new()),
            ))
            .await;
        self.line.close().await;
        verdict.map_err(Box::new)
    }

    async fn run(&mut self) -> Result<(), Failure> {
        self.log_in()
            .await
            .map_err(|mistake| self.failure(Step::Login, &mistake))?;
        let mut last_game = String::new();
        for number in 1.. {
            let Some(open) = self.checklist.first_open() else {
                break;
            };
            if number > MOST_GAMES {
                let cause = format!("it did not come to this in {MOST_GAMES} games");
                return Err(Failure::new(
                    open,
                    cause,
                    Some("Does the player resign early?"),
                ));
            }
            let mut round = Round {
                id: GameId(number),
                seat: if number % 2 == 1 {
                    Seat::First
                } else {
                    Seat::Second
                },
                game: Game::new(Rules::default()),
                secret: Secret::from_bytes(rand::random()),
                nonces: None,
            };
            match self.play(&mut round, &last_game).await {
                Ok(outcome) => {
                    let plies = round.game.plies().len();
                    last_game = format!("{outcome} after {plies} plies, and it started the next");
                    self.end(&round, outcome, None).await;
                }
                Err(mistake) => {
                    let failure = self.failure(self.under_test(&round), &mistake);
                    let outcome = Outcome::loss(round.seat, mistake.reason);
                    self.end(&round, outcome, Some(mistake.cause)).await;
                    return Err(failure);
                }
            }
        }
        Ok(())
    }

    async fn log_in(&mut self) -> Result<(), Mistake> {
        const HINT: &str = "Send `hello` first: one JSON object and a line feed, and flush it.";
        let ClientMessage::Hello(hello) = self.receive("hello", HINT, Reason::Forfeit).await?
        else {
            return Err(Mistake::out_of_place("hello", HINT));
        };
        self.wants_legal = hello.legal;
        // No ping is sent, so none may be due while the player has time to answer.
        let heartbeat = Clock::from(BySeat::from_fn(|_| self.clock))
            .first_ms
            .max(15_000);
        let server = concat!("banqi ", env!("CARGO_PKG_VERSION")).to_owned();
        self.line
            .send(&ServerMessage::Welcome(Welcome::new(
                server,
                NAME.into(),
                heartbeat,
            )))
            .await;
        self.pass(Step::Login, &format!("as {}", clean_text(&hello.name)));
        Ok(())
    }

    async fn play(&mut self, round: &mut Round, last_game: &str) -> Result<Outcome, Mistake> {
        self.checklist.new_game();
        let deal = self.begin(round).await?;
        if !last_game.is_empty() {
            self.pass(Step::GameEnd, last_game);
        }
        let began = Instant::now();
        loop {
            let before = *round.game.position();
            let ply = if round.game.seat_to_move() == round.seat {
                let Some(ply) = self.take_move(round, &deal).await? else {
                    return Ok(Outcome::loss(round.seat, Reason::Resignation));
                };
                ply
            } else {
                let is_enough = began.elapsed() > LONG_GAME && self.has_shown_all(round);
                let ply = partner::choose(&before, &deal, &self.checklist).filter(|_| !is_enough);
                let Some(ply) = ply.filter(|&ply| round.game.play(ply).is_ok()) else {
                    return Ok(Outcome::loss(!round.seat, Reason::Resignation));
                };
                self.checklist.told(ply, &before);
                ply
            };
            let moved = Moved::new(round.id, round.game.plies().len(), ply, self.clocks());
            self.line.send(&ServerMessage::Moved(moved)).await;
            if let Some(outcome) = round.game.outcome() {
                return Ok(outcome);
            }
        }
    }

    async fn begin(&mut self, round: &mut Round) -> Result<Deal, Mistake> {
        const HINT: &str = "Answer each `game_start` with `ready` and that game's id. One \
            connection carries all games, so keep it open after `game_end`.";
        let commitment = round.secret.commitment();
        let start = GameStart::new(round.id, round.seat, NAME.into(), self.clocks(), commitment);
        self.line.send(&ServerMessage::GameStart(start)).await;
        let asked = Instant::now();
        let nonce = match self.receive("ready", HINT, Reason::Forfeit).await? {
            ClientMessage::Ready(ready) if ready.game == round.id => ready.nonce,
            _ => return Err(Mistake::out_of_place("ready", HINT)),
        };
        self.pass(
            Step::Handshake,
            &format!("ready after {:.2} s", asked.elapsed().as_secs_f64()),
        );
        let mut nonces = BySeat::<Nonce>::default();
        nonces[round.seat] = nonce;
        self.line
            .send(&ServerMessage::GameBegin(GameBegin::new(
                round.id,
                nonces.clone(),
            )))
            .await;
        Ok(Deal::derive(&round.secret, round.nonces.insert(nonces)))
    }

    /// Plays the player's ply. `None` if it resigns.
    async fn take_move(&mut self, round: &mut Round, deal: &Deal) -> Result<Option<Ply>, Mistake> {
        const HINT: &str = "Answer each `your_turn` with one `move` that repeats its `game` and \
            `ply`. Its `move` is a square to flip, as `d1`, or a move, as `d3-d4`.";
        let (number, position) = (round.game.plies().len() + 1, *round.game.position());
        let mut turn = YourTurn::new(round.id, number, position, self.clocks());
        turn.legal = self.wants_legal.then(|| position.legal_actions().to_vec());
        self.line.send(&ServerMessage::YourTurn(turn)).await;
        let asked = Instant::now();
        let action = match self.receive("move", HINT, Reason::Timeout).await? {
            ClientMessage::Move(play) if (play.game, play.ply) == (round.id, number) => play.action,
            ClientMessage::Resign(resign) if resign.game == round.id => return Ok(None),
            _ => return Err(Mistake::out_of_place("the move that was asked for", HINT)),
        };
        self.longest_move = self.longest_move.max(asked.elapsed());
        let illegal = |cause, hint| Mistake {
            cause,
            hint,
            reason: Reason::IllegalMove,
        };
        let action = action
            .parse::<Action>()
            .map_err(|cause| illegal(cause.to_string(), HINT))?;
        let ply = deal.resolve(action);
        round.game.play(ply).map_err(|cause| {
            let hint = "Send `\"legal\": true` in `hello`, and each turn lists the legal actions.";
            illegal(format!("{action} is illegal in {position}: {cause}"), hint)
        })?;
        match number {
            1 => self.pass(Step::FirstSeat, &format!("it opened with {ply}")),
            6 => {
                let longest = self.longest_move.as_secs_f64();
                self.pass(
                    Step::SecondSeat,
                    &format!("its longest move so far took {longest:.2} s"),
                );
            }
            _ => {}
        }
        for (step, told) in self.checklist.moved_legally() {
            self.pass(step, &format!("it played on after {told}"));
        }
        Ok(Some(ply))
    }

    async fn end(&mut self, round: &Round, outcome: Outcome, note: Option<String>) {
        let mut end = GameEnd::new(round.id, outcome, round.game.plies().to_vec());
        end.secret = Some(round.secret.reveal());
        end.deal = round
            .nonces
            .as_ref()
            .map(|nonces| Deal::derive(&round.secret, nonces).reveal());
        (end.nonces, end.note) = (round.nonces.clone(), note);
        self.line.send(&ServerMessage::GameEnd(end)).await;
    }

    async fn receive(
        &mut self,
        wanted: &str,
        hint: &'static str,
        if_silent: Reason,
    ) -> Result<ClientMessage, Mistake> {
        let (cause, reason) = match self.line.receive(self.clock).await {
            Ok(ClientMessage::Resign(resign)) if resign.crashed => (
                resign
                    .note
                    .unwrap_or_else(|| "it says that it has crashed".into()),
                Reason::Crash,
            ),
            Ok(message) => return Ok(message),
            Err(Break::Silent) => (
                format!("no `{wanted}` came within {} s", self.clock.as_secs_f64()),
                if_silent,
            ),
            Err(Break::Closed) => (
                format!("it hung up, instead of sending `{wanted}`"),
                if_silent,
            ),
            Err(Break::Garbled(fault)) => (format!("a bad line: {fault}"), Reason::Crash),
        };
        Err(Mistake {
            cause,
            hint,
            reason,
        })
    }

    fn has_shown_all(&self, round: &Round) -> bool {
        let own_seat = if round.seat == Seat::First {
            Step::FirstSeat
        } else {
            Step::SecondSeat
        };
        let steps = [own_seat, Step::Flips, Step::Captures, Step::CannonJump];
        steps
            .into_iter()
            .all(|step| self.checklist.has_passed(step))
    }

    fn under_test(&self, round: &Round) -> Step {
        let is_open = |step| !self.checklist.has_passed(step);
        match (&round.nonces, round.seat) {
            (None, _) if is_open(Step::Handshake) => Step::Handshake,
            (None, _) => Step::GameEnd,
            (Some(_), Seat::First) if is_open(Step::FirstSeat) => Step::FirstSeat,
            (Some(_), Seat::Second) if is_open(Step::SecondSeat) => Step::SecondSeat,
            _ => self.checklist.in_doubt().unwrap_or(Step::PlayingOn),
        }
    }

    fn failure(&self, step: Step, mistake: &Mistake) -> Failure {
        let failure = Failure::new(step, mistake.cause.clone(), Some(mistake.hint));
        Failure {
            dialogue: self.line.recent(),
            ..failure
        }
    }

    fn pass(&mut self, step: Step, detail: &str) {
        if self.checklist.pass(step) {
            (self.on_pass)(step, detail);
        }
    }

    fn clocks(&self) -> Clock {
        BySeat::from_fn(|_| self.clock).into()
    }
}

impl Mistake {
    fn out_of_place(wanted: &str, hint: &'static str) -> Self {
        let cause = format!("it sent another message instead of {wanted}");
        Self {
            cause,
            hint,
            reason: Reason::Crash,
        }
    }
}
