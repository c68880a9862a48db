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

use super::Allowance;
use super::connection::{Connection, ReceiveError};
use super::failure::Failure;
use super::opponent;
use super::steps::{Checklist, Step};

const NAME: &str = "check-engine";
/// A slow player is not made to finish: the checker resigns a game that has shown what it can.
const LONG_GAME: Duration = Duration::from_secs(10);
const MOST_GAMES: u64 = 20;

pub(super) struct Examiner<OnPass> {
    connection: Connection,
    time: Allowance,
    on_pass: OnPass,
    checklist: Checklist,
    wants_legal: bool,
    longest_move: Duration,
}

struct TestGame {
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
    pub(super) fn new(socket: TcpStream, time: Allowance, on_pass: OnPass) -> Self {
        let connection = Connection::new(socket);
        let checklist = Checklist::default();
        Self {
            connection,
            time,
            on_pass,
            checklist,
            wants_legal: false,
            longest_move: Duration::ZERO,
        }
    }

    pub(super) async fn examine(mut self) -> Result<(), Box<Failure>> {
        let verdict = self.run().await;
        self.connection
            .send(&ServerMessage::TournamentEnd(
                TournamentEnd::new(Vec::new()),
            ))
            .await;
        self.connection.close().await;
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

            let mut test = TestGame {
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

            match self.play(&mut test, &last_game).await {
                Ok(outcome) => {
                    let plies = test.game.plies().len();
                    last_game = format!("{outcome} after {plies} plies, and it started the next");
                    self.end(&test, outcome, None).await;
                }
                Err(mistake) => {
                    let failure = self.failure(self.step_to_blame(&test, &mistake), &mistake);
                    let outcome = Outcome::loss(test.seat, mistake.reason);
                    self.end(&test, outcome, Some(mistake.cause)).await;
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
        let longest = self.time.start_up.max(self.time.each_move);
        let heartbeat = Clock::from(BySeat::new(longest, longest))
            .first_ms
            .max(15_000);
        let server = concat!("banqi ", env!("CARGO_PKG_VERSION")).to_owned();
        self.connection
            .send(&ServerMessage::Welcome(Welcome::new(
                server,
                NAME.into(),
                heartbeat,
            )))
            .await;
        self.pass(Step::Login, &format!("as {}", clean_text(&hello.name)));
        Ok(())
    }

    async fn play(&mut self, test: &mut TestGame, last_game: &str) -> Result<Outcome, Mistake> {
        self.checklist.new_game();
        let deal = self.begin(test).await?;
        if !last_game.is_empty() {
            self.pass(Step::GameEnd, last_game);
        }

        let began = Instant::now();
        loop {
            let before = *test.game.position();
            let ply = if test.game.seat_to_move() == test.seat {
                let Some(ply) = self.take_move(test, &deal).await? else {
                    return Ok(Outcome::loss(test.seat, Reason::Resignation));
                };
                ply
            } else {
                let has_seen_enough = began.elapsed() > LONG_GAME && self.has_shown_all(test);
                let choice = opponent::choose(&before, &deal, &self.checklist);
                match choice {
                    Some(ply) if !has_seen_enough && test.game.play(ply).is_ok() => {
                        self.checklist.told(ply, &before);
                        ply
                    }
                    _ => return Ok(Outcome::loss(!test.seat, Reason::Resignation)),
                }
            };

            let moved = Moved::new(test.id, test.game.plies().len(), ply, self.clocks());
            self.connection.send(&ServerMessage::Moved(moved)).await;
            if let Some(outcome) = test.game.outcome() {
                return Ok(outcome);
            }
        }
    }

    async fn begin(&mut self, test: &mut TestGame) -> Result<Deal, Mistake> {
        const HINT: &str = "Answer each `game_start` with `ready` and that game's id. One \
            connection carries all games, so keep it open after `game_end`.";
        let commitment = test.secret.commitment();
        let mut start = GameStart::new(test.id, test.seat, NAME.into(), self.clocks(), commitment);
        start.move_time_ms = self.time.is_move_time.then_some(start.clock.first_ms);
        start.move_time_only = self.time.is_move_time;
        self.connection.send(&ServerMessage::GameStart(start)).await;
        let asked = Instant::now();
        let nonce = match self.receive("ready", HINT, Reason::Forfeit).await? {
            ClientMessage::Ready(ready) if ready.game == test.id => ready.nonce,
            _ => return Err(Mistake::out_of_place("ready", HINT)),
        };

        self.pass(
            Step::Handshake,
            &format!("ready after {:.2} s", asked.elapsed().as_secs_f64()),
        );
        let mut nonces = BySeat::<Nonce>::default();
        nonces[test.seat] = nonce;
        self.connection
            .send(&ServerMessage::GameBegin(GameBegin::new(
                test.id,
                nonces.clone(),
            )))
            .await;

        let deal = Deal::derive(&test.secret, &nonces);
        test.nonces = Some(nonces);
        Ok(deal)
    }

    /// Plays the player's ply. `None` if it resigns.
    async fn take_move(
        &mut self,
        test: &mut TestGame,
        deal: &Deal,
    ) -> Result<Option<Ply>, Mistake> {
        const HINT: &str = "Answer each `your_turn` with one `move` that repeats its `game` and \
            `ply`. Its `move` is a square to flip, as `d1`, or a move, as `d3-d4`.";
        let number = test.game.plies().len() + 1;
        let position = *test.game.position();
        let mut turn = YourTurn::new(test.id, number, position, self.clocks());
        turn.legal = self.wants_legal.then(|| position.legal_actions().to_vec());
        self.connection.send(&ServerMessage::YourTurn(turn)).await;
        let asked = Instant::now();
        let action = match self.receive("move", HINT, Reason::Timeout).await? {
            ClientMessage::Move(play) if play.game == test.id && play.ply == number => play.action,
            ClientMessage::Resign(resign) if resign.game == test.id => return Ok(None),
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

        test.game.play(ply).map_err(|cause| {
            let hint = "Send `\"legal\": true` in `hello`, and each turn lists the legal actions.";
            illegal(format!("{action} is illegal in {position}: {cause}"), hint)
        })?;
        // By ply 6 the second player has made three moves.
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

    async fn end(&mut self, test: &TestGame, outcome: Outcome, note: Option<String>) {
        let mut end = GameEnd::new(test.id, outcome, test.game.plies().to_vec());
        end.secret = Some(test.secret.reveal());
        end.deal = test
            .nonces
            .as_ref()
            .map(|nonces| Deal::derive(&test.secret, nonces).reveal());
        end.nonces = test.nonces.clone();
        end.note = note;
        self.connection.send(&ServerMessage::GameEnd(end)).await;
    }

    async fn receive(
        &mut self,
        wanted: &str,
        hint: &'static str,
        if_silent: Reason,
    ) -> Result<ClientMessage, Mistake> {
        let patience = match if_silent {
            Reason::Timeout => self.time.each_move,
            _ => self.time.start_up,
        };
        let (cause, reason) = match self.connection.receive(patience).await {
            Ok(ClientMessage::Resign(resign)) if resign.crashed => (
                resign
                    .note
                    .unwrap_or_else(|| "it says that it has crashed".into()),
                Reason::Crash,
            ),
            Ok(message) => return Ok(message),
            Err(ReceiveError::Silent) => (
                format!("no `{wanted}` came within {} s", patience.as_secs_f64()),
                if_silent,
            ),
            Err(ReceiveError::Closed) => (
                format!("it hung up, instead of sending `{wanted}`"),
                Reason::Crash,
            ),
            Err(ReceiveError::Garbled(fault)) => (format!("a bad line: {fault}"), Reason::Crash),
        };

        Err(Mistake {
            cause,
            hint,
            reason,
        })
    }

    fn has_shown_all(&self, test: &TestGame) -> bool {
        let own_seat = if test.seat == Seat::First {
            Step::FirstSeat
        } else {
            Step::SecondSeat
        };
        let steps = [own_seat, Step::Flips, Step::Captures, Step::CannonJump];
        steps
            .into_iter()
            .all(|step| self.checklist.has_passed(step))
    }

    fn step_to_blame(&self, test: &TestGame, mistake: &Mistake) -> Step {
        if mistake.reason == Reason::Timeout {
            return Step::MovingInTime;
        }
        let is_open = |step| !self.checklist.has_passed(step);
        match (&test.nonces, test.seat) {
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
            dialogue: self.connection.recent(),
            ..failure
        }
    }

    fn pass(&mut self, step: Step, detail: &str) {
        if self.checklist.pass(step) {
            (self.on_pass)(step, detail);
        }
    }

    fn clocks(&self) -> Clock {
        BySeat::from_fn(|_| self.time.each_move).into()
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
