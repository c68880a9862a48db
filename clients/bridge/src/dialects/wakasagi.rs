//! A position a line, on a board that lies on its side.

use banqi_rules::{Action, Color, Kind, Piece, Ply, Position, Seat, Square};

use super::dialect::{Answer, Dialect, Launch, View, words};
use super::sideways;
use crate::fault::Fault;
use crate::process::Process;
use crate::transcript::{Transcript, quote};

/// The clocks of a line that asks for no answer.
const NOT_ON_TURN: &str = "-9999 -9999";

#[derive(Debug)]
pub(crate) struct Wakasagi {
    process: Process,
    transcript: Transcript,
    /// The position that the engine has not been sent yet. Engines learn what
    /// a flip revealed by comparing positions, so none may be left out.
    unsent: Option<Position>,
    /// How much of the next line the engine already has.
    sent_ahead: usize,
}

impl Wakasagi {
    async fn send_position(&mut self, position: &Position, clocks: &str) -> Result<(), Fault> {
        let line = format!("{} {clocks}\n", board(position));
        self.transcript.sent(line.trim_end());

        let already_sent = std::mem::take(&mut self.sent_ahead);
        self.process.write(&line.as_bytes()[already_sent..]).await
    }

    async fn send_unsent(&mut self) -> Result<(), Fault> {
        match self.unsent.take() {
            Some(position) => self.send_position(&position, NOT_ON_TURN).await,
            None => Ok(()),
        }
    }
}

impl Dialect for Wakasagi {
    const NEEDS_HISTORY: bool = true;

    fn spawn(launch: &Launch) -> Result<Self, Fault> {
        let transcript = launch.transcript.clone();
        let is_answer = |line: &[u8]| {
            line.starts_with(b"FLIP ") || line.starts_with(b"MOVE ") || parse_action(line).is_some()
        };
        let process = Process::spawn(&launch.engine, &[], is_answer, &transcript)?;
        Ok(Self {
            process,
            transcript,
            unsent: Some(launch.start.start.unwrap_or_default()),
            sent_ahead: 0,
        })
    }

    /// There is no handshake. The engine has started up once it reads, so it is given the start of
    /// its first line, or all of it if that line asks for no answer.
    async fn handshake(&mut self, view: View<'_>) -> Result<(), Fault> {
        if view.seat == Seat::First {
            self.sent_ahead = 1;
            let first_line = board(view.game.start());
            self.process.write(&first_line.as_bytes()[..1]).await?;
        } else {
            self.send_unsent().await?;
        }
        self.process.wait_until_read().await
    }

    async fn report(&mut self, _: Ply, view: View<'_>) -> Result<(), Fault> {
        self.send_unsent().await?;
        self.unsent = Some(*view.game.position());
        if view.is_on_turn() || view.game.outcome().is_some() {
            return Ok(());
        }
        self.send_unsent().await
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        let red = if view.color() == Some(Color::Black) {
            !view.seat
        } else {
            view.seat
        };
        let clocks = format!("{} {}", view.milliseconds(red), view.milliseconds(!red));
        self.unsent = None;
        self.process.forget_answers().await;
        self.send_position(view.game.position(), &clocks).await?;
        let line = self.process.answer().await?;
        Ok(parse_action(&line).map_or_else(|| Answer::Malformed(quote(&line)), Answer::Action))
    }

    async fn stop(&mut self) {
        self.process.stop().await;
    }
}

/// The rows and the side to move. Its rows 1 to 4 are the files a to d, and A to H the ranks.
pub(crate) fn board(position: &Position) -> String {
    let row = |file| sideways::row(position, file, '?', letter);
    let side = if position.side_to_move() == Some(Color::Black) {
        'b'
    } else {
        'r'
    };
    format!("{} {side}", [0, 1, 2, 3].map(row).join("/"))
}

const fn letter(piece: Piece) -> char {
    let letter = match piece.kind {
        Kind::Guard => 'a',
        Kind::Minister => 'e',
        _ => piece.letter().to_ascii_lowercase(),
    };
    match piece.color {
        Color::Red => letter,
        Color::Black => letter.to_ascii_uppercase(),
    }
}

pub(crate) fn parse_action(line: &[u8]) -> Option<Action> {
    let square = |word: &String| match *word.as_bytes() {
        [file, row] => Square::new(row.checked_sub(b'1')?, file.checked_sub(b'a')?),
        _ => None,
    };
    match &words(line)[..] {
        [verb, at, ..] if verb == "flip" => Some(Action::Flip(square(at)?)),
        [verb, from, to, ..] if verb == "move" => Some(Action::Move(square(from)?, square(to)?)),
        _ => None,
    }
}
