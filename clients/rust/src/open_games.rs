//! The client's open games: what the server has said of each, and what it has yet to hear.

use std::collections::BTreeMap;

use banqi_protocol::{
    ClientMessage, Clock, GameEnd, GameStart, Move, Ready, Resign, ServerMessage, YourTurn,
};
use banqi_rules::{Game, GameId, Nonce, Ply};

use crate::deal_check::DealCheck;
use crate::error::Error;
use crate::notice::Notice;
use crate::table::{Answer, AnswerSender, Table, TableEvent, TableKey, TableSender};

/// What the client must do next.
#[derive(Debug)]
pub(crate) enum Step {
    Send(ClientMessage),
    Play(Box<Table>),
    Notify(Box<Notice>),
}

#[derive(Debug)]
pub(crate) struct OpenGames {
    games: BTreeMap<GameId, OpenGame>,
    answers: AnswerSender,
    tables_made: u64,
}

#[derive(Debug)]
struct OpenGame {
    key: TableKey,
    /// The server's `game_start`, to which the nonces are added once they are announced.
    start: GameStart,
    game: Game,
    /// This client's nonce. It has none if the game had begun before it came.
    nonce: Option<Nonce>,
    to_table: TableSender,
    /// The last ply that the table was asked for.
    last_prompted_ply: usize,
    // The table's answers are kept, to be sent again after a lost connection.
    is_ready: bool,
    last_move: Option<Move>,
    resignation: Option<Resign>,
    connection: ConnectionState,
}

/// What has passed about a game on the current connection.
#[derive(Debug, Default)]
struct ConnectionState {
    has_started: bool,
    has_sent_ready: bool,
    has_resigned: bool,
    /// The ply that the server waits for.
    prompt: Option<usize>,
}

impl OpenGames {
    pub(crate) const fn new(answers: AnswerSender) -> Self {
        Self {
            games: BTreeMap::new(),
            answers,
            tables_made: 0,
        }
    }

    /// Forgets the old connection, and gives the games to ask about on the new one.
    pub(crate) fn reconnect(&mut self) -> Vec<GameId> {
        for open in self.games.values_mut() {
            open.connection = ConnectionState::default();
        }
        self.games.keys().copied().collect()
    }

    pub(crate) fn receive(&mut self, message: ServerMessage) -> Result<Option<Step>, Error> {
        Ok(match message {
            ServerMessage::GameStart(start) => self.start(start)?,
            ServerMessage::GameBegin(begin) if let Some(open) = self.games.get_mut(&begin.game) => {
                open.start.nonces.get_or_insert(begin.nonces);
                None
            }
            ServerMessage::Moved(moved) if let Some(open) = self.games.get_mut(&moved.game) => {
                open.play(moved.played, moved.clock)?;
                None
            }
            ServerMessage::YourTurn(turn) if let Some(open) = self.games.get_mut(&turn.game) => {
                open.prompt(&turn)?;
                open.due_message()
            }
            ServerMessage::GameEnd(end) => self.games.remove(&end.game).map(|open| open.end(end)),
            _ => None,
        })
    }

    pub(crate) fn answer(&mut self, key: TableKey, answer: Answer) -> Option<Step> {
        let open = self
            .games
            .get_mut(&key.game)
            .filter(|open| open.key == key)?;
        match answer {
            Answer::Ready => open.is_ready = true,
            Answer::Move(play) => open.last_move = Some(play),
            Answer::Resign(resign) => {
                open.resignation.get_or_insert(resign);
            }
        }
        open.due_message()
    }

    /// Goes on with a game that the client knows, or makes a table for a new one.
    fn start(&mut self, start: GameStart) -> Result<Option<Step>, Error> {
        if let Some(open) = self.games.get_mut(&start.game)
            && open.start.commitment == start.commitment
            && let Some(missed) = start.plies.strip_prefix(open.game.plies())
        {
            for &ply in missed {
                open.play(ply, start.clock)?;
            }
            open.start.nonces = open.start.nonces.take().or(start.nonces);
            open.connection = ConnectionState {
                has_started: true,
                ..ConnectionState::default()
            };
            return Ok(open.due_message());
        }

        let mut game = start.game_at_start();
        for &ply in &start.plies {
            play(&mut game, start.game, ply)?;
        }

        self.tables_made += 1;
        let key = TableKey {
            game: start.game,
            serial: self.tables_made,
        };
        let (table, to_table) = Table::new(key, start.clone(), game.clone(), self.answers.clone());
        let has_begun = start.nonces.is_some();
        let open = OpenGame {
            key,
            nonce: (!has_begun).then(|| Nonce::from_bytes(rand::random())),
            start,
            game,
            to_table,
            last_prompted_ply: 0,
            is_ready: false,
            last_move: None,
            resignation: None,
            connection: ConnectionState {
                has_started: true,
                ..ConnectionState::default()
            },
        };
        self.games.insert(key.game, open);
        Ok(Some(Step::Play(Box::new(table))))
    }
}

fn play(game: &mut Game, id: GameId, ply: Ply) -> Result<(), Error> {
    game.play(ply)
        .map_err(|cause| Error::Protocol(format!("it announced {ply} in game {id}, but {cause}")))
}

impl OpenGame {
    fn play(&mut self, ply: Ply, clock: Clock) -> Result<(), Error> {
        play(&mut self.game, self.key.game, ply)?;
        let _ = self.to_table.events.send(TableEvent::Moved {
            ply,
            clocks: clock.into(),
        });
        Ok(())
    }

    /// Asks the table for a move, unless the server only repeats the turn after a new login.
    fn prompt(&mut self, turn: &YourTurn) -> Result<(), Error> {
        if turn.position != *self.game.position() {
            return Err(Error::Protocol(format!(
                "the position of game {} does not follow from its plies",
                turn.game
            )));
        }

        self.connection.prompt = Some(turn.ply);
        if self.last_prompted_ply != turn.ply {
            self.last_prompted_ply = turn.ply;
            let clocks = turn.clock.into();
            let _ = self.to_table.events.send(TableEvent::YourTurn { clocks });
        }
        Ok(())
    }

    /// The answer that the table has given and the server now waits for.
    fn due_message(&mut self) -> Option<Step> {
        let connection = &mut self.connection;
        if !connection.has_started || connection.has_resigned {
            return None;
        }

        let message = if let Some(resign) = &self.resignation {
            connection.has_resigned = true;
            ClientMessage::Resign(resign.clone())
        } else if self.is_ready && !connection.has_sent_ready {
            connection.has_sent_ready = true;
            ClientMessage::Ready(Ready::new(
                self.key.game,
                self.nonce.clone().unwrap_or_default(),
            ))
        } else {
            let play = self
                .last_move
                .as_ref()
                .filter(|play| Some(play.ply) == connection.prompt)?;
            connection.prompt = None;
            ClientMessage::Move(play.clone())
        };
        Some(Step::Send(message))
    }

    fn end(self, end: GameEnd) -> Step {
        let deal = DealCheck::of(&self.start, self.nonce.as_ref(), self.game.plies(), &end);
        self.to_table.end.send_replace(Some(end.clone()));
        let GameStart { seat, opponent, .. } = self.start;
        Step::Notify(Box::new(Notice::GameEnded {
            seat,
            opponent,
            end,
            deal,
        }))
    }
}
