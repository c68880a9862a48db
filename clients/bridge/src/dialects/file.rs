//! The platform's oldest protocol: a run of the engine for each move, from `board.txt` to
//! `move.txt`.

use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, Read};

use banqi_rules::{Action, BySeat, Piece, Ply, Position, Seat};
use jiff::Timestamp;
use tempfile::TempDir;

use super::{Answer, Dialect, Launch, View, color_number, folder, words};
use crate::engine::Engine;
use crate::fault::Fault;
use crate::process::Process;
use crate::transcript::{Transcript, quote};

pub(super) const BOARD: &str = "board.txt";
pub(super) const MOVE: &str = "move.txt";
const LONGEST_MOVE_FILE: u64 = 4096;

#[derive(Debug)]
pub(crate) struct Files {
    /// The run that is thinking, if one is.
    process: Option<Process>,
    engine: Engine,
    transcript: Transcript,
    sheet: Sheet,
    _copy: Option<TempDir>,
}

/// What `board.txt` holds besides the plies.
#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) players: BySeat<String>,
    pub(crate) seconds: u64,
    /// The start, then each ply.
    pub(crate) times: Vec<Timestamp>,
}

impl Dialect for Files {
    const NEEDS_HISTORY: bool = true;

    fn spawn(launch: &Launch) -> Result<Self, Fault> {
        let copy = launch
            .shares_folder
            .then(|| folder::copy(&launch.engine))
            .transpose();
        let (copy, engine) = copy.map_err(Fault::io("copy the engine's folder"))?.unzip();
        let start = &launch.start;
        let name = |seat| {
            if seat == start.seat {
                &launch.player
            } else {
                &start.opponent
            }
            .clone()
        };
        Ok(Self {
            process: None,
            engine: engine.unwrap_or_else(|| launch.engine.clone()),
            transcript: launch.transcript.clone(),
            sheet: Sheet {
                players: BySeat::from_fn(name),
                seconds: 0,
                times: vec![Timestamp::now()],
            },
            _copy: copy,
        })
    }

    async fn greet(&mut self, view: View<'_>) -> Result<(), Fault> {
        self.sheet.seconds = view.clocks[view.seat].as_secs().max(1);
        Ok(())
    }

    async fn report(&mut self, _: Ply, _: View<'_>) -> Result<(), Fault> {
        self.sheet.times.push(Timestamp::now());
        Ok(())
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        let (board, answer) = (self.engine.dir.join(BOARD), self.engine.dir.join(MOVE));
        fs::write(board, self.sheet.board(view)).map_err(Fault::io("write board.txt"))?;
        match fs::remove_file(&answer) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            removed => removed.map_err(Fault::io("delete move.txt"))?,
        }
        let plies = view.game.plies();
        let last = plies
            .last()
            .map_or_else(String::new, |ply| format!(", the last {ply}"));
        self.transcript
            .sent(&format!("{BOARD} with {} plies{last}", plies.len()));

        // The previous run's pipes are closed first, so that a game never holds two sets.
        self.process = None;
        let process = Process::spawn(&self.engine, &[], |_| false, &self.transcript)?;
        let status = self.process.insert(process).exit().await?;
        // Opening a pipe of that name would never return.
        if !answer.is_file() {
            return Err(Fault::NoMoveFile(status));
        }
        let mut bytes = Vec::new();
        File::open(answer)
            .and_then(|file| file.take(LONGEST_MOVE_FILE).read_to_end(&mut bytes))
            .map_err(Fault::io("read move.txt"))?;
        let written = format!("{MOVE}: {}", quote(&bytes));
        self.transcript.heard(written.as_bytes());
        self.transcript.answered(written.as_bytes());
        Ok(parse_answer(&bytes).unwrap_or(Answer::Nonsense(written)))
    }

    async fn stop(&mut self) {
        if let Some(process) = &mut self.process {
            process.stop().await;
        }
    }
}

impl Sheet {
    pub(crate) fn board(&self, view: View) -> String {
        let date = self.times[0].strftime("%-I:%M%P %B %-d, %Y");
        let BySeat { first, second } = &self.players;
        let alive = Piece::all().map(|piece| Position::START.alive(piece).to_string());
        let mut text = format!(
            "* {date}\n* Player1({first}) vs Player2({second})\n* {}\n{}* first {}\n* time {}\n",
            alive.collect::<Vec<_>>().join(" "),
            "* X X X X\n".repeat(8),
            color_number(view.game.color_of(Seat::First)),
            self.seconds,
        );
        for (number, plies) in (1..).zip(view.game.plies().chunks(2)) {
            let plies: Vec<_> = plies.iter().map(Ply::to_string).collect();
            let _ = writeln!(text, "* {number}. {}", plies.join(" "));
        }
        text.push_str("* Comment 0 0\n");
        for (number, time) in self.times.iter().enumerate() {
            let _ = writeln!(text, "{number}. {}", time.as_millisecond());
        }
        text
    }
}

pub(crate) fn parse_answer(bytes: &[u8]) -> Option<Answer> {
    let words = words(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    let square = |line: usize| words.get(line)?.parse().ok();
    match words.first()?.as_str() {
        "0" => Some(Answer::Action(Action::Move(square(1)?, square(2)?))),
        "1" => Some(Answer::Action(Action::Flip(square(1)?))),
        "2" => Some(Answer::Resign),
        _ => None,
    }
}
