//! The client's open games: what the server has said of each, and what it has yet to hear.

use std::collections::BTreeMap;

use banqi_protocol::{
    ClientMessage, Clock, GameEnd, GameStart, Move, Ready, Resign, ServerMessage,
};
use banqi_rules::{Game, GameId, Nonce, Ply};

use crate::deal_check::DealCheck;
use crate::error::Error;
use crate::notice::Notice;
use crate::table::{Answer, Answers, Feed, Table, TableEvent, TableKey};

/// What the client must do next.
#[derive(Debug)]
pub(crate) enum Step {
    Send(ClientMessage),
    Play(Box<Table>),
    Tell(Box<Notice>),
}

#[derive(Debug)]
pub(crate) struct Seating {
    games: BTreeMap<GameId, Seated>,
    answers: Answers,
    tables_made: u64,
}

#[derive(Debug)]
struct Seated {
    key: TableKey,
    /// With the nonces once they are announced.
    start: GameStart,
    game: Game,
    /// `None` if the game had begun before this client came to it.
    nonce: Option<Nonce>,
    feed: Feed,
    /// The last ply that the table was asked for.
    asked: usize,
    // The table's answers are kept, to be sent again after a lost connection.
    is_ready: bool,
    last_move: Option<Move>,
    resignation: Option<Resign>,
    line: Line,
}

/// What has passed about a game on the current connection.
#[derive(Debug, Default)]
struct Line {
    has_started: bool,
    has_sent_ready: bool,
    has_resigned: bool,
    /// The ply that the server waits for.
    prompt: Option<usize>,
}

impl Seating {
    pub(crate) const fn new(answers: Answers) -> Self {
        Self {
            games: BTreeMap::new(),
            answers,
            tables_made: 0,
        }
    }

    /// Forgets the old connection, and gives the games to ask about on the new one.
    pub(crate) fn reconnect(&mut self) -> Vec<GameId> {
        for seated in self.games.values_mut() {
            seated.line = Line::default();
        }
        self.games.keys().copied().collect()
    }

    pub(crate) fn hear(&mut self, message: ServerMessage) -> Result<Option<Step>, Error> {
        Ok(match message {
            ServerMessage::GameStart(start) => self.start(start)?,
            ServerMessage::GameBegin(begin)
                if let Some(seated) = self.games.get_mut(&begin.game) =>
            {
                seated.start.nonces.get_or_insert(begin.nonces);
                None
            }
            ServerMessage::Moved(moved) if let Some(seated) = self.games.get_mut(&moved.game) => {
                seated.play(moved.played, moved.clock)?;
                None
            }
            ServerMessage::YourTurn(turn) if let Some(seated) = self.games.get_mut(&turn.game) => {
                if turn.position != *seated.game.position() {
                    return Err(Error::Protocol(format!(
                        "the position of game {} does not follow from its plies",
                        turn.game
                    )));
                }
                seated.line.prompt = Some(turn.ply);
                if std::mem::replace(&mut seated.asked, turn.ply) != turn.ply {
                    let _ = seated.feed.events.send(TableEvent::YourTurn {
                        clocks: turn.clock.into(),
                    });
                }
                seated.due()
            }
            ServerMessage::GameEnd(end) => {
                self.games.remove(&end.game).map(|seated| seated.end(end))
            }
            _ => None,
        })
    }

    pub(crate) fn answer(&mut self, key: TableKey, answer: Answer) -> Option<Step> {
        let seated = self
            .games
            .get_mut(&key.game)
            .filter(|seated| seated.key == key)?;
        match answer {
            Answer::Ready => seated.is_ready = true,
            Answer::Move(play) => seated.last_move = Some(play),
            Answer::Resign(resign) => drop(seated.resignation.get_or_insert(resign)),
        }
        seated.due()
    }

    fn start(&mut self, start: GameStart) -> Result<Option<Step>, Error> {
        if let Some(seated) = self.games.get_mut(&start.game)
            && seated.start.commitment == start.commitment
            && let Some(missed) = start.plies.strip_prefix(seated.game.plies())
        {
            missed
                .iter()
                .try_for_each(|&ply| seated.play(ply, start.clock))?;
            seated.start.nonces = seated.start.nonces.take().or(start.nonces);
            seated.line = Line {
                has_started: true,
                ..Line::default()
            };
            return Ok(seated.due());
        }
        let mut game = Game::new(start.rules);
        start
            .plies
            .iter()
            .try_for_each(|&ply| play(&mut game, start.game, ply))?;
        self.tables_made += 1;
        let key = TableKey {
            game: start.game,
            serial: self.tables_made,
        };
        let (table, feed) = Table::new(key, start.clone(), game.clone(), self.answers.clone());
        let seated = Seated {
            key,
            nonce: start
                .nonces
                .is_none()
                .then(|| Nonce::from_bytes(rand::random())),
            start,
            game,
            feed,
            asked: 0,
            is_ready: false,
            last_move: None,
            resignation: None,
            line: Line {
                has_started: true,
                ..Line::default()
            },
        };
        self.games.insert(key.game, seated);
        Ok(Some(Step::Play(Box::new(table))))
    }
}

fn play(game: &mut Game, id: GameId, ply: Ply) -> Result<(), Error> {
    game.play(ply)
        .map_err(|cause| Error::Protocol(format!("it announced {ply} in game {id}, but {cause}")))
}

impl Seated {
    fn play(&mut self, ply: Ply, clock: Clock) -> Result<(), Error> {
        play(&mut self.game, self.key.game, ply)?;
        let _ = self.feed.events.send(TableEvent::Moved {
            ply,
            clocks: clock.into(),
        });
        Ok(())
    }

    /// The answer that the table has given and the server now waits for.
    fn due(&mut self) -> Option<Step> {
        let line = &mut self.line;
        let message = if !line.has_started || line.has_resigned {
            return None;
        } else if let Some(resign) = &self.resignation {
            line.has_resigned = true;
            ClientMessage::Resign(resign.clone())
        } else if self.is_ready && !line.has_sent_ready {
            line.has_sent_ready = true;
            ClientMessage::Ready(Ready::new(
                self.key.game,
                self.nonce.clone().unwrap_or_default(),
            ))
        } else {
            let play = self
                .last_move
                .as_ref()
                .filter(|play| Some(play.ply) == line.prompt)?;
            line.prompt = None;
            ClientMessage::Move(play.clone())
        };
        Some(Step::Send(message))
    }

    fn end(self, end: GameEnd) -> Step {
        let deal = DealCheck::of(&self.start, self.nonce.as_ref(), self.game.plies(), &end);
        self.feed.end.send_replace(Some(end.clone()));
        let GameStart { seat, opponent, .. } = self.start;
        Step::Tell(Box::new(Notice::GameEnded {
            seat,
            opponent,
            end,
            deal,
        }))
    }
}
