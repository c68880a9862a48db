//! A subset of chess's Universal Chess Interface, on a board that lies on its side.

use std::time::Duration;

use banqi_protocol::GameEnd;
use banqi_rules::{Action, Color, Game, Kind, Piece, Ply, Position, Square};

use super::dialect::{Answer, Dialect, Launch, View, words};
use super::sideways;
use crate::fault::Fault;
use crate::process::Process;
use crate::transcript::quote;

const REPLIES: [&str; 3] = ["uciok", "readyok", "bestmove"];
/// A move gets this part of the time left. Games are long, since a won ending is a slow chase.
const MOVES_TO_PLAN_FOR: u32 = 60;
const OVERRUN: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(crate) struct Uci {
    process: Process,
    increment: Duration,
    limit: Option<Duration>,
    has_game_clock: bool,
}

impl Uci {
    /// Sends a command, and returns the first line that begins with `reply`.
    async fn ask(&mut self, command: &str, reply: &str) -> Result<Vec<u8>, Fault> {
        self.process.forget_answers().await;
        self.process.send(command).await?;
        loop {
            let line = self.process.answer().await?;
            if begins_with(&line, reply) {
                return Ok(line);
            }
        }
    }
}

impl Dialect for Uci {
    const NEEDS_HISTORY: bool = false;

    fn spawn(launch: &Launch) -> Result<Self, Fault> {
        let is_answer = |line: &[u8]| REPLIES.iter().any(|reply| begins_with(line, reply));
        Ok(Self {
            process: Process::spawn(&launch.engine, &[], is_answer, &launch.transcript)?,
            increment: Duration::from_millis(launch.start.increment_ms),
            limit: launch.start.move_time_ms.map(Duration::from_millis),
            has_game_clock: !launch.start.move_time_only,
        })
    }

    async fn handshake(&mut self, _: View<'_>) -> Result<(), Fault> {
        self.ask("uci", "uciok").await?;
        self.process.send("ucinewgame").await?;
        self.ask("isready", "readyok").await?;
        Ok(())
    }

    /// The engine is told the whole position on its turn, and nothing between.
    async fn report(&mut self, _: Ply, _: View<'_>) -> Result<(), Fault> {
        Ok(())
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        self.process.send(&position_command(view.game)).await?;
        let share = move_time(view.clocks[view.seat], self.increment);
        let time = match self.limit.map(within_limit) {
            Some(most) if self.has_game_clock => share.min(most),
            Some(most) => most,
            None => share,
        };
        let go = format!("go movetime {}", time.as_millis());
        let line = self.ask(&go, "bestmove").await?;

        if words(&line).get(1).is_some_and(|word| word == "(none)") {
            return Err(Fault::Refused(quote(&line)));
        }
        Ok(parse_action(&line).map_or_else(|| Answer::Malformed(quote(&line)), Answer::Action))
    }

    async fn quit(&mut self, _: Option<GameEnd>) {
        if self.process.send("quit").await.is_ok() {
            let _ = self.process.exit().await;
        }
    }

    async fn stop(&mut self) {
        self.process.stop().await;
    }
}

fn begins_with(line: &[u8], word: &str) -> bool {
    line.split(u8::is_ascii_whitespace).next() == Some(word.as_bytes())
}

/// The engines do not read a clock, so the bridge shares the time out for them.
pub(crate) fn move_time(left: Duration, increment: Duration) -> Duration {
    // An engine overruns its time a little, which the rest of the increment makes up for.
    let share = left / MOVES_TO_PLAN_FOR + increment / 4 * 3;
    // To an engine, no time at all can mean no limit.
    share.min(left / 2).max(Duration::from_millis(1))
}

/// An engine overruns its `movetime` a little, and the limit for a move allows no overrun at all.
fn within_limit(limit: Duration) -> Duration {
    let most = limit.saturating_sub(OVERRUN) / 10 * 9;
    most.max(limit / 2).max(Duration::from_millis(1))
}

/// The position after the last flip or capture, and the moves since, which may repeat it.
pub(crate) fn position_command(game: &Game) -> String {
    let (earlier, quiet) = game
        .plies()
        .split_at(game.plies().len() - game.quiet_plies());
    let start = game.quiet_history().first().unwrap_or(game.position());
    let fen = fen(start, earlier.len() / 2 + 1);
    if quiet.is_empty() {
        return format!("position fen {fen}");
    }

    let moves: Vec<_> = quiet.iter().map(|ply| action_name(ply.action())).collect();
    format!("position fen {fen} moves {}", moves.join(" "))
}

/// The FEN of a position that no quiet ply has led to.
fn fen(position: &Position, move_number: usize) -> String {
    let board = [3, 2, 1, 0].map(|file| sideways::row(position, file, 'X', letter));
    let side = match position.side_to_move() {
        Some(Color::Red) => 'r',
        Some(Color::Black) => 'b',
        None => '-',
    };
    let counts = position.pool().counts().filter(|&(_, count)| count > 0);
    let pool: Vec<_> = counts
        .map(|(piece, count)| format!("{}{count}", letter(piece)))
        .collect();
    let pool = if pool.is_empty() {
        "-".into()
    } else {
        pool.concat()
    };
    format!("{} {side} {pool} 0 {move_number}", board.join("/"))
}

const fn letter(piece: Piece) -> char {
    let letter = match piece.kind {
        Kind::King => 'G',
        Kind::Guard => 'A',
        Kind::Minister => 'E',
        Kind::Rook => 'R',
        Kind::Knight => 'H',
        Kind::Cannon => 'C',
        Kind::Pawn => 'S',
    };
    match piece.color {
        Color::Red => letter,
        Color::Black => letter.to_ascii_lowercase(),
    }
}

fn action_name(action: Action) -> String {
    let name = |square: Square| format!("{}{}", char::from(b'a' + square.rank()), square.file());
    match action {
        Action::Flip(at) => name(at).repeat(2),
        Action::Move(from, to) => name(from) + &name(to),
    }
}

/// Reads a line like `bestmove a0b0 ponder c1c1`.
pub(crate) fn parse_action(line: &[u8]) -> Option<Action> {
    let square =
        |column: u8, row: u8| Square::new(row.checked_sub(b'0')?, column.checked_sub(b'a')?);
    let &[from_column, from_row, to_column, to_row] = words(line).get(1)?.as_bytes() else {
        return None;
    };
    let (from, to) = (square(from_column, from_row)?, square(to_column, to_row)?);
    Some(if from == to {
        Action::Flip(from)
    } else {
        Action::Move(from, to)
    })
}
